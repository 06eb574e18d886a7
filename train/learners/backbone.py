"""What both papers' learners do to their ResNet, whose stages are `network.stage0` to `network.stage4`."""

from typing import Annotated

from pydantic import Field, NonNegativeInt, PositiveFloat
from torch import nn

from train.recipe import Recipe, Share

EARLY = tuple(f"network.stage{n}" for n in range(4))

Side = Annotated[int, Field(ge=16, le=1024)]


class BackboneRecipe(Recipe, frozen=True):
    pretrained: bool = True  # start from ImageNet
    size: tuple[Side, Side]  # height, width
    padding: NonNegativeInt = 0  # pixels, before a random crop
    erasing: Share = 0  # of the pictures
    # These are in neither paper. They make a run on a CPU learn several times as fast.
    frozen_norms: bool = False  # stages 0 to 3 keep ImageNet's batch-norm statistics
    fresh_stage4: bool = False  # ImageNet's last stage is mostly about its classes
    early_share: PositiveFloat = 1  # of the backbone's rate, for stages 0 to 3


def freeze_norms(learner: nn.Module) -> None:
    for name, layer in learner.named_modules():
        # A non-local block's norm is new, and has no statistics to keep.
        if name.startswith(EARLY) and hasattr(layer, "running_mean") and not name.endswith(".norm"):
            layer.eval()


def start_afresh(stage: nn.Sequential) -> None:
    for layer in stage.modules():
        if isinstance(layer, nn.Conv2d | nn.BatchNorm2d):
            layer.reset_parameters()
    for block in stage:
        nn.init.zeros_(block.get_parameter("bn3.weight"))  # each block starts as its shortcut
