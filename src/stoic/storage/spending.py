"""The table `spending` sums up model calls, so that a report of usage need not read the logs.

A row holds one session's calls of one model on one day. It is written with the events that it counts, and
outlives them, since deleting a session gives no money back. It names the session only by its time of creation
and a hash of its id. It keeps the position of its last call, so a log that is imported again adds nothing.
"""

import re
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from datetime import date
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import DecodeError, Struct, field, json, structs

from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import as_name, as_sender
from stoic.kernel.usage import Usage
from stoic.storage.tables import Sql, migrate, number_of

GROUPS = ("agent", "model", "tenant", "sender", "day")
_TOKENS = tuple(name for name in Usage.__struct_fields__ if name != "usd")
_tokens_of = attrgetter(*_TOKENS)
_SUMS = ("calls", "unpriced", "usd", *_TOKENS)

OF_A_CALL = ("day", "session", "model", *_SUMS, "position")
_COLUMNS = f"created, agent, sender, tenant, {', '.join(OF_A_CALL)}"
_ADD_TO_ROW = f"""ON CONFLICT (day, created, session, model) DO UPDATE SET position = excluded.position,
    {", ".join(f"{name} = spending.{name} + excluded.{name}" for name in _SUMS)}
    WHERE excluded.position > spending.position"""
_ADD = f"INSERT INTO spending ({_COLUMNS}) VALUES (?, ?, ?, ?{', ?' * len(OF_A_CALL)}) {_ADD_TO_ROW}"

SPENDING_TABLE = """CREATE TABLE spending (
        day TEXT NOT NULL,
        created {real} NOT NULL,
        session BIGINT NOT NULL,
        model TEXT NOT NULL,
        agent TEXT NOT NULL,
        sender TEXT,
        tenant TEXT,
        position BIGINT NOT NULL,
        calls BIGINT NOT NULL,
        unpriced BIGINT NOT NULL,
        usd {real} NOT NULL,
        input_tokens BIGINT NOT NULL,
        output_tokens BIGINT NOT NULL,
        cached_tokens BIGINT NOT NULL,
        cache_write_tokens BIGINT NOT NULL,
        reasoning_tokens BIGINT NOT NULL,
        hidden_tokens BIGINT NOT NULL,
        PRIMARY KEY (day, created, session, model)
    ){without_rowid};
    CREATE INDEX spending_by_tenant ON spending (tenant, day) WHERE tenant IS NOT NULL;
    CREATE INDEX spending_by_sender ON spending (sender, day) WHERE sender IS NOT NULL"""

FORGET = """UPDATE spending SET sender = NULL WHERE sender = ? AND coalesce(tenant, '') = ?
    AND created NOT IN (SELECT created FROM sessions WHERE sender = ?)"""

_MOST_TOKENS = 2**40
_LAST_MILLISECOND = 253_402_300_799_000
_PAGE = 1000
_SPENDS_NOTHING = (b'{"type":"call_started",', b'{"type":"call_finished",')


class UsageRow(Struct, frozen=True, kw_only=True):
    """A row of `Store.usage` sums up the model calls of one group. Fields that do not group it are None."""

    agent: str | None = None
    model: str | None = None
    tenant: str | None = None
    sender: str | None = None
    day: str | None = None
    """The day is in UTC, and is written as 2026-12-31."""
    calls: int = 0
    unpriced: int = 0
    """This many of the calls have an unknown cost, which `usage.usd` therefore lacks."""
    usage: Usage = field(default_factory=Usage)


class _Call(Struct):
    id: str = ""
    name: str = ""


class _Event(Struct):
    """This is as much of an event as tells what was spent."""

    type: str = ""
    at: int = 0
    model: str = ""
    usage: Usage | None = None
    session: str = ""
    call_id: str = ""
    call: _Call | None = None


_decode = json.Decoder(_Event).decode


class Owner(NamedTuple):
    """These columns of a row come from its session's listing."""

    created: float
    agent: str
    sender: str | None
    tenant: str | None = None


class Report:
    """A report is one question about spending, with its arguments checked."""

    def __init__(
        self,
        by: str | Sequence[str],
        since: date | str | None = None,
        until: date | str | None = None,
        **only: str | None,
    ) -> None:
        self.groups = list(dict.fromkeys([by] if isinstance(by, str) else by))
        for name in set(self.groups).difference(GROUPS):
            raise UsageError(unknown("group", str(name)[:100], GROUPS))
        first, last = _day("since", since), _day("until", until)
        if first and last and first > last:
            raise UsageError(f"The range of days is empty, since {first} comes after {last}.")
        tests = {"day >= ?": first, "day <= ?": last}
        if (sender := only.get("sender")) is not None:
            only["sender"] = as_sender(sender)
        for name, value in only.items():
            tests[f"{name} = ?"] = None if value is None else as_name(f"The {name}", value)
        self._tests = [test for test, value in tests.items() if value is not None]
        self._values = [value for value in tests.values() if value is not None]

    def within(self, tenant: str | None, sender: str | None) -> "Report":
        """Give the same question about one tenant, or those with none, and about one sender if given."""
        narrow = copy(self)
        own = ["tenant IS NULL" if tenant is None else "tenant = ?", *["sender = ?"] * (sender is not None)]
        narrow._tests = [*self._tests, *own]
        narrow._values = [*self._values, *filter(None, (tenant, sender))]
        return narrow

    def ask(self, db: Sql) -> list[UsageRow]:
        """Give the answer from the table."""
        columns = ", ".join([*self.groups, *(f"sum({name})" for name in _SUMS)])
        grouping = f"GROUP BY {', '.join(self.groups)}" if self.groups else ""
        query = f"SELECT {columns} FROM spending WHERE {' AND '.join(self._tests) or 'true'} {grouping}"
        found = db.execute(query, self._values).fetchall()
        return self._sorted(self._row(row) for row in found if row[len(self.groups)])

    def merge(self, rows: Iterable[UsageRow]) -> list[UsageRow]:
        """Add up the rows of each group, such as those that several stores gave."""
        sums: dict[UsageRow, UsageRow] = {}
        for row in rows:
            group = UsageRow(**{name: getattr(row, name) for name in self.groups})
            known = sums.get(group, group)
            calls, unpriced = known.calls + row.calls, known.unpriced + row.unpriced
            sums[group] = structs.replace(
                group, calls=calls, unpriced=unpriced, usage=known.usage + row.usage
            )
        return self._sorted(sums.values())

    def _row(self, values: Sequence[Any]) -> UsageRow:
        calls, unpriced, usd, *tokens = values[len(self.groups) :]
        counts = dict(zip(_TOKENS, map(int, tokens), strict=True))
        usage = Usage(**counts, usd=None if unpriced == calls else round(usd, 10))
        group = dict(zip(self.groups, values, strict=False))
        return UsageRow(**group, calls=int(calls), unpriced=int(unpriced), usage=usage)

    def _sorted(self, rows: Iterable[UsageRow]) -> list[UsageRow]:
        return sorted(rows, key=lambda row: [getattr(row, name) or "" for name in self.groups])


def add_appended(values: Sequence[str], session: str) -> str:
    """Give the SQL that counts a row of `rows_of_append`, from expressions for it and the session's id."""
    last = "(SELECT max(position) FROM events WHERE events.session = sessions.key)"
    return (
        f"INSERT INTO spending ({_COLUMNS}) SELECT created, agent, sender, tenant, "
        f"{', '.join(values)} + {last} FROM sessions WHERE id = {session} {_ADD_TO_ROW}"
    )


def empty_table() -> sqlite3.Connection:
    """Give the table in memory, for a store that does not keep one."""
    db = sqlite3.connect(":memory:")
    migrate(db, "sqlite", [SPENDING_TABLE], 0, "")
    return db


def rows_of_append(session: str, events: Sequence[bytes]) -> list[tuple[Any, ...]]:
    """Give a row for each model call among the events. Its position is counted back from the last event."""
    if all(each.startswith(_SPENDS_NOTHING) for each in events):
        return []
    return _rows(session, map(_event, events), first=1 - len(events))


def count_log(db: Sql, session: str, owner: Owner, events: Iterable[bytes]) -> None:
    """Count the calls in a whole log."""
    db.executemany(_ADD, [(*owner, *row) for row in _rows(session, map(_event, events), first=1)])


def count_unlogged(db: Sql, agent: str, tenant: str | None, rows: Iterable[UsageRow], now: float) -> None:
    """Count for an agent the calls that were logged in another store, grouped by day and model."""
    for row in rows:
        sums = row.calls, row.unpriced, *_amounts(row.usage)
        db.execute(_ADD, (now, agent, None, tenant, row.day, number_of(agent), row.model, *sums, 1))


def count_format_1(db: Sql) -> None:
    """Count the calls of every session, in the migration to format 2."""
    rows: list[tuple[Any, ...]] = []
    for (session, *owner), stored in groupby(_stored_events(db), key=lambda row: row[3:]):
        rows += [(*owner, *row) for row in _rows(session, (_event(row[2]) for row in stored), first=1)]
        if len(rows) >= _PAGE:
            db.executemany(_ADD, rows)
            rows = []
    db.executemany(_ADD, rows)


def day_of(milliseconds: int) -> str:
    """Give the day in UTC of an event's time, written as 2026-12-31."""
    return time.strftime("%Y-%m-%d", time.gmtime(min(max(milliseconds, 0), _LAST_MILLISECOND) // 1000))


def _event(data: bytes | str) -> _Event:
    try:
        return _decode(data)
    except (DecodeError, UnicodeError):
        return _Event()


def _rows(session: str, events: Iterable[_Event], first: int) -> list[tuple[Any, ...]]:
    """Give the values `OF_A_CALL` for each call that the session made itself."""
    rows: list[tuple[Any, ...]] = []
    model, infers = "", set()
    for position, event in enumerate(events, first):
        kind, usage = event.type, event.usage
        if kind == "equipped":  # Format 1 names the model only here.
            model = event.model
        elif kind == "forked":
            rows = []
        elif kind == "relayed" and event.call and event.call.name == "infer":
            infers.add(event.call.id)
        elif (
            (kind == "replied" and usage != Usage())  # A guest's turn, and a partial reply, have that.
            or (kind == "compacted" and usage)
            or (kind == "charged" and not event.session)
            or (kind == "spent" and event.call_id in infers)
        ):
            usage = usage or Usage()
            day, name = day_of(event.at), (event.model or model).replace("\0", "")
            rows.append(
                (day, number_of(session), name, 1, int(usage.usd is None), *_amounts(usage), position)
            )
    return rows


def _amounts(usage: Usage) -> list[float]:
    return [usage.usd or 0.0, *[count and min(max(count, 0), _MOST_TOKENS) for count in _tokens_of(usage)]]


def _stored_events(db: Sql) -> Iterator[Sequence[Any]]:
    query = """SELECT session, position, data, id, created, agent, sender, tenant
        FROM (SELECT * FROM events WHERE (session, position) > (?, ?) ORDER BY session, position LIMIT ?) AS e
        JOIN sessions ON key = session ORDER BY session, position"""
    after = 0, 0
    while page := db.execute(query, (*after, _PAGE)).fetchall():
        yield from page
        after = page[-1][:2]


def _day(option: str, given: date | str | None) -> str | None:
    if given is None or type(given) is date:
        return given.isoformat() if given else None
    if isinstance(given, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", given.strip()):
        with suppress(ValueError):
            return date.fromisoformat(given.strip()).isoformat()
    raise UsageError(f"{option} takes a day, as a date or written as 2026-12-31, not {given!r:.80}.")
