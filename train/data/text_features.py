"""Frozen BERT's features of every training description, computed once and kept in a file."""

import hashlib
import json
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock
from torch import Tensor
from tqdm import tqdm

from core.models.esfe_isn import bert
from core.saving import replacing

BATCH = 64
STORED = np.dtype("<f2")
PADDED_TO = 16  # so that the CPU's kernels are made for few shapes


class TextFeatures:
    """Processes on one machine share the file, as do a resumed run and the rows of a table."""

    def __init__(self, texts: Sequence[str], layers: int, tokens: int, only_cls: bool, folder: Path) -> None:
        frozen = bert.Bert(bert.BASE["repo"], bert.BASE["revision"], layers, tokens)
        ids = [frozen.tokenize(text) for text in texts]
        order = np.argsort([len(row) for row in ids], kind="stable")  # batches of like lengths need little padding
        self._lengths = np.array([1 if only_cls else len(row) for row in ids])
        self._starts = (self._lengths[order].cumsum() - self._lengths[order])[np.argsort(order)]
        key = hashlib.sha256(json.dumps([bert.BASE, layers, only_cls, ids]).encode()).hexdigest()[:16]
        self._path = folder / f"bert-{key}.f16"
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self._path.with_suffix(".lock")):
            if not self._path.exists():
                self._compute(frozen, ids, order)

    def _compute(self, frozen: bert.Bert, ids: list[list[int]], order: np.ndarray) -> None:
        quiet = 0.1 if sys.stderr.isatty() else 30
        with replacing(self._path) as file:
            for at in tqdm(range(0, len(order), BATCH), "Reading descriptions with BERT", mininterval=quiet):
                rows = order[at : at + BATCH]
                features = frozen.features([ids[row] for row in rows])[0].half().cpu().numpy()
                for row, own in zip(rows, features, strict=True):
                    file.write(own[: self._lengths[row]].astype(STORED).tobytes())

    def padded(self, rows: Sequence[int]) -> tuple[Tensor, Tensor]:
        """(B, T, 768) in half precision, and (B, T) for which are tokens."""
        stored = np.memmap(self._path, STORED, "r").reshape(-1, bert.WIDTH)
        starts, lengths = self._starts[list(rows)], self._lengths[list(rows)]
        longest = 1 if lengths.max() == 1 else -(-lengths.max() // PADDED_TO) * PADDED_TO
        words = np.zeros((len(rows), longest, bert.WIDTH), np.float16)
        for own, start, length in zip(words, starts, lengths, strict=True):
            own[:length] = stored[start : start + length]
        return torch.from_numpy(words), torch.from_numpy(np.arange(longest) < lengths[:, None])
