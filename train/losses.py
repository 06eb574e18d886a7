"""Losses, as plain functions of a whole batch in float32."""

import torch
from torch import Tensor
from torch.nn import functional

EPSILON = 1e-8  # of CMPM; it would underflow in half precision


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


def cross_modality_contrastive(ones: Tensor, others: Tensor, same: Tensor) -> Tensor:
    """InfoNCE (van den Oord et al., 2018), both ways: each vector picks its person out from the other side.

    (A, C) and (B, C) vectors, whose inner products are the logits, and (A, B) for whether they show one person.
    """
    logits, targets = ones @ others.T, same.float()
    to_others = functional.cross_entropy(logits, targets / targets.sum(1, keepdim=True))
    return to_others + functional.cross_entropy(logits.T, (targets / targets.sum(0)).T)


def cmpm(pictures: Tensor, texts: Tensor, same: Tensor) -> Tensor:
    """Cross-modal projection matching (Zhang and Lu, 2018), both ways and summed over the parts.

    (A, N, C) and (B, N, C) features, and (A, B) for whether they are of one person. The equations are the text paper's.
    Its Eq. 11 prints neither side as a unit vector; CMPM as published follows Eq. 1.
    """

    def one_way(raw: Tensor, other: Tensor, matches: Tensor) -> Tensor:
        log_p = torch.einsum("anc,bnc->nab", raw, functional.normalize(other, dim=2)).log_softmax(2)  # Eq. 1
        target = matches / matches.sum(1, keepdim=True)
        return (log_p.exp() * (log_p - (target + EPSILON).log())).sum() / len(raw)  # Eq. 2

    return one_way(pictures, texts, same) + one_way(texts, pictures, same.T)  # Eq. 3
