"""Reads the keys `isolate` and `network`, which a workspace, an MCP server and an ACP agent share."""

import os
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from stoic.config.values import fill, within
from stoic.kernel.errors import UsageError
from stoic.tools.isolation.policy import Isolation, endpoints_of, read_hosts
from stoic.tools.web.allowlist import Endpoint


class _Isolate(Struct):
    read: list[str] = []
    write: list[str] = []
    env: dict[str, str] = {}
    memory_mb: int = Isolation.memory_mb
    processes: int = Isolation.processes
    unix_sockets: bool = False


class _Host(Struct):
    url: str
    private: bool = False


def isolation_options(
    isolate: bool | dict[str, Any], network: list[str | dict[str, Any]], folder: Path
) -> dict[str, Any]:
    """Give the keys as keyword arguments, with paths taken from `folder`. This needs no bubblewrap."""
    with within("network"):
        hosts = [endpoint for each in network for endpoint in _endpoints(each)]
        read_hosts(hosts)
        if hosts and isolate is False:
            raise UsageError("It limits only what is isolated. Add isolate = true.")
    if isinstance(isolate, bool):
        return {"isolate": isolate, "network": hosts}
    with within("isolate"):
        options = structs.asdict(fill(_Isolate, isolate))
        Isolation(**options)  # An empty path would otherwise stand for the folder.
        for key in ("read", "write"):
            options[key] = [folder / os.path.expanduser(each) for each in options[key]]
        return {"isolate": Isolation(**options), "network": hosts}


def _endpoints(given: str | dict[str, Any]) -> list[Endpoint]:
    host = _Host(given) if isinstance(given, str) else fill(_Host, given)
    return endpoints_of(host.url, private=host.private)
