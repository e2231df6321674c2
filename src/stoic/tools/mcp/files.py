"""Reads the `mcpServers` JSON files that many clients share."""

import json
import os
import re
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from stoic._util.secrets import protect_if_secret
from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError

T = TypeVar("T")

_VARIABLE = re.compile(r"\$\{(?:env:)?([^}]*?)(?::-([^}]*))?\}")
_TYPES = ("stdio", "http", "streamable-http", "streamable_http", "streamablehttp", "sse")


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
    isolate: bool | dict[str, Any] = False
    network: Any = []
    """Another client may have a key of this name, so it is read only beside `isolate`."""


def read_servers(path: Path, make: Callable[..., T]) -> list[T]:
    """Make each server that the file has switched on, from its name and its options."""
    place, servers = str(path), []
    try:
        for name, given in _tables(path).items():
            place = f"{path}: server {name!r}"
            _check_texts([name, given])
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
    except UsageError:
        raise
    except (ValueError, RecursionError) as error:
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
    for key in given.keys() - known - {"enabledTools", "networks"}:
        if near := get_close_matches(key.lower(), {each.lower() for each in known}, 1, 0.85):
            raise UsageError(unknown("key", key, [each for each in known if each.lower() in near]))
    present = {key: value for key, value in given.items() if value is not None}
    try:
        return msgspec.convert({"includeTools": present.get("enabledTools")} | present, _Entry)
    except msgspec.ValidationError as error:
        raise UsageError(f"{str(error).replace('$.', '')}.") from None


def _check_texts(values: list[Any]) -> None:
    """JSON can spell characters that no path, command or variable can hold."""
    for value in values:  # It grows by what they hold.
        if isinstance(value, list | dict):
            values += [*value, *value.values()] if isinstance(value, dict) else value
        elif isinstance(value, str) and re.search(r"[\0\ud800-\udfff]", value):
            raise UsageError("It holds a NUL, or half of a surrogate pair.")


def _options(entry: _Entry, folder: Path) -> dict[str, Any]:
    url = entry.url or entry.server_url or entry.http_url
    if entry.type.lower() not in ("", *_TYPES):
        raise UsageError(
            f"The type {entry.type!r} is not supported. Use stdio, sse, or http for streamable HTTP."
        )
    if bool(url) == bool(entry.command):
        raise UsageError('Give it either "command" or "url".')
    filters: dict[str, Any] = {
        "include": entry.include_tools,
        "exclude": entry.exclude_tools + entry.disabled_tools,
    }
    if entry.isolate is not False:
        from stoic.tools.isolation.policy import isolation_options

        filters |= isolation_options(entry.isolate, entry.network, folder)
    if url:
        headers = {name: _expand(value) for name, value in entry.headers.items()}
        return {"server": _expand(url), "headers": headers, **filters}
    return {
        "server": [_expand(word) for word in (entry.command, *entry.args)],
        "env": {name: _expand(value) for name, value in entry.env.items()},
        "cwd": folder / os.path.expanduser(_expand(entry.cwd)),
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
