"""A gallery's sources, appearances and crops."""

import json
import os
import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from core.errors import PasserbyError
from core.gallery.database import FILE, Database
from core.gallery.records import Entry, Source, stored_crop
from core.gallery.uploads import Uploads
from core.gallery.vectors import Vectors
from core.media.crops import Frame, Modality
from core.media.files import MediaFile, PathLike
from core.media.scanning import Scan

SOURCES = "SELECT *, (SELECT count(*) FROM appearances WHERE source = sources.id) AS appearances FROM sources"


class Gallery:
    """A folder of searchable people. One object may be shared between threads, and one folder between processes."""

    def __init__(self, folder: PathLike, *, create: bool = True) -> None:
        self.folder = Path(folder).expanduser().resolve()
        if not create and not (self.folder / FILE).is_file():
            raise PasserbyError(f"There is no gallery in {self.folder}. Make one by adding pictures or videos to it.")
        self.db = Database(self.folder)
        self.vectors = Vectors(self.db)
        self.uploads = Uploads(self.folder)
        self.fixed = ""  # why it cannot be changed
        self.hides_folders = False  # from filters too, where a server offers it to others
        self._modalities: tuple[object, set[Modality]] = None, set()  # at a revision
        if self.db.is_copy:
            self.fixed = f"The gallery {self.folder} cannot be changed: its folder is read-only or its disk is full."

    def check_changeable(self) -> None:
        if self.fixed:
            raise PasserbyError(self.fixed)

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> "Gallery":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        """The number of appearances."""
        return self.db.value("SELECT count(*) FROM appearances")

    def modalities(self) -> set[Modality]:
        with self.db.transaction(write=False):
            if self._modalities[0] != (revision := self.db.revision()):  # to find none, SQLite reads every crop
                tests: dict[Modality, str] = {"colour": "=", "infrared": "!="}
                sql = "SELECT 1 FROM crops WHERE sensor {} 'colour' LIMIT 1"
                self._modalities = revision, {name for name, test in tests.items() if self.db.rows(sql.format(test))}
            return self._modalities[1]

    def sources(self) -> list[Source]:
        """In the order in which they were added."""
        return self._sources("ORDER BY id")

    def source_with(self, digest: str) -> Source | None:
        return next(iter(self._sources("WHERE digest = ?", digest)), None)

    def _sources(self, clause: str, *values: Any) -> list[Source]:
        with self.db.transaction(write=False):
            return [
                Source(
                    row["id"],
                    MediaFile(self.folder / os.fsdecode(row["path"]), row["member"]),
                    *(row[column] for column in ("size", "kind", "modality", "recorded", "appearances")),
                )
                for row in self.db.rows(f"{SOURCES} {clause}", values)
            ]

    def _stored(self, file: MediaFile) -> tuple[bytes, str]:
        """Files inside the gallery's folder are remembered relative to it, so that it can be moved."""
        inside = file.path.is_relative_to(self.folder)
        return os.fsencode(file.path.relative_to(self.folder).as_posix() if inside else file.path), file.member

    def entries(self, crop_ids: Iterable[int]) -> list[Entry]:
        """In the order asked for, less any that have been removed."""
        sql = """SELECT crops.*, source, start, end FROM crops JOIN appearances ON appearances.id = appearance
                 WHERE crops.id = ?"""
        with self.db.transaction(write=False):
            return [self._entry(row) for crop_id in crop_ids for row in self.db.rows(sql, [crop_id])]

    def _entry(self, row: sqlite3.Row) -> Entry:
        frames = self.db.rows("SELECT * FROM frames WHERE id = ?", [row["frame"]])
        frame = next((Frame(f["jpeg"], (f["width"], f["height"]), f["time"]) for f in frames), None)
        source = self._sources("WHERE id = ?", row["source"])[0]
        return Entry(row["id"], row["appearance"], stored_crop(row, frame), source, row["start"], row["end"])

    def browse(self, offset: int, limit: int, sources: Sequence[Source] | None = None) -> list[Entry]:
        """Appearances in the order in which they were added, each by its best crop."""
        ids = None if sources is None else json.dumps([source.id for source in sources])
        sql = """SELECT (SELECT min(id) FROM crops WHERE appearance = appearances.id) FROM appearances
                 WHERE ? IS NULL OR source IN (SELECT value FROM json_each(?)) ORDER BY id LIMIT ? OFFSET ?"""
        return self.entries(row[0] for row in self.db.rows(sql, [ids, ids, limit, offset]))

    def put(self, file: MediaFile, digest: str, size: int, scan: Scan) -> bool:
        """Store a scanned file, in place of any source with its path or its content. Says whether there was one."""
        with self.db.transaction() as sql:
            place = self._stored(file)
            old = sql.execute("DELETE FROM sources WHERE (path = ? AND member = ?) OR digest = ?", (*place, digest))
            source = sql.execute(
                "INSERT INTO sources VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                (*place, digest, size, scan.kind, "black-hot" if scan.black_hot else scan.modality, scan.recorded),
            ).lastrowid
            frames: dict[float | None, int | None] = {}  # by their times
            for stay in scan.appearances:
                appearance = sql.execute(
                    "INSERT INTO appearances VALUES (NULL, ?, ?, ?)", (source, stay.start, stay.end)
                ).lastrowid
                for crop in stay.crops:
                    if (frame := crop.frame) and frame.time not in frames:
                        frames[frame.time] = sql.execute(
                            "INSERT INTO frames VALUES (NULL, ?, ?, ?, ?, ?)",
                            (source, frame.time, *frame.size, frame.jpeg),
                        ).lastrowid
                    frame_id = frames[frame.time] if frame else None
                    sql.execute(
                        "INSERT INTO crops VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                        (appearance, frame_id, json.dumps(crop.box), crop.sensor, crop.identity, crop.jpeg),
                    )
            return old.rowcount > 0

    def relocate(self, source: Source, file: MediaFile) -> None:
        """Note where a source has moved to."""
        with self.db.transaction() as sql:
            place = self._stored(file)
            sql.execute("DELETE FROM sources WHERE path = ? AND member = ? AND id != ?", (*place, source.id))
            sql.execute("UPDATE sources SET path = ?, member = ? WHERE id = ?", (*place, source.id))

    def remove(self, *places: PathLike) -> list[Source]:
        """Forget these files, or all that came from these folders or zips. The user's own files are left alone."""
        sources = self.sources()
        going: dict[int, Source] = {}
        for place in places:
            if not os.fspath(place):  # as a path this is the current folder, which nobody meant
                raise PasserbyError("The path to remove is empty. Nothing was removed.")
            named = MediaFile.named(place)
            if not (found := {source.id: source for source in sources if source.lies_in(named)}):
                raise PasserbyError(f"{named} is not in the gallery. Nothing was removed.")
            going |= found
        self.discard(going.values())
        return list(going.values())

    def discard(self, sources: Iterable[Source]) -> None:
        """Erase sources with their crops, frames and vectors, and the gallery's copies of those that were uploaded."""
        self.check_changeable()
        sources = list(sources)
        with self.db.transaction() as sql:
            sql.executemany("DELETE FROM sources WHERE id = ?", [(source.id,) for source in sources])
        self.db.scrub()
        self.drop_unused_uploads(source.file.path for source in sources)

    def drop_unused_uploads(self, paths: Iterable[Path]) -> None:
        for path in set(paths):
            if not self.db.rows("SELECT 1 FROM sources WHERE path = ?", self._stored(MediaFile(path))[:1]):
                self.uploads.drop(path)
