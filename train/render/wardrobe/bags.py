"""Backpacks, shoulder bags and handbags."""

from numpy.random import Generator

from train.render.chance import pick
from train.render.geometry import Array, Mesh, X, Y, Z, hoop, ramp, rotation, vector, vertex_normals
from train.render.materials import Material, Surface, fabric
from train.render.parts import cut
from train.render.person import Person
from train.render.skeleton import arm_frame, sided
from train.render.wardrobe.outfit import Outfit, lump

CARRIED_AT_THE_SIDE = ("handbag", "shoulder bag")  # these keep one arm busy


def pick_up_bag(outfit: Outfit, person: Person, rng: Generator) -> None:
    if person.bag:
        base_colour = pick(rng, {"": 4, "black": 1})
        material = fabric(rng, Surface.BAG, person.bag_colour, base_colour, warmth=0.16, gloss=rng.uniform(0.05, 0.3))
        BAGS[person.bag](outfit, material, rng)


def _backpack(outfit: Outfit, material: Material, rng: Generator) -> None:
    x, y, _ = outfit.body.tights.landmarks.T
    half_size = vector(rng.uniform(0.13, 0.16), rng.uniform(0.18, 0.23), rng.uniform(0.06, 0.09))
    back = outfit.upper_layer[_on_trunk(outfit) & (y > 1.05), 2].min()
    centre = vector(0, 1.34 - half_size[1] - rng.uniform(0, 0.06), back - 0.6 * half_size[2])
    pocket = lump(half_size * (0.78, 0.48, 0.5), roundness=0.5)
    outfit.attach(material, lump(half_size, roundness=0.6), "spine_03", centre, rotation(X, 4))
    outfit.attach(material, pocket, "spine_03", centre - half_size * (0, 0.35, 0.75), rotation(X, 4))
    over_the_shoulders = abs(x) - 0.105 - 0.06 * ramp(y, 1.28, 1.08)
    _strap(outfit, material, over_the_shoulders, half_width=0.017, lowest=1.1)


def _shoulder_bag(outfit: Outfit, material: Material, rng: Generator) -> None:
    x, y, _ = outfit.body.tights.landmarks.T
    side = outfit.bag_side
    hip = outfit.upper_layer[_on_trunk(outfit) & (abs(y - 0.88) < 0.06), 0].max()
    centre = vector(side * (hip - 0.005), 0.85, -0.075)
    outfit.attach(material, lump(_small_bag_size(rng), roundness=0.4), "pelvis", centre, rotation(Y, side * 38))
    across_the_chest = (side * x + 0.56 * (y - 1.4) + 0.11) * 0.87
    _strap(outfit, material, across_the_chest, half_width=0.012, lowest=0.9)


def _handbag(outfit: Outfit, material: Material, rng: Generator) -> None:
    side = outfit.bag_side
    hand = sided("hand", side)
    wrist = outfit.body.joints[hand]
    hanging = arm_frame(side)
    half_size = _small_bag_size(rng)
    centre = wrist + hanging @ vector(side * 0.01, -0.19 - half_size[1], 0)
    handle = hoop(0.1, 0.06, thickness=0.006, height=0.008)
    outfit.attach(material, lump(half_size, roundness=0.4), hand, centre, hanging)
    outfit.attach(material.as_trim(), handle, hand, wrist + hanging @ Y * -0.2, hanging @ rotation(Z, 90))


BAGS = {"backpack": _backpack, "shoulder bag": _shoulder_bag, "handbag": _handbag}


def _small_bag_size(rng: Generator) -> Array:
    return vector(rng.uniform(0.035, 0.055), rng.uniform(0.09, 0.13), rng.uniform(0.11, 0.16))


def _on_trunk(outfit: Outfit) -> Array:
    return outfit.body.tights.arm_share < 0.45


def _strap(outfit: Outfit, material: Material, offset: Array, half_width: float, lowest: float) -> None:
    """A band lying on the top, along the line where `offset` is 0."""
    tights = outfit.body.tights
    lifted = outfit.upper_layer + vertex_normals(outfit.upper_layer, tights.faces) * 0.006
    edges = [half_width - offset, half_width + offset, tights.landmarks[:, 1] - lowest, 0.6 - tights.arm_share]
    outfit.parts.append(cut(material.as_trim(), Mesh(lifted, tights.faces), tights.weights, edges=edges))
