"""Several processes under torchrun, made to compute what one would on the whole batch."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import torch
from torch import Tensor, nn
from torch import distributed as dist
from torch.nn.modules.batchnorm import _BatchNorm

from core.device import device


@contextmanager
def joined() -> Iterator[None]:
    """Join the other processes, if torchrun started some."""
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield
        return
    if device().type == "cuda":
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    # The others wait while the first one validates.
    dist.init_process_group("nccl" if device().type == "cuda" else "gloo", timeout=timedelta(hours=1))
    try:
        yield
    finally:
        dist.destroy_process_group()


def rank() -> int:
    return dist.get_rank() if dist.is_initialized() else 0


def processes() -> int:
    return dist.get_world_size() if dist.is_initialized() else 1


def from_first(value: Any) -> Any:
    """The first process's value, in every process."""
    box = [value]
    if processes() > 1:
        dist.broadcast_object_list(box)
    return box[0]


class _Sum(torch.autograd.Function):
    """Over the processes. Each term bears on every process's loss, so the gradients add up too."""

    @staticmethod
    def forward(context: Any, tensor: Tensor) -> Tensor:
        dist.all_reduce(total := tensor.clone(memory_format=torch.contiguous_format))
        return total

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        return _Sum.apply(gradient)


def gathered(rows: Tensor) -> Tensor:
    """The rows of all processes, with gradients that DDP's mean turns into those of one process."""
    if processes() == 1:
        return rows
    return _Sum.apply(torch.cat([rows if r == rank() else torch.zeros_like(rows) for r in range(processes())]))


class _CpuSyncBatchNorm(_BatchNorm):
    """torch's own runs only on GPUs."""

    def _check_input_dim(self, input: Tensor) -> None:
        """Any number of dimensions will do."""

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return super().forward(x)
        assert self.running_mean is not None and self.running_var is not None and self.momentum is not None
        values = x.movedim(1, -1).float()  # (..., C)
        others, count = tuple(range(x.dim() - 1)), processes() * x.numel() // x.shape[1]
        mean = _Sum.apply(values.sum(others)) / count
        variance = _Sum.apply((values - mean).square().sum(others)) / count
        self.running_mean.lerp_(mean.detach(), self.momentum)
        self.running_var.lerp_(variance.detach() * count / (count - 1), self.momentum)
        return ((values - mean) * (self.weight * (variance + self.eps).rsqrt()) + self.bias).movedim(-1, 1).to(x.dtype)


def parallel(module: nn.Module) -> nn.Module:
    """For training: gradients and batch-norm statistics come from the whole batch. Shares the module's tensors."""
    if processes() == 1:
        return module
    if device().type == "cuda":
        nn.SyncBatchNorm.convert_sync_batchnorm(module)
    else:
        for layer in module.modules():
            if isinstance(layer, _BatchNorm):
                layer.__class__ = _CpuSyncBatchNorm
    return nn.parallel.DistributedDataParallel(module, broadcast_buffers=False)  # each process computes the same ones
