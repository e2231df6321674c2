"""This store keeps SQLite's tables, with their names and columns, in a PostgreSQL schema of Stoic's own.

Each write to the log is one statement, so it costs one round trip and its client holds no lock.
A write that must not happen twice leaves a receipt, by which a retry knows that it has been done.
"""

import asyncio
import os
import socket
import threading
import time
import weakref
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any
from uuid import uuid4

import psycopg
from msgspec import json
from psycopg import sql

from stoic.kernel.errors import StoreError
from stoic.storage.files import POSTGRES_FILE_FUNCTIONS, Files
from stoic.storage.format_2 import SHARED_STEPS
from stoic.storage.postgres.pool import RECEIPT_SECONDS, Connection, Pool, PostgresTables, table_names
from stoic.storage.snapshots import POSTGRES_TRIGGER
from stoic.storage.spending import OF_A_CALL, add_appended, rows_of_append
from stoic.storage.sql_store import (
    FIELDS,
    Doorbell,
    SqlStore,
    busy,
    info_of,
    lost,
    row_of,
    stored_filters,
    unlisted,
)
from stoic.storage.store import SessionInfo
from stoic.storage.tables import Feature, Migrations, Tables, number_of

LETTERS, EVENTS = "stoic_letters", "stoic_events"
"""These are channels. A payload is the numbers of sessions, with spaces between."""

# Each format's columns of `sessions`, after `key` and `id`. The table has them in the order of `FIELDS`.
_LISTING_1 = "agent, status, title, created, updated, turns, usage, parent, sender, project, source"
_LISTING_2 = f"{_LISTING_1}, wake_at, waits_for, channel, tenant, metadata, forked_from"


def _append_function(columns: str) -> str:
    """Give the SQL that defines `append_events`, for a listing with these columns."""
    values = ", ".join(f"info.{name}" for name in columns.split(", "))
    return f"""
        CREATE OR REPLACE FUNCTION
        append_events(receipt UUID, name TEXT, held BIGINT, added TEXT[], info sessions)
        RETURNS TEXT LANGUAGE plpgsql AS $$
        DECLARE
            own BIGINT;
        BEGIN
            INSERT INTO receipts VALUES (receipt) ON CONFLICT DO NOTHING;
            IF NOT FOUND THEN RETURN 'done'; END IF;
            -- This lock holds off a takeover, and lets a renewal pass.
            PERFORM FROM leases WHERE session = name AND epoch = held FOR KEY SHARE;
            IF NOT FOUND THEN
                DELETE FROM receipts WHERE id = receipt;
                RETURN 'lost';
            END IF;
            IF info.id IS NOT NULL THEN
                INSERT INTO sessions (id, {columns}) VALUES (name, {values})
                ON CONFLICT (id) DO UPDATE SET ({columns}) = ({values});
            END IF;
            SELECT key INTO own FROM sessions WHERE id = name FOR NO KEY UPDATE;
            IF NOT FOUND THEN
                DELETE FROM receipts WHERE id = receipt;
                RETURN 'unlisted';
            END IF;
            INSERT INTO events
            SELECT own, (SELECT coalesce(max(position), 0) FROM events WHERE session = own) + place, event
            FROM unnest(added) WITH ORDINALITY AS new (event, place);
            RETURN 'done';
        END $$"""


_APPEND_AND_COUNT = f"""
    CREATE FUNCTION
    append_and_count(receipt UUID, name TEXT, held BIGINT, added TEXT[], info sessions, paid JSON)
    RETURNS TEXT LANGUAGE plpgsql AS $$
    DECLARE
        is_counted BOOLEAN := paid IS NULL OR EXISTS (SELECT FROM receipts WHERE id = receipt);
        outcome TEXT := append_events(receipt, name, held, added, info);
        made spending;
    BEGIN
        IF outcome = 'done' AND NOT is_counted THEN
            FOR made IN SELECT * FROM json_populate_recordset(NULL::spending, paid) LOOP
                {add_appended([f"made.{name}" for name in OF_A_CALL], "name")};
            END LOOP;
        END IF;
        RETURN outcome;
    END $$"""

_ERASE_SESSION = """
    CREATE FUNCTION erase_session(name TEXT, held BIGINT, number BIGINT)
    RETURNS BOOLEAN LANGUAGE plpgsql AS $$
    BEGIN
        PERFORM FROM leases WHERE session = name AND epoch = held FOR KEY SHARE;
        IF NOT FOUND THEN RETURN false; END IF;
        -- This holds off letters, so that one goes or stays together with its files.
        PERFORM pg_advisory_xact_lock(number);
        DELETE FROM sessions WHERE id = name;
        DELETE FROM inbox WHERE session = name;
        PERFORM release_files(name);
        RETURN true;
    END $$"""

MIGRATIONS: Migrations = [
    f"""
        CREATE TABLE sessions (
            key BIGSERIAL PRIMARY KEY,
            id TEXT NOT NULL UNIQUE,
            agent TEXT NOT NULL,
            status TEXT NOT NULL,
            title TEXT NOT NULL,
            created DOUBLE PRECISION NOT NULL,
            updated DOUBLE PRECISION NOT NULL,
            turns BIGINT NOT NULL,
            usage TEXT NOT NULL,
            parent TEXT,
            sender TEXT,
            project TEXT,
            source TEXT
        );
        CREATE INDEX sessions_by_time ON sessions (updated);
        CREATE INDEX sessions_by_parent ON sessions (parent) WHERE parent IS NOT NULL;
        CREATE TABLE events (
            session BIGINT NOT NULL REFERENCES sessions ON DELETE CASCADE,
            position BIGINT NOT NULL,
            data TEXT NOT NULL,
            PRIMARY KEY (session, position)
        );
        CREATE TABLE leases (
            epoch BIGSERIAL PRIMARY KEY,
            session TEXT NOT NULL UNIQUE,
            holder TEXT NOT NULL,
            expires TIMESTAMPTZ NOT NULL
        ) WITH (fillfactor = 50);
        CREATE TABLE inbox (
            key BIGSERIAL PRIMARY KEY,
            session TEXT NOT NULL,
            data TEXT NOT NULL,
            is_new INTEGER NOT NULL DEFAULT 1
        );
        CREATE INDEX inbox_by_session ON inbox (session, key);
        CREATE TABLE receipts (id UUID PRIMARY KEY, at TIMESTAMPTZ NOT NULL DEFAULT now());
        CREATE INDEX receipts_by_time ON receipts (at);

        -- Nobody could renew while the server was down, so recent holders get a moment to come back.
        CREATE FUNCTION is_live(expires TIMESTAMPTZ) RETURNS BOOLEAN STABLE
        RETURN expires > now()
            OR now() < pg_postmaster_start_time() + INTERVAL '3 s' AND expires > now() - INTERVAL '60 s';

        {_append_function(_LISTING_1)};

        CREATE FUNCTION post_letter(receipt UUID, name TEXT, number BIGINT, letter TEXT)
        RETURNS VOID LANGUAGE plpgsql AS $$
        BEGIN
            INSERT INTO receipts VALUES (receipt) ON CONFLICT DO NOTHING;
            IF NOT FOUND THEN RETURN; END IF;
            -- Readers count letters, so a session's must commit in the order of their keys.
            PERFORM pg_advisory_xact_lock(number);
            INSERT INTO inbox (session, data) VALUES (name, letter);
            PERFORM pg_notify('{LETTERS}', number::TEXT);
        END $$
    """,
    (
        *SHARED_STEPS,
        POSTGRES_TRIGGER,
        "CREATE INDEX sessions_by_tenant_status ON sessions (tenant, status, updated) "
        "WHERE tenant IS NOT NULL",
        _append_function(_LISTING_2),
        POSTGRES_FILE_FUNCTIONS,
        _ERASE_SESSION,
        _APPEND_AND_COUNT,
    ),
]

_STATUS = """CASE WHEN status = 'unfinished' AND (SELECT is_live(expires) FROM leases WHERE session = id)
    THEN 'running' ELSE status END"""
_LIST = f"SELECT {', '.join(_STATUS if name == 'status' else name for name in FIELDS)} FROM sessions"
# The holder is unique to one call of `acquire`, so a retry gets past the lease that it took itself.
_ACQUIRE = """INSERT INTO leases (session, holder, expires, format)
    VALUES (%s, %s, now() + %s * INTERVAL '1 s', 2)
    ON CONFLICT (session) DO UPDATE
    SET epoch = excluded.epoch, holder = excluded.holder, expires = excluded.expires
    WHERE leases.holder = excluded.holder OR NOT is_live(leases.expires) RETURNING epoch"""
_APPEND = f"append_and_count(%s, %s, %s, %s, ROW(NULL{', %s' * len(FIELDS)})::sessions, %s) AS outcome"
_KEY = "(SELECT key FROM sessions WHERE id = %s AND sender IS NOT DISTINCT FROM coalesce(%s, sender))"
_POST = "post_letter(%s, %s, %s, %s)"
_HOLD = "hold_files(%s, %s, %s, %b)"

_TICK_SECONDS = 0.05
_RECONNECT_SECONDS = 0.25
_IDLE_SECONDS = 5
_SESSIONS_A_NOTICE = 300
_RENEW = "UPDATE leases SET expires = now() + %s * INTERVAL '1 s' WHERE epoch = ANY(%s::BIGINT[])"
# A little at a time, since renewals wait for it.
_SWEEP = f"""DELETE FROM receipts WHERE id = ANY(ARRAY(
    SELECT id FROM receipts WHERE at < now() - INTERVAL '{RECEIPT_SECONDS} s'
    ORDER BY at LIMIT 5000 FOR UPDATE SKIP LOCKED
))"""


class PostgresStore(SqlStore):
    """Any number of machines can share a PostgreSQL store. Its tables are made on first use.

    `lease_seconds` is how long a dead or frozen process keeps its sessions, and `patience` is how many
    seconds the server may be away before an operation fails.
    """

    def __init__(self, url: str, *, lease_seconds: float = 5, patience: float = 60) -> None:
        super().__init__()
        self._lease_seconds = lease_seconds
        self._pool = Pool(url, MIGRATIONS, patience)
        self._keeper = Keeper(self._pool, lease_seconds)
        # Otherwise a store for each request would keep its connections until they had been idle.
        weakref.finalize(self, self._keeper.close_soon).atexit = False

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

    async def _append(
        self, session: str, epoch: int, events: Sequence[bytes], info: SessionInfo | None, files: Files
    ) -> None:
        listing = row_of(info) if info else {}
        values = (uuid4(), session, epoch, [event.decode() for event in events], *map(listing.get, FIELDS))
        calls = [dict(zip(OF_A_CALL, row, strict=True)) for row in rows_of_append(session, events)]
        paid = json.encode(calls).decode() if calls else None
        hold = f", CASE WHEN outcome = 'done' THEN {_HOLD} END" if files else ""
        query = f"SELECT outcome{hold} FROM {_APPEND}"
        ((outcome, *_),) = await self._rows(query, *_to_hold(session, files), *values, paid, writes=True)
        if outcome == "lost":
            raise lost(session)
        if outcome == "unlisted":
            raise unlisted(session)
        self._keeper.announce(session)

    async def _read(self, session: str, after: int, limit: int | None, sender: str | None) -> list[bytes]:
        query = f"SELECT data FROM events WHERE session = {_KEY} AND position > %s ORDER BY position LIMIT %s"
        return [data.encode() for (data,) in await self._rows(query, session, sender, after, limit)]

    async def _post(self, session: str, letter: bytes, files: Files) -> None:
        values = (uuid4(), session, number_of(session), letter.decode())
        query = f"SELECT {_HOLD} FROM {_POST}" if files else f"SELECT {_POST}"
        await self._rows(query, *_to_hold(session, files), *values, writes=True)

    async def inbox(self, session: str, after: int = 0) -> list[bytes]:
        query = "SELECT data FROM inbox WHERE session = %s ORDER BY key OFFSET %s"
        return [data.encode() for (data,) in await self._rows(query, session, after)]

    async def sessions(
        self, *, before: float | None = None, limit: int | None = None, **fields: str | None
    ) -> list[SessionInfo]:
        stored, wanted = stored_filters(fields, limit, before), fields.get("status")
        # The stored status comes first, because it has an index.
        tests: dict[str, object] = {f"{name} = %s": value for name, value in stored.items()}
        tests |= {f"{_STATUS} = %s": wanted, "updated < %s": before}
        given = {test: value for test, value in tests.items() if value is not None}
        absent = [f"{name} IS NULL" for name, value in fields.items() if value is None]
        query = f"{_LIST} WHERE {' AND '.join([*given, *absent]) or 'true'} ORDER BY updated DESC LIMIT %s"
        return [info_of(row) for row in await self._rows(query, *given.values(), limit)]

    async def erase(self, session: str, epoch: int) -> None:
        query = "SELECT erase_session(%s, %s, %s)"
        if await self._rows(query, session, epoch, number_of(session), writes=True) != [(True,)]:
            raise lost(session)

    async def aclose(self) -> None:
        """Close the connections that no run is using. They open again when they are needed."""
        await asyncio.to_thread(self._keeper.close)
        self._pool.close()

    def _watch(self, session: str) -> AbstractContextManager[asyncio.Event]:
        return self._keeper.listen(EVENTS, session)

    async def _read_part(
        self, session: str, after: int, limit: int, skip: int, size: int, sender: str | None = None
    ) -> list[bytes]:
        query = f"""SELECT substr(convert_to(data, 'UTF8'), %s::INT, %s::INT) FROM (
            SELECT position, data,
                sum(octet_length(data)) OVER (ORDER BY position) - octet_length(data) AS ahead
            FROM events WHERE session = {_KEY} AND position > %s
            ORDER BY position LIMIT %s
        ) AS page WHERE ahead < %s ORDER BY position"""
        rows = await self._rows(query, skip + 1, size, session, sender, after, limit, size)
        return [part for (part,) in rows]

    async def _scrub(self) -> None:
        def vacuum(connection: Connection) -> None:
            tables = sql.SQL(", ").join(sql.Identifier("stoic", name) for name in table_names(connection))
            # The planner's statistics hold samples of rows too.
            connection.execute(sql.SQL("VACUUM (ANALYZE, INDEX_CLEANUP ON) {}").format(tables))

        await self._pool.run(vacuum, self._pool.for_features)

    def _listen(self, session: str) -> AbstractContextManager[asyncio.Event]:
        return self._keeper.listen(LETTERS, session)

    def _new_tables(self, feature: Feature) -> Tables:
        return PostgresTables(feature, self._pool)

    async def _give_back(self, column: str, value: object, session: str) -> None:
        query = f"DELETE FROM leases WHERE {column} = %s AND session = %s RETURNING epoch"
        # If the server is away for longer than this, the lease ends by itself.
        with suppress(StoreError, TimeoutError):
            async with asyncio.timeout(2 * self._lease_seconds):
                await self._rows(query, value, session, writes=True)

    async def _rows(self, query: str, *values: object, writes: bool = False) -> list[tuple[Any, ...]]:
        return await self._pool.run(lambda db: db.execute(query, values).fetchall(), writes=writes)


def _to_hold(session: str, files: Files) -> tuple[object, ...]:
    """Give the arguments of `_HOLD`, or none if there are no files."""
    return (uuid4(), session, list(files), list(files.values())) if files else ()


def pool_of(store: PostgresStore) -> Pool:
    """Return the store's connections, for work on whole tables."""
    return store._pool


class Keeper:
    """A thread with a connection of its own renews leases and passes on news, however busy the loop is.

    It starts when there is work and ends when it has been idle, so closing is optional.
    """

    def __init__(self, pool: Pool, lease_seconds: float) -> None:
        self.held: dict[int, str] = {}
        self._pool, self._lease_seconds = pool, lease_seconds
        self._bells = {LETTERS: Doorbell(), EVENTS: Doorbell()}
        self._grown: set[str] = set()
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._idle_at = 0.0

    def hold(self, session: str, epoch: int) -> None:
        """Renew this lease from now on."""
        self.held[epoch] = session
        self._start()

    def forget(self, session: str, epoch: int) -> None:
        """Stop renewing this lease."""
        if self.held.get(epoch) == session:
            self.held.pop(epoch, None)

    @contextmanager
    def listen(self, channel: str, session: str) -> Iterator[asyncio.Event]:
        """Give an event that is set when the channel has news of the session."""
        with self._bells[channel].listen(str(number_of(session))) as bell:
            self._start()
            yield bell

    def announce(self, session: str) -> None:
        """Say that its log has grown. The append does not, since commits that notify go one at a time."""
        number = str(number_of(session))
        self._bells[EVENTS].ring({number})
        with self._lock:
            self._grown.add(number)

    def close_soon(self) -> None:
        """Have the thread end once it has no work. This takes no lock, since the collector may call it."""
        self._idle_at = 0

    def close(self) -> None:
        self.close_soon()
        if (thread := self._thread) and not self._is_needed:
            thread.join(1)

    @property
    def _is_needed(self) -> bool:
        return bool(self.held or any(bell.listeners for bell in self._bells.values()))

    def _start(self) -> None:
        with self._lock:
            self._idle_at = time.monotonic() + _IDLE_SECONDS
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, name="stoic-postgres-keeper", daemon=True)
                self._thread.start()

    def _serve(self) -> None:
        while True:
            # The next append or read reports a lasting fault to someone who can act on it.
            with suppress(psycopg.Error, StoreError), self._pool.connect() as connection:
                self._keep(connection)
            with self._lock:
                if not self._has_work():
                    self._thread = None
                    return
            time.sleep(_RECONNECT_SECONDS)

    def _has_work(self) -> bool:
        return self._is_needed or time.monotonic() < self._idle_at

    def _keep(self, connection: Connection) -> None:
        # A crash of the server may lose a renewal, which the grace after its start makes up for.
        connection.execute("SET synchronous_commit = off")
        deaf, renew_at = set(self._bells), 0.0
        while self._has_work() or self._grown:
            if time.monotonic() >= renew_at:
                renew_at = time.monotonic() + self._lease_seconds / 5
                if epochs := list(self.held):
                    connection.execute(_RENEW, (self._lease_seconds, epochs))
                connection.execute(_SWEEP)
            for channel in [each for each in deaf if self._bells[each].listeners]:
                connection.execute(f"LISTEN {channel}")
                deaf.remove(channel)
                # They may have missed something before this connection listened.
                self._bells[channel].ring(set(self._bells[channel].listeners.copy()))
            with self._lock:
                grown, self._grown = list(self._grown), set()
            for start in range(0, len(grown), _SESSIONS_A_NOTICE):
                payload = " ".join(grown[start : start + _SESSIONS_A_NOTICE])
                connection.execute("SELECT pg_notify(%s, %s)", (EVENTS, payload))
            for notice in connection.notifies(timeout=_TICK_SECONDS):
                self._bells[notice.channel].ring(set(notice.payload.split()))
