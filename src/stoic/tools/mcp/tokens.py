"""Gets, keeps and renews a server's OAuth tokens, with the SDK's client.

A login's tokens are in a file that all of a user's processes share, under the server's exact URL. The SDK
sends them only there, and lets one process at a time refresh them. Client credentials' tokens stay in memory.
"""

import os
import shlex
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import httpx2
from mcp.client import oauth
from mcp.client.auth.extensions.client_credentials import SignedJWTParameters
from msgspec import DecodeError, json

from stoic._util.folders import data_folder
from stoic._util.secrets import protect, unprotect
from stoic._util.wording import describe, shorten
from stoic.kernel.errors import UsageError
from stoic.tools.mcp.auth import ClientCredentials, OAuth
from stoic.tools.mcp.requests import NeedsLogin, NotConnected, RequestFailed
from stoic.tools.mcp.targets import ServerUrl

_SECRET_FIELDS = ("access_token", "refresh_token", "id_token", "client_secret", "code_verifier")
# Each secret slows redaction a little, and a process may renew its tokens for months.
_SECRETS_KEPT = 30
_SECONDS_TO_KEEP_A_CHALLENGE = 7 * 24 * 3600

_protected: defaultdict[str, deque[str]] = defaultdict(deque)


class _RedactedStore:
    """Has every secret that passes through a store redacted."""

    def __init__(self, inner: oauth.OAuthStore) -> None:
        self._inner = inner

    async def get(self, key: oauth.StoreKey) -> str | None:
        return _protect_all(key, await self._inner.get(key))

    async def compare_and_set(
        self, key: oauth.StoreKey, expected: str | None, value: str | None, ttl: int | None
    ) -> bool:
        return await self._inner.compare_and_set(key, expected, _protect_all(key, value), ttl)


class _LoginStore:
    """Keeps logins in a folder that only its owner can enter. Looking does not create it."""

    def __init__(self) -> None:
        self._folder = logins_folder()
        self._inner = oauth.FileOAuthStore(self._folder, encryption_key=None)

    async def get(self, key: oauth.StoreKey) -> str | None:
        if not os.path.isdir(self._folder):
            return None
        self._make_private()
        return await self._inner.get(key)

    async def compare_and_set(
        self, key: oauth.StoreKey, expected: str | None, value: str | None, ttl: int | None
    ) -> bool:
        for folder in (self._folder.parent, self._folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._make_private()
        return await self._inner.compare_and_set(key, expected, value, ttl)

    def _make_private(self) -> None:
        """A copy or a restored backup may have wider permissions."""
        for path in (self._folder, *self._folder.glob("*.sqlite3")):
            if (mode := path.stat().st_mode) & 0o077:
                path.chmod(mode & 0o700)


class _Steps(oauth.OAuthSteps):
    async def discover(self, ctx: oauth.StepContext, /) -> oauth.Discovery:
        """Also take a server that is its own issuer under a path, as protocol 2025-03-26 allowed.

        It is known by its origin, which it could as well have named, so it gains no other issuer's tokens.
        """
        try:
            return await super().discover(ctx)
        except oauth.OAuthError as error:
            if error.reason != "issuer_mismatch" or ctx.settings.issuer:
                raise
            lenient = replace(ctx.settings, skip_issuer_metadata_validation=True)
            found = await super().discover(replace(ctx, settings=lenient))
            if httpx2.URL(found.authorization_server.issuer) != httpx2.URL(ctx.server_url).copy_with(
                raw_path=b""
            ):
                raise
            return found


def logins_folder() -> Path:
    """Give the folder that holds this user's logins."""
    return data_folder() / "mcp-logins"


def _protect_all(key: oauth.StoreKey, value: str | None) -> str | None:
    recent = _protected[str(key)]
    with suppress(DecodeError):
        for secret in _secrets_in(json.decode(value or "null")):
            with suppress(ValueError):
                recent.remove(secret)
            recent.append(secret)
            protect(secret)
    while len(recent) > _SECRETS_KEPT:
        unprotect(recent.popleft())
    return value


def _secrets_in(value: Any) -> Iterator[str]:
    for name, each in value.items() if isinstance(value, dict) else ():
        yield from [each] if name in _SECRET_FIELDS and isinstance(each, str) else _secrets_in(each)


def auth_for(server: ServerUrl) -> oauth.UserAuth:
    """Make what adds the server's token to a request. It never asks a person: it raises."""
    given = server.auth or OAuth()
    is_login = isinstance(given, OAuth)
    try:
        app = oauth.OAuthApp(
            "Stoic",
            store=_RedactedStore(_LoginStore() if is_login else oauth.InMemoryOAuthStore()),
            client_metadata_url=given.client_metadata_url if isinstance(given, OAuth) else None,
            server_settings={server.url: _settings(given, server.url)},
            steps=_Steps(),
            http_client_factory=partial(httpx2.AsyncClient, mounts=UNPROXIED),
        )
    except ValueError as error:
        raise UsageError(f"Its OAuth settings cannot be used: {error}.") from None
    return app.auth(server.url, user_id="stoic")


UNPROXIED: dict[str, httpx2.AsyncBaseTransport | None] = {
    f"all://{host}": None for host in ("localhost", "127.0.0.1", "[::1]")
}
"""A proxy that the environment names could not reach these hosts."""


def _settings(given: OAuth | ClientCredentials, url: str) -> oauth.ServerSettings:
    client = None
    if given.client_id and given.issuer:
        client = oauth.RegisteredClient(
            issuer=given.issuer,
            client_id=given.client_id,
            client_secret=given.client_secret,
            assertion_provider=_signer(given) if isinstance(given, ClientCredentials) else None,
        )
    if isinstance(given, OAuth):
        return oauth.ServerSettings(
            client=client,
            issuer=given.issuer,
            scopes=given.scopes,
            redirect_uri=given.redirect_uri,
            allow_fixed_redirect_uri=given.redirect_uri is not None,
        )
    return oauth.ServerSettings(
        client=client, issuer=given.issuer, scopes=given.scopes or [], resource=url, grant=_grant(given)
    )


def _signer(given: ClientCredentials) -> oauth.AssertionProvider | None:
    if not given.private_key:
        return None
    return SignedJWTParameters(
        issuer=given.client_id,
        subject=given.client_id,
        signing_key=given.private_key,
        signing_algorithm=given.algorithm,
    ).create_assertion_provider()


def _grant(given: ClientCredentials) -> oauth.Grant:
    if not (assertion := given.assertion):
        return oauth.client_credentials
    return oauth.jwt_bearer(lambda context: assertion(context.issuer, context.resource))


async def failure_from(error: oauth.OAuthError, server: ServerUrl) -> RequestFailed:
    """Say what a request that could not be authorized needs, and note for a login what the server wants."""
    if not isinstance(error, oauth.AuthorizationRequiredError):
        return NotConnected(explain(error))
    if error.challenge:
        with suppress(Exception):  # The login can ask the server itself.
            await keep_challenge(server, error.challenge)
    need = "a login"
    if error.challenge and error.challenge.insufficient_scope:
        need = f"a login with more scopes ({shorten(' '.join(error.challenge.scopes), 200)})"
    elif error.reason != "no_tokens":
        need = "a new login, since the last one has expired or was revoked"
    elif not (error.challenge and error.challenge.resource_metadata_url):
        need = "credentials in its headers (it answered HTTP 401), or a login"
    # Only stoic.toml or the program knows a server by its name, and only they have its settings.
    command = "stoic mcp login " + shlex.quote(server.label or server.url)
    other = f"stoic mcp login {shlex.quote(server.url)}"
    other = other if server.auth == OAuth() else f"{command} --agent MODULE:ATTRIBUTE"
    otherwise = f" (without a stoic.toml, `{other}`)" if other != command else ""
    return NeedsLogin(f"It needs {need}. Run `{command}`{otherwise}.")


def explain(error: oauth.OAuthError) -> str:
    """Put the SDK's error in words for a user of Stoic, who cannot pass the settings that it suggests."""
    if isinstance(error, oauth.PreRegistrationRequiredError):
        return (
            f"{error.issuer} does not let clients register themselves. Register one there, "
            "and give the server's OAuth settings its client_id, issuer and redirect_uri."
        )
    sentences = [each for each in str(error).split(". ") if "ServerSettings" not in each]
    if error.reason == "insecure_server_url":
        sentences.append("Use HTTPS")
    if error.reason == "store_failed":
        sentences = [f"The logins in {logins_folder()} cannot be used"]
    cause = [describe(error.__cause__)] if error.__cause__ and str(error.__cause__) else []
    said = ". ".join(filter(None, [*(sentences or [str(error)]), error.description, *cause]))
    return f"OAuth failed: {shorten(said, 600).rstrip('.')}."


def _challenge_key(server: ServerUrl) -> oauth.StoreKey:
    return oauth.StoreKey(kind="challenge", context=oauth.AuthContext(server_url=server.url, user_id="stoic"))


async def last_challenge(server: ServerUrl) -> oauth.Challenge | None:
    """Give what the server asked for when it last refused a request, in whichever process."""
    stored = await _LoginStore().get(_challenge_key(server))
    return oauth.Challenge.model_validate_json(stored) if stored else None


async def keep_challenge(server: ServerUrl, challenge: oauth.Challenge | None) -> None:
    """Keep the server's challenge for the next login or, with None, forget it."""
    store, key = _LoginStore(), _challenge_key(server)
    old, new = await store.get(key), challenge.model_dump_json() if challenge else None
    if old != new:
        await store.compare_and_set(key, old, new, _SECONDS_TO_KEEP_A_CHALLENGE)
