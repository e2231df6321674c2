import pytest

from stoic.storage import SQLiteStore


@pytest.fixture
def path(tmp_path):
    return tmp_path / "agent.db"


@pytest.fixture
async def store(path):
    async with SQLiteStore(path) as store:
        yield store
