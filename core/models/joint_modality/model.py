"""`joint-modality` behind the interface of every model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from core import hub
from core.media.crops import Crop
from core.models.base import Model, unit
from core.models.checkpoint import Checkpoint
from core.models.pixels import pixels
from core.zero_gpu import on_gpu

if TYPE_CHECKING:
    from torch import Tensor

    from core.models.joint_modality.network import Network

BRANCHES = {"colour": "visible", "infrared": "infrared"}  # the intermediate one only serves training


class JointModality(Model):
    about = "The infrared paper's network: a ResNet-50 from ImageNet with a modality generator and CBAM."
    picture_space = "picture"

    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__(checkpoint)
        self.network = hub.Lazy(lambda: _load(checkpoint))

    def load(self) -> None:
        self.network()

    def pixels(self, crops: Sequence[Crop]) -> "Tensor":
        """(N, 3, H, W) in [0, 1], on the device."""
        return pixels(crops, self.card["preprocessing"]["size"])

    @on_gpu
    def encode_image(self, crops: Sequence[Crop]) -> dict[str, np.ndarray]:
        from core.device import inference

        network, pictures = self.network(), self.pixels(crops)
        rows = {name: [i for i, crop in enumerate(crops) if BRANCHES[crop.modality] == name] for name in network.stage0}
        with inference():
            features = network(**{name: pictures[chosen] for name, chosen in rows.items() if chosen})[1]
        order = np.argsort([row for chosen in rows.values() for row in chosen])
        return {"picture": unit(features.cpu().numpy()[order])}


def _load(checkpoint: Checkpoint) -> "Network":
    from core.models.joint_modality.network import Network
    from core.models.weights import restored

    return restored(lambda: Network(**checkpoint.card["network"]), checkpoint.tensors, checkpoint.name)
