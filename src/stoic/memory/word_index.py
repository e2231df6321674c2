"""The index of the entries' words, in plain tables, so that every database finds and scores alike.

The databases' own full-text searches differ in their stems, and in how they weigh a rare word. They would
also count it among the entries of every agent and tenant.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec import json

from stoic._util.words import Query, date_terms, terms_in
from stoic.memory.entries import UNDATED, Entry
from stoic.memory.index import Filter
from stoic.storage.tables import Sql, insert_rows, pages, placeholders

TABLES = """CREATE TABLE memory_totals (
        id {serial}, agent TEXT NOT NULL UNIQUE, entries BIGINT NOT NULL, length BIGINT NOT NULL
    );
    CREATE TABLE memory_documents (
        entry {key}, earlier BIGINT, later BIGINT, length INTEGER NOT NULL, terms TEXT NOT NULL
    );
    CREATE TABLE memory_postings (
        journal BIGINT NOT NULL, term TEXT NOT NULL, entry BIGINT NOT NULL, times INTEGER NOT NULL,
        length INTEGER NOT NULL, PRIMARY KEY (journal, term, entry)
    ){without_rowid}"""
TABLE_NAMES = ("memory_totals", "memory_documents", "memory_postings")

_K1, _B = 1.2, 0.75
_ALL_ROWS = 2**62


class Statistics(NamedTuple):
    """These figures of one journal are what BM25 needs, for one query."""

    journal: int
    usual_length: float
    rarity: dict[str, float]
    """This is each term's inverse document frequency."""
    known: frozenset[str]
    """Some entry has each of these terms."""

    def strength(self, times: int, length: float | None = None) -> float:
        """Return what a term counts for in a text of this length that has it so many times."""
        relative = 1 if length is None else length / self.usual_length
        return times * (_K1 + 1) / (times + _K1 * (1 - _B + _B * relative))


class Matches(NamedTuple):
    """These entries have some of a query's terms."""

    query: Query
    terms: list[str]
    """They were found by these."""
    statistics: Statistics
    entries: list[int]


class WordIndex:
    """This keeps one agent's terms, and each entry's neighbours, in the caller's transaction."""

    def __init__(self, agent: str) -> None:
        self._agent = agent

    def put(self, db: Sql, entries: Sequence[Entry]) -> None:
        """Index these entries, in place of whatever was indexed for them."""
        self.drop(db, [each.id for each in entries])
        if not entries:
            return
        counted = terms_in([each.text for each in entries] + [each.author or "" for each in entries])
        documents, postings = [], []
        for entry, own, name in zip(entries, counted, counted[len(entries) :], strict=False):
            length = (terms := own | name).total()
            terms.update(date_terms(entry.at) if entry.at != UNDATED else ())
            documents.append((entry.id, None, None, length, json.encode(terms).decode()))
            postings += [(term, entry.id, times, length) for term, times in terms.items()]
        journal = self._count(db, len(entries), sum(each[3] for each in documents))
        insert_rows(db, "memory_documents", documents)
        insert_rows(db, "memory_postings", [(journal, *each) for each in sorted(postings)])

    def drop(self, db: Sql, ids: Sequence[int]) -> None:
        """Take these entries out of the index."""
        for page in pages(ids):
            query = f"DELETE FROM memory_documents WHERE entry IN ({placeholders(page)})"
            if gone := db.execute(f"{query} RETURNING entry, length, terms", page).fetchall():
                journal = self._count(db, -len(gone), -sum(length for _, length, _ in gone))
                db.executemany(
                    "DELETE FROM memory_postings WHERE journal = ? AND term = ? AND entry = ?",
                    [(journal, term, entry) for entry, _, terms in gone for term in json.decode(terms)],
                )

    def link(self, db: Sql, neighbours: Mapping[int, tuple[int | None, int | None]]) -> None:
        """Record which entries come before and after each of these in its thread."""
        query = "UPDATE memory_documents SET earlier = ?, later = ? WHERE entry = ?"
        db.executemany(query, [(*pair, entry) for entry, pair in neighbours.items()])

    def match(self, db: Sql, query: Query, among: Filter, count: int) -> Matches:
        """Find the best entries by BM25 that pass the filter. A date finds them only if no word does."""
        words, dates = list(dict.fromkeys(query.stems.values())), list(query.dates)
        statistics = self._statistics(db, [*words, *query.characters, *dates])
        # A date that most entries have, such as this year, would cost much and tell little.
        rare_dates = [each for each in dates if statistics.rarity[each] > math.log(2)]
        for terms in (words, query.characters, dates):
            if not statistics.known.isdisjoint(terms):
                sought = sorted(statistics.known.intersection(terms + rare_dates))
                if entries := _best(db, statistics, sought, among, count):
                    return Matches(query, terms, statistics, entries)
        return Matches(query, [], statistics, [])

    def _statistics(self, db: Sql, terms: Sequence[str]) -> Statistics:
        query = "SELECT id, entries, length FROM memory_totals WHERE agent = ?"
        journal, entries, length = db.execute(query, (self._agent,)).fetchone() or (0, 0, 0)
        query = f"SELECT term, count(*) {_postings(terms)} GROUP BY term"
        holders = dict(db.execute(query, (journal, *terms)).fetchall())
        rarity = {term: math.log((entries + 1) / (holders.get(term, 0) + 0.5)) for term in terms}
        return Statistics(journal, max(length, 1) / max(entries, 1), rarity, frozenset(holders))

    def _count(self, db: Sql, entries: int, length: int) -> int:
        """Add to the agent's totals, and return the number that stands for it in the postings."""
        ((journal,),) = db.execute(
            "INSERT INTO memory_totals (agent, entries, length) VALUES (?, ?, ?) ON CONFLICT (agent) "
            "DO UPDATE SET entries = memory_totals.entries + excluded.entries, "
            "length = memory_totals.length + excluded.length RETURNING id",
            (self._agent, entries, length),
        ).fetchall()
        return int(journal)


def _best(db: Sql, statistics: Statistics, terms: Sequence[str], among: Filter, count: int) -> list[int]:
    # Whole numbers add up to the same in any order, and so ties fall alike in every database.
    rarity = "CASE term " + "WHEN ? THEN ? " * len(terms) + "END"
    score = f"sum(round({rarity} * times / (times + ? + ? * length) * 1e6))"
    scored = f"SELECT entry {_postings(terms)} GROUP BY entry ORDER BY {score} DESC, entry DESC"
    weights = chain.from_iterable((term, statistics.rarity[term]) for term in terms)
    scoring = (statistics.journal, *terms, *weights, _K1 * (1 - _B), _K1 * _B / statistics.usual_length)
    condition, values = among.sql()
    # The inner limit keeps the order, so that the filter is tested only until enough have passed.
    query = (
        f"SELECT entry FROM ({scored} LIMIT {_ALL_ROWS} OFFSET 0) AS scored "
        f"WHERE (SELECT {condition} FROM memories AS m WHERE m.id = scored.entry) LIMIT ?"
    )
    return [entry for (entry,) in db.execute(query, (*scoring, *values, count))]


def _postings(terms: Sequence[str]) -> str:
    return f"FROM memory_postings WHERE journal = ? AND term IN ({placeholders(terms)})"
