from collections import Counter
from pathlib import Path

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from core.errors import PasserbyError
from train.data.augment import augmentation, exchange_channels
from train.data.base import Sample
from train.data.sampler import IdentitySampler


def people(*counts):
    """Each is (colour pictures, infrared pictures)."""
    return [
        Sample(Path(f"{who}/{sensor}/{n}"), str(who), sensor)
        for who, sides in enumerate(counts)
        for sensor, count in zip(("colour", "thermal"), sides, strict=True)
        for n in range(count)
    ]


@given(
    st.lists(st.tuples(st.integers(1, 6), st.integers(1, 6)), min_size=4, max_size=9),
    st.integers(2, 4),
    st.integers(1, 4),
    st.integers(0, 500),
)
def test_a_batch_pairs_each_of_its_people_equally_and_repeats_no_picture_needlessly(counts, identities, pictures, step):
    rows = IdentitySampler(people(*counts), identities, pictures, 0).batch(step)
    assert list(Counter(label for *_, label in rows).values()) == [pictures] * identities
    assert all((a.identity, a.infrared, b.identity, b.infrared) == (str(i), False, str(i), True) for a, b, i in rows)
    for label in {label for *_, label in rows}:
        for side in (0, 1):
            assert len({row[side] for row in rows if row[2] == label}) == min(pictures, counts[label][side])
    assert rows == IdentitySampler(people(*counts), identities, pictures, 0).batch(step)


def test_everyone_is_seen_once_a_round_and_the_seed_decides_how():
    first, second = (IdentitySampler(people(*[(5, 3)] * 12), 3, 2, seed) for seed in (0, 1))
    assert Counter(label for step in range(8) for *_, label in first.batch(step)) == dict.fromkeys(range(12), 4)
    assert first.batch(0) != second.batch(0)
    assert first.steps_per_epoch() == 60 // 6


def test_people_of_one_modality_are_left_out():
    assert IdentitySampler(people((1, 1), (3, 0), (1, 1)), 2, 1, 0).one_sided == ["1"]
    with pytest.raises(PasserbyError, match=r"takes 3 people .* has 2"):
        IdentitySampler(people((1, 1), (3, 0), (1, 1)), 3, 1, 0)


def test_channel_augmentation_gives_each_channel_grey_or_the_picture():
    torch.manual_seed(0)
    picture = torch.tensor([200, 100, 10], dtype=torch.uint8)[:, None, None]
    seen = Counter(tuple(exchange_channels(picture).flatten().tolist()) for _ in range(400))
    assert set(seen) == {(200,) * 3, (100,) * 3, (10,) * 3, (119,) * 3, (200, 100, 10)}
    assert 160 < seen[200, 100, 10] < 240


@pytest.mark.parametrize("erasing", [0, 1])
def test_erasing_paints_a_box_in_the_mean_colour(erasing):
    torch.manual_seed(0)
    changed = augmentation((32, 16), 0, False, erasing)(torch.full((3, 32, 16), 255, dtype=torch.uint8))
    assert set(changed[0].flatten().tolist()) == ({255, 123} if erasing else {255})
