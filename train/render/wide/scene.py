"""Sets the scene for one picture in the `wide` style."""

from dataclasses import replace
from functools import cache

import numpy as np
from numpy.random import Generator

from train.render.camera import Framing, aim_camera, open_shot
from train.render.chance import one_of
from train.render.figure import Figure, dress
from train.render.geometry import Array, X, Y, affine, rotation, vector
from train.render.lighting import Lighting, choose_lighting
from train.render.materials import Surface
from train.render.pose import pose
from train.render.scene import Actor, Scene
from train.render.sensors import COLOUR
from train.render.wide.looks import Weather
from train.render.wide.people import invent_wide_bystander
from train.render.wide.scenery import barrier, build_place
from train.render.wide.shot import Shot, plan_shot

BYSTANDER_COUNT = 96
FRAMING = Framing(width=(0.3, 0.5), height=(0.98, 1.16), offset=0.02)
REACH = 0.14  # how far past the person a crop goes for a bicycle or an umbrella
STREET_LAMPS = (vector(1.25, 0.9, 0.5), vector(1.1, 1, 0.75), vector(0.85, 1, 1.15), vector(0.9, 1.05, 0.85))


def set_wide_scene(figure: Figure, sensor: str, n: int) -> Scene:
    person = figure.person
    rng, indoors, turned = open_shot(person.number, sensor, n)
    shot, heading = plan_shot(person.number, sensor, n), rotation(Y, turned)
    subject = Actor(pose(figure, rng), affine(heading))
    camera = aim_camera(_framed(subject, shot) @ heading.T, one_of(rng, 12, 25, 38), rng, FRAMING)
    crowd = [_bystander(rng, in_front=shot.passer_by and i == 0) for i in range(shot.crowd)]

    street_angle = rng.uniform(-55, 55)
    slant = -np.tan(np.radians(street_angle))
    blocks = build_place(rng, indoors, slant, person.unseen) + (barrier(rng, slant) if shot.barrier else [])
    lighting = choose_lighting(sensor, camera, indoors, rng)
    look = Weather(sensor, rng).look
    return Scene(
        sensor=sensor,
        actors=[
            replace(actor, parts=[replace(part, material=look(part.material, worn=True)) for part in actor.parts])
            for actor in (subject, *crowd)
        ],
        blocks=[replace(block, material=look(block.material, worn=False)) for block in blocks],
        street_turn=rotation(Y, street_angle),
        camera=camera,
        lighting=_vary(lighting, shot, rng) if sensor == COLOUR else lighting,
        flutter=rng.uniform(0, 6),
    )


def _framed(subject: Actor, shot: Shot) -> Array:
    """The points that the crop is drawn round: the person, and the nearest of what they push or hold."""
    own = np.concatenate([part.vertices for part in subject.parts if part.material.surface is not Surface.PROP])
    held = [part.vertices for part in subject.parts if part.material.surface is Surface.PROP]
    points = np.concatenate([own, *(v.clip(own.min(0) - REACH, own.max(0) + REACH) for v in held)])
    return points[points[:, 1] >= shot.cut_off * own[:, 1].max()]


def _vary(lighting: Lighting, shot: Shot, rng: Generator) -> Lighting:
    if shot.night:
        lamp = one_of(rng, *STREET_LAMPS)
        return replace(lighting, direct=lamp * rng.uniform(0.25, 0.8), ambient=lamp**0.5 * rng.uniform(0.12, 0.35))
    if rng.random() < 0.15:  # against the light
        behind = rotation(X, rng.uniform(20, 55)) @ rotation(Y, rng.normal(180, 30))
        lighting = replace(lighting, orientation=behind, direct=lighting.direct * 2)
    exposure = np.exp(rng.normal(0.05, 0.25))
    return replace(lighting, direct=lighting.direct * exposure, ambient=lighting.ambient * exposure)


def _bystander(rng: Generator, in_front: bool) -> Actor:
    figure = _bystander_figure(int(rng.integers(BYSTANDER_COUNT)))
    across, depth = (rng.uniform(0.35, 0.5), 0.7) if in_front else (rng.uniform(0.4, 1), -rng.uniform(0.6, 4))
    spot = vector(one_of(rng, -1, 1) * across, 0, depth)
    return Actor(pose(figure, rng), affine(rotation(Y, rng.uniform(0, 360)), spot))


@cache
def _bystander_figure(index: int) -> Figure:
    """With empty hands, or their umbrella would be taken for the subject's."""
    return dress(replace(invent_wide_bystander(index), held="", held_colour=""))
