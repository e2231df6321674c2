"""An agent together with those that it hands over or delegates to, and the checks that need them all."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from math import inf

from stoic.agent.arguments import FixedToolset, local_tools
from stoic.agent.internals import AgentLike, internals
from stoic.agent.transfers import PREFIX, team_of, transfer_tools
from stoic.governance import Governance
from stoic.governance.governance import Policy
from stoic.kernel.exchange import Provider
from stoic.runtime.gate import Gate
from stoic.runtime.run import runner_for
from stoic.runtime.stopping import Delegates
from stoic.tools import LocalToolset, Tool, Toolset


def agents_below(toolsets: Iterable[Toolset]) -> list[AgentLike]:
    """List the sub-agents in these toolsets, those that they hand over to, and their sub-agents in turn."""
    found: list[AgentLike] = []
    waiting = local_tools(toolsets)
    while waiting:
        if isinstance(tool := waiting.pop(), Delegates) and tool.agent not in found:
            for agent in team_of(tool.agent).values():
                if agent not in found:
                    found.append(agent)
                    waiting += local_tools(internals(agent).toolsets)
    return found


def reachable_agents(first: AgentLike) -> list[AgentLike]:
    """List the agent and all that it works with, each once, although they may form a cycle."""
    team = team_of(first).values()
    below = agents_below(toolset for each in team for toolset in internals(each).toolsets)
    return list(dict.fromkeys([*team, *below]))


def tools_within_reach(first: AgentLike) -> list[Tool]:
    """List the tools of an agent and of all that it works with, without connecting to anything."""
    return _tools_of(reachable_agents(first))


def local_tool(first: AgentLike, agent: str, name: str) -> Tool | None:
    """Find a tool of the first agent, or of one that it works with, without connecting to anything."""
    owners = (internals(each).toolsets for each in reachable_agents(first) if each.name == agent)
    found = {tool for toolsets in owners for tool in local_tools(toolsets) if tool.name == name}
    return found.pop() if len(found) == 1 else None


def may_show_reasoning(first: AgentLike) -> bool:
    """Say whether users may see logged reasoning. It is as the model wrote it, and no guardrail saw it."""
    return not any(internals(each).guardrails.hold_output for each in team_of(first).values())


def check_limits(first: AgentLike) -> None:
    """Warn of a receiver's limit that is lower than the first agent's, since a run keeps the latter."""
    for receiver in team_of(first).values():
        for name in receiver.limits.given.keys() - {"context"}:
            if (value := getattr(receiver.limits, name) or inf) < (getattr(first.limits, name) or inf):
                warnings.warn(
                    f"The limit {name}={value} of {receiver.name} does not hold after a handoff. "
                    f"A run keeps the limits that it started with, so give it to {first.name} too.",
                    stacklevel=3,
                )


def checked_gate(
    gate: Gate, governance: Governance, model: Provider, toolsets: list[Toolset], transfers: list[Tool]
) -> Gate:
    """Check a new agent's rules against the tools that are known, and leave the rest to its first run."""
    below = agents_below(toolsets)
    theirs = [toolset for each in below for toolset in internals(each).toolsets]
    # An agent with a loop of its own, or a sub-agent's server, shows its tools only when they are used.
    has_hidden_tools = any(map(runner_for, [model, *(each.model for each in below)])) or not all(
        isinstance(each, LocalToolset) for each in theirs
    )
    is_fixed = all(isinstance(each, FixedToolset) for each in (*toolsets, *theirs))
    # The handoff that closes a cycle can only be added later.
    named = {name for name in Policy(governance).named_tools() if name.startswith(PREFIX)}
    lacks_handoffs = bool(named - {tool.name for tool in transfers})
    gate.check(
        [*local_tools(toolsets), *transfers],
        _tools_of(below),
        is_complete=is_fixed and not (has_hidden_tools or lacks_handoffs),
    )
    return gate if has_hidden_tools else replace(gate, surveyed=governance)


def _tools_of(agents: Iterable[AgentLike]) -> list[Tool]:
    return [
        tool
        for agent in agents
        for tool in (*local_tools(internals(agent).toolsets), *transfer_tools(agent.handoffs))
    ]
