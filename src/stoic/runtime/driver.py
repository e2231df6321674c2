"""Every way of running an agent, and of resuming one, comes through the loop in `Driver.drive`."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from itertools import takewhile

from msgspec.structs import replace

from stoic._util.aio import is_cancelling
from stoic._util.wording import describe
from stoic.kernel import events as ev
from stoic.kernel.decide import (
    Ask,
    Conclude,
    GiveUp,
    Perform,
    Reconcile,
    Suspend,
    Switch,
    Wait,
    decide,
    suspension,
)
from stoic.kernel.errors import OutputError, ProviderError, StoicError, StoreError
from stoic.kernel.history import READER
from stoic.kernel.inbox import Pending
from stoic.kernel.messages import encodable, text_of
from stoic.kernel.result import Result, result_of
from stoic.kernel.state import State
from stoic.kernel.stream import ToolCall, ToolResult
from stoic.runtime import metrics, tracing
from stoic.runtime.approvals import offer
from stoic.runtime.background import BackgroundCalls, executor_for, reconcile_all
from stoic.runtime.budget import OverBudget
from stoic.runtime.calls import ToolExecutor
from stoic.runtime.causes import note_history, trace_causes
from stoic.runtime.history_reader import history_reader
from stoic.runtime.inbox import listening, tell_signals
from stoic.runtime.model import TurnTaker
from stoic.runtime.notes import NoteTeller
from stoic.runtime.run import RunContext
from stoic.runtime.stopping import end_below_failed, end_sub_agents, with_childs_outcome
from stoic.tools.toolset import guidance_of, tools_by_name


class Driver:
    """Asks `decide` what comes next, and does it, until the run comes to rest."""

    def __init__(self, run: RunContext) -> None:
        self._run, self._writer, self._state = run, run.writer, run.state
        self._turns, self._notes = TurnTaker(run), NoteTeller(run)
        self._deadline: float | None = None
        self._effect: asyncio.Timeout | None = None
        self._is_performing = False
        self._on_offer: Pending | None = None
        self._offered: dict[str, str | None] = {}
        """This has the ids that `on_suspend` has been given, each with its failure, if it had one."""
        self._failed = _last_failures(run.state)
        """These calls have just failed. If one ran a sub-agent, the runs below that may still wait."""

    async def drive(self) -> tuple[Result, StoicError | None]:
        """Take the run to its end, and give its result with the error that ended it, if one did."""
        work = metrics.of_run(self._run.agent, self._drive())
        return await tracing.of_run(self._writer, self._run.agent, self._run.model_name, work)

    async def _drive(self) -> tuple[Result, StoicError | None]:
        limit, spent = self._state.run.limits.seconds, self._state.run.milliseconds / 1000
        if limit:
            self._deadline = asyncio.get_running_loop().time() + limit - spent
        self._background = BackgroundCalls(self._run)
        try:
            async with (
                listening(self._run, self._cut_short_if_needed),
                self._run.cleanup,
                self._winding_down(),
            ):
                await self._writer.flush()
                self._writer.on_durable = self._announce
                await self._loop()
                while self._run.successor:
                    self._run = run = self._run.successor
                    self._turns = TurnTaker(run)
                    await tracing.of_agent(run.agent, run.model_name, run.session, self._loop())
            await self._writer.flush()
        except Exception as cause:
            return await self._fail(cause)
        return result_of(self._state, self._run.session), None

    @asynccontextmanager
    async def _winding_down(self) -> AsyncIterator[None]:
        """Leave no background call running. One is cut short only if its result could not be logged."""
        try:
            yield
        except (Exception, asyncio.CancelledError) as error:
            if not (is_cancelling() or isinstance(error, StoreError)):
                await self._finish_background()
                self._background.check_store()
            raise
        finally:
            await self._background.stop()

    async def _finish_background(self) -> None:
        while self._background.is_busy and not self._state.run.stopping:
            await self._interruptibly(self._background.finish())

    async def _loop(self) -> None:
        if (self._state.turn or self._state.detached) and not self._state.run.stopping:
            await self._interruptibly(self._equip())
        self._background.may_start = True
        while self._state.running and not self._run.successor:
            await self._run.sink.caught_up()
            while self._failed:
                await end_below_failed(self._writer.store, self._failed.pop())
            if self._state.run.stopping:
                await self._background.stop()
            else:
                self._background.check()
                self._background.tend()
            match decide(self._state):
                case Ask():
                    await self._interruptibly(self._ask())
                case Perform(calls):
                    await self._interruptibly(self._perform(calls))
                case Reconcile(calls):
                    await reconcile_all(self._run, calls)
                case Switch():
                    assert self._run.team
                    await self._interruptibly(self._run.team.switch(self._run))
                case Conclude(text):
                    await self._interruptibly(self._conclude(text))
                case Suspend() | Wait():
                    await self._interruptibly(self._suspend())
                case GiveUp():
                    answer = self._state.run.answer
                    raise OutputError(
                        f"No valid answer came in {answer.failures} tries. {answer.fault}", answer.value
                    )
                case ev.CallFinished() as closing if self._state.run.stopping:
                    self._writer.record(await with_childs_outcome(self._run, closing))
                case ev.RunEnded() as ended if self._state.run.stopping:
                    await self._writer.flush()  # Or a wake could go on, and find its sub-agents ended.
                    await end_sub_agents(self._writer, self._is_closed)
                    if decide(self._state) == ended:  # A call that it keeps may have been declined by now.
                        self._writer.record(ended)
                case ev.Told(about="signals") if self._state.agent:
                    await self._interruptibly(tell_signals(self._run))
                case event:
                    self._writer.record(event)

    def _is_closed(self, call_id: str) -> bool:
        return call_id not in self._state.detached

    async def _perform(self, calls: list[ToolCall]) -> None:
        self._is_performing = True
        try:
            if kept := self._state.detached.get(calls[0].id):
                await (await executor_for(self._run, kept.agent)).perform(calls)
            else:
                await ToolExecutor(self._run, self._run.tools, self._background.take).perform(calls)
        finally:
            self._is_performing = False

    async def _ask(self) -> None:
        try:
            await self._fit_and_ask()
        except OverBudget as over:  # It may be the budget of a run above.
            await self._background.finish()
            self._background.check_store()
            if not self._may_go_on_with_more():
                self._writer.record(ev.Stopping(over.status, over.reason))
            elif self._run.parent:
                raise  # Like an outage, it leaves the child to be woken with its workflow.
            else:
                self._writer.record(ev.RunEnded(over.status, over.reason))

    def _may_go_on_with_more(self) -> bool:
        """A workflow takes no second goal, so its budget must not end it, or its children, for good."""
        above = [each for each in self._run.lineage() if each is not self._run]
        if self._state.run.stopping or not all(each.state.run.journal for each in above or [self._run]):
            return False
        return not above or bool(above[-1].meter.budget.spent())

    async def _fit_and_ask(self) -> None:
        await self._equip()
        if self._notes.has_work(self._run):
            await self._notes.tell(self._run)
        if self._run.config.model and await self._run.window.fit():
            return None
        try:
            return await self._turns.ask()
        except ProviderError as error:
            if error.kind != "context_overflow" or not await self._run.window.after_overflow():
                raise
        return None

    async def _conclude(self, text: str) -> None:
        if self._state.run.started.is_typed and not self._run.tools:  # It has just been woken.
            await self._equip()
        await self._turns.conclude(text)

    async def _equip(self) -> None:
        """Log a reset if the model or the tools are not the ones that the log last saw."""
        config = self._run.config
        self._run.tools = await tools_by_name(config.toolsets, self._state.scratch, config.deps)
        if self._state.is_cut:
            self._run.tools[READER] = history_reader()
        has_background = any(step.is_background for step in self._state.detached.values())
        if not self._run.runner and (has_background or any(t.background for t in self._run.tools.values())):
            self._run.tools = self._run.tools | self._background.controls
        config.gate.meet(self._run.tools.values())
        if config.gate.causes or self._run.top.state.traces:
            await trace_causes(self._run)
            await note_history(self._run)
        withheld = await self._turns.offers.withhold()
        specs = {name: tool.spec for name, tool in self._run.tools.items()}
        state, guidance = self._state, guidance_of(self._run.tools.values())
        if (self._run.model_name, specs, guidance) != (state.model, state.tools, state.guidance):
            self._writer.record(ev.Equipped(self._run.model_name, tuple(specs.values()), guidance, withheld))

    async def _suspend(self) -> None:
        """Offer one more pending call to `on_suspend`. Then wait for a background call, or rest."""
        if self._background.is_busy:
            await self._writer.flush()
        waiting = [each for each in self._state.pending if each.id not in self._offered]
        if waiting and not self._run.parent:
            self._offered[waiting[0].id], self._on_offer = None, waiting[0]
            try:
                self._offered[waiting[0].id] = await offer(self._run, waiting[0])
            finally:
                self._on_offer = None
            return
        if self._background.is_busy:
            if isinstance(decide(self._state), Suspend | Wait):
                await self._background.change()
            return
        await self._writer.read_inbox()
        if isinstance(decide(self._state), Suspend):
            failures = [self._offered.get(each.id) for each in self._state.pending]
            self._writer.record(suspension(self._state, failures))

    async def _interruptibly(self, effect: Awaitable[None]) -> None:
        """Perform the effect until it is done, the deadline passes, or an inbox message cuts it short."""
        try:
            async with asyncio.timeout_at(self._deadline) as scope:
                self._effect = scope
                await effect
        except TimeoutError:
            if not scope.expired():
                raise
        finally:
            self._effect = None
            self._run.meter.catch_up()
        is_late = scope.expired() and scope.when() == self._deadline  # A message moves it to now.
        if is_late and self._state.running and not self._state.run.stopping:
            self._writer.record(ev.Stopping("timeout"))

    def _cut_short_if_needed(self) -> None:
        """End the effect under way if a message that has just arrived makes it pointless."""
        state = self._state
        self._run.on_news()
        self._background.tend()
        is_between_calls = not (state.turn or self._is_performing)
        is_urgent = self._run.config.hears_signals and is_between_calls and state.has_urgent_signal
        is_settled_elsewhere = self._on_offer and not (
            state.takes_decisions and self._on_offer in state.pending
        )
        is_pointless = state.run.stopping or is_urgent or is_settled_elsewhere
        if is_pointless and self._effect and not self._effect.expired():
            self._effect.reschedule(0)

    def _announce(self, event: ev.Event) -> None:
        if isinstance(event, ev.Parked):  # It may be that of a sub-agent in the background.
            self._background.tend()
        if isinstance(event, ev.CallFinished):
            if event.is_error:
                self._failed.append(event.call_id)
                metrics.record("errors", agent=self._run.agent, source="tool", type="tool_error")
            self._run.emit(ToolResult(event.call_id, text_of(event.content), event.is_error))

    async def _fail(self, cause: Exception) -> tuple[Result, StoicError]:
        error = cause if isinstance(cause, StoicError) else StoicError(describe(cause))
        if error is not cause:
            error.__cause__ = cause
        error.session, message = self._run.session, encodable(str(error))
        if self._state.running:
            wake_at = self._run.config.wake_after_error(self._state.run, error)
            self._writer.record(ev.RunEnded("error", message, wake_at))
        try:
            await self._writer.flush()
        except Exception as failure:  # The store may be what failed.
            if self._run.parent and isinstance(failure, StoreError) and not isinstance(error, StoreError):
                return await self._fail(failure)  # Or its parent would go on, and leave it unfinished.
        return replace(result_of(self._state, error.session), status="error", error=message), error


def _last_failures(state: State) -> list[str]:
    """List the failed calls that the model has not answered, since a crash may have come just after one."""
    closed = takewhile(lambda message: message.role == "tool", reversed(state.history.messages))
    results = (*closed, *(step.result for step in (*state.turn.values(), *state.unheard)))
    return [each.call_id for each in results if each and each.is_error]
