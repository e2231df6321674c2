"""The agents' scenario for a team: more goals, which mostly come while calls wait, and mostly keep them."""

from dataclasses import dataclass

from stoic import Limits, ToolCall
from stoic.runtime.background import CANCEL, LIST, WAIT
from tests.simulation.model import PROVIDERS
from tests.simulation.scenario import Scenario, play_out
from tests.simulation.teams.agents import agent_in
from tests.simulation.teams.queue import QueueScenario
from tests.simulation.teams.rules import TRANSFER
from tests.simulation.teams.witness import TeamWitness
from tests.simulation.witness import ROOT, current_session
from tests.simulation.world import World

_IN_TURN = (
    "consult",
    "charge",
    "send",
    "send",
    "confirm",
    "migrate",
    "wipe",
    "pay",
    "wire",
    "fetch",
    "close",
)
_IN_BACKGROUND = ("build", "build", "quiz", "scan", "remit")


def simulate(seed, forced=None):
    world = TeamWorld(seed, forced)
    return play_out(world, QueueingTeamScenario if world.plan.queues else TeamScenario)


@dataclass(frozen=True)
class Plan:
    goals: int
    keeping: float
    """The chance that a goal keeps the calls that wait."""
    queues: bool
    """If so, goals are sent with `start`."""
    wires: list
    tools: list
    depth: int
    window: int
    limits: Limits
    typed: str | None
    """This agent has a type of answer."""
    settles_on_the_spot: bool
    write_faults: float
    provider_faults: float
    meddling: float

    @classmethod
    def drawn(cls, rng):
        depth, typed = rng.choice((0, 0, 0, 1, 1, 2)), rng.choice((None,) * 10 + (ROOT, "billing"))
        tools = [*rng.sample(_IN_TURN, rng.randint(1, 3)), *[TRANSFER] * rng.choice((0, 1, 2))]
        tools += rng.choices(("helper", "scout", "scout"), k=depth)
        if background := rng.sample(_IN_BACKGROUND, rng.choice((0, 1, 1, 2))):
            tools += background
        if background or "scout" in tools:
            tools += rng.sample((LIST, WAIT, CANCEL, CANCEL), rng.randint(0, 2))
        limits = rng.choice(
            ({},) * 4 + ({"turns": 2}, {"seconds": rng.choice((0.2, 1, 3))}, {"tokens": 3000})
        )
        return cls(
            goals=rng.choice((1, 2, 3)),
            keeping=rng.choice((0.5, 1, 1)),
            queues=rng.random() < 0.25,
            wires=rng.sample(sorted(PROVIDERS), rng.choice((1, 2))),
            tools=tools,
            depth=depth,
            # Just above what the tools take.
            window=100_000 if typed else rng.choice((2500, 100_000, 100_000)),
            limits=Limits(**limits),
            typed=typed,
            settles_on_the_spot=rng.random() < 0.2,
            write_faults=rng.choice((0, 0.05, 0.15)),
            provider_faults=rng.choice((0, 0.1, 0.4)),
            meddling=rng.choice((0, 0.05, 0.2)),
        )


class TeamWorld(World):
    COMMAND = f"{World.COMMAND} --teams"
    Plan, Witness, agent_in = Plan, TeamWitness, staticmethod(agent_in)

    def __init__(self, seed, forced=None):
        super().__init__(seed, forced)
        self.turns_left += self.plan.goals

    def call_of(self, name, offered):
        if name == TRANSFER:
            return ToolCall("", self.pick(sorted(each for each in offered if each.startswith(TRANSFER))), {})
        if name in (LIST, WAIT, CANCEL):
            # Mostly one of the last, which may have finished.
            id = self.pick(self.witness.later.of(current_session.get())[-2:] or ["none"])
            choices = {LIST: [{}], WAIT: [{}, {"ids": [id]}, {"seconds": 0.1}], CANCEL: [{"id": id}]}
            return ToolCall("", name, self.pick(choices[name]))
        return ToolCall("", name, {"goal": "Help."}) if name == "scout" else super().call_of(name, offered)

    def choose_for(self, pending):
        if "amount" in pending.arguments:
            return super().choose_for(pending)
        if self.rng.random() < 0.2:
            return "deny", None
        self.witness.calls[pending.call_id].approved.append(None)
        return "approve", None


class TeamScenario(Scenario):
    def _comes_before_a_decision(self):
        return self._world.rng.random() < 0.7

    def _options(self, goal):
        keeps = self._witness.later.keeps.setdefault(
            goal, self._world.rng.random() < self._world.plan.keeping
        )
        return {"session": ROOT, "pending": "keep" if keeps else "decline"}


class QueueingTeamScenario(TeamScenario, QueueScenario):
    pass
