"""Hugging Face's ZeroGPU, which lends a GPU for one call at a time, in a fork. Anywhere else this changes nothing."""

import os
from collections.abc import Callable
from functools import wraps
from typing import Any

from core.errors import PasserbyError

ACTIVE = os.getenv("SPACES_ZERO_GPU", "").lower() in ("1", "t", "true")
SECONDS = 15  # a visitor needs this much of their allowance left, and is charged what the call takes

if ACTIVE:
    import spaces  # before torch, which `core` imports late

    @spaces.GPU(duration=SECONDS)
    def _lent(function: Any, args: Any, kwargs: Any) -> Any:
        """One for all functions, so that they share a fork. `spaces` would drop an exception's message."""
        try:
            return function.__wrapped__(*args, **kwargs)
        except PasserbyError as error:
            return error


def on_gpu[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """For each function that runs a network. Its arguments and result must pickle, and hold no tensor."""
    if not ACTIVE:
        return function

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        if isinstance(result := _lent(call, args, kwargs), PasserbyError):
            raise result
        return result

    return call
