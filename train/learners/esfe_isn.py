"""Training the text paper's network."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, model_validator
from torch import Tensor

from core.errors import PasserbyError
from core.models import pixels, resnet
from core.models.esfe_isn import bert
from core.models.esfe_isn.network import Network
from core.models.weights import stored
from train.data.augment import augmentation, augmented
from train.data.base import Description, Training
from train.data.text_features import TextFeatures
from train.learners.backbone import EARLY, BackboneRecipe, Side, freeze_norms, start_afresh
from train.learners.base import Batches, Learner, Tensors
from train.losses import cmpm, cross_modality_contrastive
from train.render.describe import describe
from train.render.styles import INVENTORS
from train.seeds import seed_torch

NETWORK = {"parts", "width", "esfe", "isn", "word_attention", "bert_layers", "tuned_layers"}
SCALE = 20  # of unit vectors in the contrastive loss


class EsfeIsnRecipe(BackboneRecipe, frozen=True):
    """The defaults are the paper's."""

    epochs: PositiveInt = 100
    drops: tuple[PositiveInt, ...] = (40,)
    size: tuple[Side, Side] = (384, 128)
    esfe: bool = True
    isn: bool = True
    parts: PositiveInt = 6  # N
    width: int = Field(resnet.WIDTH, ge=1, le=resnet.WIDTH)  # of a part
    lambda1: NonNegativeFloat = 1  # the weight of the loss before ISN; 0 leaves it out
    lambda2: NonNegativeFloat = 1  # after ISN
    global_loss: bool = True
    tokens: int = Field(64, ge=3, le=bert.MOST_TOKENS)
    batch: int = Field(64, ge=2)  # pictures
    rate: PositiveFloat = 1e-3
    # The rest are not the paper's; see docs/esfe-isn.md.
    word_attention: bool = False  # the SANs attend over all tokens, and not only to [CLS]
    bert_layers: int = Field(bert.LAYERS, ge=1, le=bert.LAYERS)  # how many of BERT's layers are used
    tuned_layers: NonNegativeInt = 0  # how many of those, from the top, are trained
    bert_share: PositiveFloat = 0.05  # of the rate, for them
    backbone_share: PositiveFloat = 1  # of the rate, for the ResNet
    weight_decay: NonNegativeFloat = 0  # decoupled, as in AdamW
    descriptions: PositiveInt = 1  # of each picture in a batch
    wordings: NonNegativeInt = 0  # more descriptions to write of each rendered picture; other data have none
    contrastive: NonNegativeFloat = 0  # the weight of a fourth loss, on search vectors

    @model_validator(mode="after")
    def _fits_together(self) -> "EsfeIsnRecipe":
        on_refined = self.global_loss or self.contrastive or (self.isn and self.lambda2)
        for wrong, why in (
            (self.size[0] % (16 * self.parts), f"{self.parts} parts need a height that {16 * self.parts} divides"),
            (self.isn and self.parts < 2, "ISN needs at least 2 parts"),
            (self.isn and not on_refined, "no loss would train ISN; set isn=false too"),
            (not (on_refined or self.lambda1), "every loss is off"),
            (self.tuned_layers >= self.bert_layers, "tuned_layers must be fewer than bert_layers"),
        ):
            if wrong:
                raise PasserbyError(f"The settings do not fit together: {why}.")
        return self


class DescribedBatches(Batches):
    """A row is a picture and its descriptions. An epoch leads with each description once."""

    def __init__(self, recipe: EsfeIsnRecipe, data: Training, scratch: Path) -> None:
        self._recipe, self._descriptions = recipe, data.descriptions + _rewordings(data, recipe.wordings)
        if len(self._descriptions) < recipe.batch:
            raise PasserbyError(
                f"A batch takes {recipe.batch} descriptions, and the training split has {len(self._descriptions)}. "
                "Add some, or lower it with --set batch=N."
            )
        self._labels = {who: i for i, who in enumerate(dict.fromkeys(d.identity for d in self._descriptions))}
        if len(self._labels) < 2:
            raise PasserbyError("The training split describes one person, and matching takes at least two.")
        self._alike = defaultdict(list)  # the descriptions of the same pictures
        for i, description in enumerate(self._descriptions):
            self._alike[description.pictures].append(i)
        self._augment = augmentation(recipe.size, recipe.padding, False, recipe.erasing)
        only_cls = not (recipe.tuned_layers or (recipe.esfe and recipe.word_attention))
        texts, frozen = [d.text for d in self._descriptions], recipe.bert_layers - recipe.tuned_layers
        self._features = TextFeatures(texts, frozen, recipe.tokens, only_cls, scratch)
        self.rows, self.steps_per_epoch = recipe.batch, len(self._descriptions) // recipe.batch
        self.people, self.pictures = len(self._labels), len({sample for key in self._alike for sample in key})
        self.note = f"There are {len(texts):,} descriptions."

    def __getitem__(self, key: tuple[int, range]) -> Tensors:
        (step, rows), recipe = key, self._recipe
        epoch, place = divmod(step, self.steps_per_epoch)
        order = np.random.default_rng([recipe.seed, 0, epoch]).permutation(len(self._descriptions))
        pictures, labels, texts = [], [], []
        for row in rows:
            rng, first = np.random.default_rng([recipe.seed, 1, step, row]), int(order[place * self.rows + row])
            description = self._descriptions[first]
            others = [i for i in rng.permutation(self._alike[description.pictures]).tolist() if i != first]
            texts += np.resize([first, *others], recipe.descriptions).tolist()
            seed_torch(recipe.seed, "augmentation", step, row)
            sample = description.pictures[rng.integers(len(description.pictures))]
            pictures.append(augmented(sample, recipe.size, self._augment))
            labels.append(self._labels[description.identity])
        words, mask = self._features.padded(texts)
        return {"pictures": torch.stack(pictures), "labels": torch.tensor(labels), "words": words, "mask": mask}


def _rewordings(data: Training, wordings: int) -> list[Description]:
    """`render` names a person's folder after their number, and a picture after its index."""
    if not wordings:
        return []
    styles = {who: style for who, style in data.styles.items() if who.isdecimal() and style in INVENTORS}
    people = {who: INVENTORS[style](int(who)) for who, style in styles.items()}
    drawn = [s for s in data.samples if s.identity in people and s.path.stem.isdecimal()]
    return [
        Description(describe(people[s.identity], int(s.path.stem), wording), s.identity, pictures=(s,))
        for s in drawn
        for wording in range(1, wordings + 1)
    ]


class EsfeIsnLearner(Learner):
    recipe_type = EsfeIsnRecipe
    task = "text"
    recipe: EsfeIsnRecipe

    def __init__(self, recipe: EsfeIsnRecipe, data: Training, scratch: Path) -> None:
        super().__init__(recipe, data, scratch)
        self._settings = recipe.model_dump(include=NETWORK)
        self.network = Network(**self._settings, pretrained=recipe.pretrained)
        if recipe.fresh_stage4:
            start_afresh(self.network.stage4)
        # After the weights are drawn: loading BERT may use the generator, and is skipped once its features are there.
        self.recipe, self.batches = recipe, DescribedBatches(recipe, data, scratch)

    def train(self, mode: bool = True) -> "EsfeIsnLearner":
        super().train(mode)
        if self.recipe.frozen_norms:
            freeze_norms(self)
        return self

    def forward(self, batch: Tensors) -> Tensors:
        picture = self.network.picture(batch["pictures"] / 255)
        text = self.network.text(batch["words"], batch["mask"])
        features = {"h_v": picture.rough, "f_v": picture.refined, "h_t": text.rough, "f_t": text.refined}
        return {name: parts.float() for name, parts in features.items()} | {"labels": batch["labels"]}

    def losses(self, outputs: Tensors) -> dict[str, Tensor]:
        recipe, labels = self.recipe, outputs["labels"]
        same = labels[:, None] == labels.repeat_interleave(recipe.descriptions)
        global_v, global_t = (outputs[name].flatten(1) for name in ("f_v", "f_t"))
        losses = {}  # Eq. 13 is their sum
        if recipe.lambda1:
            losses["before ISN"] = recipe.lambda1 * cmpm(outputs["h_v"], outputs["h_t"], same)  # Eq. 3
        if recipe.lambda2 and recipe.isn:
            losses["after ISN"] = recipe.lambda2 * cmpm(outputs["f_v"], outputs["f_t"], same)  # Eq. 8
        if recipe.global_loss:
            losses["global"] = cmpm(global_v[:, None], global_t[:, None], same)  # Eq. 12
        if recipe.contrastive:
            unit_v, unit_t = map(torch.nn.functional.normalize, (global_v, global_t))
            losses["contrastive"] = recipe.contrastive * cross_modality_contrastive(SCALE * unit_v, unit_t, same)
        return losses

    def optimizer(self) -> torch.optim.Optimizer:
        recipe = self.recipe
        shares = {
            ("network.narrow", "network.esfe", "network.picture_norm", "network.text_norm", "network.isn"): 1,
            ("network.bert_top",): recipe.bert_share,
            ("network.stage4",): recipe.backbone_share,
            EARLY: recipe.backbone_share * recipe.early_share,
        }
        groups = self.groups({parts: recipe.rate * share for parts, share in shares.items()})
        return torch.optim.AdamW(groups, weight_decay=recipe.weight_decay, fused=True)  # without decay, Adam

    def checkpoint(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        recipe = self.recipe
        text = {"layers": recipe.bert_layers - recipe.tuned_layers, "tokens": recipe.tokens}
        card = {
            "architecture": "esfe-isn",
            "base": resnet.BASE | {"text": bert.BASE},
            "preprocessing": {"size": list(recipe.size), "picture": pixels.METHOD, "text": text},
            "network": self._settings,
        }
        return card, stored(self.network)
