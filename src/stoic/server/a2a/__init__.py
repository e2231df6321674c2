"""The A2A routes. The SDK is slow to import, so the first request loads it, on another thread."""

import asyncio
from importlib import import_module
from importlib.util import find_spec
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Request, Response

from stoic.kernel.errors import missing_extra
from stoic.server.shapes import Json, Name, Serving

router = APIRouter(tags=["a2a"], default_response_class=Json)

_CARD = "/.well-known/agent-card.json"

_loaded: dict[str, Any] = {}


@router.get("/a2a/{agent}" + _CARD)
async def get_card(agent: Name, request: Request, supervisor: Serving) -> Json:
    """The agent's A2A card."""
    supervisor.fleet.agent(agent)
    url = f"{request.url.scheme}://{request.url.netloc}{quote(request.scope['path'].removesuffix(_CARD))}"
    return Json((await _module("cards")).card_of(supervisor.fleet, agent, url))


@router.post("/a2a/{agent}")
async def call(agent: Name, request: Request, supervisor: Serving) -> Response:
    """A2A's JSON-RPC methods, in version 1.0 or 0.3."""
    supervisor.fleet.agent(agent)
    response: Response = await (await _module("handling")).handle(supervisor, agent, request)
    return response


async def _module(name: str) -> Any:
    if name not in _loaded:
        if not find_spec("a2a"):
            raise missing_extra("server", "A2A")
        # Always by way of one module, since two threads that import the SDK's cycles can deadlock.
        await asyncio.to_thread(import_module, f"{__name__}.handling")
        _loaded[name] = import_module(f"{__name__}.{name}")
    return _loaded[name]
