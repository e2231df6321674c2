"""How far dreams have read each session."""

from collections.abc import Mapping, Sequence

from stoic.kernel.errors import StoreError
from stoic.memory.dream_store import SessionRecord
from stoic.memory.entries import Entry, Scope
from stoic.memory.records import read_record
from stoic.storage import SessionInfo, Store
from stoic.storage.tables import Sql, Tables

Listings = Mapping[str, SessionInfo]

_SAME_TIME = 0.0005  # The log counts milliseconds.


async def unread(store: Store, tables: Tables, scope: Scope) -> list[SessionRecord]:
    rows = await tables.rows(
        "SELECT session, created, position, at FROM dream_cursors WHERE agent = ?", scope.agent
    )
    # A session that was deleted and made again under its id starts from the top.
    cursors = {(session, created): (position, at) for session, created, position, at in rows}
    records = []
    for info in await store.sessions(agent=scope.agent):
        if info.status == "running" or not scope.covers(
            Entry(text="", sender=info.sender, project=info.project)
        ):
            continue
        position, at = cursors.get((info.id, info.created), (0, -1))
        # An unfinished run's log grows without its listing changing.
        if abs(info.updated - at) < _SAME_TIME and info.status != "unfinished":
            continue
        if record := await read_record(store, info, position):
            records.append(record)
    return sorted(records, key=lambda record: (record.at, record.id))


def advance(db: Sql, agent: str, records: Sequence[SessionRecord], apart: Listings | None) -> None:
    """`apart` has the sessions' listings if they are in another store, which `db` cannot ask."""
    for record in records:
        if apart is None:
            session = db.execute("SELECT created, sender FROM sessions WHERE id = ?", (record.id,)).fetchone()
        else:
            session = (info.created, info.sender) if (info := apart.get(record.id)) else None
        at = record.at.timestamp()
        if session is None or session[0] > at + _SAME_TIME:
            raise overtaken(f"Session {record.id!r} was deleted")
        created, sender = session
        query = "SELECT position FROM dream_cursors WHERE agent = ? AND session = ? AND created = ?"
        if (db.execute(query, (agent, record.id, created)).fetchone() or (0,))[0] != record.start:
            raise overtaken(f"Another dream read session {record.id!r}")
        db.execute("DELETE FROM dream_cursors WHERE agent = ? AND session = ?", (agent, record.id))
        values = (agent, record.id, sender, created, record.end, at)
        db.execute("INSERT INTO dream_cursors VALUES (?, ?, ?, ?, ?, ?)", values)


def overtaken(cause: str) -> StoreError:
    return StoreError(f"{cause} in the meantime, so nothing was stored. Dream again.")
