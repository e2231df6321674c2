"""The journal's index of vectors for SQLite, which is a matrix in memory."""

import asyncio
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from stoic.memory.index import Filter, Vector
from stoic.storage.tables import Sql, Tables

if TYPE_CHECKING:
    from stoic.memory.matrix import Matrix

T = TypeVar("T")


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

    def scrub(self) -> None:
        self._matrices = {}

    def nearest(self, db: Sql, vector: Vector, among: Filter, count: int) -> dict[int, float]:
        from stoic.memory.matrix import Matrix

        matrix = self._matrices.setdefault(vector.space, Matrix(self._agent, vector))
        return matrix.nearest(db, vector, among, count)


def _read_apart(path: Path, work: Callable[[Sql], T]) -> T:
    """With a write-ahead log, a reader that has its own connection delays no writer."""
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, isolation_level=None)) as db:
        db.execute("BEGIN")
        return work(db)
