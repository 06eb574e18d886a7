"""SigLIP 2's picture tower on half its tokens. docs/general.md gives the reasons and the measurements.

A letterboxed person fills the middle six of the tower's 14x14 columns. The grey rest cannot just be dropped: the tower
keeps its notes on the whole picture in a few of those patches (Darcet et al., 2024), always the same ones, and its
first blocks expect grey around the person. So those few stay, as registers, and the others are only looked at, in the
state that they have in a blank picture.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.models.general.block import DEPTH, HEADS, WIDTH, Block, Weights, mlp, norm

GRID, PATCH = 14, 16
PARTS = {"patches": "embeddings.patch_embedding", "blocks": "encoder.layers", "norm": "post_layernorm", "head": "head"}


class Head(nn.Module):
    """Attention pooling. Its one query is constant, so the tokens are weighed and mixed before they are projected."""

    def __init__(self) -> None:
        super().__init__()
        self.probe = nn.Parameter(torch.empty(1, 1, WIDTH))
        self.attention, self.layernorm, self.mlp = nn.MultiheadAttention(WIDTH, HEADS), norm(), mlp()

    def forward(self, tokens: Tensor, hidden: Tensor | None = None) -> Tensor:
        """(B, T, C) -> (B, C). With `hidden` (N, T), one picture is pooled N times, without those tokens."""
        to_query, to_key, to_value = self.attention.in_proj_weight.view(3, HEADS, -1, WIDTH)
        query_bias, _, value_bias = self.attention.in_proj_bias.view(3, HEADS, -1)  # the keys' cancels in the softmax
        query = (to_query @ self.probe[0, 0] + query_bias) * (WIDTH / HEADS) ** -0.5
        logits = (tokens @ torch.einsum("hd,hdc->ch", query, to_key)).mT  # (B, heads, T)
        if hidden is not None:
            logits = logits.masked_fill(hidden[:, None], -torch.inf)
        values = torch.einsum("bhc,hdc->bhd", logits.softmax(2) @ tokens, to_value) + value_bias
        pooled = self.attention.out_proj(values.flatten(1))
        return pooled + self.mlp(self.layernorm(pooled))


class Tower(nn.Module):
    positions: Tensor  # (N, C)
    registers: Tensor  # (R, C)

    def __init__(
        self, stock: Weights, size: Sequence[int], columns: int, registers: Sequence[int], margin_blocks: int
    ) -> None:
        """A picture of `size` stands in for the middle `columns`. `registers` count patches row by row."""
        super().__init__()
        with torch.device("meta"):  # random weights would only be thrown away
            self.patches = nn.Conv2d(3, WIDTH, PATCH, PATCH)
            blocks = [Block() for _ in range(DEPTH)]
            self.blocks, self.norm, self.head = nn.ModuleList(blocks), norm(), Head()
        for ours, theirs in PARTS.items():
            part = self.get_submodule(ours)
            part.load_state_dict({name: stock[f"{theirs}.{name}"] for name in part.state_dict()}, assign=True)
        self.grid = [side // PATCH for side in size]
        window = torch.arange(GRID**2).view(GRID, GRID)[:, (GRID - columns) // 2 :][:, :columns]
        margin = sorted(set(range(GRID**2)) - {*window.flatten().tolist(), *registers})
        with torch.no_grad():
            positions = stock["embeddings.position_embedding.weight"]
            stretched = functional.interpolate(positions[window].permute(2, 0, 1)[None], self.grid, mode="bicubic")
            blank = (positions + stock["embeddings.patch_embedding.bias"])[None]  # grey is 0
            self.register_buffer("positions", stretched[0].flatten(1).T.contiguous(), persistent=False)
            self.register_buffer("registers", blank[0, list(registers)], persistent=False)
            for block in blocks[:margin_blocks]:
                block.margin, blank = block.layer_norm1(blank[0, margin]), block(blank)

    def tokens(self, pictures: Tensor) -> Tensor:
        """(B, 3, H, W) bytes -> (B, N + R, C)."""
        patches = self.patches((pictures / 127.5 - 1).to(self.positions.dtype)).flatten(2).mT + self.positions
        return torch.cat([patches, self.registers.expand(len(patches), -1, -1)], 1)

    def forward(self, tokens: Tensor, first: int = 0, stop: int | None = None) -> Tensor:
        """Through these blocks."""
        for block in self.blocks[first:stop]:
            tokens = block(tokens)
        return tokens

    def pool(self, tokens: Tensor, hidden: Tensor | None = None) -> Tensor:
        """(B, T, C) -> (B, C), unit vectors in float32. `hidden` is the head's."""
        return functional.normalize(self.head(self.norm(tokens).float(), hidden).float())
