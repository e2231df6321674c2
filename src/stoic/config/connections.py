"""What an agent of `stoic.toml` connects to: its MCP servers, web endpoints and A2A peers.

Building connects to nothing. With `placeholder` for `secret` it reads no secret, and so serves as the check.
"""

from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from stoic._util.secrets import is_secret_name
from stoic.config.values import (
    SECRET_KEYS,
    Secrets,
    check_variable,
    fill,
    path_in,
    placeholder,
    secret_from,
    secret_headers,
    within,
)
from stoic.kernel.errors import UsageError
from stoic.tools import MCP, ClientCredentials, Endpoint, OAuth, RemoteAgent
from stoic.tools.isolation.policy import isolation_options


class _Login(Struct):
    scopes: list[str] | None = None
    client_id: str | None = None
    client_secret_env: str | None = None
    issuer: str | None = None
    redirect_uri: str | None = None
    client_metadata_url: str | None = None


class _Credentials(Struct):
    client_id: str
    issuer: str
    client_secret_env: str | None = None
    private_key_env: str | None = None
    algorithm: str = "RS256"
    scopes: list[str] | None = None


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
    retries: int | None = None
    oauth: dict[str, Any] | None = None
    client_credentials: dict[str, Any] | None = None
    roots: list[str] = []
    elicitation: bool | None = None
    instructions: bool | None = None
    isolate: bool | dict[str, Any] = False
    network: list[str | dict[str, Any]] = []


def build_mcp(given: str | dict[str, Any], folder: Path, secret: Secrets = secret_from) -> list[MCP]:
    """Make the servers of an `mcpServers` JSON file or of a table. They run in `folder`."""
    if isinstance(given, str):
        return MCP.from_file(path_in(folder, given))
    servers = []
    for name, table in given.items():
        with within(f"server {name!r}"):
            if not isinstance(table, dict):
                raise UsageError("Put each server's keys in a table of its own, such as [agents.mcp.files].")
            servers.append(_build_server(name, fill(_Server, table), folder, secret))
    return servers


def check_mcp(given: str | dict[str, Any]) -> None:
    """Raise if the `mcp` key is wrongly written. A JSON file is not read until the agent is built."""
    if isinstance(given, dict):
        build_mcp(given, Path(), placeholder)
    elif not given.strip():
        raise UsageError("Give the path of an mcpServers JSON file, or a table such as [agents.mcp.files].")


def program_env(
    env: dict[str, str], secret_env: list[str] | dict[str, str], secret: Secrets
) -> dict[str, str]:
    """Give a program's variables. `secret_env` lists Stoic's own, or maps the program's names to them."""
    _refuse_secrets("env", env, "secret_env")
    variables = secret_env if isinstance(secret_env, dict) else {name: name for name in secret_env}
    for variable in variables.values():
        check_variable("secret_env", variable)
    return env | {key: secret(each) for key, each in variables.items()}


def _refuse_secrets(key: str, plain: dict[str, str], fix: str) -> None:
    for name in filter(is_secret_name, plain):
        raise UsageError(
            f"{name!r} in '{key}' would put a secret in a file. Give {fix} a variable's name instead."
        )


def _build_server(name: str, server: _Server, folder: Path, secret: Secrets) -> MCP:
    env = program_env(server.env, server.secret_env, secret)
    _refuse_secrets("headers", server.headers, "token_env or headers_env")
    if (server.command is None) == (server.url is None) or (server.url and server.args):
        raise UsageError("Give it either 'command', with any 'args', or 'url'.")
    command = [server.command] if isinstance(server.command, str) else server.command or []
    keys = (
        "prefix",
        "include",
        "exclude",
        "trusted",
        "timeout",
        "connect_timeout",
        "search_above",
        "retries",
        "elicitation",
        "instructions",
    )
    isolation = isolation_options(server.isolate, server.network, folder)
    if server.url and server.isolate is not False:
        raise UsageError("'isolate' is for a server that Stoic starts, not for one at a URL.")
    return MCP(
        [*command, *server.args] if server.url is None else server.url,
        name=name,
        headers=server.headers | secret_headers(server.token_env, server.headers_env, secret),
        env=env,
        cwd=path_in(folder, server.cwd or "") if command else server.cwd,
        auth=_build_auth(server, secret),
        roots=[path_in(folder, each) for each in server.roots],
        # A file is checked on machines that run none of its servers, and need no bubblewrap.
        **{} if secret is placeholder else isolation,
        **{key: value for key in keys if (value := getattr(server, key)) is not None},
    )


def _build_auth(server: _Server, secret: Secrets) -> OAuth | ClientCredentials | None:
    if server.oauth is not None and server.client_credentials is not None:
        raise UsageError("Give it either 'oauth', for a person's login, or 'client_credentials'.")
    if server.client_credentials is not None:
        with within("client_credentials"):
            return ClientCredentials(**_with_secrets(_Credentials, server.client_credentials, secret))
    with within("oauth"):
        return None if server.oauth is None else OAuth(**_with_secrets(_Login, server.oauth, secret))


def _with_secrets(shape: type[Struct], table: dict[str, Any], secret: Secrets) -> dict[str, Any]:
    """Check the table, and put in place of each key that ends in _env its variable's value."""
    for key in table.keys() & {"client_secret", "private_key", *SECRET_KEYS}:
        fix = "private_key_env" if key == "private_key" else "client_secret_env"
        raise UsageError(f"'{key}' would put a secret in a file. Give {fix} a variable's name instead.")
    options = structs.asdict(fill(shape, table))
    for key in [key for key in options if key.endswith("_env")]:
        if (variable := options.pop(key)) is not None:
            check_variable(key, variable)
            options[key.removesuffix("_env")] = secret(variable)
    return options


class _Endpoint(Struct):
    url: str
    token_env: str | None = None
    headers_env: dict[str, str] = {}
    private: bool = False


def build_endpoints(endpoints: list[str | dict[str, Any]], secret: Secrets = secret_from) -> list[Endpoint]:
    """Make the allowlist of `fetch`, from patterns and from tables that add credentials to a pattern."""
    built = []
    for number, given in enumerate(endpoints, 1):
        with within(f"endpoint {number}"):
            built.append(_build_endpoint(given, secret))
    return built


def _build_endpoint(given: str | dict[str, Any], secret: Secrets) -> Endpoint:
    if isinstance(given, str):
        return Endpoint(given)
    for key in given.keys() & {"headers", "api_key", "password", "secret"}:
        raise UsageError(
            f"'{key}' would put a secret in a file. Give token_env or headers_env a variable's name instead."
        )
    table = fill(_Endpoint, given)
    headers = secret_headers(table.token_env, table.headers_env, secret)
    return Endpoint(table.url, headers=headers, private=table.private)


class _Peer(Struct):
    url: str
    token_env: str | None = None
    description: str | None = None
    timeout: float | None = None


def build_peers(
    peers: dict[str, str | dict[str, Any]], secret: Secrets = secret_from
) -> dict[str, RemoteAgent]:
    """Make the remote A2A agents, each of which is given as a URL or a table."""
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
