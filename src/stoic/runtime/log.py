"""The one writer of a session: it holds the lease, folds each event, and makes it durable."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar
from weakref import WeakValueDictionary

from msgspec import DecodeError
from msgspec.structs import replace

from stoic._util.secrets import holds_secret
from stoic.kernel import events as ev
from stoic.kernel.errors import SessionBusy, StoreError
from stoic.kernel.state import OutOfOrder, State
from stoic.runtime import snapshots
from stoic.runtime.files import SessionFiles
from stoic.runtime.redaction import redacted
from stoic.storage import SessionInfo, Store
from stoic.storage.sql_store import append_with_files
from stoic.storage.store import snapshots_of, unscoped, watch_log
from stoic.tools.context import release

T = TypeVar("T")

_PAGE = 2000
_RETRY_SECONDS = 0.2
_CHANGE_THE_LISTING = {ev.RunStarted, ev.Woken, ev.RunEnded, ev.Forked, ev.Parked}
_OPENED_AT_ONCE = 100

_slots: WeakValueDictionary[tuple[int, int], asyncio.Semaphore] = WeakValueDictionary()


async def read_events(store: Store, session: str, position: int = 0) -> AsyncIterator[list[ev.Event]]:
    """Yield a session's events after that many, in pages, so that a long log is never in memory whole."""
    while True:
        page = await store.read(session, position, _PAGE)
        yield _decoded(session, page)
        if len(page) < _PAGE:
            return
        position += _PAGE


async def read_state(
    store: Store, session: str, until: int | None = None, known: State | None = None
) -> State:
    """Fold the session's log, or its first `until` events. A `known` state is brought up to date in place."""
    state = known or State()
    if not state.position and (saved := snapshots_of(store)):
        start = await store.read(session, 0, snapshots.SHORT_LOG)
        if len(start) < snapshots.SHORT_LOG:
            return _fold(state, session, start[:until])
        state = await snapshots.load(saved, session, start[0], until) or _fold(state, session, start[:until])
    while wanted := _PAGE if until is None else min(_PAGE, max(0, until - state.position)):
        _fold(state, session, page := await store.read(session, state.position, wanted))
        if len(page) < wanted:
            break
    return state


async def save_snapshot(store: Store, session: str, reached: State) -> None:
    """Save a snapshot if one is due at the point that a run has reached. A failure only costs speed."""
    if not (snapshots.is_due(reached) and (saved := snapshots_of(store))):
        return
    with suppress(StoreError):
        first, last = await store.read(session, 0, 1), await store.read(session, reached.position - 1, 1)
        # A run's own state has been in the hands of tools and hooks, so the stored events are folded anew.
        state = await read_state(store, session, reached.position)
        if first and last and snapshots.is_due(state):
            await snapshots.save(saved, session, state, first[0], last[0])


def _decoded(session: str, page: list[bytes]) -> list[ev.Event]:
    try:
        return [ev.decode_event(data) for data in page]
    except DecodeError as error:
        raise StoreError(
            f"Session {session!r} has an event that is damaged or from a newer Stoic: {error}"
        ) from error


def _fold(state: State, session: str, page: list[bytes]) -> State:
    try:
        for event in _decoded(session, page):
            state.apply(event)
    except OutOfOrder as error:
        raise StoreError(f"The log of session {session!r} is damaged. {error}") from error
    return state


def listing_of(state: State, info: SessionInfo) -> SessionInfo:
    """Give the listing with the status of the state's last run, and with what that run waits for."""
    is_halted = state.unfinished and not state.run.unfinished  # It has ended, but the session still waits.
    return replace(
        info,
        status="suspended" if is_halted else state.run.status or "unfinished",
        wake_at=state.run.wake_at / 1000 or None,
        waits_for="person" if state.pending else None,
    )


async def wait_for_change(news: asyncio.Event, seconds: float) -> bool:
    """Wait until a store's watch on a session sets `news`, and say whether it did so in time.

    A watch can miss a change, and never reports a released lease, so the caller looks again either way.
    """
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await news.wait()
    has_changed = news.is_set()
    news.clear()
    return has_changed


async def when_free(store: Store, session: str, attempt: Callable[[], Awaitable[T]], seconds: float) -> T:
    """Repeat the attempt while it finds the session busy, for at most this long."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return await attempt()
        except SessionBusy as busy:
            has_begun = busy.session is not None  # Only an error that ended a run names its session.
            if has_begun or time.monotonic() >= deadline:
                raise
        with watch_log(store, session) as news:
            await wait_for_change(news, _RETRY_SECONDS)


class Writer:
    """Adds events to one session. `record` folds an event at once, and `flush` makes it durable."""

    def __init__(self, store: Store, epoch: int, info: SessionInfo, state: State) -> None:
        self.store = store
        self.info = info
        self.state = state
        self.files = SessionFiles(store, info.id)
        self.on_durable: Callable[[ev.Event], None] = _ignore
        self._epoch, self._is_released = epoch, False
        self._unwritten: list[tuple[ev.Event, bytes]] = []
        self._info_changed = False
        self._writing: asyncio.Task[None] | None = None
        self._waiters: list[asyncio.Future[None]] = []
        self._failure: Exception | None = None

    @classmethod
    @asynccontextmanager
    async def open(
        cls, store: Store, new: SessionInfo, known: State | None = None
    ) -> AsyncIterator["Writer"]:
        """Hold the session `new.id`. `new` is its listing if it turns out not to exist yet."""
        async with _entry_slots(store):
            epoch = await store.acquire(new.id)
        writer = None
        try:
            existing = await store.sessions(id=new.id)
            if known and existing and existing[0].created > known.at / 1000:
                known = None  # The session has been deleted and made anew since that state was read.
            state = await read_state(store, new.id, known=known) if existing else State()
            writer = cls(store, epoch, existing[0] if existing else new, state)
            try:
                yield writer
            except asyncio.CancelledError:
                with suppress(StoreError):
                    await writer.flush()
                raise
            finally:
                writer.on_durable = _ignore  # Or the run's state would wait in a cycle for the collector.
        finally:
            # A lease that cannot be released runs out, and the error that came first says more.
            with suppress(StoreError):
                await (writer.release() if writer else store.release(new.id, epoch))

    async def release(self) -> None:
        """Give up the session, unless that has been tried. Any later append fails."""
        if not self._is_released:
            self._is_released = True
            await self.store.release(self.info.id, self._epoch)

    async def check_lease(self) -> None:
        """Raise `LeaseLost` if another writer has taken the session, which must be listed."""
        await self.store.append(self.info.id, self._epoch, [], None)

    async def update_listing(self, info: SessionInfo) -> None:
        """Replace the session's listing between runs, with no event."""
        await self.store.append(info.id, self._epoch, [], info)
        self.info = info

    def record(self, event: ev.Event, *, at: int = 0) -> None:
        """Fold the event now. Nothing may act on it until `flush` has returned."""
        event.at = at or time.time_ns() // 1_000_000
        event = self.files.for_log(event)
        data = ev.encode(event)
        if holds_secret(data):
            if (safe := redacted(event, self.state)) is None:
                return
            event, data = safe, ev.encode(safe)
        if type(event) is ev.CallFinished and (step := self.state.step(event.call_id)) and step.times_parked:
            release(event.call_id, was_denied=bool(step.denial) and not step.is_cancelled)
        self.state.apply(event)
        self._unwritten.append((event, data))
        self._info_changed |= type(event) in _CHANGE_THE_LISTING

    async def read_inbox(self, *, wait: bool = False) -> None:
        """Record the inbox's unread messages. With `wait`, first wait until there is one."""
        seen = self.state.received
        messages = await (self.store.receive if wait else self.store.inbox)(self.info.id, seen)
        # Another task may have taken some meanwhile.
        self.record_inbox(messages[self.state.received - seen :])

    def record_inbox(self, messages: list[bytes]) -> None:
        for message in messages:
            self.record_letter(ev.decode_message(message))

    def record_letter(self, letter: ev.InboxMessage) -> None:
        self.files.adopt(letter)
        self.record(ev.Received(letter))

    def flush_soon(self) -> None:
        """Start writing what was recorded, and do not wait for it."""
        if self._unwritten and self._writing is None:
            self._writing = asyncio.create_task(self._write())
            self._writing.add_done_callback(self._on_write_done)

    async def flush(self) -> None:
        """Wait until all that was recorded is durable. After one failure, every flush fails."""
        self.flush_soon()
        if writing := self._writing:
            # A cancelled run must not cancel the write, or it would not know which of its events are stored.
            if not writing.done():
                self._waiters.append(written := writing.get_loop().create_future())
                await written
            writing.result()
        if self._failure:
            raise self._failure

    async def _write(self) -> None:
        try:
            while batch := self._unwritten:
                self._unwritten, encoded = [], [data for _, data in batch]
                info, files = self._new_info(), self.files.take_unwritten()
                await append_with_files(self.store, self.info.id, self._epoch, encoded, info, files)
                for event, _ in batch:
                    self.on_durable(event)
            self._writing = None
        except Exception as error:
            self._failure = error  # If it were raised with no one left waiting, asyncio would log it.
        finally:
            self._wake_waiters()

    def _on_write_done(self, writing: asyncio.Task[None]) -> None:
        if writing.cancelled():  # A loop that closes may cancel it before its first line.
            self._wake_waiters()

    def _wake_waiters(self) -> None:
        while self._waiters:
            if not (waiter := self._waiters.pop(0)).done():
                waiter.set_result(None)

    def _new_info(self) -> SessionInfo | None:
        if not self._info_changed:
            return None
        self._info_changed = False
        state, now = self.state, self.state.at / 1000
        self.info = replace(
            listing_of(state, self.info),
            created=self.info.created or now,
            updated=now,
            turns=state.turns,
            usage=state.usage,
        )
        return self.info


def _entry_slots(store: Store) -> asyncio.Semaphore:
    """Let a burst of runs in by groups. Otherwise they move in step, and all wait for the model at once."""
    key = id(asyncio.get_running_loop()), id(unscoped(store))
    return _slots.setdefault(key, asyncio.Semaphore(_OPENED_AT_ONCE))


def _ignore(event: ev.Event) -> None:
    pass
