"""Poses a figure: walking, standing or cycling, with the arms swinging, at the pockets or holding something."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from train.render.arms import SHOULDER_DROP, reach, turn_arm
from train.render.body import STANDARD_HEIGHT
from train.render.chance import one_of, pick
from train.render.figure import Figure
from train.render.geometry import X, Y, Z, rotation, vector
from train.render.holding import calling, hold, phone, reading
from train.render.parts import Part
from train.render.skeleton import LEFT, SIDES, Turns, sided
from train.render.wardrobe.bags import CARRIED_AT_THE_SIDE
from train.render.wardrobe.shoes import SHOE_CUTS

# Joint angles at each tenth of the gait cycle, from the moment that the heel lands.
HIP_ANGLES = (25, 22, 12, 2, -8, -16, -10, 8, 22, 27)
KNEE_ANGLES = (4, 15, 12, 6, 4, 12, 38, 58, 46, 14)
ANKLE_ANGLES = (0, -5, 2, 6, 10, 6, -16, -8, 0, 1)

CHANCE_OF_STANDING = 0.2
GESTURES = {"none": 13, "reading a phone": 3, "on a call": 2, "hands at pockets": 2}


def pose(figure: Figure, rng: Generator) -> list[Part]:
    """The figure's parts at a random moment, at the person's true height and with the feet on the ground."""
    outfit = figure.outfit
    body = outfit.body
    phase = rng.random()
    stride = 0 if rng.random() < CHANCE_OF_STANDING else figure.stride * rng.uniform(0.85, 1.1)

    turns = _trunk(phase, stride, rng)
    if figure.person.held == "ridden bicycle":
        turns |= _pedalling_legs(phase)
    else:
        turns |= _on_heels(figure, _walking_legs(phase, stride) if stride else _standing_legs(rng))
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


def _pedalling_legs(phase: float) -> Turns:
    turns: Turns = {}
    for side in SIDES:
        crank = 2 * np.pi * _own_phase(phase, side)
        hip, knee = 50 + 21 * np.cos(crank), 72 + 36 * np.cos(crank + 0.5)
        turns |= _leg(side, hip=hip, knee=knee, ankle=0, apart=2, toes_out=0)
    return turns


def _on_heels(figure: Figure, legs: Turns) -> Turns:
    if slope := SHOE_CUTS[figure.person.shoes].slope:
        for side in SIDES:
            for bone, angle in (("foot", slope), ("ball", -slope)):
                legs[sided(bone, side)] = legs[sided(bone, side)] @ rotation(X, angle)
    return legs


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
        turns |= turn_arm(
            side, rotation(X, backwards) @ rotation(Z, side * spread) @ rotation(Y, -side * bend * 0.3), bend
        )
    return turns


def _gesture(figure: Figure, rng: Generator) -> tuple[Turns, list[Part]]:
    """What the free hands are doing instead of swinging, and what they hold."""
    body = figure.outfit.body
    gesture = pick(rng, GESTURES)
    side = one_of(rng, *_free_sides(figure))
    if figure.person.held:
        return hold(figure, rng)
    if figure.person.style == "basic":  # elsewhere, a phone is part of who somebody is
        if gesture == "reading a phone":
            return reading(body, side, rng), [phone(body, side, "black", rng)]
        if gesture == "on a call":
            return calling(body, side), [phone(body, side, "black", rng)]
    if gesture == "hands at pockets" and figure.person.bottom and not figure.person.bottom.endswith("skirt"):
        return _hands_at_pockets(figure), []
    return {}, []


def _hands_at_pockets(figure: Figure) -> Turns:
    outfit = figure.outfit
    body = outfit.body
    at_hips = (body.tights.arm_share < 0.1) & (abs(outfit.upper_layer[:, 1] - body.hip_height - 0.04) < 0.04)
    half_width = outfit.upper_layer[at_hips, 0].max()
    turns: Turns = {}
    for side in _free_sides(figure):
        wrist = vector(side * (half_width + 0.012), body.hip_height + 0.06, 0.055)
        turns |= reach(body, side, wrist, elbow_towards=vector(side * 0.6, 0, -1))
    return turns
