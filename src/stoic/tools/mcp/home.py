"""The event loop that all MCP connections live on.

The SDK must close a connection in the task that opened it, and an agent may be used from any number of
loops that come and go. So connections have a thread of their own, and callers hand their work to it.
"""

import asyncio
import atexit
import os
import threading
from collections.abc import Coroutine
from concurrent.futures import wait
from typing import Any, TypeVar

T = TypeVar("T")

_SECONDS_TO_CLOSE = 5


class Home:
    def __init__(self) -> None:
        self.loop = asyncio.new_event_loop()
        self.open: dict[asyncio.Task[None], asyncio.Event] = {}
        """The task that holds each connection, and the event that tells it to let go."""
        self._process = os.getpid()
        threading.Thread(target=self.loop.run_forever, name="stoic-mcp", daemon=True).start()
        atexit.register(self._close)

    @property
    def is_ours(self) -> bool:
        """A fork inherits neither the thread nor the right to use its connections."""
        return self._process == os.getpid()

    async def run(self, work: Coroutine[Any, Any, T]) -> T:
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self.loop))

    def _close(self) -> None:
        async def close_all() -> None:
            for stop in self.open.values():
                stop.set()
            await asyncio.gather(*self.open, return_exceptions=True)

        if self.is_ours and self.open:
            wait([asyncio.run_coroutine_threadsafe(close_all(), self.loop)], _SECONDS_TO_CLOSE)


_home: Home | None = None
_lock = threading.Lock()


def home() -> Home:
    global _home
    with _lock:
        if _home is None or not _home.is_ours:
            _home = Home()
        return _home
