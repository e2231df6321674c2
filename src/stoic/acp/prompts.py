"""Turns a request into a prompt. ACP has no roles, and no place for instructions that all agents honour."""

from base64 import b64encode
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import Any

from acp.schema import ImageContentBlock, TextContentBlock
from msgspec import json

from stoic.kernel.events import ANSWER
from stoic.kernel.exchange import Request
from stoic.kernel.messages import Image, Message, parts_of

Parts = list[str | Image]


def first_prompt(request: Request, server: str, tools: Collection[str]) -> Parts:
    messages = request.messages
    new = max((index + 1 for index, each in enumerate(messages) if each.role != "user"), default=0)
    parts: Parts = [request.system] if request.system else []
    if new:
        parts += ["The conversation so far, one JSON object a message:", *_transcript(messages[:new]), "Now:"]
    parts += later_prompt(messages[new:])
    if tools:
        parts.append(f"The MCP server {server} has these tools for this task: {', '.join(tools)}.")
    if ANSWER in tools:
        parts.append(f"Give your answer by calling its {ANSWER} tool, not in prose. Then stop.")
    elif tools and request.tool_choice == "required":
        parts.append("Call one of them before you answer.")
    return parts


def later_prompt(messages: Sequence[Message]) -> Parts:
    """The agent already knows its own replies."""
    return [part for each in messages if each.role == "user" for part in parts_of(each.content)] or ["Go on."]


def _transcript(messages: Sequence[Message]) -> Iterator[str | Image]:
    """As JSON, so that a tool's result cannot pass for a message from the user."""
    for message in messages:
        line: dict[str, Any] = {"role": message.role, "text": message.text}
        if message.calls:
            line["calls"] = [{"name": call.name, "arguments": call.arguments} for call in message.calls]
        if message.is_error:
            line["is_error"] = True
        yield json.encode(line).decode()
        yield from (part for part in parts_of(message.content) if isinstance(part, Image))


def blocks_of(parts: Parts) -> list[Any]:
    blocks: list[Any] = []
    for is_text, group in groupby(parts, lambda part: isinstance(part, str)):
        if not is_text:
            blocks += [_image(part) for part in group if isinstance(part, Image)]
            continue
        text = "\n\n".join(map(str, group))
        # An agent would run it as one of its own commands, such as /logout.
        is_like_a_command = text.lstrip("\ufeff").lstrip().startswith(("/", "$", "!"))
        blocks.append(TextContentBlock(text=f"Message:\n{text}" if is_like_a_command else text))
    return blocks


def _image(image: Image) -> Any:
    if image.data:
        return ImageContentBlock(data=b64encode(image.data).decode(), mime_type=image.media_type)
    return TextContentBlock(text=f"(An image, at {image.url})")
