"""Makes a well-formed history of messages that come from elsewhere, however they were cut or trimmed."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from stoic.kernel.calls import UNKNOWN_OUTCOME
from stoic.kernel.documents import MEDIA_TYPES, file_from
from stoic.kernel.errors import UsageError
from stoic.kernel.history import result_message
from stoic.kernel.messages import (
    Content,
    File,
    Image,
    Message,
    as_content,
    is_blank,
    parts_of,
    text_of,
)
from stoic.kernel.stream import ToolCall

_LEFT_OUT = "(Earlier messages are left out.)"


def import_history(items: Iterable[object], new_id: Callable[[], str]) -> tuple[str, tuple[Message, ...]]:
    """Give the system text and the messages of `Message`s or Chat Completions dicts."""
    if isinstance(items, str | Mapping):
        raise UsageError("history= takes a list of messages.")
    system, messages = [], []
    for index, item in enumerate(items):
        try:
            if isinstance(item, Mapping) and item.get("role") in ("system", "developer"):
                system.append(text_of(_content(item["content"])))
            else:
                messages.append(_checked(item if isinstance(item, Message) else _from_dict(item)))
        except (KeyError, TypeError, ValueError, AttributeError, RecursionError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise UsageError(f"history[{index}] is not a message that Stoic can read: {cause}") from error
    paired = list(_paired(deque(messages), new_id))
    if paired and paired[0].role != "user":
        paired.insert(0, Message("user", _LEFT_OUT))
    return "\n\n".join(system), tuple(paired)


def _checked(message: Message) -> Message:
    """Tidy a message, or raise `ValueError`. One that the log could not give back would ruin its session."""
    if message.calls and message.role != "assistant":
        raise ValueError("only an assistant's message can have calls")
    call_id = message.call_id if message.role == "tool" else ""
    message = replace(message, content=as_content(message.content), call_id=call_id)
    msgspec.json.decode(msgspec.json.encode(message), type=Message)
    return message


def _paired(messages: deque[Message], new_id: Callable[[], str]) -> Iterator[Message]:
    while messages:
        message = messages.popleft()
        if message.role == "tool":
            # Its call was trimmed away. As plain text it is still of use, and no provider refuses it.
            yield Message("user", as_content(["An earlier tool call returned:", *parts_of(message.content)]))
        elif message.calls:
            yield from _turn(message, messages, new_id)
        elif not is_blank(message.content):
            yield message


def _turn(reply: Message, rest: deque[Message], new_id: Callable[[], str]) -> Iterator[Message]:
    """Give a reply, and exactly one result for each of its calls."""
    results: dict[int, Message] = {}
    places: defaultdict[str, deque[int]] = defaultdict(deque)
    while rest and rest[0].role == "tool":
        places[rest[0].call_id].append(place := len(results))
        results[place] = rest.popleft()
    calls = tuple(replace(call, id=new_id()) for call in reply.calls)
    yield replace(reply, content="" if is_blank(reply.content) else reply.content, calls=calls)
    for old, call in zip(reply.calls, calls, strict=True):
        if places[old.id]:
            result = results.pop(places[old.id].popleft())
            yield result_message(call.id, result.content, result.is_error)
        else:
            yield result_message(call.id, f"This call has no recorded result. {UNKNOWN_OUTCOME}", True)
    rest.extendleft(reversed(results.values()))


def _from_dict(item: Any) -> Message:
    if not isinstance(item, Mapping):
        raise TypeError(f"it is a {type(item).__name__}, not a Message or a dict")
    if item.keys() & {"calls", "call_id"}:
        return msgspec.convert(item, Message)
    if item["role"] not in ("user", "assistant", "tool"):
        raise ValueError(f"its role is {item['role']!r}")
    return Message(
        item["role"],
        _content(item.get("content") or item.get("refusal") or ""),
        calls=tuple(map(_call, item.get("tool_calls") or ())),
        call_id=item.get("tool_call_id") or "",
        thinking=item.get("reasoning_content") or item.get("thinking") or "",
    )


def _content(content: Any) -> Content:
    return as_content(content if isinstance(content, str) else [_part(part) for part in content])


def _part(part: Any) -> str | File:
    match part:
        case str() | File():
            return part
        case {"type": "text", "text": str(text)} | {"type": "refusal", "refusal": str(text)}:
            return text
        case {"type": "image_url", "image_url": {"url": str(url)}} if url.startswith("data:"):
            return _decoded(url)
        case {"type": "image_url", "image_url": {"url": str(url)}}:
            return Image(url=url)
        case {"type": "file", "file": {"file_data": str(data), **rest}}:
            return _decoded(data, str(rest.get("filename") or ""))
        case {"type": "file"}:
            raise ValueError("its file has no file_data. Stoic cannot fetch one by its id")
        case {"type": "input_audio", "input_audio": {"data": str(data), "format": str(kind)}}:
            return _decoded(data, media_type=MEDIA_TYPES.get(kind.lower(), f"audio/{kind}"))
        case {"type": kind}:
            raise ValueError(f"it has a part of type {kind!r}, not text, image_url, file or input_audio")
    return msgspec.convert(part, File)


def _decoded(encoded: str, name: str = "", media_type: str = "") -> File:
    """Read a `data:` URL, or bare base64."""
    if encoded.startswith("data:"):
        media_type, _, encoded = encoded.removeprefix("data:").partition(";base64,")
    return file_from(msgspec.convert("".join(encoded.split()), bytes), media_type, name)


def _call(item: Any) -> ToolCall:
    function, wire_id = item["function"], item.get("id") or ""
    arguments = function.get("arguments") or {}
    if isinstance(arguments, str):
        try:
            arguments = msgspec.json.decode(arguments, type=dict)
        except msgspec.DecodeError:
            arguments = function["arguments"]
    return ToolCall(wire_id, function["name"], arguments, wire_id)
