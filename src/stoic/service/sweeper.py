"""Looks through the store for work: cut-off runs, new letters, due schedules and mail."""

import asyncio
import time
from datetime import datetime
from typing import TYPE_CHECKING

from stoic._util.wording import describe
from stoic.agent.housekeeping import close_idle_conversations
from stoic.kernel.errors import StoicError, StoreError
from stoic.kernel.inbox import Signal
from stoic.sandbox.box import grants_of
from stoic.service.dispatch import Job, QueueFull, logger
from stoic.storage.mail import Mailboxes
from stoic.storage.schedules import Schedule

if TYPE_CHECKING:
    from stoic.service.supervisor import Supervisor

_SWEEP_SECONDS = 0.5
_REMINDER_SECONDS = 3
_IDLE_CHECK_SECONDS = 60
_LATE_SECONDS = 60


class Sweeper:
    def __init__(self, supervisor: "Supervisor") -> None:
        self.submitted: dict[Job, float] = {}
        self.failure = ""
        self._began = time.time()
        self._supervisor, self._fleet, self._store = supervisor, supervisor.fleet, supervisor.store
        self._mail_seen: dict[str, tuple[str, int] | None] = {}
        self._firing: dict[str, asyncio.Task[None]] = {}

    async def keep_sweeping(self) -> None:
        async with asyncio.TaskGroup() as self._tasks:
            self._tasks.create_task(self._keep_closing_conversations())
            while True:
                started = time.monotonic()
                try:
                    await self._sweep()
                    self.failure = ""
                except Exception as error:
                    if self.failure != (failure := describe(error)):
                        logger.error("The supervisor cannot look for work: %s", failure)
                    self.failure = failure
                # A long queue takes long to list, and must not take the time of the runs.
                await asyncio.sleep(min(10, _SWEEP_SECONDS + 5 * (time.monotonic() - started)))

    async def _sweep(self) -> None:
        now = time.monotonic()
        self.submitted = {job: at for job, at in self.submitted.items() if now - at < _REMINDER_SECONDS}
        for schedule in await self._supervisor.schedules.due(time.time()):
            if self._fleet.has_dropped(schedule):
                # In a rolling deploy, a process with the other version may still fire it.
                if time.time() - max(schedule.next_at, self._began) > _LATE_SECONDS:
                    await self._supervisor.schedules.remove(schedule.id)
            elif self._fleet.keeps(schedule) and schedule.id not in self._firing:
                self._firing[schedule.id] = self._tasks.create_task(self._fire(schedule))
        cut_off = await self._store.sessions(status="unfinished", parent=None)
        written_to = [
            await self._store.sessions(id=id) for id in await self._supervisor.overview.with_new_letters()
        ]
        for info in [*reversed(cut_off), *(info for each in written_to for info in each)]:
            job = Job("advance", info.id)
            if self._fleet.owns(info) and info.status != "running" and job not in self.submitted:
                await self._supervisor.submit(job, is_reminder=True)
        for name, guest in self._fleet.guests.items():
            if "a2a" in grants_of(guest.box).capabilities:
                await self._deliver_mail(name)

    async def _deliver_mail(self, name: str) -> None:
        """Only when the mailbox has changed, so that a guest that never reads it is not run for ever."""
        waiting = await Mailboxes(self._store).next_waiting(name)
        if waiting and waiting != self._mail_seen.get(name):
            await self._supervisor.submit(Job("guest", name))
        self._mail_seen[name] = waiting

    async def _fire(self, schedule: Schedule) -> None:
        """A prompt is logged before its schedule moves on, under a key, so that it is given exactly once."""
        now, schedules = time.time(), self._supervisor.schedules
        is_skipped = schedule.missed == "skip" and now - schedule.next_at > _LATE_SECONDS
        try:
            if schedule.job == "run" and not is_skipped:
                await self._prompt(schedule, key=f"schedule-{schedule.id}-{schedule.next_at:.0f}")
            if await schedules.move_on(schedule, now) and schedule.job != "run" and not is_skipped:
                await self._supervisor.submit(Job(schedule.job, schedule.agent))
        except Exception as error:
            logger.warning("The schedule %s will be tried again: %s", schedule.id, describe(error))
            await asyncio.sleep(_REMINDER_SECONDS)
        finally:
            del self._firing[schedule.id]

    async def _prompt(self, schedule: Schedule, key: str) -> None:
        agent, supervisor = self._fleet.agent(schedule.agent), self._supervisor
        session = schedule.session or key
        try:
            if schedule.sender:
                await supervisor.start_exchange(
                    agent.conversation(schedule.sender), schedule.prompt, {}, key=key
                )
            elif not await self._store.sessions(id=session, agent=agent.name):
                await supervisor.start_run(agent.name, schedule.prompt, {"session": session}, key=key)
            elif not await supervisor.earlier_start(session, key):
                await self._fleet.check_is_no_others(session)
                await agent.signal(session, Signal("scheduled", schedule.prompt, key=key))
        except (StoreError, QueueFull):
            raise
        except StoicError as error:
            logger.error("The schedule %s could not fire: %s", schedule.id, error)

    async def _keep_closing_conversations(self) -> None:
        while True:
            await asyncio.sleep(_IDLE_CHECK_SECONDS)
            for agent in self._fleet.agents.values():
                try:
                    await close_idle_conversations(agent, datetime.now())
                except Exception as error:
                    logger.warning("An idle conversation of %s stays open: %s", agent.name, describe(error))
