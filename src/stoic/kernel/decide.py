"""What a run does next: ask the model, perform some calls, or log an event."""

from dataclasses import dataclass
from itertools import takewhile

from stoic.kernel import events as ev
from stoic.kernel.state import Phase, Run, State, Step
from stoic.kernel.stream import ToolCall
from stoic.kernel.wording import shorten, unknown

UNKNOWN_OUTCOME = (
    "Its outcome is unknown: it may or may not have taken effect. Check before you try it again."
)


@dataclass(slots=True)
class Ask:
    """Send the model the state's request."""


@dataclass(slots=True)
class Perform:
    """Take these calls to their results, all at once."""

    calls: list[ToolCall]


Effect = Ask | Perform | ev.Event


def decide(state: State) -> Effect:
    run = state.run
    if state.turn:
        return _go_on_with_turn(state)
    if run.answered:
        return ev.RunEnded("truncated" if run.last_stop == "length" else "completed")
    if status := run.stopping or _spent_limit(run):
        return ev.RunEnded(status)
    return Ask()


def _spent_limit(run: Run) -> ev.Status | None:
    limits = run.limits
    if limits.seconds and run.milliseconds >= limits.seconds * 1000:
        return "timeout"
    if limits.tokens and run.usage.total_tokens + run.unreported_tokens >= limits.tokens:
        return "token_budget"
    if limits.usd and (run.usage.usd or 0) >= limits.usd:
        return "cost_budget"
    if limits.turns and run.turns >= limits.turns:
        return "max_turns"
    return None


def _go_on_with_turn(state: State) -> Effect:
    steps = [step for step in state.turn.values() if step.phase is not Phase.DONE]
    for step in steps:
        if obstacle := _obstacle(state, step):
            return ev.CallFinished(step.call.id, obstacle, is_error=True)
    # A sequential call waits for those before it, and those after it wait for it.
    calls = [step.call for step in steps]
    together = list(takewhile(lambda call: not state.tools[call.name].sequential, calls))
    return Perform(together or calls[:1])


def _obstacle(state: State, step: Step) -> str | None:
    """Why the step cannot be performed, in words for the model."""
    call, run = step.call, state.run
    if state.may_start(step) and not run.stopping:
        return None
    if step.phase is not Phase.WAITING:
        return f"This call was cut short after it had started. {UNKNOWN_OUTCOME}"
    if run.stopping:
        return "This call did not run, because the run was stopped first."
    if call.name not in state.tools:
        return unknown("tool", call.name, state.tools)
    if run.last_stop == "length":
        return "This call did not run: the output limit cut off its arguments. Send a shorter one."
    return f"This call did not run: its arguments are not a JSON object: {shorten(str(call.arguments), 200)}"
