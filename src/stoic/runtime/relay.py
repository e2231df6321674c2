"""Sends a call from sandboxed code, or from an agent with a loop of its own, the way that a model's go."""

import asyncio
from contextlib import nullcontext
from typing import Any

from stoic.kernel import events as ev
from stoic.kernel.calls import UNKNOWN_OUTCOME, CallState
from stoic.kernel.errors import UsageError
from stoic.kernel.inbox import Decision, storable
from stoic.kernel.messages import Message
from stoic.kernel.stream import ToolCall
from stoic.runtime.approvals import offer, post_own
from stoic.runtime.calls import ToolExecutor
from stoic.runtime.config import new_call_id
from stoic.runtime.run import RunContext
from stoic.tools import Tool

_NOBODY = "it needs a person, and nobody can be asked from here."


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
