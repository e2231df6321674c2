"""Waits on a session from outside its run, whichever process has that run.

`Follower.follow` is the only loop: it yields the log as it grows, with the deltas of a run in this process
between the events. `result`, `watch` and `run_events.py` each read one run off that stream.
"""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing, contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakValueDictionary

from msgspec import json

from stoic.kernel import events as ev
from stoic.kernel.errors import SessionNotFound
from stoic.kernel.inbox import Decision, Pending
from stoic.kernel.result import Result, result_of
from stoic.kernel.state import State
from stoic.kernel.stream import PARTIAL, Discard, Error, StreamEvent, TextDelta, ThinkingDelta, ToolProgress
from stoic.runtime.calls import RunPaused
from stoic.runtime.log import read_events, read_state, wait_for_change
from stoic.runtime.queue import Standing
from stoic.runtime.stream import EventSink
from stoic.storage import Store
from stoic.storage.scoped import tenant_of
from stoic.storage.store import read_part, shows, watch_log

_NOT_LOGGED = (TextDelta, ThinkingDelta, Discard, Error, ToolProgress)
_OF_A_REPLY = (TextDelta, ThinkingDelta, Discard, *PARTIAL)
_MOST_UNREAD = 10_000
_PAGE = 200
_PART = 2**17
"""A follower holds about this many bytes of the log, since its client may stop reading at any point."""
_POLL_SECONDS = 1


class StoredEvent(NamedTuple):
    """This is one event of the log, as it is stored."""

    position: int
    data: bytes
    """Of a large event this is only the start. `Follower.parts` gives all of it."""
    local_state: State | None = None
    """If this process has driven the session meanwhile, this is that run's state, which may be ahead."""

    @property
    def starts_a_run(self) -> bool:
        return self.data.startswith(b'{"type":"run_started"')

    @property
    def ends_a_run(self) -> bool:
        return self.data.startswith(b'{"type":"run_ended"')


class Piece(NamedTuple):
    """This is a stretch of a reply's text."""

    text: str
    is_start: bool
    """If so, it begins a reply, or begins it again. Otherwise it follows the last piece."""


class Progress(NamedTuple):
    """This says how far one run has got."""

    after: int
    """This many of the session's events precede the run."""
    started: ev.RunStarted
    result: Result
    is_working: bool
    """If so, the result's status means nothing yet."""
    position: int
    at: int
    log: "RunLog"
    """The progress was read from this, which can read on from there."""


class RunLog:
    """Reads a session's log as a list of runs. Each read folds only the events that are new."""

    def __init__(self, store: Store, session: str) -> None:
        self._store, self._session = store, session
        self._state = State()
        self._ended: list[Progress] = []
        self._is_open = False

    async def runs(self) -> list[Progress]:
        """List the runs, oldest first. One that failed with no wake time stays failed here for good."""
        state = self._state
        async for page in read_events(self._store, self._session, state.position):
            for event in page:
                if self._is_open and isinstance(event, ev.RunStarted):  # It keeps the last one's calls.
                    self._ended.append(self._progress(is_working=False))
                state.apply(event)
                self._is_open |= isinstance(event, ev.RunStarted)
                is_final = (
                    isinstance(event, ev.RunEnded) and event.status != "suspended" and not event.wake_at
                )
                if self._is_open and is_final:
                    self._ended.append(self._progress(is_working=False))
                    self._is_open = False
        if not self._is_open:
            return [*self._ended]
        # A run at rest with a message for it in the inbox is about to be woken.
        is_working = state.running or (await Standing.at(self._store, self._session, state)).has_news
        return [*self._ended, self._progress(is_working)]

    async def find(self, after: int) -> Progress | None:
        """Give the run that starts after that many events. A new log skips the earlier ones for good."""
        if not self._state.position:
            self._state = await read_state(self._store, self._session, after)
        return next((run for run in await self.runs() if run.after == after), None)

    def _progress(self, is_working: bool) -> Progress:
        state, run = self._state, self._state.run
        result = result_of(state, self._session)
        return Progress(run.goal_handle - 1, run.started, result, is_working, state.position, state.at, self)


@dataclass(eq=False)
class _Reader:
    news: asyncio.Event
    hears: tuple[type[StreamEvent], ...]
    deltas: deque[tuple[int, StreamEvent]] = field(default_factory=deque)
    """Each delta has the position in the log that it follows."""
    lost_at: int = -1
    state: State | None = None

    def take(self, position: int) -> Iterator[StreamEvent]:
        while self.deltas and self.deltas[0][0] <= position:
            yield self.deltas.popleft()[1]


class Interest:
    """While one is held, its session's runs give calls and typed answers as they form."""

    def __init__(self, live: "Live") -> None:
        self._live = live  # A tenant's lasts only while it is held.


@dataclass
class _Stage:
    """All tenants stop together."""

    is_closed: bool = False
    is_draining: bool = False


class Live:
    """Carries deltas from this process's runs to their followers.

    A run never waits for a follower. One that falls behind loses deltas, but no logged event.
    """

    def __init__(self, stage: _Stage | None = None, tenant: str | None = None) -> None:
        self._stage, self._tenant = stage or _Stage(), tenant
        self._of_tenants: WeakValueDictionary[str, Live] = WeakValueDictionary()
        self.sinks: WeakValueDictionary[str, Broadcast] = WeakValueDictionary()
        self.interests: WeakValueDictionary[str, Interest] = WeakValueDictionary()
        self._readers: dict[str, set[_Reader]] = {}

    @property
    def is_closed(self) -> bool:
        return self._stage.is_closed

    @property
    def is_draining(self) -> bool:
        """Say whether runs stop before their next step, so that no tool is cut short."""
        return self._stage.is_draining

    @is_draining.setter
    def is_draining(self, value: bool) -> None:
        self._stage.is_draining = value

    def of(self, store: Store) -> "Live":
        """Give the one that carries the runs of the store's tenant, whose session ids are its own."""
        if (tenant := tenant_of(store)) is None or tenant == self._tenant:
            return self
        return self._of_tenants.setdefault(tenant, Live(self._stage, tenant))

    def ask_for_partial(self, session: str) -> Interest:
        """Give what a follower holds, from before it starts to read, to get `PARTIAL` events."""
        return self.interests.setdefault(session, Interest(self))

    def publish(self, session: str, state: State, event: StreamEvent) -> None:
        """Pass on an event of the run that has this state."""
        for reader in self._readers.get(session, ()):
            reader.state = state
            if isinstance(event, reader.hears):
                if len(reader.deltas) >= _MOST_UNREAD:
                    reader.lost_at = state.position  # What it does get of a reply is then the start of it.
                if reader.lost_at != state.position:
                    reader.deltas.append((state.position, event))
                    reader.news.set()

    def close(self) -> None:
        """End every `follow`."""
        self._stage.is_closed = True
        for each in list(self._of_tenants.values()):
            each.close()
        for readers in self._readers.values():
            for reader in readers:
                reader.news.set()

    @contextmanager
    def subscribe(
        self, session: str, news: asyncio.Event, partial: Interest | None = None
    ) -> Iterator[_Reader]:
        """Collect the session's deltas while the block lasts, and set `news` at each."""
        readers = self._readers.setdefault(session, set())
        readers.add(reader := _Reader(news, _NOT_LOGGED + PARTIAL if partial else _NOT_LOGGED))
        try:
            yield reader
        finally:
            readers.remove(reader)
            if not readers:
                del self._readers[session]


class Broadcast(EventSink):
    """Gives a run's events to its followers, and keeps the reply under way for one who comes late."""

    takes_partial = True

    def __init__(self, live: Live, session: str) -> None:
        self._live, self.session = live, session
        self._reply: list[tuple[int, StreamEvent]] = []
        self._turns = -1

    @property
    def wants_partial(self) -> bool:
        return self.session in self._live.interests

    def emit(self, event: StreamEvent) -> None:
        if not (state := self.state):
            return
        if isinstance(event, _OF_A_REPLY) and not event.origin:
            if self._turns != state.turns:
                self._reply, self._turns = [], state.turns
                self._live.sinks[self.session] = self
            self._reply.append((state.position, event))
        self._live.publish(self.session, state, event)

    async def caught_up(self) -> None:
        if self._live.is_draining:
            raise RunPaused

    def reply_so_far(self) -> list[tuple[int, StreamEvent]]:
        """List the deltas of the reply that the log lacks, each with the position that it follows."""
        return self._reply if self.state and self.state.running and self.state.turns == self._turns else []


@dataclass
class Follower:
    """Follows the sessions of a store. Close its generators when you are done with them."""

    store: Store
    live: Live

    def __post_init__(self) -> None:
        self.live = self.live.of(self.store)

    async def follow(
        self,
        session: str,
        after: int = 0,
        *,
        until_end: bool = True,
        whole: bool = False,
        partial: Interest | None = None,
    ) -> AsyncGenerator[StoredEvent | StreamEvent | None, None]:
        """Yield the events after that many, and None for each quiet second.

        It ends when the service stops, when the session is deleted or, with `until_end`, when it is at rest.
        With `whole`, it gets a reply that is under way from its start, and all that is stored before it ends.
        """
        if not await shows(self.store, session):
            return
        with watch_log(self.store, session) as news, self.live.subscribe(session, news, partial) as reader:
            if whole and (sink := self.live.sinks.get(session)):
                reader.deltas.extend(
                    each for each in sink.reply_so_far() if isinstance(each[1], reader.hears)
                )
            while not (is_last := self.live.is_closed) or whole:
                page = await read_part(self.store, session, after, _PAGE, 0, _PART)
                for data in page:
                    for delta in reader.take(after):
                        yield delta
                    after += 1
                    yield StoredEvent(after, data, reader.state)
                for delta in (latest := list(reader.take(after))):
                    yield delta
                if len(page) == _PAGE or sum(map(len, page)) >= _PART:
                    continue
                may_be_over = StoredEvent(after, page[-1]).ends_a_run if page else not latest
                if is_last or (may_be_over and await self._is_over(session, after, until_end)):
                    return
                if not await wait_for_change(news, _POLL_SECONDS):
                    reader.state = None  # An idle stream must not keep a whole history in memory.
                    yield None

    async def stored(self, session: str, after: int, limit: int) -> AsyncGenerator[StoredEvent, None]:
        """Yield up to `limit` of the events after that many, and wait for no more."""
        last = after + limit
        while after < last and (page := await read_part(self.store, session, after, last - after, 0, _PART)):
            for data in page:
                yield StoredEvent(after := after + 1, data)

    async def parts(self, session: str, event: StoredEvent) -> AsyncGenerator[bytes, None]:
        """Yield all of an event's bytes. Each part is read only when it is asked for."""
        part, size, sent = event.data, _PART, 0
        yield part
        while len(part) == size:
            sent += size
            size = _PART + sent // 16  # The database reads the whole event each time, so parts must grow.
            if not (found := await read_part(self.store, session, event.position - 1, 1, sent, size)):
                raise SessionNotFound(f"Session {session!r} has been deleted.")
            yield (part := found[0])

    async def result(self, session: str, after: int = 0) -> Result | None:
        """Wait for the end of the run that starts after that many events. Give None if the service stops."""
        result = None
        async with aclosing(self.follow(session, after)) as items:
            async for item in items:
                if result and isinstance(item, StoredEvent) and item.starts_a_run:
                    return result  # A later goal has kept its waiting calls.
                if isinstance(item, StoredEvent) and item.ends_a_run:
                    state = await self._state_at(session, await self._whole(session, item))
                    result = result_of(state, session)
                    may_go_on = result.status in ("suspended", "error") or state.run.is_out_of_budget
                    if not (may_go_on and await self.store.read(session, item.position, 1)):
                        return result
        return None

    async def watch(
        self, session: str, after: int, log: RunLog | None = None, *, since: int = 0
    ) -> AsyncGenerator[Piece | Progress | None, None]:
        """Yield a run's text, None for each quiet second, and last how the run came to rest.

        That last item is missing if the service stops or the session is deleted. A caller that has read the
        session already gives its `log`. The replies among its first `since` events are left out.
        """
        log = log or RunLog(self.store, session)
        async with aclosing(self.follow(session, after, until_end=False)) as items:
            # From its first event on we hear deltas, so any reply that starts after `run` is heard whole.
            if not await anext(items, None) or not (run := await log.find(after)):
                return
            speech = _Speech(joined_at=run.position, is_muted=bool(run.started.tries))
            async for item in items:
                if item is None:
                    yield None
                    continue
                heard = await self._whole(session, item) if isinstance(item, StoredEvent) else item
                for piece in speech.hear(heard):
                    if not (isinstance(item, StoredEvent) and item.position <= since):
                        yield piece
                if isinstance(item, StoredEvent) and item.ends_a_run and item.position >= run.position:
                    if not (run := await log.find(after)):
                        return
                    if not run.is_working and item.position >= run.position:
                        for piece in speech.conclude(run.result):
                            yield piece
                        yield run
                        return

    async def decoded(self, session: str, event: StoredEvent) -> ev.Event:
        """Read all of a stored event."""
        return ev.decode_event((await self._whole(session, event)).data)

    async def _whole(self, session: str, event: StoredEvent) -> StoredEvent:
        return event._replace(data=b"".join([part async for part in self.parts(session, event)]))

    async def _state_at(self, session: str, end: StoredEvent) -> State:
        """Take the state from the run that wrote this end, if it ran here. Otherwise fold the log."""
        state = end.local_state
        if (
            state
            and not state.running
            and (state.position, state.at) == (end.position, ev.decode_event(end.data).at)
        ):
            return state
        return await read_state(self.store, session, end.position)

    async def _is_over(self, session: str, position: int, until_end: bool) -> bool:
        statuses = [info.status for info in await self.store.sessions(id=session)]
        is_at_rest = until_end and statuses not in (["running"], ["unfinished"])
        # Read again, since the run may have ended after the last page.
        return not statuses or (is_at_rest and not await self.store.read(session, position, 1))


class _Speech:
    """Makes one text of deltas, which may be missing or withdrawn, and the logged replies."""

    def __init__(self, joined_at: int, is_muted: bool) -> None:
        self._joined_at, self._is_muted = joined_at, is_muted
        self._hears_from_start = False
        self._heard = self._sent = ""
        self._calls: set[str] = set()

    def hear(self, item: StoredEvent | StreamEvent) -> Iterator[Piece]:
        """Yield the text that this item adds."""
        match item:
            case TextDelta(origin=None) if self._hears_from_start and not self._is_muted:
                self._heard += item.text
                if not self._sent.startswith(self._heard):  # A retry may say the same again.
                    yield from self._say(self._heard)
            case Discard(origin=None):
                self._heard, self._hears_from_start = "", True
            case StoredEvent():
                yield from self._read(ev.decode_event(item.data), item.position)

    def conclude(self, result: Result) -> Iterator[Piece]:
        """Yield a typed answer, which is in no reply's text."""
        if self._is_muted and result.status == "completed":
            yield Piece(result.text, is_start=True)

    def _read(self, event: ev.Event, position: int) -> Iterator[Piece]:
        if isinstance(event, ev.HandedOff):
            self._is_muted = bool(event.tries)
        if isinstance(event, ev.Replied):
            if not self._is_muted:
                yield from self._say(event.message.text)
            self._sent, self._calls = "", {call.id for call in event.message.calls}
        is_between_replies = isinstance(event, ev.Replied | ev.Woken | ev.Equipped) or (
            isinstance(event, ev.CallFinished | ev.Detached) and event.call_id in self._calls
        )
        if isinstance(event, ev.Detached):  # Its result may come in the middle of the next reply.
            self._calls.discard(event.call_id)
        if is_between_replies:
            self._heard, self._hears_from_start = "", position > self._joined_at

    def _say(self, text: str) -> Iterator[Piece]:
        if text.strip() and text != self._sent:
            goes_on = bool(self._sent) and text.startswith(self._sent)
            yield Piece(text[len(self._sent) :] if goes_on else text, is_start=not goes_on)
            self._sent = text


def request_of(call: Pending) -> str:
    """Say what a pending call wants of a person."""
    if call.kind == "question":
        return call.reason
    need = "needs approval" if call.kind == "approval" else "is in doubt"
    return f"{call.name} {json.encode(call.arguments).decode()} {need}: {call.reason}"


async def meant_by_unnamed(
    store: Store, session: str, waiting: Sequence[Pending], shown: str
) -> Pending | None:
    """Give the call that a reply which names none is for: the one with the id that its sender was shown.

    If none is known to have been shown, it is the first that waits, unless there has been an earlier one.
    """
    if shown:
        return next((each for each in waiting if each.id == shown), None)
    messages = map(ev.decode_message, await store.inbox(session))
    return None if any(isinstance(each, Decision) for each in messages) else waiting[0]


def shortfall_of(result: Result) -> str:
    """Say why a run that is at rest has no answer. The text is empty if it has one."""
    if result.status == "completed":
        return ""
    if result.status == "suspended" and not result.pending:
        until = f"{result.wake_at:%F %T} UTC" if result.wake_at else "a signal comes"
        return f"Session {result.session} sleeps until {until}."
    if result.status == "suspended":
        calls = (f"- {call.id}: {request_of(call)}" for call in result.pending)
        return "\n".join([f"Session {result.session} waits for a person.", *calls, result.error]).strip()
    if result.wake_at:
        return f"{result.error} Session {result.session} tries again at {result.wake_at:%F %T} UTC."
    return f"The run stopped as {result.status}. {result.error}".strip()
