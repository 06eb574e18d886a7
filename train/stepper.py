"""One step of training, on whatever hardware there is."""

from typing import Any

import torch

from core.device import device, training_dtype
from core.memory import keep_freed_memory
from train.convolutions import use_products
from train.distributed import gathered, parallel, processes, rank
from train.learners.base import Learner, Tensors
from train.optim import rate_factor
from train.seeds import seed_torch


class Stepper:
    def __init__(self, learner: Learner, steps_per_epoch: int) -> None:
        self._learner, self._recipe, self._steps_per_epoch = learner, learner.recipe, steps_per_epoch
        self._dtype = training_dtype() if self._recipe.precision == "mixed" else torch.float32
        if self._recipe.precision == "mixed" and device().type == "cuda" and self._dtype == torch.float32:
            self._dtype = torch.float16  # a card from before bfloat16
        torch.backends.cudnn.deterministic = True
        if device().type == "cpu":
            keep_freed_memory()
            if self._dtype == torch.float32:
                use_products(learner)
        learner.to(device(), memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._forward = parallel(learner)
        learner.train()
        self._optimizer = learner.optimizer()
        self._rates = [group["lr"] for group in self._optimizer.param_groups]
        self._scaler = torch.amp.GradScaler(device().type, enabled=self._dtype == torch.float16)

    def step(self, step: int, batch: Tensors) -> dict[str, float]:
        """Learn from this process's share of a batch. Returns the losses of the whole batch."""
        seed_torch(self._recipe.seed, "step", step, rank())
        factor = rate_factor(self._recipe, step, self._steps_per_epoch)
        for group, rate in zip(self._optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * factor
        with torch.autocast(device().type, self._dtype, enabled=self._dtype != torch.float32):
            outputs = self._forward({name: _placed(tensor) for name, tensor in batch.items()})
        losses = self._learner.losses({name: gathered(rows) for name, rows in outputs.items()})
        total = torch.stack(list(losses.values())).sum()
        self._scaler.scale(total).backward()
        self._scaler.step(self._optimizer)
        self._scaler.update()
        self._optimizer.zero_grad()
        values = {name: loss.item() for name, loss in ({"loss": total} | losses).items()}
        return {"step": step + 1, "rate": self._rates[0] * factor} | values

    def hardware(self) -> str:
        name = torch.cuda.get_device_name() if device().type == "cuda" else "the CPU"
        return f"{name} in {str(self._dtype).removeprefix('torch.')}{f', {processes()} processes' * (processes() > 1)}"

    def _parts(self) -> dict[str, Any]:
        return {"learner": self._learner, "optimizer": self._optimizer, "scaler": self._scaler}

    def state_dict(self) -> dict[str, Any]:
        return {name: part.state_dict() for name, part in self._parts().items()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for name, part in self._parts().items():
            if state[name]:  # a scaler has none where the run began without one
                part.load_state_dict(state[name])


def _placed(tensor: torch.Tensor) -> torch.Tensor:
    layout = torch.channels_last if tensor.dim() == 4 else torch.preserve_format
    return tensor.to(device(), non_blocking=True, memory_format=layout)
