"""Figures of the infrared paper's parts: the intermediate modality, CBAM and the modality gap."""

from collections.abc import Sequence
from typing import TypeGuard

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from core.explain import inside
from core.explain.drawing import chart, figure, overlay, scale, show
from core.media.crops import Crop
from core.media.pictures import unpack
from core.models.base import Model
from core.models.joint_modality.model import JointModality

RGB = {"red": "#d62728", "green": "#2ca02c", "blue": "#1f77b4"}
MARKERS = {"colour": "o", "intermediate": "s", "infrared": "^"}


def is_infrared_model(model: Model) -> TypeGuard[JointModality]:
    return isinstance(model, JointModality)


def _over_a_chart(drawn: Figure) -> np.ndarray:
    """Room for a row of pictures, and for charts under it."""
    return drawn.subfigures(2, height_ratios=[2.2, 1], squeeze=False)[:, 0]


def intermediate_figure(model: JointModality, colour: Crop, infrared: Crop | None) -> Figure | None:
    """None for a model without a generator."""
    if model.network().generator is None:
        return None
    made = inside.generated(model, colour)
    drawn = figure(6.4, 5.4, "The generator mixes three colours into one channel, then spreads it over three.")
    top, bottom = _over_a_chart(drawn)
    panels = top.subplots(1, 3 + bool(infrared))
    show(panels[0], unpack(colour.jpeg), "Colour")
    single = show(panels[1], made.single, "Single channel", cmap="gray", vmin=0, vmax=max(made.single.max(), 1))
    show(panels[2], made.output.clip(0, 1), "Intermediate")
    if infrared:
        show(panels[3], unpack(infrared.jpeg), infrared.sensor.capitalize())
    scale(single, panels, "value of the single channel")
    titles = {"Learned weights, 3 to 1": made.squeeze, "Learned weights, 1 to 3": made.expand}
    for axes, (title, weights) in zip(bottom.subplots(1, 2), titles.items(), strict=True):
        axes.bar_label(axes.bar(list(RGB), weights, color=list(RGB.values())), fmt="%.2f", fontsize=9)
        axes.margins(y=0.3)
        chart(axes, title, "", "weight")
    return drawn


def attention_figure(model: JointModality, crop: Crop, opacity: float) -> Figure | None:
    """None for a model without CBAM."""
    if model.network().cbam is None:
        return None
    seen = inside.attention(model, crop)
    drawn = figure(6.4, 5.4, "CBAM multiplies stage 1's features by a weight for each channel and each place.")
    top, bottom = _over_a_chart(drawn)
    panels = top.subplots(1, 3)
    scale(
        overlay(panels[0], unpack(crop.jpeg), seen.spatial, "Spatial map", opacity, cmap="inferno"), panels[0], "weight"
    )
    for axes, title, features in zip(panels[1:], ("Before", "After"), (seen.before, seen.after), strict=True):
        scale(show(axes, features.mean(0), f"{title} CBAM", cmap="viridis"), axes, "mean feature")
    axes = bottom.subplots()
    axes.stairs(seen.channel, baseline=0.5, fill=True)  # one half is a sigmoid's neutral value
    axes.set_xlim(0, len(seen.channel))
    chart(axes, "Channel weights", "channel", "weight")
    return drawn


def gap_figure(model: JointModality, people: Sequence[Sequence[Crop]], chosen: Crop) -> Figure:
    """The people's vectors on their first two principal components, with the chosen picture among them."""
    crops = [crop for person in people for crop in person]
    who = np.array([i for i, person in enumerate(people) for _ in person])
    kinds = np.array([crop.modality for crop in crops])
    vectors, own = np.split(model.encode_image([*crops, chosen])[model.picture_space], [-1])
    if model.network().generator is not None:
        colour = np.flatnonzero(kinds == "colour")
        vectors = np.vstack([vectors, inside.intermediate_vectors(model, [crops[i] for i in colour])])
        who, kinds = np.append(who, who[colour]), np.append(kinds, ["intermediate"] * len(colour))
    centre = vectors.mean(0)
    _, spread, directions = np.linalg.svd(vectors - centre, full_matrices=False)
    x, y = np.einsum("kc,nc->kn", directions[:2], np.vstack([vectors, own]) - centre)

    drawn = figure(6.4, 3.7, f"{len(people)} rendered people, one hue each. A small gap keeps each hue together.")
    axes, keys = drawn.subplots(), []
    for kind in (kind for kind in MARKERS if kind in kinds):
        rows = np.flatnonzero(kinds == kind)
        axes.scatter(x[rows], y[rows], c=[f"C{i}" for i in who[rows]], marker=MARKERS[kind], alpha=0.8)
        keys.append(Line2D([], [], color="grey", marker=MARKERS[kind], linestyle="", label=kind))
    keys += axes.plot(x[-1], y[-1], "k*", markersize=13, fillstyle="none", label="this picture")
    axes.legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=9)
    shares = spread**2 / (spread**2).sum()
    chart(axes, "Search vectors", *(f"component {i + 1} ({shares[i]:.0%} of variance)" for i in range(2)))
    return drawn
