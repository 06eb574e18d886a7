"""Which processor and number format the models run on."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch

from core import int8
from core.errors import check_choice


@cache
def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@cache
def training_dtype() -> torch.dtype:
    """bfloat16 where the hardware has it; elsewhere it is emulated, and slower than float32."""
    if device().type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported() and torch.backends.cpu.get_cpu_capability() == "AVX512"
    return torch.bfloat16 if native else torch.float32


@cache
def precision() -> str:
    """Of inference: the fastest that the hardware has, unless the user names one."""
    named = os.getenv("PASSERBY_PRECISION") or None
    check_choice("PASSERBY_PRECISION", named, ("float32", "bfloat16"))
    if named:
        return named
    return "int8" if device().type == "cpu" and int8.levels() else str(training_dtype()).removeprefix("torch.")


def coarse_int8() -> bool:
    """Whether inference is in int8 without VNNI, where weights are coarser and fewer layers can afford it."""
    return precision() == "int8" and int8.levels() < 127


def compute_dtype() -> torch.dtype:
    """Of inference, outside any int8 layers."""
    return torch.bfloat16 if precision() == "bfloat16" else torch.float32


def round_layers[Network: torch.nn.Module](network: Network, pattern: str) -> Network:
    """Where the precision is int8, the layers whose names begin with a match of `pattern` are given it."""
    if precision() == "int8":
        int8.convert(network, pattern)
    return network


@contextmanager
def inference(dtype: torch.dtype | None = None) -> Iterator[None]:
    """Run a float32 network in the compute format or in `dtype`, with no gradients."""
    halved = (dtype or compute_dtype()) == torch.bfloat16
    with torch.inference_mode(), torch.autocast(device().type, torch.bfloat16, halved):
        yield
