"""What the model is shown of a server's content."""

from base64 import b64decode
from contextlib import suppress
from typing import Any

from msgspec import DecodeError, json

from stoic.kernel.messages import Image

# A provider refuses a request with any other kind, and the session would be stuck with it.
_IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")

Parts = list[str | Image]


def of_call(result: Any) -> Parts:
    parts = [_of_block(block) for block in result.content]
    data = result.structured_content
    if data is not None and not _is_repeated(data, [part for part in parts if isinstance(part, str)]):
        parts.append(json.encode(data).decode())
    return parts


def of_resource(contents: Any) -> str | Image:
    if hasattr(contents, "text"):
        return str(contents.text)
    return _of_bytes(contents.blob, contents.mime_type or "binary")


def as_value(parts: Parts) -> str | Parts:
    texts = [part for part in parts if isinstance(part, str)]
    return "\n".join(texts) if len(texts) == len(parts) else parts


def _of_block(block: Any) -> str | Image:
    match block.type:
        case "text":
            return str(block.text)
        case "resource":
            return of_resource(block.resource)
        case "resource_link":
            return f"Resource {block.uri} ({block.name}) {block.description or ''}".strip()
    return _of_bytes(block.data, block.mime_type)


def _of_bytes(encoded: str, media_type: str) -> str | Image:
    try:
        data = b64decode(encoded)
    except ValueError:
        return f"(Some {media_type} data that is not valid base64.)"
    if data and media_type in _IMAGES:
        return Image(data, media_type)
    if media_type.startswith("text/") or media_type.endswith(("json", "xml")):
        return data.decode(errors="replace")
    return f"({len(data):,} bytes of {media_type} data, which cannot be shown.)"


def _is_repeated(data: Any, texts: list[str]) -> bool:
    """Servers send a structured result as text too, and SDKs wrap a plain one in an object with one key."""
    forms = [data, *data.values()] if isinstance(data, dict) and len(data) == 1 else [data]
    values: list[Any] = list(texts)
    for index, text in enumerate(texts):
        with suppress(DecodeError, RecursionError, UnicodeError):
            values[index] = json.decode(text)
    return any(form in (*texts, *values, texts, values) for form in forms)
