"""Agents' mailboxes. A task is delivered until a run that took it completes."""

import os
import time
from typing import Any, NamedTuple

from msgspec import json

from stoic.kernel.errors import UsageError
from stoic.storage.store import Store
from stoic.storage.tables import Feature, Sql

MOST_DELIVERIES = 3
_MOST_WAITING = 10_000
_LARGEST_PAYLOAD = 2**20
MAIL = Feature(
    "mailboxes",
    [
        """CREATE TABLE mail (
            key {serial}, id TEXT NOT NULL UNIQUE, agent TEXT NOT NULL, sender TEXT NOT NULL,
            payload TEXT NOT NULL, at {real} NOT NULL, deliveries INTEGER NOT NULL DEFAULT 0, holder TEXT
        );
        CREATE INDEX mail_by_agent ON mail (agent, key)"""
    ],
)
_TASKS = "SELECT id, sender, payload, deliveries FROM mail"
_DELIVERABLE = f"agent = ? AND holder IS NULL AND deliveries < {MOST_DELIVERIES}"


class Task(NamedTuple):
    id: str
    sender: str
    payload: Any
    deliveries: int


class Mailboxes:
    def __init__(self, store: Store) -> None:
        self._store, self._tables = store, store._tables(MAIL)

    async def send(self, agent: str, sender: str, payload: Any) -> str:
        id, text = f"task-{os.urandom(8).hex()}", json.encode(payload).decode()
        if len(text.encode()) > _LARGEST_PAYLOAD:
            raise UsageError(f"A task's payload is at most {_LARGEST_PAYLOAD >> 20} MB.")

        def insert(db: Sql) -> None:
            if (
                db.execute("SELECT count(*) FROM mail WHERE agent = ?", (agent,)).fetchone()[0]
                >= _MOST_WAITING
            ):
                raise UsageError(f"The mailbox of {agent} is full, with {_MOST_WAITING:,} tasks.")
            values = (id, agent, sender, text, time.time())
            db.execute("INSERT INTO mail (id, agent, sender, payload, at) VALUES (?, ?, ?, ?, ?)", values)

        await self._tables.write(insert, lock=agent)
        return id

    async def take(self, agent: str, session: str) -> Task | None:
        """A task that has failed before goes to a run by itself, so that a bad one takes no other with it."""

        def claim(db: Sql) -> Task | None:
            query = "SELECT max(deliveries) FROM mail WHERE agent = ? AND holder = ?"
            (held,) = db.execute(query, (agent, session)).fetchone()
            fresh_only = "AND deliveries = 0" if held else ""
            query = f"{_TASKS} WHERE {_DELIVERABLE} {fresh_only} ORDER BY key"
            if (held or 0) > 1 or not (row := db.execute(f"{query} LIMIT 1", (agent,)).fetchone()):
                return None
            db.execute(
                "UPDATE mail SET holder = ?, deliveries = deliveries + 1 WHERE id = ?", (session, row[0])
            )
            return Task(row[0], row[1], json.decode(row[2]), row[3] + 1)

        await self._free_abandoned(agent, but=session)
        return await self._tables.write(claim, lock=agent)

    async def settle(self, agent: str, session: str, *, is_done: bool) -> None:
        change = "DELETE FROM mail" if is_done else "UPDATE mail SET holder = NULL"
        await self._tables.change(f"{change} WHERE agent = ? AND holder = ?", agent, session)

    async def next_waiting(self, agent: str) -> tuple[str, int] | None:
        """The id of the next task, and how often it has been delivered."""
        await self._free_abandoned(agent)
        query = f"SELECT id, deliveries FROM mail WHERE {_DELIVERABLE} ORDER BY key LIMIT 1"
        return next((tuple(row) for row in await self._tables.rows(query, agent)), None)

    async def set_aside(self, agent: str) -> list[Task]:
        await self._free_abandoned(agent)
        query = f"{_TASKS} WHERE agent = ? AND holder IS NULL AND deliveries >= ?"
        rows = await self._tables.rows(f"{query} ORDER BY key", agent, MOST_DELIVERIES)
        return [
            Task(id, sender, json.decode(payload), deliveries) for id, sender, payload, deliveries in rows
        ]

    async def _free_abandoned(self, agent: str, but: str = "") -> None:
        query = "SELECT DISTINCT holder FROM mail WHERE agent = ? AND holder <> ?"
        for (holder,) in await self._tables.rows(query, agent, but):
            statuses = [info.status for info in await self._store.sessions(id=holder)]
            if statuses != ["running"]:
                await self.settle(agent, holder, is_done=statuses == ["completed"])
