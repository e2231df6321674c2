"""Two kinds of work wait in a store for their turn: mail, and calls under a rate limit."""

import os
import time
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from msgspec import json

from stoic.kernel.errors import UsageError
from stoic.storage.scoped import own_name, whose_name
from stoic.storage.store import Store, tables_of
from stoic.storage.tables import Feature, Sql, placeholders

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
    """A task is one message in an agent's mailbox."""

    id: str
    sender: str
    payload: Any
    deliveries: int


class Mailboxes:
    """Each agent has a mailbox. A task is delivered until a run that took it completes, or three fail."""

    def __init__(self, store: Store) -> None:
        self._store, self._tables = store, tables_of(store, MAIL)

    async def send(self, agent: str, sender: str, payload: Any) -> str:
        """Put a task in the agent's mailbox, and return its id."""
        id, text = f"task-{os.urandom(8).hex()}", json.encode(payload).decode()
        if len(text.encode()) > _LARGEST_PAYLOAD:
            raise UsageError(f"A task's payload is at most {_LARGEST_PAYLOAD >> 20} MB.")

        box = self._box(agent)

        def insert(db: Sql) -> None:
            (waiting,) = db.execute("SELECT count(*) FROM mail WHERE agent = ?", (box,)).fetchone()
            if waiting >= _MOST_WAITING:
                raise UsageError(f"The mailbox of {agent} is full, with {_MOST_WAITING:,} tasks.")
            values = (id, box, sender, text, time.time())
            db.execute("INSERT INTO mail (id, agent, sender, payload, at) VALUES (?, ?, ?, ?, ?)", values)

        await self._tables.write(insert, lock=box)
        return id

    async def take(self, agent: str, session: str) -> Task | None:
        """Give the session its next task. One that has failed before goes alone, to take no other with it."""

        def claim(db: Sql) -> Task | None:
            query = "SELECT max(deliveries) FROM mail WHERE agent = ? AND holder = ?"
            (held,) = db.execute(query, (self._box(agent), session)).fetchone()
            fresh_only = "AND deliveries = 0" if held else ""
            query = f"{_TASKS} WHERE {_DELIVERABLE} {fresh_only} ORDER BY key"
            if (held or 0) > 1 or not (row := db.execute(f"{query} LIMIT 1", (self._box(agent),)).fetchone()):
                return None
            db.execute(
                "UPDATE mail SET holder = ?, deliveries = deliveries + 1 WHERE id = ?", (session, row[0])
            )
            return Task(row[0], row[1], json.decode(row[2]), row[3] + 1)

        await self._free_abandoned(agent, but=session)
        return await self._tables.write(claim, lock=self._box(agent))

    async def settle(self, agent: str, session: str, *, is_done: bool) -> None:
        """Remove the tasks that the session took, or put them back if it did not finish them."""
        change = "DELETE FROM mail" if is_done else "UPDATE mail SET holder = NULL"
        await self._tables.change(f"{change} WHERE agent = ? AND holder = ?", self._box(agent), session)

    async def next_waiting(self, agent: str) -> tuple[str, int] | None:
        """Return the id of the next task, and how often it has been delivered."""
        await self._free_abandoned(agent)
        query = f"SELECT id, deliveries FROM mail WHERE {_DELIVERABLE} ORDER BY key LIMIT 1"
        return next((tuple(row) for row in await self._tables.rows(query, self._box(agent))), None)

    async def between(
        self, senders: Collection[str], agents: Collection[str], limit: int
    ) -> list[tuple[str, Task]]:
        """Return the oldest tasks from these senders to these agents, each with its agent. None is taken."""
        query = (
            f"SELECT agent, id, sender, payload FROM mail WHERE deliveries < {MOST_DELIVERIES} "
            f"AND sender IN ({placeholders(senders)}) AND agent IN ({placeholders(agents)})"
        )
        rows = await self._tables.rows(
            f"{query} ORDER BY key LIMIT ?", *senders, *map(self._box, agents), limit
        )
        return [
            (whose_name(box)[2], Task(id, sender, json.decode(payload), 0))
            for box, id, sender, payload in rows
        ]

    async def remove(self, id: str) -> None:
        """Remove a task that has been delivered."""
        await self._tables.change("DELETE FROM mail WHERE id = ?", id)

    async def clear(self, agent: str) -> None:
        """Remove all of the agent's tasks."""
        await self._tables.change("DELETE FROM mail WHERE agent = ?", self._box(agent))

    async def give_up(self, id: str) -> None:
        """Set a task aside."""
        await self._tables.change("UPDATE mail SET deliveries = ? WHERE id = ?", MOST_DELIVERIES, id)

    async def set_aside(self, agent: str) -> list[Task]:
        """Return the tasks that have failed too often to be delivered again."""
        await self._free_abandoned(agent)
        query = f"{_TASKS} WHERE agent = ? AND holder IS NULL AND deliveries >= ?"
        rows = await self._tables.rows(f"{query} ORDER BY key", self._box(agent), MOST_DELIVERIES)
        return [
            Task(id, sender, json.decode(payload), deliveries) for id, sender, payload, deliveries in rows
        ]

    async def owners(self) -> set[tuple[str | None, str | None]]:
        """Give each tenant and sender that has a task which may yet be delivered."""
        rows = await self._tables.rows(
            f"SELECT DISTINCT agent FROM mail WHERE deliveries < {MOST_DELIVERIES} OR holder IS NOT NULL"
        )
        return {whose_name(box)[:2] for (box,) in rows}

    def _box(self, agent: str) -> str:
        return own_name(self._store, agent)

    async def _free_abandoned(self, agent: str, but: str = "") -> None:
        query = "SELECT DISTINCT holder FROM mail WHERE agent = ? AND holder <> ?"
        for (holder,) in await self._tables.rows(query, self._box(agent), but):
            statuses = [info.status for info in await self._store.sessions(id=holder)]
            if statuses != ["running"]:
                await self.settle(agent, holder, is_done=statuses == ["completed"])


RATES = Feature(
    "rate limits",
    [
        """CREATE TABLE rate_uses (
            bucket TEXT NOT NULL, user_id TEXT NOT NULL, at {real} NOT NULL, PRIMARY KEY (bucket, user_id)
        )"""
    ],
)


async def full_window(
    store: Store, windows: Mapping[str, tuple[int, float]], user: str, *, take: bool = True
) -> tuple[str, float] | None:
    """Take a place for `user` in every window, or else in none, and give a full one with the seconds to wait.

    A window is a count and its seconds. A user that has a place keeps it, so a call that resumes counts once.
    A view of a store has windows of its own.
    """
    names = {own_name(store, name): name for name in windows}

    def attempt(db: Sql) -> tuple[str, float] | None:
        now = time.time()
        for bucket, name in names.items():
            count, seconds = windows[name]
            db.execute("DELETE FROM rate_uses WHERE bucket = ? AND at <= ?", (bucket, now - seconds))
            query = "SELECT count(*), min(at) FROM rate_uses WHERE bucket = ? AND user_id <> ?"
            used, oldest = db.execute(query, (bucket, user)).fetchone()
            if used >= count:
                return name, (oldest or now) + seconds - now
        if take:
            rows = [(bucket, user, now) for bucket in names]
            db.executemany("INSERT INTO rate_uses VALUES (?, ?, ?) ON CONFLICT DO NOTHING", rows)
        return None

    return await tables_of(store, RATES).write(attempt)
