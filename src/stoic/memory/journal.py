"""The journal, which keeps an agent's memories in a store and searches them.

It checks what callers give it, and leaves the SQL to `rows.py` and the searching to `engine.py`.
"""

import asyncio
import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from msgspec.structs import replace

from stoic._util.aio import resolved
from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError
from stoic.memory import ranking
from stoic.memory.dream_rows import advance_cursors, apply_dream, unread_sessions
from stoic.memory.engine import Engine, Search, checked_query
from stoic.memory.entries import (
    DreamResult,
    Entry,
    Kind,
    Provenance,
    Scope,
    SessionRecord,
    checked_count,
    checked_entry,
    checked_name,
    checked_person,
    checked_scope,
)
from stoic.memory.index import Filter, Filters, Vector, checked_filter
from stoic.memory.models import Embedder, Reranker, callers_vector
from stoic.providers.remote import RemoteModel
from stoic.storage import Store, open_store
from stoic.storage.scoped import ScopedStore, tenant_of, tenant_store, without_others
from stoic.storage.sql_store import is_sql
from stoic.storage.store import scrub, stored_name
from stoic.storage.tables import Sql

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Draft = tuple[Entry, Vector | None]
"""A draft is a checked entry that is not stored yet, with the vector that its caller gave."""

_BATCH = 250
_REEMBED_BATCH = 256
_TENANTS_KEPT = 256
"""The journals of this many tenants keep their vectors in memory."""
_SETTABLE = {*Entry.__struct_fields__, "embedding"} - {"id", "score", "distance", "why", "superseded_by"}


class Journal:
    """A journal holds one agent's memories, and searches them by words and by meaning.

    Example:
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
        opened = tenant_store(open_store(store))
        self.agent = checked_name("agent", agent)
        self._embedder = None if embedder is None else Embedder(embedder)
        self._keep_in(opened)
        self._reranker = None if reranker is None else Reranker(reranker)

    def __repr__(self) -> str:
        return f"<Journal of {self.agent!r} in {self.store}>"

    def for_tenant(self, tenant: str) -> "Journal":
        """Return the tenant's own journal, which shares this one's models and none of its entries."""
        if tenant == tenant_of(self.store):
            return self
        if (view := self._of_tenants.pop(tenant, None)) is None:
            view = copy(self)
            view._keep_in(ScopedStore(self.store, tenant))
        self._of_tenants[tenant] = view
        for unused in list(self._of_tenants)[:-_TENANTS_KEPT]:
            self._of_tenants.pop(unused, None)
        return view

    async def add(
        self,
        text: str,
        *,
        kind: Kind = "note",
        at: datetime | float | None = None,
        thread: str | None = None,
        author: str | None = None,
        importance: float = 0.5,
        tags: Iterable[str] = (),
        sender: str | None = None,
        project: str | None = None,
        session: str | None = None,
        quote: str = "",
        provenance: Provenance | None = None,
        embedding: "ArrayLike | None" = None,
    ) -> int:
        """Store an entry, and return its id.

        A naive `at` is local time. `embedding` is a vector of your own, which is kept beside the embedder's.
        """
        about = {"thread": thread, "author": author, "sender": sender, "project": project, "session": session}
        what = {"text": text, "kind": kind, "at": at, "importance": importance, "tags": tags, "quote": quote}
        (new,) = await self.add_many([{**about, **what, "provenance": provenance, "embedding": embedding}])
        return new

    async def add_many(self, entries: Iterable[Entry | str | Mapping[str, Any]]) -> list[int]:
        """Store entries, and return their ids. All are checked before any is stored.

        Each is an `Entry`, a text, or a dict of the arguments of `add`.
        """
        if isinstance(entries, str | Mapping) or not isinstance(entries, Iterable):
            raise UsageError("add_many takes a list of entries. For one, use add.")
        drafts = []
        for given in entries:
            drafts.append(_draft(given))
            if len(drafts) % _BATCH == 0:
                await asyncio.sleep(0)
        if any(own for _, own in drafts):
            await self._index.prepare_vectors()
        embedded = await self._engine.embed(entry.text for entry, _ in drafts)

        def store(db: Sql, batch: Sequence[Draft]) -> list[int]:
            ids = [self._rows.insert(db, entry) for entry, _ in batch]
            for new, (entry, own) in zip(ids, batch, strict=True):
                self._rows.keep_vectors(db, new, embedded.get(entry.text), own)
            self._rows.reindex(db, set(ids))
            return ids

        added: list[int] = []
        # In batches, so that running agents can write their logs in between.
        for start in range(0, len(drafts), _BATCH):
            added += await self._engine.write(partial(store, batch=drafts[start : start + _BATCH]))
        return added

    async def get(self, entry_id: int) -> Entry | None:
        """Return the entry with this id, even if it has been superseded, or None."""
        return await self._tables.read(lambda db: self._rows.get(db, entry_id))

    async def update(self, entry_id: int, **changes: Any) -> Entry:
        """Set any arguments of `add` on an entry, and return it. `embedding=None` removes your vector."""
        changed, own = _with_fields(Entry(text="unchanged"), changes)
        fields = {name: getattr(changed, name) for name in changes.keys() - {"embedding"}}
        if own:
            await self._index.prepare_vectors()
        embedded = await self._engine.embed([changed.text] if "text" in changes else [])

        def change(db: Sql) -> Entry:
            if (old := self._rows.get(db, entry_id)) is None:
                raise UsageError(f"The journal of {self.agent!r} has no entry {entry_id}.")
            new = replace(old, **fields)
            self._rows.reindex(db, self._rows.rewrite(db, old, new))
            if "embedding" in changes:
                self._rows.drop_callers_vector(db, old.id)
            self._rows.keep_vectors(db, old.id, None if new.superseded_by else embedded.get(new.text), own)
            return new

        return await self._engine.write(change)

    async def delete(self, entry_id: int) -> bool:
        """Delete an entry, and return whether there was one with this id."""

        def remove(db: Sql) -> bool:
            if entry := self._rows.get(db, entry_id):
                self._rows.reindex(db, self._rows.remove(db, [entry]))
            return entry is not None

        return await self._engine.write(remove)

    async def entries(
        self,
        scope: Scope | None = None,
        *,
        kinds: Iterable[str] | None = None,
        limit: int | None = None,
        superseded: bool = False,
        tags: Iterable[str] | None = None,
        sender: str | None = None,
        project: str | None = None,
    ) -> list[Entry]:
        """List entries, newest first. `superseded=True` includes those that have been replaced."""
        among = self._filter(
            {"scope": scope, "kinds": kinds, "tags": tags, "sender": sender, "project": project}
        )
        among = replace(among, superseded=superseded)
        most = checked_count("limit", 2**62 if limit is None else limit)
        return await self._index.read(lambda db: self._rows.newest(db, among, most))

    async def forget(self, sender: str) -> int:
        """Erase the sender's entries and the shared ones from their sessions, and return how many went."""
        sender = checked_person("sender", sender)
        listed = await without_others(self.store).sessions(agent=self.agent, sender=sender)
        erased = await self._engine.write(
            lambda db: self._rows.forget(db, sender, {info.id for info in listed})
        )
        self._index.scrub()
        if erased:
            await scrub(self.store)
        return erased

    async def search(
        self,
        query: str,
        *,
        top_k: int = 5,
        embedding: "ArrayLike | None" = None,
        decay: float = 0.1,
        half_life: timedelta = timedelta(days=30),
        importance_weight: float = 0.2,
        rerank: bool | None = None,
        max_distance: float | None = None,
        explain: bool = False,
        **filters: Unpack[Filters],
    ) -> list[Entry]:
        """Return the best matches by words, by meaning and, if it is given, by nearness to `embedding`.

        `decay` and `importance_weight` are the most that age and unimportance can take off a score, from 0
        to 1. `rerank` is on by default if the journal has a reranker. `max_distance` leaves out entries that
        have none of the query's words and are farther than that in meaning. `explain` fills each hit's `why`.
        """
        query, among = checked_query(query), self._filter(filters)
        top_k = checked_count("top_k", top_k)
        discount = ranking.Discount(decay, half_life, importance_weight)
        if rerank and not self._reranker:
            raise UsageError('This journal cannot re-rank. Make it with reranker="local".')
        if not (max_distance is None or (isinstance(max_distance, int | float) and 0 <= max_distance <= 2)):
            raise UsageError(f"max_distance is a cosine distance, from 0 to 2, not {max_distance!r}.")
        own = None if embedding is None else callers_vector(embedding)
        reranker = None if rerank is False else self._reranker
        entries = await self._engine.search(
            Search(query, among, top_k, discount, own, max_distance, reranker)
        )
        return entries if explain else [replace(each, why=None) for each in entries]

    async def search_meaning(self, query: str, *, top_k: int = 5, **filters: Unpack[Filters]) -> list[Entry]:
        """Return the entries nearest to the query by the journal's embedder, in ascending `distance`."""
        query, among = checked_query(query), self._filter(filters)
        await self._require_embedder("search by meaning")
        vectors = await self._engine.embed([query] if query else [])
        return await self._engine.by_distance(vectors[query], among, top_k) if vectors else []

    async def search_vector(
        self, embedding: "ArrayLike", *, top_k: int = 5, **filters: Unpack[Filters]
    ) -> list[Entry]:
        """Return the nearest entries that you gave a vector of this length, in ascending `distance`."""
        return await self._engine.by_distance(callers_vector(embedding), self._filter(filters), top_k)

    async def reembed(self, progress: Callable[[int, int], object] | None = None) -> int:
        """Make every vector anew with this journal's embedder, and return how many were made.

        It calls `progress(done, total)` as it goes. The old embedder stays usable until the last step.
        Tenants' journals share the embedder, so theirs follow, unless this one is a tenant's.
        """
        await self._require_embedder("re-embed")
        done = await self._reembed(progress, 0)
        if not isinstance(self.store, ScopedStore):
            for tenant in await self._tables.read(self._rows.tenants):
                done = await self.for_tenant(tenant)._reembed(progress, done)
        return done

    async def _reembed(self, progress: Callable[[int, int], object] | None, done: int) -> int:
        embedder = await self._require_embedder("re-embed")
        await self._index.prepare_vectors()
        space = ""
        waiting = await self._tables.read(self._rows.live_ids)
        while True:
            total = done + len(waiting)
            for start in range(0, len(waiting), _REEMBED_BATCH):
                ids = waiting[start : start + _REEMBED_BATCH]
                entries = list((await self._tables.read(partial(self._rows.fetch, ids=ids))).values())
                if vectors := await embedder.embed([each.text for each in entries]):
                    space = vectors[0].space
                    await self._engine.write(
                        partial(self._rows.stage_vectors, entries=entries, vectors=vectors)
                    )
                done += len(ids)
                if progress:
                    await resolved(progress(done, total))
            if not (waiting := await self._engine.write(partial(self._rows.switch_embedder, space=space))):
                return done

    async def load_sessions(self, scope: Scope) -> list[SessionRecord]:
        """Return what no committed dream has read, oldest first. Running sessions wait for a later dream."""
        records = await unread_sessions(self._log, self._tables, checked_scope(self.agent, scope))
        if records and await self._engine.embedder():  # Or a dream would be paid for, and not committed.
            await self._index.prepare_vectors()
        return records

    async def load_memories(self, scope: Scope) -> list[Entry]:
        """Return the entries that the scope covers, but for superseded ones."""
        return await self.entries(scope)

    async def commit(self, scope: Scope, result: DreamResult, existing: Sequence[Entry]) -> DreamResult:
        """Store all of a dream's result or none of it, and return it with real ids."""
        scope = checked_scope(self.agent, scope)
        added, changed = list(map(checked_entry, result.added)), list(map(checked_entry, result.changed))
        result = replace(result, added=added, changed=changed)
        before = await self._index.read(lambda db: self._rows.fetch(db, [each.id for each in changed]))
        has_vector = {(each.id, each.text) for each in before.values() if each.superseded_by is None}
        fresh = [*added, *(each for each in changed if (each.id, each.text) not in has_vector)]
        embedded = await self._engine.embed(each.text for each in fresh if each.superseded_by is None)
        elsewhere = None
        if self._log is not self.store or not is_sql(self.store):
            elsewhere = {
                info.id: info for info in await without_others(self._log).sessions(agent=scope.agent)
            }

        def store(db: Sql) -> DreamResult:
            advance_cursors(db, self._owner, result.sessions, elsewhere)
            return apply_dream(db, self._rows, scope, result, existing, embedded)

        return await self._engine.write(store)

    def _keep_in(self, store: Store) -> None:
        self.store = self._log = store
        self._owner = stored_name(store, self.agent)
        self._engine = engine = Engine(store, self._owner, self._embedder)
        self._tables, self._index, self._rows = engine.tables, engine.index, engine.rows
        self._of_tenants: dict[str, Journal] = {}

    def _filter(self, given: Filters) -> Filter:
        return replace(checked_filter(self.agent, given), agent=self._owner)

    async def _require_embedder(self, purpose: str) -> Embedder:
        if (embedder := await self._engine.embedder()) is None:
            raise UsageError(f'A journal needs an embedder to {purpose}. Make it with embedder="local".')
        return embedder


def with_sessions_from(journal: Journal, log: Store) -> Journal:
    """Return a view of the journal whose dreams read the sessions of `log`, which may be another store."""
    if str(log) == str(journal.store) != ":memory:":
        return journal
    view = copy(journal)
    view._log = tenant_store(log, tenant_of(journal.store))
    return view


def _draft(given: object) -> Draft:
    if isinstance(given, Entry):
        # The id of a successor would mean another entry here.
        if given.superseded_by is not None:
            raise UsageError(f"Entry {given.id} is superseded. Leave it out, or store it with commit.")
        return checked_entry(given), None
    return _with_fields(Entry(text=""), given if isinstance(given, Mapping) else {"text": given})


def _with_fields(entry: Entry, arguments: Mapping[str, Any]) -> Draft:
    for name in arguments.keys() - _SETTABLE:
        raise UsageError(unknown("field of an entry", str(name), _SETTABLE))
    fields = dict(arguments)
    embedding = fields.pop("embedding", None)
    for name, default in (("at", time.time()), ("provenance", Provenance()), ("tags", ())):
        if fields.get(name) is None:
            fields[name] = default
    return checked_entry(replace(entry, **fields)), None if embedding is None else callers_vector(embedding)
