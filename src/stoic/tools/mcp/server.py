"""`MCP` offers a server as a toolset, and reads the `mcpServers` files that many clients share."""

import json
import logging
import os
import re
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from stoic._util.secrets import protect_if_secret
from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError
from stoic.tools.mcp.connection import Catalogue, Connection
from stoic.tools.mcp.targets import Program, StrPath, as_target
from stoic.tools.mcp.tools import Names, Offer, RemoteTool, legal, offer_of, resource_offers
from stoic.tools.search import QUERY, Search, check_threshold
from stoic.tools.tool import Tool, check_retries, check_seconds, invoker_of
from stoic.tools.toolset import SessionToolset

T = TypeVar("T")

_VARIABLE = re.compile(r"\$\{(?:env:)?([^}]*?)(?::-([^}]*))?\}")
_TYPES = ("stdio", "http", "streamable-http", "streamable_http", "streamablehttp")

_MOST_VIEWS = 256

_logger = logging.getLogger("stoic.mcp")


@dataclass
class _View:
    """This holds the tools as one agent has them. Another agent's tools may call for other names."""

    names: Names
    search: Search
    listing: Catalogue | None = None
    tools: list[RemoteTool] = field(default_factory=list)
    always: list[RemoteTool] = field(default_factory=list)
    """These tools are offered without a search."""


class MCP(SessionToolset):
    """`MCP` offers the tools and resources of a server. It connects on first use, and again if need be.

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
        retries: int = 0,
    ) -> None:
        target = as_target(server, headers or {}, env or {}, cwd)
        if name is not None and not (isinstance(name, str) and name.strip()):
            raise UsageError(f"The name of an MCP server is some text, not {name!r}.")
        if not isinstance(prefix, str | None):
            raise UsageError(f"prefix takes a string, not {prefix!r}.")
        if not isinstance(trusted, bool):
            raise UsageError(f"trusted takes True or False, not {trusted!r}.")
        if timeout is not None:
            check_seconds("timeout", timeout)
        check_seconds("connect_timeout", connect_timeout)
        check_threshold(search_above)
        check_retries("", retries, is_idempotent=True)
        if retries and not trusted:
            raise UsageError(
                "retries= is for the tools that a server marks as safe to repeat, so it needs trusted=True."
            )
        self.name = name or legal(target.name[:30] or "mcp")
        self._prefix = prefix if prefix is not None else f"{name}_" if name else ""
        self._include = None if include is None else _globs("include", include)
        self._exclude = _globs("exclude", exclude)
        self._is_trusted, self._timeout, self._search_above = trusted, timeout, search_above
        self._retries = retries
        self._connection = Connection(self.name, target, connect_timeout)
        self._views: dict[object, _View] = {}
        self._lock = threading.Lock()

    @classmethod
    def from_file(cls, path: StrPath) -> list[Self]:
        """Read the servers of an `mcpServers` JSON file.

        Agent(model, tools=MCP.from_file(".mcp.json"))
        """
        return _read_servers(Path(path).expanduser(), cls)

    def __repr__(self) -> str:
        return f"<MCP {self.name}>"

    async def tools(self) -> Sequence[Tool]:
        """Return every tool that passes the filters, even if there are too many to offer at once."""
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
            dict.fromkeys(each.names for each in offered.values() if isinstance(each, RemoteTool))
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

    def _fill(self, view: _View, listing: Catalogue) -> None:
        listed = {
            tool.name: offer_of(tool, self._connection, is_trusted=self._is_trusted) for tool in listing.tools
        }
        ours = resource_offers(self._connection) if listing.has_resources else []
        if view.listing is None:
            self._warn_of_slips([*listed, *(offer.remote_name for offer in ours)])
        theirs, ours = list(filter(self._passes, listed.values())), list(filter(self._passes, ours))
        is_searched = self._search_above is not None and len(theirs) > self._search_above
        search = Offer("search_tools", view.search.description, QUERY, view.search.run, True, True)
        offers = [*theirs, *ours, *([search] if is_searched else [])]
        tools = [
            RemoteTool(name, offer, view.names, self._timeout, self._retries)
            for name, offer in zip(view.names.of(offers), offers, strict=True)
        ]
        if isinstance(target := self._connection.target, Program):
            for tool in tools:
                invoker_of(tool).root = target.cwd
        view.listing, view.tools = listing, tools[: len(theirs) + len(ours)]
        view.search.tools = tools[: len(theirs)] if is_searched else []
        view.always = tools[len(view.search.tools) :]
        if is_searched:
            view.search.offer_through(tools[-1], f"mcp:{tools[-1].name}")

    def _passes(self, offer: Offer) -> bool:
        def matches(globs: list[str]) -> bool:
            return any(fnmatchcase(offer.remote_name, glob) for glob in globs)

        return (self._include is None or matches(self._include)) and not matches(self._exclude)

    def _warn_of_slips(self, names: list[str]) -> None:
        for glob in [*(self._include or []), *self._exclude]:
            if not any(fnmatchcase(name, glob) for name in names):
                _logger.warning("A filter of %r matches nothing. %s", self, unknown("tool", glob, names))


class _Entry(msgspec.Struct, rename="camel"):
    """This is one server of an `mcpServers` file, under the keys that various clients use."""

    type: str = ""
    command: str = ""
    args: list[str | int] = []
    env: dict[str, str | int | float | bool] = {}
    cwd: str = ""
    url: str = ""
    server_url: str = ""
    http_url: str = ""
    headers: dict[str, str] = {}
    disabled: bool = False
    enabled: bool = True
    include_tools: list[str] | None = None
    exclude_tools: list[str] = []
    disabled_tools: list[str] = []


def _read_servers(path: Path, make: Callable[..., T]) -> list[T]:
    place, servers = str(path), []
    try:
        for name, given in _tables(path).items():
            place = f"{path}: server {name!r}"
            entry = _entry(given)
            if entry.enabled and not entry.disabled:
                servers.append(make(name=name, **_options(entry, path.absolute().parent)))
    except UsageError as error:
        raise UsageError(f"{place}: {error}") from None
    return servers


def _tables(path: Path) -> dict[str, Any]:
    try:
        document = json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
    except OSError as error:
        raise UsageError(f"It cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UsageError("It is not UTF-8 text. Save it as UTF-8.") from None
    except (json.JSONDecodeError, RecursionError) as error:
        raise UsageError(
            f"It is not valid JSON, which has no comments or trailing commas: {error}."
        ) from None
    match document:
        case {"mcpServers": dict(tables)} | {"servers": dict(tables)}:
            return tables
    raise UsageError('It lists no servers. Write {"mcpServers": {"NAME": {"command": ...}}}.')


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise UsageError(f"The key {key!r} is there twice. Remove or rename one.")
        table[key] = value
    return table


def _entry(given: Any) -> _Entry:
    if not isinstance(given, dict):
        raise UsageError('It must be an object with a "command" or a "url".')
    known = _Entry.__struct_encode_fields__
    # Other clients keep their own keys in the same file, so only a near miss is a mistake.
    for key in given.keys() - known - {"enabledTools"}:
        if near := get_close_matches(key.lower(), {each.lower() for each in known}, 1, 0.85):
            raise UsageError(unknown("key", key, [each for each in known if each.lower() in near]))
    present = {key: value for key, value in given.items() if value is not None}
    try:
        return msgspec.convert({"includeTools": present.get("enabledTools")} | present, _Entry)
    except msgspec.ValidationError as error:
        raise UsageError(f"{str(error).replace('$.', '')}.") from None


def _options(entry: _Entry, folder: Path) -> dict[str, Any]:
    url = entry.url or entry.server_url or entry.http_url
    if entry.type.lower() not in ("", *_TYPES):
        raise UsageError(f"The type {entry.type!r} is not supported. Use stdio, or http for streamable HTTP.")
    if bool(url) == bool(entry.command):
        raise UsageError('Give it either "command" or "url".')
    filters = {"include": entry.include_tools, "exclude": entry.exclude_tools + entry.disabled_tools}
    if url:
        headers = {name: _expand(value) for name, value in entry.headers.items()}
        return {"server": _expand(url), "headers": headers, **filters}
    return {
        "server": [_expand(word) for word in (entry.command, *entry.args)],
        "env": {name: _expand(value) for name, value in entry.env.items()},
        "cwd": folder / Path(_expand(entry.cwd)).expanduser(),
        **filters,
    }


def _expand(value: str | float) -> str:
    def lookup(found: re.Match[str]) -> str:
        name, default = found.groups()
        if text := os.environ.get(name):
            protect_if_secret(name, text)
            return text
        if default is None:
            raise UsageError(f"{found[0]} names no environment variable that is set. Set one, and try again.")
        return str(default)

    return _VARIABLE.sub(lookup, value) if isinstance(value, str) else json.dumps(value)


def _globs(option: str, given: Iterable[str]) -> list[str]:
    globs = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    if not all(isinstance(glob, str) for glob in globs):
        raise UsageError(f'{option} takes a list of tool names or globs, such as ["read_*"].')
    return globs
