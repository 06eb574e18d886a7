"""Pictures as both papers' ResNets take them, in training and in search alike."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from core.media.crops import Crop
from core.media.pictures import unpack

if TYPE_CHECKING:
    from torch import Tensor

METHOD = "squashed, bilinear; ImageNet's mean and deviation"  # as a card says it


def resized(picture: Image.Image, size: Sequence[int]) -> np.ndarray:
    """(height, width, 3) bytes, squashed to `size`."""
    return np.array(picture.resize((size[1], size[0]), Image.Resampling.BILINEAR).convert("RGB"))


def pixels(crops: Sequence[Crop], size: Sequence[int]) -> "Tensor":
    """(N, 3, H, W) in [0, 1], on the device."""
    import torch

    from core.device import device

    pictures = np.stack([resized(unpack(crop.jpeg), size) for crop in crops])
    return torch.from_numpy(pictures).to(device()).permute(0, 3, 1, 2) / 255
