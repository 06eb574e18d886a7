"""What a cheap camera does to a picture: blur, low resolution, drifting tones, noise and JPEG blocks."""

import io

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageFilter


def add_faults(picture: Image.Image, rng: Generator) -> Image.Image:
    """The picture as a surveillance camera might give it, at the same size and in the same mode."""
    scale = rng.uniform(0.38, 1)
    blurred = picture.filter(ImageFilter.GaussianBlur(rng.uniform(0, 0.9)))
    small = blurred.resize((int(picture.width * scale), int(picture.height * scale)))
    pixels = _drift_tones(np.asarray(small, dtype=np.float32) / 255, rng)
    pixels += rng.standard_normal(pixels.shape, dtype=np.float32) * rng.uniform(0.003, 0.022)
    noisy = Image.fromarray((pixels.clip(0, 1) * 255).round().astype(np.uint8))
    return compress(noisy, quality=int(rng.integers(45, 92))).resize(picture.size)


def _drift_tones(pixels: np.ndarray, rng: Generator) -> np.ndarray:
    pixels = pixels ** rng.uniform(0.85, 1.2)
    if pixels.ndim == 3:
        grey = pixels.mean(axis=-1, keepdims=True)
        pixels += (grey - pixels) * rng.uniform(0, 0.3)
    return pixels * rng.uniform(0.85, 1.1) + rng.uniform(0, 0.05)


def compress(picture: Image.Image, quality: int) -> Image.Image:
    packed = io.BytesIO()
    picture.save(packed, "JPEG", quality=quality)
    return Image.open(packed)
