"""CMC, mAP and mINP from a matrix of similarities."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from core.errors import PasserbyError

RANKS = 20  # the length of a CMC curve
IGNORED = -np.inf  # the similarity of a pair that the protocol leaves out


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


def ranking(similarity: np.ndarray) -> np.ndarray:
    """(Q, G): gallery columns, best first, then -1 for each that is IGNORED. Ties keep the gallery's order."""
    order = np.argsort(-similarity, axis=1, kind="stable").astype(np.int32)
    order[np.take_along_axis(similarity, order, 1) == IGNORED] = -1
    return order


def score(similarity: np.ndarray, same: np.ndarray, identities: np.ndarray | None) -> Scores:
    """(Q, G) each. A query without a match is skipped. With the gallery's `identities`, CMC counts a person once.

    The matches' places are those of `ranking`, but are counted, which takes a fraction of the time.
    """
    rows, columns = np.divmod(np.flatnonzero(same), same.shape[1])
    counted = similarity[rows, columns] != IGNORED
    if not counted.any():
        raise PasserbyError("No query's person is in the gallery, so there is nothing to score.")
    rows, columns = rows[counted], columns[counted]
    places = _places(similarity, rows, columns)
    order = np.argsort(rows * same.shape[1] + places)  # every match, by query and then by place
    places, columns = places[order], columns[order]
    scored, firsts, matches = np.unique(rows, return_index=True, return_counts=True)
    precision = (np.arange(len(rows)) - np.repeat(firsts, matches) + 1) / (places + 1)  # at each match
    ahead = places[firsts]  # of the first match
    if identities is not None:
        people = identities[:, None] == np.unique(identities)  # (G, people)
        ahead = np.count_nonzero(_ahead(similarity[scored], columns[firsts]) @ people.astype(np.float32), 1)
    return Scores(
        100 * (ahead[:, None] <= np.arange(RANKS)).mean(0),
        100 * float((np.add.reduceat(precision, firsts) / matches).mean()),
        100 * float(precision[firsts + matches - 1].mean()),
        len(scored),
        same.shape[1],
    )


def _ahead(similarity: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """(Q, G): what is ranked before the given column of each row."""
    own = np.take_along_axis(similarity, columns[:, None], 1)
    return (similarity > own) | ((similarity == own) & (np.arange(similarity.shape[1]) < columns[:, None]))


def _places(similarity: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Of these cells in their rows, from 0. All are looked up in their sorted rows at once, by halving."""
    own, width = similarity[rows, columns], similarity.shape[1]
    rising, starts = np.sort(similarity).ravel(), rows * width
    last = starts.copy()  # of the values that are no higher
    for step in 2 ** np.arange(width.bit_length())[::-1]:
        further = np.minimum(last + step, starts + width - 1)
        last = np.where(rising[further] <= own, further, last)
    places, tied = starts + width - 1 - last, np.flatnonzero((last > starts) & (rising[last - 1] == own))
    for some in np.array_split(tied, len(tied) // 1000 + 1):
        places[some] = _ahead(similarity[rows[some]], columns[some]).sum(1)
    return places
