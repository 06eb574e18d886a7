"""More kinds of place: the basic street with clutter, trees, benches, grass and busy walls."""

from dataclasses import replace

from numpy.random import Generator

from train.render import scenery
from train.render.artwork import clutter
from train.render.chance import one_of, pick
from train.render.geometry import vector
from train.render.materials import Surface, paint
from train.render.scenery import BALL, BOX, ROUNDED, Block, build_street, metal
from train.render.wide.catalogue import ANY


def build_place(rng: Generator, indoors: bool, slant: float, unseen: bool) -> list[Block]:
    *blocks, wall, ground = build_street(rng, indoors, slant)
    if rng.random() < 0.55:
        wall = replace(wall, material=wall.material.inked(tile=clutter(rng), tile_size=rng.uniform(1.5, 5)))
    if rng.random() < 0.3:
        stains = clutter(rng, opacity=rng.uniform(0.1, 0.45))
        ground = replace(ground, material=ground.material.inked(tile=stains, tile_size=rng.uniform(1, 5)))
    for _ in range(rng.integers(3)):
        z = -rng.uniform(1.1, 3)
        extra = pick(rng, INDOORS if indoors else OUTDOORS)
        blocks += extra(rng, rng.uniform(-1.2, 1.2) + slant * z, z)
    if unseen and rng.random() < 0.5:
        return [*(_shelves if indoors else _snow_and_fence)(rng, -1.4 * slant, -1.4), wall, ground]
    return [*blocks, wall, ground]


def barrier(rng: Generator, slant: float) -> list[Block]:
    """Something between the camera and the person's legs."""
    z = rng.uniform(0.75, 0.95)
    return one_of(rng, scenery.railing, _bench, _crate, _bush)(rng, slant * z + rng.uniform(-0.35, 0.35), z)


def _tree(rng: Generator, x: float, z: float) -> list[Block]:
    bark, radius = paint(rng, Surface.FOLIAGE, "brown", "dark grey"), rng.uniform(0.06, 0.22)
    leaves = paint(rng, Surface.FOLIAGE, one_of(rng, "green", "dark green", "olive"), "light green")
    crown = [Block(leaves, BALL, vector(x, 2.6, z) + rng.normal(0, 0.4, 3), rng.uniform(0.4, 0.7, 3)) for _ in range(4)]
    return [Block(bark, ROUNDED, vector(x, 0, z), vector(radius, 2.6, radius)), *crown]


def _bush(rng: Generator, x: float, z: float) -> list[Block]:
    leaves = paint(rng, Surface.FOLIAGE, one_of(rng, "green", "dark green", "olive"), "olive")
    return [Block(leaves, BALL, vector(x, 0.25, z), vector(0.5, rng.uniform(0.3, 0.6), 0.3))]


def _lawn(rng: Generator, x: float, z: float) -> list[Block]:
    grass = paint(rng, Surface.FOLIAGE, "green", one_of(rng, "olive", "light green", "khaki"))
    return [Block(grass, BOX, vector(x, 0, z - 6 + rng.uniform(0, 3)), vector(12, 0.004, 6))]


def _bench(rng: Generator, x: float, z: float) -> list[Block]:
    wood, iron = paint(rng, Surface.PROP, one_of(rng, "brown", "khaki", "dark green", "grey")), metal(rng)
    slats = [Block(wood, BOX, vector(x, height, z - 0.2), vector(0.8, 0.05, 0.015)) for height in (0.6, 0.75)]
    legs = [Block(iron, BOX, vector(x + end, 0.2, z), vector(0.025, 0.22, 0.2)) for end in (-0.7, 0.7)]
    return [Block(wood, BOX, vector(x, 0.44, z), vector(0.8, 0.02, 0.2)), *slats, *legs]


def _crate(rng: Generator, x: float, z: float) -> list[Block]:
    half_size = vector(rng.uniform(0.18, 0.5), rng.uniform(0.5, 0.95), 0.2)
    return [Block(metal(rng), one_of(rng, BOX, ROUNDED), vector(x, 0, z), half_size)]


def _hoarding(rng: Generator, x: float, z: float) -> list[Block]:
    poster = paint(rng, Surface.WALL, pick(rng, ANY)).inked(tile=clutter(rng), tile_size=rng.uniform(0.6, 1.6))
    return [Block(poster, BOX, vector(x, rng.uniform(0.6, 1.5), z), vector(rng.uniform(0.3, 0.8), 0.7, 0.03))]


def _shelves(rng: Generator, x: float, z: float) -> list[Block]:
    steel, blocks = metal(rng), []
    for height in (0.15, 0.6, 1.05, 1.5):
        blocks.append(Block(steel, BOX, vector(x, height, z), vector(2, 0.015, 0.2)))
        for place in range(-4, 5):
            half_size = vector(rng.uniform(0.06, 0.13), rng.uniform(0.08, 0.18), 0.12)
            goods = paint(rng, Surface.PROP, one_of(rng, *ANY))
            blocks.append(Block(goods, BOX, vector(x + 0.28 * place, height + half_size[1], z), half_size))
    return blocks


def _snow_and_fence(rng: Generator, x: float, z: float) -> list[Block]:
    snow, wood = paint(rng, Surface.PROP, "white"), paint(rng, Surface.PROP, pick(rng, ANY))
    pales = [Block(wood, ROUNDED, vector(x + 0.17 * i, 0, z), vector(0.06, 1.5, 0.015)) for i in range(-9, 10)]
    return [Block(snow, BOX, vector(0, 0, 0), vector(30, 0.004, 30)), *pales]


INDOORS = {_hoarding: 3, _bench: 1, _crate: 2, _bush: 1}
OUTDOORS = INDOORS | {_tree: 4, _lawn: 3}
