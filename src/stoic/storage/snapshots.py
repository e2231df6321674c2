"""Stoic's own stores keep snapshots of long sessions in a table. `runtime/snapshots.py` says what one is."""

from collections.abc import Callable
from typing import NamedTuple

from stoic.storage.tables import Sql, Tables

SNAPSHOT_TABLE = """CREATE TABLE snapshots (
        session BIGINT NOT NULL REFERENCES sessions ON DELETE CASCADE,
        position BIGINT NOT NULL,
        checksum BIGINT NOT NULL,
        data {bytes} NOT NULL,
        PRIMARY KEY (session, position)
    )"""

# Stoic never changes an event, but an operator may, to take out something that should not have been said.
SQLITE_TRIGGER = """CREATE TRIGGER drop_snapshots AFTER UPDATE ON events
    BEGIN DELETE FROM snapshots WHERE session = OLD.session; END"""
POSTGRES_TRIGGER = """CREATE FUNCTION drop_snapshots() RETURNS TRIGGER LANGUAGE plpgsql
    AS $$ BEGIN DELETE FROM stoic.snapshots WHERE session = OLD.session; RETURN NULL; END $$;
    CREATE TRIGGER drop_snapshots AFTER UPDATE ON events FOR EACH ROW EXECUTE FUNCTION drop_snapshots()"""

_KEY = "(SELECT key FROM sessions WHERE id = ?)"
_LATEST = f"""SELECT kept.position, events.data, kept.data, checksum FROM snapshots AS kept CROSS JOIN events
    WHERE kept.session = {_KEY} AND kept.position <= ?
    AND events.session = kept.session AND events.position = kept.position
    ORDER BY kept.position DESC LIMIT 1"""
_ADD = f"""INSERT INTO snapshots SELECT session, position, ?, ? FROM events
    WHERE session = {_KEY} AND position = ? AND data = ? ON CONFLICT DO NOTHING"""
_ANY_POSITION = 2**62


class Snapshot(NamedTuple):
    """This is a session's encoded state after `position` events."""

    position: int
    last_event: bytes
    """The log has this event at that position."""
    data: bytes
    checksum: int


class Snapshots:
    """A session has at most two. The older serves a reader that follows a run from just before the newer."""

    def __init__(self, tables: Tables, stored_name: Callable[[str], str] = str) -> None:
        self._tables, self._stored_name = tables, stored_name

    def under(self, stored_name: Callable[[str], str]) -> "Snapshots":
        """Give the snapshots of a view of the store, whose sessions are stored under these names."""
        return Snapshots(self._tables, stored_name)

    async def latest(self, session: str, until: int | None) -> Snapshot | None:
        """Give the session's last snapshot of at most `until` events."""
        session = self._stored_name(session)
        match await self._tables.rows(_LATEST, session, _ANY_POSITION if until is None else until):
            case [(position, str(last_event), bytes(data), checksum)]:
                return Snapshot(position, last_event.encode(), data, checksum)
        return None

    async def save(self, session: str, new: Snapshot, *, keep: int) -> None:
        """Replace the session's snapshots, but for the one at the position `keep`.

        It needs no lease: if the session has been deleted meanwhile, nothing is added.
        """
        session = self._stored_name(session)

        def replace(db: Sql) -> None:
            db.execute(f"DELETE FROM snapshots WHERE session = {_KEY} AND position <> ?", (session, keep))
            db.execute(_ADD, (new.checksum, new.data, session, new.position, new.last_event.decode()))

        await self._tables.write(replace, lock=session)
