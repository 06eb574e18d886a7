"""Between a network and the tensors of its checkpoint."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np
import torch
from torch import nn

from core.device import device
from core.errors import PasserbyError

Network = TypeVar("Network", bound=nn.Module)


def stored(network: nn.Module) -> dict[str, np.ndarray]:
    """Parameters in half precision. Batch-norm statistics stay float32, since a variance can pass half's range."""
    halved = {name for name, _ in network.named_parameters()}
    return {name: (t.half() if name in halved else t).cpu().numpy().copy() for name, t in network.state_dict().items()}


def restored(build: Callable[[], Network], tensors: Mapping[str, np.ndarray], name: str) -> Network:
    """A float32 network on the device, ready for inference."""
    try:
        with torch.device("meta"):  # random weights would only be thrown away
            network = build()
        network.load_state_dict({key: torch.tensor(tensor) for key, tensor in tensors.items()}, assign=True)
    except (RuntimeError, KeyError, TypeError) as error:
        raise PasserbyError(f"The weights of the checkpoint {name} do not fit its card.") from error
    return network.to(device(), torch.float32, memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
