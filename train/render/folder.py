"""Writes rendered people as a data set.

OUT/SPLIT/SENSOR/IDENTITY/N.jpg
OUT/SPLIT/descriptions.json        {"IDENTITY": ["A woman with ...", ...], ...}
OUT/SPLIT/rendered.json            {"IDENTITY": "basic", ...}: each one's style, and that nobody here is real
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock
from tqdm import tqdm

from core.saving import replacing
from train.data.folder import DESCRIPTIONS, RENDERED
from train.render import RenderError
from train.render.describe import describe
from train.render.person import Person
from train.render.sensors import PICTURES_PER_PERSON, SENSORS
from train.render.splits import choose_numbers
from train.render.styles import INVENTORS

if TYPE_CHECKING:
    from train.render.renderer import Renderer

DESCRIPTIONS_PER_PERSON = 2  # of colour pictures 0 and 1: the front and the back
JPEG_QUALITY = 92
PEOPLE_PER_SAVE = 100  # the descriptions file is rewritten whole, so not after each person


def render_folder(
    out: Path,
    people: int,
    first: int | None = None,
    split: str = "train",
    style: str = "basic",
    pictures: Sequence[int] = PICTURES_PER_PERSON,
) -> None:
    """Draw `people` people from number `first` on. Whatever is already there is kept, so a rerun resumes."""
    if pictures[0] < DESCRIPTIONS_PER_PERSON or min(pictures) < 0:
        raise RenderError(f"--pictures takes at least {DESCRIPTIONS_PER_PERSON} 0 0: descriptions are of those two.")
    numbers = choose_numbers(out, split, people, first)
    folder = out / split
    for name in (DESCRIPTIONS, RENDERED):
        _read(folder / name)  # a damaged file should stop the run now, not at the first save

    from train.render.renderer import Renderer  # late, so that bad arguments are reported even without the extra

    renderer = Renderer()
    folder.mkdir(parents=True, exist_ok=True)
    _merge(folder / RENDERED, dict.fromkeys(map(str, numbers), style), must_agree=True)
    finished: list[Person] = []
    try:
        for number in tqdm(numbers, desc=f"Rendering {split}", unit="person"):
            person = INVENTORS[style](number)
            _draw_missing_pictures(renderer, person, folder, pictures)
            finished.append(person)
            if len(finished) == PEOPLE_PER_SAVE:
                _record(folder, finished)
                finished.clear()
    finally:
        _record(folder, finished)


def _draw_missing_pictures(renderer: "Renderer", person: Person, folder: Path, counts: Sequence[int]) -> None:
    for sensor, count in zip(SENSORS, counts, strict=True):
        pictures = folder / sensor / str(person.number)
        pictures.mkdir(parents=True, exist_ok=True)
        for n in range(count):
            path = pictures / f"{n}.jpg"
            if not path.exists():
                with replacing(path, durable=False) as file:
                    renderer.shoot(person, sensor, n).save(file, "JPEG", quality=JPEG_QUALITY)


def _read(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    try:
        entries = json.loads(path.read_bytes())
    except ValueError:
        entries = None
    if not isinstance(entries, dict):
        raise RenderError(f"{path} is not a JSON object. Delete it, and rerun each range to write it again.")
    return entries


def _record(folder: Path, people: list[Person]) -> None:
    described = {str(person.number): [describe(person, n) for n in range(DESCRIPTIONS_PER_PERSON)] for person in people}
    _merge(folder / DESCRIPTIONS, described)


def _merge(path: Path, new: dict[str, Any], must_agree: bool = False) -> None:
    """Under a lock, so that several runs can draw different ranges into one split at once."""
    with FileLock(path.with_name(".descriptions.lock")):
        kept = _read(path)
        if must_agree and (who := next((who for who in new if kept.get(who, new[who]) != new[who]), None)):
            raise RenderError(
                f"{path.parent} has person {who} in the {kept[who]} style. Use another --first or folder."
            )
        with replacing(path) as file:
            file.write(json.dumps(kept | new | kept, indent=1).encode())
