"""Wording that training never sees: it is used only of held-out people of the `wide` style."""

from train.render.describe.vocabulary import COLOURS, NAMES

CHANCE = 0.35  # that a thing with such a synonym gets it

SYNONYMS = {  # in place of an entry of the vocabulary
    COLOURS["black"]: "pitch-black | ebony | coal-black",
    COLOURS["white"]: "snow-white | chalk-white",
    COLOURS["grey"]: "ash-grey | pewter",
    COLOURS["dark grey"]: "graphite | gunmetal",
    COLOURS["navy"]: "ink-blue | marine-blue",
    COLOURS["blue"]: "sapphire | azure",
    COLOURS["light blue"]: "ice-blue | cornflower",
    COLOURS["red"]: "cherry-red | ruby",
    COLOURS["maroon"]: "oxblood | claret",
    COLOURS["green"]: "jade | grass-green",
    COLOURS["yellow"]: "lemon | canary-yellow",
    COLOURS["orange"]: "tangerine | pumpkin-orange",
    COLOURS["pink"]: "blush | salmon",
    COLOURS["purple"]: "grape-purple | aubergine",
    COLOURS["brown"]: "mocha | walnut-brown",
    NAMES["female"]: "gal | lass",
    NAMES["male"]: "fellow | chap | dude",
    NAMES["t-shirt"]: "crewneck | jersey",
    NAMES["sweater"]: "knitwear | crewneck",
    NAMES["jacket"]: "anorak | bomber",
    NAMES["coat"]: "topcoat | greatcoat",
    NAMES["puffer"]: "quilted jacket | ski jacket",
    NAMES["jeans"]: "Levis | bluejeans",
    NAMES["trousers"]: "britches | strides",
    NAMES["sneakers"]: "kicks | plimsolls | runners",
    NAMES["backpack"]: "daypack | schoolbag | haversack",
    NAMES["shoulder bag"]: "sling | courier bag",
    NAMES["beanie"]: "toque | stocking cap",
    NAMES["glasses"]: "specs | eyewear",
}
QUESTIONS = "Has anybody spotted a {}? | Which clip shows a {}? | Where did the {} go?"
HEADINGS = {"wears": "Attire", "has": "Features"}
