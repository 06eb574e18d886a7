"""What a body has been dressed in so far."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from train.render.body import Body
from train.render.geometry import IDENTITY, Array, Mesh, blob, placed, vertex_normals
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
        weights = self.body.skeleton.weights(len(mesh.vertices), {bone: 1.0})
        part = cut(material, placed(mesh, centre, turn), weights, edges=edges, pattern_positions=mesh.vertices)
        self.parts.append(part)
        return part

    def on_trunk(self, low: float, high: float) -> Array:
        """The points of the outermost top between two heights, without the sleeves."""
        height = self.body.tights.landmarks[:, 1]
        return self.upper_layer[(self.body.tights.arm_share < 0.45) & (height > low) & (height < high)]

    def lay_on_top(self, material: Material, edges: Sequence[Array]) -> None:
        """Add a strap or a bib that lies on the top. The edges are of the tights' vertices."""
        tights = self.body.tights
        lifted = self.upper_layer + vertex_normals(self.upper_layer, tights.faces) * 0.006
        self.parts.append(cut(material, Mesh(lifted, tights.faces), tights.weights, edges=edges))

    def strap(self, material: Material, offset: Array, half_width: float, lowest: float) -> None:
        """A band lying on the top, along the line where `offset` is 0."""
        tights = self.body.tights
        edges = [half_width - offset, half_width + offset, tights.landmarks[:, 1] - lowest, 0.6 - tights.arm_share]
        self.lay_on_top(material.as_trim(), edges)

    def lay_on_skin(self, material: Material, edges: Sequence[Array], lift: float = 0.003) -> None:
        """Add a glove or a sock, where the skin is still bare. The edges are of the skin's vertices."""
        skin = self.body.skin
        lifted = Mesh(skin.vertices + skin.normals * lift, skin.faces)
        self.parts.append(cut(material, lifted, skin.weights, edges=[*edges, -self.covered]))


def lump(half_size: Array, roundness: float) -> Mesh:
    """Something between a box (roundness 0) and an ellipsoid (1)."""
    vertices, faces = blob(roundness)
    return Mesh(vertices * half_size, faces)
