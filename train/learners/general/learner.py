"""The towers, the heads and the losses."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from core.device import device
from core.errors import PasserbyError
from core.models.general.delta import delta_of
from core.models.general.model import WIDTH
from core.models.general.siglip import Siglip
from train.data.base import Training
from train.learners.base import Learner, Tensors
from train.learners.general.batches import PairedPictures
from train.learners.general.first_pass import picture_pass, text_pass
from train.learners.general.projection import class_means, discriminants
from train.learners.general.recipe import BLOCKS, GeneralRecipe
from train.learners.general.storing import calibrated, new_card, read_start
from train.learners.general.tuning import Tuning
from train.losses import cross_modality_contrastive, one_way, similarity_distribution_matching

TEXT_SCALE, PICTURE_SCALE = 50, 16  # of cosines, in a loss
MEANS_MOMENTUM = 0.1


class GeneralLearner(Learner):
    recipe_type = GeneralRecipe
    task = None
    recipe: GeneralRecipe
    batches: PairedPictures

    # Of each training picture, and of each description.
    labels: Tensor
    infrared: Tensor
    anchors: Tensor  # its features at the start
    text_labels: Tensor
    texts: Tensor  # while the text tower is not tuned
    memory: Tensor  # each picture's centred features when it was last seen (Wang et al., 2020)
    means: Tensor  # (2, 768): of each modality's features, over the last few batches

    def __init__(self, recipe: GeneralRecipe, data: Training, scratch: Path) -> None:
        super().__init__(recipe, data, scratch)
        self.recipe, self.batches, self._data = recipe, PairedPictures(recipe, data), data
        self._start = read_start(recipe.start)
        self._card = new_card(self._start, recipe.size)
        self._open_towers(scratch)
        self._add_heads()

    def _open_towers(self, scratch: Path) -> None:
        recipe, data, label = self.recipe, self._data, self.batches.label
        siglip = Siglip(self._card["base"], window := self._card["preprocessing"]["window"], self._start.tensors)
        self.picture = siglip.new_picture_tower().to(device())
        self._frozen = 0 if recipe.augment else BLOCKS - recipe.picture_blocks
        key = self._start.fingerprint
        first = picture_pass(self.picture, data.samples, recipe.size, self._frozen, [key, window], scratch)
        self.batches.tokens = first if self._frozen else None
        top = [f"blocks.{i}" for i in range(BLOCKS - recipe.picture_blocks, BLOCKS)]
        self._tunings = {"picture": Tuning(self.picture, [*top, "norm", "head"], recipe.rank)}
        texts = torch.empty(0, WIDTH)
        if data.descriptions and recipe.text_blocks:
            self.text = siglip.new_text_tower()
            top = [f"encoder.layers.{i}" for i in range(BLOCKS - recipe.text_blocks, BLOCKS)]
            self._tunings["text"] = Tuning(self.text, [*top, "final_layer_norm", "head"], recipe.rank)
            self.batches.add_texts(siglip.tokenize)
        elif data.descriptions:
            texts = text_pass(siglip, [description.text for description in data.descriptions], key, scratch)
        known = {
            "labels": torch.tensor([label[sample.identity] for sample in data.samples]),
            "infrared": torch.tensor([sample.infrared for sample in data.samples]),
            "anchors": first.whole("features"),
            "text_labels": torch.tensor([label[description.identity] for description in data.descriptions]),
            "texts": texts,
        }
        for name, tensor in known.items():
            self.register_buffer(name, tensor, persistent=False)

    def _add_heads(self) -> None:
        recipe, start, labels = self.recipe, self._start.tensors, self.labels.numpy()
        sides = [self.anchors[self.infrared == side] for side in (False, True)]
        self.register_buffer("means", torch.stack([side.sum(0) / max(len(side), 1) for side in sides]))
        self.register_buffer("memory", self.anchors - self.means[self.infrared.long()])
        centred = self.memory.numpy()
        inherited = "projection" in start and start["projection"].shape[1] == recipe.width
        self._heads_before = {
            "adapter": start.get("adapter", np.zeros((WIDTH, WIDTH))).astype(np.float32),
            "projection": (start["projection"] if inherited else discriminants(centred, labels, recipe.width)),
        }
        self.adapter, self.projection = (
            nn.Parameter(torch.tensor(head, dtype=torch.float32)) for head in self._heads_before.values()
        )
        self.adapter.requires_grad_(bool(self._data.descriptions))
        if recipe.identity:  # each person's class starts at their pictures' mean
            centres = torch.from_numpy(class_means(centred, labels)) @ self.projection.detach()
            self.classifier = nn.Parameter(normalize(centres))
        if recipe.text_identity and self._data.descriptions:
            self.text_classifier = nn.Parameter(torch.zeros(self.batches.people, WIDTH))

    def forward(self, batch: Tensors) -> Tensors:
        tokens = batch["tokens"].float() if self._frozen else self.picture.tokens(batch["pictures"])
        outputs = {"features": self.picture.pool(self.picture(tokens, self._frozen)), "numbers": batch["numbers"]}
        if "words" in batch:
            texts = normalize(self.text(batch["words"]).float())
            outputs |= {"texts": texts, "described": batch["described"]}
        return outputs

    def losses(self, outputs: Tensors) -> dict[str, Tensor]:
        recipe, features, numbers = self.recipe, outputs["features"], outputs["numbers"]
        labels, infrared = self.labels[numbers], self.infrared[numbers]
        for side in infrared.unique().tolist():
            self.means[int(side)].lerp_(features[infrared == side].detach().mean(0), MEANS_MOMENTUM)
        centred = features - self.means[infrared.long()]
        projected = normalize(centred @ self.projection)
        scaled, same = PICTURE_SCALE * projected, labels[::2, None] == labels[1::2]
        losses = {"pair": recipe.pair * cross_modality_contrastive(scaled[::2], projected[1::2], same)}
        if recipe.memory:
            losses["memory"] = recipe.memory * self._memory_loss(scaled, numbers)
            self.memory = self.memory.index_copy(0, numbers, centred.detach())
        if recipe.identity:
            losses["identity"] = recipe.identity * cross_entropy(scaled @ normalize(self.classifier).T, labels)
        if recipe.anchor:
            losses["anchor"] = recipe.anchor * (1 - (features * self.anchors[numbers]).sum(1)).mean()
        return losses | (self._text_losses(outputs, labels, infrared) if self._data.descriptions else {})

    def _memory_loss(self, scaled: Tensor, numbers: Tensor) -> Tensor:
        """Each picture searches all of the other modality, or, if its person has none there, the rest of its own."""
        same, across = self.labels[numbers, None] == self.labels, self.infrared[numbers, None] != self.infrared
        searched = across == (same & across).any(1, keepdim=True)
        searched[range(len(numbers)), numbers] = False
        logits = (scaled @ normalize(self.memory @ self.projection).T).masked_fill(~searched, -1e4)
        return one_way(cross_entropy, logits, same & searched)

    def _text_losses(self, outputs: Tensors, labels: Tensor, infrared: Tensor) -> dict[str, Tensor]:
        recipe, features, texts, text_labels = self.recipe, outputs["features"], self.texts, self.text_labels
        if "texts" in outputs:
            texts, text_labels = (rows[outputs["described"].bool()] for rows in (outputs["texts"], labels))
        texts, same = normalize(texts + texts @ self.adapter), labels[:, None] == text_labels
        losses = {}
        for name, weight, loss in (
            ("contrastive", recipe.contrastive, cross_modality_contrastive),
            ("SDM", recipe.sdm, similarity_distribution_matching),
        ):
            if weight:
                colour, grey = (loss(TEXT_SCALE * features[side], texts, same[side]) for side in (~infrared, infrared))
                losses[name] = weight * (colour + recipe.infrared_text * grey)
        if recipe.text_identity:
            logits = PICTURE_SCALE * torch.cat([features, texts]) @ self.text_classifier.T
            losses["text identity"] = recipe.text_identity * cross_entropy(logits, torch.cat([labels, text_labels]))
        return losses

    def optimizer(self) -> torch.optim.Optimizer:
        recipe, groups = self.recipe, dict[float, list[Tensor]]()
        own = dict.fromkeys(("projection", "classifier", "text_classifier"), recipe.head_rate)
        own["adapter"] = 3 * recipe.rate
        for name, weight in self._trained().items():
            rate = own.get(name, recipe.low_rank_rate if ".lora_" in name else recipe.rate)
            groups.setdefault(rate, []).append(weight)
        settings = [{"params": weights, "lr": rate} for rate, weights in groups.items()]
        return torch.optim.AdamW(settings, betas=(0.9, 0.98), weight_decay=recipe.weight_decay, fused=True)

    def _trained(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def state_dict(self, *_: Any, **__: Any) -> dict[str, Tensor]:  # type: ignore[override]
        """Without the 1.5 GB that do not change. In their place stands the fingerprint of where they came from."""
        kept = {"means": self.means, "memory": self.memory, "": torch.tensor(list(self._start.fingerprint.encode()))}
        return {name: weight.detach() for name, weight in self._trained().items()} | kept

    def load_state_dict(self, state: Any, *_: Any, **__: Any) -> Any:  # type: ignore[override]
        if not state[""].equal(self.state_dict()[""]):
            raise PasserbyError(f"The run began from other weights than {self.recipe.start} has now. Start it anew.")
        return super().load_state_dict(state, strict=False)

    def checkpoint(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        share, tensors = self.recipe.blend, dict(self._start.tensors)
        for tower, tuning in self._tunings.items():
            tensors |= {f"{tower}.{k}": v for k, v in tuning.delta(share, delta_of(tower, tensors)).items()}
        for name, before in self._heads_before.items():
            tensors[name] = before + share * (getattr(self, name).detach().cpu().numpy() - before)
        return dict(self._card), calibrated(self._card, tensors, self._data, self.texts.cpu().numpy())
