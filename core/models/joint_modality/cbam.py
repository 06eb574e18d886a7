"""The convolutional block attention module (section 3.3; Woo et al., 2018).

It multiplies by two sigmoids and has no residual. Both start near one half, so a fresh one scales pretrained features
by about `FRESH_GAIN`.

Inside, channels come last, as they lie in memory: pooling in the other order gives gradients that must be transposed.
"""

import torch
from torch import Tensor, nn

REDUCTION = 16
FRESH_GAIN = 1 / 4


class ChannelAttention(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        inner = channels // REDUCTION
        self.mlp = nn.Sequential(
            nn.Linear(channels, inner, bias=False), nn.ReLU(), nn.Linear(inner, channels, bias=False)
        )

    def forward(self, x: Tensor) -> Tensor:
        """(B, H, W, C) -> (B, 1, 1, C)."""
        average, highest = x.mean((1, 2)), x.flatten(1, 2).max(1).values
        return (self.mlp(average) + self.mlp(highest)).sigmoid()[:, None, None]  # Eq. 2


class SpatialAttention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv = nn.Conv2d(2, 1, 7, padding=3, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        """(B, H, W, C) -> (B, H, W, 1)."""
        return self.conv(torch.stack([x.mean(-1), x.max(-1).values], 1)).sigmoid()[:, 0, ..., None]  # Eq. 4


class CBAM(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.channel = ChannelAttention(channels)
        self.spatial = SpatialAttention()

    def forward(self, x: Tensor) -> Tensor:
        """(B, C, H, W) -> the same."""
        x = x.movedim(1, -1)
        x = x * self.channel(x)  # Eq. 3
        return (x * self.spatial(x)).movedim(-1, 1)  # Eq. 5
