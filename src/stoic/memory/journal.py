"""An agent's memory, in a store like that of its log, and usually the same one."""

import asyncio
import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec.structs import replace

from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError
from stoic.memory import committing, cursors
from stoic.memory.checks import checked_count, checked_entry, checked_name
from stoic.memory.dream_store import DreamResult, SessionRecord
from stoic.memory.embedding import callers_vector
from stoic.memory.entries import Entry, Kind, Provenance, Scope
from stoic.memory.index import Index, Vector
from stoic.memory.postgres_index import PostgresIndex
from stoic.memory.reembedding import reembed
from stoic.memory.rows import JOURNAL
from stoic.memory.searching import Searches
from stoic.memory.sqlite_index import SQLiteIndex
from stoic.providers.remote import RemoteModel
from stoic.storage import SQLiteStore, Store, open_store
from stoic.storage.tables import Sql

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

T = TypeVar("T")

_BATCH = 250
_SETTABLE = {*Entry.__struct_fields__, "embedding"} - {"id", "score", "distance", "superseded_by"}


class Journal(Searches):
    """One agent's entries, searched by words and by meaning.

    journal = Journal("agent.db", "helper")
    await journal.add("Prefers chartreuse.", sender="u-17")
    entries = await journal.search("favourite colour", scope=Scope("helper", "u-17"))
    """

    def __init__(
        self,
        store: str | os.PathLike[str] | Store,
        agent: str,
        *,
        embedder: str | RemoteModel | Callable[[list[str]], Any] | None = "local",
        reranker: str | Callable[[str, list[str]], Any] | None = None,
    ) -> None:
        self.store = open_store(store)
        self._log = self.store
        self._tables = self.store._tables(JOURNAL)
        checked_name("agent", agent)
        index: Index = (
            SQLiteIndex(self._tables, self.store.path, agent)
            if isinstance(self.store, SQLiteStore)
            else PostgresIndex(self._tables, agent)
        )
        super().__init__(agent, index, embedder, reranker)

    def __repr__(self) -> str:
        return f"<Journal of {self.agent!r} in {self.store}>"

    async def add(
        self,
        text: str,
        *,
        kind: Kind = "note",
        at: datetime | float | None = None,
        thread: str | None = None,
        importance: float = 0.5,
        tags: Iterable[str] = (),
        sender: str | None = None,
        project: str | None = None,
        session: str | None = None,
        quote: str = "",
        provenance: Provenance | None = None,
        embedding: "ArrayLike | None" = None,
    ) -> int:
        """Give the new entry's id. A naive `at` is local time. `embedding` is kept beside the embedder's."""
        about = {"thread": thread, "sender": sender, "project": project, "session": session}
        what = {"text": text, "kind": kind, "at": at, "importance": importance, "tags": tags, "quote": quote}
        (new,) = await self.add_many([{**about, **what, "provenance": provenance, "embedding": embedding}])
        return new

    async def add_many(self, entries: Iterable[Entry | str | Mapping[str, Any]]) -> list[int]:
        """Each is an `Entry`, a text, or the arguments of `add`. All are checked before any is stored."""
        if isinstance(entries, str | Mapping) or not isinstance(entries, Iterable):
            raise UsageError("add_many takes a list of entries. For one, use add.")
        drafts = []
        for given in entries:
            drafts.append(_draft(given))
            if len(drafts) % _BATCH == 0:
                await asyncio.sleep(0)
        if any(own for _, own in drafts):
            await self._index.prepare_vectors()
        made = await self._vectors(entry.text for entry, _ in drafts)

        def store(db: Sql, batch: Sequence[tuple[Entry, Vector | None]]) -> list[int]:
            ids = [self._rows.insert(db, entry) for entry, _ in batch]
            for new, (entry, own) in zip(ids, batch, strict=True):
                self._keep_vectors(db, new, made.get(entry.text), own)
            self._rows.reindex(db, set(ids))
            return ids

        added: list[int] = []
        # In batches, so that running agents can write their logs in between.
        for start in range(0, len(drafts), _BATCH):
            added += await self._write(partial(store, batch=drafts[start : start + _BATCH]))
        return added

    async def get(self, entry_id: int) -> Entry | None:
        """The entry, even if it has been superseded."""
        return await self._tables.read(lambda db: self._one(db, entry_id))

    async def update(self, entry_id: int, **changes: Any) -> Entry:
        """Set any arguments of `add`, and give the new entry. `embedding=None` removes the caller's."""
        changed, own = _with(Entry(text="unchanged"), changes)
        fields = {name: getattr(changed, name) for name in changes.keys() - {"embedding"}}
        if own:
            await self._index.prepare_vectors()
        made = await self._vectors([changed.text] if "text" in changes else [])

        def change(db: Sql) -> Entry:
            if (old := self._one(db, entry_id)) is None:
                raise UsageError(f"The journal of {self.agent!r} has no entry {entry_id}.")
            new = replace(old, **fields)
            self._rows.reindex(db, self._rows.rewrite(db, old, new))
            if "embedding" in changes:
                self._rows.drop_callers_vector(db, old.id)
            self._keep_vectors(db, old.id, made.get(new.text) if new.superseded_by is None else None, own)
            return new

        return await self._write(change)

    async def delete(self, entry_id: int) -> bool:
        """Say whether there was such an entry."""

        def remove(db: Sql) -> bool:
            if entry := self._one(db, entry_id):
                self._rows.reindex(db, self._rows.remove(db, [entry]))
            return entry is not None

        return await self._write(remove)

    async def entries(
        self,
        scope: Scope | None = None,
        *,
        kinds: Iterable[str] | None = None,
        limit: int | None = None,
        superseded: bool = False,
        tags: Iterable[str] | None = None,
    ) -> list[Entry]:
        """Newest first. `superseded` includes those that have been replaced."""
        among = replace(self._filter({"scope": scope, "kinds": kinds, "tags": tags}), superseded=superseded)
        most = checked_count("limit", 2**62 if limit is None else limit)
        return await self._index.read(lambda db: self._rows.newest(db, among, most))

    async def reembed(self, progress: Callable[[int, int], object] | None = None) -> int:
        """Make every vector anew with this journal's embedder, calling `progress(done, total)`."""
        embedder = self._needed_embedder("re-embed")
        await self._index.prepare_vectors()
        return await reembed(self._tables, self._rows, self.agent, embedder, progress)

    async def forget(self, sender: str) -> int:
        """Erase the sender's entries, and shared ones that came from their sessions. Give how many went."""
        names = (self.agent, checked_name("sender", sender))

        def erase(db: Sql) -> int:
            theirs = db.execute(
                "SELECT id FROM memories WHERE agent = ? AND sender = ? UNION ALL "
                "SELECT id FROM memories WHERE agent = ? AND sender = '' AND session IN ("
                "SELECT id FROM sessions WHERE agent = ? AND sender = ? UNION "
                "SELECT session FROM dream_cursors WHERE agent = ? AND sender = ?)",
                (*names, self.agent, *names, *names),
            ).fetchall()
            entries = list(self._rows.fetch(db, (entry for (entry,) in theirs)).values())
            self._rows.reindex(db, self._rows.remove(db, entries))
            db.execute("DELETE FROM dream_cursors WHERE agent = ? AND sender = ?", names)
            self._index.scrub(db)
            return len(entries)

        return await self._write(erase)

    async def load_sessions(self, scope: Scope) -> list[SessionRecord]:
        """What no committed dream has read, oldest first. Running sessions wait for a later one."""
        unread = await cursors.unread(self._log, self._tables, self._scope(scope))
        if unread and self._embedder:  # Or a model would be paid for a dream that cannot be committed.
            await self._index.prepare_vectors()
        return unread

    async def load_memories(self, scope: Scope) -> list[Entry]:
        return await self.entries(scope)

    async def commit(self, scope: Scope, result: DreamResult, existing: Sequence[Entry]) -> DreamResult:
        """Store all of the result or none, and give it back with real ids."""
        scope = self._scope(scope)
        added, changed = list(map(checked_entry, result.added)), list(map(checked_entry, result.changed))
        result = replace(result, added=added, changed=changed)
        before = await self._index.read(lambda db: self._rows.fetch(db, [each.id for each in changed]))
        embedded = {(each.id, each.text) for each in before.values() if each.superseded_by is None}
        fresh = [*added, *(each for each in changed if (each.id, each.text) not in embedded)]
        made = await self._vectors(each.text for each in fresh if each.superseded_by is None)
        apart = None
        if self._log is not self.store:
            apart = {info.id: info for info in await self._log.sessions(agent=scope.agent)}

        def apply(db: Sql) -> DreamResult:
            cursors.advance(db, scope.agent, result.sessions, apart)
            return committing.apply(db, self._rows, scope, result, existing, made)

        return await self._write(apply)

    def _dreaming_of(self, log: Store) -> "Journal":
        """This journal, with the sessions of `log` as those to dream of."""
        if str(log) == str(self.store) != ":memory:":
            return self
        twin = copy(self)
        twin._log = log
        return twin

    async def _write(self, work: Callable[[Sql], T]) -> T:
        return await self._tables.write(work, lock=self.agent)

    async def _vectors(self, texts: Iterable[str]) -> dict[str, Vector]:
        if self._embedder is None:
            return {}
        distinct = list(dict.fromkeys(texts))
        return dict(zip(distinct, await self._embed(self._embedder, distinct), strict=True))

    def _keep_vectors(self, db: Sql, entry_id: int, made: Vector | None, own: Vector | None) -> None:
        if made:
            self._rows.check_embedder(db, made.space, claim=True)
        for vector in filter(None, (made, own)):
            self._rows.set_vector(db, entry_id, vector)

    def _one(self, db: Sql, entry_id: int) -> Entry | None:
        if not isinstance(entry_id, int):
            raise UsageError(f"An entry's id is a whole number, not {entry_id!r}.")
        return self._rows.fetch(db, [entry_id]).get(entry_id) if 0 < entry_id < 2**63 else None


def _draft(given: object) -> tuple[Entry, Vector | None]:
    if isinstance(given, Entry):
        # The id of a successor would mean another entry here.
        if given.superseded_by is not None:
            raise UsageError(f"Entry {given.id} is superseded. Leave it out, or store it with commit.")
        return checked_entry(given), None
    return _with(Entry(text=""), given if isinstance(given, Mapping) else {"text": given})


def _with(entry: Entry, arguments: Mapping[str, Any]) -> tuple[Entry, Vector | None]:
    for name in arguments.keys() - _SETTABLE:
        raise UsageError(unknown("field of an entry", str(name), _SETTABLE))
    fields = dict(arguments)
    embedding = fields.pop("embedding", None)
    for name, default in (("at", time.time()), ("provenance", Provenance()), ("tags", ())):
        if fields.get(name) is None:
            fields[name] = default
    return checked_entry(replace(entry, **fields)), None if embedding is None else callers_vector(embedding)
