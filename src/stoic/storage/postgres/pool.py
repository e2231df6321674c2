"""Connections on threads, so that a busy event loop never sits in an open transaction."""

import asyncio
import os
import re
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar
from uuid import uuid4

import psycopg
from psycopg import errors

from stoic.kernel.errors import StoreError
from stoic.storage.postgres.address import Address
from stoic.storage.postgres.dialect import ADAPTERS, Connection, Transaction, number_of
from stoic.storage.postgres.schema import RECEIPT_SECONDS, check_server, migrate
from stoic.storage.tables import Feature, Sql, Tables

T = TypeVar("T")

_LOG_THREADS, _FEATURE_THREADS = 6, 3
_LAST_ATTEMPT_SECONDS = 5
# The timeouts end the transaction of a frozen client, between statements and amid a large answer.
_SETTINGS = """
    SET idle_in_transaction_session_timeout = '4s'; SET tcp_user_timeout = '4s';
    SET default_transaction_isolation = 'read committed'; SET jit = off;
    SELECT set_config('search_path', 'stoic, ' || current_setting('search_path'), false)
"""
# A failure to connect has no code, only its words.
_NOT_NOW = re.compile("the database system is|too many clients|connection slots")
_NOT_EVER = re.compile("password|does not exist|pg_hba|permission denied")


class Unreachable(psycopg.OperationalError):
    """The connection is gone or could not be made, and another may work."""


class Pool:
    def __init__(self, address: Address, patience: float) -> None:
        self.address, self.patience = address, patience
        # Apart, so that features that wait for a lock never hold up the log.
        self.for_log = ThreadPoolExecutor(_LOG_THREADS, "stoic-postgres")
        self.for_features = ThreadPoolExecutor(_FEATURE_THREADS, "stoic-postgres")
        self._idle: deque[Connection] = deque()
        self._process: int | None = None
        self._has_connected = self._is_migrated = False
        self._migrating = threading.Lock()
        weakref.finalize(self, _close_all, self._idle, os.getpid())

    async def run(
        self, work: Callable[[Connection], T], threads: Executor | None = None, *, writes: bool = False
    ) -> T:
        """Run `work`, again and again while the server is away. So a second run must be harmless."""
        if self._process not in (None, os.getpid()):
            raise StoreError("This store was open when the process forked. Make the agent after the fork.")
        self._process = os.getpid()
        give_up, pause = time.monotonic() + RECEIPT_SECONDS / 2, 0.01
        while True:
            attempt = asyncio.wrap_future((threads or self.for_log).submit(self._attempt, work))
            try:
                return await (_to_its_end(attempt) if writes else attempt)
            except (Unreachable, errors.DeadlockDetected, errors.SerializationFailure) as error:
                give_up = min(give_up, time.monotonic() + self.patience)
                if time.monotonic() >= give_up:
                    raise self.explain(error) from None
            except psycopg.Error as error:
                raise self.explain(error) from None
            await asyncio.sleep(pause)
            pause = min(2 * pause, 0.5)

    def connect(self) -> Connection:
        try:
            connection = psycopg.connect(autocommit=True, context=ADAPTERS, **self.address.parameters)
        except psycopg.OperationalError as error:
            # Until a server has answered here, silence more likely means a wrong URL than a restart.
            if _NOT_NOW.search(str(error)) or (self._has_connected and not _NOT_EVER.search(str(error))):
                raise Unreachable(str(error)) from None
            raise StoreError(
                f"Cannot connect to {self.address}: {_cause(error)}. "
                "Check the URL and its password, and that the server is running."
            ) from None
        self._has_connected = True
        try:
            check_server(connection, self.address)
            connection.execute(_SETTINGS)
            with self._migrating:
                if not self._is_migrated:
                    migrate(connection, self.address)
                    self._is_migrated = True
        except BaseException as error:
            is_broken = connection.broken
            connection.close()
            if is_broken:
                raise Unreachable(str(error)) from None
            raise
        return connection

    def close(self) -> None:
        _close_all(self._idle, self._process)

    def explain(self, error: psycopg.Error) -> StoreError:
        fix = ""
        if isinstance(error, Unreachable):
            fix = f" It was tried for {self.patience:g} seconds. Check the server, then wake the session."
        elif isinstance(error, errors.InsufficientPrivilege):
            fix = " Stoic needs a role that owns the database or its schema `stoic`."
        return StoreError(f"Cannot use the store at {self.address}: {_cause(error)}.{fix}")

    def _attempt(self, work: Callable[[Connection], T]) -> T:
        connection = None
        with suppress(IndexError):
            connection = self._idle.pop()
        connection = connection or self.connect()
        try:
            return work(connection)
        except psycopg.Error as error:
            if connection.broken:
                self.close()  # The others have probably gone with it.
                raise Unreachable(str(error)) from None
            raise
        finally:
            if connection.info.transaction_status != psycopg.pq.TransactionStatus.IDLE:
                try:
                    connection.rollback()
                except psycopg.Error:
                    connection.close()
            if not connection.closed:
                self._idle.append(connection)


class PostgresTables(Tables):
    dialect = "postgresql"

    # If a frozen process had several connections waiting for a lock, each would hold it until its timeout.
    _turns = tuple(threading.Lock() for _ in range(64))

    def __init__(self, feature: Feature, pool: Pool) -> None:
        super().__init__(feature)
        self._pool = pool

    async def _transact(self, work: Callable[[Sql], T], lock: str | None) -> T:
        receipt = uuid4()
        results: list[T] = []

        def read(connection: Connection) -> T:
            db = Transaction(connection)
            db.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            return work(db)

        def write(connection: Connection) -> T:
            db, number = Transaction(connection), number_of(f"feature\0{lock}")
            with self._turns[number % len(self._turns)]:
                db.execute(f"BEGIN; SELECT pg_advisory_xact_lock({number})")
                if db.execute("INSERT INTO receipts VALUES (?) ON CONFLICT DO NOTHING", (receipt,)).rowcount:
                    results.append(work(db))
                db.execute("COMMIT")
            return results[-1]

        writes = lock is not None
        return await self._pool.run(write if writes else read, self._pool.for_features, writes=writes)


async def _to_its_end(attempt: asyncio.Future[T]) -> T:
    """A write that is cancelled goes on. Wait for it, so that the caller's next one comes after it."""
    try:
        return await asyncio.shield(attempt)
    except asyncio.CancelledError:
        attempt.add_done_callback(lambda done: done.cancelled() or done.exception())
        await asyncio.wait([attempt], timeout=_LAST_ATTEMPT_SECONDS)
        raise


def _cause(error: psycopg.Error) -> str:
    # Later lines can quote the statement, with the user's text in it.
    first = (error.diag.message_primary or str(error)).partition("\n")[0]
    return first.rpartition("failed: ")[2].removeprefix("FATAL:").strip().rstrip(".")


def _close_all(idle: deque[Connection], process: int | None) -> None:
    with suppress(IndexError):
        while process == os.getpid():  # A forked child would end its parent's sessions.
            idle.pop().close()
