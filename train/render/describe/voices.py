"""The ways in which a witness strings together what they noticed."""

from collections.abc import Sequence
from itertools import groupby

from train.render.describe import reserved
from train.render.describe.mentions import Mention, Witness

VERBS = {  # present, past, participle
    "wears": (
        "is wearing | wears | is dressed in | has on | is in",
        "was wearing | wore | had on | was dressed in | was in",
        "wearing | in | dressed in",
    ),
    "has": ("has", "had", "with"),
    "carries": ("is carrying | carries | has", "was carrying | had | carried", "carrying | with"),
    "holds": ("is holding | is carrying | holds | has", "was holding | had | held", "holding | carrying | with"),
    "pulls": ("is pulling | has | is dragging", "was pulling | had", "pulling | with"),
    "pushes": ("is pushing | is walking with | is wheeling", "was pushing | had", "pushing | with | next to"),
    "rides": ("is riding | is on | rides", "was riding | was on", "riding | on"),
}
PRESENT, PAST, PARTICIPLE = range(3)
SEEN = {
    "front": "facing the camera | seen from the front | coming towards me",
    "side": "seen from the side | in profile | side on",
    "back": "seen from behind | facing away | with {her} back to the camera",
}
# What a statement is padded with. None of it says anything about the person.
OPENINGS = (  # {0} is who, and {1} when or where
    "I saw a {0} {1} | I noticed a {0} {1} | There was a {0} {1} | It was a {0} | We are looking for a {0}"
    " | I remember a {0} | I am trying to find a {0} | Please help me find a {0} | Somebody reported a {0} {1}"
)
CIRCUMSTANCES = (
    "a few minutes ago | earlier today | while I was waiting for a friend | on my way to work | not far from me"
    " | just after I arrived | around lunchtime | when I looked up from my phone | a short distance away"
)
ASIDES = (
    "I only got a quick look | It all happened quite fast | I was not paying much attention at first"
    " | That is about all I can remember | I did not hear anything | I would probably know them again"
    " | I had never seen them before | Nothing else stood out to me | I could be wrong about some of this"
    " | Sorry that I cannot be more precise | It was only for a second or two"
)
HEDGES = "I think | I am fairly sure | if I remember right, | as far as I could tell, | I believe | I noticed that"
ABSENT = "I saw no {} | No {} that I could see | No {}"


def fragment(witness: Witness) -> str:
    """What is typed into a search box: 'man red hoodie backpack'."""
    others = [thing for thing in witness.noticed(1) if len(thing.bare.split()) <= 3]
    things = _some(witness, others, int(witness.rng.integers(2, 4)))
    if not things:
        return ""
    if witness.chance(0.5):
        return _who_with(witness, witness.who(), things).lower()
    pieces = [witness.who()] * witness.chance(0.6) + [thing.bare for thing in things]
    return (", " if witness.chance(0.6) else " ").join(pieces).lower()


def notes(witness: Witness) -> str:
    """A list, as on a form: 'Female, long black hair, red tee, jeans, no bag'."""
    pieces = [thing.bare for thing in _in_some_order(witness, witness.noticed(1.3))]
    pieces += [f"no {name}" for name in witness.absent() if witness.chance(0.12)]
    pieces.insert(0 if witness.chance(0.85) else len(pieces), witness.who())
    if witness.chance(0.15):
        pieces.append(_seen(witness))
    if witness.chance(0.15):
        return " ".join(map(_sentence, pieces))
    text = (", " if witness.chance(0.85) else "; ").join(pieces)
    return _sentence(text) if witness.chance(0.5) else text.lower()


def one_sentence(witness: Witness) -> str:
    """'A woman with long hair, wearing a red top and jeans, carrying a bag.'"""
    article = witness.say("a | the | | looking for a | find the")
    text = _who_with(witness, f"{article} {witness.who()}", _in_some_order(witness, witness.noticed(1)))
    if witness.chance(0.12):
        text += f", {_seen(witness)}"
    return _sentence(text) if witness.chance(0.7) else text.lower()


def sentences(witness: Witness) -> str:
    """A caption of a few sentences, as the public data sets have."""
    tense = PAST if witness.chance(0.15) else PRESENT
    groups = _groups(witness, _in_some_order(witness, witness.noticed(1.2)))
    subject = f"{witness.say('the | a | this')} {witness.who()}"
    if len(groups) > 1 and witness.chance(0.5):
        subject = _who_with(witness, subject, groups.pop(0))
    elif witness.chance(0.1):
        subject += f" {_seen(witness)}"
    lines = [f"{subject} {_predicate(witness, group, tense)}" for group in groups[:1]]
    for group in groups[1:]:
        if witness.chance(0.25):
            lines[-1] += f"{witness.say(' | ,')} and {_predicate(witness, group, tense)}"
        else:
            lines.append(_clause(witness, group, tense))
    text = " ".join(map(_sentence, lines))
    return text.lower() if witness.chance(0.05) else text


def statement(witness: Witness) -> str:
    """Told afterwards, with hedges and asides."""
    opening = witness.say(OPENINGS).format(witness.who(), witness.say(CIRCUMSTANCES) * witness.chance(0.8))
    lines = [opening + f", {_seen(witness)}" * witness.chance(0.3)]
    for group in _groups(witness, _in_some_order(witness, witness.noticed(2))):
        lines.append(f"{witness.say(HEDGES) * witness.chance(0.35)} {_clause(witness, group, PAST)}")
    extras = [witness.say(ABSENT).format(name) for name in witness.absent() if witness.chance(0.25)]
    for line in dict.fromkeys([*extras, *(witness.say(ASIDES) for _ in range(witness.rng.integers(7)))]):
        lines.insert(int(witness.rng.integers(1, len(lines) + 1)), line)
    return " ".join(map(_sentence, lines))


def question(witness: Witness) -> str:
    """'Has anybody spotted a man in a red top? Giveaways: a cap, a beard.'"""
    things = _in_some_order(witness, witness.noticed(1.2))
    text = witness.say(reserved.QUESTIONS).format(_who_with(witness, witness.who(), things[:2]))
    return text + (f" Giveaways: {', '.join(thing.phrase for thing in things[2:])}." if things[2:] else "")


def bulletin(witness: Witness) -> str:
    """'Subject: woman / Attire: red top + jeans / Belongings: ...'"""
    fields = {"Subject": [witness.who()]}
    for thing in witness.noticed(1.3):
        fields.setdefault(reserved.HEADINGS.get(thing.verb, "Belongings"), []).append(thing.bare)
    return " / ".join(f"{heading}: {' + '.join(things)}" for heading, things in fields.items())


VOICES = {fragment: 8, notes: 15, one_sentence: 22, sentences: 40, statement: 15}
RESERVED_VOICES = {question: 25, bulletin: 25}


def _some(witness: Witness, things: list[Mention], count: int) -> list[Mention]:
    return [things[i] for i in sorted(witness.rng.permutation(len(things))[:count])]


def _in_some_order(witness: Witness, things: list[Mention]) -> list[Mention]:
    """Head to toe, the clothes first, or as they come to mind."""
    if witness.chance(0.35):
        return things
    if witness.chance(0.5):
        return sorted(things, key=lambda thing: thing.verb != "wears")
    return [things[i] for i in witness.rng.permutation(len(things))]


def _groups(witness: Witness, things: list[Mention]) -> list[list[Mention]]:
    """Runs of things that share a verb, some of them broken up."""
    groups: list[list[Mention]] = []
    for thing in things:
        if groups and groups[-1][0].verb == thing.verb and witness.chance(0.72):
            groups[-1].append(thing)
        else:
            groups.append([thing])
    return groups


def _who_with(witness: Witness, who: str, things: Sequence[Mention]) -> str:
    runs = [_predicate(witness, list(run), PARTICIPLE) for _, run in groupby(things, lambda thing: thing.verb)]
    return f"{who} {(', ' if witness.chance(0.6) else ' ').join(runs)}"


def _clause(witness: Witness, group: list[Mention], tense: int) -> str:
    """'she wears a red top and jeans', or 'her top is red and her jeans are blue'."""
    predicates = [thing.predicate for thing in group if thing.predicate]
    if len(predicates) == len(group) and witness.chance(0.35):
        verbs = (("is", "are"), ("was", "were"))[tense]
        owner = witness.her if witness.chance(0.8) else "the"
        return _list([f"{owner} {name} {verbs[plural]} {colour}" for name, colour, plural in predicates])
    predicate = _predicate(witness, group, tense)
    if witness.chance(0.15):
        verb, _, rest = predicate.partition(" ")
        predicate = f"{verb} also {rest}" if verb in ("is", "was") else f"also {predicate}"
    return f"{witness.she} {predicate}"


def _predicate(witness: Witness, group: list[Mention], tense: int) -> str:
    phrases = [thing.phrase for thing in group]
    if len(phrases) > 1 and witness.chance(0.12):
        phrases = [f"{phrases[0]} with {_list(phrases[1:])}"]
    return f"{witness.say(VERBS[group[0].verb][tense])} {_list(phrases)}"


def _seen(witness: Witness) -> str:
    return witness.say(SEEN[witness.view.side]).format(her=witness.her)


def _list(items: list[str]) -> str:
    """'a', 'a and b' or 'a, b and c'."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _sentence(text: str) -> str:
    text = text.strip()
    return f"{text[0].upper()}{text[1:]}."
