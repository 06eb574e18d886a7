"""The things that one witness noticed in one picture, each put into words."""

from dataclasses import dataclass
from typing import Literal

from numpy.random import Generator

from train.render.describe import vocabulary as words
from train.render.describe.vocabulary import NAMES, say
from train.render.person import Person
from train.render.view import View

VAGUE, COLOURLESS = 0.18, 0.05  # how often a colour is only roughly known, and not known at all
ALWAYS_LONG_SLEEVED = ("hoodie", "jacket", "coat")
PLURAL = ("jeans", "trousers", "shorts", "sneakers", "shoes", "boots")


@dataclass(frozen=True)
class Mention:
    verb: Literal["wears", "has", "carries"]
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
        return say(self.rng, entry)

    def who(self) -> str:
        person = self.person
        build = self.say(NAMES[person.build]) if person.build in NAMES and self.chance(0.3) else ""
        return f"{build} {self.say(NAMES[person.sex if self.sex_known else 'anybody'])}".strip()

    def noticed(self, attention: float) -> list[Mention]:
        """From head to toe, then the bag. At `attention` 1 a witness is ordinary; at 2 they miss half as much."""
        person, view = self.person, self.view
        things = (  # each with how often it is missed
            (self._hair() if view.hair else None, 0.35),
            (Mention("has", self.say(NAMES["beard"])) if person.beard and view.face else None, 0.35),
            (Mention("wears", self.say(NAMES["glasses"])) if person.glasses and view.face else None, 0.35),
            (self._worn(person.hat, person.hat_colour) if person.hat else None, 0.15),
            (self.top(), 0.02),
            (self._worn(person.bottom, person.bottom_colour) if person.bottom else None, 0.08),
            (self._worn(person.shoes, person.shoe_colour), 0.35),
            (self._bag(), 0.15 if view.bag else 0.5),
        )
        return [thing for thing, missed in things if thing and not self.chance(missed / attention)]

    def absent(self) -> list[str]:
        """What this view would show if the person had it."""
        person = self.person
        things = {"bag": not person.bag, "hat": not person.hat, "glasses": self.view.face and not person.glasses}
        return [name for name, lacking in things.items() if lacking]

    def top(self) -> Mention:
        person = self.person
        kind = {("t-shirt", "long"): "long t-shirt"}.get((person.top, person.sleeves), person.top)
        name = self.say(NAMES["blouse" if kind == "shirt" and person.is_woman else kind])
        if not self.view.chest:
            name = name.removeprefix("open ")
        colour, sleeves = self._colour(person.top_colour), ""
        if person.top not in ALWAYS_LONG_SLEEVED and self.chance(0.4):
            if self.chance(0.8):
                name = f"{self.say(NAMES[f'{person.sleeves} sleeves'])} {name}"
            else:
                sleeves = f"{person.sleeves.replace('sleeveless', 'no')} sleeves"
        if person.pattern == "plain":
            form = self.say(words.PATTERNS["plain"])
        elif (person.motif and not self.view.chest) or self.chance(0.12):
            form = "{0} {1}"
        else:
            form = self.say(words.PATTERNS[person.pattern])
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

    def _worn(self, kind: str, colour: str) -> Mention:
        name, colour, plural = self.say(NAMES[kind]), self._colour(colour), kind in PLURAL
        article = "a" if not plural else "a pair of" if name != "footwear" and self.chance(0.15) else ""
        predicate = (name, colour, plural and name != "footwear") if colour else None
        return Mention("wears", f"{article} {colour} {name}".strip(), predicate)

    def _hair(self) -> Mention:
        person = self.person
        colour = self.say(words.HAIR_COLOURS[person.hair_colour])
        if person.hair != "bald" and self.chance(0.2):
            return Mention("has", f"{colour} hair", ("hair", colour, False))
        style = "tied" if person.hair in ("ponytail", "bun") and not self.view.nape else person.hair
        return Mention("has", self.say(words.HAIR[style]).format("" if self.chance(0.1) else colour).strip())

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
