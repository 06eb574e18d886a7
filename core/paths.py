"""Where the shipped files lie, in a checkout and in an installed wheel alike, and where the user's go."""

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
