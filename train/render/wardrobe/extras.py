"""Small things: a scarf, a tie, a mask, gloves, socks. Sunglasses are with the glasses, in `headwear`."""

from collections.abc import Callable

from numpy.random import Generator

from train.render.geometry import X, hoop, ramp, rotation, vector
from train.render.materials import Material, Surface, fabric
from train.render.person import Person
from train.render.skeleton import SIDES
from train.render.wardrobe.outfit import Outfit, lump


def put_on_extras(outfit: Outfit, person: Person, rng: Generator) -> None:
    for name, colour in person.extras:
        if name != "sunglasses":
            put_on, warmth = EXTRAS[name]
            put_on(outfit, fabric(rng, Surface.TRIM, colour, warmth=warmth), rng)


def _down_the_front(outfit: Outfit, material: Material, centre: float, half_width: float, lowest: float) -> None:
    x, y, z = outfit.body.tights.landmarks.T
    outfit.lay_on_top(material, [half_width + centre - x, half_width - centre + x, y - lowest, z - 0.06])


def _scarf(outfit: Outfit, material: Material, rng: Generator) -> None:
    loop = hoop(0.068, 0.078, thickness=0.028, height=rng.uniform(0.03, 0.045))
    outfit.attach(material, loop, "spine_03", outfit.body.joints["neck_01"] + vector(0, 0, 0.03), rotation(X, 24))
    _down_the_front(outfit, material, rng.uniform(-0.06, 0.06), 0.045, lowest=rng.uniform(0.98, 1.2))


def _tie(outfit: Outfit, material: Material, rng: Generator) -> None:
    _down_the_front(outfit, material, 0, rng.uniform(0.018, 0.028), lowest=1)


def _lanyard(outfit: Outfit, material: Material, rng: Generator) -> None:
    x, y, z = outfit.body.tights.landmarks.T
    for side in SIDES:
        offset = side * x - 0.065 * ramp(y, 1.1, 1.42)
        outfit.lay_on_top(material, [0.007 - offset, 0.007 + offset, y - 1.13, z - 0.04])
    centre = vector(0, 1.09, outfit.on_trunk(1.04, 1.14)[:, 2].max() + 0.008)
    card = fabric(rng, Surface.TRIM, "white", warmth=0.3)
    outfit.attach(card, lump(vector(0.03, 0.042, 0.003), roundness=0.1), "spine_02", centre)


def _belt(outfit: Outfit, material: Material, rng: Generator) -> None:
    outfit.strap(material, outfit.body.tights.landmarks[:, 1] - 1.03, rng.uniform(0.012, 0.025), lowest=0)


def _mask(outfit: Outfit, material: Material, rng: Generator) -> None:
    x, y, z = outfit.body.skin.landmarks.T
    outfit.lay_on_skin(material, [y - 1.432, 1.53 - 0.25 * abs(x) - y, z - 0.095], lift=0.005)


def _headphones(outfit: Outfit, material: Material, rng: Generator) -> None:
    low, high = outfit.body.skull.min(axis=0), outfit.body.skull.max(axis=0)
    ears = vector(0, high[1] - 0.115, (low[2] + high[2]) / 2)
    band = hoop(high[0] + 0.018, 0.135, thickness=0.007, height=0.014)
    outfit.attach(material, band, "head", ears, rotation(X, -90), [band.vertices[:, 2]])
    for side in SIDES:
        outfit.attach(material, lump(vector(0.02, 0.044, 0.038), 0.8), "head", ears + X * side * (high[0] + 0.016))


def _watch(outfit: Outfit, material: Material, rng: Generator) -> None:
    body = outfit.body
    from_wrist = body.arm_length - body.down_the_arm(body.skin.vertices)
    on_the_left_arm = body.skin.arm_share * (body.skin.vertices[:, 0] > 0) - 0.5
    outfit.lay_on_skin(material, [from_wrist - 0.015, 0.042 - from_wrist, on_the_left_arm], lift=0.005)


def _gloves(outfit: Outfit, material: Material, rng: Generator) -> None:
    body = outfit.body
    edges = [body.down_the_arm(body.skin.vertices) - body.arm_length + 0.06, body.skin.arm_share - 0.5]
    outfit.lay_on_skin(material, edges)


def _socks(outfit: Outfit, material: Material, rng: Generator) -> None:
    outfit.lay_on_skin(material, [rng.uniform(0.17, 0.32) - outfit.body.skin.vertices[:, 1]])


def _tights(outfit: Outfit, material: Material, rng: Generator) -> None:
    skin = outfit.body.skin
    edges = [0.95 - skin.vertices[:, 1], 0.5 - skin.arm_share]
    outfit.lay_on_skin(material, edges, lift=0)
    outfit.cover_skin(edges)


EXTRAS: dict[str, tuple[Callable[[Outfit, Material, Generator], None], float]] = {  # each with its warmth
    "scarf": (_scarf, 0.35),
    "tie": (_tie, 0.45),
    "lanyard": (_lanyard, 0.4),
    "belt": (_belt, 0.4),
    "mask": (_mask, 0.9),
    "headphones": (_headphones, 0.25),
    "watch": (_watch, 0.4),
    "gloves": (_gloves, 0.45),
    "socks": (_socks, 0.8),
    "tights": (_tights, 1),
}
