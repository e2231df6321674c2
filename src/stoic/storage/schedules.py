"""Work that is due at a time: once, by a cron expression, or at an interval."""

import os
import time
from datetime import datetime
from hashlib import sha256
from typing import Any, Literal
from zoneinfo import ZoneInfo

from msgspec import Struct, json, structs

from stoic.kernel.errors import UsageError
from stoic.storage.store import Store
from stoic.storage.tables import Feature, Sql

Missed = Literal["once", "skip"]

_MOST_SCHEDULES = 100_000
SCHEDULES = Feature(
    "schedules",
    [
        """CREATE TABLE schedules (
            id TEXT PRIMARY KEY, agent TEXT NOT NULL, sender TEXT, next_at {real} NOT NULL, data TEXT NOT NULL
        );
        CREATE INDEX schedules_by_time ON schedules (next_at);
        CREATE INDEX schedules_by_agent ON schedules (agent, sender)"""
    ],
)


class Schedule(Struct, frozen=True, kw_only=True):
    id: str = ""
    agent: str
    job: Literal["run", "guest", "dream"] = "run"
    prompt: str = ""
    cron: str | None = None
    every: float | None = None
    timezone: str = "UTC"
    session: str | None = None
    """The session that gets the prompt, as a signal. By default each time starts a new one."""
    sender: str | None = None
    """Or else the person whose conversation gets it."""
    missed: Missed = "once"
    is_configured: bool = False
    source: str | None = None
    """In a store that projects share, the `stoic.toml` whose agent it is for."""
    next_at: float = 0

    def after(self, now: float) -> float | None:
        if self.cron is None:
            return self.every and now + self.every
        from cronsim import CronSim

        following = next(CronSim(self.cron, datetime.fromtimestamp(now, ZoneInfo(self.timezone))), None)
        return following.timestamp() if following else None


def new_schedule(agent: str, *, at: datetime | None = None, **fields: Any) -> Schedule:
    from cronsim import CronSimError

    schedule = Schedule(agent=agent, **fields)
    if sum(each is not None for each in (at, schedule.cron, schedule.every)) != 1:
        raise UsageError("A schedule has exactly one of a time and a cron expression.")
    if schedule.session and schedule.sender:
        raise UsageError("A schedule's prompt goes to a session or to a sender, not to both.")
    if schedule.job == "run" and not schedule.prompt.strip():
        raise UsageError("A schedule needs a prompt.")
    if schedule.every is not None and not 0.1 <= schedule.every <= 1e9:
        raise UsageError(f"An interval is 0.1 seconds or more, not {schedule.every}.")
    try:
        zone = ZoneInfo(schedule.timezone)
    except (KeyError, ValueError, OSError):
        raise UsageError(
            f"{schedule.timezone!r:.80} is no time zone. Give one such as Europe/Paris."
        ) from None
    try:
        if at:
            next_at: float | None = at.replace(tzinfo=at.tzinfo or zone).timestamp()
        else:
            next_at = time.time() if schedule.every else schedule.after(time.time())
    except (CronSimError, ValueError, OverflowError) as error:
        raise UsageError(
            f'{schedule.cron or at!r:.80} cannot be scheduled: {error}. Write it as "0 9 * * 1-5".'
        ) from None
    if next_at is None or not 0 < next_at < 1e11:
        raise UsageError("That time is out of range, or never comes.")
    # One from a file keeps its id, and so its next time, for as long as it does not change.
    id = sha256(json.encode(schedule)).hexdigest()[:16] if schedule.is_configured else os.urandom(8).hex()
    return structs.replace(schedule, id=id, next_at=next_at)


class Schedules:
    def __init__(self, store: Store) -> None:
        self._tables = store._tables(SCHEDULES)

    async def add(self, schedule: Schedule) -> None:
        def insert(db: Sql) -> None:
            if db.execute("SELECT count(*) FROM schedules").fetchone()[0] >= _MOST_SCHEDULES:
                raise UsageError(f"A store holds at most {_MOST_SCHEDULES:,} schedules.")
            values = (
                schedule.id,
                schedule.agent,
                schedule.sender,
                schedule.next_at,
                json.encode(schedule).decode(),
            )
            db.execute("INSERT INTO schedules VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", values)

        await self._tables.write(insert)

    async def remove(self, id: str) -> bool:
        return bool(await self._tables.change("DELETE FROM schedules WHERE id = ?", id))

    async def forget(self, agent: str, sender: str) -> None:
        await self._tables.change("DELETE FROM schedules WHERE agent = ? AND sender = ?", agent, sender)

    async def all(self, **fields: str | None) -> list[Schedule]:
        return await self._where(" AND ".join(f"{name} = ?" for name in fields) or "1 = 1", *fields.values())

    async def due(self, now: float) -> list[Schedule]:
        return await self._where("next_at <= ?", now)

    async def move_on(self, schedule: Schedule, now: float) -> bool:
        """Say whether this was the first to move it past this time."""
        if (following := schedule.after(now)) is None:
            return await self.remove(schedule.id)
        query = "UPDATE schedules SET next_at = ? WHERE id = ? AND next_at = ?"
        return bool(await self._tables.change(query, following, schedule.id, schedule.next_at))

    async def _where(self, condition: str, *values: object) -> list[Schedule]:
        rows = await self._tables.rows(
            f"SELECT data, next_at FROM schedules WHERE {condition} ORDER BY next_at", *values
        )
        return [structs.replace(json.decode(data, type=Schedule), next_at=at) for data, at in rows]
