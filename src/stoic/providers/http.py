"""Sends one try of one request, and hands over the JSON payloads of the response.

Each event loop has one pool of connections, which all providers share and nobody has to close.
This module loads aiohttp, so it is imported on first use.
"""

import asyncio
import atexit
import json as lenient_json
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from io import BytesIO
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass
from weakref import WeakSet

import aiohttp
from msgspec import DecodeError, json
from yarl import URL

from stoic._util.certificates import system_certificates
from stoic._util.wording import describe, shorten
from stoic.providers.auth import Credentials
from stoic.providers.failures import UNREADABLE, Failure, refused
from stoic.providers.framing import Framer, JsonFramer

Take = Callable[[Any], bool]
"""Takes a payload, and says whether it held anything. A keep-alive does not."""

_TIMEOUT = aiohttp.ClientTimeout(sock_connect=15)
_SLACK = 0.01
_LARGEST_REPLY = 256 * 2**20
_LARGEST_ERROR = 2**20
# asyncio allocates this much for each read. At its default of 256 kB, glibc maps and unmaps every block.
_READ_SIZE = 2**16
_END = b"[DONE]"
_STREAM_TYPES = ("event-stream", "eventstream")

_decode = json.Decoder().decode


class Exchange(NamedTuple):
    """An exchange is a request and its response, without the host, the query or any header."""

    path: str
    request: bytes
    status: int
    content_type: str
    response: bytearray


recorded: ContextVar[list[Exchange] | None] = ContextVar("recorded", default=None)
"""While this holds a list, every exchange is added to it."""
_is_reused: ContextVar[bool] = ContextVar("is_reused", default=False)
"""This says whether the task's latest connection had served an earlier request."""


class ModelEndpoint:
    """Requests go to this address, with these credentials."""

    def __init__(
        self, base_url: str, credentials: Credentials, headers: dict[str, str], idle_timeout: float
    ) -> None:
        self._base_url, _, self._query = str(URL(base_url)).partition("?")
        self._credentials, self._headers, self._idle_seconds = credentials, headers, idle_timeout
        self._proxy = _proxy_for(base_url)

    async def post(self, path: str, body: bytes, take: Take, framer: Framer | None = None) -> bool:
        """Give each payload to `take`, and say whether the response marked its own end."""
        url = self._base_url.rstrip("/") + path
        url += f"{'&' if '?' in path else '?'}{self._query}" if self._query else ""
        try:
            return await self._post(url, body, take, framer or JsonFramer())
        except Failure as failure:
            # A token can be revoked, or expire sooner than it said.
            if failure.kind != "auth" or failure.status is None or not self._credentials.expire():
                raise
        return await self._post(url, body, take, framer or JsonFramer())

    async def _post(self, url: str, body: bytes, take: Take, framer: Framer) -> bool:
        signed = await self._credentials.headers(url, body)
        silence = _Silence(self._idle_seconds)
        try:
            with await _current_pool() as session:
                async with silence.limit:
                    try:
                        response = await self._send(url, body, signed, session)
                    except aiohttp.ClientConnectionError as error:
                        if not _was_stale(error):
                            raise
                    else:
                        return await _receive(response, url, body, take, framer, silence)
                    # The pool's other connections to this server may be as old.
                    async with _new_session() as fresh:
                        response = await self._send(url, body, signed, fresh)
                        return await _receive(response, url, body, take, framer, silence)
        except aiohttp.ClientConnectorCertificateError as error:
            raise Failure.of_certificate(error.certificate_error) from None
        except (aiohttp.ClientError, OSError) as error:
            if silence.limit.expired():
                raise Failure(f"it sent nothing for {self._idle_seconds:g} seconds", "connection") from None
            cause = error.os_error if isinstance(error, aiohttp.ClientConnectorError) else error
            raise Failure(describe(cause), "connection") from None

    def _send(
        self, url: str, body: bytes, signed: Mapping[str, str], session: aiohttp.ClientSession
    ) -> Awaitable[aiohttp.ClientResponse]:
        return session.post(
            URL(url, encoded=True),  # A signature covers the path as it is written.
            # A large one goes in pieces.
            data=aiohttp.BytesPayload(body) if len(body) < 2**20 else BytesIO(body),
            headers={"content-type": "application/json", **signed, **self._headers},
            proxy=self._proxy,
            timeout=_TIMEOUT,
            ssl=system_certificates() if url.startswith("https") else True,
            allow_redirects=False,  # A redirect could carry the key to another host.
        )


async def _receive(
    response: aiohttp.ClientResponse, url: str, body: bytes, take: Take, framer: Framer, silence: "_Silence"
) -> bool:
    """Read a reply or raise the server's refusal, and then let go of the connection."""
    async with response:
        kept = bytearray()
        if (exchanges := recorded.get()) is not None:
            exchanges.append(Exchange(urlsplit(url).path, body, response.status, response.content_type, kept))
        if response.status != 200:
            while len(kept) < _LARGEST_ERROR and (chunk := await response.content.readany()):
                kept += chunk
            raise refused(response.status, response.headers, bytes(kept))
        return await read(response, framer, take, silence.restart, None if exchanges is None else kept)


def _was_stale(error: aiohttp.ClientConnectionError) -> bool:
    """Say whether the server had closed a pooled connection, and sent nothing of a response on it."""
    if isinstance(error, aiohttp.ServerDisconnectedError):
        return _is_reused.get() and isinstance(error.message, str)  # Or it is the start of a response.
    return _is_reused.get() and isinstance(error, OSError) and not isinstance(error, TimeoutError)


async def read(
    response: aiohttp.ClientResponse,
    framer: Framer,
    take: Take,
    on_progress: Callable[[], None] = lambda: None,
    copy: bytearray | None = None,
) -> bool:
    """Read a response to its end, and say whether it marked that end itself."""
    ended, size, start, taken = False, 0, b"", 0
    while True:
        chunk = await response.content.readany()
        size, start = size + len(chunk), start or chunk[:_LARGEST_ERROR]
        if size > _LARGEST_REPLY:
            raise Failure(f"its reply is larger than {_LARGEST_REPLY >> 20} MB", "invalid_request")
        if copy is not None:
            copy += chunk
        has_moved = framer.is_document and not chunk.isspace()
        for payload in framer.feed(chunk) if chunk else framer.end():
            taken += 1
            if payload == _END:
                ended = True
            elif _take(payload, take):
                has_moved = True
        if not chunk:
            break
        if has_moved:
            on_progress()
    if not taken and start.strip() and not response.content_type.endswith(_STREAM_TYPES):
        text = shorten(start.decode(errors="replace"), 100)
        raise Failure(f"it answered with something other than a model's reply: {text}", "not_found")
    return ended or framer.is_document


def _take(payload: bytes, take: Take) -> bool:
    try:
        try:
            value = _decode(payload)
        except (DecodeError, UnicodeDecodeError):  # Servers cut characters in half, and write NaN.
            value = lenient_json.loads(payload.decode(errors="replace"), strict=False, parse_constant=str)
        return take(value)
    except UNREADABLE as error:
        text = shorten(payload.decode(errors="replace"), 200)
        raise Failure(f"its reply cannot be read ({describe(error)}): {text}", "server_error") from error


class _Silence:
    """Only so much time may pass without progress.

    aiohttp's own `sock_read` counts keep-alives, and sets a new timer for every chunk, which costs more
    than reading it.
    """

    def __init__(self, seconds: float) -> None:
        self._clock, self._seconds = asyncio.get_running_loop().time, seconds
        self._renew_at = self._clock() + seconds * _SLACK
        self.limit = asyncio.timeout_at(self._renew_at + seconds)

    def restart(self) -> None:
        if (now := self._clock()) > self._renew_at and not self.limit.expired():
            self._renew_at = now + self._seconds * _SLACK
            self.limit.reschedule(self._renew_at + self._seconds)


class _Connector(aiohttp.TCPConnector):
    def __init__(self) -> None:
        super().__init__(limit=0)
        self._used: WeakSet[Any] = WeakSet()

    async def connect(self, *args: Any, **kwargs: Any) -> aiohttp.connector.Connection:
        _is_reused.set(False)
        connection = await super().connect(*args, **kwargs)
        if connection.protocol in self._used:
            _is_reused.set(True)
        else:
            self._used.add(connection.protocol)
            with suppress(AttributeError):  # Another loop's transport, such as uvloop's, has no such setting.
                connection.transport.max_size = _READ_SIZE  # type: ignore[union-attr]
        return connection

    def __del__(self, _warnings: object = None) -> None:
        """A loop that is dropped without being shut down takes its sockets with it, which is no leak."""


def _new_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(connector=_Connector(), cookie_jar=aiohttp.DummyCookieJar())


class _Pool:
    def __init__(self) -> None:
        self.session = _new_session()
        self.users = 0
        self.life = self._live()

    def __enter__(self) -> aiohttp.ClientSession:
        self.users += 1
        return self.session

    def __exit__(self, *_: object) -> None:
        self.users -= 1

    async def _live(self) -> AsyncGenerator[None, None]:
        # A loop closes its async generators as it shuts down, and offers no other hook.
        try:
            yield
        finally:
            await self.session.close()


_pools: dict[asyncio.AbstractEventLoop, _Pool] = {}


async def _current_pool() -> _Pool:
    loop = asyncio.get_running_loop()
    pool = _pools.get(loop)
    if pool is None or pool.session.closed:
        for dead in [each for each in list(_pools) if each.is_closed()]:
            if dropped := _pools.pop(dead, None):
                dropped.session.detach()
        pool = _pools[loop] = _Pool()
        await anext(pool.life)
    return pool


async def close_if_idle() -> None:
    loop = asyncio.get_running_loop()
    if loop in _pools and not _pools[loop].users:
        await _pools.pop(loop).life.aclose()


@atexit.register
def _abandon_all() -> None:
    for pool in _pools.values():
        pool.session.detach()


def _proxy_for(url: str) -> str | None:
    """Give the environment's proxy. aiohttp's own `trust_env` would cost a thread hop on every request."""
    parts = urlsplit(url)
    if parts.hostname in ("localhost", "127.0.0.1", "::1") or proxy_bypass(parts.netloc):
        return None
    proxies = getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    return proxy if not proxy or "://" in proxy else f"http://{proxy}"
