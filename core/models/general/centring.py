"""Halving what int8 costs the picture tower.

Much of what a block's layers take in depends on the token's place and not on the picture. That part is worked out once,
in float32, on a made-up picture, and only the rest is rounded. In exact arithmetic nothing would change.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.models.general.tower import PATCH, Tower

BLOCKS = slice(1, 8)  # the first is not rounded, and the last four gain nothing


class Centred(nn.Module):
    """A norm that takes the first output that it gives from every later one."""

    def __init__(self, norm: nn.Module) -> None:
        super().__init__()
        self.norm = norm
        self.usual: Tensor | None = None

    def forward(self, tokens: Tensor) -> Tensor:
        if self.usual is None:
            self.usual = self.norm(tokens)[0]
            return self.usual[None]
        return self.norm(tokens).sub_(self.usual)


@torch.no_grad()
def centre(tower: Tower) -> None:
    """Of a tower whose blocks are fixed. Each token gets a bias of its own."""
    after = {}
    for block in tower.blocks[BLOCKS]:
        for name, layer in (("layer_norm1", "self_attn.qkv"), ("layer_norm2", "mlp.fc1")):
            setattr(block, name, norm := Centred(block.get_submodule(name)))
            after[norm] = block.get_submodule(layer)
    tower(tower.tokens(_blotches([PATCH * side for side in tower.grid])), stop=BLOCKS.stop)
    for norm, linear in after.items():
        linear.bias = nn.Parameter(linear(norm.usual))


def _blotches(size: list[int]) -> Tensor:
    """Light and dark at two scales, and a little colour."""
    generator = torch.Generator().manual_seed(0)
    layers = {(1, 7, 3): 130, (1, 28, 12): 50, (3, 14, 6): 40}  # channels, rows and columns -> levels
    drawn = (levels * torch.rand(1, *shape, generator=generator) for shape, levels in layers.items())
    return sum((functional.interpolate(layer, size, mode="bilinear") for layer in drawn), torch.zeros(()))
