"""Ends a run that is stopped, or that a new goal replaces, together with its sub-agents' runs.

A new goal takes its place in the session's inbox like any decision. A call that someone let run before then
is owed, and runs first. A decision that comes after it is refused, so none is accepted and then dropped.

A goal that keeps the waiting calls takes no such place, since any decision on them still holds.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, Protocol, runtime_checkable

from msgspec import structs

from stoic.kernel import events as ev
from stoic.kernel.background import receipt
from stoic.kernel.calls import CUT_SHORT, UNKNOWN_OUTCOME, CallState, Phase
from stoic.kernel.decide import Reconcile, decide
from stoic.kernel.errors import SessionBusy
from stoic.kernel.inbox import Interrupt
from stoic.kernel.keys import Keys
from stoic.kernel.messages import text_of
from stoic.kernel.state import State
from stoic.runtime.approvals import with_inbox
from stoic.runtime.log import Writer, when_free
from stoic.runtime.run import RunContext
from stoic.storage import SessionInfo, Store
from stoic.tools.toolset import LocalToolset, registered

SUB_AGENT = "sub-"
"""The id of a sub-agent's session is this, and then that of the call that it works for."""
SECONDS_TO_STOP = 2
"""A run that stops waits this long for its cancelled sub-agents to give up their sessions."""

_OVERTAKEN = "This call did not run, because a new message came first. Make it again if it is still needed."


def has_waited(state: State) -> bool:
    """Say whether the session's run has an open call that a person may have decided on."""
    return state.unfinished and not state.run.stopping and any(step.times_parked for step in state.calls)


async def make_way(writer: Writer, *, keeps: bool) -> bool:
    """Tell a run that `has_waited` that a new goal replaces it, and say whether it owes a call first.

    Nothing is logged, so the inbox still shows a worker that there is work.
    """
    store, session = writer.store, writer.info.id
    state = await with_inbox(store, session, _copy_for_decisions(writer.state))
    if keeps and not state.run.is_replaced:
        return False
    if not (state.run.is_replaced or state.run.stopping):
        await store.post(session, ev.encode(Interrupt(replaces=state.run.goal_handle)))
        await with_inbox(store, session, state)
    return not state.run.stopping and any(step.is_owed for step in state.calls)


def _copy_for_decisions(state: State) -> State:
    """Copy only what an inbox message can change, since the history may be long."""
    turn = {id: copy(step) for id, step in state.turn.items()}
    return replace(
        state,
        turn=turn,
        detached={id: copy(step) for id, step in state.detached.items()},
        relayed={},
        last_run=structs.replace(state.run, journal=None),
        signals=[],
        signal_keys=Keys(),
        run_keys=Keys(),
    )


def calls_to_keep(state: State) -> list[CallState]:
    """List the calls that a goal with `pending="keep"` leaves open: those detached, or put to a person."""
    if not (state.running and state.takes_decisions):
        return []
    waited = [step for step in state.turn.values() if step.times_parked and step.phase is not Phase.DONE]
    return [*state.detached.values(), *(step for step in waited if step.call.name != ev.ANSWER)]


def set_run_aside(writer: Writer, kept: list[CallState]) -> None:
    """Close the open turn, with a receipt for each call that is kept, and bring the run to rest."""
    kept_ids = {step.call.id for step in kept}
    for step in [step for step in writer.state.turn.values() if step.phase is not Phase.DONE]:
        if step.call.id in kept_ids:
            writer.record(receipt(step, is_background=False))
        elif step.is_in_doubt:
            writer.record(ev.CallFinished(step.call.id, f"{CUT_SHORT} {UNKNOWN_OUTCOME}", is_error=True))
        else:
            writer.record(ev.CallFinished(step.call.id, step.denial or _OVERTAKEN, is_error=True))
    writer.record(ev.RunEnded("suspended"))


@runtime_checkable
class Delegates(Protocol):
    """A tool of this kind works through a run of its own, whose calls a stop may cut short."""

    agent: Any

    async def stop_child(self, run: RunContext, call_id: str) -> list[str]:
        """Reconcile what the call's run has left in doubt, and give a line on what became of each call."""


def is_left_to_parent(run: RunContext) -> bool:
    """Say whether a cancelled sub-agent has calls to reconcile, so that its parent must end it."""
    assert run.parent
    above = run.parent.run
    call = above.state.step(run.parent.call_id)
    return bool(call and call.within is None and _delegate_of(above, call)) and any(
        step.must_reconcile or (step.is_in_doubt and _delegate_of(run.latest, step))
        for step in run.state.steps
    )


async def with_childs_outcome(run: RunContext, closing: ev.CallFinished) -> ev.CallFinished:
    """Add to the result of a call that a stop cut short what became of its sub-agent's calls."""
    step = run.state.step(closing.call_id)
    if not (step and step.is_in_doubt and not step.key):
        return closing
    if not (tool := _delegate_of(run := await run.context_of(step.agent), step)):
        return closing
    await run.writer.flush()  # Or a wake could go on, and find its sub-agent ended.
    with run.meter.budget.paying(closing.call_id):
        lines = await tool.stop_child(run, closing.call_id)
    text = "\n".join([text_of(closing.content), "Its last calls:", *lines])
    return ev.CallFinished(closing.call_id, text, is_error=True) if lines else closing


def _delegate_of(run: RunContext, step: CallState) -> Delegates | None:
    """Find the call's tool without connecting to anything, since the run is stopping."""
    local = (registered(each) for each in run.config.toolsets if isinstance(each, LocalToolset))
    found: Iterator[object] = (tools.get(step.call.name) for tools in (run.tools, *local))
    return next((tool for tool in found if isinstance(tool, Delegates)), None)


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


async def end_sub_agents(writer: Writer, is_over: Callable[[str], bool] = lambda call_id: True) -> None:
    """End the runs below the writer's session, at any depth, since nobody will wake them now.

    `is_over` says, of the call that started one, whether that is so.
    Call it before the session's own run ends, so that a crash in between leaves a run that still stops.
    """
    listed = await writer.store.sessions(parent=writer.info.id)
    over = (each for each in listed if is_over(each.id.removeprefix(SUB_AGENT)))
    if children := [each for each in over if each.status != "completed"]:
        await writer.check_lease()  # Or they may work for a later run, in another process.
        await _end_all(writer.store, children, time.monotonic() + SECONDS_TO_STOP)


async def end_below_failed(store: Store, call_id: str) -> None:
    """End the runs below that of a sub-agent whose call has failed, if the call had one."""
    children = await store.sessions(parent=SUB_AGENT + call_id)
    await _end_all(store, children, time.monotonic() + SECONDS_TO_STOP)


async def _end_all(store: Store, children: list[SessionInfo], deadline: float) -> None:
    for child in children:
        if child.status != "completed":
            await _end_all(store, await store.sessions(parent=child.id), deadline)
        if child.status in ("suspended", "unfinished", "running"):  # One that runs has been cancelled.
            with suppress(SessionBusy):  # A stop does not wait for a dead process's lease.
                await when_free(store, child.id, partial(_end, store, child), deadline - time.monotonic())


async def _end(store: Store, child: SessionInfo) -> None:
    async with Writer.open(store, child) as writer:
        if writer.state.unfinished:
            writer.record(ev.Woken())
            abort_run(writer)
            await writer.flush()
