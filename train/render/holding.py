"""What people hold, push or ride, and what their arms do meanwhile."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from train.render.arms import reach
from train.render.body import Body
from train.render.chance import stream
from train.render.figure import Figure
from train.render.geometry import IDENTITY, RING, Array, Mesh, X, Y, Z, hoop, join, placed, rod, rotation, tube, vector
from train.render.materials import Surface, fabric
from train.render.parts import Part, cut
from train.render.skeleton import SIDES, Turns, arm_frame, sided
from train.render.wardrobe.outfit import lump

Held = tuple[Turns, list[Part]]

WHEEL = 0.33  # its radius


def hold(figure: Figure, rng: Generator) -> Held:
    """In the hand that has no bag. It is the same thing in every picture, so its material is the person's."""
    person, own = figure.person, stream(figure.person.number, "held")
    body, side = figure.outfit.body, -figure.outfit.bag_side
    if person.held == "phone":
        arm = reading(body, side, rng) if rng.random() < 0.6 else calling(body, side)
        return arm, [phone(body, side, person.held_colour, own)]
    material = fabric(own, Surface.PROP, person.held_colour, warmth=0.1, gloss=0.3)
    black = fabric(own, Surface.PROP, "black", warmth=0.1, gloss=0.2)
    turns, coloured, dark = HELD[person.held](body, side, rng)
    return turns, [cut(stuff, join(meshes)) for stuff, meshes in ((material, coloured), (black, dark)) if meshes]


def reading(body: Body, side: int, rng: Generator) -> Turns:
    """The hand stays low, clear of any lettering on the chest."""
    wrist = vector(side * 0.14, rng.uniform(1.03, 1.09), 0.25 + 0.03 * max(body.fat, 0))
    looking_down = {"neck_01": rotation(X, 8), "head": rotation(Y, side * 8) @ rotation(X, 8)}
    return reach(body, side, wrist, elbow_towards=vector(side * 0.5, -1, -0.3)) | looking_down


def calling(body: Body, side: int) -> Turns:
    wrist = body.joints["head"] + vector(side * 0.13, -0.11, 0.085)
    listening = {"neck_01": IDENTITY, "head": rotation(Z, -side * 5)}
    return reach(body, side, wrist, elbow_towards=vector(side * 0.5, -1, 0.5)) | listening


def phone(body: Body, side: int, colour: str, rng: Generator) -> Part:
    hand = sided("hand", side)
    vertices, faces = lump(vector(0.006, 0.07, 0.034), roundness=0.25)
    in_the_palm = (vertices + vector(-side * 0.035, -0.115, 0.015)) @ arm_frame(side).T + body.joints[hand]
    material = fabric(rng, Surface.TRIM, colour, warmth=0.4, gloss=0.6)
    return cut(material, Mesh(in_the_palm, faces), body.skeleton.weights(len(vertices), {hand: 1.0}))


Shapes = tuple[Turns, list[Mesh], list[Mesh]]  # the arms, what is in the thing's colour, and what is black


def _grip(body: Body, side: int, wrist: Array) -> Turns:
    return reach(body, side, wrist, elbow_towards=vector(side * 0.5, -1, -0.6))


def _umbrella(body: Body, side: int, rng: Generator) -> Shapes:
    wrist = vector(side * 0.15, 1.15, 0.22)
    hand, lean = wrist + vector(-side * 0.03, 0.03, 0.07), rotation(X, rng.uniform(-24, -10)) @ rotation(Z, side * 7)
    ribs = 1 - 0.04 * abs(np.sin(4 * np.arctan2(RING[:, :1], RING[:, 2:])))
    canopy = tube(np.array([0.52 * np.sin(t) * RING * ribs + Y * 0.3 * np.cos(t) for t in np.linspace(0, 1.3, 7)]))
    shaft = rod(hand - lean @ Y * 0.08, hand + lean @ Y * 0.78, 0.007)
    return _grip(body, side, wrist), [placed(canopy, hand + lean @ Y * 0.46, lean)], [shaft]


def _hanging_hand(body: Body, side: int, forward: float) -> tuple[Turns, Array]:
    wrist = vector(side * (0.27 + 0.03 * max(body.fat, 0)), 0.88, forward)
    return reach(body, side, wrist, elbow_towards=-Z), wrist + vector(0, -0.09, 0.02)


def _furled_umbrella(body: Body, side: int, rng: Generator) -> Shapes:
    arm, hand = _hanging_hand(body, side, 0.07)
    lean = rotation(X, rng.uniform(-35, 10))
    cloth = placed(lump(vector(0.032, 0.29, 0.032), 1.2), hand - lean @ Y * 0.38, lean)
    return arm, [cloth], [rod(hand, hand - lean @ Y * 0.72, 0.007)]


def _bottle(body: Body, side: int, rng: Generator) -> Shapes:
    wrist = vector(side * 0.19, rng.uniform(1.02, 1.1), 0.23)
    centre = wrist + vector(-side * 0.035, 0.02, 0.09)
    bottle = [rod(centre - Y * 0.09, centre + Y * 0.08, 0.034), rod(centre, centre + Y * 0.125, 0.016)]
    return _grip(body, side, wrist), bottle, []


def _book(body: Body, side: int, rng: Generator) -> Shapes:
    if rng.random() < 0.5:
        arm, hand = _hanging_hand(body, side, 0.05)
        return arm, [placed(lump(vector(0.012, 0.1, 0.145), 0.1), hand - vector(side * 0.02, 0.06, 0))], []
    wrist = vector(side * 0.13, 1.03, 0.24 + 0.04 * max(body.fat, 0))
    cover = placed(
        lump(vector(0.1, 0.14, 0.012), 0.1), wrist + vector(-side * 0.02, 0.05, -0.02), rotation(Y, side * 25)
    )
    return _grip(body, side, wrist), [cover], []


def _box(body: Body, side: int, rng: Generator) -> Shapes:
    depth = 0.32 + 0.04 * max(body.fat, 0)
    left, right = (_grip(body, each, vector(each * 0.21, 0.96, depth - 0.1)) for each in SIDES)
    return left | right, [placed(lump(vector(0.18, 0.11, 0.14), 0.05), vector(0, 0.98, depth))], []


def _suitcase(body: Body, side: int, rng: Generator) -> Shapes:
    arm, hand = _hanging_hand(body, side, -0.02)
    wheels = vector(hand[0] + side * 0.08, 0.04, -rng.uniform(0.05, 0.5))
    lean = rotation(X, np.degrees(np.arctan2(hand[2] - wheels[2], hand[1] - wheels[1])))
    case = placed(lump(vector(0.17, 0.27, 0.11), 0.3), wheels + lean @ vector(0, 0.28, -0.08), lean)
    return arm, [case], [rod(wheels + X * x, hand + X * x, 0.009) for x in (-0.05, 0.05)]


def _bicycle(origin: Array) -> tuple[list[Mesh], list[Mesh]]:
    """Its saddle is above the origin, which is on the ground."""
    rear, front, crank, seat, head, bars = (
        origin + vector(0, y, z)
        for y, z in ((WHEEL, -0.25), (WHEEL, 0.8), (0.28, 0.18), (0.8, 0), (0.8, 0.6), (1.06, 0.52))
    )
    tubes = [(rear, crank), (rear, seat), (crank, seat), (crank, head), (seat, head), (front, head), (head, bars)]
    wheels = [placed(hoop(WHEEL - 0.02, WHEEL - 0.02, 0.02, 0.018), hub, rotation(Z, 90)) for hub in (rear, front)]
    spokes = [rod(hub - end, hub + end, 0.003) for hub in (rear, front) for end in RING[:24:4, [1, 0, 2]] * 0.3]
    saddle = placed(lump(vector(0.08, 0.03, 0.13), 0.8), seat + Y * 0.04)
    handlebar = rod(bars - X * 0.28, bars + X * 0.28, 0.013)
    return [rod(a, b, 0.019) for a, b in tubes], [*wheels, *spokes, saddle, handlebar]


def _pushed_bicycle(body: Body, side: int, rng: Generator) -> Shapes:
    return _grip(body, side, vector(side * 0.25, 1.08, 0.22)), *_bicycle(vector(side * 0.46, 0, -0.22))


def _ridden_bicycle(body: Body, side: int, rng: Generator) -> Shapes:
    left, right = (_grip(body, each, vector(each * 0.23, 1.04, 0.42)) for each in SIDES)
    return left | right | {"spine_01": rotation(X, 10)}, *_bicycle(vector(0, -0.1, -0.02))


HELD: dict[str, Callable[[Body, int, Generator], Shapes]] = {
    "umbrella": _umbrella,
    "furled umbrella": _furled_umbrella,
    "bottle": _bottle,
    "book": _book,
    "box": _box,
    "suitcase": _suitcase,
    "pushed bicycle": _pushed_bicycle,
    "ridden bicycle": _ridden_bicycle,
}
