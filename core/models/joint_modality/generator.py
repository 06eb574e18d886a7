"""The lightweight modality generator (section 3.2; Li et al., 2020).

Its ten numbers can only mix the three colours into one tone and tint it. It draws no infrared picture; it gives the
network a colourless view of each colour picture.
"""

from torch import Tensor, nn


class Generator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.squeeze = nn.Conv2d(3, 1, 1)
        self.expand = nn.Conv2d(1, 3, 1)
        # Start as plain grey: a random start can leave the only ReLU dead.
        for name, tensor in self.named_parameters():
            nn.init.constant_(tensor, {"squeeze.weight": 1 / 3, "expand.weight": 1}.get(name, 0))

    def single_channel(self, visible: Tensor) -> Tensor:
        """(B, 3, H, W) -> (B, 1, H, W). Takes values in [0, 1]: on normalised ones the ReLU blanks dark pixels."""
        return self.squeeze(visible).relu()

    def forward(self, visible: Tensor) -> Tensor:
        return self.expand(self.single_channel(visible))  # Eq. 1
