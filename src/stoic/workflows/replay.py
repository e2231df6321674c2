"""Runs a workflow's code, and hands it the endings of its steps and waits in their logged order.

Nothing here has an effect. What the code asks for is only noted, for the `Engine` to log and to start.
"""

import asyncio
from collections import Counter, deque
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass, field
from typing import Any

from msgspec import DecodeError, json
from msgspec.structs import replace

from stoic.kernel import events as ev
from stoic.kernel.errors import StoicError
from stoic.kernel.inbox import Signal
from stoic.kernel.journal import INTERRUPT, Ending
from stoic.kernel.result import Result
from stoic.runtime.files import result_with_bytes
from stoic.runtime.run import RunContext
from stoic.tools import Tool
from stoic.workflows.loop import WorkflowLoop

_ENDINGS_AT_ONCE = 200
_MOST_SKIPPED_TIMERS = 1000


class CodeChanged(StoicError):
    """A workflow's code no longer asks for a step that its log holds."""

    def __init__(self, message: str, steps: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.steps = steps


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
    is_child: bool = False
    """It is a run with a session of its own."""
    is_workflow: bool = False
    """If so, it is not cut short. It is interrupted, so that it can make up for what it has done."""
    interrupts: int = 0
    interrupts_passed_on: int = 0
    on_interrupt: Callable[[], None] = lambda: None


@dataclass(eq=False, kw_only=True)
class Wait(Operation):
    seconds: float | None = None
    until: int = 0
    signal: str = ""
    accepts: Callable[[Signal], bool] = lambda signal: True


class Replay:
    """One pass over a workflow's code, from its start."""

    def __init__(self, run: RunContext) -> None:
        assert run.state.run.journal
        self.run, self.journal = run, run.state.run.journal
        self.news = asyncio.Event()
        """It is set whenever there may be something to do."""
        started = run.state.run.started
        self.loop = WorkflowLoop(self._start_timer, self.news.set, started.seed)  # type: ignore[abstract]
        self.loop.now = started.at / 1000
        self.asked: dict[str, Operation] = {}
        self.changed: dict[str, Operation] = {}
        """The code has asked for these, or stopped waiting for them, since the log last heard."""
        self.results_with_files: dict[str, Result] = {}
        """The code cannot read the store, so its children's files are loaded before it gets their results."""
        self._counts: Counter[str] = Counter()
        self._patches: dict[str, bool] = {}
        self._unasked = dict.fromkeys([*self.journal.steps, *self.journal.waits])
        self._undelivered: deque[Ending] = deque()
        self._seen = 0
        self._is_replaying = True

    @property
    def has_ended(self) -> bool:
        """Say whether the function has ended, and the tasks that were cancelled have finished cleaning up."""
        return self.main.done() and not self.loop.is_unwinding

    @property
    def has_new_endings(self) -> bool:
        return self._seen < len(self.journal.endings)

    # The workflow's code calls these.

    def numbered(self, name: str) -> str:
        """Make a key of a name and of how often it has come."""
        self._counts[name] += 1
        return f"{name}#{self._counts[name]}"

    def request(self, operation: Operation) -> asyncio.Future[Ending]:
        """Give a future of the operation's ending. Operations with one key are one."""
        operation, waiter = self.asked.setdefault(operation.key, operation), self.loop.create_future()
        self._unasked.pop(operation.key, None)
        if operation.ending:
            waiter.set_result(operation.ending)
            return waiter

        def note_cancelled(_: object) -> None:
            if waiter.cancelled():
                self.changed[operation.key] = operation

        operation.waiters.append(waiter)
        waiter.add_done_callback(note_cancelled)
        self.changed[operation.key] = operation
        return waiter

    def patched(self, name: str) -> bool:
        """Say whether this session takes the new path: it does unless its log has passed this point."""
        if name not in self._patches:
            # Only what was begun later shows that. An ending may have been logged before the code got here.
            is_past = self._is_replaying and self._unasked
            if name not in self.journal.patches and not is_past and self.run.state.running:
                self.run.writer.record(ev.Patched(name))
            self._patches[name] = name in self.journal.patches or not is_past
        return self._patches[name]

    def _start_timer(self, seconds: float) -> asyncio.Future[Ending]:
        return self.request(Wait(key=self.numbered("timer"), seconds=seconds))

    # Replaying.

    async def check(self, code: Coroutine[Any, Any, str], context: Context) -> None:
        """Raise `CodeChanged` if the code does not fit the log, or else its own error. No step runs."""
        try:
            self.start(code, context)
            await self.take_endings()
            await self.replay()
            if self.has_failed:
                self.main.result()
        finally:
            self.discard()

    def start(self, code: Coroutine[Any, Any, str], context: Context) -> None:
        self.main = self.loop.create_task(code, context=context)

    async def take_endings(self) -> None:
        """Line up the journal's new endings for the code. Make them durable before it runs."""
        new, self._seen = self.journal.endings[self._seen :], len(self.journal.endings)
        for ending in new:
            if ending.parts:
                ending = replace(ending, parts=await self.run.writer.files.load(ending.parts))
            self._undelivered.append(ending)
            if '"sha256":"' in ending.text:
                with suppress(DecodeError):  # It is some other step's value.
                    result = json.decode(ending.text, type=Result)
                    self.results_with_files[ending.key] = await result_with_bytes(
                        self.run.writer.store, result
                    )

    async def replay(self) -> bool:
        """Take the code as far as the log goes. Say False if it failed before it got there."""
        skipped = 0
        while True:
            await self.run_code()
            if self.has_ended or not (self._missing() or self.loop.threads):
                break
            # A timer that the log lacks has no effect, and the missing steps may lie behind it.
            timers = [each for each in self.changed.values() if self._is_new_timer(each)]
            if timers and not self.loop.threads and (skipped := skipped + 1) < _MOST_SKIPPED_TIMERS:
                self._undelivered.appendleft(Ending(timers[0].key, 0, "timer"))
            elif self.loop.threads or not any(each.is_wanted for each in self.changed.values()):
                await self.news.wait()  # It waits for something outside the workflow.
            else:
                break
        if (missing := self._missing()) and not self.has_failed:
            others = f", and {len(missing) - 1} more" if missing[1:] else ""
            raise CodeChanged(
                f"The workflow {self.run.writer.info.agent} no longer asks for the step "
                f"{missing[0]}{others}, which session {self.run.session!r} holds. Nothing new was run. "
                "Restore that step, or keep it for such sessions with flow.patched(name).",
                missing,
            )
        self._is_replaying = False
        self._undelivered.clear()
        return not missing

    @property
    def has_failed(self) -> bool:
        return self.main.done() and not self.main.cancelled() and self.main.exception() is not None

    def _missing(self) -> list[str]:
        """List the logged steps, and the waits that took a signal, that the code has not asked for."""
        signalled = {each.key for each in self._undelivered if each.signal}
        return [key for key in self._unasked if key in self.journal.steps or key in signalled]

    def _is_new_timer(self, operation: Operation) -> bool:
        is_timer = isinstance(operation, Wait) and not operation.signal
        return is_timer and operation.is_wanted and operation.key not in self.journal.waits

    async def run_code(self) -> None:
        """Let the code go as far as the endings take it."""
        while self._deliver():
            await asyncio.sleep(0)

    def _deliver(self) -> bool:
        """Hand over endings one at a time, each once the code has come to rest. Say whether more is to do."""
        self.news.clear()
        for _ in range(_ENDINGS_AT_ONCE):
            self.loop.run_ready()
            if not self.loop.is_idle:
                break
            # Code that has been reordered may ask for a later ending first.
            ready = (each for each in self._undelivered if each.key in self.asked or each.key == INTERRUPT)
            if self.has_ended or not (ending := next(ready, None)):
                return False
            self._undelivered.remove(ending)
            self.loop.now = max(self.loop.now, ending.at / 1000)
            if ending.key == INTERRUPT:
                self.main.cancel("The workflow was interrupted.")
                continue
            operation = self.asked[ending.key]
            operation.ending = ending
            self.changed.pop(ending.key, None)
            for waiter in operation.waiters:
                if not waiter.done():
                    waiter.set_result(ending)
        return True

    def discard(self) -> None:
        """End the code's tasks, with no step run on their way out."""
        self.loop.discard()
        if self.main.done() and not self.main.cancelled():
            self.main.exception()  # Whatever it raised on its way out is of no account.
