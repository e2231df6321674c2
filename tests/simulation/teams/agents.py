"""Three agents that hand a session round, and two below them that do the same. Each has its own rules."""

from copy import copy
from dataclasses import replace
from functools import cache

from stoic import Agent, Quota
from stoic.governance import Governance
from tests.simulation.agents import TOOLS, Hook, find_payment, on_suspend, payment, simulated_tool
from tests.simulation.clock import current_process
from tests.simulation.model import provider_for
from tests.simulation.teams.rules import ASKED, DENIED, HANDOFFS, RETRIES
from tests.simulation.witness import ROOT

_FLAKY = ("raises", "drops") * 6
_TOOLS = [
    *TOOLS,
    simulated_tool("fetch", _FLAKY, idempotent=True, retries=RETRIES),
    simulated_tool("close", ends_run=True),
    simulated_tool("build", background=True),
    simulated_tool("quiz", background=True),
    simulated_tool("scan", _FLAKY, background=True, idempotent=True, retries=RETRIES),
    payment("remit", find_payment, background=True),
]


class _OwnHook(Hook):
    def __init__(self, agent):
        self._agent = agent

    async def before_tool(self, call):
        current_process.get().world.witness.hooked(self._agent, call.id)
        await super().before_tool(call)

    async def after_tool(self, call, result):
        current_process.get().world.witness.hooked(self._agent, call.id)
        await super().after_tool(call, result)


def _member(name, wire, window, tools, after, output=None):
    more = after(name) if after else {}
    return Agent(
        provider_for(wire, window),
        name=name,
        instructions=f"You are {name}.",
        tools=tools,
        output=output,
        governance=Governance(
            deny=DENIED[name] + more.get("deny", []), ask=ASKED[name] + more.get("ask", [])
        ),
        hooks=[_OwnHook(name)],
        quota=Quota(subagents=2),
        store=":memory:",
    )


def _joined(members):
    """Give the first of these agents, once they can hand over to each other."""
    by_name = {each.name: each for each in members}
    for giver in members:
        giver.handoffs = [
            by_name[name].as_handoff(filter=keep) for name, keep in HANDOFFS[giver.name].items()
        ]
    return members[0]


@cache
def _tools(wire, window, depth, after):
    if not depth:
        return _TOOLS
    below = _tools(wire, window, depth - 1, after)
    helper = _joined([_member(name, wire, window, below, after) for name in ("helper", "aide")])
    return [*_TOOLS, helper.as_tool(), helper.as_tool(name="scout", background=True)]


@cache
def _at_the_top(name, wire, window, depth, after, is_typed):
    return _member(name, wire, window, _tools(wire, window, depth, after), after, int if is_typed else None)


def agent_in(process, after=None):
    """`after` gives, for an agent's name, its further rules."""
    world, plan = process.world, process.world.plan
    members = [
        copy(_at_the_top(name, world.pick(plan.wires), plan.window, plan.depth, after, name == plan.typed))
        for name in (ROOT, "billing", "tech")
    ]
    root = _joined(members)
    root.store, root.limits = process.store, plan.limits
    root._internals = replace(root._internals, detached={})  # Each process has its own started runs.
    root.on_suspend = on_suspend if plan.settles_on_the_spot else None
    return root
