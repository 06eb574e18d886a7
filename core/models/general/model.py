"""`general`: SigLIP 2, tuned for pedestrians. docs/general.md gives the reasons."""

from collections.abc import Sequence

import numpy as np

from core.media.crops import Crop
from core.media.pictures import unpack
from core.models.base import Model, unit
from core.models.checkpoint import Checkpoint
from core.models.general.siglip import WHOLE_SQUARE, Siglip
from core.zero_gpu import on_gpu

WIDTH = 768


class General(Model):
    about = "SigLIP 2, which learned from pictures on the web, tuned for pedestrians."
    text_space = "text"
    picture_space = "picture"

    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__(checkpoint)
        self._settings = self.card["preprocessing"]
        # A checkpoint of format 1 has no window and no adapter.
        self.siglip = Siglip(self.card["base"], self._settings.get("window", WHOLE_SQUARE), checkpoint.tensors)
        self._adapter = checkpoint.tensors.get("adapter", np.zeros((WIDTH, WIDTH))).astype(np.float32)
        self._bank = checkpoint.tensors["bank"].astype(np.float32)  # (2000, 768): training descriptions
        self._means = checkpoint.tensors["means"].astype(np.float32)  # (2, 768): colour, infrared
        self._usual_scores = checkpoint.tensors["usual_scores"].astype(np.float32)  # (2,): mean bank scores
        self._projection = checkpoint.tensors["projection"].astype(np.float32)  # (768, width)

    def load(self) -> None:
        self.siglip.load()

    @on_gpu
    def encode_image(self, crops: Sequence[Crop]) -> dict[str, np.ndarray]:
        features = self.siglip.embed_pictures([unpack(crop.jpeg) for crop in crops])
        return self.correct(features, np.array([crop.modality == "infrared" for crop in crops]))

    def correct(self, features: np.ndarray, infrared: np.ndarray) -> dict[str, np.ndarray]:
        """Pooled features (N, 768) -> both spaces."""
        settings, modality = self._settings, infrared.astype(int)
        # Some crops score high for any description. Each is held against its own modality, or every infrared crop,
        # which fits no description well, would be lifted over the colour ones.
        lead = bank_scores(features, self._bank, settings["bank_neighbours"]) - self._usual_scores[modality]
        penalty = settings["bank_weight"] * lead + settings["infrared_penalty"] * modality
        centred = features - self._means[modality]
        share = settings["projection_share"]  # of the cosine
        return {
            "text": np.column_stack([features, -penalty.astype(np.float32)]),  # a query has 1 in the last column
            "picture": np.hstack(
                [(1 - share) ** 0.5 * unit(centred), share**0.5 * unit(_product(centred, self._projection))]
            ),
        }

    @on_gpu
    def encode_text(self, texts: Sequence[str]) -> np.ndarray:
        vectors = adapted(self.siglip.embed_texts(texts, self._telling), self._adapter)
        return np.pad(vectors, ((0, 0), (0, 1)), constant_values=1)

    def _telling(self, pieces: np.ndarray) -> np.ndarray:
        """How much each piece of a long description says of looks: its reach along what tells people apart."""
        return np.linalg.norm(_product(adapted(pieces, self._adapter), self._projection), axis=1) ** 6


def adapted(texts: np.ndarray, adapter: np.ndarray) -> np.ndarray:
    return unit(texts + _product(texts, adapter))


def bank_scores(features: np.ndarray, bank: np.ndarray, neighbours: int) -> np.ndarray:
    """(N,): each crop's mean score for the descriptions that fit it best."""
    return np.sort(_product(features, bank.T))[:, -neighbours:].mean(1)


def _product(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """`a @ b` on torch's threads. NumPy's spin after a product, and take the cores from the next forward pass."""
    import torch

    return (torch.from_numpy(a).float() @ torch.from_numpy(b).float()).numpy()
