import tempfile
import tracemalloc

import pytest

from core.errors import UnreadableFile
from core.media import spool
from core.media.crops import Appearance, Box, Crop


def stay(start):
    return Appearance([Crop(bytes([start]) * 100_000, Box(0, 0, 1, 1), "colour")], start, start + 1)


@pytest.fixture
def kept(monkeypatch):
    monkeypatch.setattr(spool, "IN_MEMORY", 200_000)
    return spool.Spool()


def test_appearances_come_back_in_order_and_are_not_held_in_memory(kept):
    tracemalloc.start()
    for start in reversed(range(100)):
        kept.add(start, stay(start))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000
    assert list(kept) == [stay(start) for start in range(100)]


def test_without_room_the_video_is_skipped_with_the_cause(kept, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    with pytest.raises(UnreadableFile, match="cannot be kept in"):
        for start in range(3):
            kept.add(start, stay(start))
