"""A model behind HTTP: keys, retries and cost. A subclass supplies the wire format."""

import asyncio
import random
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar
from urllib.parse import urlsplit

from msgspec import json
from msgspec.structs import replace

from stoic.kernel.errors import ProviderError, UsageError
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.secrets import protect, redact
from stoic.kernel.stream import Discard, Emit, Error
from stoic.kernel.usage import Usage
from stoic.kernel.wording import shorten, unknown
from stoic.providers.failures import Failure
from stoic.providers.prices import Listing, Price, look_up
from stoic.providers.reading import Json, Reader
from stoic.providers.vendors import VENDORS, Vendor, vendor_at
from stoic.providers.writing import Transcript

if TYPE_CHECKING:
    from stoic.providers.endpoint import Endpoint

_LONGEST_WAIT = 120


class RemoteModel(ABC):
    _home: ClassVar[Vendor]
    _path: ClassVar[str]
    _transcript: ClassVar[type[Transcript]]
    _json_lines: ClassVar = False

    def __init__(
        self,
        model: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        retries: int = 2,
        stream: bool = True,
        idle_timeout: float = 600,
        headers: Mapping[str, str] | None = None,
        window: int | None = None,
        price: Price | None = None,
        vendor: str | None = None,
    ) -> None:
        """`vendor` names the preset whose quirks and key to use. By default the URL decides."""
        if vendor is not None and vendor not in VENDORS:
            raise UsageError(unknown("model vendor", vendor, VENDORS))
        named = VENDORS[vendor] if vendor else self._home
        if not (isinstance(model, str) and model.strip()):
            raise UsageError(f'Name the model too, as in "{named.name}:MODEL".')
        if not (isinstance(retries, int) and retries >= 0 and idle_timeout > 0):
            raise UsageError("retries must be zero or more, and idle_timeout above zero.")
        self.model = model
        self.base_url = self._checked_url(base_url or named.configured_url())
        known = named if vendor or not base_url else vendor_at(self.base_url, self._home.wire)
        self._vendor = known or Vendor(self._home.name, needs_key=False)
        self.name = f"{self._vendor.name}:{model}"
        # A key from the environment goes only where the environment or the vendor's own address says.
        self._at_vendor = urlsplit(self.base_url).netloc in self._vendor.hosts
        self._may_use_variable = self._at_vendor or not base_url
        self._key = api_key.strip() if api_key else ""
        self._headers = {name.lower(): value for name, value in (headers or {}).items()}
        self._retries, self._stream, self._idle_timeout = retries, stream, idle_timeout
        self._window = window
        self._price: Price | Listing | None = price and Price(*price)
        self._is_priced = price is not None
        self._can_force = True
        self._finds_window_slowly = not (window or self._vendor.prices)
        protect(self._key or self._vendor.configured_key())
        protect(urlsplit(self.base_url).password)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} at {self._address}>"

    @abstractmethod
    def _body(self, request: Request, transcript: Transcript) -> Json:
        """The request as JSON. A key whose value is None is left out."""

    @abstractmethod
    def _reader(self, request: Request, emit: Emit) -> Reader: ...

    def _credentials(self, key: str) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"} if key else {}

    async def complete(self, request: Request, emit: Emit) -> Reply:
        endpoint = self._endpoint
        if not self._is_priced and (self._vendor.prices or request.needs_cost):
            self._price, self._is_priced = await look_up(self.model, self._vendor.prices), True
        return await self._keep_trying(endpoint, request, emit)

    async def window(self) -> int | None:
        listing = None if self._window else await look_up(self.model, self._vendor.prices)
        return listing.window if listing else self._window

    async def aclose(self) -> None:
        if connections := sys.modules.get("stoic.providers.connections"):
            await connections.close_if_idle()

    async def _keep_trying(self, endpoint: "Endpoint", request: Request, emit: Emit) -> Reply:
        tries = 0
        while True:
            if request.tool_choice == "required" and not self._can_force:
                request = replace(request, tool_choice="auto")
            reader = self._reader(request, emit)
            try:
                return await self._try(endpoint, request, reader)
            except Failure as failure:
                if reader.has_emitted:
                    emit(Discard())
                if request.tool_choice == "required" and _is_about_forcing(failure):
                    self._can_force = False  # Several vendors' thinking modes cannot be made to call.
                    continue
                tries += 1
                wait = min(0.5 * 2 ** (tries - 1), 8) * random.uniform(0.75, 1)
                wait = wait if failure.wait is None else failure.wait
                if tries > self._retries or not self._is_transient(failure) or wait > _LONGEST_WAIT:
                    raise self._error(failure) from None
                emit(Error(f"{self._what_failed(failure)} Trying again in {wait:.1f} s."))
            await asyncio.sleep(wait)

    async def _try(self, endpoint: "Endpoint", request: Request, reader: Reader) -> Reply:
        if self not in request.memo:
            request.memo[self] = self._transcript(self.name, self._vendor, request.system, request.tools)
        fields = self._body(request, request.memo[self])
        body = json.encode({key: value for key, value in fields.items() if value is not None})
        ended = await endpoint.post(self._path, body, reader.take, json_lines=self._json_lines)
        if not (ended or reader.finished):
            raise Failure("the connection closed in the middle of the reply", "connection")
        reply = reader.checked_reply()
        if reply.usage and reply.usage.usd is None and self._price:
            usd = self._price.of(reply.usage + Usage(output_tokens=reader.uncounted_tokens))
            return replace(reply, usage=replace(reply.usage, usd=usd))
        return reply

    @cached_property
    def _endpoint(self) -> "Endpoint":
        from stoic.providers.endpoint import Endpoint  # Here, so that importing Stoic does not load aiohttp.

        key = self._key or (self._vendor.configured_key() if self._may_use_variable else "")
        protect(key)
        if not key and self._vendor.needs_key and self._at_vendor and not self._headers:
            raise ProviderError(f"{self.name} needs an API key. {self._how_to_give_key()}", "auth")
        headers = self._credentials(key) | self._headers
        if not all(text.isascii() and text.isprintable() for pair in headers.items() for text in pair):
            raise ProviderError(
                f"The key or a header of {self.name} has a line break or other odd character. Copy it again.",
                "auth",
            )
        return Endpoint(self.base_url, headers, self._idle_timeout)

    def _checked_url(self, url: str) -> str:
        try:
            parts = urlsplit(url.strip())
            if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
                return url.strip().rstrip("/")
        except ValueError:
            pass
        raise UsageError(f"The base URL {url!r} is no web address. Write it as in http://localhost:8000/v1.")

    @property
    def _address(self) -> str:
        parts = urlsplit(self.base_url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    def _is_transient(self, failure: Failure) -> bool:
        if failure.kind == "quota" and failure.status == 429 and self._vendor.quota_is_throttling:
            failure.kind, failure.transient = "rate_limit", True
        return failure.transient

    def _what_failed(self, failure: Failure) -> str:
        where = f" at {self._address}" if failure.kind in ("connection", "not_found") else ""
        status = f" with status {failure.status}" if failure.status else ""
        return f"{self.name}{where} failed{status}: {shorten(redact(str(failure)), 600).rstrip('.')}."

    def _error(self, failure: Failure) -> ProviderError:
        self._is_transient(failure)
        fixes = {
            "auth": self._how_to_give_key(),
            "not_found": "Check the model's name and the base URL.",
            "connection": "Check that the server is running, and the base URL.",
            "quota": "Check the account's balance and limits.",
            "rate_limit": "Wait, then wake the session.",
        }
        message = f"{self._what_failed(failure)} {fixes.get(failure.kind, '')}"
        return ProviderError(message.strip(), failure.kind, status=failure.status)

    def _how_to_give_key(self) -> str:
        if self._may_use_variable and not self._key:
            return f"Set {self._vendor.key_variables[0]} to a valid one, or pass api_key=."
        return "Check the key given as api_key=, or as api_key_env in stoic.toml."


def _is_about_forcing(failure: Failure) -> bool:
    return failure.kind == "invalid_request" and "tool_choice" in str(failure).lower().replace(" ", "_")
