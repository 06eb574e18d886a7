"""Watching a run's losses for one that has stopped being a number, or has collapsed."""

import math
from collections.abc import Mapping, Sequence

COLLAPSE_STEPS, COLLAPSE_TOLERANCE = 50, 0.01  # over 50 batches a collapsed loss strays by 0.004, a living one by 0.05
SUSPECT_STEPS = 10  # after so many, nothing is saved until the loss moves again

Steps = Sequence[Mapping[str, float]]


def stuck(steps: Steps, collapsed: Mapping[str, float]) -> tuple[int, str]:
    """For how many steps a loss has had its collapsed value, and which."""
    runs = [(0, "")]
    for name, value in collapsed.items():
        alive = [abs(row[name] - value) > COLLAPSE_TOLERANCE for row in reversed(steps[-COLLAPSE_STEPS:])]
        runs.append(([*alive, True].index(True), name))
    return max(runs)


def is_sound(steps: Steps, collapsed: Mapping[str, float]) -> bool:
    return stuck(steps, collapsed)[0] < SUSPECT_STEPS


def why_broken(steps: Steps, collapsed: Mapping[str, float], last: bool) -> str | None:
    """Every process has the same losses, so all stop together."""
    if not math.isfinite(steps[-1]["loss"]):
        return "the loss is not a number"
    length, name = stuck(steps, collapsed)
    if length >= (SUSPECT_STEPS if last else COLLAPSE_STEPS):
        return f"the {name} loss has collapsed to {collapsed[name]:.3f}, so all pictures look alike to the model"
    return None
