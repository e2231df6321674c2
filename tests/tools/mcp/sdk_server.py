"""A server on the Python SDK, which speaks the newest protocol. With a port: HTTP, behind a token."""

import os
import sys
from pathlib import Path
from typing import Annotated

import uvicorn
from mcp.server import MCPServer
from mcp.server.mcpserver import Context, Elicit, ListRoots, Resolve
from mcp.shared.exceptions import MCPError
from mcp.types import MISSING_REQUIRED_CLIENT_CAPABILITY, ListRootsResult
from pydantic import BaseModel
from starlette.responses import Response

server = MCPServer("calc")


@server.tool()
def add(x: int, y: int) -> int:
    return x + y


@server.tool()
def big(size: int) -> str:
    if size < 0:
        raise MCPError(MISSING_REQUIRED_CLIENT_CAPABILITY, "This needs elicitation.")
    return "x" * size


@server.tool()
async def grow(ctx: Context) -> str:
    server.add_tool(lambda: "new", name="grown")
    await ctx.notify_tools_changed()
    return "Grew."


@server.tool()
def crash(path: str) -> str:
    with Path(path).open("a") as file:
        file.write("ran\n")
    os._exit(1)


class Seats(BaseModel):
    seats: int


def ask() -> Elicit[Seats]:
    return Elicit("How many?", Seats)


def roots() -> ListRoots:
    return ListRoots()


@server.tool()
def book(form: Annotated[Seats, Resolve(ask)], listed: Annotated[ListRootsResult, Resolve(roots)]) -> str:
    return f"{form.seats} in {listed.roots[0].name}"


async def guarded(scope, receive, send):
    if scope["type"] == "http" and (b"authorization", b"Bearer the-right-token") not in scope["headers"]:
        return await Response(status_code=401)(scope, receive, send)
    return await app(scope, receive, send)


if len(sys.argv) > 1:
    app = server.streamable_http_app()
    uvicorn.run(guarded, host="127.0.0.1", port=int(sys.argv[1]), log_level="error")
else:
    server.run()
