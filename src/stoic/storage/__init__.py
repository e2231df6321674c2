"""Stores keep sessions: in SQLite, in PostgreSQL, or in a database of your own."""

import os
import re

from stoic.kernel.errors import LeaseLost, SessionBusy, SessionNotFound, StoreError, UsageError, missing_extra
from stoic.storage.scoped import ScopedStore
from stoic.storage.spending import UsageRow
from stoic.storage.sqlite import SQLiteStore
from stoic.storage.store import SessionInfo, Store

__all__ = [
    "LeaseLost",
    "SQLiteStore",
    "ScopedStore",
    "SessionBusy",
    "SessionInfo",
    "SessionNotFound",
    "Store",
    "StoreError",
    "UsageRow",
    "open_store",
]

_MEANT_FOR_POSTGRESQL = re.compile(r"(?i)postgres(ql)?:|\b(password|dbname)\s*=")


def open_store(where: str | os.PathLike[str] | Store) -> Store:
    """Return the store at a path, at a postgresql:// URL, or in ":memory:". It is opened on first use.

    async with open_store("agent.db") as store:
        latest = await store.sessions(limit=20)
    """
    if isinstance(where, Store):
        return where
    if not isinstance(where, str | os.PathLike) or not where or "\0" in str(where):
        shown = "a URL like this" if "://" in repr(where) else repr(where)  # It may hold a password.
        raise UsageError(f'A store is a path, ":memory:" or a Store, not {shown}.')
    scheme, is_url, _ = os.fspath(where).partition("://")
    if not is_url and _MEANT_FOR_POSTGRESQL.search(scheme):  # As a file's name, it would show the password.
        raise UsageError("Write a PostgreSQL store as postgresql://user:password@host/database.")
    if not is_url:
        return SQLiteStore(where)
    if scheme not in ("postgresql", "postgres"):
        raise UsageError(
            f"There is no store for {scheme}:// URLs. Give the path of a SQLite file, or a postgresql:// URL."
        )
    try:
        from stoic.storage.postgres.store import PostgresStore
    except ImportError:
        raise missing_extra("cluster", "A PostgreSQL store") from None
    return PostgresStore(os.fspath(where))
