"""A CSV or JSON file of descriptions -> rows, whatever its columns are called and however it was saved."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import charset_normalizer

from core.errors import PasserbyError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what Excel writes for English text
WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
# Without case, spaces, digits or a plural's s. Of several picture, identity or split columns, the earliest here counts.
COLUMNS = {
    "picture": "picture image imagepath imgpath filepath path filename imagefile imagename file photo img",
    "description": "description caption text",
    "identity": "identity personid person pid id",
    "split": "split set",
}
NEEDED = "a picture column and a description column"


@dataclass(frozen=True)
class Row:
    place: str  # for messages
    picture: str
    texts: list[str]
    identity: str | None  # None where there is no such column
    split: str | None


Cells = Sequence[tuple[str, Any]]  # (column, value); a column's name may repeat


def read_rows(path: Path) -> list[Row]:
    if path.suffix.lower() in WORKBOOKS:
        raise PasserbyError(f"{path} is a workbook. Save its sheet as CSV UTF-8.")
    decoded = charset_normalizer.from_path(path, cp_isolation=ENCODINGS, threshold=1).best()
    if decoded is None:
        raise PasserbyError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8.")
    read = _json if path.suffix.lower() == ".json" else _csv
    rows = [_row(f"{path}, {place}", cells) for place, cells in read(path, str(decoded).removeprefix("\ufeff"))]
    return [row for row in rows if row.picture or any(row.texts)]


def _csv(path: Path, text: str) -> Iterator[tuple[str, Cells]]:
    """The header shows the separator. What stands above it, such as a title or `sep=;`, is passed over."""
    for separator in ",;\t":
        lines = enumerate(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True), 1)
        header, number = None, 0
        try:
            for number, line in lines:
                if header is None:
                    header = line if _has_needed(line) else None
                elif any(cell.strip() for cell in line[len(header) :]):
                    raise PasserbyError(
                        f"{path}, row {number} has more cells than the header. Put quotes round a description that "
                        f"holds {separator!r}."
                    )
                else:
                    yield f"row {number}", list(zip(header, line + [""] * len(header), strict=False))
        except csv.Error as error:
            if header:
                raise PasserbyError(f"{path}, row {number + 1} has a misplaced quote ({error}).") from None
        if header:
            return
    raise PasserbyError(f"{path} needs a header that names {NEEDED}, such as: picture,description,identity,split")


def _json(path: Path, text: str) -> Iterator[tuple[str, Cells]]:
    """A list of objects, or one object from each picture to its descriptions."""
    try:
        entries = json.loads(text)
    except ValueError as error:
        raise PasserbyError(f"{path} is not JSON ({error}).") from None
    if isinstance(entries, dict):
        entries = [{"picture": k} | (v if isinstance(v, dict) else {"description": v}) for k, v in entries.items()]
    for number, entry in enumerate(entries if isinstance(entries, list) else [None], 1):
        if not (isinstance(entry, dict) and _values(list(entry.items()), "picture")):
            raise PasserbyError(f'{path}, entry {number} should be like {{"picture": "a.jpg", "description": "..."}}.')
        yield f"entry {number}", list(entry.items())


def _has_needed(header: Sequence[str]) -> bool:
    return all(_values([(name, "") for name in header], column) for column in ("picture", "description"))


def _values(cells: Cells, column: str) -> list[Any]:
    named = [(re.sub(r"[\W\d_]", "", name.lower()).removesuffix("s"), value) for name, value in cells]
    return [value for wanted in COLUMNS[column].split() for name, value in named if name == wanted]


def _row(place: str, cells: Cells) -> Row:
    def first(column: str) -> str | None:
        return next(("" if value is None else str(value).strip() for value in _values(cells, column)), None)

    texts = [t for value in _values(cells, "description") for t in (value if isinstance(value, list) else [value])]
    if not all(isinstance(text, str | None) for text in texts):
        raise PasserbyError(f"{place} has a description that is not text.")
    worded = [" ".join(text.split()) for text in texts if text]
    return Row(place, first("picture") or "", worded, first("identity"), first("split"))
