"""Delivers the mail of a fleet's guests. A task starts a run of the guest or agent that it is for."""

from functools import partial
from typing import Protocol, Self

from msgspec import json

from stoic.agent.arguments import RunOptions
from stoic.kernel.errors import StoicError, StoreError
from stoic.runtime.quotas import OverQuota
from stoic.runtime.scheduler import Timer
from stoic.sandbox.box import grants_of
from stoic.service.dispatch import Job, QueueFull, logger
from stoic.service.fleet import Fleet
from stoic.storage.queues import Mailboxes, Task
from stoic.storage.scoped import own_name

_TASKS_A_SWEEP = 100


class _Supervisor(Protocol):
    fleet: Fleet

    def scoped(self, tenant: str | None, sender: str | None = None) -> Self: ...

    async def submit(self, job: Job) -> None: ...

    async def start_run(self, agent: str, goal: str, options: RunOptions, *, key: str) -> object: ...


class MailDelivery:
    """A source of timers, one for each delivery that can be made now."""

    def __init__(self, supervisor: _Supervisor) -> None:
        self._supervisor, self._fleet = supervisor, supervisor.fleet
        self._mailboxes = Mailboxes(self._fleet.store)
        self._of_others: dict[tuple[str | None, str | None], MailDelivery] = {}
        self._seen: dict[str, tuple[str, int] | None] = {}

    async def due(self, now: float) -> list[Timer]:
        """List the deliveries. A model agent takes tasks only from this fleet's own guests."""
        guests = [
            name for name, guest in self._fleet.guests.items() if "a2a" in grants_of(guest.box).capabilities
        ]
        if not guests:
            return []
        self._of_others = {
            owner: self._of_others.get(owner) or MailDelivery(self._supervisor.scoped(*owner))
            for owner in await self._mailboxes.owners()
            if any(owner)
        }
        every = [self, *self._of_others.values()]
        return [timer for each in every for timer in await each._deliveries(guests, now)]

    async def _deliveries(self, guests: list[str], now: float) -> list[Timer]:
        timers = []
        for name in guests:
            # Only when its mailbox has changed, or a guest that never reads it would run for ever.
            waiting = await self._mailboxes.next_waiting(name)
            if not waiting:
                self._seen[name] = None
            elif waiting != self._seen.get(name):
                timers.append(
                    Timer(
                        f"the mail of {own_name(self._fleet.store, name)!r}",
                        now,
                        partial(self._run_guest, name, waiting),
                    )
                )
        if self._fleet.agents:
            for agent, task in await self._mailboxes.between(guests, self._fleet.agents, _TASKS_A_SWEEP):
                timers.append(Timer(task.id, now, partial(self._run_agent, agent, task)))
        return timers

    async def _run_guest(self, name: str, waiting: tuple[str, int]) -> None:
        await self._supervisor.submit(Job("guest", name))
        self._seen[name] = waiting

    async def _run_agent(self, agent: str, task: Task) -> None:
        """The goal is logged under the task's id before the task is removed, so it is given exactly once."""
        try:
            await self._supervisor.start_run(agent, _goal_of(task), {"session": task.id}, key=task.id)
        except (StoreError, QueueFull, OverQuota):
            raise  # These pass, so the task stays in the mailbox.
        except StoicError as error:
            logger.error(
                "%s cannot take %s from %s, so it is set aside: %s", agent, task.id, task.sender, error
            )
            await self._mailboxes.give_up(task.id)
        else:
            await self._mailboxes.remove(task.id)


def _goal_of(task: Task) -> str:
    if task.payload is None or (isinstance(task.payload, str) and not task.payload.strip()):
        return f"{task.sender} has called on you, with no message."
    return task.payload if isinstance(task.payload, str) else json.encode(task.payload).decode()
