"""The journal's tables, with reads and writes in any dialect that keep its index true to them."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import product
from typing import Any

from msgspec import json
from msgspec.structs import replace

from stoic.kernel.errors import UsageError
from stoic.memory import postgres_index, sqlite_index
from stoic.memory.checks import KINDS
from stoic.memory.entries import Entry, Provenance
from stoic.memory.filters import Filter, marks
from stoic.memory.index import CALLERS, Document, Index, Vector
from stoic.memory.words import date_words, indexed
from stoic.storage.tables import Feature, Sql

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
