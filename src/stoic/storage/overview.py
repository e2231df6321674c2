"""A server asks these questions across all sessions. In Stoic's own stores, indexes keep them cheap."""

import asyncio
import math
from collections import Counter
from collections.abc import Mapping

from stoic.storage.scoped import ScopedStore
from stoic.storage.sql_store import HAS_LEASE, OVERVIEW, is_sql, sqlite_tests, stored_filters
from stoic.storage.store import (
    SERVER_METHODS,
    SessionInfo,
    Store,
    as_listed,
    joined,
    parted,
    require,
    stored_id,
    tables_of,
    unscoped,
)
from stoic.storage.tables import Tables

Cursor = tuple[float, str]
"""A page ends at the session with this time and id."""
Page = tuple[list[SessionInfo], Cursor | None]


class Overview:
    """This pages and counts a store's sessions. Making one raises if the store cannot run a server."""

    def __init__(self, store: Store) -> None:
        require(store, SERVER_METHODS, "run a server")
        self._store = store
        self._tables = tables_of(store, OVERVIEW) if is_sql(store) else None

    async def page(
        self, fields: Mapping[str, str], text: str | None, after: Cursor | None, limit: int
    ) -> Page:
        """Return sessions, newest first, and the next page's cursor. Sub-agents are listed only by `parent`.

        `text` is a part of the title, in any case, or the whole id.
        """
        filters: dict[str, str | None] = {"parent": None, **fields}
        if not self._tables:
            return await self._from_listing(filters, text, after, limit)
        if isinstance(self._store, ScopedStore):
            if (narrowed := self._store.narrowed(filters)) is None:
                return [], None
            filters = narrowed
        infos: list[SessionInfo] = []
        size = limit
        while len(infos) < limit:
            more, after = await self._from_index(self._tables, filters, text, after, size)
            infos += more
            if not after:
                break
            size = min(4 * size, max(limit, 200))
        return (infos[:limit], self._cursor(infos[limit - 1])) if len(infos) > limit else (infos, after)

    async def unfinished_count(self) -> int:
        """Count the sessions that are running or queued, without those of sub-agents."""
        if self._tables and not isinstance(self._store, ScopedStore):
            query = "SELECT count(*) FROM sessions WHERE status = 'unfinished' AND parent IS NULL"
            return int((await self._tables.rows(query))[0][0])
        listings = [
            await self._store.sessions(status=each, parent=None) for each in ("unfinished", "running")
        ]
        return len({(info.tenant, info.id) for listing in listings for info in listing})

    async def unfinished_by_tenant(self) -> Counter[str | None]:
        """Count as `unfinished_count` does, for each tenant."""
        if self._tables and not isinstance(self._store, ScopedStore):
            query = "SELECT tenant, count(*) FROM sessions WHERE status = 'unfinished' AND parent IS NULL"
            return Counter(dict(await self._tables.rows(f"{query} GROUP BY tenant")))
        listings = [
            await self._store.sessions(status=each, parent=None) for each in ("unfinished", "running")
        ]
        found = {(info.tenant, info.id) for listing in listings for info in map(as_listed, listing)}
        return Counter(tenant for tenant, _ in found)

    async def _from_index(
        self,
        tables: Tables,
        filters: dict[str, str | None],
        text: str | None,
        after: Cursor | None,
        limit: int,
    ) -> Page:
        """The page may be short, since the table has one status for running and unfinished sessions."""
        stored = stored_filters(filters, limit)
        conditions = sqlite_tests(stored)
        if tables.dialect != "sqlite":
            conditions = [each.removeprefix("+") for each in conditions]
        base, is_view = unscoped(self._store), isinstance(self._store, ScopedStore)
        values: list[object] = [value for value in stored.values() if value is not None]
        if filters.get("status") == "running":
            conditions.append(HAS_LEASE)
        if text:
            find = "instr" if tables.dialect == "sqlite" else "strpos"  # SQLite's LIKE stops at a NUL.
            conditions.append(f"({find}(lower(title), lower(?)) > 0 OR id = coalesce(tenant || ?, ?))")
            values += [text, joined("", text), text]
        if after:
            conditions.append("updated <= ? AND (updated < ? OR id < ?)")
            values += [after[0], after[0], joined(filters["tenant"], after[1]) if is_view else after[1]]
        query = f"SELECT updated, id FROM sessions WHERE {' AND '.join(conditions)}"
        rows = await tables.rows(f"{query} ORDER BY updated DESC, id DESC LIMIT ?", *values, limit + 1)
        found = await asyncio.gather(*(base.sessions(id=id) for _, id in rows[:limit]))
        infos = [info for each in found for info in each if filters.get("status") in (None, info.status)]
        if len(rows) <= limit:
            return infos, None
        updated, id = rows[limit - 1]
        return infos, (updated, parted(id)[1] if is_view else id)

    async def _from_listing(
        self, filters: dict[str, str | None], text: str | None, after: Cursor | None, limit: int
    ) -> Page:
        """Ask `Store.sessions` for more and more, until the page is full or there are no more."""
        store = self._store
        if filters.get("tenant") and not isinstance(store, ScopedStore):
            store = ScopedStore(store, filters["tenant"])
        before, size = math.nextafter(after[0], math.inf) if after else None, 2 * limit + 2
        while True:
            listed = await store.sessions(before=before, limit=size, **filters)
            is_all = len(listed) < size
            # Sessions with the same time come in any order, so the oldest may be only some of theirs.
            whole = listed if is_all else [info for info in listed if info.updated > listed[-1].updated]
            found = [
                info
                for info in sorted(map(as_listed, whole), key=self._cursor, reverse=True)
                if (not after or self._cursor(info) < after)
                and (not text or text.lower() in info.title.lower() or text == info.id)
            ]
            if len(found) > limit:
                return found[:limit], self._cursor(found[limit - 1])
            if is_all:
                return found, None
            size *= 4

    def _cursor(self, info: SessionInfo) -> Cursor:
        return info.updated, stored_id(self._store, info)
