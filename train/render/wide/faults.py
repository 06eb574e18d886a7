"""What worse cameras do. The picture comes out as small as a detector's crop would be, down to 50 pixels high."""

import math

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageOps
from scipy import ndimage

from train.render.chance import one_of, pick
from train.render.faults import compress
from train.render.geometry import Array
from train.render.sensors import COLOUR, NEAR_INFRARED

LOWEST, NARROWEST = 50, 20


def add_wide_faults(picture: Image.Image, sensor: str, night: bool, unseen: bool, rng: Generator) -> Image.Image:
    height = round(picture.height * (LOWEST / picture.height) ** rng.random() ** 1.7)
    small = picture.resize((max(NARROWEST, round(picture.width * height / picture.height)), height))
    pixels = np.atleast_3d(np.asarray(small, np.float32)) / 255
    pixels = _blur(pixels, rng.uniform(0, 0.7))
    if rng.random() < 0.2:
        pixels = _smear(pixels, rng)
    sense = {COLOUR: _colour, NEAR_INFRARED: _near_infrared}.get(sensor, _thermal)
    pixels = sense(pixels, rng)
    noise = rng.uniform(0.002, 0.018) * (2 if night else 1)
    pixels = pixels + _blur(rng.normal(0, noise, pixels.shape), rng.uniform(0, 0.5))
    if rng.random() < 0.25:  # the camera sharpens, and leaves halos
        pixels += (pixels - _blur(pixels, rng.uniform(0.8, 2))) * rng.uniform(0.4, 1.4)
    if unseen:
        pixels = pick(rng, RESERVED)(pixels, rng)
    spoilt = Image.fromarray((pixels.clip(0, 1).squeeze() * 255).round().astype(np.uint8))
    if sensor != COLOUR and rng.random() < 0.25:  # as when a crop of 16-bit counts is stretched
        spoilt = ImageOps.autocontrast(spoilt, 0.5)
    return compress(spoilt, quality=int(rng.integers(40, 96)))


def _blur(pixels: Array, sigma: float) -> Array:
    return ndimage.gaussian_filter(pixels, (sigma, sigma, 0), mode="nearest")


def _smear(pixels: Array, rng: Generator) -> Array:
    """Motion blur, mostly sideways."""
    length, angle = max(2, round(len(pixels) * rng.uniform(0.01, 0.035))), rng.normal(0, 0.4)
    steps = (np.arange(length) - length / 2)[:, None] * (math.sin(angle), math.cos(angle), 0)
    return np.mean([ndimage.shift(pixels, step.round(), order=0, mode="nearest") for step in steps], axis=0)


def _colour(pixels: Array, rng: Generator) -> Array:
    """A colour cast, too much or too little saturation, and haze."""
    grey = pixels.mean(axis=2, keepdims=True)
    pixels = (grey + (pixels - grey) * rng.uniform(0.6, 1.25)).clip(0, 1)
    cast = np.exp(rng.normal(0, one_of(rng, 0.025, 0.025, 0.07), 3))
    haze = 0.22 * rng.random() ** 2.5 * np.exp(rng.normal(0, 0.15, 3))
    return haze + (1 - haze) * cast * pixels ** rng.uniform(0.8, 1.3) * rng.uniform(0.85, 1.2)


def _near_infrared(pixels: Array, rng: Generator) -> Array:
    """Flat and washed out, with what is bright glowing, a veil of glare from the lamp, and grain."""
    height, width, _ = pixels.shape
    pixels = pixels ** rng.uniform(0.6, 1.1) * rng.uniform(0.8, 1.35)
    pixels = pixels + _blur((pixels - 0.6).clip(min=0), height * 0.02) * rng.uniform(0, 0.8)
    rows, columns = np.ogrid[:height, :width]
    from_lamp = np.hypot(rows - rng.uniform(-0.2, 0.8) * height, columns - rng.uniform(-1, 2) * width) / height
    glare = 0.55 * rng.random() ** 3 * np.exp(-((from_lamp[..., None] / rng.uniform(0.2, 0.6)) ** 2))
    black, white = rng.uniform(0.03, 0.32), rng.uniform(0.62, 1)
    pixels = black + (white - black) * (glare + (1 - glare) * pixels).clip(0, 1)
    return pixels + _blur(rng.normal(0, rng.uniform(0, 0.05), pixels.shape), 0.6)


def _thermal(pixels: Array, rng: Generator) -> Array:
    """Soft, often dark, with the dark halo of contrast enhancement and the columns of an uncooled sensor."""
    pixels = _blur(pixels, len(pixels) * rng.uniform(0, 0.006))
    pixels = pixels + (pixels - _blur(pixels, len(pixels) * 0.04)) * 0.6 * rng.random() ** 2
    columns = rng.normal(0, rng.uniform(0, 0.008), (1, pixels.shape[1], 1))
    return pixels.clip(0, 1) ** rng.uniform(0.75, 1.4) * rng.uniform(0.65, 1.3) + columns


def _interlace(pixels: Array, rng: Generator) -> Array:
    combed = pixels.copy()
    combed[::2] = np.roll(pixels[::2], max(1, round(len(pixels) * rng.uniform(0.005, 0.02))), axis=1)
    return combed


def _band(pixels: Array, rng: Generator) -> Array:
    levels = rng.integers(7, 14)
    return (pixels * levels).round() / levels


def _flicker(pixels: Array, rng: Generator) -> Array:
    """The bars that a rolling shutter makes of mains lighting."""
    bars = np.sin(np.linspace(0, rng.uniform(12, 40), len(pixels)) + rng.uniform(0, 7))
    return pixels * (1 + rng.uniform(0.08, 0.22) * bars[:, None, None])


def _stamp(pixels: Array, rng: Generator) -> Array:
    """A recorder's clock, burnt in."""
    height, width, _ = pixels.shape
    ink = Image.new("L", (width, height))
    clock = ":".join(f"{rng.integers(60):02}" for _ in range(4))
    ImageDraw.Draw(ink).text((-rng.uniform(0, 10), rng.uniform(0, 0.9) * height), clock, 255, font_size=height / 11)
    return np.maximum(pixels, np.asarray(ink)[..., None] / 255)


RESERVED = {_interlace: 1, _band: 1, _flicker: 1, _stamp: 1, lambda pixels, rng: pixels: 4}
