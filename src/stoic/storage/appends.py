"""Adds events to SQLite's log. The statement that inserts them also checks the lease."""

from collections.abc import Sequence
from sqlite3 import Connection

from stoic.kernel.errors import LeaseLost
from stoic.storage.common import FIELDS, row_of, unlisted
from stoic.storage.leases import check_lease
from stoic.storage.store import SessionInfo

_FEW_EVENTS = 8
_FEW_BYTES = 2**15

_SAVE_INFOS = (
    f"INSERT INTO sessions ({', '.join(FIELDS)}) VALUES {{}} ON CONFLICT (id) DO UPDATE SET "
    + ", ".join(f"{name} = excluded.{name}" for name in FIELDS if name != "id")
)
# Without the lease, the session's key is NULL, and so nothing is inserted.
_ADD_ONE = """INSERT OR IGNORE INTO events VALUES (
    (SELECT key FROM sessions, leases WHERE id = ?2 AND session = ?2 AND epoch = ?3),
    (SELECT 1 + coalesce(max(position), 0) FROM events
        WHERE session = (SELECT key FROM sessions WHERE id = ?2)),
    CAST(?1 AS TEXT)
)"""
# A row is the event, its session, the epoch, and its number within its append.
_ADD_MANY = """INSERT INTO events
    SELECT key, column4 + (SELECT coalesce(max(position), 0) FROM events WHERE session = key),
        CAST(column1 AS TEXT)
    FROM (VALUES {}) CROSS JOIN sessions ON id = column2
    WHERE EXISTS (SELECT 1 FROM leases WHERE session = id AND epoch = column3)"""


class Append:
    __slots__ = ("epoch", "events", "info", "is_small", "session")

    def __init__(self, session: str, epoch: int, events: Sequence[bytes], info: SessionInfo | None) -> None:
        self.session, self.epoch, self.events, self.info = session, epoch, events, info
        self.is_small = 0 < len(events) <= _FEW_EVENTS and sum(map(len, events)) < _FEW_BYTES

    def __call__(self, db: Connection) -> None:
        if self.info:
            _save(db, [self.info])
        rows = [(event, self.session, self.epoch) for event in self.events]
        if db.executemany(_ADD_ONE, rows).rowcount > 0:
            return
        check_lease(db, self.session, self.epoch)
        if rows:
            raise unlisted(self.session)


def add_together(db: Connection, appends: Sequence[Append]) -> None:
    """Raises if any of them fails, or if two are for one session."""
    if infos := [each.info for each in appends if each.info]:
        _save(db, infos)
    rows = [
        (event, each.session, each.epoch, number)
        for each in appends
        for number, event in enumerate(each.events, 1)
    ]
    if _insert(db, _ADD_MANY, rows) < len(rows):
        raise LeaseLost("One of these sessions has another writer.")


def _save(db: Connection, infos: Sequence[SessionInfo]) -> None:
    _insert(db, _SAVE_INFOS, [tuple(row_of(info).values()) for info in infos])


def _insert(db: Connection, statement: str, rows: Sequence[tuple[object, ...]]) -> int:
    marks = ", ".join([f"({', '.join('?' * len(rows[0]))})"] * len(rows))
    return db.execute(statement.format(marks), [value for row in rows for value in row]).rowcount
