"""The demo gallery: rendered people shipped in `assets/demo`, unpacked into the user's cache on first use."""

import hashlib
import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import safetensors.numpy
from filelock import FileLock

from core.gallery.gallery import Gallery
from core.media.crops import Appearance, Crop, Sensor
from core.media.files import MediaFile
from core.media.listing import list_files
from core.media.scanning import Scan
from core.models import load_model
from core.paths import ASSETS, cache_folder, delete_unused

FOLDER = ASSETS / "demo"
PICTURES = FOLDER / "people.zip"  # IDENTITY/SENSOR-N.jpg
DESCRIPTIONS = FOLDER / "descriptions.json"
UNUSED = 30 * 86400  # seconds, after which an unpacked copy is deleted


def vectors_file(model: str) -> Path:
    """Holds `FINGERPRINT/SPACE` tensors, with a row for each picture in order of name."""
    return FOLDER / f"vectors-{model}.safetensors"


@cache
def descriptions() -> dict[str, list[str]]:
    """For each identity."""
    return json.loads(DESCRIPTIONS.read_bytes())


def picture(identity: str, sensor: Sensor, n: int = 0) -> MediaFile:
    return MediaFile(PICTURES, f"{identity}/{sensor}-{n}.jpg")


def read_crop(file: MediaFile) -> Crop:
    """A demo picture with its sensor and identity."""
    identity, _, name = file.member.partition("/")
    sensor: Any = name.rpartition("-")[0]
    return replace(Crop.whole(file.picture().image, sensor), identity=identity)


@cache
def person(identity: str) -> list[Crop]:
    """Two colour pictures of one of the demo's people, then a near-infrared and a thermal one."""
    shots: list[tuple[Sensor, int]] = [("colour", 0), ("colour", 3), ("near-infrared", 0), ("thermal", 0)]
    return [read_crop(picture(identity, *shot)) for shot in shots]


def demo_gallery() -> Gallery:
    """Open the demo gallery."""
    shipped = sorted(FOLDER.iterdir())
    edition = hashlib.sha256(repr([(str(f), f.stat().st_size, f.stat().st_mtime_ns) for f in shipped]).encode())
    gallery = Gallery(cache_folder() / f"demo-{edition.hexdigest()[:12]}")
    with FileLock(gallery.folder / "unpacking.lock"):
        if not len(gallery):
            _unpack(gallery)
            delete_unused(cache_folder().glob("demo-????????????"), UNUSED)  # of other releases and installations
    (gallery.folder / "used").touch()
    gallery.fixed = "The demo gallery cannot be changed. Open a folder of your own as a gallery."  # it is in a cache
    return gallery


def _unpack(gallery: Gallery) -> None:
    with list_files([PICTURES]) as listing, gallery.db.transaction():
        for file in listing.files:
            crop = read_crop(file)
            gallery.put(file, *file.digest(), Scan("crop", crop.modality, None, [Appearance([crop])]))
        for path in FOLDER.glob(vectors_file("*").name):
            model = load_model(path.stem.removeprefix("vectors-"))
            ready = {key.partition("/"): rows for key, rows in safetensors.numpy.load_file(path).items()}
            spaces = {
                space: rows for (fingerprint, _, space), rows in ready.items() if fingerprint == model.fingerprint
            }
            gallery.vectors.put(model, gallery.vectors.missing(model), spaces)
