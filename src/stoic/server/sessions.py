"""These routes read, stream and steer sessions."""

from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Header, HTTPException, Query, Response
from fastapi.responses import StreamingResponse
from msgspec import convert, json, structs
from pydantic import Field

from stoic._util.wording import unknown
from stoic.kernel import events as ev
from stoic.kernel.errors import StoreError, UsageError
from stoic.kernel.inbox import Signal
from stoic.kernel.result import result_of
from stoic.kernel.stream import (
    Discard,
    Error,
    PartialOutput,
    TextDelta,
    ThinkingDelta,
    ToolCallDelta,
    ToolProgress,
)
from stoic.runtime.approvals import decision_for, pending_calls, root_of
from stoic.runtime.follow import StoredEvent
from stoic.runtime.log import read_state
from stoic.runtime.transfer import check_may_fork
from stoic.runtime.views import ContextUse, audit_of, check_hears, context_use, is_workflow
from stoic.server.backend import Backend, Serving
from stoic.server.shapes import (
    Accepted,
    Audit,
    Body,
    CallStanding,
    Events,
    Json,
    Limit,
    Listing,
    Name,
    Position,
    Session,
    gives,
)
from stoic.server.sse import keep_alives, streamed
from stoic.service.dispatch import Job
from stoic.service.fleet import UnknownAgent
from stoic.storage import SessionInfo
from stoic.storage.sql_store import count_events, read_file

router = APIRouter(tags=["sessions"], default_response_class=Json)

_SIGNAL_A_WORKFLOW = "send a signal that a workflow may take"
_OCTETS = "application/octet-stream"
_BYTES: dict[int | str, dict[str, Any]] = {200: {"content": {_OCTETS: {"schema": {"type": "string"}}}}}

_NAMES: dict[type, bytes] = {
    TextDelta: b"text_delta",
    ThinkingDelta: b"thinking_delta",
    ToolCallDelta: b"tool_call_delta",
    PartialOutput: b"partial_output",
    Discard: b"discard",
    ToolProgress: b"tool_progress",
    Error: b"notice",
}


def _without_charge(event: StoredEvent) -> StoredEvent:
    """Put an empty note in the place of a charge, which clients of format 1 do not know.

    No other new kind comes unless a new feature is used. It is not left out, since clients count events.
    """
    if not event.data.startswith(b'{"type":"charged"'):
        return event
    return event._replace(data=ev.encode(ev.Noted(at=ev.decode_event(event.data).at)))


def event_stream(
    backend: Backend,
    session: str,
    after: int,
    *,
    until_end: bool,
    is_one_run: bool = False,
    charges: bool = False,
    partial: bool = False,
) -> StreamingResponse:
    """Answer with the session's events after that many, as server-sent events."""
    interest = backend.follower.live.ask_for_partial(session) if partial else None
    log = backend.disclosure.log(backend.follower, session)

    async def frames() -> AsyncIterator[bytes]:
        quiet = keep_alives()
        yield b"retry: 1000\n\n"
        if partial and not is_one_run:  # It gets a reply that is under way from its start.
            yield b"event: discard\ndata: {}\n\n"
        with suppress(StoreError):  # The status has been sent. The client connects again, and is told then.
            items = backend.follower.follow(
                session, after, until_end=until_end, whole=partial, partial=interest
            )
            async with aclosing(items):
                async for item in items:
                    if isinstance(item, StoredEvent):
                        if is_one_run and item.starts_a_run and item.position > after + 1:
                            return
                        parts = log.parts(item if charges else _without_charge(item))
                        async for part in _between(b"id: %d\ndata: " % item.position, parts, b"\n\n"):
                            yield part
                        if is_one_run and item.position == after + 1 and not item.starts_a_run:
                            return  # This event dropped the goal.
                    elif item is not None:
                        # It has no id, since it is not in the log and cannot be had again.
                        yield b"event: %b\ndata: %b\n\n" % (
                            _NAMES[type(item)],
                            json.encode(backend.disclosure.delta(item)),
                        )
                    elif comment := next(quiet):
                        yield comment

    return streamed(frames(), {"stoic-session": quote(session)})


async def _page_of_events(backend: Backend, session: str, after: int, limit: int) -> AsyncIterator[bytes]:
    """Write the JSON of `Events` as the client reads it, so that a page is never in memory whole."""
    written, comma = bytearray(b'{"events":['), b""
    log = backend.disclosure.log(backend.follower, session)
    async for event in backend.follower.stored(session, after, limit):
        written += comma
        after, comma = event.position, b","
        async for part in log.parts(event):
            written += part
            if len(written) > 2**16:
                ready, written = bytes(written), bytearray()
                yield ready
    yield bytes(written) + b'],"after":%d}' % after


async def _between(head: bytes, parts: AsyncIterator[bytes], tail: bytes) -> AsyncIterator[bytes]:
    """Yield the parts with a head and a tail. An event of one part is then one write."""
    held = head + await anext(parts)
    async for part in parts:
        yield held
        held = part
    yield held + tail


class Decider(Body):
    by: Name = Field("the API", description="Who decides. It counts only with the server's own token.")


class Approval(Decider):
    arguments: dict[str, Any] | None = None


class Denial(Decider):
    reason: str = ""


class Answer(Decider):
    value: Any


class NewSignal(Body):
    kind: Name
    payload: Any = None
    priority: int = Field(0, ge=-(2**31), le=2**31)
    key: Name | None = None
    workflow: Name | None = Field(None, description="With this, it is kept until that workflow starts.")


class Fork(Body):
    turn: Position | None = None
    name: Name | None = None


@router.get("/sessions/{session}", responses=gives(Session))
async def get_session(session: Name, backend: Serving) -> Json:
    info = await backend.store.info(session)
    state = await read_state(backend.store, session)
    result = backend.disclosure.result(result_of(state, session))
    latest, events = structs.replace(info, turns=state.turns, usage=state.usage), state.position
    pending = await pending_calls(backend.store, session, state) if state.pending else []
    root = await root_of(backend.store, session) if pending else info
    listing = structs.asdict(convert(latest, Listing, from_attributes=True))
    return Json(
        Session(
            **listing,
            events=events,
            speaker=result.agent or info.agent,
            text=result.text,
            output=result.output,
            error=result.error,
            pending=list(map(backend.disclosure.pending, pending)),
            may_settle=[each.id for each in pending if backend.may_settle(each, root)],
            citations=result.citations,
            signals=state.run.awaited_signals if result.status == "suspended" else (),
        )
    )


@router.get("/sessions/{session}/events", responses=gives(Events))
async def get_events(
    session: Name,
    backend: Serving,
    after: Position = 0,
    limit: Limit = 1000,
    last: Annotated[Position | None, Query(description="Start at most this many from the end.")] = None,
    follow: Annotated[bool, Query(description="Keep the stream open after the run has ended.")] = False,
    charges: Annotated[bool, Query(description="Have the stream include `charged` events.")] = False,
    partial: Annotated[bool, Query(description="Stream calls and a typed answer as they form.")] = False,
    accept: Annotated[str, Header()] = "",
    last_event_id: Annotated[Position | None, Header()] = None,
) -> Response:
    """Give a page of JSON or, with `Accept: text/event-stream`, a stream that `Last-Event-ID` resumes."""
    await backend.store.info(session)
    if last is not None:
        after = max(after, await count_events(backend.store, session) - last)
    after = after if last_event_id is None else last_event_id
    if "text/event-stream" in accept:
        return event_stream(backend, session, after, until_end=not follow, partial=partial, charges=charges)
    return StreamingResponse(_page_of_events(backend, session, after, limit), media_type="application/json")


@router.get("/sessions/{session}/files/{sha256}", response_class=Response, responses=_BYTES)
async def get_file(session: Name, sha256: Name, backend: Serving) -> Response:
    """Give the bytes of a file that the session's events name by this hash. They have its name and type."""
    await backend.store.info(session)
    if not (data := await read_file(backend.store, session, sha256)):
        raise HTTPException(404, f"Session {session!r} has no such file.")
    # Anyone may have written it, so a browser must not open it as a page of this site.
    return Response(data, headers={"content-disposition": "attachment"}, media_type=_OCTETS)


@router.get("/sessions/{session}/context", responses=gives(ContextUse))
async def get_context(session: Name, backend: Serving) -> Json:
    """Give the tokens of each slot, turn by turn, and the compactions."""
    await backend.store.info(session)
    return Json(await context_use(backend.store, session))


@router.get("/sessions/{session}/audit", responses=gives(Audit))
async def get_audit(session: Name, backend: Serving) -> Json:
    await backend.store.info(session)
    return Json(Audit(await audit_of(backend.store, session)))


@router.get("/sessions/{session}/calls/{call}", responses=gives(CallStanding))
async def get_call(session: Name, call: Name, backend: Serving) -> Json:
    """Say whether a pending call still waits, or who settled it."""
    root = await root_of(backend.store, session)
    if any(each.id == call for each in await pending_calls(backend.store, root.id)):
        return Json(CallStanding(is_waiting=True))
    if not (made := await decision_for(backend.store, root.id, call)):
        return Json(CallStanding(is_waiting=False))
    return Json(
        CallStanding(False, made.verdict, made.by, made.verdict == "approve" and made.value is not None)
    )


@router.post("/sessions/{session}/calls/{call}/approve", status_code=202, responses=gives(Accepted, 202))
async def approve(session: Name, call: Name, backend: Serving, body: Approval | None = None) -> Json:
    body = body or Approval.model_validate({})
    await backend.settle(session, call, "approve", body.arguments, by=body.by)
    return Json(Accepted(await backend.advance(session)), 202)


@router.post("/sessions/{session}/calls/{call}/deny", status_code=202, responses=gives(Accepted, 202))
async def deny(session: Name, call: Name, backend: Serving, body: Denial | None = None) -> Json:
    body = body or Denial.model_validate({})
    await backend.settle(session, call, "deny", body.reason or None, by=body.by)
    return Json(Accepted(await backend.advance(session)), 202)


@router.post("/sessions/{session}/calls/{call}/answer", status_code=202, responses=gives(Accepted, 202))
async def answer(session: Name, call: Name, body: Answer, backend: Serving) -> Json:
    await backend.settle(session, call, "answer", body.value, by=body.by)
    return Json(Accepted(await backend.advance(session)), 202)


@router.post("/sessions/{session}/signal", status_code=202, responses=gives(Accepted, 202))
async def signal(session: Name, body: NewSignal, backend: Serving) -> Json:
    """If an agent's session has no run under way, this starts one. A workflow keeps it for its `wait`."""
    message = Signal(**body.model_dump(exclude={"workflow"}))
    if body.workflow and body.workflow not in backend.fleet.workflows:
        raise UnknownAgent(unknown("workflow", body.workflow, backend.fleet.workflows))
    if body.workflow and not await backend.store.sessions(id=session):
        await backend.fleet.check_is_no_others(session)
        backend.require_admin(_SIGNAL_A_WORKFLOW)
        await backend.fleet.workflows[body.workflow].signal(session, message)
        return Json(Accepted(session), 202)
    owner = await backend.owner_of(session)
    if body.workflow not in (None, owner.name):
        raise UsageError(f"Session {session!r} belongs to {owner.name!r}, not to {body.workflow!r}.")
    await check_hears(backend.store, info := await backend.store.info(session))
    if (
        not backend.is_admin
        and body.kind != "interrupt"
        and await _may_reach_a_workflow(backend, info, body.kind)
    ):
        backend.require_admin(_SIGNAL_A_WORKFLOW)
    if body.kind != "interrupt":
        await backend.supervisor.admission.check_quotas(info.tenant, info.sender, is_a_goal=False)
    await owner.signal(session, message)
    return Json(Accepted(await backend.advance(session)), 202)


async def _may_reach_a_workflow(backend: Backend, info: SessionInfo, kind: str) -> bool:
    """A workflow takes a signal for a fact, such as "paid", which its own sender must not state."""
    if await is_workflow(backend.store, info.id):
        return (
            not info.parent
            or kind != "message"
            or kind in (await read_state(backend.store, info.id)).run.awaited_signals
        )
    for child in await backend.store.sessions(parent=info.id):
        if child.status != "completed" and await _may_reach_a_workflow(backend, child, kind):
            return True
    return False


@router.post("/sessions/{session}/interrupt", status_code=202, responses=gives(Accepted, 202))
async def interrupt(
    session: Name,
    backend: Serving,
    run: Annotated[Name | None, Query(description="Only this run, or this goal in the queue.")] = None,
) -> Json:
    await backend.own_root(session)
    await check_hears(backend.store, await backend.store.info(session))
    await backend.supervisor.interrupt(session, run or "")
    return Json(Accepted(await backend.advance(session)), 202)


@router.post("/sessions/{session}/wake", status_code=202, responses=gives(Accepted, 202))
async def wake(session: Name, backend: Serving) -> Json:
    """Continue a run that failed, or a workflow that its budget stopped. Others need no asking."""
    if parent := (await backend.store.info(session)).parent:
        raise UsageError(f"Session {session!r} is a sub-agent's. Wake its parent, {parent!r}.")
    await backend.owner_of(session)
    await backend.supervisor.submit(Job("retry", session))
    return Json(Accepted(session), 202)


@router.post("/sessions/{session}/fork", status_code=201, responses=gives(Accepted, 201))
async def fork(session: Name, backend: Serving, body: Fork | None = None) -> Json:
    """Copy it up to a turn. If that is in the middle of a run, the copy goes on from there."""
    root = await backend.own_root(session)
    await check_may_fork(backend.store, session)
    body, agent = body or Fork(), backend.fleet.agent(root.agent)
    async with backend.supervisor.admission.entry(backend.fleet.capacity, root.tenant, root.sender):
        return Json(Accepted(await agent.fork(session, turn=body.turn, name=body.name)), 201)


@router.delete("/sessions/{session}", status_code=204)
async def delete(session: Name, backend: Serving) -> Response:
    await backend.own_root(session)
    await backend.store.delete(session)
    return Response(status_code=204)
