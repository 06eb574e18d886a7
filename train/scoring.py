"""CMC, mAP and mINP from a matrix of similarities."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from core.errors import PasserbyError

RANKS = 20  # the length of a CMC curve


@dataclass(frozen=True)
class Scores:
    """In percent."""

    cmc: np.ndarray  # (RANKS,)
    mean_ap: float
    mean_inp: float
    queries: int  # that have a match
    gallery: int

    @classmethod
    def mean(cls, trials: Sequence["Scores"]) -> "Scores":
        cmc, ap, inp, queries, gallery = (np.mean(column, 0) for column in zip(*map(astuple, trials), strict=True))
        return cls(cmc, float(ap), float(inp), round(queries), round(gallery))

    def percentages(self) -> dict[str, float]:
        ranks = {f"rank{k}": self.cmc[k - 1] for k in (1, 5, 10)}
        return {key: round(float(v), 4) for key, v in (ranks | {"mAP": self.mean_ap, "mINP": self.mean_inp}).items()}

    def as_dict(self, protocol: str) -> dict[str, Any]:
        return self.percentages() | {"queries": self.queries, "gallery": self.gallery, "protocol": protocol}

    def for_card(self, protocol: str) -> dict[str, Any]:
        return self.as_dict(protocol) | {"cmc": self.cmc.round(2).tolist()}


def ranking(similarity: np.ndarray, ignored: np.ndarray) -> np.ndarray:
    """(Q, G): gallery columns, best first, then -1 for each ignored one. Ties keep the gallery's order."""
    order = np.argsort(np.where(ignored, np.inf, -similarity), axis=1, kind="stable").astype(np.int32)
    order[np.take_along_axis(ignored, order, 1)] = -1
    return order


def score(order: np.ndarray, query_labels: np.ndarray, gallery_labels: np.ndarray, by_identity: bool) -> Scores:
    """Queries without a match are skipped. `by_identity` counts each wrong person once in CMC. Labels are from 0."""
    labels = np.append(gallery_labels, -1)[order]  # (Q, G)
    rows, places = np.nonzero(labels == query_labels[:, None])  # every match, by query and then by place
    if not len(rows):
        raise PasserbyError("No query's person is in the gallery, so there is nothing to score.")
    scored, firsts, matches = np.unique(rows, return_index=True, return_counts=True)
    precision = (np.arange(len(rows)) - np.repeat(firsts, matches) + 1) / (places + 1)  # at each match
    ahead = places[firsts]  # of the first match
    if by_identity:
        seen = np.zeros((len(scored), gallery_labels.max() + 1), bool)
        row, place = np.nonzero(np.arange(order.shape[1]) < ahead[:, None])
        seen[row, labels[scored[row], place]] = True
        ahead = seen.sum(1)
    return Scores(
        100 * (ahead[:, None] <= np.arange(RANKS)).mean(0),
        100 * float((np.add.reduceat(precision, firsts) / matches).mean()),
        100 * float(precision[firsts + matches - 1].mean()),
        len(scored),
        order.shape[1],
    )
