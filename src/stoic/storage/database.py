"""A SQLite file is opened and used here, on one thread, where all the writes that are waiting share a commit.

The event loop never touches the file, so a slow disk or another program's lock cannot hold it up.
"""

import asyncio
import atexit
import errno
import logging
import os
import sqlite3
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from sqlite3 import Connection
from typing import Any, Protocol, TypeVar

from msgspec import Struct, field, json

from stoic.kernel.errors import LeaseLost, StoreError
from stoic.storage.files import Files, hold_files
from stoic.storage.format_2 import SHARED_STEPS
from stoic.storage.leases import Leases
from stoic.storage.snapshots import SQLITE_TRIGGER
from stoic.storage.spending import OF_A_CALL, add_appended, rows_of_append
from stoic.storage.sql_store import FIELDS, forked, in_use, lost, row_of, unlisted
from stoic.storage.store import SessionInfo
from stoic.storage.tables import Migrations, is_current, migrate

T = TypeVar("T")

APPLICATION_ID = int.from_bytes(b"Stoi")
BUSY_SECONDS = 30

# The file's format version is the number of these that it has been through.
MIGRATIONS: Migrations = [
    """
        CREATE TABLE sessions (
            key INTEGER PRIMARY KEY,
            id TEXT NOT NULL UNIQUE,
            agent TEXT NOT NULL,
            status TEXT NOT NULL,
            title TEXT NOT NULL,
            created REAL NOT NULL,
            updated REAL NOT NULL,
            turns INTEGER NOT NULL,
            usage TEXT NOT NULL,
            parent TEXT,
            sender TEXT,
            project TEXT,
            source TEXT
        );
        CREATE INDEX sessions_by_time ON sessions (updated);
        CREATE INDEX sessions_by_parent ON sessions (parent) WHERE parent IS NOT NULL;
        CREATE TABLE events (
            session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
            position INTEGER NOT NULL,
            data TEXT NOT NULL,
            PRIMARY KEY (session, position)
        );
        CREATE TABLE leases (
            epoch INTEGER PRIMARY KEY AUTOINCREMENT,
            session TEXT NOT NULL UNIQUE,
            holder TEXT NOT NULL,
            expires REAL NOT NULL
        );
        CREATE TABLE inbox (
            key INTEGER PRIMARY KEY AUTOINCREMENT,
            session TEXT NOT NULL,
            data TEXT NOT NULL,
            is_new INTEGER NOT NULL DEFAULT 1
        );
        CREATE INDEX inbox_by_session ON inbox (session)
    """,
    (*SHARED_STEPS, SQLITE_TRIGGER),
]

_TICK_SECONDS = 0.1
_IDLE_SECONDS = 5
# Every write waits for a rewrite, and gives up after BUSY_SECONDS.
_MOST_BYTES_TO_REWRITE = 500_000_000
_LOCK_WAIT_MILLISECONDS = 20
_NOT_WRITABLE = "Make the file and its folder writable, or choose another with store= or STOIC_HOME."
_FIXES = {
    sqlite3.SQLITE_READONLY: _NOT_WRITABLE,
    sqlite3.SQLITE_CANTOPEN: _NOT_WRITABLE,
    sqlite3.SQLITE_PERM: _NOT_WRITABLE,
    sqlite3.SQLITE_FULL: "Free some disk space, then wake the session.",
    sqlite3.SQLITE_IOERR: "The disk may be full or failing. Free some space, then wake the session.",
    sqlite3.SQLITE_BUSY: "Another program has kept it locked. End that program's transaction.",
    sqlite3.SQLITE_NOTADB: "Check the path.",
    sqlite3.SQLITE_CORRUPT: "Restore it from a backup.",
    sqlite3.SQLITE_TOOBIG: "One event can hold at most a gigabyte.",
}
_SYSTEM_FIXES = {
    errno.EACCES: _NOT_WRITABLE,
    errno.EPERM: _NOT_WRITABLE,
    errno.EROFS: _NOT_WRITABLE,
    errno.ENOSPC: _FIXES[sqlite3.SQLITE_FULL],
    errno.EDQUOT: _FIXES[sqlite3.SQLITE_FULL],
}

_SMALL_BYTES = 2**15
_SAVE_INFO = (
    f"INSERT INTO sessions ({', '.join(FIELDS)}) VALUES ({', '.join(f':{name}' for name in FIELDS)}) "
    f"ON CONFLICT (id) DO UPDATE SET {', '.join(f'{name} = :{name}' for name in FIELDS if name != 'id')}"
)
_COUNT = add_appended("?" * len(OF_A_CALL), "?")
# Without the lease, the session's key is NULL, and so nothing is inserted.
_ADD_ONE = """INSERT OR IGNORE INTO events VALUES (
    (SELECT key FROM sessions, leases WHERE id = ?2 AND session = ?2 AND epoch = ?3),
    (SELECT 1 + coalesce(max(position), 0) FROM events
        WHERE session = (SELECT key FROM sessions WHERE id = ?2)),
    CAST(?1 AS TEXT)
)"""
# ?1 is the events end to end. ?2 has a row for each: session, epoch, number in its append, start and length.
_ADD_MANY = """INSERT INTO events SELECT
        listed.key,
        (SELECT coalesce(max(position), 0) FROM events WHERE session = listed.key)
            + json_extract(value, '$[2]'),
        CAST(substr(?1, json_extract(value, '$[3]'), json_extract(value, '$[4]')) AS TEXT)
    FROM json_each(?2) CROSS JOIN sessions AS listed ON listed.id = json_extract(value, '$[0]')
    WHERE json_extract(value, '$[1]') = (SELECT epoch FROM leases WHERE session = listed.id)"""

_logger = logging.getLogger("stoic")


def connect(path: Path | None) -> Connection:
    """Open the file, or a database in memory, in today's format."""
    if path:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _check_file(path)
    db = sqlite3.connect(
        path or ":memory:", timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )
    try:
        is_ready = is_current(MIGRATIONS, _version(db, path), path)
        # Only a new file takes this. Every index takes a page at least, and a commit writes whole pages.
        db.execute("PRAGMA page_size = 2048")
        _use_wal(db)
        db.executescript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        # Syncing a log that is being overwritten costs less than syncing one that grows.
        db.execute("PRAGMA wal_autocheckpoint = 400")
        # Or the log would keep the size of the largest file that has passed through it.
        db.execute(f"PRAGMA journal_size_limit = {4 * 2**20}")
        if not is_ready:
            db.execute("BEGIN IMMEDIATE")
            # The version is read again under the lock, since another process may have got there first.
            version = _version(db, path)
            if 0 < version < len(MIGRATIONS) and (session := Leases(path, 0).any_held(db)):
                raise in_use(path, session)
            migrate(db, "sqlite", MIGRATIONS, version, path)
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
            db.execute("COMMIT")
    except BaseException:
        db.close()
        raise
    return db


def connect_to_read(path: Path) -> tuple[Connection, int]:
    """Open the file in whichever format it has, for queries alone. Also give that format's version."""
    # Only a connection that could write removes the files that SQLite makes beside it.
    is_frozen = not (os.access(path, os.W_OK) or os.path.exists(f"{path}-wal"))
    uri = f"{path.as_uri()}?{'immutable=1' if is_frozen else 'mode=rw'}"
    db = sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None)
    try:
        db.execute("PRAGMA query_only = ON")
        is_current(MIGRATIONS, version := _version(db, path), path)
    except BaseException:
        db.close()
        raise
    return db, version


def _check_file(path: Path) -> None:
    if path.is_dir():
        raise StoreError(f"{path} is a folder. Give the path of a file, such as {path / 'stoic.db'}.")
    if not path.exists():
        return
    # SQLite would leave read-only files beside it, which go on failing after the file has been fixed.
    if not os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids):
        raise PermissionError(errno.EACCES, "The file is read-only")
    # SQLite takes a file of one byte for an empty one, and would overwrite it.
    if path.stat().st_size == 1:
        raise StoreError(f"{path} is not a database. Check the path.")


def _version(db: Connection, path: Path | None) -> int:
    application, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != APPLICATION_ID and (tables or version or application):
        raise StoreError(f"{path} is another program's database. Give Stoic a file of its own.")
    return int(version)


def _use_wal(db: Connection) -> None:
    # This is the one statement for which SQLite does not wait when two processes create a file at once.
    give_up = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise
            time.sleep(0.01)


class Append:
    """This is the work of `Store.append`. The statement that inserts an event also checks the lease."""

    __slots__ = ("calls", "epoch", "events", "files", "info", "is_small", "session")

    def __init__(
        self, session: str, epoch: int, events: Sequence[bytes], info: SessionInfo | None, files: Files
    ) -> None:
        self.session, self.epoch, self.events, self.info, self.files = session, epoch, events, info, files
        self.calls = [(*row, session) for row in rows_of_append(session, events)]
        self.is_small = 0 < sum(map(len, events)) < _SMALL_BYTES and not files

    def __call__(self, db: Connection) -> None:
        if self.info:
            db.execute(_SAVE_INFO, row_of(self.info))
        rows = [(event, self.session, self.epoch) for event in self.events]
        if db.executemany(_ADD_ONE, rows).rowcount > 0:
            if self.calls:
                db.executemany(_COUNT, self.calls)
            if self.files:
                hold_files(db, self.session, self.files)
            return
        check_lease(db, self.session, self.epoch)
        if rows:
            raise unlisted(self.session)


def _add_together(db: Connection, appends: Sequence[Append]) -> None:
    """Do appends to different sessions in one statement, and raise if any of them fails."""
    db.executemany(_SAVE_INFO, [row_of(each.info) for each in appends if each.info])
    events, rows = bytearray(), []
    for each in appends:
        for number, event in enumerate(each.events, 1):
            rows.append((each.session, each.epoch, number, len(events) + 1, len(event)))
            events += event
    if db.execute(_ADD_MANY, (events, json.encode(rows).decode())).rowcount < len(rows):
        raise LeaseLost("One of these sessions has another writer.")
    db.executemany(_COUNT, [call for each in appends for call in each.calls])


def check_lease(db: Connection, session: str, epoch: int) -> None:
    """Raise `LeaseLost` unless `epoch` holds the session's lease."""
    if not db.execute("SELECT 1 FROM leases WHERE epoch = ? AND session = ?", (epoch, session)).fetchone():
        raise lost(session)


def rewrite(db: Connection) -> bool:
    """Rebuild the file and empty its write-ahead log. Say whether other programs' readers let that happen.

    Deleting overwrites a row, but not the copies that it left when it moved between pages, nor the log's.
    """
    db.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000:.0f}")
    try:
        [(size,)] = db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        if size <= _MOST_BYTES_TO_REWRITE:
            db.execute("VACUUM")
        else:
            _logger.warning(
                "The store is too large to rewrite while it is in use, so fragments of deleted text may be "
                "left in its file. Stop its processes, and run: sqlite3 FILE VACUUM"
            )
        return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    finally:
        db.execute(f"PRAGMA busy_timeout = {_LOCK_WAIT_MILLISECONDS}")


class Job(Struct):
    """A job is work for the database's thread, with the future that gets its outcome."""

    work: Callable[[Connection], Any]
    writes: bool
    future: asyncio.Future[Any]
    value: Any = None
    error: Exception | None = None
    since: float = field(default_factory=time.monotonic)

    @property
    def waits_for_lock(self) -> bool:
        """Say whether it met another program's lock, and still has time to try again."""
        is_locked = getattr(self.error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
        return is_locked and time.monotonic() - self.since < BUSY_SECONDS


def query(db: Connection, jobs: list[Job]) -> None:
    """Do the jobs, with no transaction around them."""
    for job in jobs:
        job.value = job.work(db)


def commit(db: Connection, jobs: list[Job]) -> None:
    """Do the jobs in one transaction. One that fails leaves nothing and spares the others."""
    db.execute("BEGIN IMMEDIATE")
    with db:
        if len(jobs) == 1:
            return query(db, jobs)
        for job in _after_merging(db, jobs):
            job.value, job.error = _or_undone(db, job.work)
    return None


def deliver(jobs: list[Job]) -> None:
    """Give the jobs' outcomes to their futures. This runs on their event loop."""
    for job in jobs:
        if job.future.cancelled():
            continue
        if job.error:
            job.future.set_exception(job.error)
        else:
            job.future.set_result(job.value)


def _after_merging(db: Connection, jobs: list[Job]) -> list[Job]:
    """Do the small appends in one statement, and give the jobs that are left.

    Each statement has to win Python's lock back from the event loop, which takes longer than its work.
    """
    appends = [job.work for job in jobs if isinstance(job.work, Append)]
    if len({each.session for each in appends}) < len(appends):
        return jobs  # A session's own must keep their order.
    small = [each for each in appends if each.is_small]
    if len(small) < 2 or _or_undone(db, lambda db: _add_together(db, small))[1]:
        return jobs  # Done one by one, each learns its own fate.
    done = set(small)
    return [job for job in jobs if job.work not in done]


def _or_undone(db: Connection, work: Callable[[Connection], Any]) -> tuple[Any, Exception | None]:
    value, failure = None, None
    db.execute("SAVEPOINT job")
    try:
        value = work(db)
    except (sqlite3.OperationalError, OSError):
        raise  # A fault of the disk is everyone's, and may have ended the transaction.
    except Exception as error:
        failure = error
        db.execute("ROLLBACK TO job")
    db.execute("RELEASE job")
    return value, failure


class Upkeep(Protocol):
    """This work goes on between jobs, on the database's thread."""

    @property
    def active(self) -> bool:
        """This is true while the connection must stay open."""

    def tick(self, db: Connection) -> None: ...

    def rest(self) -> None: ...


class Database:
    """A connection lives here on a thread, which starts with the first job and ends when it has been idle."""

    def __init__(self, path: Path | None, upkeep: Upkeep) -> None:
        self._path = path
        self._upkeep = upkeep
        self._db: Connection | None = None
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._locked_out: list[Job] = []
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._process = os.getpid()
        _databases.add(self)

    def read(self, work: Callable[[Connection], T]) -> asyncio.Future[T]:
        """Run `work`, which changes nothing, after the waiting writes, unless a lock holds those up."""
        return self._submit(work, writes=False)

    def write(self, work: Callable[[Connection], T]) -> asyncio.Future[T]:
        """Run `work` atomically and make it durable. It happens even if the future is cancelled."""
        return self._submit(work, writes=True)

    def close_soon(self) -> None:
        """Have the thread end once it has no work. This takes no lock, since the collector may call it."""
        self._jobs.put(None)

    def close(self) -> None:
        """Finish the jobs that are waiting, and close the file unless the upkeep needs it."""
        with self._lock:
            if (thread := self._thread) is None:
                return
            self._jobs.put(None)
        if not self._upkeep.active:
            thread.join(_IDLE_SECONDS)

    def _submit(self, work: Callable[[Connection], T], *, writes: bool) -> asyncio.Future[T]:
        if self._thread and self._process != os.getpid():
            raise forked()
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        with self._lock:
            self._jobs.put(Job(work, writes, future))
            if self._thread is None:
                self._process = os.getpid()
                self._thread = threading.Thread(target=self._serve, name="stoic-sqlite", daemon=True)
                self._thread.start()
        return future

    def _serve(self) -> None:
        next_tick = idle_at = time.monotonic()
        while True:
            taken = [*self._locked_out, *self._take(0.001 if self._locked_out else _TICK_SECONDS)]
            now = time.monotonic()
            if jobs := [job for job in taken if job]:
                self._perform(jobs)
                idle_at = now + _IDLE_SECONDS
            if len(jobs) < len(taken):  # `close` has put a None among them.
                idle_at = now
            del taken, jobs  # Their work would keep a dropped store, and so its files, through the next wait.
            if self._db and now >= next_tick:
                next_tick = now + _TICK_SECONDS
                # The next job reports a lasting fault to someone who can act on it.
                with suppress(sqlite3.Error):
                    self._upkeep.tick(self._db)
            if now >= idle_at and not (self._upkeep.active or self._locked_out) and self._retire():
                return

    def _take(self, seconds: float) -> list[Job | None]:
        try:
            first = self._jobs.get(timeout=seconds)
        except Empty:
            return []
        return [first, *(self._jobs.get() for _ in range(self._jobs.qsize()))]

    def _retire(self) -> bool:
        self._upkeep.rest()
        if self._db and self._path:
            self._db.close()
            self._db = None
        with self._lock:
            if self._jobs.empty():
                self._thread = None
            return self._thread is None

    def _perform(self, jobs: list[Job]) -> None:
        """Do the jobs. Those that meet a lock are kept for the next round, so that reads go on meanwhile."""
        if writes := [job for job in jobs if job.writes]:
            self._attempt(commit, writes)
        done, self._locked_out = [], []
        for job in jobs:
            if not job.writes:
                self._attempt(query, [job])
            if job.error and job.waits_for_lock:
                job.error = None
                self._locked_out.append(job)
            else:
                job.error = job.error and self._explain(job.error)
                done.append(job)
        for loop in {job.future.get_loop() for job in done}:
            with suppress(RuntimeError):  # The loop has closed, so nobody is waiting.
                loop.call_soon_threadsafe(deliver, [job for job in done if job.future.get_loop() is loop])

    def _attempt(self, how: Callable[[Connection, list[Job]], None], jobs: list[Job]) -> None:
        try:
            how(self._db or self._connect(), jobs)
        except Exception as error:
            for job in jobs:
                job.error = error

    def _connect(self) -> Connection:
        self._db = connect(self._path)
        self._db.execute(f"PRAGMA busy_timeout = {_LOCK_WAIT_MILLISECONDS}")
        if self._path is None:
            weakref.finalize(self, self._db.close).atexit = False
        return self._db

    def _explain(self, error: Exception) -> Exception:
        if isinstance(error, sqlite3.DatabaseError):
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            fix = _FIXES.get(code, "If another program changed it, restore it from a backup.")
        elif isinstance(error, OSError):
            fix = _SYSTEM_FIXES.get(error.errno or 0, "Check the path.")
        else:
            return error
        return StoreError(f"Cannot use the store at {self._path or ':memory:'}: {error}. {fix}")


_databases: weakref.WeakSet[Database] = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    for database in list(_databases):
        database.close()
        if database._db and not database._thread:  # One in memory stays open until now.
            database._db.close()
