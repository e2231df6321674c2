"""Connections to PostgreSQL are used on threads, so a busy event loop never sits in an open transaction.

The threads bound the number of connections, so pooling them takes only a list of the idle ones. A library's
pool would connect in the background, and a caller would see a wrong password as a timeout.
"""

import asyncio
import os
import re
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from typing import Any, TypeVar
from uuid import uuid4

import psycopg
from psycopg import errors
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Dumper, Loader
from psycopg.conninfo import conninfo_to_dict

from stoic.kernel.errors import StoreError, UsageError
from stoic.storage.sql_store import forked, in_use
from stoic.storage.tables import Feature, Migrations, Sql, Tables, is_current, migrate, number_of

T = TypeVar("T")
Connection = psycopg.Connection[tuple[Any, ...]]

OLDEST_SERVER = 14
RECEIPT_SECONDS = 600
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
# Without these, a server that vanishes from the network is noticed only after many minutes.
_DEFAULTS = {
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 1,
    "tcp_user_timeout": 10_000,
    "fallback_application_name": "stoic",
}


class Address:
    """This is a parsed URL. Only `parameters` holds the password, so the address itself can be shown."""

    def __init__(self, url: str) -> None:
        if (given := _parsed(url)) is None:
            raise UsageError(
                "The PostgreSQL URL is not valid. Write it as postgresql://user:password@host:5432/database, "
                "with any of @ / ? % and spaces in the password percent-encoded."
            )
        self.parameters: dict[str, Any] = _DEFAULTS | given | {"client_encoding": "UTF8"}
        user, host, port, database = (given.get(name, "") for name in ("user", "host", "port", "dbname"))
        host = f"[{host}]" if ":" in host else host
        self._shown = f"postgresql://{user and f'{user}@'}{host}{port and f':{port}'}/{database}"

    def __str__(self) -> str:
        return self._shown


def _parsed(url: str) -> dict[str, Any] | None:
    try:
        given: dict[str, Any] = conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):  # Its message would quote the URL.
        return None
    # A bare @ or / in a password spills the rest of it into these, which are shown.
    is_spilt = "@" in given.get("host", "") + given.get("dbname", "")
    return None if is_spilt or not re.fullmatch(r"[\d,]*", given.get("port", "")) else given


class _TextDumper(Dumper):
    """PostgreSQL's text cannot hold NUL. So that is kept as the bytes 1 2, and the byte 1 as 1 3."""

    def dump(self, obj: str) -> bytes:
        return obj.encode().replace(b"\1", b"\1\3").replace(b"\0", b"\1\2")


class _TextLoader(Loader):
    def load(self, data: Buffer) -> str:
        return bytes(data).replace(b"\1\2", b"\0").replace(b"\1\3", b"\1").decode()


_ADAPTERS = AdaptersMap(psycopg.adapters)
_ADAPTERS.register_dumper(str, _TextDumper)
_ADAPTERS.register_loader("text", _TextLoader)


class Transaction:
    """This makes a connection take the SQL that SQLite takes.

    Each statement is sent whole, as one message, and never in a pipeline. The server times out a frozen
    client only between statements, and it must not keep its locks.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def execute(self, query: str, parameters: Sequence[Any] = (), /) -> Any:
        return psycopg.ClientCursor(self._connection).execute(_marked(query), parameters)

    def executemany(self, query: str, rows: Sequence[Sequence[Any]], /) -> None:
        if rows:
            cursor, marked = psycopg.ClientCursor(self._connection), _marked(query)
            cursor.execute(";".join(cursor.mogrify(marked, row) for row in rows))


def _marked(query: str) -> str:
    return query.replace("%", "%%").replace("?", "%s")


class Unreachable(psycopg.OperationalError):
    """The connection is gone or could not be made, and another may work."""


class Pool:
    """A pool runs work on threads with connections that it reuses, and outlasts a restart of the server."""

    def __init__(self, url: str, migrations: Migrations, patience: float) -> None:
        self.address, self.patience, self._migrations = Address(url), patience, migrations
        # These are apart, so that features that wait for a lock never hold up the log.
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
            raise forked()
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

    def connect(self, *, upgrades: bool = True) -> Connection:
        """Open a connection of the caller's own. The first one brings the tables up to date."""
        try:
            connection = psycopg.connect(autocommit=True, context=_ADAPTERS, **self.address.parameters)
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
            _check_server(connection, self.address)
            connection.execute(_SETTINGS)
            with self._migrating:
                if upgrades and not self._is_migrated:
                    self._migrate(connection)
                    self._is_migrated = True
        except BaseException as error:
            is_broken = connection.broken
            connection.close()
            if is_broken:
                raise Unreachable(str(error)) from None
            raise
        return connection

    @contextmanager
    def reading(self) -> Iterator[tuple[Connection, int]]:
        """Give a connection that cannot write, to the tables as they are, and their format's version."""
        try:
            with closing(self.connect(upgrades=False)) as connection:
                connection.execute("SET default_transaction_read_only = on")
                is_current(self._migrations, version := _version(connection), self.address)
                yield connection, version
        except psycopg.Error as error:
            raise StoreError(f"Cannot read the store at {self.address}: {_cause(error)}.") from None

    def close(self) -> None:
        """Close the idle connections."""
        _close_all(self._idle, self._process)

    def explain(self, error: psycopg.Error) -> StoreError:
        """Return an error that names the cause and the fix, and neither the password nor the user's text."""
        fix = ""
        if isinstance(error, Unreachable):
            fix = f" It was tried for {self.patience:g} seconds. Check the server, then wake the session."
        elif isinstance(error, errors.InsufficientPrivilege):
            fix = " Stoic needs a role that owns the database or its schema `stoic`."
        return StoreError(f"Cannot use the store at {self.address}: {_cause(error)}.{fix}")

    def _migrate(self, connection: Connection) -> None:
        if is_current(self._migrations, _version(connection), self.address):
            return
        with connection.transaction():
            connection.execute(f"SELECT pg_advisory_xact_lock({number_of('stoic schema')})")
            # The version is read again under the lock, since another process may have got there first.
            if not (version := _version(connection)):
                # A role that was given the schema may have no right to create one, even IF NOT EXISTS.
                if not connection.execute("SELECT FROM pg_namespace WHERE nspname = 'stoic'").rowcount:
                    connection.execute("CREATE SCHEMA stoic")
                connection.execute("CREATE TABLE stoic.format AS SELECT 0 AS version")
            elif version < len(self._migrations):
                connection.execute("LOCK TABLE leases")
                for (session,) in connection.execute("SELECT session FROM leases WHERE is_live(expires)"):
                    raise in_use(self.address, session)
            migrate(Transaction(connection), "postgresql", self._migrations, version, self.address)
            connection.execute(f"UPDATE stoic.format SET version = {len(self._migrations)}")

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
    """A feature's write holds an advisory lock, and leaves a receipt so that a retry does not repeat it."""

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


def table_names(connection: Connection) -> list[str]:
    """Return the names of the tables in the schema `stoic`."""
    query = "SELECT tablename::TEXT FROM pg_tables WHERE schemaname = 'stoic'"
    return [name for (name,) in connection.execute(query)]


def _version(connection: Connection) -> int:
    if "format" not in table_names(connection):
        return 0
    ((version,),) = connection.execute("SELECT version FROM stoic.format")
    return int(version)


def _check_server(connection: Connection, where: object) -> None:
    if (major := connection.info.server_version // 10_000) < OLDEST_SERVER:
        raise StoreError(
            f"{where} is on PostgreSQL {major}, and Stoic needs {OLDEST_SERVER} or newer. Upgrade the server."
        )
    if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
        raise StoreError(f"{where} has the encoding {encoding}. Create a database with ENCODING 'UTF8'.")
