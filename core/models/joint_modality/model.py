"""`joint-modality` behind the interface of every model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from core import hub
from core.media.crops import Crop
from core.media.pictures import unpack
from core.models.base import Model, unit
from core.models.checkpoint import Checkpoint

if TYPE_CHECKING:
    from torch import Tensor

    from core.models.joint_modality.network import Network

BRANCHES = {"colour": "visible", "infrared": "infrared"}  # the intermediate one only serves training


class JointModality(Model):
    picture_space = "picture"

    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__(checkpoint)
        self.network = hub.Lazy(lambda: _load(checkpoint))

    def warm_up(self) -> None:
        self.network()

    def pixels(self, crops: Sequence[Crop]) -> "Tensor":
        """(N, 3, H, W) in [0, 1], on the device."""
        import torch

        from core.device import device

        size = self.card["preprocessing"]["size"]
        pictures = np.stack([resized(unpack(crop.jpeg), size) for crop in crops])
        return torch.from_numpy(pictures).to(device()).permute(0, 3, 1, 2) / 255

    def encode_image(self, crops: Sequence[Crop]) -> dict[str, np.ndarray]:
        from core.device import inference

        network, pixels = self.network(), self.pixels(crops)
        rows = {name: [i for i, crop in enumerate(crops) if BRANCHES[crop.modality] == name] for name in network.stage0}
        with inference():
            features = network(**{name: pixels[chosen] for name, chosen in rows.items() if chosen})[1]
        order = np.argsort([row for chosen in rows.values() for row in chosen])
        return {"picture": unit(features.cpu().numpy()[order])}


def resized(picture: Image.Image, size: Sequence[int]) -> np.ndarray:
    """(height, width, 3) bytes, squashed to `size`, in training and in search alike."""
    return np.array(picture.resize((size[1], size[0]), Image.Resampling.BILINEAR).convert("RGB"))


def _load(checkpoint: Checkpoint) -> "Network":
    from core.models.joint_modality.network import Network
    from core.models.weights import restored

    return restored(lambda: Network(**checkpoint.card["network"]), checkpoint.tensors, checkpoint.name)
