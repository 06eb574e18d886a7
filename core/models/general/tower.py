"""SigLIP 2's picture tower on half its tokens. docs/general.md gives the reasons and the measurements.

A letterboxed person fills the middle six of the tower's 14x14 columns. The grey rest cannot just be dropped: the tower
keeps its notes on the whole picture in a few of those patches (Darcet et al., 2024), always the same ones, and its
first blocks expect grey around the person. So those few stay, as registers, and the others are only looked at, in the
state that they have in a blank picture.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

GRID = 14


class Tower(nn.Module):
    positions: Tensor  # (N, C)
    registers: Tensor  # (R, C)
    margins: Tensor  # (blocks that look at them, M, C)

    def __init__(self, stock: Any, size: Sequence[int], columns: int, registers: Sequence[int], margin_blocks: int):
        """A picture of `size` stands in for the middle `columns`. `registers` count patches row by row."""
        super().__init__()
        self.patches, self.blocks = stock.embeddings.patch_embedding, stock.encoder.layers
        self.norm, self.head = stock.post_layernorm, stock.head
        self.grid = [side // self.patches.stride[0] for side in size]
        window = torch.arange(GRID**2).view(GRID, GRID)[:, (GRID - columns) // 2 :][:, :columns]
        margin = sorted(set(range(GRID**2)) - {*window.flatten().tolist(), *registers})
        with torch.no_grad():
            positions = stock.embeddings.position_embedding.weight
            stretched = functional.interpolate(positions[window].permute(2, 0, 1)[None], self.grid, mode="bicubic")
            blank = (positions + self.patches.bias)[None]  # grey is 0
            self.register_buffer("positions", stretched[0].flatten(1).T.contiguous(), persistent=False)
            self.register_buffer("registers", blank[0, list(registers)], persistent=False)
            margins = blank.new_empty(margin_blocks, len(margin), blank.shape[2])
            for i, block in enumerate(self.blocks[:margin_blocks]):
                margins[i], blank = block.layer_norm1(blank[0, margin]), _block(block, blank, None)
            self.register_buffer("margins", margins, persistent=False)

    def tokens(self, pictures: Tensor) -> Tensor:
        """(B, 3, H, W) bytes -> (B, N + R, C)."""
        patches = self.patches((pictures / 127.5 - 1).to(self.positions.dtype)).flatten(2).mT + self.positions
        return torch.cat([patches, self.registers.expand(len(patches), -1, -1)], 1)

    def forward(self, tokens: Tensor, first: int = 0, stop: int | None = None) -> Tensor:
        """Through these blocks."""
        for i in range(len(self.blocks))[first:stop]:
            tokens = _block(self.blocks[i], tokens, self.margins[i] if i < len(self.margins) else None)
        return tokens

    def pool(self, tokens: Tensor) -> Tensor:
        """(B, T, C) -> (B, C), unit vectors in float32."""
        return functional.normalize(self.head(self.norm(tokens)).float())


def _block(block: Any, tokens: Tensor, margin: Tensor | None) -> Tensor:
    attention, normed = block.self_attn, block.layer_norm1(tokens)

    def heads(project: nn.Module, also: Tensor | None = None) -> Tensor:
        rows = project(normed)
        if also is not None:
            rows = torch.cat([rows, project(also).expand(len(rows), -1, -1)], 1)
        return rows.unflatten(2, (attention.num_heads, -1)).transpose(1, 2)  # (B, heads, T, C / heads)

    seen = functional.scaled_dot_product_attention(
        heads(attention.q_proj), heads(attention.k_proj, margin), heads(attention.v_proj, margin)
    )
    tokens = tokens + attention.out_proj(seen.transpose(1, 2).flatten(2))
    return tokens + block.mlp(block.layer_norm2(tokens))
