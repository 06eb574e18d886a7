"""Which processor and number format the models run on."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch


@cache
def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@cache
def compute_dtype() -> torch.dtype:
    """bfloat16 where the hardware has it; elsewhere it is emulated, and slower than float32."""
    if device().type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


@contextmanager
def inference() -> Iterator[None]:
    """Run a float32 network in the compute format, with no gradients."""
    with torch.inference_mode(), torch.autocast(device().type, torch.bfloat16, compute_dtype() == torch.bfloat16):
        yield
