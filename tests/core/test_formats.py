"""What a released version stored must open whole in every later one. The fixtures are never regenerated."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from core.api import Gallery, load_model, search
from core.media.crops import Crop
from core.models.base import unit

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_format_1(tmp_path):
    model = load_model(FIXTURES / "format-1/checkpoint")
    with Gallery(shutil.copytree(FIXTURES / "format-1/gallery", tmp_path / "gallery")) as gallery:
        video, picture = gallery.sources()
        assert (video.kind, video.appearances, picture.kind, picture.modality) == ("video", 2, "crop", "infrared")
        assert video.recorded == datetime(2026, 6, 1, tzinfo=UTC)
        assert video.file.size() == video.size
        assert not gallery.vectors.missing(model)
        best = search(gallery, "blue", model=model)[0]
        assert (best.source, best.start, best.end, best.crop.frame.size) == (video.path, 7, 10.5, (320, 240))


def test_checkpoints_of_format_1_give_the_vectors_that_they_stored(tmp_path):
    model = load_model(FIXTURES / "format-1/checkpoint")
    with Gallery(shutil.copytree(FIXTURES / "format-1/gallery", tmp_path / "gallery")) as gallery:
        for entry in gallery.browse(0, 10):
            assert search(gallery, entry.crop, model=model, within="all")[0].score == pytest.approx(1, abs=0.02)


def test_a_gallery_of_the_earlier_default_model_updates_itself(tmp_path):
    with Gallery(shutil.copytree(FIXTURES / "format-1/gallery", tmp_path / "gallery")) as gallery:
        assert gallery.vectors.missing(load_model())
        assert search(gallery, "blue")[0].start == 7
        assert not gallery.vectors.missing(load_model())


def test_checkpoint_format_2():
    model, stored = load_model(FIXTURES / "format-2/checkpoint"), np.load(FIXTURES / "format-2/vectors.npz")
    crop = Crop.whole(Image.linear_gradient("L").resize((40, 100)), "infrared")
    for name, vectors in (model.encode_image([crop]) | {"description": model.encode_text(["blue"])[:, :-1]}).items():
        assert unit(vectors[0]) @ unit(stored[name][0]) > 0.99
