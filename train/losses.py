"""Losses, as plain functions of a whole batch in float32."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

EPSILON = 1e-8  # of CMPM and SDM; it would underflow in half precision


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
    return _both_ways(functional.cross_entropy, ones @ others.T, same)


def similarity_distribution_matching(ones: Tensor, others: Tensor, same: Tensor) -> Tensor:
    """SDM (Jiang and Ye, 2023), both ways. The arguments are those of `cross_modality_contrastive`."""
    return _both_ways(_divergence, ones @ others.T, same)


def _both_ways(loss: Callable[[Tensor, Tensor], Tensor], logits: Tensor, same: Tensor) -> Tensor:
    return one_way(loss, logits, same) + one_way(loss, logits.T, same.T)


def one_way(loss: Callable[[Tensor, Tensor], Tensor], logits: Tensor, same: Tensor) -> Tensor:
    """Each row's target is shared among its matches. A row without any is left out."""
    if not (asked := same.any(1)).any():
        return logits[:0].sum()  # 0, with a gradient
    return loss(logits[asked], same[asked] / same[asked].sum(1, keepdim=True))


def _divergence(logits: Tensor, target: Tensor) -> Tensor:
    """Of the softmax from the target (A, B): the mean over A, and the sum over any dimensions before it."""
    log_p = logits.log_softmax(-1)
    return (log_p.exp() * (log_p - (target + EPSILON).log())).sum() / len(target)


def cmpm(pictures: Tensor, texts: Tensor, same: Tensor) -> Tensor:
    """Cross-modal projection matching (Zhang and Lu, 2018), both ways and summed over the parts.

    (A, N, C) and (B, N, C) features, and (A, B) for whether they are of one person. The equations are the text paper's.
    Its Eq. 11 prints neither side as a unit vector; CMPM as published follows Eq. 1.
    """

    def matching(raw: Tensor, other: Tensor, matches: Tensor) -> Tensor:
        logits = torch.einsum("anc,bnc->nab", raw, functional.normalize(other, dim=2))  # Eq. 1 is their softmax
        return _divergence(logits, matches / matches.sum(1, keepdim=True))  # Eq. 2

    return matching(pictures, texts, same) + matching(texts, pictures, same.T)  # Eq. 3
