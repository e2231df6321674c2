"""An agent reaches a run's tools through this MCP server, which is on loopback and has a token of its own.

It answers four methods and keeps no state, so it does without the MCP SDK, which is slow to import.
"""

import asyncio
import secrets
import sys
from base64 import b64encode
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from acp.schema import EnvVariable, HttpHeader, HttpMcpServer, McpServerStdio
from aiohttp import web
from msgspec import DecodeError, json

from stoic._util.wording import unknown
from stoic.acp.connection import BRIDGE, AgentConnection, Json, bare_python
from stoic.kernel.documents import enclosed, text_in
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import Audio, Document, File, Message, parts_of
from stoic.tools import Tool

_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
_LARGEST_REQUEST = 32 * 2**20
_KEEPALIVE_SECONDS = 20
_TOO_LATE = Message("tool", "This call did not finish, because the task is over. Stop now.", is_error=True)


class ToolProxy:
    """This serves `tools` to one session, and hands each call to `call`."""

    def __init__(
        self, tools: Mapping[str, Tool], call: Callable[[Tool, Json], Awaitable[Message | None]]
    ) -> None:
        self.tools, self._call = dict(tools), call
        self.name = f"stoic{secrets.token_hex(6)}"
        self._authorization = f"Bearer {secrets.token_hex(32)}"
        self.was_reached = False
        self._runner: web.AppRunner | None = None
        self._take_back: Callable[[], None] = lambda: None

    async def start(self, connection: AgentConnection) -> list[Any]:
        """Start to listen, and give the MCP servers that the session should be opened with."""
        if not self.tools:
            return []
        app = web.Application(client_max_size=_LARGEST_REQUEST)
        app.router.add_post("/mcp", self._serve)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        port = self._runner.addresses[0][1]
        python, ports = sys.executable, [port]
        if (lent := connection.lent_ports) is not None:  # An isolated agent has a loopback of its own.
            from stoic.tools.isolation.listener import PORT

            lent.add(port)
            self._take_back = partial(lent.discard, port)
            python, ports = str(bare_python()), [port, PORT]
        elif connection.supports("mcp", "http"):
            headers = [HttpHeader(name="Authorization", value=self._authorization)]
            url = f"http://127.0.0.1:{port}/mcp"
            return [HttpMcpServer(type="http", name=self.name, url=url, headers=headers)]
        # The token is not among the arguments, which every user of the machine can read.
        env = [EnvVariable(name="STOIC_PASS", value=self._authorization)]
        arguments = ["-I", "-S", *map(str, (BRIDGE, *ports))]
        return [McpServerStdio(name=self.name, command=python, args=arguments, env=env)]

    async def aclose(self) -> None:
        self._take_back()  # First, since another program may be given the port next.
        if self._runner:
            await self._runner.cleanup()

    async def _serve(self, request: web.Request) -> web.StreamResponse:
        given = request.headers.get("Authorization", "")
        if not (given.isascii() and secrets.compare_digest(given, self._authorization)):
            return web.Response(status=403)
        self.was_reached = True
        try:
            message = json.decode(await request.read(), type=Json)
        except (DecodeError, RecursionError, UnicodeError) as error:
            return web.json_response({"jsonrpc": "2.0", "id": None} | _error(-32700, str(error)), status=400)
        if "id" not in message or "method" not in message:
            return web.Response(status=202)
        work = asyncio.create_task(self._answer(message))
        response = web.StreamResponse(headers={"Content-Type": "application/json"})
        with suppress(ConnectionError):
            await response.prepare(request)
            # A call may wait long for a person, and clients give up on silence. JSON may start with spaces.
            while not (await asyncio.wait([work], timeout=_KEEPALIVE_SECONDS))[0]:
                await response.write(b" ")
            await response.write(json.encode({"jsonrpc": "2.0", "id": message["id"]} | work.result()))
        return response

    async def _answer(self, message: Json) -> Json:
        match message["method"], message.get("params") or {}:
            case "initialize", {"protocolVersion": asked}:
                result: Json = {
                    "protocolVersion": asked if asked in _VERSIONS else _VERSIONS[0],
                    "capabilities": {"tools": {}},
                    "serverInfo": {"name": self.name, "version": "1"},
                }
            case "ping", _:
                result = {}
            case "tools/list", _:
                result = {"tools": [_listed(tool) for tool in self.tools.values()]}
            case "tools/call", {"name": str(name), **rest}:
                if name not in self.tools:
                    return _error(-32602, unknown("tool", name, self.tools))
                if not isinstance(arguments := rest.get("arguments") or {}, dict):
                    return _error(-32602, "The arguments of a call are a JSON object.")
                outcome = await self._call(self.tools[name], arguments) or _TOO_LATE
                blocks = [await _block(part) for part in parts_of(outcome.content)]
                result = {"content": blocks, "isError": outcome.is_error}
            case "initialize" | "tools/call", _:
                return _error(-32602, "A parameter is missing.")
            case _:
                return _error(-32601, "Method not found.")
        return {"result": result}


def _listed(tool: Tool) -> Json:
    return {"name": tool.name, "description": tool.spec.description, "inputSchema": tool.spec.parameters}


async def _block(part: str | File) -> Json:
    if isinstance(part, Document):
        try:
            part = enclosed(part, await asyncio.to_thread(text_in, part))
        except UsageError as error:
            part = f"A document is left out here, so you have not seen it. {error}"
    if isinstance(part, File) and part.data:
        kind = "audio" if isinstance(part, Audio) else "image"
        return {"type": kind, "data": b64encode(part.data).decode(), "mimeType": part.media_type}
    return {"type": "text", "text": part if isinstance(part, str) else f"(An image, at {part.url})"}


def _error(code: int, message: str) -> Json:
    return {"error": {"code": code, "message": message}}
