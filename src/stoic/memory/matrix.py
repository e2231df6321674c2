"""Exact search of one space's vectors, which are kept in memory and follow the SQLite table.

A row of the table never changes and its key is never reused, so catching up is reading the later keys.
Deleted rows linger here until the matrix next grows: the table has the last word on every hit.
"""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import json
from numpy.typing import NDArray

from stoic.memory.index import Filter, Vector
from stoic.storage.tables import Sql

_PAGE = 2000
_SPARE = 3
"""This many times the wanted hits are tried against the filter, before all that pass it are listed."""
_SAME_WORD = 0.7
"""One word in two texts is about this alike."""
_KEYS = "SELECT json_group_array(key) FROM memory_vectors WHERE agent = ? AND space = ?"


class Matrix:
    """A matrix holds one agent's vectors of one space. Several threads may search it at once."""

    def __init__(self, agent: str, example: Vector) -> None:
        self._names = (agent, example.space)
        self._vectors: NDArray[np.float32] = np.empty((0, len(example.data) // 4), "<f4")
        self._keys: NDArray[np.int64] = np.empty(0, np.int64)
        self._entries: NDArray[np.int64] = np.empty(0, np.int64)
        self._size = self._last_key = 0
        self._lock = threading.Lock()

    def nearest(self, db: Sql, vector: Vector, among: Filter, count: int) -> dict[int, float]:
        """Return the ids of the nearest entries that pass the filter with their cosines, nearest first."""
        with self._lock:
            self._catch_up(db)
            vectors, keys = self._vectors[: self._size], self._keys[: self._size]
            entries = self._entries[: self._size]
        # Not `@`, whose pool of threads goes on spinning, and slows the search by words beside this.
        cosines = np.vecdot(vectors, np.frombuffer(vector.data, "<f4"))
        condition, values = among.sql()

        def passing(rows: NDArray[np.intp]) -> NDArray[np.intp]:
            found = _numbers(
                db,
                "SELECT json_group_array(v.key) FROM json_each(?) AS wanted "
                "CROSS JOIN memory_vectors AS v ON v.key = wanted.value "
                f"CROSS JOIN memories AS m ON m.id = v.entry WHERE {condition}",
                (json.encode(keys[rows].tolist()).decode(), *values),
            )
            return rows[np.isin(keys[rows], found)]

        rows, tried = np.arange(len(keys)), count * _SPARE
        best = passing(_best(cosines, rows, tried))
        if len(best) < count and tried < len(rows):
            allowed = _numbers(
                db, f"SELECT json_group_array(id) FROM memories AS m WHERE {condition}", values
            )
            rows = rows[np.isin(entries, allowed)]
            best = passing(_best(cosines, rows, tried))
            if len(best) < count and tried < len(rows):  # Most of those had been replaced.
                best = passing(_best(cosines, rows, len(rows)))
        return dict(zip(entries[best[:count]].tolist(), cosines[best[:count]].tolist(), strict=True))

    def _catch_up(self, db: Sql) -> None:
        later = "FROM memory_vectors WHERE agent = ? AND space = ? AND key > ?"
        (coming,) = db.execute(f"SELECT count(*) {later}", (*self._names, self._last_key)).fetchone()
        if self._size + coming > len(self._keys):
            self._grow(db, coming)
        query = f"SELECT key, entry, vector {later} ORDER BY key LIMIT ?"
        while coming and (
            page := db.execute(query, (*self._names, self._last_key, min(coming, _PAGE))).fetchall()
        ):
            keys, entries, blobs = zip(*page, strict=True)
            rows = slice(self._size, self._size + len(page))
            self._vectors[rows] = np.frombuffer(b"".join(blobs), "<f4").reshape(len(page), -1)
            self._keys[rows], self._entries[rows] = keys, entries
            self._size, self._last_key, coming = rows.stop, keys[-1], coming - len(page)

    def _grow(self, db: Sql, coming: int) -> None:
        """Move the live rows into new, larger arrays, since other threads may be scanning the old ones."""
        kept = np.flatnonzero(np.isin(self._keys[: self._size], _numbers(db, _KEYS, self._names)))
        room = (len(kept) + coming) * 5 // 4 + 64
        grown: list[NDArray[Any]] = []
        for old in (self._vectors, self._keys, self._entries):
            grown.append(np.empty((room, *old.shape[1:]), old.dtype))
            grown[-1][: len(kept)] = old[kept]
        self._vectors, self._keys, self._entries = grown
        self._size = len(kept)


def cosine(first: bytes, second: bytes) -> float:
    """Return the cosine of two vectors of one space."""
    return float(np.vecdot(np.frombuffer(first, "<f4"), np.frombuffer(second, "<f4")))


def nearest_words(
    query: bytes,
    weights: Sequence[float],
    signs: Mapping[int, bytes],
    has: Mapping[int, Sequence[bool]],
    nearby: Mapping[int, Sequence[int | None]],
    shares: Sequence[float],
) -> dict[int, float]:
    """Score each entry of `signs` by the weighted sum, over the query's words, of their best likeness.

    A word is compared with those of the entry's `nearby` entries, whose likenesses count by `shares`.
    `has` says which of the words an entry has, where its signs may lack them.
    """
    sought = np.frombuffer(query, np.uint64).reshape(len(weights), -1)
    words = np.frombuffer(b"".join(signs.values()), np.uint64).reshape(-1, sought.shape[1]).T.copy()
    counts = np.array([len(each) // sought[0].nbytes for each in signs.values()])
    likeness = np.zeros((len(signs) + 1, len(weights)))  # The last row stands for an entry that is missing.
    for column, word in enumerate(sought):
        differing = np.bitwise_count(words ^ word[:, None]).sum(axis=0, dtype=np.uint16)
        likeness[:-1, column] = 1 - np.minimum.reduceat(differing, counts.cumsum() - counts) / (
            word.nbytes * 4
        )
    row_of: dict[int | None, int] = {id: row for row, id in enumerate(signs)}
    for id, own in has.items():
        likeness[row_of[id]] = np.maximum(likeness[row_of[id]], np.multiply(own, _SAME_WORD))
    rows = np.array([[row_of.get(other, -1) for other in nearby[id]] for id in signs])
    best = (likeness[rows] * np.array(shares)[:, None]).max(axis=1)
    return dict(zip(signs, np.vecdot(best, weights).tolist(), strict=True))


def _best(cosines: NDArray[np.float32], rows: NDArray[np.intp], count: int) -> NDArray[np.intp]:
    if count < len(rows):
        rows = rows[np.argpartition(-cosines[rows], count)[:count]]
    return rows[np.lexsort((-rows, -cosines[rows]))]


def _numbers(db: Sql, query: str, values: Sequence[object]) -> NDArray[np.int64]:
    # As one JSON array, since each row would take the interpreter's lock anew.
    return np.array(json.decode(db.execute(query, values).fetchone()[0]), np.int64)
