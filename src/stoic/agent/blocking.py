"""Runs coroutines for callers that cannot await.

They share one event loop on a background thread. That works where a loop is already running, as in a
notebook, and lets connections outlive a call.
"""

import asyncio
import atexit
import logging
import threading
from collections.abc import Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")


class _Background:
    def __init__(self) -> None:
        ready: Future[tuple[asyncio.AbstractEventLoop, asyncio.Event]] = Future()

        async def serve() -> None:
            stop = asyncio.Event()
            ready.set_result((asyncio.get_running_loop(), stop))
            await stop.wait()

        self.thread = threading.Thread(target=asyncio.run, args=(serve(),), name="stoic-loop", daemon=True)
        self.thread.start()
        self.loop, self._stop = ready.result()
        atexit.register(self._close)

    def _close(self) -> None:
        if self.thread.is_alive():
            self.loop.call_soon_threadsafe(self._stop.set)
            self.thread.join(10)


_background: _Background | None = None
_lock = threading.Lock()


def _shared() -> _Background:
    global _background
    with _lock:
        if _background is None or not _background.thread.is_alive():  # Threads do not survive a fork.
            _background = _Background()
        return _background


def in_background(work: Coroutine[Any, Any, None]) -> None:
    """Start work that nobody waits for."""

    def report(future: Future[None]) -> None:
        if not future.cancelled() and (error := future.exception()):
            logging.getLogger("stoic").error("%s", error)

    asyncio.run_coroutine_threadsafe(work, _shared().loop).add_done_callback(report)


def block_on(work: Coroutine[Any, Any, T]) -> T:
    background = _shared()
    if threading.current_thread() is background.thread:
        # An async tool is blocking the shared loop, which therefore cannot do the work.
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(asyncio.run, work).result()

    ended = threading.Event()

    async def watched() -> T:
        try:
            return await work
        finally:
            ended.set()

    future = asyncio.run_coroutine_threadsafe(watched(), background.loop)
    try:
        return future.result()
    except KeyboardInterrupt:
        future.cancel()
        with suppress(KeyboardInterrupt):
            ended.wait(10)  # So that the session is free when the caller hears of it.
        raise
