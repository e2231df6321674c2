"""A connection keeps a server reachable and its lists known, for any number of runs on any loops."""

import asyncio
import logging
import time
import weakref
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from stoic._util.aio import connection_loop
from stoic.kernel.errors import PartFailed, StoicError, missing_extra
from stoic.tools.mcp.requests import (
    InputRequired,
    Lost,
    NotSent,
    OpenRequest,
    Question,
    Refused,
    RequestFailed,
    Requests,
)
from stoic.tools.mcp.targets import Program, ServerUrl

if TYPE_CHECKING:
    from mcp import Client, types

    from stoic.tools.mcp.link import Link

T = TypeVar("T")

# A server that is down should not hold up every turn.
_SECONDS_BETWEEN_TRIES = 30

_logger = logging.getLogger("stoic.mcp")


@dataclass(frozen=True)
class Catalogue:
    """This is what a server offers."""

    tools: "list[types.Tool]"
    has_resources: bool
    instructions: str


class Connection:
    """This opens a link on first use, and a new one whenever the last has ended."""

    def __init__(
        self,
        name: str,
        target: Program | ServerUrl,
        connect_timeout: float,
        *,
        roots: Sequence[Path],
        takes_questions: bool,
    ) -> None:
        self.name, self.target, self._connect_timeout = name, target, connect_timeout
        self.roots = [{"uri": each.as_uri(), "name": each.name} for each in roots]
        self.requests = Requests(name)
        self._ask = self.requests.ask if takes_questions else None
        self._link: Link | None = None
        self._listing: Catalogue | None = None
        self._reading: asyncio.Task[Catalogue] | None = None
        self._next_try = 0.0
        self._on_drop: Any = None

    async def listing(self) -> Catalogue:
        """Return what the server offers, as the same object until that changes or while it is down."""
        link, known = self._link, self._listing
        is_fresh = link and link.is_usable and not link.is_stale and not self._reading
        if known and (is_fresh or time.monotonic() < self._next_try):
            return known
        try:
            return await connection_loop().run(self._shared_reading())
        except RequestFailed as failure:
            problem = f"The MCP server {self.name!r} cannot be used. {failure}"
            if known is None:
                raise PartFailed(problem) from None
            _logger.info("%s", problem)
            self._next_try = time.monotonic() + _SECONDS_BETWEEN_TRIES
            return known

    async def read(self, work: "Callable[[Client], Awaitable[T]]") -> T:
        """Do work that is safe to repeat, outside any call, so that nobody can be asked a question."""
        request = OpenRequest(self.requests, "", partial(self.send, work, is_repeatable=True))
        try:
            with suppress(InputRequired):
                if not isinstance(result := await connection_loop().run(request.advance()), Question):
                    return cast(T, result)
                connection_loop().loop.call_soon_threadsafe(request.abandon, "cancel")
            raise Refused("It has a question for a person, who can be asked only during an agent's call.")
        except RequestFailed as failure:
            raise StoicError(f"A request to the MCP server {self.name!r} failed. {failure}") from None

    async def aclose(self) -> None:
        """Close the link once the requests under way have ended. Questions that wait are cancelled."""
        if (link := self._link) and link.background.is_alive:
            await link.background.run(self.requests.abandon_waiting())
            await link.background.run(link.aclose())

    async def send(self, work: "Callable[[Client], Awaitable[T]]", *, is_repeatable: bool) -> T:
        """Do work on the connection loop. It is tried again if it was never sent, or is safe to repeat."""
        with suppress(NotSent, *([Lost] if is_repeatable else [])):
            return await self._usable_link().use(work, check_first=not is_repeatable)
        return await self._usable_link().use(work, check_first=False)

    def _usable_link(self) -> "Link":
        if self._link is None or not self._link.is_usable:
            try:
                from stoic.tools.mcp.link import Link
            except ImportError as error:
                raise missing_extra("mcp", "An MCP server") from error
            if self._on_drop:
                self._on_drop.detach()
            self._link = Link(self.target, self._connect_timeout, self.roots, self._ask)
            self._next_try = 0
            self._on_drop = weakref.finalize(self, _retire, self._link)
        return self._link

    async def _shared_reading(self) -> Catalogue:
        if self._reading is None or self._reading.get_loop() is not asyncio.get_running_loop():
            self._reading = asyncio.create_task(self._read())
            # Everyone who waits for it may have been cancelled.
            self._reading.add_done_callback(lambda task: task.cancelled() or task.exception())
        return await asyncio.shield(self._reading)

    async def _read(self) -> Catalogue:
        try:
            listing = await self.send(self._list, is_repeatable=True)
            if listing != self._listing:
                self._listing = listing
            return self._listing or listing
        except RequestFailed:
            if self._link:
                self._link.is_stale = True
            raise
        finally:
            self._reading = None

    async def _list(self, client: "Client") -> Catalogue:
        from stoic.tools.mcp.lists import has_resources, tools_of

        if self._link:
            self._link.is_stale = False  # First, so that a change during the reading is not missed.
        try:
            async with asyncio.timeout(self._connect_timeout):
                return Catalogue(
                    await tools_of(client), await has_resources(client), client.instructions or ""
                )
        except TimeoutError:
            raise Refused(f"It did not list its tools in {self._connect_timeout:g} seconds.") from None


def _retire(link: "Link") -> None:
    if link.background.is_alive:
        link.background.loop.call_soon_threadsafe(link.retire)
