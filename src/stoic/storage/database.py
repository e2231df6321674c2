"""A SQLite connection on a thread of its own, where all the writes that are waiting share one commit."""

import asyncio
import atexit
import errno
import os
import sqlite3
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Protocol, TypeVar

from stoic.kernel.errors import StoreError
from stoic.storage import schema
from stoic.storage.jobs import Job, commit, deliver, query
from stoic.storage.tables import Feature, Sql, Tables

T = TypeVar("T")

_TICK_SECONDS = 0.1
_IDLE_SECONDS = 5
_QUICK_SECONDS = 0.002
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


class Upkeep(Protocol):
    """Work that goes on between jobs, on the database's thread."""

    @property
    def active(self) -> bool:
        """Whether the connection must stay open."""

    def tick(self, db: sqlite3.Connection) -> None: ...

    def rest(self) -> None: ...


class Database:
    """The thread starts with the first job and ends when it has been idle, so closing is optional."""

    def __init__(self, path: Path | None, upkeep: Upkeep) -> None:
        self._path = path
        self._upkeep = upkeep
        self._db: sqlite3.Connection | None = None
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._lock = threading.Lock()
        self._connection_lock = threading.Lock()
        self._busy_seconds: float = schema.BUSY_SECONDS
        self._commit_seconds = 0.0
        """The longest of the recent commits. Each later one makes it count for less."""
        self._thread: threading.Thread | None = None
        self._process = os.getpid()
        _databases.add(self)

    def read(self, work: Callable[[sqlite3.Connection], T]) -> asyncio.Future[T]:
        return self._submit(work, writes=False)

    def write(self, work: Callable[[sqlite3.Connection], T]) -> asyncio.Future[T]:
        """Run `work` atomically and make it durable. It happens even if the future is cancelled."""
        return self._submit(work, writes=True)

    def write_here(self, work: Callable[[sqlite3.Connection], object]) -> bool:
        """`write` on this thread, if nothing is in the way and commits have been quick. Say whether it did.

        On a fast disk, waking two threads costs more than the commit does.
        """
        if self._commit_seconds > _QUICK_SECONDS or not self._connection_lock.acquire(blocking=False):
            return False
        try:
            if not (self._db and self._jobs.empty() and self._process == os.getpid()):
                return False
            self._wait_for_others(self._db, 0)
            started = time.monotonic()
            with self._db:
                try:
                    self._db.execute("BEGIN IMMEDIATE")
                except sqlite3.OperationalError:
                    return False
                work(self._db)
            self._note_commit(started)
            return True
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from None
        finally:
            self._connection_lock.release()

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

    def _submit(self, work: Callable[[sqlite3.Connection], T], *, writes: bool) -> asyncio.Future[T]:
        if self._thread and self._process != os.getpid():
            raise StoreError("This store was open when the process forked. Make the agent after the fork.")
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
            taken = self._take()
            now = time.monotonic()
            with self._connection_lock:
                if self._db:
                    self._wait_for_others(self._db, schema.BUSY_SECONDS)
                if jobs := [job for job in taken if job]:
                    self._perform(jobs)
                    idle_at = now + _IDLE_SECONDS
                if len(jobs) < len(taken):
                    idle_at = now
                if self._db and now >= next_tick:
                    next_tick = now + _TICK_SECONDS
                    # The next job reports a lasting fault to someone who can act on it.
                    with suppress(sqlite3.Error):
                        self._upkeep.tick(self._db)
                if now >= idle_at and not self._upkeep.active and self._retire():
                    return

    def _wait_for_others(self, db: sqlite3.Connection, seconds: float) -> None:
        if seconds != self._busy_seconds:
            db.execute(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")
            self._busy_seconds = seconds

    def _note_commit(self, started: float) -> None:
        self._commit_seconds = max(time.monotonic() - started, 0.8 * self._commit_seconds)

    def _take(self) -> list[Job | None]:
        try:
            first = self._jobs.get(timeout=_TICK_SECONDS)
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
        if writes := [job for job in jobs if job.writes]:
            started = time.monotonic()
            self._attempt(commit, writes)
            self._note_commit(started)
        for job in jobs:
            if not job.writes:
                self._attempt(query, [job])
            if job.error:
                job.error = self._explain(job.error)
        for loop in {job.future.get_loop() for job in jobs}:
            with suppress(RuntimeError):  # The loop has closed, so nobody is waiting.
                loop.call_soon_threadsafe(deliver, [job for job in jobs if job.future.get_loop() is loop])

    def _attempt(self, how: Callable[[sqlite3.Connection, list[Job]], None], jobs: list[Job]) -> None:
        try:
            how(self._db or self._connect(), jobs)
        except Exception as error:
            for job in jobs:
                job.error = error

    def _connect(self) -> sqlite3.Connection:
        self._db, self._busy_seconds = schema.connect(self._path), schema.BUSY_SECONDS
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


class SQLiteTables(Tables):
    dialect = "sqlite"

    def __init__(self, feature: Feature, database: Database) -> None:
        super().__init__(feature)
        self._database = database

    async def _transact(self, work: Callable[[Sql], T], lock: str | None) -> T:
        # SQLite has one writer at a time, so every write holds every lock.
        return await (self._database.read(work) if lock is None else self._database.write(work))


_databases: weakref.WeakSet[Database] = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    for database in list(_databases):
        database.close()
        if database._db and not database._thread:  # One in memory stays open until now.
            database._db.close()
