"""The dot-product non-local block (Wang et al., 2018), as AGW uses it.

AGW's published code has an inner width of one channel, and the paper builds on its figures, so that is the default.
"""

from torch import Tensor, nn


class NonLocal(nn.Module):
    def __init__(self, channels: int, inner: int) -> None:
        super().__init__()
        self.project = nn.Linear(channels, 3 * inner)  # theta, phi and g at once
        self.out = nn.Linear(inner, channels, bias=False)  # the batch norm would cancel a bias
        self.norm = nn.BatchNorm2d(channels)
        nn.init.zeros_(self.norm.weight)  # so a fresh block changes nothing

    def forward(self, x: Tensor) -> Tensor:
        # Linear layers, not 1x1 convolutions: those leave channels-last order when they have one input channel.
        theta, phi, g = self.project(x.movedim(1, -1).flatten(1, 2)).chunk(3, -1)  # each (B, N, inner)
        # With no softmax, (theta phi') g = theta (phi' g), and no (N, N) matrix is formed.
        y = theta @ (phi.mT @ (g / g.shape[1]))
        return x + self.norm(self.out(y).unflatten(1, x.shape[2:]).movedim(-1, 1))
