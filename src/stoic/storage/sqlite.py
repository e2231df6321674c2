"""The store in a SQLite file, or in memory."""

import asyncio
import os
import weakref
from collections.abc import Sequence
from contextlib import AbstractContextManager, closing
from itertools import islice
from pathlib import Path
from sqlite3 import Connection

from msgspec import structs

from stoic.kernel.errors import StoreError, UsageError
from stoic.storage.appends import Append
from stoic.storage.common import FIELDS, info_of, letters_when_rung
from stoic.storage.database import Database, SQLiteTables
from stoic.storage.doorbell import Doorbell
from stoic.storage.leases import Leases, check_lease
from stoic.storage.store import SessionInfo, Store, check_listing
from stoic.storage.tables import Feature, Tables


class _Upkeep:
    def __init__(self, leases: Leases, doorbell: Doorbell) -> None:
        self._leases, self._doorbell = leases, doorbell

    @property
    def active(self) -> bool:
        return bool(self._leases.held or self._doorbell.listeners)

    def tick(self, db: Connection) -> None:
        self._doorbell.check(db)
        self._leases.renew(db)

    def rest(self) -> None:
        self._leases.retire()


class SQLiteStore(Store):
    """A file that any number of processes on one machine can share. It is created on first use.

    `lease_seconds` is how long a frozen process keeps its sessions. A dead one loses them at once.
    """

    def __init__(self, path: str | os.PathLike[str], *, lease_seconds: float = 30) -> None:
        if not (isinstance(lease_seconds, int | float) and lease_seconds > 0):
            raise UsageError(f"lease_seconds must be a number above zero, not {lease_seconds!r}.")
        self.path = None if path == ":memory:" else Path(path).expanduser().resolve()
        self._leases = Leases(self.path, lease_seconds)
        self._doorbell = Doorbell()
        self._readers = Doorbell()
        self._features: dict[str, Tables] = {}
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

    async def append(
        self, session: str, epoch: int, events: Sequence[bytes], info: SessionInfo | None
    ) -> None:
        add = Append(session, epoch, events, info)
        # With other sessions under way, the thread lets them share a commit.
        if not (add.is_small and len(self._leases.held) == 1 and self._database.write_here(add)):
            await self._database.write(add)
        if session in self._readers.listeners:
            self._readers.ring({session})

    async def read(self, session: str, after: int = 0, limit: int | None = None) -> list[bytes]:
        return await self._column(
            "SELECT CAST(data AS BLOB) FROM events WHERE session = (SELECT key FROM sessions WHERE id = ?) "
            "AND position > ? ORDER BY position LIMIT ?",
            (session, after, -1 if limit is None else limit),
        )

    async def post(self, session: str, letter: bytes) -> None:
        query = "INSERT INTO inbox (session, data) VALUES (?, CAST(? AS TEXT))"
        await self._database.write(lambda db: db.execute(query, (session, letter)).rowcount)
        self._doorbell.ring({session})

    async def inbox(self, session: str, after: int = 0) -> list[bytes]:
        query = "SELECT CAST(data AS BLOB) FROM inbox WHERE session = ? ORDER BY key LIMIT -1 OFFSET ?"
        return await self._column(query, (session, after))

    async def receive(self, session: str, after: int) -> list[bytes]:
        with self._doorbell.listen(session) as bell:
            return await letters_when_rung(self, session, after, bell)

    async def sessions(
        self, *, before: float | None = None, limit: int | None = None, **fields: str | None
    ) -> list[SessionInfo]:
        check_listing(fields, limit)
        # IS would do for both, but it cannot use the index of parents.
        tests = "".join(f"AND {name} {'IS' if value is None else '='} ? " for name, value in fields.items())
        query = f"SELECT {', '.join(FIELDS)} FROM sessions WHERE updated < ? {tests} ORDER BY updated DESC"
        # Only the lease tells a running session from an unfinished one, so that filter is applied last.
        wanted = fields.get("status")
        stored = fields | {"status": "unfinished"} if wanted == "running" else fields

        def find(db: Connection) -> list[SessionInfo]:
            rows = db.execute(query, (float("inf") if before is None else before, *stored.values()))
            with closing(rows):
                infos = (self._with_live_status(db, info_of(row)) for row in rows)
                return list(islice((info for info in infos if wanted in (None, info.status)), limit))

        return await self._database.read(find)

    async def erase(self, session: str, epoch: int) -> None:
        def remove(db: Connection) -> None:
            check_lease(db, session, epoch)
            db.execute("DELETE FROM sessions WHERE id = ?", (session,))
            db.execute("DELETE FROM inbox WHERE session = ?", (session,))

        await self._database.write(remove)

    async def aclose(self) -> None:
        """Close the file, unless a run is using it. It opens again when it is needed."""
        await asyncio.to_thread(self._database.close)

    def _watch(self, session: str) -> AbstractContextManager[asyncio.Event]:
        return self._readers.listen(session)

    async def _scrub(self) -> None:
        # Deleting overwrites pages, but their old copies stay in the write-ahead log until it is emptied.
        is_busy, *_ = await self._database.read(
            lambda db: db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        )
        if is_busy:
            raise StoreError(
                f"Another program is reading {self}, so deleted text may be left in it. Try again."
            )

    def _tables(self, feature: Feature) -> Tables:
        if feature.name not in self._features:
            self._features[feature.name] = SQLiteTables(feature, self._database)
        return self._features[feature.name]

    def _with_live_status(self, db: Connection, info: SessionInfo) -> SessionInfo:
        is_running = info.status == "unfinished" and self._leases.live_holder(db, info.id)
        return structs.replace(info, status="running") if is_running else info

    async def _column(self, query: str, parameters: Sequence[object]) -> list[bytes]:
        return await self._database.read(lambda db: [value for (value,) in db.execute(query, parameters)])
