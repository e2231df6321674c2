"""The journal's tables, with reads and writes in any dialect that keep its index true to them."""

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
from stoic.memory.index import CALLERS, Document, Filter, Index, Vector, date_words, indexed, marks
from stoic.storage import SessionInfo, Store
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
_PAGE = 500
_NEIGHBOUR_CHARACTERS = 1000


class Rows:
    """One agent's. Whoever writes calls `reindex` with the ids that the writes gave, before committing."""

    def __init__(self, agent: str, index: Index) -> None:
        self._agent, self._index = agent, index

    def fetch(self, db: Sql, ids: Iterable[int]) -> dict[int, Entry]:
        wanted = list(ids)
        found: dict[int, Entry] = {}
        for start in range(0, len(wanted), _PAGE):
            page = wanted[start : start + _PAGE]
            query = f"SELECT agent, id, {', '.join(_COLUMNS)} FROM memories WHERE id IN ({marks(page)})"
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

    def insert(self, db: Sql, entry: Entry) -> int:
        query = (
            f"INSERT INTO memories (agent, {', '.join(_COLUMNS)}) VALUES (?, {marks(_COLUMNS)}) RETURNING id"
        )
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

    def reindex(self, db: Sql, ids: set[int]) -> None:
        """Bring the index up to date for these entries, and for those that are now beside them."""
        live = {each: entry for each, entry in self.fetch(db, ids).items() if entry.superseded_by is None}
        self._index.drop(db, sorted(ids - live.keys()))
        around = {each: self._neighbours(db, entry) for each, entry in live.items()}
        beside = self.fetch(db, {each for others in around.values() for each in others} - ids)
        around |= {each: self._neighbours(db, entry) for each, entry in beside.items()}
        documents = [
            Document(each, indexed(entry.text), indexed("\n".join(around[each].values())), _date(entry))
            for each, entry in sorted((live | beside).items())
        ]
        self._index.put(db, documents)

    def set_vector(self, db: Sql, entry: int, vector: Vector) -> None:
        db.execute("DELETE FROM memory_vectors WHERE entry = ? AND space = ?", (entry, vector.space))
        query = "INSERT INTO memory_vectors (entry, agent, space, vector) VALUES (?, ?, ?, ?)"
        db.execute(query, (entry, self._agent, *vector))

    def drop_callers_vector(self, db: Sql, entry: int) -> None:
        db.execute("DELETE FROM memory_vectors WHERE entry = ? AND space LIKE ?", (entry, f"{CALLERS}%"))

    def check_embedder(self, db: Sql, space: str, *, claim: bool = False) -> None:
        if claim:
            db.execute(
                "INSERT INTO memory_embedders VALUES (?, ?) ON CONFLICT DO NOTHING", (self._agent, space)
            )
        row = db.execute("SELECT space FROM memory_embedders WHERE agent = ?", (self._agent,)).fetchone()
        if row and row[0] != space:
            raise UsageError(
                f"The vectors in the journal of {self._agent!r} were made by the embedder {row[0]}, not by "
                f"{space}. Use that one, or run `stoic memory reembed` or `await journal.reembed()`."
            )

    def _neighbours(self, db: Sql, entry: Entry) -> dict[int, str]:
        """The entries before and after it in its thread, of exactly its sender and project."""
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


def _date(entry: Entry) -> str:
    return date_words(entry.at.timestamp())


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


_LONGEST_RESULT = 2000


async def read_record(store: Store, info: SessionInfo, start: int) -> SessionRecord | None:
    """The events after the first `start`, or None if there are none."""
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


def apply_dream(
    db: Sql,
    rows: Rows,
    scope: Scope,
    result: DreamResult,
    existing: Sequence[Entry],
    vectors: Mapping[str, Vector],
) -> DreamResult:
    """`vectors` are those of the new texts."""
    touched = {each.id for each in (*result.changed, *result.removed)}
    successors = {each.superseded_by for each in (*result.added, *result.changed) if each.superseded_by}
    stored = rows.fetch(db, touched | successors)
    for seen in existing:
        if seen.id in touched and stored.get(seen.id) != replace(seen, score=0, distance=None):
            raise overtaken(f"Memory {seen.id} was changed or deleted")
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
        raise overtaken(f"Memory {missing} was deleted")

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
        if entry.superseded_by is None and (vector := vectors.get(entry.text)):
            rows.check_embedder(db, vector.space, claim=True)
            rows.set_vector(db, entry.id, vector)
    removed = list(rows.fetch(db, (each.id for each in result.removed if each.id in stored)).values())
    rows.reindex(db, stale | rows.remove(db, removed))
    return replace(result, added=added, changed=changed, removed=removed)
