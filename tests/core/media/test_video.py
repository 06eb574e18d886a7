from datetime import UTC, datetime

import av
import pytest

from core.errors import UnreadableFile
from core.media.files import MediaFile
from core.media.pictures import unpack
from core.media.scanning import scan
from core.media.video import open_video, write_clip
from tests.toys import scene, walk, write_video

pytestmark = pytest.mark.usefixtures("toy")


def read(path):
    return scan(MediaFile(path), None, None, lambda share: None)


def spans(found):
    return [time for stay in found.appearances for time in (stay.start, stay.end)]


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.mp4", "libx264"), ("a.MOV", "libx265"), ("a.mkv", "libx264"), ("a.avi", "mpeg4"), ("b.avi", "libx264")],
)
def test_each_container_gives_the_same_appearances(tmp_path, name, codec):
    assert spans(read(walk(tmp_path / name, codec=codec))) == pytest.approx([0, 3.5, 7, 10.5], abs=0.3)


def test_a_phone_video_is_turned_upright(tmp_path):
    sideways = [scene(("red", 30)).rotate(90, expand=True)] * 10
    [stay] = read(write_video(tmp_path / "a.mp4", sideways, rotation=-90)).appearances
    assert stay.crops[0].box == pytest.approx((30, 60, 70, 180), abs=2)


def test_recording_time_comes_from_the_container(tmp_path):
    found = read(walk(tmp_path / "a.mp4", creation_time="2026-05-31T14:30:00Z"))
    assert found.recorded == datetime(2026, 5, 31, 14, 30, tzinfo=UTC).timestamp()


def test_a_title_in_an_old_encoding_changes_nothing(tmp_path):
    path = walk(tmp_path / "a.mp4", title="cafe door")
    clean = spans(read(path))
    path.write_bytes(path.read_bytes().replace(b"cafe door", "café door".encode("cp1252")))
    assert spans(read(path)) == clean != []


def test_a_recording_cut_short_gives_what_it_has_and_says_so(tmp_path):
    path = write_video(tmp_path / "a.mkv", [scene(("red", i)) for i in range(200)], codec="mpeg4")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    found = read(path)
    assert "cut short" in found.warning
    assert 5 < found.appearances[0].end < 15


def test_a_playlist_does_not_lead_to_other_files(tmp_path):
    walk(tmp_path / "secret.mp4")
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile secret.mp4\n")
    with pytest.raises(UnreadableFile, match="not a picture or video"):
        read(tmp_path / "list.mp4")


def test_a_camera_that_switches_to_infrared_is_noticed(tmp_path):
    frames = [scene(("red", 30))] * 10 + [scene()] * 40 + [scene(("red", 200)).convert("L").convert("RGB")] * 10
    assert [s.crops[0].sensor for s in read(write_video(tmp_path / "a.mp4", frames)).appearances] == [
        "colour",
        "infrared",
    ]


def test_a_time_lapse_still_joins_up(tmp_path):
    frames = [scene(("red", 30 + 10 * i)) for i in range(5)]
    assert spans(read(write_video(tmp_path / "a.mp4", frames, rate=0.25))) == [0, 16]


def test_a_clip_holds_just_its_span(tmp_path):
    with walk(tmp_path / "a.avi", codec="mpeg4").open("rb") as stream, open_video(stream) as video:
        write_clip(video, 7, 9, tmp_path / "clip.mp4")
    with av.open(tmp_path / "clip.mp4") as clip:
        assert clip.duration / av.time_base == pytest.approx(2, abs=0.2)
    [stay] = read(tmp_path / "clip.mp4").appearances
    assert unpack(stay.crops[0].jpeg).getpixel((20, 60)) == pytest.approx((0, 0, 255), abs=15)
