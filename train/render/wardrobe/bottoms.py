"""Jeans, trousers, shorts and skirts."""

from numpy.random import Generator

from train.render.materials import Surface, fabric
from train.render.person import Person
from train.render.wardrobe.outfit import Outfit
from train.render.wardrobe.skirts import TUCKED_IN, Skirt
from train.render.wardrobe.tailoring import lower_cloth


def put_on_bottom(outfit: Outfit, person: Person, rng: Generator) -> None:
    if person.bottom:
        BOTTOMS[person.bottom](outfit, person, rng)


def _long_trousers(outfit: Outfit, person: Person, rng: Generator) -> None:
    room = _room(person, rng)
    hem = max(rng.uniform(0.085, 0.1), outfit.shoe_top - 0.015)  # they stop at the top of a boot, so that it shows
    _trousers(outfit, person, rng, hem=hem, thigh=0.08 + room, ankle=0.055 + 0.6 * room)


def _shorts(outfit: Outfit, person: Person, rng: Generator) -> None:
    room = _room(person, rng)
    hem = rng.uniform(0.5, 0.62) if person.is_woman else rng.uniform(0.48, 0.58)
    _trousers(outfit, person, rng, hem=hem, thigh=0.088 + room, ankle=0.078 + room)


def _room(person: Person, rng: Generator) -> float:
    return rng.uniform(0, 0.018) - (0.005 if person.is_woman else 0)


def _trousers(outfit: Outfit, person: Person, rng: Generator, *, hem: float, thigh: float, ankle: float) -> None:
    cloth = lower_cloth(outfit.body, rng, thigh=thigh, ankle=ankle)
    material = fabric(rng, Surface.TROUSERS, person.bottom_colour, warmth=0.78)
    height = cloth.vertices[:, 1]
    waist = outfit.top_hem + 0.04
    edges = [height - hem, waist - height, 0.5 - outfit.body.tights.arm_share]
    outfit.parts.append(cloth.cut_out(material.with_details(denim=person.bottom == "jeans"), edges))
    outfit.lower_layer = cloth.vertices
    outfit.cover_legs(down_to=hem + 0.03)


def _skirt(outfit: Outfit, person: Person, rng: Generator) -> None:
    material = fabric(rng, Surface.TOP, person.bottom_colour, warmth=0.62).with_details(pattern_size=1)
    waist = outfit.top_hem + TUCKED_IN
    outfit.wear_skirt(Skirt(material, waist, hem=rng.uniform(0.32, 0.56), flare=rng.uniform(0.02, 0.18), ease=0.016))


BOTTOMS = {"jeans": _long_trousers, "trousers": _long_trousers, "shorts": _shorts, "skirt": _skirt}
