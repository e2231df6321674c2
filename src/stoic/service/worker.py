"""Does one job: it takes a session's run as far as it can go, runs a guest, or has an agent dream."""

import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from copy import copy
from weakref import WeakSet

from stoic.agent.builder import RunBuilder
from stoic.agent.queued import Lacking, take_turn
from stoic.kernel import events as ev
from stoic.kernel.errors import LeaseLost, SessionBusy, SessionNotFound, StoicError, StoreError
from stoic.kernel.runs import Run
from stoic.kernel.state import State
from stoic.runtime.calls import RunPaused
from stoic.runtime.config import new_session_id
from stoic.runtime.deps import DepsFailed
from stoic.runtime.follow import Broadcast, Live
from stoic.runtime.log import read_state
from stoic.runtime.queue import Standing
from stoic.runtime.run import Goal, Plugin, RunContext
from stoic.runtime.session import MOST_IDLE_WAKES, abandon, abandon_if_hopeless
from stoic.runtime.stream import EventSink
from stoic.sandbox.box import launch
from stoic.sandbox.runner import close_cut_off, is_queued
from stoic.service.dispatch import Job, logger
from stoic.service.fleet import Fleet
from stoic.service.outages import RetryLater
from stoic.storage import SessionInfo
from stoic.storage.store import count_letters
from stoic.workflows.workflow import WorkflowRun

ON_SIGNALS = "Signals have arrived. Act on them if that is needed."

_FREE_WAKES = 3


class Worker:
    """Does a fleet's jobs in this process. A job that finds nothing to do is harmless."""

    def __init__(self, fleet: Fleet) -> None:
        self.live = Live()
        self.store_failed_at = -math.inf
        """This is when the store last failed a job or a request, by `time.monotonic`."""
        self._workflows = _WorkflowRuns()
        self._fleet, self._store = fleet, fleet.store
        self._under_way: dict[Broadcast, State] = {}

    @property
    def is_draining(self) -> bool:
        """Say whether runs stop before their next step."""
        return self.live.is_draining

    @property
    def is_retrying(self) -> bool:
        """Say whether a run here has been woken after an outage, and has had no reply yet."""
        return any(state.last_run and state.run.retries for state in self._under_way.values())

    def note_failure(self, error: Exception) -> None:
        """Keep the time of an error, if it is a fault of the store itself."""
        if isinstance(error, StoreError) and not isinstance(error, SessionBusy | SessionNotFound | LeaseLost):
            self.store_failed_at = time.monotonic()

    def drain(self) -> None:
        """Have every run stop before its next step. A workflow in a short wait stops now."""
        self.live.is_draining = True
        for run in self._workflows.under_way:
            run.on_news()

    async def perform(self, job: Job) -> None:
        """Do the job, unless someone else holds its session."""
        try:
            with suppress(SessionBusy, RunPaused):
                await self._for(job)._perform(job)
        except StoreError as error:
            self.note_failure(error)
            raise

    def _for(self, job: Job) -> "Worker":
        """Give the worker as it is on the part of the store that the job is for."""
        if not (job.tenant or job.sender):
            return self
        view = copy(self)
        view._fleet = self._fleet.scoped(job.tenant or None, job.sender or None)
        view._store, view.live = view._fleet.store, self.live.of(view._fleet.store)
        return view

    async def _perform(self, job: Job) -> None:
        if job.kind == "guest":
            box, path = self._fleet.guests[job.subject]
            if not (job.session and await self._store.sessions(id=job.session)):
                await launch(box, path, job.session or new_session_id(), EventSink())
        elif job.kind == "dream":
            if error := (await self._fleet.agent(job.subject).dream()).error:
                logger.warning("The dream of %s had no model: %s", job.subject, error)
        else:
            await self._advance(job.subject, is_retry=job.kind == "retry")

    async def _advance(self, session: str, *, is_retry: bool) -> None:
        """The inbox's messages stop counting as new only once this has got to its end."""
        posted = await count_letters(self._store, session)
        for info in await self._store.sessions(id=session):
            if info.status == "running" or not await self._fleet.tends(info):
                return
            if info.parent:
                break  # It goes on when the topmost session does.
            if info.agent in self._fleet.guests:
                await self._advance_guest(info)
            else:
                state = await read_state(self._store, session)
                if _is_backing_off(state):
                    return
                if await abandon_if_hopeless(self._store, info, state):
                    await self._advance_queue(info, state)
                elif info.agent in self._fleet.workflows:
                    await self._advance_workflow(info, state, is_retry)
                else:
                    await self._advance_agent(info, state, is_retry)
                    await self._advance_queue(info, state)
                posted = max(posted, state.received)  # A run posts its own decisions, and has acted on them.
        if posted:
            await self._store.acknowledge(session, posted)

    async def _advance_guest(self, info: SessionInfo) -> None:
        """A guest that was cut off cannot go on, so only a queued one is run."""
        if not is_queued(await read_state(self._store, info.id)):
            await close_cut_off(self._store, info)
        elif self.is_draining:
            raise RunPaused
        else:
            box, path = self._fleet.guests[info.agent]
            async with self._ending_on_failure(info):
                await launch(box, path, info.id, EventSink(), queued=True)

    async def _advance_workflow(self, info: SessionInfo, state: State, is_retry: bool) -> None:
        """One that has failed is woken by a message or a request, and one out of budget by a request."""
        was_asked = is_retry or bool(await self._store.inbox(info.id, state.received))
        may_have_more = is_retry and state.last_run and state.run.is_out_of_budget
        if may_have_more or (state.unfinished and (was_asked or _goes_on_unasked(state.run))):
            plugins = [self._workflows, RetryLater(self._fleet.capacity.retry_seconds)]
            run = WorkflowRun(self._fleet.workflows[info.agent], info.id, plugins=plugins)
            async with self._ending_on_failure(info, was_asked=was_asked):
                await self._wake(run, Broadcast(self.live, info.id), state)

    async def _advance_agent(self, info: SessionInfo, state: State, is_retry: bool) -> None:
        logged, standing = state.position, await Standing.at(self._store, info.id, state)
        # A run that has started since the log was read hears the signals. A new goal would abort it.
        builder = RunBuilder(
            self._fleet.agents[info.agent],
            {"session": info.id},
            plugins=[RetryLater(self._fleet.capacity.retry_seconds)],
            reuse_if=lambda run: run.goal_handle > logged,
        )
        sink = Broadcast(self.live, info.id)
        async with self._ending_on_failure(info):
            if state.unfinished and (standing.has_news or is_retry or _goes_on_unasked(state.run)):
                await self._wake(builder, sink, state)
            elif standing.unread and not standing.goals:  # A queued goal's run hears the signals.
                for message in standing.unread:
                    state.apply(ev.Received(message))
                if state.signals:
                    await builder.run(ON_SIGNALS, sink)

    async def _advance_queue(self, info: SessionInfo, state: State) -> None:
        """Run the goals that wait. If that is cut short, their messages stay new, and a sweep finds them."""
        goes_on = bool((await Standing.at(self._store, info.id, state)).goals)
        while goes_on:
            standing = await Standing.read(self._store, info.id)
            if self.is_draining or standing.state.running or standing.has_news:
                raise SessionBusy
            plugins = [RetryLater(self._fleet.capacity.retry_seconds)]
            builder = RunBuilder(self._fleet.agents[info.agent], {"session": info.id}, plugins=plugins)
            async with self._ending_on_failure(info):
                goes_on = await take_turn(builder, standing, Broadcast(self.live, info.id))

    async def _wake(self, run: RunBuilder | WorkflowRun, sink: Broadcast, state: State) -> None:
        self._under_way[sink] = state
        try:
            await run.wake(sink, state)
        finally:
            del self._under_way[sink]

    @asynccontextmanager
    async def _ending_on_failure(self, info: SessionInfo, *, was_asked: bool = False) -> AsyncIterator[None]:
        try:
            yield
        except Lacking as error:
            if error.__cause__:
                logger.warning("%s", error)
            raise
        except StoreError:
            raise
        except StoicError as error:
            logger.warning("Session %s failed: %s", info.id, error)
            is_logged = error.session == info.id and await self._store.sessions(id=info.id, status="error")
            if not is_logged:
                await abandon(
                    self._store, info, str(error), was_asked=was_asked or isinstance(error, DepsFailed)
                )


def _goes_on_unasked(run: Run) -> bool:
    """A run with a wake time waits for it. Of the others, only one that failed waits to be asked."""
    return run.is_due(time.time()) if run.wake_at else run.status != "error"


def _is_backing_off(state: State) -> bool:
    """A run that keeps being cut off rests for 2, 4, 8... seconds before its next wake."""
    if not (state.running and _FREE_WAKES <= state.run.idle_wakes < MOST_IDLE_WAKES):
        return False
    seconds: int = 2 ** (state.run.idle_wakes - _FREE_WAKES + 1)
    return time.time() < state.at / 1000 + seconds


class _WorkflowRuns(Plugin):
    """Keeps the workflows that this process runs, so that a drain can reach those that wait."""

    def __init__(self) -> None:
        self.under_way: WeakSet[RunContext] = WeakSet()

    async def prepare(self, run: RunContext, goal: Goal | None) -> None:
        self.under_way.add(run)
