"""Runs a workflow's code against its journal. It is the `Runner` of a workflow's session.

    replay    Start the code afresh, and hand it the logged endings in their order. Nothing new begins.
    check     If the log holds a step that the code has not asked for, stop and name it.
    go on     Log and start what the code asks for. Hand it each new ending once that is durable.
    park      When every branch waits, discard the code, and end the run as suspended.

The code runs on a `WorkflowLoop`, and its steps run on the program's own loop.
"""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import nullcontext
from contextvars import Context, ContextVar
from dataclasses import dataclass, field
from math import ceil
from typing import Any

from stoic.kernel import events as ev
from stoic.kernel.calls import CUT_SHORT, UNKNOWN_OUTCOME, CallState, Phase
from stoic.kernel.decide import obstacle, suspension
from stoic.kernel.errors import OutputError, StoicError
from stoic.kernel.exchange import Reply
from stoic.kernel.inbox import Signal
from stoic.kernel.journal import INTERRUPT, Ending
from stoic.kernel.stream import ToolCall
from stoic.kernel.usage import Usage
from stoic.runtime.approvals import offer
from stoic.runtime.budget import OverBudget
from stoic.runtime.calls import ToolExecutor
from stoic.runtime.config import new_call_id
from stoic.runtime.run import RunContext
from stoic.runtime.stopping import end_sub_agents
from stoic.tools import Tool
from stoic.workflows.loop import WorkflowLoop

_LONGEST_STAY_MS = 60_000
_ENDINGS_AT_ONCE = 200
_MOST_SKIPPED_TIMERS = 1000


class CodeChanged(StoicError):
    """A workflow's code no longer asks for a step that its log holds."""


class Clock:
    """The time that timers go by. A test puts one that can skip ahead in `clock`."""

    def now(self) -> int:
        """Give the milliseconds since 1970."""
        return time.time_ns() // 1_000_000

    def skip_to(self, until: int) -> bool:
        """Be told that the workflow waits until then, and say whether that time has now come."""
        return False


clock: ContextVar[Clock] = ContextVar("clock", default=Clock())  # noqa: B039


@dataclass(eq=False, kw_only=True)
class Operation:
    """Something that the code awaits, and whose ending is logged."""

    key: str
    waiters: list[asyncio.Future[Ending]] = field(default_factory=list)
    ending: Ending | None = None

    @property
    def is_wanted(self) -> bool:
        return not all(each.done() for each in self.waiters)


@dataclass(eq=False, kw_only=True)
class Step(Operation):
    tool: Tool
    arguments: dict[str, Any]
    on_cancel: Callable[[str], Awaitable[None]] | None = None
    """It is given the id of a call that has started, and that the code no longer waits for."""


@dataclass(eq=False, kw_only=True)
class Wait(Operation):
    seconds: float | None = None
    until: int = 0
    signal: str = ""
    accepts: Callable[[Signal], bool] = lambda signal: True


class Engine:
    """One execution of a workflow's code, from a start or a wake to its end or its next long wait."""

    def __init__(self, run: RunContext, *, stays: bool = False) -> None:
        assert run.state.run.journal
        self.run, self._writer, self._state = run, run.writer, run.state
        self._journal, self._clock, self._stays = run.state.run.journal, clock.get(), stays
        self._news = asyncio.Event()
        self.loop = WorkflowLoop(self._start_timer, self._news.set)  # type: ignore[abstract]
        self.loop.now = run.state.run.started.at / 1000
        self._counts: Counter[str] = Counter()
        self._patches: dict[str, bool] = {}
        self._asked: dict[str, Operation] = {}
        self._unasked = dict.fromkeys([*self._journal.steps, *self._journal.waits])
        self._undelivered = deque(self._journal.endings)
        self._seen = len(self._journal.endings)
        self._is_replaying = True
        self._changed: dict[str, Operation] = {}
        """The code has asked for these, or stopped waiting for them, since the log last heard."""
        self._waits: dict[str, Wait] = {}
        self._parked: dict[str, Step] = {}
        self._working: dict[str, asyncio.Task[None]] = {}
        self._cancelling: set[str] = set()
        self._offered: dict[str, str | None] = {}
        self._failure: BaseException | None = None

    # The workflow's code calls these.

    def numbered(self, name: str) -> str:
        """Make a key of a name and of how often it has come."""
        self._counts[name] += 1
        return f"{name}#{self._counts[name]}"

    def request(self, operation: Operation) -> asyncio.Future[Ending]:
        """Give a future of the operation's ending. Operations with one key are one."""
        operation, waiter = self._asked.setdefault(operation.key, operation), self.loop.create_future()
        self._unasked.pop(operation.key, None)
        if operation.ending:
            waiter.set_result(operation.ending)
            return waiter

        def note_cancelled(_: object) -> None:
            if waiter.cancelled():
                self._changed[operation.key] = operation

        operation.waiters.append(waiter)
        waiter.add_done_callback(note_cancelled)
        self._changed[operation.key] = operation
        return waiter

    def patched(self, name: str) -> bool:
        """Say whether this session takes the new path: it does unless its log has passed this point."""
        if name not in self._patches:
            is_past = self._is_replaying and (self._unasked or self._undelivered)
            if name not in self._journal.patches and not is_past and self._state.running:
                self._writer.record(ev.Patched(name))
            self._patches[name] = name in self._journal.patches or not is_past
        return self._patches[name]

    def _start_timer(self, seconds: float) -> asyncio.Future[Ending]:
        return self.request(Wait(key=self.numbered("timer"), seconds=seconds))

    # Replaying.

    async def check(self, code: Coroutine[Any, Any, str], context: Context) -> None:
        """Raise `CodeChanged` if the code does not fit the log. No step runs."""
        try:
            await self._replay(code, context)
        finally:
            await self._discard()

    async def _replay(self, code: Coroutine[Any, Any, str], context: Context) -> None:
        self._main = self.loop.create_task(code, context=context)
        skipped = 0
        while True:
            await self._run_code()
            if self._main.done() or not (self._missing() or self.loop.threads):
                break
            # A timer that the log lacks has no effect, and the missing steps may lie behind it.
            timers = [each for each in self._changed.values() if self._is_new_timer(each)]
            if timers and not self.loop.threads and (skipped := skipped + 1) < _MOST_SKIPPED_TIMERS:
                self._undelivered.appendleft(Ending(timers[0].key, 0, "timer"))
            elif self.loop.threads or not any(each.is_wanted for each in self._changed.values()):
                await self._news.wait()  # It waits for something outside the workflow.
            else:
                break
        if (missing := self._missing()) and not self._has_failed:
            others = f", and {len(missing) - 1} more" if missing[1:] else ""
            raise CodeChanged(
                f"The workflow {self._writer.info.agent} no longer asks for the step "
                f"{missing[0]}{others}, which session {self.run.session!r} holds. Nothing new was run. "
                "Restore that step, or keep it for such sessions with flow.patched(name)."
            )
        self._is_replaying = False
        self._undelivered.clear()

    @property
    def _has_failed(self) -> bool:
        return self._main.done() and not self._main.cancelled() and self._main.exception() is not None

    def _missing(self) -> list[str]:
        """List the logged steps, and the waits that took a signal, that the code has not asked for."""
        signalled = {each.key for each in self._undelivered if each.signal}
        return [key for key in self._unasked if key in self._journal.steps or key in signalled]

    def _is_new_timer(self, operation: Operation) -> bool:
        is_timer = isinstance(operation, Wait) and not operation.signal
        return is_timer and operation.is_wanted and operation.key not in self._journal.waits

    async def _run_code(self) -> None:
        """Let the code go as far as the endings take it."""
        while await self._outside_tasks(self._deliver):
            pass

    def _deliver(self) -> bool:
        """Hand over endings one at a time, each once the code has come to rest. Say whether more is to do."""
        self._news.clear()
        for _ in range(_ENDINGS_AT_ONCE):
            self.loop.run_ready()
            if not self.loop.is_idle:
                break
            # Code that has been reordered may ask for a later ending first.
            ready = (each for each in self._undelivered if each.key in self._asked or each.key == INTERRUPT)
            if self._main.done() or not (ending := next(ready, None)):
                return False
            self._undelivered.remove(ending)
            self.loop.now = max(self.loop.now, ending.at / 1000)
            if ending.key == INTERRUPT:
                self._main.cancel("The workflow was interrupted.")
                continue
            operation = self._asked[ending.key]
            operation.ending = ending
            self._changed.pop(ending.key, None)
            for waiter in operation.waiters:
                if not waiter.done():
                    waiter.set_result(ending)
        return True

    async def _outside_tasks(self, work: Callable[[], Any]) -> Any:
        """asyncio lets no task run inside another, so the code runs in a plain callback."""
        done = (host := asyncio.get_running_loop()).create_future()

        def call() -> None:
            try:
                outcome = work()
            except BaseException as error:
                if not done.done():
                    done.set_exception(error)
            else:
                if not done.done():
                    done.set_result(outcome)

        host.call_soon(call)
        return await done

    # Going on.

    async def execute(self, code: Coroutine[Any, Any, str], context: Context) -> Reply:
        """Take the code to its end, whose result is the reply's text, or else park the run."""
        self.run.on_news = self._news.set
        try:
            await self._replay(code, context)
            while not (self._main.done() or self._failure):
                await self._pause_if_asked()
                self._log_changes()
                if not await self._next_ending():
                    return Reply(usage=Usage())
                self._undelivered += self._journal.endings[self._seen :]
                self._seen = len(self._journal.endings)
                await self._writer.flush()
                await self._run_code()
            return await self._conclude()
        finally:
            if tasks := [task for task in self._working.values() if task.cancel()]:
                await asyncio.wait(tasks)
            await self._discard()

    async def _pause_if_asked(self) -> None:
        """A server that drains cancels the run between steps. Those under way first get to their ends."""
        try:
            await self.run.sink.caught_up()
        except asyncio.CancelledError:
            if not ((task := asyncio.current_task()) and task.cancelling()):
                await self._wait_for_work()
            raise

    async def _discard(self) -> None:
        await self._outside_tasks(self.loop.discard)
        if self._main.done() and not self._main.cancelled():
            self._main.exception()  # Whatever it raised on its way out is of no account.

    def _log_changes(self) -> None:
        changed, self._changed = self._changed, {}
        for key, operation in changed.items():
            if isinstance(operation, Step) and not operation.is_wanted:
                self._cancel(operation)
            elif not operation.is_wanted:
                self._waits.pop(key, None)
        for key, operation in changed.items():
            if not operation.is_wanted:
                continue
            if isinstance(operation, Wait):
                self._start_wait(operation)
            elif self._cancelling:  # What makes up for a step must not run beside it.
                self._changed[key] = operation
            elif isinstance(operation, Step) and key not in self._working:
                self._start_step(operation)

    def _start_wait(self, wait: Wait) -> None:
        if wait.key not in self._journal.waits:
            now = max(self._clock.now(), int(self.loop.now * 1000))
            until = wait.until if wait.seconds is None else now + ceil(wait.seconds * 1000)
            self._writer.record(ev.WaitStarted(wait.key, until, wait.signal))
        wait.until = self._journal.waits[wait.key].until
        self._waits[wait.key] = wait

    def _start_step(self, step: Step) -> None:
        if step.key not in self._journal.steps:
            call = ToolCall(new_call_id(), step.tool.name, step.arguments)
            self._writer.record(ev.StepCalled(call, step.key, step.tool.idempotent))
            self.run.emit(call)
        self._parked.pop(step.key, None)
        if call_state := self._call_of(step):
            self._spawn(step.key, self._perform(step, call_state))

    def _call_of(self, step: Step) -> CallState | None:
        return self._state.turn.get(self._journal.steps.get(step.key, ""))

    def _spawn(self, key: str, work: Coroutine[Any, Any, None]) -> None:
        def ended(task: asyncio.Task[None]) -> None:
            if self._working.get(key) is task:
                del self._working[key]
                self._cancelling.discard(key)
            if not task.cancelled():
                self._failure = self._failure or task.exception()
            self._news.set()

        self._working[key] = asyncio.create_task(work)
        self._working[key].add_done_callback(ended)

    async def _perform(self, step: Step, call: CallState) -> None:
        tool = step.tool
        if call.phase is Phase.LOST and not (tool.idempotent or call.must_reconcile):
            self._close(call)
        elif reason := obstacle(self._state, call):
            self._writer.record(ev.CallFinished(call.call.id, reason, is_error=True))
        elif self._may_go_on(call):
            async with self.run.one_at_a_time if tool.sequential else nullcontext():
                await ToolExecutor(self.run, {tool.name: tool}).perform([call.call])
        if call.phase is not Phase.DONE:
            self._parked[step.key] = step

    def _may_go_on(self, call: CallState) -> bool:
        return call.phase is not Phase.PARKED or 0 < call.wake_at <= self._clock.now()

    def _cancel(self, step: Step) -> None:
        self._parked.pop(step.key, None)
        if (call := self._call_of(step)) and step.key not in self._cancelling:
            self._cancelling.add(step.key)
            self._spawn(step.key, self._stop(step, call, self._working.get(step.key)))

    async def _stop(self, step: Step, call: CallState, work: asyncio.Task[None] | None) -> None:
        if work and work.cancel():
            await asyncio.wait([work])
        if call.phase is not Phase.DONE and call.has_started and step.on_cancel:
            await step.on_cancel(call.call.id)
        if call.must_reconcile:
            await ToolExecutor(self.run, {step.tool.name: step.tool}).close([call.call])
        if call.phase is not Phase.DONE:
            self._close(call)

    def _close(self, call: CallState) -> None:
        text = f"{CUT_SHORT} {UNKNOWN_OUTCOME}" if call.is_in_doubt else "This step was cancelled."
        self._writer.record(ev.CallFinished(call.call.id, text, is_error=True))

    async def _next_ending(self) -> bool:
        """Wait until the code has something to do. Say False if the run has been parked instead."""
        while self._seen == len(self._journal.endings) and self.loop.is_idle and not self._failure:
            self._news.clear()
            if self._changed and not self._cancelling:
                self._log_changes()
            if self._end_a_wait():
                break
            for step in list(self._parked.values()):
                if step.key not in self._working and (call := self._call_of(step)) and self._may_go_on(call):
                    self._start_step(step)
            self._offer_pending()
            times = [each.until for each in self._waits.values()]
            times += [call.wake_at for step in self._parked.values() if (call := self._call_of(step))]
            until = min(filter(None, times), default=0)
            if (self._waits or self._parked) and not (self._working or self.loop.threads):
                if until and self._clock.skip_to(until):
                    continue
                if not self._should_stay(until):
                    if await self._park(until):
                        return False
                    continue
            self._writer.flush_soon()
            await self._wait_for_news(until)
            await self._pause_if_asked()
        return True

    async def _wait_for_news(self, until: int) -> None:
        seconds = (until - self._clock.now()) / 1000
        timer = asyncio.get_running_loop().call_later(seconds, self._news.set) if until else None
        try:
            await self._news.wait()
        finally:
            if timer:
                timer.cancel()

    def _end_a_wait(self) -> bool:
        """End one wait, so that the code can cancel the others before any of them takes a signal."""
        for signal in self._state.signals if self._waits else ():
            for wait in self._waits.values():
                if wait.signal == signal.kind and wait.accepts(signal):
                    self._writer.record(ev.WaitEnded(self._waits.pop(wait.key).key, signal))
                    return True
        timers = (each for each in self._waits.values() if each.until)
        if (
            first := min(timers, key=lambda each: each.until, default=None)
        ) and first.until <= self._clock.now():
            self._writer.record(ev.WaitEnded(self._waits.pop(first.key).key))
            return True
        return False

    def _offer_pending(self) -> None:
        """Let `on_suspend` settle the pending calls, one at a time, while the other branches go on."""

        async def ask(pending: Any) -> None:
            self._offered[pending.id] = await offer(self.run, pending)

        if self._parked and self.run.config.on_suspend and not self.run.parent and "" not in self._working:
            for pending in self._state.pending:
                if pending.id not in self._offered:
                    self._offered[pending.id] = None
                    return self._spawn("", ask(pending))
        return None

    def _should_stay(self, until: int) -> bool:
        if self.run.parent and self.run.parent.run.state.run.journal:
            return False  # Its parent does the waiting, and passes its signals on.
        return self._stays or bool(until and until - self._clock.now() < _LONGEST_STAY_MS)

    async def _park(self, until: int) -> bool:
        received = self._state.received
        await self._writer.read_inbox()
        if self._state.received > received or self._news.is_set():
            return False
        failures = [self._offered.get(each.id) for each in self._state.pending]
        signals = [each.signal for each in self._waits.values()]
        self._writer.record(suspension(self._state, failures, until, signals))
        return True

    async def _conclude(self) -> Reply:
        """See the open steps out. One that may not be repeated is left to finish, so its outcome is known."""
        for operation in self._changed.values():
            if isinstance(operation, Step) and not operation.is_wanted:
                self._cancel(operation)
        for key, task in self._working.items():
            step = self._asked.get(key)
            if key not in self._cancelling and (not isinstance(step, Step) or step.tool.idempotent):
                task.cancel()
        await self._wait_for_work()
        if not (self._failure or self._has_failed):  # No wake will follow, so nothing may stay open.
            for step in self._asked.values() if self._state.turn else ():
                if isinstance(step, Step):
                    self._cancel(step)
            await self._wait_for_work()
        if error := self._failure or (self._main.exception() if self._has_failed else None):
            refused = self.run.meter.budget.refused
            raise OverBudget(refused) if refused and isinstance(error, OutputError) else error
        if self._main.cancelled():
            self._writer.record(ev.Stopping("user_abort"))
            return Reply(usage=Usage())
        if self._has_cancelled:
            await end_sub_agents(self._writer.store, self.run.session)
        return Reply(self._main.result(), usage=Usage())

    @property
    def _has_cancelled(self) -> bool:
        """Say whether a step ended without an outcome of its own, and may have left a child unfinished."""
        return any(each.kind in ("unknown", "failure") for each in self._journal.endings)

    async def _wait_for_work(self) -> None:
        while self._working:
            await asyncio.wait(self._working.values())
