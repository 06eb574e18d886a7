import json
import os
import subprocess
import sys

import pytest
import torch

from core.api import PasserbyError, add, load_model, search
from core.models.esfe_isn.bert import Bert
from core.paths import ROOT
from tests import layouts
from tests.layouts import fitting_text
from train.__main__ import main
from train.data import recognise
from train.data.text_features import TextFeatures
from train.learners import LEARNERS, load_recipe
from train.losses import cmpm
from train.recipes import shipped_tables
from train.render.describe import describe
from train.render.person import invent
from train.stepper import Stepper

PAPER = "cuhk-pedes"


@pytest.fixture(scope="module")
def pedes(tmp_path_factory):
    return layouts.pedes(tmp_path_factory.mktemp("pedes"))


@pytest.fixture(scope="module")
def make(pedes, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("scratch")

    def make(*changes, recipe=PAPER, data=pedes):
        torch.manual_seed(0)
        settings = load_recipe(recipe, [*layouts.TINY_TEXT, *changes])
        return LEARNERS["esfe-isn"](settings, recognise(data).training("text"), scratch)

    return make


def batch(learner, step=0):
    return learner.batches[step, range(learner.batches.rows)]


@pytest.mark.parametrize(
    ("recipe", "changes"),
    [(PAPER, []), (PAPER, ["esfe=false", "lambda2=0"]), ("esfe-isn", []), ("esfe-isn", ["tuned_layers=1"])],
)
def test_every_tensor_moves_within_a_few_steps(make, recipe, changes):
    learner = make("weight_decay=0", "parts=3", "size=[48,16]", *changes, recipe=recipe)
    stepper = Stepper(learner, 1)
    before = {name: weight.clone() for name, weight in learner.named_parameters()}
    for step in range(3):
        stepper.step(step, batch(learner, step))
    assert [name for name, weight in learner.named_parameters() if torch.equal(weight, before[name])] == []


def test_the_total_is_equation_13(make):
    learner = make("lambda1=0.3", "lambda2=2")
    h_v, f_v, h_t, f_t = torch.randn(4, 4, 2, 8)
    labels = torch.tensor([0, 1, 1, 2])
    same = labels[:, None] == labels
    losses = learner.losses({"h_v": h_v, "f_v": f_v, "h_t": h_t, "f_t": f_t, "labels": labels})
    joined = [torch.cat([f[:, 0], f[:, 1]], 1)[:, None] for f in (f_v, f_t)]
    total = cmpm(*joined, same) + 2 * cmpm(f_v, f_t, same) + 0.3 * cmpm(h_v, h_t, same)
    assert sum(losses.values()).item() == pytest.approx(total.item())


def test_the_rows_of_the_loss_table_have_the_losses_that_they_name(make):
    names = {"L1": "before ISN", "L2": "after ISN", "Lg": "global"}
    for row, changes in shipped_tables()["losses"].items():
        learner = make("pretrained=false", *changes)
        assert list(learner.losses(learner(batch(learner)))) == [names[loss] for loss in row.split("+")]


def test_every_row_of_every_table_fits_the_papers_recipe():
    for rows in shipped_tables().values():
        assert len({load_recipe(PAPER, changes) for changes in rows.values()}) == len(rows)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (["parts=5"], "5 parts need a height that 80 divides"),
        (["parts=1"], "at least 2 parts"),
        (["lambda2=0", "global_loss=false"], "no loss would train ISN"),
        (["isn=false", "lambda1=0", "global_loss=false"], "every loss is off"),
        (["tuned_layers=12"], "fewer than bert_layers"),
    ],
)
def test_settings_that_do_not_fit_together_are_refused(changes, message):
    with pytest.raises(PasserbyError, match=message):
        load_recipe(PAPER, changes)


def test_an_epoch_has_each_description_once_with_its_own_picture(make, monkeypatch):
    learner, texts, pictures = make("descriptions=2", "pretrained=false"), [], []
    monkeypatch.setattr(TextFeatures, "padded", lambda _, rows: texts.extend(rows) or (None, None))
    monkeypatch.setattr("train.learners.esfe_isn.augmented", lambda s, *_: pictures.append(s) or torch.zeros(1))
    for step in range(learner.batches.steps_per_epoch):
        batch(learner, step)
    descriptions = learner.batches._descriptions
    assert sorted(texts[::2]) == sorted(texts[1::2]) == list(range(len(descriptions)))
    assert [descriptions[i].pictures for i in texts] == [(picture,) for picture in pictures for _ in range(2)]


def test_only_rendered_pictures_get_more_wordings_each_of_its_own_view(make, tmp_path):
    layouts.folder(tmp_path, train=range(4))
    assert len(make("wordings=2", "pretrained=false", data=tmp_path).batches._descriptions) == 4
    layouts.write(tmp_path / "train/rendered.json", json.dumps(dict.fromkeys("0123", "basic")))
    descriptions = make("wordings=2", "pretrained=false", data=tmp_path).batches._descriptions
    assert len(descriptions) == 4 + 4 * 2 * 2
    assert descriptions[-1].text == describe(invent(3), 1, 2)
    assert [sample.path for sample in descriptions[-1].pictures] == [tmp_path / "train/colour/3/1.jpg"]


@pytest.mark.parametrize("only_cls", [False, True])
def test_stored_features_are_berts(tmp_path, only_cls):
    texts = ["a woman in a long red coat and boots", "a man", "blue jeans, cap"]
    words, mask = TextFeatures(texts, 2, 64, only_cls, tmp_path).padded([2, 0])
    own = load_model("esfe-isn").card["base"]["text"]
    frozen = Bert(**own, layers=2, tokens=64)
    for row, text in enumerate([texts[2], texts[0]]):
        direct = frozen.features([frozen.tokenize(text)])[0][0, : 1 if only_cls else None].float().cpu()
        assert torch.allclose(words[row][mask[row]].float(), direct, atol=0.1)


def test_stopped_and_resumed_it_gives_the_same_bytes_and_bert_reads_once(pedes, out, monkeypatch, gallery, capsys):
    assert main(fitting_text(pedes, out / "whole")) == 0
    step, compute, computed = Stepper.step, TextFeatures._compute, []

    def stopping(stepper, number, batch):
        if number == 3:
            raise KeyboardInterrupt
        return step(stepper, number, batch)

    monkeypatch.setattr(TextFeatures, "_compute", lambda *given: computed.append(compute(*given)))
    with monkeypatch.context() as patch:
        patch.setattr(Stepper, "step", stopping)
        assert main(fitting_text(pedes, out / "run")) == 130
    assert main([*fitting_text(pedes, out / "run", "workers=1"), "--resume"]) == 0
    assert len(computed) == 1
    assert not (out / "run/.scratch").exists()
    for name in ("model.safetensors", "steps.csv"):
        assert (out / "run" / name).read_bytes() == (out / "whole" / name).read_bytes()

    assert main(["evaluate", str(out / "run"), "--data", str(pedes)]) == 0
    assert "The paper: Rank-1 61.97" in capsys.readouterr().out
    add(gallery, pedes / "imgs", model=out / "run")
    assert len(search(gallery, "a red coat", model=out / "run")) == 10


def test_two_processes_learn_what_one_does(pedes, out):
    changes = "precision=float32", "epochs=1", "steps_per_epoch=1", "tuned_layers=1"
    run = [sys.executable, "-m", "torch.distributed.run", "--nnodes=1", "--master-addr=127.0.0.1", "--nproc-per-node=2"]
    one, two = (fitting_text(pedes, out / name, *changes, recipe="esfe-isn") for name in "12")
    assert main(one) == 0
    subprocess.run([*run, "-m", "train", *two], cwd=ROOT, check=True, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""})
    one, two = (torch.load(out / name / "state.pt", map_location="cpu") for name in "12")
    assert two["steps"][0] == pytest.approx(one["steps"][0], rel=1e-3)
    gradients = [
        torch.cat([entry["exp_avg"].flatten() for entry in state["stepper"]["optimizer"]["state"].values()])
        for state in (one, two)
    ]
    assert (gradients[0] - gradients[1]).norm() < 0.03 * gradients[0].norm()


def test_one_command_reruns_a_table(pedes, out, capsys):
    arguments = ["table", "modules", *fitting_text(pedes, out, "epochs=1", "steps_per_epoch=1")[1:]]
    assert main(arguments) == 0
    table, said = json.loads((out / "table.json").read_text()), capsys.readouterr()
    assert list(table) == [line.split()[0] for line in said.out.splitlines()[1:]] == list(shipped_tables()["modules"])
    assert said.err.count("BERT: 100%") in (1, 2)  # tqdm may draw its last line twice
    networks = [load_model(out / row).card["network"] for row in table]
    assert [(n["esfe"], n["isn"]) for n in networks] == [(False, False), (True, False), (False, True), (True, True)]
    assert main(["evaluate", str(out / "isn"), "--data", str(pedes), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == table["isn"]


def test_what_cannot_be_trained_on_is_refused(pedes, out, capsys):
    for arguments, message in (
        (fitting_text(layouts.llcm(out / "llcm"), out / "run"), "LLCM, which has no text task"),
        (layouts.fitting(pedes, out / "run"), "CUHK-PEDES, which has no infrared task"),
        (fitting_text(pedes, out / "run", "batch=64"), "has 16. Add some, or lower it"),
        (["table", "parts", *layouts.fitting(pedes, out / "run")[1:]], "not a recipe for esfe-isn"),
    ):
        assert main(arguments) == 1
        assert message in capsys.readouterr().err
