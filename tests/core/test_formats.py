"""What a released version stored must open whole in every later one. The fixtures are never regenerated."""

import shutil
from datetime import datetime, timezone
from pathlib import Path

from core.api import Gallery, load_model, search

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_format_1(tmp_path):
    model = load_model(FIXTURES / "format-1/checkpoint")
    with Gallery(shutil.copytree(FIXTURES / "format-1/gallery", tmp_path / "gallery")) as gallery:
        video, picture = gallery.sources()
        assert (video.kind, video.appearances, picture.kind, picture.modality) == ("video", 2, "crop", "infrared")
        assert video.recorded == datetime(2026, 6, 1, tzinfo=timezone.utc)
        assert video.file.size() == video.size
        assert not gallery.vectors.missing(model)
        best = search(gallery, "blue", model=model)[0]
        assert (best.source, best.start, best.end, best.crop.frame.size) == (video.path, 7, 10.5, (320, 240))
