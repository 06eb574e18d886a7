"""A part is a piece of a figure in one material, such as a pair of jeans or the sole of a shoe."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from train.render.geometry import Array, Mesh, compact, vertex_normals
from train.render.materials import Material
from train.render.skeleton import blend, move_points, turn_vectors

EDGE_COUNT = 4
TEXTURE_WIDTH = 3 + EDGE_COUNT + 2


@dataclass(frozen=True)
class Part:
    material: Material
    vertices: Array
    normals: Array
    faces: Array
    weights: Array | None  # (vertex, bone); None for what no skeleton moves
    texture: Array  # (vertex, 9) for the shaders: pattern position, four edge distances, air gap, creasing

    def posed(self, matrices: Array) -> "Part":
        if self.weights is None:
            return self
        blended = blend(self.weights, matrices)
        return replace(self, vertices=move_points(self.vertices, blended), normals=turn_vectors(self.normals, blended))


def cut(
    material: Material,
    mesh: Mesh,
    weights: Array | None = None,
    *,
    edges: Sequence[Array] = (),
    pattern_positions: Array | None = None,
    air_gap: Array | float = 0.0,
    creasing: Array | float = 0.0,
) -> Part:
    """The piece of a mesh where all `edges` are positive.

    An edge is each vertex's signed distance to one border, such as a hem. The shader cuts along it pixel by pixel, so a
    border is smooth however coarse the mesh. `air_gap` is the distance to the skin, which cools cloth in thermal.
    """
    texture = np.ones((len(mesh.vertices), TEXTURE_WIDTH), dtype=np.float32)
    texture[:, :3] = mesh.vertices if pattern_positions is None else pattern_positions
    texture[:, -2] = air_gap
    texture[:, -1] = creasing
    faces = mesh.faces
    for column, edge in zip(range(3, 3 + EDGE_COUNT), edges, strict=False):
        texture[:, column] = edge
        faces = faces[(edge[faces] > 0).any(axis=1)]

    used, faces = compact(faces)
    vertices = mesh.vertices[used].astype(np.float32)
    normals = vertex_normals(vertices, faces).astype(np.float32)
    return Part(material, vertices, normals, faces, None if weights is None else weights[used], texture[used])
