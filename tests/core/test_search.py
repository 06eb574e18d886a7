import csv
import io
import os
import tempfile
import zipfile
from datetime import datetime

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.api import Gallery, PasserbyError, add, export_hits, find_people, search
from core.media.crops import Appearance, Box, Crop
from core.media.files import MediaFile
from core.media.scanning import Scan
from tests.toys import block, walk


@pytest.fixture
def find(gallery, toy, tmp_path):
    """Searches a gallery of two colour pictures, an infrared one and a video, and gives the hits' file names."""
    for name, colour, day in (("lobby/red.png", "red", 1), ("yard [2]/orange.png", "orange", 2), ("ir.png", "grey", 3)):
        os.utime(block(tmp_path / "in" / name, colour), (datetime(2026, 5, day, 12).timestamp(),) * 2)
    walk(tmp_path / "in/walk.mp4", creation_time="2026-06-01T00:00:00Z")
    add(gallery, tmp_path / "in", model=toy)
    return lambda query, **options: [hit.origin.file.name for hit in search(gallery, query, model=toy, **options)]


def test_each_appearance_comes_once_with_its_span(find, gallery, toy):
    hits = search(gallery, "blue", model=toy)
    assert [hit.rank for hit in hits] == [1, 2, 3, 4, 5]
    assert (hits[0].start, hits[0].end) == (7, 10.5)
    assert hits[0].box.left == pytest.approx(260 - 60 * (hits[0].time - 7), abs=2)


def test_which_modality_is_searched(find, gallery, tmp_path):
    infrared = find_people(tmp_path / "in/ir.png")
    assert "ir.png" not in find(infrared)
    assert find(infrared, within="all")[0] == "ir.png"
    assert "ir.png" in find("red")
    assert find("red", within="infrared") == ["ir.png"]
    gallery.discard(source for source in gallery.sources() if source.modality == "colour")
    assert find(infrared) == find("red", within="colour") == ["ir.png"]


def test_a_hit_finds_others_and_not_itself(find, gallery, toy):
    [hit] = search(gallery, "red", model=toy, source="red.png")
    assert find(hit) == ["walk.mp4", "orange.png", "ir.png", "walk.mp4"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"source": "lobby"}, ["red.png"]),
        ({"source": "yard [2]"}, ["orange.png"]),
        ({"source": "in/*/*.PNG"}, ["red.png", "orange.png"]),
        ({"source": "nowhere"}, []),
        ({"after": "2026-05-02", "before": "2026-05-03 11:00"}, ["orange.png"]),
        ({"before": datetime(2026, 5, 2)}, ["red.png"]),
        ({"after": "2026-06-01T00:00:05Z"}, ["walk.mp4"]),
        ({"source": "ir.png", "top": 1}, ["ir.png"]),
    ],
)
def test_filters(find, options, expected):
    assert find("red", **options) == expected


@pytest.mark.parametrize(
    ("query", "options", "said"),
    [
        ("  ", {}, "description is empty"),
        ("red " * 2000, {}, "5,000 characters"),
        ("red", {"top": 0}, "at least one"),
        ("red", {"after": "01/02/2026"}, "Write it as"),
        ("red", {"after": "2026-02-01", "before": "2026-01-01"}, "earlier"),
        ("red", {"within": "color"}, "must be one of"),
    ],
)
def test_bad_queries_get_plain_messages(find, query, options, said):
    with pytest.raises(PasserbyError, match=said):
        find(query, **options)


def test_an_empty_gallery_says_so(gallery, toy):
    with pytest.raises(PasserbyError, match="gallery is empty"):
        search(gallery, "red", model=toy)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.integers(1, 4), min_size=1, max_size=30), st.integers(1, 12), st.integers(0, 99))
def test_the_ranking_is_that_of_a_plain_loop(toy, sizes, top, seed):
    vectors = np.random.default_rng(seed).normal(size=(sum(sizes), 3)).astype(np.float16)
    stays = [Appearance([Crop(b"", Box(0, 0, 1, 1), "colour")] * size) for size in sizes]
    with tempfile.TemporaryDirectory() as folder, Gallery(folder) as gallery:
        gallery.put(MediaFile.named("a.mp4"), "digest", 1, Scan("video", "colour", None, stays))
        gallery.vectors.put(toy, gallery.vectors.missing(toy), {"colour": vectors})
        hits = search(gallery, "orange", model=toy, top=top)
    scores = vectors @ toy.encode_text(["orange"])[0]
    best = sorted((part.max() for part in np.split(scores, np.cumsum(sizes)[:-1])), reverse=True)
    assert [hit.score for hit in hits] == pytest.approx(best[:top], abs=1e-5)


def test_an_export_holds_the_crops_and_keeps_text_inert(find, gallery, toy, tmp_path):
    hits = search(gallery, "blue", model=toy, top=3)
    with zipfile.ZipFile(export_hits(hits, tmp_path / "hits.zip", "=1+1, 蓝色")) as archive:
        rows = list(csv.DictReader(io.StringIO(archive.read("hits.csv").decode("utf-8-sig"))))
        assert [archive.read(row["crop"]) for row in rows] == [hit.crop.jpeg for hit in hits]
    assert (rows[0]["source"], rows[0]["start"], rows[0]["query"]) == (hits[0].source, "7.0", "'=1+1, 蓝色")
