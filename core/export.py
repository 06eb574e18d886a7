"""Hits -> a zip of their crops with a table."""

import csv
import io
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

from core.media.files import MediaFile, PathLike
from core.search import Hit
from core.times import calendar

COLUMNS = "rank score crop source left top right bottom time start end recorded sensor identity query"


def export_hits(hits: Sequence[Hit], out: PathLike, query: str = "", name: Callable[[MediaFile], str] = str) -> Path:
    """Write `hits.csv` and one JPEG a hit. `name` words the source column."""
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(COLUMNS.split())
    with zipfile.ZipFile(out, "w") as archive:
        for hit in hits:
            archive.writestr(crop := f"crops/{hit.rank:03}.jpg", hit.crop.jpeg)
            place = [name(hit.origin.file), *hit.box, hit.time, hit.start, hit.end, calendar(hit.recorded)]
            row = [hit.rank, round(hit.score, 4), crop, *place, hit.crop.sensor, hit.identity, query]
            writer.writerow(map(_inert, row))
        archive.writestr("hits.csv", table.getvalue().encode("utf-8-sig", "replace"))  # Excel needs the mark
    return Path(out)


def _inert(cell: object) -> object:
    """Spreadsheets run a cell that starts like a formula; an apostrophe keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
