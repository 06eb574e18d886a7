"""One model's space in SQLite: its vectors, and the sketches that a large gallery keeps of runs of them."""

import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import safetensors.numpy

from core.gallery.database import Database
from core.gallery.parts import Sketch, sketched
from core.gallery.scope import FACTS, Facts

STORED = "<f2"
RUN = 65536  # the most crops in a sketch; a gallery with fewer has none, and is searched exactly
LOOSE = 8192  # once there are sketches, so many crops outside them are worth another
NO_END = 2**62


def gaps(db: Database, fingerprint: str, space: str | None = None) -> list[tuple[int, int]]:
    """The first and last id of each run of crops that is in no sketch of this space, or of any."""
    sql = "SELECT first, last FROM sketches WHERE fingerprint = ? AND space = ifnull(?, space) ORDER BY first"
    found, covered = [], 0
    for first, last in [*db.rows(sql, (fingerprint, space)), (NO_END, NO_END)]:
        if first > covered + 1:
            found.append((covered + 1, first - 1))
        covered = max(covered, last)
    return found


@dataclass(frozen=True)
class Shelf:
    db: Database
    fingerprint: str
    space: str

    @property
    def key(self) -> tuple[str, str]:
        return self.fingerprint, self.space

    def read(self, runs: Sequence[tuple[int, int]]) -> Iterator[tuple[np.ndarray, Facts]]:
        """The vectors and facts of these runs of crops, some at a time."""
        sql = f"""SELECT vector, {", ".join(column for column, _ in FACTS.values())}
                  FROM vectors JOIN crops ON crops.id = crop JOIN appearances ON appearances.id = appearance
                  JOIN sources ON sources.id = source
                  WHERE fingerprint = ? AND space = ? AND crop BETWEEN ? AND ? ORDER BY crop"""
        with self.db.transaction(write=False) as connection:
            for run in runs:
                cursor = connection.execute(sql, (*self.key, *run))
                while rows := cursor.fetchmany(4096):
                    vectors, *columns = zip(*rows, strict=True)
                    facts = {name: np.array(own, FACTS[name][1]) for name, own in zip(FACTS, columns, strict=True)}
                    yield _stacked(vectors), facts

    def vectors(self, crop_ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which of these crops are still there, and their vectors."""
        sql = """SELECT key, vector FROM json_each(?) CROSS JOIN vectors ON crop = value
                 WHERE fingerprint = ? AND space = ?"""
        with self.db.transaction(write=False):
            rows = self.db.rows(sql, (json.dumps(crop_ids.tolist()), *self.key))
            return np.array([row[0] for row in rows], int), _stacked([row[1] for row in rows])

    def _sketch_ids(self) -> list[int]:
        return [row[0] for row in self.db.rows("SELECT id FROM sketches WHERE fingerprint = ? AND space = ?", self.key)]

    def sketches(self, known: Mapping[int, Sketch]) -> dict[int, Sketch]:
        """By id. The `known` ones are not read again, and damaged ones are deleted."""
        return {i: sketch for i in self._sketch_ids() if (sketch := known.get(i) or self._sketch(i))}

    def _sketch(self, sketch_id: int) -> Sketch | None:
        for checksum, packed in self.db.rows("SELECT crc32, arrays FROM sketches WHERE id = ?", [sketch_id]):
            if isinstance(packed, bytes) and zlib.crc32(packed) == checksum:
                return Sketch(safetensors.numpy.load(packed))
            self.db.rows("DELETE FROM sketches WHERE id = ?", [sketch_id])
        return None

    def unsketched(self, through: int) -> tuple[int, int] | None:
        """The next run that is worth a sketch, among the crops up to this id."""
        sql = "SELECT count(*), max(id) FROM (SELECT id FROM crops WHERE id BETWEEN ? AND ? ORDER BY id LIMIT ?)"
        before = "SELECT first FROM sketches WHERE fingerprint = ? AND space = ? AND last = ? AND crops <= ?"
        for first, last in gaps(self.db, *self.key):
            count, last = self.db.rows(sql, (first, min(last, through), RUN))[0]
            if count >= (LOOSE if self._sketch_ids() else RUN):
                joined = self.db.rows(before, (*self.key, first - 1, RUN - count))  # a short one is made anew with it
                return joined[0][0] if joined else first, last
        return None

    def add_sketch(self, through: int) -> None:
        """Of the next run, if another process has not made it meanwhile. Its crops must all have their vectors."""
        with self.db.transaction() as sql:
            if run := self.unsketched(through):
                vectors, facts = zip(*self.read([run]), strict=True)
                arrays = joined_facts(facts) | sketched(np.vstack(vectors))
                packed, row = safetensors.numpy.save(arrays), (*self.key, *run)
                sql.execute("DELETE FROM sketches WHERE fingerprint = ? AND space = ? AND last BETWEEN ? AND ?", row)
                sql.execute(
                    "INSERT INTO sketches VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                    (*row, len(arrays["crop"]), zlib.crc32(packed), packed),
                )


def joined_facts(parts: Sequence[Facts]) -> Facts:
    return {name: np.concatenate([part[name] for part in parts]) for name in FACTS}


def _stacked(vectors: Sequence[bytes]) -> np.ndarray:
    return np.array([np.frombuffer(vector, STORED) for vector in vectors])
