"""The light in one picture, and the camera's exposure."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from train.render.camera import Camera
from train.render.geometry import IDENTITY, Array, X, Y, affine, rotation, vector
from train.render.sensors import COLOUR, NEAR_INFRARED

SUN_TINT = vector(1.06, 1, 0.88)
SKY_TINT = vector(0.9, 1, 1.15)
HARD_SHADOW = 0.003


@dataclass(frozen=True)
class Lighting:
    orientation: Array  # of the sun or lamp; the last row points towards it
    direct: Array  # linear RGB
    ambient: Array
    shadow_softness: float = HARD_SHADOW
    dapple: float = 0.0  # how much light is lost to the shade of leaves
    gain: float = 1.0  # infrared exposure; never above 1, which would burn skin and cloth out together
    gamma: float = 1.0

    @property
    def projection(self) -> Array:
        """From the world to the shadow map, which covers the person and little more."""
        return np.diag([1 / 1.7, 1 / 1.7, -1 / 12, 1]) @ affine(self.orientation, -self.orientation @ Y * 0.8)


def choose_lighting(sensor: str, camera: Camera, indoors: bool, rng: Generator) -> Lighting:
    if sensor == COLOUR:
        return _daylight(indoors, rng)
    if sensor == NEAR_INFRARED:
        return _lamp_beside_lens(camera, rng)
    no_light = np.zeros(3)  # a thermal camera sees what things give off
    return Lighting(IDENTITY, no_light, no_light, gain=rng.uniform(0.72, 1), gamma=rng.uniform(0.85, 1.2))


def _daylight(indoors: bool, rng: Generator) -> Lighting:
    orientation = rotation(X, rng.uniform(25, 70)) @ rotation(Y, rng.normal(0, 75))
    white_balance = np.exp(rng.normal(0, 0.05) * vector(1, 0, -1.3))
    if not indoors and rng.random() < 0.5:
        sun = white_balance * SUN_TINT * rng.uniform(1, 1.9)
        sky = white_balance * SKY_TINT * rng.uniform(0.65, 1)
        return Lighting(orientation, sun, sky, dapple=0.85 if rng.random() < 0.35 else 0)
    direct = white_balance * rng.uniform(0.5, 1.2)
    ambient = white_balance * rng.uniform(0.85, 1.4)
    return Lighting(orientation, direct, ambient, shadow_softness=rng.uniform(0.012, 0.03))


def _lamp_beside_lens(camera: Camera, rng: Generator) -> Lighting:
    return Lighting(
        orientation=rotation(X, rng.uniform(-3, 3)) @ rotation(Y, rng.uniform(-4, 4)) @ camera.orientation,
        direct=np.full(3, rng.uniform(0.8, 1.15)),
        ambient=np.full(3, rng.uniform(0.05, 0.3)),
        gain=rng.uniform(0.82, 1),
        gamma=rng.uniform(0.75, 1.05),
    )
