"""Tries a call again after it has failed, for an idempotent tool or a workflow's step.

All the tries are one call: it passes the gate once, keeps its `ctx.key`, and has one result. Each failed try
is logged before the wait, so the audit shows it, and a crash does not give the call its tries anew.
"""

import asyncio
import random
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from stoic._util.wording import describe, shorten
from stoic.kernel import events as ev
from stoic.kernel.messages import encodable
from stoic.kernel.stream import Error
from stoic.runtime.reconcile import is_broken_connection
from stoic.runtime.run import RunContext
from stoic.tools import Tool, ToolContext, ToolError
from stoic.tools.tool import Unreachable

_AFTER_A_LOST_CONNECTION = 2
_FIRST_WAIT_SECONDS = 0.25
_LONGEST_WAIT_SECONDS = 30


async def retried(
    attempt: Callable[[ToolContext], Awaitable[Any]], tool: Tool, ctx: ToolContext, retries: int | None
) -> Any:
    """Give the result of the first try that works, or raise the last one's error. Each has the timeout.

    With `retries`, any error but a `ToolError` is tried again. With None, a lost connection or a timeout is.
    """
    run = RunContext.of(ctx)
    step, task = run.state.step(ctx.key), asyncio.current_task()
    assert step and task
    while True:
        try:
            return await _timed(attempt(ctx), tool.timeout)
        except Exception as error:
            # A tool may turn its cancellation into an error, or outlive its call.
            is_wanted = not task.cancelling() and run.state.running and run.state.step(ctx.key) is step
            if not (is_wanted and step.result is None and step.failures < _allowed(error, retries)):
                raise
            wait = _wait_after(step.failures)
            # An `after_tool` hook may be there to hide what an error says.
            reason = type(error).__name__ if run.config.gate.after_tool else describe(error).rstrip(".")
            run.writer.record(ev.Retried(ctx.key, encodable(shorten(reason, 500))))
            run.emit(Error(f"{tool.name} failed: {reason}. Trying again in {wait:.1f} s."))
        run.writer.flush_soon()
        await asyncio.sleep(wait)
        ctx = replace(ctx, _answers=iter(step.answers))


async def _timed(attempt: Awaitable[Any], seconds: float | None) -> Any:
    try:
        async with asyncio.timeout(seconds) as scope:
            return await attempt
    except TimeoutError as error:
        if not scope.expired():
            raise
        raise TimeoutError(f"This call timed out after {seconds:g} seconds.") from error


def _allowed(error: Exception, retries: int | None) -> int:
    """Give the number of retries that a call may have if it fails in this way."""
    if retries is None:
        return _AFTER_A_LOST_CONNECTION if is_broken_connection(error) else 0
    return retries if isinstance(error, Unreachable) or not isinstance(error, ToolError) else 0


def _wait_after(failures: int) -> float:
    longest = min(_FIRST_WAIT_SECONDS * 2.0 ** min(failures, 16), _LONGEST_WAIT_SECONDS)
    return longest * random.uniform(0.75, 1)
