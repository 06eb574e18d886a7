"""The shipped gallery with the real model."""

import json
from pathlib import Path

import numpy as np
import pytest

from core.api import PasserbyError, add, demo_gallery, load_model, search
from core.gallery import demo
from core.paths import ASSETS
from train.render.person import invent


@pytest.fixture(scope="module")
def shipped():
    with demo_gallery() as gallery:
        yield gallery


def test_it_is_small_held_out_and_needs_no_indexing(shipped):
    assert sum(file.stat().st_size for file in ASSETS.rglob("*")) <= 20e6
    assert len(demo.descriptions()) == 250
    assert min(map(int, demo.descriptions())) >= 7_000_000
    assert {entry.crop.sensor for entry in shipped.browse(0, 6)} == {"colour", "near-infrared", "thermal"}
    assert len(shipped) == 1500
    assert not shipped.vectors.missing(load_model())


@pytest.mark.parametrize("offset", [0, 700, 1499])
def test_the_ready_vectors_belong_to_their_pictures(shipped, offset):
    [entry] = shipped.browse(offset, 1)
    [hit] = search(shipped, entry.crop, within="all", top=1)
    assert hit.source == entry.source
    assert hit.score > 0.98


FULL = json.loads(Path(__file__).with_name("full_descriptions.json").read_bytes())  # they leave little out
WITNESSED = {identity: demo.descriptions()[identity][0] for identity in FULL}


@pytest.mark.parametrize(("model", "descriptions"), [("general", FULL), ("esfe-isn", FULL), ("esfe-isn", WITNESSED)])
def test_descriptions_find_their_people_in_colour(shipped, model, descriptions):
    asked = descriptions.items()
    firsts = [search(shipped, text, model=model, top=1)[0] for _, text in asked]
    assert np.mean([hit.identity == identity for hit, (identity, _) in zip(firsts, asked, strict=True)]) >= 0.7


@pytest.mark.parametrize("model", ["general", "esfe-isn"])
def test_infrared_crops_do_not_crowd_out_a_named_colour(shipped, model):
    assert {hit.crop.sensor for hit in search(shipped, "a man in a red shirt", model=model)} == {"colour"}


def test_esfe_isn_does_not_take_infrared_for_grey_clothes(shipped):
    hits = search(shipped, "a man in a grey hoodie and grey trousers", model="esfe-isn")
    assert {hit.crop.sensor for hit in hits} == {"colour"}


def test_infrared_pictures_find_their_people_far_above_chance(shipped):
    crops = [demo.read_crop(demo.picture(identity, "near-infrared")) for identity in list(demo.descriptions())[:30]]
    assert np.mean([crop.identity in {hit.identity for hit in search(shipped, crop)} for crop in crops]) >= 0.5


def test_the_end_of_a_long_description_counts(shipped):
    filler = "I was waiting at the bus stop on Tuesday when somebody went past me on the other side of the road. " * 4
    for colour in ("green", "purple"):
        hits = search(shipped, f"{filler} It was a woman in a {colour} dress.", top=3)
        assert any(invent(int(hit.identity)).top_colour == colour for hit in hits)


def test_it_cannot_be_changed(shipped, tmp_path):
    with pytest.raises(PasserbyError, match="cannot be changed"):
        add(shipped, tmp_path)
    with pytest.raises(PasserbyError, match="cannot be changed"):
        shipped.remove(demo.PICTURES)
