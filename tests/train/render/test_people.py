"""Identities and their descriptions, which need neither OpenGL nor the body data."""

import hashlib
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from train.render import palette
from train.render.describe import describe
from train.render.person import invent, invent_bystander

PEOPLE = [invent(number) for number in range(7_000_000, 7_000_600)]


def test_a_number_always_gives_the_same_person_and_words() -> None:
    assert invent(7_000_003) == PEOPLE[3]
    assert describe(invent(7_000_003), 1) == describe(PEOPLE[3], 1)


def test_people_differ_in_more_than_number_and_height() -> None:
    assert len({replace(person, number=0, height=0) for person in PEOPLE}) == len(PEOPLE)


def test_bystanders_have_numbers_that_nobody_can_ask_for() -> None:
    for index in range(30):
        with pytest.raises(ValueError, match="numbered from 0"):
            invent(invent_bystander(index).number)


def test_nobody_wears_the_colour_of_their_skin() -> None:
    for person in PEOPLE:
        worn = {person.top_colour, person.inner_colour, person.bottom_colour, person.shoe_colour, person.hat_colour}
        assert worn.isdisjoint(palette.LIKE_SKIN[person.skin])


def test_everybody_is_fully_dressed() -> None:
    for person in PEOPLE:
        assert bool(person.bottom) != (person.top == "dress")
        assert bool(person.inner_colour) == (person.top in ("jacket", "coat"))


def test_wordings_differ_and_name_the_main_things() -> None:
    for person in PEOPLE:
        descriptions = {describe(person, n) for n in range(5)}
        assert len(descriptions) == 5
        for text in descriptions:
            for colour in (person.top_colour, person.bottom_colour, person.bag_colour, person.hat_colour):
                assert colour in text
            assert ("glasses" in text) == person.glasses
            assert ("beard" in text) == person.beard


def test_descriptions_are_well_formed() -> None:
    slips = re.compile(r"\b[Aa] [aeiou]|\b[Aa]n [^aeiou]|  | [,.]|[{}]|\b(\w+) \1\b|\. [a-z]|\b(with|and|has|in)[,.]")
    for person in PEOPLE:
        for n in range(5):
            text = describe(person, n)
            assert text[0].isupper() and text.endswith(".")
            assert not slips.search(text), text
            assert not re.search(r"\b(He|his)\b" if person.is_woman else r"\b(She|her)\b", text), text


def test_descriptions_leave_out_what_no_picture_shows() -> None:
    under_a_hat = [person for person in PEOPLE if person.hat and person.hair in ("bald", "cropped", "short")]
    assert under_a_hat
    for n in range(5):
        assert not any(re.search("hair|bald", describe(person, n)) for person in under_a_hat)
        assert not any(re.search(r"\btall\b|\bwalk|short (wo)?man", describe(person, n)) for person in PEOPLE)


def test_describing_and_the_command_line_import_nothing_heavy() -> None:
    code = (
        "import sys, train.__main__; assert 'numpy' not in sys.modules;"
        "import train.render.describe; assert not {'moderngl', 'anny', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3], check=True)


def test_the_basic_people_are_frozen() -> None:
    """The shipped checkpoints were trained and scored on them."""
    people = [invent(number) for number in (*range(200), *range(9_000_000, 9_000_200))]
    assert hashlib.sha256(repr(people).encode()).hexdigest().startswith("a7a50beecd8fa1aa")
