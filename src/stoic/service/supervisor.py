"""Keeps a fleet going: it queues runs, finds work in the store, and has a worker do it.

    start_run ──▶ the log ◀── sweep                 a request logs its goal, and a sweep finds what was missed
        │                       │
        └──▶ Dispatch ◀─────────┘                   both submit a job, which is only a hint to look
                └──▶ Worker.perform                 in this process, or on a cluster's worker

All that it must do is in the store, so any number of supervisors can share one.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from copy import copy
from functools import partial
from importlib.util import find_spec
from typing import Any, Self, Unpack

from msgspec import DecodeError, json

from stoic._util.secrets import redact
from stoic.agent.arguments import Prompt, RunOptions
from stoic.agent.builder import RunBuilder
from stoic.agent.conversation import Conversation, enqueue_message, sender_in
from stoic.agent.queued import make_goal, submit
from stoic.config.quotas import read_quotas
from stoic.config.schema import Config
from stoic.kernel import events as ev
from stoic.kernel.errors import Blocked, StoicError, StoreError, UsageError, missing_extra
from stoic.kernel.inbox import Interrupt, Signal
from stoic.kernel.keys import client_key
from stoic.kernel.limits import Limits
from stoic.kernel.messages import encodable
from stoic.kernel.result import Result
from stoic.kernel.state import State
from stoic.memory.conversations import ContextNeeds
from stoic.runtime.config import new_session_id
from stoic.runtime.follow import Follower
from stoic.runtime.log import read_state, when_free
from stoic.runtime.queue import Standing
from stoic.runtime.quotas import Enforcer
from stoic.runtime.scheduler import Scheduler, Timer
from stoic.runtime.session import Queued
from stoic.runtime.tenants import Whom
from stoic.sandbox.box import enqueue_guest
from stoic.service.admission import Admission
from stoic.service.dispatch import Dispatch, Job, LocalDispatch, QueueFull, logger
from stoic.service.fleet import Fleet
from stoic.service.mail import MailDelivery
from stoic.service.sweeper import SWEEP_SECONDS, Sweeper
from stoic.service.worker import Worker
from stoic.storage import SQLiteStore
from stoic.storage.overview import Overview
from stoic.storage.schedules import Firing, Schedule, Schedules
from stoic.storage.scoped import sender_of, tenant_of
from stoic.storage.store import SERVER_METHODS, require
from stoic.workflows.workflow import WorkflowRun

_NUDGE_SECONDS = 1
_IDLE_CHECK_SECONDS = 60
_LATE_SECONDS = 60
_MEASURE_SECONDS = 15


class Supervisor:
    """Runs a fleet from `start` to `drain`, or for as long as an `async with` lasts."""

    def __init__(self, fleet: Fleet, dispatch: Callable[[Worker], Dispatch] | None = None) -> None:
        require(fleet.store, SERVER_METHODS, "run a server")
        self.fleet, self.store = fleet, fleet.store
        self.worker, self.scheduler = Worker(fleet), Scheduler()
        self.follower = Follower(fleet.store, self.worker.live)
        self.dispatch = (
            dispatch(self.worker)
            if dispatch
            else LocalDispatch(self.worker.perform, fleet.capacity.concurrency)
        )
        self._overview, self._schedules = Overview(fleet.store), Schedules(fleet.store)
        self._sweeper = Sweeper(fleet, self.dispatch)
        self.admission = Admission(fleet.store)
        self._enforcer = Enforcer(fleet.store)
        self._started_at: float | None = None

    def scoped(self, tenant: str | None, sender: str | None = None) -> Self:
        """Give the supervisor of one tenant's sessions, or one sender's. It shares the queue and worker."""
        view = copy(self)
        view.fleet = self.fleet.scoped(tenant, sender)
        view.store, view.follower = view.fleet.store, Follower(view.fleet.store, self.worker.live)
        return view

    async def start(self) -> None:
        """Begin to take jobs and to look for work. A second call does nothing."""
        if self._started_at:
            return
        for schedule in self.fleet.schedules:
            await self._schedules.add(schedule)
        await self._overview.unfinished_count()  # This makes the indexes.
        self._enforcer.start(read_quotas(self.fleet.capacity.quotas))
        await self.dispatch.start()
        self._started_at = time.time()
        self.scheduler.repeat("work", self._sweeper.sweep, every=SWEEP_SECONDS)
        self.scheduler.watch("due runs", self._sweeper.due_runs, every=SWEEP_SECONDS)
        self.scheduler.watch("due schedules", self.due_schedules, every=SWEEP_SECONDS)
        self.scheduler.repeat("metrics", self.admission.measure, every=_MEASURE_SECONDS)
        mail = MailDelivery(self)
        self.scheduler.watch("mail", mail.due, every=SWEEP_SECONDS)
        self.scheduler.watch(
            "idle conversations",
            self._sweeper.idle_conversations,
            every=_IDLE_CHECK_SECONDS,
            delay=_IDLE_CHECK_SECONDS,
        )

    async def drain(self) -> None:
        """Pause every run after its present step, and end every stream."""
        self.worker.drain()
        await self.scheduler.aclose()
        await self.dispatch.drain(self.fleet.capacity.drain_seconds)
        self.worker.live.close()
        self._enforcer.stop()

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.drain()
        await self.fleet.aclose()

    async def start_run(self, agent: str, goal: Prompt, options: RunOptions, *, key: str = "") -> Queued:
        """Log the goal, and have it worked on. Raises `Blocked`, `QueueFull` or `OverQuota`.

        A goal with the `key` of an earlier one in its session starts nothing, and gives that one's place.
        """
        builder = RunBuilder(self.fleet.agent(agent), options)
        earlier, known = await self._look_up(builder.session, key)
        return earlier or await self._admit(partial(builder.enqueue, goal, key, known), builder.sender)

    async def queue_run(self, agent: str, goal: Prompt, options: RunOptions, *, key: str) -> Queued:
        """Do as `start_run` does, but queue the goal if its session is busy. The key has a client's part.

        For a goal that waits, `after` is how far the log has got. `wait_for_place` gives where it starts.
        """
        builder = RunBuilder(self.fleet.agent(agent), options)
        await self.fleet.check_is_no_others(builder.session)
        standing = await Standing.read(self.store, builder.session)

        async def enqueue() -> Queued:
            if not standing.has(key):
                if isinstance(queued := await make_goal(builder, goal, key), Result):
                    raise Blocked(queued.error)
                await submit(builder, queued, standing, partial(builder.enqueue, queued))
            state = await read_state(self.store, builder.session, known=standing.state)
            place = state.run_keys.get(key)
            return Queued(builder.session, state.position if place is None else place)

        return await (enqueue() if standing.has(key) else self._admit(enqueue, builder.sender))

    async def start_exchange(
        self,
        chat: Conversation,
        message: Prompt,
        options: RunOptions,
        needs: ContextNeeds | None = None,
        *,
        key: str = "",
    ) -> Queued:
        """Do as `start_run` does in a conversation, once its earlier messages have been answered."""
        session = await chat.session()
        earlier, state = await self._look_up(session, key) if session else (None, None)
        known = {session: state} if session and state else {}
        return earlier or await self._admit(
            partial(enqueue_message, chat, message, options, needs, key, known), sender_in(chat)
        )

    async def start_guest(
        self, name: str, session: str | None = None, *, key: str = "", **whom: Unpack[Whom]
    ) -> Queued:
        """Do as `start_run` does for a guest, which takes no goal."""
        (box, path), session = self.fleet.guests[name], session or new_session_id()
        earlier, _ = await self._look_up(session, key)
        return earlier or await self._admit(
            partial(enqueue_guest, box, path, session, key or new_session_id(), **whom), whom.get("sender")
        )

    async def start_workflow(
        self,
        name: str,
        arguments: dict[str, Any],
        session: str | None = None,
        limits: Limits | None = None,
        *,
        key: str = "",
        **whom: Unpack[Whom],
    ) -> Queued:
        """Do as `start_run` does for a workflow. A session with the same arguments starts nothing new."""
        run = WorkflowRun(self.fleet.workflows[name], session, limits=limits, **whom)
        earlier, _ = await self._look_up(run.session, key)
        # The same request may be logging its start at this moment.
        enqueue = partial(when_free, self.store, run.session, partial(run.enqueue, arguments, key), 2)
        return earlier or await self._admit(enqueue, whom.get("sender"))

    async def submit(self, job: Job) -> None:
        """Have the job done, and spare the next sweeps from submitting it too."""
        await self._sweeper.submit(self._own(job))

    async def nudge(self, session: str) -> None:
        """Have the session advanced soon. If that fails, the next sweep finds its work in the store."""
        with suppress(Exception):
            async with asyncio.timeout(_NUDGE_SECONDS):
                await self.submit(Job("advance", session))

    async def interrupt(self, session: str, run: str = "") -> None:
        """End the session's run. One that waits in the queue ends now, and not when its turn comes."""
        info = await self.store.info(session)
        await self.store.post(session, ev.encode(Interrupt(run=run)))
        # A workflow's code may take long to clean up, which is a worker's job.
        if info.status == "unfinished" and info.agent not in self.fleet.workflows:
            if (await Standing.read(self.store, session)).goals:
                return  # The job would go on to run those.
            await self.worker.perform(self._own(Job("advance", session)))

    async def due_schedules(self, now: float) -> list[Timer]:
        """List a timer for each of the fleet's due schedules, and remove those that it has dropped."""
        timers = []
        for schedule in await self._schedules.due(now):
            if self.fleet.has_dropped(schedule):
                # In a rolling deploy, a process with the other version may still fire it.
                if now - max(schedule.next_at, self._started_at or time.time()) > _LATE_SECONDS:
                    await self._schedules.remove(schedule.id)
            elif self.fleet.keeps(schedule):
                timers.append(
                    Timer(f"the schedule {schedule.id}", schedule.next_at, partial(self.fire, schedule))
                )
        return timers

    async def fire(self, schedule: Schedule) -> None:
        """Do what the schedule asks for at its `next_at`, and move it on to its following time.

        A prompt is logged before the move, under a key, so that it is given exactly once.
        """
        now = time.time()
        own = self.scoped(schedule.tenant, schedule.owner) if schedule.tenant or schedule.owner else self
        firing = Firing(schedule.next_at, "started")
        try:
            if schedule.missed == "skip" and now - schedule.next_at > _LATE_SECONDS:
                firing = Firing(schedule.next_at, "skipped")
            elif schedule.job == "run":
                firing = Firing(schedule.next_at, "started", await own._prompt(schedule))
        except (StoreError, QueueFull):
            raise  # These pass, so the schedule stays due.
        except StoicError as error:
            logger.error("The schedule %s could not fire: %s", schedule.id, error)
            firing = Firing(schedule.next_at, "failed", error=encodable(redact(str(error))))
        is_first = await self._schedules.move_on(schedule, now, firing)
        if is_first and schedule.job != "run" and firing.outcome == "started":
            await own.submit(Job(schedule.job, schedule.agent))

    def _own(self, job: Job) -> Job:
        sender = sender_of(self.store) if job.kind == "guest" else None
        tenant = tenant_of(self.store) or job.tenant
        return Job(job.kind, job.subject, job.session, tenant, sender or job.sender)

    async def _prompt(self, schedule: Schedule) -> str:
        """Give the schedule's prompt, and say which session got it."""
        key = f"schedule-{schedule.id}-{schedule.next_at:.0f}"
        session = schedule.session or key
        if schedule.agent in self.fleet.workflows:
            await self.start_workflow(schedule.agent, _arguments_of(schedule), session, key=key)
            return session
        agent = self.fleet.agent(schedule.agent)
        if schedule.sender:
            chat = agent.conversation(schedule.sender)
            return (await self.start_exchange(chat, schedule.prompt, {}, key=key)).session
        if not await self.store.sessions(id=session, agent=agent.name):
            await self.start_run(agent.name, schedule.prompt, {"session": session}, key=key)
        else:
            earlier, _ = await self._look_up(session, key)
            if not earlier:
                await self.admission.check_quotas(schedule.tenant, schedule.owner)
                await agent.signal(session, Signal("scheduled", schedule.prompt, key=key))
        return session

    async def _look_up(self, session: str, key: str) -> tuple[Queued | None, State | None]:
        """Find the start that had this key. Also give the state that was read, so that it is folded once."""
        await self.fleet.check_is_no_others(session)
        if not key:
            return None, None
        state = await read_state(self.store, session)
        if key in state.run_keys:
            return Queued(session, state.run_keys[key]), state
        if state.run_keys.has_client_key(key):
            raise UsageError(f"The key {client_key(key)!r} was used for another request. Give each its own.")
        return None, state

    async def _admit(self, enqueue: Callable[[], Awaitable[Queued]], sender: str | None) -> Queued:
        """Log a start if the queue and the quotas have room for it, and have it worked on."""
        payers = tenant_of(self.store), sender or sender_of(self.store)
        async with self.admission.entry(self.fleet.capacity, *payers):
            # Shielded, so that a client that goes away does not leave it half done.
            queued = await asyncio.shield(enqueue())
        await self.nudge(queued.session)
        return queued


def _arguments_of(schedule: Schedule) -> dict[str, Any]:
    try:
        return json.decode(schedule.prompt, type=dict)
    except DecodeError:
        raise UsageError(f"It has a prompt, but {schedule.agent} is now a workflow.") from None


def supervisor_for(config: Config, store: str | None = None, *, is_worker: bool = False) -> Supervisor:
    """Make the supervisor of a `stoic.toml`. With `[temporal]`, a server's leaves its jobs to workers."""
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
    """Connect to Temporal, and give `stoic doctor` a line about it."""
    _require_temporal()
    from stoic.service.temporal import connect

    return f"it has the namespace {(await connect(config)).namespace!r}"


def _require_temporal() -> None:
    if not find_spec("temporalio"):
        raise missing_extra("cluster", "Temporal")
