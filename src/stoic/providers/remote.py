"""A remote model is reached over HTTP.

It joins a wire format to an address and credentials, and adds retries and cost.
"""

import asyncio
import sys
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, ClassVar
from urllib.parse import urlsplit

from msgspec import json
from msgspec.structs import replace

from stoic._util.secrets import protect, protect_headers, protect_urls
from stoic._util.wording import shorten, unknown
from stoic.kernel.context import estimated_tokens
from stoic.kernel.errors import GarbledCall, ProviderError, UsageError
from stoic.kernel.exchange import Reply, Request, on_lost_reply
from stoic.kernel.messages import File, ToolSpec
from stoic.kernel.raw_tools import raw_tools
from stoic.kernel.stream import Discard, Emit, Error
from stoic.kernel.usage import Usage
from stoic.providers.answering import Answering
from stoic.providers.attachments import Attachments, Intake, as_taken, intake_of
from stoic.providers.auth import ApiKey, Credentials
from stoic.providers.failures import Failure, Garbled
from stoic.providers.families import family_of, files_taken_by
from stoic.providers.hosted_tools import SEARCH_FEES, USUAL_SEARCH_FEE, check_hosted, hosted_in
from stoic.providers.prices import Price, PriceRow, look_up
from stoic.providers.recovery import Recovery
from stoic.providers.retry import BUSY, DEFAULT_RETRIES, Backoff, GaveWay
from stoic.providers.vendors import VENDORS, Vendor, WireName, vendor_at
from stoic.providers.wires import wire_named
from stoic.providers.wires.reader import Reader
from stoic.providers.wires.wire import Omissions, Target, Wire, without_none

if TYPE_CHECKING:
    from stoic.providers.http import ModelEndpoint

_HOSTED_WINDOW = 1_000_000
"""This window is assumed for a vendor's model that no table lists.

If it is too large, the overflow is compacted.
"""
_OPENING_PAYLOADS = 2
"""A stream may open with this many before its model has begun to write."""
_NO_OMISSIONS = Omissions()
_ADVICE = {
    "not_found": "Check the model's name and the base URL.",
    "connection": "Check that the server is running, and the base URL.",
    "quota": "Check the account's balance and limits.",
    "rate_limit": "Wait, then wake the session.",
}


class RemoteModel:
    """Every provider that calls a server extends this class.

    A subclass names its vendor and how it signs in.
    """

    _home: ClassVar[str]
    _key_header: ClassVar = "authorization"

    def __init__(
        self,
        model: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        retries: int = DEFAULT_RETRIES,
        stream: bool = True,
        idle_timeout: float = 600,
        headers: Mapping[str, str] | None = None,
        window: int | None = None,
        price: Price | None = None,
        vendor: str | None = None,
        takes: Collection[str] | None = None,
    ) -> None:
        """`vendor` names the preset whose quirks and key to use. By default the URL decides.

        `takes` lists which of "documents" and "audio" the model reads. By default its name decides.
        """
        if not set(takes or ()) <= {"documents", "audio"}:
            raise UsageError(
                f'takes= is a list with "documents", "audio", both or neither, not {takes!r:.80}.'
            )
        if vendor is not None and vendor not in VENDORS:
            raise UsageError(unknown("model vendor", vendor, VENDORS))
        home = VENDORS[self._home]
        named = VENDORS[vendor] if vendor else home
        if not (isinstance(model, str) and model.strip()):
            raise UsageError(f'Name the model too, as in "{named.name}:MODEL".')
        if not (isinstance(retries, int) and retries >= 0 and idle_timeout > 0):
            raise UsageError("retries must be zero or more, and idle_timeout above zero.")
        self.model = model
        self.base_url = self._checked_url(base_url or named.configured_url(), named)
        known = named if vendor or not base_url else vendor_at(self.base_url, home.wire)
        self._vendor = known or self._stranger(home)
        self.vendor = self._vendor.name
        self.name = f"{self.vendor}:{model}"
        # A key from the environment goes only where the environment or the vendor's own address says.
        self._at_vendor = self._vendor.is_at(self.base_url)
        self._may_use_variable = self._at_vendor or not base_url
        self._key = api_key.strip() if api_key else ""
        self._headers = {name.lower(): value for name, value in (headers or {}).items()}
        self._idle_timeout, self._backoff = idle_timeout, Backoff(retries)
        self._endpoint: ModelEndpoint | None = None
        self._family = family_of(model)
        self._takes = takes
        self._target = Target(model, self._first_wire(), self._vendor, self._family, stream)
        self._for_hosted: Target | None = None
        """Requests with hosted tools have this target, if the other's wire has none."""
        self._window = window
        self.is_window_known = window is not None
        """If true, the window was given, or `window()` has found it in a table. Else it is a guess."""
        self._price: Price | PriceRow | None = price and Price(*price)
        self._is_priced = price is not None
        self.has_slow_window = not (window or self._vendor.prices)
        protect(self._key or self._vendor.configured_key()[1])
        protect_headers(self._headers)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} at {self._address}>"

    @property
    def wire(self) -> WireName:
        """It speaks this wire format, such as "openai-chat"."""
        return self._target.wire

    async def complete(self, request: Request, emit: Emit) -> Reply:
        """Ask the model, through any retries, and price its reply."""
        if not self._is_priced and (self._vendor.prices or request.needs_cost):
            self._price, self._is_priced = await look_up(self.model, self._vendor.prices), True
        wire: Wire | None = request.memo.get(self)
        if has_hosted := bool(hosted_in(request.tools)):
            self.check_tools(request.tools)
        start = self._target_for(request.settings, has_hosted=has_hosted)
        is_moved = start is not self._target
        may_lack_responses = self._vendor.chooses_wire and not (self._at_vendor or has_hosted)
        omissions = wire.omissions if wire else _NO_OMISSIONS
        recovery = Recovery(start, omissions, request, may_lack_responses=may_lack_responses)

        attachments = Attachments.of(self.name, self._intake, request)

        async def attempt() -> Reply:
            while True:
                try:
                    return await self._try(await attachments.fit(request, emit), recovery, emit)
                except Failure as failure:
                    if recovery.adapt(self._reread(failure)):
                        continue
                    if not attachments.adapt(failure, emit):
                        raise
                    request.memo.pop(self, None)
                    recovery.omissions = omissions  # The images were not at fault.
                    recovery.notices.pop("images", None)

        def tell(failure: Failure | None, seconds: float) -> None:
            cause = self._what_failed(failure) if failure else f"{self.name} is busy."
            emit(Error(f"{cause} Trying again in {seconds:.1f} s."))

        try:
            reply = await self._backoff.run(attempt, tell, has_fallback=request.has_fallback)
        except BaseException as error:
            if recovery.omissions is not omissions:  # Nothing showed that leaving these out was the cure.
                request.memo.pop(self, None)
            if isinstance(error, Failure):
                raise self._error(error, has_fallback=request.has_fallback) from None
            raise
        if is_moved:
            self._for_hosted = recovery.target
        elif recovery.target is not start:
            self._target = recovery.target
        for notice in recovery.notices.values():
            emit(Error(f"{self.name}: {shorten(notice, 600)}"))
        return reply

    async def form_of(self, file: File) -> str | File:
        """Give the file or its text, whichever the model takes, or raise `UsageError` with the cause."""
        return await as_taken(self.name, self._intake(), file)

    def _intake(self) -> Intake:
        return intake_of(self._target, files_taken_by(self.model) if self._takes is None else self._takes)

    def check_tools(self, tools: Sequence[ToolSpec]) -> None:
        """Raise `UsageError` unless the model has the hosted ones among these. Nothing is sent."""
        wire = self._target_for({}, has_hosted=True).wire
        # Azure's deployments have names of their own, and Bedrock serves every maker.
        is_trusted = self.vendor == "azure" or self.wire not in ("openai-chat", "bedrock-converse")
        check_hosted(self.model, self.vendor, wire, tools, is_trusted=is_trusted)

    def _target_for(self, settings: Mapping[str, Any], *, has_hosted: bool) -> Target:
        """Chat Completions has no hosted tools, so a request with one goes to Responses if it may."""
        if self.wire != "openai-chat" or not self._vendor.chooses_wire:
            return self._target
        if not (has_hosted or ("tools" in settings and self._vendor.prices and _has_raw(settings))):
            return self._target
        self._for_hosted = self._for_hosted or replace(self._target, wire="openai-responses")
        return self._for_hosted

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """Give a vector for each text, from a server that has OpenAI's route for embeddings."""
        path = "/v1/embeddings" if self.wire == "ollama" else "/embeddings"
        body = json.encode({"model": self.model, "input": texts})
        vectors: list[list[float]] = []

        def take(reply: Any) -> bool:
            rows = sorted(reply["data"], key=lambda row: row.get("index", 0))
            vectors[:] = [row["embedding"] for row in rows]
            return True

        async def attempt() -> None:
            try:
                await (await self._connected()).post(path, body, take)
            except Failure as failure:
                raise self._reread(failure) from None

        try:
            await self._backoff.run(attempt)
        except Failure as failure:
            raise self._error(failure) from None
        if len(vectors) != len(texts):
            raise ProviderError(f"{self.name} gave {len(vectors)} embeddings for {len(texts)} texts.")
        return vectors

    async def window(self) -> int | None:
        """Give the tokens that a request may hold, or None if nothing is known."""
        if self._window:
            return self._window
        listing, family = await look_up(self.model, self._vendor.prices), self._family
        self.is_window_known = bool(listing and listing.window)
        is_hosted = self._vendor.needs_key and (self._at_vendor or not self._vendor.is_imitated)
        window = (listing and listing.window) or family.window or (_HOSTED_WINDOW if is_hosted else None)
        if window and family.output_is_reserved and family.max_output and window > 2 * family.max_output:
            return window - family.max_output
        return window

    async def price(self) -> Price | None:
        """Give the price that was set, or else the listed one for a short request. None means unknown."""
        price = self._price or await look_up(self.model, self._vendor.prices)
        return price.for_short_requests() if isinstance(price, PriceRow) else price

    def check_access(self) -> str:
        """Say how it will sign in, or raise if it cannot. Nothing is sent."""
        self._credentials()
        return f"{'a key is set' if self._found_key()[1] else 'no key is set'} for {self._address}"

    async def aclose(self) -> None:
        """Close the event loop's connections, unless another request is using them."""
        if http := sys.modules.get("stoic.providers.http"):
            await http.close_if_idle()

    async def _try(self, request: Request, recovery: Recovery, emit: Emit) -> Reply:
        endpoint = self._endpoint or await self._connected()
        wire: Wire | None = request.memo.pop(self, None)
        answering: Answering | None = request.memo.get((self, Answering))
        is_current = wire and wire.target is recovery.target and wire.omissions is recovery.omissions
        is_current = is_current and wire and not wire.is_provisional
        if not (wire and answering and is_current and answering.is_watched == request.is_watched):
            wire = wire_named(recovery.target.wire)(self.name, recovery.target, recovery.omissions, request)
            answering = request.memo[self, Answering] = Answering(wire, request)
        request, recovery.has_sent_schema = answering.request(request), answering.sends_schema
        body = json.encode(without_none(wire.body(request)))
        request.memo[self] = wire
        reader = wire.reader(request, answering.relay(request, emit))
        payloads = 0

        def take(payload: Any) -> bool:
            nonlocal payloads
            payloads += (is_news := reader.take(payload))
            return is_news

        try:
            if not (await endpoint.post(wire.path(), body, take, wire.framer()) or reader.finished):
                raise Failure("the connection closed in the middle of the reply", "connection")
            reply = answering.reply(reader.checked_reply(), request, emit)
        except (Failure, asyncio.CancelledError) as failure:
            if isinstance(failure, Failure) and reader.has_emitted:
                emit(Discard())
            if isinstance(failure, Garbled):
                raise self._garbled(failure, reader) from None
            if (report := on_lost_reply.get()) and (usage := self._cost_of_lost(request, reader, payloads)):
                report(self.name, usage)
            raise
        return replace(reply, usage=self._priced(reply.usage, reader))

    def _cost_of_lost(self, request: Request, reader: Reader, payloads: int) -> Usage | None:
        """Give what a try has cost that ended early. Counts that come only at the end are estimated."""
        usage = Usage()
        with suppress(Failure):
            usage = reader.checked_usage() or usage
        if not (usage.total_tokens or reader.has_emitted or payloads > _OPENING_PAYLOADS):
            return None
        if not (reader.finished and usage.total_tokens):
            written = max(usage.output_tokens, reader.shown_size // 4, payloads - _OPENING_PAYLOADS)
            usage = replace(
                usage, input_tokens=usage.input_tokens or estimated_tokens(request), output_tokens=written
            )
        return self._priced(usage, reader)

    def _priced(self, usage: Usage | None, reader: Reader) -> Usage | None:
        if not (usage and usage.usd is None and (price := self._price)):
            return usage
        billed = usage + Usage(output_tokens=usage.hidden_tokens)
        usd = price.of(billed, reader.hour_writes) if isinstance(price, PriceRow) else price.of(billed)
        if reader.hosted:
            fee = price.search if isinstance(price, PriceRow) else None
            usd += reader.checked_fees(SEARCH_FEES.get(self.wire, USUAL_SEARCH_FEE) if fee is None else fee)
        return replace(usage, usd=usd)

    async def _connected(self) -> "ModelEndpoint":
        if self._endpoint is None:
            credentials = self._credentials()
            url = await self._full_url(credentials)
            from stoic.providers.http import ModelEndpoint  # Importing Stoic does not load aiohttp.

            headers = self._own_headers() | self._headers
            self._endpoint = self._endpoint or ModelEndpoint(url, credentials, headers, self._idle_timeout)
        return self._endpoint

    def _first_wire(self) -> WireName:
        return VENDORS[self._home].wire

    def _stranger(self, home: Vendor) -> Vendor:
        """Describe a server at an address that is no vendor's."""
        return Vendor(home.name, home.wire, needs_key=False, chooses_wire=home.chooses_wire)

    async def _full_url(self, credentials: Credentials) -> str:
        return self.base_url

    def _own_headers(self) -> dict[str, str]:
        return {"anthropic-version": "2023-06-01"} if self.wire == "anthropic" else {}

    def _found_key(self) -> tuple[str, str]:
        """Give the variable that the key came from, if it did, and the key."""
        return self._vendor.configured_key() if self._may_use_variable and not self._key else ("", self._key)

    def _credentials(self) -> Credentials:
        variable, key = self._found_key()
        if not key and self._vendor.needs_key and self._at_vendor and not self._headers:
            raise ProviderError(f"{self.name} needs an API key. {self._how_to_give_key()}", "auth")
        if not all(
            text.isascii() and text.isprintable() for text in (key, *self._headers, *self._headers.values())
        ):
            raise ProviderError(
                f"The key or a header of {self.name} has a line break or other odd character. Copy it again.",
                "auth",
            )
        return ApiKey(key, "authorization" if variable.endswith("AUTH_TOKEN") else self._key_header)

    def _checked_url(self, url: str, vendor: Vendor) -> str:
        protect_urls(url)
        with suppress(ValueError):
            parts = urlsplit(url := url.strip().rstrip("/"))
            if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
                # The variable of Groq's own SDK holds no path.
                return f"{url}/openai/v1" if vendor.name == "groq" and not parts.path else url
        raise UsageError(f"The base URL {url!r} is no web address. Write it as in http://localhost:8000/v1.")

    @property
    def _address(self) -> str:
        parts = urlsplit(self.base_url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    def _reread(self, failure: Failure) -> Failure:
        if failure.kind == "quota" and failure.status == 429 and self._vendor.quota_is_throttling:
            failure.kind, failure.transient = "rate_limit", True
        return failure

    def _what_failed(self, failure: Failure) -> str:
        where = f" at {self._address}" if failure.kind in ("connection", "not_found") else ""
        status = f" with status {failure.status}" if failure.status else ""
        return f"{self.name}{where} failed{status}: {shorten(str(failure), 600).rstrip('.')}."

    def _error(self, failure: Failure, *, has_fallback: bool = False) -> ProviderError:
        usual = self._how_to_give_key() if failure.kind == "auth" else _ADVICE.get(failure.kind, "")
        message = f"{self._what_failed(failure)} {failure.advice or usual}"
        gave_way = has_fallback and failure.kind in BUSY and self._backoff.is_patient
        error = (GaveWay if gave_way else ProviderError)(message.strip(), failure.kind, status=failure.status)
        error.retry_after = failure.wait
        return error

    def _garbled(self, failure: Garbled, reader: Reader) -> GarbledCall:
        usage = None
        with suppress(Failure):
            usage = self._priced(reader.checked_usage(), reader)
        fault = shorten(str(failure), 600)
        return GarbledCall(self._what_failed(failure), fault, usage, status=failure.status)

    def _how_to_give_key(self) -> str:
        if self._may_use_variable and not self._key and self._vendor.key_variables:
            variable = self._found_key()[0] or self._vendor.key_variables[0]
            return f"Set {variable} to a valid one, or pass api_key=."
        return "Check the key given as api_key=, or as api_key_env in stoic.toml."


def _has_raw(settings: Mapping[str, Any]) -> bool:
    return bool(raw_tools({"tools": settings["tools"]}))
