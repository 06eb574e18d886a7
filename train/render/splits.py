"""Which people go into which split."""

from pathlib import Path

from train.render import RenderError
from train.render.sensors import SENSORS

FIRST_HELD_OUT = 7_000_000  # people from this number on are never trained on

# Where each split starts by default. The demo gallery has 7,000,000 to 7,000,999.
FIRST_NUMBERS = {"train": 0, "val": 8_000_000, "test": 9_000_000}


def choose_numbers(out: Path, split: str, people: int, first: int | None = None) -> range:
    """The numbers of the people to draw; raises `RenderError` if that would leak anybody between splits."""
    if split not in FIRST_NUMBERS:
        raise RenderError(f"There is no split {split!r}; choose from {', '.join(FIRST_NUMBERS)}.")
    if people < 1:
        raise RenderError(f"--people must be at least 1, not {people}.")
    if first is None:
        first = FIRST_NUMBERS[split]
    if first < 0:
        raise RenderError(f"--first must be at least 0, not {first}.")

    numbers = range(first, first + people)
    if split == "train" and numbers[-1] >= FIRST_HELD_OUT:
        raise RenderError(
            f"People numbered from {FIRST_HELD_OUT:,} are never trained on. "
            "Choose lower numbers, or --split val or --split test."
        )
    for other in FIRST_NUMBERS:
        taken = [number for number in _numbers_in(out / other) if number in numbers] if other != split else []
        if taken:
            raise RenderError(f"Person {min(taken)} is already in {out / other}. Choose another --first.")
    return numbers


def _numbers_in(split_folder: Path) -> set[int]:
    folders = (folder for sensor in SENSORS for folder in (split_folder / sensor).glob("*"))
    return {int(folder.name) for folder in folders if folder.name.isdecimal()}
