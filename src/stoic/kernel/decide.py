"""What a run does next: ask the model, perform some calls, wait for someone, or log an event."""

from collections.abc import Iterable
from itertools import takewhile

from msgspec import Struct

from stoic._util.wording import shorten, unknown
from stoic.kernel import events as ev
from stoic.kernel.arguments import fault_in
from stoic.kernel.background import receipt
from stoic.kernel.calls import CUT_SHORT, UNKNOWN_OUTCOME, CallState, Phase
from stoic.kernel.limits import Limits
from stoic.kernel.runs import STOP_AT, WARN_AT, Run
from stoic.kernel.state import State
from stoic.kernel.stream import ToolCall

_ROUNDING = 1 + 1e-9  # As floats, ten calls at $0.10 come to less than a dollar.
_STOP_REPEATING = (
    "You have made the same call several times, and it has failed each time. Do something else, or say what "
    "is in your way. If you keep repeating it, the run will be stopped."
)


class Ask(Struct):
    """The model must be sent the state's request."""


class Perform(Struct):
    """These calls must be taken to their results, all at once."""

    calls: list[ToolCall]


class Reconcile(Struct):
    """These calls were cut short and will not run again, but their tools may know what became of them."""

    calls: list[ToolCall]


class Conclude(Struct):
    """The result of a tool that ends the run must be given as its answer."""

    text: str


class Suspend(Struct):
    """Nothing can go on until someone settles a pending call."""


class Wait(Struct):
    """Nothing can go on until a background call comes to rest. `next_in_background` says what each does."""


class GiveUp(Struct):
    """The model has used up its tries at a typed answer."""


class Switch(Struct):
    """The run must go on under another agent, whose model, tools and rules are in another context."""


Effect = Ask | Switch | Perform | Reconcile | Conclude | Suspend | Wait | GiveUp | ev.Event


def decide(state: State) -> Effect:
    """Say what the run does next. The first rule that applies wins."""
    run = state.run
    if (run.stopping or state.relayed) and (calls := _left_in_doubt(state)):
        return Reconcile(calls)
    if run.journal and not run.stopping:  # A workflow's own code decides.
        return ev.RunEnded("completed") if run.answered else Ask()
    if (state.turn or state.detached) and (effect := _go_on_with_calls(state)):
        return effect
    if run.is_replaced and not run.stopping:
        return ev.Stopping("user_abort")
    if run.closing and not (run.stopping or run.halted or run.answer.is_accepted):
        return Conclude(run.closing[1])
    ending = run.stopping or run.halted or spent_budget(run) or _other_limit(run)
    if state.unheard and not ending:
        return ev.Delivered()
    is_concluded = run.is_concluded and not state.signals
    if state.receiver and not (run.stopping or run.halted or run.answer.is_accepted or is_concluded):
        return Switch()
    # An answer that is already there stands, even at a limit, unless a guardrail has blocked the run.
    if (
        ending != "blocked"
        and not run.journal
        and (status := _status_of_answer(state, must_end=bool(ending)))
    ):
        return _rest(state) if state.detached else ev.RunEnded(status)
    if not run.stopping and run.is_out_of_tries:
        return GiveUp()
    if ending:
        # At a limit, a call that is under way or may yet be approved goes to its end, as one in a turn does.
        has_open_calls = state.detached and not run.stopping and not _holds_only_kept_calls(state)
        return _rest(state) if has_open_calls else ev.RunEnded(ending, run.error)
    if run.answered and run.started.is_typed:
        return ev.Told(f"Give your answer by calling {ev.ANSWER}(result=...), not in prose.", "result")
    if run.relayed:
        return ev.Told("\n".join(["You were cut off. You had made these calls:", *run.relayed]), "relayed")
    if run.repeats.most >= WARN_AT and not run.repeats.is_warned:
        return ev.Told(_STOP_REPEATING, "repeats")
    if state.signals:
        by_priority = sorted(state.signals, key=lambda signal: -signal.priority)
        return ev.Told("\n".join(signal.text for signal in by_priority), "signals")
    return Ask()


def next_in_background(state: State, step: CallState) -> Perform | Reconcile | ev.CallFinished | None:
    """Say what a detached call does next beside the run's own effects, if nobody is performing it now."""
    if not step.is_background or step.phase in (Phase.PARKED, Phase.DONE) or state.run.stopping:
        return None
    if step.is_cancelled and step.must_reconcile:
        return Reconcile([step.call])
    if reason := obstacle(state, step):
        return ev.CallFinished(step.call.id, reason, is_error=True)
    return Perform([step.call]) if step.is_owed or not state.run.is_replaced else None


def suspension(
    state: State, failures: Iterable[str | None], wake_at: int = 0, signals: Iterable[str] = ()
) -> ev.RunEnded:
    """Make the event that suspends the run until these, or until what its calls are waiting for."""
    times = [wake_at, *(step.wake_at for step in state.calls)]
    kinds = [*signals, *(kind for step in state.calls for kind in step.awaited_signals)]
    error = "\n".join(dict.fromkeys(filter(None, failures)))
    first = min(filter(None, times), default=0)
    return ev.RunEnded("suspended", error, first, tuple(dict.fromkeys(filter(None, kinds))))


def _left_in_doubt(state: State) -> list[ToolCall]:
    """Between two effects, a relayed call has no caller left to run it for, unless that is detached."""
    if state.run.stopping:
        return [step.call for step in state.steps if step.must_reconcile and not state.outlasts_run(step)]
    in_doubt = (step for step in state.relayed.values() if step.must_reconcile)
    return [step.call for step in in_doubt if not _has_detached_caller(state, step)]


def _has_detached_caller(state: State, step: CallState) -> bool:
    caller = state.step(step.within) if step.within and not step.is_orphaned else None
    return bool(caller and (caller.is_background or _has_detached_caller(state, caller)))


def _status_of_answer(state: State, *, must_end: bool) -> ev.Status | None:
    """Give the status with which the model's answer ends the run, or None if there is no such answer."""
    run = state.run
    if state.unheard or (state.detached and (run.stopping or run.halted)):
        return None
    if run.answer.is_accepted:
        return "completed"
    is_prose_answer = run.answered and not run.started.is_typed
    is_partial = run.last_stop == "length"
    was_interrupted = is_partial and run.stopping
    has_signals_to_hear = state.signals and not must_end
    if not is_prose_answer or was_interrupted or has_signals_to_hear:
        return None
    return "truncated" if is_partial else "completed"


def spent_budget(run: Run) -> ev.Status | None:
    """Say which of the run's budgets, of tokens or of dollars, is used up."""
    return exceeded(run.limits, run.usage.total_tokens + run.unreported_tokens, run.usage.usd or 0)


def exceeded(limits: Limits, tokens: float, usd: float) -> ev.Status | None:
    """Say which limit this much spending has reached, if any."""
    if limits.tokens and tokens >= limits.tokens:
        return "token_budget"
    if limits.usd and usd * _ROUNDING >= limits.usd:
        return "cost_budget"
    return None


def _other_limit(run: Run) -> ev.Status | None:
    limits = run.limits
    if limits.seconds and run.milliseconds >= limits.seconds * 1000:
        return "timeout"
    if run.repeats.most >= max(STOP_AT, run.started.tries):
        return "looping"
    if limits.turns and run.turns >= limits.turns:
        return "max_turns"
    return None


def _go_on_with_calls(state: State) -> Effect | None:
    """Take the open turn further, and before it any kept call. Give None if neither holds the run up."""
    run = state.run
    turn = [step for step in state.turn.values() if step.phase is not Phase.DONE]
    if run.stopping:
        kept = [step for step in state.detached.values() if not state.outlasts_run(step)]
    else:
        kept = [step for step in state.detached.values() if not step.is_background]
    for step in (*kept, *turn):
        if reason := obstacle(state, step):
            return ev.CallFinished(step.call.id, reason, is_error=True)
    if run.stopping:
        return None
    kept = [step for step in kept if step.phase is not Phase.PARKED]
    if run.is_replaced:
        kept, turn = _owed(kept), _owed(turn)
        if not (kept or turn):
            return Wait() if _owed(state.detached.values()) else ev.Stopping("user_abort")
    for step in turn:
        if step.phase is Phase.PARKED and step.spec and step.spec.background:
            return receipt(step, is_background=True)
    if ready := _ready(state, [step for step in kept if step.agent == kept[0].agent]) or _ready(state, turn):
        return Perform(ready)
    return _rest(state) if turn else None


def _owed(steps: Iterable[CallState]) -> list[CallState]:
    return [step for step in steps if step.is_owed and step.phase is not Phase.PARKED]


def _ready(state: State, steps: list[CallState]) -> list[ToolCall]:
    # A sequential call waits for those before it, and those after it wait for it.
    together = list(takewhile(lambda step: not _is_sequential(state, step), steps)) or steps[:1]
    return [step.call for step in together if step.phase is not Phase.PARKED]


def _rest(state: State) -> Wait | Suspend:
    return Suspend() if all(step.phase is Phase.PARKED for step in state.detached.values()) else Wait()


def _holds_only_kept_calls(state: State) -> bool:
    return all(step.phase is Phase.PARKED and state.outlasts_run(step) for step in state.detached.values())


def _is_sequential(state: State, step: CallState) -> bool:
    spec = state.spec_of(step) or step.spec
    return spec is not None and spec.sequential


def why_no_handoff(state: State, call_id: str) -> str | None:
    """Say why this call cannot hand the session over, in words for the model."""
    if state.receiver:
        return f"This call did not run, because the conversation has been handed to {state.receiver} already."
    beside = () if call_id in state.detached else state.turn.values()  # A kept call is of an earlier reply.
    if state.run.started.is_typed and any(step.call.name == ev.ANSWER for step in beside):
        return f"This call did not run, because the same reply calls {ev.ANSWER}. Do one or the other."
    return None


def obstacle(state: State, step: CallState) -> str | None:
    """Say why the call cannot be performed, in words for the model, or give None if it can."""
    call, run = step.call, state.run
    tool = state.spec_of(step)
    is_reconciled = step.must_reconcile and bool(step.key or tool)
    if tool and tool.hands_to and step.phase is Phase.WAITING and step.agent != state.agent:
        return step.denial or f"This call did not run, because {state.agent} has the conversation by now."
    if tool and tool.hands_to and step.phase is Phase.WAITING and (reason := why_no_handoff(state, call.id)):
        return step.denial or reason
    waits_on = step.phase is Phase.PARKED or state.has_lost_its_tool(step)
    can_go_on = waits_on or is_reconciled or state.may_start(step)
    if can_go_on and not run.stopping:
        return None
    if step.is_in_doubt:
        return f"{step.denial or CUT_SHORT} {UNKNOWN_OUTCOME}"
    if step.denial:
        return step.denial
    if run.stopping:
        return (
            f"This call did not {'finish' if step.has_started else 'run'}, because the run was stopped first."
        )
    if not tool:
        return unknown("tool", call.name, state.tools)
    if run.last_stop == "length":
        return "This call did not run: the output limit cut off its arguments. Send a shorter one."
    text = str(call.arguments)
    return f"This call did not run: its arguments are not a JSON object: {shorten(text, 200)}{fault_in(text)}"
