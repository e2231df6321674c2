"""Translates between ACP's content and Stoic's: a prompt's blocks, and a call as an editor shows it."""

import re
from base64 import b64decode, b64encode
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from acp import schema
from msgspec import json

from stoic._util.wording import shorten
from stoic.kernel.documents import file_from
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import Audio, Content, Document, File, Image, as_content, encodable, parts_of
from stoic.tools import Tool
from stoic.tools.tool import invoker_of

Json = dict[str, Any]

_LONGEST_RESULT = 30_000
_KINDS = {
    ("fs", "read"): "read",
    ("fs", "write"): "edit",
    ("shell", "execute"): "execute",
    ("net", "fetch"): "fetch",
}
_PLAN_STATUSES = {"doing": "in_progress", "done": "completed"}


def content_of(blocks: list[Any]) -> Content:
    """Make a goal of a prompt. A link is only named, so that reading it takes a call through the gate."""
    return as_content([_part(block) for block in blocks])


def _part(block: Any) -> str | File:
    match block:
        case schema.TextContentBlock():
            return block.text
        case schema.ImageContentBlock():
            return Image(_decoded(block.data, "An image"), block.mime_type)
        case schema.AudioContentBlock():
            return Audio(_decoded(block.data, "A recording"), block.mime_type)
        case schema.ResourceContentBlock():
            return f"[{block.name}]({_place(block.uri)})"
    resource, name = block.resource, encodable(_place(block.resource.uri))[-255:]
    if isinstance(resource, schema.TextResourceContents):
        # Editors give source code types that no model takes.
        data, media_type = encodable(resource.text).encode(), "text/plain"
    else:
        data, media_type = _decoded(resource.blob, name), resource.mime_type or ""
    return file_from(data, media_type, name) if data else f"({name} is empty.)"


def _place(uri: str) -> str:
    """Give a file's path, which is what tools take, with any range of lines. Another URI stays as it is."""
    if not uri.startswith("file:///"):
        return uri
    parts = urlsplit(uri)
    return unquote(parts.path) + (f"#{parts.fragment}" if parts.fragment else "")


def _decoded(data: str, what: str) -> bytes:
    try:
        return b64decode("".join(data.split()), validate=True)
    except ValueError:
        raise UsageError(f"{what} in the prompt is not valid base64.") from None


def text_block(text: str) -> Json:
    return {"type": "text", "text": text}


def block_of(part: str | File) -> Json:
    """Give a part of a message as ACP's content. A file must have its bytes."""
    if isinstance(part, str):
        return text_block(part)
    if part.url:
        return {"type": "resource_link", "name": part.label, "uri": part.url}
    if not isinstance(part, Document):
        kind = "audio" if isinstance(part, Audio) else "image"
        return {"type": kind, "data": b64encode(part.data).decode(), "mimeType": part.media_type}
    is_text = part.media_type.startswith("text/")
    body = (
        {"text": part.data.decode(errors="replace")} if is_text else {"blob": b64encode(part.data).decode()}
    )
    path, mark, lines = part.name.partition("#")
    uri = Path(path).as_uri() + mark + lines if Path(path).is_absolute() else part.name
    return {"type": "resource", "resource": {"uri": uri, "mimeType": part.media_type, **body}}


def fenced(text: str, language: str = "") -> str:
    """Make a block of code, since editors read text as Markdown, which could hide a part or load a URL."""
    fence = "`" * max([3, *(len(each) + 1 for each in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def visible(text: str) -> str:
    """Write as escapes the characters that cannot be seen, or that reorder the text around them."""
    return "".join(each if each.isprintable() or each in "\n\t" else ascii(each)[1:-1] for each in text)


def as_json(value: Any) -> str:
    return json.format(json.encode(value)).decode()


def call_content(block: Json) -> Json:
    return {"type": "content", "content": block}


def result_content(content: Content) -> list[Json]:
    """Give a call's result for its entry in the editor. The log has all of a long one."""
    shown = []
    for part in filter(None, parts_of(content)):
        if isinstance(part, str):
            rest = len(part) - _LONGEST_RESULT
            part = fenced(part[:_LONGEST_RESULT] + (f"… ({rest:,} more characters)" if rest > 0 else ""))
        shown.append(call_content(block_of(part)))
    return shown


def describe_call(id: str, name: str, arguments: Json | str, tool: Tool | None) -> Json:
    """Give a call's title and kind and, if it is a workspace's, its file and the change to that."""
    given = arguments if isinstance(arguments, dict) else {}
    words = (f"{key}={json.encode(value).decode()}" for key, value in given.items())
    kind = next((_KINDS[each] for each in (tool and tool.needs) or () if each in _KINDS), "other")
    call: Json = {
        "toolCallId": id,
        "name": name,
        "title": visible(shorten(f"{name}({', '.join(words)})", 160)),
        "kind": "search" if kind == "read" and name.startswith(("search_", "list_")) else kind,
        "rawInput": arguments,
    }
    if tool and (root := invoker_of(tool).root) and isinstance(given.get("path"), str):
        path = str(root / given["path"])
        call["locations"] = [{"path": path}]
        match name, given:
            case "edit_file", {"old": str(old), "new": str(new)}:
                call["content"] = [{"type": "diff", "path": path, "oldText": old, "newText": new}]
            case "write_file", {"content": str(new)}:
                call["content"] = [{"type": "diff", "path": path, "newText": new}]
    return call


def plan_entries(arguments: Json) -> list[Json]:
    """Give the steps of a call of `plan` that has succeeded."""
    steps = arguments.get("steps")
    return [
        {
            "content": str(each.get("step", "")),
            "priority": "medium",
            "status": _PLAN_STATUSES.get(str(each.get("status")), "pending"),
        }
        for each in (steps if isinstance(steps, list) else ())
        if isinstance(each, dict)
    ]
