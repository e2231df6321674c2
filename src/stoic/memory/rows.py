"""The journal's tables, and the reads and writes on them in the SQL of any dialect."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from itertools import groupby, product
from typing import Any

from msgspec import json
from msgspec.structs import replace

from stoic.kernel.errors import UsageError
from stoic.memory import postgres_index, word_index
from stoic.memory.entries import KINDS, Entry, Provenance
from stoic.memory.index import CALLERS, Filter, Vector
from stoic.memory.word_index import WordIndex
from stoic.storage.store import parted
from stoic.storage.tables import Feature, Sql, pages, placeholders


def index_all(db: Sql, progress: Callable[[int, int], object] = lambda done, total: None) -> None:
    """Index every agent's entries, in tables that were filled without `Rows`."""
    listed = db.execute("SELECT agent, id FROM memories ORDER BY agent, id").fetchall()
    done = 0
    for agent, own in groupby(listed, key=lambda row: row[0]):
        for page in pages([id for _, id in own]):
            Rows(agent).reindex(db, set(page))
            progress(done := done + len(page), len(listed))


def trim_senders(db: Sql) -> None:
    """Trim the names that the first release stored. A blank one stays, or its entries would be everyone's."""
    for table in ("memories", "dream_cursors"):
        for (name,) in db.execute(f"SELECT DISTINCT sender FROM {table}").fetchall():
            if name and name.strip() not in (name, ""):
                db.execute(f"UPDATE {table} SET sender = ? WHERE sender = ?", (name.strip(), name))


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
        {"sqlite": "", "postgresql": postgres_index.MIGRATION},
        (
            # The first release kept the words in each database's own way.
            """DROP TABLE IF EXISTS memory_words;
            DROP TABLE IF EXISTS memory_lengths;
            ALTER TABLE memories ADD author TEXT NOT NULL DEFAULT '';
            CREATE TABLE memory_signs (
                vector {key} REFERENCES memory_vectors ON DELETE CASCADE, signs {bytes} NOT NULL
            )""",
            {"sqlite": "", "postgresql": "DROP TEXT SEARCH DICTIONARY IF EXISTS memory_stems"},
            trim_senders,
            word_index.TABLES,
            index_all,
        ),
    ],
)

_COLUMNS = (
    *("kind", "sender", "project", "session", "thread", "author", "superseded_by", "at", "importance"),
    *("tags", "provenance", "quote", "text"),
)
_NAMES = ", ".join(_COLUMNS)
_LIVE = "FROM memories AS m WHERE agent = ? AND superseded_by IS NULL"
_NEXT = (
    f"(SELECT id {_LIVE} AND thread = ? AND sender = ? AND project = ? "
    "AND {0} ORDER BY at {1}, id {1} LIMIT 1)"
)
# Entries often share one time, and no index is asked to seek on both columns at once.
_NEIGHBOURS = "SELECT " + ", ".join(
    f"coalesce({_NEXT.format(f'at = ? AND id {side} ?', order)}, {_NEXT.format(f'at {side} ?', order)})"
    for side, order in (("<", "DESC"), (">", "ASC"))
)


class Rows:
    """This reads and writes one agent's entries, within a transaction that the caller has opened.

    `insert`, `rewrite` and `remove` return the ids to pass to `reindex` before the transaction ends.
    """

    def __init__(self, agent: str) -> None:
        self._agent, self.words = agent, WordIndex(agent)

    def get(self, db: Sql, entry_id: int) -> Entry | None:
        if not isinstance(entry_id, int):
            raise UsageError(f"An entry's id is a whole number, not {entry_id!r}.")
        return self.fetch(db, [entry_id]).get(entry_id) if 0 < entry_id < 2**63 else None

    def fetch(self, db: Sql, ids: Iterable[int]) -> dict[int, Entry]:
        found: dict[int, Entry] = {}
        for page in pages(list(ids)):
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
        stale = {old.id, *filter(None, self._neighbours(db, old))}
        settings = ", ".join(f"{column} = ?" for column in _COLUMNS)
        db.execute(f"UPDATE memories SET {settings} WHERE id = ?", (*_values(new), old.id))
        db.execute("DELETE FROM memory_tags WHERE entry = ?", (old.id,))
        db.executemany("INSERT INTO memory_tags VALUES (?, ?)", [(old.id, tag) for tag in new.tags])
        if new.text != old.text or new.superseded_by is not None:
            query = "DELETE FROM memory_vectors WHERE entry = ? AND space NOT LIKE ?"
            db.execute(query, (old.id, f"{CALLERS}%"))
        return stale

    def remove(self, db: Sql, entries: Sequence[Entry]) -> set[int]:
        stale = {each for entry in entries for each in (entry.id, *self._neighbours(db, entry)) if each}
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
        return len(entries)

    def reindex(self, db: Sql, ids: set[int]) -> None:
        """Bring the index up to date for these entries, and for those that are now beside them."""
        live = {each: entry for each, entry in self.fetch(db, ids).items() if entry.superseded_by is None}
        self.words.drop(db, sorted(ids - live.keys()))
        self.words.put(db, list(live.values()))
        around = {each: self._neighbours(db, entry) for each, entry in live.items() if entry.thread}
        beside = self.fetch(db, {each for pair in around.values() for each in pair if each} - ids)
        self.words.link(db, around | {each: self._neighbours(db, entry) for each, entry in beside.items()})

    def keep_vectors(self, db: Sql, entry: int, embedded: Vector | None, own: Vector | None = None) -> None:
        """Store the embedder's vector and the caller's. The first embedder to write becomes the agent's."""
        if embedded:
            claim = "INSERT INTO memory_embedders VALUES (?, ?) ON CONFLICT DO NOTHING"
            db.execute(claim, (self._agent, embedded.space))
            self.check_embedder(db, embedded.space)
        for vector in filter(None, (embedded, own)):
            self._set_vector(db, entry, vector)

    def vectors(self, db: Sql, ids: Sequence[int], space: str) -> dict[int, bytes]:
        """Return the vectors that these entries have in a space."""
        query = "SELECT entry, vector FROM memory_vectors WHERE space = ? AND entry IN ({})"
        found = (db.execute(query.format(placeholders(page)), (space, *page)) for page in pages(ids))
        return {entry: bytes(vector) for rows in found for entry, vector in rows}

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
        query = "INSERT INTO memory_vectors (entry, agent, space, vector) VALUES (?, ?, ?, ?) RETURNING key"
        ((key,),) = db.execute(query, (entry, self._agent, vector.space, vector.data)).fetchall()
        if vector.signs:
            db.execute("INSERT INTO memory_signs VALUES (?, ?)", (key, vector.signs))

    def _neighbours(self, db: Sql, entry: Entry) -> tuple[int | None, int | None]:
        """Return the ids before and after the entry in its thread, of exactly its sender and project."""
        if entry.thread is None:
            return None, None
        place = (self._agent, entry.thread, entry.sender or "", entry.project or "", entry.at.timestamp())
        earlier, later = db.execute(_NEIGHBOURS, (*place, entry.id, *place) * 2).fetchone()
        return earlier, later


def _values(entry: Entry) -> tuple[Any, ...]:
    names = (name or "" for name in (entry.sender, entry.project, entry.session, entry.thread, entry.author))
    lists = (json.encode(each).decode() for each in (entry.tags, entry.provenance))
    numbers = (entry.superseded_by, entry.at.timestamp(), entry.importance)
    return (entry.kind, *names, *numbers, *lists, entry.quote, entry.text)


def _entry(entry_id: int, *values: Any) -> Entry:
    row = dict(zip(_COLUMNS, values, strict=True))
    row |= {name: row[name] or None for name in ("sender", "project", "session", "thread", "author")}
    row["at"] = datetime.fromtimestamp(row["at"], UTC)
    row["tags"] = tuple(json.decode(row["tags"]))
    row["provenance"] = json.decode(row["provenance"], type=Provenance)
    return Entry(id=entry_id, **row)
