"""Finds out who sent a request: by the server's token, a stored token, a JWT, or `authenticate`."""

from functools import lru_cache
from hmac import compare_digest
from typing import cast

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Receive, Scope

from stoic._util.aio import resolved
from stoic._util.secrets import protect, redact
from stoic._util.wording import describe
from stoic.config.access import Access
from stoic.kernel.errors import StoicError, UsageError
from stoic.server.jwts import Jwts
from stoic.server.principal import OPERATOR, Authenticate, NotSignedIn, Principal, Role
from stoic.storage import Store
from stoic.storage.tokens import PREFIX, Token, Tokens

_BEARER = "stoic.bearer"
_SEND_A_TOKEN = "Send a token of this server, as the header 'Authorization: Bearer TOKEN'."


@lru_cache(10_000)
def _principal_of(token: Token) -> Principal:
    name = token.sender or f"token {token.id}"
    return Principal(token.sender, token.tenant, cast(Role, token.role), name=name)


class SignIn:
    """This holds a server's ways to sign in."""

    def __init__(self, store: Store, token: str, access: Access, authenticate: Authenticate | None) -> None:
        has_a_way = token or access.jwt or authenticate
        if not (has_a_way and token.isascii() and token.isprintable() and " " not in token):
            raise UsageError(
                "The server needs a token of ASCII letters, digits and marks. "
                "Set STOIC_TOKEN, or pass token= or authenticate=."
            )
        if not (authenticate is None or callable(authenticate)):
            raise UsageError(
                "authenticate= takes a function of the request, which gives a Principal or None."
            )
        if token:
            protect(token)
        self._token, self._authenticate, self._origins = token.encode(), authenticate, access.origins
        self._stored, self._jwts = Tokens(store), Jwts(access.jwt) if access.jwt else None

    async def principal_of(self, scope: Scope, headers: Headers, receive: Receive) -> Principal:
        """Say who sent the request, or raise `NotSignedIn`. Any other error means that nobody can tell."""
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        bearer = bearer.strip() if scheme.lower() == "bearer" else ""
        try:
            principal = await self._holder_of(bearer)
        except NotSignedIn:
            if not (found := await self._ask(Request(scope, receive))):
                raise
            if not bearer:
                self._check_origin(scope["method"], headers)
            return found
        scope[_BEARER] = bearer
        return principal

    async def still_holds(self, scope: Scope) -> bool:
        """Say whether the token that opened a stream is still good. `authenticate` is not asked again."""
        try:
            return _BEARER not in scope or bool(await self._holder_of(scope[_BEARER]))
        except StoicError:
            return False

    async def _holder_of(self, bearer: str) -> Principal:
        if self._token and compare_digest(bearer.encode("latin-1"), self._token):
            return OPERATOR
        if bearer.startswith(PREFIX):
            if not (token := await self._stored.find(bearer)):
                raise NotSignedIn("That token is unknown, has expired or has been revoked.")
            return _principal_of(token)
        if self._jwts and bearer.count(".") == 2:
            return await self._jwts.holder_of(bearer)
        raise NotSignedIn(_SEND_A_TOKEN)

    async def _ask(self, request: Request) -> Principal | None:
        try:
            found = await resolved(self._authenticate(request)) if self._authenticate else None
            if not isinstance(found, Principal | None):
                raise TypeError(f"it must give a Principal or None, not a {type(found).__name__}")
        except HTTPException:
            raise
        except Exception as error:
            raise StoicError(redact(f"authenticate failed: {describe(error)}")) from error
        return found

    def _check_origin(self, method: str, headers: Headers) -> None:
        """A browser adds cookies to what another site's page sends, and only then asks if it may."""
        origin = headers.get("origin")
        if origin is None or method == "GET" or origin in self._origins:
            return
        if headers.get("sec-fetch-site") != "same-origin" and origin.partition("://")[2] != headers.get(
            "host"
        ):
            raise HTTPException(
                403, f"Pages of {origin:.200} may not do this. List it in the server's origins."
            )
