"""The part of a gallery to search, and what must be known of each crop to tell whether it lies there."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.media.crops import Modality

Facts = dict[str, np.ndarray]  # columns, with a row for each crop
FACTS = {  # each one's SQL and type; an unknown time is NaN
    "crop": ("crop", "<i8"),
    "appearance": ("appearance", "<i8"),
    "source": ("source", "<i8"),
    "infrared": ("sensor != 'colour'", "?"),
    "from": ("recorded + ifnull(start, 0)", "<f8"),
    "to": ("recorded + ifnull(end, 0)", "<f8"),
}


@dataclass(frozen=True)
class Scope:
    """None leaves a thing open."""

    modality: Modality | None = None
    sources: Sequence[int] | None = None
    after: float | None = None
    before: float | None = None
    without: int | None = None  # an appearance

    def allows(self, facts: Facts) -> np.ndarray:
        allowed = facts["appearance"] != (self.without or 0)  # ids begin at 1
        if self.modality:
            allowed &= facts["infrared"] == (self.modality == "infrared")
        if self.sources is not None:
            allowed &= np.isin(facts["source"], self.sources)
        if self.after is not None:
            allowed &= facts["to"] >= self.after
        if self.before is not None:
            allowed &= facts["from"] < self.before
        return allowed
