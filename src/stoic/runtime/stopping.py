"""Ends a run that is stopped, or that a new goal replaces, together with its sub-agents' runs.

A new goal takes its place in the session's inbox like any decision. A call that someone let run before then
is owed, and runs first. A decision that comes after it is refused, so none is accepted and then dropped.
"""

from contextlib import suppress
from copy import copy
from dataclasses import replace

from stoic.kernel import events as ev
from stoic.kernel.calls import CUT_SHORT, UNKNOWN_OUTCOME
from stoic.kernel.decide import Reconcile, decide
from stoic.kernel.errors import SessionBusy
from stoic.kernel.inbox import Interrupt
from stoic.kernel.keys import Keys
from stoic.kernel.state import State
from stoic.runtime.approvals import with_inbox
from stoic.runtime.log import Writer
from stoic.storage import Store


def has_waited(state: State) -> bool:
    """Say whether the session's run has an open call that a person may have decided on."""
    return (
        state.unfinished and not state.run.stopping and any(step.times_parked for step in state.turn.values())
    )


async def make_way(writer: Writer) -> bool:
    """Tell a run that `has_waited` that a new goal replaces it, and say whether it owes a call first.

    Nothing is logged, so the inbox still shows a worker that there is work.
    """
    store, session = writer.store, writer.info.id
    state = await with_inbox(store, session, _copy_for_decisions(writer.state))
    if not (state.run.is_replaced or state.run.stopping):
        await store.post(session, ev.encode(Interrupt(replaces=state.run.goal_handle)))
        await with_inbox(store, session, state)
    return not state.run.stopping and any(step.is_owed for step in state.turn.values())


def _copy_for_decisions(state: State) -> State:
    """Copy only what an inbox message can change, since the history may be long."""
    turn = {id: copy(step) for id, step in state.turn.items()}
    return replace(
        state,
        turn=turn,
        relayed={},
        last_run=replace(state.run, journal=None),
        signals=[],
        signal_keys=Keys(),
    )


def abort_run(writer: Writer) -> None:
    """End the run under way, if there is one, and give each of its open calls a result."""
    if writer.state.running:
        writer.record(ev.Stopping("user_abort"))
    while writer.state.running:
        event = decide(writer.state)
        if isinstance(event, Reconcile):
            event = ev.CallFinished(event.calls[0].id, f"{CUT_SHORT} {UNKNOWN_OUTCOME}", is_error=True)
        assert isinstance(event, ev.CallFinished | ev.RunEnded)
        writer.record(event)


async def end_sub_agents(store: Store, session: str) -> None:
    """End the runs below this session's, at any depth, since nobody will wake them now.

    Call it before the session's own run ends, so that a crash in between leaves a run that still stops.
    """
    for child in await store.sessions(parent=session):
        if child.status != "completed":
            await end_sub_agents(store, child.id)
        if child.status in ("suspended", "unfinished"):
            with suppress(SessionBusy):  # One that still runs has been cancelled, and ends by itself.
                async with Writer.open(store, child) as writer:
                    if writer.state.unfinished:
                        writer.record(ev.Woken())
                        abort_run(writer)
                        await writer.flush()
