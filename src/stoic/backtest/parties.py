"""Today's agents, workflows and guests, each reduced to what decides a verdict: its rules and its tools."""

import inspect
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from types import CodeType, ModuleType
from typing import Any

from stoic.agent.agent import Agent
from stoic.agent.arguments import local_tools
from stoic.agent.internals import AgentLike, internals
from stoic.agent.memory import memory, remember
from stoic.agent.subagent import SubAgent
from stoic.agent.transfers import team_of, transfer_tools
from stoic.config.build import build_agent, build_workflow
from stoic.config.rules import build_governance
from stoic.config.schema import Config, GuestEntry
from stoic.config.values import load
from stoic.governance.guardrails import methods_of
from stoic.kernel.errors import UsageError
from stoic.runtime.gate import Gate
from stoic.sandbox.capabilities import FUNCTIONS
from stoic.tools import LocalToolset, Tool, tool
from stoic.workflows.steps import legal_name
from stoic.workflows.workflow import Workflow, definition_of, run_by

Runnable = AgentLike | Workflow[..., Any]


@dataclass(eq=False)
class Party:
    """A party is one whose rules judge calls: an agent, a workflow or a guest."""

    name: str
    gate: Gate = field(default_factory=Gate)
    tools: dict[str, Tool] = field(default_factory=dict)
    is_known: bool = True
    """If not, a log names it, and today's code does not have it."""
    has_servers: bool = False
    """If so, it has further tools that only a server could list."""
    foreign_tools: dict[str, Tool] = field(default_factory=dict)
    """These stand for the own tools of the ACP agent that is its model."""
    team: dict[str, "Party"] = field(default_factory=dict)
    """It can hand a session to these."""
    delegates: dict[str, "Party"] = field(default_factory=dict)
    """Its tools or steps of these names run these in sessions of their own."""

    def reach(self) -> list["Party"]:
        """List it and all that it works with."""
        found = [self]
        for each in found:
            found += [
                other for other in (*each.team.values(), *each.delegates.values()) if other not in found
            ]
        return found


def parties_of(first: Runnable) -> dict[str, Party]:
    """Give an agent or a workflow by its name."""
    return {first.name: _Builder().party(first)}


def parties_in(config: Config) -> dict[str, Party]:
    """Build every entry of a `stoic.toml`, on a store that is thrown away."""
    builder = _Builder()
    found = {
        name: builder.party(build_agent(config, each, ":memory:")) for name, each in config.agents.items()
    }
    for name, entry in config.workflows.items():
        found[name] = builder.party(build_workflow(config, entry, ":memory:"))
    return found | {name: _guest(config, each) for name, each in config.guests.items()}


class _Builder:
    """This makes one party of each agent or workflow, although they may form a cycle."""

    def __init__(self) -> None:
        self._made: dict[Runnable, Party] = {}

    def party(self, given: Runnable) -> Party:
        if given not in self._made:
            party = self._made[given] = Party(given.name)
            if isinstance(given, Workflow):
                self._fill_from_workflow(party, given)
            else:
                self._fill_from_agent(party, given)
            for name, each in party.tools.items():
                if below := each.agent if isinstance(each, SubAgent) else run_by.get(each):
                    party.delegates[name] = self.party(below)
        return self._made[given]

    def _fill_from_agent(self, party: Party, agent: AgentLike) -> None:
        own = internals(agent)
        tools = [*local_tools(own.toolsets), *transfer_tools(agent.handoffs)]
        tools += [memory, remember] if agent.memory else []
        party.gate, party.tools = own.gate, {each.name: each for each in tools}
        party.has_servers = not all(isinstance(each, LocalToolset) for each in own.toolsets)
        party.foreign_tools = {each.name: each for each in _foreign_tools(agent)}
        party.team = {name: self.party(each) for name, each in team_of(agent).items()}

    def _fill_from_workflow(self, party: Party, flow: Workflow[..., Any]) -> None:
        """A workflow does not declare its steps or children, so take those that its code names."""
        definition = definition_of(flow)
        party.gate, found = definition.gate, dict[str, list[Any]]()
        for each in _named_by(definition.function):
            name = each.__name__ if inspect.isfunction(each) else each.name
            found.setdefault(legal_name(name), []).append(each)
        for name, (first, *others) in found.items():
            if others:  # The log cannot tell them apart.
                continue
            if isinstance(first, Agent | Workflow):
                party.delegates[name] = self.party(first)
            else:
                with suppress(UsageError, TypeError, ValueError, KeyError, AttributeError):
                    made = first if isinstance(first, Tool) else tool(first, name=name)
                    party.tools[made.spec.name] = made  # Reading the spec raises if the hints make no schema.


def _named_by(function: Any) -> list[Any]:
    """List the functions, tools, agents and workflows that a function names, or those of its module do."""
    found = [inspect.unwrap(function)]
    for each in found:
        if inspect.isfunction(each) and each.__module__ == found[0].__module__:
            for value in _values_in(each):
                is_wanted = inspect.isfunction(value) or isinstance(value, Tool | Agent | Workflow)
                if is_wanted and not any(value is known for known in found):
                    found.append(value)
    return found[1:]


def _values_in(function: Any) -> Iterator[Any]:
    names = sorted(set(_names_in(function.__code__)))
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # It is still empty.
            values.append(cell.cell_contents)
    for value in values:
        yield value
        if isinstance(value, ModuleType) or not (callable(value) or isinstance(value, Agent | Workflow)):
            # As in `billing.refund` or `workspace.shell`.
            own = getattr(value, "__dict__", {})
            yield from (own[name] for name in names if name in own)


def _names_in(code: CodeType) -> Iterable[str]:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return [*code.co_names, *(name for each in inner for name in _names_in(each))]


def _guest(config: Config, entry: GuestEntry) -> Party:
    def imported(reference: str) -> Any:
        return load(reference, config.path.parent)

    rules = [] if entry.governance is None else [(entry.name, build_governance(entry.governance, imported))]
    hooked = methods_of("hook", list(map(imported, entry.hooks)), "before_tool", "after_tool", "on_stop")
    tools = {name: each.tool for name, each in FUNCTIONS.items()}
    return Party(entry.name, Gate(rules, hooked["before_tool"]), tools, has_servers=bool(entry.mcp))


def _foreign_tools(agent: AgentLike) -> list[Tool]:
    if not agent.model.name.startswith("acp:"):
        return []
    from stoic.acp.permissions import permission_tools  # Here, because these need an extra.
    from stoic.acp.provider import ACP, folder_of

    return list(permission_tools(folder_of(agent.model))) if isinstance(agent.model, ACP) else []
