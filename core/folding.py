"""Making a trained ResNet-50 cheaper to run, be it the papers' or the detector's."""

from itertools import pairwise
from typing import Any

from torch import nn

BOTTLENECKS = r".*(stage|layer)\d(\.\d)+$"  # the names of its blocks, which hold nearly all the work
EPSILON = 1e-5


def fold_norms(network: nn.Module) -> None:
    """Take each batch norm into the convolution before it."""
    norm: Any
    for parent in list(network.modules()):
        for (_, conv), (name, norm) in pairwise(list(parent.named_children())):
            if isinstance(conv, nn.Conv2d) and hasattr(norm, "running_var"):
                conv.weight, conv.bias = nn.utils.fuse_conv_bn_weights(
                    conv.weight, conv.bias, norm.running_mean, norm.running_var, EPSILON, norm.weight, norm.bias
                )
                setattr(parent, name, nn.Identity())
