"""The search engine, which serves both the journal and a knowledge folder.

BM25 of the words ──┐                    signals.py    ranking.py    contradictions.py
                    ├──▶ candidates ──▶  measure   ──▶ weigh     ──▶ newer first
nearest vectors ────┘    and neighbours
"""

import asyncio
import logging
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple, TypeVar

from msgspec import json
from msgspec.structs import replace

from stoic._util.words import parse_query
from stoic.kernel.errors import StoicError, UsageError
from stoic.kernel.messages import encodable
from stoic.memory import ranking
from stoic.memory.contradictions import COMPARED, newer_first
from stoic.memory.entries import Entry, checked_count
from stoic.memory.index import CALLERS, Filter, Index, Vector
from stoic.memory.models import Embedder, Reranker, has_local_embedder
from stoic.memory.postgres_index import PostgresIndex
from stoic.memory.rows import JOURNAL, Rows
from stoic.memory.signals import Candidate, Nearest, Pool
from stoic.memory.sqlite_index import SQLiteIndex
from stoic.storage import SQLiteStore, Store
from stoic.storage.store import tables_of, unscoped
from stoic.storage.tables import Sql, pages, placeholders

T = TypeVar("T")

_LONGEST_QUERY = 2000
_REACH = 2
"""The neighbours of a match are candidates too, up to this many entries away."""
_CANDIDATES = """SELECT m.id, {passes}, m.author, m.at, m.importance, m.text, d.earlier, d.later, d.length,
        (SELECT signs FROM memory_vectors AS v JOIN memory_signs AS s ON s.vector = v.key
            WHERE v.entry = m.id AND v.space = ?),
        d.terms, m.sender, m.project, m.thread
    FROM memory_documents AS d CROSS JOIN memories AS m WHERE m.id = d.entry AND d.entry IN ({ids})"""


class Search(NamedTuple):
    """These are the checked arguments of one search."""

    query: str
    among: Filter
    top_k: int
    discount: ranking.Discount
    embedding: Vector | None = None
    max_distance: float | None = None
    reranker: Reranker | None = None


class Engine:
    """An engine embeds and finds the entries that a store keeps under one name."""

    def __init__(self, store: Store, owner: str, embedder: Embedder | None) -> None:
        self.owner, self.tables, self.rows = owner, tables_of(store, JOURNAL), Rows(owner)
        path = base.path if isinstance(base := unscoped(store), SQLiteStore) else None
        self.index: Index = (
            SQLiteIndex(self.tables, path, owner)
            if self.tables.dialect == "sqlite"
            else PostgresIndex(self.tables, owner)
        )
        self._embedder = embedder
        self._is_tried = not (embedder and embedder.is_optional)

    async def write(self, work: Callable[[Sql], T]) -> T:
        """Run `work` in a transaction, while nobody else changes these entries."""
        return await self.tables.write(work, lock=self.owner)

    async def embedder(self) -> Embedder | None:
        """Return the embedder. An optional one is tried first, and given up if it cannot be used."""
        if not self._is_tried and (embedder := self._embedder):
            await self.tables.prepare()  # A store that is down is no reason to give it up.
            self._embedder = embedder if has_local_embedder() and await self._can_use(embedder) else None
            self._is_tried = True
        return self._embedder

    async def embed(self, texts: Iterable[str]) -> dict[str, Vector]:
        """Return each text's vector, or nothing if there is no embedder."""
        if not ((distinct := list(dict.fromkeys(texts))) and (embedder := await self.embedder())):
            return {}
        await self.index.prepare_vectors()  # First, so that nobody pays for vectors that cannot be used.
        return dict(zip(distinct, await embedder.embed(distinct), strict=True))

    async def search(self, search: Search) -> list[Entry]:
        """Return the best matches, each with its score and why it has that."""
        if not (search.top_k and (search.query or search.embedding)):
            return []
        pool = await self.gather(search)
        hits, vectors = await self.index.read(lambda db: self._rank(db, search, pool))
        if search.reranker and search.query and len(hits) > 1:
            scores = await search.reranker.score(search.query, [each.text for each in hits])
            hits = ranking.blend(hits, scores)
        ordered = await asyncio.to_thread(newer_first, hits, set(pool.matches.terms), vectors)
        return ordered[: search.top_k]

    async def gather(self, search: Search) -> Pool:
        """Find the candidates of a search, by words and by vectors at once."""
        among, count = search.among, max(search.top_k, ranking.POOL)

        async def by_meaning() -> Nearest:
            vectors = await self.embed([search.query] if search.query else [])
            return await self._nearest(vectors.get(search.query), among, count)

        matches, meaning, own = await asyncio.gather(
            self.index.read(lambda db: self.rows.words.match(db, parse_query(search.query), among, count)),
            by_meaning(),
            self._nearest(search.embedding, among, count),
        )
        ids, space = {*matches.entries, *meaning.cosines, *own.cosines}, meaning.space
        return await self.index.read(
            lambda db: Pool(_candidates(db, ids, among, space), matches, meaning, own)
        )

    async def by_distance(self, vector: Vector, among: Filter, top_k: int) -> list[Entry]:
        """Return the nearest entries, in ascending cosine distance."""
        nearest = await self._nearest(vector, among, checked_count("top_k", top_k))
        cosines = nearest.cosines
        entries = await self.index.read(lambda db: self._fetch(db, cosines, among))
        return [replace(each, score=cosines[each.id], distance=nearest.distance(each.id)) for each in entries]

    async def _can_use(self, embedder: Embedder) -> bool:
        try:
            await self.index.prepare_vectors()
            (vector,) = await embedder.embed(["Is this model at hand?"])
            await self.index.read(partial(self.rows.check_embedder, space=vector.space))
        except StoicError as error:
            logging.getLogger("stoic").warning("Searching by keywords alone, and not by meaning. %s", error)
            return False
        return True

    async def _nearest(self, vector: Vector | None, among: Filter, count: int) -> Nearest:
        if vector is None:
            return Nearest(None, {}, is_full=False)

        def find(db: Sql) -> dict[int, float]:
            if not vector.space.startswith(CALLERS):
                self.rows.check_embedder(db, vector.space)
            return self.index.nearest(db, vector, among, count) if any(vector.data) else {}

        await self.index.prepare_vectors()
        cosines = await self.index.read(find)
        return Nearest(vector, cosines, is_full=len(cosines) == count)

    def _rank(self, db: Sql, search: Search, pool: Pool) -> tuple[list[Entry], dict[int, bytes]]:
        """Return the best hits, and the vectors of the first of them."""
        wanted = {each.id: each for each in pool.wanted(search.max_distance)}
        discounts = {id: search.discount.shares(each.at, each.importance) for id, each in wanted.items()}
        parts = ranking.weigh(pool.measure(), discounts)
        scores = {id: min(max(sum(why.values()), 0.0), 1.0) for id, why in parts.items()}
        best = sorted(scores, key=lambda id: (scores[id], wanted[id].at, id), reverse=True)
        best = best[: max(search.top_k, ranking.RERANKED if search.reranker else COMPARED)]
        hits = [
            replace(each, score=scores[each.id], why=parts[each.id], distance=pool.distance(each.id))
            for each in self._fetch(db, best, search.among)
        ]
        return hits, self.rows.vectors(db, best[: ranking.RERANKED], pool.meaning.space)

    def _fetch(self, db: Sql, ids: Iterable[int], among: Filter) -> list[Entry]:
        found = self.rows.fetch(db, ids)
        # Since it was scored, an entry may have been superseded or given to another sender.
        return [found[each] for each in ids if each in found and among.may_see(found[each])]


def checked_query(query: object) -> str:
    """Return as much of a query as counts, or raise a `UsageError` if it is not text."""
    if not isinstance(query, str):
        raise UsageError(f"A query is text, not {type(query).__name__}. For a vector, use search_vector.")
    return encodable(query.strip()[:_LONGEST_QUERY])


def _candidates(db: Sql, ids: set[int], among: Filter, space: str) -> dict[int, Candidate]:
    """Read the entries and their neighbours, with the signs of their words' vectors in `space`."""
    passes, values = among.sql()
    found: dict[int, Candidate] = {}
    for _ in range(_REACH + 1):
        for page in pages(sorted(ids)):
            query = _CANDIDATES.format(passes=passes, ids=placeholders(page))
            rows = db.execute(query, (*values, space, *page)).fetchall()
            for id, *row, terms, sender, project, thread in rows:
                row += json.decode(terms), (sender, project, thread) if thread else None
                found[id] = Candidate(id, *row)
        beside = {other for each in found.values() for other in (each.earlier, each.later) if other}
        ids = beside - found.keys()
    return found
