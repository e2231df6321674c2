"""These are the A2A routes. The SDK is slow to import, so the first request loads it on a thread."""

import asyncio
import re
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Request, Response

from stoic.kernel.errors import missing_extra
from stoic.server.backend import Serving
from stoic.server.middleware import has_more_values
from stoic.server.shapes import Json, Name

router = APIRouter(tags=["a2a"], default_response_class=Json)

_MOST_VALUES = 10_000  # The SDK reads each one slowly, and on the event loop.
_CARD = "/.well-known/agent-card.json"
_HOST = re.compile(r"([\w.-]+|\[[\da-fA-F:.]+\])(:\d+)?", re.ASCII)

_loaded: ModuleType | None = None


@router.get("/a2a/{agent}" + _CARD)
async def get_card(agent: Name, request: Request, backend: Serving) -> Json:
    """Give the agent's A2A card."""
    backend.fleet.agent(agent)
    url = f"{_origin(request)}{quote(request.scope['path'].removesuffix(_CARD))}"
    return Json((await _handler()).card_of(backend.fleet, agent, url))


@router.post("/a2a/{agent}")
async def call(agent: Name, request: Request, backend: Serving) -> Response:
    """Call one of A2A's JSON-RPC methods, in version 1.0 or 0.3."""
    backend.fleet.agent(agent)
    if has_more_values(await request.body(), _MOST_VALUES):
        raise HTTPException(
            413, f"An A2A request holds at most {_MOST_VALUES:,} JSON values. Send more as text."
        )
    response: Response = await (await _handler()).handle(backend, agent, request)
    return response


def _origin(request: Request) -> str:
    """Give the scheme and host as the client wrote them, before any proxy.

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


async def _handler() -> ModuleType:
    global _loaded
    if not _loaded:
        if not find_spec("a2a"):
            raise missing_extra("server", "A2A")
        _loaded = await asyncio.to_thread(import_module, f"{__name__}.handler")
    return _loaded
