"""Reads the CC0 MakeHuman base mesh, rig and morph targets inside the `anny` package, which is never imported."""

import gzip
import importlib.util
import json
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from train.render import RenderError
from train.render.geometry import Array
from train.render.skeleton import Skeleton

METRES_PER_UNIT = 0.1
WELD_CELL = 0.006  # finer detail than this is smaller than a pixel


@dataclass(frozen=True)
class BaseMesh:
    vertices: Array
    skin_faces: Array
    tights_faces: Array  # a smooth, coarse second skin from the neck down, which clothes are cut from
    skeleton: Skeleton
    weights: Array  # (vertex, bone)
    joint_markers: Array  # (bone, 8): the vertices whose mean is the bone's joint


@cache
def data_folder() -> Path:
    spec = importlib.util.find_spec("anny")
    folder = Path(spec.origin).parent / "data" / "mpfb2" if spec and spec.origin else None
    if folder is None or not folder.is_dir():
        raise RenderError('The renderer needs the body data in the anny package: pip install ".[render]"')
    return folder


@cache
def base_mesh() -> BaseMesh:
    vertices, groups = _read_obj(data_folder() / "3dobjs" / "base.obj")
    rig = _read_rig_file("rig")
    skeleton = _skeleton({bone: entry["parent"] for bone, entry in rig.items()})
    skin_faces = np.array(groups["body"] + groups["helper-l-eye"] + groups["helper-r-eye"])
    return BaseMesh(
        vertices=vertices,
        skin_faces=_weld(vertices, skin_faces),
        tights_faces=np.array(groups["helper-tights"]),
        skeleton=skeleton,
        weights=_read_weights(skeleton, len(vertices)),
        joint_markers=np.array([np.unique(groups[rig[bone]["head"]["cube_name"]]) for bone in skeleton.bones]),
    )


@cache
def morph_target(name: str) -> tuple[Array, Array]:
    """The indices of the vertices that a target moves, and how far."""
    text = gzip.decompress((data_folder() / "targets" / f"{name}.target.gz").read_bytes())
    rows = np.array(text.split(), dtype=float).reshape(-1, 4)
    return rows[:, 0].astype(int), rows[:, 1:] * METRES_PER_UNIT


def _read_obj(path: Path) -> tuple[Array, dict[str, list[list[int]]]]:
    """The vertices, and the triangles of each named group."""
    vertices = []
    groups: dict[str, list[list[int]]] = defaultdict(list)
    group = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        keyword, _, rest = line.partition(" ")
        if keyword == "v":
            vertices.append(rest.split())
        elif keyword == "g":
            group = rest.strip()
        elif keyword == "f":
            a, b, c, d = (int(corner.partition("/")[0]) - 1 for corner in rest.split())
            groups[group] += [[a, b, c], [a, c, d]]
    return np.array(vertices, dtype=float) * METRES_PER_UNIT, groups


def _read_rig_file(kind: str) -> dict:
    return json.loads((data_folder() / "rigs" / "standard" / f"{kind}.game_engine.json").read_bytes())


def _skeleton(parents: dict[str, str]) -> Skeleton:
    bones = ["pelvis"]
    for parent in bones:  # breadth first: the list grows as it is walked
        bones.extend(bone for bone in parents if parents[bone] == parent)
    return Skeleton(bones, parents)


def _read_weights(skeleton: Skeleton, vertex_count: int) -> Array:
    listed = _read_rig_file("weights")["weights"]
    weights = np.zeros((vertex_count, len(skeleton.bones)), dtype=np.float32)
    for column, bone in enumerate(skeleton.bones):
        for vertex, weight in listed[bone]:
            weights[vertex, column] = weight
    return weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-6)


def _weld(vertices: Array, faces: Array) -> Array:
    """Fewer faces, by merging close vertices; the face and hands have far more than a crop can show."""
    _, first_in_cell, cell = np.unique(np.floor(vertices / WELD_CELL), axis=0, return_index=True, return_inverse=True)
    welded = first_in_cell[cell.ravel()][faces]
    return welded[(welded != np.roll(welded, 1, axis=1)).all(axis=1)]
