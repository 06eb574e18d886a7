"""The shipped recipes and tables. Light to import, so that `--help` can list them."""

import json
from pathlib import Path

FOLDER = Path(__file__).parent


def shipped_recipes() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def shipped_tables() -> dict[str, dict[str, list[str]]]:
    """For each table and each of its rows, the changes that it makes to a recipe."""
    return json.loads((FOLDER / "tables.json").read_bytes())
