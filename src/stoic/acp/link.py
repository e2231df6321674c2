"""A connection to an agent. It lives on one event loop, and carries sessions that may live on others."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from stoic._util.wording import shorten
from stoic.kernel.errors import ErrorKind, ProviderError

if TYPE_CHECKING:
    from acp.client.connection import ClientSideConnection

    from stoic.acp.session import Session

T = TypeVar("T")
Json = dict[str, Any]

CANCELLED: Json = {"outcome": {"outcome": "cancelled"}}

_AUTH_REQUIRED = -32000
_KINDS: dict[int, ErrorKind] = {401: "auth", 403: "auth", 429: "rate_limit", -32602: "invalid_request"}


class Link:
    """As it is, one that the caller owns. `Process` is one that Stoic does."""

    def __init__(self, name: str, loop: asyncio.AbstractEventLoop, login: str) -> None:
        self.name, self.loop, self._login = name, loop, login
        self.facts: Json = {}
        """What the agent said of itself when it was initialised."""
        self.sessions: dict[str, Session | None] = {}
        """Stoic's own. One that is over keeps its place, so that its requests are still refused."""
        self._connection: ClientSideConnection | None = None

    def attach(self, connection: "ClientSideConnection") -> None:
        # The SDK has no public way to stand before a client that is already connected. Without this, that
        # client would answer the permission requests of Stoic's sessions, and the gate would not.
        wire = connection._conn
        theirs = wire._handler

        async def route(method: str, params: Any, is_notification: bool) -> Any:
            key = params.get("sessionId") if isinstance(params, dict) else None
            if isinstance(key, str) and key in self.sessions:
                session = self.sessions[key]
                if method == "session/update":
                    return session.hear(params.get("update")) if session else None
                if method == "session/request_permission":
                    return await session.decide(params) if session else CANCELLED
            return await self._pass_on(theirs, method, params, is_notification)

        wire._handler, self._connection = route, connection

    def learn(self, initialized: Any) -> None:
        if initialized is not None:
            self.facts = initialized.model_dump(by_alias=True, exclude_none=True)

    def offers(self, group: str, capability: str) -> bool:
        offered = self.facts.get("agentCapabilities", {}).get(f"{group}Capabilities", {})
        return offered.get(capability, False) is not False

    async def ready(self) -> None:
        pass

    def retire(self) -> None:
        """Take no more sessions."""

    def release(self) -> None:
        """One of its sessions is over."""

    async def closed(self) -> None:
        """Wait for its end, if that has begun."""

    async def ask(self, work: "Callable[[ClientSideConnection], Awaitable[T]]") -> T:
        """Do the work on the connection's loop. Raises `ProviderError`."""
        if self.loop.is_closed():
            raise self.error("cannot be reached, since its connection's event loop has closed.", "connection")
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(self._ask(work), self.loop))

    def error(self, problem: str, kind: ErrorKind) -> ProviderError:
        return ProviderError(f"The agent {self.name} {problem}", kind)

    async def _ask(self, work: "Callable[[ClientSideConnection], Awaitable[T]]") -> T:
        from acp import RequestError

        assert self._connection
        try:
            return await work(self._connection)
        except RequestError as error:
            said = shorten(f"{error} {error.data or ''}", 1000).removesuffix(".")
            if error.code == _AUTH_REQUIRED:
                raise self.error(f"needs a login. {self._login} It said: {said}.", "auth") from None
            kind: ErrorKind = "server_error"
            with suppress(KeyError, TypeError):
                kind = _KINDS[error.code]
            raise self.error(f"failed: {said}.", kind) from None
        except ValueError as error:
            said = shorten(str(error), 500)
            raise self.error(f"gave an answer that is not valid ACP: {said}", "server_error") from None
        except OSError:
            raise await self._lost() from None

    async def _lost(self) -> ProviderError:
        return self.error("closed the connection.", "connection")

    async def _pass_on(self, client: Any, method: str, params: Any, is_notification: bool) -> Any:
        return await client(method, params, is_notification)
