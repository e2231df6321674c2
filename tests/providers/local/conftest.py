import asyncio

import pytest

from stoic.providers import Local
from stoic.providers.local.server import TINY, serve


@pytest.fixture(scope="session")
def server():
    """The one server that "local:tiny" also uses."""
    return asyncio.run(serve(TINY, asyncio.run(Local("tiny").window())))
