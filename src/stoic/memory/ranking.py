"""How a search orders what it finds. Every weight is here, and nothing here does I/O.

An entry's score is the weighted mean of its signals. Each doubt then takes a share off, as do age and
unimportance. `signals.py` says what each measures, and `benchmarks/fit.py` fits the weights.
"""

import time
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta

from msgspec.structs import replace

from stoic.kernel.errors import UsageError
from stoic.memory.entries import Entry, checked_share
from stoic.memory.signals import Measure, Measures, spread

# The columns are for keywords alone, for any embedder, and for one that also gives each word's vector.
WEIGHTS = {
    "words": (0.2, 0.13, 0.07),
    "nearby_words": (0.32, 0.29, 0.02),
    "thread_words": (0.31, 0.22, 0.01),
    "answer": (0.17, 0.13, 0.11),
    "meaning": (0, 0.09, 0.03),
    "word_meaning": (0, 0, 0.4),
    "thread_meaning": (0, 0.14, 0.36),
    "other_author": (0.4, 0.36, 0.23),
    "other_date": (0.9, 0.9, 0.9),
    "short": (0.51, 0.63, 0.21),
    "question": (0.08, 0.06, 0.05),
    "no_time": (0.32, 0.31, 0.22),
}
_WEIGHTS_ALONE = {"words": (1, 0.6, 0.35), "meaning": (0, 0.4, 0.3), "word_meaning": (0, 0, 0.35)}
"""The signals of a note, a fact or a passage have these weights, which are not fitted on conversations."""
_EMBEDDING_WEIGHT = 0.6
"""A caller's own vector counts for this, where all the other signals together count for 1."""
NOT_CLOSE = 0.85
"""With the local models, a text at more than this cosine distance from a query has nothing to do with it."""
POOL = 50
"""Words and each vector offer at least this many candidates."""
RERANKED = 30
"""A re-ranker scores at least this many of the best hits."""

Why = dict[str, float]
"""This says what each signal adds to a score, and what each doubt takes off it."""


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
        self._now = time.time()

    def shares(self, at: float, importance: float) -> dict[str, float]:
        """Return the shares of its score that an entry loses."""
        freshness = 0.5 ** (max(self._now - at, 0) / self._half_life)
        return {"age": self._decay * (1 - freshness), "importance": self._importance * (1 - importance)}


def weigh(measures: Measures, discounts: Mapping[int, Mapping[str, float]]) -> dict[int, Why]:
    """Work out the parts of each entry's score. `discounts` has the entries, with what `Discount` gave."""
    column = ("meaning" in measures.signals) + ("word_meaning" in measures.signals)
    in_thread, alone = (_weighted(measures.signals, each, column) for each in (WEIGHTS, _WEIGHTS_ALONE))
    doubts = [(name, WEIGHTS[name][column], each) for name, each in measures.doubts.items()]

    def parts_of(id: int, signals: Sequence[tuple[str, float, Measure]]) -> Why:
        why = {name: part for name, weight, each in signals if (part := weight * each.get(id, 0))}
        return _less(why, ((name, weight * each.get(id, 0)) for name, weight, each in doubts))

    parts = {id: parts_of(id, in_thread if id in measures.in_threads else alone) for id in discounts}
    turns = {id: sum(why.values()) for id, why in parts.items() if id in measures.in_threads}
    if len(turns) < len(parts) and (best := max(turns.values(), default=0)):
        # A thread lifts all its turns, which would crowd notes out. So the best turn gets the best score that
        # one would have alone, and the others fall away from it faster.
        best_alone = max(sum(parts_of(id, alone).values()) for id in turns)
        for id, score in turns.items():
            parts[id] = {name: part * best_alone * score / best**2 for name, part in parts[id].items()}
    return {id: _less(why, discounts[id].items()) for id, why in parts.items()}


def blend(entries: Sequence[Entry], reranked: Sequence[float]) -> list[Entry]:
    """Order the entries again, with the re-ranker's scores counting for half."""
    before = [each.score for each in entries]
    halves = zip(entries, spread(before, min(before)), spread(reranked, min(reranked)), strict=True)
    return best_first(rescored(entry, (first + second) / 2, "reranker") for entry, first, second in halves)


def rescored(entry: Entry, score: float, reason: str) -> Entry:
    """Give a hit another score, and add the difference to its explanation."""
    why = dict(entry.why or {})
    why[reason] = why.get(reason, 0) + score - entry.score
    return replace(entry, score=score, why=why)


def best_first(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda each: (each.score, each.at, each.id), reverse=True)


def _weighted(
    signals: Mapping[str, Measure], table: Mapping[str, Sequence[float]], column: int
) -> list[tuple[str, float, Measure]]:
    """Give the signals that a search has their weights, scaled to add up to 1."""
    weights = {name: row[column] for name, row in table.items()} | {"embedding": _EMBEDDING_WEIGHT}
    total = sum(weights.get(name, 0) for name in signals)
    return [(name, weights[name] / total, each) for name, each in signals.items() if name in weights]


def _less(why: Why, shares: Iterable[tuple[str, float]]) -> Why:
    """Take each share in turn off what is left of the score."""
    score = sum(why.values())
    for name, share in shares:
        if loss := score * share:
            why[name], score = -loss, score - loss
    return why
