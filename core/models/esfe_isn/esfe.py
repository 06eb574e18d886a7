"""Explicit semantic feature extraction (section 3.3): BERT's features -> one part for each stripe of a picture.

The paper calls a semantic alignment network a nonlinear mapping of [CLS]; here it has two layers. [CLS] of a frozen
BERT keeps little of which colour goes with which garment, so a SAN can instead gather its input from all the tokens.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.models.esfe_isn import bert
from core.models.esfe_isn.per_part import PartNorm, PerPart

SAN_WIDTH, HEADS, CONTEXT = 256, 4, 5


class WordAttention(nn.Module):
    """Not in the paper. Each part has heads that pick out its tokens, [CLS] among them."""

    def __init__(self, parts: int) -> None:
        super().__init__()
        self.narrow = nn.Linear(bert.WIDTH, SAN_WIDTH)
        self.context = nn.Conv1d(SAN_WIDTH, SAN_WIDTH, CONTEXT, padding="same")  # ties "red" to "shoes"
        self.norm = nn.LayerNorm(SAN_WIDTH)
        self.queries = nn.Linear(SAN_WIDTH, parts * HEADS, bias=False)
        self.values = PerPart(parts * HEADS, SAN_WIDTH, SAN_WIDTH // HEADS)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        x = self._read(words, mask)
        weights = self.queries(x).masked_fill(~mask[..., None], -torch.inf).softmax(1)  # (B, T, N x heads)
        return self.values(weights.mT @ x).reshape(len(x), -1, SAN_WIDTH)

    def _read(self, words: Tensor, mask: Tensor) -> Tensor:
        """(B, T, C). Two thirds of a batch is padding, so the tokens go through in one line, with blanks between texts.

        The line's length differs each time, and a convolution would be planned anew for each, so it is a product.
        """
        texts, places = mask.nonzero(as_tuple=True)
        x, reach = self.narrow(words[texts, places].float()), CONTEXT // 2
        spots = torch.arange(len(x), device=x.device) + reach * texts
        line = x.new_zeros(len(x) + reach * (len(mask) + 1), SAN_WIDTH).index_put((spots + reach,), functional.gelu(x))
        around = line.unfold(0, CONTEXT, 1).index_select(0, spots).flatten(1)
        x = self.norm(x + functional.linear(around, self.context.weight.flatten(1), self.context.bias))
        return x.new_zeros(*mask.shape, SAN_WIDTH).index_put((texts, places), x)


class ESFE(nn.Module):
    def __init__(self, parts: int, width: int, attend: bool) -> None:
        super().__init__()
        self._parts = parts
        self.attention = WordAttention(parts) if attend else None
        self.sans = nn.Sequential(  # N networks, side by side
            PerPart(parts, SAN_WIDTH if attend else bert.WIDTH, SAN_WIDTH),
            PartNorm(parts, SAN_WIDTH),
            nn.ReLU(),
            PerPart(parts, SAN_WIDTH, SAN_WIDTH),
        )
        self.widen = nn.Linear(SAN_WIDTH, width, bias=False)  # the paper's 1x1 convolution

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        """(B, T, 768) and (B, T) -> (B, N, width)."""
        inputs = self.attention(words, mask) if self.attention else words[:, :1].float().expand(-1, self._parts, -1)
        return self.widen(self.sans(inputs))


class Baseline(nn.Module):
    """In place of ESFE, which the paper leaves undefined: one linear map of [CLS], repeated."""

    def __init__(self, parts: int, width: int) -> None:
        super().__init__()
        self._parts, self.linear = parts, nn.Linear(bert.WIDTH, width, bias=False)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        return self.linear(words[:, :1].float()).expand(-1, self._parts, -1)
