"""Seeded randomness."""

import zlib
from collections.abc import Collection, Mapping

from numpy.random import Generator, default_rng


def stream(number: int, purpose: str, n: int = 0) -> Generator:
    """The random numbers of one person for one purpose.

    Each purpose has a stream of its own, so that a new draw for shoes, say, leaves every face as it was.
    """
    return default_rng([abs(number), number < 0, zlib.crc32(purpose.encode()), n])


def pick[T](rng: Generator, weights: Mapping[T, float]) -> T:
    """One key, in proportion to its weight."""
    remaining = rng.random() * sum(weights.values())
    for option, weight in weights.items():
        remaining -= weight
        if remaining < 0:
            return option
    raise ValueError("no option has a positive weight")


def pick_except[T](rng: Generator, weights: Mapping[T, float], banned: Collection[T]) -> T:
    return pick(rng, {option: weight for option, weight in weights.items() if option not in banned})


def one_of[T](rng: Generator, *options: T) -> T:
    """One of the options, all equally likely."""
    return options[rng.integers(len(options))]
