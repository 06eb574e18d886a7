"""What tuning changed in a tower, as tensors to add to the Hub's weights.

`NAME` is added to the weight of that name, and the product of `LAYER.up` and `LAYER.down` to that linear layer's.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from torch import nn

Delta = Mapping[str, np.ndarray]


def delta_of(tower: str, tensors: Delta) -> Delta:
    """Those of a checkpoint's tensors that belong to the `picture` or the `text` tower."""
    return {name.partition(".")[2]: tensor for name, tensor in tensors.items() if name.startswith(f"{tower}.")}


def add_delta(tower: "nn.Module", delta: Delta) -> None:
    import torch

    with torch.no_grad():
        for name, tensor in delta.items():
            layer, _, kind = name.rpartition(".")
            if kind == "up":
                weight = tower.get_parameter(f"{layer}.weight")
                weight.addmm_(weight.new_tensor(tensor), weight.new_tensor(delta[f"{layer}.down"]))
            elif kind != "down":
                weight = tower.get_parameter(name)
                weight.add_(weight.new_tensor(tensor))
