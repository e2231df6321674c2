"""A session's queue: the goals that wait for their turn.

    post_goal ──▶ the inbox ──Received──▶ State.queue ──RunStarted──▶ a run
                                               └──Interrupt(run=)──▶ dropped

The inbox gives goals their order, and takes them while anyone holds the session. The event that starts a run
also takes its goal off the queue, so no crash can lose one or start it twice.

The process that queued a goal holds a *claim* on it, which is a lease of its own. Others leave the goal to
that process, which has its deps and its readers, for as long as it lives.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Self

from msgspec import Struct

from stoic.kernel import events as ev
from stoic.kernel.errors import SessionBusy, StoreError, UsageError
from stoic.kernel.inbox import Interrupt
from stoic.kernel.keys import client_key, digest_of
from stoic.kernel.messages import encodable
from stoic.kernel.state import State
from stoic.runtime.files import SessionFiles
from stoic.runtime.log import Writer, read_state
from stoic.storage import SessionInfo, Store
from stoic.storage.sql_store import post_with_files

MOST_QUEUED = 100


class GoalsWait(SessionBusy):
    """A goal cannot start, since others came before it."""


class Standing(Struct, frozen=True):
    """This is how a session stands, for someone who does not hold it."""

    state: State
    unread: list[ev.InboxMessage]

    @classmethod
    async def read(cls, store: Store, session: str, known: State | None = None) -> Self:
        """Read the log, from a `known` state on, and then the inbox."""
        return await cls.at(store, session, await read_state(store, session, known=known))

    @classmethod
    async def at(cls, store: Store, session: str, state: State) -> Self:
        """Read the inbox for a state that is at hand."""
        return cls(state, [*map(ev.decode_message, await store.inbox(session, state.received))])

    @property
    def goals(self) -> list[ev.QueuedGoal]:
        """List the goals that wait. One that an unread message withdraws is still among them."""
        return [*self.state.queue, *(each for each in self.unread if isinstance(each, ev.QueuedGoal))]

    @property
    def has_news(self) -> bool:
        """Say whether the session has an unfinished run, and an unread message that is for that run."""
        return self.state.unfinished and not all(map(self._is_for_queue, self.unread))

    @property
    def has_queue_news(self) -> bool:
        """Say whether an unread message adds a goal or withdraws one."""
        return any(map(self._is_for_queue, self.unread))

    def has(self, key: str) -> bool:
        """Say whether a goal with this key has come before. Refuse a client's key that another goal had."""
        waiting = {each.id: each.started.key for each in self.goals}
        if key in self.state.run_keys or key in waiting.values():
            return True
        if self.state.run_keys.has_client_key(key) or client_key(key) in waiting:
            raise UsageError(f"The key {client_key(key)!r} was used for another request. Give each its own.")
        return False

    def _is_for_queue(self, message: ev.InboxMessage) -> bool:
        if isinstance(message, Interrupt) and message.run:
            return not (self.state.last_run and self.state.run.id == message.run)
        return isinstance(message, ev.QueuedGoal)


def place_of(state: State, id: str) -> int | None:
    """Give the number of events that precede the run with this id, or the dropping of its goal."""
    if (place := state.run_keys.of_client(id)) is not None:
        return place
    kind, _, handle = id.partition("-")
    is_handle = kind == "run" and handle.isdecimal() and 0 < int(handle) <= state.run.goal_handle
    return int(handle) - 1 if is_handle else None


async def check_turn(writer: Writer, key: str, *, is_patient: bool) -> None:
    """Raise `SessionBusy` if a goal would jump the queue or, being patient, end a run that was cut off."""
    state, session = writer.state, writer.info.id
    if not state.last_run:
        return
    goals = (await Standing.at(writer.store, session, state)).goals
    if goals and goals[0].started.key != key:
        raise GoalsWait(
            f"Session {session!r} has goals that wait for their turn. Queue this one with start(). "
            "If their process has gone, wake the session, and they run."
        )
    if is_patient and state.running:
        raise SessionBusy(f"Session {session!r} has a run under way. Wait for it, or interrupt it.")


async def post_goal(store: Store, session: str, standing: Standing, goal: ev.QueuedGoal) -> None:
    """Put the goal at the end of the queue, or raise `SessionBusy` if that is full."""
    if len(standing.goals) >= MOST_QUEUED:
        raise SessionBusy(f"Session {session!r} has {MOST_QUEUED} goals waiting. Try again later.")
    files = SessionFiles(store, session)
    letter = ev.encode(files.for_log(goal))
    await post_with_files(store, session, letter, files.take_unwritten())


async def log_queue_news(store: Store, info: SessionInfo) -> None:
    """Log the inbox between two runs, unless it has something for the last one, which takes a wake."""
    async with Writer.open(store, info) as writer:
        standing = await Standing.at(store, info.id, writer.state)
        if writer.state.last_run and not standing.has_news:
            for message in standing.unread:
                writer.record_letter(message)
            await writer.flush()


async def drop(
    store: Store, session: str, goal: ev.QueuedGoal, error: str, *, is_blocked: bool = False
) -> None:
    """Take a goal that cannot start off the queue, so that it holds up no other."""
    await store.post(
        session, ev.encode(Interrupt(run=goal.id, error=encodable(error), is_blocked=is_blocked))
    )


@asynccontextmanager
async def claiming(store: Store, session: str, goal: ev.QueuedGoal) -> AsyncIterator[None]:
    """Hold the claim on a goal, or raise `SessionBusy` if a live process has it."""
    epoch = await store.acquire(name := f"goal-{digest_of([session, goal.id])}")
    try:
        yield
    finally:
        with suppress(StoreError):  # A lease that cannot be released runs out.
            await store.release(name, epoch)
