"""These routes look across sessions: they list and search them, find what waits, and count runs."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from msgspec import convert, json, structs

from stoic.kernel import events as ev
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import as_name
from stoic.runtime.approvals import pending_calls
from stoic.server.backend import Serving
from stoic.server.shapes import (
    ActivityReport,
    Json,
    Limit,
    Listing,
    Name,
    Sender,
    Sessions,
    Waiting,
    WaitingCalls,
    gives,
)
from stoic.storage import overview
from stoic.storage.log_index import Had
from stoic.storage.overview import TEXT_SORTS, Cursor, Group, Sort
from stoic.storage.scoped import store_for

router = APIRouter(tags=["sessions"], default_response_class=Json)

Text = Name | Literal[""]
After = Annotated[str | None, Query(description="The last page's `next`.")]
Time = Annotated[float | None, Query(ge=0, lt=1e11, description="Of `updated`, in seconds since 1970.")]


@router.get("/sessions", responses=gives(Sessions))
async def list_sessions(
    backend: Serving,
    id: Name | None = None,
    agent: Name | None = None,
    status: ev.Status | Literal["running", "unfinished"] | None = None,
    sender: Sender | None = None,
    channel: Name | None = None,
    project: Name | None = None,
    parent: Name | None = None,
    nested: Annotated[bool, Query(description="List sub-agents' sessions too.")] = False,
    q: Annotated[Text, Query(description="Part of the first goal, or a whole id.")] = "",
    search: Annotated[Text, Query(description="Words in goals, replies and calls, or a whole id.")] = "",
    since: Time = None,
    until: Time = None,
    had: Annotated[Had | None, Query(description="As /activity counts it, by the next three.")] = None,
    first_day: date | None = None,
    last_day: date | None = None,
    model: Name | None = None,
    sort: Sort = "updated",
    ascending: bool = False,
    cursor: After = None,
    limit: Limit = 50,
) -> Json:
    given = {"id": id, "agent": agent, "status": status, "sender": sender}
    given |= {"channel": channel, "project": project, "parent": parent}
    query = overview.Query(
        {name: value for name, value in given.items() if value},
        title=q,
        search=search,
        only_said=backend.principal.role == "user",
        nested=nested,
        since=since,
        until=until,
        had=had,
        first_day=first_day.isoformat() if first_day else None,
        last_day=last_day.isoformat() if last_day else None,
        model=model,
        sort=sort,
        ascending=ascending,
    )
    infos, following = await backend.overview.page(query, _cursor(cursor, sort), limit)
    return Json(Sessions(convert(infos, list[Listing], from_attributes=True), _written(following)))


@router.get("/pending", responses=gives(WaitingCalls))
async def list_pending(
    backend: Serving,
    ascending: Annotated[bool, Query(description="Start with those that have waited longest.")] = False,
    cursor: After = None,
    limit: Limit = 100,
) -> Json:
    """List the calls that wait for approval or an answer, in up to `limit` sessions."""
    query = overview.Query({"waits_for": "person"}, ascending=ascending)
    infos, following = await backend.overview.page(query, _cursor(cursor, query.sort), limit)
    calls = [
        Waiting(
            **structs.asdict(backend.disclosure.pending(call)),
            root=info.id,
            tenant=info.tenant,
            agent=info.agent,
            title=info.title,
            since=info.updated,
            may_settle=backend.may_settle(call, info),
            forked_from=info.forked_from,
        )
        for info in infos
        for call in await pending_calls(store_for(backend.store, info), info.id)
    ]
    return Json(WaitingCalls(calls, _written(following)))


@router.get("/activity", responses=gives(ActivityReport))
async def report_activity(
    backend: Serving,
    by: Group = "agent",
    since: Annotated[date, Query(description="The first day, in UTC, as 2026-12-01.")] = date.min,
    until: Annotated[date, Query(description="The last day.")] = date.max,
) -> Json:
    """Count each day's runs, failures and waits."""
    return Json(ActivityReport(await backend.overview.activity(by, since.isoformat(), until.isoformat())))


def _written(cursor: Cursor | None) -> str | None:
    return urlsafe_b64encode(json.encode(cursor)).decode() if cursor else None


def _cursor(text: str | None, sort: Sort) -> Cursor | None:
    if not text:
        return None
    try:
        value, id = json.decode(urlsafe_b64decode(text), type=Cursor)
        if isinstance(value, str) != (sort in TEXT_SORTS):
            raise ValueError
    except ValueError:
        raise UsageError("That cursor is not the `next` of a page in this order.") from None
    return value, as_name("A cursor's session", id)
