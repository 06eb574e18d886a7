"""Scoring made-up embeddings of the benchmark sets' sizes, beside a NumPy loop over queries."""

from pathlib import Path

import numpy as np

from core.models.base import unit
from tests.benchmarks.measure import apart, timed, versus
from train.data.base import Protocol, Sample
from train.evaluate import Embedded

SIZES = {  # people, queries, pictures, trials, pictures in a trial, and the vectors' width
    "SYSU-MM01": (96, 3803, 6775, 10, 301, 2048),
    "CUHK-PEDES": (1000, 6156, 3074, 1, 3074, 769),
}


def made_up(name):
    people, queries, pictures, trials, shown, width = SIZES[name]
    rng, sysu = np.random.default_rng(0), trials > 1

    def items(count, cameras):
        return [Sample(Path(str(i)), str(i % people), "colour", int(rng.choice(cameras))) for i in range(count)]

    def vectors(samples):
        noise = rng.standard_normal((len(samples), width), np.float32)
        return unit(centres[[int(sample.identity) for sample in samples]] + width**0.25 * 0.6 * noise)

    centres, asked = rng.standard_normal((people, width), np.float32), items(queries, [3, 6])
    pool = items(pictures, [1, 2, 4, 5])
    galleries = [[pool[i] for i in np.sort(rng.permutation(pictures)[:shown])] for _ in range(trials)]
    ignored = (lambda query, gallery, same: (query == 3) & (gallery == 2)) if sysu else None
    used = list(dict.fromkeys(sample for gallery in galleries for sample in gallery))
    return Embedded(Protocol(name, asked, galleries, ignored, sysu), vectors(asked), used, vectors(used))


def loop(embedded, one_product):
    """Rank-1, mAP and mINP."""
    protocol, trials = embedded.protocol, []
    row = {sample: i for i, sample in enumerate(embedded.pictures)}
    for gallery in protocol.galleries:
        vectors, results = embedded.vectors[[row[sample] for sample in gallery]], []
        labels, cameras = np.array([(int(sample.identity), sample.camera) for sample in gallery]).T
        rows = embedded.queries @ vectors.T if one_product else (vectors @ vector for vector in embedded.queries)
        for query, similarity in zip(protocol.queries, rows, strict=True):
            order, who = np.argsort(-similarity), int(query.identity)
            if protocol.ignored:
                order = order[~protocol.ignored(query.camera, cameras[order], None)]
            if len(places := np.flatnonzero((ranked := labels[order]) == who)):
                ahead = len(np.unique(ranked[: places[0]])) if protocol.by_identity else places[0]
                precision = np.arange(1, len(places) + 1) / (places + 1)
                results.append((ahead == 0, precision.mean(), precision[-1]))
        trials.append(np.mean(results, 0))
    return (100 * np.mean(trials, 0)).tolist()


def measured(name, one_product=None):
    def ours(_):
        return [(scores := embedded.scores()).cmc[0], scores.mean_ap, scores.mean_inp]

    embedded = made_up(name)
    return timed(ours if one_product is None else lambda _: loop(embedded, one_product), range(5))


def main(*_):
    for name in SIZES:
        own = apart(measured, name)
        for one_product, kind in ((False, "a loop over queries"), (True, "that loop after one matrix product")):
            theirs = apart(measured, name, one_product)
            note = f"scores differ by {abs(np.subtract(theirs.value[1][0], own.value[1][0])).max():.4f}"
            versus(f"scoring {name}, {kind}", 5, *((run.value[0], run.gigabytes) for run in (theirs, own)), note)
