"""Turns the scores of several searches into one order."""

import time
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from stoic.memory.entries import Entry
from stoic.memory.index import Match

POOL = 100
"""How many candidates each search gives, at least."""
RERANKED = 30
_WORDS, _VECTORS = 0.6, 0.4


class Weights(Struct, frozen=True):
    decay: float
    half_life: float
    importance: float

    def of(self, entry: Entry, now: float) -> float:
        freshness: float = 0.5 ** (max(now - entry.at.timestamp(), 0) / self.half_life)
        return (1 - self.decay * (1 - freshness)) * (1 - self.importance * (1 - entry.importance))


def fuse(matches: Sequence[Match], cosines: Sequence[Mapping[int, float]], pool: int) -> dict[int, float]:
    """Scores from 0 to 1. Scaled scores are added, since fusing ranks lets the weaker list lead."""
    # BM25 favours short rows, so the neighbour of a match could otherwise come before the match itself.
    ceiling = 0.9 * max((each.score for each in matches if each.is_direct), default=float("inf"))
    words = {each.entry: each.score if each.is_direct else min(each.score, ceiling) for each in matches}
    lists = [(_WORDS, words), *((_VECTORS / len(cosines), each) for each in cosines)]
    total = sum(weight for weight, scores in lists if scores)
    fused: dict[int, float] = {}
    for weight, scores in lists:
        # A short list left nothing out, so its last is a real match and must not be scaled to nothing.
        floor = min([*scores.values(), *([0] if len(scores) < pool else [])])
        for entry, score in zip(scores, _scaled(list(scores.values()), floor), strict=True):
            fused[entry] = fused.get(entry, 0) + score * weight / total
    return fused


def weigh(entries: Iterable[Entry], scores: Mapping[int, float], weights: Weights) -> list[Entry]:
    now = time.time()
    return _in_order(replace(each, score=scores[each.id] * weights.of(each, now)) for each in entries)


def blend(entries: Sequence[Entry], judged: Sequence[float]) -> list[Entry]:
    """The re-ranker's score counts for half."""
    before = [each.score for each in entries]
    halves = zip(entries, _scaled(before, min(before)), _scaled(judged, min(judged)), strict=True)
    return _in_order(replace(entry, score=(first + second) / 2) for entry, first, second in halves)


def _scaled(scores: Sequence[float], floor: float) -> list[float]:
    span = max(scores, default=floor) - floor
    return [(score - floor) / span if span else float(score > 0) for score in scores]


def _in_order(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda each: (each.score, each.at, each.id), reverse=True)
