"""The three ways to reach a server: a program's pipes, streamable HTTP, and the older HTTP with SSE."""

import asyncio
import os
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from typing import Any, Self

import httpx2
from mcp.client.sse import sse_client
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import JSONRPCError

from stoic._util.secrets import redact_all
from stoic.tools.mcp.targets import LastWords, Program, ServerUrl, launching
from stoic.tools.mcp.tokens import UNPROXIED, auth_for

_LARGEST_EVENT = 256 * 2**20

OnPost = Callable[[httpx2.Response], None]


class _Redacting:
    """Takes secrets out of a server's errors as they are read, since the SDK puts those in its spans."""

    def __init__(self, messages: Any) -> None:
        self._messages = messages

    def __getattr__(self, name: str) -> Any:
        return getattr(self._messages, name)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._messages.aclose()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Any:
        item = await anext(self._messages)
        if isinstance(message := getattr(item, "message", None), JSONRPCError):
            message.error.message, message.error.data = redact_all(
                [message.error.message, message.error.data]
            )
        return item


@asynccontextmanager
async def redacting(transport: AbstractAsyncContextManager[Any]) -> AsyncIterator[Any]:
    """Open a transport, with secrets kept out of the errors that come from it."""
    async with transport as (reading, writing):
        yield _Redacting(reading), writing


@asynccontextmanager
async def stdio(program: Program, last_words: LastWords, on_exit: Callable[[], None]) -> AsyncIterator[Any]:
    """Start a program, and collect its standard error."""
    async with launching(program, last_words) as (words, env):
        parameters = StdioServerParameters(command=words[0], args=words[1:], env=env, cwd=program.cwd)
        async with _pipes(parameters, last_words, on_exit) as streams:
            yield streams


@asynccontextmanager
async def _pipes(
    parameters: StdioServerParameters, last_words: LastWords, on_exit: Callable[[], None]
) -> AsyncIterator[Any]:
    loop, (reading, writing) = asyncio.get_running_loop(), os.pipe()
    drained = asyncio.Event()

    def drain() -> None:
        with open(reading, encoding="utf-8", errors="replace") as errors:
            while line := errors.readline(65_536):
                last_words.add(line)
        loop.call_soon_threadsafe(drained.set)
        if os.name == "posix":  # The keeper, or bubblewrap, holds the pipe for as long as the server lives.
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


class _HttpClient(httpx2.AsyncClient):
    """Shows the last response to each POST, since the SDK's errors do not give its status."""

    def __init__(self, server: ServerUrl, connect_timeout: float, on_post: OnPost) -> None:
        super().__init__(
            headers=server.headers,
            auth=auth_for(server) if server.auth else None,
            timeout=httpx2.Timeout(None, connect=connect_timeout),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=20),
            mounts=UNPROXIED,
        )
        self._on_post = on_post

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        response = await super().send(request, **options)
        if request.method == "POST" and not response.is_redirect:
            self._on_post(response)
        return response


@asynccontextmanager
async def streamable_http(server: ServerUrl, connect_timeout: float, on_post: OnPost) -> AsyncIterator[Any]:
    """Open streamable HTTP, on which one request can break and leave the others."""
    async with (
        _HttpClient(server, connect_timeout, on_post) as client,
        streamable_http_client(
            server.url, http_client=client, max_sse_event_size=_LARGEST_EVENT, keep_open_on_network_error=True
        ) as streams,
    ):
        yield streams


@asynccontextmanager
async def sse(server: ServerUrl, connect_timeout: float, on_post: OnPost) -> AsyncIterator[Any]:
    """Open the transport of protocol 2024-11-05, on which all answers come down one stream."""

    def make_client(*_: Any, **__: Any) -> httpx2.AsyncClient:
        return _HttpClient(server, connect_timeout, on_post)

    opening = sse_client(server.url, httpx_client_factory=make_client, max_sse_event_size=_LARGEST_EVENT)
    async with opening as streams:
        yield streams
