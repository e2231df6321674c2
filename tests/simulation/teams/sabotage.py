"""Each of these removes one safeguard of teams, to show that the simulation notices."""

from contextlib import contextmanager
from unittest.mock import patch

from msgspec.structs import replace

from stoic.agent import handoffs
from stoic.agent.builder import RunBuilder
from stoic.kernel import decide
from stoic.kernel import events as ev
from stoic.kernel.calls import CallState
from stoic.kernel.history import History
from stoic.kernel.runs import Run
from stoic.kernel.state import State
from stoic.runtime import retries, session
from stoic.runtime.run import RunContext


def _makers_gate():
    """A call that outlives a handoff goes on under the receiver's rules."""

    async def present(run, agent):
        return run

    return patch.object(RunContext, "context_of", present)


def _receiver_wakes():
    return patch.object(RunBuilder, "_speaker", lambda builder, state: builder.agent)


def _receiver_stays():
    """Each goal goes to the first agent."""
    return patch.object(State, "next_agent", "")


def _filter():
    async def everything(messages, *_):
        return messages

    return patch.object(handoffs, "_filtered", everything)


@contextmanager
def _outlasting():
    """An answer ends the run, whatever is still open."""
    with (
        patch.object(
            decide, "_rest", lambda state: decide.Suspend() if state.turn else ev.RunEnded("completed")
        ),
        patch.object(State, "_end_run", lambda state, event: state.run.end(event)),
    ):
        yield


def _delivered(times):
    deliver = State._deliver

    def miscount(state):
        state.unheard *= times
        deliver(state)

    return lambda: patch.object(State, "_deliver", miscount)


def _receipt():
    add = History.add

    def forget(history, message, handle):
        if not (message.role == "tool" and "in a later message" in message.text):
            add(history, message, handle)

    return patch.object(History, "add", forget)


def _keeping():
    return patch.object(session, "calls_to_keep", lambda state: [])


def _kept_runs():
    """A kept call is declined, whatever was decided."""
    settle = CallState.settle

    def decline(step, decision):
        settle(step, replace(decision, verdict="deny", value=None) if step.is_kept else decision)

    return patch.object(CallState, "settle", decline)


def _retry_count():
    allowed = retries._allowed
    return patch.object(retries, "_allowed", lambda *arguments: 2 * allowed(*arguments))


def _ending():
    return patch.object(Run, "note_closing", lambda *_: None)


def _queue_order():
    """The goal that came last is next."""
    apply = State.apply

    def last_first(state, event):
        apply(state, event)
        if isinstance(event, ev.Received) and isinstance(event.letter, ev.QueuedGoal):
            state.queue = [*state.queue[-1:], *state.queue[:-1]]

    return patch.object(State, "apply", last_first)


SABOTAGE = {
    "makers-gate": _makers_gate,
    "receiver-wakes": _receiver_wakes,
    "receiver-stays": _receiver_stays,
    "filter": _filter,
    "outlasting": _outlasting,
    "delivery": _delivered(0),
    "one-delivery": _delivered(2),
    "receipt": _receipt,
    "keeping": _keeping,
    "kept-runs": _kept_runs,
    "retry-count": _retry_count,
    "ending": _ending,
    "queue-order": _queue_order,
}
