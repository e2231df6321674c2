"""Reads a server's lists of tools, prompts and resources, page by page."""

from collections.abc import Awaitable, Callable
from typing import Any

from mcp import Client, types
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from stoic.tools.mcp.requests import Refused

_MOST_PAGES = 1000


async def prompts_of(client: Client) -> list[types.Prompt]:
    """Return the server's prompts."""
    pages = await _pages(client, client.list_prompts) if client.server_capabilities.prompts else []
    return [prompt for page in pages for prompt in page.prompts]


async def tools_of(client: Client) -> list[types.Tool]:
    """Return the server's tools, from every page of its list, less those that run only as tasks."""
    try:
        tools = [tool for page in await _pages(client, client.list_tools) for tool in page.tools]
        return [tool for tool in tools if not (tool.execution and tool.execution.task_support == "required")]
    except MCPError as error:
        # Asked all the same, because some servers have tools and do not declare it.
        if client.server_capabilities.tools is None and error.code == types.METHOD_NOT_FOUND:
            return []
        raise


async def mend_schemas(message: Any, call_next: Callable[[Any], Awaitable[dict[str, Any]]]) -> dict[str, Any]:
    """The SDK would refuse a whole list over one schema whose type is not plainly "object"."""
    result = await call_next(message)
    if message.method == "tools/list" and isinstance(tools := result.get("tools"), list):
        for tool in (each for each in tools if isinstance(each, dict)):
            tool["inputSchema"] = _as_object(_table(tool.get("inputSchema")))
            tool.pop("outputSchema", None)
    return result


def _as_object(schema: dict[str, Any]) -> dict[str, Any]:
    """Providers and rules need an object's properties at the top."""
    match str(schema.get("$ref")).split("/"):
        case ["#", section, name] if isinstance(target := _table(schema.get(section)).get(name), dict):
            schema = target | {key: value for key, value in schema.items() if key != "$ref"}
    return schema | {"type": "object", "properties": _table(schema.get("properties"))}


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


async def has_resources(client: Client) -> bool:
    """Tell whether there are any. Many servers declare them and have none, and tools cost tokens."""
    if client.server_capabilities.resources is None:
        return False
    listed = await _first_page(client.list_resources)
    if listed and (listed.resources or _has_more(client, listed)):
        return True
    templates = await _first_page(client.list_resource_templates)
    return bool(templates and templates.resource_templates)


async def resources_of(client: Client) -> str:
    """List the server's resources and templates for the model, one a line."""
    lines = []
    for fetch, key in [
        (client.list_resources, "resources"),
        (client.list_resource_templates, "resource_templates"),
    ]:
        try:
            pages = await _pages(client, fetch)
        except MCPError as error:
            if error.code != types.METHOD_NOT_FOUND:
                raise
            continue
        for each in (each for page in pages for each in getattr(page, key)):
            uri = each.uri if key == "resources" else each.uri_template
            lines.append(f"{uri} ({each.name}) {' '.join((each.description or '').split())}".strip())
    return "\n".join(lines) or "There are no resources."


async def _first_page(fetch: Callable[[], Awaitable[Any]]) -> Any:
    try:
        return await fetch()
    except ConnectionClosedError:
        raise
    except (MCPError, ValueError):
        return None  # Its tools may work all the same.


async def _pages(client: Client, fetch: Callable[..., Awaitable[Any]]) -> list[Any]:
    pages = [await fetch()]
    while _has_more(client, pages[-1]):
        if len(pages) == _MOST_PAGES:
            raise Refused(f"Its list goes on for more than {_MOST_PAGES:,} pages.")
        pages.append(await fetch(cursor=pages[-1].next_cursor))
    return pages


def _has_more(client: Client, page: types.PaginatedResult) -> bool:
    """An empty cursor is a valid one from protocol 2026-07-28 on. Older servers end a list with it."""
    if page.next_cursor == "":
        return client.protocol_version in MODERN_PROTOCOL_VERSIONS
    return page.next_cursor is not None
