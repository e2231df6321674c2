"""A schedule is work that is due at a time. A store keeps each with what came of its last few times."""

import os
import time
from datetime import datetime
from hashlib import sha256
from typing import Any, Literal

from msgspec import Struct, json, structs

from stoic.kernel.errors import UsageError
from stoic.storage.scoped import ScopedStore, sender_of, tenant_of
from stoic.storage.store import Store, joined, stored_name, tables_of
from stoic.storage.tables import Feature, Sql

Missed = Literal["once", "skip"]

_MOST_SCHEDULES = 100_000
_TABLES = ("schedules", "ended_schedules")
_FIRINGS_KEPT = 10
_ENDED_SECONDS = 30 * 86400
_NOT_SETTINGS = ("tenant", "owner", "firings")
SCHEDULES = Feature(
    "schedules",
    [
        """CREATE TABLE schedules (
            id TEXT PRIMARY KEY, agent TEXT NOT NULL, sender TEXT, next_at {real} NOT NULL, data TEXT NOT NULL
        );
        CREATE INDEX schedules_by_time ON schedules (next_at);
        CREATE INDEX schedules_by_agent ON schedules (agent, sender)""",
        # Here `next_at` is when it ended.
        """CREATE TABLE ended_schedules (
            id TEXT PRIMARY KEY, agent TEXT NOT NULL, sender TEXT, next_at {real} NOT NULL, data TEXT NOT NULL
        );
        CREATE INDEX ended_schedules_by_time ON ended_schedules (next_at)""",
    ],
)


class Firing(Struct, frozen=True, omit_defaults=True):
    """A firing says what came of one of a schedule's times."""

    at: float
    outcome: Literal["started", "skipped", "failed"]
    session: str | None = None
    """This session got the prompt. That of a guest or a dream is made later, by a worker."""
    error: str = ""


class Schedule(Struct, frozen=True, kw_only=True):
    """A schedule is work that is due at a time: once, by a cron expression, or at an interval."""

    id: str = ""
    agent: str
    job: Literal["run", "guest", "dream"] = "run"
    prompt: str = ""
    cron: str | None = None
    every: float | None = None
    timezone: str = "UTC"
    session: str | None = None
    """This session gets the prompt, as a signal. By default each time starts a new one."""
    sender: str | None = None
    """Or else this person's conversation gets it."""
    missed: Missed = "once"
    is_configured: bool = False
    source: str | None = None
    """In a store that projects share, this is the `stoic.toml` whose agent it is for."""
    next_at: float = 0
    tenant: str | None = None
    owner: str | None = None
    """The sessions that it starts are this sender's."""
    firings: tuple[Firing, ...] = ()
    """These are its last few times, the latest first."""

    def after(self, now: float) -> float | None:
        """Return the first time after `now` at which it is due, if there is one."""
        if self.cron is None:
            return self.every and now + self.every
        from zoneinfo import ZoneInfo

        from cronsim import CronSim

        times = CronSim(self.cron, datetime.fromtimestamp(now, ZoneInfo(self.timezone)))
        # In the hour that is repeated when the clocks go back, the first may have passed.
        return next((due for each in times if (due := each.timestamp()) > now), None)


def new_schedule(agent: str, *, at: datetime | None = None, **fields: Any) -> Schedule:
    """Check a schedule's fields, and give it an id and its first time."""
    from zoneinfo import ZoneInfo

    from cronsim import CronSimError

    if (sender := fields.get("sender")) and sender.strip():
        fields["sender"] = sender.strip()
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
    settings = {name: value for name, value in structs.asdict(schedule).items() if name not in _NOT_SETTINGS}
    id = sha256(json.encode(settings)).hexdigest()[:16] if schedule.is_configured else os.urandom(8).hex()
    return structs.replace(schedule, id=id, next_at=next_at)


class Schedules:
    """These are the schedules of a store, which any number of supervisors can share."""

    def __init__(self, store: Store) -> None:
        self._store, self._tables = store, tables_of(store, SCHEDULES)

    async def add(self, schedule: Schedule) -> Schedule:
        """Store the schedule, unless one with its id is there. Give the one that is stored."""
        if isinstance(view := self._store, ScopedStore):
            if view.sender is not None and schedule.sender not in (None, view.sender):
                raise UsageError("A sender cannot schedule a message in another's conversation.")
            schedule = structs.replace(schedule, tenant=view.tenant, owner=view.sender or schedule.owner)
        id, agent = schedule.id, joined(schedule.tenant, schedule.agent)
        sender = schedule.sender or schedule.owner

        def insert(db: Sql) -> Schedule:
            for table in ("schedules",) if schedule.is_configured else _TABLES:
                if row := db.execute(f"SELECT data, next_at FROM {table} WHERE id = ?", (id,)).fetchone():
                    return _decoded(*row)
            if db.execute("SELECT count(*) FROM schedules").fetchone()[0] >= _MOST_SCHEDULES:
                raise UsageError(f"A store holds at most {_MOST_SCHEDULES:,} schedules.")
            values = (id, agent, sender, schedule.next_at, json.encode(schedule).decode())
            db.execute("INSERT INTO schedules VALUES (?, ?, ?, ?, ?)", values)
            return schedule

        return await self._tables.write(insert)

    async def find(self, start: str) -> list[Schedule]:
        """Give the schedules whose ids start so, even if they have ended."""
        test = f"substr(id, 1, {len(start)}) = ?"
        return [each for table in _TABLES for each in await self._where(table, test, start)]

    async def remove(self, id: str, *, ended: bool = False) -> bool:
        """Remove a schedule, or one that has `ended`, and say whether it was there."""
        if isinstance(self._store, ScopedStore) and not await self._where(_TABLES[ended], "id = ?", id):
            return False
        return bool(await self._tables.change(f"DELETE FROM {_TABLES[ended]} WHERE id = ?", id))

    async def forget(self, agent: str, sender: str) -> None:
        """Remove the agent's schedules for this sender."""
        for table in _TABLES:
            # The first release did not trim a sender's name.
            query = f"DELETE FROM {table} WHERE agent = ? AND trim(sender) = ?"
            await self._tables.change(query, stored_name(self._store, agent), sender)

    async def all(self, *, ended: bool = False, **fields: str | None) -> list[Schedule]:
        """Return the live or `ended` schedules with this `agent` or `sender`, the soonest first."""
        if agent := fields.get("agent"):
            fields["agent"] = stored_name(self._store, agent)
        tests = [*(f"{name} = ?" for name in fields), "next_at > ?"]
        since = time.time() - _ENDED_SECONDS if ended else 0
        return await self._where(_TABLES[ended], " AND ".join(tests), *fields.values(), since)

    async def due(self, now: float) -> list[Schedule]:
        """Return the schedules whose time has come."""
        return await self._where("schedules", "next_at <= ?", now)

    async def move_on(self, schedule: Schedule, now: float, firing: Firing) -> bool:
        """Note what came of the schedule's time, and give it the next. Say whether this process was first."""
        data = json.encode(structs.replace(schedule, firings=(firing, *schedule.firings)[:_FIRINGS_KEPT]))
        following = schedule.after(now)

        def move(db: Sql) -> bool:
            query = "UPDATE schedules SET next_at = ?, data = ? WHERE id = ? AND next_at = ?"
            moved = db.execute(
                query, (following or now, data.decode(), schedule.id, schedule.next_at)
            ).rowcount
            if moved and following is None:
                query = "DELETE FROM ended_schedules WHERE id = ? OR next_at < ?"
                db.execute(query, (schedule.id, now - _ENDED_SECONDS))
                db.execute("INSERT INTO ended_schedules SELECT * FROM schedules WHERE id = ?", (schedule.id,))
                db.execute("DELETE FROM schedules WHERE id = ?", (schedule.id,))
            return bool(moved)

        return await self._tables.write(move)

    async def _where(self, table: str, condition: str, *values: object) -> list[Schedule]:
        if isinstance(self._store, ScopedStore):
            prefix = joined(tenant_of(self._store) or "", "")
            if tenant_of(self._store):
                condition, values = f"{condition} AND substr(agent, 1, {len(prefix)}) = ?", (*values, prefix)
            else:
                condition, values = f"{condition} AND agent NOT LIKE ?", (*values, f"%{prefix}%")
            if sender := sender_of(self._store):
                condition, values = f"{condition} AND sender = ?", (*values, sender)
        rows = await self._tables.rows(
            f"SELECT data, next_at FROM {table} WHERE {condition} ORDER BY next_at", *values
        )
        return [_decoded(*row) for row in rows]


def _decoded(data: str, next_at: float) -> Schedule:
    return structs.replace(json.decode(data, type=Schedule), next_at=next_at)
