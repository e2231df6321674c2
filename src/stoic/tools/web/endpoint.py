"""One entry of an allowlist."""

from collections.abc import Mapping

from stoic._util.secrets import protect
from stoic.kernel.errors import UsageError
from stoic.tools.web.addresses import is_address
from stoic.tools.web.credentials import secrets_in
from stoic.tools.web.headers import check_headers
from stoic.tools.web.urls import Pattern


class Endpoint:
    """URLs that an agent may reach, with credentials that it never sees.

        Endpoint("https://api.example.com/v1/*", headers={"Authorization": f"Bearer {token}"})
        Endpoint("https://wiki.corp.example/*", private=True)

    Every one of `headers` is treated as a secret. `private` lets the host resolve to an address that is not
    public, which `localhost` and a literal address may do anyway.
    """

    def __init__(
        self, pattern: str, *, headers: Mapping[str, str] | None = None, private: bool = False
    ) -> None:
        self._pattern = parsed = Pattern(pattern)
        try:
            check_headers(headers or {})
        except ValueError as error:
            raise UsageError(f"{pattern}: {error}") from None
        if headers and parsed.is_wild:
            raise UsageError(f"{pattern} would send its credentials to many hosts. Name one host.")
        if not isinstance(private, bool):
            raise UsageError(f"{pattern}: private is True or False, not {private!r}.")
        self.pattern = pattern
        self.private = private or (
            not parsed.is_wild and (parsed.host == "localhost" or is_address(parsed.host))
        )
        self._headers = {name: value.strip() for name, value in (headers or {}).items()}
        self._secrets = secrets_in(self._headers)
        for secret in sorted(self._secrets, key=len, reverse=True):
            protect(secret)

    def __repr__(self) -> str:
        return f"<endpoint {self.pattern}>"
