"""An MCP server as a toolset."""

import logging
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Self

from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError
from stoic.tools.mcp.connection import Connection, Listing
from stoic.tools.mcp.naming import Names, legal
from stoic.tools.mcp.search import Search
from stoic.tools.mcp.servers_file import read_servers
from stoic.tools.mcp.targets import Program, StrPath, as_target
from stoic.tools.mcp.tools import Offer, RemoteTool, offer_of, resource_offers
from stoic.tools.tool import Tool

_MOST_VIEWS = 256

_logger = logging.getLogger("stoic.mcp")


@dataclass
class _View:
    """The tools as one agent has them. Another agent's other tools may call for other names."""

    names: Names
    search: Search
    listing: Listing | None = None
    tools: list[RemoteTool] = field(default_factory=list)
    always: list[RemoteTool] = field(default_factory=list)
    """What is offered without a search."""


class MCP:
    """The tools and resources of an MCP server. It connects on first use, and again when it must.

        MCP(["mcp-server-filesystem", "./notes"], exclude=["write_*"])
        MCP("https://example.com/mcp", name="tickets", headers={"Authorization": f"Bearer {token}"})

    With `name`, its tools are called `name_tool`, unless `prefix` says otherwise. `include` and `exclude`
    are globs of the server's own names. `trusted` believes its hints of which tools are safe to repeat.
    """

    def __init__(
        self,
        server: str | Sequence[StrPath],
        *,
        name: str | None = None,
        headers: Mapping[str, str] | None = None,
        env: Mapping[str, str] | None = None,
        cwd: StrPath | None = None,
        prefix: str | None = None,
        include: Iterable[str] | None = None,
        exclude: Iterable[str] = (),
        trusted: bool = False,
        timeout: float | None = 300,
        connect_timeout: float = 60,
        search_above: int | None = 40,
    ) -> None:
        target = as_target(server, headers or {}, env or {}, cwd)
        if name is not None and not (isinstance(name, str) and name.strip()):
            raise UsageError(f"The name of an MCP server is some text, not {name!r}.")
        if not isinstance(prefix, str | None):
            raise UsageError(f"prefix takes a string, not {prefix!r}.")
        if not isinstance(trusted, bool):
            raise UsageError(f"trusted takes True or False, not {trusted!r}.")
        for option, seconds in [
            ("timeout", 1 if timeout is None else timeout),
            ("connect_timeout", connect_timeout),
        ]:
            if not (isinstance(seconds, int | float) and seconds > 0):
                raise UsageError(f"{option} must be seconds above zero, not {seconds!r}.")
        if search_above is not None and not (isinstance(search_above, int) and search_above >= 0):
            raise UsageError(f"search_above must be a number of tools, not {search_above!r}.")
        self.name = name or legal(target.name[:30] or "mcp")
        self._prefix = prefix if prefix is not None else f"{name}_" if name else ""
        self._include = None if include is None else _globs("include", include)
        self._exclude = _globs("exclude", exclude)
        self._is_trusted, self._timeout, self._search_above = trusted, timeout, search_above
        self._connection = Connection(self.name, target, connect_timeout)
        self._views: dict[object, _View] = {}
        self._lock = threading.Lock()

    @classmethod
    def from_file(cls, path: StrPath) -> list[Self]:
        """The servers of an `mcpServers` JSON file: `Agent(model, tools=MCP.from_file(".mcp.json"))`."""
        return read_servers(Path(path).expanduser(), cls)

    def __repr__(self) -> str:
        return f"<MCP {self.name}>"

    async def tools(self) -> Sequence[Tool]:
        """All that pass the filters, however many."""
        return list((await self._view({})).tools)

    async def aclose(self) -> None:
        """Disconnect, once the calls under way have ended. A later use connects again."""
        await self._connection.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.aclose()

    async def _tools_for(self, scratch: Mapping[str, Any], offered: Mapping[str, Tool]) -> Sequence[Tool]:
        view = await self._view(offered)
        return [*view.always, *view.search.found(scratch)]

    async def _view(self, offered: Mapping[str, Tool]) -> _View:
        listing = await self._connection.listing()
        # An earlier server also holds the names of tools that it has hidden or withdrawn.
        earlier = tuple(
            dict.fromkeys(each._names for each in offered.values() if isinstance(each, RemoteTool))
        )
        local = frozenset(name for name, each in offered.items() if not isinstance(each, RemoteTool))
        with self._lock:
            if (view := self._views.get((local, earlier))) is None:
                if len(self._views) == _MOST_VIEWS:
                    del self._views[next(iter(self._views))]
                names = Names(self.name, self._prefix, local, earlier)
                view = self._views[local, earlier] = _View(names, Search(self.name, self._search_above or 0))
            if view.listing is not listing:
                self._fill(view, listing)
            view.names.check()
        return view

    def _fill(self, view: _View, listing: Listing) -> None:
        listed = {
            tool.name: offer_of(tool, self._connection, is_trusted=self._is_trusted) for tool in listing.tools
        }
        ours = resource_offers(self._connection) if listing.has_resources else []
        if view.listing is None:
            self._warn_of_slips([*listed, *(offer.remote_name for offer in ours)])
        theirs, ours = list(filter(self._passes, listed.values())), list(filter(self._passes, ours))
        is_searched = self._search_above is not None and len(theirs) > self._search_above
        offers = [*theirs, *ours, *([view.search.offer] if is_searched else [])]
        tools = [
            RemoteTool(name, offer, view.names, self._timeout)
            for name, offer in zip(view.names.of(offers), offers, strict=True)
        ]
        if isinstance(target := self._connection.target, Program):
            for tool in tools:
                tool._root = target.cwd
        view.listing, view.tools = listing, tools[: len(theirs) + len(ours)]
        view.search.tools = tools[: len(theirs)] if is_searched else []
        view.always = tools[len(view.search.tools) :]
        if is_searched:
            tools[-1]._is_harmless, view.search.key = True, f"mcp:{tools[-1].name}"

    def _passes(self, offer: Offer) -> bool:
        def matches(globs: list[str]) -> bool:
            return any(fnmatchcase(offer.remote_name, glob) for glob in globs)

        return (self._include is None or matches(self._include)) and not matches(self._exclude)

    def _warn_of_slips(self, names: list[str]) -> None:
        for glob in [*(self._include or []), *self._exclude]:
            if not any(fnmatchcase(name, glob) for name in names):
                _logger.warning("A filter of %r matches nothing. %s", self, unknown("tool", glob, names))


def _globs(option: str, given: Iterable[str]) -> list[str]:
    globs = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    if not all(isinstance(glob, str) for glob in globs):
        raise UsageError(f'{option} takes a list of tool names or globs, such as ["read_*"].')
    return globs
