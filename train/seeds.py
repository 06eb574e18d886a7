"""Randomness that depends only on where in a run it is used, so that there is no generator's state to save."""

import random

import torch


def seed_torch(*place: int | str) -> None:
    seed = random.Random(repr(place)).getrandbits(63)
    torch.default_generator.manual_seed(seed)
    if torch.cuda.is_initialized():  # never in a loading process
        torch.cuda.manual_seed(seed)
