"""The losses, gradient centralization and the schedule, against plain Python."""

import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from train.learners import load_recipe
from train.losses import (
    cmpm,
    cross_modality_contrastive,
    similarity_distribution_matching,
    weighted_regularization_triplet,
)
from train.optim import centralize_gradients, rate_factor


def seeded(seed, *shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(seed), dtype=torch.float64)


@given(st.integers(0, 99), st.lists(st.integers(0, 3), max_size=10))
def test_equation_8_the_weighted_regularization_triplet(seed, labels):
    labels = [0, 1, *labels]
    features = seeded(seed, len(labels), 5)

    def weighted(distances, sign):
        return sum(d * math.exp(sign * d) for d in distances) / sum(math.exp(sign * d) for d in distances)

    terms = []
    for anchor, label in zip(features.tolist(), labels, strict=True):
        pairs = [(math.dist(anchor, row), other == label) for row, other in zip(features.tolist(), labels, strict=True)]
        positive, negative = ([d for d, same in pairs if same == wanted] for wanted in (True, False))
        terms.append(math.log(1 + math.exp(weighted(positive, 1) - weighted(negative, -1))))
    assert weighted_regularization_triplet(features, torch.tensor(labels)) == pytest.approx(sum(terms) / len(terms))


def test_collapsed_features_give_ln_2_and_a_finite_gradient():
    features = torch.full((4, 2048), 30.0, requires_grad=True)
    (loss := weighted_regularization_triplet(features, torch.tensor([0, 0, 1, 1]))).backward()
    assert loss.item() == pytest.approx(math.log(2), abs=1e-5)
    assert features.grad.isfinite().all()


def test_the_contrastive_loss_shares_each_target_among_the_matches():
    infrared, others = seeded(0, 2, 3), seeded(1, 3, 3)
    logits = [[float(a @ b) for b in others] for a in infrared]

    def surprise(row, right):
        return sum(math.log(sum(map(math.exp, row))) - row[i] for i in right) / len(right)

    rows = surprise(logits[0], [0, 2]) + surprise(logits[1], [1])
    columns = sum(surprise(column, [j % 2]) for j, column in enumerate(zip(*logits, strict=True)))
    same = torch.tensor([[True, False, True], [False, True, False]])
    assert float(cross_modality_contrastive(infrared, others, same)) == pytest.approx(rows / 2 + columns / 3)


@pytest.mark.parametrize("shape", [(4, 3), (4, 3, 2, 2), (1, 3, 1, 1), (3, 1, 1, 1), (4, 1), (4,)])
def test_equation_6_gradient_centralization(shape):
    weight = torch.zeros(shape, dtype=torch.float64, requires_grad=True)
    weight.grad = seeded(0, *shape)
    units = weight.grad.reshape(len(weight), -1).tolist()
    expected = [-(g - (sum(unit) / len(unit) if unit[1:] else 0)) for unit in units for g in unit]
    optimizer = torch.optim.SGD([weight], lr=1)
    optimizer.register_step_pre_hook(centralize_gradients)
    optimizer.step()
    assert weight.flatten().tolist() == pytest.approx(expected)


def test_equation_10_the_schedule():
    recipe = load_recipe("sysu-mm01")
    rates = [recipe.rate * rate_factor(recipe, 7 * epoch + 6, 7) for epoch in range(recipe.epochs)]
    assert rates == pytest.approx([0.01 * (t + 1) for t in range(10)] + [0.1] * 10 + [0.01] * 30 + [0.001] * 30)


def test_the_cosine_schedule():
    recipe = load_recipe("sysu-mm01", ["schedule=cosine", "epochs=3", "warm_up=1"])
    factors = [rate_factor(recipe, step, 2) for step in range(6)]
    assert factors == pytest.approx([0.5, 1, 1, 0.5 + 0.5**1.5, 0.5, 0.5 - 0.5**1.5])


@given(st.lists(st.integers(0, 2), min_size=2, max_size=5), st.integers(1, 3), st.integers(1, 2), st.integers(0, 99))
def test_cmpm_follows_equations_1_to_3(labels, parts, each, seed):
    torch.manual_seed(seed)
    of_texts = [label for label in labels for _ in range(each)]
    pictures, texts = 3 * torch.randn(len(labels), parts, 4), 3 * torch.randn(len(of_texts), parts, 4)

    def one_way(raw, raw_labels, others, other_labels):
        total = 0
        for part in range(parts):
            for own, label in zip(raw, raw_labels, strict=True):
                dots = [sum(a * b for a, b in zip(own[part], o[part], strict=True)) for o in others]
                exps = [math.exp(dot / math.hypot(*o[part])) for dot, o in zip(dots, others, strict=True)]
                for e, other in zip(exps, other_labels, strict=True):
                    s, z = e / sum(exps), (other == label) / other_labels.count(label)
                    total += s * math.log(s / (z + 1e-8))
        return total / len(raw)

    sides = (pictures.tolist(), labels), (texts.tolist(), of_texts)
    plain = one_way(*sides[0], *sides[1]) + one_way(*sides[1], *sides[0])
    same = torch.tensor(labels)[:, None] == torch.tensor(of_texts)
    assert cmpm(pictures, texts, same).item() == pytest.approx(plain, rel=1e-4, abs=1e-4)


def test_sdm_is_the_divergence_of_the_softmax_from_the_matches_both_ways():
    pictures, texts = seeded(0, 2, 3), seeded(1, 2, 3)
    logits, expected = pictures @ texts.T, 0
    for rows in (logits, logits.T):
        for i, row in enumerate(rows.softmax(1).tolist()):
            expected += sum(p * math.log(p / ((i == j) + 1e-8)) for j, p in enumerate(row)) / 2
    same = torch.eye(2, dtype=torch.bool)
    assert float(similarity_distribution_matching(pictures, texts, same)) == pytest.approx(expected)


@pytest.mark.parametrize("loss", [cross_modality_contrastive, similarity_distribution_matching])
def test_a_vector_without_a_match_is_only_a_rival(loss):
    pictures, texts = seeded(0, 2, 3), seeded(1, 3, 3)
    same = torch.eye(2, 3, dtype=torch.bool)
    assert math.inf > loss(pictures, texts, same) > loss(pictures, texts[:2], same[:, :2])
    assert loss(pictures[:0], texts, same[:0]) == loss(pictures, texts, same & False) == 0
