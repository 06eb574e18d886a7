"""`esfe-isn` behind the interface of every model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from core import hub
from core.media.crops import Crop
from core.models.base import Model, unit
from core.models.checkpoint import Checkpoint
from core.models.esfe_isn.bert import Bert
from core.models.pixels import pixels
from core.zero_gpu import on_gpu

if TYPE_CHECKING:
    from core.models.esfe_isn.network import Network, Parts


class EsfeIsn(Model):
    about = "The text paper's network: it matches BERT's reading of English words to a ResNet-50's stripes."
    text_space = "text"

    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__(checkpoint)
        self.network = hub.Lazy(lambda: _load(checkpoint))
        reads_words = all(self.card["network"].get(part) for part in ("esfe", "word_attention"))
        self.bert = Bert(**self.card["base"]["text"], **self.card["preprocessing"]["text"], rounded=reads_words)

    def load(self) -> None:
        self.network()
        self.bert.load()

    def picture_parts(self, crops: Sequence[Crop]) -> "Parts":
        from core.device import inference

        network = self.network()
        with inference():
            return network.picture(pixels(crops, self.card["preprocessing"]["size"]))

    def text_parts(self, texts: Sequence[str]) -> "Parts":
        from core.device import inference

        network, (words, mask) = self.network(), self.bert.features([self.bert.tokenize(text) for text in texts])
        with inference():
            return network.text(words, mask)

    @on_gpu
    def encode_image(self, crops: Sequence[Crop]) -> dict[str, np.ndarray]:
        return {"text": search_vectors(self.picture_parts(crops)) * credence(crops)}

    @on_gpu
    def encode_text(self, texts: Sequence[str]) -> np.ndarray:
        return search_vectors(self.text_parts(texts))


def search_vectors(parts: "Parts") -> np.ndarray:
    return unit(parts.refined.flatten(1).float().cpu().numpy())


def credence(crops: Sequence[Crop]) -> np.ndarray:
    """(B, 1). Trained on colour alone, the network takes anybody in infrared for somebody dressed in grey."""
    return np.array([[0.5 if crop.modality == "infrared" else 1] for crop in crops], np.float32)


def _load(checkpoint: Checkpoint) -> "Network":
    from core.models.esfe_isn.network import Network
    from core.models.weights import restored

    return restored(lambda: Network(**checkpoint.card["network"]), checkpoint.tensors, checkpoint.name)
