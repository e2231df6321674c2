"""Which session each open conversation is in."""

import os
import time
from typing import NamedTuple

from msgspec import json

from stoic.storage import Store
from stoic.storage.tables import Feature, Sql

CONVERSATIONS = Feature(
    "conversations",
    [
        """CREATE TABLE conversations (
            agent TEXT NOT NULL, sender TEXT NOT NULL, place TEXT NOT NULL, session TEXT NOT NULL,
            idle_at {real} NOT NULL, PRIMARY KEY (agent, sender, place)
        );
        CREATE INDEX conversations_by_idleness ON conversations (agent, idle_at)"""
    ],
)


class Key(NamedTuple):
    agent: str
    sender: str
    channel: str
    project: str | None

    @property
    def columns(self) -> tuple[str, str, str]:
        return self.agent, self.sender, json.encode([self.channel, self.project]).decode()


class Conversations:
    def __init__(self, store: Store) -> None:
        self._tables = store._tables(CONVERSATIONS)

    async def current(self, key: Key) -> tuple[str, bool] | None:
        """Its session, and whether that has been idle for too long."""
        query = "SELECT session, idle_at FROM conversations WHERE agent = ? AND sender = ? AND place = ?"
        for session, idle_at in await self._tables.rows(query, *key.columns):
            return session, idle_at <= time.time()
        return None

    async def touch(self, key: Key, idle_seconds: float) -> str:
        """Give its session, which is a new one if it has none."""

        def upsert(db: Sql) -> str:
            ((session,),) = db.execute(
                "INSERT INTO conversations VALUES (?, ?, ?, ?, ?) ON CONFLICT (agent, sender, place) "
                "DO UPDATE SET idle_at = excluded.idle_at RETURNING session",
                (*key.columns, f"chat-{os.urandom(8).hex()}", time.time() + idle_seconds),
            ).fetchall()
            return str(session)

        return await self._tables.write(upsert, lock=key.sender)

    async def idle(self, agent: str, now: float) -> list[str]:
        query = "SELECT session FROM conversations WHERE agent = ? AND idle_at <= ?"
        return [session for (session,) in await self._tables.rows(query, agent, now)]

    async def close(self, agent: str, session: str) -> None:
        await self._tables.change("DELETE FROM conversations WHERE agent = ? AND session = ?", agent, session)

    async def forget(self, agent: str, sender: str) -> None:
        await self._tables.change("DELETE FROM conversations WHERE agent = ? AND sender = ?", agent, sender)
