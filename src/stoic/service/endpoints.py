"""An agent's `endpoints` in `stoic.toml`: patterns, or tables with a pattern and its credentials."""

from collections.abc import Callable

from msgspec import Struct

from stoic.kernel.errors import UsageError
from stoic.service.models import check_variable, secret_from
from stoic.service.tables import fill, within
from stoic.tools import Endpoint
from stoic.tools.web.intents import read_policy


class _Endpoint(Struct):
    url: str
    token_env: str | None = None
    headers_env: dict[str, str] = {}
    private: bool = False


def check_endpoints(endpoints: object, intent_policy: object = None) -> None:
    """It connects to nothing, and does not read the environment."""
    _build_all(endpoints, lambda variable: "-")
    read_policy(intent_policy)


def build_endpoints(endpoints: object) -> list[Endpoint]:
    return _build_all(endpoints, secret_from)


def _build_all(endpoints: object, secret: Callable[[str], str]) -> list[Endpoint]:
    if not isinstance(endpoints, list | tuple):
        raise UsageError("'endpoints' takes a list, such as [\"https://example.com/*\"].")
    built = []
    for number, given in enumerate(endpoints, 1):
        with within(f"endpoint {number}"):
            built.append(_build(given, secret))
    return built


def _build(given: object, secret: Callable[[str], str]) -> Endpoint:
    if isinstance(given, str):
        return Endpoint(given)
    if not isinstance(given, dict):
        raise UsageError('Give a pattern, or a table such as { url = "https://example.com/*" }.')
    for key in given.keys() & {"headers", "api_key", "password", "secret"}:
        raise UsageError(
            f"'{key}' would put a secret in a file. Give token_env or headers_env a variable's name instead."
        )
    table = fill(_Endpoint, given)
    for variable in table.headers_env.values():
        check_variable("headers_env", variable)
    headers = {name: secret(variable) for name, variable in table.headers_env.items()}
    if table.token_env is not None:
        check_variable("token_env", table.token_env)
        if "authorization" in map(str.lower, headers):
            raise UsageError("'token_env' and 'headers_env' both set Authorization. Keep one.")
        headers["Authorization"] = f"Bearer {secret(table.token_env)}"
    return Endpoint(table.url, headers=headers, private=table.private)
