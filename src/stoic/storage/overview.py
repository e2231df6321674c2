"""What a server asks across all sessions. Its indexes keep that cheap in a large store."""

import asyncio
from collections.abc import Mapping

from stoic.storage.store import SessionInfo, Store
from stoic.storage.tables import Feature, Sql

OVERVIEW = Feature(
    "a server's indexes",
    [
        """CREATE INDEX sessions_by_status ON sessions (status, updated);
        CREATE INDEX sessions_by_agent ON sessions (agent, updated);
        CREATE INDEX sessions_by_sender ON sessions (sender, updated) WHERE sender IS NOT NULL;
        CREATE INDEX sessions_by_project ON sessions (project, updated) WHERE project IS NOT NULL;
        CREATE INDEX inbox_by_news ON inbox (session) WHERE is_new = 1"""
    ],
)

Cursor = tuple[float, str]


class Overview:
    def __init__(self, store: Store) -> None:
        self._store, self._tables = store, store._tables(OVERVIEW)

    async def page(
        self, fields: Mapping[str, str], text: str | None, after: Cursor | None, limit: int
    ) -> tuple[list[SessionInfo], Cursor | None]:
        """Newest first, with the cursor of the next page. Sub-agents are listed only by `parent`."""
        infos: list[SessionInfo] = []
        while len(infos) < limit:
            more, after = await self._stretch(fields, text, after, limit - len(infos))
            infos += more
            if not after:
                break
        return infos, after

    async def _stretch(
        self, fields: Mapping[str, str], text: str | None, after: Cursor | None, limit: int
    ) -> tuple[list[SessionInfo], Cursor | None]:
        """It may be short, since the table has one status for running and unfinished sessions."""
        status = fields.get("status")
        stored = {**fields, "status": "unfinished"} if status == "running" else fields
        conditions = [
            *(f"{name} = ?" for name in stored),
            *([] if "parent" in fields else ["parent IS NULL"]),
        ]
        values: list[object] = [*stored.values()]
        if text:
            find = "instr" if self._tables.dialect == "sqlite" else "strpos"  # SQLite's LIKE stops at a NUL.
            conditions.append(f"({find}(lower(title), lower(?)) > 0 OR id = ?)")
            values += [text, text]
        if after:
            conditions.append("updated <= ? AND (updated < ? OR id < ?)")
            values += [after[0], *after]
        query = f"SELECT updated, id FROM sessions WHERE {' AND '.join(conditions)}"
        rows = await self._tables.rows(f"{query} ORDER BY updated DESC, id DESC LIMIT ?", *values, limit + 1)
        found = await asyncio.gather(*(self._store.sessions(id=id) for _, id in rows[:limit]))
        infos = [info for each in found for info in each if status in (None, info.status)]
        return infos, tuple(rows[limit - 1]) if len(rows) > limit else None

    async def with_new_letters(self) -> list[str]:
        is_listed = "EXISTS (SELECT 1 FROM sessions WHERE id = session)"
        rows = await self._tables.rows(f"SELECT DISTINCT session FROM inbox WHERE is_new = 1 AND {is_listed}")
        return [session for (session,) in rows]

    async def new_letters(self, session: str) -> list[int]:
        rows = await self._tables.rows("SELECT key FROM inbox WHERE session = ? AND is_new = 1", session)
        return [key for (key,) in rows]

    async def mark_old(self, keys: list[int]) -> None:
        def mark(db: Sql) -> None:
            db.executemany("UPDATE inbox SET is_new = 0 WHERE key = ?", [(key,) for key in keys])

        if keys:
            await self._tables.write(mark)

    async def unfinished_count(self) -> int:
        query = "SELECT count(*) FROM sessions WHERE status = 'unfinished' AND parent IS NULL"
        return int((await self._tables.rows(query))[0][0])
