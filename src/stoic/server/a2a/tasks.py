"""Shows a run as an A2A task, and reads a reply to a task as a decision.

A task is read from the log. All that is kept beside it is which call each session last asked a client about.
"""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterable
from hashlib import sha256
from typing import Any

import msgspec
from a2a import types
from a2a.types import ListTasksRequest, ListTasksResponse, Message, Part, Role, Task, TaskState
from a2a.utils.errors import ContentTypeNotSupportedError, InvalidParamsError
from a2a.utils.task import apply_history_length, validate_history_length, validate_page_size
from google.protobuf.json_format import ParseDict
from msgspec import json

from stoic.kernel import events as ev
from stoic.kernel.documents import ending_of, file_from
from stoic.kernel.errors import UsageError
from stoic.kernel.inbox import Decision, Pending
from stoic.kernel.keys import client_key
from stoic.kernel.messages import Content, Document, File, Image, as_content, is_blank, parts_of, text_of
from stoic.runtime.approvals import Choice
from stoic.runtime.follow import Progress, RunLog, meant_by_unnamed, request_of, shortfall_of
from stoic.server.backend import Backend
from stoic.storage import Store
from stoic.storage.overview import Cursor, Overview, Query
from stoic.storage.scoped import without_others
from stoic.tools.a2a_client import data_of

_STATES = {
    "completed": TaskState.TASK_STATE_COMPLETED,
    "suspended": TaskState.TASK_STATE_INPUT_REQUIRED,
    "user_abort": TaskState.TASK_STATE_CANCELED,
    "blocked": TaskState.TASK_STATE_REJECTED,
    "refused": TaskState.TASK_STATE_REJECTED,
}
HOW_TO_DECIDE = 'Reply "approve", or "deny" and any reason.'
_HOW_TO = {"approval": HOW_TO_DECIDE, "outcome": 'Reply "answer" and its result, "approve", or "deny".'}
_SESSIONS_A_PAGE = 200

_Place = tuple[Cursor | None, int]
"""A page starts after this session, and after this many runs of the next one."""


def id_of(run: Progress) -> str:
    """Give the task's id, which says where in which session the run starts."""
    return f"{run.result.session}.{run.after}"


def is_over(run: Progress) -> bool:
    """Say whether the run has ended for good."""
    return not run.is_working and run.result.status != "suspended" and not run.result.wake_at


def task_of(run: Progress) -> types.Task:
    """Show the run as a task, whose context is its session."""
    id, context = id_of(run), run.result.session
    goal = types.Message(
        message_id=client_key(run.started.key) or id,
        task_id=id,
        context_id=context,
        role=Role.ROLE_USER,
        parts=map(_part, parts_of(run.started.goal)),
    )
    artifacts = [answer_of(run.result.text)] if run.result.text and not run.is_working else []
    return types.Task(id=id, context_id=context, status=status_of(run), artifacts=artifacts, history=[goal])


def answer_of(text: str) -> types.Artifact:
    """Make a task's one artifact."""
    return types.Artifact(artifact_id="answer", name="answer", parts=[Part(text=text)])


def status_of(run: Progress) -> types.TaskStatus:
    """Give the task's state, with what it waits for or why it has no answer."""
    result = run.result
    state = _STATES.get(result.status, TaskState.TASK_STATE_FAILED)
    goes_on_by_itself = not (is_over(run) or (result.status == "suspended" and result.pending))
    status = types.TaskStatus(
        state=TaskState.TASK_STATE_WORKING if run.is_working or goes_on_by_itself else state
    )
    status.timestamp.FromMilliseconds(run.at)
    if run.is_working or result.status == "completed":
        return status
    parts = [Part(text=shortfall_of(result))]
    if result.status == "suspended" and result.pending:
        first = result.pending[0]
        text = request_of(first) + (f"\n{_HOW_TO[first.kind]}" if first.kind in _HOW_TO else "")
        parts = [
            Part(text=text),
            ParseDict({"data": {"pending": json.decode(json.encode(result.pending))}}, Part()),
        ]
    status.message.CopyFrom(
        types.Message(
            message_id=f"{id_of(run)}.{run.position}",
            task_id=id_of(run),
            context_id=result.session,
            role=Role.ROLE_AGENT,
            parts=parts,
        )
    )
    return status


def content_of(parts: Iterable[Part]) -> Content:
    """Read a message's parts as a goal."""
    return as_content([_read(part) for part in parts])


def _read(part: Part) -> str | File:
    match part.WhichOneof("content"), part.media_type.partition("/")[0]:
        case "text", _:
            return part.text
        case "data", _:
            return json.encode(data_of(part)).decode()
        case "raw", "text":
            return part.raw.decode(errors="replace")
        case "raw", _:
            return _file(part)
        case "url", "image":
            return Image(url=part.url)
    raise ContentTypeNotSupportedError("A part is text, data, a file's bytes, or an image's URL.")


def _file(part: Part) -> File:
    try:
        file = file_from(part.raw, part.media_type, part.filename)
    except UsageError as error:
        raise InvalidParamsError(str(error)) from None
    if isinstance(file, Document) and not ending_of(file):
        raise ContentTypeNotSupportedError(f"An agent cannot read a file of the type {file.media_type}.")
    return file


def _part(part: str | File) -> Part:
    if isinstance(part, str):
        return Part(text=part)
    if part.sha256:  # A list of tasks reads no files.
        return Part(text=part.label)
    return (
        Part(url=part.url)
        if part.url
        else Part(raw=part.data, media_type=part.media_type, filename=part.name)
    )


async def list_tasks(backend: Backend, agent: str, asked: ListTasksRequest) -> ListTasksResponse:
    """List one page of the agent's tasks, newest first."""
    validate_page_size(size := asked.page_size if asked.HasField("page_size") else 50)
    validate_history_length(asked)
    cursor, skipped = _place(asked.page_token)
    fields = {"agent": agent} | ({"id": asked.context_id} if asked.context_id else {})
    infos, following = await Overview(without_others(backend.store)).page(
        Query(fields), cursor, _SESSIONS_A_PAGE
    )
    found: list[Task] = []

    def page(rest: _Place | None) -> ListTasksResponse:
        token = urlsafe_b64encode(json.encode(rest)).decode() if rest else ""
        return ListTasksResponse(tasks=found, next_page_token=token, page_size=size, total_size=len(found))

    for info in infos:
        for index, run in enumerate(reversed(await RunLog(backend.store, info.id).runs())):
            if index >= skipped and _matches(task := task_of(backend.disclosure.progress(run)), asked):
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
        by_time = tuple[tuple[float, str] | None, int]
        return json.decode(urlsafe_b64decode(token), type=by_time) if token else (None, 0)
    except ValueError:
        raise InvalidParamsError("That token is not the nextPageToken of a page.") from None


class _Reply(msgspec.Struct, forbid_unknown_fields=True):
    call: str
    decision: Choice
    value: Any = None
    """This is the edited arguments, the reason for a denial, or the answer."""


async def is_repeat(store: Store, session: str, message: Message) -> bool:
    """Say whether this reply was sent before. If so, it must not settle the next call too."""
    messages = map(ev.decode_message, await store.inbox(session))
    return any(isinstance(each, Decision) and each.by.endswith(_author(message)) for each in messages)


async def note_shown(store: Store, run: Progress) -> None:
    """Record the call that the task's status asks about, so that any server can tell what a reply is for."""
    if not run.is_working and run.result.pending:
        name, id = _record_of(run.result.session), run.result.pending[0].id.encode()
        version, last = await store.read_record(name)
        if last != id:
            await store.write_record(name, version, id)


def _record_of(session: str) -> str:
    return f"a2a/{sha256(session.encode()).hexdigest()}"  # It outlives the session, whose id may be a name.


async def take_reply(backend: Backend, run: Progress, message: Message) -> None:
    """Settle the call that the reply names, or else the one that the task's status asked about."""
    store, session = backend.store, run.result.session
    if not (reply := _named(message)):
        _, shown = await store.read_record(_record_of(session))
        if not (call := await meant_by_unnamed(store, session, run.result.pending, shown.decode())):
            raise UsageError(
                "The call that you were asked about has been settled, and another waits. Get the task, and "
                "reply to what it asks now."
            )
        reply = _about(call, message)
    await backend.settle(session, reply.call, reply.decision, reply.value, via=_author(message))


def _author(message: Message) -> str:
    return f"A2A message {message.message_id}"


def _named(message: Message) -> _Reply | None:
    given = [data_of(part) for part in message.parts if part.HasField("data")]
    try:
        replies = [
            msgspec.convert(each, _Reply) for each in given if isinstance(each, dict) and "call" in each
        ]
    except msgspec.ValidationError as error:
        raise UsageError(f"A decision has 'call', 'decision' and perhaps 'value'. {error}") from None
    if len(replies) > 1:
        raise UsageError("A message holds one decision. Send each by itself.")
    return replies[0] if replies else None


def _about(call: Pending, message: Message) -> _Reply:
    if is_blank(text := text_of(content_of(message.parts))):
        raise UsageError("The reply is empty.")
    if call.kind == "question":
        return _Reply(call.id, "answer", text)
    if text.strip().lower() == "approve":
        return _Reply(call.id, "approve")
    if denial := re.fullmatch(r"deny\b[\s:,.]*(.*)", text.strip(), re.IGNORECASE | re.DOTALL):
        return _Reply(call.id, "deny", denial[1] or None)
    if call.kind == "outcome":
        if answer := re.fullmatch(r"answer\b[\s:,.]*(.+)", text.strip(), re.IGNORECASE | re.DOTALL):
            return _Reply(call.id, "answer", answer[1])
        raise UsageError(f"{call.name} is still in doubt. {_HOW_TO[call.kind]}")
    raise UsageError(f"{call.name} still waits for approval. {HOW_TO_DECIDE}")
