"""Sliding windows that hold across restarts and processes."""

import time
from collections.abc import Mapping

from stoic.storage.store import Store
from stoic.storage.tables import Feature, Sql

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
    """

    def attempt(db: Sql) -> tuple[str, float] | None:
        now = time.time()
        for bucket, (count, seconds) in windows.items():
            db.execute("DELETE FROM rate_uses WHERE bucket = ? AND at <= ?", (bucket, now - seconds))
            query = "SELECT count(*), min(at) FROM rate_uses WHERE bucket = ? AND user_id <> ?"
            used, oldest = db.execute(query, (bucket, user)).fetchone()
            if used >= count:
                return bucket, (oldest or now) + seconds - now
        if take:
            rows = [(bucket, user, now) for bucket in windows]
            db.executemany("INSERT INTO rate_uses VALUES (?, ?, ?) ON CONFLICT DO NOTHING", rows)
        return None

    return await store._tables(RATES).write(attempt)
