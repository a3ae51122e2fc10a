import shutil

import pytest

from tests.bert.tiny import save_tiny


@pytest.fixture(scope="package")
def tiny(tmp_path_factory):
    return save_tiny(tmp_path_factory.mktemp("tiny"))


@pytest.fixture
def copy(tiny, tmp_path):
    """The tiny model, for a test to change."""
    return shutil.copytree(tiny, tmp_path / "model")
