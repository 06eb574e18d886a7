"""Input past a limit is refused by name before it is read, in a process that may take 2 GB of address space."""

import struct
import zipfile
import zlib
from dataclasses import replace

import pytest
from PIL import Image

from core.api import add
from core.limits import VISITOR
from tests import toy_cli
from tests.toys import block, scene, walk, write_video


def huge_png(path):
    """A header that promises 900 megapixels."""
    content = block(path, "red", format="PNG").read_bytes()
    header = b"IHDR" + struct.pack(">II", 30_000, 30_000) + content[24:29]
    path.write_bytes(content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:])


def heavy_webp(path):
    with block(path, "red", format="WEBP").open("ab") as file:
        file.truncate(1_000_000_001)


def zip_bomb(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.png", b"0")
        archive.infolist()[0].file_size = 10**12


def long_video(path):
    write_video(path.with_suffix(".mkv"), [scene()] * 80, rate="1/3600").rename(path)


def huge_frames(path):
    write_video(path.with_suffix(".avi"), [Image.new("RGB", (8000, 5200))], codec="mjpeg", pixels="yuvj420p").rename(
        path
    )


def test_each_limit_is_named(tmp_path):
    limits = {
        huge_png: "210 megapixels",
        heavy_webp: "1 GB",
        zip_bomb: "200 GB",
        long_video: "72 hours",
        huge_frames: "40 megapixels",
    }
    for make in limits:
        make(tmp_path / make.__name__)
    block(tmp_path / "good.png", "red")
    done = toy_cli.run("add", "--gallery", tmp_path / "gallery", tmp_path, AS=2 * 10**9)
    assert done.returncode == 1 and "Added 1 colour crop" in done.stderr
    for make, limit in limits.items():
        assert any(make.__name__ in line and f"limit of {limit}" in line for line in done.stderr.splitlines())
    done = toy_cli.run("search", "--gallery", tmp_path / "gallery", "--text", "red " * 2000, AS=2 * 10**9)
    assert (done.returncode, done.stderr) == (1, "The description is longer than the limit of 5,000 characters.\n")


@pytest.mark.parametrize(("limit", "said"), [({"stored": 100_000}, "would pass its limit"), ({"video": 5}, "longer")])
def test_a_visitors_limits_keep_what_fits(gallery, toy, tmp_path, limit, said):
    with walk(tmp_path / "b.mp4").open("ab") as video:
        video.truncate(200_000)
    uploads = [block(tmp_path / "a.png", "red"), tmp_path / "b.mp4"]
    report = add(gallery, uploads=uploads, model=toy, limits=replace(VISITOR, **limit))
    assert len(report.added) == len(list(gallery.folder.glob("uploads/*/*"))) == 1
    assert said in report.skipped[0][1]
