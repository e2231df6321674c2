"""Opens the SDK's transports, with what they lack: a keeper, the server's last words, and HTTP's verdict."""

import asyncio
import os
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from typing import Any
from urllib.parse import urlsplit

import httpx2
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import MCP_SESSION_ID, streamable_http_client

from stoic.tools.mcp.launching import LastWords, kept_command
from stoic.tools.mcp.targets import Address, Program

_LARGEST_EVENT = 256 * 2**20

answers: ContextVar[list[httpx2.Response]] = ContextVar("answers")
"""The responses to this task's POSTs. The SDK's errors do not give their status."""


@asynccontextmanager
async def stdio(program: Program, last_words: LastWords, on_exit: Callable[[], None]) -> AsyncIterator[Any]:
    words = kept_command(program)
    parameters = StdioServerParameters(command=words[0], args=words[1:], env=program.env, cwd=program.cwd)
    loop, (reading, writing) = asyncio.get_running_loop(), os.pipe()
    drained = asyncio.Event()

    def drain() -> None:
        with open(reading, encoding="utf-8", errors="replace") as errors:
            while line := errors.readline(65_536):
                last_words.add(line)
        loop.call_soon_threadsafe(drained.set)
        if os.name == "posix":  # The keeper holds the pipe for as long as the server lives.
            loop.call_soon_threadsafe(on_exit)

    threading.Thread(target=drain, name="stoic-mcp-stderr", daemon=True).start()
    try:
        with open(writing, "w") as errors:
            async with stdio_client(parameters, errors) as streams:
                errors.close()
                yield streams
    finally:
        with suppress(TimeoutError):
            await asyncio.wait_for(drained.wait(), 0.5)


@asynccontextmanager
async def http(address: Address, connect_timeout: float) -> AsyncIterator[Any]:
    async def note(response: httpx2.Response) -> None:
        if response.request.method == "POST" and not response.is_redirect:
            answers.get([]).append(response)

    is_local = urlsplit(address.url).hostname in ("localhost", "127.0.0.1", "::1")
    async with (
        httpx2.AsyncClient(
            headers=address.headers,
            timeout=httpx2.Timeout(None, connect=connect_timeout),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=20),
            event_hooks={"response": [note]},
            mounts={"all://" + urlsplit(address.url).netloc.rpartition("@")[2]: None} if is_local else None,
        ) as client,
        streamable_http_client(
            address.url,
            http_client=client,
            max_sse_event_size=_LARGEST_EVENT,
            keep_open_on_network_error=True,
        ) as streams,
    ):
        yield streams


def is_session_unknown(responses: list[httpx2.Response]) -> bool:
    """The protocol asks for 404, but the reference servers answer 400."""
    return any(
        first.status_code in (400, 404) and MCP_SESSION_ID in first.request.headers for first in responses[:1]
    )


def was_never_sent(error: BaseException, responses: list[httpx2.Response]) -> bool:
    return not responses and isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout)


def with_status(said: str, responses: list[httpx2.Response]) -> str:
    """`said` is the SDK's error, which it makes up if a refusal holds none in JSON."""
    if not responses or responses[-1].is_success:
        return said
    status = responses[-1].status_code
    fix = {
        401: " Check the credentials in its headers.",
        403: " Check the credentials in its headers.",
        404: " Check the URL's path, which often ends in /mcp.",
        405: " Check that the URL is for streamable HTTP, not the older SSE transport.",
    }
    is_json = responses[-1].headers.get("content-type", "").startswith("application/json")
    return f"It answered HTTP {status}.{f' {said}' if is_json else ''}{fix.get(status, '')}"
