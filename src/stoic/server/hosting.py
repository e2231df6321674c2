"""Runs the app with uvicorn, and drains it when it is told to stop."""

import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import uvicorn
from fastapi import FastAPI

from stoic.kernel.errors import UsageError


class _Server(uvicorn.Server):
    on_started: Callable[[], None]

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            self.on_started()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn waits for open streams before it ends the app's lifespan, and they end only with the drain.
        await self.config.app.state.supervisor.drain()  # type: ignore[union-attr]
        await super().shutdown(sockets)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        with super().capture_signals():
            yield
            self._captured_signals.clear()  # A drain that has ended well exits with 0.


async def host(app: FastAPI, address: str, port: int, announce: Callable[[str], None]) -> None:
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
        server = _Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3, ws="none"))
        server.on_started = lambda: announce(url)
        await server.serve([listener])
