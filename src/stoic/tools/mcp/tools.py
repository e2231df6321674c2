"""A server's tools and resources as Stoic's tools."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import json

from stoic.kernel.decide import UNKNOWN_OUTCOME
from stoic.tools.context import ToolContext
from stoic.tools.mcp import results
from stoic.tools.mcp.connection import Connection
from stoic.tools.mcp.failures import Failure, Lost, Refused
from stoic.tools.tool import Tool, ToolError

if TYPE_CHECKING:
    from mcp import Client, types

    from stoic.tools.mcp.naming import Names

T = TypeVar("T")


@dataclass(frozen=True)
class Offer:
    """A tool that has yet to be named."""

    remote_name: str
    description: str
    parameters: dict[str, Any]
    handler: Callable[[ToolContext, dict[str, Any]], Awaitable[Any]]
    idempotent: bool
    is_ours: bool = False
    """Whether Stoic adds it to those that the server lists."""


class RemoteTool(Tool):
    def __init__(self, name: str, offer: Offer, names: "Names", timeout: float | None) -> None:
        super().__init__(
            name,
            offer.description,
            offer.parameters,
            offer.handler,
            idempotent=offer.idempotent,
            timeout=timeout,
        )
        self._remote_name, self._names = offer.remote_name, names

    def _describe(self) -> tuple[str, dict[str, Any]]:
        # Unchecked: a valid schema may use a pattern or a draft that Python's validator cannot read.
        return self._description, self._parameters

    def _check(self, arguments: dict[str, Any]) -> Any:
        try:
            return super()._check(arguments)
        except ToolError:
            raise
        except Exception:
            return json.decode(json.encode(arguments))  # The server checks them too.


def offer_of(tool: "types.Tool", connection: Connection, *, is_trusted: bool) -> Offer:
    hints = tool.annotations
    idempotent = bool(is_trusted and hints and (hints.idempotent_hint or hints.read_only_hint))
    handler = partial(_call, connection, tool.name, idempotent)
    return Offer(tool.name, tool.description or tool.title or "", tool.input_schema, handler, idempotent)


def resource_offers(connection: Connection) -> list[Offer]:
    async def list_resources(ctx: ToolContext, arguments: dict[str, Any]) -> str:
        from stoic.tools.mcp.lists import resources_of

        return await _ask(connection, resources_of, True)

    async def read_resource(ctx: ToolContext, arguments: dict[str, Any]) -> Any:
        read = await _ask(connection, lambda client: client.read_resource(arguments["uri"]), True)
        return results.as_value([results.of_resource(each) for each in read.contents])

    uri = {"properties": {"uri": {"type": "string"}}, "required": ["uri"]}
    return [
        Offer("list_resources", f"List the resources of {connection.name}.", {}, list_resources, True, True),
        Offer("read_resource", f"Read a resource of {connection.name}.", uri, read_resource, True, True),
    ]


async def _call(
    connection: Connection, name: str, idempotent: bool, ctx: ToolContext, arguments: dict[str, Any]
) -> Any:
    async def report(progress: float, total: float | None, message: str | None) -> None:
        ctx.progress(message or (f"{progress:g} of {total:g}" if total else f"{progress:g}"))

    result = await _ask(
        connection, lambda client: client.call_tool(name, arguments, progress_callback=report), idempotent
    )
    parts = results.of_call(result)
    if result.is_error:
        raise ToolError("\n".join(map(str, parts)) or "The tool failed, and gave no reason.")
    return results.as_value(parts)


async def _ask(connection: Connection, work: "Callable[[Client], Awaitable[T]]", is_repeatable: bool) -> T:
    server = f"MCP server {connection.name!r}"
    try:
        return await connection.request(work, is_repeatable=is_repeatable)
    except Refused as failure:
        raise ToolError(f"The {server} gave an error: {failure}") from None
    except Lost as failure:
        advice = "It is safe to try again." if is_repeatable else UNKNOWN_OUTCOME
        raise ToolError(f"This call got no result from the {server}. {failure} {advice}") from None
    except Failure as failure:
        outcome = "failed" if is_repeatable else "did not run"
        raise ToolError(f"This call {outcome}, because the {server} cannot be reached. {failure}") from None
