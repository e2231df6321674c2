"""The journal's index in SQLite: FTS5 for words, and a matrix in memory for vectors."""

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from stoic.memory.index import Filter, IndexedText, Vector
from stoic.memory.ranking import NEIGHBOUR_WEIGHT, Match
from stoic.storage.database import merge_memory_index
from stoic.storage.tables import Sql, Tables

if TYPE_CHECKING:
    from stoic.memory.matrix import Matrix

T = TypeVar("T")

MIGRATION = """CREATE VIRTUAL TABLE memory_words USING fts5(
    text, neighbours, date, tokenize = 'porter unicode61 remove_diacritics 2'
)"""
_MATCHES = "FROM memory_words WHERE memory_words MATCH ?"
_SCORED = (
    f"SELECT memory_words.rowid AS entry, -bm25(memory_words, 1, {NEIGHBOUR_WEIGHT}, 1) AS score, "
    "bm25(memory_words, 1, 0, 1) < 0 AS is_direct"
)
_SAMPLE = 200


class SQLiteIndex:
    """This `Index` reads through connections of its own, so that a search never delays the log."""

    def __init__(self, tables: Tables, path: Path | None, agent: str) -> None:
        self._tables, self._path, self._agent = tables, path, agent
        self._matrices: dict[str, Matrix] = {}

    async def read(self, work: Callable[[Sql], T]) -> T:
        if self._path:
            await self._tables.prepare()
            # A lasting fault comes again below, where the store explains it.
            with suppress(sqlite3.Error):
                return await asyncio.to_thread(_read_apart, self._path, work)
        return await self._tables.read(work)

    async def prepare_vectors(self) -> None:
        """The matrix needs nothing of the database."""

    def put(self, db: Sql, documents: Sequence[IndexedText]) -> None:
        query = "INSERT OR REPLACE INTO memory_words (rowid, text, neighbours, date) VALUES (?, ?, ?, ?)"
        db.executemany(query, documents)

    def drop(self, db: Sql, entries: Sequence[int]) -> None:
        db.executemany("DELETE FROM memory_words WHERE rowid = ?", [(entry,) for entry in entries])

    def scrub(self, db: Sql) -> None:
        if not self._path:  # In a file, merging holds up every tenant, so it is part of the store's rewrite.
            merge_memory_index(db)
        self._matrices = {}

    def match(self, db: Sql, terms: Sequence[str], among: Filter, count: int) -> list[Match]:
        condition, values = among.sql()
        words = " OR ".join(f'"{term}"' for term in terms)
        passing = f"CROSS JOIN memories AS m ON m.id = entry WHERE {condition}"
        best = "ORDER BY score DESC, entry DESC LIMIT ?"
        # Testing a match costs about as much as scoring it. So if most pass, try testing only the best.
        sample = f"SELECT count(*) FROM (SELECT rowid AS entry {_MATCHES} LIMIT {_SAMPLE}) {passing}"
        if db.execute(sample, (words, *values)).fetchone()[0] > _SAMPLE / 2:
            query = f"SELECT hits.* FROM ({_SCORED} {_MATCHES} {best}) AS hits {passing} {best}"
            if len(rows := db.execute(query, (words, 3 * count, *values, count)).fetchall()) == count:
                return [Match(*row) for row in rows]
        query = f"{_SCORED} FROM memory_words {passing} AND memory_words MATCH ? {best}"
        return [Match(*row) for row in db.execute(query, (*values, words, count))]

    def nearest(self, db: Sql, vector: Vector, among: Filter, count: int) -> dict[int, float]:
        from stoic.memory.matrix import Matrix

        matrix = self._matrices.setdefault(vector.space, Matrix(self._agent, vector))
        return matrix.nearest(db, vector, among, count)


def _read_apart(path: Path, work: Callable[[Sql], T]) -> T:
    """With a write-ahead log, a reader that has its own connection delays no writer."""
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, isolation_level=None)) as db:
        db.execute("BEGIN")
        return work(db)
