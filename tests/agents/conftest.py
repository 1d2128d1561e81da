from contextlib import closing

import pytest

from agents.session import Session


@pytest.fixture
def session(agent, shop, tmp_path):
    """A real agent in the clean example. Only the files that `make test-agents` runs use it."""
    with closing(Session(agent, shop, tmp_path)) as session:
        yield session
