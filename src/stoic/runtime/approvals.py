"""Settles the calls that wait for an approval or an answer.

`offer` lets `on_suspend` decide while the run still holds the session. `settle` is for anyone later: it
leaves the decision in the session's inbox, where the next wake finds it.
"""

import getpass
import time
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any, Literal

from stoic._util.aio import resolved
from stoic._util.wording import describe
from stoic.kernel import events as ev
from stoic.kernel.errors import NotPending, UsageError
from stoic.kernel.inbox import Decision, Pending, storable
from stoic.kernel.stream import Error
from stoic.runtime.log import read_state
from stoic.runtime.run import RunContext
from stoic.storage import SessionInfo, Store

Choice = Literal["approve", "deny", "answer"]


async def root_of(store: Store, session: str) -> SessionInfo:
    """Find the topmost session, through which a sub-agent's calls are settled."""
    info = await store.info(session)
    return await root_of(store, info.parent) if info.parent else info


async def pending_calls(store: Store, session: str) -> list[Pending]:
    """List the calls that the session waits on, less those that its inbox has settled."""
    state = await read_state(store, session)
    for message in await store.inbox(session, state.received):
        state.apply(ev.Received(ev.decode_message(message)))
    return [] if not state.unfinished or state.run.stopping else state.pending


async def settle(
    store: Store, session: str, call_id: str, choice: Choice, value: Any, by: str | None
) -> None:
    """Post a decision on a waiting call. Raises `NotPending` if it does not wait, or another came first."""
    root = (await root_of(store, session)).id
    waiting = {each.id: each for each in await pending_calls(store, root)}
    if call_id not in waiting:
        others = f"Those that wait are {', '.join(waiting)}." if waiting else "None does."
        raise NotPending(
            f"The call {call_id!r} does not wait in session {session!r}, or is settled. {others}"
        )
    mine = decision_on(waiting[call_id], choice, value, by or _user())
    await store.post(root, ev.encode(mine))
    messages = map(ev.decode_message, await store.inbox(root))
    first = next(
        (each for each in messages if isinstance(each, Decision) and each.settles(waiting[call_id])), mine
    )
    if first != mine:
        raise NotPending(
            f"The call {call_id!r} is settled: {first.by} was first, and chose to {first.verdict}."
        )


def decision_on(pending: Pending, choice: Choice, value: Any, by: str) -> Decision:
    """Make the decision, or raise `UsageError` if it is not of the kind that the call waits for."""
    if pending.kind == "outcome":
        _check_outcome(pending, choice, value)
    elif choice != "deny" and (choice == "answer") != (pending.kind == "question"):
        needed = "an answer" if pending.kind == "question" else "approval"
        raise UsageError(f"The call {pending.id!r} waits for {needed}, so it cannot take '{choice}'.")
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


async def offer(run: RunContext, pending: Pending) -> None:
    """Let `on_suspend` settle the call. It can also use `approve` and the like, which write to the inbox."""
    *_, root = run.lineage()  # A sub-agent's own could approve what its parent wants to be asked about.
    if not (on_suspend := root.config.on_suspend):
        return
    await run.writer.flush()
    try:
        outcome = await resolved(on_suspend(deepcopy(pending)))
        if outcome is not None:
            if pending.kind == "question":
                outcome = await root.config.guardrails.check_value(outcome)
            by = f"{_user()}, through on_suspend"
            decision = decision_on(pending, *_choice_in(outcome, pending), by)
            run.writer.record(ev.Heard(decision))
    except Exception as error:
        run.emit(Error(f"on_suspend failed, so {pending.name} still waits: {describe(error)}"))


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
