import zipfile

import pytest

from core.errors import UnreadableFile
from core.media.files import MediaFile
from core.media.listing import list_files


def test_folders_and_zips_are_walked_without_debris(tmp_path):
    for name in ("b.JPG", "子/a.mp4", ".hidden/c.jpg", "._b.JPG", "notes.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "子/circle").symlink_to(tmp_path)
    (tmp_path / "broken.zip").write_text("no zip")
    with zipfile.ZipFile(tmp_path / "z.zip", "w") as archive:
        for name in ("in/d.png", "__MACOSX/in/._d.png", "in/", "inner.zip"):
            archive.writestr(name, "" if name.endswith("/") else name)

    def names(files):
        return [str(file).removeprefix(f"{tmp_path}/") for file in files]

    with list_files([tmp_path, tmp_path / "gone.jpg"]) as listing:
        assert names(listing.files) == ["b.JPG", "z.zip!/in/d.png", "子/a.mp4"]
        assert names(listing.others) == ["notes.txt"]
        assert names(file for file, _ in listing.unreadable) == ["broken.zip", "z.zip!/inner.zip", "gone.jpg"]


def test_a_member_opens_by_the_name_that_hits_give(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("x/y.jpg", "content")
    with MediaFile.named(f"{tmp_path}/a.zip!/x/y.jpg").open() as stream:
        assert stream.read() == b"content"
    with pytest.raises(UnreadableFile, match="no such file"):
        MediaFile.named(f"{tmp_path}/a.zip!/z.jpg").digest()
