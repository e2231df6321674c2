"""The broker as a tool for ordinary agents."""

import asyncio
from collections.abc import Iterable, Mapping
from typing import Any

from stoic._util.wording import shorten
from stoic.kernel.errors import UsageError
from stoic.tools.context import ToolContext
from stoic.tools.tool import Tool, ToolError
from stoic.tools.web.broker import Broker
from stoic.tools.web.endpoint import Endpoint

_ACCEPT = "text/markdown, text/html;q=0.9, */*;q=0.8"


def fetch(endpoints: Iterable[str | Endpoint], intent_policy: Mapping[str, Any] | None = None) -> Tool:
    """A tool that reads the pages on an allowlist as Markdown.

    Agent(model, tools=[fetch(["https://docs.python.org/*"])])
    """
    broker = Broker(endpoints, intent_policy)
    if not broker.endpoints:
        raise UsageError("fetch needs at least one endpoint, such as 'https://example.com/*'.")
    allowed = ", ".join(each.pattern for each in broker.endpoints)
    properties: dict[str, Any] = {"url": {"type": "string", "description": f"It must match: {allowed}"}}
    if broker.intents is not None:
        reading = {name: intent for name, intent in broker.intents.items() if "GET" in intent.methods}
        if not reading:
            raise UsageError("fetch only makes GET requests, and no intent of this policy allows one.")
        uses = "; ".join(f"{name} allows {intent}" for name, intent in reading.items())
        properties["intent"] = {"type": "string", "enum": list(reading), "description": f"Why: {uses}"}

    async def read(ctx: ToolContext, arguments: dict[str, Any]) -> str:
        from stoic.tools.web.markdown import to_markdown

        page = await broker.fetch(
            arguments["url"], headers={"Accept": _ACCEPT}, intent=arguments.get("intent")
        )
        kind, text = page.headers.get("content-type", "").partition(";")[0].strip().lower(), page.body
        if kind in ("text/html", "application/xhtml+xml"):
            # Again, since dropping tags and decoding entities can put a secret back together.
            text = broker.scrub.text(await asyncio.to_thread(to_markdown, text, page.url))
        if page.status >= 400:
            raise ToolError(f"{page.url} answered {page.status}. {shorten(text, 500)}".strip())
        if "\0" in text or kind == "application/pdf":
            raise ToolError(f"{page.url} is {kind or 'binary'}, and fetch reads only text.")
        return text if text.strip() else f"{page.url} answered {page.status}, with no text."

    schema = {"properties": properties, "required": list(properties), "additionalProperties": False}
    return Tool("fetch", "Read a web page as Markdown.", schema, read, idempotent=True, needs="net:read")
