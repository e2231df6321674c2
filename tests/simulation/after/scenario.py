"""The teams' scenario, with rules that remember. A deploy may bring them, take them away or do neither."""

from dataclasses import replace

from tests.simulation.after.witness import AfterWitness, rules_of
from tests.simulation.scenario import play_out
from tests.simulation.teams.agents import agent_in
from tests.simulation.teams.rules import TRANSFER
from tests.simulation.teams.scenario import Plan, QueueingTeamScenario, TeamScenario, TeamWorld

_RELATED = (["look", "migrate"], ["scan", "migrate"], ["look", "confirm"], ["look", "quiz", "pay"])


def simulate(seed, forced=None):
    world = AfterWorld(seed, forced)
    return play_out(world, QueueingTeamScenario if world.plan.queues else TeamScenario)


class AfterPlan(Plan):
    @classmethod
    def drawn(cls, rng):
        plan, depth = super().drawn(rng), rng.choice((0, 1, 1, 2))
        tools = [*rng.choice(_RELATED), *rng.choices(("helper", "scout"), k=depth)]
        return replace(plan, depth=depth, tools=tools + [TRANSFER] * rng.choice((0, 0, 1)))


class AfterWorld(TeamWorld):
    COMMAND = "python -m tests.simulation --after"
    Plan, Witness = AfterPlan, AfterWitness

    def __init__(self, seed, forced=None):
        super().__init__(seed, forced)
        self.turns_left += 4
        self._chance_of_rules = self.pick((1, 0.5, 0, 0))

    def fault_at_write(self):
        """Where no process has the rules, a deploy brings them soon after something has been read."""
        fault = super().fault_at_write()
        if fault or self._chance_of_rules or not self.witness.has_read or self.rng.random() < 0.6:
            return fault
        self._chance_of_rules = 1
        self.note("deploy")
        return "crash after"

    def agent_in(self, process):
        process.has_rules = self.rng.random() < self._chance_of_rules
        self.note("with rules" if process.has_rules else "without rules")
        return agent_in(process, rules_of if process.has_rules else None)

    def call_of(self, name, offered):
        call = super().call_of(name, offered)
        self.witness.written.add((call.name, call.arguments.get("amount")))
        return call
