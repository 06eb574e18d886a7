"""A CSV, workbook or JSON file of descriptions -> rows, whatever its columns are called and however it was saved."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import charset_normalizer
from python_calamine import CalamineError, CalamineWorkbook

from core.errors import PasserbyError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what Excel writes for English text
# Any bytes are Windows-1252. Mac Roman, DOS, Cyrillic and Asian text then has words that no Western language has.
GARBLED = re.compile(
    r"[a-z]+[À-ÖØ-ÞŠŒŽŸ]\w*|\w*[^\x00-\x7féè\u2019]{4}\w*|[a-z]+[\u201aƒ„†‡\u02c6‰\u2039\u203a\u02dc§¤¢¡¿³¹][a-z]+"
)
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers")  # the last only to say what to do
# Without case, spaces, digits or a plural's s. Of several picture, identity or split columns, the earliest here counts.
COLUMNS = {
    "picture": "picture image imagepath imgpath filepath path filename imagefile imagename file photo img",
    "description": "description caption text",
    "identity": "identity personid person pid id",
    "split": "split set",
}
NEEDS = "needs a header that names a picture column and a description column: picture,description,identity,split"


@dataclass(frozen=True)
class Row:
    place: str  # for messages
    picture: str
    texts: list[str]
    identity: str | None  # None where there is no such column
    split: str | None


Cells = Sequence[tuple[str, Any]]  # (column, value); a column's name may repeat


def read_rows(path: Path) -> list[Row]:
    ending = path.suffix.lower()
    found = _workbook(path) if ending in WORKBOOKS else (_json if ending == ".json" else _csv)(path, _text(path))
    rows = [_row(f"{path}, {place}", cells) for place, cells in found]
    return [row for row in rows if row.picture or any(row.texts)]


def _text(path: Path) -> str:
    decoded = charset_normalizer.from_path(path, cp_isolation=ENCODINGS, threshold=1).best()
    if decoded is None:
        raise PasserbyError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8.")
    if decoded.encoding == "cp1252" and (word := GARBLED.search(str(decoded))):
        raise PasserbyError(f"{path} is in an old encoding, in which {word[0]!r} is garbled. Save it as CSV UTF-8.")
    return str(decoded).removeprefix("\ufeff")


def _workbook(path: Path) -> Iterator[tuple[str, Cells]]:
    """Every sheet that has a header. A sheet's name stands in for a split column."""
    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names}
    except (CalamineError, OSError) as error:
        raise PasserbyError(f"{path} cannot be read as a workbook ({error}). Save it as .xlsx or CSV UTF-8.") from None
    headed = {}
    for name, rows in sheets.items():
        lines = [
            [f"{cell:.0f}" if isinstance(cell, float) and cell % 1 == 0 else str(cell) for cell in r] for r in rows
        ]
        if (at := next((i for i, line in enumerate(lines) if _has_needed(line)), None)) is not None:
            headed[name] = at, lines
    if not headed:
        raise PasserbyError(f"{path} {NEEDS}")
    for name, (at, lines) in headed.items():
        split = [("split", name)] * (len(headed) > 1 and not _values([(title, "") for title in lines[at]], "split"))
        for number, line in enumerate(lines[at + 1 :], at + 2):
            yield f"sheet {name}, row {number}", [*zip(lines[at], line, strict=True), *split]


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
    raise PasserbyError(f"{path} {NEEDS}")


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
