"""An agent's tasks, newest first, a page at a time."""

from base64 import urlsafe_b64decode, urlsafe_b64encode

from a2a.types import ListTasksRequest, ListTasksResponse, Task
from a2a.utils.errors import InvalidParamsError
from a2a.utils.task import apply_history_length, validate_history_length, validate_page_size
from msgspec import json

from stoic.server.a2a.tasks import task_of
from stoic.service.progress import runs_of
from stoic.service.supervisor import Supervisor
from stoic.storage.overview import Cursor

_SESSIONS_A_PAGE = 200

_Place = tuple[Cursor | None, int]
"""The last session that is done with, and how many runs of the next one are."""


async def list_tasks(supervisor: Supervisor, agent: str, asked: ListTasksRequest) -> ListTasksResponse:
    validate_page_size(size := asked.page_size if asked.HasField("page_size") else 50)
    validate_history_length(asked)
    cursor, skipped = _place(asked.page_token)
    fields = {"agent": agent} | ({"id": asked.context_id} if asked.context_id else {})
    infos, following = await supervisor.overview.page(fields, None, cursor, _SESSIONS_A_PAGE)
    found: list[Task] = []

    def page(rest: _Place | None) -> ListTasksResponse:
        token = urlsafe_b64encode(json.encode(rest)).decode() if rest else ""
        return ListTasksResponse(tasks=found, next_page_token=token, page_size=size, total_size=len(found))

    for info in infos:
        for index, run in enumerate(reversed(await runs_of(supervisor.store, info.id))):
            if index >= skipped and _matches(task := task_of(run), asked):
                if len(found) == size:
                    return page((cursor, index))
                found.append(apply_history_length(task, asked))
        cursor, skipped = (info.updated, info.id), 0
    return page((following, 0) if following else None)


def _matches(task: Task, asked: ListTasksRequest) -> bool:
    is_recent = task.status.timestamp.ToNanoseconds() >= asked.status_timestamp_after.ToNanoseconds()
    return bool(is_recent and asked.status in (0, task.status.state))


def _place(token: str) -> _Place:
    try:
        return json.decode(urlsafe_b64decode(token), type=_Place) if token else (None, 0)
    except ValueError:
        raise InvalidParamsError("That token is not the nextPageToken of a page.") from None
