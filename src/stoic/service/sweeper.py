"""Looks through the store for work that nobody has submitted: cut-off and due runs, inbox messages."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import count

from stoic.agent.agent import Agent
from stoic.agent.housekeeping import close_conversation
from stoic.memory.conversations import Conversations
from stoic.runtime.scheduler import Timer
from stoic.service.dispatch import Dispatch, Job
from stoic.service.fleet import Fleet
from stoic.storage import SessionInfo
from stoic.storage.store import as_listed

SWEEP_SECONDS = 0.5

_REMINDER_SECONDS = 3
_WAKES_A_SWEEP = 1000


def _advance(info: SessionInfo) -> Job:
    return Job("advance", info.id, tenant=info.tenant or "")


def _in_turns(sessions: Iterable[SessionInfo]) -> list[SessionInfo]:
    """Put each tenant's first session before anyone's second, since submitting thousands takes a while."""
    places: defaultdict[str | None, count[int]] = defaultdict(count)
    return sorted(sessions, key=lambda info: next(places[info.tenant]))


class Sweeper:
    """Submits a job for each piece of the fleet's work, and again every few seconds while it stays undone."""

    def __init__(self, fleet: Fleet, dispatch: Dispatch) -> None:
        self._fleet, self._store, self._dispatch = fleet, fleet.store, dispatch
        self._submitted: dict[Job, float] = {}
        self._summarising = asyncio.Lock()
        self._due_for_others: dict[str, int] = {}

    async def submit(self, job: Job, *, is_reminder: bool = False) -> None:
        """Pass the job to the dispatch, and note when."""
        self._submitted[job] = time.monotonic()
        await self._dispatch.submit(job, is_reminder=is_reminder)

    async def sweep(self) -> None:
        """Look through the store once."""
        now = time.monotonic()
        self._submitted = {job: at for job, at in self._submitted.items() if now - at < _REMINDER_SECONDS}
        waiting = (await self._store.sessions(status="unfinished", parent=None))[::-1]
        for session in await self._store.unacknowledged():
            waiting += await self._store.sessions(id=session)
        for info in _in_turns(map(as_listed, waiting)):
            job = _advance(info)
            if info.status != "running" and job not in self._submitted and await self._fleet.tends(info):
                await self.submit(job, is_reminder=True)

    async def due_runs(self, now: float) -> list[Timer]:
        """List a timer for each run whose wake time comes before the next sweep."""
        timers = []
        for status in ("error", "suspended"):
            # In a shared store, another project's due runs stay on the list, and must not fill it.
            limit = _WAKES_A_SWEEP + self._due_for_others.get(status, 0)
            due = await self._store.due(status, self._fleet.wakeable, now + SWEEP_SECONDS, limit)
            ours = [(_advance(as_listed(info)), info.wake_at or 0) for info in due if self._fleet.owns(info)]
            self._due_for_others[status] = len(due) - len(ours)
            timers += [Timer(f"{job} at {at}", at, partial(self._wake, job)) for job, at in ours]
        return timers

    async def idle_conversations(self, now: float) -> list[Timer]:
        """List a timer for each conversation that has been quiet for longer than its `idle_seconds`."""
        tenants = await Conversations(self._store).tenants_with_idle(now)
        return [
            Timer(f"the idle conversation {session}", now, partial(self._close, agent, session))
            for fleet in [self._fleet, *map(self._fleet.scoped, tenants)]
            for agent in fleet.agents.values()
            for session in await Conversations(fleet.store).idle(agent.name, now)
        ]

    async def _wake(self, job: Job) -> None:
        await self.submit(job, is_reminder=True)
        await asyncio.sleep(_REMINDER_SECONDS)  # While it fires, the same timer is not set again.

    async def _close(self, agent: Agent, session: str) -> None:
        async with self._summarising:  # One at a time, since each calls the model outside the queue.
            # Its sender may have come back while it waited here.
            if await Conversations(agent.store).is_idle(agent.name, session):
                await close_conversation(agent, session, unless_busy=True)
