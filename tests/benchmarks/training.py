"""A training step, loading included, beside the same model in a plain float32 loop.

It starts from random weights and the demo's pictures, so it needs no data set, and the infrared recipes need no
download. The others need BERT, whose frozen features both sides compute before the clock starts.
"""

import torch

from core.device import device
from core.gallery import demo
from tests.benchmarks.measure import apart, timed, versus
from tests.benchmarks.rounding import samples
from train.data.base import Description, Training
from train.fit import loader
from train.learners import LEARNERS, load_recipe
from train.stepper import Stepper

WARM_UP, TIMED = 2, 3


def plain(learner):
    """In torch's default memory layout, with its default optimizer step, and on CUDA without TensorFloat-32."""
    torch.backends.cudnn.allow_tf32 = False
    optimizer = learner.to(device()).train().optimizer()
    for group in optimizer.param_groups:
        group["fused"] = None

    def step(_, batch):
        outputs = learner({name: tensor.to(device()).contiguous() for name, tensor in batch.items()})
        (loss := sum(learner.losses(outputs).values())).backward()
        optimizer.step()
        optimizer.zero_grad()
        return loss.item()

    return step


def seconds_a_step(name, pictures, scratch, baseline):
    colour = [sample for sample in pictures if not sample.infrared]
    texts = [Description(t, s.identity, pictures=(s,)) for s in colour for t in demo.descriptions()[s.identity]]
    recipe = load_recipe(name, ["pretrained=false"])
    learner = LEARNERS[recipe.model](recipe, Training(pictures, ["train"], descriptions=texts), scratch)
    step, together = plain(learner) if baseline else Stepper(learner, 100).step, 1 if device().type == "cpu" else 25
    batches = enumerate(loader(learner, range((WARM_UP + TIMED) * together)))

    def steps(_):
        return [step(*next(batches)) for _ in range(together)]

    timed(steps, range(WARM_UP))
    return timed(steps, range(TIMED))[0] / together


def main(scratch, _):
    pictures = samples(scratch / "pictures")
    for name in ("joint-modality", "sysu-mm01", "esfe-isn", "cuhk-pedes"):
        runs = (apart(seconds_a_step, name, pictures, scratch, baseline) for baseline in (True, False))
        versus(f"a training step, {name}", 2.5, *((run.value, run.gigabytes) for run in runs))
