"""Reports that are read from a log: who decided what about each call, and how the context was used."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from stoic.kernel import events as ev
from stoic.kernel.calls import Phase
from stoic.kernel.context import slots_of
from stoic.kernel.errors import UsageError
from stoic.kernel.hosted import finished
from stoic.kernel.inbox import Decision, Pending
from stoic.kernel.state import State
from stoic.runtime.approvals import root_of
from stoic.runtime.log import read_events
from stoic.storage import SessionInfo, Store

_STOPPED = "the run was stopped, or given a new goal, while it waited."
_CANCELLED = "the model cancelled the call."
_HOSTED = "it was on offer, and ran at the model's vendor."
_NOT_RUN = "the run was stopped before the call could run."


async def is_workflow(store: Store, session: str) -> bool:
    """Say whether the session is a workflow's, whose first event always starts its one run."""
    first = map(ev.decode_event, await store.read(session, 0, 1))
    return any(isinstance(each, ev.RunStarted) and each.kind == "workflow" for each in first)


async def check_hears(store: Store, info: SessionInfo) -> None:
    """Refuse to signal or interrupt a workflow below another session, since that would not wake it."""
    if info.parent and await is_workflow(store, info.id):
        root = await root_of(store, info.id)
        raise UsageError(f"Session {info.id!r} is a child's. Send that to the topmost session, {root.id!r}.")


class AuditRow(Struct, frozen=True):
    """A row records one verdict on one call."""

    at: float
    session: str
    call_id: str
    tool: str
    arguments: dict[str, Any] | str
    verdict: str
    stage: str
    by: str
    """The verdict came from this person, or from this stage of the gate."""
    reason: str


async def audit_of(store: Store, session: str) -> list[AuditRow]:
    """List a session's verdicts, with those of its sub-agents and those that still wait in its inbox."""
    state, rows = State(), []
    async for page in read_events(store, session):
        rows += [row for event in page for row in _fold(state, event, session)]
    for message in await store.inbox(session, state.received):
        rows += _fold(state, ev.Received(ev.decode_message(message), at=state.at), session)
    for child in await store.sessions(parent=session):
        # A decision about a sub-agent's call is in both logs, and has been listed already.
        rows += [row for row in await audit_of(store, child.id) if row.stage != "approval"]
    return rows


def _fold(state: State, event: ev.Event, session: str) -> Iterator[AuditRow]:
    waiting, at = state.pending, event.at / 1000
    unrun = (
        _settled_and_unrun(state, event.call_id) if isinstance(event, ev.CallFinished | ev.Cancelled) else []
    )
    state.apply(event)
    ended = [each for each in waiting if each not in state.pending]
    match event:
        case ev.Judged(call_id=id, verdict=verdict, stage=stage, reason=reason):
            step = state.step(id)
            assert step
            arguments = step.call.arguments if event.converted is None else event.converted
            yield AuditRow(at, session, id, step.call.name, arguments, verdict, stage, stage, reason)
        case ev.Equipped(withheld=withheld):
            for name, reason in withheld.items():
                yield AuditRow(at, session, "", name, {}, "deny", "permission", "permission", reason)
        case ev.Replied(message=message):
            for ran in finished(message.hosted):
                yield AuditRow(
                    at, session, ran.id, ran.name, ran.arguments, "allow", "hosted", "vendor", _HOSTED
                )
        case ev.Parked(pending=[call]) if call.is_stuck and call.session == session and call not in waiting:
            yield replace(_settled(call, at, "ask", "Stoic", call.reason), stage="permission")
        case ev.Reconciled(call_id=id, outcome=outcome, by=by, reason=reason):
            step = state.step(id)
            assert step
            name, arguments = step.call.name, step.call.arguments
            yield AuditRow(at, session, id, name, arguments, outcome, "reconcile", by or "reconciler", reason)
        case ev.Retried(call_id=id, reason=reason):
            step = state.step(id)
            assert step
            yield AuditRow(
                at, session, id, step.call.name, step.call.arguments, "retry", "retry", "Stoic", reason
            )
        case ev.Cancelled():
            for call in (*ended, *unrun):
                yield replace(_settled(call, at, "deny", "Stoic", _CANCELLED), stage="permission")
        case ev.CallFinished() if state.run.stopping:
            yield from (_settled(call, at, "deny", "Stoic", _STOPPED) for call in ended)
            for call in unrun:  # Only this session's log has it, so it must not pass for a forwarded row.
                yield replace(_settled(call, at, "deny", "Stoic", _NOT_RUN), stage="permission")
        case ev.Received(letter=Decision() as made) | ev.Heard(letter=Decision() as made):
            for call in ended:
                is_resumed = call.is_stuck and made.verdict == "approve"
                reason = "it is tried again." if is_resumed else str(made.value or call.reason)
                row = _settled(call, made.at / 1000 or at, made.verdict, made.by, reason)
                is_edit = made.verdict == "approve" and made.value is not None
                yield replace(row, arguments=made.value, reason="with edited arguments.") if is_edit else row


def _settled_and_unrun(state: State, call_id: str) -> list[Pending]:
    step = state.step(call_id)
    is_unrun = step and step.is_owed and step.phase is Phase.WAITING and not (step.pending or step.forwarded)
    return [step.last_wait] if step and is_unrun and step.last_wait else []


def _settled(call: Pending, at: float, verdict: str, by: str, reason: str) -> AuditRow:
    return AuditRow(
        at, call.session, call.call_id, call.name, call.arguments, verdict, "approval", by, reason
    )


class Compaction(Struct):
    """A compaction took the request from `before` tokens to `after`."""

    turn: int
    method: str
    messages: int
    before: int
    after: int


class Turn(Struct):
    """A past request had this many estimated tokens in each part."""

    slots: dict[str, int]
    cached_tokens: int


class ContextUse(Struct):
    """The report shows what fills a session's window, and what was done to make it fit."""

    slots: dict[str, int] = field(default_factory=dict)
    """The next request has this many estimated tokens in each part."""
    tokens: int = 0
    cut_results: int = 0
    compactions: list[Compaction] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)


async def context_use(store: Store, session: str) -> ContextUse:
    """Measure each request of a session, past and next."""
    state, use = State(), ContextUse()
    async for page in read_events(store, session):
        for event in page:
            if isinstance(event, ev.Replied) and event.author != "tool":
                use.turns.append(Turn(slots_of(state), event.usage.cached_tokens if event.usage else 0))
            state.apply(event)
            if isinstance(event, ev.Compacted):
                use.compactions.append(
                    Compaction(state.turns, event.method, event.count, event.tokens, state.tokens)
                )
            use.cut_results += isinstance(event, ev.CallFinished) and event.shown is not None
    use.slots = slots_of(state)
    use.tokens = sum(use.slots.values())
    return use
