"""Chooses the MakeHuman morph targets that give a person their build and their face."""

from numpy.random import Generator

from train.render.chance import one_of
from train.render.person import Person

Morphs = dict[str, float]  # target -> weight

FAT = {"slim": -0.7, "average": -0.1, "heavy": 1.1}
UNMORPHED_HEIGHT = {"female": 1.6, "male": 1.73}
ANCESTRIES = ("african", "asian", "caucasian")
HEAD_SHAPES = ("oval", "round", "square", "rectangular", "triangular", "invertedtriangular", "diamond")

# Features with a "-decr" and an "-incr" target, and the largest weight that still looks natural.
FACE_FEATURES = {
    "head/head-fat": 0.7,
    "head/head-scale-horiz": 0.4,
    "head/head-scale-vert": 0.4,
    "forehead/forehead-scale-vert": 0.5,
    "nose/nose-scale-horiz": 0.8,
    "nose/nose-scale-vert": 0.7,
    "nose/nose-scale-depth": 0.7,
    "nose/nose-hump": 0.8,
    "mouth/mouth-scale-horiz": 0.7,
    "mouth/mouth-scale-vert": 0.7,
    "chin/chin-width": 0.9,
    "chin/chin-height": 0.6,
    "chin/chin-prominent": 0.6,
    "cheek/{side}-cheek-bones": 0.8,
    "cheek/{side}-cheek-volume": 0.7,
    "eyes/{side}-eye-scale": 0.8,
    "ears/{side}-ear-scale": 0.6,
}


def build_morphs(person: Person, fat: float, rng: Generator) -> Morphs:
    """Sex, age, ancestry, weight and proportions. Everybody is an adult."""
    old = rng.uniform(0, 0.35) + (0.6 if person.hair_colour == "grey" else 0)
    morphs: Morphs = {}
    for ancestry, share in zip(ANCESTRIES, rng.dirichlet([0.7] * len(ANCESTRIES)), strict=True):
        morphs[f"macrodetails/{ancestry}-{person.sex}-young"] = share * (1 - old)
        morphs[f"macrodetails/{ancestry}-{person.sex}-old"] = share * old

    tall = (person.height - UNMORPHED_HEIGHT[person.sex]) * 1.5
    adult = f"{person.sex}-young-averagemuscle"
    morphs[f"macrodetails/universal-{adult}-{'max' if fat > 0 else 'min'}weight"] = abs(fat) * 1.2
    morphs[f"macrodetails/height/{adult}-averageweight-{'max' if tall > 0 else 'min'}height"] = abs(tall)
    morphs["stomach/stomach-pregnant-incr"] = max(fat, 0) * 0.22  # the weight target alone gives no belly
    return morphs


def face_morphs(rng: Generator) -> Morphs:
    morphs = {f"head/head-{one_of(rng, *HEAD_SHAPES)}": rng.uniform(0.3, 0.9)}
    for feature, limit in FACE_FEATURES.items():
        weight = rng.uniform(-limit, limit)
        for side in "lr":
            morphs[f"{feature.format(side=side)}-{'incr' if weight > 0 else 'decr'}"] = abs(weight)
    return morphs
