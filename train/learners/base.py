"""What the loop needs from a model."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from torch import Tensor, nn
from torch.optim import Optimizer

from train.data.base import Training
from train.recipe import Recipe

Tensors = dict[str, Tensor]  # each with the same number of rows for each row of the batch


class Learner(nn.Module, ABC):
    """A network, the heads that only training needs, and how to feed and judge it."""

    recipe_type: ClassVar[type[Recipe]]
    task: ClassVar[str | None]  # what a data set must offer; None takes whatever it has
    collapsed: ClassVar[Mapping[str, float]] = {}  # the value that a loss takes when all features have become one

    recipe: Recipe
    batches: "Batches"

    @abstractmethod
    def __init__(self, recipe: Any, data: Training, scratch: Path) -> None:
        """`scratch` is for what is worth computing once. It lasts until the run is finished."""
        super().__init__()

    def groups(self, rates: Mapping[tuple[str, ...], float]) -> list[dict[str, Any]]:
        """For an optimizer: the weights whose names begin with one of some prefixes, at those prefixes' rate."""
        return [
            {"params": [weight for name, weight in self.named_parameters() if name.startswith(parts)], "lr": rate}
            for parts, rate in rates.items()
        ]

    @abstractmethod
    def forward(self, batch: Tensors) -> Tensors:
        """Runs in mixed precision, on one process's share of a batch."""

    @abstractmethod
    def losses(self, outputs: Tensors) -> dict[str, Tensor]:
        """Runs in float32, on the outputs of all processes together. The loop minimises their sum."""

    @abstractmethod
    def optimizer(self) -> Optimizer:
        """At the full learning rate."""

    @abstractmethod
    def checkpoint(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """The entries of the card that loading needs, and the tensors."""


class Batches(ABC):
    """Apart from the network, since loading processes get a copy."""

    rows: int  # in a whole batch
    steps_per_epoch: int
    people: int
    pictures: int
    note: str = ""  # about data that is left out

    @abstractmethod
    def __getitem__(self, key: tuple[int, range]) -> Tensors:
        """These rows of the batch of this step. They depend on nothing else but the recipe's seed."""
