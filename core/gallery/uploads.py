"""A gallery's own copies of uploaded files, kept because the browser's upload is temporary and clips need them."""

import re
import shutil
import uuid
from contextlib import suppress
from pathlib import Path


def is_copy(path: Path) -> bool:
    """Nothing outside a folder of such a name is ever deleted."""
    return bool(re.fullmatch(r"upload-[0-9a-f]{12}", path.parent.name))


class Uploads:
    def __init__(self, gallery_folder: Path) -> None:
        self._folder = gallery_folder / "uploads"

    def keep(self, upload: Path) -> Path:
        """Each copy has a folder to itself, since two uploads may have one name."""
        shelf = self._folder / f"upload-{uuid.uuid4().hex[:12]}"
        shelf.mkdir(parents=True)
        try:
            return Path(shutil.copyfile(upload, shelf / upload.name))
        except OSError:
            shutil.rmtree(shelf, ignore_errors=True)
            raise

    def holds(self, path: Path) -> bool:
        return path.parent.parent == self._folder and is_copy(path)

    def drop(self, path: Path) -> None:
        if self.holds(path):
            path.unlink(missing_ok=True)
            with suppress(OSError):
                path.parent.rmdir()
