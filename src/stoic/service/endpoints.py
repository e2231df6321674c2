"""An agent's `endpoints` in `stoic.toml`: patterns, or tables with a pattern and its credentials."""

from msgspec import Struct

from stoic.kernel.errors import UsageError
from stoic.service.tables import fill, within
from stoic.service.variables import Secrets, secret_from, secret_headers, stand_in
from stoic.tools import Endpoint
from stoic.tools.web.allowlist import read_policy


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
            built.append(_build(given, secret))
    return built


def _build(given: object, secret: Secrets) -> Endpoint:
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
