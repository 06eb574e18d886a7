"""The ground, a wall and street furniture, all behind a person who stands at the origin."""

from collections.abc import Callable
from dataclasses import dataclass

from numpy.random import Generator

from train.render import palette
from train.render.chance import one_of, pick
from train.render.geometry import Array, vector
from train.render.materials import Material, Surface, paint
from train.render.motifs import SIGNS, TILES

BOX, ROUNDED, BALL = 0.0, 0.3, 1.0  # roundness
SHAPES = (BOX, ROUNDED, BALL)

METAL_COLOURS = palette.SOBER_COLOUR | {"grey": 11, "white": 6}
WALL_COLOURS = {"white": 3, "beige": 3, "grey": 3, "brown": 1, "maroon": 1, "dark grey": 1}
GROUND_COLOURS = {"grey": 5, "dark grey": 3, "beige": 2, "brown": 1}


@dataclass(frozen=True)
class Block:
    material: Material
    roundness: float
    centre: Array
    half_size: Array


def build_street(rng: Generator, indoors: bool, slant: float) -> list[Block]:
    """Blocks along a wall that runs in x. The camera looks down the line x = `slant` * z, so furniture stands there."""
    wall_distance = 1.8 * 7 ** (rng.random() ** 1.5)  # up to 12.6, but mostly near
    blocks = []
    for _ in range(rng.integers(1, 7)):
        z = -rng.uniform(1.1, wall_distance - 0.6)
        x = rng.uniform(-1.8, 1.8) + slant * z
        blocks += pick(rng, INDOOR_FURNITURE if indoors else OUTDOOR_FURNITURE)(rng, x, z)
    return [*blocks, _wall(rng, wall_distance), _ground(rng, indoors)]


def metal(rng: Generator, colours: dict[str, int] = METAL_COLOURS) -> Material:
    return paint(rng, Surface.PROP, pick(rng, colours), gloss=rng.uniform(0, 0.6))


def _post(rng: Generator, x: float, z: float) -> list[Block]:
    radius = rng.uniform(0.03, 0.18)
    return [Block(metal(rng), ROUNDED, vector(x, 0, z - 0.2), vector(radius, one_of(rng, 0.9, 4, 4), radius))]


def _cabinet(rng: Generator, x: float, z: float) -> list[Block]:
    half_size = vector(rng.uniform(0.2, 0.6), rng.uniform(0.3, 1.4), 0.25)
    return [Block(metal(rng, palette.ANY_COLOUR), one_of(rng, BOX, ROUNDED), vector(x, 0.3, z - 0.3), half_size)]


def railing(rng: Generator, x: float, z: float) -> list[Block]:
    steel = metal(rng)
    rails = [Block(steel, BOX, vector(x, height, z), vector(1.4, 0.025, 0.02)) for height in (0.2, 1)]
    bars = [Block(steel, BOX, vector(x + 0.2 * i, 0.4, z), vector(0.012, 0.6, 0.012)) for i in range(-7, 8)]
    return rails + bars


def _steps(rng: Generator, x: float, z: float) -> list[Block]:
    stone = paint(rng, Surface.GROUND, "grey").with_details(tile_width=0.9, tile_height=1.8)
    return [Block(stone, BOX, vector(x, 0, z - 1 - 0.3 * i), vector(2, 0.15 * (i + 1), 1)) for i in range(5)]


def _hedge(rng: Generator, x: float, z: float) -> list[Block]:
    leaves = paint(rng, Surface.FOLIAGE, one_of(rng, "green", "olive", "olive"), "olive")
    centres = [vector(x + 0.4 * i, rng.uniform(0.1, 0.6), z - 0.4) for i in range(-3, 4)]
    return [Block(leaves, BALL, centre, rng.uniform(0.3, 0.6, 3)) for centre in centres]


def _car(rng: Generator, x: float, z: float) -> list[Block]:
    black = paint(rng, Surface.PROP, "black", gloss=0.4)
    body = Block(metal(rng), ROUNDED, vector(x, 0.58, z - 1), vector(2.1, 0.36, 0.85))
    windows = Block(black, ROUNDED, vector(x - 0.2, 1.05, z - 1), vector(1.2, 0.36, 0.74))
    wheels = [Block(black, BALL, vector(x + axle, 0.32, z - 0.18), vector(0.32, 0.32, 0.1)) for axle in (-1.3, 1.3)]
    return [body, windows, *wheels]


Furniture = Callable[[Generator, float, float], list[Block]]
INDOOR_FURNITURE: dict[Furniture, int] = {_post: 4, _cabinet: 3, railing: 2, _steps: 1}
OUTDOOR_FURNITURE: dict[Furniture, int] = INDOOR_FURNITURE | {_hedge: 3, _car: 2}


def _wall(rng: Generator, distance: float) -> Block:
    material = paint(rng, Surface.WALL, pick(rng, WALL_COLOURS), pick(rng, palette.ANY_COLOUR | {"grey": 11}))
    plaster, brick, panel = 0, 0.24, rng.uniform(0.5, 1.2)
    width = one_of(rng, plaster, brick, panel)
    material = material.with_details(
        tile_width=width,
        tile_height=width * (0.33 if width == brick else 0.6),
        sign_tile=TILES.index(one_of(rng, *SIGNS)),
    )
    return Block(material, BOX, vector(rng.uniform(-2, 2), 4, -distance - 1), vector(50, 4, 1))


def _ground(rng: Generator, indoors: bool) -> Block:
    colour = pick(rng, GROUND_COLOURS | {"white": 2 if indoors else 0})
    if indoors or rng.random() < 0.5:
        width = rng.uniform(0.2, 0.8)
        paving = paint(rng, Surface.GROUND, colour, one_of(rng, "grey", "beige", "maroon"))
        material = paving.with_details(
            tile_width=width, tile_height=width * one_of(rng, 0.5, 1), two_tone=rng.random() < 0.3
        )
    else:
        road = paint(rng, Surface.GROUND, colour, pick(rng, {"white": 3, "yellow": 1}))
        material = road.with_details(line_width=pick(rng, {0.07: 4, 0.3: 1}))
    return Block(material, BOX, vector(0, -1, 0), vector(60, 1, 60))
