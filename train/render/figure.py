"""Dresses a person."""

from dataclasses import dataclass

from train.render import materials
from train.render.body import shape_body
from train.render.chance import stream
from train.render.geometry import Mesh
from train.render.parts import Part, cut
from train.render.person import Person, habits
from train.render.wardrobe.bags import pick_up_bag
from train.render.wardrobe.bottoms import put_on_bottom
from train.render.wardrobe.extras import put_on_extras
from train.render.wardrobe.hair import grow_hair
from train.render.wardrobe.headwear import put_on_glasses, put_on_hat
from train.render.wardrobe.outfit import Outfit
from train.render.wardrobe.shoes import put_on_shoes
from train.render.wardrobe.tops import put_on_top

# Later things fit themselves to earlier ones. Each name seeds that step, so renaming one changes everybody.
DRESSING_ORDER = {
    "top": put_on_top,
    "shoes": put_on_shoes,
    "bottom": put_on_bottom,
    "hat": put_on_hat,
    "hair": grow_hair,
    "glasses": put_on_glasses,
    "bag": pick_up_bag,
    "extras": put_on_extras,
}


@dataclass(frozen=True)
class Figure:
    """One dressed identity, ready to pose."""

    person: Person
    outfit: Outfit
    stride: float  # 1 is a brisk walk


def dress(person: Person) -> Figure:
    bag_side, stride = habits(person)
    outfit = Outfit.empty(shape_body(person), bag_side)
    for name, step in DRESSING_ORDER.items():
        step(outfit, person, stream(person.number, name))
    outfit.parts.append(_bare_skin(outfit, person))
    return Figure(person, outfit, stride)


def _bare_skin(outfit: Outfit, person: Person) -> Part:
    skin = outfit.body.skin
    material = materials.skin(person, stream(person.number, "skin"))
    mesh = Mesh(skin.vertices, skin.faces)
    return cut(material, mesh, skin.weights, edges=[-outfit.covered], pattern_positions=skin.landmarks)
