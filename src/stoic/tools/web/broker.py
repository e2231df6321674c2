"""The broker is the one way out to the web. Each request and redirect passes the checks in `_admit`."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from stoic._util.aio import resolved
from stoic._util.wording import shorten, unknown
from stoic.kernel.errors import UsageError
from stoic.tools.context import ToolContext
from stoic.tools.tool import Tool, ToolError, check_seconds
from stoic.tools.web.allowlist import (
    METHODS,
    Allowlist,
    Endpoint,
    Scrubber,
    check_headers,
    check_intent,
    is_address,
    is_public,
    origin,
    parse_url,
    read_policy,
)
from stoic.tools.web.messages import Redirect, Response, Socket, WebRequest, as_bytes

if TYPE_CHECKING:
    from yarl import URL

T = TypeVar("T")
Resolver = Callable[[str], Sequence[str] | Awaitable[Sequence[str]]]
"""A resolver gives the addresses of a host name, or raises `OSError`."""

_MOST_REDIRECTS = 10

_ACCEPT = "text/markdown, text/html;q=0.9, */*;q=0.8"


def fetch(endpoints: Iterable[str | Endpoint], intent_policy: Mapping[str, Any] | None = None) -> Tool:
    """Make a tool that reads the pages on an allowlist as Markdown.

    Agent(model, tools=[fetch(["https://docs.python.org/*"])])
    """
    broker = Broker(endpoints, intent_policy)
    if not broker.allowlist.endpoints:
        raise UsageError("fetch needs at least one endpoint, such as 'https://example.com/*'.")
    properties: dict[str, Any] = {
        "url": {"type": "string", "description": f"It must match: {broker.allowlist}"}
    }
    if broker.intents is not None:
        reading = {name: intent for name, intent in broker.intents.items() if "GET" in intent.methods}
        if not reading:
            raise UsageError("fetch only makes GET requests, and no intent of this policy allows one.")
        uses = "; ".join(f"{name} allows {intent}" for name, intent in reading.items())
        properties["intent"] = {"type": "string", "enum": list(reading), "description": f"Why: {uses}"}

    async def read(ctx: ToolContext, arguments: dict[str, Any]) -> str:
        from stoic.tools.web.markdown import to_markdown

        page = await broker.fetch(
            arguments["url"], headers={"Accept": _ACCEPT}, intent=arguments.get("intent")
        )
        kind, text = page.headers.get("content-type", "").partition(";")[0].strip().lower(), page.body
        if kind in ("text/html", "application/xhtml+xml"):
            # Again, since dropping tags and decoding entities can put a secret back together.
            text = broker.scrub.text(await asyncio.to_thread(to_markdown, text, page.url))
        if page.status >= 400:
            raise ToolError(f"{page.url} answered {page.status}. {shorten(text, 500)}".strip())
        if "\0" in text or kind == "application/pdf":
            raise ToolError(f"{page.url} is {kind or 'binary'}, and fetch reads only text.")
        return text if text.strip() else f"{page.url} answered {page.status}, with no text."

    schema = {"properties": properties, "required": list(properties), "additionalProperties": False}
    return Tool("fetch", "Read a web page as Markdown.", schema, read, idempotent=True, needs="net:read")


class Broker:
    """This makes requests for code that is not trusted. Each refusal or failure is a `ToolError`."""

    def __init__(
        self,
        endpoints: Iterable[str | Endpoint],
        intent_policy: Mapping[str, Any] | None = None,
        *,
        resolver: Resolver | None = None,
        timeout: float = 30,
    ) -> None:
        self.allowlist = Allowlist(endpoints)
        if resolver is not None and not callable(resolver):
            raise UsageError("resolver takes a function from a host name to its addresses.")
        check_seconds("The timeout", timeout)
        self.intents = read_policy(intent_policy)
        self.scrub = Scrubber(self.allowlist.secrets)
        self._resolver, self._timeout = resolver or _look_up, timeout

    async def fetch(
        self,
        url: str,
        *,
        method: str = "GET",
        body: str | bytes = "",
        headers: Mapping[str, str] | None = None,
        intent: str | None = None,
    ) -> Response:
        """Make a request and follow its redirects. An error status is a response like any other."""
        from stoic.tools.web import transport

        if (method := str(method).upper()) not in METHODS:
            raise ToolError(unknown("method", shorten(method, 20), METHODS))
        _check_headers(headers or {})
        request = WebRequest(method, _parse(url), dict(headers or {}), as_bytes("body", body))

        async def send(request: WebRequest, addresses: Sequence[str]) -> Response:
            response = await transport.exchange(request, addresses, self.scrub)
            if self.allowlist.credentials(request.url):
                response.headers.pop("set-cookie", None)  # A session is as good as the key that opened it.
            return response

        return await self._follow(request, intent, "http", send)

    async def connect(self, url: str, *, intent: str | None = None) -> Socket:
        """Open a WebSocket."""
        from stoic.tools.web import transport

        send = partial(transport.open_socket, scrub=self.scrub, timeout=self._timeout)
        return await self._follow(WebRequest("GET", _parse(url)), intent, "ws", send)

    async def _follow(
        self,
        request: WebRequest,
        intent: str | None,
        scheme: str,
        send: Callable[[WebRequest, Sequence[str]], Awaitable[T]],
    ) -> T:
        preface = ""
        try:
            async with asyncio.timeout(self._timeout):
                for _ in range(_MOST_REDIRECTS + 1):
                    try:
                        return await send(*await self._admit(request, intent, scheme))
                    except Redirect as redirect:
                        preface = f"After a redirect from {request.url.host}: "
                        request = request.redirected(redirect.status, self._target(request, redirect, scheme))
            problem = f"There were more than {_MOST_REDIRECTS} redirects."
        except TimeoutError:
            problem = f"{request.url.host} timed out: it gave no whole reply in {self._timeout:g} seconds."
        except ToolError as error:
            problem = str(error)
        # Raised out here, so that it has no context: aiohttp's errors hold the request's headers.
        raise ToolError(self.scrub.text(preface + problem))

    async def _admit(
        self, request: WebRequest, intent: str | None, scheme: str
    ) -> tuple[WebRequest, list[str]]:
        """Give the request with its credentials, and the only addresses that it may go to."""
        url = request.url
        if url.scheme not in (scheme, f"{scheme}s"):
            raise ToolError(f"This call takes {scheme}:// and {scheme}s:// URLs, not {url.scheme}://.")
        if not (matching := self.allowlist.matching(url)):
            raise ToolError(
                f"{url.with_query(None)} is not on the allowlist. Allowed endpoints: {self.allowlist}"
            )
        if self.intents is not None:
            check_intent(self.intents, intent, request.method, url)
        if credentials := self.allowlist.credentials(url):
            # A range could fetch an echoed secret in pieces too small to recognise.
            _check_headers(request.headers, [*credentials, "Range", "Request-Range"])
        addresses = await self._addresses(str(url.raw_host))
        if not any(each.private for each in matching) and not all(map(is_public, addresses)):
            raise ToolError(
                f"{url.host} is at a private address. To allow that, mark its endpoint as private."
            )
        return replace(request, headers=request.headers | credentials), addresses

    async def _addresses(self, host: str) -> list[str]:
        if is_address(host):
            return [host]
        try:
            addresses: list[str] = list(await resolved(self._resolver(host)))
        except OSError as error:
            raise ToolError(f"The name {host} could not be resolved: {error}") from None
        if not addresses or not all(map(is_address, addresses)):
            raise ToolError(f"The name {host} could not be resolved to an address.")
        return addresses

    def _target(self, request: WebRequest, redirect: Redirect, scheme: str) -> "URL":
        if not redirect.location:
            raise ToolError("It has no Location header.")
        url = _parse(redirect.location, request.url)
        if scheme == "ws":
            url = url.with_scheme(url.scheme.replace("http", "ws"))
        if origin(url) != origin(request.url) and self.scrub.text(redirect.location) != redirect.location:
            raise ToolError("Its URL would carry a credential to another origin.")
        return url


def _parse(text: str, base: "URL | None" = None) -> "URL":
    try:
        return parse_url(text, base)
    except ValueError as error:
        raise ToolError(f"The URL is refused: {error}.") from None


def _check_headers(headers: Mapping[str, str], taken: Sequence[str] = ()) -> None:
    try:
        check_headers(headers, taken)
    except ValueError as error:
        raise ToolError(str(error)) from None


async def _look_up(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))
