"""What the people of the `wide` style can wear and carry, and how often they do."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from numpy.random import Generator

from train.render import palette
from train.render.chance import one_of

SEASONS = {"summer": 5, "mild": 3, "winter": 2}
FITS = {"regular": 5, "loose": 3, "tight": 2}
HAIR_COLOURS = {"black": 14, "dark brown": 5, "brown": 2, "blond": 2, "red": 1, "grey": 1}

ANY = {
    "black": 12,
    "white": 9,
    **dict.fromkeys(("grey", "navy"), 4),
    **dict.fromkeys(("dark grey", "blue", "light blue", "red"), 3),
    **dict.fromkeys(("green", "yellow", "pink", "purple"), 1.5),
    **dict.fromkeys(("maroon", "olive", "orange", "brown", "beige", "cream"), 1),
    **dict.fromkeys(("teal", "turquoise", "light green", "dark green", "lavender", "hot pink", "khaki"), 0.7),
}
DARK = {name: 0.3 * weight + palette.SOBER_COLOUR.get(name, 0) for name, weight in ANY.items()} | {"black": 22}
ACCENT = ANY | {"white": 16, "black": 9}
LEATHER = {"black": 8, "brown": 3, "maroon": 1, "beige": 1, "white": 0.5}
DENIM = palette.DENIM_COLOUR | {"blue": 1, "dark grey": 1}
CARDBOARD = {"brown": 2, "khaki": 2, "white": 2, "red": 1, "blue": 1}
BRIGHT = ANY | {"black": 4, "white": 3}


@dataclass(frozen=True)
class Item:
    women: float  # weights
    men: float
    seasons: str = "summer mild winter"
    colours: Mapping[str, float] = field(default_factory=lambda: ANY)
    rules_out: Collection[str] = ()  # items that are chosen later
    reserved: bool = False  # for held-out people

    def weight(self, sex: str, season: str, unseen: bool) -> float:
        offered = season in self.seasons and (unseen or not self.reserved)
        return offered * (self.women if sex == "female" else self.men)


SUMMER, WARM, COOL, WINTER = "summer", "summer mild", "mild winter", "winter"
WOVEN = {"stripes", "plaid", "print", "floral", "dots", "upright stripes", "leopard", "camouflage"}
PRINTED = {"words", "graphic", "number", "badge"}
SEWN = {"colour block", "bands", "contrast sleeves"}
LONG, SLEEVELESS = {"long": 1}, {"sleeveless": 1}
ANY_SLEEVES = {"short": 3, "sleeveless": 3, "half": 1, "long": 1}


@dataclass(frozen=True)
class Top(Item):
    sleeves: Mapping[str, float] = field(default_factory=lambda: LONG)
    patterns: Collection[str] = frozenset({"plain"})
    worn_open: float = 0  # the chance


def _patterns(*more: str) -> set[str]:
    return {"plain", *more}


SKIRTS = ("skirt", "miniskirt", "long skirt")
SHORTS = ("shorts", "denim shorts", "short shorts")
DRESSES = ("dress", "short dress", "long dress")
LONG_COATS = ("coat", "parka", "long puffer")
BARE_LEGGED, SKINTIGHT = ("dress", "short dress", "skirt", "miniskirt", *SHORTS), ("leggings", "skinny jeans")
PATTERNED_BOTTOMS = (*SKIRTS, "shorts", "short shorts", "leggings", "baggy trousers")
WORN_WITH_A_TIE = ("shirt", "blazer")
OUTER = ("dungarees",)  # which no jacket is worn under
UNDER_A_COAT = (*SKIRTS, *SHORTS, *OUTER)
CASUAL, SPORTY = _patterns(*WOVEN, *PRINTED, *SEWN), _patterns("badge", "words", "camouflage", *SEWN)
FLOWING = _patterns(*WOVEN, "colour block")

TOPS = {
    "t-shirt": Top(22, 28, WARM, sleeves={"short": 12, "half": 1, "long": 2}, patterns=CASUAL),
    "polo": Top(1, 7, WARM, sleeves={"short": 1}, patterns=_patterns("stripes", "badge", *SEWN)),
    "tank top": Top(5, 1.5, SUMMER, sleeves=SLEEVELESS, patterns=CASUAL - {"contrast sleeves"}),
    "shirt": Top(7, 9, WARM, sleeves={"long": 3, "half": 1, "short": 3}, patterns=_patterns(*WOVEN), worn_open=0.15),
    "dress": Top(5, 0, WARM, sleeves=ANY_SLEEVES, patterns=FLOWING),
    "short dress": Top(5, 0, WARM, sleeves=ANY_SLEEVES, patterns=FLOWING),
    "long dress": Top(2, 0, WARM, sleeves=ANY_SLEEVES, patterns=FLOWING),
    "sweater": Top(9, 9, COOL, patterns=_patterns("stripes", "argyle", "words", "graphic", *SEWN)),
    "hoodie": Top(6, 9, COOL, patterns=_patterns(*PRINTED, *SEWN, "camouflage"), worn_open=0.25, rules_out=OUTER),
    "cardigan": Top(8, 1.5, COOL, patterns=_patterns("stripes", "argyle"), worn_open=1, rules_out=OUTER),
    "jacket": Top(10, 16, COOL, DARK, OUTER, patterns=SPORTY | {"plaid"}, worn_open=0.5),
    "track jacket": Top(2, 5, COOL, ANY, OUTER, patterns=_patterns("badge", "colour block"), worn_open=0.25),
    "denim jacket": Top(3, 2, COOL, DENIM, OUTER, worn_open=0.8),
    "leather jacket": Top(3, 3, COOL, LEATHER, OUTER, worn_open=0.6),
    "blazer": Top(4, 8, COOL, DARK, (*SHORTS, *OUTER, "track pants"), worn_open=1),
    "vest": Top(2, 3, COOL, DARK, OUTER, sleeves=SLEEVELESS, worn_open=1),
    "puffer": Top(14, 16, WINTER, DARK, OUTER, patterns=_patterns("badge", "colour block"), worn_open=0.25),
    "long puffer": Top(8, 3, WINTER, DARK, UNDER_A_COAT, worn_open=0.2),
    "parka": Top(9, 9, WINTER, DARK, UNDER_A_COAT, worn_open=0.3),
    "coat": Top(10, 5, COOL, DARK, UNDER_A_COAT, patterns=_patterns("plaid"), worn_open=0.5),
    "safety vest": Top(
        3, 4, colours={"orange": 1, "yellow": 1}, rules_out=OUTER, reserved=True, sleeves=SLEEVELESS, worn_open=1
    ),
}
PATTERNS = {
    "plain": Item(40, 40),
    "words": Item(6, 7),
    "graphic": Item(7, 8),
    "number": Item(1, 2),
    "badge": Item(2, 5),
    "stripes": Item(4, 4),
    "plaid": Item(3, 6),
    "print": Item(2, 1),
    "floral": Item(4, 0.5),
    "dots": Item(2, 0.3),
    "upright stripes": Item(1, 1.5),
    "leopard": Item(1, 0),
    "colour block": Item(2, 3),
    "bands": Item(1, 3),
    "contrast sleeves": Item(1, 2),
    "camouflage": Item(2, 4, reserved=True),
    "argyle": Item(8, 8, reserved=True),
}
BOTTOMS = {
    "jeans": Item(10, 16, colours=DENIM),
    "skinny jeans": Item(9, 4, colours=DENIM),
    "trousers": Item(10, 18, colours=DARK),
    "baggy trousers": Item(3, 3, colours=DARK),
    "cargo pants": Item(0.5, 3, colours={"olive": 3, "khaki": 3, "black": 2, "grey": 1, "beige": 1}),
    "track pants": Item(2, 5, colours=DARK),
    "leggings": Item(7, 0, colours=DARK | {"black": 60}),
    "capris": Item(4, 4, WARM, DARK),
    "shorts": Item(3, 20, SUMMER, DARK),
    "denim shorts": Item(9, 5, SUMMER, DENIM),
    "short shorts": Item(8, 1, SUMMER, DARK | {"white": 8}),
    "skirt": Item(6, 0),
    "miniskirt": Item(5, 0),
    "long skirt": Item(3, 0),
    "dungarees": Item(4, 3, colours=DENIM, reserved=True),
}
OPEN_SHOE = ("socks", "tights")
TRAINERS = palette.SHOE_COLOUR | {name: 0.2 * weight for name, weight in ANY.items() if name not in palette.SHOE_COLOUR}
SHOES = {
    "sneakers": Item(10, 14, colours=TRAINERS),
    "shoes": Item(3, 7, colours=palette.SHOE_COLOUR),
    "boots": Item(4, 3, COOL, LEATHER, ("socks",)),
    "tall boots": Item(7, 0, COOL, LEATHER, ("socks",)),
    "flats": Item(4, 0, WARM, TRAINERS, ("socks",)),
    "heels": Item(3, 0, colours=palette.SHOE_COLOUR, rules_out=("socks",)),
    "sandals": Item(9, 4, SUMMER, TRAINERS, OPEN_SHOE),
    "flip-flops": Item(3, 4, SUMMER, TRAINERS, OPEN_SHOE),
}
UNDER_A_HAT = ("bun", "curly", "headphones")
HATS = {
    "": Item(40, 40),
    "cap": Item(2, 3.5, rules_out=UNDER_A_HAT),
    "beanie": Item(7, 7, WINTER, DARK, UNDER_A_HAT),
    "sun hat": Item(2.5, 0.7, SUMMER, {"beige": 2, "white": 2, "cream": 2, "black": 1, "pink": 1}, UNDER_A_HAT),
    "helmet": Item(20, 20, rules_out=UNDER_A_HAT),
    "bucket hat": Item(3, 3, rules_out=UNDER_A_HAT, reserved=True),
}
HAIR = {
    "long": Item(8, 0.1),
    "shoulder-length": Item(5, 0.3),
    "bob": Item(3, 0.2),
    "ponytail": Item(7, 0.1),
    "bun": Item(2, 0.1),
    "braid": Item(1, 0),
    "curly": Item(0.7, 0.8),
    "short": Item(1.5, 15),
    "cropped": Item(0, 5),
    "bald": Item(0, 0.8),
    "pigtails": Item(2, 0, reserved=True),
}
BAGS = {
    "": Item(8, 12),
    "backpack": Item(7, 9, colours=DARK),
    "shoulder bag": Item(6, 4, colours=DARK),
    "handbag": Item(3, 0.2),
    "tote": Item(4, 0.4),
    "shopping bag": Item(2, 2, colours=BRIGHT | {"white": 25}),
    "briefcase": Item(0.2, 1.2, colours=LEATHER),
    "waist bag": Item(0.3, 0.5, colours=DARK),
    "guitar case": Item(1.2, 1.2, colours=DARK, reserved=True),
}
IN_ONE_HAND = ("handbag", "shopping bag", "briefcase")
HELD = {
    "": Item(32, 32),
    "phone": Item(4, 4, colours={"black": 3, "white": 1}),
    "umbrella": Item(2.5, 1, colours=BRIGHT),
    "furled umbrella": Item(1, 0.7, colours=BRIGHT),
    "bottle": Item(1.5, 1.5, colours=BRIGHT),
    "book": Item(2, 1.5, colours=BRIGHT | {"white": 25}),
    "box": Item(0.4, 0.7, colours=CARDBOARD, rules_out=(*IN_ONE_HAND, "waist bag")),
    "suitcase": Item(1, 1, colours=DARK),
    "pushed bicycle": Item(0.6, 0.8, colours=BRIGHT),
    "ridden bicycle": Item(
        1.2, 2, colours=BRIGHT, rules_out=(*IN_ONE_HAND, *SKIRTS, *DRESSES, *LONG_COATS, "heels", "tote")
    ),
}
EXTRAS = {
    "": Item(30, 30),
    "scarf": Item(9, 4, COOL, rules_out=("tie", "lanyard")),
    "tie": Item(0.3, 14, colours=DARK | {"red": 9, "blue": 9}, rules_out=("scarf", "lanyard")),
    "lanyard": Item(0.6, 0.6, colours={"blue": 2, "red": 2, "white": 1, "green": 1}, rules_out=("scarf", "tie")),
    "belt": Item(1, 0.3, colours=LEATHER | {"red": 0.5}),
    "mask": Item(0.8, 0.8, colours={"white": 3, "light blue": 3, "black": 2}),
    "sunglasses": Item(1.5, 1.5, WARM, {"black": 1}),
    "headphones": Item(0.4, 0.8, colours={"black": 3, "white": 2, "red": 1}),
    "watch": Item(1.5, 3, SUMMER, {"black": 4, "white": 1, "grey": 1}),
    "gloves": Item(2, 2, WINTER, DARK),
    "socks": Item(2, 6, colours={"white": 5, "black": 3, "grey": 1}, rules_out=("tights",)),
    "tights": Item(60, 0, COOL, {"black": 12, "dark grey": 2, "white": 1, "maroon": 1}, ("socks",)),
}

WORDS = """
    love city run surf club team sport music dream happy ocean london paris tokyo boston college state union crew
    wild free cool hello summer rock star power fresh retro urban north west coast tiger eagle wave peace smile
    coffee pizza game over never always good vibes classic original limited future energy youth campus denim
"""
SYMBOLS = {  # a graphic's name -> its character in DejaVu Sans
    "star": "★",
    "heart": "♥",
    "sun": "☀",
    "flower": "✿",
    "smiley face": "☻",
    "skull": "☠",
    "anchor": "⚓",
    "plane": "✈",
    "musical note": "♫",
    "lightning bolt": "⚡",
    "snowflake": "❄",
    "peace sign": "☮",
    "crown": "♛",
    "horse": "♞",
    "cat": "\U0001f63a",
    "monkey": "\U0001f435",
    "mouse": "\U0001f42d",
    "cross": "✚",
}


def motif(pattern: str, rng: Generator) -> str:
    """What a print says or shows. A "picture" is of nothing in particular."""
    if pattern == "words":
        return " ".join(rng.choice(WORDS.upper().split(), rng.integers(1, 4), replace=False))
    if pattern == "number":
        return str(rng.integers(1, 100))
    if pattern == "graphic" and rng.random() < 0.45:
        return "picture"
    return one_of(rng, *SYMBOLS) if pattern in PRINTED else ""
