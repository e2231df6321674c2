"""The filters of a search, and what it needs of a database beyond plain SQL, which is an index of vectors."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple, Protocol, TypedDict, TypeVar

from msgspec import Struct

from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError
from stoic.memory.entries import (
    Entry,
    Scope,
    checked_kinds,
    checked_name,
    checked_person,
    checked_scope,
    checked_tags,
    checked_time,
)
from stoic.storage.tables import Sql, placeholders

T = TypeVar("T")

CALLERS = "caller:"
"""The name of each space of callers' own vectors starts with this."""


class Filters(TypedDict, total=False):
    """Every search takes these keyword arguments. An entry must be of one of `kinds`, and have all `tags`.

    `sender` and `project` give all the entries of that one, and none that are shared.
    """

    scope: Scope | None
    sender: str | None
    project: str | None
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
    sender, project = given.get("sender"), given.get("project")
    since, until = given.get("since"), given.get("until")
    return Filter(
        agent,
        senders=_owners(scope, scope.sender, None if sender is None else checked_person("sender", sender)),
        projects=_owners(scope, scope.project, None if project is None else checked_name("project", project)),
        kinds=None if kinds is None else checked_kinds(kinds),
        tags=checked_tags(given.get("tags") or ()),
        since=None if since is None else checked_time("since", since).timestamp(),
        until=None if until is None else checked_time("until", until).timestamp(),
        without_session=None if session is None else checked_name("without_session", session),
    )


def _owners(scope: Scope, own: str | None, only: str | None) -> list[str] | None:
    if only is not None:
        return [only] if scope.is_whole or only == own else []
    return None if scope.is_whole else sorted({"", own or ""})


class Vector(NamedTuple):
    """A vector's data is little-endian 32-bit floats, scaled to a norm of one."""

    space: str
    """The space names the vector's maker and its length. Only vectors of one space are compared."""
    data: bytes
    words: Sequence[str] = ()
    signs: bytes = b""
    """A local model also gives a vector for each of `words`. Only the signs are kept, as one bit each."""


class Index(Protocol):
    """An index finds one agent's nearest vectors. It reads `memory_vectors`, and never writes it."""

    async def read(self, work: Callable[[Sql], T]) -> T:
        """Run queries where they hold up neither the event loop nor the log."""

    async def prepare_vectors(self) -> None:
        """Raise `StoreError` if the database cannot search vectors. Call it before making or using any."""

    def scrub(self) -> None:
        """Drop whatever is held in memory of entries that have been erased."""

    def nearest(self, db: Sql, vector: Vector, among: Filter, count: int) -> dict[int, float]:
        """Return the ids of the nearest entries with their cosines, nearest first."""
