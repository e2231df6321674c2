"""The keys of `[server]` that say who may reach it: `origins`, and the table `jwt`."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from stoic._util.wording import unknown
from stoic.config.values import fill, within
from stoic.kernel.errors import UsageError

KEYS = ("origins", "jwt")

# With a shared secret, whoever can read the key set could sign.
_ALGORITHMS = (*(f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)), "EdDSA")
_ORIGIN = re.compile(r"[a-z][a-z\d+.-]*://([a-z\d_.-]+|\[[\da-f:]+\])(:\d+)?")
_SAFE_URL = re.compile(r"https://[^/\s]\S*|http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(/\S*)?")

Text = Annotated[str, Meta(min_length=1)]


class Jwt(Struct, frozen=True):
    """The `[server.jwt]` table names an identity provider, and says how to read its claims."""

    jwks_url: str
    issuer: Text
    audience: Text | Annotated[list[Text], Meta(min_length=1)]
    algorithms: Annotated[tuple[str, ...], Meta(min_length=1)] = ("RS256", "ES256")
    sender_claim: Text = "sub"
    tenant_claim: Text | None = None
    role_claim: Text | None = None
    """Without it, everyone is a user."""
    roles: dict[str, Literal["user", "approver", "admin"]] | None = None
    """This maps the provider's names to roles. By default they are the same."""
    metadata_claims: tuple[str, ...] = ()


class Access(Struct, frozen=True):
    """This says which pages may call a server, and whose JWTs it takes."""

    origins: tuple[str, ...] = ()
    jwt: Jwt | None = None


class _Table(Struct):
    origins: list[str] = []
    jwt: dict[str, Any] | None = None


def read_access(server: dict[str, Any]) -> Access:
    """Read and check these keys of a `[server]` table."""
    given = fill(_Table, {key: server[key] for key in KEYS if key in server})
    with within("jwt"):
        jwt = None if given.jwt is None else _checked(fill(Jwt, given.jwt))
    return Access(as_origins(given.origins), jwt)


def as_origins(given: Iterable[str]) -> tuple[str, ...]:
    """Write origins as a browser sends them, or raise `UsageError`."""
    origins = []
    for each in [given] if isinstance(given, str) else given:
        origin = str(each).strip().lower().removesuffix("/")
        if origin != "*" and not _ORIGIN.fullmatch(origin):
            raise UsageError(f'{each!r} is no origin. Write one as "https://example.com", with no path.')
        origins.append(origin.removesuffix({"https": ":443", "http": ":80"}.get(origin.split(":")[0], "")))
    return tuple(origins)


def _checked(jwt: Jwt) -> Jwt:
    if not _SAFE_URL.fullmatch(jwt.jwks_url):
        raise UsageError(
            "'jwks_url' must start with https://, since whoever can change the keys can sign in."
        )
    for name in set(jwt.algorithms).difference(_ALGORITHMS):
        raise UsageError(unknown("public-key algorithm", name, _ALGORITHMS))
    if jwt.roles and not jwt.role_claim:
        raise UsageError("'roles' needs 'role_claim', which names the claim that holds them.")
    return jwt
