"""RegDB's ten trials: a model for each, scored in both directions."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from core.errors import PasserbyError
from core.models import model_of
from core.models.checkpoint import read_checkpoint
from train.data.base import TO_INFRARED, TO_VISIBLE, TRIALS, DataSet, Options
from train.data.regdb import RegDB
from train.distributed import from_first, rank
from train.evaluate import Embedded
from train.fit import fit
from train.recipe import Recipe


def run_trials(recipe: Recipe, data: DataSet, out: Path, resume: bool, command: str) -> dict[str, Any]:
    """For each direction, the scores, their mean and their sample deviation. Only the first process gets them."""
    if not isinstance(data, RegDB):
        raise PasserbyError(f"Only RegDB has trials that each need a model, and {data.root} is {data.name}.")
    trials, directions = range(1, TRIALS + 1), (TO_VISIBLE, TO_INFRARED)
    protocols = {(t, d): data.protocol("infrared", "test", Options(d, trial=t)) for t in trials for d in directions}
    for trial in trials:
        data.training("infrared", trial)  # a missing list should stop the first trial, not the last
    rows: dict[str, list[dict[str, float]]] = {direction: [] for direction in directions}
    for trial in trials:
        folder = out / f"trial-{trial}"
        fit(recipe.model_copy(update={"trial": trial}), data, folder, resume, f"{command} --set trial={trial}")
        if rank() == 0:
            model = model_of(read_checkpoint(folder, str(folder)))
            for direction in directions:
                rows[direction].append(Embedded.by(model, protocols[trial, direction]).scores().percentages())
        from_first(None)  # wait for it
    if rank():
        return {}
    summary = {direction: _summary(scores) for direction, scores in rows.items()}
    (out / "trials.json").write_text(json.dumps(summary, indent=1) + "\n")
    return summary


def _summary(trials: list[dict[str, float]]) -> dict[str, Any]:
    columns = {key: [trial[key] for trial in trials] for key in trials[0]}
    return {
        "mean": {key: float(np.mean(values)) for key, values in columns.items()},
        "deviation": {key: float(np.std(values, ddof=1)) for key, values in columns.items()},
        "trials": trials,
    }
