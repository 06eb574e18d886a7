"""Skirts, and the lower halves of dresses and coats. They are hung anew in each pose, so that no leg pokes through."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from train.render.body import Body
from train.render.geometry import RING_ANGLES, Array, Mesh, drape, ramp, upright_tube, vector
from train.render.materials import Material
from train.render.parts import Part, cut
from train.render.skeleton import blend, move_points

TRUNK_AXIS = vector(0, 0, 0.03)  # a point on the vertical through the middle of the trunk
TUCKED_IN = 0.07  # how far a skirt runs up under the top
ROWS = 14


@dataclass(frozen=True)
class Skirt:
    material: Material
    waist: float  # heights
    hem: float
    flare: float
    ease: float  # the room left round the legs
    opening: float = 0.0  # half the width of the gap at the front
    continues_top: bool = False  # so it starts as wide as the top is

    def hang(self, body: Body, beneath: Array, matrices: Array, rng: Generator) -> Part:
        """The skirt round `beneath`, a layer of the tights' vertices, once the bone matrices have posed that."""
        tights = body.tights
        is_leg = (tights.arm_share < 0.1) & (tights.landmarks[:, 1] < 1.06) & (tights.landmarks[:, 1] > 0.2)
        legs = move_points(beneath[is_leg], blend(tights.weights[is_leg], matrices))
        heights = np.linspace(self.waist, self.hem, ROWS)
        radii = drape(legs - TRUNK_AXIS, heights, slope=0.04) + self._room(self.waist - heights, rng)

        vertices, faces = upright_tube(radii, heights)
        # The pattern is laid out on a straight tube, so that it does not slide as the legs move.
        flat = upright_tube(np.tile(radii[2], (ROWS, 1)), heights).vertices + TRUNK_AXIS
        x, y, z = flat.T
        front = np.where(z > TRUNK_AXIS[2], abs(x) - self.opening, 1) if self.opening else np.ones_like(x)
        return cut(
            self.material,
            Mesh(vertices + TRUNK_AXIS, faces),
            edges=[y - self.hem + 1e-4, front],
            pattern_positions=flat,
            air_gap=0.015 + (self.waist - y) * 0.05,
        )

    def _room(self, fall: Array, rng: Generator) -> Array:
        """The radii (row, angle) to add: tucked in under the top, then easing out into folds."""
        fall = fall[:, None]
        phase, drift = rng.uniform(0, 2 * np.pi, 2)
        folds = 1 + np.sin(RING_ANGLES * 9 + phase + 2 * np.sin(RING_ANGLES * 2 + drift))
        spread = self.flare * 0.45 + folds * (0.014 + self.flare * 0.11)
        return -0.008 + self.ease * ramp(fall, 0.03, 0.16) + (fall - TUCKED_IN).clip(min=0) * spread
