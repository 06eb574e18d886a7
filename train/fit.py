"""The training loop that every model shares."""

import hashlib
import os
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from torch.utils.data import DataLoader
from tqdm import tqdm

from core.device import device
from core.errors import PasserbyError
from core.models import model_of
from core.models.checkpoint import Checkpoint, write_card, write_checkpoint
from train import run, watch
from train.data.base import DataSet, Sample
from train.distributed import from_first, processes, rank
from train.evaluate import Embedded
from train.learners import LEARNERS
from train.learners.base import Learner
from train.recipe import Recipe
from train.seeds import seed_torch
from train.stepper import Stepper

SCRATCH = ".scratch"


def fit(
    recipe: Recipe, data_set: DataSet, out: Path, resume: bool = False, command: str = "", scratch: Path | None = None
) -> None:
    """Train into `out`. Under torchrun every process calls this, and only the first writes the results.

    A `scratch` folder is the caller's to remove, so that several runs can share it.
    """
    with ExitStack() as stack:
        if rank() == 0:
            stack.enter_context(run.claimed(out))
        Fit(recipe, data_set, out, command).run(resume, scratch or out / SCRATCH)
        remove_scratch(out)


def remove_scratch(out: Path) -> None:
    """Once every process is done with it. Each machine has its own, unless they share a disk."""
    from_first(None)
    shutil.rmtree(out / SCRATCH, ignore_errors=True)


def loader(learner: Learner, steps: range) -> DataLoader:
    """This process's share of the batches of these steps."""
    share = learner.batches.rows // processes()
    rows, cuda = range(rank() * share, (rank() + 1) * share), device().type == "cuda"
    usual = min(8, (os.cpu_count() or 1) // int(os.environ.get("LOCAL_WORLD_SIZE", 1))) if cuda else 0
    return DataLoader(
        learner.batches,  # type: ignore[arg-type]
        batch_size=None,
        sampler=[(step, rows) for step in steps],
        num_workers=usual if learner.recipe.workers is None else learner.recipe.workers,
        pin_memory=cuda,
    )


class Fit:
    def __init__(self, recipe: Recipe, data_set: DataSet, out: Path, command: str) -> None:
        self.recipe, self.data_set, self.out, self.command = recipe, data_set, out, command
        task, split = LEARNERS[recipe.model].task, (recipe.trial, recipe.hold_out)
        self.data = data_set.training(task, *split) if task else data_set.training_for_all_tasks(*split)
        self.steps: list[dict[str, float]] = []  # the losses of each step
        self.epochs: list[dict[str, float]] = []  # their means, and the validation scores
        self.card: dict[str, Any] = {}  # of the weights kept so far

    def run(self, resume: bool, scratch: Path) -> None:
        recipe, first = self.recipe, rank() == 0
        self.identity = {"settings": recipe.model_dump(mode="json"), "data": self._digest()}
        state = from_first(run.read_state(self.out, resume, **self.identity) if first else None)  # type: ignore[arg-type]
        if first and not state:
            self._check_pictures()
        seed_torch(recipe.seed, "weights")
        self.learner = LEARNERS[recipe.model](recipe, self.data, scratch)
        batches = self.learner.batches
        if batches.rows % processes():
            raise PasserbyError(f"A batch's {batches.rows} rows cannot be shared evenly by {processes()} processes.")
        self.per_epoch = recipe.steps_per_epoch or batches.steps_per_epoch
        self.stepper = Stepper(self.learner, self.per_epoch)
        if state:
            self.stepper.load_state_dict(state.pop("stepper"))
            self.steps, self.epochs, self.card = state["steps"], state["epochs"], state["card"]
        elif first:
            self._save()  # from here on, the folder is known for this run's
        self._say(f"Training on {self._training_data()}, on {self.stepper.hardware()}. {batches.note}".strip())

        total, saved = recipe.epochs * self.per_epoch, time.monotonic()
        quiet = {"mininterval": 0.1 if sys.stderr.isatty() else 30}  # a log file needs no more
        with tqdm(total=total, initial=len(self.steps), unit="step", disable=not first, smoothing=0.02, **quiet) as bar:
            for step, batch in enumerate(loader(self.learner, range(len(self.steps), total)), len(self.steps)):
                self.steps.append(self.stepper.step(step, batch))
                if cause := watch.why_broken(self.steps, self.learner.collapsed, last=step + 1 == total):
                    raise self._stop(cause)
                bar.set_description(f"Epoch {step // self.per_epoch + 1}/{recipe.epochs}", refresh=False)
                bar.set_postfix(loss=f"{self.steps[-1]['loss']:.3f}", refresh=False)
                bar.update()
                if not first:
                    continue
                sound = watch.is_sound(self.steps, self.learner.collapsed)
                if ended := (step + 1) % self.per_epoch == 0:
                    self._end_epoch(sound)
                if sound and (ended or time.monotonic() - saved > 60 * recipe.save_minutes):
                    self._save()
                    saved = time.monotonic()
        if first:
            chosen = "the best on the validation split" if self.data.validations else "the last; there is no validation"
            self._say(f"{self.out} holds the weights of epoch {self.card['epoch']}: {chosen}.")

    def _pictures(self) -> list[Sample]:
        scored = (sample for protocol in self.data.validations for sample in protocol.pictures())
        return [*self.data.samples, *dict.fromkeys(scored)]

    def _digest(self) -> str:
        """Of names and not of places, so that a data set may move between a kill and its resumption."""
        names = [(sample.path.name, sample.identity, sample.sensor) for sample in self._pictures()]
        texts = [(description.text, description.identity) for description in self.data.descriptions]
        return hashlib.sha256(ascii([*names, *texts]).encode()).hexdigest()

    def _check_pictures(self) -> None:
        """A damaged file should stop the run now, not hours in."""
        pictures = self._pictures()
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            sizes = pool.map(lambda sample: sample.load().size, pictures)
            list(tqdm(sizes, "Checking pictures", len(pictures), leave=False, disable=None))

    def _stop(self, cause: str) -> PasserbyError:
        kept = (
            f"{self.out} keeps the weights of epoch {self.card['epoch']}"
            if self.card
            else "No weights had been kept yet"
        )
        return PasserbyError(f"Stopped at step {len(self.steps)}: {cause}. {kept}. Start anew with a lower rate.")

    def _end_epoch(self, sound: bool) -> None:
        epoch, steps = len(self.epochs) + 1, self.steps[-self.per_epoch :]
        row = {"epoch": epoch} | {key: round(fmean(s[key] for s in steps), 5) for key in steps[0] if key != "step"}
        self.epochs.append(row)
        if sound and (
            not self.data.validations or epoch % self.recipe.validate_every == 0 or epoch == self.recipe.epochs
        ):
            self._keep_if_best(row)
        if self.card:
            write_card(self.out, self.card | {"curves": self.epochs})
        run.write_curves(self.out, self.steps, self.epochs)
        shown = ("loss", "rank1", "mAP")
        self._say(f"Epoch {epoch}: " + ", ".join(f"{key} {row[key]:.2f}" for key in shown if key in row))

    def _keep_if_best(self, row: dict[str, float]) -> None:
        """Validation scores the weights as they will be stored, through the model that search will load."""
        card, tensors = self.learner.checkpoint()
        if not all(np.isfinite(tensor).all() for tensor in tensors.values()):
            raise self._stop("the weights are not numbers")
        data = self.data
        card |= {
            "training_data": self._training_data(),
            "trained_on": {"data_set": self.data_set.name, "splits": data.splits, "trial": data.trial}
            | {"rendered": data.rendered},
            "command": self.command,
            "recipe": self.identity["settings"],
            "epoch": row["epoch"],
            "scores": [],
        }
        if data.validations:
            model = model_of(Checkpoint(f"of epoch {row['epoch']}", card, tensors, ""))
            scored = {each.protocol.name: each.scores() for each in Embedded.all_by(model, data.validations)}
            card["scores"] = [scores.for_card(name) for name, scores in scored.items()]
            percentages = [scores.percentages() for scores in scored.values()]
            row |= {key: fmean(task[key] for task in percentages) for key in percentages[0]}
            if self.card and _merit(card) < _merit(self.card):
                return
        write_checkpoint(self.out, card, tensors)
        self.card = card

    def _save(self) -> None:
        """Comes after all else that an epoch writes, so a kill in between only has that written again."""
        if not all(tensor.isfinite().all() for tensor in self.learner.state_dict().values()):
            raise self._stop("the weights are not numbers")
        progress = {"steps": self.steps, "epochs": self.epochs, "card": self.card}
        run.write_state(self.out, self.identity | progress | {"stepper": self.stepper.state_dict()})

    def _training_data(self) -> str:
        batches, data = self.learner.batches, self.data
        people = f"{batches.people:,} {'rendered ' * data.rendered}people ({batches.pictures:,} pictures)"
        return (
            people if data.rendered else f"{people} of {self.data_set.name}{f', trial {data.trial}' * bool(data.trial)}"
        )

    def _say(self, line: str) -> None:
        if rank() == 0:
            tqdm.write(line, sys.stderr)


def _merit(card: dict[str, Any]) -> list[float]:
    return [fmean(scores[key] for scores in card["scores"]) for key in ("rank1", "mAP")]
