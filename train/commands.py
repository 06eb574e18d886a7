"""What each command of `python -m train` does, and prints."""

import json
import re
import shlex
import sys
from argparse import Namespace
from pathlib import Path

from core.errors import PasserbyError
from core.explain.curves import SCORES, compared_curves
from core.explain.drawing import png
from core.models import load_model
from core.models.checkpoint import locate, shipped, write_card
from train.data import recognise
from train.data.base import Options
from train.evaluate import Embedded, choose_protocol


def fit(args: Namespace) -> None:
    data = recognise(args.data)  # before torch, so that a wrong folder is reported at once

    from train import distributed, fit, learners

    with distributed.joined():
        fit.fit(learners.load_recipe(args.recipe, args.set), data, args.out, args.resume, _command(args))


def trials(args: Namespace) -> None:
    data = recognise(args.data)

    from train import distributed, learners, trials
    from train.data.regdb import PAPER

    with distributed.joined():
        recipe = learners.load_recipe(args.recipe, args.set)
        summary = trials.run_trials(recipe, data, args.out, args.resume, _command(args))
    for direction, result in summary.items():
        print(f"RegDB test, {direction.replace('-', ' ')}, mean and deviation of 10 trials")
        print(
            "  ".join(f"{SCORES[k]} {mean:.2f} +- {result['deviation'][k]:.2f}" for k, mean in result["mean"].items())
        )
    if summary:
        print(f"The paper: {PAPER}")


def table(args: Namespace) -> None:
    data = recognise(args.data)

    from train import distributed, tables

    with distributed.joined():
        rows = tables.run_table(args.table, args.recipe, args.set, data, args.out, args.resume, _command(args))
    for protocol in {row["protocol"] for row in rows.values()}:
        print(protocol)
    for name, row in rows.items():
        print(f"{name:14}", *(f"{label} {row[key]:.2f}" for key, label in SCORES.items()), sep="  ")


def _command(args: Namespace) -> str:
    """For the card, which may be published: without the user's paths."""
    changes = [word for change in args.set for word in ("--set", re.sub(r"=(['\"]?).*[/\\]\b", r"=\1", change))]
    return shlex.join(
        ["python", "-m", "train", "fit", Path(args.recipe).name, "--data", "DATA", "--out", "OUT", *changes]
    )


def evaluate(args: Namespace) -> None:
    data, model = recognise(args.data), load_model(args.model)
    if args.record and args.model not in shipped() and not Path(args.model).expanduser().is_dir():
        raise PasserbyError(f"--record takes a checkpoint's folder, and {args.model} is on the Hub. Download it.")
    options = Options(args.direction, args.search, args.shots, args.trial, args.sensor)
    protocol = choose_protocol(model, data, args.task, args.split, options)
    trained = model.card.get("trained_on", {})
    if trained.get("data_set") == data.name and args.split in trained["splits"]:
        print(f"Note: {model.name} was trained on a {args.split} split; it may know these people.", file=sys.stderr)
    if args.save:
        args.save.mkdir(parents=True, exist_ok=True)
    embedded = Embedded.by(model, protocol)
    scores = embedded.scores()
    if args.json:
        print(json.dumps(scores.as_dict(protocol.name)))
    else:
        print(f"{protocol.name}: {scores.queries:,} queries, {scores.gallery:,} gallery pictures")
        print("  ".join(f"{SCORES[key]} {value:.2f}" for key, value in scores.percentages().items()))
        if protocol.paper:
            print(f"The paper: {protocol.paper}")
    if args.save:
        embedded.save(args.save, data.root)
        (args.save / "scores.json").write_text(json.dumps(scores.for_card(protocol.name)) + "\n")
    if args.record:
        others = [entry for entry in model.card.get("scores", []) if entry["protocol"] != protocol.name]
        write_card(locate(args.model), model.card | {"scores": [*others, scores.for_card(protocol.name)]})


def curves(args: Namespace) -> None:
    runs = {name: load_model(name).card.get("curves") for name in args.runs}
    for name, epochs in runs.items():
        if not epochs:
            raise PasserbyError(f"{name} was not made by `fit`, so it has no curves.")
    short = {Path(name).name: epochs for name, epochs in runs.items()}
    args.out.write_bytes(png(compared_curves(short if len(short) == len(runs) else runs)))  # type: ignore[arg-type]


def render(args: Namespace) -> None:
    from train.render.folder import render_folder

    render_folder(args.out, args.people, args.first, args.split, args.style, args.pictures)
