"""Each kind of store that can run a server. For `store`, import `each_store` and `postgres`."""

import pytest

from stoic import open_store
from tests.storage.dict_store import ServerStore


@pytest.fixture(name="store", params=["sqlite", "own", pytest.param("postgresql", marks=pytest.mark.cluster)])
async def each_store(request, tmp_path):
    if request.param == "own":
        yield ServerStore()
        return
    place = tmp_path / "db" if request.param == "sqlite" else request.getfixturevalue("postgres").fresh()
    async with open_store(place) as opened:
        yield opened
