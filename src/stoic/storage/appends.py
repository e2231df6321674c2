"""Adds events to SQLite's log. The statement that inserts them also checks the lease."""

from collections.abc import Sequence
from sqlite3 import Connection

from msgspec import json

from stoic.kernel.errors import LeaseLost
from stoic.storage.common import FIELDS, row_of, unlisted
from stoic.storage.leases import check_lease
from stoic.storage.store import SessionInfo

_SMALL_BYTES = 2**15
_SAVE_INFO = (
    f"INSERT INTO sessions ({', '.join(FIELDS)}) VALUES ({', '.join(f':{name}' for name in FIELDS)}) "
    f"ON CONFLICT (id) DO UPDATE SET {', '.join(f'{name} = :{name}' for name in FIELDS if name != 'id')}"
)
# Without the lease, the session's key is NULL, and so nothing is inserted.
_ADD_ONE = """INSERT OR IGNORE INTO events VALUES (
    (SELECT key FROM sessions, leases WHERE id = ?2 AND session = ?2 AND epoch = ?3),
    (SELECT 1 + coalesce(max(position), 0) FROM events
        WHERE session = (SELECT key FROM sessions WHERE id = ?2)),
    CAST(?1 AS TEXT)
)"""
# ?1 is the events end to end. ?2 has a row for each: session, epoch, number in its append, start and length.
_ADD_MANY = """INSERT INTO events SELECT
        listed.key,
        (SELECT coalesce(max(position), 0) FROM events WHERE session = listed.key)
            + json_extract(value, '$[2]'),
        CAST(substr(?1, json_extract(value, '$[3]'), json_extract(value, '$[4]')) AS TEXT)
    FROM json_each(?2) CROSS JOIN sessions AS listed ON listed.id = json_extract(value, '$[0]')
    WHERE json_extract(value, '$[1]') = (SELECT epoch FROM leases WHERE session = listed.id)"""


class Append:
    __slots__ = ("epoch", "events", "info", "is_small", "session")

    def __init__(self, session: str, epoch: int, events: Sequence[bytes], info: SessionInfo | None) -> None:
        self.session, self.epoch, self.events, self.info = session, epoch, events, info
        self.is_small = 0 < sum(map(len, events)) < _SMALL_BYTES

    def __call__(self, db: Connection) -> None:
        if self.info:
            db.execute(_SAVE_INFO, row_of(self.info))
        rows = [(event, self.session, self.epoch) for event in self.events]
        if db.executemany(_ADD_ONE, rows).rowcount > 0:
            return
        check_lease(db, self.session, self.epoch)
        if rows:
            raise unlisted(self.session)


def add_together(db: Connection, appends: Sequence[Append]) -> None:
    """Each is for a session of its own. Raises if any of them fails."""
    db.executemany(_SAVE_INFO, [row_of(each.info) for each in appends if each.info])
    events, rows = bytearray(), []
    for each in appends:
        for number, event in enumerate(each.events, 1):
            rows.append((each.session, each.epoch, number, len(events) + 1, len(event)))
            events += event
    if db.execute(_ADD_MANY, (events, json.encode(rows).decode())).rowcount < len(rows):
        raise LeaseLost("One of these sessions has another writer.")
