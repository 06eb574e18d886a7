"""T-shirts, shirts, hoodies, jackets, coats and dresses."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from train.render.body import Body, Shell
from train.render.geometry import RING, Array, X, hoop, outline, ramp, rotation, upright_tube, vector
from train.render.materials import Material, Surface, fabric
from train.render.motifs import TILES
from train.render.person import Person
from train.render.wardrobe.outfit import Outfit, lump
from train.render.wardrobe.skirts import TRUNK_AXIS, TUCKED_IN, Skirt
from train.render.wardrobe.tailoring import upper_cloth

Range = tuple[float, float]

WAIST_SEAM = 0.93  # where a long garment passes from the tights to a hung skirt
SLEEVE_SHARES = {"short": (0.34, 0.44), "long": (0.95, 0.97), "sleeveless": (0.0, 0.0)}  # of the arm's length
PATTERN_SWITCHES = {"stripes": "striped", "plaid": "checked", "print": "printed"}  # see surfaces/top.glsl


def _collar(outfit: Outfit, material: Material, ease: float) -> list[Array]:
    """A band that stands round the neck, folds down over the shoulders and parts at the throat."""
    skin = outfit.body.skin
    centre = outfit.body.joints["neck_01"] + vector(0, 0.006, 0.02)
    tilt = rotation(X, 27)
    points = (skin.vertices - centre) @ tilt
    is_neck = (abs(points[:, 1] - 0.008) < 0.01) & (np.linalg.norm(points, axis=1) < 0.085)
    heights = np.array([-0.02, 0.014, 0.018, 0.01, -0.034])
    room = np.array([0.0, 0.002, 0.006, 0.012, 0.022 + ease])
    closer_at_nape = 1 - 0.7 * ramp(RING[:, 2], 0.2, -0.9)
    band = upright_tube(outline(points[is_neck]) + room[:, None] * closer_at_nape, heights)
    x, y, z = band.vertices.T
    parted = np.where(z > 0, abs(x) - 0.018 + 0.4 * y, 1)
    return [outfit.attach(material, band, "spine_03", centre, tilt, [parted]).vertices]


def _hood(outfit: Outfit, material: Material, ease: float) -> list[Array]:
    neck = outfit.body.joints["neck_01"]
    rim = hoop(0.052 + ease, 0.062 + ease, thickness=0.018, height=0.024)
    pouch = lump(vector(0.1, 0.095, 0.042), roundness=0.9)
    return [
        outfit.attach(material, rim, "spine_03", neck + vector(0, -0.02, 0.018), rotation(X, 28)).vertices,
        outfit.attach(material, pouch, "spine_03", neck + vector(0, -0.055, -0.077), rotation(X, 22)).vertices,
    ]


@dataclass(frozen=True)
class Tail:
    """The part of a long garment below the waist."""

    hem: Range
    flare: Range
    ease: float


@dataclass(frozen=True)
class TopCut:
    ease: float  # between cloth and body
    warmth: float  # in thermal: 0 is the air, 1 the warmest that cloth gets
    taper: Range = (0.0, 0.08)  # how closely it follows the body below the chest
    neckwear: Callable[[Outfit, Material, float], list[Array]] | None = None  # returns the vertices that it added
    tail: Tail | None = None
    details: Mapping[str, float] = field(default_factory=dict)  # a switch of surfaces/top.glsl -> its chance


TOP_CUTS = {
    "t-shirt": TopCut(ease=0.014, warmth=0.8),
    "shirt": TopCut(ease=0.014, warmth=0.74, neckwear=_collar, details={"buttoned": 1}),
    "hoodie": TopCut(ease=0.02, warmth=0.6, neckwear=_hood, details={"pouch": 1}),
    "jacket": TopCut(ease=0.022, warmth=0.52, neckwear=_collar, details={"pockets": 1, "quilted": 0.3}),
    "coat": TopCut(
        ease=0.022,
        warmth=0.44,
        neckwear=_collar,
        tail=Tail(hem=(0.42, 0.54), flare=(0.01, 0.06), ease=0.028),
        details={"pockets": 1},
    ),
    "dress": TopCut(
        ease=0.009, warmth=0.72, taper=(0.3, 0.4), tail=Tail(hem=(0.38, 0.54), flare=(0.03, 0.18), ease=0.016)
    ),
}


@dataclass(frozen=True)
class Borders:
    """Where one person's top ends."""

    hem: float  # a height
    sleeve: float  # a length from the shoulder; 0 for none
    neck_dip: float  # how steeply the neckline falls towards the front

    def edges(self, body: Body, shell: Shell, vertices: Array) -> list[Array]:
        """The distances to the hem, the cuffs and the neckline, for a shell or for cloth made from it."""
        x, y, z = shell.landmarks.T
        neck = 1.402 - self.neck_dip * z + 4.5 * x**2 - y
        if self.sleeve:
            cuffs = self.sleeve - body.down_the_arm(vertices) * ramp(shell.arm_share, 0.1, 0.5)
        else:
            cuffs = np.interp(y, [1.1, 1.2, 1.25, 1.3, 1.4], [0.26, 0.2, 0.16, 0.148, 0.15]) - abs(x)
        return [vertices[:, 1] - self.hem, cuffs, neck]


def put_on_top(outfit: Outfit, person: Person, rng: Generator) -> None:
    body = outfit.body
    style = TOP_CUTS[person.top]
    material = _material(person, style, rng)
    borders = _borders(body, person, style, rng)
    opening = rng.uniform(0.035, 0.07) if person.inner_colour else 0.0

    taper = rng.uniform(*style.taper)
    sleeve = 0.036 + style.ease + rng.uniform(0, 0.008) - (0.005 if person.is_woman else 0)
    cuff = sleeve - (0.002 if person.sleeves == "short" else 0.015)
    cloth = upper_cloth(body, rng, ease=style.ease, taper=taper, sleeve=sleeve, cuff=cuff)
    edges = borders.edges(body, body.tights, cloth.vertices)
    if opening:
        edges.append(_from_front_opening(cloth.vertices, opening))
        _put_on_inner_top(outfit, person, borders, opening, taper, rng)
    outfit.parts.append(cloth.cut_out(material, edges))
    outfit.upper_layer = cloth.vertices
    outfit.top_hem = borders.hem

    # The skin runs on a little under each opening, where one can look in.
    hem, cuffs, neck = borders.edges(body, body.skin, body.skin.vertices)
    outfit.cover_skin([hem + 0.05, cuffs - 0.025, neck - 0.035])

    if style.neckwear:
        outfit.collar_points = np.concatenate(style.neckwear(outfit, material.as_trim(), style.ease))
    if style.tail:
        tail = style.tail
        waist = WAIST_SEAM + TUCKED_IN
        length, flare = rng.uniform(*tail.hem), rng.uniform(*tail.flare)
        outfit.wear_skirt(Skirt(material, waist, length, flare, tail.ease, opening, continues_top=True))


def _material(person: Person, style: TopCut, rng: Generator) -> Material:
    gloss = rng.uniform(0, style.ease * 8)  # the thicker garments are the shinier ones
    material = fabric(rng, Surface.TOP, person.top_colour, person.pattern_colour, warmth=style.warmth, gloss=gloss)
    details: dict[str, float] = {name: rng.random() < chance for name, chance in style.details.items()}
    if person.pattern in PATTERN_SWITCHES:
        details[PATTERN_SWITCHES[person.pattern]] = 1
    if person.motif:
        details |= {"has_motif": 1, "motif_tile": TILES.index(person.motif)}
    return material.with_details(pattern_size=rng.uniform(0.7, 1.5), **details)


def _borders(body: Body, person: Person, style: TopCut, rng: Generator) -> Borders:
    hem = body.hip_height + rng.uniform(-0.025, 0.05 if person.is_woman else 0.015)
    scooped = person.is_woman and not style.neckwear
    return Borders(
        hem=WAIST_SEAM if style.tail else hem,
        sleeve=body.arm_length * rng.uniform(*SLEEVE_SHARES[person.sleeves]),
        neck_dip=rng.uniform(0.45, 0.7) if scooped else 0.38,
    )


def _from_front_opening(vertices: Array, half_width: float) -> Array:
    return np.where(vertices[:, 2] > TRUNK_AXIS[2], abs(vertices[:, 0]) - half_width, 1)


def _put_on_inner_top(
    outfit: Outfit, person: Person, borders: Borders, opening: float, taper: float, rng: Generator
) -> None:
    """Only the strip that shows through an open front."""
    body = outfit.body
    cloth = upper_cloth(body, rng, ease=0.009, taper=taper, sleeve=0, cuff=0)
    _, _, neck = borders.edges(body, body.tights, cloth.vertices)
    hem = cloth.vertices[:, 1] - min(borders.hem + 0.015, body.hip_height + 0.02)
    strip = -_from_front_opening(cloth.vertices, opening + 0.04)
    material = fabric(rng, Surface.TOP, person.inner_colour, warmth=0.85).with_details(pattern_size=1)
    outfit.parts.append(cloth.cut_out(material, [hem, strip, neck]))
