"""The real SQLite store, with its thread replaced by timers and its file by one database in memory."""

import sqlite3
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from stoic.storage import SQLiteStore, StoreError
from stoic.storage.database import Database, Job, commit, connect, deliver, query
from stoic.storage.leases import Leases
from stoic.storage.queues import RATES
from stoic.storage.sql_store import OVERVIEW
from tests.simulation.witness import current_epoch, current_session

LEASE_SECONDS = 6
_LATENCIES = (0, 0, 0, 0.001, 0.001, 0.01, 0.1)


@cache
def _connection():
    db = connect(None)
    for feature in (RATES, OVERVIEW):  # Or the first seed to use one would have a write more.
        feature.upgrade(db, "sqlite")
    return db


def empty_database():
    db = _connection()
    for table in (
        "snapshots",
        "events",
        "sessions",
        "leases",
        "inbox",
        "spending",
        "rate_uses",
        "sqlite_sequence",
    ):
        db.execute(f"DELETE FROM {table}")
    return db


class _Leases(Leases):
    """The world says who is alive, in place of a lock on a file."""

    def __init__(self, process):
        super().__init__(Path("simulated"), LEASE_SECONDS)
        self._name = process.name

    def _become_holder(self):
        self._holder = self._name
        return self._name

    def _file(self, holder):
        return holder


class _Database(Database):
    def __init__(self, process, leases):
        self._process, self._world, self._leases = process, process.world, leases
        self._path, self._db = None, process.world.db
        self._waiting = []
        self._is_renewing = False

    def _submit(self, work, *, writes):
        future = self._world.loop.create_future()
        if not self._waiting:
            self._after_a_while(self._serve)
        self._waiting.append(Job(work, writes, future))
        return future

    def _after_a_while(self, action, *arguments):
        if latency := self._world.pick(_LATENCIES):
            self._world.loop.call_later(latency, action, *arguments)
        else:
            self._world.loop.call_soon(action, *arguments)

    def _serve(self):
        world, process = self._world, self._process
        writes = [job for job in self._waiting if job.writes]
        fault = world.fault_at_write() if writes and process.is_alive else None
        if fault == "freeze before":
            process.freeze()
            return world.loop.call_soon(self._serve)
        if fault == "crash before":
            process.crash()
        jobs, self._waiting = self._waiting, []
        if not process.is_alive:
            return self._refuse(jobs)
        if writes:
            self._write(writes, fault)
        for job in jobs:
            if not job.writes:
                self._attempt(query, [job])
            job.error = job.error and self._explain(job.error)
        if fault == "crash after":
            process.crash()
            return self._refuse(jobs)
        if fault == "freeze after":
            process.freeze()
        return self._after_a_while(deliver, jobs)

    def _write(self, jobs, fault):
        world = self._world
        if fault == "full disk":
            world.full_until = world.loop.now + world.pick((0, 0, 0.05, 2))
        if fault == "full disk" or world.loop.now < world.full_until:
            # The work is done and rolled back, as when the commit finds no room.
            return self._attempt(commit, [*jobs, Job(_no_room, True, None)])
        self._attempt(commit, jobs)
        world.witness.committed(self._process)
        (letters,) = self._db.execute("SELECT count(*) FROM inbox").fetchone()
        if letters > world.letters:
            world.letters = letters
            for process in world.processes.values():
                process.hear_of_letters()
        if fault == "lost receipt":
            for job in jobs:
                job.error = _disk_error(sqlite3.SQLITE_IOERR, "disk I/O error")
        if self._leases.held and not self._is_renewing:
            self._is_renewing = True
            world.loop.call_later(LEASE_SECONDS / 3, self._renew)
        return None

    def _renew(self):
        self._is_renewing = bool(self._leases.held) and self._process.is_alive
        if self._is_renewing:
            if self._world.loop.now >= self._world.full_until:
                self._leases.renew(self._db)
            self._world.loop.call_later(LEASE_SECONDS / 3, self._renew)

    def _refuse(self, jobs):
        for job in jobs:
            job.error = StoreError("The process is dead.")
        deliver(jobs)


def _disk_error(code, message):
    error = sqlite3.OperationalError(message)
    error.sqlite_errorcode = code
    return error


def _no_room(db):
    raise _disk_error(sqlite3.SQLITE_FULL, "database or disk is full")


_held = ContextVar("held", default=())


def _note_latest():
    """So that the model can tell whose request it has."""
    for session, epoch in _held.get()[-1:]:
        current_session.set(session)
        current_epoch.set(epoch)


class SimulatedStore(SQLiteStore):
    def __init__(self, process):
        super().__init__(":memory:")
        self._leases = _Leases(process)
        self._database = _Database(process, self._leases)

    async def acquire(self, session):
        epoch = await super().acquire(session)
        _held.set((*_held.get(), (session, epoch)))
        _note_latest()
        return epoch

    async def release(self, session, epoch):
        _held.set(tuple(each for each in _held.get() if each != (session, epoch)))
        _note_latest()  # A run that stops takes its sub-agents' sessions for a moment.
        await super().release(session, epoch)

    def check_doorbell(self):
        self._doorbell.check(self._database._db)
