"""Generalized mean pooling (Radenovic et al., 2018), with the exponent fixed as in AGW."""

from torch import Tensor

P = 3


def gem(maps: Tensor) -> Tensor:
    """(B, C, H, W), not negative -> (B, C) float32. Cubes overflow half precision, and the root is steep at zero."""
    places = maps.movedim(1, -1).float()  # so that the gradient, too, is in channels-last order
    return (places.pow(P).mean((1, 2)) + 1e-12).pow(1 / P)
