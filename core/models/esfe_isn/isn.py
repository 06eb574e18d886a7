"""The information supplementation network (section 3.4): each part takes what it lacks from the others.

Eq. 6 prints the part itself inside its sum, which would make the weights idle; it is read as the other part. As in
SSAN, each part has its own matrices, and pictures and descriptions share them.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.models.esfe_isn.per_part import PerPart

WIDEST_INNER = 512


class ISN(nn.Module):
    def __init__(self, parts: int, width: int) -> None:
        super().__init__()
        inner = min(width, WIDEST_INNER)
        self.w_k, self.w_p = PerPart(parts, width, inner), PerPart(parts, width, inner)
        self.w_a, self.w_f = PerPart(parts, inner, width), PerPart(parts, width, width)
        # So that a fresh network passes its parts through, and takes nothing from what they have learned.
        nn.init.zeros_(self.w_a.weight)
        with torch.no_grad():
            self.w_f.weight.copy_(torch.eye(width))

    def forward(self, h: Tensor) -> tuple[Tensor, Tensor]:
        """(B, N, C) -> the refined parts, and the weights (B, N, N) with which each takes from each other."""
        others = self.w_p(h)
        similarity = functional.normalize(self.w_k(h), dim=2) @ functional.normalize(others, dim=2).mT  # Eq. 4
        itself = torch.eye(h.shape[1], dtype=torch.bool, device=h.device)
        alpha = similarity.float().masked_fill(itself, -torch.inf).softmax(2)  # Eq. 5
        missing = self.w_a(alpha.to(others.dtype) @ others)  # Eq. 6
        return self.w_f(missing + h), alpha  # Eq. 7
