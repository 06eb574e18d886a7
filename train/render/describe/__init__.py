"""Words one picture of a person as a witness would.

    vocabulary  the words for each colour and garment, exact and vague
    mentions    person + view -> the things that this witness noticed, each worded
    voices      those things -> a fragment, notes, sentences or a rambling statement
    reserved    words that only held-out people of the wide style are described with

Nothing is said that the picture does not show. Height, which a crop does not keep, is never said.
"""

import re

from train.render.chance import pick, stream
from train.render.describe.mentions import Witness
from train.render.describe.voices import RESERVED_VOICES, VOICES
from train.render.person import Person
from train.render.view import view_of

FEWEST_WORDS, MOST_WORDS = 3, 90


def describe(person: Person, n: int, wording: int = 0) -> str:
    """A description of a person's colour picture number `n`. Each `wording` is another witness of the same picture."""
    rng = stream(person.number, f"description {wording}", n)
    voice, view = pick(rng, VOICES | RESERVED_VOICES if person.unseen else VOICES), view_of(person, n)
    while True:
        text = _tidy(voice(Witness(person, view, rng)))
        if FEWEST_WORDS <= len(text.split()) <= MOST_WORDS:
            return text


def _tidy(text: str) -> str:
    """Close the gaps that empty words leave, and put 'an' before a vowel."""
    text = re.sub(r" (?=[,.;])", "", " ".join(text.split()))
    return re.sub(r"\b([Aa]) (?=[aeiou])", r"\1n ", text)
