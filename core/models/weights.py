"""Between a network and the tensors of its checkpoint."""

from collections.abc import Callable, Mapping

import numpy as np
import torch
from torch import nn

from core.device import device, round_layers
from core.errors import PasserbyError
from core.folding import BOTTLENECKS, fold_norms


def stored(network: nn.Module) -> dict[str, np.ndarray]:
    """Parameters in half precision. Batch-norm statistics stay float32, since a variance can pass half's range."""
    halved = {name for name, _ in network.named_parameters()}
    return {name: (t.half() if name in halved else t).cpu().numpy().copy() for name, t in network.state_dict().items()}


def restored[Network: nn.Module](build: Callable[[], Network], tensors: Mapping[str, np.ndarray], name: str) -> Network:
    """One of the papers' networks, on the device and ready for `inference`."""
    try:
        with torch.device("meta"):  # random weights would only be thrown away
            network = build()
        network.load_state_dict({key: torch.tensor(tensor) for key, tensor in tensors.items()}, assign=True)
    except (RuntimeError, KeyError, TypeError) as error:
        raise PasserbyError(f"The weights of the checkpoint {name} do not fit its card.") from error
    fold_norms(network.float().eval())
    network.to(device(), memory_format=torch.channels_last)  # type: ignore[call-overload]
    return round_layers(network, BOTTLENECKS)
