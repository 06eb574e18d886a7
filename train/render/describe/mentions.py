"""The things that one witness noticed in one picture, each put into words."""

from dataclasses import dataclass
from typing import Literal

from numpy.random import Generator

from train.render.describe import reserved
from train.render.describe import vocabulary as words
from train.render.describe.vocabulary import NAMES, say
from train.render.person import Person
from train.render.view import View
from train.render.wide import catalogue

VAGUE, COLOURLESS = 0.18, 0.05  # how often a colour is only roughly known, and not known at all
SLEEVES_VARY = {name for name, top in catalogue.TOPS.items() if len(top.sleeves) > 1}
PLURAL = {*catalogue.BOTTOMS, *catalogue.SHOES, "sunglasses", "headphones", "gloves", "socks", "tights"}
PLURAL -= {*catalogue.SKIRTS}

Verb = Literal["wears", "has", "carries", "holds", "pulls", "pushes", "rides"]
HELD_VERBS: dict[str, Verb] = {"suitcase": "pulls", "pushed bicycle": "pushes", "ridden bicycle": "rides"}


@dataclass(frozen=True)
class Mention:
    verb: Verb
    phrase: str  # "a red hoodie"
    predicate: tuple[str, str, bool] | None = None  # ("hoodie", "red", not plural), for "her hoodie is red"

    @property
    def bare(self) -> str:
        return self.phrase.removeprefix("a ").removeprefix("pair of ")


class Witness:
    def __init__(self, person: Person, view: View, rng: Generator) -> None:
        self.person, self.view, self.rng = person, view, rng
        self.sex_known = self.chance(0.92)
        pronouns = ("she", "her") if person.is_woman else ("he", "his")
        self.she, self.her = pronouns if self.sex_known else ("the person", "their")

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def say(self, entry: str) -> str:
        if self.person.unseen and entry in reserved.SYNONYMS and self.chance(reserved.CHANCE):
            entry = reserved.SYNONYMS[entry]
        return say(self.rng, entry)

    def who(self) -> str:
        person = self.person
        build = self.say(NAMES[person.build]) if person.build in NAMES and self.chance(0.3) else ""
        return f"{build} {self.say(NAMES[person.sex if self.sex_known else 'anybody'])}".strip()

    def noticed(self, attention: float) -> list[Mention]:
        """From head to toe, then the bag. At `attention` 1 a witness is ordinary; at 2 they miss half as much."""
        person, view = self.person, self.view
        legs, masked = person.bottom and view.legs, "mask" in dict(person.extras)
        things = (  # each with how often it is missed
            (self._hair() if view.hair else None, 0.35),
            (Mention("has", self.say(NAMES["beard"])) if person.beard and view.face and not masked else None, 0.35),
            (Mention("wears", self.say(NAMES["glasses"])) if person.glasses and view.face else None, 0.35),
            (self._worn(person.hat, person.hat_colour) if person.hat else None, 0.15),
            (self.top(), 0.02),
            (self._worn(person.bottom, person.bottom_colour, person.bottom_pattern) if legs else None, 0.08),
            (self._worn(person.shoes, person.shoe_colour) if view.feet else None, 0.35),
            *((self._worn(name, colour), 0.3) for name, colour in person.extras if view.shows(name)),
            (self._bag(), 0.15 if view.bag else 0.5),
            (self._held() if view.held else None, 0.1),
        )
        return [thing for thing, missed in things if thing and not self.chance(missed / attention)]

    def absent(self) -> list[str]:
        """What this view would show if the person had it."""
        person = self.person
        bare_eyes = self.view.face and not person.glasses and "sunglasses" not in dict(person.extras)
        things = {"bag": not person.bag and self.view.legs, "hat": not person.hat, "glasses": bare_eyes}
        return [name for name, lacking in things.items() if lacking]

    def top(self) -> Mention:
        person = self.person
        kind = {("t-shirt", "long"): "long t-shirt"}.get((person.top, person.sleeves), person.top)
        name = self.say(NAMES["blouse" if kind == "shirt" and person.is_woman else kind])
        if not (self.view.chest and person.inner_colour):
            name = name.removeprefix("open ")
        if person.fit != "regular" and self.chance(0.2):
            name = f"{self.say(NAMES[person.fit])} {name}"
        colour, sleeves = self._colour(person.top_colour), ""
        if person.top in SLEEVES_VARY and self.chance(0.4):
            if self.chance(0.8):
                name = f"{self.say(NAMES[f'{person.sleeves} sleeves'])} {name}"
            else:
                sleeves = f"{person.sleeves.replace('sleeveless', 'no')} sleeves"
        if person.pattern == "plain":
            form = self.say(words.PATTERNS["plain"])
        elif (person.motif and not self.view.chest) or self.chance(0.12):
            form = "{0} {1}"
        else:
            form = self.say(words.PATTERNS["picture" if person.motif == "picture" else person.pattern])
        second = ""
        if "{2}" in form:  # "and" needs both colours
            colour, second = colour or person.top_colour, self.say(words.COLOURS[person.pattern_colour])
        phrase = "a " + form.format(colour, name, second, person.motif)
        if sleeves:
            phrase += f" {'and' if ' with ' in phrase else 'with'} {sleeves}"
        if person.inner_colour and self.view.chest and self.chance(0.7):
            inner = f"a {self._colour(person.inner_colour)} {self.say(NAMES['inner top'])}"
            layers = "{0} over {1} | {0} with {1} underneath | {1} under {0} | {0} worn open over {1} | {0} and {1}"
            return Mention("wears", self.say(layers).format(phrase, inner))
        simple = colour and form == "{0} {1}" and not sleeves
        return Mention("wears", phrase, (name, colour, False) if simple else None)

    def _colour(self, name: str) -> str:
        if self.chance(COLOURLESS):
            return ""
        return self.say((words.VAGUE_COLOURS if self.chance(VAGUE) else words.COLOURS)[name])

    def _worn(self, kind: str, colour: str, pattern: str = "") -> Mention:
        name, colour, plural = self.say(NAMES[kind]), self._colour(colour), kind in PLURAL
        if pattern in words.PATTERNED and self.chance(0.85):
            name = f"{self.say(words.PATTERNED[pattern])} {name}"
        article = "a" if not plural else "a pair of" if name != "footwear" and self.chance(0.15) else ""
        predicate = (name, colour, plural and name != "footwear") if colour else None
        return Mention("wears", f"{article} {colour} {name}".strip(), predicate)

    def _hair(self) -> Mention:
        person = self.person
        colour = self.say(words.HAIR_COLOURS[person.hair_colour])
        if person.hair != "bald" and self.chance(0.2):
            return Mention("has", f"{colour} hair", ("hair", colour, False))
        style = "tied" if person.hair in ("ponytail", "bun", "braid") and not self.view.nape else person.hair
        return Mention("has", self.say(words.HAIR[style]).format("" if self.chance(0.1) else colour).strip())

    def _held(self) -> Mention:
        person = self.person
        colour = self._colour(person.held_colour) if self.chance(0.6) else ""
        return Mention(HELD_VERBS.get(person.held, "holds"), f"a {colour} {self.say(NAMES[person.held])}")

    def _bag(self) -> Mention | None:
        person = self.person
        if not person.bag:
            return None
        colour = self._colour(person.bag_colour)
        if not self.view.bag:
            straps = words.STRAPS.get(person.bag)
            return Mention("has", self.say(straps).format(colour).strip()) if straps else None
        name = self.say(NAMES[person.bag])
        place = self.say(words.BAG_PLACES[person.bag]).format(her=self.her) if self.chance(0.45) else ""
        predicate = (name, colour, False) if colour else None
        return Mention("has" if place == "on" else "carries", f"a {colour} {name} {place}".strip(), predicate)
