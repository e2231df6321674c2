"""Each of these removes one safeguard, to show that the simulation notices."""

from unittest.mock import patch

from msgspec.structs import replace

from stoic.kernel import events as ev
from stoic.kernel.calls import CallState, Phase
from stoic.kernel.history import History
from stoic.kernel.inbox import Decision
from stoic.kernel.messages import Message
from stoic.kernel.state import State
from stoic.runtime import reconcile, snapshots
from stoic.runtime.budget import Budget
from stoic.runtime.gate import Gate
from stoic.runtime.log import Writer
from stoic.storage import database


def _fence():
    return patch.multiple(
        database,
        _ADD_ONE=database._ADD_ONE.replace(", leases", "").replace("session = ?2 AND epoch = ", ""),
        _ADD_MANY=database._ADD_MANY.partition("WHERE json_extract")[0],
    )


def _log_first():
    """A tool runs while its start is still on its way to the disk."""
    record, flush = Writer.record, Writer.flush

    def remember(writer, event, **options):
        writer.last = event
        record(writer, event, **options)

    async def hurry(writer):
        writer.flush_soon()
        if not isinstance(getattr(writer, "last", None), ev.CallStarted):
            await flush(writer)

    return patch.multiple(Writer, record=remember, flush=hurry)


def _pairing():
    """A call that was cut short gets no result in the history."""
    add = History.add

    def forget(history, message, handle):
        if not (message.role == "tool" and "cut short" in message.text):
            add(history, message, handle)

    return patch.object(History, "add", forget)


def _once_only():
    may_start = State.may_start
    return patch.object(
        State, "may_start", lambda state, step: step.phase is Phase.LOST or may_start(state, step)
    )


def _reconciling():
    """A reconciler that fails is taken to have said that the call did not happen."""
    find_outcome = reconcile.find_outcome

    async def hopeful(*arguments):
        found = await find_outcome(*arguments)
        return found._replace(outcome="did_not_happen") if found.outcome == "unknown" else found

    return patch.object(reconcile, "find_outcome", hopeful)


def _parents_gate():
    return patch.object(Gate, "inside", lambda gate, outer: gate)


def _spending():
    """The runs above are charged twice for each call."""
    pass_up = Budget.pass_up
    return patch.object(Budget, "pass_up", lambda *arguments: (pass_up(*arguments), pass_up(*arguments)))


def _nested_spending():
    """A think uses its reply while the charge for it is still on its way to the disk."""

    async def hurry(budget):
        pass

    return patch.object(Budget, "logged_above", hurry)


def _snapshot():
    """A snapshot comes back with a message changed."""
    load = snapshots.load

    async def garble(*arguments):
        if state := await load(*arguments):
            state.history.messages[:1] = [Message("user", "Something else.")]
        return state

    return patch.object(snapshots, "load", garble)


def _own_ids():
    """All the questions of a call have its id."""
    next_wait = CallState.next_wait
    return patch.object(
        CallState,
        "next_wait",
        lambda step, *given, **named: replace(next_wait(step, *given, **named), id=step.call.id),
    )


def _first_stands():
    """Whoever decides takes the first decision in the inbox for their own."""
    return patch.object(Decision, "__eq__", lambda one, other: isinstance(other, Decision))


def _approved_first():
    return patch.object(CallState, "is_owed", False)


SABOTAGE = {
    "own-ids": _own_ids,
    "first-stands": _first_stands,
    "approved-first": _approved_first,
    "snapshot": _snapshot,
    "fence": _fence,
    "log-first": _log_first,
    "pairing": _pairing,
    "once-only": _once_only,
    "reconciling": _reconciling,
    "parents-gate": _parents_gate,
    "spending": _spending,
    "nested-spending": _nested_spending,
}
