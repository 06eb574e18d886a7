"""Figures of what a checkpoint's card records: training curves and CMC."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from core.explain.drawing import chart, figure

SCORES = {"rank1": "Rank-1", "rank5": "Rank-5", "rank10": "Rank-10", "mAP": "mAP", "mINP": "mINP"}

Epochs = Sequence[Mapping[str, float]]


def training_curves(epochs: Epochs) -> Figure:
    losses = [key for key in epochs[0] if key not in ("epoch", "rate", *SCORES)]
    lines = [("total" if key == "loss" else key, epochs, key) for key in losses]
    return _curves(lines, [(SCORES[key], epochs, key) for key in ("rank1", "rank10", "mAP")], "Validation scores")


def compared_curves(runs: Mapping[str, Epochs]) -> Figure:
    losses, scores = ([(name, epochs, key) for name, epochs in runs.items()] for key in ("loss", "rank1"))
    return _curves(losses, scores, "Validation Rank-1")


def _curves(losses: list[tuple[str, Epochs, str]], scores: list[tuple[str, Epochs, str]], title: str) -> Figure:
    """Each line is its label, the epochs, and the key to draw."""
    scored = any(key in row for _, epochs, key in scores for row in epochs)
    panels = [("Training loss", "loss", losses), (title, "%", scores)][: 1 + scored]
    caption = "Each epoch's mean loss" + (", and scores on people whom training never saw." if scored else ".")
    drawn = figure(1 + 4 * len(panels), 3.8, caption)
    for axes, (heading, unit, lines) in zip(drawn.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        for _, epochs, key in lines:
            rows = [row for row in epochs if key in row]
            axes.plot([row["epoch"] for row in rows], [row[key] for row in rows], marker=".")
        _finish(axes, [label for label, _, _ in lines])
        chart(axes, heading, "epoch", unit)
    return drawn


def cmc_curves(scores: Sequence[Mapping[str, Any]]) -> Figure:
    drawn = figure(7, 4.2, "How often the right person is among the first k hits.")
    axes = drawn.subplots()
    for entry in scores:
        axes.plot(range(1, len(entry["cmc"]) + 1), entry["cmc"], marker=".")
    _finish(axes, [entry["protocol"] for entry in scores])
    axes.set(ylim=(0, 101), xticks=[1, 5, 10, 15, 20])
    chart(axes, "Cumulative match characteristic", "k", "% of queries")
    return drawn


def _finish(axes: Axes, labels: Sequence[str]) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set_ylim(bottom=0)
    for text in axes.legend(axes.lines, labels, fontsize=9, frameon=False).get_texts():
        text.set_parse_math(False)  # a folder's name may hold dollar signs
