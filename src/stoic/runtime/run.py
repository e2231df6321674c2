"""A run in progress, as its own parts, Stoic's tools and its sub-agents see it."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack
from contextvars import ContextVar
from dataclasses import dataclass
from functools import singledispatch
from math import ceil
from typing import Any, Protocol

from stoic.kernel import events as ev
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.inbox import Decision
from stoic.kernel.messages import encodable
from stoic.kernel.stream import Emit
from stoic.runtime.config import RunConfig
from stoic.runtime.log import Writer
from stoic.runtime.meter import Meter
from stoic.runtime.stream import EventSink
from stoic.runtime.window import ContextWindow
from stoic.storage.rates import full_window
from stoic.tools import Tool, ToolError, WorkingMemory
from stoic.tools.context import ToolContext, run_of

current_run: ContextVar["RunContext | None"] = ContextVar("current_run", default=None)
"""The run whose tool this code is in."""


class Runner(Protocol):
    """Something with a loop of its own that takes a run's turns in place of a model, such as a guest.

    It makes its tool calls through `relay`, so they pass the gate and enter the log like a model's.
    """

    @property
    def name(self) -> str:
        """The log records this where it would record a model's name."""

    async def take_turn(self, run: "RunContext", request: Request, emit: Emit) -> Reply:
        """Work on the request until there is something to say, and give that."""


@singledispatch
def runner_for(model: object) -> Runner | None:
    """Give the runner for a model that has a loop of its own. Its class registers one here."""
    return None


@dataclass(frozen=True)
class Parent:
    """The run, and the call in it, that a sub-agent works for."""

    run: "RunContext"
    call_id: str
    decisions: Sequence[Decision]


class RunContext:
    def __init__(
        self,
        writer: Writer,
        config: RunConfig,
        sink: EventSink,
        parent: Parent | None = None,
        runner: Runner | None = None,
    ) -> None:
        self.writer, self.state, self.config, self.sink = writer, writer.state, config, sink
        self.parent, self.runner = parent, runner or runner_for(config.model)
        self.emit = sink.emit
        self.meter: Meter = Meter(writer, parent.run.meter, parent.call_id) if parent else Meter(writer)
        self.window = ContextWindow(self.state, config, self.meter, self.emit)
        self.scratch = WorkingMemory(writer.state.scratch)
        self.tools: dict[str, Tool] = {}
        """Those of the current turn."""
        self.cleanup = AsyncExitStack()
        """Closed when this stretch of the run ends, however it does."""
        self.one_at_a_time, self.asking_someone = asyncio.Lock(), asyncio.Lock()
        self.session = writer.info.id
        self.places_for_children = asyncio.Semaphore(
            min(host.config.quota.subagents for host in self.lineage())
        )

    @staticmethod
    def of(ctx: ToolContext[Any]) -> "RunContext":
        """Give the whole run that is making a call, to a tool that needs more than `ToolRun` has."""
        run = run_of(ctx)
        assert isinstance(run, RunContext)
        return run

    @property
    def model_name(self) -> str:
        """The name of the model or the runner that takes the turns."""
        return (self.runner or self.config.provider).name

    @property
    def token_budget(self) -> int:
        return self.window.budget

    def lineage(self) -> Iterator["RunContext"]:
        """This run, and each that it works for."""
        yield self
        if self.parent:
            yield from self.parent.run.lineage()

    @property
    def may_delegate(self) -> bool:
        quotas = [host.config.quota for host in self.lineage()]
        return all(quota.subagents and depth < quota.depth for depth, quota in enumerate(quotas))

    def pin(self, key: str, text: str) -> None:
        """Have the text outlive every compaction. Empty text removes it."""
        text = encodable(text)
        if text == self.state.pins.get(key, ""):
            return
        if self.state.gauge.tokens(len(ev.encode(self.state.pins | {key: text}))) > self.window.budget // 2:
            raise ToolError("That is too long to keep in this model's window.")
        self.writer.record(ev.Pinned(key, text))

    async def spend_a_memory_write(self, call_id: str) -> None:
        windows = {
            f"{each.writer.info.agent}/memory writes": each.config.quota.memory_writes
            for each in self.lineage()
        }
        if full := await full_window(self.writer.store, windows, call_id):
            raise ToolError(
                f"The quota of memory writes is used up. The next is free in {ceil(full[1])} seconds."
            )
