"""Places the camera, and frames a person as a detector would crop them."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from train.render.chance import stream
from train.render.geometry import Array, X, Y, Z, affine, rotation
from train.render.sensors import COLOUR

FRONT, BACK, SIDE, THREE_QUARTERS = 0, 180, 90, 45
FIRST_COLOUR_HEADINGS = (FRONT, BACK, SIDE, -THREE_QUARTERS)
HEADING_JITTER = 18
CHANCE_OF_INDOORS = 0.3


@dataclass(frozen=True)
class Camera:
    position: Array
    orientation: Array  # rows: right, up, backwards
    projection: Array  # 4x4, from the world to clip space
    aspect: float  # the width of what it sees over the height


@dataclass(frozen=True)
class Framing:
    """A detector's boxes, in shares of the person's height."""

    width: tuple[float, float] = (0.47, 0.57)
    height: tuple[float, float] = (1.04, 1.14)
    offset: float = 0.013  # the spread of their centres


LOOSE = Framing()


def is_planned_view(sensor: str, n: int) -> bool:
    """Whether this is one of the pictures that between them show all of a person."""
    return sensor == COLOUR and n < len(FIRST_COLOUR_HEADINGS)


def open_shot(number: int, sensor: str, n: int) -> tuple[Generator, bool, float]:
    """A picture's random numbers, whether it is indoors, and how far the person is turned from facing the camera."""
    rng = stream(number, f"{sensor} scene", n)
    indoors = rng.random() < CHANCE_OF_INDOORS
    if not is_planned_view(sensor, n):
        return rng, indoors, rng.uniform(-180, 180)
    return rng, indoors, FIRST_COLOUR_HEADINGS[n] + rng.uniform(-HEADING_JITTER, HEADING_JITTER)


def aim_camera(subject: Array, steepest: float, rng: Generator, framing: Framing = LOOSE) -> Camera:
    """A camera on the +z side, looking down by at most `steepest`, whose picture is a loose box round the points."""
    orientation = rotation(Z, rng.normal(0, 1.5)) @ rotation(X, rng.uniform(0, steepest))
    position = Y + orientation[2] * rng.uniform(4.5, 12)
    seen = (subject - position) @ orientation.T
    centre, half_size = _detector_box(seen[:, :2] / -seen[:, 2:], framing, rng)
    lens = np.array(
        [
            np.array([1, 0, centre[0], 0]) / half_size[0],
            np.array([0, 1, centre[1], 0]) / half_size[1],
            [0, 0, -1.01, -2.01],  # depths from 1 to 201
            [0, 0, -1, 0],
        ]
    )
    return Camera(
        position, orientation, lens @ affine(orientation, -orientation @ position), half_size[0] / half_size[1]
    )


def _detector_box(points: Array, framing: Framing, rng: Generator) -> tuple[Array, Array]:
    """The centre and half size of a box round 2D points, slightly off and slightly too large."""
    low = np.array([axis.min() for axis in points.T])
    high = np.array([axis.max() for axis in points.T])
    width, height = high - low
    centre = (low + high) / 2 + rng.normal(0, framing.offset, 2).clip(-0.025, 0.025) * height
    box_width = max(width * rng.uniform(1.02, 1.15), height * rng.uniform(*framing.width))
    return centre, np.array([box_width, height * rng.uniform(*framing.height)]) / 2
