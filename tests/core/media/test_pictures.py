import io
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from core.errors import UnreadableFile
from core.media import pictures
from core.media.pictures import load_picture
from tests.toys import scene

CLEAN = scene(("red", 40), ("blue", 200))


def reload(image, kind, **options):
    image.save(stream := io.BytesIO(), kind, **options)
    return load_picture(stream)


def difference(a, b):
    return np.abs(np.asarray(a, float) - np.asarray(b, float)).mean()


@pytest.mark.parametrize(
    ("mode", "kind"),
    [("RGB", kind) for kind in ("JPEG", "PNG", "BMP", "WEBP", "TIFF", "GIF", "AVIF", "HEIF")]
    + [("CMYK", "JPEG"), ("RGBA", "PNG")],
)
def test_every_format_gives_the_same_picture(mode, kind):
    assert difference(reload(CLEAN.convert(mode), kind).image, CLEAN) < 3


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_exif_rotation_is_applied(kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    assert difference(reload(CLEAN.rotate(90, expand=True), kind, exif=exif).image, CLEAN) < 3


@pytest.mark.parametrize(("dtype", "kind", "low", "step"), [("u2", "PNG", 7000, 9), ("f4", "TIFF", -5, 0.1)])
def test_counts_and_temperatures_are_stretched_despite_a_hot_pixel(dtype, kind, low, step):
    ramp = np.tile(np.arange(256), (64, 1))
    values = (low + ramp * float(step)).astype(dtype)
    values[0, 0] = 60000
    assert difference(reload(Image.fromarray(values), kind).image.convert("L"), ramp) < 1


def test_transparent_pixels_become_grey():
    assert reload(Image.new("RGBA", (4, 4), (255, 0, 0, 0)), "PNG").image.getpixel((0, 0)) == pictures.GREY


@pytest.mark.parametrize(
    ("when", "zone", "expected"),
    [
        ("2026:05:31 14:30:00", "+02:00", datetime(2026, 5, 31, 12, 30, tzinfo=UTC).timestamp()),
        ("2026:05:31 14:30:00", "   :  ", datetime(2026, 5, 31, 14, 30).timestamp()),
        ("0000:00:00 00:00:00", "", None),
    ],
)
def test_recording_time(when, zone, expected):
    exif = Image.Exif()
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: when, ExifTags.Base.OffsetTimeOriginal: zone}
    assert reload(CLEAN, "JPEG", exif=exif).recorded == expected


@given(st.sampled_from(["JPEG", "PNG", "BMP", "WEBP", "TIFF", "GIF"]), st.floats(0, 0.8))
def test_a_picture_cut_short_is_refused_with_a_cause(kind, share):
    CLEAN.save(stream := io.BytesIO(), kind)
    with pytest.raises(UnreadableFile, match="picture"):
        load_picture(io.BytesIO(stream.getvalue()[: int(stream.tell() * share)]))


def test_too_many_pixels_are_refused():
    with pytest.raises(UnreadableFile, match="210 megapixels"):
        reload(Image.new("1", (15000, 14100)), "PNG")
