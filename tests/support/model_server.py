"""A scripted model on loopback, in all four wire formats. It refuses malformed requests."""

import asyncio
import json
import threading
from collections import deque
from dataclasses import dataclass, field
from itertools import count

from aiohttp import web

from tests.support import wires

WIRES = {
    "/v1/chat/completions": "chat",
    "/v1/responses": "responses",
    "/v1/messages": "anthropic",
    "/api/chat": "ollama",
}


@dataclass
class Raw:
    """A response byte for byte. After its chunks it ends, or as `then` says: "cut" or "stall"."""

    chunks: list | str | bytes
    status: int = 200
    headers: dict = field(default_factory=dict)
    then: str = "end"


def sse(*events, then="end"):
    lines = [f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n" for event in events]
    return Raw(lines, headers={"content-type": "text/event-stream"}, then=then)


def failure(status, message, headers=None, **fields):
    return Raw(json.dumps({"error": {"message": message, **fields}}), status, headers or {})


class ModelServer:
    """A line of the script is text, a `call`, a list of those, a `Raw`, or a function of the request's JSON.

    It serves from a thread of its own, so that blocking code and other processes can use it.
    """

    def __init__(self, *script, then=None, keep=True):
        self.script = deque(script)
        self.then = then
        self.shown = None
        """What Ollama's /api/show gives, if it is to answer."""
        self.requests, self.bodies, self.headers, self.malformed = [], [], [], []
        self._keep = keep
        self._ids = count(1)

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        assert self.malformed == []

    async def _start(self):
        app = web.Application(client_max_size=2**28)
        app.router.add_post("/{path:.*}", self._answer)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.01, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.root = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.url = f"{self.root}/v1"

    async def _answer(self, http):
        if http.path == "/api/show" and self.shown:
            return web.json_response(self.shown)
        if http.path not in WIRES:
            return web.json_response({"error": "no such route"}, status=404)
        wire, body = WIRES[http.path], await http.read()
        request = json.loads(body)
        if self._keep:
            self.requests.append(request)
            self.bodies.append(body)
            self.headers.append(http.headers)
        if problem := wires.malformed(wire, request):
            self.malformed.append(problem)
            return await self._send(http, failure(400, problem))
        line = self.script.popleft() if self.script else self.then
        if callable(line):
            line = line(request)
            line = await line if asyncio.iscoroutine(line) else line
        if line is None:
            line = failure(400, "The script has run out.")
        if not isinstance(line, Raw):
            parts = line if isinstance(line, list) else [line]
            text = "".join(part for part in parts if isinstance(part, str))
            calls = [(f"w{next(self._ids)}", part) for part in parts if not isinstance(part, str)]
            line = self._encode(wire, request["stream"], text, calls, len(body) // 4)
        return await self._send(http, line)

    def _encode(self, wire, stream, text, calls, tokens):
        payloads = getattr(wires, wire)(stream, text, calls, tokens)
        if wire == "ollama" or not stream:
            return Raw([json.dumps(payload) + "\n" for payload in payloads])
        return sse(*payloads)

    async def _send(self, http, raw):
        response = web.StreamResponse(status=raw.status, headers=raw.headers)
        await response.prepare(http)
        for chunk in raw.chunks if isinstance(raw.chunks, list) else [raw.chunks]:
            await response.write(chunk.encode() if isinstance(chunk, str) else chunk)
        if raw.then == "stall":
            await asyncio.Event().wait()
        if raw.then == "cut":
            await asyncio.sleep(0.05)
            http.transport.close()
        return response
