"""Bones, and how they move vertices."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from train.render.geometry import Array, Y, Z, affine, rotation

LEFT, RIGHT = 1, -1  # the sign of x on that side
SIDES = (LEFT, RIGHT)
ARM_SPREAD = 40  # between arm and trunk in the stance that clothes are cut in

Joints = dict[str, Array]  # bone -> where it starts
Turns = dict[str, Array]  # bone -> its rotation about that point, relative to its parent


def sided(bone: str, side: int) -> str:
    return f"{bone}_l" if side == LEFT else f"{bone}_r"


def arm_frame(side: int) -> Array:
    """The rotation from a hanging arm to the arm of the cutting stance."""
    return rotation(Z, side * ARM_SPREAD)


def arm_direction(side: int) -> Array:
    return arm_frame(side) @ -Y


@dataclass(frozen=True)
class Skeleton:
    bones: list[str]  # parents before their children
    parents: dict[str, str]

    def matrices(self, joints: Joints, turns: Turns) -> Array:
        """The (bone, 3, 4) matrices of a pose."""
        moved = {"Root": np.eye(4)}
        for bone in self.bones:
            moved[bone] = moved[self.parents[bone]]
            if bone in turns:
                moved[bone] = moved[bone] @ affine(turns[bone], joints[bone] - turns[bone] @ joints[bone])
        return np.array([moved[bone][:3] for bone in self.bones], dtype=np.float32)

    def weights(self, count: int, shares: Mapping[str, Array | float]) -> Array:
        """The (vertex, bone) weights of `count` vertices that follow the named bones."""
        weights = np.zeros((count, len(self.bones)), dtype=np.float32)
        for bone, share in shares.items():
            weights[:, self.bones.index(bone)] = share
        return weights


def blend(weights: Array, matrices: Array) -> Array:
    """The (vertex, 3, 4) matrices of linear blend skinning."""
    return (weights @ matrices.reshape(-1, 12)).reshape(-1, 3, 4)


def turn_vectors(vectors: Array, blended: Array) -> Array:
    return np.einsum("nij,nj->ni", blended[:, :, :3], vectors.astype(np.float32, copy=False))


def move_points(points: Array, blended: Array) -> Array:
    return turn_vectors(points, blended) + blended[:, :, 3]
