"""One exchange with addresses that the broker has checked. Nothing here resolves a name or redirects."""

import codecs
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult

from stoic._util.certificates import system_certificates
from stoic._util.wording import describe
from stoic.tools.tool import ToolError
from stoic.tools.web.allowlist import Scrubber
from stoic.tools.web.messages import MOST_BYTES, Redirect, Response, Socket, WebRequest

# Python's own codecs, which a server must not pick: one takes quadratic time, and some give lone surrogates.
_NOT_CHARSETS = ("idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape", "utf-7")


class _Pinned(AbstractResolver):
    def __init__(self, addresses: Sequence[str]) -> None:
        self._addresses = addresses

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for address in self._addresses
        ]

    async def close(self) -> None:
        """It holds nothing."""


class _PinnedConnector(aiohttp.TCPConnector):
    """Hangs up as it closes. aiohttp would wait for ever on a server that has stopped reading."""

    def __init__(self, addresses: Sequence[str]) -> None:
        super().__init__(
            resolver=_Pinned(addresses),
            use_dns_cache=False,
            socket_factory=self._new_socket,
            ssl=system_certificates(),
        )
        self._opened: list[socket.socket] = []

    def _new_socket(self, address: aiohttp.AddrInfoType) -> socket.socket:
        self._opened.append(socket.socket(*address[:3]))
        return self._opened[-1]

    async def close(self, **options: Any) -> None:
        for each in self._opened:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
        await super().close(**options)


async def exchange(request: WebRequest, addresses: Sequence[str], scrub: Scrubber) -> Response:
    with _explained(request):
        async with (
            _session(addresses) as session,
            session.request(
                request.method, request.url, headers=request.headers, data=request.body or None
            ) as reply,
        ):
            data = bytearray()
            async for chunk in reply.content.iter_chunked(65_536):
                data += chunk
                if len(data) > MOST_BYTES:
                    raise ToolError(f"The reply from {request.url.host} is over the limit of 2 MB.")
    headers: dict[str, str] = {}
    for pair in reply.raw_headers:
        name, value = (scrub.text(each.decode(errors="replace")) for each in pair)
        name = name.lower()
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    # Before decoding too, since the wrong charset would disguise a secret without destroying it.
    body = scrub.text(_decoded(scrub.data(bytes(data)), reply.charset))
    return Response(reply.status, headers, body, scrub.text(str(request.url)))


async def open_socket(
    request: WebRequest, addresses: Sequence[str], scrub: Scrubber, timeout: float
) -> Socket:
    session = _session(addresses)
    try:
        with _explained(request):
            # aiohttp refuses a message of exactly its limit.
            wire = await session.ws_connect(request.url, headers=request.headers, max_msg_size=MOST_BYTES + 1)
    except BaseException:
        await session.close()
        raise
    return Socket(session, wire, scrub, timeout)


def _session(addresses: Sequence[str]) -> aiohttp.ClientSession:
    """Make a session for one exchange, so that no connection outlives the check of its address."""
    return aiohttp.ClientSession(
        connector=_PinnedConnector(addresses),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(),
        middlewares=[_stop_at_redirect],
    )


async def _stop_at_redirect(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """Stop redirects in a middleware, because `ws_connect` has no option for that."""
    reply = await send(request)
    if reply.status in (301, 302, 303, 307, 308):
        reply.close()
        raise Redirect(reply.status, reply.headers.get("Location", ""))
    return reply


@contextmanager
def _explained(request: WebRequest) -> Iterator[None]:
    # aiohttp quotes what it cannot parse, cut short, and half a secret would escape the scrubber.
    host = request.url.host
    try:
        yield
    except aiohttp.WSServerHandshakeError as error:
        raise ToolError(f"{host} did not accept the WebSocket: it answered {error.status}.") from None
    except aiohttp.ServerDisconnectedError:
        raise ToolError(f"{host} closed the connection before it answered.") from None
    except OSError as error:
        raise ToolError(f"The connection to {host} failed: {describe(error)}") from None
    except (aiohttp.ClientError, aiohttp.http.HttpProcessingError):
        raise ToolError(f"The reply from {host} is malformed or was cut short.") from None


def _decoded(data: bytes, charset: str | None) -> str:
    try:
        if charset and codecs.lookup(charset).name not in _NOT_CHARSETS:
            return data.decode(charset, "replace")
    except (LookupError, ValueError):
        pass
    return data.decode(errors="replace")
