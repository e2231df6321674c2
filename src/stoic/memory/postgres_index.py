"""The journal's index in PostgreSQL: a table of stemmed words for BM25, and pgvector.

PostgreSQL's own `ts_rank` takes no account of how rare a word is, so the scores here are those of FTS5.
"""

import re
import struct
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeVar

from stoic.memory.index import UNSPACED, Filter, IndexedText, Vector
from stoic.memory.ranking import NEIGHBOUR_WEIGHT, Match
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
MIGRATION = f"""CREATE TEXT SEARCH DICTIONARY memory_stems (TEMPLATE = snowball, LANGUAGE = english);
    CREATE TABLE memory_lengths (entry BIGINT PRIMARY KEY, agent TEXT NOT NULL, length INTEGER NOT NULL);
    CREATE INDEX memory_lengths_by_agent ON memory_lengths (agent) INCLUDE (length);
    CREATE TABLE memory_words (
        entry BIGINT NOT NULL, length INTEGER NOT NULL, own INTEGER NOT NULL, beside INTEGER NOT NULL,
        agent TEXT COLLATE "C" NOT NULL, word TEXT COLLATE "C" NOT NULL
    );
    CREATE INDEX memory_words_by_word ON memory_words (word, agent);
    CREATE INDEX memory_words_by_entry ON memory_words (entry);
    {_TRY_VECTORS.format(otherwise="NULL")}"""
_INDEX_TABLES = ("memory_words", "memory_lengths")

_LONGEST_WORD = 100
_ACCENTS = re.compile("[\u0300-\u036f]")
_STEM = "(ts_lexize('memory_stems', word))[1]"
_PUT = f"""INSERT INTO memory_words
    SELECT entry, length, sum(own), sum(beside), ?, {_STEM} AS stem
    FROM unnest(?::BIGINT[], ?::INTEGER[], ?::INTEGER[], ?::INTEGER[], ?::TEXT[])
        AS given (entry, length, own, beside, word)
    GROUP BY entry, length, stem"""
_K1, _B = 1.2, 0.75
_SCORED = f"""WITH whole AS MATERIALIZED (
        SELECT count(*)::FLOAT8 AS entries, avg(length)::FLOAT8 AS usual FROM memory_lengths WHERE agent = ?
    ), hits AS (
        SELECT entry, length, own, own + {NEIGHBOUR_WEIGHT}::FLOAT8 * beside AS times,
            count(*) OVER (PARTITION BY word) AS holders
        FROM memory_words
        WHERE agent = ? AND word = ANY(ARRAY(SELECT {_STEM} FROM unnest(?::TEXT[]) AS word))
    )
    SELECT entry, sum(
        greatest(ln((entries - holders + 0.5) / (holders + 0.5)), 1e-6)
        * times * {_K1 + 1} / (times + {_K1} * ({1 - _B} + {_B} * length / usual))
    )::REAL AS score, bool_or(own > 0) AS is_direct
    FROM hits, whole GROUP BY entry"""


class PostgresIndex:
    """This `Index` searches by words on any server, and by vectors once the server has pgvector."""

    def __init__(self, tables: Tables, agent: str) -> None:
        self._tables, self._agent = tables, agent
        self._has_vectors = False

    async def read(self, work: Callable[[Sql], T]) -> T:
        return await self._tables.read(work)

    async def prepare_vectors(self) -> None:
        if not (self._has_vectors or await self._tables.read(_has_vectors)):
            await self._tables.write(_add_vectors)
        self._has_vectors = True

    def put(self, db: Sql, documents: Sequence[IndexedText]) -> None:
        self.drop(db, [each.entry for each in documents])
        lengths, rows = [], []
        for each in documents:
            own, beside = _words(f"{each.text} {each.date}"), _words(each.neighbours)
            length = len(own) + len(beside)
            lengths.append((each.entry, self._agent, length))
            in_own, in_beside = Counter(own + _pairs(own)), Counter(beside + _pairs(beside))
            rows += [(each.entry, length, in_own[word], in_beside[word], word) for word in in_own | in_beside]
        db.executemany("INSERT INTO memory_lengths VALUES (?, ?, ?)", lengths)
        if rows:
            db.execute(_PUT, (self._agent, *map(list, zip(*rows, strict=True))))

    def drop(self, db: Sql, entries: Sequence[int]) -> None:
        for table in _INDEX_TABLES if entries else ():
            db.execute(f"DELETE FROM {table} WHERE entry = ANY(?::BIGINT[])", (list(entries),))

    def scrub(self, db: Sql) -> None:
        """The index is plain rows, which the store's own scrubbing covers."""

    def match(self, db: Sql, terms: Sequence[str], among: Filter, count: int) -> list[Match]:
        condition, values = among.sql()
        words = [word for each in map(_words, terms) for word in _pairs(each) or each]
        best = "ORDER BY score DESC, entry DESC"
        # Sorted first, so that the filter is tested only until enough have passed.
        query = (
            f"SELECT * FROM ({_SCORED} {best} OFFSET 0) AS scored "
            f"WHERE (SELECT {condition} FROM memories AS m WHERE m.id = scored.entry) {best} LIMIT ?"
        )
        return [Match(*row) for row in db.execute(query, (self._agent, self._agent, words, *values, count))]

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


def _words(text: str) -> list[str]:
    """Split text into words. PostgreSQL's parser would keep paths whole, and depends on the locale."""
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text.casefold())))
    spaced = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in plain)
    return [word[:_LONGEST_WORD] for word in spaced.split()]


def _pairs(words: list[str]) -> list[str]:
    """Return each two adjacent characters of an unspaced script, which are a query's only phrases."""
    return [" ".join(pair) for pair in pairwise(words) if all(map(UNSPACED.match, pair))]
