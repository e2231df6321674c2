"""Keeps the tokens that `stoic token` makes. The store has only their hashes.

A server remembers the tokens that it has met, and asks the store twice a second at most whether any has
been revoked since. `revoke` outwaits that, so once it returns, no process accepts the token.
"""

import asyncio
import secrets
import time
from datetime import timedelta
from hashlib import sha256

from msgspec import Struct, structs

from stoic.kernel.errors import UsageError
from stoic.storage.store import Store, tables_of
from stoic.storage.tables import Feature

PREFIX = "stoic_"
TOKENS = Feature(
    "tokens",
    [
        """CREATE TABLE tokens (
            hash TEXT PRIMARY KEY, id TEXT NOT NULL UNIQUE, role TEXT NOT NULL, tenant TEXT, sender TEXT,
            created {real} NOT NULL, expires {real}, revoked {real}
        );
        CREATE INDEX tokens_revoked ON tokens (revoked) WHERE revoked IS NOT NULL"""
    ],
)

_SELECT = "SELECT id, role, tenant, sender, created, expires, revoked FROM tokens"
_TRUSTED_SECONDS = 0.5
_MOST_REMEMBERED = 100_000


class Token(Struct, frozen=True):
    """This is all that is kept of a token. Its times are in seconds since 1970."""

    id: str
    role: str
    tenant: str | None
    sender: str | None
    created: float
    expires: float | None = None
    revoked: float | None = None

    @property
    def status(self) -> str:
        if self.revoked:
            return "revoked"
        return "expired" if self.expires is not None and self.expires <= time.time() else "active"


class Tokens:
    """These are the tokens of a store, which any number of servers can share."""

    def __init__(self, store: Store) -> None:
        self._tables = tables_of(store, TOKENS)
        self._known: dict[str, Token] = {}
        self._revocations, self._trusted_until = 0, 0.0

    async def create(
        self, role: str, tenant: str | None, sender: str | None, lifetime: timedelta | None
    ) -> tuple[str, Token]:
        """Make a token. Its text is given only here."""
        id, now = secrets.token_hex(6), time.time()
        text = f"{PREFIX}{id}_{secrets.token_hex(24)}"
        expires = None if lifetime is None else now + lifetime.total_seconds()
        token = Token(id, role, tenant, sender, now, expires)
        query = "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        await self._tables.change(query, _hash(text), *structs.astuple(token))
        return text, token

    async def all(self) -> list[Token]:
        """List every token, newest first, with those that have expired or been revoked."""
        return [Token(*row) for row in await self._tables.rows(f"{_SELECT} ORDER BY created DESC")]

    async def revoke(self, id: str) -> str:
        """End a token in every process, and give its id. Its whole text will do for an id."""
        id = id.strip().removeprefix(PREFIX).partition("_")[0]
        query = "UPDATE tokens SET revoked = coalesce(revoked, ?) WHERE id = ?"
        if not (id.isascii() and id.isalnum() and await self._tables.change(query, time.time(), id)):
            raise UsageError(f"There is no token {id[:12]!r}. `stoic token list` shows their ids.")
        await asyncio.sleep(_TRUSTED_SECONDS)
        return id

    async def find(self, text: str) -> Token | None:
        """Give the token with this text, unless it is unknown, has expired or has been revoked."""
        if (now := time.monotonic()) >= self._trusted_until:
            ((count,),) = await self._tables.rows("SELECT count(*) FROM tokens WHERE revoked IS NOT NULL")
            if count != self._revocations or len(self._known) > _MOST_REMEMBERED:
                self._known, self._revocations = {}, count
            self._trusted_until = now + _TRUSTED_SECONDS
        known, hash = self._known, _hash(text)  # A row read before a revocation goes with this dict.
        if hash not in known:
            if not (rows := await self._tables.rows(f"{_SELECT} WHERE hash = ?", hash)):
                return None
            known[hash] = Token(*rows[0])
        return known[hash] if known[hash].status == "active" else None


def _hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()  # A token is too random to guess, so this need not be slow.
