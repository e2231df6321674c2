"""The steps from format 1 to format 2 that are the same in SQLite and in PostgreSQL."""

from contextlib import suppress

from msgspec import DecodeError, json

from stoic.kernel.events import Forked
from stoic.storage.files import FILE_TABLES
from stoic.storage.snapshots import SNAPSHOT_TABLE
from stoic.storage.spending import SPENDING_TABLE, count_format_1
from stoic.storage.tables import Sql, Step

_LISTINGS = """ALTER TABLE sessions ADD COLUMN wake_at {real};
    ALTER TABLE sessions ADD COLUMN waits_for TEXT;
    ALTER TABLE sessions ADD COLUMN channel TEXT;
    UPDATE sessions SET waits_for = 'person' WHERE status = 'suspended';
    CREATE INDEX sessions_by_wake_time ON sessions (status, agent, wake_at)
        WHERE wake_at IS NOT NULL AND parent IS NULL;
    CREATE INDEX sessions_by_wait ON sessions (waits_for, updated) WHERE waits_for IS NOT NULL;
    ALTER TABLE sessions ADD COLUMN tenant TEXT;
    ALTER TABLE sessions ADD COLUMN metadata TEXT;
    CREATE INDEX sessions_by_tenant ON sessions (tenant, updated) WHERE tenant IS NOT NULL;
    CREATE INDEX sessions_by_user ON sessions (tenant, sender, updated) WHERE tenant IS NOT NULL;
    ALTER TABLE sessions ADD COLUMN forked_from TEXT;
    UPDATE sessions SET sender = trim(sender) WHERE sender <> trim(sender)"""
_LEASES = """DELETE FROM leases;
    ALTER TABLE leases ADD COLUMN format INTEGER
        CONSTRAINT "the store has a newer format, so upgrade Stoic" CHECK (format IS NOT NULL)"""
"""After this, a process of format 1 that still has the store open can start no run."""


def _mark_forks(db: Sql) -> None:
    """Fill in `forked_from` for the forks of format 1. In a fork of a fork, the last event counts."""
    query = "SELECT session, data FROM events WHERE data LIKE ? ORDER BY position"
    for key, data in db.execute(query, ('{"type":"forked",%',)).fetchall():
        with suppress(DecodeError):
            source = json.decode(data, type=Forked).session
            db.execute("UPDATE sessions SET forked_from = ? WHERE key = ?", (source, key))


SHARED_STEPS: tuple[Step, ...] = (
    SNAPSHOT_TABLE,
    _LISTINGS,
    _LEASES,
    FILE_TABLES,
    _mark_forks,
    SPENDING_TABLE,
    count_format_1,
)
