"""The store in a PostgreSQL database."""

import asyncio
import os
import socket
import weakref
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from typing import Any
from uuid import uuid4

from psycopg import sql

from stoic.kernel.errors import StoreError
from stoic.storage.common import FIELDS, busy, info_of, letters_when_rung, lost, row_of, unlisted
from stoic.storage.postgres.address import Address
from stoic.storage.postgres.dialect import Connection, number_of
from stoic.storage.postgres.keeper import Keeper
from stoic.storage.postgres.pool import Pool, PostgresTables
from stoic.storage.postgres.schema import EVENTS, LETTERS, table_names
from stoic.storage.store import SessionInfo, Store, check_listing
from stoic.storage.tables import Feature, Tables

_STATUS = """CASE WHEN status = 'unfinished' AND (SELECT is_live(expires) FROM leases WHERE session = id)
    THEN 'running' ELSE status END"""
_LIST = f"SELECT {', '.join(_STATUS if name == 'status' else name for name in FIELDS)} FROM sessions"
# The holder is unique to one call of `acquire`, so a retry gets past the lease that it took itself.
_ACQUIRE = """INSERT INTO leases (session, holder, expires) VALUES (%s, %s, now() + %s * INTERVAL '1 s')
    ON CONFLICT (session) DO UPDATE
    SET epoch = excluded.epoch, holder = excluded.holder, expires = excluded.expires
    WHERE leases.holder = excluded.holder OR NOT is_live(leases.expires) RETURNING epoch"""
_APPEND = f"SELECT append_events(%s, %s, %s, %s, ROW(NULL{', %s' * len(FIELDS)})::sessions)"
_ERASE = """WITH held AS (SELECT session FROM leases WHERE session = %s AND epoch = %s FOR KEY SHARE),
    listing AS (DELETE FROM sessions WHERE id = (SELECT session FROM held)),
    letters AS (DELETE FROM inbox WHERE session = (SELECT session FROM held))
    SELECT session FROM held"""


class PostgresStore(Store):
    """A database that any number of machines can share. Its tables are created on first use.

    `lease_seconds` is how long a dead or frozen process keeps its sessions, and `patience` is how many
    seconds the server may be away before an operation fails.
    """

    def __init__(self, url: str, *, lease_seconds: float = 5, patience: float = 60) -> None:
        self._lease_seconds = lease_seconds
        self._pool = Pool(Address(url), patience)
        self._keeper = Keeper(self._pool, lease_seconds)
        # Otherwise a store for each request would keep its connections until they had been idle.
        weakref.finalize(self, self._keeper.close_soon).atexit = False
        self._features: dict[str, Tables] = {}

    def __str__(self) -> str:
        return str(self._pool.address)

    async def acquire(self, session: str) -> int:
        holder = f"process {os.getpid()} on {socket.gethostname()}/{uuid4().hex}"
        try:
            taken = await self._rows(_ACQUIRE, session, holder, self._lease_seconds, writes=True)
        except asyncio.CancelledError:
            # The thread takes the lease all the same, and nobody would be left to release it.
            await self._give_back("holder", holder, session)
            raise
        for (epoch,) in taken:
            self._keeper.hold(session, epoch)
            return int(epoch)
        holders = await self._rows(
            "SELECT split_part(holder, '/', 1) FROM leases WHERE session = %s", session
        )
        raise busy(session, holders[0][0] if holders else "another process")

    async def release(self, session: str, epoch: int) -> None:
        self._keeper.forget(session, epoch)
        await self._give_back("epoch", epoch, session)

    async def append(
        self, session: str, epoch: int, events: Sequence[bytes], info: SessionInfo | None
    ) -> None:
        listing = row_of(info) if info else {}
        values = (uuid4(), session, epoch, [event.decode() for event in events], *map(listing.get, FIELDS))
        ((outcome,),) = await self._rows(_APPEND, *values, writes=True)
        if outcome == "lost":
            raise lost(session)
        if outcome == "unlisted":
            raise unlisted(session)
        self._keeper.announce(session)

    async def read(self, session: str, after: int = 0, limit: int | None = None) -> list[bytes]:
        query = (
            "SELECT data FROM events WHERE session = (SELECT key FROM sessions WHERE id = %s) "
            "AND position > %s ORDER BY position LIMIT %s"
        )
        return [data.encode() for (data,) in await self._rows(query, session, after, limit)]

    async def post(self, session: str, letter: bytes) -> None:
        values = (uuid4(), session, number_of(session), letter.decode())
        await self._rows("SELECT post_letter(%s, %s, %s, %s)", *values, writes=True)

    async def inbox(self, session: str, after: int = 0) -> list[bytes]:
        query = "SELECT data FROM inbox WHERE session = %s ORDER BY key OFFSET %s"
        return [data.encode() for (data,) in await self._rows(query, session, after)]

    async def receive(self, session: str, after: int) -> list[bytes]:
        with self._keeper.listen(LETTERS, session) as bell:
            return await letters_when_rung(self, session, after, bell)

    async def sessions(
        self, *, before: float | None = None, limit: int | None = None, **fields: str | None
    ) -> list[SessionInfo]:
        check_listing(fields, limit)
        # The stored status comes first, because it has an index.
        wanted = fields.get("status")
        stored = fields | {"status": "unfinished"} if wanted == "running" else fields
        tests: dict[str, object] = {f"{name} = %s": value for name, value in stored.items()}
        tests |= {f"{_STATUS} = %s": wanted, "updated < %s": before}
        given = {test: value for test, value in tests.items() if value is not None}
        absent = [f"{name} IS NULL" for name, value in fields.items() if value is None]
        query = f"{_LIST} WHERE {' AND '.join([*given, *absent]) or 'true'} ORDER BY updated DESC LIMIT %s"
        return [info_of(row) for row in await self._rows(query, *given.values(), limit)]

    async def erase(self, session: str, epoch: int) -> None:
        if not await self._rows(_ERASE, session, epoch, writes=True):
            raise lost(session)

    async def aclose(self) -> None:
        """Close the connections that no run is using. They open again when they are needed."""
        await asyncio.to_thread(self._keeper.close)
        self._pool.close()

    def _watch(self, session: str) -> AbstractContextManager[asyncio.Event]:
        return self._keeper.listen(EVENTS, session)

    async def _scrub(self) -> None:
        def vacuum(connection: Connection) -> None:
            tables = sql.SQL(", ").join(sql.Identifier("stoic", name) for name in table_names(connection))
            # The planner's statistics hold samples of rows too.
            connection.execute(sql.SQL("VACUUM (ANALYZE, INDEX_CLEANUP ON) {}").format(tables))

        await self._pool.run(vacuum, self._pool.for_features)

    def _tables(self, feature: Feature) -> Tables:
        return self._features.setdefault(feature.name, PostgresTables(feature, self._pool))

    async def _give_back(self, column: str, value: object, session: str) -> None:
        query = f"DELETE FROM leases WHERE {column} = %s AND session = %s RETURNING epoch"
        # If the server is away for longer than this, the lease ends by itself.
        with suppress(StoreError, TimeoutError):
            async with asyncio.timeout(2 * self._lease_seconds):
                await self._rows(query, value, session, writes=True)

    async def _rows(self, query: str, *values: object, writes: bool = False) -> list[tuple[Any, ...]]:
        return await self._pool.run(lambda db: db.execute(query, values).fetchall(), writes=writes)
