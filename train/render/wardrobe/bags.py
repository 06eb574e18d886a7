"""Bags: on the back, on a strap or in a hand."""

from collections.abc import Callable

from numpy.random import Generator

from train.render.chance import pick
from train.render.geometry import Array, X, Y, Z, hoop, ramp, rotation, vector
from train.render.materials import Material, Surface, fabric
from train.render.person import Person
from train.render.skeleton import arm_frame, sided
from train.render.wardrobe.outfit import Outfit, lump

CARRIED_AT_THE_SIDE = ("handbag", "shoulder bag", "tote", "shopping bag", "briefcase")  # these keep one arm busy


def pick_up_bag(outfit: Outfit, person: Person, rng: Generator) -> None:
    if person.bag:
        base_colour = pick(rng, {"": 4, "black": 1})
        material = fabric(rng, Surface.BAG, person.bag_colour, base_colour, warmth=0.16, gloss=rng.uniform(0.05, 0.3))
        BAGS[person.bag](outfit, material, rng)


def _backpack(outfit: Outfit, material: Material, rng: Generator) -> None:
    half_size = vector(rng.uniform(0.13, 0.16), rng.uniform(0.18, 0.23), rng.uniform(0.06, 0.09))
    back = outfit.on_trunk(1.05, 2)[:, 2].min()
    centre = vector(0, 1.34 - half_size[1] - rng.uniform(0, 0.06), back - 0.6 * half_size[2])
    pocket = lump(half_size * (0.78, 0.48, 0.5), roundness=0.5)
    outfit.attach(material, lump(half_size, roundness=0.6), "spine_03", centre, rotation(X, 4))
    outfit.attach(material, pocket, "spine_03", centre - half_size * (0, 0.35, 0.75), rotation(X, 4))
    _shoulder_straps(outfit, material)


def _guitar_case(outfit: Outfit, material: Material, rng: Generator) -> None:
    foot = vector(0, 0.92, outfit.on_trunk(0.85, 2)[:, 2].min() - 0.05)
    lean = rotation(Z, outfit.bag_side * rng.uniform(6, 14))
    for half_width, half_height, height in ((0.2, 0.19, 0), (0.15, 0.17, 0.22), (0.055, 0.28, 0.55)):
        swell = lump(vector(half_width, half_height, 0.055), roundness=0.75)
        outfit.attach(material, swell, "spine_03", foot + lean @ Y * height, lean)
    _shoulder_straps(outfit, material)


def _shoulder_straps(outfit: Outfit, material: Material) -> None:
    x, y, _ = outfit.body.tights.landmarks.T
    outfit.strap(material, abs(x) - 0.105 - 0.06 * ramp(y, 1.28, 1.08), half_width=0.017, lowest=1.1)


def _shoulder_bag(outfit: Outfit, material: Material, rng: Generator) -> None:
    x, y, _ = outfit.body.tights.landmarks.T
    side = outfit.bag_side
    hip = outfit.on_trunk(0.82, 0.94)[:, 0].max()
    centre = vector(side * (hip - 0.005), 0.85, -0.075)
    outfit.attach(material, lump(_small_bag_size(rng), roundness=0.4), "pelvis", centre, rotation(Y, side * 38))
    across_the_chest = (side * x + 0.56 * (y - 1.4) + 0.11) * 0.87
    outfit.strap(material, across_the_chest, half_width=0.012, lowest=0.9)


def _tote(outfit: Outfit, material: Material, rng: Generator) -> None:
    x, y, _ = outfit.body.tights.landmarks.T
    side, half_size = outfit.bag_side, vector(0.035, rng.uniform(0.14, 0.19), rng.uniform(0.15, 0.19))
    centre = vector(side * outfit.on_trunk(0.85, 1.1)[:, 0].max(), 1.1 - half_size[1], -0.05)
    outfit.attach(material, lump(half_size, roundness=0.25), "spine_01", centre, rotation(Y, side * 25))
    outfit.strap(material, side * x - 0.115 - 0.03 * ramp(y, 1.3, 1.08), half_width=0.011, lowest=1.06)


def _waist_bag(outfit: Outfit, material: Material, rng: Generator) -> None:
    centre = vector(0, 0.96, outfit.on_trunk(0.9, 1.02)[:, 2].max() + 0.01)
    outfit.attach(material, lump(vector(rng.uniform(0.1, 0.13), 0.06, 0.045), roundness=0.7), "pelvis", centre)
    outfit.strap(material, outfit.body.tights.landmarks[:, 1] - 0.98, half_width=0.014, lowest=0)


def _handbag(outfit: Outfit, material: Material, rng: Generator) -> None:
    _hang_from_hand(outfit, material, _small_bag_size(rng), roundness=0.4)


def _shopping_bag(outfit: Outfit, material: Material, rng: Generator) -> None:
    """Square paper or bulging plastic."""
    half_size = vector(rng.uniform(0.05, 0.08), rng.uniform(0.14, 0.2), rng.uniform(0.12, 0.17))
    _hang_from_hand(outfit, material, half_size, roundness=pick(rng, {0.1: 1, 0.75: 1}))


def _briefcase(outfit: Outfit, material: Material, rng: Generator) -> None:
    _hang_from_hand(outfit, material, vector(0.04, 0.145, rng.uniform(0.19, 0.22)), roundness=0.15)


def _hang_from_hand(outfit: Outfit, material: Material, half_size: Array, roundness: float) -> None:
    side = outfit.bag_side
    hand = sided("hand", side)
    wrist = outfit.body.joints[hand]
    hanging = arm_frame(side)
    centre = wrist + hanging @ vector(side * 0.01, -0.19 - half_size[1], 0)
    handle = hoop(0.1, 0.06, thickness=0.006, height=0.008)
    outfit.attach(material, lump(half_size, roundness), hand, centre, hanging)
    outfit.attach(material.as_trim(), handle, hand, wrist + hanging @ Y * -0.2, hanging @ rotation(Z, 90))


BAGS: dict[str, Callable[[Outfit, Material, Generator], None]] = {
    "backpack": _backpack,
    "shoulder bag": _shoulder_bag,
    "handbag": _handbag,
    "tote": _tote,
    "shopping bag": _shopping_bag,
    "briefcase": _briefcase,
    "waist bag": _waist_bag,
    "guitar case": _guitar_case,
}


def _small_bag_size(rng: Generator) -> Array:
    return vector(rng.uniform(0.035, 0.055), rng.uniform(0.09, 0.13), rng.uniform(0.11, 0.16))
