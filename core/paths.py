"""Where the shipped files lie, in a checkout and in an installed wheel alike, and where the user's go."""

import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import platformdirs

ROOT = Path(__file__).resolve().parent.parent
ASSETS = ROOT / "assets"
CHECKPOINTS = ROOT / "checkpoints"


def cache_folder() -> Path:
    """For what can be computed again."""
    return platformdirs.user_cache_path("passerby")


def own_gallery_folder() -> Path:
    """The gallery that the app fills when none is named."""
    return platformdirs.user_data_path("passerby") / "gallery"


def delete_unused(folders: Iterable[Path], seconds: float) -> None:
    """Those that have not changed for so long, nor has anything directly in them."""
    for folder in folders:
        with suppress(OSError):
            if time.time() - max(path.stat().st_mtime for path in (folder, *folder.iterdir())) >= seconds:
                shutil.rmtree(folder)
