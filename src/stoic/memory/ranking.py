"""How `Journal.search` orders what it finds. Every weight is here, and nothing here does I/O.

    BM25 of the words ──┐
                        ├── fuse ──▶ rank ──▶ blend, if there is a re-ranker
    cosines ────────────┘

`fuse` adds up the candidates' signals, `rank` takes off for age and unimportance, and `blend` mixes in a
re-ranker's scores for the best few.
"""

import time
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple

from msgspec.structs import replace

from stoic.kernel.errors import UsageError
from stoic.memory.entries import Entry, checked_share

POOL = 100
"""Each signal offers at least this many candidates."""
RERANKED = 30
"""A re-ranker scores at least this many of the best hits."""
NEIGHBOUR_WEIGHT = 0.5
"""In BM25, a word in a neighbouring entry counts for this much of a word in the entry itself."""
_WORDS_WEIGHT, _VECTORS_WEIGHT = 0.6, 0.4
_NEIGHBOUR_CEILING = 0.9


class Match(NamedTuple):
    """An entry has some of the query's words. It is direct if it would match without its neighbours."""

    entry: int
    score: float
    is_direct: bool


class Discount:
    """A discount says how much an entry's age and unimportance take off its score."""

    def __init__(self, decay: float, half_life: timedelta, importance_weight: float) -> None:
        if not (isinstance(half_life, timedelta) and half_life > timedelta(0)):
            raise UsageError(
                f"half_life is a time above zero, such as timedelta(days=30), not {half_life!r}."
            )
        self._half_life = half_life.total_seconds()
        self._decay = checked_share("decay", decay)
        self._importance = checked_share("importance_weight", importance_weight)

    def factor(self, entry: Entry, now: float) -> float:
        """Return the share of its score that the entry keeps."""
        freshness: float = 0.5 ** (max(now - entry.at.timestamp(), 0) / self._half_life)
        return (1 - self._decay * (1 - freshness)) * (1 - self._importance * (1 - entry.importance))


def fuse(matches: Sequence[Match], cosines: Sequence[Mapping[int, float]], pool: int) -> dict[int, float]:
    """Score each candidate from 0 to 1. It adds scaled scores, as adding ranks lets a weak signal lead."""
    # BM25 favours short rows, so the neighbour of a match could otherwise come before the match itself.
    ceiling = _NEIGHBOUR_CEILING * max((m.score for m in matches if m.is_direct), default=float("inf"))
    words = {m.entry: m.score if m.is_direct else min(m.score, ceiling) for m in matches}
    cosines = [each for each in cosines if each]
    signals = [(_WORDS_WEIGHT, words), *((_VECTORS_WEIGHT / len(cosines), each) for each in cosines)]
    total = sum(weight for weight, scores in signals if scores)
    fused: dict[int, float] = {}
    for weight, scores in signals:
        # A short list left nothing out, so its last is a real match and must not be scaled to nothing.
        floor = min([*scores.values(), *([0] if len(scores) < pool else [])])
        for entry, score in zip(scores, _scaled(list(scores.values()), floor), strict=True):
            fused[entry] = fused.get(entry, 0) + score * weight / total
    return fused


def rank(entries: Iterable[Entry], scores: Mapping[int, float], discount: Discount) -> list[Entry]:
    """Give each entry its discounted score, and put the best first."""
    now = time.time()
    return _best_first(replace(each, score=scores[each.id] * discount.factor(each, now)) for each in entries)


def blend(entries: Sequence[Entry], reranked: Sequence[float]) -> list[Entry]:
    """Order the entries again, with the re-ranker's scores counting for half."""
    before = [each.score for each in entries]
    halves = zip(entries, _scaled(before, min(before)), _scaled(reranked, min(reranked)), strict=True)
    return _best_first(replace(entry, score=(first + second) / 2) for entry, first, second in halves)


def _scaled(scores: Sequence[float], floor: float) -> list[float]:
    span = max(scores, default=floor) - floor
    return [(score - floor) / span if span else float(score > 0) for score in scores]


def _best_first(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda each: (each.score, each.at, each.id), reverse=True)
