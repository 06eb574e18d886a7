"""Hair: a layer over the scalp, and whatever hangs from it."""

import numpy as np
from numpy.random import Generator

from train.render import materials
from train.render.body import Body
from train.render.geometry import RING_ANGLES, Array, Mesh, X, Z, drape, ramp, rotation, unit, upright_tube, vector
from train.render.materials import Material
from train.render.parts import cut
from train.render.person import Person
from train.render.skeleton import SIDES
from train.render.wardrobe.outfit import Outfit, lump

THICKNESS = {"cropped": (0.003, 0.005), "short": (0.011, 0.024), "curly": (0.04, 0.06)}  # on the scalp
COMBED_FLAT = (0.009, 0.011)
TIP_HEIGHTS = {"long": (1.12, 1.28), "shoulder-length": (1.37, 1.42), "bob": (1.45, 1.48)}
CURTAIN_ROWS = 18


def grow_hair(outfit: Outfit, person: Person, rng: Generator) -> None:
    if person.hair == "bald":
        return
    material = materials.hair(person, rng)
    _scalp(outfit, material, rng.uniform(*THICKNESS.get(person.hair, COMBED_FLAT)), rng)
    back_of_head = _head_centre(outfit.body) * (1, 1, 0) + Z * outfit.body.skull[:, 2].min()
    if person.hair in TIP_HEIGHTS:
        _curtain(outfit, material, tips=rng.uniform(*TIP_HEIGHTS[person.hair]), rounded=person.hair == "long")
    elif person.hair == "ponytail":
        tail = lump(vector(0.03, rng.uniform(0.1, 0.14), 0.028), roundness=1)
        drop = 0.12 if person.hat else 0.075
        outfit.attach(material, tail, "head", back_of_head + vector(0, -drop, -0.026), rotation(X, 10))
    elif person.hair == "bun":
        outfit.attach(material, lump(np.full(3, 0.044), roundness=1), "head", back_of_head + vector(0, 0.03, -0.02))
    elif person.hair == "pigtails":
        for side in SIDES:
            tail, root = lump(vector(0.027, 0.1, 0.027), roundness=1), vector(side * 0.095, -0.12, 0.045)
            outfit.attach(material, tail, "head", back_of_head + root, rotation(Z, side * 14))
    elif person.hair == "braid":
        tip = vector(0, rng.uniform(1.12, 1.24), outfit.on_trunk(1.1, 2)[:, 2].min() - 0.02)
        for i, centre in enumerate(np.linspace(back_of_head - vector(0, 0.06, 0.005), tip, 8)):
            link = lump(vector(0.024, 0.036, 0.022), roundness=1)
            outfit.attach(material, link, "spine_03" if i > 1 else "head", centre, rotation(Z, 20 * (-1) ** i))


def _head_centre(body: Body) -> Array:
    lowest, highest = body.skull.min(axis=0), body.skull.max(axis=0)
    return vector(0, highest[1] - 0.09, (lowest[2] + highest[2]) / 2)


def _below_hat(outfit: Outfit, points: Array) -> Array:
    """An edge that ends hair just inside a hat."""
    return 0.02 - outfit.hat_rim.height_above(points) if outfit.hat_rim else np.ones(len(points))


def _scalp(outfit: Outfit, material: Material, thickness: float, rng: Generator) -> None:
    skin = outfit.body.skin
    x, y, z = skin.landmarks.T
    forehead = rng.uniform(1.582, 1.618) + rng.uniform(-0.25, 0.25) * x  # a fringe may be swept to one side
    around_the_ear = np.interp(z, [-0.02, 0.03, 0.05, 0.085, 0.1], [1.465, 1.49, 1.56, 1.545, 1.575])
    hairline = y - (around_the_ear + (forehead - 1.575) * ramp(z, 0.1, 0.125))

    tufts = 1 + 0.08 * np.sin(skin.vertices @ rng.normal(0, 70, (3, 4))).sum(axis=1)
    fuller_on_top = 0.45 + 0.55 * ramp(y, 1.52, 1.63)
    below_hat = _below_hat(outfit, skin.vertices)
    lift = 0.002 + thickness * tufts * fuller_on_top * ramp(hairline, -0.015, 0.03) * ramp(below_hat, 0.018, 0.055)

    outward = skin.vertices - _head_centre(outfit.body)
    mesh = Mesh(skin.vertices + unit(outward) * lift[:, None], skin.faces)
    outfit.parts.append(cut(material, mesh, skin.weights, edges=[hairline, below_hat], pattern_positions=outward))


def _curtain(outfit: Outfit, material: Material, tips: float, rounded: bool) -> None:
    """Loose hair, draped over the skull, the collar and the back, and parted round the face."""
    body = outfit.body
    centre = _head_centre(body)
    x, y, z = body.tights.landmarks.T
    upper_back = outfit.upper_layer[(abs(x) < 0.085) & (y > 1.1) & (y < 1.42) & (z < 0.02)]
    _, skin_y, skin_z = body.skin.landmarks.T
    skull_and_ears = body.skin.vertices[(skin_y > 1.572) | ((skin_y > 1.5) & (skin_z < 0.09))]
    solid = np.concatenate([skull_and_ears, upper_back, outfit.collar_points]) - centre * Z

    heights = np.linspace(centre[1] + 0.065, tips, CURTAIN_ROWS)
    locks = (0.012 + 0.005 * np.sin(RING_ANGLES * 9)) * ramp(heights, 1.6, 1.52)[:, None]
    radii = drape(solid, heights, slope=0.03, band=0.02)
    loose = ramp(_below_hat(outfit, upright_tube(radii, heights).vertices + centre * Z), 0.018, 0.075)
    vertices, faces = upright_tube(radii + 0.002 + (0.007 + locks) * loose.reshape(radii.shape), heights)
    vertices = vertices + centre * Z

    height = vertices[:, 1]
    from_front = abs(np.tile(RING_ANGLES, CURTAIN_ROWS))
    parting = np.interp(height, [1.3, 1.42, 1.5, 1.58, 1.64], [2.1, 1.25, 0.95, 0.8, 0.1])
    shorter_at_sides = 0.05 * (np.pi - from_front) ** 2 if rounded else 0
    # The shader frays hair by a fixed distance, so scaling an edge down frays it more.
    edges = [(from_front - parting) * 0.08, (height - tips - shorter_at_sides) * 0.3, _below_hat(outfit, vertices)]
    on_head = ramp(height, 1.35, 1.52)
    weights = body.skeleton.weights(len(vertices), {"head": on_head, "spine_03": 1 - on_head})
    outfit.parts.append(cut(material, Mesh(vertices, faces), weights, edges=edges, pattern_positions=vertices - centre))
