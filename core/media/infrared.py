"""Whether a picture is infrared, and the white-hot grey one behind a palette, a colour cast or black-hot."""

from functools import cache
from typing import Literal

import numpy as np
from PIL import Image, ImageOps

from core.media.crops import Modality

Camera = Literal["colour", "infrared", "black-hot"]  # what a user can say of a picture

GREY_CHROMA = 6  # levels between a pixel's highest and lowest channel that compression alone can cause
ON_PALETTE = 22  # the distance in RGB that compression, and a maker's own version of a palette, can cause
MATPLOTLIB = (
    "inferno",
    "magma",
    "plasma",
    "viridis",
    "hot",
    "afmhot",
    "gnuplot",
    "gnuplot2",
    "jet",
    "turbo",
    "rainbow",
)
THERMAL = {  # colours at even steps
    "ironbow": "00000a 1c0082 69009c a8019a cc1684 e2452c ef6e01 f99a00 fec802 ffee5d fffff6",
    "hue": "0000ff 00ffff 00ff00 ffff00 ff0000",
}


def as_seen(image: Image.Image, camera: Camera | None = None) -> tuple[Image.Image, Modality]:
    """An RGB picture, made grey if it is infrared, and which it is. None works that out."""
    if camera == "colour":
        return image, "colour"
    tinted = np.percentile(np.ptp(_pixels(image, 64), axis=1), 99) > GREY_CHROMA  # as even a dim colour scene is
    palette = _palette_of(image) if tinted else None
    if tinted and not (palette or camera or _has_purple_cast(image)):
        return image, "colour"
    grey = _levels(image, palette) if palette else image.convert("L")
    return (ImageOps.invert(grey) if camera == "black-hot" else grey).convert("RGB"), "infrared"


def _pixels(image: Image.Image, side: int, how: Image.Resampling = Image.Resampling.BOX) -> np.ndarray:
    # Channel by channel in memory, so that comparing a pixel's channels is quick.
    return np.asarray(image.resize((side, side), how)).reshape(-1, 3).astype(np.float32, order="F")


def _has_purple_cast(image: Image.Image) -> bool:
    """Near-infrared passes a sensor's red and blue filters best, so all is one hue, at whatever brightness."""
    pixels = _pixels(image, 24)  # coarser than JPEG's colour
    brightness, cast = pixels.mean(1) / 255, pixels[:, ::2] - pixels[:, 1:2]  # red and blue, less green
    red, blue = cast.mean(0)
    if not (0.25 * red < blue < 5 * red and brightness.std() > 0.04):
        return False
    powers = np.vander(brightness, 5)
    stray = np.linalg.norm(cast - powers @ np.linalg.lstsq(powers, cast, rcond=None)[0], axis=1)
    return bool(np.percentile(stray, 97) <= 4.5 + 0.12 * np.hypot(red, blue))  # what compression adds


@cache
def _palettes() -> dict[str, np.ndarray]:
    """(256, 3) each, from cold to hot."""
    from matplotlib import colormaps
    from matplotlib.colors import LinearSegmentedColormap

    own = [LinearSegmentedColormap.from_list(name, [f"#{c}" for c in steps.split()]) for name, steps in THERMAL.items()]
    maps = [*own, *(colormaps[name] for name in MATPLOTLIB)]
    return {each.name: 255 * each(np.arange(256))[:, :3].astype(np.float32) for each in maps}


def _nearest(colours: np.ndarray, palette: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each colour, the distance to the palette and the place in it."""
    from scipy.spatial.distance import cdist

    distances = cdist(colours, palette)
    return distances.min(1), distances.argmin(1)


def _palette_of(image: Image.Image) -> str | None:
    """Nearly all pixels lie on it, spread over some of it. The rest may be a logo, a scale or a temperature."""
    pixels = _pixels(image, 64, Image.Resampling.NEAREST)  # a mean of two colours would lie off it
    lit = pixels.max(1) > 50  # black is on most palettes, and in any picture taken at night
    if lit.sum() < 20 or (np.ptp(pixels[lit], axis=1) < 0.25 * pixels[lit].max(1)).mean() > 0.35:  # palettes are vivid
        return None
    fits = {}
    for name, palette in _palettes().items():
        distances, places = _nearest(pixels, palette[::4])
        near = distances <= ON_PALETTE
        spread = (np.bincount(places[near] // 4) >= 2).sum()  # of 16 parts
        if min(near.mean(), near[lit].mean()) >= 0.8 and spread >= 5:
            fits[name] = distances.clip(max=2 * ON_PALETTE).mean()
    return min(fits, key=fits.__getitem__, default=None)


@cache
def _table(palette: str) -> np.ndarray:
    """(64, 64, 64): the level that each colour stands for."""
    colours = 4 * np.indices((64, 64, 64)).reshape(3, 64, -1).transpose(1, 2, 0) + 1.5
    return np.array([_nearest(part, _palettes()[palette])[1] for part in colours], np.uint8).reshape(64, 64, 64)


def _levels(image: Image.Image, palette: str) -> Image.Image:
    return Image.fromarray(_table(palette)[tuple(np.asarray(band) >> 2 for band in image.split())])
