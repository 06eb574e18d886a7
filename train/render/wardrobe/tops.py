"""Puts on a top, in one of the cuts of `top_cuts`."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from train.render import palette
from train.render.artwork import printed
from train.render.body import Body, Shell
from train.render.geometry import Array, ramp
from train.render.materials import Material, Surface, fabric
from train.render.motifs import TILES
from train.render.person import Person
from train.render.wardrobe.outfit import Outfit
from train.render.wardrobe.skirts import TRUNK_AXIS, TUCKED_IN, Skirt
from train.render.wardrobe.tailoring import upper_cloth
from train.render.wardrobe.top_cuts import TOP_CUTS, TopCut

WAIST_SEAM = 0.93  # where a long garment passes from the tights to a hung skirt
SLEEVE_SHARES = {  # of the arm's length
    "sleeveless": (0.0, 0.0),
    "short": (0.34, 0.44),
    "half": (0.55, 0.72),
    "long": (0.95, 0.97),
}
FITS = {"regular": (0, 0, 0), "loose": (0.008, -0.02, -0.035), "tight": (-0.003, 0.25, 0.015)}  # ease, taper, hem
PATTERN_SWITCHES = {"stripes": "striped", "plaid": "checked", "print": "printed"}  # see surfaces/top.glsl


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

    def cover_skin(self, outfit: Outfit) -> None:
        """The skin runs on a little under each opening, where one can look in."""
        skin = outfit.body.skin
        hem, cuffs, neck = self.edges(outfit.body, skin, skin.vertices)
        outfit.cover_skin([hem + 0.05, cuffs - 0.025, neck - 0.035])


def put_on_top(outfit: Outfit, person: Person, rng: Generator) -> None:
    body = outfit.body
    style = _fitted(TOP_CUTS[person.top], person.fit)
    material = _material(person, style, rng)
    borders = _borders(body, person, style, rng)
    opening = rng.uniform(*style.opening) if person.inner_colour else 0.0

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
    borders.cover_skin(outfit)

    if style.neckwear:
        outfit.collar_points = np.concatenate(style.neckwear(outfit, material.as_trim(), style.ease))
    if style.tail:
        tail = style.tail
        waist = WAIST_SEAM + TUCKED_IN
        length, flare = rng.uniform(*tail.hem), rng.uniform(*tail.flare)
        outfit.wear_skirt(Skirt(material, waist, length, flare, tail.ease, opening, continues_top=True))


def _fitted(style: TopCut, fit: str) -> TopCut:
    ease, taper, hem = FITS[fit]
    low, high = (max(0, end + taper) for end in style.taper)
    return replace(style, ease=max(0.009, style.ease + ease), taper=(low, high), lower_hem=style.lower_hem - hem)


def _material(person: Person, style: TopCut, rng: Generator) -> Material:
    gloss = max(style.gloss, rng.uniform(0, style.ease * 8))  # the thicker garments are the shinier ones
    second = palette.contrasting(person.top_colour) if "side_stripes" in style.details else person.pattern_colour
    material = fabric(rng, Surface.TOP, person.top_colour, second, warmth=style.warmth, gloss=gloss)
    details: dict[str, float] = {name: rng.random() < chance for name, chance in style.details.items()}
    material = material.with_details(pattern_size=rng.uniform(0.7, 1.5), **details)
    if person.style == "basic":  # its few patterns are the shader's own
        if person.motif:
            return material.with_details(has_motif=1, motif_tile=TILES.index(person.motif))
        return material.with_details(**{name: kind == person.pattern for kind, name in PATTERN_SWITCHES.items()})
    if person.top == "safety vest":
        return printed(material, "reflective bands", "", "white", rng)
    zipped = not person.inner_colour and person.top.endswith(("jacket", "puffer", "parka"))
    return printed(material.with_details(zipped=zipped), person.pattern, person.motif, person.pattern_colour, rng)


def _borders(body: Body, person: Person, style: TopCut, rng: Generator) -> Borders:
    hem = body.hip_height + rng.uniform(-0.025, 0.05 if person.is_woman else 0.015)
    scooped = person.is_woman and not style.neckwear
    return Borders(
        hem=WAIST_SEAM if style.tail else hem - min(style.lower_hem, 0.05),
        sleeve=body.arm_length * rng.uniform(*SLEEVE_SHARES[person.sleeves]),
        neck_dip=rng.uniform(0.45, 0.7) if scooped else 0.38,
    )


def _from_front_opening(vertices: Array, half_width: float) -> Array:
    return np.where(vertices[:, 2] > TRUNK_AXIS[2], abs(vertices[:, 0]) - half_width, 1)


def _put_on_inner_top(
    outfit: Outfit, person: Person, borders: Borders, opening: float, taper: float, rng: Generator
) -> None:
    """Only the strip that shows through an open front; under a vest, all of it."""
    body, whole = outfit.body, not borders.sleeve
    cloth = upper_cloth(body, rng, ease=0.009, taper=taper, sleeve=0.048 * whole, cuff=0.036 * whole)
    borders = replace(borders, sleeve=0.96 * body.arm_length)
    _, cuffs, neck = borders.edges(body, body.tights, cloth.vertices)
    hem = cloth.vertices[:, 1] - min(borders.hem + 0.015, body.hip_height + 0.02)
    strip = -_from_front_opening(cloth.vertices, opening + 0.04)
    material = fabric(rng, Surface.TOP, person.inner_colour, warmth=0.85).with_details(pattern_size=1)
    outfit.parts.append(cloth.cut_out(material, [hem, cuffs if whole else strip, neck]))
    if whole:
        borders.cover_skin(outfit)
