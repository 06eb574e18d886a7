"""Trousers, shorts and skirts."""

from dataclasses import dataclass, replace

from numpy.random import Generator

from train.render import palette
from train.render.artwork import printed
from train.render.geometry import vector
from train.render.materials import Material, Surface, fabric
from train.render.person import Person
from train.render.skeleton import SIDES, sided
from train.render.wardrobe.outfit import Outfit, lump
from train.render.wardrobe.skirts import TUCKED_IN, Skirt
from train.render.wardrobe.tailoring import lower_cloth
from train.render.wardrobe.top_cuts import Range


@dataclass(frozen=True)
class TrouserCut:
    hem: Range  # heights
    thigh: float  # radii; cloth is never narrower than the leg
    ankle: float
    womens_hem: Range | None = None
    room_at_ankle: float = 0.6  # of that at the thigh
    denim: bool = False
    side_stripes: bool = False
    pockets: bool = False  # on the thighs
    bib: bool = False


LONG = TrouserCut(hem=(0.085, 0.1), thigh=0.08, ankle=0.055)
SHORT = TrouserCut(hem=(0.48, 0.58), thigh=0.088, ankle=0.078, womens_hem=(0.5, 0.62), room_at_ankle=1)
TROUSER_CUTS = {
    "jeans": replace(LONG, denim=True),
    "trousers": LONG,
    "shorts": SHORT,
    "skinny jeans": replace(LONG, thigh=0.055, ankle=0.025, denim=True),
    "leggings": replace(LONG, hem=(0.1, 0.16), thigh=0, ankle=0),
    "baggy trousers": replace(LONG, thigh=0.098, ankle=0.085),
    "cargo pants": replace(LONG, thigh=0.088, ankle=0.064, pockets=True),
    "track pants": replace(LONG, thigh=0.086, ankle=0.048, side_stripes=True),
    "capris": replace(LONG, hem=(0.24, 0.36)),
    "dungarees": replace(LONG, thigh=0.086, denim=True, bib=True),
    "denim shorts": replace(SHORT, thigh=0.078, ankle=0.066, womens_hem=(0.6, 0.68), denim=True),
    "short shorts": replace(SHORT, hem=(0.6, 0.65), thigh=0.08, womens_hem=(0.64, 0.68)),
}
SKIRT_CUTS: dict[str, tuple[Range, Range]] = {  # the hem and the flare
    "skirt": ((0.32, 0.56), (0.02, 0.18)),
    "miniskirt": ((0.58, 0.66), (0.0, 0.25)),
    "long skirt": ((0.11, 0.24), (0.02, 0.1)),
}


def put_on_bottom(outfit: Outfit, person: Person, rng: Generator) -> None:
    if person.bottom in TROUSER_CUTS:
        _trousers(outfit, person, TROUSER_CUTS[person.bottom], rng)
    elif person.bottom:
        hem, flare = SKIRT_CUTS[person.bottom]
        material = _material(person, Surface.TOP, 0.62, rng).with_details(pattern_size=1)
        waist = outfit.top_hem + TUCKED_IN
        outfit.wear_skirt(Skirt(material, waist, rng.uniform(*hem), rng.uniform(*flare), ease=0.016))


def _material(person: Person, surface: Surface, warmth: float, rng: Generator) -> Material:
    second = palette.contrasting(person.bottom_colour) if person.style == "wide" else ""
    material = fabric(rng, surface, person.bottom_colour, second, warmth=warmth)
    return printed(material, person.bottom_pattern, "", second, rng)


def _trousers(outfit: Outfit, person: Person, style: TrouserCut, rng: Generator) -> None:
    body = outfit.body
    room = rng.uniform(0, 0.018) - (0.005 if person.is_woman else 0)
    hem = rng.uniform(*(style.womens_hem if person.is_woman and style.womens_hem else style.hem))
    hem = max(hem, outfit.shoe_top - 0.015)  # they stop at the top of a boot, so that it shows
    cloth = lower_cloth(body, rng, thigh=style.thigh + room, ankle=style.ankle + style.room_at_ankle * room)
    material = _material(person, Surface.TROUSERS, 0.78, rng)
    material = material.with_details(denim=style.denim, side_stripes=style.side_stripes)
    height = cloth.vertices[:, 1]
    waist = outfit.top_hem + 0.04
    outfit.parts.append(cloth.cut_out(material, [height - hem, waist - height, 0.5 - body.tights.arm_share]))
    outfit.lower_layer = cloth.vertices
    outfit.cover_legs(down_to=hem + 0.03)
    if style.pockets:
        pocket, thigh = lump(vector(0.018, 0.075, 0.06), roundness=0.3), cloth.vertices[abs(height - 0.6) < 0.03]
        for side in SIDES:
            centre = vector(side * (thigh[:, 0].max() - 0.006), 0.6, thigh[:, 2].mean())
            outfit.attach(material.as_trim(), pocket, sided("thigh", side), centre)
    if style.bib:
        x, y, _ = body.tights.landmarks.T
        narrowing = 0.1 + 2 * (1.02 - y).clip(min=0) - abs(x)
        edges = [outfit.upper_layer[:, 1] - outfit.top_hem + 0.005, 1.24 - y, narrowing, 0.5 - body.tights.arm_share]
        outfit.lay_on_top(material.as_trim(), edges)
        outfit.strap(material, abs(x) - 0.085, half_width=0.017, lowest=1.22)
