"""Puts the routes and the dashboard together, turns errors into responses, and runs the app."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException

from stoic.config.access import Access
from stoic.kernel.errors import (
    Blocked,
    NotPending,
    SessionBusy,
    SessionNotFound,
    StoicError,
    StoreError,
    UsageError,
)
from stoic.runtime.deps import DepsFailed
from stoic.runtime.quotas import BudgetSpent, OverQuota
from stoic.server import a2a, agents, completions, memories, metrics, overview, schedules, sessions, shapes
from stoic.server.backend import admit
from stoic.server.chat import ag_ui, ai_sdk
from stoic.server.disclosure import word_error
from stoic.server.middleware import PRINCIPAL, Guard, HideSlashes, allow_origins, refusal, refusal_of
from stoic.server.principal import Authenticate, Forbidden
from stoic.server.shapes import refuse_unknown_queries
from stoic.server.signin import SignIn
from stoic.service.dispatch import QueueFull
from stoic.service.fleet import UnknownAgent
from stoic.service.health import Health
from stoic.service.supervisor import Supervisor
from stoic.storage.overview import Overview

_REFUSALS: list[tuple[type[Exception], int, str]] = [
    (SessionNotFound, 404, "not_found"),
    (UnknownAgent, 404, "not_found"),
    (SessionBusy, 409, "busy"),
    (NotPending, 409, "not_pending"),
    (QueueFull, 429, "queue_full"),
    (BudgetSpent, 429, "budget_spent"),
    (OverQuota, 429, "rate_limited"),
    (DepsFailed, 502, "agent_failed"),
    (Forbidden, 403, "forbidden"),
    (Blocked, 400, "blocked"),
    (UsageError, 400, "invalid_request"),
    (StoreError, 503, "store_failed"),
    (StoicError, 502, "agent_failed"),
]
_INDEX_SECONDS = 10
_dashboard = APIRouter(include_in_schema=False)

# Not from `mimetypes`, which on Windows may call a script plain text. A browser would refuse to run it.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FILES = {path.name: path for path in Path(__file__).with_name("static").iterdir() if path.suffix in _TYPES}


class _DescribedApp(FastAPI):
    def openapi(self) -> dict[str, Any]:
        described = super().openapi()
        described["components"]["schemas"] |= shapes.schemas()
        return described


def build_app(
    supervisor: Supervisor, token: str, access: Access, authenticate: Authenticate | None
) -> FastAPI:
    """Make the app. It starts the supervisor with its lifespan or its first request, and closes it."""
    sign_in = SignIn(supervisor.store, token, access, authenticate)
    scrubber = memories.Scrubber()
    running, starting, is_started = AsyncExitStack(), asyncio.Lock(), False

    async def ensure_started() -> None:
        nonlocal is_started
        async with starting:
            if not is_started:
                if app.state.metrics:
                    running.enter_context(app.state.metrics.counting())
                await running.enter_async_context(supervisor)
                running.push_async_callback(scrubber.catch_up)
                hour = memories.SCRUB_SECONDS
                supervisor.scheduler.repeat("deleted text", scrubber.catch_up, every=hour, delay=hour)
                index = Overview(supervisor.store).index_logs
                supervisor.scheduler.repeat(
                    "logs to index", index, every=_INDEX_SECONDS, delay=_INDEX_SECONDS
                )
                is_started = True

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with running:
            await ensure_started()
            yield

    app = _DescribedApp(
        title="Stoic", version=version("stoic"), lifespan=lifespan, docs_url=None, redoc_url=None
    )
    app.state.supervisor, app.state.health = supervisor, Health(supervisor)
    app.state.scrubber = scrubber
    app.state.metrics = metrics.Scraped() if supervisor.fleet.capacity.metrics else None
    app.add_middleware(HideSlashes)
    app.add_middleware(
        Guard,
        sign_in=sign_in,
        ensure_started=ensure_started,
        worker=supervisor.worker,
        body_mb=supervisor.fleet.capacity.body_mb,
    )
    if access.origins:
        allow_origins(app, access.origins)
    app.add_api_route("/v1/health", _health, tags=["health"])
    # The bearer is only described here. The guard checks it.
    described = [Depends(HTTPBearer(auto_error=False)), Depends(admit)]
    refusals = shapes.gives(shapes.ErrorReply, "4XX")
    for module in (agents, overview, sessions, schedules, memories, metrics, completions, a2a, ag_ui, ai_sdk):
        # Clients of other protocols add queries of their own.
        strict = [] if module in (completions, a2a, ag_ui, ai_sdk) else [Depends(refuse_unknown_queries)]
        app.include_router(module.router, prefix="/v1", dependencies=described + strict, responses=refusals)
    app.include_router(_dashboard)
    for error in (StoicError, RequestValidationError, HTTPException):
        app.add_exception_handler(error, _refuse)
    return app


async def _health(request: Request) -> JSONResponse:
    """Answer 200 while the server can read its store and is not stopping. It needs no token."""
    status = await request.app.state.health.status()
    return JSONResponse({"status": status}, 200 if status in ("ok", "degraded") else 503)


async def _refuse(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return refusal_of(error)
    if isinstance(error, RequestValidationError):
        if isinstance(error.body, bytes):
            return refusal(422, "invalid_request", "Send JSON, with 'Content-Type: application/json'.")
        problems = (f"{'.'.join(map(str, each['loc'])):.200}: {each['msg']}" for each in error.errors()[:10])
        return refusal(422, "invalid_request", "; ".join(problems))
    (supervisor := request.app.state.supervisor).worker.note_failure(error)
    status, kind = next((status, kind) for cause, status, kind in _REFUSALS if isinstance(error, cause))
    message = word_error(error, request.scope[PRINCIPAL], supervisor.store)
    wait = error.retry_after if isinstance(error, OverQuota) else 1
    return refusal(status, kind, message, {"retry-after": str(wait)} if status == 429 else None)


@_dashboard.get("/")
async def page() -> FileResponse:
    """Serve the dashboard. Its files hold no data, so they need no token."""
    return await file("index.html")


@_dashboard.get("/static/{name}")
async def file(name: str) -> FileResponse:
    if name not in _FILES:
        raise HTTPException(404, "The dashboard has no such file.")
    return FileResponse(_FILES[name], media_type=_TYPES[_FILES[name].suffix])


class DrainingServer(uvicorn.Server):
    """This uvicorn server says when it listens, and drains the supervisor before it stops."""

    on_started: Callable[[], None]

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            self.on_started()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn waits for open streams before it ends the app's lifespan, and they end only with the drain.
        await self.config.app.state.supervisor.drain()  # type: ignore[union-attr]
        # A client that has stopped reading would keep its connection until uvicorn gave up with errors.
        patience = (self.config.timeout_graceful_shutdown or 3) * 2 / 3
        hang_up = asyncio.get_running_loop().call_later(patience, self._hang_up)
        try:
            await super().shutdown(sockets)
        finally:
            hang_up.cancel()

    def _hang_up(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        for task in self.server_state.tasks:
            task.cancel()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        with super().capture_signals():
            yield
            self._captured_signals.clear()  # A drain that has ended well exits with 0.


async def host(app: FastAPI, address: str, port: int, announce: Callable[[str], None]) -> None:
    """Serve the app until a signal stops it. `announce` is given the URL once it listens."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        listener = socket.create_server((address, port), family=family, backlog=4096)
    except OSError as error:
        raise UsageError(
            f"Cannot listen on {address}, port {port}: {error.strerror}. Choose another with --port."
        ) from None
    with listener:
        await app.state.supervisor.start()  # Here a failure gives one message, and no traceback.
        url = f"http://{f'[{address}]' if ':' in address else address}:{listener.getsockname()[1]}"
        server = DrainingServer(
            uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3, ws="none")
        )
        server.on_started = lambda: announce(url)
        await server.serve([listener])
