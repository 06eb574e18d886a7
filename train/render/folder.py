"""Writes rendered people as a data set.

OUT/SPLIT/SENSOR/IDENTITY/N.jpg
OUT/SPLIT/descriptions.json        {"IDENTITY": ["A woman with ...", ...], ...}
"""

import io
import json
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from tqdm import tqdm

from train.render import RenderError
from train.render.describe import describe
from train.render.person import Person, invent
from train.render.sensors import COLOUR, NEAR_INFRARED, THERMAL
from train.render.splits import choose_numbers

if TYPE_CHECKING:
    from train.render.renderer import Renderer

PICTURES_PER_PERSON = {COLOUR: 6, NEAR_INFRARED: 4, THERMAL: 3}
DESCRIPTIONS_PER_PERSON = 2
JPEG_QUALITY = 92
PEOPLE_PER_SAVE = 100  # the descriptions file is rewritten whole, so not after each person


def render_folder(out: Path, people: int, first: int | None = None, split: str = "train") -> None:
    """Draw `people` people from number `first` on. Whatever is already there is kept, so a rerun resumes."""
    numbers = choose_numbers(out, split, people, first)
    folder = out / split
    _read_descriptions(folder)  # a damaged file should stop the run now, not at the first save

    from train.render.renderer import Renderer  # late, so that bad arguments are reported even without the extra

    renderer = Renderer()
    folder.mkdir(parents=True, exist_ok=True)
    finished: list[Person] = []
    try:
        for number in tqdm(numbers, desc=f"Rendering {split}", unit="person"):
            person = invent(number)
            _draw_missing_pictures(renderer, person, folder)
            finished.append(person)
            if len(finished) == PEOPLE_PER_SAVE:
                _add_descriptions(folder, finished)
                finished.clear()
    finally:
        _add_descriptions(folder, finished)


def _draw_missing_pictures(renderer: "Renderer", person: Person, folder: Path) -> None:
    for sensor, count in PICTURES_PER_PERSON.items():
        pictures = folder / sensor / str(person.number)
        pictures.mkdir(parents=True, exist_ok=True)
        for n in range(count):
            path = pictures / f"{n}.jpg"
            if not path.exists():
                packed = io.BytesIO()
                renderer.shoot(person, sensor, n).save(packed, "JPEG", quality=JPEG_QUALITY)
                _write_whole(path, packed.getvalue())


def _read_descriptions(folder: Path) -> dict[str, list[str]]:
    path = folder / "descriptions.json"
    if not path.exists():
        return {}
    try:
        descriptions = json.loads(path.read_bytes())
    except ValueError:
        descriptions = None
    if not isinstance(descriptions, dict):
        raise RenderError(f"{path} is not a JSON object. Delete it, and rerun each range to write it again.")
    return descriptions


def _add_descriptions(folder: Path, people: list[Person]) -> None:
    """Merge under a lock, so that several runs can draw different ranges into one split at once."""
    with FileLock(folder / ".descriptions.lock"):
        descriptions = _read_descriptions(folder)
        for person in people:
            descriptions.setdefault(str(person.number), [describe(person, n) for n in range(DESCRIPTIONS_PER_PERSON)])
        _write_whole(folder / "descriptions.json", json.dumps(descriptions, indent=1).encode())


def _write_whole(path: Path, content: bytes) -> None:
    """An interrupted run must not leave half a file, which the next run would take for finished."""
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)
