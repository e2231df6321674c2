"""Settles the calls that wait for an approval or an answer.

`offer` lets `on_suspend` decide while the run still holds the session. `settle` is for anyone later: it
leaves the decision for the next wake. Every decision goes through the topmost session's inbox, so all who
decide at the same time agree on who was first.
"""

import getpass
import logging
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any, Literal

from stoic._util.aio import resolved
from stoic._util.wording import describe
from stoic.kernel import events as ev
from stoic.kernel.calls import Phase
from stoic.kernel.errors import NotPending, UsageError
from stoic.kernel.inbox import Decision, Pending, storable
from stoic.kernel.messages import encodable
from stoic.kernel.state import State
from stoic.kernel.stream import Error
from stoic.runtime.approved import check_edit
from stoic.runtime.log import read_state
from stoic.runtime.run import RunContext
from stoic.storage import SessionInfo, Store
from stoic.tools import Tool
from stoic.tools.client import as_answer
from stoic.tools.forms import fill_form

Choice = Literal["approve", "deny", "answer"]
ToolFinder = Callable[[str, str], Tool | None]
"""It gives the tool, if this process has it, for an agent's name and a tool's."""

_logger = logging.getLogger("stoic")


async def root_of(store: Store, session: str) -> SessionInfo:
    """Find the topmost session, through which a sub-agent's calls are settled."""
    info = await store.info(session)
    return await root_of(store, info.parent) if info.parent else info


async def with_inbox(store: Store, session: str, state: State) -> State:
    """Fold the inbox's unread messages into a reader's own state, as the next wake will."""
    for message in await store.inbox(session, state.received):
        state.apply(ev.Received(ev.decode_message(message)))
    return state


async def pending_calls(store: Store, session: str, known: State | None = None) -> list[Pending]:
    """List the calls that the session waits on, less those that have been settled through an inbox.

    A caller that has just read the session's state gives it as `known`, and the inbox is folded into it.
    """
    own = _waiting(await with_inbox(store, session, known or await read_state(store, session)))
    if not own or (root := await root_of(store, session)).id == session:
        return own
    above = await pending_calls(store, root.id)
    return [each for each in own if each in above]


async def settle(
    store: Store,
    session: str,
    id: str,
    choice: Choice,
    value: Any,
    by: str | None,
    find_tool: ToolFinder = lambda agent, name: None,
) -> None:
    """Post a decision on a waiting call. Raises `NotPending` if it does not wait, or another came first.

    An edit that the call's tool would refuse raises `UsageError`, and settles nothing.
    """
    if not isinstance(id, str):
        raise UsageError(f"Give the id of the call, as in result.pending[0].id, not a {type(id).__name__}.")
    root = (await root_of(store, session)).id
    state = await with_inbox(store, root, await read_state(store, root))
    waiting = {each.id: each for each in _waiting(state)}
    if not (pending := waiting.get(id)):
        if first := await decision_for(store, root, id):
            raise too_late(first)
        others = f"Those that wait are {', '.join(waiting)}." if waiting else "None does."
        raise NotPending(f"The call {id!r} does not wait in session {session!r}, or is settled. {others}")
    mine = decision_on(pending, choice, value, by or _user())
    await _check_edit(store, pending, mine, find_tool)
    await store.post(root, ev.encode(mine))
    for message in map(ev.decode_message, await store.inbox(root, state.received)):
        if message == mine:
            return
        state.apply(ev.Received(message))
        if isinstance(message, Decision) and message.settles(pending):
            raise too_late(message)
        if not (state.takes_decisions or pending in _waiting(state)):
            raise NotPending(f"The call {id!r} waits no more: its run was stopped, or given a new goal.")


async def decision_for(store: Store, root: str, id: str) -> Decision | None:
    """Give the first decision that was made on a pending call in or below this topmost session."""
    messages = map(ev.decode_message, await store.inbox(root))
    made = [each for each in messages if isinstance(each, Decision) and each.call_id == id]
    return max(made, key=lambda each: each.number, default=None)


def too_late(first: Decision) -> NotPending:
    """Make the error for whoever decides on a call after this decision."""
    return NotPending(
        f"The call {first.call_id!r} is settled: {first.by} was first, and chose to {first.verdict}."
    )


def _waiting(state: State) -> list[Pending]:
    if state.takes_decisions:
        return state.pending
    return [each for step in state.detached.values() if state.outlasts_run(step) for each in step.pending]


async def _check_edit(store: Store, pending: Pending, decision: Decision, find_tool: ToolFinder) -> None:
    if (pending.kind, decision.verdict) == ("approval", "approve") and decision.value is not None:
        agent, state = (await store.info(pending.session)).agent, await read_state(store, pending.session)
        # A think's own tool may have the name of one of the agent's.
        agent = (step.agent if (step := state.step(pending.call_id)) else "") or agent
        tool = None if state.run.started.has_own_code else find_tool(agent, pending.name)
        check_edit(state, pending.call_id, decision.value, tool)


def decision_on(pending: Pending, choice: Choice, value: Any, by: str) -> Decision:
    """Make the decision, or raise `UsageError` if it is not of the kind that the call waits for."""
    if (pending.kind, pending.name, choice, value) == ("question", ev.QUESTION, "approve", None):
        choice, value = "answer", True
    if pending.kind == "outcome":
        _check_outcome(pending, choice, value)
    elif choice != "deny" and (choice == "answer") != (pending.kind == "question"):
        needed = "an answer" if pending.kind == "question" else "approval"
        raise UsageError(f"The call {pending.id!r} waits for {needed}, so it cannot take '{choice}'.")
    if choice == "answer" and pending.schema is not None:
        value = fill_form(pending.schema, storable(value, "An answer"))
        choice = "deny" if value is None else choice
    if choice == "answer" and pending.for_client:
        value = as_answer(value)
    if choice == "approve" and not isinstance(value, Mapping | None):
        raise UsageError(f"The arguments of a call are a JSON object, not {value!r:.80}.")
    value, by = storable([value, str(by)], "A decision")
    return Decision(pending.id, choice, pending.number, value, by, time.time_ns() // 1_000_000)


def _check_outcome(pending: Pending, choice: Choice, value: Any) -> None:
    if choice == "approve" and value not in (None, pending.arguments):
        raise UsageError(f"The call {pending.id!r} has been tried, so it can run again only as it was.")
    if choice == "answer" and (value is None or value is False or not str(value).strip()):
        raise UsageError(
            f"An answer is the result of the call {pending.id!r}, and says that it took effect. "
            "If it did not, approve it, and it runs again."
        )


async def offer(run: RunContext, pending: Pending) -> str | None:
    """Let `on_suspend` settle the call, by its result or through the inbox. If it fails, say why."""
    *_, root = run.lineage()  # A sub-agent's own could approve what its parent wants to be asked about.
    if pending.for_client or not (on_suspend := root.config.on_suspend):
        return None
    await run.writer.flush()

    def find_tool(agent: str, name: str) -> Tool | None:
        return run.tools.get(name) if pending.session == run.session else None

    try:
        if (outcome := await resolved(on_suspend(deepcopy(pending)))) is None:
            return None
        if pending.kind == "question":
            outcome = await root.config.guardrails.check_value(outcome)
        decision = decision_on(pending, *_choice_in(outcome, pending), f"{_user()}, through on_suspend")
        await _check_edit(run.writer.store, pending, decision, find_tool)
    except Exception as error:
        failure = encodable(f"on_suspend failed on {pending.name}: {describe(error)}")
        _logger.error("In session %s, %s", root.session, failure, extra={"is_streamed": True})
        run.emit(Error(failure))
        return failure
    await post_own(run, pending, decision)
    return None


async def post_own(run: RunContext, pending: Pending, decision: Decision) -> None:
    """Make a decision from inside the run. It too goes through the inbox, where the first one stands."""
    *_, top = run.lineage()
    if any(pending in step.pending for step in run.state.relayed.values()):
        top = run  # The runs above it never hear of a relayed call.
    store, seen = top.writer.store, top.state.received
    await store.post(top.session, ev.encode(decision))
    await top.writer.read_inbox()
    if top is not run:
        handed_down = (each for step in top.state.steps for each in step.forwarded)
        posted = map(ev.decode_message, await store.inbox(top.session, seen))
        decisions = (each for each in (*handed_down, *posted) if isinstance(each, Decision))
        run.writer.record(ev.Heard(next(each for each in decisions if each.settles(pending))))


async def report_waiting(run: RunContext) -> None:
    """Show the runs above a sub-agent its waiting calls, while its other calls are still under way."""
    if not any(step.phase in (Phase.WAITING, Phase.RUNNING) for step in run.state.calls):
        return  # It is about to rest or go on, and its parent hears of that anyway.
    while (parent := run.parent) and any(step.pending for step in run.state.calls):
        await run.writer.flush()
        waiting = tuple(each for step in run.state.calls for each in step.pending)
        above = parent.run.state.detached.get(parent.call_id) or parent.run.state.turn.get(parent.call_id)
        if not (waiting and above and above.phase is Phase.RUNNING) or above.pending == waiting:
            return
        parent.run.writer.record(ev.Parked(parent.call_id, waiting, is_running=True))
        parent.run.writer.flush_soon()
        run = parent.run


def _choice_in(outcome: Any, pending: Pending) -> tuple[Choice, Any]:
    if pending.kind == "question":
        return "answer", outcome
    if pending.kind == "outcome":
        # A handler that approves everything must not repeat a payment, so True is not enough.
        match outcome:
            case {"happened": True, "result": result}:
                return "answer", result
            case {"happened": False}:
                return "approve", None
            case False:
                return "deny", None
        raise UsageError(
            'For an outcome, return {"happened": True, "result": ...}, {"happened": False} or False.'
        )
    if outcome is False or isinstance(outcome, str):
        return "deny", outcome or None
    return "approve", None if outcome is True else outcome


def _user() -> str:
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "unknown"
