"""The cut of each kind of top, and its collar or hood."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from train.render.geometry import RING, Array, X, hoop, outline, ramp, rotation, upright_tube, vector
from train.render.materials import Material
from train.render.wardrobe.outfit import Outfit, lump

Range = tuple[float, float]


def _collar(outfit: Outfit, material: Material, ease: float) -> list[Array]:
    """A band that stands round the neck, folds down over the shoulders and parts at the throat."""
    skin = outfit.body.skin
    centre = outfit.body.joints["neck_01"] + vector(0, 0.006, 0.02)
    tilt = rotation(X, 27)
    points = (skin.vertices - centre) @ tilt
    is_neck = (abs(points[:, 1] - 0.008) < 0.01) & (np.linalg.norm(points, axis=1) < 0.085)
    heights = np.array([-0.02, 0.014, 0.018, 0.01, -0.034])
    room = np.array([0.0, 0.002, 0.006, 0.012, 0.022 + ease])
    closer_at_nape = 1 - 0.7 * ramp(RING[:, 2], 0.2, -0.9)
    band = upright_tube(outline(points[is_neck]) + room[:, None] * closer_at_nape, heights)
    x, y, z = band.vertices.T
    parted = np.where(z > 0, abs(x) - 0.018 + 0.4 * y, 1)
    return [outfit.attach(material, band, "spine_03", centre, tilt, [parted]).vertices]


def _hood(outfit: Outfit, material: Material, ease: float) -> list[Array]:
    neck = outfit.body.joints["neck_01"]
    rim = hoop(0.052 + ease, 0.062 + ease, thickness=0.018, height=0.024)
    pouch = lump(vector(0.1, 0.095, 0.042), roundness=0.9)
    return [
        outfit.attach(material, rim, "spine_03", neck + vector(0, -0.02, 0.018), rotation(X, 28)).vertices,
        outfit.attach(material, pouch, "spine_03", neck + vector(0, -0.055, -0.077), rotation(X, 22)).vertices,
    ]


@dataclass(frozen=True)
class Tail:
    """The part of a long garment below the waist."""

    hem: Range
    flare: Range
    ease: float


@dataclass(frozen=True)
class TopCut:
    ease: float  # between cloth and body
    warmth: float  # in thermal: 0 is the air, 1 the warmest that cloth gets
    taper: Range = (0.0, 0.08)  # how closely it follows the body below the chest
    neckwear: Callable[[Outfit, Material, float], list[Array]] | None = None  # returns the vertices that it added
    tail: Tail | None = None
    details: Mapping[str, float] = field(default_factory=dict)  # a switch of surfaces/top.glsl -> its chance
    opening: Range = (0.035, 0.07)  # half the width of the gap, when it is worn open
    lower_hem: float = 0
    gloss: float = 0  # at least


TOP_CUTS = {
    "t-shirt": TopCut(ease=0.014, warmth=0.8),
    "shirt": TopCut(ease=0.014, warmth=0.74, neckwear=_collar, details={"buttoned": 1}),
    "hoodie": TopCut(ease=0.02, warmth=0.6, neckwear=_hood, details={"pouch": 1}),
    "jacket": TopCut(ease=0.022, warmth=0.52, neckwear=_collar, details={"pockets": 1, "quilted": 0.3}),
    "coat": TopCut(
        ease=0.022,
        warmth=0.44,
        neckwear=_collar,
        tail=Tail(hem=(0.42, 0.54), flare=(0.01, 0.06), ease=0.028),
        details={"pockets": 1},
    ),
    "dress": TopCut(
        ease=0.009, warmth=0.72, taper=(0.3, 0.4), tail=Tail(hem=(0.38, 0.54), flare=(0.03, 0.18), ease=0.016)
    ),
    "short dress": TopCut(0.009, 0.72, taper=(0.2, 0.4), tail=Tail((0.56, 0.66), (0.0, 0.22), 0.014)),
    "long dress": TopCut(0.009, 0.7, taper=(0.3, 0.4), tail=Tail((0.12, 0.25), (0.02, 0.1), 0.016)),
    "polo": TopCut(0.013, 0.78, neckwear=_collar, details={"placket": 1}),
    "tank top": TopCut(0.009, 0.86, taper=(0.1, 0.3)),
    "sweater": TopCut(0.018, 0.62, taper=(0.05, 0.2), details={"knitted": 1}),
    "cardigan": TopCut(0.018, 0.6, details={"knitted": 1}, opening=(0.05, 0.09), lower_hem=0.03),
    "track jacket": TopCut(0.02, 0.55, neckwear=_collar, details={"side_stripes": 1}, gloss=0.12),
    "denim jacket": TopCut(0.02, 0.55, neckwear=_collar, details={"faded": 1, "pockets": 1}, lower_hem=-0.025),
    "leather jacket": TopCut(0.019, 0.5, (0.1, 0.2), _collar, details={"pockets": 1}, lower_hem=-0.02, gloss=0.55),
    "blazer": TopCut(0.02, 0.52, (0.1, 0.2), _collar, details={"pockets": 1}, opening=(0.03, 0.05), lower_hem=0.04),
    "vest": TopCut(0.024, 0.4, details={"puffed": 0.6, "pockets": 1}),
    "safety vest": TopCut(0.02, 0.5, opening=(0.015, 0.03), lower_hem=0.02),
    "puffer": TopCut(0.036, 0.3, neckwear=_hood, details={"puffed": 1}, lower_hem=0.02, gloss=0.2),
    "long puffer": TopCut(
        0.032, 0.28, neckwear=_hood, tail=Tail((0.42, 0.58), (0, 0.02), 0.034), details={"puffed": 1}, gloss=0.2
    ),
    "parka": TopCut(0.028, 0.36, neckwear=_hood, tail=Tail((0.62, 0.72), (0, 0.04), 0.03), details={"pockets": 1}),
}
