"""Draws what is printed on things, in RGBA: tiles that repeat, and decals for the front and back of a top."""

import math
from collections.abc import Callable
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from train.render import palette
from train.render.chance import one_of
from train.render.materials import Material
from train.render.wide.catalogue import SYMBOLS, motif

Colour = tuple[int, ...]

TILE = 128
PANEL, PANEL_METRES, PANEL_TOP = 256, 0.64, 1.44  # a decal is two panels; shaders/ink.glsl has the same measures
SYMBOL_FONT = "DejaVuSans"
FONTS = (
    *("DejaVuSans-Bold", "DejaVuSans-BoldOblique", "DejaVuSansMono-Bold", "DejaVuSerif-Bold", "DejaVuSerif-BoldItalic"),
    *("DejaVuSans", "STIXGeneralBol", "STIXGeneralBolIta"),
)


@cache
def _font(name: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(files("matplotlib") / f"mpl-data/fonts/ttf/{name}.ttf"), 48)


def dye(name: str) -> Colour:
    return (*bytes.fromhex(palette.DYES[name]), 255)


def _any_dye(rng: Generator) -> Colour:
    return dye(one_of(rng, "black", "white", *palette.DYES))


def _canvas(size: tuple[int, int], colour: Colour) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    """Clear, but in the ink's colour, so that filtering leaves no dark fringe."""
    canvas = Image.new("RGBA", size, (*colour[:3], 0))
    return canvas, ImageDraw.Draw(canvas)


def _write(canvas: Image.Image, text: str, font: str, colour: Colour, box: tuple[float, float, float, float]) -> None:
    """Stretch text to fill a box: its centre, width and height."""
    x, y, width, height = box
    left, top, right, bottom = _font(font).getbbox(text)
    mask = Image.new("L", (int(right - left) + 1, int(bottom - top) + 1))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, _font(font))
    mask = mask.resize((max(1, round(width)), max(1, round(height))))
    canvas.paste(colour, (round(x - width / 2), round(y - height / 2)), mask)


def clutter(rng: Generator, opacity: float = 1, size: int = TILE, shapes: int = 70) -> Image.Image:
    """Overlapping shapes of all sizes (the dead-leaves model), which have the statistics of a photograph."""
    fade, mean = rng.uniform(0.2, 1), rng.uniform(60, 190)
    colours = [tuple(int(mean + (c - mean) * fade) for c in _any_dye(rng)[:3]) for _ in range(rng.integers(3, 9))]
    canvas = Image.new("RGB", (size, size), colours[0])
    draw, round_share = ImageDraw.Draw(canvas), rng.random() ** 2
    for radius in np.sort(size * 0.02 / rng.uniform(0.05, 1, shapes))[::-1]:
        centre, half = rng.uniform(0, size, 2), radius * np.exp(rng.normal(0, 0.6, 2))
        shape = draw.ellipse if rng.random() < round_share else draw.rectangle
        shape([*(centre - half), *(centre + half)], one_of(rng, *colours))
    for _ in range(rng.integers(3)):
        box = (rng.uniform(0, size), rng.uniform(0, size), size * rng.uniform(0.2, 0.6), size * rng.uniform(0.04, 0.1))
        _write(canvas, motif("words", rng), one_of(rng, *FONTS), _any_dye(rng)[:3], box)
    canvas.putalpha(round(255 * opacity))
    return canvas


def printed(material: Material, pattern: str, subject: str, colour: str, rng: Generator) -> Material:
    if pattern in TILES:
        return material.inked(tile=woven(pattern, colour, rng), tile_size=rng.uniform(0.13, 0.22))
    return material if pattern in ("", "plain") else material.inked(decal=decal(pattern, subject, colour, rng))


def woven(pattern: str, colour: str, rng: Generator) -> Image.Image:
    """One tile of an all-over pattern."""
    canvas, draw = _canvas((TILE, TILE), dye(colour))
    TILES[pattern](canvas, draw, dye(colour), rng)
    return canvas


def _scattered(rng: Generator, count: int) -> list[tuple[float, float]]:
    """Points in a tile, each with its copies in the tiles around, so that the pattern joins up."""
    points = rng.uniform(0, TILE, (count, 2))
    return [(x + dx, y + dy) for x, y in points for dx in (-TILE, 0, TILE) for dy in (-TILE, 0, TILE)]


def _stripes(canvas: Image.Image, draw: ImageDraw.ImageDraw, colour: Colour, rng: Generator) -> None:
    count, share = one_of(rng, 1, 2, 2, 3, 4, 6), rng.uniform(0.2, 0.55)
    third = _any_dye(rng) if rng.random() < 0.25 else colour
    for i in range(count):
        draw.rectangle([0, TILE * i / count, TILE, TILE * (i + share) / count], third if i % 2 else colour)


def _upright_stripes(canvas: Image.Image, draw: ImageDraw.ImageDraw, colour: Colour, rng: Generator) -> None:
    count, share = one_of(rng, 3, 4, 6), rng.uniform(0.15, 0.5)
    for i in range(count):
        draw.rectangle([TILE * i / count, 0, TILE * (i + share) / count, TILE], colour)


def _plaid(canvas: Image.Image, draw: ImageDraw.ImageDraw, colour: Colour, rng: Generator) -> None:
    place = np.arange(TILE) * one_of(rng, 1, 2, 2, 3) / TILE % 1
    bands = (place < rng.uniform(0.25, 0.5)) | (abs(place - 0.75) < rng.uniform(0, 0.06))
    canvas.putalpha(Image.fromarray((127 * (bands[:, None].astype(int) + bands)).astype(np.uint8)))


def _dots(canvas: Image.Image, draw: ImageDraw.ImageDraw, colour: Colour, rng: Generator) -> None:
    step = TILE // one_of(rng, 2, 4)
    radius = step * rng.uniform(0.12, 0.24)
    for row in range(TILE // step):
        for x in range(0, TILE + 1, step):
            draw.circle((x + row % 2 * step / 2, (row + 0.5) * step), radius, colour)


def _floral(canvas: Image.Image, draw: ImageDraw.ImageDraw, colour: Colour, rng: Generator) -> None:
    size, flower = rng.uniform(22, 50), one_of(rng, *"✿❀❁✾")
    for x, y in _scattered(rng, 10):
        draw.ellipse([x, y, x + size * 0.5, y + size * 0.25], dye("green"))
    for ink, count in ((_any_dye(rng), 3), (colour, round(240 / size))):
        for x, y in _scattered(rng, count):
            _write(canvas, flower, SYMBOL_FONT, ink, (x, y, size, size))


def _leopard(canvas: Image.Image, draw: ImageDraw.ImageDraw, colour: Colour, rng: Generator) -> None:
    turn = rng.uniform(0, 360)
    for i, (x, y) in enumerate(_scattered(rng, 26)):
        draw.arc([x, y, x + 19, y + 16], turn * (i // 9), turn * (i // 9) + 280, colour, 6)


def _blotches(
    canvas: Image.Image, draw: ImageDraw.ImageDraw, colours: list[Colour], size: float, rng: Generator
) -> None:
    for ink in colours:
        for x, y in _scattered(rng, round(700 / size**1.4)):
            draw.ellipse([x, y, x + size * 1.5, y + size * 0.7], ink)
            draw.ellipse([x + size * 0.7, y + size * 0.2, x + size * 1.6, y + size * 1.2], ink)


def _print(canvas: Image.Image, draw: ImageDraw.ImageDraw, colour: Colour, rng: Generator) -> None:
    _blotches(canvas, draw, [_any_dye(rng), colour][rng.integers(2) :], rng.uniform(6, 16), rng)


def _camouflage(canvas: Image.Image, draw: ImageDraw.ImageDraw, colour: Colour, rng: Generator) -> None:
    _blotches(canvas, draw, [dye("olive"), colour, dye("dark green")], rng.uniform(20, 30), rng)


def _argyle(canvas: Image.Image, draw: ImageDraw.ImageDraw, colour: Colour, rng: Generator) -> None:
    for x in (TILE / 4, 3 * TILE / 4):
        draw.polygon([(x, 0), (x + TILE / 4, TILE / 2), (x, TILE), (x - TILE / 4, TILE / 2)], colour)


TILES: dict[str, Callable[[Image.Image, ImageDraw.ImageDraw, Colour, Generator], None]] = {
    "stripes": _stripes,
    "upright stripes": _upright_stripes,
    "plaid": _plaid,
    "dots": _dots,
    "floral": _floral,
    "leopard": _leopard,
    "print": _print,
    "camouflage": _camouflage,
    "argyle": _argyle,
}


def _row(height: float) -> float:
    return _pixels(PANEL_TOP - height)


def _pixels(metres: float) -> float:
    return metres * PANEL / PANEL_METRES


def decal(pattern: str, subject: str, colour: str, rng: Generator) -> Image.Image:
    """The front of a top beside its back, each as it is seen from outside."""
    ink = dye(colour)
    canvas, draw = _canvas((2 * PANEL, PANEL), ink)
    if pattern == "colour block":
        draw.rectangle([0, 0, 2 * PANEL, _row(rng.uniform(1.17, 1.28))], ink)
    elif pattern in ("bands", "reflective bands"):
        top, width = rng.uniform(1.16, 1.28), rng.uniform(0.025, 0.06)
        for i in range(2 if pattern == "reflective bands" else rng.integers(1, 4)):
            draw.rectangle([0, _row(top - 2 * i * width), 2 * PANEL, _row(top - (2 * i + 1) * width)], ink)
    elif pattern == "contrast sleeves":
        for centre in (0, PANEL, 2 * PANEL):
            corners = [(0.25, 1.44), (0.155, 1.22), (0.135, 0.8)]
            outline = [(centre + side * _pixels(x), _row(y)) for side in (1, -1) for x, y in corners[::side]]
            draw.polygon(outline, ink)
    elif pattern == "badge":
        size = _pixels(rng.uniform(0.04, 0.07))
        _write(canvas, SYMBOLS[subject], SYMBOL_FONT, ink, (PANEL / 2 + _pixels(0.085), _row(1.26), size, size))
    else:
        front = _emblem(pattern, subject, ink, rng)
        canvas.alpha_composite(front)
        if pattern == "number" or rng.random() < 0.25:
            canvas.alpha_composite(front, (PANEL, 0))
    return canvas


def _emblem(pattern: str, subject: str, ink: Colour, rng: Generator) -> Image.Image:
    canvas, _ = _canvas((PANEL, PANEL), ink)
    font, width, top = one_of(rng, *FONTS), _pixels(rng.uniform(0.15, 0.27)), _row(rng.uniform(1.25, 1.31))
    if pattern == "words":
        for word in subject.split():
            height = min(width / len(word) * rng.uniform(1.2, 2.2), _pixels(0.09))
            _write(canvas, word, font, ink, (PANEL / 2, top + height / 2, width, height))
            top += height * 1.25
    elif subject == "picture":
        side = math.ceil(width)
        picture, shape = clutter(rng, size=side, shapes=25), Image.new("L", (side, side))
        ImageDraw.Draw(picture).circle(
            rng.uniform(0.3 * side, 0.7 * side, 2).tolist(), side * rng.uniform(0.2, 0.35), ink
        )
        ImageDraw.Draw(shape).rounded_rectangle([0, 0, side, side], side * one_of(rng, 0, 0, 0.2, 0.5), 255)
        canvas.paste(picture, ((PANEL - side) // 2, round(top)), shape)
    else:
        text, font = (subject, font) if pattern == "number" else (SYMBOLS[subject], SYMBOL_FONT)
        size = width * 0.85
        _write(
            canvas,
            text,
            font,
            ink,
            (PANEL / 2, top + size / 2, size * (0.55 if text.isdecimal() else 1) * len(text), size),
        )
        if pattern == "graphic" and rng.random() < 0.4:
            _write(canvas, motif("words", rng), one_of(rng, *FONTS), ink, (PANEL / 2, top + size + 12, width, 12))
    return canvas
