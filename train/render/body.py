"""One person's body, in the stance that clothes are cut in: legs upright, arms straight and spread.

Every body is `STANDARD_HEIGHT` tall until it is posed, so one set of measurements serves all of them.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from train.render import makehuman
from train.render.chance import stream
from train.render.geometry import IDENTITY, Array, Y, aim, compact, rotation, unit, vertex_normals
from train.render.morphs import FAT, Morphs, build_morphs, face_morphs
from train.render.person import Person
from train.render.skeleton import SIDES, Joints, Skeleton, Turns, arm_direction, blend, move_points, sided

STANDARD_HEIGHT = 1.666
FINGERS = ("index", "middle", "ring", "pinky")
ARM_BONES = ("upperarm", "lowerarm", "hand", "thumb", *FINGERS)
EXTREMITY_SCALE = 0.93  # MakeHuman's hands and feet are on the large side


@dataclass(frozen=True)
class Shell:
    """A surface that moves with the skeleton: the skin, or the tights that clothes are cut from."""

    vertices: Array
    normals: Array
    faces: Array
    weights: Array  # (vertex, bone)
    landmarks: Array  # where each vertex lies on the unmorphed body, so that an eye is at one place on everybody
    arm_share: Array  # 0 on the trunk, 1 on an arm


@dataclass(frozen=True)
class Body:
    skin: Shell
    tights: Shell
    skeleton: Skeleton
    joints: Joints
    fat: float  # about -1 for slim to 1 for heavy

    @property
    def arm_length(self) -> float:
        return float(np.linalg.norm(self.joints["hand_l"] - self.joints["upperarm_l"]))

    @property
    def hip_height(self) -> float:
        return float(self.joints["thigh_l"][1])

    @property
    def skull(self) -> Array:
        """The skin's vertices above the ears."""
        return self.skin.vertices[self.skin.landmarks[:, 1] > 1.572]

    def down_the_arm(self, points: Array) -> Array:
        """How far past the nearer shoulder each point lies, in the direction of the arm."""
        on_the_left = np.column_stack([abs(points[:, 0]), points[:, 1:]])
        return (on_the_left - self.joints["upperarm_l"]) @ arm_direction(1)


def shape_body(person: Person) -> Body:
    rng = stream(person.number, "body")
    fat = FAT[person.build] + rng.uniform(-0.25, 0.25)
    vertices, joints = _stand(build_morphs(person, fat, rng) | face_morphs(rng))
    base = makehuman.base_mesh()
    return Body(_shell(vertices, base.skin_faces), _shell(vertices, base.tights_faces), base.skeleton, joints, fat)


def _shell(all_vertices: Array, all_faces: Array) -> Shell:
    base = makehuman.base_mesh()
    used, faces = compact(all_faces)
    vertices = all_vertices[used]
    weights = base.weights[used]
    arm_share = weights[:, [bone.startswith(ARM_BONES) for bone in base.skeleton.bones]].sum(axis=1)
    return Shell(vertices, vertex_normals(vertices, faces), faces, weights, _landmarks()[used], arm_share)


@cache
def _landmarks() -> Array:
    vertices, _ = _stand({})
    return vertices


def _stand(morphs: Morphs) -> tuple[Array, Joints]:
    """All vertices and joints of a morphed body in the cutting stance, its soles at height 0."""
    base = makehuman.base_mesh()
    vertices = base.vertices.copy()
    for name, weight in morphs.items():
        moved, offsets = makehuman.morph_target(name)
        vertices[moved] += offsets * weight
    vertices *= STANDARD_HEIGHT / np.ptp(vertices[base.skin_faces, 1])

    bones = base.skeleton.bones
    joints = dict(zip(bones, vertices[base.joint_markers].mean(axis=1), strict=True))
    matrices = base.skeleton.matrices(joints, _cutting_stance(joints))
    vertices = move_points(vertices, blend(base.weights, matrices))
    joint_positions = move_points(np.array(list(joints.values())), matrices)
    sole = Y * vertices[base.skin_faces, 1].min()
    return vertices - sole, dict(zip(bones, joint_positions - sole, strict=True))


def _cutting_stance(joints: Joints) -> Turns:
    turns: Turns = {}
    for side in SIDES:
        suffix = sided("", side)
        own = {bone.removesuffix(suffix): at for bone, at in joints.items() if bone.endswith(suffix)}
        limbs = _straight_limbs(own, side) | _relaxed_hand(own, side)
        turns |= {bone + suffix: turn for bone, turn in limbs.items()}
    return turns


def _straight_limbs(joints: Joints, side: int) -> Turns:
    leg = aim(joints["foot"] - joints["thigh"], -Y)
    arm = aim(joints["lowerarm"] - joints["upperarm"], arm_direction(side))
    return {
        "thigh": leg,
        "foot": leg.T * EXTREMITY_SCALE,
        "upperarm": arm,
        "lowerarm": aim(joints["hand"] - joints["lowerarm"], arm.T @ arm_direction(side)),
        "hand": IDENTITY * EXTREMITY_SCALE,
    }


def _relaxed_hand(joints: Joints, side: int) -> Turns:
    """Fingers together and slightly curled."""
    middle = joints["middle_02"] - joints["middle_01"]
    curl = rotation(unit(joints["index_01"] - joints["pinky_01"]), -side * 16)
    turns = {"thumb_01": aim(joints["thumb_03"] - joints["thumb_01"], middle, share=0.5)}
    for finger in FINGERS:
        turns[f"{finger}_01"] = curl @ aim(joints[f"{finger}_02"] - joints[f"{finger}_01"], middle)
        turns[f"{finger}_02"] = curl
        turns[f"{finger}_03"] = curl
    return turns
