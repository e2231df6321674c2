"""Keeps a fleet going. All that it must do is in the store, so any number of supervisors can share it."""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress
from functools import partial
from hashlib import sha256
from importlib.util import find_spec
from typing import Self

from msgspec import json

from stoic.agent.builder import Prompt, RunBuilder, RunOptions
from stoic.agent.conversation import Conversation, enqueue_message
from stoic.kernel import events as ev
from stoic.kernel.errors import UsageError, missing_extra
from stoic.kernel.inbox import Interrupt
from stoic.kernel.result import Result, result_of
from stoic.kernel.stream import StreamEvent
from stoic.memory.conversations import ContextNeeds
from stoic.runtime.config import new_session_id
from stoic.runtime.log import read_state
from stoic.runtime.session import Queued
from stoic.sandbox.box import enqueue_guest
from stoic.service.config import Config
from stoic.service.dispatch import Dispatch, Job, LocalDispatch, QueueFull, logger
from stoic.service.fleet import Fleet
from stoic.service.follow import Logged
from stoic.service.sweeper import Sweeper
from stoic.service.worker import Worker
from stoic.storage import SQLiteStore
from stoic.storage.overview import Overview
from stoic.storage.schedules import Schedules


def digest_of(request: object) -> str:
    return sha256(json.encode(request)).hexdigest()[:24]


def key_of(given: str | None, request: object) -> str:
    """The digest tells a repeat from another request under the same key."""
    return f"{digest_of(request)} {given}" if given else ""


def given_in(key: str) -> str:
    """Nothing, if no client gave it, as with a schedule's."""
    return key.partition(" ")[2]


_NUDGE_SECONDS = 1


class Supervisor:
    def __init__(self, fleet: Fleet, dispatch: Callable[[Worker], Dispatch] | None = None) -> None:
        self.fleet, self.store = fleet, fleet.store
        self.overview, self.schedules = Overview(fleet.store), Schedules(fleet.store)
        self.worker = Worker(fleet)
        self.dispatch = (
            dispatch(self.worker)
            if dispatch
            else LocalDispatch(self.worker.perform, fleet.capacity.concurrency)
        )
        self.sweeper = Sweeper(self)
        self._entering = 0
        self._sweeper: asyncio.Task[None] | None = None

    async def start(self) -> None:
        if self._sweeper:
            return
        for schedule in self.fleet.schedules:
            await self.schedules.add(schedule)
        await self.overview.unfinished_count()  # This makes the indexes.
        await self.dispatch.start()
        self._sweeper = asyncio.create_task(self.sweeper.keep_sweeping())

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.drain()
        await self.fleet.aclose()

    async def drain(self) -> None:
        """Pause every run after its present step, and end every stream."""
        self.worker.is_draining = True
        if self._sweeper:
            self._sweeper.cancel()
            await asyncio.wait([self._sweeper])
        await self.dispatch.drain(self.fleet.capacity.drain_seconds)
        self.worker.live.close()

    async def start_run(
        self, agent: str, goal: Prompt, options: RunOptions, *, key: str = ""
    ) -> tuple[str, int]:
        """Log the goal, and have it worked on. Give the session, and how many events precede the run.

        A goal with the `key` of an earlier one in its session starts nothing. Raises `Blocked`.
        """
        assembly = RunBuilder(self.fleet.agent(agent), options)
        await self.fleet.check_is_no_others(assembly.session)
        if earlier := await self.earlier_start(assembly.session, key):
            return earlier
        return await self._enter(partial(assembly.enqueue, goal, key))

    async def start_exchange(
        self,
        chat: Conversation,
        message: Prompt,
        options: RunOptions,
        needs: ContextNeeds | None = None,
        *,
        key: str = "",
    ) -> tuple[str, int]:
        """`start_run` in a conversation, once its earlier messages have been answered."""
        if session := await chat.session():
            await self.fleet.check_is_no_others(session)
            if earlier := await self.earlier_start(session, key):
                return earlier
        return await self._enter(partial(enqueue_message, chat, message, options, needs, key))

    async def start_guest(self, name: str, session: str | None = None, *, key: str = "") -> tuple[str, int]:
        """`start_run` for a guest, which takes no goal."""
        (box, path), session = self.fleet.guests[name], session or new_session_id()
        await self.fleet.check_is_no_others(session)
        if earlier := await self.earlier_start(session, key):
            return earlier
        return await self._enter(partial(enqueue_guest, box, path, session, key or new_session_id()))

    async def earlier_start(self, session: str, key: str) -> tuple[str, int] | None:
        """What the start with this key gave, if there was one."""
        known = (await read_state(self.store, session)).run_keys if key else {}
        if key in known:
            return session, known[key]
        if (given := given_in(key)) and given in map(given_in, known):
            raise UsageError(f"The key {given!r} was used for another request. Give each its own.")
        return None

    async def nudge(self, session: str) -> None:
        """Have the session advanced soon. If that fails, the next sweep finds its work in the store."""
        with suppress(Exception):
            async with asyncio.timeout(_NUDGE_SECONDS):
                await self.submit(Job("advance", session))

    async def interrupt(self, session: str) -> None:
        """A run that waits in the queue ends now, and not when its turn comes."""
        info = await self.store.info(session)
        await self.store.post(session, ev.encode(Interrupt()))
        if info.status == "unfinished":
            await self.worker.perform(Job("advance", session))

    async def submit(self, job: Job, *, is_reminder: bool = False) -> None:
        self.sweeper.submitted[job] = time.monotonic()
        await self.dispatch.submit(job, is_reminder=is_reminder)

    def follow(
        self, session: str, after: int = 0, *, until_end: bool = True
    ) -> AsyncGenerator[Logged | StreamEvent | None, None]:
        """The session's events after that many, until no run is under way in it. Close it when done."""
        return self.worker.live.follow(self.store, session, after, until_end=until_end)

    async def result(self, session: str, after: int = 0) -> Result | None:
        """Wait for the end of the run that starts after that many events. None if the service stops first."""
        async with aclosing(self.follow(session, after)) as items:
            async for item in items:
                if isinstance(item, Logged) and item.ends_a_run:
                    state = await read_state(self.store, session, item.position)
                    if state.run.status not in ("suspended", "error") or not await self.store.read(
                        session, item.position, 1
                    ):
                        return result_of(state, session)
        return None

    async def _enter(self, log_start: Callable[[], Awaitable[Queued]]) -> Queued:
        self._entering += 1
        try:
            await self._check_room()
            # Shielded, so that a client that goes away does not leave it half done.
            queued = await asyncio.shield(log_start())
        finally:
            self._entering -= 1
        await self.nudge(queued.session)
        return queued

    async def _check_room(self) -> None:
        capacity = self.fleet.capacity
        ahead = self._entering - 1
        if await self.overview.unfinished_count() + ahead >= capacity.concurrency + capacity.queue:
            raise QueueFull(
                f"{capacity.concurrency} runs are under way and {capacity.queue} wait. Try again later."
            )


def supervisor_for(config: Config, store: str | None = None, *, is_worker: bool = False) -> Supervisor:
    """With `[temporal]`, only a worker's does jobs, and a server's hands them over."""
    if config.temporal is None:
        if is_worker:
            raise UsageError(
                f"A worker needs a [temporal] table in {config.path}. On one machine, use `stoic serve`."
            )
        return Supervisor(Fleet.configured(config, store))
    _require_temporal()
    from stoic.service.temporal import TemporalDispatch

    fleet = Fleet.configured(config, store)
    if str(fleet.store) == ":memory:":
        raise UsageError("Workers cannot share a store in memory. Give a postgresql:// URL.")
    if isinstance(fleet.store, SQLiteStore):
        logger.warning("The store is a SQLite file, so every worker and server must be on this machine.")
    return Supervisor(fleet, partial(TemporalDispatch, config, is_worker=is_worker))


async def check_temporal(config: Config) -> str:
    _require_temporal()
    from stoic.service.temporal import connect

    return f"it has the namespace {(await connect(config)).namespace!r}"


def _require_temporal() -> None:
    if not find_spec("temporalio"):
        raise missing_extra("cluster", "Temporal")
