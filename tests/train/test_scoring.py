"""Each expected figure is worked out in the comment beside it."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import PasserbyError
from tests import layouts
from train.data import recognise
from train.data.base import Options, Protocol, Sample
from train.evaluate import Embedded
from train.scoring import IGNORED, ranking, score


def scores(rules, queries, *galleries):
    """Items are (identity, camera). Every query ranks each gallery in the order given."""
    asked = [Sample(Path("query"), who, "thermal", camera) for who, camera in queries]
    trials = [
        [Sample(Path(f"{t}/{i}"), who, "colour", camera) for i, (who, camera) in enumerate(gallery)]
        for t, gallery in enumerate(galleries)
    ]
    pictures = [sample for trial in trials for sample in trial][::-1]
    protocol = Protocol("", asked, trials, rules.ignored, rules.by_identity)
    return Embedded(protocol, np.ones((len(asked), 1)), pictures, np.arange(len(pictures))[:, None]).scores()


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    roots = {name: getattr(layouts, name)(tmp_path_factory.mktemp(name)) for name in ("sysu", "regdb", "llcm")}
    return {name: recognise(root).protocol("infrared", "test", Options()) for name, root in roots.items()}


GALLERY = [("b", 1), ("b", 4), ("a", 2), ("c", 2), ("a", 5)]


def test_regdb_ranks_pictures(rules):
    # a is at 3 and 5: AP (1/3 + 2/5) / 2, INP 2/5. b is at 1 and 2: AP 1, INP 1.
    found = scores(rules["regdb"], [("a", 0), ("b", 0)], GALLERY)
    assert found.cmc[:4].tolist() == [50, 50, 100, 100]
    assert (found.mean_ap, found.mean_inp) == pytest.approx((100 * (11 / 30 + 1) / 2, 70))


def test_sysu_counts_each_person_once_in_cmc_but_not_in_map(rules):
    found = scores(rules["sysu"], [("a", 6)], GALLERY)  # only b is ahead of a
    assert found.cmc[:3].tolist() == [0, 100, 100]
    assert (found.mean_ap, found.mean_inp) == pytest.approx((100 * 11 / 30, 40))


def test_sysu_hides_camera_2_from_camera_3_and_skips_a_query_left_without_a_match(rules):
    found = scores(rules["sysu"], [("a", 3), ("c", 3)], GALLERY)  # b b a remain: AP and INP 1/3, and no c
    assert (found.queries, found.gallery, found.cmc[:2].tolist()) == (1, 5, [0, 100])
    assert (found.mean_ap, found.mean_inp) == pytest.approx((100 / 3, 100 / 3))


def test_llcm_hides_only_the_same_person_in_the_same_camera(rules):
    found = scores(rules["llcm"], [("a", 2)], GALLERY)  # b b c a remain: two people are ahead, and AP is 1/4
    assert (found.cmc[:3].tolist(), found.mean_ap) == ([0, 0, 100], 25)


def test_trials_are_averaged(rules):
    found = scores(rules["sysu"], [("a", 6)], [("a", 1), ("b", 1)], [("b", 1), ("a", 1)])  # AP 1, then 1/2
    assert (found.cmc[0], found.mean_ap, found.gallery) == (50, 75, 2)


def test_nothing_to_score_is_an_error_and_not_zero(rules):
    with pytest.raises(PasserbyError, match="nothing to score"):
        scores(rules["regdb"], [("z", 0)], GALLERY)


ITEMS = st.lists(st.tuples(st.sampled_from("abcde"), st.sampled_from([1, 2, 3])), max_size=25)


@given(st.sampled_from(["sysu", "regdb", "llcm"]), ITEMS, ITEMS)
def test_scores_equal_those_of_a_plain_loop(rules, name, queries, gallery):
    queries, gallery = [("a", 6), *queries], [*gallery, ("a", 5)]
    firsts, aps, inps = [], [], []
    for who, camera in queries:
        hide = {"sysu": [(camera, c) == (3, 2) for _, c in gallery], "llcm": [g == (who, camera) for g in gallery]}
        kept = [other for i, (other, _) in enumerate(gallery) if name not in hide or not hide[name][i]]
        if ranks := [rank for rank, other in enumerate(kept, 1) if other == who]:
            firsts.append(ranks[0] if name == "regdb" else len(set(kept[: ranks[0]])))
            aps.append(np.mean([n / rank for n, rank in enumerate(ranks, 1)]))
            inps.append(len(ranks) / ranks[-1])
    found = scores(rules[name], queries, gallery)
    assert found.cmc == pytest.approx([100 * np.mean(np.array(firsts) <= k) for k in range(1, 21)])
    assert (found.mean_ap, found.mean_inp, found.queries) == pytest.approx(
        (100 * np.mean(aps), 100 * np.mean(inps), len(aps))
    )


@given(st.integers(0, 999), st.integers(1, 40), st.sampled_from([2, 5, 1000]), st.booleans())
def test_counting_agrees_with_the_saved_ranking_even_in_ties(seed, width, levels, once):
    rng = np.random.default_rng(seed)
    similarity, labels = rng.integers(levels, size=(9, width)).astype(np.float32), rng.integers(4, size=width)
    similarity[:, 1:][rng.random((9, width - 1)) < 0.2] = IGNORED
    same = np.append(labels[0], rng.integers(4, size=8))[:, None] == labels
    untied = np.full_like(similarity, IGNORED)
    for row, order in zip(untied, ranking(similarity), strict=True):
        row[order[order >= 0]] = -np.arange((order >= 0).sum())
    found, expected = (score(each, same, labels if once else None).for_card("") for each in (similarity, untied))
    assert found == expected
