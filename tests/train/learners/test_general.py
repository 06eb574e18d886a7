"""Tuning `general`, on the real towers and very few, very small pictures."""

import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from core.api import PasserbyError, add, load_model, search
from core.models import model_of
from core.models.checkpoint import Checkpoint
from core.models.general.siglip import pixels
from core.paths import ROOT
from tests import layouts
from train.__main__ import main
from train.data import recognise
from train.data.base import Sample, Training
from train.learners import load_recipe
from train.learners.general.batches import PairedPictures
from train.learners.general.learner import GeneralLearner
from train.learners.general.projection import discriminants
from train.stepper import Stepper

TINY = ["size=[32,32]", "pairs=2", "steps_per_epoch=2", "epochs=1", "warm_up=0", "picture_blocks=1"]


def fitting(data, out, *changes, recipe="general-quick"):
    return layouts.fitting(data, out, *changes, recipe=recipe, tiny=TINY)


def trained(data, scratch, recipe, *changes, steps=2):
    learner = GeneralLearner(load_recipe(recipe, [*TINY, *changes]), recognise(data).training_for_all_tasks(), scratch)
    stepper = Stepper(learner, 1000)
    return learner, [stepper.step(0, learner.batches[0, range(learner.batches.rows)]) for _ in range(steps)]


def test_one_run_tunes_for_text_and_infrared_and_its_checkpoint_searches(people, out, gallery):
    assert main(fitting(people, out)) == 0
    model = load_model(out)
    assert [scores["protocol"].split(", ")[-1] for scores in model.card["scores"]] == [
        "infrared to visible",
        "description to visible",
    ]
    assert model.card["curves"][0].keys() >= {"memory", "pair", "anchor", "contrastive", "rank1"}
    assert (out / "model.safetensors").stat().st_size < 20e6
    assert (out / "state.pt").stat().st_size < 70e6
    add(gallery, people / "test/colour", model=model)
    assert len(search(gallery, "a red coat", model=model)) == 6


@pytest.mark.parametrize(
    ("layout", "recipe", "changes"),
    [
        (layouts.regdb, "general-quick", ["pairs=6", "precision=float32"]),
        (layouts.pedes, "general-full", ["text_blocks=1", "picture_blocks=2", "precision=float32"]),
    ],
)
def test_the_loss_falls_and_the_checkpoint_is_the_trained_network(tmp_path, layout, recipe, changes, precision):
    precision("float32")  # three steps move a vector less than rounding does
    learner, steps = trained(layout(tmp_path / "data"), tmp_path, recipe, *changes, "rate=5e-5", steps=3)
    assert steps[-1]["loss"] < steps[0]["loss"]
    model = model_of(Checkpoint("tuned", *learner.checkpoint(), ""))
    picture, tower = learner._data.samples[0].load(), learner.picture
    with torch.no_grad():
        own = tower.pool(tower(tower.tokens(pixels([picture], (32, 32)))))[0].cpu().numpy()
    moved = 1 - own @ learner.anchors[0].cpu().numpy()
    assert 1 - own @ model.siglip.embed_pictures([picture])[0] < moved / 3
    if recipe == "general-full":
        assert steps[0].keys() >= {"SDM", "text identity", "identity"}
        assert model.encode_text(["a red coat"])[0] @ model_of(learner._start).encode_text(["a red coat"])[0] < 1.9999


def test_blending_keeps_a_share_of_the_change_on_top_of_the_start(tmp_path):
    learner, _ = trained(layouts.regdb(tmp_path / "data"), tmp_path, "general", "rank=2")
    tuning, layer = learner._tunings["picture"], "blocks.11.mlp.fc1"
    earlier = {f"{layer}.up": np.ones((3072, 1)), f"{layer}.down": np.ones((1, 768)), "norm.bias": np.ones(768)}
    whole, half = tuning.delta(1, {}), tuning.delta(0.5, earlier)
    change = whole[f"{layer}.up"] @ whole[f"{layer}.down"]
    assert change.any()
    assert np.allclose(half[f"{layer}.up"] @ half[f"{layer}.down"] - 1, change / 2, atol=1e-7)
    assert np.allclose(half["norm.bias"] - 1, whole["norm.bias"] / 2, atol=1e-7)


def test_a_stopped_run_resumes_to_the_same_bytes_but_not_from_other_weights(tmp_path, out, monkeypatch, capsys):
    data, start = layouts.regdb(tmp_path / "data"), shutil.copytree(ROOT / "checkpoints/general", tmp_path / "start")
    settings, step = ("epochs=2", f"start={json.dumps(str(start))}"), Stepper.step
    assert main(fitting(data, tmp_path / "whole", *settings)) == 0

    def stopping(stepper, number, batch):
        if number == 3:
            raise KeyboardInterrupt
        return step(stepper, number, batch)

    with monkeypatch.context() as patch:
        patch.setattr(Stepper, "step", stopping)
        assert main(fitting(data, out, *settings)) == 130
    assert main([*fitting(data, out, *settings), "--resume"]) == 0
    assert (out / "model.safetensors").read_bytes() == (tmp_path / "whole/model.safetensors").read_bytes()
    assert str(tmp_path) not in (out / "card.json").read_text()

    shutil.copy(out / "model.safetensors", start)
    assert main([*fitting(data, out, *settings), "--resume"]) == 1
    assert "began from other weights" in capsys.readouterr().err


def test_two_processes_have_the_losses_of_one(tmp_path, out):
    data = layouts.regdb(tmp_path / "data")
    assert main(fitting(data, out / "one", "precision=float32")) == 0
    launch = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2", "-m", "train"]
    subprocess.run([*launch, *fitting(data, out / "two", "precision=float32")], cwd=ROOT, check=True)
    one, two = (np.loadtxt(out / run / "steps.csv", delimiter=",", skiprows=1) for run in ("one", "two"))
    assert two == pytest.approx(one, abs=0.01)


@given(st.lists(st.tuples(st.integers(1, 5), st.integers(0, 5)), min_size=2, max_size=6), st.integers(0, 9))
def test_pairs_are_of_one_person_and_across_modalities_where_they_can_be(counts, epoch):
    samples = [
        Sample(Path(f"{n}.jpg"), str(who), sensor)
        for who, sides in enumerate(counts)
        for sensor, count in zip(("colour", "thermal"), sides, strict=True)
        for n in range(count)
    ]
    pairs = PairedPictures(load_recipe("general", ["pairs=2"]), Training(samples, []))._pairs(epoch)
    for one, other in ((samples[a], samples[b]) for a, b in pairs):
        assert one.identity == other.identity
        assert (one.infrared, other.infrared) == (False, counts[int(one.identity)][1] > 0)
    assert Counter(samples[a].identity for a, _ in pairs) == {str(i): (sum(c) + 1) // 2 for i, c in enumerate(counts)}


def test_data_that_cannot_be_tuned_on_is_refused(tmp_path, capsys):
    (tmp_path / "train/colour/ann").mkdir(parents=True)
    Image.new("RGB", (20, 50)).save(tmp_path / "train/colour/ann/0.jpg")
    with pytest.raises(PasserbyError, match=r"no infrared pictures and no descriptions\.json"):
        recognise(tmp_path).training_for_all_tasks()
    data = layouts.regdb(tmp_path / "regdb")
    for change, said in (("pairs=50", "makes 6"), ("start=esfe-isn", "takes a checkpoint of general")):
        assert main(fitting(data, tmp_path / "out", change)) == 1
        assert said in capsys.readouterr().err


def test_the_first_direction_tells_people_apart_though_another_varies_more():
    rng = np.random.default_rng(0)
    identities = np.repeat(np.arange(30), 20)
    features = rng.normal(size=(600, 3)) * [10, 0.1, 1]
    features[:, 1] += rng.normal(size=30)[identities]
    direction = discriminants(features, identities, 1, 0.001)[:, 0]
    assert abs(direction[1]) / np.linalg.norm(direction) > 0.99
