"""The one interface behind which every model sits."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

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

    @abstractmethod
    def warm_up(self) -> None:
        """Download and load now what the first query would wait for."""

    @abstractmethod
    def encode_image(self, crops: Sequence[Crop]) -> dict[str, np.ndarray]:
        """For each of the model's spaces, (len(crops), width) float32."""

    def encode_text(self, texts: Sequence[str]) -> np.ndarray:
        """(len(texts), width) float32, for a model with a `text_space`."""
        raise NotImplementedError


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12)
