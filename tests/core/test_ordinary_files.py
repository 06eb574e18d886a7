"""Files as people save them give what a clean one gives: added, as a query, and in training data."""

import io
import zipfile
from fractions import Fraction

import av
import numpy as np
import pytest
import tifffile
from matplotlib import colormaps
from PIL import Image, ImageCms, ImageOps

from core.api import add, find_people, search
from core.cli import main
from core.media.pictures import unpack
from tests import toys
from train.data import recognise

COLOUR = toys.rendered("7000010")
THERMAL = ImageOps.autocontrast(toys.rendered("7000010", "thermal").convert("L"), 0.3)


def saved(image, kind, **options):
    image.save(stream := io.BytesIO(), kind, **options)
    return stream.getvalue()


def turned(kind):
    (exif := Image.Exif())[0x0112] = 6
    return saved(COLOUR.transpose(Image.Transpose.ROTATE_90), kind, exif=exif.tobytes())


def tiff(values, **options):
    tifffile.imwrite(stream := io.BytesIO(), values, **options)
    return stream.getvalue()


def counts(dtype, low, step, dead=None):
    values = (np.asarray(THERMAL, float) * step + low).astype(dtype)
    if dead is not None:
        values[5, 7], values[:, 100] = dead, 0
    return values


def swapped_primaries():
    """Red and blue are exchanged in the pixels and in the profile, as only a colour-managed reader sees."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    profile = profile.replace(b"rXYZ", b"____").replace(b"bXYZ", b"rXYZ").replace(b"____", b"bXYZ")
    profile = profile.replace("sRGB".encode("utf-16-be"), "BGRs".encode("utf-16-be"))
    return saved(Image.merge("RGB", COLOUR.split()[::-1]), "PNG", icc_profile=profile)


IN_COLOUR = {
    **{f"a.{kind}": lambda kind=kind: saved(COLOUR, kind) for kind in ("JPEG", "BMP", "WEBP", "TIFF", "GIF", "AVIF")},
    **{f"turned.{kind.lower()}": lambda kind=kind: turned(kind) for kind in ("JPEG", "PNG", "WEBP", "TIFF", "AVIF")},
    "IMG_0001.HEIC": lambda: saved(COLOUR, "HEIF"),
    "print.jpg": lambda: saved(COLOUR.convert("CMYK"), "JPEG"),
    "palette.png": lambda: saved(COLOUR.quantize(), "PNG"),
    "alpha.png": lambda: saved(COLOUR.convert("RGBA"), "PNG"),
    "deep.tif": lambda: tiff(np.asarray(COLOUR, np.uint16) * 257),
    "profile.png": swapped_primaries,
    "really a png.jpg": lambda: saved(COLOUR, "PNG"),
    "really a jpeg.zip": lambda: saved(COLOUR, "JPEG"),
    "download.jpg_large": lambda: saved(COLOUR, "JPEG"),
    "no ending": lambda: saved(COLOUR, "JPEG"),
    "写真 صورة Ёж 🙂 [1].png": lambda: saved(COLOUR, "PNG"),
}
IN_INFRARED = {
    "14-bit.png": lambda: saved(Image.fromarray(counts(np.uint16, 7000, 3, dead=16383)), "PNG"),
    "16-bit.tiff": lambda: tiff(counts(">u2", 29000, 12, dead=65535)),
    "signed.tif": lambda: tiff(counts(np.int16, -500, 9)),
    "three channels.tif": lambda: tiff(np.dstack([counts(np.uint16, 7000, 2)] * 3)),
    "celsius.tif": lambda: tiff(counts(np.float32, -5, 0.15, dead=np.nan)),
    "kelvin.tif": lambda: tiff(counts(np.float64, 280, 0.1), compression="zlib"),
    "jet.jpg": lambda: saved(Image.fromarray(colormaps["jet"](np.asarray(THERMAL), bytes=True)[..., :3]), "JPEG"),
    "purple.jpg": lambda: saved(ImageOps.colorize(THERMAL, "black", (255, 235, 255), mid=(142, 118, 146)), "JPEG"),
}


def distance(image, clean):
    assert image.size == clean.size
    return abs(np.asarray(image.convert(clean.mode), float) - np.asarray(clean)).mean()


@pytest.mark.parametrize("name", [*IN_COLOUR, *IN_INFRARED])
def test_a_picture(name, gallery, toy, tmp_path):
    clean, sensor = (COLOUR, "colour") if name in IN_COLOUR else (THERMAL, "infrared")
    (folder := tmp_path / "data/train" / sensor / "ann").mkdir(parents=True)
    (folder / name).write_bytes((IN_COLOUR | IN_INFRARED)[name]())
    assert not add(gallery, folder, model=toy).skipped
    (stored,), query = gallery.browse(0, 9), find_people(folder / name).largest()
    (sample,) = recognise(tmp_path / "data").training("infrared").samples
    assert (stored.source, stored.crop.sensor, query.sensor) == (str(folder / name), sensor, sensor)
    for image in (unpack(stored.crop.jpeg), unpack(query.jpeg), sample.load()):
        assert distance(image, clean) < 5


def test_black_hot_has_a_switch_that_can_be_taken_back(gallery, toy, tmp_path, monkeypatch):
    monkeypatch.setattr("core.gallery.adding.load_model", lambda _: toy)
    (folder := tmp_path / "data/train/black-hot/ann").mkdir(parents=True)
    (inverse := ImageOps.invert(THERMAL)).save(path := folder / "a.png")
    for flags, expected in (([], inverse), (["--black-hot"], THERMAL), ([], THERMAL), (["--infrared"], inverse)):
        assert main(["add", "--gallery", str(gallery.folder), *flags, str(path)]) == 0
        assert distance(unpack(gallery.browse(0, 9)[0].crop.jpeg), expected) < 2
    assert distance(unpack(find_people(path, modality="black-hot").largest().jpeg), THERMAL) < 2
    assert distance(recognise(tmp_path / "data").training("infrared").samples[0].load(), THERMAL) == 0


def test_a_zip_from_macos_or_powershell_under_any_name(gallery, toy, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "camera.jpg", "w") as archive:
        archive.writestr("day\\door\\a.png", saved(THERMAL, "PNG"))
        archive.writestr("night/XXXXXX.png", saved(COLOUR, "PNG"))
        archive.writestr("__MACOSX/night/._a.png", "debris")
    path.write_bytes(path.read_bytes().replace(b"XXXXXX", "写真".encode()))  # UTF-8, without the flag that says so
    report = add(gallery, path, model=toy)
    assert [source.path for source in report.added] == [f"{path}!/day/door/a.png", f"{path}!/night/写真.png"]
    assert not report.skipped and not report.others
    assert search(gallery, find_people(report.added[1].path), model=toy)[0].source == report.added[1].path


def test_a_variable_frame_rate_keeps_true_times(gallery, toy, tmp_path):
    times = [*np.arange(0, 3, 1 / 30), *np.arange(3, 9, 1 / 4)]
    with av.open(str(path := tmp_path / "phone.mov"), "w") as container:
        stream = container.add_stream("libx265", 30, {"x265-params": "log-level=none"}, width=320, height=240)
        stream.codec_context.pix_fmt, stream.codec_context.time_base = "yuv420p10le", Fraction(1, 600)
        for time in times:
            frame = av.VideoFrame.from_image(toys.scene(*[("red", round(20 * time))] * bool(5 <= time < 8)))
            frame.pts, frame.time_base = round(600 * time), Fraction(1, 600)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    add(gallery, path, model=toy)
    assert [(stay.start, stay.end) for stay in gallery.browse(0, 9)] == [(5, 7.5)]


def test_a_thermal_cameras_16_bit_video_is_stretched(gallery, toy, tmp_path):
    with av.open(str(path := tmp_path / "counts.mkv"), "w") as container:
        stream = container.add_stream("ffv1", 2, width=320, height=240, pix_fmt="gray16le")
        for left in range(20, 100, 10):
            values = np.asarray(toys.scene(("black", left)).convert("L"), np.uint16) + 7000
            container.mux(stream.encode(av.VideoFrame.from_ndarray(values, "gray16le")))
        container.mux(stream.encode())
    add(gallery, path, model=toy)
    assert [(stay.crop.sensor, stay.box.width) for stay in gallery.browse(0, 9)] == [("infrared", pytest.approx(40, 2))]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<html>404</html>", "not a picture or video"),
        (saved(COLOUR, "JPEG")[:2000], "damaged picture"),
        (saved(COLOUR, "HEIF")[:900], "damaged"),
        (tiff(np.full((100, 40), 8000, np.uint16)), "blank"),
        (b"PK\3\4" + bytes(50), "a zip that is damaged"),
    ],
    ids=range(6),
)
def test_a_bad_file_gets_one_line_and_status_1(content, cause, gallery, toy, tmp_path, monkeypatch, capfd):
    monkeypatch.setattr("core.gallery.adding.load_model", lambda _: toy)
    (path := tmp_path / "bad.jpg").write_bytes(content)
    assert main(["add", "--gallery", str(gallery.folder), str(path)]) == 1
    (line,) = capfd.readouterr().err.strip().splitlines()
    assert str(path) in line and cause in line
