"""An open WebSocket, read in the background so that `recv` never waits."""

import asyncio
from collections import deque
from contextlib import suppress
from sys import getsizeof
from typing import TYPE_CHECKING

from stoic.tools.tool import ToolError
from stoic.tools.web.credentials import Scrubber
from stoic.tools.web.messages import as_bytes

if TYPE_CHECKING:
    from aiohttp import ClientSession, ClientWebSocketResponse

_MOST_UNREAD = 8 * 1024 * 1024
_SECONDS_TO_CLOSE = 1
_TOO_BIG = 1009


class Socket:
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
        """The next message, or None if none has come. Raises once the socket is closed and drained."""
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
