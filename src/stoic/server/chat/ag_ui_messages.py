"""A thread as AG-UI's messages, and the snapshots that bring a client's copy back into line with them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from json import dumps
from typing import Any

from ag_ui import core as ag
from msgspec import DecodeError, json

from stoic._util.wording import shorten
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import Audio, Content, File, Image, as_content, encodable, parts_of
from stoic.server.chat.thread import attachment

_CONTEXT = "[The user's page has sent this context with the message.]"
_MOST_BYTES = 2**23
"""The real client fails on an event of 10 MB, which would make a thread with large files unreadable."""


def mended(message: ag.Message) -> ag.Message:
    """JavaScript's `slice` can leave half an emoji, which could not be written back to the client."""
    return message.model_validate_json(encodable(dumps(message.model_dump(), ensure_ascii=False)))


def result_in(message: ag.ToolMessage) -> str:
    """Read a tool's result. Only its text can be passed on, so the model is told what else it had."""
    parts = () if isinstance(message.content, str) else message.content
    notes = (f"[A part of the type {each.type} is left out.]" for each in parts if each.type != "text")
    return "\n".join(filter(None, (text_in(message), *notes)))


def content_of(message: ag.UserMessage, context: Sequence[ag.Context]) -> Content:
    """Read a user's message. The request's context follows their words, and is input as they are."""
    parts = [message.content] if isinstance(message.content, str) else list(map(_read, message.content))
    if context and any(isinstance(part, File) or part.strip() for part in parts):
        parts.append("\n".join([_CONTEXT, *(f"{each.description}: {each.value}" for each in context)]))
    return as_content(parts)


def user_message(id: str, said: Content) -> ag.UserMessage:
    """Write a logged goal as its user sent it."""
    parts = [
        part.partition(_CONTEXT)[0].rstrip("\n") if isinstance(part, str) else part for part in parts_of(said)
    ]
    match [part for part in parts if part]:
        case [str(text)]:
            return ag.UserMessage(id=id, content=text)
        case shown:
            return ag.UserMessage(id=id, content=list(map(_written, shown)))


def text_in(message: ag.Message) -> str:
    """Give a message's words, without its files."""
    if isinstance(content := message.content, list):
        return "\n".join(part.text for part in content if isinstance(part, ag.TextPart))
    return content if isinstance(content, str) else ""


def snapshots(
    has: Sequence[ag.Message], truth: Sequence[ag.Message], *, is_needed: bool = False
) -> Iterator[ag.BaseEvent]:
    """Yield what takes a client from the messages that it `has` to the truth, which is often nothing."""
    wanted, order = {each.id: _gist(each) for each in truth}, _order(truth)
    kept = [id for id in _order(has) if id in wanted]
    if kept != order[: len(kept)]:  # A client leaves the messages that it knows where they are.
        yield ag.MessagesSnapshotEvent(messages=[])
    elif not is_needed and {each.id: _gist(each) for each in has if each.role != "activity"} == wanted:
        return
    yield ag.MessagesSnapshotEvent(messages=_fitted(truth))


def _read(part: Any) -> str | File:
    if isinstance(part, ag.TextPart):
        return part.text
    source, about = part.source, part.metadata if isinstance(part.metadata, dict) else {}
    name = str(about.get("filename") or "")
    if isinstance(source, ag.DataSource):
        return attachment(f"data:{source.mime_type};base64,{source.value}", name=name)
    if isinstance(source, ag.UrlSource):
        return attachment(source.value, f"{part.type}/*", name)
    raise UsageError("Send an attachment's bytes. Stoic cannot fetch a file by its id.")


def _written(part: str | File) -> Any:
    if isinstance(part, str):
        return ag.TextPart(text=part)
    kind = (
        ag.ImagePart
        if isinstance(part, Image)
        else ag.AudioPart
        if isinstance(part, Audio)
        else ag.DocumentPart
    )
    data = part.as_url().partition(";base64,")[2]
    source = (
        ag.UrlSource(value=part.url) if part.url else ag.DataSource(value=data, mime_type=part.media_type)
    )
    return kind(source=source, metadata={"filename": part.name} if part.name else None)


def _order(messages: Sequence[ag.Message]) -> list[str]:
    """A client puts each result after its call by itself."""
    return [each.id for each in messages if each.role not in ("tool", "activity")]


def _gist(message: ag.Message) -> object:
    """Give what must agree between a client's copy of a message and the log's."""
    calls = message.tool_calls or () if isinstance(message, ag.AssistantMessage) else ()
    made = [(each.id, each.function.name, _decoded(each.function.arguments)) for each in calls]
    return message.role, text_in(message).strip(), made


def _decoded(arguments: str) -> Any:
    with suppress(DecodeError, RecursionError, UnicodeError):
        return json.decode(arguments)
    return arguments


def _fitted(messages: Sequence[ag.Message]) -> list[ag.Message]:
    """Keep the latest files and results whole, as far as one event can hold them."""
    room, fitted = _MOST_BYTES, []
    for message in reversed(messages):
        if (size := len(message.model_dump_json(exclude_none=True))) > room:
            message, size = _abridged(message), 0
        room -= size
        fitted.append(message)
    return fitted[::-1]


def _abridged(message: ag.Message) -> ag.Message:
    if isinstance(message, ag.ToolMessage):
        return message.model_copy(update={"content": shorten(text_in(message), 200)})
    if isinstance(message, ag.UserMessage) and isinstance(message.content, list):
        parts = [
            each if each.type == "text" else ag.TextPart(text=f"[{each.type}]") for each in message.content
        ]
        return message.model_copy(update={"content": parts})
    return message
