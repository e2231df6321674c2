"""The A2A routes. The SDK is slow to import, so the first request loads it, on another thread."""

import asyncio
import re
from importlib import import_module
from importlib.util import find_spec
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Request, Response

from stoic.kernel.errors import missing_extra
from stoic.server.shapes import Json, Name, Serving

router = APIRouter(tags=["a2a"], default_response_class=Json)

_CARD = "/.well-known/agent-card.json"
_HOST = re.compile(r"([\w.-]+|\[[\da-fA-F:.]+\])(:\d+)?", re.ASCII)

_loaded: dict[str, Any] = {}


@router.get("/a2a/{agent}" + _CARD)
async def get_card(agent: Name, request: Request, supervisor: Serving) -> Json:
    """The agent's A2A card."""
    supervisor.fleet.agent(agent)
    url = f"{_origin(request)}{quote(request.scope['path'].removesuffix(_CARD))}"
    return Json((await _module("handler")).card_of(supervisor.fleet, agent, url))


@router.post("/a2a/{agent}")
async def call(agent: Name, request: Request, supervisor: Serving) -> Response:
    """A2A's JSON-RPC methods, in version 1.0 or 0.3."""
    supervisor.fleet.agent(agent)
    response: Response = await (await _module("handler")).handle(supervisor, agent, request)
    return response


def _origin(request: Request) -> str:
    """As the client wrote it, before any proxy.

    These headers need no trusted sender here: the card goes only to whoever sent them, and is not cached.
    """
    nearest_client = request.headers.get("forwarded", "").split(",")[0]
    forwarded = {key.lower(): value for key, value in re.findall(r'(\w+)="?([^";]*)', nearest_client)}
    scheme, host = (
        (request.headers.get(f"x-forwarded-{key}") or forwarded.get(key, "")).split(",")[0].strip()
        for key in ("proto", "host")
    )
    scheme = "https" if scheme.lower() == "https" else request.url.scheme
    return f"{scheme}://{host if _HOST.fullmatch(host) else request.url.netloc}"


async def _module(name: str) -> Any:
    if name not in _loaded:
        if not find_spec("a2a"):
            raise missing_extra("server", "A2A")
        # Always by way of one module, since two threads that import the SDK's cycles can deadlock.
        await asyncio.to_thread(import_module, f"{__name__}.handler")
        _loaded[name] = import_module(f"{__name__}.{name}")
    return _loaded[name]
