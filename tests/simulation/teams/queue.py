"""Goals that are sent with `agent.start`, close together, by senders who repeat a request that fails."""

import asyncio
from contextvars import Context

from stoic import Done, StoicError, ToolResult
from stoic.kernel import events as ev
from stoic.runtime.queue import GoalsWait
from tests.simulation.scenario import Scenario
from tests.simulation.witness import ROOT

_MOST_TRIES = 80


class Goals:
    """Holds what senders were told against the runs that the log starts."""

    def __init__(self, world):
        self._fail = world.loop.fail
        self._started, self._accepted, self._behind = [], [], {}
        self.withdrawn, self.errors = set(), set()

    @property
    def waiting(self):
        return [each for each in self._accepted if each not in self._started and each not in self.withdrawn]

    def sent(self, goal):
        self._behind.setdefault(goal, list(self._accepted))

    def accepted(self, goal):
        self._accepted.append(goal)

    def logged(self, event):
        if isinstance(event, ev.RunEnded) and event.status == "error":
            self.errors.add(event.error)
        if not (isinstance(event, ev.RunStarted) and event.goal in self._behind):
            return
        if event.goal in self._started:
            self._fail("goals run once, in order", f"{event.goal!r} started twice")
        if ahead := [each for each in self.waiting if each in self._behind[event.goal]]:
            self._fail("goals run once, in order", f"{event.goal!r} started before {ahead}")
        self._started.append(event.goal)


class QueueScenario(Scenario):
    async def _set_goals(self):
        world, goals, senders = self._world, self._witness.goals, []
        for number in range(1, world.plan.goals + 2):
            senders.append(world.loop.create_task(self._send(f"Goal {number}."), context=Context()))
            await asyncio.sleep(world.pick((0, 0.1, 1, 1, 3)))
        await asyncio.wait(senders)
        for _ in range(_MOST_TRIES):
            if not goals.waiting:
                return
            if self._witness.sessions[ROOT].state.pending and world.rng.random() < 0.3:
                await self._attend(self._settle)
            await (self._attend(self._resume) if world.rng.random() < 0.7 else self._attend(self._run, None))
            await asyncio.sleep(world.pick((0.1, 1, 3)))
        self._fail("goals run once, in order", f"{goals.waiting} never started")

    async def _run(self, process, goal):
        try:
            await super()._run(process, goal)
        except GoalsWait:  # Its sender may have died before it could withdraw one.
            await super()._run(process, None)

    def _is_expected(self, error):
        """Of an error that ended a run in another process, the log has only the message."""
        is_logged = type(error) is StoicError and str(error) in self._witness.goals.errors
        return is_logged or super()._is_expected(error)

    async def _send(self, goal):
        self._witness.goals.sent(goal)
        for _ in range(_MOST_TRIES):
            if await self._attend(self._start, goal):
                return
            await asyncio.sleep(self._world.pick((0, 0.1, 1, 3)))
        self._fail("progress", f"{goal!r} was never accepted")

    async def _start(self, process, goal):
        self._world.note("start", goal)
        run = await process.agent.start(goal, key=goal, **self._options(goal))
        process.stop_if_dead()
        self._witness.goals.accepted(goal)
        if reader := self._world.pick((None, self._read, self._read, self._read, self._withdraw)):
            self._errands.append(process.start(self._guarded(reader, process, run)))

    async def _read(self, process, run):
        events = run.events()
        try:
            async for event in events:
                process.stop_if_dead()
                if isinstance(event, ToolResult):
                    self._witness.result_shown(event.call_id, "a handle")
                elif isinstance(event, Done) and run.id not in self._witness.goals.withdrawn:
                    self._witness.run_ended(event.result)
                if self._world.rng.random() < 0.1:
                    return self._world.note("reader left")
        finally:
            await events.aclose()
        return None

    async def _withdraw(self, process, run):
        await self._world.pause()
        self._world.note("withdrawn", run.id)
        self._witness.goals.withdrawn.add(run.id)
        await run.interrupt()

    async def _resume(self, process):
        self._world.note("resume")
        await (process.agent.resume_all() if self._world.pick((True, False)) else process.agent.resume(ROOT))
