"""Carries a run's events to whoever streams it."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, Generic, cast

from stoic.kernel import stream
from stoic.kernel.errors import UsageError
from stoic.kernel.hosted import HostedCall
from stoic.kernel.result import Done, Output
from stoic.kernel.state import State
from stoic.kernel.stream import PARTIAL, Speaker, StreamEvent

Progress = (
    stream.TextDelta
    | stream.ThinkingDelta
    | stream.Discard
    | stream.Speaker
    | stream.ToolCallDelta
    | stream.PartialOutput
    | stream.ToolCall
    | stream.ToolProgress
    | stream.ToolResult
    | stream.Error
    | HostedCall
)
"""These come before `Done`. They are listed so that a type checker can tell the output that it holds."""

# Runs whose stream was left, until they have let go of their sessions.
_leaving: dict[asyncio.Task[Any], tuple[str, "EventSink"]] = {}


class EventSink:
    """Receives a run's stream events. This base class drops them, which is what a plain `run` wants."""

    session = ""
    state: State | None = None
    """The run sets this, `tenant` and `release` once it holds its session."""
    tenant: str | None = None
    release: Callable[[], Awaitable[None]] | None = None
    """Calling it takes the session from the run."""

    takes_partial = False
    """If true, someone has asked for calls and typed answers as they form, or may yet do so."""

    @property
    def wants_partial(self) -> bool:
        """Say whether someone has asked by now."""
        return self.takes_partial

    def emit(self, event: StreamEvent) -> None:
        """Take one event, without waiting."""

    async def caught_up(self) -> None:
        """Wait until every event has been dealt with, so that leaving a stream starts nothing more."""


class _Feed(EventSink):
    """Holds events for a `Stream`, and keeps the run from getting ahead of its reader."""

    def __init__(self) -> None:
        self.events: deque[StreamEvent] = deque()
        self.news = asyncio.Event()
        self.wanted = asyncio.Event()
        self.unasked: tuple[type[StreamEvent], ...] = ()
        """The reader has not asked for these kinds of event."""

    def emit(self, event: StreamEvent) -> None:
        if isinstance(event, self.unasked):
            return
        if not self.events:  # The reader waits only when it has taken them all.
            self.wanted.clear()
            self.news.set()
        self.events.append(event)

    async def caught_up(self) -> None:
        await self.wanted.wait()


class Stream(AsyncIterator[Progress | Done[Output]], Generic[Output]):
    """A stream yields a run's events.

    The run starts at the first read. Leaving the loop pauses it, for `wake`.

    async for event in agent.stream("Write a haiku."):
        if isinstance(event, TextDelta):
            print(event.text, end="")
    """

    # This is no async generator, because one of those learns only some time later that it was left.

    def __init__(
        self,
        session: str,
        run: Callable[[EventSink], Coroutine[Any, Any, object]],
        *,
        speakers: bool = False,
        partial: bool = False,
        hosted: bool = False,
    ) -> None:
        self._run = run
        self._feed = _Feed()
        self._feed.session = session
        optional = ((speakers, (Speaker,)), (partial, PARTIAL), (hosted, (HostedCall,)))
        self._feed.unasked = tuple(kind for is_asked, kinds in optional if not is_asked for kind in kinds)
        self._feed.takes_partial = partial
        self._task: asyncio.Task[object] | None = None
        self._left = False

    @property
    def session(self) -> str:
        """Give the session's id. A conversation's is known only once the stream has started."""
        return self._feed.session

    def __aiter__(self) -> AsyncIterator[Progress | Done[Output]]:
        return _Loop(self)

    async def __anext__(self) -> Progress | Done[Output]:
        feed = self._feed
        if self._left:
            raise UsageError(f"This stream was left. Continue its run with wake({self.session!r}).")
        task = self._task or self._start()
        while not feed.events:
            if task.done():
                task.result()
                raise StopAsyncIteration
            feed.news.clear()
            feed.wanted.set()
            try:
                await feed.news.wait()
            except asyncio.CancelledError:
                await self.aclose()
                raise
        return cast("Progress | Done[Output]", feed.events.popleft())

    async def aclose(self) -> None:
        """Pause the run, and wait until it has given up its session."""
        self._leave()
        if self._task:
            await asyncio.wait([self._task])

    def _start(self) -> asyncio.Task[object]:
        news = self._feed.news

        def ended(task: asyncio.Task[object]) -> None:
            _leaving.pop(task, None)
            news.set()
            if not task.cancelled():
                task.exception()  # A reader who stops at `Done` has chosen not to see it.

        self._task = asyncio.create_task(self._run(self._feed))
        self._task.add_done_callback(ended)
        return self._task

    def _leave(self) -> None:
        if self._task and not self._task.done() and not self._left:
            self._left = True
            with suppress(RuntimeError):  # Its loop has closed.
                # The collector can call this on any thread.
                self._task.get_loop().call_soon_threadsafe(self._task.cancel)
                _leaving[self._task] = self.session, self._feed

    __del__ = _leave


class _Loop(AsyncIterator[Any]):
    """Only an `async for` holds this, so it is dropped the moment that the loop is left."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    def __anext__(self) -> Coroutine[Any, Any, Any]:
        return self._stream.__anext__()

    async def aclose(self) -> None:
        await self._stream.aclose()

    def __del__(self) -> None:
        self._stream._leave()


async def wait_for_release(session: str | None = None, tenant: str | None = None) -> None:
    """Wait for the streams that were left to release this session, or all of theirs."""
    for task, (held, sink) in _leaving.copy().items():
        if session not in (None, held) or task is asyncio.current_task():
            continue
        if session and sink.state and sink.tenant != tenant:
            continue
        if task.get_loop() is asyncio.get_running_loop():
            await asyncio.wait([task])
        elif session and sink.release:
            await sink.release()  # Its loop may be the one that `run_sync` is blocking.
