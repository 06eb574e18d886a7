"""Which words raised or lowered a score, for any model: the description is scored again without each."""

import math
import re
from dataclasses import dataclass

import numpy as np

from core.media.crops import Crop
from core.models.base import Model

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # kana and Chinese characters, each of which counts as a word
WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
MOST_WORDS_READ = 8100  # over all the shortened descriptions, so that up to 90 words are left out one by one
BATCH = 16


@dataclass(frozen=True)
class Words:
    score: float
    spans: list[str]  # words, or in a long description runs of them
    effects: np.ndarray  # for each, the score less the score without it


def word_effects(model: Model, description: str, crop: Crop) -> Words:
    words = [found.span() for found in WORD.finditer(description)]
    run = math.ceil(len(words) ** 2 / MOST_WORDS_READ)
    spans = [(words[at][0], words[at : at + run][-1][1]) for at in range(0, len(words), run)]
    texts = [description, *(description[:start] + description[end:] for start, end in spans)]
    vectors = np.vstack([model.encode_text(texts[at : at + BATCH]) for at in range(0, len(texts), BATCH)])
    scores = (vectors * model.encode_image([crop])[str(model.text_space)]).sum(1)
    return Words(float(scores[0]), [description[start:end] for start, end in spans], scores[0] - scores[1:])
