"""The `wide` style."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from train.render import palette
from train.render.chance import stream
from train.render.describe import describe, reserved
from train.render.figure import dress
from train.render.materials import Surface
from train.render.pose import pose
from train.render.sensors import SENSORS
from train.render.view import view_of
from train.render.wide import catalogue as shop
from train.render.wide.faults import add_wide_faults
from train.render.wide.people import DETAILS, differences, invent_wide
from train.render.wide.shot import plan_shot

TRAINING = [invent_wide(number) for number in range(1500)]
HELD_OUT = [invent_wide(number) for number in range(8_000_000, 8_001_500)]
STOCK = {
    "top": shop.TOPS,
    "pattern": shop.PATTERNS,
    "bottom": shop.BOTTOMS,
    "shoes": shop.SHOES,
    "hat": shop.HATS,
    "hair": shop.HAIR,
    "bag": shop.BAGS,
    "held": shop.HELD,
    "extras": shop.EXTRAS,
}


def things(*people):
    worn = {(kind, getattr(person, kind)) for person in people for kind in STOCK if kind != "extras"}
    extras = {("extras", name) for person in people for name, _ in person.extras}
    return {(kind, name) for kind, name in worn | extras if name}


def texts(people):
    return [describe(person, n) for person in people for n in (0, 3)]


def test_everything_is_worn_and_reserved_things_only_by_held_out_people():
    items = {(kind, name): item for kind, stock in STOCK.items() for name, item in stock.items() if name}
    assert things(*HELD_OUT) == set(items)
    assert things(*TRAINING) == {key for key, item in items.items() if not item.reserved} != set(items)
    assert {person.bottom_pattern for person in TRAINING}.isdisjoint({"camouflage", "argyle"})


def test_everything_can_be_put_on_and_leaves_the_trunk_covered():
    missing = things(*HELD_OUT)
    while missing:
        person = max(HELD_OUT[:700], key=lambda person: len(things(person) & missing))
        assert things(person) & missing
        missing -= things(person)
        parts = pose(dress(person), stream(person.number, "test"))
        assert all(len(part.faces) and np.isfinite(part.vertices).all() for part in parts), person
        (skin,) = (part for part in parts if part.material.surface is Surface.SKIN)
        x, y, _, bare = skin.texture[:, :4].T
        assert not np.any((bare > 0) & (abs(x) < 0.1) & (y > 0.82) & (y < 1.22)), person


def test_most_clothes_are_plain_and_many_dark():
    assert np.mean([person.pattern == "plain" for person in TRAINING]) > 0.65
    colours = [colour for person in TRAINING for colour in (person.top_colour, person.bottom_colour) if colour]
    assert np.mean([sum(bytes.fromhex(palette.DYES[colour])) < 3 * 85 for colour in colours]) > 0.5


def test_look_alikes_differ_in_one_detail():
    pairs = [differences(*pair) for pair in zip(TRAINING[::2], TRAINING[1::2], strict=True)]
    details = Counter(name for fields in pairs for name, own in DETAILS.items() if fields <= own)
    assert all(pairs)
    assert set(details) == set(DETAILS) and 0.5 < details.total() / len(pairs) < 0.7


def test_descriptions_are_well_formed_and_keep_reserved_wording_from_training():
    seen, unseen = texts(TRAINING), texts(HELD_OUT)
    slips = re.compile(r"\b[Aa] [aeiou]|  | [,.]|[{}|]|\b(with|and|has|a)[,.]|^\W|[,;]$")
    assert [text for text in seen + unseen if slips.search(text) or not 3 <= len(text.split()) <= 90] == []
    words = [word.strip() for entry in reserved.SYNONYMS.values() for word in entry.split("|")]
    held_back = re.compile(rf"\b({'|'.join(words)}|Attire|Giveaways)\b", re.IGNORECASE)
    assert not any(map(held_back.search, seen))
    assert np.mean([bool(held_back.search(text)) for text in unseen]) > 0.5


def test_what_is_cut_off_or_hidden_is_not_described():
    shots = [(person, n) for person in TRAINING[:500] for n in (3, 4)]
    shoes = re.compile("shoes|sneakers|boots|sandals|heels")
    said = {(view_of(*shot).feet, bool(shoes.search(describe(*shot)))) for shot in shots}
    assert said == {(True, True), (True, False), (False, False)}


def test_a_cut_off_crop_shows_no_shoes(renderer):
    shots = [(person, plan_shot(person.number, "colour", 4)) for person in TRAINING[:300]]
    alone = [(person, shot) for person, shot in shots if not shot.crowd and person.shoes == "sneakers"]
    cut, whole = [p for p, shot in alone if shot.cut_off > 0.3][:3], [p for p, shot in alone if not shot.lost][:3]
    shown = [bool((renderer.label(person, "colour", 4) == Surface.SHOE).any()) for person in cut + whole]
    assert shown == [False] * 3 + [True] * 3


def differing_pixels(renderer, person, n, field, values):
    one, other = (renderer.shoot(replace(person, **{field: value}), "colour", n, faults=False) for value in values)
    return (np.asarray(one) != np.asarray(other)).any(2).sum()


@pytest.mark.parametrize("kind", ["bag", "held"])
def test_what_may_be_mentioned_is_in_the_picture(renderer, kind):
    for name in filter(None, STOCK[kind]):
        shots = ((person, n) for person in HELD_OUT if getattr(person, kind) == name for n in (2, 1, 0))
        person, n = next(shot for shot in shots if getattr(view_of(*shot), kind))
        assert differing_pixels(renderer, person, n, f"{kind}_colour", ("white", "black")) > 10, person


def test_lettering_is_drawn(renderer):
    person = next(p for p in TRAINING if p.pattern == "words" and not (p.inner_colour or p.held or p.bag))
    assert differing_pixels(renderer, person, 0, "motif", ("LOVE", "WAVE")) > 100


@pytest.mark.parametrize("sensor", SENSORS)
def test_a_picture_depends_only_on_its_arguments(renderer, sensor):
    first = renderer.shoot(HELD_OUT[0], sensor, 4)
    renderer.shoot(TRAINING[1], sensor, 0)
    assert renderer.shoot(HELD_OUT[0], sensor, 4).tobytes() == first.tobytes()
    assert first.mode == ("RGB" if sensor == "colour" else "L") and np.asarray(first).std() > 5


def test_crops_come_as_small_as_20_by_50():
    clean = Image.new("RGB", (90, 256), "grey")
    sizes = np.array([add_wide_faults(clean, "colour", False, True, stream(i, "test")).size for i in range(150)])
    assert sizes[:, 0].min() == 20 and 50 <= sizes[:, 1].min() < 53 and sizes[:, 1].max() > 250
