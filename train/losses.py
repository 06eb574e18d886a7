"""Losses, as plain functions of a whole batch in float32."""

import torch
from torch import Tensor
from torch.nn import functional


def weighted_regularization_triplet(features: Tensor, labels: Tensor) -> Tensor:
    """Eq. 8 of the infrared paper (Ye et al., 2021). (B, C), (B,) -> a number, which is ln 2 if all features are one.

    As in AGW's code, a picture counts among its own positives, at distance 0.
    """
    features = features - features.mean(0).detach()  # the same distances, with less cancellation
    squares = features.square().sum(1)
    distances = (squares[:, None] + squares - 2 * features @ features.T).clamp(min=1e-12).sqrt()  # (B, B)
    distances = distances * ~torch.eye(len(labels), dtype=torch.bool, device=labels.device)
    same = labels[:, None] == labels
    positive = (distances.masked_fill(~same, -torch.inf).softmax(1) * distances).sum(1)
    negative = ((-distances).masked_fill(same, -torch.inf).softmax(1) * distances).sum(1)
    return functional.softplus(positive - negative).mean()


def cross_modality_contrastive(infrared: Tensor, others: Tensor, same: Tensor) -> Tensor:
    """InfoNCE (van den Oord et al., 2018), both ways: each picture picks its person out from the other side.

    (A, C) and (B, C) vectors, whose inner products are the logits, and (A, B) for whether they show one person.
    """
    logits, targets = infrared @ others.T, same.float()
    to_others = functional.cross_entropy(logits, targets / targets.sum(1, keepdim=True))
    return to_others + functional.cross_entropy(logits.T, (targets / targets.sum(0)).T)
