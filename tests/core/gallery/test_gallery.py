import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from core.api import Gallery, PasserbyError, add, load_model, search
from core.models.checkpoint import write_checkpoint
from tests.toys import block, walk


def test_removing_a_folder_erases_its_data_and_spares_the_files_and_its_namesake(gallery, toy, tmp_path):
    kept = block(tmp_path / "cam10/a.png", "lime")
    (tmp_path / "cam1").mkdir()
    add(gallery, video := walk(tmp_path / "cam1/a.mp4"), kept, model=toy)
    jpeg = search(gallery, "red", model=toy)[0].crop.frame.jpeg
    traces = jpeg[len(jpeg) // 2 :][:200], b"cam1/a.mp4"

    def on_disk():
        return [any(trace in file.read_bytes() for file in gallery.folder.iterdir()) for trace in traces]

    assert on_disk() == [True, True]
    assert [source.path for source in gallery.remove(tmp_path / "cam1")] == [str(video)]

    assert [hit.source for hit in search(gallery, "red", model=toy)] == [str(kept)]
    assert [gallery.db.value(f"SELECT count(*) FROM {table}") for table in ("crops", "frames", "vectors")] == [1, 0, 1]
    assert on_disk() == [False, False]
    assert video.exists()


def test_a_users_file_inside_the_gallery_folder_is_never_deleted(gallery, toy):
    add(gallery, mine := block(gallery.folder / "uploads/mine/a.png", "red"), model=toy)
    gallery.remove(mine)
    assert mine.exists()


@pytest.mark.parametrize("wrong", ["other.png", ""])
def test_one_unknown_path_removes_nothing(gallery, toy, tmp_path, wrong):
    add(gallery, path := block(tmp_path / "a.png", "red"), model=toy)
    with pytest.raises(PasserbyError, match="Nothing was removed"):
        gallery.remove(path, wrong)
    assert len(gallery) == 1


def test_another_model_embeds_on_first_use_and_keeps_its_vectors_apart(gallery, toy, tmp_path):
    add(gallery, block(tmp_path / "a.png", "red"), model=toy)
    write_checkpoint(tmp_path / "other", toy.card | {"preprocessing": {"size": 2}}, {})
    other, said = load_model(tmp_path / "other"), []
    for _ in range(2):
        assert len(search(gallery, "red", model=other, progress=lambda share, doing: said.append(doing))) == 1
    assert len(said) == 1
    stored = {row[0] for row in gallery.db.rows("SELECT fingerprint FROM vectors")}
    assert stored == {toy.fingerprint, other.fingerprint}
    assert len(stored) == 2


def test_searching_sees_what_another_connection_adds_meanwhile(gallery, toy, tmp_path):
    add(gallery, block(tmp_path / "first.png", "red"), model=toy)
    files = [block(tmp_path / f"{i}.png", (i * 4, 200, 0)) for i in range(50)]
    with Gallery(gallery.folder) as writer, ThreadPoolExecutor() as pool:
        adding = pool.submit(add, writer, *files, model=toy)
        while not adding.done():
            assert search(gallery, "red", model=toy)[0].source.endswith("first.png")
        assert len(adding.result().added) == 50
    assert len(search(gallery, "red", model=toy, top=99)) == 51


def test_newer_damaged_and_missing_galleries_are_refused_by_name(tmp_path):
    Gallery(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "gallery.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(PasserbyError, match="newer version"):
        Gallery(tmp_path)
    (tmp_path / "gallery.sqlite").write_bytes(b"junk" * 999)
    with pytest.raises(PasserbyError, match=tmp_path.name):
        Gallery(tmp_path)
    with pytest.raises(PasserbyError, match="no gallery"):
        Gallery(tmp_path / "typo", create=False)
    assert not (tmp_path / "typo").exists()
