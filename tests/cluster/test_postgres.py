import pytest

from stoic import open_store
from stoic.testing import check_store
from tests.support.postgres import Postgres

pytestmark = pytest.mark.cluster


async def test_the_store_keeps_the_contract():
    with Postgres() as server:
        await check_store(lambda: open_store(server.fresh()))
