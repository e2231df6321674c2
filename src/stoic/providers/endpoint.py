"""One try of one request: sends it, and hands over the JSON payloads of the response."""

import asyncio
from collections.abc import Callable, Mapping
from io import BytesIO
from typing import Any

import aiohttp
from msgspec import json

from stoic.kernel.wording import describe, shorten
from stoic.providers.connections import current_pool, proxy_for
from stoic.providers.failures import Failure, refused
from stoic.providers.framing import Framer

_TIMEOUT = aiohttp.ClientTimeout(sock_connect=15)
_SLACK = 0.01
_LARGEST_REPLY = 256 * 2**20
_LARGEST_ERROR = 2**20
_END = b"[DONE]"

_decode = json.Decoder().decode


class Endpoint:
    def __init__(self, base_url: str, headers: Mapping[str, str], idle_timeout: float) -> None:
        self._base_url, self._idle_seconds = base_url, idle_timeout
        self._headers = {"content-type": "application/json", **headers}
        self._proxy = proxy_for(base_url)

    async def post(
        self, path: str, body: bytes, take: Callable[[Any], None], *, json_lines: bool = False
    ) -> bool:
        """Give each payload to `take`. Say whether the response marked its own end."""
        url, mark, query = self._base_url.partition("?")
        silence = _Silence(self._idle_seconds)
        try:
            with await current_pool() as session:
                async with (
                    silence.limit,
                    session.post(
                        url.rstrip("/") + path + mark + query,
                        # A large one goes in pieces.
                        data=aiohttp.BytesPayload(body) if len(body) < 2**20 else BytesIO(body),
                        headers=self._headers,
                        proxy=self._proxy,
                        timeout=_TIMEOUT,
                        allow_redirects=False,  # A redirect could carry the key to another host.
                    ) as response,
                ):
                    if response.status != 200:
                        raise refused(response.status, response.headers, await _error_body(response))
                    return await _read(response, Framer(json_lines=json_lines), take, silence.restart)
        except (aiohttp.ClientError, OSError) as error:
            if silence.limit.expired():
                raise Failure(f"it sent nothing for {self._idle_seconds:g} seconds", "connection") from None
            cause = error.os_error if isinstance(error, aiohttp.ClientConnectorError) else error
            raise Failure(describe(cause), "connection") from None


class _Silence:
    """aiohttp's own `sock_read` sets a new timer for every chunk, which costs more than reading it."""

    def __init__(self, seconds: float) -> None:
        self._clock, self._seconds = asyncio.get_running_loop().time, seconds
        self._renew_at = self._clock() + seconds * _SLACK
        self.limit = asyncio.timeout_at(self._renew_at + seconds)

    def restart(self) -> None:
        if (now := self._clock()) > self._renew_at and not self.limit.expired():
            self._renew_at = now + self._seconds * _SLACK
            self.limit.reschedule(self._renew_at + self._seconds)


async def _error_body(response: aiohttp.ClientResponse) -> bytes:
    body = b""
    while len(body) < _LARGEST_ERROR and (chunk := await response.content.readany()):
        body += chunk
    return body


async def _read(
    response: aiohttp.ClientResponse,
    framer: Framer,
    take: Callable[[Any], None],
    on_chunk: Callable[[], None] = lambda: None,
) -> bool:
    ended, size, start, taken = False, 0, b"", 0
    while True:
        chunk = await response.content.readany()
        on_chunk()
        size, start = size + len(chunk), start or chunk[:200]
        if size > _LARGEST_REPLY:
            raise Failure(f"its reply is larger than {_LARGEST_REPLY >> 20} MB", "invalid_request")
        for payload in framer.feed(chunk) if chunk else framer.end():
            taken += 1
            if payload == _END:
                ended = True
            else:
                _take(payload, take)
        if not chunk:
            break
    if not taken and start.strip() and "event-stream" not in response.content_type:
        text = shorten(start.decode(errors="replace"), 100)
        raise Failure(f"it answered with something other than a model's reply: {text}", "not_found")
    return ended or framer.is_document


def _take(payload: bytes, take: Callable[[Any], None]) -> None:
    try:
        take(_decode(payload))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        text = shorten(payload.decode(errors="replace"), 200)
        raise Failure(f"its reply cannot be read ({describe(error)}): {text}", "server_error") from error
