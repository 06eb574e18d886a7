"""The colours that descriptions name, as sRGB codes, and how often each is worn."""

DYES = {
    "black": "232326",
    "white": "dededa",
    "grey": "808184",
    "dark grey": "48494d",
    "navy": "262e48",
    "blue": "365890",
    "light blue": "8ca8c6",
    "dark blue": "2c384e",
    "faded blue": "526a86",
    "red": "a42a30",
    "maroon": "602630",
    "green": "38704c",
    "olive": "56593c",
    "yellow": "d4b648",
    "orange": "cc6c32",
    "pink": "d898aa",
    "purple": "60447e",
    "brown": "5a4432",
    "beige": "b8a98e",
    "cream": "d8d0b8",
    "khaki": "8e8060",
    "teal": "2c6c72",
    "turquoise": "48aab4",
    "light green": "8cbc78",
    "dark green": "263e30",
    "lavender": "a696c4",
    "hot pink": "cc3c7c",
}
HAIR_COLOURS = {
    "black": "1a1818",
    "dark brown": "33251e",
    "brown": "543c2a",
    "blond": "a48a5e",
    "red": "763c22",
    "grey": "8c8a86",
}
SKIN_COLOURS = {"pale": "cca28c", "light": "c0957a", "tan": "b08464", "brown": "875c44", "dark": "5a3e30"}

# Cloth of these colours could pass for bare skin, so nobody with that skin wears them.
LIKE_SKIN = {
    "pale": ("beige", "pink"),
    "light": ("beige", "pink"),
    "tan": ("beige", "orange", "khaki"),
    "brown": ("brown",),
    "dark": ("brown", "maroon"),
}

# A pattern or an inner top in a colour of the same family as the top would not show.
FAMILIES = (
    ("black", "dark grey", "navy"),
    ("navy", "blue", "purple"),
    ("dark grey", "olive", "brown", "maroon"),
    ("green", "olive"),
    ("red", "maroon"),
    ("beige", "yellow", "pink"),
    ("grey", "light blue"),
    ("white", "cream"),
    ("cream", "beige"),
    ("khaki", "grey"),
    ("dark green", "black"),
    ("dark green", "dark grey"),
    ("teal", "green"),
    ("dark blue", "black"),
    ("dark blue", "navy"),
)

ANY_COLOUR = {
    "black": 5,
    "white": 4,
    **dict.fromkeys(("grey", "dark grey", "navy", "blue", "light blue", "red"), 2),
    **dict.fromkeys(("maroon", "green", "olive", "yellow", "orange", "pink", "purple", "brown", "beige"), 1),
}
SOBER_COLOUR = {
    "black": 12,
    "dark grey": 4,
    "navy": 4,
    "grey": 3,
    "beige": 3,
    "brown": 2,
    "olive": 2,
    **dict.fromkeys(("white", "maroon", "red", "blue"), 1),
}
MOSTLY_SOBER_COLOUR = {name: weight + SOBER_COLOUR.get(name, 0) for name, weight in ANY_COLOUR.items()}
ACCENT_COLOUR = ANY_COLOUR | {"white": 9}
DENIM_COLOUR = {"dark blue": 4, "faded blue": 3, "light blue": 1, "black": 2}
SHOE_COLOUR = {"black": 8, "white": 5, "grey": 2, "brown": 2, "navy": 1, "red": 1, "beige": 1}


def contrasting(colour: str) -> str:
    return "black" if sum(bytes.fromhex(DYES[colour])) > 3 * 150 else "white"


def similar_colours(colour: str) -> set[str]:
    """The colour itself, and those that are hard to tell from it."""
    return {colour}.union(*(family for family in FAMILIES if colour in family))
