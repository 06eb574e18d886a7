"""Why a query and a hit matched: a map over each picture, from the model that matched them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from core.explain import inside
from core.explain.drawing import figure, overlay, scale, show
from core.media.crops import Crop
from core.media.pictures import unpack
from core.models.base import Model
from core.models.general.model import General
from core.models.joint_modality.model import JointModality
from core.zero_gpu import on_gpu

LEFT_OUT = "fall in the score", "Red places support the match: the score falls when pooling leaves them out."


@dataclass(frozen=True)
class Match:
    score: float
    maps: list[np.ndarray]  # over each picture, the query first
    unit: str
    caption: str


def match(model: Model, query: Crop, hit: Crop) -> Match | None:
    """None for a model that has no such map."""
    crops = query, hit
    vectors = [model.encode_image([crop])[str(model.picture_space)][0] for crop in crops]
    pairs, score = list(zip(crops, reversed(vectors), strict=True)), float((vectors[0] * vectors[1]).sum())
    if isinstance(model, JointModality):
        maps = [inside.score_shares(model, *pair) for pair in pairs]
        return Match(score, maps, "share of the score", "Red places raise the score; each map adds up to it.")
    if isinstance(model, General):
        return Match(score, [_left_out(model, model.picture_space, *pair) for pair in pairs], *LEFT_OUT)
    return None


def text_match(model: Model, description: str, crop: Crop) -> Match | None:
    """None for a model that has no such map. `esfe-isn` has stripes instead."""
    if not isinstance(model, General):
        return None
    vector = model.encode_text([description])[0]
    score = float((model.encode_image([crop])[model.text_space][0] * vector).sum())
    return Match(score, [_left_out(model, model.text_space, crop, vector)], *LEFT_OUT)


@on_gpu
def _left_out(model: General, space: str, crop: Crop, other: np.ndarray) -> np.ndarray:
    whole, without = model.siglip.embed_without_patches(unpack(crop.jpeg))  # (768,), (rows, columns, 768)
    features = np.vstack([whole, without.reshape(-1, len(whole))])
    vectors = model.correct(features, np.full(len(features), crop.modality == "infrared"))[space]
    scores = (vectors * other).sum(1)
    return (scores[0] - scores[1:]).reshape(without.shape[:2])


def match_figure(found: Match, crops: Mapping[str, Crop]) -> Figure:
    """`crops` are those of the maps, by their titles."""
    drawn = figure(6.4, 3.7, found.caption)
    drawn.suptitle(f"Score {found.score:.3f}", fontsize=11)
    panels = drawn.subplots(1, 2 * len(crops))
    reach = max(float(abs(values).max()) for values in found.maps) or 1
    for i, ((name, crop), values) in enumerate(zip(crops.items(), found.maps, strict=True)):
        picture = unpack(crop.jpeg)
        show(panels[2 * i], picture, name)
        image = overlay(panels[2 * i + 1], picture, values, "Its map", 0.65, cmap="RdBu_r", vmin=-reach, vmax=reach)
    scale(image, panels, found.unit)
    return drawn
