"""`passerby add` of the demo's 1,500 crops, whole process, beside stock SigLIP 2's steady rate."""

import statistics
import zipfile

from PIL import Image

from core.gallery import demo
from tests.benchmarks import stock
from tests.benchmarks.measure import apart, passerby, timed, versus

BATCH = 16  # at which stock is fastest on a CPU


def unzipped(folder):
    with zipfile.ZipFile(demo.PICTURES) as archive:
        archive.extractall(folder)
    return sorted(folder.glob("*/*.jpg"))


def stock_seconds_a_crop(paths):
    embed, pictures = stock.picture_tower(), [Image.open(path).convert("RGB") for path in paths[: 7 * BATCH]]
    embed(pictures[:BATCH])
    return timed(lambda at: embed(pictures[at : at + BATCH]), range(BATCH, len(pictures), BATCH))[0] / BATCH


def main(scratch, _):
    paths = unzipped(scratch / "crops")
    before = apart(stock_seconds_a_crop, paths)
    ours = apart(passerby, "add", "--gallery", scratch / "gallery", scratch / "crops")
    steady = statistics.mean([before.value, apart(stock_seconds_a_crop, paths).value])
    versus(f"add of {len(paths):,} crops", 5, (steady * len(paths), before.gigabytes), ours[1:])
