"""The crops' vectors: stored in SQLite for each model, and searched through FAISS indexes built from there."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import faiss
import numpy as np

from core import zero_gpu
from core.gallery.database import Database
from core.gallery.records import stored_crop
from core.media.crops import Modality
from core.models.base import Model
from core.progress import Progress, counted, silent

BATCH = 512 if zero_gpu.ACTIVE else 16  # there, each call counts against a visitor's allowance
STORED = "<f2"


@dataclass(frozen=True)
class Scope:
    """The part of a gallery to search. None leaves a thing open."""

    modality: Modality | None = None
    sources: Sequence[int] | None = None
    after: float | None = None
    before: float | None = None
    without: int | None = None  # an appearance


class Index:
    """An exact index of one model's space, with what a `Scope` asks of each crop."""

    def __init__(self, db: Database, fingerprint: str, space: str) -> None:
        sql = """SELECT vector, crop, appearance, source, sensor != 'colour',
                        recorded + ifnull(start, 0), recorded + ifnull(end, 0)
                 FROM vectors JOIN crops ON crops.id = crop JOIN appearances ON appearances.id = appearance
                 JOIN sources ON sources.id = source WHERE fingerprint = ? AND space = ? ORDER BY crop"""
        facts = [np.empty((0, 6))]
        self._faiss: faiss.Index | None = None
        with db.transaction(write=False) as connection:
            cursor = connection.execute(sql, (fingerprint, space))
            while rows := cursor.fetchmany(4096):
                vectors = np.stack([np.frombuffer(row[0], STORED) for row in rows]).astype(np.float32)
                self._faiss = self._faiss or faiss.IndexFlatIP(vectors.shape[1])
                self._faiss.add(vectors)
                facts.append(np.array([row[1:] for row in rows], float))  # an unknown time becomes NaN
        self._crop, self._appearance, self._source, self._infrared, self._from, self._to = np.vstack(facts).T
        self._most_crops = int(np.unique(self._appearance, return_counts=True)[1].max(initial=1))

    def _allowed(self, scope: Scope) -> np.ndarray:
        allowed = self._appearance != scope.without
        if scope.modality:
            allowed &= self._infrared == (scope.modality == "infrared")
        if scope.sources is not None:
            allowed &= np.isin(self._source, scope.sources)
        if scope.after is not None:
            allowed &= self._to >= scope.after
        if scope.before is not None:
            allowed &= self._from < scope.before
        return allowed

    def nearest(self, query: np.ndarray, top: int, scope: Scope) -> dict[int, float]:
        """The best crop of each of the `top` best appearances, best first: crop id -> score."""
        allowed = self._allowed(scope)
        if self._faiss is None or not allowed.any():
            return {}
        bitmap = np.packbits(allowed, bitorder="little")
        selector = faiss.IDSelectorBitmap(len(bitmap), faiss.swig_ptr(bitmap))
        options = faiss.SearchParameters()
        options.sel = selector
        wanted = min(top * self._most_crops, int(allowed.sum()))  # so many crops hold at least `top` appearances
        scores, rows = self._faiss.search(query[None], wanted, params=options)
        firsts = np.sort(np.unique(self._appearance[rows[0]], return_index=True)[1])[:top]
        return {int(self._crop[rows[0, i]]): float(scores[0, i]) for i in firsts}


class Vectors:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._revision: tuple[int, int] | None = None
        self._indexes: dict[tuple[str, str], Index] = {}

    def missing(self, model: Model, after: int = 0) -> list[int]:
        """The crops, with ids above `after`, that this model has not seen."""
        sql = """SELECT id FROM crops WHERE id > ? AND NOT EXISTS
                 (SELECT 1 FROM vectors WHERE crop = crops.id AND fingerprint = ?) ORDER BY id"""
        return [row[0] for row in self._db.rows(sql, (after, model.fingerprint))]

    def embed(self, model: Model, crop_ids: Sequence[int], progress: Progress = silent) -> None:
        sql = "SELECT * FROM crops WHERE id IN (SELECT value FROM json_each(?))"
        for done in range(0, len(crop_ids), BATCH):
            progress(done / len(crop_ids), f"Indexing {counted(len(crop_ids), 'crop')} for {model.name}")
            if rows := self._db.rows(sql, [json.dumps(crop_ids[done : done + BATCH])]):
                crops = [stored_crop(row) for row in rows]
                self.put(model, [row["id"] for row in rows], model.encode_image(crops))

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

    def index(self, model: Model, space: str, progress: Progress = silent) -> Index:
        """The index of the gallery as it is now. Crops that the model has not seen are embedded first."""
        key = model.fingerprint, space
        if self._revision != self._db.revision() or key not in self._indexes:
            self.embed(model, self.missing(model), progress)
        with self._db.transaction(write=False):
            if self._revision != (revision := self._db.revision()):
                self._revision, self._indexes = revision, {}
            if key not in self._indexes:
                self._indexes[key] = Index(self._db, *key)
            return self._indexes[key]
