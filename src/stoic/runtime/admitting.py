"""Takes one call through the gate, and logs the verdict."""

from typing import Any

from stoic._util.secrets import redact
from stoic.governance.subject import Ruling, Subject
from stoic.kernel import events as ev
from stoic.kernel.calls import CallState
from stoic.kernel.errors import Blocked
from stoic.kernel.inbox import Pending
from stoic.kernel.messages import encodable
from stoic.kernel.stream import ToolCall
from stoic.runtime.run import RunContext
from stoic.tools import Tool
from stoic.tools.repairs import is_same

_REPAIRED = Ruling("allow", "its arguments were repaired.")


async def admit(host: RunContext, tool: Tool, step: CallState) -> Any:
    """Give the checked arguments if the call may run now, or None if it was denied or parked.

    Raises `ToolError` if the arguments are wrong.
    """
    gate, call = host.parts.gate, step.call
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
    call, reason = step.call, encodable(redact(ruling.reason))
    rewritten = None if is_same(arguments, call.arguments) else arguments
    host.writer.record(ev.Judged(call.id, ruling.verdict, ruling.stage, reason, rewritten))
    if ruling.verdict == "ask":
        pending = Pending(call.id, call.name, arguments, reason, "approval", host.session, step.times_parked)
        host.writer.record(ev.Parked(call.id, (pending,)))
