import pytest

from core.studies.store import close_store, open_store
from tests.studies.review.pilot import run_pilot


@pytest.fixture
def pilot(home):
    """A store on SQLite, with the study of `pilot.py` in it."""
    run_pilot(open_store())
    yield open_store()
    close_store()
