"""One seed's world: its plan, its processes, and the faults that befall them."""

import asyncio
import random
from collections import Counter
from contextvars import Context
from dataclasses import dataclass
from functools import cached_property

from stoic import Limits, ToolCall
from stoic._util.secrets import protect
from stoic.providers.retry import Backoff
from tests.simulation.agents import agent_in
from tests.simulation.clock import Loop, current_process
from tests.simulation.disk import LEASE_SECONDS, SimulatedStore, empty_database
from tests.simulation.model import PROVIDERS
from tests.simulation.witness import SECRET, Witness

WRITE_FAULTS = ("crash before", "crash after", "full disk", "lost receipt", "freeze before", "freeze after")
_TOOLS = (
    *("look", "consult", "charge", "charge", "send", "confirm", "migrate", "wipe", "unheard_of"),
    *("pay", "pay", "wire"),
)
_AMOUNTS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, -1, "many")
_PAUSES = (0, 0, 0, 0, 0.001, 0.01, 0.1, 0.1, 1)


@dataclass(frozen=True)
class Plan:
    """Each seed turns on only some features and faults, so that those few meet often."""

    goals: int
    wires: list
    tools: list
    depth: int
    window: int
    limits: Limits
    is_typed: bool
    settles_on_the_spot: bool
    write_faults: float
    provider_faults: float
    meddling: float

    @classmethod
    def drawn(cls, rng):
        depth, is_typed = rng.choice((0, 0, 1, 1, 2)), rng.random() < 0.1
        limits = rng.choice(
            ({}, {}, {}, {"turns": 2}, {"seconds": rng.choice((0.2, 1, 3))}, {"tokens": 1500})
        )
        return cls(
            goals=rng.choice((1, 1, 2)),
            wires=rng.sample(sorted(PROVIDERS), rng.choice((1, 1, 2))),
            tools=[*rng.sample(_TOOLS, rng.randint(1, 4)), *["helper"] * depth],
            depth=depth,
            # Just above what the tools take. For a typed answer, Ollama is sent them twice.
            window=rng.choice((1160, 1260, 100_000)) + 480 * is_typed,
            limits=Limits(**limits),
            is_typed=is_typed,
            settles_on_the_spot=rng.random() < 0.3,
            write_faults=rng.choice((0, 0.05, 0.15)),
            provider_faults=rng.choice((0, 0.1, 0.4)),
            meddling=rng.choice((0, 0.05, 0.2)),
        )


class Process:
    def __init__(self, world):
        self.world, self.name = world, f"p{len(world.processes)}"
        self.is_alive, self.is_frozen = True, False
        self.held = []
        """What would have run while it was frozen."""
        self.run = None
        """The task of its latest run."""
        self._has_frozen = False
        self.context = Context()
        self.context.run(current_process.set, self)
        self.store = SimulatedStore(self)
        self.backoff = Backoff(retries=1)
        world.processes[self.name] = self

    @cached_property
    def agent(self):
        return self.world.agent_in(self)

    @property
    def has_stalled(self):
        """Whether it can have missed the renewal of a lease."""
        return self._has_frozen or self.world.full_until > 0 or self.world.has_jumped

    @property
    def may_hold_a_stale_lease(self):
        """A lease whose receipt was lost has a holder that does not know of it."""
        return self.has_stalled or (self.name, "lost receipt") in (each[1:3] for each in self.world.trace)

    def hear_of_letters(self):
        """The store's thread looks for other processes' letters ten times a second."""
        delay = self.world.pick((0, 0.01, 0.1))
        self.world.loop.call_later(delay, self.store.check_doorbell, context=self.context)

    def start(self, coroutine):
        return self.world.loop.create_task(coroutine, context=self.context.copy())

    def crash(self):
        """Its tasks unwind, but nothing that they do reaches the disk, a tool or the model."""
        self.is_alive = False
        self._thaw()
        for task, owner in self.world.loop.tasks:
            if owner is self:
                task.cancel()
        self.world.news.set()

    def stop_if_dead(self):
        if not self.is_alive:
            raise asyncio.CancelledError

    def freeze(self):
        self.is_frozen = self._has_frozen = True
        seconds = LEASE_SECONDS + self.world.pick((-3, 0, 0.01, 0.1, 0.5, 1, 3, 10))
        self.world.loop.call_later(seconds, self._thaw, context=Context())
        self.world.news.set()

    def _thaw(self):
        self.is_frozen = False
        self.world.loop.resume(self.held)
        self.held = []


class World:
    COMMAND = "python -m tests.simulation"
    Plan, Witness, agent_in = Plan, Witness, staticmethod(agent_in)

    def __init__(self, seed, forced=None):
        """`forced` is the number of a write, and the fault that it must meet."""
        protect(SECRET)  # The agents are cached, and secrets are forgotten after each file of tests.
        self.seed, self.forced = seed, forced
        self.rng, self.loop, self.db = random.Random(seed), Loop(), empty_database()
        self.plan = self.Plan.drawn(self.rng)
        self.processes, self.trace = {}, []
        self.witness = self.Witness(self)
        self.news = asyncio.Event()
        self.meddle = None
        self.turns_left, self.faults_left = self.rng.randint(1, 6), 6
        self.writes = self.letters = self.full_until = 0
        self.skew, self.has_jumped = 0, False
        """The time of day has jumped by so many seconds."""

    @property
    def counts(self):
        return Counter(line[2] for line in self.trace)

    def failure(self, without=None):
        """What broke and how to see it again, or None."""
        if not self.loop.violation:
            return None
        command = f"{self.COMMAND} --from {self.seed} --seeds 1 --trace"
        command += " --force {} '{}'".format(*self.forced) if self.forced else ""
        command += f" --without {without}" if without else ""
        return f"Seed {self.seed} broke {self.loop.violation}\n  {command}"

    def note(self, *what):
        process = current_process.get()
        self.trace.append((self.loop.now, process.name if process else "", *what))

    def pick(self, choices):
        return choices[int(self.rng.random() * len(choices))]

    def pause(self):
        """The few lengths make things fall due at the same instant, which is where races are."""
        return asyncio.sleep(self.pick(_PAUSES))

    def is_alive(self, name):
        return self.processes[name].is_alive

    def is_due(self, chance):
        is_due = self.faults_left > 0 and self.rng.random() < chance
        self.faults_left -= is_due
        return is_due

    def moment(self):
        """Something has happened, so someone outside may act at once or soon."""
        if self.is_due(self.plan.meddling):
            self.meddle(current_process.get())

    def fault_at_write(self):
        self.writes += 1
        self.moment()
        fault = self.pick(WRITE_FAULTS) if self.is_due(self.plan.write_faults) else None
        if self.forced and self.forced[0] == self.writes:
            fault = self.forced[1]
        if fault:
            self.note(fault, self.writes)
        return fault

    def call_of(self, name, offered):
        """What the model makes of a name in the plan."""
        return ToolCall("", name, {"goal": "Help."} if name == "helper" else {"amount": self.pick(_AMOUNTS)})

    def choose_for(self, pending):
        """What a person makes of a pending call."""
        amount, approved = pending.arguments["amount"], self.witness.calls[pending.call_id].approved
        if pending.kind == "outcome":
            receipt = self.witness.receipt(pending.call_id)
            return self.pick([("answer", receipt) if receipt else ("approve", None)] * 3 + [("deny", None)])
        if pending.kind == "question":
            approved.append(amount)
            return "answer", pending.reason
        choice = self.pick(("approve", "approve", "edit", "deny"))
        if choice == "deny":
            return "deny", None
        approved.append(amount + 10 if choice == "edit" else amount)
        return "approve", {"amount": amount + 10} if choice == "edit" else None
