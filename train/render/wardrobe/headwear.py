"""Hats and glasses, each fitted to the skull that wears it."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from train.render.body import Body
from train.render.chance import pick
from train.render.geometry import (
    RING,
    RING_ANGLES,
    Array,
    Mesh,
    X,
    Y,
    hoop,
    outline,
    rotation,
    sheet,
    upright_tube,
    vector,
)
from train.render.materials import Material, Surface, fabric
from train.render.person import Person
from train.render.skeleton import SIDES
from train.render.wardrobe.outfit import HatRim, Outfit, lump

LEFT_EYE = vector(0.031, 1.545, 0.139)  # as a landmark


def put_on_hat(outfit: Outfit, person: Person, rng: Generator) -> None:
    if person.hat:
        material = fabric(rng, Surface.HAT, person.hat_colour, warmth=0.45)
        rim = HATS[person.hat](outfit, material, rng)
        outfit.hat_rim = rim
        outfit.cover_skin([rim.height_above(outfit.body.skin.vertices) - 0.012])


def _cap(outfit: Outfit, material: Material, rng: Generator) -> HatRim:
    rim = _rim(outfit.body, above_eyes=0.027, tilt=rng.uniform(6, 10))
    radii, skull_height = _head_size(outfit.body, rim, room=0.005)
    height = skull_height + 0.006
    button = lump(vector(0.008, 0.004, 0.008), roundness=1)
    outfit.attach(material.with_details(panelled=1), _dome(radii, height, fullness=2.4), "head", rim.centre, rim.turn)
    outfit.attach(material.as_trim(), button, "head", rim.centre + rim.turn @ Y * height, rim.turn)
    for face in _visor(radii, length=rng.uniform(0.068, 0.08)):
        outfit.attach(material.as_trim(), face, "head", rim.centre, rim.turn)
    return rim


def _beanie(outfit: Outfit, material: Material, rng: Generator) -> HatRim:
    rim = _rim(outfit.body, above_eyes=0.012, tilt=rng.uniform(15, 19))
    radii, skull_height = _head_size(outfit.body, rim, room=0.004)
    knit = material.with_details(ribbed=1)
    crown = _dome(radii, skull_height + rng.uniform(0.012, 0.024), fullness=2.3)
    cuff_height = rng.uniform(0.04, 0.05)
    outfit.attach(knit.with_details(cuff_top=cuff_height), crown, "head", rim.centre, rim.turn)

    heights = np.array([1, 1, 0.85, 0.15, 0, 0]) * cuff_height
    thickness = np.array([-0.012, 0.002, 0.006, 0.008, 0.005, -0.004])
    outfit.attach(knit, upright_tube(radii + thickness[:, None], heights), "head", rim.centre, rim.turn)
    if rng.random() < 0.4:
        top = rim.centre + rim.turn @ Y * (crown.vertices[:, 1].max() + 0.016)
        outfit.attach(material.as_trim(), lump(np.full(3, 0.026), roundness=1), "head", top)
    return rim


def _brimmed(outfit: Outfit, material: Material, fullness: float, width: float, droop: float) -> HatRim:
    rim = _rim(outfit.body, above_eyes=0.03, tilt=9)
    radii, skull_height = _head_size(outfit.body, rim, room=0.005)
    outfit.attach(material, _dome(radii, skull_height + 0.01, fullness), "head", rim.centre, rim.turn)
    out = np.linspace(0, 1, 4)
    brim = upright_tube(radii - 0.002 + out[:, None] * width, 0.005 - out**1.5 * droop)
    outfit.attach(material.as_trim(), brim, "head", rim.centre, rim.turn)
    return rim


def _sun_hat(outfit: Outfit, material: Material, rng: Generator) -> HatRim:
    return _brimmed(outfit, material, 3, width=rng.uniform(0.06, 0.11), droop=rng.uniform(0.005, 0.03))


def _bucket_hat(outfit: Outfit, material: Material, rng: Generator) -> HatRim:
    return _brimmed(outfit, material, 5, width=0.04, droop=rng.uniform(0.025, 0.04))


def _helmet(outfit: Outfit, material: Material, rng: Generator) -> HatRim:
    rim = _rim(outfit.body, above_eyes=0.018, tilt=14)
    radii, skull_height = _head_size(outfit.body, rim, room=rng.uniform(0.018, 0.026))
    shell = replace(material, gloss=0.6).with_details(panelled=1)
    outfit.attach(shell, _dome(radii, skull_height + 0.025, fullness=2.2), "head", rim.centre, rim.turn)
    return rim


HATS = {"cap": _cap, "beanie": _beanie, "sun hat": _sun_hat, "bucket hat": _bucket_hat, "helmet": _helmet}


def _eye(body: Body) -> Array:
    return body.skin.vertices[np.linalg.norm(body.skin.landmarks - LEFT_EYE, axis=1).argmin()]


def _rim(body: Body, above_eyes: float, tilt: float) -> HatRim:
    """A rim round the middle of the skull, tipped back by `tilt` so that it clears the eyebrows."""
    depth = body.skull[:, 2]
    centre = vector(0, _eye(body)[1] + above_eyes, (depth.min() + depth.max()) / 2)
    return HatRim(centre, rotation(X, -tilt))


def _head_size(body: Body, rim: HatRim, room: float) -> tuple[Array, float]:
    """The radii of a band round the head at the rim, and the height of the head above it."""
    points = (body.skull - rim.centre) @ rim.turn
    return outline(points[points[:, 1] > -0.015]) + room, float(points[:, 1].max())


def _dome(radii: Array, height: float, fullness: float) -> Mesh:
    """Fullness 2 is half an ellipsoid; more has steeper sides and a flatter top."""
    angles = np.linspace(0, np.pi / 2, 9)
    widths = np.sin(angles) ** (2 / fullness)
    heights = np.cos(angles).clip(min=0) ** (2 / fullness) * height
    return upright_tube(widths[:, None] * radii, heights)


def _visor(radii: Array, length: float) -> tuple[Mesh, Mesh]:
    """The top and the underside of a peak that grows forwards from the rim and curves down at its sides."""
    half_span = np.radians(68)
    front = abs(RING_ANGLES) <= half_span
    root = RING[front] * (radii[front, None] - 0.002) + Y * 0.012
    reach = length * np.sqrt(1 - (RING_ANGLES[front] / half_span) ** 2)
    rows = []
    for share in np.linspace(0, 1, 4):
        forward = reach * share
        droop = 0.3 * forward + 4.5 * root[:, 0] ** 2 * share
        rows.append(root + np.column_stack([np.zeros_like(forward), -droop, forward]))
    top = np.array(rows)
    underside = top - Y * 0.005
    return sheet(np.concatenate([top, underside[-1:]])), sheet(underside[::-1])


def put_on_glasses(outfit: Outfit, person: Person, rng: Generator) -> None:
    tinted = "sunglasses" in dict(person.extras)
    if not (person.glasses or tinted):
        return
    frame = fabric(rng, Surface.TRIM, pick(rng, {"black": 3, "navy": 1}), warmth=0.1, gloss=0.4)
    eye = _eye(outfit.body)
    half_head = outfit.body.skull[:, 0].max()
    lens = hoop(0.025, rng.uniform(0.016, 0.021), thickness=0.0026, height=0.003)
    if tinted:
        lens = lump(vector(0.029, 0.003, 0.022), roundness=0.7)
    arm = lump(vector(0.0025, 0.003, 0.056), roundness=0.5)
    bridge = lump(vector(0.01, 0.0025, 0.003), roundness=0.5)
    outfit.attach(frame, bridge, "head", vector(0, eye[1] + 0.006, eye[2] + 0.022))
    for side in SIDES:
        outfit.attach(frame, lens, "head", vector(side * (eye[0] + 0.002), eye[1], eye[2] + 0.02), rotation(X, 90))
        temple = vector(side * (half_head - 0.004), eye[1] + 0.008, eye[2] - 0.035)
        outfit.attach(frame, arm, "head", temple, rotation(Y, -side * 14))
