"""A ResNet's convolutions as matrix products, which train faster in float32 on a CPU. The sums are the same.

3x3 ones use Winograd's minimal filtering (Lavin and Gray, 2016), with a fifth to a third of the multiplications.
"""

import math
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

POINTS = (0, 1, -1, 2, -0.5, 0.5, -2)  # at which polynomials are multiplied; more would cost accuracy
FEWEST_CHANNELS = {1: 256, 3: 128}  # by the kernel's side; with fewer, moving the data costs more than is saved
FEWEST_PIXELS = 512  # in a batch, for transforming the weights to pay


class Conv(nn.Conv2d):
    """Takes and gives maps whose channels come last in memory."""

    def forward(self, x: Tensor) -> Tensor:
        if self.kernel_size == (1, 1):
            rows = x.permute(0, 2, 3, 1)[:, :: self.stride[0], :: self.stride[1]]
            return functional.linear(rows, self.weight.flatten(1)).permute(0, 3, 1, 2)
        if self.stride == (1, 1) and x[:, 0].numel() >= FEWEST_PIXELS:
            return winograd(x, self.weight)
        return super().forward(x)


def use_products(network: nn.Module) -> None:
    """The layers keep their weights and their names."""
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d) and layer.in_channels >= FEWEST_CHANNELS.get(layer.kernel_size[0], math.inf):
            side = layer.kernel_size[0]
            shape = layer.kernel_size, layer.padding, layer.padding_mode, layer.dilation, layer.groups
            if layer.bias is None and shape == ((side, side), (side // 2, side // 2), "zeros", (1, 1), 1):
                layer.__class__ = Conv


@cache
def _transforms(length: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Along one side, cut into T tiles of P points: for the input (P, T, length), the kernel (P, 3) and the output
    (length, P, T). They include the padding and the tiles' overlap."""
    tiles = math.ceil(length / (len(POINTS) - 1))
    outputs = math.ceil(length / tiles)  # of a tile

    def values(terms: int) -> np.ndarray:
        """From a polynomial's terms to its values at the points, and at infinity."""
        return np.vstack([np.vander(POINTS[: outputs + 1], terms, increasing=True), np.eye(terms)[-1]])

    padded = np.eye(tiles * outputs + 2, length, -1)
    windows = np.stack([padded[at : at + outputs + 2] for at in range(0, tiles * outputs, outputs)])
    into = np.einsum("wp,twl->ptl", np.linalg.inv(values(outputs + 2)), windows)
    back = np.einsum("po,st->sopt", values(outputs), np.eye(tiles)).reshape(tiles * outputs, -1, tiles)
    return into, values(3), back[:length]


def winograd(x: Tensor, weight: Tensor) -> Tensor:
    """As `conv2d(x, weight, padding=1)`: (B, C, H, W) and (outputs, C, 3, 3) -> (B, outputs, H, W)."""
    batch, channels, height, width = x.shape
    into_h, kernel_h, back_h = map(x.new_tensor, _transforms(height))
    into_w, kernel_w, back_w = map(x.new_tensor, _transforms(width))
    (p, tiles, _), q = into_h.shape, len(into_w)  # points down a tile, tiles down the map, and points across a tile

    def across(matrix: Tensor, rows: Tensor) -> Tensor:
        return matrix.expand(p * tiles, -1, -1).bmm(rows.reshape(p * tiles, matrix.shape[1], -1))

    kernels = (torch.kron(kernel_h, kernel_w) @ weight.permute(2, 3, 0, 1).reshape(9, -1)).view(p * q, -1, channels)
    points = across(into_w.flatten(0, 1), into_h.flatten(0, 1) @ x.permute(2, 3, 0, 1).reshape(height, -1))
    points = points.view(p, tiles, q, -1).transpose(1, 2).reshape(p * q, -1, channels)  # (points, tiles x B, C)
    mixed = (points @ kernels.mT).view(p, q, tiles, -1).transpose(1, 2)
    y = back_h.flatten(1) @ across(back_w.flatten(1), mixed).flatten(1)
    return y.view(height, width, batch, -1).permute(2, 3, 0, 1).contiguous(memory_format=torch.channels_last)
