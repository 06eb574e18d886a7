"""Poses a figure: walking or standing, with the arms swinging, at the pockets or busy with a phone."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from train.render.body import STANDARD_HEIGHT, Body
from train.render.chance import one_of, pick
from train.render.figure import Figure
from train.render.geometry import IDENTITY, Array, Mesh, X, Y, Z, angle_between, rotation, unit, vector
from train.render.materials import Surface, fabric
from train.render.parts import Part, cut
from train.render.skeleton import LEFT, SIDES, Turns, arm_frame, sided
from train.render.wardrobe.bags import CARRIED_AT_THE_SIDE
from train.render.wardrobe.outfit import lump

# Joint angles at each tenth of the gait cycle, from the moment that the heel lands.
HIP_ANGLES = (25, 22, 12, 2, -8, -16, -10, 8, 22, 27)
KNEE_ANGLES = (4, 15, 12, 6, 4, 12, 38, 58, 46, 14)
ANKLE_ANGLES = (0, -5, 2, 6, 10, 6, -16, -8, 0, 1)

CHANCE_OF_STANDING = 0.2
GESTURES = {"none": 13, "reading a phone": 3, "on a call": 2, "hands at pockets": 2}
SHOULDER_DROP = 7  # MakeHuman's shoulders are raised along with its spread arms


def pose(figure: Figure, rng: Generator) -> list[Part]:
    """The figure's parts at a random moment, at the person's true height and with the feet on the ground."""
    outfit = figure.outfit
    body = outfit.body
    phase = rng.random()
    stride = 0 if rng.random() < CHANCE_OF_STANDING else figure.stride * rng.uniform(0.85, 1.1)

    turns = _trunk(phase, stride, rng)
    turns |= _walking_legs(phase, stride) if stride else _standing_legs(rng)
    turns |= _swinging_arms(figure, phase, stride, rng)
    gesture, held = _gesture(figure, rng)
    matrices = body.skeleton.matrices(body.joints, turns | gesture)

    parts = [part.posed(matrices) for part in outfit.parts + held]
    parts += [skirt.hang(body, outfit.beneath(skirt), matrices, rng) for skirt in outfit.skirts]
    floor = Y * min(part.vertices[:, 1].min() for part in parts)
    scale = figure.person.height / STANDARD_HEIGHT
    return [replace(part, vertices=(part.vertices - floor) * scale) for part in parts]


def _trunk(phase: float, stride: float, rng: Generator) -> Turns:
    return {
        "spine_01": rotation(X, rng.uniform(-1, 4)) @ rotation(Z, rng.uniform(-2, 2)),
        "spine_02": rotation(Y, 6 * stride * np.cos(2 * np.pi * phase)),
        "neck_01": rotation(X, rng.uniform(-5, 6)),
        "head": rotation(Y, rng.normal(0, 13)) @ rotation(X, rng.normal(-3, 5)),
        **{sided("clavicle", side): rotation(Z, -side * SHOULDER_DROP) for side in SIDES},
    }


def _own_phase(phase: float, side: int) -> float:
    return phase if side == LEFT else phase + 0.5


def _walking_legs(phase: float, stride: float) -> Turns:
    tenths = np.arange(10) / 10
    turns: Turns = {}
    for side in SIDES:
        hip, knee, ankle = (
            stride * float(np.interp(_own_phase(phase, side), tenths, angles, period=1))
            for angles in (HIP_ANGLES, KNEE_ANGLES, ANKLE_ANGLES)
        )
        turns |= _leg(side, hip=hip, knee=knee, ankle=ankle, apart=-1.5, toes_out=5)
    return turns


def _standing_legs(rng: Generator) -> Turns:
    """The weight on one leg, and the other more or less at ease."""
    side = one_of(rng, *SIDES)
    ease = rng.random()
    bearing = _leg(side, hip=0, knee=1, ankle=1, apart=rng.uniform(-2, 0), toes_out=rng.uniform(4, 12))
    resting = _leg(-side, hip=10 * ease, knee=12 * ease, ankle=2 * ease, apart=3 * ease, toes_out=8 + 14 * ease)
    return bearing | resting


def _leg(side: int, *, hip: float, knee: float, ankle: float, apart: float, toes_out: float) -> Turns:
    return {
        sided("thigh", side): rotation(X, -hip) @ rotation(Z, side * apart),
        sided("calf", side): rotation(X, knee),
        sided("foot", side): rotation(Y, side * toes_out) @ rotation(X, -ankle),
        sided("ball", side): rotation(X, 1.5 * min(ankle, 0)),
    }


def _free_sides(figure: Figure) -> list[int]:
    laden = figure.outfit.bag_side if figure.person.bag in CARRIED_AT_THE_SIDE else None
    return [side for side in SIDES if side != laden]


def _swinging_arms(figure: Figure, phase: float, stride: float, rng: Generator) -> Turns:
    outfit = figure.outfit
    bulk = 3 * max(outfit.body.fat, 0) + (2 if figure.person.inner_colour else 0) + (3 if outfit.skirts else 0)
    turns: Turns = {}
    for side in SIDES:
        free = side in _free_sides(figure)
        swing = np.cos(2 * np.pi * _own_phase(phase, side)) * stride * (rng.uniform(10, 20) if free else 4)
        bend = rng.uniform(12, 26) - 0.6 * swing if free else 5
        spread = rng.uniform(11, 14) + bulk + (0 if free else 4)
        backwards = swing + (3 if free else -2)
        turns |= _arm(side, rotation(X, backwards) @ rotation(Z, side * spread) @ rotation(Y, -side * bend * 0.3), bend)
    return turns


def _arm(side: int, shoulder: Array, bend: float) -> Turns:
    """`shoulder` turns an arm that hangs straight down, with an elbow that bends forwards."""
    frame = arm_frame(side)
    return {
        sided("upperarm", side): shoulder @ frame.T,
        sided("lowerarm", side): frame @ rotation(X, -bend) @ frame.T,
    }


def _gesture(figure: Figure, rng: Generator) -> tuple[Turns, list[Part]]:
    """What the free hands are doing instead of swinging, and what they hold."""
    body = figure.outfit.body
    gesture = pick(rng, GESTURES)
    side = one_of(rng, *_free_sides(figure))
    if gesture == "reading a phone":
        return _reading(body, side, rng), [_phone(body, side, rng)]
    if gesture == "on a call":
        return _calling(body, side), [_phone(body, side, rng)]
    if gesture == "hands at pockets" and figure.person.bottom not in ("", "skirt"):
        return _hands_at_pockets(figure), []
    return {}, []


def _reading(body: Body, side: int, rng: Generator) -> Turns:
    """The hand stays low, clear of any lettering on the chest."""
    wrist = vector(side * 0.14, rng.uniform(1.03, 1.09), 0.25 + 0.03 * max(body.fat, 0))
    looking_down = {"neck_01": rotation(X, 8), "head": rotation(Y, side * 8) @ rotation(X, 8)}
    return _reach(body, side, wrist, elbow_towards=vector(side * 0.5, -1, -0.3)) | looking_down


def _calling(body: Body, side: int) -> Turns:
    wrist = body.joints["head"] + vector(side * 0.13, -0.11, 0.085)
    listening = {"neck_01": IDENTITY, "head": rotation(Z, -side * 5)}
    return _reach(body, side, wrist, elbow_towards=vector(side * 0.5, -1, 0.5)) | listening


def _hands_at_pockets(figure: Figure) -> Turns:
    outfit = figure.outfit
    body = outfit.body
    at_hips = (body.tights.arm_share < 0.1) & (abs(outfit.upper_layer[:, 1] - body.hip_height - 0.04) < 0.04)
    half_width = outfit.upper_layer[at_hips, 0].max()
    turns: Turns = {}
    for side in _free_sides(figure):
        wrist = vector(side * (half_width + 0.012), body.hip_height + 0.06, 0.055)
        turns |= _reach(body, side, wrist, elbow_towards=vector(side * 0.6, 0, -1))
    return turns


def _reach(body: Body, side: int, wrist: Array, elbow_towards: Array) -> Turns:
    """Put a wrist at a point, by two-bone inverse kinematics."""
    collar_bone, shoulder, elbow, hand = (
        body.joints[sided(bone, side)] for bone in ("clavicle", "upperarm", "lowerarm", "hand")
    )
    upper_length = np.linalg.norm(elbow - shoulder)
    lower_length = np.linalg.norm(hand - elbow)
    # The arm's turns are relative to the dropped shoulder, so the goal is raised by as much.
    goal = rotation(Z, side * SHOULDER_DROP) @ (wrist - collar_bone) + collar_bone - shoulder
    distance = min(float(np.linalg.norm(goal)), 0.99 * float(upper_length + lower_length))
    direction = unit(goal)

    along = (upper_length**2 - lower_length**2 + distance**2) / (2 * distance)  # the law of cosines
    aside = np.sqrt(max(upper_length**2 - along**2, 1e-6))
    upper_arm = direction * along + _across(elbow_towards, direction) * aside
    forearm = direction * distance - upper_arm
    up, forward = -unit(upper_arm), _across(forearm, unit(upper_arm))
    return _arm(side, np.column_stack([np.cross(up, forward), up, forward]), angle_between(upper_arm, forearm))


def _across(direction: Array, axis: Array) -> Array:
    """The unit vector nearest to `direction` at right angles to a unit axis."""
    return unit(direction - axis * (direction @ axis))


def _phone(body: Body, side: int, rng: Generator) -> Part:
    hand = sided("hand", side)
    vertices, faces = lump(vector(0.006, 0.07, 0.034), roundness=0.25)
    in_the_palm = (vertices + vector(-side * 0.035, -0.115, 0.015)) @ arm_frame(side).T + body.joints[hand]
    material = fabric(rng, Surface.TRIM, "black", warmth=0.4, gloss=0.6)
    return cut(material, Mesh(in_the_palm, faces), body.skeleton.weights(len(vertices), {hand: 1.0}))
