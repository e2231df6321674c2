"""Who may hand a conversation to whom, and the `transfer_to_NAME` tools that offer it to a model."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from stoic.agent.internals import AgentLike
from stoic.kernel.decide import why_no_handoff
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import Message
from stoic.tools import Tool, ToolContext, ToolError
from stoic.tools.context import run_of
from stoic.tools.tool import as_tool_name

PREFIX = "transfer_to_"

HistoryFilter = Callable[[list[Message]], Sequence[Message] | Awaitable[Sequence[Message]]]


@dataclass(frozen=True)
class Handoff:
    """This is one agent that another may hand a conversation to. Get it from `Agent.as_handoff`."""

    agent: AgentLike
    description: str | None = None
    filter: HistoryFilter | None = None

    def __post_init__(self) -> None:
        if not (self.filter is None or callable(self.filter)):
            raise UsageError(f"filter= takes a function of the messages, not {self.filter!r:.80}.")
        if not isinstance(self.description, str | None):
            raise UsageError(f"description= takes text, not {self.description!r:.80}.")


def as_handoffs(given: Iterable[Any]) -> list[Handoff]:
    """Check an agent's `handoffs`, each of which is an agent or a `Handoff`."""
    if not isinstance(given, list | tuple):
        raise UsageError("handoffs= takes a list of agents, as in handoffs=[billing].")
    found: dict[str, Handoff] = {}
    for each in given:
        if not (isinstance(each, Handoff) or hasattr(each, "as_handoff")):
            raise UsageError(f"handoffs= takes agents, or what their as_handoff() gives, not {each!r:.80}.")
        handoff = each if isinstance(each, Handoff) else Handoff(each)
        if found.setdefault(name := tool_name(handoff.agent.name), handoff) is not handoff:
            raise UsageError(f"Two handoffs would be called {name!r}. Give each agent its own name=.")
    return list(found.values())


def team_of(first: AgentLike) -> dict[str, AgentLike]:
    """Give the agent and all that a conversation with it can reach, by name."""
    team, waiting = {first.name: first}, [first]
    while waiting:
        giver = waiting.pop()
        for receiver in (each.agent for each in as_handoffs(giver.handoffs)):
            if _is_same(receiver, giver):
                raise UsageError(f"{giver.name} cannot hand a conversation to itself.")
            if receiver.name not in team:
                team[receiver.name] = receiver
                waiting.append(receiver)
            elif not _is_same(team[receiver.name], receiver):
                raise UsageError(
                    f"Two agents that {first.name} works with are called {receiver.name!r}. "
                    "The log knows them by name, so give each its own name=."
                )
    return team


def _is_same(one: AgentLike, other: AgentLike) -> bool:
    """An agent that is scoped to a tenant is a copy, which shares its list of handoffs."""
    return one.name == other.name and one.handoffs is other.handoffs


def tool_name(receiver: str) -> str:
    """Give the name of the tool that hands a conversation to this agent."""
    return as_tool_name(PREFIX + receiver)


def transfer_tools(handoffs: Iterable[Any]) -> list[Tool]:
    """Give the tool for each of an agent's `handoffs`."""
    return [transfer_tool(each.agent.name, each.description) for each in as_handoffs(handoffs)]


@lru_cache(maxsize=1024)
def transfer_tool(receiver: str, description: str | None = None) -> Tool:
    """Make the tool. The fold takes its result as the handoff, so that no crash can part the two."""

    async def transfer(ctx: ToolContext, arguments: dict[str, Any]) -> str:
        if reason := why_no_handoff(run_of(ctx).state, ctx.key):  # A runner's calls do not pass `decide`.
            raise ToolError(reason)
        return f"Transferred. {receiver} now has this conversation, and answers from here on."

    text = (
        f"Hand this conversation over to the agent {receiver}, who answers from then on. {description or ''}"
    )
    made = Tool(tool_name(receiver), text.strip(), {}, transfer, idempotent=True, sequential=True)
    made.spec = replace(made.spec, hands_to=receiver)
    return made
