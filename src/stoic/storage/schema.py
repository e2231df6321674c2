"""The SQLite file's format. Its version is the number of migrations that it has been through."""

import errno
import os
import sqlite3
import time
from pathlib import Path

from stoic.kernel.errors import StoreError

APPLICATION_ID = int.from_bytes(b"Stoi")
BUSY_SECONDS = 30

# Add to the end. A released migration never changes.
MIGRATIONS = {
    "log, leases and inbox": """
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
}


def connect(path: Path | None) -> sqlite3.Connection:
    """Open the file, or a database in memory, in today's format."""
    if path:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _check_file(path)
    db = sqlite3.connect(
        path or ":memory:", timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )
    try:
        version = _version(db, path)
        _use_wal(db)
        db.executescript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        # Syncing a log that is being overwritten costs less than syncing one that grows.
        db.execute("PRAGMA wal_autocheckpoint = 200")
        if version < len(MIGRATIONS):
            _migrate(db, path)
    except BaseException:
        db.close()
        raise
    return db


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


def _version(db: sqlite3.Connection, path: Path | None) -> int:
    application, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != APPLICATION_ID and (tables or version or application):
        raise StoreError(f"{path} is another program's database. Give Stoic a file of its own.")
    if version > len(MIGRATIONS):
        raise StoreError(
            f"{path} has format {version}, from a newer Stoic; this one reads up to {len(MIGRATIONS)}. "
            "Upgrade Stoic. The file was not changed."
        )
    return int(version)


def _use_wal(db: sqlite3.Connection) -> None:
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


def _migrate(db: sqlite3.Connection, path: Path | None) -> None:
    db.execute("BEGIN IMMEDIATE")
    # Read again under the lock: another process may have got there first.
    for script in list(MIGRATIONS.values())[_version(db, path) :]:
        for statement in script.split(";\n"):
            db.execute(statement)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    db.execute("COMMIT")
