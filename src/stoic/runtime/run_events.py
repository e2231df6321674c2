"""Reads one run as stream events, from its start or from a cursor, whichever process has that run.

The log gives replies, calls and results. A run in this process also gives its deltas as they come, and the
logged reply then adds only what they lacked.
"""

import re
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import aclosing
from dataclasses import dataclass
from typing import Self
from zlib import crc32

from msgspec.structs import replace

from stoic.kernel import events as ev
from stoic.kernel.errors import SessionNotFound, StoicError, UsageError
from stoic.kernel.hosted import finished
from stoic.kernel.inbox import Interrupt
from stoic.kernel.messages import text_of
from stoic.kernel.result import Result, done_with, result_of
from stoic.kernel.state import State
from stoic.kernel.stream import (
    Discard,
    PartialOutput,
    Speaker,
    StreamEvent,
    TextDelta,
    ThinkingDelta,
    ToolCall,
    ToolCallDelta,
    ToolResult,
)
from stoic.kernel.usage import Usage
from stoic.runtime.files import result_with_bytes
from stoic.runtime.follow import Follower, Interest, StoredEvent
from stoic.runtime.log import read_state
from stoic.runtime.partial import Drafts, adds_up
from stoic.runtime.queue import Standing, place_of

_CURSOR = re.compile(r"(\d{1,10})(?:\.(\d{1,10})\.(\d{1,10})\.(\d{1,10})(?:\.(1))?)?", re.ASCII)


class Stopped(StoicError):
    """This process is stopping, so a reader cannot wait for the run's end."""


@dataclass
class Cursor:
    """This says how much of a run a reader has been given."""

    position: int = 0
    """It has had all of this many of the session's events."""
    items: int = 0
    """It has had this many of the calls in the reply that comes next."""
    length: int = 0
    """It has had this many characters of that reply's text, counted from 1 once it has had any delta."""
    checksum: int = 0
    """This is of those characters. After a crash the model is asked again, and may say something else."""

    has_pieces: int = 0
    """This is 1 if it has had a piece of one of that reply's calls."""

    def __str__(self) -> str:
        rest = f".{self.items}.{self.length}.{self.checksum}" if self.items or self.length else ""
        return f"{self.position}{rest}{'.1' if self.has_pieces else ''}"

    @classmethod
    def parse(cls, given: object) -> Self:
        """Read a cursor's text, or a number of events. Nothing stands for the start."""
        if not (found := _CURSOR.fullmatch("0" if given in (None, "") else str(given))):
            raise UsageError(f"after= takes the cursor of an earlier events(), not {given!r:.80}.")
        return cls(*(int(each or 0) for each in found.groups()))


async def wait_for_place(
    follower: Follower, session: str, id: str, on_quiet: Callable[[], Awaitable[object]] | None = None
) -> int:
    """Wait until the goal with this id starts or is dropped, and give the number of events before that."""
    state = await read_state(follower.store, session)
    if (place := place_of(state, id)) is not None:
        return place
    async with aclosing(follower.follow(session, state.position, until_end=False)) as items:
        async for item in items:
            if isinstance(item, StoredEvent):
                state.apply(await follower.decoded(session, item))
                if (place := place_of(state, id)) is not None:
                    return place
            elif item is None and on_quiet:
                await on_quiet()
    raise _cut_off(follower, session)


async def read_run(
    follower: Follower,
    session: str,
    id: str,
    cursor: Cursor,
    goes_on: Callable[[], Awaitable[bool]] | None = None,
    partial: Interest | None = None,
) -> AsyncGenerator[StreamEvent, None]:
    """Yield the run's events after the cursor, which moves with them, and last `Done` once it is at rest.

    A `Speaker` with no name stands for the session's own agent.

    `goes_on` is asked each quiet second and before the end, whether this process is about to wake the run.
    """
    store, speech = follower.store, _Speech(cursor, is_partial=bool(partial))
    place = await wait_for_place(follower, session, id, goes_on)
    state, rest = await read_state(store, session, place), None
    async with aclosing(
        follower.follow(session, place, until_end=False, whole=True, partial=partial)
    ) as items:
        async for item in items:
            if isinstance(item, StreamEvent):
                for each in speech.hear(item):
                    yield each
                continue
            if item:
                event = await follower.decoded(session, item)
                is_first, is_start = state.position == place, isinstance(event, ev.RunStarted)
                if is_first != is_start:
                    ended = _dropped(session, event) if is_first else rest or result_of(state, session)
                    yield done_with(await result_with_bytes(store, ended))
                    return
                state.apply(event)
                for each in speech.read(event, state):
                    yield each
                rest = _rest_after(event, rest, state, session)
            if state.running:
                if not item and goes_on:
                    await goes_on()
            elif rest and not (state.unfinished and await _may_go_on(follower, session, state, goes_on)):
                yield done_with(await result_with_bytes(store, rest))
                return
    raise _cut_off(follower, session)


def _rest_after(event: ev.Event, rest: Result | None, state: State, session: str) -> Result | None:
    """Give the result that the run has if it gets no further. A failure outlasts being closed."""
    if isinstance(event, ev.RunEnded):
        is_closed = rest and rest.status == "error" and event.status == "user_abort"
        return rest if is_closed else result_of(state, session)
    return None if isinstance(event, ev.Replied | ev.CallStarted) else rest


async def _may_go_on(
    follower: Follower, session: str, state: State, goes_on: Callable[[], Awaitable[bool]] | None
) -> bool:
    # In this order, since a wake moves its cause from this process or the inbox into the log.
    return bool(
        (goes_on and await goes_on())
        or (await Standing.at(follower.store, session, state)).has_news
        or await follower.store.read(session, state.position, 1)
    )


def _dropped(session: str, event: ev.Event) -> Result:
    match event:
        case ev.Received(Interrupt() as why) | ev.Heard(Interrupt() as why):
            status: ev.Status = "blocked" if why.is_blocked else "error" if why.error else "user_abort"
            return Result(
                text="", status=status, session=session, turns=0, usage=Usage(), messages=[], error=why.error
            )
    raise UsageError(f"Session {session!r} has no such run.")


def _cut_off(follower: Follower, session: str) -> StoicError:
    if follower.live.is_closed:
        return Stopped(
            f"This process is stopping. The run of session {session!r} goes on when it is resumed."
        )
    return SessionNotFound(f"Session {session!r} has been deleted.")


class _Speech:
    """Gives a reader each reply once, out of deltas that may be missing or withdrawn, and the log."""

    def __init__(self, cursor: Cursor, *, is_partial: bool) -> None:
        self._cursor, self._is_partial = cursor, is_partial
        self._pieces: dict[str, list[str]] = {}
        """The reader has been given these of each call, by its id."""
        self._is_stale = bool(cursor.has_pieces)
        """If so, it has had pieces that cannot be continued."""
        self._heard: list[str] = []
        self._is_in_step = not cursor.length
        """If so, the reader has been given exactly what was heard."""

    def hear(self, delta: StreamEvent) -> Iterator[StreamEvent]:
        """Yield what a live event adds."""
        if self._is_stale and not delta.origin:
            yield from self._start_again()
        match delta:
            case ToolCallDelta(origin=None) | PartialOutput(origin=None):
                if self._cursor.items:  # It has had the whole of a call, so the reply is in the log.
                    return
                if not self._is_in_step and self._cursor.length > 1 + sum(map(len, self._heard)):
                    yield from self._start_again()
                self._is_in_step = True
                if isinstance(delta, ToolCallDelta):
                    self._pieces.setdefault(delta.id, []).append(delta.text)
                yield self._give_piece(delta)
            case TextDelta(origin=None):
                self._heard.append(delta.text)
                if self._is_in_step:
                    yield self._give(delta)
                elif len(text := "".join(self._heard)) >= self._cursor.length - 1:
                    yield from self._catch_up(text, delta)
            case ThinkingDelta(origin=None):
                if self._is_in_step:
                    self._cursor.length = self._cursor.length or 1
                    yield delta
            case Discard(origin=None):
                self._heard = []
                if self._is_in_step:
                    yield from self._take_back()
            case _:
                yield delta

    def read(self, event: ev.Event, state: State) -> Iterator[StreamEvent]:
        """Yield what an event adds that has just been folded. The cursor moves before each item is given."""
        cursor, position = self._cursor, state.position
        if position <= cursor.position:
            return
        match event:
            case ev.RunStarted():
                cursor.position = position
                yield Speaker(state.agent)
            case ev.HandedOff(agent, giver) if state.running:
                cursor.position = position
                yield Speaker(agent, giver)
            case ev.Woken():
                self._heard, self._is_in_step = [], not cursor.length
                self._is_stale = bool(cursor.has_pieces)
            case ev.Replied(message):
                if self._is_stale or not self._adds_up(message.calls):
                    yield from self._take_back()
                yield from self._catch_up(message.text, TextDelta(""))
                if self._is_partial and not cursor.items:
                    unseen = [call for call in message.calls if call.id not in self._pieces]
                    drafts = Drafts(state.tools, is_typed=state.run.started.is_typed)
                    yield from map(self._give_piece, drafts.rest(unseen))
                cursor.has_pieces, self._pieces = 0, {}
                for call in (*finished(message.hosted), *message.calls)[cursor.items :]:
                    cursor.items += 1
                    yield call
                self._heard = []
                cursor.position, cursor.items, cursor.length, cursor.checksum = position, 0, 0, 0
            case ev.Relayed(call):
                cursor.position = position
                yield call
            case ev.CallFinished():
                cursor.position = position
                yield ToolResult(event.call_id, text_of(event.content), event.is_error)

    def _adds_up(self, calls: tuple[ToolCall, ...]) -> bool:
        """A reader that falls behind loses pieces."""
        by_id = {call.id: call for call in calls}
        return all(id in by_id and adds_up("".join(each), by_id[id]) for id, each in self._pieces.items())

    def _start_again(self) -> Iterator[StreamEvent]:
        yield from self._take_back()
        yield from self._catch_up("".join(self._heard), TextDelta(""))

    def _give_piece(self, piece: StreamEvent) -> StreamEvent:
        self._cursor.length, self._cursor.has_pieces = self._cursor.length or 1, 1
        return piece

    def _catch_up(self, text: str, like: TextDelta) -> Iterator[StreamEvent]:
        had = max(0, self._cursor.length - 1)
        if len(text) < had or _checksum(text[:had]) != self._cursor.checksum:
            had = 0
            yield from self._take_back()
        self._is_in_step = True
        if text[had:]:
            yield self._give(replace(like, text=text[had:]))

    def _give(self, delta: TextDelta) -> TextDelta:
        cursor = self._cursor
        cursor.length = (cursor.length or 1) + len(delta.text)
        cursor.checksum = _checksum(delta.text, cursor.checksum)
        return delta

    def _take_back(self) -> Iterator[Discard]:
        self._pieces, self._is_stale = {}, False
        if self._cursor.length:
            self._cursor.length = self._cursor.checksum = self._cursor.has_pieces = 0
            yield Discard()


def _checksum(text: str, before: int = 0) -> int:
    return crc32(text.encode(errors="replace"), before)
