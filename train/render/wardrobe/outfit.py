"""What a body has been dressed in so far."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from train.render.body import Body
from train.render.geometry import IDENTITY, Array, Mesh, blob
from train.render.materials import Material
from train.render.parts import Part, cut
from train.render.wardrobe.skirts import Skirt


@dataclass(frozen=True)
class HatRim:
    """The plane in which a hat meets the head."""

    centre: Array
    turn: Array

    def height_above(self, points: Array) -> Array:
        return (points - self.centre) @ self.turn[:, 1]


@dataclass
class Outfit:
    body: Body
    bag_side: int
    upper_layer: Array  # the tights' vertices, pushed out to the outermost top
    lower_layer: Array  # the same for trousers
    covered: Array  # for each vertex of the skin, how far inside a garment's border it lies; negative where bare
    parts: list[Part] = field(default_factory=list)
    skirts: list[Skirt] = field(default_factory=list)
    collar_points: Array = field(default_factory=lambda: np.empty((0, 3)))  # what long hair must fall over
    top_hem: float = 1.0  # heights
    shoe_top: float = 0.0
    hat_rim: HatRim | None = None

    @classmethod
    def empty(cls, body: Body, bag_side: int) -> "Outfit":
        tights = body.tights.vertices
        return cls(body, bag_side, tights, tights, covered=np.full(len(body.skin.vertices), -1.0))

    def cover_skin(self, edges: Sequence[Array]) -> None:
        """Leave out the skin where all edges are positive: skin that is not drawn cannot poke through."""
        self.covered = np.maximum(self.covered, np.min(edges, axis=0))

    def wear_skirt(self, skirt: Skirt) -> None:
        self.skirts.append(skirt)
        self.cover_legs(down_to=skirt.hem + 0.14)

    def cover_legs(self, down_to: float) -> None:
        skin = self.body.skin
        height = skin.vertices[:, 1]
        self.cover_skin([height - down_to, 1.1 - height, 0.5 - skin.arm_share])

    def beneath(self, skirt: Skirt) -> Array:
        """The layer that a skirt has to clear."""
        if not skirt.continues_top:
            return self.lower_layer
        return np.where(self.upper_layer[:, 1:2] > self.top_hem, self.upper_layer, self.lower_layer)

    def attach(
        self,
        material: Material,
        mesh: Mesh,
        bone: str,
        centre: Array,
        turn: Array = IDENTITY,
        edges: Sequence[Array] = (),
    ) -> Part:
        """Add a rigid thing, modelled round the origin, that follows one bone."""
        placed = Mesh(mesh.vertices @ turn.T + centre, mesh.faces)
        weights = self.body.skeleton.weights(len(mesh.vertices), {bone: 1.0})
        part = cut(material, placed, weights, edges=edges, pattern_positions=mesh.vertices)
        self.parts.append(part)
        return part


def lump(half_size: Array, roundness: float) -> Mesh:
    """Something between a box (roundness 0) and an ellipsoid (1)."""
    vertices, faces = blob(roundness)
    return Mesh(vertices * half_size, faces)
