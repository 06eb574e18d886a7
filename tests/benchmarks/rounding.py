"""What the default precision costs: Rank-1 on the demo's rendered people, and cosines on a video's real ones."""

import numpy as np

from core.gallery import demo
from core.media import detection
from core.media.crops import Crop
from core.models import load_model
from core.models.base import unit
from tests.benchmarks.crops import unzipped
from tests.benchmarks.measure import FLOAT32, apart
from tests.benchmarks.video import frames
from train.data.base import Description, Protocol, Sample


def samples(folder):
    return [Sample(path, path.parent.name, path.stem.rpartition("-")[0]) for path in unzipped(folder)]


def real_crops(videos):
    some = (frame for path in videos for time, frame in frames(path) if round(time) % 5 == 0)
    return [Crop.cut(frame, box, "colour") for frame in some for box, _ in detection.detect(frame)]


def scored(name, pictures, real):
    from train.evaluate import Embedded

    model, texts = load_model(name), demo.descriptions()
    colour, infrared = ([s for s in pictures if s.infrared == side] for side in (False, True))
    protocols = [Protocol("text", [Description(t, who) for who in texts for t in texts[who]], [colour])]
    protocols *= bool(model.text_space)
    if model.picture_space:
        protocols += [Protocol("infrared", infrared, [colour]), Protocol("colour to infrared", colour, [infrared])]
    scores = {each.protocol.name: each.scores() for each in Embedded.all_by(model, protocols)}
    space = model.picture_space or model.text_space
    return scores, [model.encode_image(real[at : at + 16])[space] for at in range(0, len(real), 16)]


def main(scratch, videos):
    pictures, real = samples(scratch), apart(real_crops, videos).value
    for name in ("general", "joint-modality", "esfe-isn"):
        (exact, exact_real), (fast, fast_real) = (apart(scored, name, pictures, real, **v).value for v in (FLOAT32, {}))
        for task, one in exact.items():
            ranks = f"Rank-1 {one.cmc[0]:.1f} in float32, {fast[task].cmc[0]:.1f} by default"
            maps = f"mAP {one.mean_ap:.1f}, {fast[task].mean_ap:.1f}"
            print(f"{name}, {task}, {one.queries} queries", ranks, maps, sep=" | ", flush=True)
        if real:
            cosines = (unit(np.vstack(exact_real)) * unit(np.vstack(fast_real))).sum(1)
            print(f"{name}, {len(real)} real crops | cosine {cosines.mean():.4f}, at least {cosines.min():.4f}")
