"""Searching one model's space: sketches name a shortlist, which is scored exactly, as the other crops all are."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import faiss
import numpy as np

from core.gallery.parts import Part, Sketch, inner
from core.gallery.scope import Scope
from core.gallery.shelf import Shelf, gaps, joined_facts

SHORTLIST = 400  # crops, and...
SHORTLIST_A_HIT = 10  # ...so many more for each hit that is asked for

_scanners = ThreadPoolExecutor(os.cpu_count())  # FAISS gives one query one thread


class Index:
    def __init__(self, shelf: Shelf, known: Mapping[int, Sketch]) -> None:
        """Of the gallery as it is now."""
        self._shelf = shelf
        self.sketches = shelf.sketches(known)
        flat, facts = None, []
        for vectors, own in shelf.read(gaps(shelf.db, *shelf.key)):
            flat = flat or faiss.IndexFlatIP(vectors.shape[1])
            flat.add(vectors.astype(np.float32))
            facts.append(own)
        self._exact = [Part(joined_facts(facts), flat)] if flat else []

    def nearest(self, query: np.ndarray, top: int, scope: Scope) -> dict[int, float]:
        """The best crop of each of the `top` best appearances, best first: crop id -> score."""
        found = [part.best(query, top * part.most_crops, scope) for part in self._exact]
        found += self._shortlist(query, top, scope) if self.sketches else []
        if not found:
            return {}
        scores, crops, appearances = map(np.concatenate, zip(*found, strict=True))
        order = np.lexsort((crops, -scores))
        firsts = order[np.sort(np.unique(appearances[order], return_index=True)[1])[:top]]
        return dict(zip(crops[firsts].tolist(), scores[firsts].tolist(), strict=True))

    def _shortlist(self, query: np.ndarray, top: int, scope: Scope) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        sketches = self.sketches.values()
        count = SHORTLIST + top * max(SHORTLIST_A_HIT, *(sketch.most_crops for sketch in sketches))
        found = _scanners.map(lambda sketch: sketch.best(query, count, scope), sketches)
        estimates, crops, appearances = map(np.concatenate, zip(*found, strict=True))
        best = np.argsort(-estimates)[:count]
        there, vectors = self._shelf.vectors(crops[best])
        if not len(there):
            return []
        return [(inner(vectors.astype(np.float32), query), crops[best[there]], appearances[best[there]])]
