"""The SQLite and PostgreSQL stores have the same tables. This module holds what they do alike."""

import asyncio
import threading
import time
from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

from msgspec import json, structs

from stoic._util.wording import unknown
from stoic.kernel.errors import LeaseLost, SessionBusy, StoreError, UsageError
from stoic.kernel.usage import Usage
from stoic.storage.files import LIST, READ, Files
from stoic.storage.snapshots import Snapshots
from stoic.storage.spending import FORGET, Report, UsageRow, count_unlogged
from stoic.storage.store import (
    SessionInfo,
    Store,
    as_listed,
    joined,
    parted,
    shows,
    stored_listing,
    stored_name,
    tables_of,
    unscoped,
)
from stoic.storage.tables import Feature, Sql, Tables, placeholders

FIELDS = SessionInfo.__struct_fields__
HAS_LEASE = "EXISTS (SELECT 1 FROM leases WHERE leases.session = sessions.id)"
"""This is true of every running session, and spares a search for those the whole queue."""
OVERVIEW = Feature(
    "a server's indexes",
    [
        """CREATE INDEX sessions_by_status ON sessions (status, updated);
        CREATE INDEX sessions_by_agent ON sessions (agent, updated);
        CREATE INDEX sessions_by_sender ON sessions (sender, updated) WHERE sender IS NOT NULL;
        CREATE INDEX sessions_by_project ON sessions (project, updated) WHERE project IS NOT NULL;
        CREATE INDEX inbox_by_news ON inbox (session) WHERE is_new = 1"""
    ],
)
_OF_THE_FORMAT = Feature(name="", migrations=[])
"""This reaches the tables that every store has. With no migrations, it is never listed in `features`."""
RECORDS = Feature(
    "records",
    ["CREATE TABLE records (name TEXT PRIMARY KEY, version BIGINT NOT NULL, data {bytes} NOT NULL)"],
)

_NEW_AMONG_FIRST = """SELECT key FROM inbox WHERE session = ? AND is_new = 1
    AND key < coalesce((SELECT key FROM inbox WHERE session = ? ORDER BY key LIMIT 1 OFFSET ?), key + 1)"""

_Listener = tuple[asyncio.AbstractEventLoop, asyncio.Event]


class SqlStore(Store):
    """This is a store whose database holds features' tables too, beside `sessions`, `events` and `inbox`."""

    def __init__(self) -> None:
        self._features: dict[str, Tables] = {}

    async def append(
        self, session: str, epoch: int, events: Sequence[bytes], info: SessionInfo | None
    ) -> None:
        await self._append(session, epoch, events, info, {})

    async def read(self, session: str, after: int = 0, limit: int | None = None) -> list[bytes]:
        return await self._read(session, after, limit, None)

    async def post(self, session: str, letter: bytes) -> None:
        await self._post(session, letter, {})

    async def receive(self, session: str, after: int) -> list[bytes]:
        with self._listen(session) as bell:
            while not (letters := await self.inbox(session, after)):
                await bell.wait()
                bell.clear()
            return letters

    async def due(self, status: str, agents: Collection[str], by: float, limit: int) -> list[SessionInfo]:
        query = (
            f"SELECT {', '.join(FIELDS)} FROM sessions WHERE status = ? AND wake_at <= ? AND parent IS NULL "
            f"AND agent IN ({placeholders(agents)}) ORDER BY wake_at LIMIT ?"
        )
        return [info_of(row) for row in await self._tables(OVERVIEW).rows(query, status, by, *agents, limit)]

    async def read_record(self, name: str) -> tuple[int, bytes]:
        rows = await self._tables(RECORDS).rows("SELECT version, data FROM records WHERE name = ?", name)
        return (rows[0][0], bytes(rows[0][1])) if rows else (0, b"")

    async def write_record(self, name: str, version: int, data: bytes) -> bool:
        insert = "INSERT INTO records (data, name, version) VALUES (?, ?, 1 + ?) ON CONFLICT DO NOTHING"
        update = "UPDATE records SET data = ?, version = version + 1 WHERE name = ? AND version = ?"
        return bool(await self._tables(RECORDS).change(update if version else insert, data, name, version))

    async def unacknowledged(self) -> list[str]:
        is_listed = "EXISTS (SELECT 1 FROM sessions WHERE id = session)"
        query = f"SELECT DISTINCT session FROM inbox WHERE is_new = 1 AND {is_listed}"
        return [session for (session,) in await self._tables(OVERVIEW).rows(query)]

    async def acknowledge(self, session: str, count: int) -> None:
        def mark(db: Sql) -> None:
            db.executemany("UPDATE inbox SET is_new = 0 WHERE key = ?", keys)

        tables = self._tables(OVERVIEW)
        if keys := await tables.rows(_NEW_AMONG_FIRST, session, session, count):
            await tables.write(mark)

    def _snapshots(self) -> Snapshots:
        return Snapshots(self._tables(_OF_THE_FORMAT))

    async def _count_letters(self, session: str) -> int:
        query = "SELECT count(*) FROM inbox WHERE session = ?"
        ((count,),) = await self._tables(_OF_THE_FORMAT).rows(query, session)
        return int(count)

    async def _report(self, report: Report) -> list[UsageRow]:
        return await self._tables(_OF_THE_FORMAT).read(report.ask)

    def _tables(self, feature: Feature) -> Tables:
        if feature.name not in self._features:
            self._features[feature.name] = self._new_tables(feature)
        return self._features[feature.name]

    @abstractmethod
    async def _append(
        self, session: str, epoch: int, events: Sequence[bytes], info: SessionInfo | None, files: Files
    ) -> None: ...

    @abstractmethod
    async def _read(self, session: str, after: int, limit: int | None, sender: str | None) -> list[bytes]:
        """With a sender, read only a session of theirs, in the one query."""

    @abstractmethod
    async def _read_part(
        self, session: str, after: int, limit: int, skip: int, size: int, sender: str | None = None
    ) -> list[bytes]: ...

    @abstractmethod
    async def _post(self, session: str, letter: bytes, files: Files) -> None: ...

    @abstractmethod
    def _new_tables(self, feature: Feature) -> Tables: ...

    @abstractmethod
    def _listen(self, session: str) -> AbstractContextManager[asyncio.Event]:
        """Give an event that is set when the session gets a letter."""


async def count_events(store: Store, session: str) -> int:
    """Give the length of the session's log."""
    if not is_sql(store):
        return len(await store.read(session))
    query = "SELECT max(position) FROM events WHERE session = (SELECT key FROM sessions WHERE id = ?)"
    return sum(count or 0 for (count,) in await _rows_of_session(store, query, session))


def keeps_files(store: Store) -> bool:
    """Say whether new files are kept apart from the log.

    They are not in a subclass with its own way to write, which may encrypt or mirror all that it is given.
    """
    kind = type(unscoped(store))
    return kind.append is SqlStore.append and kind.post is SqlStore.post


async def append_with_files(
    store: Store, session: str, epoch: int, events: Sequence[bytes], info: SessionInfo | None, files: Files
) -> None:
    """Append as `Store.append` does, and have the session hold these files in the same step."""
    if files and isinstance(base := unscoped(store), SqlStore):
        stored = info and stored_listing(store, info)
        return await base._append(stored_name(store, session), epoch, events, stored, files)
    return await store.append(session, epoch, events, info)


async def post_with_files(store: Store, session: str, letter: bytes, files: Files) -> None:
    """Post as `Store.post` does, and have the session hold these files in the same step."""
    if files and isinstance(base := unscoped(store), SqlStore) and await shows(store, session):
        return await base._post(stored_name(store, session), letter, files)
    return await store.post(session, letter)


async def read_file(store: Store, session: str, sha256: str) -> bytes | None:
    """Give the bytes of a file, if this session holds it."""
    rows = await _rows_of_session(store, READ, session, sha256)
    return bytes(rows[0][0]) if rows else None


async def list_files(store: Store, session: str) -> list[str]:
    """Give the hashes of the files that the session holds."""
    return [sha256 for (sha256,) in await _rows_of_session(store, LIST, session)]


async def _rows_of_session(store: Store, query: str, session: str, *values: str) -> list[Any]:
    if not (is_sql(store) and await shows(store, session)):
        return []
    return await tables_of(store, _OF_THE_FORMAT).rows(query, stored_name(store, session), *values)


def is_sql(store: Store) -> bool:
    """Say whether the store, or the one beneath a view, has the tables of Stoic's own stores."""
    return isinstance(unscoped(store), SqlStore)


async def take_over_spending(store: Store, agent: str, other: Store) -> None:
    """Count for the agent the calls that were made in another store, which is about to be thrown away."""
    if is_sql(store) and (rows := await other.usage(["day", "model"])):
        now, (tenant, _) = time.time(), parted(stored_name(store, agent))
        await tables_of(store, _OF_THE_FORMAT).write(lambda db: count_unlogged(db, agent, tenant, rows, now))


async def forget_spender(store: Store, sender: str) -> None:
    """Take a sender's name off what their deleted sessions spent. The amounts stay."""
    if is_sql(store):
        tenant, _ = parted(stored_name(store, sender))
        await tables_of(store, _OF_THE_FORMAT).change(FORGET, sender, tenant or "", sender)


class Doorbell:
    """A doorbell lets any thread wake the tasks, on any event loop, that wait for news of a session."""

    def __init__(self) -> None:
        self.listeners: dict[str, tuple[_Listener, ...]] = {}
        self._lock = threading.Lock()

    @contextmanager
    def listen(self, session: str) -> Iterator[asyncio.Event]:
        """Give an event that is set each time the bell rings for the session."""
        listener = (asyncio.get_running_loop(), asyncio.Event())
        with self._lock:
            self.listeners[session] = (*self.listeners.get(session, ()), listener)
        try:
            yield listener[1]
        finally:
            with self._lock:
                self.listeners[session] = tuple(
                    each for each in self.listeners[session] if each is not listener
                )
                if not self.listeners[session]:
                    del self.listeners[session]

    def ring(self, sessions: Iterable[str]) -> None:
        for session in sessions:
            for loop, bell in self.listeners.get(session, ()):
                with suppress(RuntimeError):  # Its loop has closed.
                    loop.call_soon_threadsafe(bell.set)


def row_of(info: SessionInfo) -> dict[str, Any]:
    """Return a listing as the columns of the table `sessions`."""
    metadata = json.encode(info.metadata).decode() if info.metadata else None
    return structs.asdict(info) | {"usage": json.encode(info.usage).decode(), "metadata": metadata}


def info_of(values: Sequence[Any]) -> SessionInfo:
    """Return the listing in a row whose columns are `FIELDS`."""
    row = dict(zip(FIELDS, values, strict=True))
    row["usage"] = json.decode(row["usage"], type=Usage)
    row["metadata"] = json.decode(row["metadata"]) if row["metadata"] else {}
    return as_listed(SessionInfo(**row))


def stored_filters(
    fields: Mapping[str, str | None], limit: int | None, before: float | None = None
) -> dict[str, str | None]:
    """Check a listing's filters, and return them as the table has them, where "running" is "unfinished"."""
    for name in set(fields).difference(FIELDS):
        raise UsageError(unknown("session field", name, FIELDS))
    if limit is not None and limit < 0:
        raise UsageError(f"The limit of a listing must be zero or more, not {limit}.")
    if isinstance(before, int | float) and 1e11 <= before < 1e14:  # It would match every session.
        raise UsageError(f"before= takes seconds since 1970, not {before}. Is that in milliseconds?")
    stored = {**fields, "status": "unfinished"} if fields.get("status") == "running" else {**fields}
    if isinstance(sender := fields.get("sender"), str):
        stored["sender"] = sender.strip()
    for name in ("id", "parent") if "tenant" in fields else ():
        if (id := fields.get(name)) is not None:
            stored[name] = joined(fields["tenant"], id)
    return stored


def sqlite_tests(stored: Mapping[str, str | None]) -> list[str]:
    """Give a test for each filter. SQLite has no statistics, so a plus keeps it to the tenant's indexes."""
    shunned = ("agent", "status", "project", "waits_for") if stored.get("tenant") else ()
    # IS would do for both, but it cannot use the index of parents.
    return [
        f"{'+' * (name in shunned)}{name} {'IS NULL' if value is None else '= ?'}"
        for name, value in stored.items()
    ]


def busy(session: str, holder: str) -> SessionBusy:
    return SessionBusy(
        f"Session {parted(session)[1]!r} is being run by {holder}. Wait for that run to end, or interrupt it."
    )


def in_use(store: object, session: str) -> StoreError:
    return StoreError(
        f"{store} must be upgraded, but an older Stoic is running its session {session!r}. "
        "Stop that process, or let its runs end, and try again. Nothing was changed."
    )


def lost(session: str) -> LeaseLost:
    return LeaseLost(
        f"Another writer has taken over session {parted(session)[1]!r}, so this one has stopped."
    )


def unlisted(session: str) -> UsageError:
    return UsageError(f"The first append to session {parted(session)[1]!r} needs its SessionInfo.")


def forked() -> StoreError:
    return StoreError("This store was open when the process forked. Make the agent after the fork.")
