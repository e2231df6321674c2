"""The journal's three searches."""

import asyncio
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, TypedDict, Unpack

from msgspec.structs import replace

from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import encodable
from stoic.memory import checks, ranking, words
from stoic.memory.embedding import Embedder, callers_vector
from stoic.memory.entries import Entry, Scope
from stoic.memory.filters import Filter, covered_by
from stoic.memory.index import CALLERS, Index, Match, Vector
from stoic.memory.reranking import Reranker
from stoic.memory.rows import Rows
from stoic.storage.tables import Sql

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
        query, among, top_k = _query(query), self._filter(filters), checks.checked_count("top_k", top_k)
        if not (isinstance(half_life, timedelta) and half_life > timedelta(0)):
            raise UsageError(
                f"half_life is a time above zero, such as timedelta(days=30), not {half_life!r}."
            )
        if rerank and not self._reranker:
            raise UsageError('This journal cannot re-rank. Make it with reranker="local".')
        weights = ranking.Weights(
            checks.checked_share("decay", decay),
            half_life.total_seconds(),
            checks.checked_share("importance_weight", importance_weight),
        )
        own = None if embedding is None else callers_vector(embedding)
        if not (top_k and (query or own)):
            return []
        pool = max(top_k, ranking.POOL)

        def by_words(db: Sql) -> list[Match]:
            found = (self._index.match(db, terms, among, pool) for terms in words.attempts(query))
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
        cosines = await self._nearest(vector, among, checks.checked_count("top_k", top_k))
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
                checks.checked_name(field, name)
        return scope

    def _filter(self, given: Filters) -> Filter:
        for name in given.keys() - Filters.__optional_keys__:
            raise UsageError(unknown("filter", name, Filters.__optional_keys__))
        kinds, session = given.get("kinds"), given.get("without_session")
        since, until = (
            None if when is None else checks.checked_time(name, when).timestamp()
            for name, when in (("since", given.get("since")), ("until", given.get("until")))
        )
        return replace(
            covered_by(self._scope(given.get("scope"))),
            kinds=None if kinds is None else checks.checked_kinds(kinds),
            tags=checks.checked_tags(given.get("tags") or ()),
            since=since,
            until=until,
            without_session=None if session is None else checks.checked_name("without_session", session),
        )


def _query(query: object) -> str:
    if not isinstance(query, str):
        raise UsageError(f"A query is text, not {type(query).__name__}. For a vector, use search_vector.")
    return encodable(query.strip()[:_LONGEST_QUERY])
