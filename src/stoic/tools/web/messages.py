"""Requests and responses go through the broker, and so do the messages of a `Socket`."""

import asyncio
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field, replace
from sys import getsizeof
from typing import TYPE_CHECKING

from stoic.tools.tool import ToolError
from stoic.tools.web.allowlist import Scrubber, folded, origin

if TYPE_CHECKING:
    from aiohttp import ClientSession, ClientWebSocketResponse
    from yarl import URL

MOST_BYTES = 2 * 1024 * 1024
"""No body, reply or WebSocket message may be larger."""

_FOR_ANY_ORIGIN = ("accept", "accept-language", "content-type", "user-agent")

_MOST_UNREAD = 8 * 1024 * 1024
_SECONDS_TO_CLOSE = 1
_TOO_BIG = 1009


@dataclass(frozen=True)
class Response:
    """This is a server's reply, with the endpoints' credentials hidden."""

    status: int
    headers: dict[str, str]
    """Names are in lower case, and the values of a repeated one are joined with commas."""
    body: str
    url: str
    """The last redirect led here."""


@dataclass(frozen=True)
class WebRequest:
    method: str
    url: "URL"
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    body: bytes = b""

    def redirected(self, status: int, url: "URL") -> "WebRequest":
        """Return the request that follows a redirect, without what the new URL must not get."""
        headers = self.headers
        if origin(url) != origin(self.url):
            headers = {name: value for name, value in headers.items() if folded(name) in _FOR_ANY_ORIGIN}
        if (status == 303 and self.method != "HEAD") or (status in (301, 302) and self.method == "POST"):
            kept = {name: value for name, value in headers.items() if not folded(name).startswith("content-")}
            return WebRequest("GET", url, kept)
        return replace(self, url=url, headers=headers)


class Redirect(Exception):
    """This hands a redirect back to the broker, which checks it like a new request."""

    def __init__(self, status: int, location: str) -> None:
        self.status, self.location = status, location


def as_bytes(what: str, content: str | bytes) -> bytes:
    """Encode a body or a message, or raise `ToolError` if it is too large or cannot be sent."""
    if not isinstance(content, str | bytes):
        raise ToolError(f"The {what} must be text or bytes, not {type(content).__name__}.")
    try:
        data = content.encode() if isinstance(content, str) else content
    except UnicodeEncodeError:
        raise ToolError(f"The {what} holds a lone surrogate, which UTF-8 cannot carry.") from None
    if len(data) > MOST_BYTES:
        raise ToolError(f"The {what} is over the limit of 2 MB.")
    return data


class Socket:
    """This is an open WebSocket, which is read in the background so that `recv` never waits."""

    def __init__(
        self, session: "ClientSession", wire: "ClientWebSocketResponse", scrub: Scrubber, timeout: float
    ) -> None:
        self._session, self._wire, self._scrub, self._timeout = session, wire, scrub, timeout
        self._unread: deque[str | bytes] = deque()
        self._size = 0
        self._why_closed: str | None = None
        self._reader = asyncio.create_task(self._read())

    async def send(self, message: str | bytes) -> None:
        self._check_open()
        data = as_bytes("message", message)
        try:
            async with asyncio.timeout(self._timeout):
                await (
                    self._wire.send_str(message) if isinstance(message, str) else self._wire.send_bytes(data)
                )
        except TimeoutError:
            await self._end(f"the server took no message for {self._timeout:g} seconds")
        except OSError:
            await self._end("the connection was lost")
        else:
            return
        self._check_open()

    def recv(self) -> str | bytes | None:
        """Return the next message, or None if none has come. Raise once it is closed and drained."""
        if not self._unread:
            self._check_open()
            return None
        message = self._unread.popleft()
        self._size -= getsizeof(message)
        return message

    async def close(self) -> None:
        await self._end("close was called")
        await asyncio.wait([self._reader])

    def _check_open(self) -> None:
        if self._why_closed:
            raise ToolError(f"The WebSocket is closed: {self._why_closed}.")

    async def _read(self) -> None:
        why = "the connection was lost"
        try:
            with suppress(OSError):
                why = await self._fill() or why
        finally:
            await self._end(why)

    async def _fill(self) -> str | None:
        """Buffer messages until there is a reason to stop, and give it."""
        from aiohttp import WSMsgType

        while True:
            frame = await self._wire.receive()
            kind, data = frame.type, frame.data
            if kind is WSMsgType.CLOSE:
                return f"the server closed it with code {data}"
            if kind is WSMsgType.ERROR:
                is_too_big = getattr(data, "code", None) == _TOO_BIG
                return "a message was " + ("over the limit of 2 MB" if is_too_big else "malformed")
            if kind not in (WSMsgType.TEXT, WSMsgType.BINARY):
                return None
            message = self._scrub.text(data) if isinstance(data, str) else self._scrub.data(data)
            # By memory and not by length, so that empty messages count too.
            if self._unread and self._size + getsizeof(message) > _MOST_UNREAD:
                return "over 8 MB of messages were left unread"
            self._size += getsizeof(message)
            self._unread.append(message)

    async def _end(self, why: str) -> None:
        self._why_closed = self._why_closed or why
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_SECONDS_TO_CLOSE):
                    await self._wire.close()
        finally:
            await self._session.close()
