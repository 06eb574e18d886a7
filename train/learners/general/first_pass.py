"""What the untuned towers make of the training data, computed once and kept in files."""

import hashlib
import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
import torch
from filelock import FileLock
from safetensors import safe_open
from torch import Tensor
from tqdm import tqdm

from core.device import inference, training_dtype
from core.models.general.siglip import Siglip, pixels
from core.models.general.tower import Tower
from core.saving import replacing
from train.data.base import Sample

BATCH, SHARD = 16, 256


class Shards:
    """Rows of named arrays, in half precision. A killed pass keeps the shards that it finished."""

    def __init__(
        self, title: str, items: Sequence[Any], compute: Callable[[Any], dict[str, np.ndarray]], key: Any, folder: Path
    ) -> None:
        """`key` is all that the results depend on. Processes on one machine share the files."""
        name = hashlib.sha256(json.dumps([title, key]).encode()).hexdigest()[:16]
        self._paths = [folder / f"{name}-{at}.safetensors" for at in range(0, len(items), SHARD)]
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f"{name}.lock"):
            missing = {path: items[i * SHARD :][:SHARD] for i, path in enumerate(self._paths) if not path.exists()}
            total, quiet = sum(map(len, missing.values())), 0.1 if sys.stderr.isatty() else 30
            with tqdm(desc=title, total=total, mininterval=quiet, disable=not missing) as bar:
                for path, own in missing.items():
                    parts = [compute(own[at : at + BATCH]) for at in range(0, len(own), BATCH)]
                    arrays = {key: np.concatenate([part[key] for part in parts]).astype(np.float16) for key in parts[0]}
                    with replacing(path) as file:
                        file.write(safetensors.numpy.save(arrays))
                    bar.update(len(own))

    def row(self, name: str, number: int) -> Tensor:
        with safe_open(self._paths[number // SHARD], "pt") as shard:
            return shard.get_slice(name)[number % SHARD].clone()

    def whole(self, name: str) -> Tensor:
        return torch.cat([safe_open(path, "pt").get_tensor(name).float() for path in self._paths])


def picture_pass(
    tower: Tower, samples: Sequence[Sample], size: Sequence[int], frozen: int, key: Any, folder: Path
) -> Shards:
    """Each picture's `features`, and its `tokens` after the `frozen` blocks, if there are any."""

    def compute(batch: Sequence[Sample]) -> dict[str, np.ndarray]:
        with inference(training_dtype()):
            tokens = tower(tower.tokens(pixels([sample.load() for sample in batch], size)), stop=frozen)
            arrays = {"features": tower.pool(tower(tokens, frozen))} | ({"tokens": tokens} if frozen else {})
        return {name: array.float().cpu().numpy() for name, array in arrays.items()}

    files = [(sample.path.name, sample.identity, sample.sensor, sample.path.stat().st_size) for sample in samples]
    return Shards("Reading pictures", samples, compute, [key, frozen, files], folder)


def text_pass(siglip: Siglip, texts: Sequence[str], key: Any, folder: Path) -> Tensor:
    """(N, 768)."""
    shards = Shards("Reading descriptions", texts, lambda part: {"": siglip.embed_texts(part)}, [key, texts], folder)
    return shards.whole("")
