"""A run in progress. A `Plugin` adds a feature, a `Runner` takes turns, and a `Team` shares it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import AsyncExitStack
from contextvars import ContextVar
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial, singledispatch
from math import ceil
from typing import Any, Protocol

from msgspec.structs import replace

from stoic.governance.rules import Subject
from stoic.kernel import events as ev
from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.inbox import Decision
from stoic.kernel.messages import encodable
from stoic.kernel.result import Result
from stoic.kernel.stream import Emit, ToolCall
from stoic.runtime.budget import Budget
from stoic.runtime.config import RunConfig, new_call_id
from stoic.runtime.log import Writer
from stoic.runtime.meter import Meter
from stoic.runtime.stream import EventSink
from stoic.runtime.window import ContextWindow
from stoic.storage import ScopedStore, SessionInfo, Store
from stoic.storage.queues import full_window
from stoic.tools import Tool, ToolError, WorkingMemory
from stoic.tools.context import ToolContext, run_of
from stoic.tools.tool import invoker_of

current_run: ContextVar["RunContext | None"] = ContextVar("current_run", default=None)
"""Inside a tool, this holds the run that called it."""


@dataclass
class Goal:
    """This is what the log will say at the start of a new run. Plugins may add to it until it is logged."""

    started: ev.RunStarted
    instructions: str = ""
    knowledge: dict[str, str] = field(default_factory=dict)
    """These blocks of text follow the instructions. Each is named for what contributed it."""
    imported: ev.Imported | None = None
    is_patient: bool = False
    """If so, it starts only once for its key, and never in place of a run that a crash cut off."""
    keeps_pending: bool = False
    """If so, the calls that wait for a person go on waiting beside the new run."""


class Plugin:
    """A plugin adds a feature to runs, such as skills or memory.

    A subclass overrides the steps that it needs.

    `runtime/session.py` calls them in this order, and knows no plugin by name.
    """

    async def prepare(self, run: "RunContext", goal: Goal | None) -> None:
        """Add to `run.config`, and to the goal, which is None on a wake. Log nothing here."""

    async def start(self, run: "RunContext") -> None:
        """Log what should follow a new goal. It is not called on a wake."""

    async def leave(self, run: "RunContext") -> None:
        """Act as this process stops working on the run, even if it was cancelled."""

    def finish(self, run: "RunContext", result: Result) -> Result:
        """Give the result as the caller should get it. This alone is called for a run that had ended."""
        return result


class Runner(Protocol):
    """A runner, such as a guest, has a loop of its own and takes a run's turns in place of a model.

    It makes its tool calls through `relay`, so they pass the gate and enter the log like a model's.
    """

    @property
    def name(self) -> str:
        """The log records this where it would record a model's name."""

    async def take_turn(self, run: "RunContext", request: Request, emit: Emit) -> Reply:
        """Work on the request until there is something to say, and give that."""


class Team(Protocol):
    """A team knows the agents that may work on one run, each in a context of its own."""

    async def context_of(self, run: "RunContext", agent: str) -> "RunContext":
        """Give a context in which that agent's earlier calls can go on."""

    async def switch(self, run: "RunContext") -> None:
        """Have the state's `receiver` take the run over, and make its context `run.successor`."""

    async def take_over(self, run: "RunContext", goal: Goal) -> bool:
        """Log that the `receiver`, whose context this is, has the session. Say whether it has."""

    def tools(self) -> list[Tool]:
        """List the tools of these agents and of their sub-agents, without connecting to anything."""


@singledispatch
def runner_for(model: object) -> Runner | None:
    """Give the runner for a model that has a loop of its own. Its class registers one here."""
    return None


@dataclass(frozen=True)
class Parent:
    """This names the run, and the call in it, that a sub-agent works for."""

    run: "RunContext"
    call_id: str
    decisions: Sequence[Decision]
    """People made these about the sub-agent's calls, and they arrived in the parent's inbox."""


@dataclass(frozen=True, kw_only=True)
class Child:
    """A run that a workflow's code awaits, described so that the workflow can make it one of its steps."""

    name: str
    arguments: dict[str, Any]
    """Rules and people see these."""
    identity: Any
    """With the name and the arguments, this tells it from the workflow's other children."""
    session: str | None
    start: Callable[[Parent, str, EventSink], Awaitable[Result]]
    """It starts the run in that session, or takes it up if the same call has started it before."""
    parse: Callable[[Any], Any] = lambda output: output
    """It gives the logged output its type."""
    keeps_messages: bool = False
    is_workflow: bool = False


adopting: ContextVar[Callable[[Child, EventSink], Awaitable[Result]] | None] = ContextVar(
    "adopting", default=None
)
"""In a workflow's own code, every run goes through this function."""


def whose(info: SessionInfo) -> dict[str, Any]:
    """Give the fields of a `ToolContext` that come from its session's listing."""
    metadata = deepcopy(info.metadata) if info.metadata else {}
    names = {"session": info.id, "sender": info.sender, "channel": info.channel, "tenant": info.tenant}
    return {**names, "metadata": metadata}


def _hook_context(writer: Writer, config: RunConfig, scratch: WorkingMemory, key: str = "") -> ToolContext:
    return ToolContext(deps=config.deps, key=key, scratch=scratch, **whose(writer.info))


def below(parent: Parent, listing: SessionInfo) -> SessionInfo:
    """Give the listing of a session that works for another, and so is for whomever that one is for."""
    above = parent.run.writer.info
    names = {"sender": above.sender, "channel": above.channel, "tenant": above.tenant}
    if listing.tenant not in (None, above.tenant) or listing.sender not in (None, above.sender):
        raise UsageError("A workflow's child has its tenant and sender. To run for another, use a step.")
    return replace(listing, parent=above.id, metadata=listing.metadata or above.metadata, **names)


class RunContext:
    """A context holds everything about one run while this process works on it. A wake makes a new one."""

    team: Team | None = None
    successor: "RunContext | None" = None
    """The run has gone on in this context, under another agent."""

    def __init__(
        self,
        writer: Writer,
        config: RunConfig,
        sink: EventSink,
        *,
        plugins: Sequence[Plugin] = (),
        parent: Parent | None = None,
        runner: Runner | None = None,
        budget: Budget | None = None,
    ) -> None:
        self.writer, self.state, self.session = writer, writer.state, writer.info.id
        self.config, self.plugins, self.parent = config, plugins, parent
        self.top: Writer = parent.run.top if parent else writer
        """This writes the log of the topmost session, for which all those below it work."""
        self.agent = writer.info.agent
        """The config is that of this agent."""
        self.runner = runner or runner_for(config.model)
        self.sink, self.emit = sink, sink.emit
        self.meter = Meter(writer, budget)
        self.scratch = WorkingMemory(writer.state.scratch)
        self.window = self._new_window()
        self.tools: dict[str, Tool] = {}
        """These are on offer in the current turn."""
        self.on_news: Callable[[], None] = lambda: None
        """It is called when an inbox message or a signal has been logged."""
        self.cleanup = AsyncExitStack()
        """It is closed when the loop stops, however it does."""
        self.one_at_a_time, self.asking_someone = asyncio.Lock(), asyncio.Lock()
        self.subagent_slots = asyncio.Semaphore(min(run.config.quota.subagents for run in self.lineage()))

    @staticmethod
    def of(ctx: ToolContext[Any]) -> "RunContext":
        """Give the whole run that is making a call, to a tool that needs more than `ToolRun` has."""
        run = run_of(ctx)
        assert isinstance(run, RunContext)
        return run

    def join(self, other: "RunContext") -> None:
        """Make this new context one more of the other's run, so that they have one budget and one scratch."""
        self.meter, self.scratch, self.cleanup = other.meter, other.scratch, other.cleanup
        self.one_at_a_time, self.asking_someone = other.one_at_a_time, other.asking_someone
        self.window = self._new_window()

    def _new_window(self) -> ContextWindow:
        # A bound method would make a cycle, and keep a dropped agent's files open until the collector ran.
        context = partial(_hook_context, self.writer, self.config, self.scratch)
        return ContextWindow(self.state, self.config, self.meter, self.emit, context)

    @property
    def latest(self) -> "RunContext":
        """Give the context in which the run goes on now."""
        run = self
        while run.successor:
            run = run.successor
        return run

    async def context_of(self, agent: str) -> "RunContext":
        """Give the context for a call of that agent, as `CallState.agent` names it."""
        if self.team is None or (agent or self.writer.info.agent) == self.agent:
            return self
        return await self.team.context_of(self, agent)

    @property
    def model_name(self) -> str:
        """Give the name of the model or the runner that takes the turns."""
        return (self.runner or self.config.provider).name

    @property
    def token_budget(self) -> int:
        """Give the number of tokens that a request to the model may have."""
        return self.window.budget

    @property
    def may_delegate(self) -> bool:
        """Say whether the quotas of this run, and of those above it, allow a sub-agent here."""
        quotas = [run.config.quota for run in self.lineage()]
        return all(quota.subagents and depth < quota.depth for depth, quota in enumerate(quotas))

    def hook_context(self, key: str = "") -> ToolContext:
        """Give the context for a hook. `key` is the id of the call that it is about, if any."""
        return _hook_context(self.writer, self.config, self.scratch, key)

    @property
    def own_store(self) -> Store:
        """Give the view of the store that has the run's rate limits and mail, which are its sender's.

        Conversations that have no tenant all share theirs.
        """
        store, info = self.writer.store, self.writer.info
        is_shared = info.sender is None or (info.tenant is None and info.channel is not None)
        return store if is_shared else ScopedStore(store, info.tenant, info.sender)

    def lineage(self) -> Iterator["RunContext"]:
        """Yield this run, and then each run that it works for."""
        yield self
        if self.parent:
            yield from self.parent.run.lineage()

    async def verdict_on(self, tool: Tool, arguments: dict[str, Any]) -> ev.Verdict:
        """Say what the rules would make of a call, for something that takes the place of one.

        It is "ask" too if a rule with `after` is about such a call, since that sees only real ones.
        """
        gate, invoker = self.config.gate, invoker_of(tool)
        if not gate.rules:
            return "allow"
        values = invoker.values(invoker.check(arguments))
        call = ToolCall(new_call_id(), tool.name, arguments)
        subject = Subject(call, values, tool.spec.parameters["properties"], tool.needs, invoker.root)
        subject.earlier = lambda cause, target: None
        verdict = (await gate.judge(subject, None, is_approved=False)).verdict
        sides = (side for rule in gate.after_rules for side in (rule.target, *rule.causes))
        is_watched = any(pattern.could_cover(subject) for side in sides for pattern in side)
        return "ask" if verdict == "allow" and is_watched else verdict

    def pin(self, key: str, text: str) -> None:
        """Have the text outlive every compaction, or raise `ToolError`. Empty text removes the pin."""
        text = encodable(text)
        if text == self.state.pins.get(key, ""):
            return
        if self.state.gauge.tokens(len(ev.encode(self.state.pins | {key: text}))) > self.token_budget // 2:
            raise ToolError("That is too long to keep in this model's window.")
        self.writer.record(ev.Pinned(key, text))

    async def spend_a_memory_write(self, call_id: str) -> None:
        """Count a write against the quotas of this run and those above it, or raise `ToolError`."""
        windows = {f"{each.agent}/memory writes": each.config.quota.memory_writes for each in self.lineage()}
        if full := await full_window(self.own_store, windows, call_id):
            raise ToolError(
                f"The quota of memory writes is used up. The next is free in {ceil(full[1])} seconds."
            )
