"""Checks an identity provider's JWTs against its key set, and reads their claims as a `Principal`."""

import asyncio
import logging
import time
from importlib.util import find_spec
from typing import Any

from msgspec import DecodeError, Struct, json

from stoic._util.certificates import system_certificates
from stoic._util.wording import describe
from stoic.config.access import Jwt
from stoic.kernel.errors import StoicError, UsageError, missing_extra
from stoic.server.principal import ROLES, NotSignedIn, Principal, Role

_LEEWAY_SECONDS = 30
"""The provider's clock may be this far ahead. An expiry gets no leeway."""
_FRESH_SECONDS = 300
_RETRY_SECONDS = 30
_USABLE_SECONDS = 3600
"""While the provider is down, its last keys are trusted for this long."""
_BETWEEN_FETCHES = 1
_FETCH_SECONDS = 5
_MOST_REMEMBERED = 20_000

_logger = logging.getLogger("stoic")

Key = dict[str, Any]


class KeysUnavailable(StoicError):
    """The provider's key set cannot be read, so a JWT can be neither accepted nor refused."""


class _Document(Struct):
    keys: list[Key]


class KeySet:
    """This holds a provider's public keys. It reads them again when they are old, or lack one."""

    def __init__(self, url: str) -> None:
        self._url, self._turn = url, asyncio.Lock()
        self._keys: list[Key] = []
        self._tried_at = self._read_at = self._due_at = -float("inf")

    async def current(self) -> list[Key]:
        """Give the keys. It is the same list for as long as they do not change."""
        now = time.monotonic()
        if now >= self._due_at or now - self._read_at > _USABLE_SECONDS:
            self._due_at = now + _RETRY_SECONDS  # Other requests go on with the old keys meanwhile.
            await self._fetch(now)
            if now - self._read_at > _USABLE_SECONDS:
                raise KeysUnavailable("The identity provider's keys cannot be read. Try again later.")
        return self._keys

    async def named(self, id: str | None) -> list[Key]:
        """Give the keys with this id or, without one, all. An id that is new may be from a rotation."""
        if id is not None and all(key.get("kid") != id for key in self._keys):
            await self._fetch(time.monotonic())
        return [key for key in self._keys if id in (None, key.get("kid"))]

    async def _fetch(self, asked_at: float) -> None:
        """Requests that wait together share one fetch, so that made-up ids cannot flood the provider."""
        import aiohttp

        async with self._turn:
            if self._tried_at >= asked_at:
                return None
            await asyncio.sleep(max(0, self._tried_at + _BETWEEN_FETCHES - time.monotonic()))
            started = time.monotonic()
            try:
                async with (
                    asyncio.timeout(_FETCH_SECONDS),
                    aiohttp.ClientSession(trust_env=True) as http,
                    http.get(self._url, allow_redirects=False, ssl=system_certificates()) as response,
                ):
                    if response.status != 200:
                        raise OSError(f"it answered {response.status}")
                    listed = json.decode(await response.read(), type=_Document).keys
            except (aiohttp.ClientError, OSError, DecodeError) as error:
                self._tried_at = time.monotonic()
                return _logger.error("The key set at %s cannot be read: %s", self._url, describe(error))
            keys = [key for key in listed if key.get("use", "sig") == "sig"]
            self._keys = self._keys if keys == self._keys else keys
            self._tried_at, self._read_at, self._due_at = started, started, started + _FRESH_SECONDS
        return None


class Jwts:
    """This signs in the holders of one provider's JWTs. It checks each signature once."""

    def __init__(self, settings: Jwt) -> None:
        if not (find_spec("jwt") and find_spec("cryptography")):
            raise missing_extra("jwt", "[server.jwt]")
        self._settings, self._key_set = settings, KeySet(settings.jwks_url)
        self._known: dict[str, tuple[Principal, float]] = {}
        self._known_under: list[Key] = []

    async def holder_of(self, text: str) -> Principal:
        """Say whom a JWT is for, or raise `NotSignedIn` with the reason."""
        keys = await self._key_set.current()
        if keys is not self._known_under or len(self._known) > _MOST_REMEMBERED:
            self._known, self._known_under = {}, keys
        known = self._known
        if text not in known:
            claims = await self._verified(text)
            try:
                known[text] = self._principal(claims), float(claims["exp"])
            except OverflowError:
                raise NotSignedIn("The JWT is refused: Its expiry is no time.") from None
        principal, expires = known[text]
        if expires <= time.time():
            raise NotSignedIn("The JWT has expired.")
        return principal

    async def _verified(self, text: str) -> dict[str, Any]:
        import jwt

        settings, problem = self._settings, "The provider has no such key."
        try:
            header = jwt.get_unverified_header(text)
        except (jwt.PyJWTError, RecursionError):
            raise NotSignedIn("The bearer token is not a JWT.") from None
        if (algorithm := header.get("alg")) not in settings.algorithms:
            raise NotSignedIn(f"A JWT must be signed with {' or '.join(settings.algorithms)}.")
        for key in await self._key_set.named(header.get("kid")):
            try:
                return jwt.decode(
                    text,
                    jwt.PyJWK(key, key.get("alg", algorithm)),
                    algorithms=settings.algorithms,
                    issuer=[settings.issuer],
                    audience=settings.audience,
                    leeway=_LEEWAY_SECONDS,
                    options={"require": ["exp", "iss", "aud"]},
                )
            except (jwt.PyJWTError, TypeError, ValueError) as error:
                problem = f"{error!s:.200}"
        raise NotSignedIn(f"The JWT is refused: {problem}")

    def _principal(self, claims: dict[str, Any]) -> Principal:
        settings = self._settings
        given = _claim(claims, settings.role_claim) if settings.role_claim else None
        names = [each for each in (given if isinstance(given, list) else [given]) if isinstance(each, str)]
        roles: dict[str, Role] = {role: role for role in ROLES} if settings.roles is None else settings.roles
        metadata = {name: _claim(claims, name) for name in settings.metadata_claims}
        try:
            return Principal(
                _name(claims, settings.sender_claim),
                # An admin whose tenant is missing must not become the admin of all.
                _name(claims, settings.tenant_claim) if settings.tenant_claim else None,
                max((roles[name] for name in names if name in roles), key=ROLES.index, default="user"),
                metadata={name: value for name, value in metadata.items() if value is not None},
            )
        except UsageError as error:
            raise NotSignedIn(f"The JWT is refused: {error}") from None


def _claim(claims: Any, name: str) -> Any:
    """Find a claim by its whole name, which may be a URL, or else by a path such as realm_access.roles."""
    if not isinstance(claims, dict):
        return None
    first, dot, rest = name.partition(".")
    return _claim(claims.get(first), rest) if dot and name not in claims else claims.get(name)


def _name(claims: dict[str, Any], claim: str) -> str:
    if type(value := _claim(claims, claim)) not in (str, int):
        raise UsageError(f"It needs the claim {claim!r}, as text.")
    if str(value) != str(value).strip():  # To its issuer, "ann " may be another person than "ann".
        raise UsageError(f"Its claim {claim!r} starts or ends with a space.")
    return str(value)
