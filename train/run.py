"""A run's output folder. It is a checkpoint, with the state to resume from and the curves beside it."""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock, Timeout

from core.errors import PasserbyError
from core.explain.curves import training_curves
from core.explain.drawing import png
from core.media.files import hidden
from core.saving import replacing
from train.recipe import FREE_ON_RESUME

STATE = "state.pt"
STATE_FORMAT = 1


@contextmanager
def claimed(out: Path) -> Iterator[None]:
    out.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(out / ".lock", timeout=0):
            yield
    except Timeout:
        raise PasserbyError(f"Another run is writing to {out}.") from None


def read_state(out: Path, resume: bool, settings: dict[str, Any], data: str) -> dict[str, Any] | None:
    """The state to go on from, or None to start. Refuses to write over other work, or to go on with another run."""
    if not (resume and (out / STATE).exists()):
        if any(not hidden(file.name) for file in out.iterdir()):
            advice = "Add --resume to go on with it, or choose" if (out / STATE).exists() else "Choose"
            raise PasserbyError(f"{out} is not empty. {advice} another --out.")
        return None
    try:
        state = torch.load(out / STATE, map_location="cpu", weights_only=True)
    except Exception as error:  # an unpickler fails in whatever way the bytes lead it
        raise PasserbyError(f"{out / STATE} is damaged, so this run cannot be resumed.") from error
    if state["format"] > STATE_FORMAT:
        raise PasserbyError(f"The run in {out} is from a newer version of Passerby. Upgrade to resume it.")
    changed = [f"{k}={v}" for k, v in state["settings"].items() if v != settings.get(k) and k not in FREE_ON_RESUME]
    if changed:
        raise PasserbyError(f"The run in {out} began with {', '.join(changed)}. Resume it with the same settings.")
    if state["data"] != data:
        raise PasserbyError(
            f"The run in {out} began with other pictures or descriptions. Resume it with the same --data."
        )
    return state


def write_state(out: Path, state: dict[str, Any]) -> None:
    with replacing(out / STATE) as file:
        try:
            torch.save({"format": STATE_FORMAT, **state}, file)
        except RuntimeError as error:  # how torch reports a full disk
            raise PasserbyError(f"Could not write {out / STATE}; the last save is kept. Is the disk full?") from error


def write_curves(out: Path, steps: Sequence[dict[str, float]], epochs: Sequence[dict[str, float]]) -> None:
    for name, rows in (("steps.csv", steps), ("curves.csv", epochs)):
        table = csv.DictWriter(text := io.StringIO(), list(dict.fromkeys(key for row in rows for key in row)))
        table.writeheader()
        table.writerows(rows)
        with replacing(out / name) as file:
            file.write(text.getvalue().encode())
    with replacing(out / "curves.png") as file:
        file.write(png(training_curves(epochs)))
