"""Takes tool calls through the gate to their results.

    admit ─▶ log CallStarted ─▶ run the tool ─▶ review ─▶ log CallFinished
      ├─▶ denied, or parked for approval          ├─▶ parked, if the tool asks a question
      └─▶ detached, to go on in the background    └─▶ cut short ─▶ reconcile ─▶ review, or admit again

A call's start is durable before its tool runs, unless it is a workflow's step that can simply be repeated.
`ToolExecutor` performs the calls of a model's reply, and `relay` sends a call from sandboxed code, or from an
agent with a loop of its own, the same way.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from contextlib import nullcontext, suppress
from copy import deepcopy
from functools import partial
from traceback import format_exception
from typing import Any, Literal

from stoic._util.secrets import redact
from stoic._util.wording import describe
from stoic.governance.rules import Ruling, Subject
from stoic.kernel import events as ev
from stoic.kernel.background import receipt
from stoic.kernel.calls import CUT_SHORT, EDITED, UNKNOWN_OUTCOME, CallState
from stoic.kernel.errors import Blocked, UsageError
from stoic.kernel.inbox import Decision, storable
from stoic.kernel.messages import Content, Message, as_content, encodable, parts_of, text_of
from stoic.kernel.state import State
from stoic.kernel.stream import ToolCall, ToolProgress
from stoic.runtime import approved, reconcile, tracing
from stoic.runtime.approvals import offer, post_own, report_waiting
from stoic.runtime.config import new_call_id
from stoic.runtime.retries import retried
from stoic.runtime.run import RunContext, current_run, whose
from stoic.tools import Tool, ToolContext, ToolError
from stoic.tools.client import tools_for
from stoic.tools.context import Waiting, take_changes
from stoic.tools.deps import UnfitDeps, declared_deps, is_enabled, missing_deps
from stoic.tools.repairs import is_same
from stoic.tools.results import read_result
from stoic.tools.tool import invoker_of
from stoic.tools.toolset import tools_by_name

# How long cancelled tools get to clean up before the run goes on without them.
GRACE_SECONDS = 0.5
# How long a call that may start unlogged runs before its start is written, for those who watch the session.
_UNLOGGED_SECONDS = 0.1
_NO_LIMIT = nullcontext()
_REPAIRED = Ruling("allow", "its arguments were repaired.")
_NOBODY = "it needs a person, and nobody can be asked from here."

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
            return _park_as_stuck(self._run, step, approved.tool_is_gone(call.name, self._tools))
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
            _require_deps(self._run, tool, tool.reconcile)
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
        call = step.call
        try:
            is_admitted = call.id in self._admitted
            checked = self._admitted.pop(call.id) if is_admitted else await _admit(self._run, tool, step)
        except ToolError as error:
            return await self._finish(step, str(error), is_error=True)
        if checked is None:
            return await self._writer.flush()
        if self._detach and tool.background and call.id not in self._run.state.detached:
            self._writer.record(receipt(step, is_background=True))
            rest = ToolExecutor(self._run, self._tools)
            rest._admitted[call.id] = checked
            return self._detach(call.id, partial(rest.perform, [call]))
        self._writer.record(ev.CallStarted(call.id, reconciles=tool.reconcile is not None))
        later = None
        # An audit must show every try of a call that rules apply to.
        if invoker_of(tool).may_start_unlogged and not self._run.config.gate.rules:
            later = asyncio.get_running_loop().call_later(_UNLOGGED_SECONDS, self._writer.flush_soon)
        else:
            await self._writer.flush()
        try:
            content, is_error = await tracing.of_tool(step.call, self._reviewed(tool, step, checked))
        except Waiting as waiting:
            if not isinstance(waiting.reason, str):
                return await self._conclude(_parked_like(call.id, waiting.reason))
            if waiting.is_stuck:
                return await self._conclude(_stuck(self._run, step, waiting.reason))
            return await self._park(step, waiting.reason, schema=waiting.schema)
        finally:
            if later:
                later.cancel()
        return await self._finish(step, content, is_error=is_error)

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
            task = asyncio.current_task()
            if task and task.cancelling():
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


async def _admit(run: RunContext, tool: Tool, step: CallState) -> Any:
    """Give the checked arguments if the call may run now, or None if it was denied or parked.

    Raises `ToolError` if the arguments are wrong, and `UnfitDeps` before anything is logged.
    """
    gate, call = run.config.gate, step.call
    assert isinstance(call.arguments, dict)
    if tool.enabled and not await is_enabled(tool.name, tool.enabled, run.config.deps):
        if not step.last_wait:
            raise ToolError(f"{tool.name} did not run, because it is not available now.")
        return _park_as_stuck(run, step, "the deps hide its tool.")
    if step.last_wait:
        _require_deps(run, tool)
    is_gated = gate.rules or gate.before_tool or invoker_of(tool).is_foreign
    if not (is_gated or step.last_wait):
        arguments, checked = invoker_of(tool).accept(call.arguments)
        _require_deps(run, tool)
        if arguments is not call.arguments:
            _record_verdict(run, step, _REPAIRED, arguments)
        return checked
    try:
        arguments = (
            call.arguments if step.is_hooked else await gate.rewrite(as_meant(tool, call), run.hook_context)
        )
    except Blocked as blocked:
        return _record_verdict(run, step, Ruling("deny", str(blocked), "hook"), call.arguments)
    if not step.last_wait:
        arguments, checked = invoker_of(tool).accept(arguments)
    elif accepted := await _readmit(run, tool, step, arguments):
        arguments, checked, _ = accepted
    else:
        return None
    if not is_gated and is_same(arguments, call.arguments):
        return checked
    subject = subject_of(tool, ToolCall(call.id, call.name, arguments), checked)
    ruling = await gate.judge(
        subject, run.own_store, is_approved=step.is_approved, is_confirm=step.is_confirm
    )
    if ruling.verdict == "allow":
        _require_deps(run, tool)
    converted = approved.converted(tool, checked) if ruling.verdict == "ask" or step.last_wait else None
    _record_verdict(run, step, ruling, arguments, converted)
    return checked if ruling.verdict == "allow" else None


def _require_deps(run: RunContext, tool: Tool, reconciler: Callable[..., Any] | None = None) -> None:
    if run.config.deps is None and (
        declared := invoker_of(tool).declared_deps or (reconciler and declared_deps(reconciler))
    ):
        raise missing_deps(tool.name, declared)


async def _readmit(
    run: RunContext, tool: Tool, step: CallState, arguments: dict[str, Any]
) -> approved.Accepted | None:
    """Accept a call that has waited, as it was shown. Give None if it may not go to the gate yet."""
    own, wait, before = step.call.arguments, step.last_wait, step.before_edit
    assert isinstance(own, dict) and wait
    # After an edit, the hooks have the last word.
    shown = {key: value for key, value in step.shown.items() if own.get(key) == arguments.get(key)}
    try:
        accepted, changed = approved.accept_as_shown(tool, arguments, shown)
    except ToolError as error:
        if before and step.spec in (None, run.state.spec_of(step)):
            assert isinstance(before.call.arguments, dict)
            why = f"the edit was refused, so it still waits. {error}"
            refused = Ruling("ask", why, is_confirm=step.is_confirm)
            _record_verdict(run, step, refused, before.call.arguments, wait.arguments)
        else:
            _park_as_stuck(run, step, approved.no_longer_taken(error))
        return None
    if changed:
        ask_again = Ruling("ask", approved.read_differently(changed), is_confirm=step.is_confirm)
        _record_verdict(run, step, ask_again, accepted.arguments, accepted.converted)
        return None
    if wait in step.pending and run.state.takes_decisions:
        # Someone may be denying it at this moment, and the inbox says who was first.
        await post_own(run, wait, Decision(wait.id, "approve", wait.number, by="Stoic"))
        return None
    return accepted


def _park_as_stuck(run: RunContext, step: CallState, reason: str) -> None:
    run.writer.record(_stuck(run, step, reason))


def _stuck(run: RunContext, step: CallState, reason: str) -> ev.Parked:
    assert isinstance(step.call.arguments, dict)
    shown = step.call.arguments | step.shown
    wait = step.next_wait(run.session, "approval", shown, encodable(reason), is_stuck=True)
    return ev.Parked(step.call.id, (wait,))


def as_meant(tool: Tool, call: ToolCall) -> ToolCall:
    """Give the call as the hooks see it. What is still wrong with it, they may yet put right."""
    assert isinstance(call.arguments, dict)
    return ToolCall(call.id, call.name, invoker_of(tool).repair(call.arguments).value)


def subject_of(tool: Tool, call: ToolCall, checked: Any) -> Subject:
    """Gather what the gate needs to judge the call."""
    parameters = tool.spec.parameters["properties"]
    return Subject(
        call,
        invoker_of(tool).values(checked),
        parameters,
        tool.needs,
        invoker_of(tool).root,
        invoker_of(tool).is_harmless,
        invoker_of(tool).remote_name,
        invoker_of(tool).is_foreign,
    )


def _record_verdict(
    run: RunContext,
    step: CallState,
    ruling: Ruling,
    arguments: dict[str, Any],
    converted: dict[str, Any] | None = None,
) -> None:
    call, reason = step.call, encodable(ruling.reason)
    rewritten = None if is_same(arguments, call.arguments) else arguments
    shown = arguments if converted is None else converted
    differing = None if is_same(shown, arguments) else shown
    run.writer.record(ev.Judged(call.id, ruling.verdict, ruling.stage, reason, rewritten, differing))
    if ruling.verdict == "ask":
        wait = step.next_wait(run.session, "approval", shown, reason, is_confirm=ruling.is_confirm)
        run.writer.record(ev.Parked(call.id, (wait,), is_converted=True))


async def relay(run: RunContext, tool: Tool, arguments: dict[str, Any], *, within: str = "") -> Message:
    """Make a call that is not in a model's reply, and give its result.

    Its caller cannot be parked, so whatever would wait goes to `on_suspend` at once, or is denied. `within`
    is the id of the call whose code makes this one, if any.
    """
    async with run.one_at_a_time if tool.sequential else nullcontext():
        if not run.state.running or run.state.run.stopping:
            return Message("tool", "This call did not run, because the run was stopped first.", is_error=True)
        try:
            call = ToolCall(new_call_id(), tool.name, storable(arguments, "A call's arguments"))
        except UsageError as error:
            return Message("tool", str(error), is_error=True)
        run.writer.record(ev.Relayed(call, within))
        step = run.state.relayed[call.id]
        run.emit(call)
        offered: set[str] = set()
        try:
            while step.result is None:
                await _advance(run, tool, step, offered)
        except asyncio.CancelledError:
            # A call that can be reconciled stays open, and the driver sees to it.
            if run.state.running and call.id in run.state.relayed and not step.must_reconcile:
                text = (
                    f"This call was cut short. {UNKNOWN_OUTCOME}"
                    if step.has_started
                    else "This call did not run."
                )
                run.writer.record(ev.CallFinished(call.id, text, is_error=True))
            raise
        return step.result


async def _advance(run: RunContext, tool: Tool, step: CallState, offered: set[str]) -> None:
    if step.call.id not in run.state.relayed:
        raise asyncio.CancelledError  # The run has ended without it.
    if step.denial:
        run.writer.record(ev.CallFinished(step.call.id, step.denial, is_error=True))
        return await run.writer.flush()
    if not step.pending:
        return await ToolExecutor(run, {tool.name: tool}).perform([step.call])
    pending = step.pending[0]
    failure: str | None = pending.reason
    if pending.id not in offered:
        offered.add(pending.id)
        async with run.asking_someone:
            failure = await offer(run, pending)
    await run.writer.read_inbox()
    if pending in step.pending:
        denial = Decision(pending.id, "deny", pending.number, failure or _NOBODY, "Stoic")
        await post_own(run, pending, denial)
    return None
