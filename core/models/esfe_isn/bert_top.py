"""The last of BERT's layers that are used, for when they are trained.

They are torch's own layers, so that the names in a checkpoint do not depend on a version of transformers.
"""

import safetensors.torch
import torch
from torch import Tensor, nn

from core.models.esfe_isn import bert

GROUP = 32
NAMES = {  # torch's -> the Hub's
    "self_attn.out_proj": "attention.output.dense",
    "norm1": "attention.output.LayerNorm",
    "linear1": "intermediate.dense",
    "linear2": "output.dense",
    "norm2": "output.LayerNorm",
}


class BertTop(nn.ModuleList):
    def __init__(self, layers: range, pretrained: bool) -> None:
        super().__init__(
            nn.TransformerEncoderLayer(bert.WIDTH, 12, 4 * bert.WIDTH, 0, "gelu", 1e-12, batch_first=True)
            for _ in layers
        )
        if pretrained and layers:
            hub = safetensors.torch.load_file(bert.download(**bert.BASE) / "model.safetensors")
            for number, layer in zip(layers, self, strict=True):
                layer.load_state_dict(_renamed(hub, f"bert.encoder.layer.{number}"))

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        """Two thirds of a batch is padding, so descriptions go through in groups of like length."""
        if not len(self):
            return words
        order, groups = mask.sum(1).argsort(stable=True), []
        for rows in order.split(GROUP):
            longest = int(mask[rows[-1]].sum())
            x = words[rows, :longest].float()
            for layer in self:
                x = layer(x, src_key_padding_mask=~mask[rows, :longest])
            groups.append(nn.functional.pad(x, (0, 0, 0, words.shape[1] - longest)))
        return torch.cat(groups)[order.argsort()]


def _renamed(hub: dict[str, Tensor], layer: str) -> dict[str, Tensor]:
    state = {}
    for kind, of_a_norm in (("weight", "gamma"), ("bias", "beta")):
        joined = [hub[f"{layer}.attention.self.{name}.{kind}"] for name in ("query", "key", "value")]
        state[f"self_attn.in_proj_{kind}"] = torch.cat(joined)
        for ours, theirs in NAMES.items():
            state[f"{ours}.{kind}"] = hub[f"{layer}.{theirs}.{of_a_norm if ours.startswith('norm') else kind}"]
    return state
