"""Kills, full disks, damage and read-only folders."""

import os
import random
import shutil
import subprocess
import time

import numpy as np
import pytest
from PIL import Image

from core.api import Gallery, PasserbyError, add, search
from core.paths import ROOT
from tests import toy_cli
from tests.toys import scene, walk

PICTURES = 400


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("footage"), np.random.default_rng(0)
    for i in range(PICTURES):
        crop = Image.fromarray(rng.integers(256, size=(100, 40, 3), dtype=np.uint8))
        (scene(("red", i // 2), ("blue", 270)) if i % 10 == 0 else crop).save(folder / f"{i:03}.png")
    walk(folder / "200.mp4")
    return folder


def contents(folder):
    """Each file with its appearances, from a gallery that SQLite finds whole."""
    with Gallery(folder) as gallery:
        assert gallery.db.value("PRAGMA integrity_check") == "ok"
        assert not gallery.db.rows("PRAGMA foreign_key_check")
        assert len(gallery.browse(0, 10_000)) == len(gallery)
        return {source.file.name: source.appearances for source in gallery.sources()}


def assert_a_rerun_completes(folder, footage):
    assert toy_cli.run("add", "--gallery", folder, footage).returncode == 0
    assert contents(folder) == {file.name: 1 + file.stem.endswith("0") for file in footage.iterdir()}
    with Gallery(folder) as gallery:
        assert gallery.db.value("SELECT count(*) FROM vectors") == gallery.db.value("SELECT count(*) FROM crops")


def test_killed_at_twenty_moments_it_keeps_what_was_finished(footage, tmp_path):
    rng, kept = random.Random(0), {}
    for kill in range(20):
        with subprocess.Popen(toy_cli.command("add", "--gallery", tmp_path, footage), cwd=ROOT) as process:
            finished = 0
            while process.poll() is None and not (tmp_path / "gallery.sqlite").exists():
                time.sleep(0.0005)
            if kill:  # the first comes while the gallery is being made
                with Gallery(tmp_path) as watching:
                    while process.poll() is None and (finished := len(watching.sources())) <= len(kept):
                        time.sleep(0.001)
                    time.sleep(rng.uniform(0, 0.02))
                    process.kill()
            process.kill()
        now = contents(tmp_path)
        assert kept.items() <= now.items() and len(now) >= finished
        assert all(people == 1 + name[:3].endswith("0") for name, people in now.items())  # no file is there in part
        kept = now
    assert_a_rerun_completes(tmp_path, footage)


@pytest.mark.parametrize("room", [20_000, 1_500_000])
def test_when_the_disk_fills_it_says_so_and_keeps_what_was_finished(footage, tmp_path, room):
    done = toy_cli.run("add", "--gallery", tmp_path, footage, FSIZE=room)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert f"Cannot use the gallery {tmp_path}" in done.stderr
    assert (room > 1e6) <= len(contents(tmp_path)) < PICTURES
    assert_a_rerun_completes(tmp_path, footage)


def test_searching_works_while_another_process_adds(footage, tmp_path, toy):
    with Gallery(tmp_path) as gallery:
        add(gallery, footage / "000.png", model=toy)
        sizes = set()
        with subprocess.Popen(toy_cli.command("add", "--gallery", tmp_path, footage), cwd=ROOT) as process:
            while process.poll() is None:
                assert search(gallery, "red", model=toy, top=1)[0].score > 0.99
                sizes.add(len(gallery))
    assert process.returncode == 0 and len(sizes) > 2


def test_damage_anywhere_gives_an_answer_or_a_message(footage, tmp_path, toy):
    with Gallery(tmp_path / "whole") as gallery:
        add(gallery, *sorted(footage.iterdir())[:11], model=toy)
    whole, rng, refusals = (tmp_path / "whole/gallery.sqlite").read_bytes(), random.Random(0), 0
    used = [at for at in range(0, len(whole), 16) if (any(whole[at : at + 16]) and at % 4096 > 2500) or at < 100]
    for trial in range(150):
        (folder := tmp_path / str(trial)).mkdir()
        at = rng.choice(used)
        damaged = whole[:at] + rng.randbytes(48) + whole[at + 48 :] if trial % 10 else whole[: at + 1000]
        (folder / "gallery.sqlite").write_bytes(damaged)
        try:
            with Gallery(folder) as gallery:
                [(source.path, source.recorded) for source in gallery.sources()]
                for hit in search(gallery, "red", model=toy, top=20):
                    search(gallery, hit, model=toy, top=1)
                    assert hit.as_dict()
        except PasserbyError as error:
            assert "gallery" in str(error)
            refusals += 1
    assert refusals > 10


def test_a_read_only_gallery_is_searched_and_left_as_it_is(footage, tmp_path, toy, monkeypatch):
    with Gallery(tmp_path / "made") as gallery:
        add(gallery, footage / "000.png", model=toy)
        folder = shutil.copytree(gallery.folder, tmp_path / "read-only")  # as after a kill: still in its log
    before = {file.name: file.read_bytes() for file in folder.iterdir()}
    monkeypatch.setattr(os, "access", lambda *_, **__: False)  # a mode would not stop root
    with Gallery(folder, create=False) as gallery:
        assert len(search(gallery, "red", model=toy)) == 2
        for change in (lambda: add(gallery, footage, model=toy), lambda: gallery.remove(footage)):
            with pytest.raises(PasserbyError, match="read-only"):
                change()
    assert before == {file.name: file.read_bytes() for file in folder.iterdir()}


def test_an_upload_that_a_kill_orphaned_goes_in_time(gallery, footage, toy):
    add(gallery, uploads=[footage / "001.png"], model=toy)
    used, orphan, fresh = gallery.sources()[0].file.path, *map(gallery.uploads.keep, [footage / "002.png"] * 2)
    for path in (used, orphan):
        os.utime(path, (0, 0))
    add(gallery, footage / "003.png", model=toy)
    assert (used.exists(), orphan.exists(), fresh.exists()) == (True, False, True)
