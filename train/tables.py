"""The text paper's tables and figures: a run for each row, from one recipe."""

import json
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from core.errors import PasserbyError
from core.models import model_of
from core.models.checkpoint import read_checkpoint
from train.data.base import DataSet, Options
from train.distributed import from_first, rank
from train.evaluate import Embedded
from train.fit import SCRATCH, fit, remove_scratch
from train.learners import load_recipe
from train.recipe import read_settings
from train.recipes import shipped_tables


def run_table(
    table: str, recipe: str, changes: Sequence[str], data: DataSet, out: Path, resume: bool, command: str
) -> dict[str, dict[str, Any]]:
    """Each row's scores on the test split. Only the first process gets them."""
    if read_settings(recipe, changes).get("model") != "esfe-isn":
        raise PasserbyError(f"The tables are the text paper's, and {recipe} is not a recipe for esfe-isn.")
    rows = shipped_tables()[table]
    recipes = {name: load_recipe(recipe, [*changes, *own]) for name, own in rows.items()}  # a wrong one stops all now
    protocol, results = data.protocol("text", "test", Options()), {}
    for name, settings in recipes.items():
        own = "".join(f" --set {shlex.quote(change)}" for change in rows[name])
        fit(settings, data, out / name, resume, command + own, out / SCRATCH)
        if rank() == 0:
            model = model_of(read_checkpoint(out / name, str(out / name)))
            results[name] = Embedded.by(model, protocol).scores().as_dict(protocol.name)
            (out / "table.json").write_text(json.dumps(results, indent=1) + "\n")
        from_first(None)  # wait for it
    remove_scratch(out)
    return results
