"""The checkpoint that a run starts from, and what the one that it writes needs beside the tuned weights."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from core.errors import PasserbyError
from core.models.checkpoint import Checkpoint, locate, read_checkpoint
from core.models.general.model import WIDTH, adapted, bank_scores
from core.models.general.siglip import Siglip
from train.data.base import Training
from train.learners.general.first_pass import BATCH
from train.learners.general.recipe import STOCK

BASE = {"repo": "google/siglip2-base-patch16-224", "revision": "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"}
# Row and column of the grey patches that stock's pooling attends to most when a person is letterboxed.
REGISTERS = ((0, 0), (0, 1), (0, 11), (0, 13), (2, 0), (2, 13), (3, 13), (5, 11), (10, 2), (10, 13), (11, 13), (13, 0))
WINDOW = {"columns": 6, "registers": [14 * row + column for row, column in REGISTERS], "margin_blocks": 5}
PREPROCESSING: dict[str, Any] = {
    "picture": "letterboxed on grey, bicubic, and squeezed where wider than the window",
    "text": "lower-cased, in pieces of at most 64 tokens",
    "bank_neighbours": 16,
    "bank_weight": 0.4,
    "infrared_penalty": 0.01,
    "projection_share": 0.75,
}
BANK = 2000  # descriptions
MEASURED = 256  # pictures of each modality


def read_start(name: str) -> Checkpoint:
    if name == STOCK:
        return Checkpoint(name, {"base": BASE}, {}, STOCK)
    start = read_checkpoint(locate(name), name)
    if start.card["architecture"] != "general":
        raise PasserbyError(f"The setting start takes a checkpoint of general, or {STOCK}. {name} is neither.")
    return start


def new_card(start: Checkpoint, size: Sequence[int]) -> dict[str, Any]:
    preprocessing = PREPROCESSING | {"window": {"size": list(size), **WINDOW}}
    return {"architecture": "general", "base": start.card["base"], "preprocessing": preprocessing}


def calibrated(
    card: dict[str, Any], tensors: dict[str, np.ndarray], data: Training, texts: np.ndarray
) -> dict[str, np.ndarray]:
    """The tensors in half precision, with the bank and what is usual for each modality, measured through them.

    `texts` are the features of the training descriptions, where those are known.
    """
    tensors = {name: tensor.astype(np.float16) for name, tensor in tensors.items()}
    siglip = Siglip(card["base"], card["preprocessing"]["window"], tensors)
    bank = tensors.get("bank", np.zeros((1, WIDTH)))
    if chosen := _some(range(len(data.descriptions)), BANK):
        known = texts[chosen] if len(texts) else _all(siglip.embed_texts, [data.descriptions[i].text for i in chosen])
        bank = adapted(known, tensors["adapter"].astype(np.float32))
    sides = []
    for infrared, mode in ((False, "RGB"), (True, "L")):  # where there is no infrared, grey stands in for it
        samples = _some([sample for sample in data.samples if sample.infrared == infrared] or data.samples, MEASURED)
        sides.append(_all(siglip.embed_pictures, [sample.load().convert(mode) for sample in samples]))
    usual = [bank_scores(side, bank.astype(np.float32), PREPROCESSING["bank_neighbours"]).mean() for side in sides]
    measured = {"bank": bank, "means": [side.mean(0) for side in sides], "usual_scores": usual}
    return tensors | {name: np.asarray(values, np.float16) for name, values in measured.items()}


def _some(items: Sequence[Any], count: int) -> list[Any]:
    return [items[i] for i in np.random.default_rng(0).permutation(len(items))[:count].tolist()]


def _all(embed: Callable[[Any], np.ndarray], items: Sequence[Any]) -> np.ndarray:
    return np.vstack([embed(items[at : at + BATCH]) for at in range(0, len(items), BATCH)])
