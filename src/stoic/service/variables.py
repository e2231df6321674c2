"""Secrets in `stoic.toml`, which gives only the names of their environment variables."""

import os
import re
from collections.abc import Callable, Mapping

from stoic._util.secrets import protect
from stoic.kernel.errors import UsageError

Secrets = Callable[[str], str]
"""Gives a variable's value."""


def check_variable(key: str, name: str) -> None:
    # The value is not shown, because it is probably the secret itself.
    if not re.fullmatch(r"[A-Za-z_]\w*", name):
        raise UsageError(f"'{key}' takes the name of an environment variable, such as MY_KEY, not its value.")


def secret_from(variable: str) -> str:
    if not (value := os.environ.get(variable, "").strip()):
        raise UsageError(f"The environment variable {variable} is not set. Set it, and try again.")
    protect(value)
    return value


def stand_in(variable: str) -> str:
    """In place of `secret_from`, to check a table without the environment."""
    return "-"


def secret_headers(token_env: str | None, headers_env: Mapping[str, str], secret: Secrets) -> dict[str, str]:
    for variable in headers_env.values():
        check_variable("headers_env", variable)
    headers = {name: secret(variable) for name, variable in headers_env.items()}
    if token_env is not None:
        check_variable("token_env", token_env)
        if "authorization" in map(str.lower, headers):
            raise UsageError("'token_env' and 'headers_env' both set Authorization. Keep one.")
        headers["Authorization"] = f"Bearer {secret(token_env)}"
    return headers
