"""What the journal needs of a database beyond plain SQL: a full-text index and an index of vectors.

The filters of a search and the splitting of text into words are here too, since every index shares them.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from itertools import pairwise
from typing import Any, NamedTuple, Protocol, TypedDict, TypeVar

from msgspec import Struct

from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError
from stoic.memory.entries import (
    Entry,
    Scope,
    checked_kinds,
    checked_name,
    checked_scope,
    checked_tags,
    checked_time,
)
from stoic.memory.ranking import Match
from stoic.storage.tables import Sql

T = TypeVar("T")

CALLERS = "caller:"
"""The name of each space of callers' own vectors starts with this."""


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


class Filters(TypedDict, total=False):
    """Every search takes these keyword arguments. An entry must be of one of `kinds`, and have all `tags`."""

    scope: Scope | None
    kinds: Iterable[str] | None
    tags: Iterable[str] | None
    since: datetime | float | None
    until: datetime | float | None
    without_session: str | None


class Filter(Struct, frozen=True):
    """A filter says which entries a search or a listing may return, in the SQL of any dialect."""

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
        """Return a condition on `memories AS m`, and its parameters."""
        tests: list[str] = ["m.agent = ?"] + ([] if self.superseded else ["m.superseded_by IS NULL"])
        values: list[Any] = [self.agent]
        for column, choices in (("sender", self.senders), ("project", self.projects), ("kind", self.kinds)):
            if choices is not None:
                tests.append(f"m.{column} IN ({placeholders(choices)})")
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
        """Return whether an entry that passed the filter earlier is still in scope and not superseded."""
        owners = ((entry.sender, self.senders), (entry.project, self.projects))
        is_in_scope = all(choices is None or (name or "") in choices for name, choices in owners)
        return is_in_scope and (self.superseded or entry.superseded_by is None)


def checked_filter(agent: str, given: Filters) -> Filter:
    """Turn a search's keyword arguments into a filter, or raise a `UsageError` that says what is wrong."""
    for name in given.keys() - Filters.__optional_keys__:
        raise UsageError(unknown("filter", name, Filters.__optional_keys__))
    scope = checked_scope(agent, given.get("scope"))
    kinds, session = given.get("kinds"), given.get("without_session")
    since, until = given.get("since"), given.get("until")
    return Filter(
        agent,
        senders=None if scope.is_whole else sorted({"", scope.sender or ""}),
        projects=None if scope.is_whole else sorted({"", scope.project or ""}),
        kinds=None if kinds is None else checked_kinds(kinds),
        tags=checked_tags(given.get("tags") or ()),
        since=None if since is None else checked_time("since", since).timestamp(),
        until=None if until is None else checked_time("until", until).timestamp(),
        without_session=None if session is None else checked_name("without_session", session),
    )


def placeholders(values: Sequence[object]) -> str:
    """Return one SQL placeholder for each value."""
    return ", ".join("?" * len(values)) or "NULL"


class IndexedText(NamedTuple):
    """An entry is found by the words of its own text, of its neighbours' and of its date."""

    entry: int
    text: str
    neighbours: str
    date: str


class Vector(NamedTuple):
    """A vector's data is little-endian 32-bit floats, scaled to a norm of one."""

    space: str
    """The space names the vector's maker and its length. Only vectors of one space are compared."""
    data: bytes


class Index(Protocol):
    """An index finds one agent's entries. It reads vectors from `memory_vectors`, and never writes them."""

    async def read(self, work: Callable[[Sql], T]) -> T:
        """Run queries where they hold up neither the event loop nor the log."""

    async def prepare_vectors(self) -> None:
        """Raise `StoreError` if the database cannot search vectors. Call it before making or using any."""

    def put(self, db: Sql, documents: Sequence[IndexedText]) -> None:
        """Index these entries, in place of whatever was indexed for them."""

    def drop(self, db: Sql, entries: Sequence[int]) -> None:
        """Take these entries out of the index."""

    def scrub(self, db: Sql) -> None:
        """Remove those traces of dropped or replaced entries that scrubbing the store would leave."""

    def match(self, db: Sql, terms: Sequence[str], among: Filter, count: int) -> list[Match]:
        """Return the best entries that have any of the terms, each with a BM25 above zero."""

    def nearest(self, db: Sql, vector: Vector, among: Filter, count: int) -> dict[int, float]:
        """Return the ids of the nearest entries with their cosines, nearest first."""


def indexable(text: str) -> str:
    """Return the text as it is indexed, with spaces between the characters of unspaced scripts."""
    plain = unicodedata.normalize("NFKC", text).replace("\0", " ")
    return plain if plain.isascii() else UNSPACED.sub(lambda run: f" {' '.join(run[0])} ", plain)


def date_words(at: float) -> str:
    """Return the local date as a query would name it, such as "8 May 2023"."""
    day = datetime.fromtimestamp(at)
    return f"{day.day} {_MONTHS[day.month - 1]} {day.year}"


def search_terms(query: str) -> list[list[str]]:
    """Return lists of terms to try in turn until one finds something. A term with a space is a phrase."""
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
