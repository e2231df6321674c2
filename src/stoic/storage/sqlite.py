"""The default store is a SQLite file, or a database in memory."""

import asyncio
import os
import weakref
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing
from itertools import islice
from pathlib import Path
from sqlite3 import Connection
from typing import TypeVar

from msgspec import Struct, structs

from stoic._util.folders import mark_own
from stoic.kernel.errors import StoreError, UsageError
from stoic.storage.database import Append, Database, check_lease, rewrite
from stoic.storage.files import Files, hold_files, release_files
from stoic.storage.leases import Leases
from stoic.storage.sql_store import (
    FIELDS,
    HAS_LEASE,
    Doorbell,
    SqlStore,
    info_of,
    sqlite_tests,
    stored_filters,
)
from stoic.storage.store import SessionInfo, stored_id
from stoic.storage.tables import Feature, Sql, Tables

T = TypeVar("T")

_KEY = "(SELECT key FROM sessions WHERE id = ? AND sender IS coalesce(?, sender))"


class SQLiteStore(SqlStore):
    """A SQLite store is one file, made on first use, that the processes of one machine can share.

        agent = Agent(model, store=SQLiteStore("agent.db", lease_seconds=60))

    The path ":memory:" keeps everything in memory. `lease_seconds` is how long a frozen process keeps its
    sessions. A dead one loses them at once.
    """

    def __init__(self, path: str | os.PathLike[str], *, lease_seconds: float = 30) -> None:
        if not (isinstance(lease_seconds, int | float) and lease_seconds > 0):
            raise UsageError(f"lease_seconds must be a number above zero, not {lease_seconds!r}.")
        super().__init__()
        self.path = None if path == ":memory:" else mark_own("store", Path(path).expanduser().resolve())
        self._leases = Leases(self.path, lease_seconds)
        self._doorbell = _InboxDoorbell()
        self._readers = Doorbell()
        self._database = Database(self.path, _Upkeep(self._leases, self._doorbell))
        # Otherwise a store for each request would keep its thread and its files until they had been idle.
        weakref.finalize(self, self._database.close_soon).atexit = False

    def __str__(self) -> str:
        return str(self.path or ":memory:")

    async def acquire(self, session: str) -> int:
        taken: list[int] = []

        def take(db: Connection) -> int:
            taken.append(self._leases.acquire(db, session))
            return taken[0]

        def give_back(db: Connection) -> None:
            for epoch in taken:
                self._leases.release(db, session, epoch)

        try:
            return await self._database.write(take)
        except asyncio.CancelledError:
            # The thread takes the lease all the same, and nobody would be left to release it.
            self._database.write(give_back).cancel()
            raise
        except Exception:
            for epoch in taken:
                self._leases.forget(session, epoch)
            raise

    async def release(self, session: str, epoch: int) -> None:
        try:
            await self._database.write(lambda db: self._leases.release(db, session, epoch))
        finally:
            # A full disk must not leave a lease that is renewed for ever.
            self._leases.forget(session, epoch)

    async def _append(
        self, session: str, epoch: int, events: Sequence[bytes], info: SessionInfo | None, files: Files
    ) -> None:
        await self._database.write(Append(session, epoch, events, info, files))
        self._readers.ring([session])

    async def _read(self, session: str, after: int, limit: int | None, sender: str | None) -> list[bytes]:
        return await self._column(
            f"SELECT CAST(data AS BLOB) FROM events WHERE session = {_KEY} "
            "AND position > ? ORDER BY position LIMIT ?",
            (session, sender, after, -1 if limit is None else limit),
        )

    async def _post(self, session: str, letter: bytes, files: Files) -> None:
        def add(db: Connection) -> None:
            db.execute("INSERT INTO inbox (session, data) VALUES (?, CAST(? AS TEXT))", (session, letter))
            hold_files(db, session, files)

        await self._database.write(add)
        self._doorbell.ring([session])

    async def inbox(self, session: str, after: int = 0) -> list[bytes]:
        query = "SELECT CAST(data AS BLOB) FROM inbox WHERE session = ? ORDER BY key LIMIT -1 OFFSET ?"
        return await self._column(query, (session, after))

    async def sessions(
        self, *, before: float | None = None, limit: int | None = None, **fields: str | None
    ) -> list[SessionInfo]:
        stored = stored_filters(fields, limit, before)
        values = [value for value in stored.values() if value is not None]
        tests = "".join(f"AND {test} " for test in sqlite_tests(stored))
        tests += f"AND {HAS_LEASE}" if fields.get("status") == "running" else ""
        query = f"SELECT {', '.join(FIELDS)} FROM sessions WHERE updated < ? {tests} ORDER BY updated DESC"
        # Only the lease tells a running session from an unfinished one, so that filter is applied last.
        wanted = fields.get("status")

        def find(db: Connection) -> list[SessionInfo]:
            rows = db.execute(query, (float("inf") if before is None else before, *values))
            with closing(rows):
                infos = (self._with_live_status(db, info_of(row)) for row in rows)
                return list(islice((info for info in infos if wanted in (None, info.status)), limit))

        return await self._database.read(find)

    async def erase(self, session: str, epoch: int) -> None:
        def remove(db: Connection) -> None:
            check_lease(db, session, epoch)
            db.execute("DELETE FROM sessions WHERE id = ?", (session,))
            db.execute("DELETE FROM inbox WHERE session = ?", (session,))
            release_files(db, session)

        await self._database.write(remove)

    async def aclose(self) -> None:
        """Close the file, unless a run is using it. It opens again when it is needed."""
        await asyncio.to_thread(self._database.close)

    def _watch(self, session: str) -> AbstractContextManager[asyncio.Event]:
        return self._readers.listen(session)

    async def _read_part(
        self, session: str, after: int, limit: int, skip: int, size: int, sender: str | None = None
    ) -> list[bytes]:
        query = (
            "SELECT substr(CAST(data AS BLOB), ?, ?) FROM events WHERE session = "
            f"{_KEY} AND position > ? ORDER BY position LIMIT ?"
        )

        def take(db: Connection) -> list[bytes]:
            parts, left = [], size
            with closing(db.execute(query, (skip + 1, size, session, sender, after, limit))) as rows:
                for (part,) in rows:
                    parts.append(part or b"")
                    if (left := left - len(parts[-1])) <= 0:
                        break
            return parts

        return await self._database.read(take)

    async def _scrub(self) -> None:
        if not await self._database.read(rewrite):
            raise StoreError(
                f"Another program is reading {self}, so deleted text may be left in it. Try again."
            )

    def _listen(self, session: str) -> AbstractContextManager[asyncio.Event]:
        return self._doorbell.listen(session)

    def _new_tables(self, feature: Feature) -> Tables:
        return _SQLiteTables(feature, self._database)

    def _with_live_status(self, db: Connection, info: SessionInfo) -> SessionInfo:
        is_running = info.status == "unfinished" and self._leases.live_holder(db, stored_id(self, info))
        return structs.replace(info, status="running") if is_running else info

    async def _column(self, query: str, parameters: Sequence[object]) -> list[bytes]:
        return await self._database.read(lambda db: [value for (value,) in db.execute(query, parameters)])


class _SQLiteTables(Tables):
    dialect = "sqlite"

    def __init__(self, feature: Feature, database: Database) -> None:
        super().__init__(feature)
        self._database = database

    async def prepare(self) -> None:
        # By a read if that will do, since a write would wait for another program's lock.
        self._is_prepared = self._is_prepared or await self._database.read(self._is_current)
        await super().prepare()

    def _is_current(self, db: Connection) -> bool:
        query = "SELECT 1 FROM features WHERE name = ? AND version = ?"
        return bool(
            db.execute("SELECT 1 FROM sqlite_master WHERE name = 'features'").fetchone()
            and db.execute(query, (self._feature.name, len(self._feature.migrations))).fetchone()
        )

    async def _transact(self, work: Callable[[Sql], T], lock: str | None) -> T:
        # SQLite has one writer at a time, so every write holds every lock.
        return await (self._database.read(work) if lock is None else self._database.write(work))


class _InboxDoorbell(Doorbell):
    """This also hears of letters from other processes, with one query for all sessions."""

    _last_key: int | None = None

    def check(self, db: Connection) -> None:
        """Ring for the letters that have come since the last check."""
        if self._last_key is None:
            (self._last_key,) = db.execute("SELECT coalesce(max(key), 0) FROM inbox").fetchone()
            self.ring(self.listeners.copy())
        else:
            rows = db.execute("SELECT key, session FROM inbox WHERE key > ?", (self._last_key,)).fetchall()
            self._last_key = max((key for key, _ in rows), default=self._last_key)
            self.ring({session for _, session in rows})


class _Upkeep(Struct):
    """The database's thread renews leases and looks for letters, however busy the event loop is."""

    leases: Leases
    doorbell: _InboxDoorbell

    @property
    def active(self) -> bool:
        return bool(self.leases.held or self.doorbell.listeners)

    def tick(self, db: Connection) -> None:
        self.doorbell.check(db)
        self.leases.renew(db)

    def rest(self) -> None:
        self.leases.retire()
