"""These routes list agents, start their work, and report what it has cost."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Response
from msgspec import convert, json, structs
from pydantic import Field

from stoic.agent.arguments import Prompt, RunOptions, local_tools
from stoic.agent.internals import internals
from stoic.agent.transfers import transfer_tools
from stoic.kernel.errors import UsageError
from stoic.kernel.history_import import import_history
from stoic.kernel.keys import run_key
from stoic.kernel.limits import Limits
from stoic.kernel.messages import as_content
from stoic.kernel.result import Done, Result
from stoic.memory.conversations import ContextNeeds
from stoic.runtime.config import new_call_id, new_session_id
from stoic.runtime.run_events import Cursor, Stopped, read_run, wait_for_place
from stoic.sandbox.box import grants_of
from stoic.server.backend import Backend, Serving
from stoic.server.middleware import refusal
from stoic.server.principal import OPERATOR
from stoic.server.sessions import event_stream
from stoic.server.shapes import (
    Agents,
    Body,
    Caller,
    Ended,
    Json,
    Key,
    ListedAgent,
    Name,
    Sender,
    Started,
    UsageReport,
    gives,
)
from stoic.workflows.workflow import definition_of

router = APIRouter(tags=["agents"], default_response_class=Json)

Content = Annotated[
    str | Annotated[list[dict[str, Any]], Field(fail_fast=True)],
    Field(description="Text, or Chat Completions content parts."),
]
Count = Annotated[int, Field(gt=0, le=10**12)]
Amount = Annotated[float, Field(gt=0, le=10**9)]

_STARTS = gives(Started, 202) | gives(Ended)


class RunLimits(Body):
    """These limits can only be tighter than the agent's."""

    turns: Count | None = None
    tokens: Count | None = None
    usd: Amount | None = None
    seconds: Amount | None = None


class Start(Body):
    project: Name | None = Field(None, description="The name of one of the agent's projects.")
    criteria: list[str] = Field(default_factory=list, max_length=1000)
    limits: RunLimits = Field(default_factory=RunLimits)
    require_tool: bool = False
    pending: Literal["keep", "decline"] = Field("decline", description="What becomes of the calls that wait.")
    wait: bool = Field(False, description="Answer with the result, when the run has ended.")
    stream: bool = Field(False, description="Answer with the run's events.")
    partial: bool = Field(False, description="With `stream`, add calls and a typed answer as they form.")


class NewRun(Start):
    goal: Content = ""
    arguments: dict[str, Any] | None = Field(None, description="A workflow takes these in place of a goal.")
    session: Name | None = None
    if_busy: Literal["reject", "queue"] = Field("reject", description="What a busy session does with a goal.")


class Needs(Body):
    profile: bool = True
    recall: bool = True
    summaries: bool = True
    pending_tasks: bool = True
    outcomes: bool = True


class NewMessage(Start):
    message: Content
    sender: Sender | None = Field(None, description="By default the caller. Only an admin can name another.")
    channel: Name = "default"
    needs: Needs = Field(default_factory=Needs)


@router.get("/me", responses=gives(Caller))
async def describe_caller(backend: Serving) -> Json:
    """Say whom the request's credentials are for."""
    who = backend.principal
    return Json(Caller(who.sender, who.tenant, who.role, who is not OPERATOR))


@router.get("/agents", responses=gives(Agents))
async def list_agents(backend: Serving) -> Json:
    fleet = backend.fleet
    about = fleet.descriptions
    agents = [
        ListedAgent(
            name=name,
            kind="agent",
            description=about.get(name, ""),
            model=agent.model.name,
            tools=[
                each.name
                for each in (*local_tools(internals(agent).toolsets), *transfer_tools(agent.handoffs))
            ],
        )
        for name, agent in fleet.agents.items()
    ]
    guests = [
        ListedAgent(
            name=name,
            kind="guest",
            description=about.get(name, ""),
            capabilities=sorted(grants_of(guest.box).capabilities),
        )
        for name, guest in fleet.guests.items()
    ]
    signatures = {name: definition_of(flow).signature.spec for name, flow in fleet.workflows.items()}
    workflows = [
        ListedAgent(
            name=name,
            kind="workflow",
            description=about.get(name) or spec.description,
            parameters=spec.parameters,
        )
        for name, spec in signatures.items()
    ]
    if backend.principal.role == "user":
        agents = [structs.replace(each, model=None, tools=None) for each in agents]
    return Json(Agents([*agents, *(guests if backend.is_admin else ()), *workflows]))


@router.post("/agents/{agent}/runs", status_code=202, responses=_STARTS)
async def start_run(agent: Name, body: NewRun, backend: Serving, key: Key = None) -> Response:
    """The run is durable when this answers. A guest takes no goal, and a workflow takes `arguments`."""
    session = body.session or (key and backend.session_for(agent, key))
    is_for_a_model = agent not in backend.fleet.workflows and agent not in backend.fleet.guests
    if body.if_busy == "queue" and not is_for_a_model:
        raise UsageError(f"{agent} takes no goal, so it has no queue. Leave out 'if_busy'.")
    if flow := backend.fleet.workflows.get(agent):
        if body.goal or body.project or body.criteria or body.require_tool:
            raise UsageError(
                f"{agent} is a workflow. Give it 'arguments', and no goal, project, criteria or require_tool."
            )
        given, limits = body.arguments or {}, _tighter(flow.limits, body.limits)
        # The order of an object's keys does not make it another request.
        key = run_key(key, json.encode(given, order="sorted").decode())
        started = await backend.supervisor.start_workflow(
            agent, given, session, limits, key=key, **await backend.whom(session)
        )
    elif body.arguments is not None and agent in backend.fleet:
        raise UsageError(f"{agent} is no workflow, so it takes no 'arguments'.")
    elif agent in backend.fleet.guests:
        backend.require_admin("start a guest")
        if body.goal:
            raise UsageError(f"{agent} is a guest. Start it with no goal.")
        started = await backend.supervisor.start_guest(
            agent, session, key=run_key(key, ""), **await backend.whom(session)
        )
    else:
        options = _options(backend, agent, body)
        options |= {"session": session, "project": _project(backend, agent, body)}
        if body.if_busy == "queue":
            return await _queue(backend, agent, body, options, key or new_session_id())
        started = await backend.start_run(agent, _prompt(body.goal), options, key=run_key(key, body.goal))
    return await _answer(backend, agent, body, *started)


@router.post("/agents/{agent}/conversations", status_code=202, responses=_STARTS)
async def send_message(agent: Name, body: NewMessage, backend: Serving, key: Key = None) -> Response:
    """Say something in a sender's conversation. This answers only after their earlier messages have been."""
    if not (sender := backend.sender(body.sender) or backend.principal.sender):
        raise HTTPException(422, "body.sender: Field required")
    chat = backend.fleet.agent(agent).conversation(sender, body.channel, _project(backend, agent, body))
    options, needs = _options(backend, agent, body), ContextNeeds(**body.needs.model_dump())
    if sender == backend.principal.sender and backend.principal.metadata:
        options["metadata"] = backend.principal.metadata
    prompt = _prompt(body.message)
    started = await backend.supervisor.start_exchange(
        chat, prompt, options, needs, key=run_key(key, body.message)
    )
    return await _answer(backend, agent, body, *started)


def _prompt(content: str | list[dict[str, Any]]) -> Prompt:
    _, messages = import_history([{"role": "user", "content": content}], new_call_id)
    return as_content(messages[0].content) if messages else ""


def _options(backend: Backend, agent: str, body: Start) -> RunOptions:
    limits = _tighter(backend.fleet.agent(agent).limits, body.limits)
    return {
        "criteria": body.criteria,
        "limits": limits,
        "require_tool": body.require_tool,
        "pending": body.pending,
    }


def _tighter(own: Limits, wanted: RunLimits) -> Limits:
    asked = wanted.model_dump(exclude_none=True)
    limits: dict[str, Any] = {name: min(value, getattr(own, name) or value) for name, value in asked.items()}
    return Limits(**limits)


def _project(backend: Backend, agent: str, body: Start) -> Any:
    """Find the project by name only, since a client must not choose a folder of the server."""
    if body.project is None:
        return None
    backend.require_admin("choose a project")
    projects = {each.name: each.path for each in backend.fleet.agent(agent).projects}
    if body.project not in projects:
        raise UsageError(f"{agent} has no project {body.project!r}.")
    return projects[body.project]


async def _answer(backend: Backend, agent: str, body: Start, session: str, after: int) -> Response:
    if body.stream:
        return event_stream(backend, session, after, until_end=True, is_one_run=True, partial=body.partial)
    if not body.wait:
        return Json(Started(session, after), 202)
    if result := await backend.follower.result(session, after):
        return _ended(agent, result)
    return refusal(*cut_off(session))


async def _queue(backend: Backend, agent: str, body: NewRun, options: RunOptions, id: str) -> Response:
    if "pending" not in body.model_fields_set:
        options["pending"] = None  # A queued goal has a default of its own.
    key, follower = run_key(id, body.goal), backend.follower
    session, after = await backend.queue_run(agent, _prompt(body.goal), options, key=key)
    if not (body.stream or body.wait):
        return Json(Started(session, after, id), 202)
    try:
        if body.stream:
            place = await wait_for_place(follower, session, id)
            return event_stream(
                backend, session, place, until_end=True, is_one_run=True, partial=body.partial
            )
        (done,) = [each async for each in read_run(follower, session, id, Cursor()) if isinstance(each, Done)]
    except Stopped:
        return refusal(*cut_off(session))
    return _ended(agent, backend.disclosure.result(done.result))


def _ended(agent: str, result: Result) -> Json:
    wake_at = result.wake_at.timestamp() if result.wake_at else None
    fields = structs.asdict(result) | {"wake_at": wake_at, "agent": result.agent or agent}
    return Json(convert(fields, Ended))


def cut_off(session: str) -> tuple[int, str, str]:
    """Give the status, type and message of the refusal for a wait that a shutdown ended."""
    return 503, "stopping", f"The wait was cut off. Follow session {session} for the result."


@router.get("/usage", responses=gives(UsageReport))
async def report_usage(
    backend: Serving,
    by: Annotated[
        list[str] | None, Query(description="agent, model, sender, tenant or day. It can be repeated.")
    ] = None,
    since: Annotated[str | None, Query(description="The first day, in UTC, as 2026-12-01.")] = None,
    until: Annotated[str | None, Query(description="The last day.")] = None,
    agent: Name | None = None,
    model: Name | None = None,
    sender: Sender | None = None,
) -> Json:
    """Sum up model calls, by agent unless `by` says otherwise. Each counts once."""
    rows = await backend.store.usage(
        by or "agent", since=since, until=until, agent=agent, model=model, sender=sender
    )
    return Json(UsageReport(rows))
