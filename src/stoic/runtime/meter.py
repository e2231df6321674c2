"""The one way to call a model. Each call is traced, priced and counted here.

A turn, a compaction's summary, a guest's `infer` and a conversation's closing summary all take two steps:

    reply = await meter.call(model, request)
    meter.charge(event)         # the event that holds the reply's usage

They are two because a reply and its usage must enter the log together, after guardrails have seen the reply.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from stoic.kernel import events as ev
from stoic.kernel.decide import spent_budget
from stoic.kernel.exchange import Provider, Reply, Request
from stoic.kernel.stream import Emit
from stoic.kernel.usage import Usage
from stoic.runtime import tracing
from stoic.runtime.log import Writer


class Meter:
    """Makes a session's model calls, and counts them in its budget and in those of the runs above it."""

    def __init__(self, writer: Writer, parent: "Meter | None" = None, call_id: str = "") -> None:
        """A sub-agent's meter is given its parent's, and the parent's call that it works for."""
        self._writer, self._state = writer, writer.state
        self._parent, self._call_id = parent, call_id

    @property
    def needs_cost(self) -> bool:
        """It is true if this run, or one above it, has a limit in dollars."""
        return any(each._state.running and each._state.run.limits.usd for each in self._lineage())

    def spent_budget(self) -> ev.Status | None:
        """Say which budget is used up, in this run or one above it, if any is."""
        return next(filter(None, (spent_budget(each._state.run) for each in self._lineage())), None)

    async def call(
        self, model: Provider, request: Request, emit: Emit = lambda event: None, *, is_screened: bool = False
    ) -> Reply:
        """Ask the model, once all that led to the request is durable.

        Set `is_screened` if guardrails have yet to see the reply, which keeps it out of the trace.
        """
        if self.needs_cost:
            request = replace(request, needs_cost=True)
        await self._writer.flush()
        work = model.complete(request, emit)
        return await tracing.of_model(model.name, request, work, is_screened=is_screened)

    def charge(self, event: ev.Replied | ev.Compacted | ev.Spent) -> None:
        """Log the event that holds a call's usage, and pass the new total up to the runs above."""
        self._writer.record(event)
        self.report()

    async def charge_after_run(self, usage: Usage) -> None:
        """Add to the total in the session's listing, since no event can hold usage outside a run."""
        listing = self._writer.info
        await self._writer.update_listing(replace(listing, usage=listing.usage + usage))

    def report(self) -> None:
        """Tell the parent all that this session has used. Telling it twice counts once."""
        if self._parent is None:
            return
        call = self._parent._state.step(self._call_id)
        if call and not call.result and call.spent != self._state.usage:
            self._parent.charge(ev.Spent(self._call_id, self._state.usage))

    def _lineage(self) -> Iterator["Meter"]:
        yield self
        if self._parent:
            yield from self._parent._lineage()
