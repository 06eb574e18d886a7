import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import colormaps
from PIL import Image, ImageDraw, ImageOps

from core.media.infrared import MATPLOTLIB, _palettes, as_seen
from tests.toys import rendered, street


def jpeg(image, quality=85):
    image.save(stream := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(stream).convert("RGB")


def distance(one, other):
    return abs(np.asarray(one.convert("L"), float) - np.asarray(other.convert("L"))).mean()


@pytest.mark.parametrize("palette", ["ironbow", "hue", *MATPLOTLIB])
@pytest.mark.parametrize("scene", [False, True])
def test_a_palette_is_undone_through_compression_and_a_cameras_overlay(palette, scene):
    person = rendered("7000004", "thermal")
    clean = ImageOps.autocontrast((street((person, 60), (person, 300)) if scene else person).convert("L"))
    colours = 255 * colormaps[palette](np.arange(256))[:, :3] if palette in colormaps else _palettes()[palette]
    painted = Image.fromarray(colours.round().astype(np.uint8)[np.asarray(clean)])
    ImageDraw.Draw(painted).text((3, 3), "36.6 °C", "white", stroke_width=1, stroke_fill="black")
    seen, modality = as_seen(jpeg(painted))
    assert modality == "infrared"
    assert distance(seen, clean) < 5
    assert as_seen(painted, "colour") == (painted, "colour")


@pytest.mark.parametrize("palette", ["ironbow", "inferno", "jet"])
def test_a_cold_night_with_one_small_person_is_found_on_its_palette(palette):
    night = Image.fromarray(np.random.default_rng(0).integers(30, size=(12, 16), dtype=np.uint8)).resize((640, 480))
    night.paste(rendered("7000004", "thermal").resize((50, 110)), (400, 200))
    seen, modality = as_seen(jpeg(Image.fromarray(_palettes()[palette].astype(np.uint8)[np.asarray(night)])))
    assert modality == "infrared"
    assert distance(seen, night) < 5


@given(st.floats(1.04, 1.3), st.floats(1.04, 1.35), st.integers(0, 20))
def test_a_night_cameras_purple_cast_is_infrared(red, blue, person):
    clean = rendered(str(7_000_000 + person), "near-infrared")
    gains = np.array([red + 0.03, 1, (red + blue) / 2 + 0.03])
    cast = Image.fromarray((np.asarray(clean) * gains / (gains @ [0.299, 0.587, 0.114])).clip(0, 255).astype(np.uint8))
    seen, modality = as_seen(jpeg(cast))
    assert modality == "infrared"
    assert distance(seen, clean) < 4


@given(st.integers(0, 249), st.sampled_from([(1.15, 0.85, 1.15), (1.3, 0.9, 0.5), (0.4, 0.4, 0.5)]))
def test_colour_under_a_cast_or_at_dusk_stays_colour(person, gains):
    pixels = np.asarray(rendered(str(7_000_000 + person))) * np.array(gains)
    assert as_seen(jpeg(Image.fromarray(pixels.clip(0, 255).astype(np.uint8))))[1] == "colour"


def test_black_hot_is_inverted():
    clean = rendered("7000004", "thermal")
    assert distance(as_seen(ImageOps.invert(clean), "black-hot")[0], clean) == 0
