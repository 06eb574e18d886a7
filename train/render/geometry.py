"""Vectors, rotations and simple meshes."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Array = np.ndarray

X, Y, Z = np.eye(3)
IDENTITY = np.eye(3)

RING_ANGLES = np.linspace(-np.pi, np.pi, 48, endpoint=False)  # radians round the vertical; 0 is forward
RING = np.stack([np.sin(RING_ANGLES), np.zeros_like(RING_ANGLES), np.cos(RING_ANGLES)], axis=1)


class Mesh(NamedTuple):
    vertices: Array  # (V, 3)
    faces: Array  # (F, 3), anticlockwise seen from outside


def vector(x: float, y: float, z: float) -> Array:
    return np.array([x, y, z], dtype=float)


def unit(vectors: Array) -> Array:
    return vectors / (np.sqrt((vectors * vectors).sum(-1, keepdims=True)) + 1e-12)


def ramp(x: Array, zero_at: float, one_at: float) -> Array:
    """A smooth step from 0 to 1, in either direction."""
    t = np.clip((x - zero_at) / (one_at - zero_at), 0, 1)
    return t * t * (3 - 2 * t)


def bump(x: Array, centre: float, width: float) -> Array:
    """A bell curve that peaks at 1."""
    return np.exp(-(((x - centre) / width) ** 2))


def rotation(axis: Array, degrees: float) -> Array:
    """The 3x3 rotation about a unit axis, by Rodrigues' formula."""
    x, y, z = axis.tolist()
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    angle = math.radians(degrees)
    return IDENTITY + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross


def angle_between(a: Array, b: Array) -> float:
    return math.degrees(math.acos(np.clip(unit(a) @ unit(b), -1, 1)))


def aim(start: Array, goal: Array, share: float = 1) -> Array:
    """The shortest rotation from one direction to another, or a share of it."""
    return rotation(unit(np.cross(start, goal)), share * angle_between(start, goal))


def affine(matrix: Array, shift: ArrayLike = (0, 0, 0)) -> Array:
    """The 4x4 matrix that applies a 3x3 one and then shifts."""
    result = np.eye(4)
    result[:3, :3] = matrix
    result[:3, 3] = shift
    return result


def vertex_normals(vertices: Array, faces: Array) -> Array:
    a, b, c = vertices[faces.T]
    face_normals = np.cross(b - a, c - a)  # their lengths weigh them by area
    sums = [np.bincount(faces.ravel(), np.repeat(axis, 3), len(vertices)) for axis in face_normals.T]
    return unit(np.stack(sums, axis=1))


def compact(faces: Array) -> tuple[Array, Array]:
    """The indices of the vertices that the faces use, and the faces renumbered to match."""
    is_used = np.bincount(faces.ravel()) > 0
    return np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[faces]


def sheet(grid: Array) -> Mesh:
    """The surface through a grid of points (row, column, 3)."""
    return Mesh(grid.reshape(-1, 3), _grid_faces(_grid_indices(grid)))


def tube(rings: Array) -> Mesh:
    """The surface through closed rings (row, angle, 3), whose rows run downwards."""
    indices = _grid_indices(rings)
    return Mesh(rings.reshape(-1, 3), _grid_faces(np.hstack([indices, indices[:, :1]])))


def _grid_indices(grid: Array) -> Array:
    return np.arange(grid.size // 3).reshape(grid.shape[:2])


def _grid_faces(indices: Array) -> Array:
    top_left, top_right = indices[:-1, :-1], indices[:-1, 1:]
    bottom_left, bottom_right = indices[1:, :-1], indices[1:, 1:]
    corners = [top_left, bottom_left, bottom_right, top_left, bottom_right, top_right]
    return np.stack(corners, axis=-1).reshape(-1, 3)


def upright_tube(radii: Array, heights: Array) -> Mesh:
    """A tube round the vertical axis, from radii (row, angle) and the height of each row."""
    return tube(radii[..., None] * RING + heights[:, None, None] * Y)


@cache
def blob(roundness: float) -> Mesh:
    """A unit superellipsoid: roundness 1 is a ball and 0 a box."""
    rings = np.array([np.sin(t) * RING[::2] + np.cos(t) * Y for t in np.linspace(0, np.pi, 13)]).round(6)
    return tube(np.sign(rings) * abs(rings) ** roundness)


def hoop(half_width: float, half_depth: float, thickness: float, height: float) -> Mesh:
    """A level oval ring; `thickness` and `height` are the radii of its cross-section."""
    around = RING[::3]
    middle = around * vector(half_width, 0, half_depth)
    turns = np.linspace(0, 2 * np.pi, 7)
    return tube(np.array([middle + around * np.sin(t) * thickness + Y * np.cos(t) * height for t in turns]))


def placed(mesh: Mesh, centre: Array, turn: Array = IDENTITY) -> Mesh:
    return Mesh(mesh.vertices @ turn.T + centre, mesh.faces)


def rod(start: Array, end: Array, radius: float) -> Mesh:
    length = float(np.linalg.norm(end - start))
    rings = [RING[::6] * width + Y * height for width, height in ((0, length), (radius, length), (radius, 0), (0, 0))]
    return placed(tube(np.array(rings)), start, aim(Y, end - start + Z * 1e-6))  # straight down has no shortest turn


def join(meshes: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)])
    faces = [mesh.faces + start for mesh, start in zip(meshes, starts, strict=False)]
    return Mesh(np.concatenate([mesh.vertices for mesh in meshes]), np.concatenate(faces))


def outline(points: Array) -> Array:
    """The radius, at each ring angle, of a string pulled tight round points seen from above."""
    return _radii_within((points @ RING.T).max(axis=0))


def drape(points: Array, heights: Array, slope: float, band: float = 0.03) -> Array:
    """Radii (row, angle) of cloth hung round points, at evenly falling heights.

    Each row clears the points within `band` of its height, and falls inwards by at most `slope`.
    """
    reaches = points @ RING.T
    inward_step = slope * (heights[0] - heights[1])
    rows = [np.zeros(len(RING))]
    for height in heights:
        reach = reaches[abs(points[:, 1] - height) < band].max(axis=0, initial=0.002)
        rows.append(np.maximum(reach, rows[-1] - inward_step))
    return _radii_within(np.array(rows[1:]))


def _radii_within(reaches: Array) -> Array:
    """Radii of the convex shape that reaches no further than `reaches` in each ring direction."""
    return (reaches[..., None, :] / np.maximum(RING @ RING.T, 1e-4)).min(axis=-1)
