import math

import pytest
import torch

from tests import layouts
from train.data import recognise
from train.learners import LEARNERS, load_recipe
from train.losses import weighted_regularization_triplet
from train.stepper import Stepper


@pytest.fixture(scope="module")
def make(tmp_path_factory):
    data = recognise(layouts.folder(tmp_path_factory.mktemp("people"))).training("infrared")

    def make(*changes, recipe="sysu-mm01"):
        torch.manual_seed(0)
        return LEARNERS["joint-modality"](load_recipe(recipe, [*layouts.TINY, *changes]), data, None)

    return make


def learn(learner, steps):
    stepper = Stepper(learner, 2)
    return [stepper.step(step, learner.batches[step, range(learner.batches.rows)]) for step in range(steps)]


@pytest.mark.parametrize("recipe", ["sysu-mm01", "joint-modality"])
def test_every_trainable_tensor_moves_within_a_few_steps(make, recipe):
    learner = make("weight_decay=0", "warm_up=0", recipe=recipe)
    before = {name: tensor.clone() for name, tensor in learner.state_dict().items()}
    learn(learner, 4)
    still = {name for name, tensor in learner.state_dict().items() if torch.equal(tensor.cpu(), before[name])}
    assert still & {name for name, _ in learner.named_parameters()} == {"network.neck.bias"}
    assert ("network.stage2.0.bn1.running_mean" in still) == learner.recipe.frozen_norms
    assert "network.stage4.0.bn1.running_mean" not in still


def test_equations_7_and_9_on_three_modalities(make):
    learner = make()
    batch = learner.batches[0, range(4)]
    outputs = learner(batch)
    assert outputs["labels"].tolist() == batch["labels"].tolist() * 3
    assert torch.allclose(outputs["logits"], learner.classifier(learner.network.neck(outputs["pooled"])))
    rows = zip(outputs["logits"].tolist(), outputs["labels"].tolist(), strict=True)
    identity = sum(-math.log(math.exp(row[label]) / sum(map(math.exp, row))) for row, label in rows) / 12
    triplet = weighted_regularization_triplet(outputs["pooled"], outputs["labels"]).item()
    logged = learn(make("precision=float32"), 1)[0]
    assert (logged["identity"], logged["loss"]) == pytest.approx((identity, identity + triplet), rel=0.02)
    assert logged["loss"] == pytest.approx(logged["identity"] + logged["triplet"])


def test_the_neck_and_classifier_learn_ten_times_as_fast(make):
    learner = make()
    optimizer = learner.optimizer()
    rates = {id(weight): group["lr"] for group in optimizer.param_groups for weight in group["params"]}
    for name, weight in learner.named_parameters():
        if weight.requires_grad:
            assert rates[id(weight)] == pytest.approx(0.1 if "neck" in name or "classifier" in name else 0.01)
    assert [optimizer.defaults[key] for key in ("nesterov", "momentum", "weight_decay")] == [True, 0.9, 5e-4]


@pytest.mark.parametrize("off", ["generator", "cbam", "centralization"])
def test_each_part_switches_off_alone(make, off):
    learner = make(f"{off}=false", "weight_decay=0")
    sums = learner.network.stage4[0].conv1.weight.sum((1, 2, 3))  # a centralized gradient leaves these as they are
    learn(learner, 1)
    stored = " ".join(learner.checkpoint()[1])
    kept = torch.allclose(learner.network.stage4[0].conv1.weight.sum((1, 2, 3)).cpu(), sums, atol=1e-4)
    present = {"generator": "generator" in stored, "cbam": "cbam" in stored, "centralization": kept}
    assert [part for part, there in present.items() if not there] == [off]
    assert ("intermediate" in stored) == present["generator"]


def test_a_row_is_augmented_alike_whichever_process_loads_it(make):
    batches = make("channel_augmentation=true", "erasing=0.5").batches
    assert torch.equal(batches[5, range(4)]["colour"][2:], batches[5, range(2, 4)]["colour"])
    assert not torch.equal(batches[5, range(4)]["colour"], batches[6, range(4)]["colour"])
