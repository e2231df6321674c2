"""These routes list, add and remove schedules."""

import time
from datetime import datetime

from fastapi import APIRouter, HTTPException, Response
from pydantic import Field

from stoic.agent.internals import internals
from stoic.kernel.errors import UsageError
from stoic.runtime.session import check_owner
from stoic.server.backend import Serving
from stoic.server.shapes import Body, Json, Name, Schedules, gives
from stoic.storage import SessionInfo
from stoic.storage.queues import Missed, Schedule, new_schedule

router = APIRouter(tags=["schedules"], default_response_class=Json)

_GRACE_SECONDS = 60


class NewSchedule(Body):
    agent: Name
    prompt: str = Field("", max_length=50_000)
    at: datetime | None = Field(None, description="For one time. Without an offset, it is in `timezone`.")
    cron: Name | None = None
    timezone: Name = "UTC"
    session: Name | None = Field(None, description="The session that gets the prompt. By default a new one.")
    sender: Name | None = Field(None, description="Or else the person whose conversation gets it.")
    missed: Missed = Field("once", description="What happens to times that pass while no server runs.")


@router.get("/schedules", responses=gives(Schedules))
async def list_schedules(backend: Serving, agent: Name | None = None) -> Json:
    stored = await backend.schedules.all(**({"agent": agent} if agent else {}))
    return Json(Schedules([each for each in stored if not backend.fleet.has_dropped(each)]))


@router.post("/schedules", status_code=201, responses=gives(Schedule, 201))
async def add_schedule(body: NewSchedule, backend: Serving) -> Json:
    fields = body.model_dump()
    if body.agent in backend.fleet.guests:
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
    await backend.schedules.add(schedule)
    return Json(schedule, 201)


@router.delete("/schedules/{id}", status_code=204)
async def remove_schedule(id: Name, backend: Serving) -> Response:
    """Remove a schedule. One from `stoic.toml` comes back at the next start."""
    if not await backend.schedules.remove(id):
        raise HTTPException(404, f"There is no schedule {id!r}.")
    return Response(status_code=204)
