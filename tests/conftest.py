import contextlib

import pytest
from hypothesis import settings

from core.api import Gallery
from core.media import detection
from core.models import ARCHITECTURES, load_model
from core.models.checkpoint import write_checkpoint
from tests import toys

# Triton, which torch loads late, crashes the process if Mesa's LLVM was loaded before its own.
with contextlib.suppress(ImportError):
    import triton  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """No test touches the user's own gallery or cache."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("platformdirs.user_cache_path", lambda name: home / "cache")
        patch.setattr("platformdirs.user_data_path", lambda name: home / "data")
        yield


@pytest.fixture
def toy(tmp_path_factory, monkeypatch):
    """A model and a detector that know coloured blocks, so that results can be worked out by hand."""
    monkeypatch.setitem(ARCHITECTURES, "toy", toys.ToyModel)
    monkeypatch.setattr(detection, "_predict", toys.predict_blocks)
    folder = tmp_path_factory.mktemp("toy")
    write_checkpoint(folder, {"architecture": "toy", "base": None, "preprocessing": {}}, {})
    return load_model(folder)


@pytest.fixture
def gallery(tmp_path):
    with Gallery(tmp_path / "gallery") as opened:
        yield opened


@pytest.fixture
def precision(monkeypatch):
    """Chooses it for the models that the test builds. Those of `load_model` outlive the test, and must not be run."""
    from core import device

    def choose(name):
        monkeypatch.setenv("PASSERBY_PRECISION", name)
        device.precision.cache_clear()

    yield choose
    device.precision.cache_clear()
