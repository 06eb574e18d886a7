"""SigLIP 2's text tower. Its weights have the Hub's names."""

import torch
from torch import Tensor, nn

from core.models.general.block import DEPTH, WIDTH, Block, Weights, norm


class TextTower(nn.Module):
    def __init__(self, stock: Weights) -> None:
        super().__init__()
        tables = {name: stock[f"embeddings.{name}.weight"] for name in ("token_embedding", "position_embedding")}
        self.embeddings = nn.ModuleDict({name: nn.Embedding.from_pretrained(rows) for name, rows in tables.items()})
        with torch.device("meta"):  # random weights would only be thrown away
            self.encoder = nn.ModuleDict({"layers": nn.ModuleList(Block() for _ in range(DEPTH))})
            self.final_layer_norm, self.head = norm(), nn.Linear(WIDTH, WIDTH)
        self.load_state_dict(stock, assign=True)

    def forward(self, ids: Tensor) -> Tensor:
        """(B, 64) -> (B, C), read from the last place."""
        tokens = self.embeddings["token_embedding"](ids) + self.embeddings.get_parameter("position_embedding.weight")
        *blocks, last = self.encoder["layers"].children()
        for block in blocks:
            tokens = block(tokens)
        return self.head(self.final_layer_norm(last(tokens, slice(-1, None))[:, 0]))
