"""Takes tool calls through the gate to their results.

    admit ─▶ log CallStarted ─▶ run the tool ─▶ review ─▶ log CallFinished
      ├─▶ denied, or parked for approval          ├─▶ parked, if the tool asks a question
      └─▶ detached, to go on in the background    └─▶ cut short ─▶ reconcile ─▶ review, or admit again

A call's start is durable before its tool runs, unless it is a workflow's step that can simply be repeated.
`ToolExecutor` performs the calls of a model's reply, and those that `runtime/relay.py` sends.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from contextlib import nullcontext, suppress
from copy import deepcopy
from functools import partial
from traceback import format_exception
from typing import Any, Literal

from stoic._util.aio import is_cancelling
from stoic._util.secrets import redact
from stoic._util.wording import describe
from stoic.kernel import events as ev
from stoic.kernel.background import receipt
from stoic.kernel.calls import CUT_SHORT, EDITED, UNKNOWN_OUTCOME, CallState
from stoic.kernel.messages import Content, as_content, encodable, parts_of, text_of
from stoic.kernel.state import State
from stoic.kernel.stream import ToolCall, ToolProgress
from stoic.runtime import approved, reconcile, tracing
from stoic.runtime.admission import admit, park_as_stuck, require_deps, stuck_for, subject_of
from stoic.runtime.approvals import report_waiting
from stoic.runtime.causes import earlier_than, note_call
from stoic.runtime.retries import retried
from stoic.runtime.run import RunContext, current_run, whose
from stoic.tools import Tool, ToolContext, ToolError
from stoic.tools.client import tools_for
from stoic.tools.context import Waiting, take_changes
from stoic.tools.deps import UnfitDeps
from stoic.tools.results import read_result
from stoic.tools.tool import invoker_of
from stoic.tools.toolset import tools_by_name

# How long cancelled tools get to clean up before the run goes on without them.
GRACE_SECONDS = 0.5
# How long a call that may start unlogged runs before its start is written, for those who watch the session.
_UNLOGGED_SECONDS = 0.1
_NO_LIMIT = nullcontext()

Detach = Callable[[str, Callable[[], Coroutine[Any, Any, None]]], None]

_logger = logging.getLogger("stoic")


class RunFailed(Exception):
    """One of Stoic's own tools raises this for an error that must end the run, unseen by the model."""

    def __init__(self, error: BaseException) -> None:
        self.error = error


class RunMustRest(RunFailed):
    """This error can pass. It ends the run once its other calls are over, and a wake repeats this one."""


class RunPaused(asyncio.CancelledError):
    """A sink raises this to stop a run between two steps. It is left as a crash leaves it, for a wake."""


class ToolExecutor:
    """Performs a batch of calls at once, each until it has a result or is parked."""

    def __init__(self, run: RunContext, tools: Mapping[str, Tool], detach: Detach | None = None) -> None:
        """`detach` is given the rest of each background call. Without it, they run as other calls do."""
        self._detach = detach
        self._admitted: dict[str, Any] = {}
        """These calls have passed the gate with these checked arguments, and have yet to start."""
        self._run, self._writer, self._scratch, self._tools = run, run.writer, run.scratch, tools
        self._awaited: set[str] = set()
        """The results of these calls are still wanted."""
        self._passing_error: BaseException | None = None

    async def perform(self, calls: Sequence[ToolCall]) -> None:
        """Run the calls. If one fails the run, or the run is cancelled, the others are cancelled."""
        await self._together(self._perform, calls)
        if self._passing_error:
            raise self._passing_error

    async def close(self, calls: Sequence[ToolCall]) -> None:
        """Give results to calls that were cut short and will not run again, from what their tools know."""
        if not self._tools:
            with suppress(Exception):  # Without its tool, a call's outcome is unknown.
                async with asyncio.timeout(reconcile.SECONDS_WHEN_STOPPING):
                    self._tools = await tools_by_name(self._run.config.toolsets, self._run.state.scratch)
        await self._together(self._close, calls)

    async def _together(
        self, work: Callable[[ToolCall], Coroutine[Any, Any, None]], calls: Sequence[ToolCall]
    ) -> None:
        self._awaited = {call.id for call in calls}
        tasks = []
        for call in calls:
            with self._run.meter.budget.paying(call.id):
                tasks.append(asyncio.create_task(work(call)))
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)
            for task in tasks:
                if task.done():
                    task.result()
        except BaseException:
            for task in tasks:
                task.add_done_callback(_overlook_failure)
            raise
        finally:
            try:
                if cancelled := [task for task in tasks if task.cancel()]:
                    await asyncio.wait(cancelled, timeout=GRACE_SECONDS)
            finally:
                self._awaited = set()

    async def _perform(self, call: ToolCall) -> None:
        try:
            await self._take_to_rest(call)
        except RunMustRest as rest:
            self._passing_error = rest.error
        except UnfitDeps as error:
            step = self._run.state.step(call.id)
            if step and step.within is not None:  # Nothing can wake the code that made this call.
                await self._finish(step, str(error), is_error=True)
            else:
                self._passing_error = error
        if self._run.parent:
            await report_waiting(self._run)

    async def _take_to_rest(self, call: ToolCall) -> None:
        step = self._run.state.step(call.id)
        assert step
        self._tools = tools_for(step, self._tools)
        tool = self._tools.get(call.name)
        if step.denial and not step.must_reconcile:  # A stuck call can be denied while it is tried again.
            return None
        if tool is None and step.must_reconcile:
            return await self._close(call)
        if tool is None:
            return park_as_stuck(self._run, step, approved.tool_is_gone(call.name, self._tools))
        cause, tries = CUT_SHORT, 0
        while not step.must_reconcile or await self._reconcile(step, cause, tries, is_wanted=True):
            try:
                return await self._try(tool, step)
            except reconcile.CutShort as cut:
                cause, tries = str(cut), tries + 1
        return None

    async def _close(self, call: ToolCall) -> None:
        step = self._run.state.step(call.id)
        assert step
        await self._reconcile(step, CUT_SHORT, 0, is_wanted=False)

    async def _reconcile(self, step: CallState, cause: str, tries: int, *, is_wanted: bool) -> bool:
        """Say whether a call that was cut short should run again. If not, give it a result or park it."""
        call, tool, run = step.call, self._tools.get(step.call.name), self._run.state.run
        may_ask = is_wanted and tool and tool.reconcile == "ask"
        if may_ask and (question := reconcile.question_for(step, cause)):
            await self._park(step, question, "outcome")
            return False
        if is_wanted and tool and callable(tool.reconcile):
            require_deps(self._run, tool, tool.reconcile)
        current_run.set(self._run)
        seconds = reconcile.seconds_for(tool) if tool and is_wanted else reconcile.SECONDS_WHEN_STOPPING
        await reconcile.back_off(tries)
        with tracing.of_reconciling(call) as report:
            found = await reconcile.find_outcome(tool, step, self._context(step), seconds)
            report(found.outcome)
        reason = encodable(f"{cause} {found.remark}".strip())
        event = ev.Reconciled(call.id, found.outcome, reason, found.by)
        may_repeat = is_wanted and not run.stopping and tries < reconcile.MOST_TRIES
        if found.outcome == "did_not_happen" and may_repeat and self._is_open(call.id):
            self._writer.record(event)
            return True
        content, is_error = await self._result_from(found, step, reason)
        await self._finish(step, content, event, is_error=is_error)
        return False

    async def _result_from(
        self, found: reconcile.Finding, step: CallState, reason: str
    ) -> tuple[Content, bool]:
        """Give the result that the finding amounts to, as the hooks leave it."""
        content: Content
        if found.outcome == "happened":
            try:
                content, is_error = await read_result(found.result), False
            except ToolError as error:
                content, is_error = str(error), True
        else:
            verdict = UNKNOWN_OUTCOME if found.outcome == "unknown" else "It did not take effect."
            content, is_error = f"{reason} {verdict}", True
        return _with_edit(
            step, *await self._run.config.gate.review(step.call, content, is_error, self._run.hook_context)
        )

    async def _try(self, tool: Tool, step: CallState) -> None:
        call, run = step.call, self._run
        try:
            if call.id in self._admitted:
                checked = self._admitted.pop(call.id)
            else:
                earlier = await earlier_than(run, call.id) if run.config.gate.causes else None
                checked = await admit(run, tool, step, earlier)
        except ToolError as error:
            return await self._finish(step, str(error), is_error=True)
        if checked is None:
            return await self._writer.flush()
        if self._detach and tool.background and call.id not in self._run.state.detached:
            self._writer.record(receipt(step, is_background=True))
            rest = ToolExecutor(self._run, self._tools)
            rest._admitted[call.id] = checked
            return self._detach(call.id, partial(rest.perform, [call]))
        needs = tuple(map(":".join, tool.needs)) if tool.needs else ()
        alias = invoker_of(tool).remote_name
        self._writer.record(
            ev.CallStarted(call.id, tool.reconcile is not None, needs, alias if alias != tool.name else "")
        )
        self._note(tool, step, checked)
        later = None
        # An audit must show every try of a call that rules apply to.
        if invoker_of(tool).may_start_unlogged and not self._run.config.gate.rules:
            later = asyncio.get_running_loop().call_later(_UNLOGGED_SECONDS, self._writer.flush_soon)
        else:
            await self._writer.flush()
        # Another run below the same session may have begun to trace a cause meanwhile.
        if self._note(tool, step, checked):
            await run.top.flush()
        try:
            content, is_error = await tracing.of_tool(step.call, self._reviewed(tool, step, checked))
        except Waiting as waiting:
            if not isinstance(waiting.reason, str):
                return await self._conclude(_parked_like(call.id, waiting.reason))
            if waiting.is_stuck:
                return await self._conclude(stuck_for(self._run, step, waiting.reason))
            return await self._park(step, waiting.reason, schema=waiting.schema)
        finally:
            if later:
                later.cancel()
        if later and self._note(tool, step, checked):  # No log had its start for such a run to find.
            await run.top.flush()
        return await self._finish(step, content, is_error=is_error)

    def _note(self, tool: Tool, step: CallState, checked: Any) -> bool:
        """Log the call if a rule with `after` waits for it, and say whether one does."""
        return bool(self._run.top.state.traces) and note_call(self._run, subject_of(tool, step.call, checked))

    async def _reviewed(self, tool: Tool, step: CallState, checked: Any) -> tuple[Content, bool]:
        with reconcile.under_way(step.call.id) if step.reconciles else _NO_LIMIT:
            content, is_error = await self._execute(tool, step, checked)
        return _with_edit(
            step, *await self._run.config.gate.review(step.call, content, is_error, self._run.hook_context)
        )

    async def _execute(self, tool: Tool, step: CallState, checked: Any) -> tuple[Content, bool]:
        current_run.set(self._run)
        scope = None if tool.timeout is None or tool.retries else asyncio.timeout(tool.timeout)
        try:
            async with scope or _NO_LIMIT:
                return await read_result(await _invoke(tool, self._context(step), checked)), False
        except RunMustRest:
            raise
        except RunFailed as failed:
            raise failed.error from failed.error.__cause__
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            if is_cancelling():
                raise asyncio.CancelledError from None
            if scope and scope.expired():
                cause = f"This call timed out after {tool.timeout:g} seconds."
            elif step.reconciles and reconcile.is_broken_connection(error):
                cause = f"This call lost its connection: {_explain(step.call, error).rstrip('.')}."
            else:
                return _explain(step.call, error), True
        if step.reconciles:
            raise reconcile.CutShort(cause)
        return f"{cause} {'It is safe to try again.' if tool.idempotent else UNKNOWN_OUTCOME}", True

    async def _park(
        self,
        step: CallState,
        reason: str,
        kind: Literal["question", "outcome"] = "question",
        schema: dict[str, Any] | None = None,
    ) -> None:
        call, tool = step.call, self._tools[step.call.name]
        assert isinstance(call.arguments, dict)
        shown = call.arguments
        with suppress(ToolError):  # They are converted anew, since the tool may have changed its copy.
            shown = approved.accept(tool, shown).converted | step.shown
        session, reason, for_client = self._run.session, encodable(reason), tool.spec.for_client
        question = step.next_wait(session, kind, shown, reason, schema=schema, for_client=for_client)
        return await self._conclude(ev.Parked(call.id, (question,), is_converted=shown is not call.arguments))

    async def _finish(self, step: CallState, content: Content, *first: ev.Event, is_error: bool) -> None:
        content, tool = as_content(content), self._tools.get(step.call.name)
        stays_whole = step.within is not None or (tool and invoker_of(tool).is_never_cut)
        shown = None if stays_whole else await self._run.window.shown_of(text_of(content))
        await self._conclude(ev.CallFinished(step.call.id, content, is_error, shown), *first)

    def _is_open(self, call_id: str) -> bool:
        return call_id in self._awaited and self._run.state.step(call_id) is not None

    async def _conclude(self, event: ev.Parked | ev.CallFinished, *first: ev.Event) -> None:
        """Log the call's end, and in the same write the events that must come `first`."""
        if not self._is_open(event.call_id):
            return
        self._awaited.remove(event.call_id)
        if noted := take_changes(self._scratch):
            self._writer.record(noted)
        for each in (*first, event):
            self._writer.record(each)
        await self._writer.flush()

    def _context(self, step: CallState) -> ToolContext:
        loop, call = asyncio.get_running_loop(), step.call

        def announce(message: str) -> None:
            if call.id in self._awaited:
                self._run.emit(ToolProgress(call.id, redact(message)))

        def report(message: str) -> None:
            if asyncio._get_running_loop() is loop:
                return announce(message)
            with suppress(RuntimeError):  # An abandoned thread can outlive the loop.
                loop.call_soon_threadsafe(announce, message)
            return None

        return ToolContext(
            deps=self._run.config.deps,
            key=call.id,
            scratch=self._scratch,
            _report=report,
            _answers=iter(step.answers),
            _run=self._run,
            **whose(self._run.writer.info),
        )


def _invoke(tool: Tool, ctx: ToolContext, checked: Any) -> Awaitable[Any]:
    run = invoker_of(tool).run
    if not tool.retries:
        return run(ctx, checked)
    return retried(lambda ctx: run(ctx, deepcopy(checked)), tool, ctx, tool.retries)


def _with_edit(step: CallState, content: Content, is_error: bool) -> tuple[Content, bool]:
    if step.is_edited and not step.key:  # A workflow reads its result as a value.
        edited = ev.encode(step.call.arguments).decode()
        content = as_content([*parts_of(content), f"{EDITED}{edited}.)"])
    return content, is_error


def _parked_like(call_id: str, below: State) -> ev.Parked:
    """Have a call wait for whatever the run that it started is waiting for."""
    return ev.Parked(
        call_id, tuple(below.pending), wake_at=below.run.wake_at, signals=below.run.awaited_signals
    )


def _overlook_failure(task: asyncio.Task[None]) -> None:
    """Retrieve a task's error, or asyncio would log it. The run has its own reason to stop."""
    if not task.cancelled():
        task.exception()


def _explain(call: ToolCall, error: BaseException) -> str:
    if isinstance(error, ToolError):
        return str(error)
    if _logger.isEnabledFor(logging.INFO):
        _logger.info("The tool %s raised:\n%s", call.name, redact("".join(format_exception(error))))
    return describe(error)
