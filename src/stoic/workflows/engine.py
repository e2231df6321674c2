"""Runs a workflow's code against its journal. It is the `Runner` of a workflow's session.

    replay    Start the code afresh, and hand it the logged endings in their order. Nothing new begins.
    check     If the log holds a step that the code has not asked for, stop and name it.
    go on     Log and start what the code asks for. Hand it each new ending once that is durable.
    park      When every branch waits, discard the code, and end the run as suspended.

The first two are in `replay.py`. The code runs on a `WorkflowLoop`, and its steps on the program's own loop.
"""

import asyncio
import time
from collections import deque
from collections.abc import Coroutine
from contextlib import nullcontext
from contextvars import Context, ContextVar
from dataclasses import dataclass
from hashlib import sha256
from math import ceil
from typing import Any

from msgspec import json

from stoic.kernel import events as ev
from stoic.kernel.calls import CUT_SHORT, UNKNOWN_OUTCOME, CallState, Phase
from stoic.kernel.decide import obstacle, suspension
from stoic.kernel.errors import OutputError
from stoic.kernel.exchange import Reply
from stoic.kernel.inbox import Interrupt, Pending
from stoic.kernel.stream import ToolCall
from stoic.kernel.usage import Usage
from stoic.runtime.approvals import offer
from stoic.runtime.budget import OverBudget
from stoic.runtime.calls import ToolExecutor
from stoic.runtime.run import Parent, RunContext
from stoic.runtime.stopping import end_sub_agents
from stoic.workflows.replay import Replay, Step, Wait
from stoic.workflows.waits import Timetable, Waits

_LONGEST_STAY_MS = 60_000


class Clock:
    """The time that timers go by. A test puts one that can skip ahead in `clock`."""

    def now(self) -> int:
        """Give the milliseconds since 1970."""
        return time.time_ns() // 1_000_000

    def skip_to(self, until: int) -> bool:
        """Be told that the workflow waits until then, and say whether that time has now come."""
        return False


clock: ContextVar[Clock] = ContextVar("clock", default=Clock())  # noqa: B039


@dataclass(frozen=True)
class ParentStep(Parent):
    """The parent of a run that is one of a workflow's steps."""

    step: Step


class Engine(Replay):
    """One execution of a workflow's code, from a start or a wake to its end or its next long wait."""

    def __init__(self, run: RunContext, *, stays: bool = False) -> None:
        super().__init__(run)
        self._writer, self._state, self._clock, self._stays = run.writer, run.state, clock.get(), stays
        self._above = run.parent.step if isinstance(run.parent, ParentStep) else None
        self._waits = Waits()
        self._parked: dict[str, Step] = {}
        self._wake_times = Timetable()
        """A step that is parked on a child has the time at which that wakes."""
        self._newly_parked: list[str] = []
        self._reached = len(self.journal.reached)
        self._to_offer: deque[tuple[CallState, Pending]] = deque()
        self._working: dict[str, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        """Beside those that are working, this has the task of each step that another is stopping."""
        self._cancelling: set[str] = set()
        self._offered: dict[str, str | None] = {}
        self._failure: BaseException | None = None

    async def execute(self, code: Coroutine[Any, Any, str], context: Context) -> Reply:
        """Take the code to its end, whose result is the reply's text, or else park the run."""
        self.run.on_news = self.news.set
        if self._above:
            self._above.on_interrupt = self.news.set
        self.start(code, context)
        try:
            self._hear_parent()
            await self.take_endings()
            await self._writer.flush()
            may_go_on = await self.replay()
            while may_go_on and not (self.has_ended or self._failure):
                await self._pause_if_asked()
                self._log_changes()
                if not await self._next_ending():
                    return Reply(usage=Usage())
                await self.take_endings()
                await self._writer.flush()
                await self.run_code()
            return await self._conclude()
        finally:
            try:
                await self._end_tasks()
            finally:
                self.discard()

    async def _end_tasks(self) -> None:
        """Cancel the steps under way, and wait, so that none logs its result beside what comes next."""
        for task in self._working.values():
            task.cancel()
        try:
            if self._tasks:
                await asyncio.wait(self._tasks)
        finally:
            if self._tasks:  # The interrupt that stopped the code has cancelled that wait too.
                await asyncio.wait(self._tasks)

    async def _pause_if_asked(self) -> None:
        """A server that drains cancels the run between steps. Those under way first get to their ends."""
        try:
            await self.run.sink.caught_up()
        except asyncio.CancelledError:
            if not ((task := asyncio.current_task()) and task.cancelling()):
                await self._wait_for_work()
            raise

    def _hear_parent(self) -> None:
        """Log an interrupt for each time that the parent has cancelled this run. A wake repeats none."""
        for _ in range(min(self._above.interrupts, 2) - self.journal.is_interrupted if self._above else 0):
            self._writer.record(ev.Heard(Interrupt()))

    def _log_changes(self) -> None:
        changed, self.changed = self.changed, {}
        for key, operation in changed.items():
            if isinstance(operation, Step) and not operation.is_wanted:
                self._cancel(operation)
            elif not operation.is_wanted:
                self._waits.discard(key)
        for key, operation in changed.items():
            if not operation.is_wanted:
                continue
            if isinstance(operation, Wait):
                self._start_wait(operation)
            elif self._cancelling:  # What makes up for a step must not run beside it.
                self.changed[key] = operation
            elif isinstance(operation, Step) and key not in self._working:
                self._start_step(operation)
            elif isinstance(operation, Step):
                operation.on_interrupt()

    def _start_wait(self, wait: Wait) -> None:
        if wait.key not in self.journal.waits:
            now = max(self._clock.now(), int(self.loop.now * 1000))
            until = wait.until if wait.seconds is None else now + ceil(wait.seconds * 1000)
            self._writer.record(ev.WaitStarted(wait.key, until, wait.signal))
        wait.until = self.journal.waits[wait.key].until
        self._waits.add(wait)

    def _start_step(self, step: Step) -> None:
        if step.key not in self.journal.steps:
            call = ToolCall(self._id_of(step), step.tool.name, step.arguments)
            self._writer.record(ev.StepCalled(call, step.key, step.tool.idempotent))
            self.run.emit(call)
        self._unpark(step)
        if call_state := self._call_of(step):
            self._spawn(step.key, self._perform(step, call_state))

    def _id_of(self, step: Step) -> str:
        """A store that is restored from a backup gives a step the `ctx.key` that it had the first time."""
        place = json.encode([self._state.run.started.seed, self.run.session, step.key])
        return f"call_{sha256(place).hexdigest()[:20]}"

    def _unpark(self, step: Step) -> None:
        if self._parked.pop(step.key, None):
            self._wake_times.discard(step.key)

    def _call_of(self, step: Step) -> CallState | None:
        return self._state.turn.get(self.journal.steps.get(step.key, ""))

    def _spawn(self, key: str, work: Coroutine[Any, Any, None]) -> None:
        def ended(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if self._working.get(key) is task:
                del self._working[key]
                self._cancelling.discard(key)
                if key in self._parked:
                    self._newly_parked.append(key)
            if not task.cancelled():
                error = task.exception()  # Unless it is read, asyncio logs it.
                self._failure = self._failure or error
            self.news.set()

        self._working[key] = task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(ended)

    async def _perform(self, step: Step, call: CallState) -> None:
        tool = step.tool
        is_lost = call.phase is Phase.LOST and not (tool.idempotent or call.must_reconcile)
        if is_lost or (step.interrupts and not call.has_started):
            self._close(call)
        elif reason := obstacle(self._state, call):
            self._writer.record(ev.CallFinished(call.call.id, reason, is_error=True))
        elif self._may_go_on(step, call):
            step.interrupts_passed_on = step.interrupts
            async with self.run.one_at_a_time if tool.sequential else nullcontext():
                await ToolExecutor(self.run, {tool.name: tool}).perform([call.call])
        if call.phase is not Phase.DONE:
            self._parked[step.key] = step

    def _may_go_on(self, step: Step, call: CallState) -> bool:
        if step.interrupts > step.interrupts_passed_on and (call.waits_for_child or not call.has_started):
            return True
        return call.phase is not Phase.PARKED or 0 < call.wake_at <= self._clock.now()

    def _cancel(self, step: Step) -> None:
        self._unpark(step)
        if (call := self._call_of(step)) and step.key not in self._cancelling:
            self._cancelling.add(step.key)
            self._spawn(step.key, self._stop(step, call, self._working.get(step.key)))

    async def _stop(self, step: Step, call: CallState, work: asyncio.Task[None] | None) -> None:
        if step.is_workflow:  # The code has ended without it. It may clean up, but nothing will wake it.
            step.interrupts = step.interrupts or 1
            step.on_interrupt()
            if work:
                await work
            if call.phase is not Phase.DONE:
                await self._perform(step, call)
        elif work and work.cancel():
            await asyncio.wait([work])
        if call.must_reconcile:
            await ToolExecutor(self.run, {step.tool.name: step.tool}).close([call.call])
        if call.phase is not Phase.DONE:
            self._close(call)

    def _close(self, call: CallState) -> None:
        text = f"{CUT_SHORT} {UNKNOWN_OUTCOME}" if call.is_in_doubt else "This step was cancelled."
        self._writer.record(ev.CallFinished(call.call.id, text, is_error=True))

    async def _next_ending(self) -> bool:
        """Wait until the code has something to do. Say False if the run has parked or must stop instead."""
        while True:
            self.news.clear()
            self._hear_parent()
            if self._state.run.stopping:
                return False
            if self.has_new_endings or self._failure or not self.loop.is_idle:
                break
            if self.changed and not self._cancelling:
                self._log_changes()
            self._look_at_parked()
            if self._is_taking_an_answer_late():
                await self._wait_for_news(0)
                continue
            if self._end_a_wait():
                break
            self._offer_pending()
            until = min(filter(None, [self._waits.next_time(), self._wake_times.next_time()]), default=0)
            if (self._waits or self._parked) and not (self._working or self.loop.threads):
                if until and self._clock.skip_to(until):
                    continue
                if not self._should_stay(until):
                    if await self._park(until):
                        return False
                    continue
            if self._waits or self._parked:  # Otherwise a step's own write, which is about to come, will do.
                self._writer.flush_soon()
            await self._wait_for_news(until)
            await self._pause_if_asked()
        return True

    async def _wait_for_news(self, until: int) -> None:
        seconds = (until - self._clock.now()) / 1000
        timer = asyncio.get_running_loop().call_later(seconds, self.news.set) if until else None
        try:
            await self.news.wait()
        finally:
            if timer:
                timer.cancel()

    def _is_taking_an_answer_late(self) -> bool:
        """An answer that is there goes before a timeout that passed while nobody woke the workflow."""
        if not 0 < self._waits.next_time() <= self._clock.now():
            return False
        steps = (self.asked.get(key) for key in self._working)
        return any(isinstance(step, Step) and step.tool.name == ev.QUESTION for step in steps)

    def _end_a_wait(self) -> bool:
        """End one wait, so that the code can cancel the others before any of them takes a signal."""
        if ended := self._waits and self._waits.take_ended(self._state.signals, self._clock.now()):
            self._writer.record(ev.WaitEnded(*ended))
        return bool(ended)

    def _look_at_parked(self) -> None:
        """Start the parked steps that may go on. Only those that something has happened to are looked at."""
        keys = [*self._newly_parked, *self.journal.reached[self._reached :]]
        self._newly_parked, self._reached = [], len(self.journal.reached)
        while key := self._wake_times.take_due(self._clock.now()):
            keys.append(key)
        for key in keys:
            if key not in self._working and (step := self._parked.get(key)) and (call := self._call_of(step)):
                if self._may_go_on(step, call):
                    self._start_step(step)
                    continue
                self._wake_times.add(key, call.wake_at)
                if self.run.config.on_suspend and not self.run.parent:
                    self._to_offer += [(call, pending) for pending in call.pending]

    def _offer_pending(self) -> None:
        """Let `on_suspend` settle the pending calls, one at a time, while the other branches go on."""
        while self._to_offer and "" not in self._working:
            call, pending = self._to_offer.popleft()
            if pending in call.pending and pending.id not in self._offered:
                self._offered[pending.id] = None
                self._spawn("", self._offer(pending))

    async def _offer(self, pending: Pending) -> None:
        self._offered[pending.id] = await offer(self.run, pending)

    def _should_stay(self, until: int) -> bool:
        if self.run.parent and self.run.parent.run.state.run.journal:
            return False  # Its parent does the waiting, and passes its signals on.
        return self._stays or bool(until and until - self._clock.now() < _LONGEST_STAY_MS)

    async def _park(self, until: int) -> bool:
        received = self._state.received
        await self._writer.read_inbox()
        if self._state.received > received or self.news.is_set():
            return False
        failures = [self._offered.get(each.id) for each in self._state.pending]
        self._writer.record(suspension(self._state, failures, until, self._waits.kinds))
        return True

    async def _conclude(self) -> Reply:
        """See the open steps out. One that may not be repeated is left to finish, so its outcome is known."""
        for operation in self.changed.values():
            if isinstance(operation, Step) and not operation.is_wanted:
                self._cancel(operation)
        is_out_of_budget = self.run.meter.budget.refused and (self._failure or self.has_failed)
        for key, task in list(self._working.items()):
            step = self.asked.get(key)
            if isinstance(step, Step) and step.is_child and is_out_of_budget:
                continue  # It stops at its next model call, with none of its tools cut short.
            if isinstance(step, Step) and step.is_workflow and not (self._failure or self.has_failed):
                self._cancel(step)
            elif key not in self._cancelling and (not isinstance(step, Step) or step.tool.idempotent):
                task.cancel()
        await self._wait_for_work()
        if not (self._failure or self.has_failed):  # No wake will follow, so nothing may stay open.
            for step in self.asked.values() if self._state.turn else ():
                if isinstance(step, Step):
                    self._cancel(step)
            await self._wait_for_work()
        if error := self._failure or (self.main.exception() if self.has_failed else None):
            refused = self.run.meter.budget.refused
            raise OverBudget(refused) if refused and isinstance(error, OutputError) else error
        if self.main.cancelled():
            self._writer.record(ev.Stopping("user_abort"))
            return Reply(usage=Usage())
        if self._has_cancelled:
            await end_sub_agents(self._writer)
        return Reply(self.main.result(), usage=Usage())

    @property
    def _has_cancelled(self) -> bool:
        """Say whether a step ended without an outcome of its own, and may have left a child unfinished."""
        return any(each.kind in ("unknown", "failure") for each in self.journal.endings)

    async def _wait_for_work(self) -> None:
        while self._working:
            await asyncio.wait(self._working.values())
