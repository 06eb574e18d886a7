"""The ResNet-50 (He et al., 2016) that both papers start from."""

import safetensors.torch
import torchvision
from torch import Tensor

from core import hub

BASE = {"repo": "timm/resnet50.tv_in1k", "revision": "78f3ecfdb38e06d9b8397f662e7ab8fee96026fa"}
WIDTH = 2048
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # ImageNet's


def resnet50(pretrained: bool) -> torchvision.models.ResNet:
    """With last stride 1, so the last map is a sixteenth of the picture. Random weights unless `pretrained`."""
    network = torchvision.models.resnet50()
    if pretrained:
        folder = hub.download(BASE["repo"], ["model.safetensors"], BASE["revision"])
        network.load_state_dict(safetensors.torch.load_file(folder / "model.safetensors"))
    network.layer4[0].conv2.stride = network.layer4[0].downsample[0].stride = (1, 1)
    return network


def normalise(pictures: Tensor) -> Tensor:
    """(B, 3, H, W) in [0, 1] -> what the ImageNet weights expect."""
    return (pictures - pictures.new_tensor(MEAN)[:, None, None]) / pictures.new_tensor(DEVIATION)[:, None, None]
