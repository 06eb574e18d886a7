"""How skin, hair, cloth and scenery look to each sensor."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto

import numpy as np
from numpy.random import Generator
from PIL.Image import Image

from train.render import palette, tones
from train.render.geometry import Array
from train.render.person import Person
from train.render.sensors import COLOUR, NEAR_INFRARED, THERMAL
from train.render.tones import ToneRange

GAMMA = 2.2


class Surface(IntEnum):
    """What a material is; `shaders/surfaces/` has a file for each."""

    SKIN = auto()
    HAIR = auto()
    TOP = auto()
    TROUSERS = auto()
    SHOE = auto()
    HAT = auto()
    BAG = auto()
    TRIM = auto()
    GROUND = auto()
    WALL = auto()
    FOLIAGE = auto()
    PROP = auto()


@dataclass(frozen=True)
class Look:
    """A material to one sensor: linear RGB in colour, otherwise one reflectance or warmth from 0 to 1."""

    main: Array | float
    second: Array | float  # of the pattern
    tone_range: ToneRange = tones.ANY_TONE
    ink: float = 1  # how much of what is printed on it shows


@dataclass(frozen=True)
class Material:
    surface: Surface
    looks: Mapping[str, Look]  # by sensor
    gloss: float
    seed: float  # shifts the shader's noise, so that no two garments crease alike
    details: Mapping[str, float] = field(default_factory=dict)  # uniforms of the surface's shader; the rest are 0
    tile: Image | None = None  # what is printed on it: see shaders/ink.glsl
    decal: Image | None = None

    def inked(self, tile: Image | None = None, tile_size: float = 0, decal: Image | None = None) -> "Material":
        return replace(self, tile=tile, decal=decal).with_details(tile_size=tile_size, has_decal=bool(decal))

    def with_details(self, **details: float) -> "Material":
        return replace(self, details={**self.details, **details})

    def as_trim(self) -> "Material":
        """The same stuff without its pattern, for a collar or a strap."""
        return replace(self, surface=Surface.TRIM, details={}, tile=None, decal=None)


def linear_colour(code: str, rng: Generator) -> Array:
    """Linear RGB near an sRGB code; no two things are quite the same colour."""
    srgb = np.array(list(bytes.fromhex(code))) / 255
    return np.clip(srgb * rng.normal(1, 0.05) * rng.normal(1, 0.015, 3), 0, 0.95) ** GAMMA


def fabric(
    rng: Generator, surface: Surface, colour: str, second_colour: str = "", *, warmth: float, gloss: float = 0.04
) -> Material:
    """Anything worn or carried. It always gets the tone ranges of cloth, so it cannot pass for skin."""
    main = linear_colour(palette.DYES[colour], rng)
    second = linear_colour(palette.DYES[second_colour or colour], rng)
    warmth *= rng.uniform(0.8, 1.2)
    looks = {
        COLOUR: Look(main, second),
        NEAR_INFRARED: _dye_in_near_infrared(_lightness(main), _lightness(second), rng),
        THERMAL: Look(warmth, warmth, tones.THERMAL_CLOTH),
    }
    return Material(surface, looks, gloss, _seed(rng))


def _dye_in_near_infrared(lightness: float, print_lightness: float, rng: Generator) -> Look:
    """Most dyes are clear in near-infrared, but some dark ones stay dark. Most prints fade."""
    stays_dark = rng.random() < 0.8 - lightness
    if stays_dark:
        reflectance = rng.uniform(0.35, 0.9) + 0.3 * lightness
        tone_range = tones.NEAR_INFRARED_DARK_CLOTH
    else:
        reflectance = rng.uniform(0.6, 0.85) + 0.2 * lightness
        tone_range = tones.NEAR_INFRARED_LIGHT_CLOTH
    print_fades = rng.random() < 0.5
    return Look(reflectance, reflectance * rng.uniform(0.9, 1.1) if print_fades else print_lightness**2, tone_range)


def skin(person: Person, rng: Generator) -> Material:
    """Its second colour is that of the eyebrows and the beard."""
    colour = linear_colour(palette.SKIN_COLOURS[person.skin], rng)
    facial_hair = linear_colour(palette.HAIR_COLOURS[person.hair_colour], rng) * 0.7
    looks = {
        COLOUR: Look(colour, facial_hair),
        NEAR_INFRARED: Look(0.75 + 0.25 * colour[0], 0.15, tones.NEAR_INFRARED_SKIN),  # melanin absorbs little there
        THERMAL: Look(1.0, 0.5, tones.THERMAL_SKIN),
    }
    stubble = 0 if person.is_woman else 0.3 * rng.random() ** 2
    details = {
        "beard": rng.uniform(0.85, 0.97) if person.beard else stubble,
        "lipstick": rng.random() if person.is_woman else 0,
        "brow_thickness": rng.uniform(0.0022, 0.0036) if person.is_woman else rng.uniform(0.003, 0.0055),
        "brow_height": rng.uniform(1.563, 1.569),
        "brow_arch": rng.uniform(3, 14),
    }
    return Material(Surface.SKIN, looks, gloss=0.2, seed=_seed(rng), details=details)


def hair(person: Person, rng: Generator) -> Material:
    colour = linear_colour(palette.HAIR_COLOURS[person.hair_colour], rng)
    reflectance = 0.04 + 0.25 * colour[0]
    warmth = rng.uniform(0.4, 0.6) if person.hair in ("short", "cropped") else rng.uniform(0.25, 0.42)
    looks = {
        COLOUR: Look(colour, colour),
        NEAR_INFRARED: Look(reflectance, reflectance),
        THERMAL: Look(warmth, warmth),
    }
    return Material(Surface.HAIR, looks, gloss=0.1, seed=_seed(rng))


def paint(rng: Generator, surface: Surface, colour: str, second_colour: str = "", gloss: float = 0) -> Material:
    """Scenery: duller than cloth, and nearly as cold as the air."""
    main = _weathered(linear_colour(palette.DYES[colour], rng))
    second = _weathered(linear_colour(palette.DYES[second_colour or colour], rng))
    reflectance = 0.6 if surface is Surface.FOLIAGE else rng.uniform(0.03, 0.3) + 0.4 * main.mean()  # leaves glow
    warmth = 0.02 + (0.12 if surface is Surface.GROUND else 0.24) * rng.random() ** 2
    looks = {
        COLOUR: Look(main, second),
        NEAR_INFRARED: Look(reflectance, 0.03 + 0.8 * second.mean()),
        THERMAL: Look(warmth, warmth * rng.uniform(0.5, 1.5)),
    }
    return Material(surface, looks, gloss, _seed(rng))


def _weathered(colour: Array) -> Array:
    return 0.6 * colour + 0.3 * colour.mean() + 0.015


def _lightness(colour: Array) -> float:
    return float(colour.mean() ** (1 / GAMMA))


def _seed(rng: Generator) -> float:
    return rng.uniform(0, 50)
