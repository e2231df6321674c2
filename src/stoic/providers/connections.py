"""One pool of connections for each event loop, which all providers share and nobody has to close."""

import asyncio
import atexit
from collections.abc import AsyncGenerator
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp

# asyncio reads into a new block of 256 kB each time. Until glibc has seen a larger block freed, it maps and
# unmaps every one, which adds three system calls and two page faults to a read.
bytes(2**20)


class _Connector(aiohttp.TCPConnector):
    def __del__(self, _warnings: object = None) -> None:
        """A loop that is dropped without being shut down takes its sockets with it, which is no leak."""


class _Pool:
    def __init__(self) -> None:
        self.session = aiohttp.ClientSession(
            connector=_Connector(limit=0), cookie_jar=aiohttp.DummyCookieJar()
        )
        self.users = 0
        self.life = self._live()

    def __enter__(self) -> aiohttp.ClientSession:
        self.users += 1
        return self.session

    def __exit__(self, *_: object) -> None:
        self.users -= 1

    async def _live(self) -> AsyncGenerator[None, None]:
        # A loop closes its async generators as it shuts down, and offers no other hook.
        try:
            yield
        finally:
            await self.session.close()


_pools: dict[asyncio.AbstractEventLoop, _Pool] = {}


async def current_pool() -> _Pool:
    loop = asyncio.get_running_loop()
    pool = _pools.get(loop)
    if pool is None or pool.session.closed:
        for dead in [each for each in list(_pools) if each.is_closed()]:
            if dropped := _pools.pop(dead, None):
                dropped.session.detach()
        pool = _pools[loop] = _Pool()
        await anext(pool.life)
    return pool


async def close_if_idle() -> None:
    loop = asyncio.get_running_loop()
    if loop in _pools and not _pools[loop].users:
        await _pools.pop(loop).life.aclose()


def proxy_for(url: str) -> str | None:
    """The environment's proxy. aiohttp's own `trust_env` would cost a thread hop on every request."""
    parts = urlsplit(url)
    if parts.hostname in ("localhost", "127.0.0.1", "::1") or proxy_bypass(parts.netloc):
        return None
    proxies = getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    return proxy if not proxy or "://" in proxy else f"http://{proxy}"


@atexit.register
def _abandon_all() -> None:
    for pool in _pools.values():
        pool.session.detach()
