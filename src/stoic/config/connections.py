"""An agent's `mcp` in `stoic.toml`: the path of an `mcpServers` JSON file, or a table of named servers."""

from pathlib import Path
from typing import Any

from msgspec import Struct

from stoic.config.values import Secrets, check_variable, fill, secret_from, secret_headers, stand_in, within
from stoic.kernel.errors import UsageError
from stoic.tools import MCP, Endpoint, RemoteAgent
from stoic.tools.mcp.targets import is_secret_name
from stoic.tools.web.allowlist import read_policy


class _Server(Struct):
    command: str | list[str] | None = None
    args: list[str] = []
    cwd: str | None = None
    env: dict[str, str] = {}
    secret_env: list[str] | dict[str, str] = []
    url: str | None = None
    headers: dict[str, str] = {}
    token_env: str | None = None
    headers_env: dict[str, str] = {}
    prefix: str | None = None
    include: list[str] | None = None
    exclude: list[str] = []
    trusted: bool = False
    timeout: float | None = None
    connect_timeout: float | None = None
    search_above: int | None = None

    @property
    def variables(self) -> dict[str, str]:
        """The server's name for each secret variable, and ours."""
        given = self.secret_env
        return given if isinstance(given, dict) else {name: name for name in given}


def check_mcp(value: object) -> None:
    """It connects to nothing, and reads neither the environment nor a file."""
    if isinstance(value, str) and value.strip():
        return
    if not isinstance(value, dict):
        raise UsageError("Give the path of an mcpServers JSON file, or a table such as [agents.mcp.files].")
    for name, table in value.items():
        with within(f"server {name!r}"):
            if not isinstance(table, dict):
                raise UsageError("Put each server's keys in a table of its own, such as [agents.mcp.files].")
            server = fill(_Server, table)
            _check_secrets(server)
            _build_server(name, server, Path(), stand_in)


def build_mcp(value: str | dict[str, Any], folder: Path) -> list[MCP]:
    """Paths are relative to `folder`, which is also where servers run."""
    check_mcp(value)
    if isinstance(value, str):
        return MCP.from_file(folder / Path(value).expanduser())
    servers = []
    for name, table in value.items():
        with within(f"server {name!r}"):
            servers.append(_build_server(name, fill(_Server, table), folder, secret_from))
    return servers


def _check_secrets(server: _Server) -> None:
    for key, plain, fix in [
        ("env", server.env, "secret_env"),
        ("headers", server.headers, "token_env or headers_env"),
    ]:
        for name in filter(is_secret_name, plain):
            raise UsageError(
                f"{name!r} in '{key}' would put a secret in a file. Give {fix} a variable's name instead."
            )
    for variable in server.variables.values():
        check_variable("secret_env", variable)


def _build_server(name: str, server: _Server, folder: Path, secret: Secrets) -> MCP:
    if (server.command is None) == (server.url is None) or (server.url and server.args):
        raise UsageError("Give it either 'command', with any 'args', or 'url'.")
    command = [server.command] if isinstance(server.command, str) else server.command or []
    keys = ("prefix", "include", "exclude", "trusted", "timeout", "connect_timeout", "search_above")
    return MCP(
        [*command, *server.args] if server.url is None else server.url,
        name=name,
        headers=server.headers | secret_headers(server.token_env, server.headers_env, secret),
        env=server.env | {key: secret(each) for key, each in server.variables.items()},
        cwd=folder / Path(server.cwd or "").expanduser() if command else server.cwd,
        **{key: value for key in keys if (value := getattr(server, key)) is not None},
    )


class _Endpoint(Struct):
    url: str
    token_env: str | None = None
    headers_env: dict[str, str] = {}
    private: bool = False


def check_endpoints(endpoints: object, intent_policy: object = None) -> None:
    """It connects to nothing, and does not read the environment."""
    _build_all(endpoints, stand_in)
    read_policy(intent_policy)


def build_endpoints(endpoints: object) -> list[Endpoint]:
    return _build_all(endpoints, secret_from)


def _build_all(endpoints: object, secret: Secrets) -> list[Endpoint]:
    if not isinstance(endpoints, list | tuple):
        raise UsageError("'endpoints' takes a list, such as [\"https://example.com/*\"].")
    built = []
    for number, given in enumerate(endpoints, 1):
        with within(f"endpoint {number}"):
            built.append(_build_endpoint(given, secret))
    return built


def _build_endpoint(given: object, secret: Secrets) -> Endpoint:
    if isinstance(given, str):
        return Endpoint(given)
    if not isinstance(given, dict):
        raise UsageError('Give a pattern, or a table such as { url = "https://example.com/*" }.')
    for key in given.keys() & {"headers", "api_key", "password", "secret"}:
        raise UsageError(
            f"'{key}' would put a secret in a file. Give token_env or headers_env a variable's name instead."
        )
    table = fill(_Endpoint, given)
    headers = secret_headers(table.token_env, table.headers_env, secret)
    return Endpoint(table.url, headers=headers, private=table.private)


Peers = dict[str, str | dict[str, Any]]


class _Peer(Struct):
    url: str
    token_env: str | None = None
    description: str | None = None
    timeout: float | None = None


def check_peers(peers: Peers) -> None:
    """It connects to nothing, and does not read the environment."""
    build_peers(peers, stand_in)


def build_peers(peers: Peers, secret: Secrets = secret_from) -> dict[str, RemoteAgent]:
    built = {}
    for name, given in peers.items():
        with within(f"peer {name!r}"):
            peer, token = _Peer(given) if isinstance(given, str) else fill(_Peer, given), None
            if peer.token_env is not None:
                check_variable("token_env", peer.token_env)
                token = secret(peer.token_env)
            built[name] = RemoteAgent(
                peer.url, token=token, name=name, description=peer.description, timeout=peer.timeout
            )
    return built
