"""Pictures a second in training, loading included: python -m tests.benchmarks.training [RECIPE]...

It starts from random weights and the demo's pictures, so it needs no data set, and the infrared recipes need no
download. The others need BERT or SigLIP 2, whose frozen features are computed before the clock starts.
"""

import sys
import tempfile
import time
import zipfile
from pathlib import Path

from core.gallery import demo
from train.data.base import Description, Sample, Training
from train.fit import loader
from train.learners import LEARNERS, load_recipe
from train.stepper import Stepper

WARM_UP, TIMED = 2, 4


def main(*recipes):
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(demo.PICTURES) as archive:
        archive.extractall(folder)
        samples = [Sample(p, p.parent.name, p.stem.rpartition("-")[0]) for p in sorted(Path(folder).glob("*/*.jpg"))]
        colour = [sample for sample in samples if not sample.infrared]
        texts = [Description(t, s.identity, pictures=(s,)) for s in colour for t in demo.descriptions()[s.identity]]
        data = Training(samples, ["train"], descriptions=texts)
        for name in recipes or ("joint-modality", "sysu-mm01", "esfe-isn", "cuhk-pedes"):
            recipe = load_recipe(name, [] if name.startswith("general") else ["pretrained=false"])
            learner = LEARNERS[recipe.model](recipe, data, Path(folder))
            stepper, times = Stepper(learner, 100), [time.perf_counter()]
            steps = range((WARM_UP + TIMED) * (1 if stepper.hardware().startswith("the CPU") else 25))
            for step, batch in enumerate(loader(learner, steps)):
                stepper.step(step, batch)
                times.append(time.perf_counter())
            timed = times[len(steps) * WARM_UP // (WARM_UP + TIMED) :]
            seconds = (timed[-1] - timed[0]) / (len(timed) - 1)
            pictures = learner.batches.rows * (
                len(learner.network.stage0) if learner.task == "infrared" else 1 if learner.task else 2
            )
            print(f"{name}, {stepper.hardware()}: {seconds:.3f} s a step, {pictures / seconds:.0f} pictures a second")


if __name__ == "__main__":
    main(*sys.argv[1:])
