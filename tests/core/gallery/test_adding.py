import shutil
import zipfile

import pytest

from core.api import Gallery, PasserbyError, add, search
from core.gallery.adding import Cancelled
from tests.toys import block, scene, walk


def dump(gallery):
    with gallery.db.transaction(write=False) as connection:
        return list(connection.iterdump())


def test_everything_readable_goes_in_and_the_rest_is_named(gallery, toy, tmp_path):
    folder = tmp_path / "in"
    block(folder / "red.png", "red")
    block(folder / "misnamed.jpg", "lime", format="PNG")
    scene(("blue", 20), ("orange", 200)).save(folder / "scene.jpg")
    scene().save(folder / "nobody.jpg")
    with zipfile.ZipFile(folder / "clips.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(walk(tmp_path / "walk.mp4"), "day/walk.mp4")
    (folder / "empty.png").touch()
    (folder / "junk.mp4").write_bytes(b"junk" * 99)

    report = add(gallery, folder, model=toy)

    found = {source.path.removeprefix(f"{folder}/"): (source.kind, source.appearances) for source in gallery.sources()}
    assert found == {
        "clips.zip!/day/walk.mp4": ("video", 2),
        "misnamed.jpg": ("crop", 1),
        "nobody.jpg": ("scene", 0),
        "red.png": ("crop", 1),
        "scene.jpg": ("scene", 2),
    }
    said = list(report.lines(lambda file: file.name))
    assert {"Skipped empty.png: the file is empty", "nobody.jpg: no person found"} < set(said)
    assert [file.name for file, _ in report.skipped] == ["empty.png", "junk.mp4"]
    assert not gallery.vectors.missing(toy)


def test_adding_again_changes_nothing_even_under_another_name(gallery, toy, tmp_path):
    video = walk(tmp_path / "a.mp4")
    add(gallery, video, model=toy)
    before = dump(gallery)
    report = add(gallery, video, shutil.copy(video, tmp_path / "b.mp4"), uploads=[video], model=toy)
    assert (dump(gallery), len(report.unchanged)) == (before, 3)
    assert not list(gallery.folder.glob("uploads/*"))


def test_a_moved_file_still_shows_and_is_found_again(gallery, toy, tmp_path):
    add(gallery, walk(tmp_path / "a.mp4"), model=toy)
    moved = (tmp_path / "a.mp4").rename(tmp_path / "b.mp4")
    assert search(gallery, "red", model=toy)[0].crop.frame.size == (320, 240)
    add(gallery, moved, model=toy)
    assert [source.path for source in gallery.sources()] == [str(moved)]


def test_a_changed_file_or_a_corrected_guess_replaces_the_old(gallery, toy, tmp_path):
    add(gallery, block(tmp_path / "a.png", "red"), model=toy)
    add(gallery, block(tmp_path / "a.png", "blue"), model=toy)
    assert [hit.score for hit in search(gallery, "blue", model=toy)] == pytest.approx([1], abs=0.01)
    add(gallery, tmp_path / "a.png", modality="infrared", model=toy)
    assert (len(gallery), gallery.modalities()) == (1, {"infrared"})


def test_cancelling_keeps_finished_files_and_a_rerun_completes(gallery, toy, tmp_path):
    files = [block(tmp_path / "a.png", "lime"), walk(tmp_path / "b.mp4")]
    shares = []

    def stop_inside_the_video(share, doing):
        shares.append(share)
        if "b.mp4" in doing and len(shares) > 10:
            raise Cancelled

    assert add(gallery, *files, model=toy, progress=stop_inside_the_video).cancelled
    assert shares == sorted(shares)
    assert [hit.source for hit in search(gallery, "red", model=toy)] == [str(files[0])]
    add(gallery, *files, model=toy)
    assert len(gallery) == 3


def test_an_upload_is_kept_moves_with_the_gallery_and_goes_with_its_source(toy, tmp_path):
    with Gallery(tmp_path / "one") as gallery:
        add(gallery, uploads=[block(tmp_path / "a.png", "red")], model=toy)
    with Gallery((tmp_path / "one").rename(tmp_path / "two")) as gallery:
        [source] = gallery.sources()
        assert source.file.path.read_bytes() == (tmp_path / "a.png").read_bytes()
        assert source.recorded is None
        gallery.remove(source.path)
    assert not source.file.path.exists()
    assert (tmp_path / "a.png").exists()


def test_a_name_that_is_not_text_goes_in(gallery, toy, tmp_path):
    path = block(tmp_path / "caf\udce9.png", "red")
    add(gallery, path, model=toy)
    assert search(gallery, "red", model=toy)[0].source == str(path)


def test_an_empty_path_is_not_the_current_folder(gallery, toy):
    with pytest.raises(PasserbyError, match="empty"):
        add(gallery, "", model=toy)
