"""Calls that do not come from a model's reply, but from sandboxed code or an agent with a loop of its own.

They take the same way through the gate and the log. Their caller cannot be parked, so whatever would wait
goes to `on_suspend` at once, or is denied.
"""

import asyncio
from contextlib import nullcontext
from typing import Any

from stoic.kernel import events as ev
from stoic.kernel.calls import CallState
from stoic.kernel.decide import UNKNOWN_OUTCOME
from stoic.kernel.errors import UsageError
from stoic.kernel.inbox import Decision, storable
from stoic.kernel.messages import Message
from stoic.kernel.stream import ToolCall
from stoic.runtime.approvals import offer
from stoic.runtime.calling import Caller
from stoic.runtime.config import new_call_id
from stoic.runtime.run import RunContext
from stoic.tools import Tool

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
