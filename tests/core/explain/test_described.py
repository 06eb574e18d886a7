"""What the figures of a description say is what search computes."""

import numpy as np
import pytest

from core.api import load_model
from core.explain import stripes
from core.explain.drawing import png
from core.explain.match import text_match
from core.explain.words import word_effects
from core.gallery import demo

TRUE = "a woman in a purple dress with a red backpack"


@pytest.fixture(scope="module")
def crop():
    return demo.person("7000090")[0]


def score(model, text, crop):
    return model.encode_text([text])[0] @ model.encode_image([crop])["text"][0]


def test_the_stripes_add_up_to_the_score_and_shoes_count_at_the_feet(crop):
    model = load_model("esfe-isn")
    found = stripes.stripes(model, TRUE, crop)
    assert found.shares.sum() == pytest.approx(score(model, TRUE, crop), abs=1e-4)
    thermal = demo.person("7000090")[3]
    assert stripes.stripes(model, TRUE, thermal).shares.sum() == pytest.approx(score(model, TRUE, thermal), abs=1e-4)
    for weights in found.weights.values():
        assert weights.sum(1) == pytest.approx(np.ones(6), abs=1e-5) and not weights.diagonal().any()
    assert not np.allclose(*found.weights.values(), atol=0.01)
    black, white = (stripes.stripes(model, f"{TRUE} and {c} shoes", crop).shares for c in ("black", "white"))
    assert (black - white).argmax() >= 4
    assert png(stripes.shares_figure(found, crop)) != png(stripes.weights_figure(found, crop))
    assert stripes.weights_figure(stripes.Stripes(found.shares, {}), crop) is None


@pytest.mark.parametrize("name", ["general", "esfe-isn"])
def test_a_true_word_raises_the_score_and_a_false_one_lowers_it(name, crop):
    model, colour = load_model(name), TRUE.split().index("purple")
    true, false = (word_effects(model, text, crop) for text in (TRUE, TRUE.replace("purple", "green")))
    assert true.spans == TRUE.split()
    assert true.effects[colour] > 0.02 and false.effects[colour] == false.effects.min() < 0
    assert true.effects[colour] == pytest.approx(true.score - score(model, TRUE.replace("purple", ""), crop), abs=0.005)
    assert np.isfinite(word_effects(model, "purple", crop).effects).all()


def test_a_long_description_is_taken_in_runs_and_chinese_by_character(toy, crop, monkeypatch):
    monkeypatch.setattr(toy, "encode_text", lambda texts: np.array([[len(text)] for text in texts]))
    monkeypatch.setattr(toy, "encode_image", lambda crops: {toy.text_space: np.ones((1, 1))})
    assert word_effects(toy, "紫色 dress", crop).spans == ["紫", "色", "dress"]
    long = word_effects(toy, text := " ".join(map(str, range(1000))), crop)
    assert " ".join(long.spans) == text and len(long.spans) < 10
    assert long.effects.tolist() == list(map(len, long.spans))


def test_generals_map_follows_the_words(crop):
    model = load_model("general")
    dress, shoes = (text_match(model, text, crop) for text in ("a purple dress", "black sneakers"))
    assert dress.score == pytest.approx(score(model, "a purple dress", crop), abs=1e-4)
    rows = [found.maps[0].sum(1).argmax() for found in (dress, shoes)]
    assert rows[0] < 10 <= rows[1]
