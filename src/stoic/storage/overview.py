"""A server asks these questions across all sessions. In Stoic's own stores, indexes keep them cheap."""

import asyncio
import math
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct, structs

from stoic.storage.log_index import (
    LOG_INDEX,
    Had,
    Progress,
    Test,
    catch_up,
    few_matches,
    run_test,
    word_tests,
)
from stoic.storage.scoped import ScopedStore
from stoic.storage.sql_store import HAS_LEASE, OVERVIEW, is_sql, keeps_files, sqlite_tests, stored_filters
from stoic.storage.sqlite import SQLiteStore
from stoic.storage.store import (
    SessionInfo,
    Store,
    as_listed,
    joined,
    parted,
    stored_id,
    stored_listing,
    tables_of,
    unscoped,
)
from stoic.storage.tables import Sql, Tables

Cursor = tuple[float | str, str]
"""A page ends at the session that is sorted by this value, and has this id."""
Page = tuple[list[SessionInfo], Cursor | None]
Sort = Literal["updated", "created", "title", "agent", "status", "turns", "cost"]
Group = Literal["agent", "model", "tenant"]

TEXT_SORTS = ("title", "agent", "status")

_COST = {
    "sqlite": "coalesce(json_extract(usage, '$.usd'), 0)",
    "postgresql": "coalesce((usage::JSON ->> 'usd')::DOUBLE PRECISION, 0)",
}


@dataclass(frozen=True)
class Query:
    """A query says which sessions to list, and in what order."""

    fields: Mapping[str, str] = field(default_factory=dict)
    """The listing has these values."""
    title: str = ""
    """This is a part of the title, in any case, or the whole id."""
    search: str = ""
    """Each of these words starts one in the log, or this is the whole id."""
    only_said: bool = False
    """If so, the words are sought only in what a user may see."""
    nested: bool = False
    """If so, sub-agents' sessions are listed too. Otherwise they are only by their `parent`."""
    since: float | None = None
    until: float | None = None
    """It was last updated between these two times."""
    had: Had | None = None
    first_day: str | None = None
    last_day: str | None = None
    model: str | None = None
    """One of its runs had that, on one of these days in UTC, with this model."""
    sort: Sort = "updated"
    ascending: bool = False

    @property
    def is_about_runs(self) -> bool:
        return bool(self.had or self.first_day or self.last_day or self.model)

    @property
    def reads_logs(self) -> bool:
        """Say whether the listings alone cannot answer it."""
        return bool(self.search) or self.is_about_runs


class Activity(Struct):
    """This counts the runs that started on one day in UTC, for one agent, model or tenant."""

    day: str
    group: str | None
    runs: int
    failures: int
    """This many of them have ended, and neither completed nor were stopped."""
    waits: int
    """Their calls waited for a person this many times."""


class Overview:
    """This pages, searches and counts a store's sessions."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._tables = tables_of(store, OVERVIEW) if is_sql(store) else None

    async def page(self, query: Query, after: Cursor | None, limit: int) -> Page:
        """Return sessions, and the next page's cursor."""
        filters: dict[str, str | None] = {**({} if query.nested else {"parent": None}), **query.fields}
        if not self._tables and query == Query(query.fields, only_said=query.only_said, nested=query.nested):
            return await self._from_listing(filters, after, limit)
        if isinstance(self._store, ScopedStore):
            if (narrowed := self._store.narrowed(filters)) is None:
                return [], None
            filters = narrowed
        found: list[tuple[SessionInfo, Cursor]] = []
        size = limit
        async with self._indexed(query.reads_logs, filters) as tables:
            while len(found) < limit:
                more, after = await self._from_index(tables, query, filters, after, size)
                found += more
                if not after:
                    break
                size = min(4 * size, max(limit, 200))
        return [info for info, _ in found[:limit]], found[limit - 1][1] if len(found) > limit else after

    async def activity(self, by: Group, since: str, until: str) -> list[Activity]:
        """Count the runs of each day from `since` to `until`, with those of sub-agents."""
        filters = (self._store.narrowed({}) if isinstance(self._store, ScopedStore) else None) or {}
        query = f"""SELECT day, {by}, count(*), sum(failures), sum(waits)
            FROM log_runs CROSS JOIN sessions WHERE key = session AND day BETWEEN ? AND ?"""
        async with self._indexed(True, {}) as tables:
            tests = _of_fields(tables, filters)
            query = " AND ".join([query, *(each.sql for each in tests)])
            rows = await tables.rows(
                f"{query} GROUP BY day, {by} ORDER BY day", since, until, *_values(tests)
            )
        return [Activity(day, group, *map(int, counts)) for day, group, *counts in rows]

    async def index_logs(self, progress: Progress | None = None) -> None:
        """Bring the store's index of logs up to date, if it keeps one, so that a search need not."""
        if self._has_index:
            await catch_up(tables_of(self._store, LOG_INDEX), progress)

    async def unfinished_count(self) -> int:
        """Count the sessions that are running or queued, without those of sub-agents."""
        if self._tables and not isinstance(self._store, ScopedStore):
            query = "SELECT count(*) FROM sessions WHERE status = 'unfinished' AND parent IS NULL"
            return int((await self._tables.rows(query))[0][0])
        return (await self.unfinished_by_tenant()).total()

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

    @property
    def _has_index(self) -> bool:
        """A subclass with its own way to write may encrypt its events, so their words must not be stored."""
        return is_sql(self._store) and keeps_files(self._store)

    @asynccontextmanager
    async def _indexed(self, reads_logs: bool, filters: Mapping[str, str | None]) -> AsyncIterator[Tables]:
        """Give tables that can answer a query. Where the store's own cannot, they are a copy in memory."""
        if self._tables and (self._has_index or not reads_logs):
            if reads_logs:
                await self.index_logs()
            yield self._tables
            return
        async with SQLiteStore(":memory:") as copy:
            known = {name: value for name, value in filters.items() if name != "tenant"}
            for info in await self._store.sessions(before=None, limit=None, **known):
                id, listing = stored_id(self._store, info), as_listed(info)
                if listing.status == "running":  # A table leaves that to the lease.
                    listing = structs.replace(listing, status="unfinished")
                stored = stored_listing(ScopedStore(copy, listing.tenant), listing)
                events = await self._store.read(id) if reads_logs else []
                epoch = await copy.acquire(stored.id)
                await copy.append(stored.id, epoch, events, stored)
                await copy.release(stored.id, epoch)
            if reads_logs:
                await Overview(copy).index_logs()
            yield tables_of(copy, OVERVIEW)

    async def _from_index(
        self, tables: Tables, query: Query, filters: dict[str, str | None], after: Cursor | None, limit: int
    ) -> tuple[list[tuple[SessionInfo, Cursor]], Cursor | None]:
        """The page may be short, since the table has one status for running and unfinished sessions."""
        base, is_view = unscoped(self._store), isinstance(self._store, ScopedStore)
        column = _COST[tables.dialect] if query.sort == "cost" else query.sort
        order, sign = ("ASC", ">") if query.ascending else ("DESC", "<")
        tests = [*_of_fields(tables, filters), *_of_query(tables, query)]
        if filters.get("status") == "running" and tables is self._tables:
            tests.append(Test(HAS_LEASE))
        if after:
            value, id = after[0], joined(filters["tenant"], after[1]) if is_view else after[1]
            tests.append(
                Test(f"{column} {sign}= ? AND ({column} {sign} ? OR id {sign} ?)", (value, value, id))
            )

        def select(db: Sql) -> list[Any]:
            source, narrowing = "sessions", []
            if query.search and (keys := few_matches(db, query.search)) is not None:
                source += " NOT INDEXED" * (tables.dialect == "sqlite")  # It then looks each key up.
                narrowing = [f"key IN ({', '.join(map(str, keys)) or 'NULL'})"]
            where = " AND ".join([*narrowing, *(each.sql for each in tests)]) or "true"
            sql = f"SELECT {column}, id FROM {source} WHERE {where} ORDER BY 1 {order}, id {order} LIMIT ?"
            return list(db.execute(sql, (*_values(tests), limit + 1)).fetchall())

        rows = await tables.read(select)
        cursors = [(value, parted(id)[1] if is_view else id) for value, id in rows[:limit]]
        listed = await asyncio.gather(*(base.sessions(id=id) for _, id in rows[:limit]))
        found = [
            (as_listed(info), cursor)
            for each, cursor in zip(listed, cursors, strict=True)
            for info in each
            if filters.get("status") in (None, info.status)
        ]
        return found, cursors[-1] if len(rows) > limit else None

    async def _from_listing(self, filters: dict[str, str | None], after: Cursor | None, limit: int) -> Page:
        """Ask `Store.sessions` for more and more, until the page is full or there are no more."""
        store = self._store
        if filters.get("tenant") and not isinstance(store, ScopedStore):
            store = ScopedStore(store, filters["tenant"])
        before, size = math.nextafter(float(after[0]), math.inf) if after else None, 2 * limit + 2
        while True:
            listed = await store.sessions(before=before, limit=size, **filters)
            is_all = len(listed) < size
            # Sessions with the same time come in any order, so the oldest may be only some of theirs.
            whole = listed if is_all else [info for info in listed if info.updated > listed[-1].updated]
            found = [
                info
                for info in sorted(map(as_listed, whole), key=self._cursor, reverse=True)
                if not after or self._cursor(info) < after
            ]
            if len(found) > limit:
                return found[:limit], self._cursor(found[limit - 1])
            if is_all:
                return found, None
            size *= 4

    def _cursor(self, info: SessionInfo) -> Cursor:
        return info.updated, stored_id(self._store, info)


def _of_fields(tables: Tables, filters: Mapping[str, str | None]) -> list[Test]:
    stored = stored_filters(filters, None)
    tests = zip(sqlite_tests(stored), stored.values(), strict=True)
    is_sqlite = tables.dialect == "sqlite"
    return [
        Test(sql if is_sqlite else sql.removeprefix("+"), [value] * (value is not None))
        for sql, value in tests
    ]


def _of_query(tables: Tables, query: Query) -> list[Test]:
    times = {"updated >= ?": query.since, "updated < ?": query.until}
    tests = [Test(sql, [value]) for sql, value in times.items() if value is not None]
    if query.is_about_runs:
        tests.append(run_test(query.had or "run", query.first_day, query.last_day, query.model))
    if query.title:
        find = "instr" if tables.dialect == "sqlite" else "strpos"  # SQLite's LIKE stops at a NUL.
        tests.append(_or_id(query.title, [Test(f"{find}(lower(title), lower(?)) > 0", [query.title])]))
    if query.search:
        tests.append(_or_id(query.search, word_tests(query.search, only_said=query.only_said)))
    return tests


def _or_id(id: str, tests: list[Test]) -> Test:
    sql = " AND ".join(each.sql for each in tests) or "false"
    return Test(f"({sql} OR id = coalesce(tenant || ?, ?))", [*_values(tests), joined("", id), id])


def _values(tests: list[Test]) -> list[object]:
    return [value for each in tests for value in each.values]
