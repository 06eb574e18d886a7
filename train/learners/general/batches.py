"""Batches of pairs: two pictures of one person, a colour and an infrared one where there are both."""

import math
from collections import defaultdict
from collections.abc import Callable

import numpy as np
import torch
from torch.utils.data import default_collate

from core.errors import PasserbyError
from core.models.general.siglip import letterbox, padded
from train.data.augment import strong_augmentation
from train.data.base import Training
from train.learners.base import Batches, Tensors
from train.learners.general.first_pass import Shards
from train.learners.general.recipe import GeneralRecipe
from train.seeds import seed_torch


class PairedPictures(Batches):
    """A row is a pair, and each tensor has two rows for it. An epoch is as many pictures as there are."""

    tokens: Shards | None = None  # given in place of the pictures

    def __init__(self, recipe: GeneralRecipe, data: Training) -> None:
        self._recipe, self._samples = recipe, data.samples
        self._augment = strong_augmentation(recipe.size, recipe.channel_augmentation)
        self.label = {who: i for i, who in enumerate(dict.fromkeys(sample.identity for sample in data.samples))}
        self._people: list[tuple[list[int], list[int]]] = [([], []) for _ in self.label]  # colour, infrared
        for number, sample in enumerate(data.samples):
            self._people[self.label[sample.identity]][sample.infrared].append(number)
        self._descriptions = data.descriptions
        self._texts: list[list[list[list[int]]]] = []  # by picture: descriptions, their pieces, their tokens
        self._epoch: tuple[int, np.ndarray] | None = None
        self.rows, self.people, self.pictures = recipe.pairs, len(self.label), len(data.samples)
        pairs = len(self._pairs(0))
        if self.people < 2:
            raise PasserbyError("The training split has one person, and matching takes at least two.")
        if pairs < self.rows:
            raise PasserbyError(
                f"A batch takes {self.rows} pairs of pictures, and the training split makes {pairs}. "
                "Add some, or lower it with --set pairs=N."
            )
        self.steps_per_epoch = pairs // self.rows
        self.note = f"There are {len(data.descriptions):,} descriptions."

    def add_texts(self, tokenize: Callable[[str], list[list[int]]]) -> None:
        """From now on each picture comes with a description: one of its own, or else one of its person."""
        by_picture, by_person = defaultdict(list), defaultdict(list)
        for description in self._descriptions:
            by_person[description.identity].append(pieces := tokenize(description.text))
            for sample in description.pictures:
                by_picture[sample].append(pieces)
        self._texts = [by_picture[sample] or by_person[sample.identity] for sample in self._samples]

    def _pairs(self, epoch: int) -> np.ndarray:
        if not self._epoch or self._epoch[0] != epoch:
            rng, pairs = np.random.default_rng([self._recipe.seed, 0, epoch]), []
            for sides in self._people:
                count = math.ceil(sum(map(len, sides)) / 2)
                if all(sides):
                    pairs.append(np.column_stack([np.resize(rng.permutation(side), count) for side in sides]))
                else:
                    pairs.append(np.resize(rng.permutation(sides[0] or sides[1]), (count, 2)))
            self._epoch = epoch, rng.permutation(np.vstack(pairs))
        return self._epoch[1]

    def __getitem__(self, key: tuple[int, range]) -> Tensors:
        step, rows = key
        epoch, place = divmod(step, self.steps_per_epoch)
        loaded: list[dict[str, object]] = []
        for row in rows:
            seed_torch(self._recipe.seed, "augmentation", step, row)
            loaded += map(self._load, self._pairs(epoch)[place * self.rows + row].tolist())
        return default_collate(loaded)

    def _load(self, number: int) -> dict[str, object]:
        sample = self._samples[number]
        row: dict[str, object] = {"numbers": number}
        if self.tokens:
            row["tokens"] = self.tokens.row("tokens", number)
        else:
            picture = torch.from_numpy(letterbox(sample.load(), self._recipe.size)).permute(2, 0, 1)
            row["pictures"] = self._augment(picture) if self._recipe.augment else picture
        if self._texts:
            pieces = _any_of(self._texts[number] or [[[]]])
            ids = [token for token in _any_of(pieces) if torch.rand(()) >= self._recipe.word_dropout]
            row |= {"words": torch.tensor(padded(ids)), "described": int(bool(self._texts[number]))}
        return row


def _any_of(options: list) -> list:
    return options[int(torch.randint(len(options), ()))]
