"""The shipped gallery with the real model."""

import numpy as np
import pytest

from core.api import PasserbyError, add, demo_gallery, load_model, search
from core.gallery import demo
from core.paths import ASSETS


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


def test_descriptions_find_their_people_in_colour(shipped):
    asked = list(demo.descriptions().items())[:40]
    firsts = [search(shipped, texts[0], top=1)[0] for _, texts in asked]
    assert np.mean([hit.identity == identity for hit, (identity, _) in zip(firsts, asked, strict=True)]) >= 0.7


def test_infrared_crops_do_not_crowd_out_a_named_colour(shipped):
    assert {hit.crop.sensor for hit in search(shipped, "a man in a red shirt")} == {"colour"}


def test_infrared_pictures_find_their_people_far_above_chance(shipped):
    crops = [demo.read_crop(demo.picture(identity, "near-infrared")) for identity in list(demo.descriptions())[:30]]
    assert np.mean([crop.identity in {hit.identity for hit in search(shipped, crop)} for crop in crops]) >= 0.5


def test_the_end_of_a_long_description_counts(shipped):
    filler = "I was waiting at the bus stop on Tuesday when somebody went past me on the other side of the road. " * 4
    for colour in ("green", "purple"):
        hits = search(shipped, f"{filler} It was a woman in a {colour} dress.", top=3)
        assert any(colour in demo.descriptions()[hit.identity][0] for hit in hits)


def test_it_cannot_be_changed(shipped, tmp_path):
    with pytest.raises(PasserbyError, match="cannot be changed"):
        add(shipped, tmp_path)
    with pytest.raises(PasserbyError, match="cannot be changed"):
        shipped.remove(demo.PICTURES)
