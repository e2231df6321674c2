"""Stores a dream in the journal's tables, with a cursor that says how far each session has been read."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from msgspec.structs import replace

from stoic.kernel import events as ev
from stoic.kernel.errors import StoreError, UsageError
from stoic.kernel.messages import Message, text_of
from stoic.memory.entries import DreamResult, Entry, Scope, SessionRecord
from stoic.memory.index import Vector
from stoic.memory.rows import Rows
from stoic.storage import SessionInfo, Store
from stoic.storage.scoped import without_others
from stoic.storage.store import joined, parted, stored_name
from stoic.storage.tables import Sql, Tables

_SAME_TIME = 0.0005  # The log counts milliseconds.
_LONGEST_RESULT = 2000
_SESSION_OF_A_DREAM = re.compile("dream-[0-9a-f]{16}")


def is_dream(info: SessionInfo) -> bool:
    """Say whether the session is a dream's."""
    return info.sender is None and bool(_SESSION_OF_A_DREAM.fullmatch(info.id))


async def unread_sessions(store: Store, tables: Tables, scope: Scope) -> list[SessionRecord]:
    """Return what lies past the cursors of the scope's sessions that are not running, oldest first."""
    rows = await tables.rows(
        "SELECT session, created, position, at FROM dream_cursors WHERE agent = ?",
        stored_name(store, scope.agent),
    )
    # A session that was deleted and made again under its id starts from the top.
    cursors = {(session, created): (position, at) for session, created, position, at in rows}
    records = []
    for info in await without_others(store).sessions(agent=scope.agent):
        if (
            info.status == "running"
            or is_dream(info)
            or not scope.covers(Entry(text="", sender=info.sender, project=info.project))
        ):
            continue
        position, at = cursors.get((info.id, info.created), (0, -1))
        # An unfinished run's log grows without its listing changing.
        if abs(info.updated - at) < _SAME_TIME and info.status != "unfinished":
            continue
        if record := await _read_record(store, info, position):
            records.append(record)
    return sorted(records, key=lambda record: (record.at, record.id))


async def _read_record(store: Store, info: SessionInfo, start: int) -> SessionRecord | None:
    """Return what was said after the session's first `start` events, or None if it has no more."""
    messages: list[Message] = []
    end, at = start, 0
    while page := await store.read(info.id, end, 1000):
        end += len(page)
        for event in map(ev.decode_event, page):
            at = event.at
            match event:
                # The goal of a think holds documents, and a sub-agent's was written by a model.
                case ev.RunStarted() if not (event.is_typed or info.parent):
                    messages.append(Message("user", text_of(event.goal)))
                case ev.Replied():
                    messages.append(Message("assistant", event.message.text, event.message.calls))
                case ev.CallFinished():
                    text = text_of(event.content)[:_LONGEST_RESULT]
                    messages.append(Message("tool", text, call_id=event.call_id, is_error=event.is_error))
                case ev.Forked():
                    messages = []  # Those were the original's.
    if end == start:
        return None
    when = datetime.fromtimestamp(at / 1000, UTC)
    return SessionRecord(
        id=info.id, messages=messages, at=when, sender=info.sender, project=info.project, start=start, end=end
    )


def advance_cursors(
    db: Sql, agent: str, records: Sequence[SessionRecord], elsewhere: Mapping[str, SessionInfo] | None
) -> None:
    """Mark the records as read, or raise a `StoreError` if a session was deleted or read in the meantime.

    `agent` is the stored name. `elsewhere` lists the sessions if they are not in a table that `db` can ask.
    """
    for record in records:
        if elsewhere is None:
            id = joined(parted(agent)[0], record.id)
            session = db.execute("SELECT created, sender FROM sessions WHERE id = ?", (id,)).fetchone()
        else:
            session = (info.created, info.sender) if (info := elsewhere.get(record.id)) else None
        at = record.at.timestamp()
        if session is None or session[0] > at + _SAME_TIME:
            raise _conflict(f"Session {record.id!r} was deleted")
        created, sender = session
        query = "SELECT position FROM dream_cursors WHERE agent = ? AND session = ? AND created = ?"
        if (db.execute(query, (agent, record.id, created)).fetchone() or (0,))[0] != record.start:
            raise _conflict(f"Another dream read session {record.id!r}")
        db.execute("DELETE FROM dream_cursors WHERE agent = ? AND session = ?", (agent, record.id))
        values = (agent, record.id, sender, created, record.end, at)
        db.execute("INSERT INTO dream_cursors VALUES (?, ?, ?, ?, ?, ?)", values)


def apply_dream(
    db: Sql,
    rows: Rows,
    scope: Scope,
    result: DreamResult,
    existing: Sequence[Entry],
    vectors: Mapping[str, Vector],
) -> DreamResult:
    """Store a dream's changes, with the `vectors` of its new texts, and return them with real ids."""
    touched = {each.id for each in (*result.changed, *result.removed)}
    successors = {each.superseded_by for each in (*result.added, *result.changed) if each.superseded_by}
    stored = rows.fetch(db, touched | successors)
    for seen in existing:
        if seen.id in touched and stored.get(seen.id) != replace(seen, score=0, distance=None, why=None):
            raise _conflict(f"Memory {seen.id} was changed or deleted")
    if not all(map(scope.covers, (*result.added, *result.changed, *stored.values()))):
        raise UsageError(f"The result touches a memory outside {scope}, so nothing was stored.")

    added = [replace(each, id=rows.insert(db, each)) for each in result.added]
    real = {each: each for each in stored}
    real |= {given.id: new.id for given, new in zip(result.added, added, strict=True) if given.id < 0}
    for missing in successors - real.keys():
        if missing < 0:
            raise UsageError(
                f"superseded_by={missing} names none of the added entries, so nothing was stored."
            )
        raise _conflict(f"Memory {missing} was deleted")

    def linked(entry: Entry) -> Entry:
        return replace(entry, superseded_by=real.get(entry.superseded_by or 0))

    stale = {each.id for each in added}
    for entry in added:
        if entry.superseded_by is not None:
            rows.rewrite(db, entry, linked(entry))
    added = list(map(linked, added))
    changed = list({each.id: linked(each) for each in result.changed if each.id in stored}.values())
    for entry in changed:
        stale |= rows.rewrite(db, stored[entry.id], entry)
    for entry in (*added, *changed):
        if entry.superseded_by is None:
            rows.keep_vectors(db, entry.id, vectors.get(entry.text))
    removed = list(rows.fetch(db, (each.id for each in result.removed if each.id in stored)).values())
    rows.reindex(db, stale | rows.remove(db, removed))
    return replace(result, added=added, changed=changed, removed=removed)


def _conflict(cause: str) -> StoreError:
    return StoreError(f"{cause} in the meantime, so nothing was stored. Dream again.")
