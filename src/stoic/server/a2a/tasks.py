"""A run as an A2A task, and its session as the task's context. Nothing is kept beside the log."""

from collections.abc import Iterable

from a2a import types
from a2a.types import Part, Role, TaskState
from a2a.utils.errors import ContentTypeNotSupportedError
from google.protobuf.json_format import ParseDict
from msgspec import json

from stoic.kernel.messages import Content, Image, as_content, parts_of
from stoic.service.keys import given_in
from stoic.service.progress import Progress, request_of, shortfall_of
from stoic.tools.a2a_client import data_of

_STATES = {
    "completed": TaskState.TASK_STATE_COMPLETED,
    "suspended": TaskState.TASK_STATE_INPUT_REQUIRED,
    "user_abort": TaskState.TASK_STATE_CANCELED,
    "blocked": TaskState.TASK_STATE_REJECTED,
    "refused": TaskState.TASK_STATE_REJECTED,
}
HOW_TO_DECIDE = 'Reply "approve", or "deny" and any reason.'


def id_of(run: Progress) -> str:
    return f"{run.result.session}.{run.after}"


def is_over(run: Progress) -> bool:
    return not run.is_working and run.result.status != "suspended"


def task_of(run: Progress) -> types.Task:
    id, context = id_of(run), run.result.session
    goal = types.Message(
        message_id=given_in(run.started.key) or id,
        task_id=id,
        context_id=context,
        role=Role.ROLE_USER,
        parts=map(_part, parts_of(run.started.goal)),
    )
    artifacts = [answer_of(run.result.text)] if run.result.text and not run.is_working else []
    return types.Task(id=id, context_id=context, status=status_of(run), artifacts=artifacts, history=[goal])


def answer_of(text: str) -> types.Artifact:
    return types.Artifact(artifact_id="answer", name="answer", parts=[Part(text=text)])


def status_of(run: Progress) -> types.TaskStatus:
    result = run.result
    state = _STATES.get(result.status, TaskState.TASK_STATE_FAILED)
    status = types.TaskStatus(state=TaskState.TASK_STATE_WORKING if run.is_working else state)
    status.timestamp.FromMilliseconds(run.at)
    if run.is_working or result.status == "completed":
        return status
    parts = [Part(text=shortfall_of(result))]
    if result.status == "suspended" and result.pending:
        first = result.pending[0]
        text = request_of(first) + (f"\n{HOW_TO_DECIDE}" if first.kind == "approval" else "")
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
    return as_content([_read(part) for part in parts])


def _read(part: Part) -> str | Image:
    match part.WhichOneof("content"), part.media_type.partition("/")[0]:
        case "text", _:
            return part.text
        case "data", _:
            return json.encode(data_of(part)).decode()
        case "raw", "text":
            return part.raw.decode(errors="replace")
        case "raw", "image":
            return Image(part.raw, part.media_type)
        case "url", "image":
            return Image(url=part.url)
    raise ContentTypeNotSupportedError("A part is text, data, the bytes of a text file, or an image.")


def _part(part: str | Image) -> Part:
    if isinstance(part, str):
        return Part(text=part)
    return Part(url=part.url) if part.url else Part(raw=part.data, media_type=part.media_type)
