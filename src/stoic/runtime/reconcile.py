"""Finds out whether a call that was cut short took effect, for a tool that has `reconcile=`.

Only a clear "it did not" lets the call run again. So whatever goes wrong here makes the outcome unknown, and
so does a "no" that was given while this process was still working on the call.
"""

import asyncio
import re
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, NamedTuple

from stoic._util.aio import ControlFlow, started_threads
from stoic._util.wording import describe
from stoic.kernel import events as ev
from stoic.kernel.calls import CallState
from stoic.kernel.inbox import Decision
from stoic.runtime import approved
from stoic.tools import Tool, ToolContext, ToolError
from stoic.tools.tool import invoker_of

MOST_TRIES = 3
"""A call that keeps timing out, or losing its connection, is run this often."""
SECONDS_WHEN_STOPPING = 2

_STILL_RUNNING = "It is still running."
_HOW_TO_SETTLE = (
    "Did it take effect? If so, answer with its result. If not, approve, and it runs again. "
    "If you cannot tell, deny."
)
_SECONDS_WITHOUT_TIMEOUT = 30
_PAUSE_SECONDS = 0.1
# Client libraries share no base class for these errors, but they name them alike.
_CONNECTION_ERRORS = re.compile(
    "Connect|Disconnect|Timeout|Transport|Network|Protocol|IncompleteRead|ClientPayload|OperationalError|SSL"
)

_under_way: dict[str, list[Future[Any]]] = {}
"""This has, by call id, the work that may still take effect. It outlives a run, as a thread does."""


class CutShort(Exception):
    """A try at a call ended with no word on whether it took effect. The message says how."""


class Finding(NamedTuple):
    """This is what a reconciler or a person said of a call."""

    outcome: ev.Outcome
    result: Any = None
    remark: str = ""
    by: str = ""


@contextmanager
def under_way(call_id: str) -> Iterator[None]:
    """Count the call as running until the block has ended, and every thread that it started."""
    block: Future[Any] = Future()
    work = [block]
    _under_way[call_id], token = work, started_threads.set(work)

    def forget(_: object) -> None:
        if all(each.done() for each in work) and _under_way.get(call_id) is work:
            _under_way.pop(call_id, None)

    try:
        yield
    finally:
        block.set_result(None)
        for each in work:
            each.add_done_callback(forget)
        started_threads.reset(token)


def _is_still_running(call_id: str) -> bool:
    """Say whether this process has not finished an earlier try at the call."""
    return call_id in _under_way


def is_broken_connection(error: BaseException) -> bool:
    """Say whether the error, or one that led to it, is a lost connection or a timeout."""
    errors = [error]
    for each in errors:
        if any(_CONNECTION_ERRORS.search(kind.__name__) for kind in type(each).__mro__):
            return True
        cause = each.__cause__ if each.__suppress_context__ else each.__context__
        members = each.exceptions if isinstance(each, BaseExceptionGroup) else ()
        errors += [other for other in (cause, *members) if other is not None and other not in errors]
    return False


def question_for(step: CallState, cause: str) -> str | None:
    """Give what a person must be asked about the call, or None if one has said enough."""
    is_running = _is_still_running(step.call.id)
    if not step.testimony:
        return " ".join([cause, *[_STILL_RUNNING] * is_running, _HOW_TO_SETTLE])
    if _is_too_early(step) and not is_running:
        return f"This call has stopped since you were asked, so look again. {_HOW_TO_SETTLE}"
    return None


def _is_too_early(step: CallState) -> bool:
    """Say whether a person found no effect, but may have looked before the call had stopped."""
    return bool(
        step.testimony and step.testimony.verdict == "approve" and _STILL_RUNNING in step.testified_to
    )


def seconds_for(tool: Tool) -> float:
    """Give the time that a reconciler has to answer, and an abandoned thread to end."""
    return max(tool.timeout or _SECONDS_WITHOUT_TIMEOUT, SECONDS_WHEN_STOPPING)


async def back_off(tries: int) -> None:
    """Give a request that is still on its way, or a connection that is down, a moment."""
    if tries:
        await asyncio.sleep(_PAUSE_SECONDS * tries**2)


async def find_outcome(tool: Tool | None, step: CallState, ctx: ToolContext, seconds: float) -> Finding:
    """Ask the tool's reconciler, or take the word of the person who was asked."""

    async def ask() -> Finding:
        if step.testimony:
            return _from_person(step.testimony)
        if tool and callable(tool.reconcile):
            return await _from_reconciler(tool, step, ctx, seconds)
        return Finding("unknown", remark="Nobody has said whether it took effect.")

    was_running = _is_still_running(step.call.id) or _is_too_early(step)
    finding = await ask()
    if finding.outcome != "did_not_happen" or not was_running:
        return finding
    if not step.testimony:
        deadline = asyncio.get_running_loop().time() + seconds
        # The work may belong to another thread or another loop, so there is nothing here to await.
        while _is_still_running(step.call.id) and asyncio.get_running_loop().time() < deadline:
            await asyncio.sleep(_PAUSE_SECONDS / 2)
        was_running, finding = _is_still_running(step.call.id), await ask()
    if finding.outcome == "did_not_happen" and was_running:
        return Finding("unknown", remark="It had not taken effect yet, but had not stopped.", by=finding.by)
    return finding


def _from_person(decision: Decision) -> Finding:
    if decision.verdict == "answer":
        return Finding("happened", decision.value, by=decision.by)
    if decision.verdict == "approve":
        return Finding("did_not_happen", by=decision.by)
    reason = f" ({decision.value})" if decision.value else ""
    return Finding("unknown", remark=f"Nobody could say whether it took effect{reason}.", by=decision.by)


async def _from_reconciler(tool: Tool, step: CallState, ctx: ToolContext, seconds: float) -> Finding:
    # A task of its own, since a reconciler that ignores being cancelled must not hold up the run.
    task = asyncio.create_task(_look_up(tool, step, ctx))
    try:
        await asyncio.wait([task], timeout=seconds)
    finally:
        task.cancel()
    if task.done():
        return task.result()
    return Finding("unknown", remark=f"Its reconciler gave no answer in {seconds:g} seconds.")


def _as_it_ran(tool: Tool, step: CallState) -> Any:
    """Give the checked arguments, with the defaults that its approver saw, or raise `ToolError`."""
    assert isinstance(step.call.arguments, dict)
    if not step.shown:
        return invoker_of(tool).accept(step.call.arguments)[1]
    accepted, changed = approved.accept_as_shown(tool, step.call.arguments, step.shown)
    if changed:
        raise ToolError(approved.read_differently(changed))
    return accepted.checked


async def _look_up(tool: Tool, step: CallState, ctx: ToolContext) -> Finding:
    tries = 0
    while True:
        try:
            await back_off(tries)
            result = await invoker_of(tool).look_up(ctx, _as_it_ran(tool, step))
        except (Exception, SystemExit, ControlFlow, asyncio.CancelledError) as error:
            tries += 1
            if tries == MOST_TRIES or not is_broken_connection(error):
                return Finding("unknown", remark=f"Its reconciler failed: {describe(error).rstrip('.')}.")
        else:
            return Finding("did_not_happen" if result is None else "happened", result)
