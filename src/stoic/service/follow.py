"""Follows a session: its logged events, with the deltas of a run in this process between them."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, suppress
from typing import NamedTuple

from msgspec import json

from stoic.kernel import events as ev
from stoic.kernel.inbox import Pending
from stoic.kernel.result import Result, result_of
from stoic.kernel.state import State
from stoic.kernel.stream import Discard, Error, StreamEvent, TextDelta, ThinkingDelta, ToolProgress
from stoic.runtime.log import read_events
from stoic.storage import Store

_NOT_LOGGED = (TextDelta, ThinkingDelta, Discard, Error, ToolProgress)
_MOST_UNREAD = 10_000
_PAGE = 200
_POLL_SECONDS = 1


class Logged(NamedTuple):
    position: int
    data: bytes

    @property
    def ends_a_run(self) -> bool:
        return self.data.startswith(b'{"type":"run_ended"')


class _Reader:
    def __init__(self, news: asyncio.Event) -> None:
        self.deltas: deque[tuple[int, StreamEvent]] = deque()
        """Each with the position in the log that it follows."""
        self.news = news
        self.lost_at = -1

    def take(self, position: int) -> Iterator[StreamEvent]:
        while self.deltas and self.deltas[0][0] <= position:
            yield self.deltas.popleft()[1]


class Live:
    """A run never waits for a reader. One that falls behind loses deltas, but no logged event."""

    def __init__(self) -> None:
        self._readers: dict[str, list[_Reader]] = {}
        self._is_closed = False

    def publish(self, session: str, position: int, event: StreamEvent) -> None:
        for reader in self._readers.get(session, ()) if isinstance(event, _NOT_LOGGED) else ():
            if len(reader.deltas) >= _MOST_UNREAD:
                reader.lost_at = position  # What it does get of a reply is then the start of it.
            if reader.lost_at != position:
                reader.deltas.append((position, event))
                reader.news.set()

    def close(self) -> None:
        self._is_closed = True
        for reader in (each for readers in self._readers.values() for each in readers):
            reader.news.set()

    async def follow(
        self, store: Store, session: str, after: int, *, until_end: bool
    ) -> AsyncGenerator[Logged | StreamEvent | None, None]:
        """None says that nothing has happened for a while."""
        with store._watch(session) as news:
            reader = _Reader(news)
            self._readers.setdefault(session, []).append(reader)
            try:
                while not self._is_closed:
                    news.clear()
                    page = await store.read(session, after, _PAGE)
                    for data in page:
                        for delta in reader.take(after):
                            yield delta
                        after += 1
                        yield Logged(after, data)
                    for delta in (latest := list(reader.take(after))):
                        yield delta
                    if len(page) == _PAGE:
                        continue
                    may_be_over = Logged(after, page[-1]).ends_a_run if page else not latest
                    if may_be_over and await _is_over(store, session, after, until_end):
                        return
                    if not await _within(_POLL_SECONDS, news):
                        yield None
            finally:
                self._readers[session].remove(reader)
                if not self._readers[session]:
                    del self._readers[session]


async def _is_over(store: Store, session: str, position: int, until_end: bool) -> bool:
    statuses = [info.status for info in await store.sessions(id=session)]
    is_at_rest = until_end and statuses not in (["running"], ["unfinished"])
    # Read again, since the run may have ended after the last page.
    return not statuses or (is_at_rest and not await store.read(session, position, 1))


async def _within(seconds: float, event: asyncio.Event) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            return await event.wait()
    return False


class Progress(NamedTuple):
    after: int
    """How many of the session's events precede the run."""
    started: ev.RunStarted
    result: Result
    is_working: bool
    """If so, the result's status means nothing yet."""
    position: int
    at: int


class Piece(NamedTuple):
    text: str
    is_start: bool
    """Whether it begins a reply, or begins it again. Otherwise it follows the last piece."""


async def runs_of(store: Store, session: str) -> list[Progress]:
    """Oldest first. A failed run stays failed here, whatever is done with it later."""
    state, runs, is_open = State(), [], False

    def progress(is_working: bool) -> Progress:
        run, result = state.run, result_of(state, session)
        return Progress(run.goal_handle - 1, run.started, result, is_working, state.position, state.at)

    async for page in read_events(store, session):
        for event in page:
            state.apply(event)
            is_open |= isinstance(event, ev.RunStarted)
            if is_open and isinstance(event, ev.RunEnded) and event.status != "suspended":
                runs.append(progress(is_working=False))
                is_open = False
    if is_open:  # A suspended run with a letter is about to be woken.
        runs.append(progress(state.running or bool(await store.inbox(session, state.received))))
    return runs


async def progress_of(store: Store, session: str, after: int) -> Progress | None:
    return next((run for run in await runs_of(store, session) if run.after == after), None)


async def watch(
    live: Live, store: Store, session: str, after: int
) -> AsyncGenerator[Piece | Progress | None, None]:
    """The run's text, and last how it came to rest, unless the service stops or the session is deleted.

    None says that nothing has happened for a while.
    """
    async with aclosing(live.follow(store, session, after, until_end=False)) as items:
        # From its first event on we hear deltas, so any reply that starts after `run` is heard whole.
        if not await anext(items, None) or not (run := await progress_of(store, session, after)):
            return
        speech = _Speech(joined_at=run.position, is_muted=run.started.is_typed)
        async for item in items:
            if item is None:
                yield None
                continue
            for piece in speech.hear(item):
                yield piece
            if isinstance(item, Logged) and item.ends_a_run and item.position >= run.position:
                if not (run := await progress_of(store, session, after)):
                    return
                if not run.is_working and item.position >= run.position:
                    for piece in speech.conclude(run.result):
                        yield piece
                    yield run
                    return


class _Speech:
    """Makes one text of deltas, which may be missing or withdrawn, and the logged replies."""

    def __init__(self, joined_at: int, is_muted: bool) -> None:
        self._joined_at, self._is_muted = joined_at, is_muted
        self._hears_from_start = False
        self._heard = self._sent = ""
        self._calls: set[str] = set()

    def hear(self, item: Logged | StreamEvent) -> Iterator[Piece]:
        match item:
            case TextDelta(origin=None) if self._hears_from_start and not self._is_muted:
                self._heard += item.text
                if not self._sent.startswith(self._heard):  # A retry may say the same again.
                    yield from self._say(self._heard)
            case Discard(origin=None):
                self._heard, self._hears_from_start = "", True
            case Logged():
                yield from self._read(ev.decode_event(item.data), item.position)

    def conclude(self, result: Result) -> Iterator[Piece]:
        """A typed answer is in no reply's text."""
        if self._is_muted and result.status == "completed":
            yield Piece(result.text, is_start=True)

    def _read(self, event: ev.Event, position: int) -> Iterator[Piece]:
        if isinstance(event, ev.Replied):
            if not self._is_muted:
                yield from self._say(event.message.text)
            self._sent, self._calls = "", {call.id for call in event.message.calls}
        is_between_replies = isinstance(event, ev.Replied | ev.Woken | ev.Equipped) or (
            isinstance(event, ev.CallFinished) and event.call_id in self._calls
        )
        if is_between_replies:
            self._heard, self._hears_from_start = "", position > self._joined_at

    def _say(self, text: str) -> Iterator[Piece]:
        if text.strip() and text != self._sent:
            goes_on = bool(self._sent) and text.startswith(self._sent)
            yield Piece(text[len(self._sent) :] if goes_on else text, is_start=not goes_on)
            self._sent = text


def request_of(call: Pending) -> str:
    """What a pending call wants of a person."""
    if call.kind == "question":
        return call.reason
    return f"{call.name} {json.encode(call.arguments).decode()} needs approval: {call.reason}"


def shortfall_of(result: Result) -> str:
    """Why a run that is at rest has no answer, or nothing if it has one."""
    if result.status == "completed":
        return ""
    if result.status == "suspended":
        calls = (f"- {call.id}: {request_of(call)}" for call in result.pending)
        return "\n".join([f"Session {result.session} waits for a person.", *calls])
    return f"The run stopped as {result.status}. {result.error}".strip()
