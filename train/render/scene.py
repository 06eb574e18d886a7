"""Sets the scene for one picture."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.random import Generator

from train.render.camera import Camera, aim_camera, is_planned_view, open_shot
from train.render.chance import one_of
from train.render.figure import Figure, dress
from train.render.geometry import Array, Y, affine, rotation, vector
from train.render.lighting import Lighting, choose_lighting
from train.render.parts import Part
from train.render.person import invent_bystander
from train.render.pose import pose
from train.render.scenery import Block, build_street

BYSTANDER_COUNT = 24
CHANCE_OF_BYSTANDER = 0.2


@dataclass(frozen=True)
class Actor:
    parts: list[Part]
    placement: Array  # 4x4


@dataclass(frozen=True)
class Scene:
    sensor: str
    actors: list[Actor]  # the subject first
    blocks: list[Block]
    street_turn: Array  # rotates the blocks about the subject
    camera: Camera
    lighting: Lighting
    flutter: float  # shifts the creases in cloth from one picture to the next


def set_scene(figure: Figure, sensor: str, n: int) -> Scene:
    rng, indoors, turned = open_shot(figure.person.number, sensor, n)
    planned = is_planned_view(sensor, n)

    heading = rotation(Y, turned)
    subject = Actor(pose(figure, rng), affine(heading))
    points = np.concatenate([part.vertices for part in subject.parts]) @ heading.T
    camera = aim_camera(points, steepest=16 if planned else 30, rng=rng)  # from high up, a cap hides the face
    actors = [subject]
    if not planned and rng.random() < CHANCE_OF_BYSTANDER:
        actors.append(_bystander(rng))

    street_angle = rng.uniform(-55, 55)
    return Scene(
        sensor=sensor,
        actors=actors,
        blocks=build_street(rng, indoors, slant=-np.tan(np.radians(street_angle))),
        street_turn=rotation(Y, street_angle),
        camera=camera,
        lighting=choose_lighting(sensor, camera, indoors, rng),
        flutter=rng.uniform(0, 6),
    )


def _bystander(rng: Generator) -> Actor:
    """Somebody behind the subject and at the edge of the picture."""
    figure = _bystander_figure(int(rng.integers(BYSTANDER_COUNT)))
    spot = vector(one_of(rng, -1, 1) * rng.uniform(0.6, 0.9), 0, -rng.uniform(0.9, 2.5))
    return Actor(pose(figure, rng), affine(rotation(Y, rng.uniform(0, 360)), spot))


@cache
def _bystander_figure(index: int) -> Figure:
    return dress(invent_bystander(index))
