"""Gradient centralization and the learning-rate schedules."""

import math
from typing import Any

from torch.optim import Optimizer

from train.recipe import Recipe


def centralize_gradients(optimizer: Optimizer, *_: Any) -> None:
    """Eq. 6 of the infrared paper (Yong et al., 2020), as a hook to run before an optimizer's step.

    A weight with one input a unit is left alone: its gradient is its own mean, and would become zero.
    """
    for group in optimizer.param_groups:
        for weight in group["params"]:
            if weight.grad is not None and weight.dim() > 1 and weight[0].numel() > 1:
                weight.grad -= weight.grad.mean(tuple(range(1, weight.dim())), keepdim=True)


def rate_factor(recipe: Recipe, step: int, steps_per_epoch: int) -> float:
    """The share of the full learning rate at a step, counted from 0."""
    if recipe.schedule == "steps":  # Eq. 10 of the infrared paper
        epoch = step // steps_per_epoch
        if epoch < recipe.warm_up:
            return (epoch + 1) / recipe.warm_up
        return 0.1 ** sum(epoch >= drop for drop in recipe.drops)
    warm_up, steps = recipe.warm_up * steps_per_epoch, recipe.epochs * steps_per_epoch
    if step < warm_up:
        return (step + 1) / warm_up
    return (1 + math.cos(math.pi * (step - warm_up) / (steps - warm_up))) / 2
