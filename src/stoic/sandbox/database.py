"""A guest has a SQLite database of its own. Its SQL is untrusted, and can reach no other file."""

import asyncio
import math
import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from stoic._util.aio import call_off_loop
from stoic.kernel.errors import UsageError
from stoic.sandbox.contract import LARGEST_MESSAGE
from stoic.storage import SQLiteStore, Store
from stoic.storage.scoped import own_name
from stoic.storage.sql_store import SqlStore
from stoic.storage.store import tables_of, unscoped
from stoic.storage.tables import Feature, Sql
from stoic.tools import ToolError

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]

MOST_ROWS = 10_000
_BUSY_SECONDS = 5
_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
# A transaction could hold a lock between calls, and a temporary table is outside the size limit.
_NEVER = {sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH, sqlite3.SQLITE_TRANSACTION, sqlite3.SQLITE_SAVEPOINT}
_HARMLESS_PRAGMAS = {
    "table_info",
    "table_xinfo",
    "index_list",
    "index_info",
    "foreign_key_list",
    "data_version",
}
GUEST_IMAGES = Feature(
    "guests' databases", ["CREATE TABLE guest_databases (agent TEXT PRIMARY KEY, image {bytes} NOT NULL)"]
)
_SAVE_IMAGE = (
    "INSERT INTO guest_databases VALUES (?, ?) ON CONFLICT (agent) DO UPDATE SET image = excluded.image"
)


class GuestDatabase:
    """The database is a file beside a SQLite store, or one value in a store that machines share."""

    def __init__(self, store: Store, agent: str, folder: Path, megabytes: float) -> None:
        if not (type(megabytes) in (int, float) and 0 < megabytes < math.inf):
            raise UsageError(f"database_mb is a number above zero, not {megabytes!r}.")
        self._name, self._folder, self._megabytes = agent, folder, megabytes
        agent, store = own_name(store, agent), unscoped(store)
        self._store, self._agent, self._most_bytes = store, agent, int(megabytes * 2**20)
        self._is_shared = isinstance(store, SqlStore) and not (isinstance(store, SQLiteStore) and store.path)
        home = Path(f"{store.path}.guests") if isinstance(store, SQLiteStore) else folder / "guests"
        self.path = home / file_name_for(agent)

    def of(self, store: Store) -> "GuestDatabase":
        """Give the guest's database for the tenant and the sender that the store is scoped to."""
        return GuestDatabase(store, self._name, self._folder, self._megabytes)

    async def query(self, sql: str, parameters: Any) -> list[dict[str, Any]]:
        return await self._run(lambda db: rows_of(db.execute(sql, parameters)), writes=False)

    async def execute(self, sql: str, parameters: Any) -> int:
        def write(db: sqlite3.Connection) -> int:
            for _ in db.execute(sql, parameters):
                pass
            return int(db.execute("SELECT changes()").fetchone()[0])

        return await self._run(write, writes=True)

    async def delete(self) -> None:
        """Remove the database, with all that is in it."""
        if self._is_shared:
            query = "DELETE FROM guest_databases WHERE agent = ?"
            await tables_of(self._store, GUEST_IMAGES).change(query, self._agent)
        else:
            self.path.unlink(missing_ok=True)

    async def _run(self, work: Work[T], *, writes: bool) -> T:
        is_cancelled = threading.Event()

        def confined(db: sqlite3.Connection) -> T:
            try:
                confine(db, self._most_bytes, writes, is_cancelled)
                return work(db)
            except (sqlite3.Error, OverflowError, ValueError) as error:
                raise ToolError(self._explain(error, writes)) from None
            finally:
                db.set_authorizer(None)

        try:
            return await (self._in_store(confined, writes) if self._is_shared else self._in_file(confined))
        except asyncio.CancelledError:
            is_cancelled.set()
            raise

    async def _in_file(self, work: Work[T]) -> T:
        def run() -> T:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=_BUSY_SECONDS, isolation_level=None)) as db:
                return work(db)

        result: T = await call_off_loop(run)
        return result

    async def _in_store(self, work: Work[T], writes: bool) -> T:
        """The guest's SQL runs outside the store's transaction, and again if another run wrote meanwhile."""
        tables = tables_of(self._store, GUEST_IMAGES)

        def stored(db: Sql) -> bytes:
            row = db.execute("SELECT image FROM guest_databases WHERE agent = ?", (self._agent,)).fetchone()
            return bytes(row[0]) if row else b""

        def run(image: bytes) -> tuple[T, bytes]:
            with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
                if image:
                    db.deserialize(image)
                result = work(db)
                has_pages = writes and db.execute("PRAGMA page_count").fetchone()[0]
                return result, db.serialize() if has_pages else image

        def swap(old: bytes, new: bytes) -> Callable[[Sql], bool]:
            return lambda db: stored(db) == old and bool(db.execute(_SAVE_IMAGE, (self._agent, new)))

        while True:
            before = await tables.read(stored)
            outcome: tuple[T, bytes] = await call_off_loop(run, before)
            if outcome[1] == before or await tables.write(swap(before, outcome[1]), lock=self._agent):
                return outcome[0]

    def _explain(self, error: Exception, writes: bool) -> str:
        code = getattr(error, "sqlite_errorcode", 0)
        if code == sqlite3.SQLITE_FULL:
            return f"The database has reached its limit of {self._most_bytes / 2**20:g} MB."
        if code == sqlite3.SQLITE_AUTH or "not authorized" in str(error):
            rule = "ATTACH, PRAGMA, VACUUM, transactions and temporary tables are" if writes else "Writing is"
            return f"{rule} not allowed{'' if writes else ' in db_query'}."
        return str(error)


def file_name_for(agent: str) -> str:
    plain = "".join(each for each in agent if each.isascii() and each.isalnum())[:40]
    return f"{plain}-{sha256(agent.encode()).hexdigest()[:12]}.db"


def confine(db: sqlite3.Connection, most_bytes: int, writes: bool, is_cancelled: threading.Event) -> None:
    """Limit a connection to what untrusted SQL may do."""

    def authorize(
        action: int, first: str | None, second: str | None, database: str | None, _: str | None
    ) -> int:
        if action == sqlite3.SQLITE_PRAGMA:
            is_allowed = (first or "").lower() in _HARMLESS_PRAGMAS
        elif writes:
            is_allowed = action not in _NEVER and (database != "temp" or action != sqlite3.SQLITE_INSERT)
        else:
            # SQLite asks this as it sets up a function such as json_each. query_only stops a real write.
            is_allowed = action in _READING or (action, first) == (sqlite3.SQLITE_UPDATE, "sqlite_master")
        return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY

    (page_size,) = db.execute("PRAGMA page_size").fetchone()
    db.execute(f"PRAGMA max_page_count = {max(1, most_bytes // page_size)}")
    db.execute(f"PRAGMA query_only = {not writes}")
    db.execute("PRAGMA trusted_schema = OFF")
    db.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LARGEST_MESSAGE // 4)
    db.setlimit(sqlite3.SQLITE_LIMIT_COLUMN, 200)
    db.setlimit(sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 200)
    db.set_progress_handler(is_cancelled.is_set, 100)
    db.set_authorizer(authorize)


def rows_of(cursor: sqlite3.Cursor) -> list[dict[str, Any]]:
    """Give a query's rows as JSON can carry them, or raise `ToolError` if they are too many."""
    names = [column[0] for column in cursor.description or ()]
    rows, size = [], 0
    for row in cursor:
        values = [None if isinstance(each, float) and not math.isfinite(each) else each for each in row]
        rows.append(dict(zip(names, values, strict=True)))
        size += sum(len(each) if isinstance(each, str | bytes) else 8 for each in (*values, *names))
        if len(rows) > MOST_ROWS or size > LARGEST_MESSAGE // 2:
            raise ToolError(
                f"A result has at most {MOST_ROWS:,} rows and {LARGEST_MESSAGE >> 21} MB. Add a LIMIT."
            )
    return rows
