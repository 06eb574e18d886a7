"""Words a person as a witness would.

A description holds only what the pictures show. So it leaves out height, which a crop does not keep, hair that a hat
covers, and what the person is doing, which changes from picture to picture.
"""

import re

from numpy.random import Generator

from train.render.chance import one_of, pick, stream
from train.render.person import Person

# Each opening, and the same opening for somebody whose hair is hidden.
OPENINGS = (
    ("A {who} with {hair} {wears} {outfit}.", "A {who} {wears} {outfit}."),
    ("A {who} in {outfit}. {She} has {hair}.", "A {who} in {outfit}."),
    ("The {who} has {hair}. {She} {wears} {outfit}.", "The {who} {wears} {outfit}."),
    ("This {who} {wears} {outfit}. {She} has {hair}.", "This {who} {wears} {outfit}."),
    ("A {who} with {hair}, wearing {outfit}.", "A {who} wearing {outfit}."),
)
SYNONYMS = {
    "female": {"woman": 3, "lady": 1},
    "male": {"man": 4, "guy": 1},
    "slim": {"slim": 1, "thin": 1, "slender": 1, "": 1},
    "average": {"": 1},
    "heavy": {"heavyset": 1, "stocky": 1, "": 1},
    "t-shirt": {"t-shirt": 3, "tee": 1, "top": 1},
    "shirt": {"shirt": 1, "button-up shirt": 1, "collared shirt": 1},
    "hoodie": {"hoodie": 2, "hooded sweatshirt": 1},
    "coat": {"coat": 2, "overcoat": 1, "knee-length coat": 1},
    "trousers": {"trousers": 1, "pants": 1},
    "sneakers": {"sneakers": 3, "trainers": 1, "shoes": 1},
    "cap": {"cap": 2, "baseball cap": 1, "hat": 1},
    "beanie": {"beanie": 2, "knitted hat": 1, "hat": 1},
    "backpack": {"backpack": 4, "rucksack": 1, "bag": 1},
    "shoulder bag": {"shoulder bag": 3, "bag": 1},
    "handbag": {"handbag": 3, "bag": 1},
}
HAIR_PHRASES = {
    "bald": ("a bald head",),
    "ponytail": ("{colour} hair in a ponytail", "{colour} hair tied back"),
    "bun": ("{colour} hair in a bun", "{colour} hair pulled up"),
}
TOP_PHRASES = {
    "plain": ("a {colour} {sleeves} {top}", "a {sleeves} {colour} {top}", "a plain {colour} {top}"),
    "stripes": ("a {colour} and {second} striped {top}", "a {sleeves} {colour} {top} with {second} stripes"),
    "plaid": ("a {colour} and {second} plaid {top}", "a {sleeves} {colour} checked {top}"),
    "print": ("a {colour} {top} with a {second} print", "a patterned {colour} {sleeves} {top}"),
    "logo": ("a {colour} {sleeves} {top} with a {second} logo", "a {colour} {top} with a {second} {motif} on it"),
    "lettering": ("a {colour} {sleeves} {top} with {second} lettering", "a {colour} {top} with {second} writing on it"),
}
SLEEVE_WORDS = {"short": "short-sleeved", "long": "long-sleeved", "sleeveless": "sleeveless"}
BAG_PLACES = {"backpack": "on {her} back", "shoulder bag": "at {her} side", "handbag": "in one hand"}
ALWAYS_LONG_SLEEVED = ("hoodie", "jacket", "coat")
HIDDEN_BY_A_HAT = ("bald", "cropped", "short")


def describe(person: Person, n: int) -> str:
    """Description number `n` of a person. Any five in a row open differently, and minor details come and go."""
    rng = stream(person.number, "description", n)
    first_opening = stream(person.number, "first opening").integers(len(OPENINGS))
    with_hair, without_hair = OPENINGS[(first_opening + n) % len(OPENINGS)]
    hair = _hair(person, rng)
    opening = (with_hair if hair else without_hair).format(
        who=f"{_word(person.build, rng)} {_word(person.sex, rng)}",
        hair=hair,
        wears=pick(rng, {"is wearing": 2, "wears": 1, "is dressed in": 1, "has on": 1}),
        outfit=_outfit(person, rng),
        She=_she(person),
    )
    details = [_headwear_sentence(person, rng), _bag_sentence(person, rng)]
    rng.shuffle(details)
    return _tidy(" ".join([opening, *details]))


def _she(person: Person) -> str:
    return "She" if person.is_woman else "He"


def _word(name: str, rng: Generator) -> str:
    return pick(rng, SYNONYMS.get(name, {name: 1}))


def _list(items: list[str]) -> str:
    """'a', 'a and b' or 'a, b and c', without the empty items."""
    items = [item for item in items if item]
    if len(items) < 3:
        return " and ".join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}"


def _hair(person: Person, rng: Generator) -> str:
    """The hair and the beard, as far as they show."""
    phrases = HAIR_PHRASES.get(person.hair, ("{length} {colour} hair",))
    hair = one_of(rng, *phrases).format(length=person.hair, colour=person.hair_colour)
    hidden = person.hat and person.hair in HIDDEN_BY_A_HAT
    return _list(["" if hidden else hair, "a beard" if person.beard else ""])


def _outfit(person: Person, rng: Generator) -> str:
    shoes = f"{person.shoe_colour} {_word(person.shoes, rng)}" if rng.random() < 0.8 else ""
    return _list([_top(person, rng), _bottom(person, rng), shoes])


def _top(person: Person, rng: Generator) -> str:
    phrase = one_of(rng, *TOP_PHRASES[person.pattern]).format(
        colour=person.top_colour,
        second=person.pattern_colour,
        sleeves="" if person.top in ALWAYS_LONG_SLEEVED else SLEEVE_WORDS[person.sleeves],
        top=_word(person.top, rng),
        motif=person.motif,
    )
    if person.inner_colour:
        phrase += f" {one_of(rng, 'over', 'open over')} a {person.inner_colour} {one_of(rng, 'shirt', 'top')}"
    return phrase


def _bottom(person: Person, rng: Generator) -> str:
    if not person.bottom:
        return ""
    article = "a" if person.bottom == "skirt" else pick(rng, {"": 4, "a pair of": 1})
    return f"{article} {person.bottom_colour} {_word(person.bottom, rng)}"


def _headwear_sentence(person: Person, rng: Generator) -> str:
    hat = f"a {person.hat_colour} {_word(person.hat, rng)}" if person.hat else ""
    worn = _list(["glasses" if person.glasses else "", hat])
    return f"{_she(person)} {one_of(rng, 'also wears', 'is also wearing')} {worn}." if worn else ""


def _bag_sentence(person: Person, rng: Generator) -> str:
    if not person.bag:
        return ""
    bag = f"a {person.bag_colour} {_word(person.bag, rng)}"
    place = BAG_PLACES[person.bag].format(her="her" if person.is_woman else "his")
    carries = one_of(rng, f"is carrying {bag}", f"carries {bag} {place}", f"has {bag} {place}")
    return f"{_she(person)} {carries}."


def _tidy(text: str) -> str:
    """Close the gaps that empty words leave, and put 'an' before a vowel."""
    return re.sub(r"\b([Aa]) (?=[aeiou])", r"\1n ", " ".join(text.split()))
