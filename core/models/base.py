"""The one interface behind which every model sits."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from PIL import Image

from core.media.crops import Crop
from core.models.checkpoint import Checkpoint


class Model(ABC):
    """Turns crops and descriptions into vectors whose inner product is their score.

    Vectors live in named spaces: descriptions are compared with crops in `text_space`, and pictures in
    `picture_space`. A model that answers no such query has None there.
    """

    about = ""  # in a sentence, for people
    text_space: str | None = None
    picture_space: str | None = None

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.name = checkpoint.name
        self.card = checkpoint.card
        self.fingerprint = checkpoint.fingerprint
        _alive[id(self)] = self

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles as a reference, for ZeroGPU: its forks have the same models as the process that made them."""
        return _alive_at, (id(self),)

    @abstractmethod
    def load(self) -> None:
        """Download the networks and put them on the device, without running them."""

    def warm_up(self) -> None:
        """Do now what the first query would wait for."""
        self.load()
        self.encode_image([Crop.whole(Image.new("RGB", (1, 1)), "colour")])
        if self.text_space:
            self.encode_text(["a person"])

    @abstractmethod
    def encode_image(self, crops: Sequence[Crop]) -> dict[str, np.ndarray]:
        """For each of the model's spaces, (len(crops), width) float32."""

    def encode_text(self, texts: Sequence[str]) -> np.ndarray:
        """(len(texts), width) float32, for a model with a `text_space`."""
        raise NotImplementedError


_alive: WeakValueDictionary[int, Model] = WeakValueDictionary()


def _alive_at(address: int) -> Model:
    return _alive[address]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12)
