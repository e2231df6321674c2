"""An agent's memory, in a store like that of its log, and usually the same one."""

import asyncio
import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar, Unpack

from msgspec.structs import replace

from stoic._util.aio import resolved
from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import encodable
from stoic.memory import ranking
from stoic.memory.entries import (
    DreamResult,
    Entry,
    Kind,
    Provenance,
    Scope,
    SessionRecord,
    checked_count,
    checked_entry,
    checked_kinds,
    checked_name,
    checked_share,
    checked_tags,
    checked_time,
)
from stoic.memory.index import CALLERS, Filter, Index, Match, Vector, attempts, covered_by
from stoic.memory.models import Embedder, Reranker, callers_vector
from stoic.memory.postgres_index import PostgresIndex
from stoic.memory.rows import JOURNAL, Rows, advance, apply_dream, unread
from stoic.memory.sqlite_index import SQLiteIndex
from stoic.providers.remote import RemoteModel
from stoic.storage import SQLiteStore, Store, open_store
from stoic.storage.tables import Sql, Tables

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_LONGEST_QUERY = 2000


class Filters(TypedDict, total=False):
    scope: Scope | None
    kinds: Iterable[str] | None
    tags: Iterable[str] | None
    """An entry must have them all."""
    since: datetime | float | None
    until: datetime | float | None
    without_session: str | None


class Searches:
    def __init__(self, agent: str, index: Index, embedder: object, reranker: object) -> None:
        self.agent = agent
        self._index, self._rows = index, Rows(agent, index)
        self._embedder = None if embedder is None else Embedder(embedder)
        self._reranker = None if reranker is None else Reranker(reranker)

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
        **filters: Unpack[Filters],
    ) -> list[Entry]:
        """The best matches by words and by meaning, and by nearness to `embedding` if it is given.

        `decay` and `importance_weight` are the most that age and unimportance can take off a score, from 0
        to 1. `rerank` is on by default if the journal has a reranker.
        """
        query, among, top_k = _query(query), self._filter(filters), checked_count("top_k", top_k)
        if not (isinstance(half_life, timedelta) and half_life > timedelta(0)):
            raise UsageError(
                f"half_life is a time above zero, such as timedelta(days=30), not {half_life!r}."
            )
        if rerank and not self._reranker:
            raise UsageError('This journal cannot re-rank. Make it with reranker="local".')
        weights = ranking.Weights(
            checked_share("decay", decay),
            half_life.total_seconds(),
            checked_share("importance_weight", importance_weight),
        )
        own = None if embedding is None else callers_vector(embedding)
        if not (top_k and (query or own)):
            return []
        pool = max(top_k, ranking.POOL)

        def by_words(db: Sql) -> list[Match]:
            found = (self._index.match(db, terms, among, pool) for terms in attempts(query))
            return next(filter(None, found), [])

        async def by_vectors() -> list[dict[int, float]]:
            vectors = await self._embed(self._embedder, [query]) if self._embedder and query else []
            return [await self._nearest(each, among, pool) for each in (*vectors, own) if each]

        matches, cosines = await asyncio.gather(self._index.read(by_words), by_vectors())
        scores = ranking.fuse(matches, [each for each in cosines if each], pool)
        entries = ranking.weigh(await self._fetch(scores, among), scores, weights)
        if self._reranker and rerank is not False and query and entries[1:]:
            entries = await self._reranker.rerank(query, entries[: max(top_k, ranking.RERANKED)])
        return entries[:top_k]

    async def search_meaning(self, query: str, *, top_k: int = 5, **filters: Unpack[Filters]) -> list[Entry]:
        """The entries nearest to the query by the journal's embedder, in ascending `distance`."""
        query, among = _query(query), self._filter(filters)
        vectors = await self._embed(self._needed_embedder("search by meaning"), [query] if query else [])
        return await self._by_distance(vectors[0], among, top_k) if vectors else []

    async def search_vector(
        self, embedding: "ArrayLike", *, top_k: int = 5, **filters: Unpack[Filters]
    ) -> list[Entry]:
        """The entries that were given a vector of this length, in ascending `distance`."""
        return await self._by_distance(callers_vector(embedding), self._filter(filters), top_k)

    async def _by_distance(self, vector: Vector, among: Filter, top_k: int) -> list[Entry]:
        cosines = await self._nearest(vector, among, checked_count("top_k", top_k))
        entries = await self._fetch(cosines, among)
        return [replace(e, score=cosines[e.id], distance=max(1 - cosines[e.id], 0.0)) for e in entries]

    async def _nearest(self, vector: Vector, among: Filter, count: int) -> dict[int, float]:
        def find(db: Sql) -> dict[int, float]:
            if not vector.space.startswith(CALLERS):
                self._rows.check_embedder(db, vector.space)
            return self._index.nearest(db, vector, among, count) if any(vector.data) else {}

        await self._index.prepare_vectors()
        return await self._index.read(find)

    async def _embed(self, embedder: Embedder, texts: list[str]) -> list[Vector]:
        if texts:  # First, so that nobody pays for vectors that the database cannot use.
            await self._index.prepare_vectors()
        return await embedder.embed(texts)

    async def _fetch(self, ids: Iterable[int], among: Filter) -> list[Entry]:
        found = await self._index.read(lambda db: self._rows.fetch(db, ids))
        # Since it was scored, an entry may have been superseded or given to another sender.
        return [found[each] for each in ids if each in found and among.may_see(found[each])]

    def _needed_embedder(self, purpose: str) -> Embedder:
        if self._embedder is None:
            raise UsageError(f'A journal needs an embedder to {purpose}. Make it with embedder="local".')
        return self._embedder

    def _scope(self, scope: Scope | None) -> Scope:
        if scope is None:
            return Scope(self.agent, is_whole=True)
        if not (isinstance(scope, Scope) and scope.agent == self.agent):
            raise UsageError(f"This journal takes a Scope({self.agent!r}, sender, project), not {scope!r}.")
        for field, name in (("sender", scope.sender), ("project", scope.project)):
            if name is not None:
                checked_name(field, name)
        return scope

    def _filter(self, given: Filters) -> Filter:
        for name in given.keys() - Filters.__optional_keys__:
            raise UsageError(unknown("filter", name, Filters.__optional_keys__))
        kinds, session = given.get("kinds"), given.get("without_session")
        since, until = (
            None if when is None else checked_time(name, when).timestamp()
            for name, when in (("since", given.get("since")), ("until", given.get("until")))
        )
        return replace(
            covered_by(self._scope(given.get("scope"))),
            kinds=None if kinds is None else checked_kinds(kinds),
            tags=checked_tags(given.get("tags") or ()),
            since=since,
            until=until,
            without_session=None if session is None else checked_name("without_session", session),
        )


def _query(query: object) -> str:
    if not isinstance(query, str):
        raise UsageError(f"A query is text, not {type(query).__name__}. For a vector, use search_vector.")
    return encodable(query.strip()[:_LONGEST_QUERY])


_PAGE = 256
_LIVE = "FROM memories AS m WHERE agent = ? AND superseded_by IS NULL"


async def reembed(
    tables: Tables, rows: Rows, agent: str, embedder: Embedder, progress: Callable[[int, int], object] | None
) -> int:
    space = ""

    def store(db: Sql, texts: dict[int, str], vectors: Sequence[Vector]) -> None:
        now = rows.fetch(db, texts)
        for (entry, text), vector in zip(texts.items(), vectors, strict=True):
            if entry in now and now[entry].text == text and now[entry].superseded_by is None:
                rows.set_vector(db, entry, vector)

    def switch(db: Sql) -> list[int]:
        """Or else give the entries that were written meanwhile."""
        lacking = "NOT EXISTS (SELECT 1 FROM memory_vectors WHERE entry = m.id AND space = ?)"
        if left := db.execute(f"SELECT id {_LIVE} AND {lacking}", (agent, space)).fetchall():
            return [entry for (entry,) in left]
        query = "DELETE FROM memory_vectors WHERE agent = ? AND space <> ? AND space NOT LIKE ?"
        db.execute(query, (agent, space, f"{CALLERS}%"))
        db.execute("DELETE FROM memory_embedders WHERE agent = ?", (agent,))
        if space:
            db.execute("INSERT INTO memory_embedders VALUES (?, ?)", (agent, space))
        return []

    done = 0
    waiting = [entry for (entry,) in await tables.rows(f"SELECT id {_LIVE} ORDER BY id", agent)]
    while True:
        total = done + len(waiting)
        for start in range(0, len(waiting), _PAGE):
            page = waiting[start : start + _PAGE]
            entries = await tables.read(partial(rows.fetch, ids=page))
            texts = {each: entry.text for each, entry in entries.items()}
            if vectors := await embedder.embed(list(texts.values())):
                space = vectors[0].space
                await tables.write(partial(store, texts=texts, vectors=vectors), lock=agent)
            done += len(page)
            if progress:
                await resolved(progress(done, total))
        if not (waiting := await tables.write(switch, lock=agent)):
            return done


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
        records = await unread(self._log, self._tables, self._scope(scope))
        if records and self._embedder:  # Or a model would be paid for a dream that cannot be committed.
            await self._index.prepare_vectors()
        return records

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
            advance(db, scope.agent, result.sessions, apart)
            return apply_dream(db, self._rows, scope, result, existing, made)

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
