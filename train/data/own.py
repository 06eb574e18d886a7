"""One's own pictures, with a CSV or JSON file of descriptions.

descriptions.csv     picture,description[,identity][,split]; under any name, or as train.csv, val.csv and test.csv
a.jpg, ...           beside it or in folders under it
"""

import os
import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from pathlib import Path, PurePosixPath, PureWindowsPath

from core.errors import PasserbyError
from core.media.files import hidden
from train.data.base import SPLITS, Sample, Training
from train.data.captioned import Captioned, Record
from train.data.sheet import WORKBOOKS, Row, read_rows

ENDINGS = (".csv", ".tsv", ".json", ".txt", *WORKBOOKS)  # of several files, the earlier kind is taken
SPLIT_NAMES = {split: split for split in SPLITS}
SPLIT_NAMES |= {"training": "train", "validation": "val", "valid": "val", "dev": "val", "testing": "test"}


class Own(Captioned):
    name = "pictures with descriptions"
    layout = "the pictures, and a CSV or JSON file with the columns picture, description and maybe identity and split"
    marks = ("*.[cCtT][sS][vV]", "*.[jJ][sS][oO][nN]", "[dD]escriptions.txt", *(f"*{end}" for end in WORKBOOKS))

    def __init__(self, root: Path, file: Path | None = None) -> None:
        super().__init__(root)
        self._files = [file] if file else self._choose_files()

    def _choose_files(self) -> list[Path]:
        files = sorted(file for mark in self.marks for file in self.root.glob(mark))
        files = [file for file in files if not hidden(file.name) and file.name[:2] != "~$"]  # Excel's, while it is open
        for group in (["descriptions"], SPLIT_NAMES, None):
            named = [file for file in files if group is None or file.stem.lower() in group]
            for ending in ENDINGS:
                found = [file for file in named if file.suffix.lower() == ending]
                if found[1:] and group is None:
                    raise PasserbyError(f"{self.root} has {found[0].name} and {found[1].name}. Give --data the file.")
                if found:
                    return found
        raise self.lacks("file of descriptions")

    @cached_property
    def _rows(self) -> list[Row]:
        """With each split under its own name. Refuses a person who is in two of them."""
        rows = [
            replace(row, split=_split(row, SPLIT_NAMES.get(file.stem.lower())))
            for file in self._files
            for row in read_rows(file)
        ]
        splits: dict[str, str | None] = {}
        for row in rows:
            if not row.picture:
                raise PasserbyError(f"{row.place} names no picture. Unmerge the cells, and fill each one.")
            who = row.identity or row.picture
            if (row.split is None) != (rows[0].split is None) or (row.identity is None) != (rows[0].identity is None):
                raise PasserbyError(f"{row.place} does not have the same columns as the first.")
            if splits.setdefault(who, row.split) != row.split:
                raise PasserbyError(f"{row.place} puts {who} in {row.split}, but they are in {splits[who]} too.")
        return rows

    def _has(self, split: str) -> bool:
        return any(row.split == split for row in self._rows)

    @property
    def _unsplit(self) -> bool:
        return all(row.split is None for row in self._rows)

    def _title(self, split: str) -> str:
        alone = ", each picture its own person" * all(row.identity is None for row in self._rows)
        return f"own pictures, {'every row' if self._unsplit else f'{split} split'}{alone}"

    def _training(self, task: str, trial: int, hold_out: bool) -> Training:
        training = super()._training(task, trial, hold_out)
        return replace(training, splits=list(SPLITS)) if self._unsplit else training

    def _records(self, split: str) -> list[Record]:
        records, samples = [], dict[Path, Sample]()
        for row in self._rows:
            if row.split in (split, None):
                path = self._find(row)
                sample = Sample(path, _identity(row) or Path(os.path.relpath(path, self.root)).as_posix(), "colour")
                if samples.setdefault(path, sample) != sample:
                    raise PasserbyError(f"{row.place} gives {row.picture} a second identity. Crop each person out.")
                records.append(Record(sample, row.texts))
        return records

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        files = defaultdict(list)
        for file in sorted(self.root.rglob("*")):
            files[_folded(file.name)].append(file)
        return files

    def _find(self, row: Row) -> Path:
        """A path from the file's folder, the end of one, or the whole path that it had on another machine."""
        if os.path.isfile(path := self.root / row.picture.replace("\\", "/")):  # noqa: PTH113, never raises
            return path
        given = PurePosixPath(_folded(row.picture.replace("\\", "/")))
        foreign = given.is_absolute() or PureWindowsPath(row.picture).is_absolute()

        def fits(file: Path) -> bool:
            own = PurePosixPath(_folded(file.relative_to(self.root).as_posix())).parts
            return given.parts[-len(own) :] == own if foreign else own[-len(given.parts) :] == given.parts

        found = list(filter(fits, self._by_name.get(given.name, [])))
        if found[1:]:
            raise PasserbyError(f"{row.place}: {row.picture} could be {found[0]} or {found[1]}. Give its folder too.")
        if not found:
            advice = "" if row.picture.isascii() else " If its letters look wrong, save the file as CSV UTF-8."
            raise PasserbyError(f"{row.place}: there is no picture {row.picture} under {self.root}.{advice}")
        return found[0]


def _folded(name: str) -> str:
    """As Windows and macOS compare names."""
    return unicodedata.normalize("NFC", name).casefold()


def _split(row: Row, of_file: str | None) -> str | None:
    if row.split is None:
        return of_file
    if row.split.lower() not in SPLIT_NAMES:
        raise PasserbyError(f"{row.place} has the split {row.split!r}. Use {', '.join(SPLITS)}, or no split column.")
    return SPLIT_NAMES[row.split.lower()]


def _identity(row: Row) -> str | None:
    if row.identity == "":
        raise PasserbyError(f"{row.place} has no identity. Fill each cell of that column, or remove it.")
    if row.identity and re.fullmatch(r"\d([.,]\d+)?E\+\d+", row.identity):
        raise PasserbyError(
            f"{row.place}: the identity {row.identity} is a long number that a spreadsheet rounded, which can merge "
            "people. Format that column as text."
        )
    return row.identity
