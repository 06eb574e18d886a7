"""The transformer block of both of SigLIP 2 base's towers. Its weights have the Hub's names."""

from collections import OrderedDict

import torch
from torch import Tensor, nn
from torch.nn import functional

WIDTH, HEADS, DEPTH = 768, 12, 12

Weights = dict[str, Tensor]


def norm() -> nn.LayerNorm:
    return nn.LayerNorm(WIDTH, 1e-6)


class Gelu(nn.Module):
    """Within 0.0005 of the tanh form that SigLIP was trained with, which is several times as slow on a CPU."""

    def forward(self, x: Tensor) -> Tensor:
        return functional.gelu(x) if x.requires_grad else torch.ops.aten.gelu_(x)


def mlp() -> nn.Sequential:
    return nn.Sequential(OrderedDict(fc1=nn.Linear(WIDTH, 4 * WIDTH), gelu=Gelu(), fc2=nn.Linear(4 * WIDTH, WIDTH)))


class Block(nn.Module):
    margin: Tensor  # (M, C): normed tokens that are looked at, but not changed
    fixed_margin: Tensor | None  # (2, M, C): their keys and values, once the weights no longer change

    def __init__(self) -> None:
        super().__init__()
        self.layer_norm1, self.layer_norm2, self.mlp = norm(), norm(), mlp()
        self.self_attn = nn.ModuleDict({f"{name}_proj": nn.Linear(WIDTH, WIDTH) for name in ("q", "k", "v", "out")})
        self.register_buffer("margin", torch.empty(0, WIDTH, device="cpu"), persistent=False)
        self.register_buffer("fixed_margin", None, persistent=False)

    @torch.no_grad()
    def fix(self) -> None:
        """For inference: one product gives queries, keys and values."""
        self.fixed_margin = torch.stack(self._project(self.margin)[1:])
        parts = [self.self_attn.pop(f"{name}_proj").state_dict() for name in "qkv"]
        self.self_attn["qkv"] = nn.Linear(WIDTH, 3 * WIDTH, device="meta")
        self.self_attn["qkv"].load_state_dict({k: torch.cat([p[k] for p in parts]) for k in parts[0]}, assign=True)

    def _project(self, rows: Tensor) -> tuple[Tensor, ...]:
        if "qkv" in self.self_attn:
            return self.self_attn["qkv"](rows).chunk(3, -1)
        return tuple(self.self_attn[f"{name}_proj"](rows) for name in "qkv")

    def forward(self, tokens: Tensor, wanted: slice = slice(None)) -> Tensor:
        """(B, T, C) -> the `wanted` ones of them."""
        queries, *looked_at = self._project(self.layer_norm1(tokens))
        if len(self.margin):
            margin = self._project(self.margin)[1:] if self.fixed_margin is None else self.fixed_margin
            looked_at = [torch.cat([own, margin[i].expand(len(own), -1, -1)], 1) for i, own in enumerate(looked_at)]
        heads = (rows.unflatten(2, (HEADS, -1)).transpose(1, 2) for rows in (queries[:, wanted], *looked_at))
        seen = functional.scaled_dot_product_attention(*heads)  # (B, heads, T, C / heads)
        tokens = tokens[:, wanted] + self.self_attn["out_proj"](seen.transpose(1, 2).flatten(2))
        return tokens + self.mlp(self.layer_norm2(tokens))
