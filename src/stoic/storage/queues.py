"""Three kinds of work wait in a store for their turn: mail, schedules, and calls under a rate limit."""

import os
import time
from collections.abc import Collection, Mapping
from datetime import datetime
from hashlib import sha256
from typing import Any, Literal, NamedTuple

from msgspec import Struct, json, structs

from stoic.kernel.errors import UsageError
from stoic.storage.scoped import ScopedStore, own_name, sender_of, tenant_of, whose_name
from stoic.storage.store import Store, joined, stored_name, tables_of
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
            f"AND sender IN ({', '.join('?' * len(senders))}) AND agent IN ({', '.join('?' * len(agents))})"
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


Missed = Literal["once", "skip"]

_MOST_SCHEDULES = 100_000
_WHOSE = ("tenant", "owner")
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

    def after(self, now: float) -> float | None:
        """Return the first time after `now` at which it is due, if there is one."""
        if self.cron is None:
            return self.every and now + self.every
        from zoneinfo import ZoneInfo

        from cronsim import CronSim

        following = next(CronSim(self.cron, datetime.fromtimestamp(now, ZoneInfo(self.timezone))), None)
        return following.timestamp() if following else None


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
    settings = {name: value for name, value in structs.asdict(schedule).items() if name not in _WHOSE}
    id = sha256(json.encode(settings)).hexdigest()[:16] if schedule.is_configured else os.urandom(8).hex()
    return structs.replace(schedule, id=id, next_at=next_at)


class Schedules:
    """These are the schedules of a store, which any number of supervisors can share."""

    def __init__(self, store: Store) -> None:
        self._store, self._tables = store, tables_of(store, SCHEDULES)

    async def add(self, schedule: Schedule) -> Schedule:
        """Store the schedule, unless one with its id is there. Give it with the view's tenant and sender."""
        if isinstance(view := self._store, ScopedStore):
            if view.sender is not None and schedule.sender not in (None, view.sender):
                raise UsageError("A sender cannot schedule a message in another's conversation.")
            schedule = structs.replace(schedule, tenant=view.tenant, owner=view.sender or schedule.owner)
        agent, sender = joined(schedule.tenant, schedule.agent), schedule.sender or schedule.owner

        def insert(db: Sql) -> None:
            if db.execute("SELECT count(*) FROM schedules").fetchone()[0] >= _MOST_SCHEDULES:
                raise UsageError(f"A store holds at most {_MOST_SCHEDULES:,} schedules.")
            data = json.encode(schedule).decode()
            values = (schedule.id, agent, sender, schedule.next_at, data)
            db.execute("INSERT INTO schedules VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", values)

        await self._tables.write(insert)
        return schedule

    async def remove(self, id: str) -> bool:
        """Remove a schedule, and say whether it was there."""
        if isinstance(self._store, ScopedStore) and not await self._where("id = ?", id):
            return False
        return bool(await self._tables.change("DELETE FROM schedules WHERE id = ?", id))

    async def forget(self, agent: str, sender: str) -> None:
        """Remove the agent's schedules for this sender."""
        # The first release did not trim a sender's name.
        query = "DELETE FROM schedules WHERE agent = ? AND trim(sender) = ?"
        await self._tables.change(query, stored_name(self._store, agent), sender)

    async def all(self, **fields: str | None) -> list[Schedule]:
        """Return the schedules with this `agent` or `sender`, the soonest first."""
        if agent := fields.get("agent"):
            fields["agent"] = stored_name(self._store, agent)
        return await self._where(" AND ".join(f"{name} = ?" for name in fields) or "1 = 1", *fields.values())

    async def due(self, now: float) -> list[Schedule]:
        """Return the schedules whose time has come."""
        return await self._where("next_at <= ?", now)

    async def move_on(self, schedule: Schedule, now: float) -> bool:
        """Give the schedule its next time, and say whether this was the first process to do so."""
        if (following := schedule.after(now)) is None:
            return await self.remove(schedule.id)
        query = "UPDATE schedules SET next_at = ? WHERE id = ? AND next_at = ?"
        return bool(await self._tables.change(query, following, schedule.id, schedule.next_at))

    async def _where(self, condition: str, *values: object) -> list[Schedule]:
        if isinstance(self._store, ScopedStore):
            prefix = joined(tenant_of(self._store) or "", "")
            if tenant_of(self._store):
                condition, values = f"{condition} AND substr(agent, 1, {len(prefix)}) = ?", (*values, prefix)
            else:
                condition, values = f"{condition} AND agent NOT LIKE ?", (*values, f"%{prefix}%")
            if sender := sender_of(self._store):
                condition, values = f"{condition} AND sender = ?", (*values, sender)
        rows = await self._tables.rows(
            f"SELECT data, next_at FROM schedules WHERE {condition} ORDER BY next_at", *values
        )
        return [structs.replace(json.decode(data, type=Schedule), next_at=at) for data, at in rows]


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
