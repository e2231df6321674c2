"""Routes that read and steer sessions."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Header, Query, Response
from fastapi.responses import StreamingResponse
from msgspec import Raw, convert, json, structs
from pydantic import Field

from stoic.agent.agent import Agent
from stoic.kernel import events as ev
from stoic.kernel.errors import StoreError, UsageError
from stoic.kernel.inbox import Signal
from stoic.kernel.messages import as_name
from stoic.kernel.result import result_of
from stoic.kernel.stream import Discard, Error, TextDelta, ThinkingDelta, ToolProgress
from stoic.runtime.approvals import pending_calls, root_of, settle
from stoic.runtime.log import read_state
from stoic.runtime.views import ContextUse, audit_of, context_use
from stoic.server.shapes import (
    Accepted,
    Audit,
    Body,
    Events,
    Json,
    Listing,
    Name,
    Position,
    Serving,
    Session,
    Sessions,
    Waiting,
    WaitingCalls,
    gives,
)
from stoic.service.dispatch import Job
from stoic.service.follow import Logged
from stoic.service.supervisor import Supervisor
from stoic.storage import SessionInfo
from stoic.storage.overview import Cursor

QUIET_POLLS = 15
STILL_HERE = b": still here\n\n"

_NAMES: dict[type, bytes] = {
    TextDelta: b"text_delta",
    ThinkingDelta: b"thinking_delta",
    Discard: b"discard",
    ToolProgress: b"tool_progress",
    Error: b"notice",
}


def event_stream(supervisor: Supervisor, session: str, after: int, *, until_end: bool) -> StreamingResponse:
    async def frames() -> AsyncIterator[bytes]:
        quiet = 0
        yield b"retry: 1000\n\n"
        with suppress(StoreError):  # The status has been sent. The client connects again, and is told then.
            async with aclosing(supervisor.follow(session, after, until_end=until_end)) as items:
                async for item in items:
                    if isinstance(item, Logged):
                        yield b"id: %d\ndata: %b\n\n" % item
                    elif item is not None:
                        # It has no id, since it is not in the log and cannot be had again.
                        yield b"event: %b\ndata: %b\n\n" % (_NAMES[type(item)], json.encode(item))
                    elif (quiet := quiet + 1) % QUIET_POLLS == 0:
                        yield STILL_HERE

    headers = {"x-accel-buffering": "no", "stoic-session": quote(session)}
    return StreamingResponse(frames(), media_type="text/event-stream", headers=headers)


router = APIRouter(tags=["sessions"], default_response_class=Json)

Limit = Annotated[int, Query(ge=1, le=1000)]


class Decider(Body):
    by: Name = Field("the API", description="Who decides, for the audit.")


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


class Fork(Body):
    turn: Position | None = None
    name: Name | None = None


@router.get("/sessions", responses=gives(Sessions))
async def list_sessions(
    supervisor: Serving,
    agent: Name | None = None,
    status: ev.Status | Literal["running", "unfinished"] | None = None,
    sender: Name | None = None,
    project: Name | None = None,
    parent: Name | None = None,
    q: Annotated[Name | Literal[""], Query(description="Part of the first goal, or a whole id.")] = "",
    cursor: Annotated[str | None, Query(description="The last page's `next`.")] = None,
    limit: Limit = 50,
) -> Json:
    given = {"agent": agent, "status": status, "sender": sender, "project": project, "parent": parent}
    fields = {name: value for name, value in given.items() if value}
    infos, following = await supervisor.overview.page(fields, q, _cursor(cursor) if cursor else None, limit)
    listed = convert(infos, list[Listing], from_attributes=True)
    return Json(Sessions(listed, urlsafe_b64encode(json.encode(following)).decode() if following else None))


@router.get("/pending", responses=gives(WaitingCalls))
async def list_pending(supervisor: Serving, limit: Limit = 100) -> Json:
    """The calls that wait for approval or an answer, in up to `limit` sessions."""
    infos, _ = await supervisor.overview.page({"status": "suspended"}, None, None, limit)
    found = [(info, call) for info in infos for call in await pending_calls(supervisor.store, info.id)]
    calls = [
        Waiting(**structs.asdict(call), root=info.id, agent=info.agent, title=info.title, since=info.updated)
        for info, call in found
    ]
    return Json(WaitingCalls(calls))


@router.get("/sessions/{session}", responses=gives(Session))
async def get_session(session: Name, supervisor: Serving) -> Json:
    info = await supervisor.store.info(session)
    state = await read_state(supervisor.store, session)
    result, pending = result_of(state, session), await pending_calls(supervisor.store, session)
    latest = structs.replace(info, turns=state.turns, usage=state.usage)
    listing = structs.asdict(convert(latest, Listing, from_attributes=True))
    return Json(
        Session(
            **listing,
            events=state.position,
            text=result.text,
            output=result.output,
            error=result.error,
            pending=pending,
        )
    )


@router.get("/sessions/{session}/events", responses=gives(Events))
async def get_events(
    session: Name,
    supervisor: Serving,
    after: Position = 0,
    limit: Limit = 1000,
    follow: Annotated[bool, Query(description="Keep the stream open after the run has ended.")] = False,
    accept: Annotated[str, Header()] = "",
    last_event_id: Annotated[Position | None, Header()] = None,
) -> Response:
    """A page of JSON or, with `Accept: text/event-stream`, a stream that resumes by `Last-Event-ID`."""
    await supervisor.store.info(session)
    after = after if last_event_id is None else last_event_id
    if "text/event-stream" in accept:
        return event_stream(supervisor, session, after, until_end=not follow)
    page = await supervisor.store.read(session, after, limit)
    return Json(Events(list(map(Raw, page)), after + len(page)))


@router.get("/sessions/{session}/context", responses=gives(ContextUse))
async def get_context(session: Name, supervisor: Serving) -> Json:
    """The tokens of each slot, turn by turn, and the compactions."""
    await supervisor.store.info(session)
    return Json(await context_use(supervisor.store, session))


@router.get("/sessions/{session}/audit", responses=gives(Audit))
async def get_audit(session: Name, supervisor: Serving) -> Json:
    await supervisor.store.info(session)
    return Json(Audit(await audit_of(supervisor.store, session)))


@router.post("/sessions/{session}/calls/{call}/approve", status_code=202, responses=gives(Accepted, 202))
async def approve(session: Name, call: Name, supervisor: Serving, body: Approval | None = None) -> Json:
    body = body or Approval.model_validate({})
    await _own_root(supervisor, session)
    await settle(supervisor.store, session, call, "approve", body.arguments, body.by)
    return await _advance(supervisor, session)


@router.post("/sessions/{session}/calls/{call}/deny", status_code=202, responses=gives(Accepted, 202))
async def deny(session: Name, call: Name, supervisor: Serving, body: Denial | None = None) -> Json:
    body = body or Denial.model_validate({})
    await _own_root(supervisor, session)
    await settle(supervisor.store, session, call, "deny", body.reason or None, body.by)
    return await _advance(supervisor, session)


@router.post("/sessions/{session}/calls/{call}/answer", status_code=202, responses=gives(Accepted, 202))
async def answer(session: Name, call: Name, body: Answer, supervisor: Serving) -> Json:
    await (await _agent_of(supervisor, session)).answer(session, call, body.value, by=body.by)
    return await _advance(supervisor, session)


@router.post("/sessions/{session}/signal", status_code=202, responses=gives(Accepted, 202))
async def signal(session: Name, body: NewSignal, supervisor: Serving) -> Json:
    """If the session has no run under way, this starts one."""
    await (await _agent_of(supervisor, session)).signal(session, Signal(**body.model_dump()))
    return await _advance(supervisor, session)


@router.post("/sessions/{session}/interrupt", status_code=202, responses=gives(Accepted, 202))
async def interrupt(session: Name, supervisor: Serving) -> Json:
    await _own_root(supervisor, session)
    await supervisor.interrupt(session)
    return await _advance(supervisor, session)


@router.post("/sessions/{session}/wake", status_code=202, responses=gives(Accepted, 202))
async def wake(session: Name, supervisor: Serving) -> Json:
    """Continue a run that failed. Others are woken without being asked."""
    if parent := (await supervisor.store.info(session)).parent:
        raise UsageError(f"Session {session!r} is a sub-agent's. Wake its parent, {parent!r}.")
    await _agent_of(supervisor, session)
    await supervisor.submit(Job("retry", session))
    return Json(Accepted(session), 202)


@router.post("/sessions/{session}/fork", status_code=201, responses=gives(Accepted, 201))
async def fork(session: Name, supervisor: Serving, body: Fork | None = None) -> Json:
    """Copy it up to a turn. If that is in the middle of a run, the copy goes on from there."""
    body, agent = body or Fork(), await _agent_of(supervisor, session)
    return Json(Accepted(await agent.fork(session, turn=body.turn, name=body.name)), 201)


@router.delete("/sessions/{session}", status_code=204)
async def delete(session: Name, supervisor: Serving) -> Response:
    await _own_root(supervisor, session)
    await supervisor.store.delete(session)
    return Response(status_code=204)


async def _own_root(supervisor: Supervisor, session: str) -> SessionInfo:
    root = await root_of(supervisor.store, session)
    await supervisor.fleet.check_is_no_others(root.id)
    return root


async def _agent_of(supervisor: Supervisor, session: str) -> Agent:
    return supervisor.fleet.agent((await _own_root(supervisor, session)).agent)


async def _advance(supervisor: Supervisor, session: str) -> Json:
    root = await root_of(supervisor.store, session)
    await supervisor.nudge(root.id)
    return Json(Accepted(root.id), 202)


def _cursor(text: str) -> Cursor:
    try:
        updated, id = json.decode(urlsafe_b64decode(text), type=Cursor)
    except ValueError:
        raise UsageError("That cursor is not the `next` of a page.") from None
    return updated, as_name("A cursor's session", id)
