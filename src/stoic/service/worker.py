"""Does one job."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from stoic.agent.agent import Agent
from stoic.agent.builder import RunBuilder
from stoic.kernel import events as ev
from stoic.kernel.errors import SessionBusy, StoicError, StoreError
from stoic.kernel.state import State
from stoic.kernel.stream import StreamEvent
from stoic.runtime.config import new_session_id
from stoic.runtime.log import read_state
from stoic.runtime.session import abandon
from stoic.runtime.stream import EventSink
from stoic.sandbox.box import launch
from stoic.sandbox.runner import close_cut_off, is_queued
from stoic.service.dispatch import Job, logger
from stoic.service.fleet import Fleet
from stoic.service.follow import Live
from stoic.storage import SessionInfo
from stoic.storage.overview import Overview

MOST_IDLE_WAKES = 8
_FREE_WAKES = 3
_ON_SIGNALS = "Signals have arrived. Act on them if that is needed."


class Worker:
    def __init__(self, fleet: Fleet) -> None:
        self.live = Live()
        self.is_draining = False
        """Runs then pause before their next step, so that no tool is cut short."""
        self._fleet, self._store, self._overview = fleet, fleet.store, Overview(fleet.store)

    async def perform(self, job: Job) -> None:
        with suppress(SessionBusy, _Paused):
            if job.kind == "guest":
                await self._run_guest(job)
            elif job.kind == "dream":
                if error := (await self._fleet.agent(job.subject).dream()).error:
                    logger.warning("The dream of %s had no model: %s", job.subject, error)
            else:
                await self._advance(job.subject, is_retry=job.kind == "retry")

    async def _run_guest(self, job: Job) -> None:
        box, path = self._fleet.guests[job.subject]
        if not (job.session and await self._store.sessions(id=job.session)):
            await launch(box, path, job.session or new_session_id(), EventSink())

    async def _advance(self, session: str, *, is_retry: bool) -> None:
        letters = await self._overview.new_letters(session)
        for info in await self._store.sessions(id=session):
            if info.status == "running" or not self._fleet.owns(info):
                return
            if info.agent in self._fleet.guests:
                await self._start_or_close(info)
            elif not info.parent:
                await self._go_on(self._fleet.agents[info.agent], info, is_retry)
        await self._overview.mark_old(letters)

    async def _start_or_close(self, info: SessionInfo) -> None:
        if not is_queued(await read_state(self._store, info.id)):
            return await close_cut_off(self._store, info)
        if self.is_draining:
            raise _Paused
        box, path = self._fleet.guests[info.agent]
        async with self._ending_on_failure(info):
            await launch(box, path, info.id, EventSink(), queued=True)
        return None

    async def _go_on(self, agent: Agent, info: SessionInfo, is_retry: bool) -> None:
        state = await read_state(self._store, info.id)
        logged, unread = state.position, await self._store.inbox(info.id, state.received)
        if state.running and not self._may_wake_now(state):
            if state.run.idle_wakes < MOST_IDLE_WAKES:
                raise _Paused
            return await abandon(
                self._store, info, f"It was cut off {MOST_IDLE_WAKES} times without getting further."
            )
        # A run that has started since the log was read hears the signals. A new goal would abort it.
        assembly = RunBuilder(agent, {"session": info.id}, reuse_if=lambda run: run.goal_handle > logged)
        sink = _Broadcast(self, info.id)
        async with self._ending_on_failure(info):
            if state.unfinished and (state.run.status != "error" or unread or is_retry):
                await assembly.wake(sink, known=state)
            elif unread and _has_signals(state, unread):
                await assembly.run(_ON_SIGNALS, sink)
        return None

    @asynccontextmanager
    async def _ending_on_failure(self, info: SessionInfo) -> AsyncIterator[None]:
        try:
            yield
        except StoreError:
            raise
        except StoicError as error:
            logger.warning("Session %s failed: %s", info.id, error)
            await abandon(self._store, info, str(error))  # It may have failed before it could log that.

    def _may_wake_now(self, state: State) -> bool:
        wakes = state.run.idle_wakes
        rest = 0 if wakes < _FREE_WAKES else 2 ** (wakes - _FREE_WAKES + 1)
        return wakes < MOST_IDLE_WAKES and (not rest or time.time() >= state.at / 1000 + rest)


def _has_signals(state: State, unread: list[bytes]) -> bool:
    """Fold the unread messages into the state, and say whether the model then has signals to hear."""
    for message in unread:
        state.apply(ev.Received(ev.decode_message(message)))
    return bool(state.signals)


class _Paused(asyncio.CancelledError):
    """The run is left as a crash leaves it, to be woken later."""


class _Broadcast(EventSink):
    def __init__(self, worker: Worker, session: str) -> None:
        self._worker, self.session = worker, session

    def emit(self, event: StreamEvent) -> None:
        self._worker.live.publish(self.session, self.state.position if self.state else 0, event)

    async def caught_up(self) -> None:
        if self._worker.is_draining:
            raise _Paused
