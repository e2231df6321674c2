"""One run as an outside protocol sees it: how far it has got, and what it says on the way."""

from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from typing import NamedTuple

from msgspec import json

from stoic.kernel import events as ev
from stoic.kernel.inbox import Pending
from stoic.kernel.result import Result, result_of
from stoic.kernel.state import State
from stoic.kernel.stream import Discard, StreamEvent, TextDelta
from stoic.runtime.log import read_events
from stoic.service.following import Logged
from stoic.service.supervisor import Supervisor
from stoic.storage import Store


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
    supervisor: Supervisor, session: str, after: int
) -> AsyncGenerator[Piece | Progress | None, None]:
    """The run's text, and last how it came to rest, unless the service stops or the session is deleted.

    None says that nothing has happened for a while.
    """
    store = supervisor.store
    async with aclosing(supervisor.follow(session, after, until_end=False)) as items:
        # From its first event on we hear deltas, so any reply that starts after `run` is heard whole.
        if not await anext(items, None) or not (run := await progress_of(store, session, after)):
            return
        speech = _Speech(joined_at=run.position, is_muted=bool(run.started.tries))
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
