"""What happens inside `joint-modality`, read from the forward pass that search runs. Arrays in, arrays out."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from core.media.crops import Crop
from core.models.base import unit
from core.models.joint_modality.model import JointModality
from core.zero_gpu import on_gpu

if TYPE_CHECKING:  # torch loads behind the open page
    from torch import Tensor, nn


def _array(tensor: "Tensor") -> np.ndarray:
    return tensor.detach().float().cpu().numpy()


@contextmanager
def _watching(**layers: "nn.Module") -> Iterator[dict[str, np.ndarray]]:
    """The outputs of these layers. Other visitors' threads run the same network, and are not recorded."""
    seen, thread = {}, threading.get_ident()

    def record(name: str, _layer: "nn.Module", _inputs: Any, output: "Tensor") -> None:
        if threading.get_ident() == thread:
            seen[name] = _array(output)

    with ExitStack() as hooks:
        for name, layer in layers.items():
            hooks.enter_context(layer.register_forward_hook(partial(record, name)))
        yield seen


@dataclass(frozen=True)
class Generated:
    single: np.ndarray  # (H, W)
    output: np.ndarray  # (H, W, 3), where 0 is black and 1 is white
    squeeze: np.ndarray  # (3,): the weights of red, green and blue in the single channel
    expand: np.ndarray  # (3,): its weight in each of the output's


@on_gpu
def generated(model: JointModality, colour: Crop) -> Generated:
    from core.device import inference

    generator = model.network().generator
    assert generator is not None
    with inference():
        pixels = model.pixels([colour])
        single, output = _array(generator.single_channel(pixels)), _array(generator(pixels))
    weights = (_array(layer.weight).ravel() for layer in (generator.squeeze, generator.expand))
    return Generated(single[0, 0], output[0].transpose(1, 2, 0), *weights)


@dataclass(frozen=True)
class Attention:
    channel: np.ndarray  # (C,)
    spatial: np.ndarray  # (H/4, W/4)
    before: np.ndarray  # (C, H/4, W/4)
    after: np.ndarray


@on_gpu
def attention(model: JointModality, crop: Crop) -> Attention:
    network = model.network()
    cbam = network.cbam
    assert cbam is not None
    with _watching(channel=cbam.channel, spatial=cbam.spatial, before=network.stage1, after=cbam) as seen:
        model.encode_image([crop])
    return Attention(seen["channel"].ravel(), seen["spatial"][0, ..., 0], seen["before"][0], seen["after"][0])


@on_gpu
def score_shares(model: JointModality, crop: Crop, other: np.ndarray) -> np.ndarray:
    """(H/16, W/16), adding up to the crop's cosine with the unit vector `other`.

    GeM is a sum over places, each with its share of the channel's cubes, and the neck is affine. The neck's offset
    belongs to no place, and is spread evenly.
    """
    from core.models.joint_modality.gem import P

    network = model.network()
    with _watching(maps=network.stage4, necked=network.neck) as seen:
        model.encode_image([crop])
    cubes, necked, neck = seen["maps"][0] ** P, seen["necked"][0], network.neck  # (C, h, w), (C,)
    assert neck.running_var is not None
    scaled = _array(neck.weight * (neck.running_var + neck.eps).rsqrt()) * cubes.mean((1, 2)) ** (1 / P)
    shares = cubes / cubes.sum((1, 2), keepdims=True).clip(1e-30)
    offset = ((necked - scaled) * other).sum() / shares[0].size
    return (np.einsum("c,chw->hw", scaled * other, shares) + offset) / np.linalg.norm(necked)


@on_gpu
def intermediate_vectors(model: JointModality, colour: Sequence[Crop]) -> np.ndarray:
    """(N, 2048): colour crops through the generator and its branch."""
    from core.device import inference

    with inference():
        return unit(_array(model.network()(intermediate=model.pixels(colour))[1]))
