"""Descriptions, and whether the pictures bear them out."""

import hashlib
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from train.render.describe import describe
from train.render.materials import Surface
from train.render.person import invent
from train.render.view import view_of

SHOTS = [(invent(number), n) for number in range(7_000_000, 7_000_600) for n in range(6)]
TEXTS = [describe(*shot) for shot in SHOTS]


def share(pattern, texts=TEXTS):
    return np.mean([bool(re.search(pattern, text, re.IGNORECASE)) for text in texts])


def where(condition):
    texts = [text for (person, n), text in zip(SHOTS, TEXTS, strict=True) if condition(person, view_of(person, n))]
    assert len(texts) > 30
    return texts


def test_they_run_from_3_to_90_words_in_many_forms():
    lengths = [len(text.split()) for text in TEXTS]
    assert min(lengths) == 3 and 80 < max(lengths) <= 90
    assert len(set(TEXTS)) > 0.99 * len(TEXTS)
    assert len(Counter(" ".join(text.lower().split()[:3]) for text in TEXTS)) > 800
    assert len({describe(*SHOTS[0], wording) for wording in range(20)}) == 20


def test_colours_are_sometimes_vague_and_things_are_left_out():
    assert 0.02 < share(r"\bdark(-colou?red)? (\w+-\w+ )?(top|t-shirt|shirt|hoodie|jacket|coat|dress)") < 0.2
    assert 0.4 < share("shoes|sneakers|trainers|boots|loafers|footwear") < 0.8


def test_they_are_well_formed():
    slips = re.compile(r"\b[Aa] [aeiou]|\b[Aa]n [^aeiou]|  | [,.]|[{}|]|\b(with|and|has|a)[,.]|^\W|[,;]$")
    for (person, _), text in zip(SHOTS, TEXTS, strict=True):
        assert not slips.search(text), text
        assert not re.search(r"\b(he|his|man)\b" if person.is_woman else r"\b(she|her|woman)\b", text.lower()), text


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("beard|facial hair", lambda person, view: person.beard and view.face),
        ("(?<!no )glasses|spectacles", lambda person, view: person.glasses and view.face),
        ("logo|writing|lettering|slogan|that says|graphic|symbol", lambda person, view: person.motif and view.chest),
        (r"underneath|\bunder\b|\bopen\b(?! road)", lambda person, view: person.inner_colour and view.chest),
        (r"pony ?tail|\bbun\b", lambda person, view: person.hair in ("ponytail", "bun") and view.nape),
        (r"(?<!facial )hair|bald|shaved|\bbob\b", lambda person, view: view.hair),
        (r"on (her|his|their) back|purse|satchel|knapsack", lambda person, view: view.bag),
        ("no bag", lambda person, view: not person.bag),
        ("from behind|facing away", lambda person, view: view.side == "back"),
    ],
)
def test_a_thing_is_mentioned_only_where_the_view_shows_it(words, shown):
    assert share(words, where(shown)) > 0
    assert share(words, where(lambda person, view: not shown(person, view))) == 0


def test_a_bag_that_may_be_mentioned_is_in_the_picture(renderer):
    shots = [(person, n) for person, n in SHOTS[:240] if view_of(person, n).bag]
    assert {person.bag for person, _ in shots} == {"backpack", "shoulder bag", "handbag"}
    assert min((renderer.label(person, "colour", n) == Surface.BAG).sum() for person, n in shots) > 20


def test_a_logo_shows_where_the_chest_is_said_to_and_never_from_behind(renderer):
    person = next(person for person, _ in SHOTS if person.motif and not person.bag and not person.is_woman)
    for n in range(12):
        view = view_of(person, n)
        one, other = (renderer.shoot(replace(person, motif=m), "colour", n, faults=False) for m in ("star", "JAZZ"))
        differing = (np.asarray(one) != np.asarray(other)).any(2).sum()
        assert differing > 100 if view.chest else view.side != "back" or differing < 20


def test_the_basic_descriptions_are_frozen():
    """The shipped esfe-isn was trained and scored on them."""
    assert hashlib.sha256(repr(TEXTS).encode()).hexdigest().startswith("8bdc1caae12b9053")
