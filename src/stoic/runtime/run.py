"""A run in progress, as its own parts, Stoic's tools and its sub-agents see it."""

import asyncio
from collections.abc import Iterator
from contextlib import AsyncExitStack
from contextvars import ContextVar
from math import ceil

from stoic.kernel import events as ev
from stoic.kernel.decide import spent_budget
from stoic.kernel.messages import encodable
from stoic.runtime.config import RunConfig
from stoic.runtime.log import Writer
from stoic.runtime.stream import EventSink
from stoic.runtime.window import Fitter
from stoic.storage.rates import full_window
from stoic.tools import Tool, ToolError, WorkingMemory

current_run: ContextVar["RunContext | None"] = ContextVar("current_run", default=None)
"""The run whose tool this code is in."""


class RunContext:
    def __init__(self, writer: Writer, parts: RunConfig, audience: EventSink) -> None:
        self.writer, self.state, self.parts, self.audience = writer, writer.state, parts, audience
        self.emit = audience.emit
        self.fitter = Fitter(writer, parts, self.emit)
        self.scratch = WorkingMemory(writer.state.scratch)
        self.tools: dict[str, Tool] = {}
        """Those of the current turn."""
        self.cleanup = AsyncExitStack()
        """Closed when this stretch of the run ends, however it does."""
        self.one_at_a_time, self.asking_someone = asyncio.Lock(), asyncio.Lock()
        self.session = writer.info.id
        self.places_for_children = asyncio.Semaphore(
            min(host.parts.quota.subagents for host in self.lineage())
        )

    def lineage(self) -> Iterator["RunContext"]:
        """This run, and each that it works for."""
        yield self
        if self.parts.parent:
            yield from self.parts.parent.host.lineage()

    @property
    def may_delegate(self) -> bool:
        quotas = [host.parts.quota for host in self.lineage()]
        return all(quota.subagents and depth < quota.depth for depth, quota in enumerate(quotas))

    def pin(self, key: str, text: str) -> None:
        """Have the text outlive every compaction. Empty text removes it."""
        text = encodable(text)
        if text == self.state.pins.get(key, ""):
            return
        if self.state.gauge.tokens(len(ev.encode(self.state.pins | {key: text}))) > self.fitter.budget // 2:
            raise ToolError("That is too long to keep in this model's window.")
        self.writer.record(ev.Pinned(key, text))

    async def spend_a_memory_write(self, call_id: str) -> None:
        windows = {
            f"{each.writer.info.agent}/memory writes": each.parts.quota.memory_writes
            for each in self.lineage()
        }
        if full := await full_window(self.writer.store, windows, call_id):
            raise ToolError(
                f"The quota of memory writes is used up. The next is free in {ceil(full[1])} seconds."
            )

    def spent_budget(self) -> ev.Status | None:
        return next(filter(None, (spent_budget(host.state.run) for host in self.lineage())), None)

    def report_spending(self) -> None:
        """Tell the parent all that this session has used. Telling it twice counts once."""
        parent = self.parts.parent
        step = parent and parent.host.state.step(parent.call_id)
        if parent and step and not step.result and step.spent != self.state.usage:
            parent.host.writer.record(ev.Spent(parent.call_id, self.state.usage))
            parent.host.report_spending()
