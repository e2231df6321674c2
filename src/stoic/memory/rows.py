"""The journal's tables, and the reads and writes on them in the SQL of any dialect.

`Rows` keeps the entries, their vectors and their index in step. The functions after it store a dream, and
keep a cursor for each session that says how far dreams have read it.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from itertools import product
from typing import Any

from msgspec import json
from msgspec.structs import replace

from stoic.kernel import events as ev
from stoic.kernel.errors import StoreError, UsageError
from stoic.kernel.messages import Message, text_of
from stoic.memory import postgres_index, sqlite_index
from stoic.memory.entries import KINDS, DreamResult, Entry, Provenance, Scope, SessionRecord
from stoic.memory.index import (
    CALLERS,
    Filter,
    Index,
    IndexedText,
    Vector,
    date_words,
    indexable,
    placeholders,
)
from stoic.storage import SessionInfo, Store
from stoic.storage.scoped import without_others
from stoic.storage.store import joined, parted, stored_name
from stoic.storage.tables import Feature, Sql, Tables

JOURNAL = Feature(
    "a journal",
    [
        """CREATE TABLE memories (
            id {serial}, agent TEXT NOT NULL, kind TEXT NOT NULL, sender TEXT NOT NULL, project TEXT NOT NULL,
            session TEXT NOT NULL, thread TEXT NOT NULL, superseded_by BIGINT, at {real} NOT NULL,
            importance {real} NOT NULL, tags TEXT NOT NULL, provenance TEXT NOT NULL, quote TEXT NOT NULL,
            text TEXT NOT NULL
        );
        CREATE INDEX memories_by_kind ON memories (agent, kind, at, id);
        CREATE INDEX memories_by_sender ON memories (agent, sender, kind, at, id);
        CREATE INDEX memories_by_thread ON memories (agent, thread, sender, project, at, id)
            WHERE superseded_by IS NULL;
        CREATE TABLE memory_tags (
            entry BIGINT NOT NULL REFERENCES memories ON DELETE CASCADE, tag TEXT NOT NULL,
            PRIMARY KEY (entry, tag)
        );
        CREATE INDEX memory_tags_by_tag ON memory_tags (tag, entry);
        CREATE TABLE memory_vectors (
            key {serial}, entry BIGINT NOT NULL REFERENCES memories ON DELETE CASCADE, agent TEXT NOT NULL,
            space TEXT NOT NULL, vector {bytes} NOT NULL, UNIQUE (entry, space)
        );
        CREATE INDEX memory_vectors_by_space ON memory_vectors (agent, space, key);
        CREATE TABLE memory_embedders (agent TEXT PRIMARY KEY, space TEXT NOT NULL);
        CREATE TABLE dream_cursors (
            agent TEXT NOT NULL, session TEXT NOT NULL, sender TEXT, created {real} NOT NULL,
            position BIGINT NOT NULL, at {real} NOT NULL, PRIMARY KEY (agent, session)
        )""",
        {"sqlite": sqlite_index.MIGRATION, "postgresql": postgres_index.MIGRATION},
    ],
)

_COLUMNS = (
    *("kind", "sender", "project", "session", "thread", "superseded_by", "at", "importance"),
    *("tags", "provenance", "quote", "text"),
)
_NAMES = ", ".join(_COLUMNS)
_LIVE = "FROM memories AS m WHERE agent = ? AND superseded_by IS NULL"
_PAGE = 500
_NEIGHBOUR_CHARACTERS = 1000
_SAME_TIME = 0.0005  # The log counts milliseconds.
_LONGEST_RESULT = 2000


class Rows:
    """This reads and writes one agent's entries, within a transaction that the caller has opened.

    `insert`, `rewrite` and `remove` return the ids to pass to `reindex` before the transaction ends.
    """

    def __init__(self, agent: str, index: Index) -> None:
        self._agent, self._index = agent, index

    def get(self, db: Sql, entry_id: int) -> Entry | None:
        if not isinstance(entry_id, int):
            raise UsageError(f"An entry's id is a whole number, not {entry_id!r}.")
        return self.fetch(db, [entry_id]).get(entry_id) if 0 < entry_id < 2**63 else None

    def fetch(self, db: Sql, ids: Iterable[int]) -> dict[int, Entry]:
        wanted = list(ids)
        found: dict[int, Entry] = {}
        for start in range(0, len(wanted), _PAGE):
            page = wanted[start : start + _PAGE]
            query = f"SELECT agent, id, {_NAMES} FROM memories WHERE id IN ({placeholders(page)})"
            found |= {row[1]: _entry(*row[1:]) for row in db.execute(query, page) if row[0] == self._agent}
        return found

    def newest(self, db: Sql, among: Filter, limit: int) -> list[Entry]:
        # A query for each sender and kind walks an index in order, and stops at the limit.
        found: list[tuple[float, int]] = []
        senders = [[each] for each in among.senders] if among.senders else [None]
        for sender, kind in product(senders, KINDS if among.kinds is None else among.kinds):
            condition, values = replace(among, senders=sender, kinds=[kind]).sql()
            query = f"SELECT at, id FROM memories AS m WHERE {condition} ORDER BY at DESC, id DESC LIMIT ?"
            found += db.execute(query, (*values, limit))
        ids = [each for _, each in sorted(found, reverse=True)[:limit]]
        entries = self.fetch(db, ids)
        return [entries[each] for each in ids if each in entries]

    def live_ids(self, db: Sql) -> list[int]:
        return [entry for (entry,) in db.execute(f"SELECT id {_LIVE} ORDER BY id", (self._agent,))]

    def insert(self, db: Sql, entry: Entry) -> int:
        query = f"INSERT INTO memories (agent, {_NAMES}) VALUES (?, {placeholders(_COLUMNS)}) RETURNING id"
        ((new,),) = db.execute(query, (self._agent, *_values(entry))).fetchall()
        db.executemany("INSERT INTO memory_tags VALUES (?, ?)", [(new, tag) for tag in entry.tags])
        return int(new)

    def rewrite(self, db: Sql, old: Entry, new: Entry) -> set[int]:
        stale = {old.id, *self._neighbours(db, old)}
        settings = ", ".join(f"{column} = ?" for column in _COLUMNS)
        db.execute(f"UPDATE memories SET {settings} WHERE id = ?", (*_values(new), old.id))
        db.execute("DELETE FROM memory_tags WHERE entry = ?", (old.id,))
        db.executemany("INSERT INTO memory_tags VALUES (?, ?)", [(old.id, tag) for tag in new.tags])
        if new.text != old.text or new.superseded_by is not None:
            query = "DELETE FROM memory_vectors WHERE entry = ? AND space NOT LIKE ?"
            db.execute(query, (old.id, f"{CALLERS}%"))
        return stale

    def remove(self, db: Sql, entries: Sequence[Entry]) -> set[int]:
        stale = {each for entry in entries for each in (entry.id, *self._neighbours(db, entry))}
        db.executemany("DELETE FROM memories WHERE id = ?", [(entry.id,) for entry in entries])
        return stale

    def forget(self, db: Sql, sender: str, sessions: set[str]) -> int:
        """Erase all that came from the sender or their sessions, in the index too, and count the entries."""
        names = (self._agent, sender)
        dreamt = db.execute("SELECT session FROM dream_cursors WHERE agent = ? AND sender = ?", names)
        sessions = sessions | {session for (session,) in dreamt}
        query = "SELECT id, sender, session FROM memories WHERE agent = ? AND sender IN (?, '')"
        theirs = [id for id, whose, session in db.execute(query, names) if whose or session in sessions]
        entries = list(self.fetch(db, theirs).values())
        self.reindex(db, self.remove(db, entries))
        db.execute("DELETE FROM dream_cursors WHERE agent = ? AND sender = ?", names)
        self._index.scrub(db)
        return len(entries)

    def reindex(self, db: Sql, ids: set[int]) -> None:
        """Bring the index up to date for these entries, and for those that are now beside them."""
        live = {each: entry for each, entry in self.fetch(db, ids).items() if entry.superseded_by is None}
        self._index.drop(db, sorted(ids - live.keys()))
        around = {each: self._neighbours(db, entry) for each, entry in live.items()}
        beside = self.fetch(db, {each for others in around.values() for each in others} - ids)
        around |= {each: self._neighbours(db, entry) for each, entry in beside.items()}
        texts = []
        for each, entry in sorted((live | beside).items()):
            neighbours, date = "\n".join(around[each].values()), date_words(entry.at.timestamp())
            texts.append(IndexedText(each, indexable(entry.text), indexable(neighbours), date))
        self._index.put(db, texts)

    def keep_vectors(self, db: Sql, entry: int, embedded: Vector | None, own: Vector | None = None) -> None:
        """Store the embedder's vector and the caller's. The first embedder to write becomes the agent's."""
        if embedded:
            claim = "INSERT INTO memory_embedders VALUES (?, ?) ON CONFLICT DO NOTHING"
            db.execute(claim, (self._agent, embedded.space))
            self.check_embedder(db, embedded.space)
        for vector in filter(None, (embedded, own)):
            self._set_vector(db, entry, vector)

    def drop_callers_vector(self, db: Sql, entry: int) -> None:
        db.execute("DELETE FROM memory_vectors WHERE entry = ? AND space LIKE ?", (entry, f"{CALLERS}%"))

    def check_embedder(self, db: Sql, space: str) -> None:
        """Raise a `UsageError` if the agent's vectors were made by another embedder."""
        row = db.execute("SELECT space FROM memory_embedders WHERE agent = ?", (self._agent,)).fetchone()
        if row and row[0] != space:
            raise UsageError(
                f"The vectors in the journal of {parted(self._agent)[1]!r} were made by the embedder "
                f"{row[0]}, not by {space}. Use that one, or run `stoic memory reembed` or "
                "`await journal.reembed()`."
            )

    def stage_vectors(self, db: Sql, entries: Sequence[Entry], vectors: Sequence[Vector]) -> None:
        """Store a new embedder's vectors beside the old ones, but not for entries that have changed since."""
        stored = self.fetch(db, (each.id for each in entries))
        for entry, vector in zip(entries, vectors, strict=True):
            if (now := stored.get(entry.id)) and now.text == entry.text and now.superseded_by is None:
                self._set_vector(db, entry.id, vector)

    def tenants(self, db: Sql) -> list[str]:
        """Name the tenants that have entries or an embedder for this agent."""
        owners = db.execute("SELECT agent FROM memories UNION SELECT agent FROM memory_embedders").fetchall()
        parts = (parted(owner) for (owner,) in owners)
        return sorted(tenant for tenant, agent in parts if tenant and agent == self._agent)

    def switch_embedder(self, db: Sql, space: str) -> list[int]:
        """Make the staged vectors the only ones, or else return the entries that still lack one."""
        lacking = "NOT EXISTS (SELECT 1 FROM memory_vectors WHERE entry = m.id AND space = ?)"
        if left := db.execute(f"SELECT id {_LIVE} AND {lacking}", (self._agent, space)).fetchall():
            return [entry for (entry,) in left]
        query = "DELETE FROM memory_vectors WHERE agent = ? AND space <> ? AND space NOT LIKE ?"
        db.execute(query, (self._agent, space, f"{CALLERS}%"))
        db.execute("DELETE FROM memory_embedders WHERE agent = ?", (self._agent,))
        if space:
            db.execute("INSERT INTO memory_embedders VALUES (?, ?)", (self._agent, space))
        return []

    def _set_vector(self, db: Sql, entry: int, vector: Vector) -> None:
        db.execute("DELETE FROM memory_vectors WHERE entry = ? AND space = ?", (entry, vector.space))
        query = "INSERT INTO memory_vectors (entry, agent, space, vector) VALUES (?, ?, ?, ?)"
        db.execute(query, (entry, self._agent, *vector))

    def _neighbours(self, db: Sql, entry: Entry) -> dict[int, str]:
        """Return the texts before and after the entry in its thread, of exactly its sender and project."""
        if entry.thread is None:
            return {}
        place = (entry.thread, entry.sender or "", entry.project or "", entry.at.timestamp(), entry.id)
        found = {}
        for side, order in (("<", "DESC"), (">", "ASC")):
            # Entries often share one time, and no index is asked to seek on both columns at once.
            for test, values in ((f"at = ? AND id {side} ?", place), (f"at {side} ?", place[:-1])):
                row = db.execute(
                    "SELECT id, text FROM memories WHERE agent = ? "
                    f"AND thread = ? AND sender = ? AND project = ? AND superseded_by IS NULL AND {test} "
                    f"ORDER BY at {order}, id {order} LIMIT 1",
                    (self._agent, *values),
                ).fetchone()
                if row:
                    found[row[0]] = row[1][:_NEIGHBOUR_CHARACTERS]  # SQLite's substr stops at a NUL.
                    break
        return found


def _values(entry: Entry) -> tuple[Any, ...]:
    names = (name or "" for name in (entry.sender, entry.project, entry.session, entry.thread))
    lists = (json.encode(each).decode() for each in (entry.tags, entry.provenance))
    numbers = (entry.superseded_by, entry.at.timestamp(), entry.importance)
    return (entry.kind, *names, *numbers, *lists, entry.quote, entry.text)


def _entry(entry_id: int, *values: Any) -> Entry:
    row = dict(zip(_COLUMNS, values, strict=True))
    row |= {name: row[name] or None for name in ("sender", "project", "session", "thread")}
    row["at"] = datetime.fromtimestamp(row["at"], UTC)
    row["tags"] = tuple(json.decode(row["tags"]))
    row["provenance"] = json.decode(row["provenance"], type=Provenance)
    return Entry(id=entry_id, **row)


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
        if info.status == "running" or not scope.covers(
            Entry(text="", sender=info.sender, project=info.project)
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
        if seen.id in touched and stored.get(seen.id) != replace(seen, score=0, distance=None):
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
