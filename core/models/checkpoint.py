"""The checkpoint format: a folder with `model.safetensors` and `card.json`. See docs/formats.md."""

import hashlib
import json
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from core import hub
from core.errors import PasserbyError
from core.paths import CHECKPOINTS
from core.saving import replacing

FORMAT = 2
CARD, WEIGHTS = "card.json", "model.safetensors"
DECISIVE = ("architecture", "base", "preprocessing")  # the entries of a card that change the vectors


@dataclass(frozen=True)
class Checkpoint:
    name: str
    card: dict[str, Any]
    tensors: dict[str, np.ndarray]
    fingerprint: str


def shipped() -> list[str]:
    return sorted(card.parent.name for card in CHECKPOINTS.glob(f"*/{CARD}"))


def locate(name: str) -> Path:
    """The folder of a shipped model, a folder on disk or a Hub repository, tried in that order."""
    if name in shipped():
        return CHECKPOINTS / name
    if (folder := Path(name).expanduser()).is_dir():
        return folder.resolve()
    if re.fullmatch(r"\w[\w.-]*/[\w.-]+", name):
        try:
            return hub.download(name, [CARD, WEIGHTS])
        except PasserbyError as error:
            raise PasserbyError(f"There is no folder {name}. {error}") from error
    raise PasserbyError(
        f"There is no model {name!r}. Name {', '.join(shipped())}, a checkpoint folder or a Hub repository."
    )


def read_checkpoint(folder: Path, name: str) -> Checkpoint:
    try:
        card = json.loads((folder / CARD).read_bytes())
        if card["format"] > FORMAT:
            raise PasserbyError(f"The checkpoint {name} is from a newer version of Passerby. Upgrade to load it.")
        weights = (folder / WEIGHTS).read_bytes()
        digest = hashlib.sha256(weights)
        digest.update(json.dumps([card[key] for key in DECISIVE], sort_keys=True).encode())
        tensors = safetensors.numpy.load(weights)
        with safetensors.safe_open(folder / WEIGHTS, "numpy") as file:
            if (stated := (file.metadata() or {}).get("crc32")) and stated != _checksum(tensors):
                raise PasserbyError(f"The checkpoint {name} is damaged: {WEIGHTS} fails its checksum.")
        return Checkpoint(name, card, tensors, digest.hexdigest()[:16])
    except (OSError, ValueError, KeyError, TypeError, safetensors.SafetensorError) as error:
        raise PasserbyError(f"{name} is not a whole checkpoint, which holds {CARD} and {WEIGHTS} ({error}).") from error


def write_checkpoint(folder: Path, card: dict[str, Any], tensors: dict[str, np.ndarray]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tensors = {key: np.asarray(tensor, order="C") for key, tensor in tensors.items()}
    with replacing(folder / WEIGHTS) as file:
        file.write(safetensors.numpy.save(tensors, {"crc32": _checksum(tensors)}))
    write_card(folder, card)


def _checksum(tensors: dict[str, np.ndarray]) -> str:
    checksum = 0
    for name in sorted(tensors):
        checksum = zlib.crc32(tensors[name].tobytes(), checksum)
    return f"{checksum:08x}"


def write_card(folder: Path, card: dict[str, Any]) -> None:
    with replacing(folder / CARD) as file:
        file.write(json.dumps({"format": FORMAT, **card}, indent=2).encode() + b"\n")
