"""Identities, which need neither OpenGL nor the body data."""

import hashlib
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


def test_describing_and_the_command_line_import_nothing_heavy() -> None:
    code = (
        "import sys, train.__main__; assert 'numpy' not in sys.modules;"
        "import train.render.describe; assert not {'moderngl', 'anny', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3], check=True)


def test_the_basic_people_are_frozen() -> None:
    """The shipped checkpoints were trained and scored on them."""
    people = [invent(number) for number in (*range(200), *range(9_000_000, 9_000_200))]
    unused = ", style='basic', fit='regular', bottom_pattern='', extras=(), held='', held_colour=''"
    assert hashlib.sha256(repr(people).replace(unused, "").encode()).hexdigest().startswith("a7a50beecd8fa1aa")
