"""Takes calls to their results. A call's start is durable before its tool runs."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from traceback import format_exception
from typing import Any

from stoic._util.secrets import redact
from stoic._util.wording import describe
from stoic.governance.rules import Ruling, Subject
from stoic.kernel import events as ev
from stoic.kernel.calls import CallState
from stoic.kernel.decide import UNKNOWN_OUTCOME
from stoic.kernel.errors import Blocked, UsageError
from stoic.kernel.inbox import Decision, Pending, storable
from stoic.kernel.messages import Content, Message, as_content, encodable, parts_of, text_of
from stoic.kernel.stream import ToolCall, ToolProgress
from stoic.runtime import tracing
from stoic.runtime.approvals import offer
from stoic.runtime.config import new_call_id
from stoic.runtime.run import RunContext, current_run
from stoic.tools import Tool, ToolContext, ToolError
from stoic.tools.context import Waiting
from stoic.tools.repairs import is_same
from stoic.tools.results import read_result

_REPAIRED = Ruling("allow", "its arguments were repaired.")


async def admit(host: RunContext, tool: Tool, step: CallState) -> Any:
    """Give the checked arguments if the call may run now, or None if it was denied or parked.

    Raises `ToolError` if the arguments are wrong.
    """
    gate, call = host.config.gate, step.call
    assert isinstance(call.arguments, dict)
    if not (gate.rules or gate.before_tool or tool._is_foreign):
        arguments, checked = tool._accept(call.arguments)
        if arguments is not call.arguments:
            _record(host, step, _REPAIRED, arguments)
        return checked
    try:
        arguments = call.arguments if step.is_hooked else await gate.rewrite(as_meant(tool, call))
    except Blocked as blocked:
        return _record(host, step, Ruling("deny", str(blocked), "hook"), call.arguments)
    arguments, checked = tool._accept(arguments)
    subject = subject_of(tool, ToolCall(call.id, call.name, arguments), checked)
    ruling = await gate.judge(subject, host.writer.store, is_approved=step.is_approved)
    _record(host, step, ruling, arguments)
    return checked if ruling.verdict == "allow" else None


def as_meant(tool: Tool, call: ToolCall) -> ToolCall:
    """The call as the hooks see it. What is still wrong with it, they may yet put right."""
    assert isinstance(call.arguments, dict)
    return ToolCall(call.id, call.name, tool._repair(call.arguments).value)


def subject_of(tool: Tool, call: ToolCall, checked: Any) -> Subject:
    parameters = tool.spec.parameters["properties"]
    return Subject(
        call,
        tool._values(checked),
        parameters,
        tool.needs,
        tool._root,
        tool._is_harmless,
        getattr(tool, "_remote_name", ""),
        tool._is_foreign,
    )


def _record(host: RunContext, step: CallState, ruling: Ruling, arguments: dict[str, Any]) -> None:
    call, reason = step.call, encodable(ruling.reason)
    rewritten = None if is_same(arguments, call.arguments) else arguments
    host.writer.record(ev.Judged(call.id, ruling.verdict, ruling.stage, reason, rewritten))
    if ruling.verdict == "ask":
        pending = Pending(call.id, call.name, arguments, reason, "approval", host.session, step.times_parked)
        host.writer.record(ev.Parked(call.id, (pending,)))


# How long cancelled tools get to clean up before the run goes on without them.
_GRACE_SECONDS = 0.5
_NO_LIMIT = nullcontext()

_logger = logging.getLogger("stoic")


class RunFailed(Exception):
    """Raised by one of Stoic's own tools for an error that must end the run, and not be told to the model."""

    def __init__(self, error: Exception) -> None:
        self.error = error


class Caller:
    def __init__(self, host: RunContext, tools: Mapping[str, Tool]) -> None:
        self._host, self._writer, self._scratch, self._tools = host, host.writer, host.scratch, tools
        self._awaited: set[str] = set()
        """The calls whose results are still wanted."""

    async def perform(self, calls: Sequence[ToolCall]) -> None:
        self._awaited = {call.id for call in calls}
        tasks = [asyncio.create_task(self._perform(call)) for call in calls]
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
                    await asyncio.wait(cancelled, timeout=_GRACE_SECONDS)
            finally:
                self._awaited = set()

    async def _perform(self, call: ToolCall) -> None:
        tool, step = self._tools[call.name], self._host.state.step(call.id)
        assert step
        try:
            checked = await admit(self._host, tool, step)
        except ToolError as error:
            return await self._finish(step, str(error), is_error=True)
        if checked is None:
            return await self._writer.flush()
        self._writer.record(ev.CallStarted(call.id))
        await self._writer.flush()
        try:
            content, is_error = await tracing.of_tool(step.call, self._reviewed(tool, step, checked))
        except Waiting as waiting:
            return await self._park(step, waiting.reason)
        if step.is_edited:
            edited = ev.encode(step.call.arguments).decode()
            content = as_content([*parts_of(content), f"(Its approver changed the arguments to {edited}.)"])
        return await self._finish(step, content, is_error=is_error)

    async def _reviewed(self, tool: Tool, step: CallState, checked: Any) -> tuple[Content, bool]:
        return await self._host.config.gate.review(step.call, *await self._run(tool, step, checked))

    async def _run(self, tool: Tool, step: CallState, checked: Any) -> tuple[Content, bool]:
        current_run.set(self._host)
        scope = None if tool.timeout is None else asyncio.timeout(tool.timeout)
        try:
            async with scope or _NO_LIMIT:
                return await read_result(await tool._run(self._context(step), checked)), False
        except RunFailed as failed:
            raise failed.error from failed.error.__cause__
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            task = asyncio.current_task()
            if task and task.cancelling():
                raise asyncio.CancelledError from None
            if not (scope and scope.expired()):
                return _explain(step.call, error), True
        advice = "It is safe to try again." if tool.idempotent else UNKNOWN_OUTCOME
        return f"This call timed out after {tool.timeout:g} seconds. {advice}", True

    async def _park(self, step: CallState, reason: str | Sequence[Pending]) -> None:
        call = step.call
        assert isinstance(call.arguments, dict)
        if isinstance(reason, str):
            question, session = encodable(reason), self._host.session
            reason = [
                Pending(call.id, call.name, call.arguments, question, "question", session, step.times_parked)
            ]
        await self._conclude(ev.Parked(call.id, tuple(reason)))

    async def _finish(self, step: CallState, content: Content, *, is_error: bool) -> None:
        content = as_content(content)
        stays_whole = step.within is not None or self._tools[step.call.name]._is_never_cut
        shown = None if stays_whole else await self._host.fitter.shown_of(text_of(content))
        await self._conclude(ev.CallFinished(step.call.id, content, is_error, shown))

    async def _conclude(self, event: ev.Parked | ev.CallFinished) -> None:
        if event.call_id not in self._awaited or not self._host.state.step(event.call_id):
            return
        self._awaited.remove(event.call_id)
        if noted := self._scratch._take_changes():
            self._writer.record(noted)
        self._writer.record(event)
        await self._writer.flush()

    def _context(self, step: CallState) -> ToolContext:
        loop, call = asyncio.get_running_loop(), step.call

        def announce(message: str) -> None:
            if call.id in self._awaited:
                self._host.emit(ToolProgress(call.id, redact(message)))

        def report(message: str) -> None:
            if asyncio._get_running_loop() is loop:
                return announce(message)
            with suppress(RuntimeError):  # An abandoned thread can outlive the loop.
                loop.call_soon_threadsafe(announce, message)
            return None

        return ToolContext(
            deps=self._host.config.deps,
            session=self._host.session,
            key=call.id,
            sender=self._host.writer.info.sender,
            scratch=self._scratch,
            _report=report,
            _answers=iter(step.answers),
            _run=self._host,
        )


def _overlook_failure(task: asyncio.Task[None]) -> None:
    """The run has its own reason to stop, and asyncio would log this one as never retrieved."""
    if not task.cancelled():
        task.exception()


def _explain(call: ToolCall, error: BaseException) -> str:
    if isinstance(error, ToolError):
        return str(error)
    if _logger.isEnabledFor(logging.INFO):
        _logger.info("The tool %s raised:\n%s", call.name, redact("".join(format_exception(error))))
    return describe(error)


_NOBODY = "it needs a person, and nobody can be asked from here."


async def relay(host: RunContext, tool: Tool, arguments: dict[str, Any], *, within: str = "") -> Message:
    """Give the call's result. `within` is the id of the call whose code makes this one, if any."""
    async with host.one_at_a_time if tool.sequential else nullcontext():
        if not host.state.running or host.state.run.stopping:
            return Message("tool", "This call did not run, because the run was stopped first.", is_error=True)
        try:
            call = ToolCall(new_call_id(), tool.name, storable(arguments, "A call's arguments"))
        except UsageError as error:
            return Message("tool", str(error), is_error=True)
        host.writer.record(ev.Relayed(call, within))
        step = host.state.relayed[call.id]
        host.emit(call)
        try:
            while step.result is None:
                await _advance(host, tool, step)
        except asyncio.CancelledError:
            if host.state.running and call.id in host.state.relayed:
                text = (
                    f"This call was cut short. {UNKNOWN_OUTCOME}"
                    if step.has_started
                    else "This call did not run."
                )
                host.writer.record(ev.CallFinished(call.id, text, is_error=True))
            raise
        return step.result


async def _advance(host: RunContext, tool: Tool, step: CallState) -> None:
    if step.call.id not in host.state.relayed:
        raise asyncio.CancelledError  # The run has ended without it.
    if step.denial:
        host.writer.record(ev.CallFinished(step.call.id, step.denial, is_error=True))
        return await host.writer.flush()
    if not step.pending:
        return await Caller(host, {tool.name: tool}).perform([step.call])
    pending = step.pending[0]
    async with host.asking_someone:
        await offer(host, pending)
    await host.writer.read_inbox()
    if pending in step.pending:
        host.writer.record(ev.Heard(Decision(pending.id, "deny", pending.number, _NOBODY, "Stoic")))
    return None
