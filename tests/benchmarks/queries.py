"""One query on the demo gallery, with the model warm."""

import statistics

import faiss
import numpy as np

from core.api import demo_gallery, search
from core.gallery import demo
from tests.benchmarks import stock
from tests.benchmarks.measure import FLOAT32, apart, timed, versus

PEOPLE = list(demo.descriptions())[-61:]  # the median passes over the first, which loads the model
TEXTS = [demo.descriptions()[who][0] for who in PEOPLE]


def stock_text():
    embed, flat = stock.text_tower(), faiss.IndexFlatIP(768)
    flat.add(np.random.default_rng(0).standard_normal((1500, 768), np.float32))  # its time does not depend on them
    return timed(lambda text: flat.search(embed(text), 10), TEXTS)[0]


def ours(kind, model):
    queries = TEXTS if kind == "text" else [demo.read_crop(demo.picture(who, "thermal")) for who in PEOPLE]
    with demo_gallery() as gallery:
        return timed(lambda query: search(gallery, query, model=model), queries)[0]


def in_turns(*sides):
    """The median of three rounds of each side, as a shared machine's speed drifts."""
    rounds = [[apart(*call, **variables) for call, variables in sides] for _ in range(3)]
    return [(statistics.median(run.value for run in runs), runs[-1].gigabytes) for runs in zip(*rounds, strict=True)]


def main(*_):
    versus("a text query, general", 3, *in_turns(([stock_text], {}), ([ours, "text", "general"], {})))
    for model in ("general", "joint-modality"):
        call = ours, "infrared", model
        versus(f"an infrared query, {model}", 2.5, *in_turns((call, FLOAT32), (call, {})))
