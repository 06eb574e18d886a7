import shutil

import pytest

from tests import layouts


@pytest.fixture(scope="session")
def people(tmp_path_factory):
    return layouts.folder(tmp_path_factory.mktemp("people"))


@pytest.fixture
def out(tmp_path):
    """A run takes 250 MB, so it goes at once."""
    yield tmp_path / "out"
    shutil.rmtree(tmp_path / "out", ignore_errors=True)
