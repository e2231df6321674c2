"""Measures how well each candidate of a search answers the query. Nothing here does I/O.

Every measure is from 0 to 1. A *signal* speaks for an entry, and a *doubt* against it.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from stoic._util.words import STOPWORDS, words_in
from stoic.memory.index import Vector
from stoic.memory.word_index import Matches

K = TypeVar("K", bound=Hashable)
Measure = dict[int, float]
"""A measure gives a number for each entry's id."""

_NEARBY = (1, 0.9, 0.8, 0.8)
"""A word counts for this much in the entry, the one before it, the one before that, and the one after it."""
_FULL_LENGTH = 30
_SURELY_READ = 120
_RAREST_DATE = 6
_ASKS_FOR_A_TIME = re.compile(r"(?i)\b(when|how long|(what|which) (year|month|date|day|time))\b")
_TIME_TERMS = frozenset(
    re.findall(
        r"\w+",
        """yesterdai todai tomorrow tonight ago last next recent week weekend month year
        mondai tuesdai wednesdai thursdai fridai saturdai sundai januari februari march april june juli august
        septemb octob novemb decemb""",
    )
)
"""These are stems, as the index has them."""


class Candidate(NamedTuple):
    """A candidate is an entry that a search has found, or a neighbour of one."""

    id: int
    is_wanted: bool
    """Only these pass the search's filters. The others are context."""
    author: str
    at: float
    importance: float
    text: str
    earlier: int | None
    later: int | None
    length: int
    signs: bytes | None
    terms: dict[str, int]
    thread: tuple[str, ...] | None


class Nearest(NamedTuple):
    """These entries are the nearest to a vector, if the search has one."""

    vector: Vector | None
    cosines: dict[int, float]
    is_full: bool
    """Farther entries may have been left out."""

    @property
    def space(self) -> str:
        return self.vector.space if self.vector else ""

    def distance(self, id: int) -> float | None:
        return max(1 - self.cosines[id], 0.0) if id in self.cosines else None

    def scores(self) -> Measure:
        # A short list left nothing out, so its last is a real match and must not be scaled to nothing.
        floor = min([*self.cosines.values(), *([] if self.is_full else [0])])
        return dict(zip(self.cosines, spread(self.cosines.values(), floor), strict=True))


class Measures(NamedTuple):
    signals: dict[str, Measure]
    doubts: dict[str, Measure]
    in_threads: set[int]
    """These entries have a neighbour. The others stand alone."""


class Pool:
    """A pool holds the candidates of one search."""

    def __init__(
        self, candidates: Mapping[int, Candidate], matches: Matches, meaning: Nearest, own: Nearest
    ) -> None:
        """`meaning` is by the embedder's vector of the query, and `own` by the caller's."""
        self.matches, self.meaning, self._own, self._candidates = matches, meaning, own, candidates
        self._query, terms, statistics, _ = matches
        self._statistics = statistics
        self._in_threads = [each for each in candidates.values() if each.earlier or each.later]
        self._nearby = {id: self._around(each) for id, each in candidates.items()}
        self._strengths = {
            id: {
                term: statistics.rarity[term] * statistics.strength(each.terms[term], each.length)
                for term in terms
                if term in each.terms
            }
            for id, each in candidates.items()
        }

    def wanted(self, max_distance: float | None = None) -> list[Candidate]:
        """Return those that may be hits. Beyond `max_distance`, an entry needs one of the query's terms."""
        passing = [each for each in self._candidates.values() if each.is_wanted]
        if max_distance is None:
            return passing
        near = {
            id for id in self._candidates if (far := self.distance(id)) is not None and far <= max_distance
        }
        return [each for each in passing if each.id in near or self._strengths[each.id]]

    def distance(self, id: int) -> float | None:
        """Return the lesser of the entry's cosine distances, if it is among the nearest by either vector."""
        distances = (self.meaning.distance(id), self._own.distance(id))
        return min((each for each in distances if each is not None), default=None)

    def measure(self) -> Measures:
        """Take every measure that this search can have."""
        words = _over_best({id: sum(each.values()) for id, each in self._strengths.items()})
        signals = {}
        if self._query.text:
            signals["words"], signals["nearby_words"] = words, self._nearby_words()
            signals["thread_words"] = self._thread_words()
            signals["answer"] = {
                each.id: words.get(self._question_before(each), 0) for each in self._in_threads
            }
        if closest := self.meaning.scores():
            signals["meaning"] = closest
            if by_word := self._word_meaning():
                # An entry with no vectors for its words must not fall behind for that.
                instead = {id: max(closest.get(id, 0), words.get(id, 0)) for id in self._candidates}
                signals["word_meaning"] = closest = instead | by_word
            signals["thread_meaning"] = self._best_of_thread(closest)
        if self._own.cosines:
            signals["embedding"] = self._own.scores()
        doubts = {"other_author": self._other_author(), "other_date": self._other_date()}
        return Measures(signals, doubts | self._small_talk(), {each.id for each in self._in_threads})

    def _around(self, entry: Candidate) -> tuple[int | None, ...]:
        before = self._candidates.get(entry.earlier or 0)
        return entry.id, entry.earlier, before.earlier if before else None, entry.later

    def _question_before(self, entry: Candidate) -> int:
        before = self._candidates.get(entry.earlier or 0)
        return before.id if before and ("?" in before.text or "\uff1f" in before.text) else 0

    def _nearby_words(self) -> Measure:
        """Each term counts where it is strongest, so an exchange that has them all does best."""
        found = {}
        for id, nearby in self._nearby.items():
            best: dict[str, float] = {}
            for share, other in zip(_NEARBY, nearby, strict=True):
                for term, strength in self._strengths.get(other or 0, {}).items():
                    best[term] = max(best.get(term, 0), share * strength)
            found[id] = sum(best.values())
        return _over_best(found)

    def _thread_words(self) -> Measure:
        """This is BM25 of a thread as one text. Rarity counts twice, as any long thread has common words."""
        holders: defaultdict[Hashable, Counter[str]] = defaultdict(Counter)
        for each in self._candidates.values():
            if strengths := self._strengths[each.id]:
                holders[each.thread or each.id].update(strengths.keys())
        rarity, strength = self._statistics.rarity, self._statistics.strength
        scores = _over_best(
            {
                thread: sum(rarity[term] ** 2 * strength(times) for term, times in counts.items())
                for thread, counts in holders.items()
            }
        )
        return {each.id: scores.get(each.thread, 0) for each in self._in_threads}

    def _word_meaning(self) -> Measure:
        """Each word of the query counts by the word nearest to it in meaning, in the entry or nearby."""
        from stoic.memory.matrix import nearest_words

        signs = {id: each.signs for id, each in self._candidates.items() if each.signs}
        if not ((query := self.meaning.vector) and query.signs and signs):
            return {}
        rarity, stems = self._statistics.rarity, self._query.stems
        usual = sum(rarity[term] for term in stems.values()) / len(stems) if stems else 1
        weights = [rarity[stems[word]] if word in stems else usual for word in query.words]
        # The model reads only a long entry's start, but the index knows of all its words.
        long = [self._candidates[id] for id in signs if self._candidates[id].length > _SURELY_READ]
        has = {each.id: [stems.get(word) in each.terms for word in query.words] for each in long}
        return _over_best(nearest_words(query.signs, weights, signs, has, self._nearby, _NEARBY))

    def _best_of_thread(self, measure: Measure) -> Measure:
        best: dict[Hashable, float] = {}
        for each in self._in_threads:
            best[each.thread] = max(best.get(each.thread, 0), measure.get(each.id, 0))
        return {each.id: best[each.thread] for each in self._in_threads}

    def _other_author(self) -> Measure:
        """The query names an author, and the entry has another."""
        authors = {each.author for each in self._candidates.values()} - {""}
        asked = set(words_in(self._query.text)) - STOPWORDS
        others = {each for each in authors if asked.isdisjoint(words_in(each))}
        if others == authors:
            return {}
        return {id: 1 for id, each in self._candidates.items() if each.author in others}

    def _other_date(self) -> Measure:
        """The query names a date, and the entry is neither of that date nor about it."""
        rarity, dates = self._statistics.rarity, self._query.dates.items()
        scores = {
            id: sum(rarity[at] for at, said in dates if at in each.terms or said in each.terms)
            for id, each in self._candidates.items()
        }
        best = max(scores.values(), default=0)
        return {id: min((best - score) / _RAREST_DATE, 1) for id, score in scores.items() if score < best}

    def _small_talk(self) -> dict[str, Measure]:
        """In a thread, short remarks and questions seldom hold what is sought. A short note often does."""
        turns = self._in_threads
        timeless = turns if _ASKS_FOR_A_TIME.search(self._query.text) else []
        return {
            "short": {each.id: max(1 - math.log(each.length or 1, _FULL_LENGTH), 0) for each in turns},
            "question": {each.id: 1 for each in turns if each.text.rstrip().endswith(("?", "\uff1f"))},
            "no_time": {each.id: 1 for each in timeless if _TIME_TERMS.isdisjoint(each.terms)},
        }


def spread(scores: Iterable[float], floor: float) -> list[float]:
    """Scale scores so that the best is 1 and `floor` is 0."""
    scores = list(scores)
    span = max(scores, default=floor) - floor
    return [(score - floor) / span if span else float(score > 0) for score in scores]


def _over_best(scores: Mapping[K, float]) -> dict[K, float]:
    best = max(scores.values(), default=0)
    return {key: max(score, 0) / best for key, score in scores.items()} if best > 0 else {}
