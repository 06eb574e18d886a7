"""What one colour picture shows of a person, known without drawing it."""

from dataclasses import dataclass

from train.render.camera import open_shot
from train.render.person import Person, habits
from train.render.sensors import COLOUR
from train.render.wide.shot import plan_shot

# Headings, towards the bag's side, at which the body hides a bag. Measured with `Renderer.label`.
HIDDEN_BAG = {
    "backpack": (-60, 55),
    "shoulder bag": (10, 80),
    "tote": (30, 110),
    "waist bag": (80, 280),
    **dict.fromkeys(("handbag", "shopping bag", "briefcase"), (55, 135)),
}
SMALL = ("phone", "bottle", "book", "box", "furled umbrella")  # held things that the body can hide
HIDDEN_BY_A_HAT = ("bald", "cropped", "short")


@dataclass(frozen=True)
class View:
    side: str  # front, side or back
    face: bool  # and with it a beard or glasses
    chest: bool  # a logo, a slogan, or the top under an open jacket
    nape: bool  # how hair is tied
    hair: bool
    bag: bool  # where it is hidden, a strap still shows
    legs: bool
    feet: bool
    held: bool

    def shows(self, extra: str) -> bool:
        return {
            "mask": self.face,
            "sunglasses": self.face,
            "tie": self.chest,
            "lanyard": self.chest,
            "watch": self.chest,
            "gloves": self.legs,
            "tights": self.legs,
            "socks": self.feet,
        }.get(extra, True)


def view_of(person: Person, n: int) -> View:
    heading = (open_shot(person.number, COLOUR, n)[2] + 180) % 360 - 180
    low, high = HIDDEN_BAG.get(person.bag, (0, 0))
    turned, towards_bag = abs(heading), heading * habits(person)[0]
    lost = plan_shot(person.number, COLOUR, n).lost if person.style == "wide" else 0
    return View(
        side="front" if turned < 55 else "side" if turned < 125 else "back",
        face=turned < 90,
        chest=turned < 55,
        nape=turned > 60,
        hair=not (person.hat and person.hair in HIDDEN_BY_A_HAT),
        bag=bool(person.bag) and (towards_bag - low) % 360 >= high - low and (lost < 0.3 or person.bag == "backpack"),
        legs=lost < 0.3,
        feet=not lost,
        held=bool(person.held) and lost < 0.3 and (person.held not in SMALL or -80 < towards_bag < 70),
    )
