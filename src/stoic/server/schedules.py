"""These routes list, add and remove schedules."""

import time
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Response
from msgspec import structs
from pydantic import Field

from stoic.agent.internals import internals
from stoic.kernel.errors import UsageError
from stoic.kernel.keys import digest_of
from stoic.runtime.session import check_owner
from stoic.server.backend import Backend, Serving
from stoic.server.disclosure import FAILED
from stoic.server.shapes import Body, Json, Key, ListedSchedule, Name, Schedules, Sender, gives
from stoic.storage import SessionInfo
from stoic.storage.schedules import Missed, Schedule, new_schedule
from stoic.storage.scoped import tenant_of
from stoic.workflows.workflow import Workflow, definition_of

router = APIRouter(tags=["schedules"], default_response_class=Json)

Ended = Annotated[bool, Query(description="Those whose last time has come, in the past 30 days.")]

_GRACE_SECONDS = 60


class NewSchedule(Body):
    agent: Name
    prompt: str = Field("", max_length=50_000)
    arguments: dict[str, Any] | None = Field(None, description="A workflow takes these in place of a prompt.")
    at: datetime | None = Field(None, description="For one time. Without an offset, it is in `timezone`.")
    cron: Name | None = None
    timezone: Name = "UTC"
    session: Name | None = Field(None, description="The session that gets the prompt. By default a new one.")
    sender: Sender | None = Field(None, description="Or else the person whose conversation gets it.")
    missed: Missed = Field("once", description="What happens to times that pass while no server runs.")


@router.get("/schedules", responses=gives(Schedules))
async def list_schedules(backend: Serving, agent: Name | None = None, ended: Ended = False) -> Json:
    stored = await backend.schedules.all(ended=ended, **({"agent": agent} if agent else {}))
    return Json(Schedules([_listed(backend, each) for each in stored if not backend.fleet.has_dropped(each)]))


@router.post("/schedules", status_code=201, responses=gives(ListedSchedule, 201))
async def add_schedule(body: NewSchedule, backend: Serving, key: Key = None) -> Json:
    """A request that is repeated with its key adds nothing, and gives the first one's schedule."""
    of_key = digest_of([tenant_of(backend.store), backend.principal.sender, key])[:16]
    id = of_key + digest_of(body.model_dump(mode="json"))[:8]
    for earlier in await backend.schedules.find(of_key) if key else ():
        if earlier.id != id:
            raise UsageError(f"The key {key!r} was used for another request. Give each its own.")
        return Json(_listed(backend, earlier), 201)
    fields = body.model_dump(exclude={"arguments"})
    if flow := backend.fleet.workflows.get(body.agent):
        fields["prompt"] = _goal_for(flow, body)
    elif body.arguments is not None and body.agent in backend.fleet:
        raise UsageError(f"{body.agent} is no workflow, so it takes no 'arguments'.")
    elif body.agent in backend.fleet.guests:
        fields["job"] = "guest"
    else:
        fields["prompt"] = await internals(backend.fleet.agent(body.agent)).guardrails.check_input(
            body.prompt
        )
    schedule = new_schedule(source=backend.fleet.only_from, **fields)
    if schedule.next_at < time.time() - _GRACE_SECONDS:
        raise UsageError(f"The time {body.at} has passed.")
    for info in await backend.store.sessions(id=body.session) if body.session else ():
        check_owner(info, SessionInfo(id=info.id, agent=body.agent))
    stored = await backend.schedules.add(structs.replace(schedule, id=id) if key else schedule)
    return Json(_listed(backend, stored), 201)


def _listed(backend: Backend, schedule: Schedule) -> ListedSchedule:
    if backend.principal.role == "user":  # An error may be a guardrail's reason.
        firings = tuple(structs.replace(each, error=each.error and FAILED) for each in schedule.firings)
        schedule = structs.replace(schedule, firings=firings)
    return ListedSchedule(**structs.asdict(schedule), is_served=backend.fleet.keeps(schedule))


def _goal_for(flow: Workflow[..., Any], body: NewSchedule) -> str:
    if body.prompt or body.sender:
        raise UsageError(f"{flow.name} is a workflow. Give it 'arguments', and no prompt or sender.")
    if body.cron and body.session:
        raise UsageError("A workflow's session runs once, so a schedule that repeats cannot name one.")
    return definition_of(flow).as_goal(body.arguments or {})


@router.delete("/schedules/{id}", status_code=204)
async def remove_schedule(id: Name, backend: Serving, ended: Ended = False) -> Response:
    """Remove a schedule. One from `stoic.toml` comes back at the next start."""
    if not await backend.schedules.remove(id, ended=ended):
        raise HTTPException(404, f"There is no schedule {id!r}.")
    return Response(status_code=204)
