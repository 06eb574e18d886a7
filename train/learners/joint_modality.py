"""Training the infrared paper's network."""

import math
from pathlib import Path
from typing import Any, ClassVar, Literal

import numpy as np
import torch
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.utils.data import default_collate

from core.models import pixels
from core.models.joint_modality.network import Network
from core.models.resnet import BASE, WIDTH
from core.models.weights import stored
from core.progress import counted
from train.data.augment import augmentation, augmented
from train.data.base import Sample, Training
from train.data.sampler import IdentitySampler
from train.learners.backbone import EARLY, BackboneRecipe, Side, freeze_norms, start_afresh
from train.learners.base import Batches, Learner, Tensors
from train.losses import cross_modality_contrastive, weighted_regularization_triplet
from train.optim import centralize_gradients
from train.recipe import Share
from train.seeds import seed_torch

SCALE = 16  # of unit vectors in a loss


class JointModalityRecipe(BackboneRecipe, frozen=True):
    """The defaults are the paper's, and AGW's where the paper is silent."""

    epochs: PositiveInt = 80
    drops: tuple[PositiveInt, ...] = (20, 50)
    generator: bool = True
    cbam: bool = True
    centralization: bool = True
    non_local_width: PositiveInt = 1
    size: tuple[Side, Side] = (288, 144)
    identities: int = Field(6, ge=2)  # in a batch; a triplet needs two
    pictures: PositiveInt = 4  # of each identity in each modality
    rate: PositiveFloat = 0.1  # of the neck and the classifier
    backbone_share: PositiveFloat = 0.1  # of that rate, for everything else
    momentum: float = Field(0.9, gt=0, lt=1)
    weight_decay: NonNegativeFloat = 5e-4
    label_smoothing: Share = 0
    padding: NonNegativeInt = 10
    channel_augmentation: bool = False
    # The rest are not the paper's. They make a run on a CPU learn several times as fast; see docs/joint-modality.md.
    optimizer: Literal["sgd", "adamw"] = "sgd"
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
        return augmented(sample, self._recipe.size, self._augment)


class JointModalityLearner(Learner):
    recipe_type = JointModalityRecipe
    task = "infrared"
    collapsed: ClassVar = {"triplet": math.log(2)}
    recipe: JointModalityRecipe

    def __init__(self, recipe: JointModalityRecipe, data: Training, scratch: Path) -> None:
        super().__init__(recipe, data, scratch)
        self.recipe, self.batches = recipe, PairBatches(recipe, data)
        self._parts = recipe.model_dump(include={"generator", "cbam", "non_local_width"})
        self.network = Network(**self._parts, pretrained=recipe.pretrained)
        if recipe.fresh_stage4:
            start_afresh(self.network.stage4)
        self.classifier = nn.Linear(WIDTH, self.batches.people, bias=False)
        nn.init.normal_(self.classifier.weight, std=0.001)

    def train(self, mode: bool = True) -> "JointModalityLearner":
        super().train(mode)
        if self.recipe.frozen_norms:
            freeze_norms(self)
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
        groups = self.groups(rates)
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
        preprocessing = {"size": list(self.recipe.size), "picture": pixels.METHOD}
        card = {"architecture": "joint-modality", "base": BASE, "preprocessing": preprocessing, "network": self._parts}
        return card, stored(self.network)
