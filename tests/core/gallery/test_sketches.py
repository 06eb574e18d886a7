"""Large galleries, at a scale of 1 to 64."""

import os
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from core.api import Gallery, add, search
from core.gallery import index, shelf
from core.gallery.scope import Scope
from core.media.crops import Appearance, Box, Crop
from core.media.files import MediaFile
from core.media.scanning import Scan
from core.models.base import unit
from tests.toys import block

WIDTH = 300


@pytest.fixture(autouse=True)
def small_runs(monkeypatch):
    monkeypatch.setattr(shelf, "RUN", 1024)
    monkeypatch.setattr(shelf, "LOOSE", 128)
    monkeypatch.setattr(index, "SHORTLIST", 20)


def put(gallery, model, number, people=100, width=WIDTH):
    """A video with two crops a person, a day after the one before. Every third is infrared."""
    rng, sensor = np.random.default_rng(number), "colour" if number % 3 else "infrared"
    stays = [Appearance([Crop(b"", Box(0, 0, 1, 1), sensor)] * 2, i, i + 1) for i in range(people)]
    gallery.put(MediaFile.named(f"{number}.mp4"), str(number), 1, Scan("video", sensor, 86400 * number, stays))
    vectors = rng.normal(size=(people, width)).repeat(2, 0) + rng.normal(size=(2 * people, width)) / 2
    vectors = unit(vectors / np.arange(1, width + 1) ** 0.5 + 0.1)
    gallery.vectors.put(model, gallery.vectors.missing(model), {"colour": vectors})


@pytest.fixture
def large(gallery, toy):
    for number in range(12):
        put(gallery, toy, number)
    gallery.vectors.complete(toy)
    return gallery


def runs(gallery):
    return [tuple(row) for row in gallery.db.rows("SELECT first, last FROM sketches ORDER BY first")]


def assert_like_a_plain_loop(gallery, model, scope=None, where="1", top=10):
    sql = f"""SELECT crop, appearance, vector FROM vectors JOIN crops ON crops.id = crop
              JOIN appearances ON appearances.id = appearance WHERE {where}"""
    rows = gallery.db.rows(sql)
    vectors = np.array([np.frombuffer(row["vector"], "<f2") for row in rows], np.float32)
    for query in unit(np.random.default_rng(0).standard_normal((5, vectors.shape[1]), np.float32)):
        scores, best = vectors @ query, {}
        for i in np.argsort(-scores):
            best.setdefault(rows[i]["appearance"], scores[i])
        found = gallery.vectors.index(model, "colour").nearest(query, top, scope or Scope())
        assert list(found.values()) == pytest.approx(list(best.values())[:top], abs=1e-5)
        assert found.keys() <= {row["crop"] for row in rows}


def test_a_small_gallery_has_none(gallery, toy):
    put(gallery, toy, 0, people=511)
    assert_like_a_plain_loop(gallery, toy)
    assert not runs(gallery)


@pytest.mark.parametrize(
    ("scope", "where", "top"),
    [
        (Scope(), "1", 10),
        (Scope(), "1", 5000),
        (Scope(modality="infrared"), "sensor != 'colour'", 10),
        (Scope(sources=[2, 12]), "source IN (2, 12)", 150),
        (Scope(after=86400 * 3, before=86400 * 3 + 4), "source = 4 AND start < 4", 10),
        (Scope(sources=[1], without=7), "source = 1 AND appearance != 7", 100),
    ],
)
def test_hits_and_scores_are_those_of_a_plain_loop(large, toy, scope, where, top):
    assert runs(large) == [(1, 1024), (1025, 2048), (2049, 2400)]
    assert_like_a_plain_loop(large, toy, scope, where, top)


def test_a_filter_that_nothing_passes_gives_no_hit(large, toy):
    assert large.vectors.index(toy, "colour").nearest(np.ones(WIDTH, np.float32), 10, Scope(sources=[])) == {}


def test_a_few_more_crops_rebuild_nothing_and_many_only_the_last_run(large, toy):
    before = large.vectors.index(toy, "colour").sketches
    put(large, toy, 12, people=5)
    assert large.vectors.index(toy, "colour").sketches == before
    assert_like_a_plain_loop(large, toy, top=1500)
    put(large, toy, 13)
    assert list(large.vectors.index(toy, "colour").sketches.values())[:2] == list(before.values())[:2]
    assert runs(large)[2:] == [(2049, 2610)]
    assert_like_a_plain_loop(large, toy)


def test_removing_a_file_erases_its_sketch_at_once(large, toy):
    large.vectors.index(toy, "colour")
    packed = large.db.value("SELECT arrays FROM sketches WHERE first = 1025")
    traces = [packed[at : at + 32] for at in range(len(packed) - 100_000, len(packed) - 2000, 10_000)]
    large.db.scrub()
    assert any(trace in (large.folder / "gallery.sqlite").read_bytes() for trace in traces)
    large.remove("7.mp4")
    assert runs(large) == [(1, 1024), (2049, 2400)]
    assert not any(trace in file.read_bytes() for file in large.folder.iterdir() for trace in traces)
    assert_like_a_plain_loop(large, toy)
    assert len(runs(large)) == 3


def test_a_removal_by_a_release_that_knows_no_sketches_erases_them_too(large, toy):
    large.vectors.index(toy, "colour")
    with closing(sqlite3.connect(large.folder / "gallery.sqlite")) as other:
        other.executescript("PRAGMA foreign_keys = ON; DELETE FROM sources WHERE id < 7")
    assert_like_a_plain_loop(large, toy)


@pytest.mark.parametrize("damage", ["zeroblob(length(arrays))", "substr(arrays, 1, 999)", "'text'"])
def test_a_damaged_one_is_made_again(large, toy, damage):
    large.db.rows(f"UPDATE sketches SET arrays = {damage} WHERE first = 1025")
    assert_like_a_plain_loop(large, toy)
    assert len(large.vectors.index(toy, "colour").sketches) == 3


def test_a_read_only_gallery_is_sketched_in_its_copy(large, toy, monkeypatch):
    large.db.rows("DELETE FROM sketches")
    large.db.scrub()
    monkeypatch.setattr(os, "access", lambda *_, **__: False)
    with Gallery(large.folder) as copy:
        assert_like_a_plain_loop(copy, toy)
        assert runs(copy) and not runs(large)


def test_add_makes_them_even_of_crops_that_are_all_alike(gallery, toy, tmp_path):
    same = [Appearance([Crop(b"", Box(0, 0, 1, 1), "colour")])] * 1100
    gallery.put(MediaFile.named("a.mp4"), "digest", 1, Scan("video", "colour", None, same))
    gallery.vectors.put(toy, gallery.vectors.missing(toy), {"colour": np.tile([0.0, 0, 1], (1100, 1))})
    add(gallery, block(tmp_path / "red.png", "red"), model=toy)
    assert runs(gallery) == [(1, 1024)]
    assert search(gallery, "red", model=toy)[0].origin.file.name == "red.png"
    assert [hit.score for hit in search(gallery, "blue", model=toy, top=100)] == [1] * 100
