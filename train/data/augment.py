"""Random changes to a training picture, (3, H, W) bytes. All draw from torch's generator."""

import torch
from torch import Tensor
from torchvision.transforms import InterpolationMode, v2

from core.models.pixels import resized
from core.models.resnet import MEAN
from train.data.base import Sample


def augmentation(size: tuple[int, int], padding: int, channels: bool, erasing: float) -> v2.Compose:
    mean_colour = [255 * value for value in MEAN]
    changes = [
        v2.RandomCrop(size, padding),
        v2.RandomHorizontalFlip(),
        v2.RandomErasing(erasing, scale=(0.02, 0.4), value=mean_colour),  # Zhong et al., 2020
    ]
    return v2.Compose([exchange_channels, *changes] if channels else changes)


def strong_augmentation(size: tuple[int, int], channels: bool) -> v2.Compose:
    """As in TBPS-CLIP (Cao et al., 2024). Hue is left alone, since descriptions name colours."""
    changes = [
        v2.RandomApply([v2.ColorJitter(0.15, 0.15, 0.1)]),
        v2.RandomApply([v2.RandomAffine(10, scale=(0.9, 1.15), fill=128, interpolation=InterpolationMode.BILINEAR)]),
    ]
    return v2.Compose([*changes, augmentation(size, size[1] // 12, channels, erasing=0.5)])


def augmented(sample: Sample, size: tuple[int, int], changes: v2.Compose) -> Tensor:
    return changes(torch.from_numpy(resized(sample.load(), size)).permute(2, 0, 1))


def exchange_channels(picture: Tensor) -> Tensor:
    """Channel augmentation (Ye et al., 2021): red, green, blue or grey in all three channels, or no change."""
    choice = int(torch.randint(8, ()))
    if choice < 3:
        return picture[choice].expand_as(picture)
    return v2.functional.rgb_to_grayscale(picture, 3) if choice == 3 else picture
