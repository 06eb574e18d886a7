"""The shipped recipes. Light to import, so that `--help` can list them."""

from pathlib import Path

FOLDER = Path(__file__).parent


def shipped_recipes() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))
