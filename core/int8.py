"""Layers that multiply in 8-bit integers on x86 processors, up to four times as fast as in float32.

They take and give float32. Each token, pixel or picture is rounded to its own range as it comes, so nothing is
calibrated, nothing is clipped, and a result does not depend on the rest of its batch.
"""

import re
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

PLAIN: Any = 1.0, 0, torch.float32, "none", [], ""  # oneDNN's output: its scale, zero point and type, and no activation
TAIL = 8  # bytes after a rounded row: its step and its lowest value, in float32


@cache
def levels() -> int:
    """The largest mean of a pair of weights with which this processor's sums are exact; 0 without such kernels.

    Without VNNI, the products of inputs 0 and 1, of 2 and 3 and so on are added in 16 bits. It is tried and not read
    off the processor, since oneDNN can be told to use less than there is.
    """
    kernels = hasattr(torch.ops.onednn, "qconv_pointwise"), hasattr(torch.ops.quantized, "embedding_bag_byte_prepack")
    x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX") and torch.backends.mkldnn.is_available()
    if not (x86 and all(kernels)):
        return 0
    weight = torch.tensor([[1.0, 1, 1, 1], [1, 0, 0, 1], [1, 0, 1, 0]]).repeat(16, 16)  # other pairs would overflow
    row = torch.arange(64.0).clamp(max=1)[None]
    exact = (row * weight).sum(1)
    return next((most for most in (127, 63) if abs(Linear(weight, None, most)(row) - exact).max() < 0.01), 0)


def _round_rows(rows: Tensor) -> Tensor:
    """(..., C) -> (..., C + TAIL) bytes. It is made for embeddings, and is torch's only way to do this in one pass."""
    return torch.ops.quantized.embedding_bag_byte_prepack.default(rows.contiguous())


def _round_weight(weight: Tensor, most: int) -> tuple[Tensor, Tensor]:
    """Whole numbers up to 127 whose pairs have means up to `most`, still as floats, and the step of each output."""

    def largest(values: Tensor) -> Tensor:
        return torch.maximum(values.flatten(1).amax(1), -values.flatten(1).amin(1))

    weight = weight.detach()
    steps = largest(weight).clamp(min=1e-20) / 127
    if most < 127:
        steps = steps.maximum(largest(weight[:, ::2] + weight[:, 1::2]) / (2 * most))
    return (weight.flatten(1) / steps[:, None]).round_().view(weight.shape), steps


class Linear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None, most: int, centred: bool = False) -> None:
        """`centred` applies each output's mean weight in float32.

        That is for after a GELU, where most values are much the same, and so are all rounded the same way.
        """
        super().__init__()
        self._means = weight.detach().mean(1) if centred else None
        whole, steps = _round_weight(weight if self._means is None else weight - self._means[:, None], most)
        packed = torch.ops.onednn.qlinear_prepack(functional.pad(whole.to(torch.int8), (0, TAIL)), None)
        self._weight = packed, steps, torch.zeros(len(steps), dtype=torch.long), None
        self._sums = whole.sum(1) * steps
        self._bias = torch.zeros(len(steps)) if bias is None else bias.detach().clone()

    def forward(self, x: Tensor) -> Tensor:
        rows = _round_rows(x)
        y, tail = torch.ops.onednn.qlinear_pointwise.default(rows, 1.0, 0, *self._weight, *PLAIN), rows.view(x.dtype)
        torch.addcmul(self._bias, y, tail[..., -2:-1], out=y).addcmul_(tail[..., -1:], self._sums)
        return y if self._means is None else y.addcmul_(x.sum(-1, keepdim=True), self._means)


class Conv:
    """(B, H, W, C) -> the same order. It follows a ReLU, so a picture's lowest value is 0, as its padding is."""

    def __init__(self, conv: Any, most: int) -> None:
        whole, steps = _round_weight(conv.weight, most)
        layout = conv.stride, conv.padding, conv.dilation, conv.groups
        packed = torch.ops.onednn.qconv_prepack(whole.to(torch.int8), steps, 1.0, 0, *layout, None)
        self._weight = packed, steps, torch.zeros(len(steps), dtype=torch.long), None, *layout
        self._bias = conv.bias.detach()

    def forward(self, x: Tensor) -> Tensor:
        rows = _round_rows(x.flatten(1))
        maps = rows[:, :-TAIL].contiguous().view(x.shape).permute(0, 3, 1, 2)
        y = torch.ops.onednn.qconv_pointwise.default(maps, 1.0, 0, *self._weight, *PLAIN).permute(0, 2, 3, 1)
        return torch.addcmul(self._bias, y, rows.view(x.dtype)[:, -2:-1, None, None], out=y)


class Bottleneck(nn.Module):
    """A ResNet-50's block, from one whose batch norms are folded."""

    def __init__(self, block: Any, most: int) -> None:
        super().__init__()

        def pointwise(conv: nn.Conv2d) -> Any:
            return Linear(conv.weight.flatten(1), conv.bias, most).forward

        self._layers = pointwise(block.conv1), Conv(block.conv2, most).forward, pointwise(block.conv3)
        self._shortcut, self._stride = block.downsample and pointwise(block.downsample[0]), block.conv2.stride[0]

    def forward(self, x: Tensor) -> Tensor:
        (narrow, look, widen), x = self._layers, x.permute(0, 2, 3, 1)
        shortcut = self._shortcut(x[:, :: self._stride, :: self._stride]) if self._shortcut else x
        return widen(look(narrow(x).relu_()).relu_()).add_(shortcut).relu_().permute(0, 3, 1, 2)


def convert(network: nn.Module, pattern: str) -> None:
    """Replace the linear layers and ResNet blocks whose names begin with a match of `pattern`."""
    waiting = [(name, layer) for name, layer in network.named_modules() if re.match(pattern, name)]
    while waiting:
        name, layer = waiting.pop()  # so that each float layer is freed in turn
        if isinstance(layer, nn.Linear):
            narrowing = layer.in_features > layer.out_features
            network.set_submodule(name, Linear(layer.weight, layer.bias, levels(), centred=narrowing))
        elif hasattr(layer, "conv3"):
            network.set_submodule(name, Bottleneck(layer, levels()))
