"""Loosens the tights into cloth that rests on the shoulders, hangs from the chest and forms tubes round the limbs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.ndimage import map_coordinates

from train.render.body import Body
from train.render.geometry import RING, Array, Mesh, X, Y, Z, bump, drape, ramp, unit
from train.render.materials import Material
from train.render.parts import Part, cut
from train.render.skeleton import LEFT, arm_frame
from train.render.wardrobe.skirts import TRUNK_AXIS

CHEST_HEIGHT = 1.3
CROTCH_HEIGHT = 0.72
DRAPE_STEP = 0.01


@dataclass(frozen=True)
class Cloth:
    """The whole tights, loosened; a garment is cut out of it."""

    body: Body
    vertices: Array
    pattern_positions: Array
    creasing: Array

    def cut_out(self, material: Material, edges: Sequence[Array]) -> Part:
        tights = self.body.tights
        return cut(
            material,
            Mesh(self.vertices, tights.faces),
            tights.weights,
            edges=edges,
            pattern_positions=self.pattern_positions,
            air_gap=np.linalg.norm(self.vertices - tights.vertices, axis=1),
            creasing=self.creasing,
        )


def upper_cloth(body: Body, rng: Generator, *, ease: float, taper: float, sleeve: float, cuff: float) -> Cloth:
    """Cloth `ease` from the body, which falls inwards by at most `taper`; `sleeve` and `cuff` are radii."""
    tights = body.tights
    height = tights.landmarks[:, 1]
    arm = tights.arm_share
    along = body.down_the_arm(tights.vertices)

    lift = ease * (1 - 0.7 * ramp(height, 1.22, 1.37))  # its weight presses it onto the shoulders
    vertices = _hang_from_chest(body, tights.vertices + tights.normals * lift[:, None], taper)

    mirror = _mirror(vertices)
    shoulder = body.joints["upperarm_l"]
    hanging = (vertices * mirror - shoulder) @ arm_frame(LEFT)  # as if the arm hung straight down
    arm_axis = ((hanging * Y) @ arm_frame(LEFT).T + shoulder) * mirror
    radius = sleeve + (cuff - sleeve) * ramp(along, 0.1, 0.46)
    share = ramp(arm, 0.5, 1) * ramp(along, 0.04, 0.16)

    # Patterns are laid out with the arms hanging, so that stripes run round a sleeve.
    pattern_positions = vertices + ((hanging + shoulder + X * 0.03) * mirror - vertices) * arm[:, None]
    creasing = arm * (0.5 + 0.7 * bump(along, 0.25, 0.08)) + (1 - arm) * (0.15 + 0.5 * ramp(height, 1.15, 0.85))
    vertices = _widen(vertices, arm_axis, radius, share)
    away_from_hem = ramp(height, 0.93, 1.03)  # a wrinkle there would let the trousers through
    return Cloth(body, vertices + _wrinkles(body, creasing * away_from_hem, rng), pattern_positions, creasing)


def lower_cloth(body: Body, rng: Generator, *, thigh: float, ankle: float) -> Cloth:
    """Trouser legs with these radii."""
    tights = body.tights
    height = tights.landmarks[:, 1]
    ease = 0.003 + 0.009 * ramp(height, 0.84, 0.72)  # close only at the waist, where a top has to fit over it
    snug = tights.vertices + tights.normals * ease[:, None]

    leg = np.array([body.joints[bone] for bone in ("foot_l", "calf_l", "thigh_l")])
    leg_axis = np.stack([np.interp(snug[:, 1], leg[:, 1], axis) for axis in leg.T], axis=1) * _mirror(snug)
    leg_axis[:, 1] = snug[:, 1]
    radius = thigh + (ankle - thigh) * ramp(height, 0.8, 0.05)
    vertices = _widen(snug, leg_axis, radius, share=ramp(height, 0.78, 0.6))

    at_ankle, at_knee, at_hip = (bump(height, centre, 0.08) for centre in (0.14, 0.45, 0.76))
    creasing = 0.35 + 0.8 * at_ankle + 0.6 * at_knee + 0.4 * at_hip
    return Cloth(body, vertices + _wrinkles(body, creasing * ramp(height, 0.82, 0.72), rng), snug, creasing)


def _mirror(points: Array) -> Array:
    """Factors that take each point to the left half of the body, and back."""
    return np.where(points * X < 0, -1, 1)


def _hang_from_chest(body: Body, vertices: Array, taper: float) -> Array:
    """Push the trunk out to where cloth would hang, bridging the hollows of the body."""
    tights = body.tights
    heights = np.arange(CHEST_HEIGHT, CROTCH_HEIGHT, -DRAPE_STEP)
    radii = drape(vertices[tights.arm_share < 0.2] - TRUNK_AXIS, heights, taper)

    outward = (vertices - TRUNK_AXIS) * (X + Z)
    row = (CHEST_HEIGHT - vertices[:, 1]) / DRAPE_STEP
    column = (np.arctan2(outward[:, 0], outward[:, 2]) / (2 * np.pi) + 0.5) * len(RING)
    wanted = map_coordinates(np.hstack([radii, radii[:, :1]]), [row, column], order=1, mode="nearest")

    height = tights.landmarks[:, 1]
    share = ramp(height, CHEST_HEIGHT + 0.02, 1.22) * ramp(tights.arm_share, 0.4, 0.05) * (height > CROTCH_HEIGHT)
    return _widen(vertices, vertices - outward, wanted, share)


def _widen(vertices: Array, axis: Array, radius: Array, share: Array) -> Array:
    """Move each vertex a share of the way out to `radius` from its point on an axis; never inwards."""
    outward = vertices - axis
    shortfall = (radius - np.linalg.norm(outward, axis=1)).clip(min=0)
    return vertices + unit(outward) * (shortfall * share)[:, None]


def _wrinkles(body: Body, strength: Array, rng: Generator) -> Array:
    """Offsets from a few crossing waves, mostly level ones."""
    waves = rng.normal(size=(3, 5)) * np.array([[22], [38], [22]])
    depth = np.sin(body.tights.vertices @ waves).sum(axis=1) * 0.0016 * strength
    return body.tights.normals * depth[:, None]
