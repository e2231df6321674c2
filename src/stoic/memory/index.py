"""What the journal needs of a database beyond plain SQL: a full-text index and an index of vectors."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import pairwise
from typing import Any, NamedTuple, Protocol, TypeVar

from msgspec import Struct

from stoic.memory.entries import Entry, Scope
from stoic.storage.tables import Sql


class Filter(Struct, frozen=True):
    agent: str
    senders: Sequence[str] | None = None
    """Here as in the table, "" stands for none, so that one index serves "theirs or nobody's"."""
    projects: Sequence[str] | None = None
    kinds: Sequence[str] | None = None
    tags: Sequence[str] = ()
    since: float | None = None
    until: float | None = None
    without_session: str | None = None
    superseded: bool = False

    def sql(self) -> tuple[str, list[Any]]:
        """A condition on `memories AS m`, and its parameters."""
        tests: list[str] = ["m.agent = ?"] + ([] if self.superseded else ["m.superseded_by IS NULL"])
        values: list[Any] = [self.agent]
        for column, choices in (("sender", self.senders), ("project", self.projects), ("kind", self.kinds)):
            if choices is not None:
                tests.append(f"m.{column} IN ({marks(choices)})")
                values += choices
        for test, value in (
            ("m.at >= ?", self.since),
            ("m.at <= ?", self.until),
            ("m.session <> ?", self.without_session),
            *(("m.id IN (SELECT entry FROM memory_tags WHERE tag = ?)", tag) for tag in self.tags),
        ):
            if value is not None:
                tests.append(test)
                values.append(value)
        return " AND ".join(tests), values

    def may_see(self, entry: Entry) -> bool:
        owners = ((entry.sender, self.senders), (entry.project, self.projects))
        is_in_scope = all(choices is None or (name or "") in choices for name, choices in owners)
        return is_in_scope and (self.superseded or entry.superseded_by is None)


def covered_by(scope: Scope) -> Filter:
    if scope.is_whole:
        return Filter(scope.agent)
    return Filter(scope.agent, sorted({"", scope.sender or ""}), sorted({"", scope.project or ""}))


def marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values)) or "NULL"


T = TypeVar("T")

NEIGHBOUR_WEIGHT = 0.5
CALLERS = "caller:"
"""Starts the name of each space of callers' own vectors."""


class Document(NamedTuple):
    entry: int
    text: str
    neighbours: str
    date: str


class Match(NamedTuple):
    entry: int
    score: float
    """Above zero, and higher is better."""
    is_direct: bool
    """Whether it would match without its neighbours."""


class Vector(NamedTuple):
    space: str
    """Its maker and its length. Only vectors of one space are compared."""
    data: bytes
    """Little-endian 32-bit floats, scaled to a norm of one."""


class Index(Protocol):
    """One agent's. Vectors are rows of `memory_vectors`, which an index reads and never writes."""

    async def read(self, work: Callable[[Sql], T]) -> T:
        """Run queries where they hold up neither the event loop nor the log."""

    async def prepare_vectors(self) -> None:
        """Raise `StoreError` if the database cannot search vectors. Call it before making or using any."""

    def put(self, db: Sql, documents: Sequence[Document]) -> None: ...

    def drop(self, db: Sql, entries: Sequence[int]) -> None: ...

    def scrub(self, db: Sql) -> None:
        """Leave no trace of what has been dropped or replaced."""

    def match(self, db: Sql, terms: Sequence[str], among: Filter, count: int) -> list[Match]:
        """The best entries that have any of the terms."""

    def nearest(self, db: Sql, vector: Vector, among: Filter, count: int) -> dict[int, float]:
        """The nearest entries with their cosines, nearest first."""


_MOST_TERMS = 48
_HAN = "\u3400-\u9fff\U00020000-\U0003134f"
# Chinese and Japanese have no spaces, and Korean joins particles to words, so each character is a word.
UNSPACED = re.compile(f"([\u3041-\u30fa\u30fc-\u30ff\uac00-\ud7a3{_HAN}]+)")
_LONE_HAN = re.compile(f"(?<![{_HAN}])[{_HAN}](?![{_HAN}])")
# What is left holds none of any index's query syntax.
_WORD = re.compile(r"[^\s\x00-/:-@\[-`{-\x7f\u2000-\u206f\u3000-\u3004\u3008-\u303f]+")
_MONTHS = re.findall(
    r"\w+", "January February March April May June July August September October November December"
)
_STOPWORDS = frozenset(
    re.findall(
        r"\w+",
        """a about after again all also am an and any are as at be because been before being both but by
        can could d did do does doing during each for from had has have having he her here hers herself
        him himself his how i if in into is it its itself just ll m me might more most my myself no nor
        not of off on once only or other our ours out over re s same shall she should so some such t
        than that the their theirs them themselves then there these they this those through to too until
        up us ve very was we were what when where which while who whom whose why will with would you
        your yours""",
    )
)


def indexed(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).replace("\0", " ")
    return plain if plain.isascii() else UNSPACED.sub(lambda run: f" {' '.join(run[0])} ", plain)


def date_words(at: float) -> str:
    day = datetime.fromtimestamp(at)
    return f"{day.day} {_MONTHS[day.month - 1]} {day.year}"


def attempts(query: str) -> list[list[str]]:
    """Lists of terms to try in turn until one finds something. A term with a space is a phrase."""
    terms: list[str] = []
    characters: list[str] = []
    for word in _WORD.findall(UNSPACED.sub(r" \1 ", unicodedata.normalize("NFKC", query))):
        if word[1:] and UNSPACED.match(word):
            terms += [*map(" ".join, pairwise(word)), *_LONE_HAN.findall(word)]
            characters += re.findall(f"[{_HAN}]", word)
        else:
            terms.append(word.lower())
    telling = [term for term in terms if term not in _STOPWORDS] or terms
    return [list(dict.fromkeys(each))[:_MOST_TERMS] for each in (telling, characters) if each]
