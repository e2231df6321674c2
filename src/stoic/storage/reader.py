"""Reads a store's logs, and changes nothing in it.

To open a store is to upgrade it, after which an older Stoic cannot use it. This asks only for the columns
that every format has, so it can look at a store that an older Stoic is still serving.
"""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, NoReturn

from stoic.kernel.errors import StoreError
from stoic.storage.database import connect_to_read
from stoic.storage.sqlite import SQLiteStore
from stoic.storage.store import SessionInfo, Store, as_listed, stored_name, unscoped

_PAGE = 200
_ALL = 2**62
_COLUMNS = ("id", "agent", "status", "created", "updated", "parent", "sender")


class _ReadOnlyStore(Store):
    """This is one of Stoic's own stores in any format. Its listings have only the fields in `_COLUMNS`."""

    def __init__(self, name: str, execute: Callable[[str, tuple[Any, ...]], Any] | None) -> None:
        """Without `execute`, the store has no tables yet."""
        self._name, self._execute = name, execute

    def __str__(self) -> str:
        return self._name

    async def read(self, session: str, after: int = 0, limit: int | None = None) -> list[bytes]:
        query = """SELECT data FROM events WHERE session = (SELECT key FROM sessions WHERE id = ?)
            AND position > ? ORDER BY position LIMIT ?"""
        rows = await self._rows(query, session, after, _ALL if limit is None else limit)
        return [data.encode() for (data,) in rows]

    async def inbox(self, session: str, after: int = 0) -> list[bytes]:
        query = "SELECT data FROM inbox WHERE session = ? ORDER BY key LIMIT ? OFFSET ?"
        return [data.encode() for (data,) in await self._rows(query, session, _ALL, after)]

    async def sessions(
        self, *, before: float | None = None, limit: int | None = None, **fields: str | None
    ) -> list[SessionInfo]:
        rest = "updated < ? ORDER BY updated DESC LIMIT ?"
        found = await self.listed(fields, rest, before or _ALL, _ALL if limit is None else limit)
        return [info for _, info in found]

    async def listed(
        self, fields: dict[str, str | None], rest: str, *values: Any
    ) -> list[tuple[int, SessionInfo]]:
        """Give the sessions that have these fields and meet the `rest` of a query, each with its key."""
        assert fields.keys() <= set(_COLUMNS)
        tests = [f"{name} {'IS NULL' if value is None else '= ?'}" for name, value in fields.items()]
        query = f"SELECT key, {', '.join(_COLUMNS)} FROM sessions WHERE {' AND '.join([*tests, rest])}"
        rows = await self._rows(query, *(each for each in fields.values() if each is not None), *values)
        return [(key, SessionInfo(**dict(zip(_COLUMNS, row, strict=True)))) for key, *row in rows]

    async def _rows(self, query: str, *values: Any) -> list[Any]:
        await asyncio.sleep(0)  # The queries block, so this is where the work can be cancelled.
        return list(self._execute(query, values).fetchall()) if self._execute else []

    async def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise StoreError(f"{self} is open only for reading.")

    acquire = release = append = post = erase = _refuse


@contextmanager
def open_to_read(store: Store) -> Iterator[Store]:
    """Give the store, with every tenant's sessions. It blocks the event loop, so it is for commands."""
    store = unscoped(store)
    # A subclass may keep its events in a form of its own, so it is read as any other class is.
    if type(store) is SQLiteStore and store.path:
        try:
            db, version = connect_to_read(store.path)
            with closing(db):
                yield _ReadOnlyStore(str(store), db.execute if version else None)
        except sqlite3.Error as error:
            raise StoreError(f"Cannot read the store at {store}: {error}.") from None
    elif type(store).__module__ == "stoic.storage.postgres.store":
        from stoic.storage.postgres.pool import Transaction
        from stoic.storage.postgres.store import PostgresStore, pool_of

        assert isinstance(store, PostgresStore)
        with pool_of(store).reading() as (connection, version):
            yield _ReadOnlyStore(str(store), Transaction(connection).execute if version else None)
    else:
        yield store


async def sessions_below(store: Store, parent: str | None) -> AsyncIterator[SessionInfo]:
    """Yield the sessions directly below that one, or else the topmost ones, oldest first.

    Those of Stoic's own stores are never in memory all at once.
    """
    if not isinstance(base := unscoped(store), _ReadOnlyStore):
        for info in reversed(await store.sessions(before=None, limit=None, parent=parent)):
            yield as_listed(info)
        return
    fields, last = {"parent": parent and stored_name(store, parent)}, 0
    while page := await base.listed(fields, "key > ? ORDER BY key LIMIT ?", last, _PAGE):
        for _, info in page:
            yield as_listed(info)
        last = page[-1][0]
