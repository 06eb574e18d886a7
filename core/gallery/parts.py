"""A run of crops in a FAISS index: exact, or as a sketch of 128 bytes a crop. docs/speed.md gives the method."""

from collections.abc import Mapping
from typing import Any, cast

import faiss
import numpy as np

from core.gallery.scope import FACTS, Facts, Scope

DIRECTIONS, BITS = 256, 4  # that a sketch keeps, and for each
SAMPLE = 4096  # crops, from which they are learned


class Part:
    def __init__(self, facts: Facts, index: faiss.Index) -> None:
        self._facts, self._index = facts, index
        self.most_crops = int(np.unique(facts["appearance"], return_counts=True)[1].max())  # of one appearance

    def best(self, query: np.ndarray, count: int, scope: Scope) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Up to `count` scores, with their crops and appearances."""
        allowed, options = scope.allows(self._facts), faiss.SearchParameters()
        if not allowed.any():
            return np.empty(0, np.float32), np.empty(0, int), np.empty(0, int)
        if not allowed.all():
            bitmap = np.packbits(allowed, bitorder="little")
            options.sel = selector = faiss.IDSelectorBitmap(len(bitmap), faiss.swig_ptr(bitmap))  # noqa: F841
        (scores,), (rows,) = self._index.search(query[None], min(count, int(np.count_nonzero(allowed))), params=options)
        if (lost := rows < 0).any():  # a fast scan drops those with the lowest possible score, as when all are alike
            scores[lost], rows[lost] = 0, np.setdiff1d(np.flatnonzero(allowed), rows)[: lost.sum()]
        return scores, self._facts["crop"][rows], self._facts["appearance"][rows]


class Sketch(Part):
    """Its scores are estimates."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        """From the facts and what `sketched` gives."""
        self._mean, self._basis = arrays["mean"], arrays["basis"]
        plain = faiss.IndexPQ(len(self._basis), len(self._basis), BITS, faiss.METRIC_INNER_PRODUCT)
        faiss.copy_array_to_vector(arrays["levels"], plain.pq.centroids)
        plain.is_trained = True
        plain.add_sa_codes(arrays["codes"])
        index = cast(Any, faiss.IndexPQFastScan)(plain)  # FAISS's stubs lack this constructor
        index.orig_codes = None  # they go with `plain`
        super().__init__({name: arrays[name] for name in FACTS}, index)

    def best(self, query: np.ndarray, count: int, scope: Scope) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        scores, *found = super().best(inner(self._basis, query), count, scope)
        return scores + self._mean @ query, found[0], found[1]


def sketched(vectors: np.ndarray) -> dict[str, np.ndarray]:
    """The directions in which the vectors differ most, turned at random so that each carries as much, and rounded."""
    rng = np.random.default_rng(0)
    sample = vectors[rng.permutation(len(vectors))[:SAMPLE]].astype(np.float32)
    sample -= (mean := sample.mean(0))
    basis = rng.standard_normal((len(mean), min(DIRECTIONS, len(mean))), np.float32)
    for _ in range(4):  # subspace iteration, since the widest vectors have too large a covariance matrix
        basis = np.linalg.qr(sample.T @ (sample @ basis))[0]
    basis = basis @ np.linalg.qr(rng.standard_normal((basis.shape[1],) * 2, np.float32))[0]
    quantizer = faiss.ProductQuantizer(basis.shape[1], basis.shape[1], BITS)
    quantizer.cp.min_points_per_centroid = 1
    quantizer.train(sample @ basis)
    turned = np.vstack([(vectors[at : at + SAMPLE] - mean) @ basis for at in range(0, len(vectors), SAMPLE)])
    levels = faiss.vector_to_array(quantizer.centroids)
    return {"mean": mean, "basis": basis.T.copy(), "levels": levels, "codes": quantizer.compute_codes(turned)}


def inner(rows: np.ndarray, query: np.ndarray) -> np.ndarray:
    return np.einsum("ij,j->i", rows, query)  # not through BLAS, whose threads would spin on into the next query
