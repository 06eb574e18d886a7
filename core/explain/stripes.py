"""Figures of the text paper's parts: each stripe's share of a score, and ISN's weights between stripes."""

from dataclasses import dataclass
from typing import TypeGuard

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from core.explain.drawing import PERSON, figure, scale, show
from core.media.crops import Crop
from core.media.pictures import unpack
from core.models.base import Model
from core.models.esfe_isn.model import EsfeIsn, credence, search_vectors
from core.zero_gpu import on_gpu

HEIGHT = PERSON[2]


@dataclass(frozen=True)
class Stripes:
    shares: np.ndarray  # (N,), from the top; they add up to the score
    weights: dict[str, np.ndarray]  # (N, N) for the picture and for the description; empty without ISN


def has_stripes(model: Model) -> TypeGuard[EsfeIsn]:
    return isinstance(model, EsfeIsn)


@on_gpu
def stripes(model: EsfeIsn, description: str, crop: Crop) -> Stripes:
    """A search vector is its parts end to end, so a cosine is a sum over them."""
    sides = {"Picture": model.picture_parts([crop]), "Description": model.text_parts([description])}
    picture, text = (search_vectors(parts).reshape(parts.refined.shape[1:]) for parts in sides.values())
    weights = {name: parts.weights[0].cpu().numpy() for name, parts in sides.items() if parts.weights is not None}
    return Stripes((picture * text * credence([crop])).sum(1), weights)


def _number_stripes(axes: Axes, count: int) -> np.ndarray:
    """Rule a picture into stripes, and return the heights of their middles."""
    edges = np.linspace(0, HEIGHT, count + 1)
    middles = (edges[:-1] + edges[1:]) / 2
    axes.hlines(edges[1:-1], 0, 1, "white", linewidth=1)
    for number, y in enumerate(middles, 1):
        axes.text(-0.05, y, str(number), ha="right", va="center", fontsize=9)
    return middles


def shares_figure(found: Stripes, crop: Crop) -> Figure:
    picture, shares = unpack(crop.jpeg), found.shares
    drawn = figure(6.4, 3.9, "Red stripes raise the score and blue ones lower it. The shares add up to it.")
    drawn.suptitle(f"Score {shares.sum():.3f}", fontsize=11)
    plain, tinted = drawn.subplots(1, 2)
    show(plain, picture, "Picture")
    show(tinted, picture.convert("L").convert("RGB"), "")
    reach = float(abs(shares).max()) or 1
    image = show(tinted, shares[:, None], "Its stripes", alpha=0.6, cmap="RdBu_r", vmin=-reach, vmax=reach)
    for y, share in zip(_number_stripes(tinted, len(shares)), shares, strict=True):
        tinted.text(1.05, y, f"{share:+.3f}", va="center", fontsize=10)
    scale(image, [plain, tinted], "share of the score")
    return drawn


def weights_figure(found: Stripes, crop: Crop) -> Figure | None:
    """None for a model without ISN."""
    if not found.weights:
        return None
    count = len(found.shares)
    drawn = figure(6.4, 3.9, "Each row shows where one stripe takes what it lacks from, and adds up to 100%.")
    person, *panels = drawn.subplots(1, 3, width_ratios=[1, 2.2, 2.2])
    show(person, unpack(crop.jpeg), "Stripes")
    _number_stripes(person, count)
    most, numbers = max(weights.max() for weights in found.weights.values()), range(1, count + 1)
    itself = np.eye(count, dtype=bool)
    for axes, (title, weights) in zip(panels, found.weights.items(), strict=True):
        axes.imshow(np.ma.masked_where(itself, weights), cmap="Blues", vmin=0, vmax=most)
        axes.set_title(title, fontsize=10)
        axes.set_xticks(range(count), numbers, fontsize=8)
        axes.set_yticks(range(count), numbers, fontsize=8)
        axes.set_xlabel("from stripe", fontsize=9)
        for row, column in np.argwhere(~itself):
            weight = weights[row, column]
            ink = {"color": "white" if weight > 0.6 * most else "black", "fontsize": min(9, 60 / count)}
            axes.text(column, row, f"{100 * weight:.0f}", ha="center", va="center", **ink)
    panels[0].set_ylabel("to stripe", fontsize=9)
    return drawn
