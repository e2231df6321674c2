"""This module copies the tables of a SQLite store into PostgreSQL, and reads them back to check them."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from hashlib import blake2b
from pathlib import Path
from typing import Any

import psycopg
from psycopg import sql

from stoic.kernel.errors import StoreError, UsageError
from stoic.storage.database import connect
from stoic.storage.postgres.pool import Connection, table_names
from stoic.storage.postgres.store import PostgresStore, pool_of

Row = Sequence[Any]
Progress = Callable[[str, int, int], object]
"""It takes what is being done, the rows that are done, and all that there are."""

_BOOKKEEPING = {"format", "features", "receipts"}
_ROWS_A_REPORT = 1000


@contextmanager
def alone_in(path: Path) -> Iterator[sqlite3.Connection]:
    """Open the source, which no other process can open until the block ends."""
    if not path.is_file():
        raise UsageError(f"There is no store at {path}.")
    try:
        with closing(connect(path)) as db:
            # With a write-ahead log, this fails if another connection is so much as open.
            db.executescript("PRAGMA busy_timeout = 200; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
            yield db
    except (sqlite3.Error, OSError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise StoreError(f"{path} is in use. Stop every process that has it open, then copy.") from None
        raise StoreError(f"Cannot read the store at {path}: {error}. Nothing was copied.") from None


@contextmanager
def filling(store: PostgresStore) -> Iterator[Connection]:
    """Give one transaction on an empty target, so that a copy that is cut short leaves nothing behind."""
    try:
        with pool_of(store).connect() as target, target.transaction():
            target.execute(
                "SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL tcp_user_timeout = 0"
            )
            for name in sorted(set(table_names(target)) - _BOOKKEEPING):
                table = sql.Identifier(name)
                target.execute(sql.SQL("LOCK {} IN EXCLUSIVE MODE").format(table))
                if target.execute(sql.SQL("SELECT FROM {} LIMIT 1").format(table)).rowcount:
                    raise UsageError(f"{store} is not empty: it has {name}. Copy into a new database.")
            yield target
    except psycopg.Error as error:
        raise pool_of(store).explain(error) from None


def copy_table(source: sqlite3.Connection, target: Connection, table: str, progress: Progress) -> int:
    """Copy one table, and return the number of its rows."""
    columns = [name for (name,) in source.execute("SELECT name FROM pragma_table_info(?)", (table,))]
    ((total,),) = source.execute(f'SELECT count(*) FROM "{table}"')
    copy_rows(target, table, columns, source.execute(f'SELECT * FROM "{table}"'), total, progress)
    return int(total)


def copy_rows(
    target: Connection,
    table: str,
    columns: Sequence[str],
    rows: Iterable[Row],
    total: int,
    progress: Progress,
) -> None:
    """Copy rows into an empty table, and raise unless they read back the same."""
    name, listed = sql.Identifier(table), sql.SQL(", ").join(map(sql.Identifier, columns))
    sent = 0
    with target.cursor().copy(sql.SQL("COPY {} ({}) FROM STDIN").format(name, listed)) as copy:
        for row in _reported(rows, f"Copying {table}", total, progress):
            copy.write_row(row)
            sent += _digest(row)
    with target.cursor("checking") as cursor:
        cursor.itersize = 1 if table in ("files", "guest_databases") else 200
        cursor.execute(sql.SQL("SELECT {} FROM {}").format(listed, name))
        found = sum(map(_digest, _reported(cursor, f"Checking {table}", total, progress)))
    if found != sent:
        raise StoreError(f"The table {table} came back changed from PostgreSQL, so nothing was copied.")


def continue_sequences(source: sqlite3.Connection, target: Connection) -> None:
    """Go on from the source's last ids, so that none is used again, even that of a deleted row."""
    last = "SELECT name, seq FROM sqlite_sequence UNION ALL SELECT 'sessions', max(key) FROM sessions"
    for table, number in source.execute(last):
        target.execute(
            "SELECT setval(pg_get_serial_sequence(table_name, column_name), %s) "
            "FROM information_schema.columns "
            "WHERE table_schema = 'stoic' AND table_name = %s AND column_default ^@ 'nextval'",
            (number or None, table),
        )


def _reported(rows: Iterable[Row], task: str, total: int, progress: Progress) -> Iterator[Row]:
    for done, row in enumerate(rows, 1):
        yield row
        if done % _ROWS_A_REPORT == 0 or done == total:
            progress(task, done, total)


def _digest(row: Row) -> int:
    """Hash a row. The sum of these stands for a table, in whatever order its rows come."""
    return int.from_bytes(blake2b(repr(tuple(row)).encode(), digest_size=16).digest())
