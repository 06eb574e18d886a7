"""A gallery's own copies of uploaded files, kept because the browser's upload is temporary and clips need them."""

import re
import shutil
import time
import uuid
from contextlib import suppress
from pathlib import Path

WEEK = 7 * 86400


def is_copy(path: Path) -> bool:
    """Nothing outside a folder of such a name is ever deleted."""
    return bool(re.fullmatch(r"upload-[0-9a-f]{12}", path.parent.name))


class Uploads:
    def __init__(self, gallery_folder: Path) -> None:
        self._folder = gallery_folder / "uploads"
        self._size: int | None = None

    def _copies(self) -> list[Path]:
        return list(self._folder.glob("*/*"))

    def size(self) -> int:
        """In bytes, as far as this process has changed them."""
        if self._size is None:
            self._size = sum(path.stat().st_size for path in self._copies())
        return self._size

    def stale(self) -> list[Path]:
        """So old that no process is still adding them. One that no source uses is from a process that was killed."""
        with suppress(FileNotFoundError):
            return [path for path in self._copies() if path.stat().st_mtime < time.time() - WEEK]
        return []

    def keep(self, upload: Path) -> Path:
        """Each copy has a folder to itself, since two uploads may have one name."""
        shelf = self._folder / f"upload-{uuid.uuid4().hex[:12]}"
        shelf.mkdir(parents=True)
        try:
            copy = Path(shutil.copyfile(upload, shelf / upload.name))
        except OSError:
            shutil.rmtree(shelf, ignore_errors=True)
            raise
        if self._size is not None:
            self._size += copy.stat().st_size
        return copy

    def holds(self, path: Path) -> bool:
        return path.parent.parent == self._folder and is_copy(path)

    def drop(self, path: Path) -> None:
        if self.holds(path):
            path.unlink(missing_ok=True)
            self._size = None
            with suppress(OSError):
                path.parent.rmdir()
