"""This module makes Stoic's tools of a server's tools and resources, and names them."""

import logging
import re
from base64 import b64decode
from collections.abc import Awaitable, Callable, Collection, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any
from zlib import crc32

from msgspec import DecodeError, json

from stoic.kernel.calls import UNKNOWN_OUTCOME
from stoic.kernel.documents import ending_of, file_from
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import Audio, File, Image
from stoic.tools.context import ToolContext
from stoic.tools.mcp.connection import Connection
from stoic.tools.mcp.elicitation import Call, Send
from stoic.tools.mcp.requests import Lost, Refused, RequestFailed
from stoic.tools.repairs import Problem
from stoic.tools.tool import SchemaInvoker, Tool, ToolError, Unreachable

if TYPE_CHECKING:
    from mcp import Client, types

# A provider refuses a request with any other kind, and the session would be stuck with it.
_IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")

Parts = list[str | File]

_LONGEST = 64

_logger = logging.getLogger("stoic.mcp")


@dataclass(frozen=True)
class Offer:
    """An offer is a tool that has yet to be named."""

    remote_name: str
    description: str
    parameters: dict[str, Any]
    handler: Callable[[ToolContext, dict[str, Any]], Awaitable[Any]]
    idempotent: bool
    is_ours: bool = False
    """If true, Stoic adds it to those that the server lists."""


class RemoteTool(Tool):
    """This is a server's tool under the name that one agent knows it by."""

    def __init__(self, name: str, offer: Offer, names: "Names", timeout: float | None, retries: int) -> None:
        invoker = _RemoteInvoker(name, offer.description, offer.parameters, offer.handler)
        invoker.remote_name = offer.remote_name
        retried = retries if retries and offer.idempotent else None
        self._configure(invoker, {"idempotent": offer.idempotent, "timeout": timeout, "retries": retried})
        self.offer, self.names = offer, names


class _RemoteInvoker(SchemaInvoker):
    """A server's valid schema may use a pattern or a draft that Python's validator cannot read."""

    def schema(self) -> dict[str, Any]:
        return self._schema

    def _violations(self, arguments: dict[str, Any]) -> list[Problem]:
        try:
            return super()._violations(arguments)
        except Exception:
            return []  # The server checks them too.


def offer_of(tool: "types.Tool", connection: Connection, *, is_trusted: bool) -> Offer:
    """Make an offer of a tool that the server lists. Its hints count only if the server is trusted."""
    hints = tool.annotations
    idempotent = bool(is_trusted and hints and (hints.idempotent_hint or hints.read_only_hint))
    handler = partial(_call, connection, tool.name, idempotent)
    return Offer(tool.name, tool.description or tool.title or "", tool.input_schema, handler, idempotent)


def resource_offers(connection: Connection) -> list[Offer]:
    """Make the two tools through which the model lists and reads a server's resources."""

    async def list_resources(ctx: ToolContext, arguments: dict[str, Any]) -> Any:
        from stoic.tools.mcp.lists import resources_of

        return await _ask(connection, ctx, "resources/list", lambda client, _: resources_of(client), True)

    async def read_resource(ctx: ToolContext, arguments: dict[str, Any]) -> Any:
        async def send(client: "Client", report: Any, **more: Any) -> Any:
            return await client.read_resource(arguments["uri"], **more)

        read = await _ask(connection, ctx, "resources/read", send, True)
        return _as_value([_of_resource(each) for each in read.contents])

    uri = {"properties": {"uri": {"type": "string"}}, "required": ["uri"]}
    return [
        Offer("list_resources", f"List the resources of {connection.name}.", {}, list_resources, True, True),
        Offer("read_resource", f"Read a resource of {connection.name}.", uri, read_resource, True, True),
    ]


async def _call(
    connection: Connection, name: str, idempotent: bool, ctx: ToolContext, arguments: dict[str, Any]
) -> Any:
    async def send(client: "Client", report: Any, **more: Any) -> Any:
        return await client.call_tool(name, arguments, progress_callback=report, **more)

    result = await _ask(connection, ctx, name, send, idempotent)
    parts = _of_call(result)
    if result.is_error:
        raise ToolError("\n".join(map(str, parts)) or "The tool failed, and gave no reason.")
    return _as_value(parts)


def prompt_content(messages: "Sequence[types.PromptMessage]") -> Any:
    """Make a goal of a prompt's messages. If the assistant speaks in it, each says whose it is."""
    is_dialogue = any(each.role != "user" for each in messages)
    parts: Parts = []
    for each in messages:
        parts += [*([f"{each.role.title()}:"] if is_dialogue else []), _of_block(each.content)]
    return _as_value(parts)


async def _ask(connection: Connection, ctx: ToolContext, name: str, send: Send, is_repeatable: bool) -> Any:
    server = f"MCP server {connection.name!r}"
    try:
        return await Call(connection, ctx, name, send, is_repeatable=is_repeatable).result()
    except Refused as failure:
        raise ToolError(f"The {server} gave an error: {failure}") from None
    except Lost as failure:
        advice = "It is safe to try again." if is_repeatable else UNKNOWN_OUTCOME
        raise Unreachable(f"This call got no result from the {server}. {failure} {advice}") from None
    except RequestFailed as failure:
        outcome = "failed" if is_repeatable else "did not run"
        raise Unreachable(f"This call {outcome}, because the {server} cannot be reached. {failure}") from None


def _of_call(result: Any) -> Parts:
    parts = [_of_block(block) for block in result.content]
    data = result.structured_content
    if data is not None and not _is_repeated(data, [part for part in parts if isinstance(part, str)]):
        parts.append(json.encode(data).decode())
    return parts


def _of_resource(contents: Any) -> str | File:
    if hasattr(contents, "text"):
        return str(contents.text)
    return _of_bytes(contents.blob, contents.mime_type or "", str(contents.uri).rpartition("/")[2])


def _as_value(parts: Parts) -> str | Parts:
    texts = [part for part in parts if isinstance(part, str)]
    return "\n".join(texts) if len(texts) == len(parts) else parts


def _of_block(block: Any) -> str | File:
    match block.type:
        case "text":
            return str(block.text)
        case "resource":
            return _of_resource(block.resource)
        case "resource_link":
            return f"Resource {block.uri} ({block.name}) {block.description or ''}".strip()
    return _of_bytes(block.data, block.mime_type)


def _of_bytes(encoded: str, media_type: str, name: str = "") -> str | File:
    try:
        data = b64decode(encoded)
    except ValueError:
        return f"(Some {media_type or 'binary'} data that is not valid base64.)"
    if data and media_type in _IMAGES:
        return Image(data, media_type)
    if media_type.startswith("text/") or media_type.endswith(("json", "xml")):
        return data.decode(errors="replace")
    with suppress(UsageError):
        file = file_from(data, media_type, name)
        if isinstance(file, Audio) or (ending_of(file) and not isinstance(file, Image)):
            return file
    return f"({len(data):,} bytes of {media_type or 'binary'} data, which cannot be shown.)"


def _is_repeated(data: Any, texts: list[str]) -> bool:
    """Servers send a structured result as text too, and SDKs wrap a plain one in an object with one key."""
    forms = [data, *data.values()] if isinstance(data, dict) and len(data) == 1 else [data]
    values: list[Any] = list(texts)
    for index, text in enumerate(texts):
        with suppress(DecodeError, RecursionError, UnicodeError):
            values[index] = json.decode(text)
    return any(form in (*texts, *values, texts, values) for form in forms)


def legal(name: str) -> str:
    """Return the name with only the characters, and at most the length, that providers accept."""
    cleaned = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    return cleaned if 0 < len(cleaned) <= _LONGEST else _marked(cleaned, name)


def _marked(name: str, source: str) -> str:
    return f"{name[: _LONGEST - 9]}_{crc32(source.encode(errors='replace')):08x}"


class Names:
    """This gives one server's tools unique names. Rules match names, so none is ever reused."""

    def __init__(self, server: str, prefix: str, local: Set[str], earlier: Sequence["Names"]) -> None:
        self._server, self._prefix, self._local, self._earlier = server, prefix, local, earlier
        self._by_offer: dict[tuple[str, bool], str] = {}
        self._given: set[str] = set()

    def of(self, offers: Collection[Offer]) -> list[str]:
        """Return the name of each offer, choosing one for any that is new."""
        # Names that need no change choose first, and the server's order does not matter.
        for offer in sorted(
            offers, key=lambda o: (o.is_ours, legal(o.remote_name) != o.remote_name, o.remote_name)
        ):
            if (key := (offer.remote_name, offer.is_ours)) not in self._by_offer:
                self._by_offer[key] = self._choose(offer)
                self._given.add(self._by_offer[key])
        return [self._by_offer[offer.remote_name, offer.is_ours] for offer in offers]

    def check(self) -> None:
        """Raise if an earlier server has taken over a name of this one's, and with it the rules."""
        for other in self._earlier:
            for name in self._given & other._given:
                raise UsageError(
                    f"The MCP server {other._server!r} has added a tool {name!r}, the name of one of "
                    f"{self._server!r}. Give each server a name of its own, as in MCP(..., name=...)."
                )

    def _choose(self, offer: Offer) -> str:
        qualified = f"{self._server}_{offer.remote_name}"
        name = wanted = legal(
            qualified if offer.is_ours and not self._prefix else self._prefix + offer.remote_name
        )
        if not (self._prefix or name in self._given) and self._is_taken(name):
            name = legal(qualified)
        while self._is_taken(name):
            name = _marked(name, name + offer.remote_name)
        if name != wanted:
            _logger.warning(
                "The name %s is taken, so the tool of the MCP server %r is called %s, in rules too.",
                *(wanted, self._server, name),
            )
        return name

    def _is_taken(self, name: str) -> bool:
        return name in self._local or any(name in names._given for names in (self, *self._earlier))
