"""Opening some of a tower's weights to training, and reading off how they have changed."""

from collections.abc import Sequence

import numpy as np
from torch import nn

from core.models.general.delta import Delta

LOW_RANK = ("q_proj", "k_proj", "v_proj", "self_attn.out_proj", "fc1", "fc2")


class Tuning:
    def __init__(self, tower: nn.Module, parts: Sequence[str], rank: int) -> None:
        """Within `parts`, the large linear layers get a change of low rank (Hu et al., 2022), and the rest any."""
        from peft import LoraConfig, inject_adapter_in_model  # slow, and only this model needs it

        prefixes = tuple(f"{part}." for part in parts)
        names = (name for name, _ in tower.named_modules())
        self._layers = [name for name in names if rank and name.startswith(prefixes) and name.endswith(LOW_RANK)]
        whole = {
            name: weight
            for name, weight in tower.named_parameters()
            if name.startswith(prefixes) and name.rpartition(".")[0] not in self._layers
        }
        tower.requires_grad_(False)
        if self._layers:
            inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules=self._layers), tower)
        for weight in whole.values():
            weight.requires_grad_(True)
        self._tower, self._before = tower, {name: weight.detach().cpu().clone() for name, weight in whole.items()}

    def delta(self, share: float, earlier: Delta) -> dict[str, np.ndarray]:
        """A share of the change, on top of the `earlier` one that the tower came with."""
        weights = {name: weight.detach().cpu() for name, weight in self._tower.named_parameters()}
        delta = dict(earlier)
        for name, before in self._before.items():
            delta[name] = earlier.get(name, 0) + share * (weights[name] - before).numpy()
        for layer in self._layers:
            up, down = (weights[f"{layer}.lora_{side}.default.weight"].numpy() for side in "BA")
            for name, factor, axis in ((f"{layer}.up", share * up, 1), (f"{layer}.down", down, 0)):
                delta[name] = np.concatenate([earlier[name], factor], axis) if name in earlier else factor
        return delta
