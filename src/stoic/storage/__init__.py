"""Where sessions are kept."""

import os

from stoic.kernel.errors import LeaseLost, SessionBusy, SessionNotFound, StoreError, UsageError
from stoic.storage.sqlite import SQLiteStore
from stoic.storage.store import SessionInfo, Store

__all__ = [
    "LeaseLost",
    "SQLiteStore",
    "SessionBusy",
    "SessionInfo",
    "SessionNotFound",
    "Store",
    "StoreError",
    "open_store",
]


def open_store(where: str | os.PathLike[str] | Store) -> Store:
    """The store at a path, or in memory for ":memory:". Nothing is touched until it is first used."""
    if isinstance(where, Store):
        return where
    if not isinstance(where, str | os.PathLike) or not where or "\0" in str(where):
        raise UsageError(f'A store is a path, ":memory:" or a Store, not {where!r}.')
    scheme, is_url, _ = os.fspath(where).partition("://")
    if is_url:
        raise UsageError(f"There is no store for {scheme}:// URLs. Give the path of a SQLite file.")
    return SQLiteStore(where)
