"""What gets in the way in one picture. It is known without drawing, so that descriptions can allow for it."""

from dataclasses import dataclass

from train.render.chance import pick, stream
from train.render.sensors import COLOUR

CLEAR_VIEWS = 2  # the colour pictures that `render` describes show the whole person
CROWDS = {0: 11, 1: 4, 2: 3, 4: 2}


@dataclass(frozen=True)
class Shot:
    night: bool
    crowd: int  # other people
    cut_off: float  # the share of the person's height that lies below the picture
    barrier: bool  # something knee or hip high stands in front
    passer_by: bool  # one of the crowd is in front

    @property
    def lost(self) -> float:
        """The share of the person's height, from the feet up, that may not show."""
        return 0.5 if self.barrier or self.passer_by else self.cut_off


def plan_shot(number: int, sensor: str, n: int) -> Shot:
    rng = stream(number, f"{sensor} shot", n)
    night, crowd = sensor == COLOUR and rng.random() < 0.1, pick(rng, CROWDS)
    if sensor == COLOUR and n < CLEAR_VIEWS:
        return Shot(night, crowd, 0, False, False)
    trouble = pick(rng, {"none": 14, "cut off": 3, "barrier": 2, "passer-by": 1})
    cut_off = rng.uniform(0.08, 0.5) if trouble == "cut off" else 0
    return Shot(night, max(crowd, trouble == "passer-by"), cut_off, trouble == "barrier", trouble == "passer-by")
