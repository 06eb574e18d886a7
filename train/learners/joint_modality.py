"""Training the infrared paper's network."""

import math
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
import torch
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.utils.data import default_collate

from core.models.joint_modality.model import resized
from core.models.joint_modality.network import Network
from core.models.resnet import BASE, WIDTH
from core.models.weights import stored
from core.progress import counted
from train.data.augment import augmentation
from train.data.base import Sample, Training
from train.data.sampler import IdentitySampler
from train.learners.base import Batches, Learner, Tensors
from train.losses import cross_modality_contrastive, weighted_regularization_triplet
from train.optim import centralize_gradients
from train.recipe import Recipe
from train.seeds import seed_torch

EARLY = tuple(f"network.stage{n}" for n in range(4))
SCALE = 16  # of unit vectors in a loss

Side = Annotated[int, Field(ge=16, le=1024)]
Share = Annotated[float, Field(ge=0, le=1)]


class JointModalityRecipe(Recipe, frozen=True):
    """The defaults are the paper's, and AGW's where the paper is silent."""

    epochs: PositiveInt = 80
    drops: tuple[PositiveInt, ...] = (20, 50)
    generator: bool = True
    cbam: bool = True
    centralization: bool = True
    non_local_width: PositiveInt = 1
    pretrained: bool = True  # start from ImageNet
    size: tuple[Side, Side] = (288, 144)  # height, width
    identities: int = Field(6, ge=2)  # in a batch; a triplet needs two
    pictures: PositiveInt = 4  # of each identity in each modality
    rate: PositiveFloat = 0.1  # of the neck and the classifier
    backbone_share: PositiveFloat = 0.1  # of that rate, for everything else
    momentum: float = Field(0.9, gt=0, lt=1)
    weight_decay: NonNegativeFloat = 5e-4
    label_smoothing: Share = 0
    padding: NonNegativeInt = 10  # pixels, before the random crop
    channel_augmentation: bool = False
    erasing: Share = 0  # of the pictures
    # The rest are not the paper's. They make a run on a CPU learn several times as fast; see docs/joint-modality.md.
    optimizer: Literal["sgd", "adamw"] = "sgd"
    frozen_norms: bool = False  # stages 0 to 3 keep ImageNet's batch-norm statistics
    fresh_stage4: bool = False  # ImageNet's last stage is mostly about its classes
    early_share: PositiveFloat = 1  # of the backbone's rate, for stages 0 to 3
    added_share: PositiveFloat = 1  # of the backbone's rate, for the generator and CBAM
    unit_triplet: bool = False  # on search vectors, so that shrinking all features cannot lower it
    contrastive: NonNegativeFloat = 0  # the weight of a third loss, across modalities only


class PairBatches(Batches):
    """A row is a colour and an infrared picture of one person."""

    def __init__(self, recipe: JointModalityRecipe, data: Training) -> None:
        self._recipe = recipe
        self._sampler = IdentitySampler(data.samples, recipe.identities, recipe.pictures, recipe.seed)
        self._augment = augmentation(recipe.size, recipe.padding, recipe.channel_augmentation, recipe.erasing)
        self.rows = recipe.identities * recipe.pictures
        self.steps_per_epoch = self._sampler.steps_per_epoch()
        self.people = len(self._sampler.people)
        self.pictures = sum(len(side) for sides in self._sampler.people for side in sides)
        if left_out := self._sampler.one_sided:
            self.note = f"Leaving out {counted(len(left_out), 'person', 'people')} seen in one modality: {left_out[0]}"
            self.note += ", ..." if left_out[1:] else "."

    def __getitem__(self, key: tuple[int, range]) -> Tensors:
        step, rows = key
        batch, loaded = self._sampler.batch(step), []
        for row in rows:
            seed_torch(self._recipe.seed, "augmentation", step, row)
            colour, infrared, label = batch[row]
            loaded.append({"colour": self._load(colour), "infrared": self._load(infrared), "labels": label})
        return default_collate(loaded)

    def _load(self, sample: Sample) -> Tensor:
        return self._augment(torch.from_numpy(resized(sample.load(), self._recipe.size)).permute(2, 0, 1))


class JointModalityLearner(Learner):
    recipe_type = JointModalityRecipe
    collapsed: ClassVar = {"triplet": math.log(2)}
    recipe: JointModalityRecipe

    def __init__(self, recipe: JointModalityRecipe, data: Training) -> None:
        super().__init__(recipe, data)
        self.recipe, self.batches = recipe, PairBatches(recipe, data)
        self._parts = recipe.model_dump(include={"generator", "cbam", "non_local_width"})
        self.network = Network(**self._parts, pretrained=recipe.pretrained)
        if recipe.fresh_stage4:
            _start_afresh(self.network.stage4)
        self.classifier = nn.Linear(WIDTH, self.batches.people, bias=False)
        nn.init.normal_(self.classifier.weight, std=0.001)

    def train(self, mode: bool = True) -> "JointModalityLearner":
        super().train(mode)
        for name, layer in self.named_modules() if self.recipe.frozen_norms else ():
            # A non-local block's norm is new, and has no statistics to keep.
            if name.startswith(EARLY) and hasattr(layer, "running_mean") and not name.endswith(".norm"):
                layer.eval()
        return self

    def forward(self, batch: Tensors) -> Tensors:
        colour, infrared = batch["colour"] / 255, batch["infrared"] / 255
        branches = {name: infrared if name == "infrared" else colour for name in self.network.stage0}
        pooled, necked = self.network(**branches)
        return {
            "pooled": pooled,
            "unit": nn.functional.normalize(necked.float()),
            "logits": self.classifier(necked).float(),
            "labels": batch["labels"].repeat(len(branches)),  # an intermediate picture inherits its colour picture's
            "infrared": torch.cat([torch.full_like(batch["labels"], name == "infrared") for name in branches]),
        }

    def losses(self, outputs: Tensors) -> dict[str, Tensor]:
        recipe, labels, unit = self.recipe, outputs["labels"], outputs["unit"]
        features = SCALE * unit if recipe.unit_triplet else outputs["pooled"]
        losses = {  # Eq. 7 is their sum
            "triplet": weighted_regularization_triplet(features, labels),  # Eq. 8
            "identity": cross_entropy(outputs["logits"], labels, label_smoothing=recipe.label_smoothing),  # Eq. 9
        }
        if recipe.contrastive:
            infrared = outputs["infrared"].bool()
            same = labels[infrared, None] == labels[~infrared]
            contrastive = cross_modality_contrastive(SCALE * unit[infrared], unit[~infrared], same)
            losses["contrastive"] = recipe.contrastive * contrastive
        return losses

    def optimizer(self) -> torch.optim.Optimizer:
        recipe = self.recipe
        backbone = recipe.rate * recipe.backbone_share
        rates = {
            ("network.neck", "classifier"): recipe.rate,
            ("network.stage4",): backbone,
            ("network.generator", "network.cbam"): backbone * recipe.added_share,
            EARLY: backbone * recipe.early_share,
        }
        groups: list[dict[str, Any]] = [
            {"params": [weight for name, weight in self.named_parameters() if name.startswith(parts)], "lr": rate}
            for parts, rate in rates.items()
        ]
        shared: dict[str, Any] = {"weight_decay": recipe.weight_decay, "fused": True}
        optimizer = (
            torch.optim.SGD(groups, momentum=recipe.momentum, nesterov=True, **shared)
            if recipe.optimizer == "sgd"
            else torch.optim.AdamW(groups, betas=(recipe.momentum, 0.999), **shared)
        )
        if recipe.centralization:
            optimizer.register_step_pre_hook(centralize_gradients)
        return optimizer

    def checkpoint(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        preprocessing = {"size": list(self.recipe.size), "picture": "squashed, bilinear; ImageNet's mean and deviation"}
        card = {"architecture": "joint-modality", "base": BASE, "preprocessing": preprocessing, "network": self._parts}
        return card, stored(self.network)


def _start_afresh(stage: nn.Sequential) -> None:
    for layer in stage.modules():
        if isinstance(layer, nn.Conv2d | nn.BatchNorm2d):
            layer.reset_parameters()
    for block in stage:
        nn.init.zeros_(block.get_parameter("bn3.weight"))  # each block starts as its shortcut
