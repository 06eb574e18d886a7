"""Layers that treat each of the N parts with weights of its own. Both take and give (B, N, C)."""

import torch
from torch import Tensor, nn


class PerPart(nn.Module):
    """N matrices, applied in one product."""

    def __init__(self, parts: int, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(parts, inputs, outputs).uniform_(-(inputs**-0.5), inputs**-0.5))

    def forward(self, x: Tensor) -> Tensor:
        return (x.transpose(0, 1) @ self.weight).transpose(0, 1)


class PartNorm(nn.Module):
    def __init__(self, parts: int, width: int) -> None:
        super().__init__()
        self.norm = nn.BatchNorm1d(parts * width)

    def forward(self, x: Tensor) -> Tensor:
        return self.norm(x.flatten(1)).view(x.shape)
