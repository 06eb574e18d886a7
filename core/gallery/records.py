"""What a gallery holds, as the rest of the program sees it."""

import json
import sqlite3
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatch
from pathlib import Path

from core.media.crops import Box, Crop, Frame, Modality
from core.media.files import MediaFile
from core.media.infrared import Camera
from core.times import local_time


@dataclass(frozen=True)
class Source:
    """An added picture or video."""

    id: int
    file: MediaFile
    size: int
    kind: str  # crop, scene or video
    camera: Camera
    timestamp: float | None
    appearances: int

    @property
    def modality(self) -> Modality:
        return "colour" if self.camera == "colour" else "infrared"

    @property
    def path(self) -> str:
        return str(self.file)

    @property
    def recorded(self) -> datetime | None:
        return local_time(self.timestamp)

    def lies_in(self, place: MediaFile) -> bool:
        """Whether `place` is this file, or a folder or zip that holds it."""
        if place.member:
            return self.file.path == place.path and Path(self.file.member).is_relative_to(place.member)
        return self.file.path.is_relative_to(place.path)

    def matches(self, pattern: str, with_folders: bool = True) -> bool:
        """Whether a name or glob fits this file, or a folder or zip that holds it."""
        file = self.file if with_folders else self.file.without_folders()
        path = "/" + str(file).replace("\\", "/").replace("!/", "/").lower() + "/"
        pattern = pattern.replace("\\", "/").replace("!/", "/").strip("/").lower()
        return f"/{pattern}/" in path or fnmatch(path, f"*/{pattern}/*")  # a name may hold [brackets]


@dataclass(frozen=True)
class Entry:
    """One appearance in a gallery, shown by one of its crops."""

    crop_id: int
    appearance_id: int
    crop: Crop
    origin: Source
    start: float | None
    end: float | None

    @property
    def source(self) -> str:
        return self.origin.path

    @property
    def box(self) -> Box:
        return self.crop.box

    @property
    def time(self) -> float | None:
        return self.crop.frame.time if self.crop.frame else None

    @property
    def identity(self) -> str | None:
        return self.crop.identity

    @property
    def recorded(self) -> datetime | None:
        """When the crop's frame was taken."""
        began = self.origin.timestamp
        return None if began is None else local_time(began + (self.time or 0))


def stored_crop(row: sqlite3.Row, frame: Frame | None = None) -> Crop:
    """From a row of `crops`."""
    return Crop(row["jpeg"], Box(*json.loads(row["box"])), row["sensor"], frame, row["identity"])
