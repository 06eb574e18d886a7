"""Draws the slogans, logos and shop signs, as one strip of square tiles for the shaders."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from train.render.person import LOGOS, SLOGANS

SIGNS = ("CAFE", "OPEN", "EXIT", "BOOKS", "HOTEL", "BUS STOP", "SALE", "FRESH FRUIT")
TILES = (*SLOGANS, *LOGOS, *SIGNS)
TILE_SIZE = 128
INK_SIZE = 112  # the blank margin keeps a tile from bleeding into the next


def draw_tiles() -> Image.Image:
    """White on black, one tile below the other in the order of `TILES`."""
    strip = Image.new("L", (TILE_SIZE, TILE_SIZE * len(TILES)))
    for row, name in enumerate(TILES):
        strip.paste(_logo(name) if name in LOGOS else _words(name), (0, row * TILE_SIZE))
    return strip


def _words(text: str) -> Image.Image:
    """One word a line, as wide as the tile allows, and emboldened to survive a small picture."""
    trial_size = 40
    widest = max(ImageFont.load_default(trial_size).getlength(word) for word in text.split())
    font = ImageFont.load_default(int(trial_size * INK_SIZE / widest))
    tile = Image.new("L", (TILE_SIZE, TILE_SIZE))
    centre = (TILE_SIZE / 2, TILE_SIZE / 2)
    lines = text.replace(" ", "\n")
    ImageDraw.Draw(tile).text(centre, lines, 255, font, anchor="mm", align="center", spacing=0, stroke_width=1.5)
    return tile


def _logo(shape: str) -> Image.Image:
    tile = Image.new("L", (TILE_SIZE, TILE_SIZE))
    points = _outline(shape) * (1, -1) * INK_SIZE * 0.42 + TILE_SIZE / 2
    ImageDraw.Draw(tile).polygon(points.ravel().tolist(), fill=255)
    return tile


def _outline(shape: str) -> np.ndarray:
    """The corners of a shape, within 1 of the origin."""
    corners = {"triangle": 3, "diamond": 4, "star": 10}.get(shape, 48)
    t = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    if shape == "heart":
        height = 13 * np.cos(t) - 5 * np.cos(2 * t) - 2 * np.cos(3 * t) - np.cos(4 * t)
        return np.column_stack([np.sin(t) ** 3, (height + 2) / 16])
    radii = np.resize([1.1, 0.45], corners) if shape == "star" else np.full(corners, 0.85 if shape == "circle" else 1)
    return np.column_stack([np.sin(t), np.cos(t)]) * radii[:, None]
