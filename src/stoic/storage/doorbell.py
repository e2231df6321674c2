"""Tells waiting writers about new letters, with one query for all the sessions of a SQLite store."""

import asyncio
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_Listener = tuple[asyncio.AbstractEventLoop, asyncio.Event]


class Doorbell:
    def __init__(self) -> None:
        self.listeners: dict[str, tuple[_Listener, ...]] = {}
        self._lock = threading.Lock()
        self._last_key: int | None = None

    @contextmanager
    def listen(self, session: str) -> Iterator[asyncio.Event]:
        listener = (asyncio.get_running_loop(), asyncio.Event())
        with self._lock:
            self.listeners[session] = (*self.listeners.get(session, ()), listener)
        try:
            yield listener[1]
        finally:
            with self._lock:
                self.listeners[session] = tuple(
                    each for each in self.listeners[session] if each is not listener
                )
                if not self.listeners[session]:
                    del self.listeners[session]

    def check(self, db: sqlite3.Connection) -> None:
        """Ring for the letters that have come since the last check. Runs on the database's thread."""
        if self._last_key is None:
            (self._last_key,) = db.execute("SELECT coalesce(max(key), 0) FROM inbox").fetchone()
            sessions = set(self.listeners.copy())
        else:
            rows = db.execute("SELECT key, session FROM inbox WHERE key > ?", (self._last_key,)).fetchall()
            self._last_key = max((key for key, _ in rows), default=self._last_key)
            sessions = {session for _, session in rows}
        if sessions:
            self.ring(sessions)

    def ring(self, sessions: set[str]) -> None:
        for session in sessions:
            for loop, bell in self.listeners.get(session, ()):
                with suppress(RuntimeError):  # Its loop has closed.
                    loop.call_soon_threadsafe(bell.set)
