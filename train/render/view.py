"""What one colour picture shows of a person, known without drawing it."""

from dataclasses import dataclass

from train.render.camera import open_shot
from train.render.person import Person, habits
from train.render.sensors import COLOUR

# Headings, towards the bag's side, at which the body hides a bag. Measured with `Renderer.label`.
HIDDEN_BAG = {"backpack": (-60, 55), "shoulder bag": (10, 80), "handbag": (55, 135)}
HIDDEN_BY_A_HAT = ("bald", "cropped", "short")


@dataclass(frozen=True)
class View:
    side: str  # front, side or back
    face: bool  # and with it a beard or glasses
    chest: bool  # a logo, a slogan, or the top under an open jacket
    nape: bool  # how hair is tied
    hair: bool
    bag: bool  # where it is hidden, a strap still shows


def view_of(person: Person, n: int) -> View:
    heading = (open_shot(person.number, COLOUR, n)[2] + 180) % 360 - 180
    low, high = HIDDEN_BAG.get(person.bag, (0, 0))
    turned = abs(heading)
    return View(
        side="front" if turned < 55 else "side" if turned < 125 else "back",
        face=turned < 90,
        chest=turned < 55,
        nape=turned > 60,
        hair=not (person.hat and person.hair in HIDDEN_BY_A_HAT),
        bag=bool(person.bag) and not low < heading * habits(person)[0] < high,
    )
