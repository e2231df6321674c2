"""Takes one call through the gate, and logs the verdict."""

from typing import Any

from stoic.governance.subject import Ruling, Subject
from stoic.kernel import events as ev
from stoic.kernel.errors import Blocked
from stoic.kernel.letters import Pending
from stoic.kernel.messages import encodable
from stoic.kernel.secrets import redact
from stoic.kernel.steps import Step
from stoic.kernel.stream import ToolCall
from stoic.runtime.host import Host
from stoic.tools import Tool, ToolError


async def admit(host: Host, tool: Tool, step: Step) -> Any:
    """Give the checked arguments if the call may run now, or None if it was denied or parked.

    Raises `ToolError` if the arguments are wrong.
    """
    gate, call = host.parts.gate, step.call
    assert isinstance(call.arguments, dict)
    if not (gate.rules or gate.before_tool or tool._is_foreign):
        return _checked(tool, call.arguments)
    try:
        arguments = call.arguments if step.is_hooked else await gate.rewrite(call)
    except Blocked as blocked:
        return _record(host, step, Ruling("deny", str(blocked), "hook"), call.arguments)
    checked = _checked(tool, arguments)
    subject = subject_of(tool, ToolCall(call.id, call.name, arguments), checked)
    ruling = await gate.judge(subject, host.writer.store, is_approved=step.is_approved)
    _record(host, step, ruling, arguments)
    return checked if ruling.verdict == "allow" else None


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


def _checked(tool: Tool, arguments: dict[str, Any]) -> Any:
    try:
        return tool._check(arguments)
    except ToolError:
        raise
    except Exception as error:  # A validator of the user's own.
        raise tool._bad_arguments([((), repr(error))]) from error


def _record(host: Host, step: Step, ruling: Ruling, arguments: dict[str, Any]) -> None:
    call, reason = step.call, encodable(redact(ruling.reason))
    rewritten = None if arguments == call.arguments else arguments
    host.writer.record(ev.Judged(call.id, ruling.verdict, ruling.stage, reason, rewritten))
    if ruling.verdict == "ask":
        pending = Pending(call.id, call.name, arguments, reason, "approval", host.session, step.times_parked)
        host.writer.record(ev.Parked(call.id, (pending,)))
