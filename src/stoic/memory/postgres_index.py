"""The journal's index of vectors for PostgreSQL, which is pgvector."""

import struct
from collections.abc import Callable
from typing import TypeVar

from stoic.memory.index import Filter, Vector
from stoic.storage.tables import Sql, Tables

T = TypeVar("T")

OLDEST_PGVECTOR = "0.4"  # Before it, a vector had at most 1,024 numbers, and its storage could not be set.

# The column is derived from the little-endian floats that the journal writes in every dialect.
_VECTORS = """CREATE EXTENSION IF NOT EXISTS vector;
    CREATE FUNCTION vector_of(data BYTEA) RETURNS vector IMMUTABLE RETURN ARRAY(
        SELECT (1 - 2 * (bits >> 31)) * ((bits & 8388607) + sign(exponent) * 8388608)
            * 2::FLOAT8 ^ (greatest(exponent, 1) - 150)
        FROM generate_series(0, length(data) - 4, 4) AS at,
        LATERAL (
            SELECT get_byte(data, at) + (get_byte(data, at + 1) << 8) + (get_byte(data, at + 2) << 16)
                + (get_byte(data, at + 3)::BIGINT << 24) AS bits OFFSET 0
        ) AS number,
        LATERAL (SELECT (bits >> 23) & 255 AS exponent) AS part
        ORDER BY at
    )::vector;
    ALTER TABLE memory_vectors ADD embedding vector GENERATED ALWAYS AS (vector_of(vector)) STORED;
    ALTER TABLE memory_vectors ALTER embedding SET STORAGE MAIN"""
# One statement, so on one line. It catches a pgvector that is absent, old, barred or off the search path.
_TRY_VECTORS = f"""DO $$ BEGIN {_VECTORS};
    EXCEPTION WHEN feature_not_supported OR undefined_file OR insufficient_privilege OR undefined_object
    THEN {{otherwise}}; END $$""".replace("\n", " ")
_EXPLAIN = (
    f"RAISE 'a journal needs pgvector {OLDEST_PGVECTOR} or newer to store or search vectors (%). Install it "
    "on the server and have a superuser run CREATE EXTENSION vector (or ALTER EXTENSION vector UPDATE) in "
    "this database, or search by words with embedder=None', SQLERRM"
)
_HAS_VECTORS = (
    "SELECT FROM pg_attribute WHERE attrelid = 'memory_vectors'::regclass AND attname = 'embedding'"
)

# Where pgvector cannot be had, `prepare_vectors` adds the column once it can.
MIGRATION = _TRY_VECTORS.format(otherwise="NULL")


class PostgresIndex:
    """This `Index` works once the server has pgvector, and says what to install until then."""

    def __init__(self, tables: Tables, agent: str) -> None:
        self._tables, self._agent = tables, agent
        self._has_vectors = False

    async def read(self, work: Callable[[Sql], T]) -> T:
        return await self._tables.read(work)

    async def prepare_vectors(self) -> None:
        if not (self._has_vectors or await self._tables.read(_has_vectors)):
            await self._tables.write(_add_vectors)
        self._has_vectors = True

    def scrub(self) -> None:
        """Nothing is held in memory."""

    def nearest(self, db: Sql, vector: Vector, among: Filter, count: int) -> dict[int, float]:
        condition, values = among.sql()
        numbers = str([number for (number,) in struct.iter_unpack("<f", vector.data)])
        query = (
            "SELECT * FROM (SELECT entry, -(embedding <#> ?::vector) AS cosine FROM memory_vectors "
            "WHERE agent = ? AND space = ? ORDER BY cosine DESC, entry DESC OFFSET 0) AS scored "
            f"WHERE (SELECT {condition} FROM memories AS m WHERE m.id = scored.entry) "
            "ORDER BY cosine DESC, entry DESC LIMIT ?"
        )
        return dict(db.execute(query, (numbers, self._agent, vector.space, *values, count)).fetchall())


def _has_vectors(db: Sql) -> bool:
    return bool(db.execute(_HAS_VECTORS).rowcount)


def _add_vectors(db: Sql) -> None:
    # Asked again under the lock: another process may have got there first.
    if not _has_vectors(db):
        db.execute(_TRY_VECTORS.format(otherwise=_EXPLAIN))
