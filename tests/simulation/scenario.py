"""The people around the agents. One sets goals and wakes whatever stops, and the others meddle."""

import asyncio
import logging
import os
import random
import time
from contextlib import contextmanager
from contextvars import Context
from itertools import count, product
from traceback import format_exception

from stoic import Done, ProviderError, Signal, ToolResult
from stoic.agent import detached
from stoic.kernel.errors import NotPending, OutputError
from stoic.runtime import snapshots
from stoic.storage import StoreError, leases
from tests.simulation.clock import current_process
from tests.simulation.witness import ROOT, SECRET
from tests.simulation.world import WRITE_FAULTS, Process, World

_MOST_WAKES = 80
_START = 1_800_000_000


def simulate(seed, forced=None):
    """Give the seed's world as it ended. `world.loop.violation` says what broke, if anything did."""
    return play_out(World(seed, forced), Scenario)


def play_out(world, scenario):
    loop = world.loop
    with _seeded(world, world.seed):
        story = loop.create_task(scenario(world).play())
        story.add_done_callback(lambda _: loop.stop())
        loop.run_forever()
        if story.done() and story.exception():
            loop.fail("no stray errors", "".join(format_exception(story.exception())))
        _tear_down(world)
    return world


def runs_of(seed, *, sweep=False, simulate=simulate):
    """The seed's world. A sweep goes on to run it again with each fault at each of its writes."""
    yield (world := simulate(seed))
    for forced in product(range(1, world.writes + 1), WRITE_FAULTS) if sweep else ():
        yield simulate(seed, forced)


@contextmanager
def _seeded(world, seed):
    rng, loop = random.Random(f"ids {seed}"), world.loop
    stand_ins = [
        (time, "time", lambda: _START + loop.now + world.skew),
        (time, "time_ns", lambda: _START * 10**9 + round((loop.now + world.skew) * 1e9)),
        (os, "urandom", rng.randbytes),
        (random, "uniform", rng.uniform),
        (leases, "is_locked", world.is_alive),
        (detached, "Context", lambda: current_process.get().context.copy()),
        (logging.getLogger("stoic"), "disabled", True),
    ]
    if seed % 2 == 0:  # These sessions are short, so they would never get a snapshot.
        stand_ins += [(snapshots, name, 1) for name in ("SHORT_LOG", "FIRST_AT", "EVERY")]
    real = [(module, name, getattr(module, name)) for module, name, _ in stand_ins]
    for each in stand_ins:
        setattr(*each)
    try:
        yield
    finally:
        for each in real:
            setattr(*each)


def _tear_down(world):
    loop, length = world.loop, len(world.trace)
    while left := [task for task, _ in loop.tasks if not task.done()]:
        for process in list(world.processes.values()):
            process.crash()
        for task in left:
            task.cancel()
        asyncio.gather(*left, return_exceptions=True).add_done_callback(lambda _: loop.stop())
        loop.run_forever()
    del world.trace[length:]
    loop.close()


class Scenario:
    MEDDLING = ("signal", "urgent signal", "interrupt", "settle", "rival", "cancel", "crash", "freeze")

    def __init__(self, world):
        self._world, self._witness, self._fail = world, world.witness, world.loop.fail
        self._errands, self._last_listed = [], []
        self._signals, self._people = 0, count(1)
        world.meddle = lambda process: self._errands.append(
            world.loop.create_task(self._meddle(process), context=Context())
        )

    async def play(self):
        world = self._world
        await self._set_goals()
        world.faults_left = world.turns_left = 0
        await self._wait_for_errands()
        await self._see_through(None)
        for number in range(50):  # A signal waits for the next run, which a limit can end before it asks.
            if self._witness.unheard_signals():
                await self._see_through(f"Any news, {number}?")
        await self._wait_for_errands()
        await asyncio.sleep(30)  # A process that has just thawed may wait 20 seconds for a silent model.
        self._witness.finish()
        self._check_nothing_is_left()

    async def _set_goals(self):
        goals = self._world.plan.goals
        for number in range(1, goals + 1):
            await self._see_through(f"Goal {number}.", may_give_up=number < goals)

    async def _wait_for_errands(self):
        while waiting := [task for task in self._errands if not task.done()]:
            await asyncio.wait(waiting)
        for process in list(self._world.processes.values()):  # A started run is nobody's errand.
            while process.is_frozen:
                await self._world.pause()

    def _check_nothing_is_left(self):
        for task, process in self._world.loop.tasks[1:]:
            if process and not process.is_alive:
                task._log_traceback = False
            elif not task.done():
                self._fail("nothing is left", f"{task.get_coro().__qualname__} still runs")
            elif task._log_traceback:
                self._fail("no stray errors", f"{task.get_coro().__qualname__}: {task.exception()!r}")
        for process in self._world.processes.values():
            if process.is_alive and process.store._leases.held:
                self._fail("nothing is left", f"{process.name} holds a lease")

    def _process(self):
        world = self._world
        able = [each for each in world.processes.values() if each.is_alive and not each.is_frozen]
        return world.pick(able) if able and world.rng.random() < 0.8 else Process(world)

    async def _see_through(self, goal, *, may_give_up=False):
        world, root = self._world, self._witness.sessions[ROOT].state
        for _ in range(_MOST_WAKES):
            has_begun = goal is None or goal in root.goals[-1:]
            if has_begun and (not root.unfinished or (may_give_up and world.rng.random() < 0.3)):
                return
            if root.pending and (has_begun or not self._comes_before_a_decision()):
                if world.rng.random() < 0.4:
                    self._errands.append(self._start_rival(self._settle, world.pick((0, 0, 0.1, 1, 3))))
                await self._attend(self._settle)
                if has_begun and may_give_up and world.rng.random() < 0.3:
                    return  # The next goal comes before any wake.
            if not await self._attend(self._run, None if has_begun else goal):
                await asyncio.sleep(world.pick((0, 0.1, 1, 3, 3)))
        self._fail("progress", f"{_MOST_WAKES} wakes did not finish the run")

    def _comes_before_a_decision(self):
        """Say whether a new goal comes before anyone has looked at the calls that wait."""
        return False

    def _options(self, goal):
        return {"session": ROOT}

    def _start_rival(self, *errand):
        self._world.note("two deciders")
        return self._world.loop.create_task(self._attend(*errand), context=Context())

    async def _attend(self, errand, *arguments):
        """Wait until the errand ends or its process stops, and say whether it went well."""
        process, news = self._process(), self._world.news
        task = process.start(self._guarded(errand, process, *arguments))
        task.add_done_callback(lambda _: news.set(), context=Context())
        self._errands.append(task)
        while not task.done() and process.is_alive and not process.is_frozen:
            news.clear()
            await news.wait()
        return task.done() and not task.cancelled() and task.result()

    async def _guarded(self, errand, process, *arguments):
        try:
            await errand(process, *arguments)
        except Exception as error:
            if not process.is_alive:
                return False
            self._world.note(type(error).__name__, str(error))
            if not self._is_expected(error):
                self._fail("no stray errors", f"{error!r} from {error.__cause__!r}")
            if SECRET in str(error):
                self._fail("no secrets", f"an error shows the key: {error}")
            return False
        return True

    def _is_expected(self, error):
        return isinstance(error, ProviderError | StoreError | OutputError)

    async def _run(self, process, goal):
        agent, world = process.agent, self._world
        world.note("run" if goal else "wake")
        process.run = asyncio.current_task()
        if world.rng.random() < 0.7:
            self._witness.run_ended(
                await (agent.run(goal, **self._options(goal)) if goal else agent.wake(ROOT))
            )
            return
        stream = agent.stream(goal, **self._options(goal)) if goal else agent.wake_stream(ROOT)
        try:
            await self._watch(process, stream)
        finally:
            await stream.aclose()

    async def _watch(self, process, stream):
        world, event = self._world, None
        async for event in stream:
            process.stop_if_dead()
            if isinstance(event, ToolResult):
                self._witness.result_shown(event.call_id, "a stream")
            elif isinstance(event, Done):
                self._witness.run_ended(event.result)
            if world.is_due(world.plan.meddling / 4):
                return world.note("stream left")
            if world.rng.random() < 0.1:
                await world.pause()
        if not isinstance(event, Done):
            self._fail("a stream ends with Done", repr(event))
        return None

    async def _settle(self, process, seconds_of_thought=0):
        agent, world = process.agent, self._world
        waiting = await agent.pending(ROOT)
        stale, self._last_listed = self._last_listed if world.rng.random() < 0.5 else [], waiting
        await asyncio.sleep(seconds_of_thought)
        for pending in (*stale, *waiting):  # Some people reply to a list that is out of date.
            if world.rng.random() < 0.2:
                continue
            verdict, value = world.choose_for(pending)
            world.note(verdict, pending.id)
            by = f"person {next(self._people)}"
            try:
                if verdict == "approve":
                    await agent.approve(pending.session, pending.id, arguments=value, by=by)
                elif verdict == "deny":
                    await agent.deny(ROOT, pending.id, by=by)
                else:
                    await agent.answer(ROOT, pending.id, value, by=by)
            except NotPending:
                world.note("too late", pending.id)
            else:
                self._witness.decisions.accepted(pending, verdict, by)

    async def _signal(self, process, priority):
        self._signals += 1
        signal = Signal("news", self._signals, priority, key=str(self._signals))
        for _ in range(self._world.pick((1, 1, 2))):
            await process.agent.signal(ROOT, signal)
            self._witness.signals_sent.append(signal.text)

    async def _interrupt(self, process):
        await process.agent.interrupt(ROOT)

    async def _meddle(self, victim):
        world = self._world
        await world.pause()
        world.note(act := world.pick(self.MEDDLING), victim.name)
        await self._do(act, victim)

    async def _do(self, act, victim):
        if act == "crash":
            victim.crash()
        elif act == "freeze":
            if victim.is_alive and not victim.is_frozen:
                victim.freeze()
        elif act == "cancel":
            if victim.run:
                victim.run.cancel()
        elif act == "rival":
            await self._attend(self._run, None)
        elif act.endswith("signal"):
            await self._attend(self._signal, 10 if act == "urgent signal" else 0)
        else:
            await self._attend(self._settle if act == "settle" else self._interrupt)
