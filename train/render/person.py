"""Invents people: everything that a witness could say about one, from a number alone."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from numpy.random import Generator

from train.render import palette
from train.render.chance import one_of, pick, pick_except, stream
from train.render.splits import FIRST_HELD_OUT


@dataclass(frozen=True)
class Person:
    """One identity. An empty string means that the person has no such thing."""

    number: int
    sex: str
    height: float
    build: str
    skin: str
    hair: str
    hair_colour: str
    beard: bool
    glasses: bool
    hat: str
    hat_colour: str
    top: str
    top_colour: str
    sleeves: str
    pattern: str
    pattern_colour: str
    motif: str  # what a print says or shows
    inner_colour: str  # of the top under an open jacket or coat
    bottom: str
    bottom_colour: str
    shoes: str
    shoe_colour: str
    bag: str
    bag_colour: str
    style: str = "basic"  # whose people have none of the following
    fit: str = "regular"  # of the top; or loose, or tight
    bottom_pattern: str = ""
    extras: tuple[tuple[str, str], ...] = ()  # a scarf, a watch and the like, each with its colour
    held: str = ""  # or pushed, or ridden
    held_colour: str = ""

    @property
    def unseen(self) -> bool:
        """Whether they may have the garments, places, camera faults and wording that training never sees."""
        return self.style == "wide" and self.number >= FIRST_HELD_OUT

    @property
    def is_woman(self) -> bool:
        return self.sex == "female"


@dataclass(frozen=True)
class TopOptions:
    """The weights of the forms that one kind of top comes in."""

    sleeves: Mapping[str, int]
    patterns: Mapping[str, int]
    worn_open: bool = False


TOP_OPTIONS = {
    "t-shirt": TopOptions({"short": 6, "long": 1}, {"plain": 4, "stripes": 2, "lettering": 2, "logo": 2, "print": 1}),
    "shirt": TopOptions({"long": 2, "short": 1}, {"plain": 4, "plaid": 3, "stripes": 1, "print": 1}),
    "hoodie": TopOptions({"long": 1}, {"plain": 3, "lettering": 1, "logo": 1}),
    "jacket": TopOptions({"long": 1}, {"plain": 9, "plaid": 1}, worn_open=True),
    "coat": TopOptions({"long": 1}, {"plain": 9, "plaid": 1}, worn_open=True),
    "dress": TopOptions({"short": 2, "sleeveless": 2, "long": 1}, {"plain": 3, "print": 2, "stripes": 1}),
}
SLOGANS = ("SURF CLUB", "GOOD DAY", "CITY RUN", "STAY COOL", "OPEN ROAD", "HIGH TIDE", "SLOW DOWN", "JAZZ", "HELLO")
LOGOS = ("star", "heart", "circle", "triangle", "diamond")
MOTIFS = {"lettering": SLOGANS, "logo": LOGOS}

MEAN_HEIGHT = {"female": 1.64, "male": 1.77}
BUILDS = {"slim": 2, "average": 3, "heavy": 1}
SKINS = {"pale": 2, "light": 3, "tan": 3, "brown": 1, "dark": 1}
HAIR_COLOURS = {"black": 8, "dark brown": 4, "brown": 2, "blond": 2, "red": 1, "grey": 1}
HATS = {"": 16, "cap": 2, "beanie": 1}
SHOES = {"sneakers": 5, "shoes": 3, "boots": 1}
HAIR = {
    "female": {"long": 4, "shoulder-length": 3, "ponytail": 3, "bun": 1, "short": 1},
    "male": {"short": 14, "cropped": 5, "bald": 1},
}
TOPS = {
    "female": {"t-shirt": 6, "shirt": 3, "hoodie": 3, "jacket": 4, "coat": 2, "dress": 4},
    "male": {"t-shirt": 6, "shirt": 3, "hoodie": 3, "jacket": 4, "coat": 2},
}
BOTTOMS = {
    "female": {"jeans": 5, "trousers": 4, "shorts": 3, "skirt": 4},
    "male": {"jeans": 5, "trousers": 4, "shorts": 3},
}
BOTTOM_COLOURS = {"jeans": palette.DENIM_COLOUR, "skirt": palette.ANY_COLOUR}
BAGS = {
    "female": {"": 6, "backpack": 4, "shoulder bag": 3, "handbag": 3},
    "male": {"": 6, "backpack": 4, "shoulder bag": 2},
}


def invent(number: int) -> Person:
    """The person with this number; always the same one."""
    check_number(number)
    return _invent(number)


def check_number(number: int) -> None:
    if number < 0:
        raise ValueError(f"people are numbered from 0, not {number}")


def invent_bystander(index: int) -> Person:
    """Somebody for the background. Their numbers are negative, so they are in no split of any data set."""
    return _invent(-1 - index)


def habits(person: Person) -> tuple[int, float]:
    """The side on which they carry a bag, as the sign of x, and their stride, where 1 is a brisk walk."""
    rng = stream(person.number, "habits")
    return one_of(rng, 1, -1), rng.uniform(0.75, 1.05)


def _invent(number: int) -> Person:
    rng = stream(number, "person")
    sex = one_of(rng, "female", "male")
    skin = pick(rng, SKINS)
    hat = pick(rng, HATS)
    top = pick(rng, TOPS[sex])
    options = TOP_OPTIONS[top]
    pattern = pick(rng, options.patterns)
    bottom = _pick_bottom(rng, sex, top)
    bag = pick(rng, BAGS[sex])

    def colour(weights: Mapping[str, int], unlike: Collection[str] = ()) -> str:
        return pick_except(rng, weights, {*palette.LIKE_SKIN[skin], *unlike})

    top_colour = colour(palette.MOSTLY_SOBER_COLOUR if options.worn_open else palette.ANY_COLOUR)
    like_top = palette.similar_colours(top_colour)
    return Person(
        number=number,
        sex=sex,
        height=round(rng.normal(MEAN_HEIGHT[sex], 0.065), 2),
        build=pick(rng, BUILDS),
        skin=skin,
        hair=pick_except(rng, HAIR[sex], {"bun"} if hat else set()),  # no hat fits over a bun
        hair_colour=pick(rng, HAIR_COLOURS),
        beard=sex == "male" and rng.random() < 0.2,
        glasses=rng.random() < 0.2,
        hat=hat,
        hat_colour=colour(palette.ANY_COLOUR) if hat else "",
        top=top,
        top_colour=top_colour,
        sleeves=pick(rng, options.sleeves),
        pattern=pattern,
        pattern_colour=colour(palette.ACCENT_COLOUR, like_top) if pattern != "plain" else "",
        motif=one_of(rng, *MOTIFS[pattern]) if pattern in MOTIFS else "",
        inner_colour=colour(palette.ACCENT_COLOUR, like_top) if options.worn_open else "",
        bottom=bottom,
        bottom_colour=colour(BOTTOM_COLOURS.get(bottom, palette.SOBER_COLOUR)) if bottom else "",
        shoes=pick(rng, SHOES),
        shoe_colour=colour(palette.SHOE_COLOUR),
        bag=bag,
        bag_colour=colour(palette.MOSTLY_SOBER_COLOUR) if bag else "",
    )


def _pick_bottom(rng: Generator, sex: str, top: str) -> str:
    if top == "dress":
        return ""
    hidden_by_coat = {"shorts", "skirt"} if top == "coat" else set()
    return pick_except(rng, BOTTOMS[sex], hidden_by_coat)
