"""The identity sampler: each batch holds a few people, with as many colour pictures of each as infrared ones."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from core.errors import PasserbyError
from train.data.base import Sample


class IdentitySampler:
    """A batch depends only on the seed and its step, so resuming and any number of processes give the same ones."""

    def __init__(self, samples: Sequence[Sample], identities: int, pictures: int, seed: int) -> None:
        people: dict[str, tuple[list[Sample], list[Sample]]] = defaultdict(lambda: ([], []))
        for sample in samples:
            people[sample.identity][sample.infrared].append(sample)
        self.people = [sides for sides in people.values() if all(sides)]  # a person's label is their place here
        self.one_sided = [identity for identity, sides in people.items() if not all(sides)]
        if len(self.people) < identities:
            raise PasserbyError(
                f"A batch takes {identities} people with both colour and infrared pictures, and the training split "
                f"has {len(self.people)}. Add people, or lower it with --set identities=N."
            )
        self._identities, self._pictures, self._seed = identities, pictures, seed

    def steps_per_epoch(self) -> int:
        """As in AGW: enough to draw as many pictures as the larger modality has."""
        most = max(sum(len(sides[side]) for sides in self.people) for side in (0, 1))
        return math.ceil(most / (self._identities * self._pictures))

    def batch(self, step: int) -> list[tuple[Sample, Sample, int]]:
        """(colour, infrared, label) rows. People come in shuffled rounds, so that all are seen about equally often."""
        round_, place = divmod(step, len(self.people) // self._identities)
        order = np.random.default_rng([self._seed, 0, round_]).permutation(len(self.people))
        rng = np.random.default_rng([self._seed, 1, step])
        rows = []
        for label in order[place * self._identities :][: self._identities].tolist():
            colour, infrared = (
                [side[i] for i in np.resize(rng.permutation(len(side)), self._pictures)] for side in self.people[label]
            )
            rows += [(*pair, label) for pair in zip(colour, infrared, strict=True)]
        return rows
