"""Footwear: an upper or straps on a sole, each built from level outlines.

A shoe is modelled round the point on the ground below the ankle.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from train.render.chance import pick
from train.render.geometry import RING, Array, Mesh, X, Y, Z, ramp, rod, rotation, tube, vector
from train.render.materials import Material, Surface, fabric
from train.render.parts import cut
from train.render.person import Person
from train.render.skeleton import SIDES, sided
from train.render.wardrobe.outfit import Outfit

SOLE_BOTTOM = -0.014
MAN_SIZE, WOMAN_SIZE = 0.93, 0.85  # scales the front of the shoe


class Level(NamedTuple):
    """The outline of a shoe at one height."""

    height: float
    heel: float  # z of its two ends
    toe: float
    half_width: float


@dataclass(frozen=True)
class ShoeCut:
    upper: tuple[Level, ...]  # from the opening down
    sole_top: float
    sole_colours: dict[str, int]  # "" is that of the shoe
    gloss: float
    sporty: bool = False
    laced: bool = True
    slope: float = 0  # degrees by which a heel tips the foot
    bands: tuple[tuple[int, float, float], ...] = ()  # leather that follows the skin: an axis, and from and to on it


SHOE_CUTS = {
    "sneakers": ShoeCut(
        upper=(
            Level(0.094, -0.04, 0.05, 0.033),
            Level(0.097, -0.049, 0.066, 0.041),
            Level(0.08, -0.05, 0.088, 0.043),
            Level(0.062, -0.053, 0.125, 0.045),
            Level(0.05, -0.055, 0.168, 0.047),
            Level(0.038, -0.056, 0.19, 0.049),
            Level(0.012, -0.055, 0.197, 0.05),
        ),
        sole_top=0.016,
        sole_colours={"white": 1},
        gloss=0.08,
        sporty=True,
    ),
    "shoes": ShoeCut(
        upper=(
            Level(0.078, -0.04, 0.055, 0.033),
            Level(0.08, -0.046, 0.072, 0.039),
            Level(0.06, -0.05, 0.105, 0.042),
            Level(0.044, -0.052, 0.15, 0.044),
            Level(0.034, -0.053, 0.186, 0.045),
            Level(0.022, -0.053, 0.199, 0.046),
            Level(0.002, -0.051, 0.202, 0.046),
        ),
        sole_top=0.004,
        sole_colours={"black": 3, "dark grey": 1},
        gloss=0.5,
    ),
    "boots": ShoeCut(
        upper=(
            Level(0.205, -0.04, 0.04, 0.034),
            Level(0.21, -0.058, 0.054, 0.048),
            Level(0.15, -0.052, 0.054, 0.044),
            Level(0.105, -0.05, 0.064, 0.043),
            Level(0.08, -0.054, 0.095, 0.045),
            Level(0.062, -0.057, 0.14, 0.047),
            Level(0.054, -0.058, 0.178, 0.049),
            Level(0.038, -0.058, 0.195, 0.05),
            Level(0.01, -0.056, 0.198, 0.05),
        ),
        sole_top=0.013,
        sole_colours={"black": 3, "dark grey": 1},
        gloss=0.3,
    ),
    "flats": ShoeCut(
        upper=(
            Level(0.036, -0.044, 0.125, 0.036),
            Level(0.036, -0.05, 0.16, 0.044),
            Level(0.026, -0.052, 0.192, 0.045),
            Level(0.002, -0.05, 0.202, 0.045),
        ),
        sole_top=0.002,
        sole_colours={"": 1},
        gloss=0.4,
        laced=False,
    ),
    "flip-flops": ShoeCut(
        upper=(Level(0, -0.052, 0.2, 0.046),), sole_top=0, sole_colours={"": 1}, gloss=0.1, bands=((2, 0.08, 0.1),)
    ),
}
SHOE_CUTS |= {
    "heels": replace(SHOE_CUTS["flats"], slope=24),
    "sandals": replace(SHOE_CUTS["flip-flops"], bands=((2, 0.1, 0.135), (2, 0.05, 0.075), (1, 0.07, 0.09))),
    "tall boots": replace(SHOE_CUTS["boots"], laced=False, bands=((1, 0.17, 0.42),)),
}


def put_on_shoes(outfit: Outfit, person: Person, rng: Generator) -> None:
    style = SHOE_CUTS[person.shoes]
    laces = "grey" if person.shoe_colour == "white" else "white" if style.sporty else "black"
    leather = fabric(rng, Surface.SHOE, person.shoe_colour, laces * style.laced, warmth=0.5, gloss=style.gloss)
    rubber = fabric(rng, Surface.TRIM, pick(rng, style.sole_colours) or person.shoe_colour, warmth=0.25)
    size = WOMAN_SIZE if person.is_woman else MAN_SIZE
    for side in SIDES:
        if len(style.upper) > 1:
            _put_on_foot(outfit, leather.with_details(sporty=style.sporty), _loft(style.upper), side, size)
        _put_on_foot(outfit, rubber, _loft(_sole(style)), side, size)
        if style.slope:
            heel, down = vector(0, 0, -0.03), rotation(X, -style.slope) @ -Y
            _put_on_foot(outfit, rubber, rod(heel, heel + down * 0.003 * style.slope, 0.011), side, size)
    outfit.shoe_top = style.upper[0].height
    points = outfit.body.skin.vertices - outfit.body.joints["foot_l"] * Z
    for axis, start, end in style.bands:
        shaft = start < outfit.shoe_top  # it carries the upper on
        edges = [points[:, axis] - start, end - points[:, axis], max(end, 0.15) - points[:, 1]]
        outfit.lay_on_skin(leather.as_trim(), edges, lift=0.012 if shaft else 0.003)
        outfit.shoe_top = end if shaft else outfit.shoe_top
    outfit.cover_skin([outfit.shoe_top - 0.012 - outfit.body.skin.vertices[:, 1]])


def _sole(style: ShoeCut) -> list[Level]:
    """A slab a little wider than the upper. Its corners are doubled, which keeps them sharp."""
    _, heel, toe, half_width = style.upper[-1]
    rim = Level(style.sole_top, heel - 0.004, toe + 0.005, half_width + 0.004)
    tread = rim._replace(height=SOLE_BOTTOM)
    return [rim._replace(half_width=0), rim, rim, tread, tread, tread._replace(half_width=0)]


def _loft(levels: tuple[Level, ...] | list[Level]) -> Mesh:
    return tube(np.array([_outline(level) for level in levels]))


def _outline(level: Level) -> Array:
    """A squarish oval. Where it is long, it is narrow at the heel and broad at the ball of the foot."""
    around = RING[::2]
    across, _, along = (np.sign(around) * abs(around) ** 0.75).T
    z = level.heel + (level.toe - level.heel) * (along + 1) / 2
    x = across * level.half_width * (0.92 + 0.14 * ramp(z, 0.02, 0.11))
    toe_spring = 0.009 * ramp(z, 0.12, 0.22)
    return np.column_stack([x, level.height + toe_spring, z])


def _put_on_foot(outfit: Outfit, material: Material, mesh: Mesh, side: int, size: float) -> None:
    """The toe bends with the ball of the foot, and a shaft leans with the shin."""
    body = outfit.body
    _, y, z = mesh.vertices.T
    toe = ramp(z, 0.09, 0.14)
    shin = ramp(y, 0.075, 0.13)
    shares = {sided("ball", side): toe, sided("calf", side): shin, sided("foot", side): 1 - toe - shin}
    vertices = mesh.vertices.copy()
    vertices *= 1 + (size - 1) * ramp(z, 0.04, 0.1)[:, None] * (X + Z)
    vertices += body.joints[sided("foot", side)] * (X + Z)
    weights = body.skeleton.weights(len(vertices), shares)
    outfit.parts.append(cut(material, Mesh(vertices, mesh.faces), weights, pattern_positions=mesh.vertices))
