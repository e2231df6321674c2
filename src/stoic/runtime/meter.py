"""The one way to call a model. Each call is admitted by the budgets, traced, and counted here.

A call is in the log of the session that made it, and as a `Charged` event in the log of each run above. Those
are durable before the reply is used. So after a crash, an answer that comes from a log has been counted
already, and one that is asked for again is paid for again.

A guest's `infer` and a conversation's closing summary use `call`. A turn and a compaction take two steps:

    reply = await meter.call(model, request, is_held=True)
    meter.record(event)         # the event that holds the reply's usage

They are two because a reply and its usage enter the log together, after guardrails have seen the reply.
"""

import asyncio
from collections.abc import Awaitable, Hashable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager, nullcontext, suppress
from functools import partial

from msgspec.structs import replace

from stoic._util.aio import is_blocked
from stoic.kernel import events as ev
from stoic.kernel.context import estimated_tokens
from stoic.kernel.errors import GarbledCall
from stoic.kernel.exchange import Provider, Reply, Request, on_lost_reply
from stoic.kernel.stream import Emit
from stoic.kernel.usage import Usage
from stoic.runtime import metrics, tracing
from stoic.runtime.budget import Budget, Claim, OverBudget, cause
from stoic.runtime.log import Writer
from stoic.runtime.quotas import Bill, BudgetSpent

# The loop of a run above may be blocked by code that waits for this very call.
_SECONDS_FOR_ANOTHER_LOOP = 5


class Meter:
    """Makes a session's model calls, and logs what they and the runs that it causes have cost."""

    def __init__(self, writer: Writer, budget: Budget | None = None) -> None:
        """A caller that has spent for the run before its start gives the budget in which it did."""
        self._writer, self._state = writer, writer.state
        self.budget = budget or Budget()
        self.budget.charge_to(writer.store, writer.info.tenant, writer.info.sender)
        self._held: ev.Charged | None = None
        self._loop = asyncio.get_running_loop()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Take up the logged run's budget. Whatever starts inside this block counts in it."""
        budget, run = self.budget, self._state.run
        budget.limits, budget.log = run.limits, self
        budget.add(run.usage, run.unreported_tokens)
        try:
            with budget.paying():
                self.catch_up()
                yield
        finally:
            self.catch_up()
            budget.log = None

    async def call(
        self,
        model: Provider,
        request: Request,
        emit: Emit = lambda event: None,
        *,
        is_held: bool = False,
        is_screened: bool = False,
        is_runner: bool = False,
    ) -> Reply:
        """Ask the model, once all that led to the request is durable. Raises `OverBudget`.

        With `is_held`, the reply's usage waits for `record`. Set `is_screened` if guardrails have yet to see
        the reply, which keeps it out of the trace. A runner's turn may itself cause calls.
        """
        budget, claim, paid = self.budget, None, None
        if budget.needs_cost:
            request = replace(request, needs_cost=True)
        await self._writer.flush()
        if budget.is_limited_above and not is_runner:
            claim = Claim(self._kind(model, request), estimated_tokens(request), asyncio.get_running_loop())
        await budget.admit(claim)
        outcome: Reply | GarbledCall
        try:
            async with self._billed(model, request, is_runner) as bill:
                try:
                    work: Awaitable[Reply] = self._complete(model, request, emit, bill, is_runner)
                    work = metrics.of_model(self._agent, model.name, work)
                    outcome = await tracing.of_model(model.name, request, work, is_screened=is_screened)
                except GarbledCall as garbled:
                    outcome = garbled
                usage, name = outcome.usage, outcome.model or model.name
                unreported = 0 if usage else estimated_tokens(request)
                paid = ev.Charged(usage or Usage(), name, unreported=unreported)
                is_free = is_runner and usage == Usage()
                if paid.usage.usd is None and isinstance(outcome, Reply) and not is_free:
                    budget.note_unpriced(name)
                    bill.unpriced = name
                self._count(paid, bill, is_held)
        except BudgetSpent as spent:
            budget.note_overdrawn()
            raise OverBudget("cost_budget", str(spent)) from None
        finally:
            if claim:
                budget.settle(claim, paid)
        if budget.above:
            await budget.logged_above()
        if isinstance(outcome, GarbledCall):
            raise outcome
        return outcome

    def record(self, event: ev.Replied | ev.Compacted) -> None:
        """Log the event that holds the usage of a held call, with the name of the model that answered."""
        if self._held:
            event.model = self._held.model
        self._writer.record(event)
        self._held = None

    def catch_up(self) -> None:
        """Log what has been spent and is not in the log yet, such as a held reply that was dropped."""
        if self._held:
            held, self._held = self._held, None
            self._writer.record(held)
        if self.budget.unlogged:
            self._log_charges()

    def log_soon(self) -> None:
        """Start to log what runs below have spent. They may call this from any event loop."""
        if asyncio.get_running_loop() is self._loop:
            return self._log_charges()
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._log_charges)
        return None

    async def logged(self) -> None:
        """Wait, on any event loop, until what `log_soon` began is durable."""
        if asyncio.get_running_loop() is self._loop:
            await self._flush()
        elif self._loop.is_running() and not is_blocked(self._loop):
            flushed = asyncio.wrap_future(asyncio.run_coroutine_threadsafe(self._flush(), self._loop))
            await asyncio.wait([flushed], timeout=_SECONDS_FOR_ANOTHER_LOOP)
            if not (flushed.cancel() or flushed.cancelled()):
                flushed.result()

    def is_approved(self, call_id: str) -> bool:
        """Say whether a person has let this call of the run go on."""
        step = self._state.step(call_id)
        return bool(step and (step.is_approved or step.answers))

    @property
    def _agent(self) -> str:
        return self._state.agent or self._writer.info.agent

    def _kind(self, model: Provider, request: Request) -> Hashable:
        return self._writer.info.agent, model.name, self._state.run.started.kind, bool(request.tools)

    def _billed(
        self, model: Provider, request: Request, is_runner: bool
    ) -> AbstractAsyncContextManager[Bill]:
        """Have the tenant's and the sender's budgets admit a call. The turn of a program costs nothing."""
        budget = self.budget
        if not budget.account or model.name in ev.PROGRAMS:
            return nullcontext(Bill())
        # It is in a runner's turn that its approved calls are made.
        is_owed = is_runner and any(step.is_owed for step in self._state.steps)
        return budget.account.paying(
            model.name,
            self._kind(model, request),
            estimated_tokens(request),
            is_approved=is_owed or budget.is_for_an_approved_call,
            is_runner=is_runner,
        )

    async def _complete(
        self, model: Provider, request: Request, emit: Emit, bill: Bill, is_runner: bool
    ) -> Reply:
        if is_runner:
            return await model.complete(request, emit)
        # A provider reports its own cost, so an agent that works inside one is not counted again.
        tokens = cause.set(None), on_lost_reply.set(partial(self._count_lost, bill))
        try:
            return await model.complete(request, emit)
        finally:
            with suppress(ValueError):  # The collector closes an abandoned coroutine in any context.
                cause.reset(tokens[0])
                on_lost_reply.reset(tokens[1])

    def _count_lost(self, bill: Bill, model: str, usage: Usage) -> None:
        self._count(ev.Charged(usage, model), bill, is_held=False)

    def _count(self, paid: ev.Charged, bill: Bill, is_held: bool) -> None:
        if paid.usage == Usage() and not paid.unreported:
            return
        bill.usd += paid.usage.usd or 0
        metrics.note_usage(self._agent, paid.model, paid.usage)
        self.budget.add(paid.usage, paid.unreported)
        if self.budget.above:
            self.budget.pass_up(replace(paid, session=self._writer.info.id))
        if is_held:
            self._held = paid
        else:
            self._writer.record(paid)
            self._writer.flush_soon()

    def _log_charges(self) -> None:
        while self.budget.unlogged and self.budget.log and self._state.running:
            self._writer.record(self.budget.unlogged.popleft())
            self._writer.flush_soon()

    async def _flush(self) -> None:
        if self.budget.log:
            await self._writer.flush()
