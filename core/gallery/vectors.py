"""The crops' vectors: computing and storing them for each model, and keeping their indexes up to date."""

import json
from collections.abc import Mapping, Sequence
from contextlib import closing

import numpy as np

from core import zero_gpu
from core.gallery.database import Database
from core.gallery.index import Index
from core.gallery.records import stored_crop
from core.gallery.shelf import STORED, Shelf, gaps
from core.models.base import Model
from core.progress import Progress, counted, silent
from core.workers import in_pairs

BATCH = 512 if zero_gpu.ACTIVE else 8  # there, each call counts against a visitor's allowance


class Vectors:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._indexes: dict[tuple[str, str], tuple[tuple[int, int], Index]] = {}  # each with the gallery's revision

    def missing(self, model: Model, after: int = 0) -> list[int]:
        """The crops, with ids above `after`, that this model has not seen."""
        sql = """SELECT id FROM crops WHERE id BETWEEN ? AND ? AND NOT EXISTS
                 (SELECT 1 FROM vectors WHERE crop = crops.id AND fingerprint = ?) ORDER BY id"""
        runs = [(max(first, after + 1), last) for first, last in gaps(self._db, model.fingerprint)]
        return [row[0] for run in runs for row in self._db.rows(sql, (*run, model.fingerprint))]

    def embed(self, model: Model, crop_ids: Sequence[int], progress: Progress = silent) -> None:
        sql = "SELECT * FROM crops WHERE id IN (SELECT value FROM json_each(?))"

        def encode(batch: Sequence[int]) -> tuple[list[int], Mapping[str, np.ndarray]]:
            rows = self._db.rows(sql, [json.dumps(batch)])
            return [row["id"] for row in rows], model.encode_image(list(map(stored_crop, rows))) if rows else {}

        starts = range(0, len(crop_ids), BATCH)
        with closing(in_pairs(encode, [crop_ids[at : at + BATCH] for at in starts])) as encoded:
            for done in starts:
                progress(done / len(crop_ids), f"Indexing {counted(len(crop_ids), 'crop')} for {model.name}")
                self.put(model, *next(encoded))

    def put(self, model: Model, crop_ids: Sequence[int], spaces: Mapping[str, np.ndarray]) -> None:
        """A crop that has been removed or embedded meanwhile is passed over."""
        with self._db.transaction() as sql:
            for space, vectors in spaces.items():
                sql.executemany(
                    "INSERT OR IGNORE INTO vectors SELECT NULL, id, ?, ?, ? FROM crops WHERE id = ?",
                    [
                        (model.fingerprint, space, vector.tobytes(), crop)
                        for crop, vector in zip(crop_ids, vectors.astype(STORED), strict=True)
                    ],
                )

    def complete(self, model: Model, progress: Progress = silent) -> None:
        """Embed the crops that the model has not seen, and make the sketches that are due."""
        through = self._db.value("SELECT ifnull(max(id), 0) FROM crops")  # another process may be adding more
        self.embed(model, self.missing(model), progress)
        for space in sorted(filter(None, {model.text_space, model.picture_space})):
            shelf = Shelf(self._db, model.fingerprint, space)
            while run := shelf.unsketched(through):
                progress(run[0] / through, f"Compressing the index for {model.name}")
                shelf.add_sketch(through)

    def index(self, model: Model, space: str, progress: Progress = silent) -> Index:
        """The index of the gallery as it is now."""
        shelf = Shelf(self._db, model.fingerprint, space)
        revision, index = self._indexes.get(shelf.key, (None, None))
        if index and revision == self._db.revision():
            return index
        known = shelf.sketches(index.sketches if index else {})  # first, so that damaged ones are made again
        self.complete(model, progress)
        with self._db.transaction(write=False):
            self._indexes.pop(shelf.key, None)
            index = None  # so that the old and the new are not both in memory
            self._indexes[shelf.key] = self._db.revision(), (index := Index(shelf, known))
            return index
