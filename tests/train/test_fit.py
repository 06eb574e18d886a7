"""The loop, through its command line."""

import csv
import json
import math
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import torch
from filelock import FileLock
from PIL import Image

from core.api import add, find_people, load_model, search
from core.models.checkpoint import read_checkpoint
from core.paths import ROOT
from tests import layouts
from tests.layouts import fitting
from train.__main__ import main
from train.learners.joint_modality import JointModalityLearner
from train.optim import rate_factor
from train.scoring import Scores

RESULTS = ("model.safetensors", "card.json", "curves.csv", "steps.csv")


@pytest.fixture(scope="module")
def finished(people, tmp_path_factory):
    out = tmp_path_factory.mktemp("finished")
    assert main(fitting(people, out)) == 0
    yield out
    shutil.rmtree(out)


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def same_results(a, b):
    return all((a / name).read_bytes() == (b / name).read_bytes() for name in RESULTS)


def test_a_run_leaves_curves_and_a_checkpoint_that_searches(finished, people, gallery, capsys):
    assert [row["step"] for row in rows(finished / "steps.csv")] == ["1", "2", "3", "4"]
    assert Image.open(finished / "curves.png").format == "PNG"
    card = load_model(finished).card
    assert card["training_data"].startswith("4 people (16 pictures)")
    assert str(people) not in json.dumps(card)
    assert [row["rank1"] for row in card["curves"]] == [float(row["rank1"]) for row in rows(finished / "curves.csv")]

    assert main(["evaluate", str(finished), "--data", str(people), "--split", "val", "--json"]) == 0
    assert json.loads(capsys.readouterr().out).items() <= card["scores"][0].items()
    add(gallery, people / "test/colour", model=finished)
    assert len(search(gallery, find_people(people / "test/thermal/7/0.jpg"), model=finished)) == 6
    assert main(["curves", str(finished), "joint-modality", "--out", str(gallery.folder / "both.png")]) == 0
    assert Image.open(gallery.folder / "both.png").format == "PNG"


def test_killed_while_saving_and_resumed_it_gives_the_same_bytes(finished, people, out):
    command = [sys.executable, "-m", "train", *fitting(people, out), "--resume"]
    with subprocess.Popen(command, cwd=ROOT) as process:
        while process.poll() is None and not ((out / "curves.png").exists() and (out / ".state.pt.partial").exists()):
            time.sleep(0.002)
        process.kill()
    assert process.returncode != 0
    assert main(command[3:]) == 0
    assert same_results(out, finished)


def test_stopped_before_each_write_in_turn_it_gives_the_same_bytes(finished, people, out, monkeypatch):
    """Each attempt gets one write further than the one before."""
    replace, stopped_at, steps = Path.replace, set(), []

    def stopping(partial, path):
        if (place := (path.name, steps[-1] if steps else -1)) not in stopped_at and place[1] in (-1, 1, 2):
            stopped_at.add(place)
            raise KeyboardInterrupt
        return replace(partial, path)

    monkeypatch.setattr(Path, "replace", stopping)
    monkeypatch.setattr("train.stepper.rate_factor", lambda *where: steps.append(where[1]) or rate_factor(*where))
    while main([*fitting(people, out, "save_minutes=1e-9"), "--resume"]):
        assert len(stopped_at) < 10
    assert {name for name, _ in stopped_at} == {*RESULTS, "curves.png", "state.pt"}
    assert ("state.pt", 2) in stopped_at  # in the middle of an epoch
    assert all((out / name).read_bytes() == (finished / name).read_bytes() for name in RESULTS if name != "card.json")


def test_loading_processes_change_nothing_and_the_seed_does(finished, people, out):
    assert main(fitting(people, out / "workers", "workers=2", "epochs=1")) == 0
    assert main(fitting(people, out / "seed", "seed=1", "epochs=1")) == 0
    assert rows(out / "workers/steps.csv") == rows(finished / "steps.csv")[:2] != rows(out / "seed/steps.csv")


@pytest.mark.parametrize("recipe", ["sysu-mm01", "joint-modality"])
def test_two_processes_learn_what_one_does(people, out, recipe):
    changes = "precision=float32", "epochs=1", "size=[64,32]", "optimizer=sgd", "rate=0.002"
    run = [sys.executable, "-m", "torch.distributed.run", "--nnodes=1", "--master-addr=127.0.0.1"]
    for count in (1, 2):
        arguments = fitting(people, out / str(count), *changes, "warm_up=0", "steps_per_epoch=1", recipe=recipe)
        command = [*run, f"--nproc-per-node={count}", "-m", "train", *arguments]
        subprocess.run(command, cwd=ROOT, check=True, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""})
    one, two = (torch.load(out / f"{count}/state.pt") for count in (1, 2))
    assert two["steps"][0] == pytest.approx(one["steps"][0], rel=1e-4)
    gradients = [
        torch.cat([entry["momentum_buffer"].flatten() for entry in state["stepper"]["optimizer"]["state"].values()])
        for state in (one, two)
    ]
    assert (gradients[0] - gradients[1]).norm() < 0.03 * gradients[0].norm()
    for name, tensor in one["stepper"]["learner"].items():
        if "running" in name:
            assert torch.allclose(two["stepper"]["learner"][name], tensor, rtol=1e-3, atol=1e-4), name


@pytest.mark.parametrize(
    ("triplet", "message"), [(math.nan, "step 3: the loss is not a number"), (0.689, "step 8: the triplet loss")]
)
def test_a_broken_loss_stops_the_run_and_keeps_the_last_good_weights(
    people, out, monkeypatch, capsys, triplet, message
):
    losses, calls = JointModalityLearner.losses, []

    def breaking(learner, outputs):
        calls.append(None)
        return losses(learner, outputs) | ({"triplet": torch.tensor(triplet)} if len(calls) > 2 else {})

    monkeypatch.setattr(JointModalityLearner, "losses", breaking)
    monkeypatch.setattr("train.watch.COLLAPSE_STEPS", 6)
    monkeypatch.setattr("train.watch.SUSPECT_STEPS", 2)
    assert main(fitting(layouts.llcm(out / "data"), out / "run", "epochs=9")) == 1
    assert message in (said := capsys.readouterr().err) and "keeps the weights of epoch 1" in said
    checkpoint = read_checkpoint(out / "run", "")
    assert checkpoint.card["epoch"] == 1
    assert all(np.isfinite(tensor).all() for tensor in checkpoint.tensors.values())


def test_the_best_epoch_is_chosen_on_validation_and_the_test_split_is_never_opened(people, out, monkeypatch):
    shutil.copytree(people, out / "data")
    for picture in (out / "data/test").rglob("*.jpg"):
        picture.write_text("junk")
    scores = iter(Scores(np.full(20, rank1), 1, 1, 1, 1) for rank1 in (10.0, 30.0, 20.0))
    monkeypatch.setattr("train.fit.Embedded.scores", lambda _: next(scores))
    assert main(fitting(out / "data", out / "run", "epochs=3", "steps_per_epoch=1")) == 0
    checkpoint = read_checkpoint(out / "run", "")
    assert (checkpoint.card["epoch"], len(checkpoint.card["curves"])) == (2, 3)
    assert checkpoint.tensors["neck.num_batches_tracked"] == 2


def test_without_validation_the_last_epoch_is_kept(out):
    assert main(fitting(layouts.sysu(out / "data", 1), out / "run", "steps_per_epoch=1")) == 0
    card = load_model(out / "run").card
    assert (card["epoch"], card["scores"], card["trained_on"]["splits"]) == (2, [], ["train", "val"])


def test_nothing_is_written_over_or_resumed_wrongly(finished, people, out, capsys):
    before = {name: (finished / name).read_bytes() for name in RESULTS}
    layouts.write(out / "mine/notes.txt", "mine")
    layouts.write(out / "damaged/state.pt", "junk")
    for arguments, message in (
        (fitting(people, finished), "not empty. Add --resume"),
        ([*fitting(people, finished, "rate=0.5"), "--resume"], "began with rate=0.1"),
        ([*fitting(layouts.llcm(out / "other"), finished), "--resume"], "other pictures"),
        ([*fitting(people, out / "mine"), "--resume"], "not empty. Choose another"),
        ([*fitting(people, out / "damaged"), "--resume"], "is damaged"),
    ):
        assert main(arguments) == 1
        assert message in capsys.readouterr().err
    with FileLock(finished / ".lock"):
        assert main([*fitting(people, finished), "--resume"]) == 1
    assert "Another run" in capsys.readouterr().err
    assert main([*fitting(people, finished), "--resume"]) == 0
    assert before == {name: (finished / name).read_bytes() for name in RESULTS}


def test_a_damaged_picture_is_named_before_training_starts(people, out, capsys):
    shutil.copytree(people, out / "data")
    (out / "data/val/thermal/5/0.jpg").write_text("junk")
    assert main(fitting(out / "data", out / "run")) == 1
    assert "thermal/5/0.jpg: not a picture" in capsys.readouterr().err
    assert not (out / "run/state.pt").exists()


def test_it_trains_on_cuda_when_there_is_one_in_mixed_precision(people, out, capsys):
    """From random weights, so that it runs on a machine without the Hub."""
    assert main(fitting(people, out, "pretrained=false", "rate=1e-4")) == 0
    said = capsys.readouterr().err
    if torch.cuda.is_available():
        assert re.search(f"{re.escape(torch.cuda.get_device_name())} in b?float16", said)
    else:
        assert "the CPU in " in said
