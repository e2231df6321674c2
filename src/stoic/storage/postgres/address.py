"""Where a PostgreSQL store is. Only `parameters` holds the password."""

import re
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from stoic.kernel.errors import UsageError

# Without these, a server that vanishes from the network is noticed only after many minutes.
_DEFAULTS = {
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 1,
    "tcp_user_timeout": 10_000,
    "fallback_application_name": "stoic",
}


class Address:
    def __init__(self, url: str) -> None:
        if (given := _parsed(url)) is None:
            raise UsageError(
                "The PostgreSQL URL is not valid. Write it as postgresql://user:password@host:5432/database, "
                "with any of @ / ? % and spaces in the password percent-encoded."
            )
        self.parameters: dict[str, Any] = _DEFAULTS | given | {"client_encoding": "UTF8"}
        user, host, port, database = (given.get(name, "") for name in ("user", "host", "port", "dbname"))
        host = f"[{host}]" if ":" in host else host
        self._shown = f"postgresql://{user and f'{user}@'}{host}{port and f':{port}'}/{database}"

    def __str__(self) -> str:
        return self._shown


def _parsed(url: str) -> dict[str, Any] | None:
    try:
        given: dict[str, Any] = conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):  # Its message would quote the URL.
        return None
    # A bare @ or / in a password spills the rest of it into these, which are shown.
    is_spilt = "@" in given.get("host", "") + given.get("dbname", "")
    return None if is_spilt or not re.fullmatch(r"[\d,]*", given.get("port", "")) else given
