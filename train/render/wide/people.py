"""Invents the people of the `wide` style. As in a real street, most clothes are dark and plain."""

from collections.abc import Collection, Mapping
from dataclasses import fields, replace
from itertools import count

from numpy.random import Generator

from train.render import palette
from train.render import person as basic
from train.render.chance import one_of, pick, pick_except, stream
from train.render.person import Person, check_number
from train.render.splits import FIRST_HELD_OUT
from train.render.wide import catalogue as shop

CHANCE_OF_LOOK_ALIKE = 0.6  # for an odd number, of the person before
DETAILS = {  # in which a look-alike may differ, and the fields of each
    "top colour": {"top_colour"},
    "pattern": {"pattern", "pattern_colour", "motif"},
    "sleeves": {"sleeves"},
    "bottom": {"bottom", "bottom_pattern"},
    "bottom colour": {"bottom_colour"},
    "shoe colour": {"shoe_colour"},
    "bag": {"bag", "bag_colour"},
    "hat": {"hat", "hat_colour"},
    "hair": {"hair"},
}


def invent_wide(number: int) -> Person:
    """The person with this number; always the same one, until the style grows."""
    check_number(number)
    rng = stream(number, "look-alike")
    if number % 2 == 0 or rng.random() > CHANCE_OF_LOOK_ALIKE:
        return _invent(number)
    model, attempts = _invent(number - 1), count(1)
    while True:  # another top colour may force another pattern colour, say, and then that is two details
        detail = one_of(rng, *DETAILS)
        other = _invent(number - 1, detail, next(attempts))
        if differences(model, other) and differences(model, other) <= DETAILS[detail]:
            return replace(other, number=number)


def invent_wide_bystander(index: int) -> Person:
    return _invent(-1 - index)


def differences(one: Person, other: Person) -> set[str]:
    return {f.name for f in fields(Person) if getattr(one, f.name) != getattr(other, f.name)} - {"number"}


class Chooser:
    """Each detail has random numbers of its own, so that one can be drawn again while the rest stay."""

    def __init__(self, number: int, redrawn: str, attempt: int) -> None:
        self._number, self._redrawn, self._attempt = number, redrawn, attempt
        self._streams: dict[str, Generator] = {}
        self.sex = one_of(self.rng("body"), "female", "male")
        self.skin = pick(self.rng("body"), basic.SKINS)
        self.season = pick(self.rng("body"), shop.SEASONS)

    def rng(self, detail: str) -> Generator:
        if detail not in self._streams:
            self._streams[detail] = stream(self._number, f"wide {detail}", self._attempt * (detail == self._redrawn))
        return self._streams[detail]

    def item(self, detail: str, stock: Mapping[str, shop.Item], banned: Collection[str] = ()) -> str:
        unseen = self._number >= FIRST_HELD_OUT
        weights = {name: item.weight(self.sex, self.season, unseen) for name, item in stock.items()}
        return pick_except(self.rng(detail), weights, banned)

    def colour(self, detail: str, weights: Mapping[str, float], unlike: Collection[str] = ()) -> str:
        return pick_except(self.rng(detail), weights, {*palette.LIKE_SKIN[self.skin], *unlike})

    def coloured(self, detail: str, stock: Mapping[str, shop.Item], banned: Collection[str] = ()) -> tuple[str, str]:
        name = self.item(detail, stock, banned)
        return name, self.colour(detail, stock[name].colours) if name else ""


def _invent(number: int, redrawn: str = "", attempt: int = 0) -> Person:
    choose = Chooser(number, redrawn, attempt)
    body = choose.rng("body")
    held, held_colour = choose.coloured("held", shop.HELD)
    ruled_out = set(shop.HELD[held].rules_out)
    if held != "ridden bicycle":
        ruled_out.add("helmet")

    top = choose.item("top", shop.TOPS, ruled_out)
    cut = shop.TOPS[top]
    top_colour = choose.colour("top colour", cut.colours)
    like_top = palette.similar_colours(top_colour)
    pattern = choose.item("pattern", shop.PATTERNS, shop.PATTERNS.keys() - cut.patterns)
    layered = choose.rng("top").random() < cut.worn_open
    ruled_out |= set(cut.rules_out)

    bottom = "" if top in shop.DRESSES else choose.item("bottom", shop.BOTTOMS, ruled_out)
    bare_legs = (bottom or top) in shop.BARE_LEGGED
    patterned = bottom in shop.PATTERNED_BOTTOMS and choose.rng("bottom").random() < 0.18
    if not bare_legs:
        ruled_out |= {"tights", "socks", *(() if bottom in shop.SKINTIGHT else ("tall boots",))}
    shoes = choose.item("shoes", shop.SHOES, ruled_out)
    hat, hat_colour = choose.coloured("hat", shop.HATS, ruled_out)
    bag, bag_colour = choose.coloured("bag", shop.BAGS, ruled_out)
    ruled_out |= {*shop.SHOES[shoes].rules_out, *shop.HATS[hat].rules_out}
    if top not in shop.WORN_WITH_A_TIE:
        ruled_out.add("tie")
    sleeves = pick(choose.rng("sleeves"), cut.sleeves)
    if sleeves == "long" or layered:
        ruled_out.add("watch")
    inner_colour = choose.colour("inner", shop.ACCENT, like_top) if layered else ""
    extras = _extras(choose, ruled_out, like_top | palette.similar_colours(inner_colour))
    return Person(
        number=number,
        style="wide",
        sex=choose.sex,
        height=round(body.normal(basic.MEAN_HEIGHT[choose.sex] - 0.02, 0.075), 2),
        build=pick(body, basic.BUILDS),
        skin=choose.skin,
        hair=choose.item("hair", shop.HAIR, ruled_out),
        hair_colour=pick(body, shop.HAIR_COLOURS),
        beard=choose.sex == "male" and body.random() < 0.12,
        glasses=body.random() < 0.28 and "sunglasses" not in extras,
        hat=hat,
        hat_colour=hat_colour,
        top=top,
        top_colour=top_colour,
        fit=pick(choose.rng("top"), shop.FITS),
        sleeves=sleeves,
        pattern=pattern,
        pattern_colour=choose.colour("pattern", shop.ACCENT, like_top) if pattern != "plain" else "",
        motif=shop.motif(pattern, choose.rng("pattern")),
        inner_colour=inner_colour,
        bottom=bottom,
        bottom_colour=choose.colour("bottom colour", shop.BOTTOMS[bottom].colours) if bottom else "",
        bottom_pattern=choose.item("bottom", shop.PATTERNS, shop.PATTERNS.keys() - shop.WOVEN) if patterned else "",
        shoes=shoes,
        shoe_colour=choose.colour("shoe colour", shop.SHOES[shoes].colours),
        bag=bag,
        bag_colour=bag_colour,
        extras=tuple(extras.items()),
        held=held,
        held_colour=held_colour,
    )


def _extras(choose: Chooser, ruled_out: set[str], like_top: set[str]) -> dict[str, str]:
    extras: dict[str, str] = {}
    for _ in range(2):
        if name := choose.item("extras", shop.EXTRAS, ruled_out | extras.keys()):
            on_the_top = name in ("scarf", "tie", "lanyard", "belt")
            extras[name] = choose.colour("extras", shop.EXTRAS[name].colours, like_top if on_the_top else ())
            ruled_out = ruled_out | set(shop.EXTRAS[name].rules_out)
    return extras
