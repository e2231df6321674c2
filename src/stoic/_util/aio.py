"""This module joins sync and async code: it calls either kind from the other, and runs background loops."""

import asyncio
import atexit
import inspect
import logging
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar

T = TypeVar("T")

_SECONDS_TO_END_TASKS = 10
_SECONDS_TO_CLOSE_CONNECTIONS = 5

started_threads: ContextVar[list[Future[Any]] | None] = ContextVar("started_threads", default=None)
"""If this holds a list, `call_off_loop` adds a future for each thread, which is done once its work is."""


class ControlFlow(BaseException):
    """This is raised to leave a user's function on purpose, so `call_off_loop` passes it on as it is."""


async def close_all(*parts: object) -> None:
    """Await the `aclose` of each part that has one, in order."""
    for part in parts:
        if close := getattr(part, "aclose", None):
            await close()


def is_cancelling() -> bool:
    """Say whether someone has asked the present task to stop."""
    return bool((task := asyncio.current_task()) and task.cancelling())


async def resolved(value: Any) -> Any:
    """Return what a quick callback gave, awaiting it first if the callback was async."""
    return await value if inspect.isawaitable(value) else value


async def call_off_loop(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Call a function that may be slow, sync or async, without blocking the event loop."""
    if inspect.iscoroutinefunction(function):
        return await function(*args, **kwargs)
    outcome: Future[Any] = Future()
    if (started := started_threads.get()) is not None:
        started.append(outcome)

    def work() -> None:
        if not outcome.set_running_or_notify_cancel():
            return
        try:
            outcome.set_result(function(*args, **kwargs))
        except (Exception, ControlFlow) as error:
            # An asyncio future refuses StopIteration, and its waiter would hang.
            outcome.set_exception(RuntimeError(repr(error)) if isinstance(error, StopIteration) else error)
        except BaseException as error:
            outcome.set_exception(RuntimeError(f"it raised {error!r}"))

    # First, so that the result reaches the loop after any progress, however soon the thread ends.
    result = asyncio.wrap_future(outcome)
    # A thread of its own, not a pool's: one that a timeout abandons must not hold up other calls or the exit.
    threading.Thread(target=copy_context().run, args=(work,), name="stoic-tool", daemon=True).start()
    return await resolved(await result)


class BackgroundLoop:
    """An event loop runs here on a thread of its own, until the process exits."""

    def __init__(self, name: str) -> None:
        self._holders: dict[asyncio.Task[Any], asyncio.Event] = {}
        self.loop = asyncio.new_event_loop()
        self.thread = threading.Thread(target=self._serve, name=name, daemon=True)
        self.thread.start()
        atexit.register(self._close)

    @property
    def is_alive(self) -> bool:
        """This is false in a fork, which inherits neither the thread nor the right to use its connections."""
        return self.thread.is_alive()

    def submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        """Start work on this loop, from any thread."""
        return asyncio.run_coroutine_threadsafe(work, self.loop)

    async def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Do work on this loop, and await it from any other."""
        return await asyncio.wrap_future(self.submit(work))

    def stop_at_exit(self, task: asyncio.Task[Any], stop: asyncio.Event) -> None:
        """At exit, set `stop` and give the task time to close what it holds, before it is cancelled."""
        self._holders[task] = stop
        task.add_done_callback(self._holders.pop)

    def _close(self) -> None:
        # The loop itself goes on, since finalizers and other threads may still hand it callbacks.
        if self.is_alive:
            wait([self.submit(self._end_tasks())], _SECONDS_TO_END_TASKS)

    async def _end_tasks(self) -> None:
        for stop in self._holders.values():
            stop.set()
        if self._holders:
            await asyncio.wait(self._holders, timeout=_SECONDS_TO_CLOSE_CONNECTIONS)
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        await self.loop.shutdown_asyncgens()

    def _serve(self) -> None:
        while True:
            # A task that raises one of these stops the loop, although its caller is told of it too.
            with suppress(SystemExit, KeyboardInterrupt):
                self.loop.run_forever()


_loops: dict[str, BackgroundLoop] = {}
_starting = threading.Lock()
_blocked: set[asyncio.AbstractEventLoop | None] = set()


def _started(name: str) -> BackgroundLoop:
    with _starting:
        if name not in _loops or not _loops[name].is_alive:
            _loops[name] = BackgroundLoop(name)
        return _loops[name]


def connection_loop() -> BackgroundLoop:
    """Return the loop of MCP and ACP connections, which outlive the loops of the runs that use them.

    It is not the loop of `block_on`. An async tool can block that one while it waits for a connection, as
    with a nested `run_sync`, and the two would then wait for each other for ever.
    """
    return _started("stoic-connections")


def in_background(work: Coroutine[Any, Any, None]) -> None:
    """Start work that nobody waits for, and log its error if it fails."""

    def report(future: Future[None]) -> None:
        if not future.cancelled() and (error := future.exception()):
            logging.getLogger("stoic").error("%s", error)

    _started("stoic-loop").submit(work).add_done_callback(report)


def block_on(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine for a caller that cannot await.

    All callers share one background loop. That works where a loop is already running, as in a notebook,
    and lets HTTP connections outlive a call.
    """
    _blocked.add(own := asyncio._get_running_loop())
    try:
        return _wait_for(work)
    finally:
        _blocked.discard(own)


def is_blocked(loop: asyncio.AbstractEventLoop) -> bool:
    """Say whether code on this loop is inside `block_on`, so that nothing else on it can go on."""
    return loop in _blocked


def _wait_for(work: Coroutine[Any, Any, T]) -> T:
    background = _started("stoic-loop")
    if threading.current_thread() is background.thread:
        # An async tool is blocking the shared loop, which therefore cannot do the work.
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(copy_context().run, asyncio.run, work).result()

    ended = threading.Event()

    async def watched() -> T:
        try:
            return await work
        finally:
            ended.set()

    future = background.submit(watched())
    try:
        return future.result()
    except KeyboardInterrupt:
        future.cancel()
        with suppress(KeyboardInterrupt):
            ended.wait(_SECONDS_TO_END_TASKS)  # So that the session is free when the caller hears of it.
        raise
