"""The settings of a run that tunes `general`."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, field_serializer

from train.recipe import Recipe, Share

BLOCKS = 12  # in each tower
STOCK = "stock"

Side = Annotated[int, Field(ge=32, le=512, multiple_of=16)]


class GeneralRecipe(Recipe, frozen=True):
    """The defaults suit a CPU."""

    start: str = "general"  # a checkpoint to go on from, or "stock" for the Hub's weights
    size: tuple[Side, Side] = (224, 96)  # height, width
    picture_blocks: int = Field(4, ge=1, le=BLOCKS)  # how many are tuned, from the top
    text_blocks: int = Field(0, ge=0, le=BLOCKS)  # with none, each picture meets every description and not a batch's
    rank: NonNegativeInt = 32  # of a linear layer's change; 0 tunes it whole
    width: int = Field(128, ge=1, le=768)  # of the projection for picture queries
    blend: float = Field(1, gt=0, le=1)  # the share of the change that the checkpoint keeps (Wortsman et al., 2022)

    epochs: PositiveInt = 3
    schedule: Literal["steps", "cosine"] = "cosine"
    warm_up: NonNegativeInt = 0
    pairs: int = Field(24, ge=2)  # of pictures, in a batch
    rate: PositiveFloat = 3e-5  # of what is tuned whole; the text adapter has three times this
    low_rank_rate: PositiveFloat = 4e-4
    head_rate: PositiveFloat = 5e-4  # of the projection and the classifiers
    weight_decay: NonNegativeFloat = 0

    augment: bool = False  # without it, the blocks that are not tuned run only once a picture
    channel_augmentation: bool = False  # for data without descriptions, whose colours it would falsify
    word_dropout: Share = 0  # with `text_blocks`

    # The weights of the losses.
    contrastive: NonNegativeFloat = 1  # between pictures and descriptions
    sdm: NonNegativeFloat = 0  # similarity-distribution matching, between the same
    infrared_text: NonNegativeFloat = 0.5  # of those two, for infrared pictures, which bear out no colour
    text_identity: NonNegativeFloat = 0  # one classifier for both towers
    identity: NonNegativeFloat = 0  # a classifier on the projection
    memory: NonNegativeFloat = 1.5  # each picture picks out its person from all training pictures
    pair: NonNegativeFloat = 1  # each picture picks out its pair
    anchor: NonNegativeFloat = 1.5  # 1 - the cosine to the picture's features at the start

    @field_serializer("start")
    def _without_folders(self, start: str) -> str:
        """The card may be published."""
        return Path(start).name
