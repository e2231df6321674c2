"""Decides whether a call may run now, and logs the verdict.

    hooks ─▶ check the arguments ─▶ rules ─▶ allowed, denied, or parked for approval

A call that has waited is held to what its approver was shown. If it can no longer run so, it is stuck.
"""

from collections.abc import Callable
from typing import Any

from stoic.governance.rules import Earlier, Ruling, Subject
from stoic.kernel import events as ev
from stoic.kernel.calls import CallState
from stoic.kernel.errors import Blocked
from stoic.kernel.inbox import Decision
from stoic.kernel.messages import encodable
from stoic.kernel.stream import ToolCall
from stoic.runtime import approved
from stoic.runtime.approvals import post_own
from stoic.runtime.run import RunContext
from stoic.tools import Tool, ToolError
from stoic.tools.deps import declared_deps, is_enabled, missing_deps
from stoic.tools.repairs import is_same
from stoic.tools.tool import invoker_of

_REPAIRED = Ruling("allow", "its arguments were repaired.")


async def admit(run: RunContext, tool: Tool, step: CallState, earlier: Earlier | None) -> Any:
    """Give the checked arguments if the call may run now, or None if it was denied or parked.

    Raises `ToolError` if the arguments are wrong, and `UnfitDeps` before anything is logged.
    """
    gate, call = run.config.gate, step.call
    assert isinstance(call.arguments, dict)
    if tool.enabled and not await is_enabled(tool.name, tool.enabled, run.config.deps):
        if not step.last_wait:
            raise ToolError(f"{tool.name} did not run, because it is not available now.")
        return park_as_stuck(run, step, "the deps hide its tool.")
    if step.last_wait:
        require_deps(run, tool)
    is_gated = gate.rules or gate.before_tool or invoker_of(tool).is_foreign
    if not (is_gated or step.last_wait):
        arguments, checked = invoker_of(tool).accept(call.arguments)
        require_deps(run, tool)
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
    subject.earlier = earlier
    ruling = await gate.judge(
        subject, run.own_store, is_approved=step.is_approved, is_confirm=step.is_confirm
    )
    if ruling.verdict == "allow":
        require_deps(run, tool)
    converted = approved.converted(tool, checked) if ruling.verdict == "ask" or step.last_wait else None
    _record_verdict(run, step, ruling, arguments, converted)
    return checked if ruling.verdict == "allow" else None


def require_deps(run: RunContext, tool: Tool, reconciler: Callable[..., Any] | None = None) -> None:
    """Raise `UnfitDeps` if the tool or its reconciler needs deps, and the run has none."""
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
            park_as_stuck(run, step, approved.no_longer_taken(error))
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


def park_as_stuck(run: RunContext, step: CallState, reason: str) -> None:
    """Log that the call cannot run as things are. Each wake tries it again."""
    run.writer.record(stuck_for(run, step, reason))


def stuck_for(run: RunContext, step: CallState, reason: str) -> ev.Parked:
    """Make the event that parks a call as stuck."""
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
