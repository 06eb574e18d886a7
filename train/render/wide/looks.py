"""How materials look in the `wide` style: more shades of each colour, and infrared as real cameras give it.

Real near-infrared cloth can have any tone, that of skin among them, so the ranges of `tones` do not hold here.
"""

from dataclasses import replace

import numpy as np
from numpy.random import Generator, default_rng

from train.render import tones
from train.render.materials import Look, Material, Surface
from train.render.sensors import COLOUR, NEAR_INFRARED
from train.render.tones import ToneRange


class Weather:
    """What one picture's materials share. On a cold night the background is black; on a warm day cloth is bright."""

    def __init__(self, sensor: str, rng: Generator) -> None:
        self._sensor = sensor
        self._air = 0.4 * rng.random() ** 2.5
        self._warmest_cloth = rng.uniform(0.5, 0.8) + 0.5 * self._air
        self._sunshine = 1 + 2 * rng.random() ** 3

    def look(self, material: Material, worn: bool) -> Material:
        own = default_rng(int(material.seed * 1e9))  # the same in every picture, and for a garment and its collar
        look = material.looks[self._sensor]
        if self._sensor == COLOUR:
            look = _shade(look, own, 0.4 if material.surface is Surface.SKIN else 1)
        elif self._sensor == NEAR_INFRARED:
            look = _in_near_infrared(material, look, own)
        else:
            look = self._in_thermal(material, look, worn)
        return replace(material, looks={self._sensor: look})

    def _in_thermal(self, material: Material, look: Look, worn: bool) -> Look:
        if material.surface is Surface.SKIN:
            return replace(look, tone_range=ToneRange(0.85 * self._warmest_cloth - 0.1, 1))
        if worn:
            return replace(look, tone_range=ToneRange(self._air + 0.04, self._warmest_cloth), ink=0)
        return Look(look.main * self._sunshine, look.second * self._sunshine, ToneRange(self._air, 0.8), ink=0.1)


def _shade(look: Look, rng: Generator, spread: float) -> Look:
    change = np.exp(spread * (rng.normal(0, 0.2) + rng.normal(0, 0.05, 3)))
    return replace(look, main=np.clip(look.main * change, 0, 0.92), second=np.clip(look.second * change, 0, 0.92))


def _in_near_infrared(material: Material, look: Look, rng: Generator) -> Look:
    """A printed graphic is pigment and mostly shows. A woven pattern is dye, and often fades."""
    if material.surface is Surface.SKIN:
        return Look(0.62 * look.main, 0.1)
    scale = rng.uniform(0.08, 0.4) if look.tone_range == tones.NEAR_INFRARED_DARK_CLOTH else rng.uniform(0.55, 1)
    ink = rng.uniform(0.5, 1) if material.decal else rng.uniform(0, 0.9)
    return Look(look.main * scale, look.second * scale, ink=ink)
