"""An agent together with those that it hands over or delegates to, and the checks that need them all."""

import warnings
from dataclasses import replace
from math import inf

from stoic.agent.arguments import FixedToolset, local_tools
from stoic.agent.internals import AgentLike, internals
from stoic.agent.subagent import agents_below
from stoic.agent.transfers import PREFIX, team_of, transfer_tools
from stoic.governance import Governance
from stoic.governance.governance import Policy
from stoic.kernel.exchange import Provider
from stoic.runtime.gate import Gate
from stoic.runtime.run import runner_for
from stoic.tools import LocalToolset, Tool, Toolset


def reachable_agents(first: AgentLike) -> list[AgentLike]:
    """List the agent and all that it works with, each once, although they may form a cycle."""
    team = team_of(first).values()
    below = agents_below(toolset for each in team for toolset in internals(each).toolsets)
    return list(dict.fromkeys([*team, *below]))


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
        [*local_tools(theirs), *(tool for each in below for tool in transfer_tools(each.handoffs))],
        is_complete=is_fixed and not (has_hidden_tools or lacks_handoffs),
    )
    return gate if has_hidden_tools else replace(gate, surveyed=governance)
