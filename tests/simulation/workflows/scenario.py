"""The people around a generated workflow. It is woken only when a supervisor would have cause to."""

import asyncio
import time
from dataclasses import dataclass
from functools import cached_property

from stoic import Limits, Signal, StoicError, workflow
from stoic.kernel import events as ev
from stoic.kernel.errors import SessionNotFound
from stoic.workflows.replay import CodeChanged
from tests.simulation.clock import current_process
from tests.simulation.model import PROVIDERS
from tests.simulation.scenario import Scenario, play_out
from tests.simulation.witness import ROOT
from tests.simulation.workflows import programs
from tests.simulation.workflows.steps import RULES
from tests.simulation.workflows.witness import WorkflowWitness
from tests.simulation.world import World

_MOST_WAKES = 200


def simulate(seed, forced=None):
    return play_out(WorkflowWorld(seed, forced), WorkflowScenario)


@dataclass(frozen=True)
class Plan:
    program: programs.Node
    wires: list
    limits: Limits
    settles_on_the_spot: bool
    write_faults: float
    provider_faults: float
    meddling: float
    tools = ("look", "charge", "send", "confirm", "wipe")
    window = 100_000

    @classmethod
    def drawn(cls, rng):
        return cls(
            program=programs.drawn(rng),
            wires=[rng.choice(sorted(PROVIDERS))],
            limits=Limits(**rng.choice(({},) * 10 + ({"seconds": 2}, {"tokens": 500}))),
            settles_on_the_spot=rng.random() < 0.3,
            write_faults=rng.choice((0, 0.05, 0.15)),
            provider_faults=rng.choice((0, 0.1, 0.4)),
            meddling=rng.choice((0, 0.05, 0.2)),
        )

    @cached_property
    def nodes(self):
        return {node.label: node for node in self.program.walk()}


async def _on_suspend(pending):
    process = current_process.get()
    await process.world.pause()
    process.stop_if_dead()
    if process.world.pick((True, False)):
        return None
    verdict, value = process.world.choose_for(pending)
    return {"approve": value or True, "deny": False, "answer": value}[verdict]


class WorkflowWorld(World):
    COMMAND = f"{World.COMMAND} --workflows"
    Plan, Witness = Plan, WorkflowWitness

    def agent_in(self, process):
        on_suspend = _on_suspend if self.plan.settles_on_the_spot else None
        options = {"governance": RULES, "limits": self.plan.limits, "on_suspend": on_suspend}
        made = workflow(store=process.store, **options)(programs.generated)
        made._definition.signature = programs.WORKFLOW._definition.signature  # It costs more than a run.
        return made

    def choose_for(self, pending):
        if "amount" in pending.arguments:
            return super().choose_for(pending)
        if self.rng.random() < 0.25:
            return "deny", None
        if pending.kind == "question":
            return "answer", self.rng.randrange(100)
        self.witness.approved.add(pending.arguments["label"])
        return "approve", None

    def unread(self):
        rows = self.db.execute("SELECT data FROM inbox WHERE session = ? ORDER BY rowid", (ROOT,)).fetchall()
        return [ev.decode_message(data) for (data,) in rows[self.witness.sessions[ROOT].state.received :]]


class WorkflowScenario(Scenario):
    MEDDLING = ("signal", "signal", "interrupt", "settle", "rival", "cancel", "crash", "freeze", "clock jump")

    def __init__(self, world):
        super().__init__(world)
        self._root = self._witness.sessions[ROOT].state
        self._has_failed = False
        """The code itself raised, so another wake would only raise again."""

    async def play(self):
        world = self._world
        for _ in range(world.pick((0, 0, 1, 2))):
            await self._attend(self._signal, 0)
        await self._see_through()
        world.faults_left = 0
        await self._wait_for_errands()
        self._has_failed = False
        await self._see_through()
        await asyncio.sleep(10)
        self._witness.finish()
        self._check_nothing_is_left()

    async def _see_through(self):
        world, root = self._world, self._root
        for _ in range(_MOST_WAKES):
            may_go_on = root.unfinished or not root.last_run or root.run.is_out_of_budget
            if not may_go_on or (self._has_failed and root.last_run and root.run.status == "error"):
                return
            is_parked = root.last_run and root.run.status == "suspended"
            if is_parked and not (root.run.is_due(time.time()) or world.unread()):
                await self._give_cause()
            elif not await self._attend(self._run, None):
                await asyncio.sleep(world.pick((0, 0.1, 1, 3, 3)))
        self._fail("progress", f"{_MOST_WAKES} wakes did not finish the run")

    async def _give_cause(self):
        """Do one of the things that the log says the run waits for."""
        world, run = self._world, self._root.run
        causes = [*run.awaited_signals, *["time"] * bool(run.wake_at), *["person"] * bool(self._root.pending)]
        if world.is_due(world.plan.meddling):
            await self._do(world.pick(("interrupt", "signal", "clock jump")), None)
        elif (cause := world.pick(causes)) == "time":
            await asyncio.sleep(run.wake_at / 1000 - time.time() + world.pick((0.001, 0.001, 30)))
        elif cause == "person":
            await self._attend(self._settle)
        else:
            await self._attend(self._signal, 0, cause)

    async def _guarded(self, errand, process, *arguments):
        async def checked(*arguments):
            try:
                await errand(*arguments)
            except SessionNotFound:
                pass
            except CodeChanged as error:
                self._fail("unchanged code fits its log", error)
            except StoicError as error:
                if not (process.is_alive and self._witness.is_raised_by_code(error)):
                    raise
                self._has_failed = True

        return await super()._guarded(checked, process, *arguments)

    async def _run(self, process, goal):
        flow, world = process.agent, self._world
        world.note("run")
        process.run = asyncio.current_task()
        if self._root.last_run and self._root.run.is_out_of_budget:
            world.note("raise the budget")
            more = Limits(tokens=self._root.run.limits.tokens + world.pick((300, 3000)))
            self._witness.run_ended(await flow.wake(ROOT, limits=more))
            return
        if world.rng.random() < 0.8:
            is_wake = self._root.last_run and world.pick((True, False))
            self._witness.run_ended(await (flow.wake(ROOT) if is_wake else flow.run(1, session=ROOT)))
            return
        stream = flow.stream(1, session=ROOT)
        try:
            await self._watch(process, stream)
        finally:
            await stream.aclose()

    async def _signal(self, process, priority, kind=None):
        self._signals += 1
        number = self._signals
        signal = Signal(kind or self._world.pick(programs.SIGNALS), number, key=str(number))
        for _ in range(self._world.pick((1, 1, 2))):
            await process.agent.signal(ROOT, signal)
            self._witness.signals_sent.append(number)

    async def _do(self, act, victim):
        if act == "interrupt" and self._world.rng.random() < 0.2:
            await super()._do(act, victim)  # The second ends it at once.
        if act != "clock jump":
            return await super()._do(act, victim)
        self._world.skew += self._world.pick((-5, -0.1, 0.1, 5, 80))
        self._world.has_jumped = True
        self._world.note("clock jumped", self._world.skew)
        return None
