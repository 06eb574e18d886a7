"""Turns an arm's bones, by angles or to reach a point."""

import numpy as np

from train.render.body import Body
from train.render.geometry import Array, X, Z, angle_between, rotation, unit
from train.render.skeleton import Turns, arm_frame, sided

SHOULDER_DROP = 7  # MakeHuman's shoulders are raised along with its spread arms


def turn_arm(side: int, shoulder: Array, bend: float) -> Turns:
    """`shoulder` turns an arm that hangs straight down, with an elbow that bends forwards."""
    frame = arm_frame(side)
    return {
        sided("upperarm", side): shoulder @ frame.T,
        sided("lowerarm", side): frame @ rotation(X, -bend) @ frame.T,
    }


def reach(body: Body, side: int, wrist: Array, elbow_towards: Array) -> Turns:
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
    return turn_arm(side, np.column_stack([np.cross(up, forward), up, forward]), angle_between(upper_arm, forearm))


def _across(direction: Array, axis: Array) -> Array:
    """The unit vector nearest to `direction` at right angles to a unit axis."""
    return unit(direction - axis * (direction @ axis))
