"""The types that memory is made of, and the checks that turn what callers give into them.

A `checked_` function returns a value as it will be stored, or raises a `UsageError` that says why not.
"""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from numbers import Real
from typing import Any, Literal, Protocol, get_args, runtime_checkable

from msgspec import Struct, field
from msgspec.structs import replace

from stoic._util.wording import shorten, unknown
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import Message, encodable

Kind = Literal["note", "message", "fact", "preference", "summary", "task", "outcome", "lesson"]
KINDS: tuple[str, ...] = get_args(Kind)
UNDATED = datetime.fromtimestamp(0, UTC)
"""No query finds an entry of this time by its date."""
_LONGEST_TEXT = 1_000_000
_MOST_TAGS = 100


class Provenance(Struct, frozen=True, omit_defaults=True):
    """A provenance says where an entry's text was fetched from, and by what."""

    source_url: str = ""
    fetcher_id: str = ""
    source_hash: str = ""


class Entry(Struct, frozen=True, kw_only=True):
    """An entry is one memory. `Journal.add` takes its fields as arguments, and searches return it."""

    text: str
    id: int = 0
    """The store gives the id. In a `DreamResult`, a new entry has a negative one for others to refer to."""
    kind: Kind = "note"
    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    thread: str | None = None
    """Entries of one thread are neighbours, and are found by each other's words."""
    author: str | None = None
    """This is who said or wrote it. A query that names an author favours their entries."""
    importance: float = 0.5
    tags: tuple[str, ...] = ()
    sender: str | None = None
    project: str | None = None
    session: str | None = None
    """The entry came from this session."""
    quote: str = ""
    """The entry rests on these words in that session."""
    provenance: Provenance = Provenance()
    superseded_by: int | None = None
    """Once the entry with this id has replaced it, it is kept as history and no search finds it."""
    score: float = 0
    """A search sets the score, and higher is better."""
    distance: float | None = None
    """A search that compares vectors sets this cosine distance."""
    why: dict[str, float] | None = None
    """With `explain=True`, a search says here what added to the score and what took from it."""


class Scope(Struct, frozen=True):
    """A scope is what one run may see: its sender's and its project's entries, and those of neither."""

    agent: str
    sender: str | None = None
    project: str | None = None
    is_whole: bool = False
    """A whole scope, such as a dream's, covers all of the agent's entries, whoever they concern."""

    def covers(self, entry: Entry) -> bool:
        """Return whether a run in this scope may see the entry."""
        return self.is_whole or (
            entry.sender in (None, self.sender) and entry.project in (None, self.project)
        )


class SessionRecord(Struct, frozen=True, kw_only=True):
    """A record holds what has been said in a session since the last dream."""

    id: str
    messages: Sequence[Message]
    """Those with the role "user" hold only what the sender wrote."""
    at: datetime
    sender: str | None = None
    project: str | None = None
    start: int = 0
    end: int = 0
    """The messages lie between these two positions in the session's log."""


class DreamResult(Struct, kw_only=True):
    """A dream's result lists the memories that it added, changed and removed."""

    added: list[Entry] = field(default_factory=list)
    changed: list[Entry] = field(default_factory=list)
    """Changed entries are given as they should now be, and include the superseded ones."""
    removed: list[Entry] = field(default_factory=list)
    sessions: list[SessionRecord] = field(default_factory=list)
    """The dream has read these, so `load_sessions` should not return them again."""
    error: str = ""
    """If the model could not be used, this says why."""
    logged_as: str = ""
    """This session has the dream's log. Each tenant's dream has one of its own, in that tenant."""


@runtime_checkable
class DreamStore(Protocol):
    """An agent's `memory=` has these four methods, each sync or async. `Journal` is the built-in one."""

    async def load_sessions(self, scope: Scope) -> Sequence[SessionRecord]:
        """Return what no committed dream has read, oldest first."""

    async def load_memories(self, scope: Scope) -> Sequence[Entry]:
        """Return the entries that the scope covers, but for superseded ones."""

    async def commit(self, scope: Scope, result: DreamResult, existing: Sequence[Entry]) -> object:
        """Store all of the result or none. `existing` are the memories that it was worked out from."""

    async def search(self, query: str, *, top_k: int, scope: Scope | None = None) -> Sequence[Entry]:
        """Return the best matches that the scope covers."""


def checked_entry(entry: Entry) -> Entry:
    if not (isinstance(entry.text, str) and entry.text.strip()):
        raise UsageError(f"An entry needs some text, not {_shown(entry.text)}.")
    if len(entry.text) > _LONGEST_TEXT:
        raise UsageError(f"An entry holds at most {_LONGEST_TEXT:,} characters. Split this one.")
    if not isinstance(entry.quote, str):
        raise UsageError(f"An entry's quote is text, not {_shown(entry.quote)}.")
    source = entry.provenance
    parts = (
        (source.source_url, source.fetcher_id, source.source_hash) if isinstance(source, Provenance) else ()
    )
    if not (parts and all(isinstance(part, str) for part in parts)):
        raise UsageError(f'provenance is a Provenance(source_url="..."), not {_shown(source)}.')
    _check_names(entry, "thread", "project", "session")
    checked_kinds([entry.kind])
    return replace(
        entry,
        text=encodable(entry.text),
        author=None if entry.author is None else checked_person("author", entry.author),
        sender=None if entry.sender is None else checked_person("sender", entry.sender),
        quote=encodable(entry.quote),
        at=checked_time("at", entry.at),
        importance=checked_share("importance", entry.importance),
        tags=checked_tags(entry.tags),
        provenance=Provenance(*map(encodable, parts)),
        score=0,
        distance=None,
        why=None,
    )


def checked_scope(agent: str, scope: Scope | None) -> Scope:
    if scope is None:
        return Scope(agent, is_whole=True)
    if not (isinstance(scope, Scope) and scope.agent == agent):
        raise UsageError(f"This journal takes a Scope({agent!r}, sender, project), not {scope!r}.")
    _check_names(scope, "project")
    return scope if scope.sender is None else replace(scope, sender=checked_person("sender", scope.sender))


def checked_person(field: str, name: object) -> str:
    return checked_name(field, name.strip() if isinstance(name, str) else name)


def checked_name(field: str, name: object) -> str:
    # Mending a name could make two senders one.
    if not (isinstance(name, str) and name and "\0" not in name and encodable(name) == name):
        raise UsageError(f"{field} must be valid text that is not empty, not {_shown(name)}.")
    return name


def checked_kinds(kinds: Iterable[str]) -> tuple[str, ...]:
    names = _names("kind", kinds)
    for name in set(names).difference(KINDS):
        raise UsageError(unknown("kind of memory", name, KINDS))
    return names


def checked_tags(tags: Iterable[str]) -> tuple[str, ...]:
    if len(names := _names("tag", tags)) > _MOST_TAGS:
        raise UsageError(f"Give at most {_MOST_TAGS} tags, not {len(names)}.")
    return names


def checked_time(field: str, when: Any) -> datetime:
    try:
        moment = datetime.fromtimestamp(when.timestamp() if isinstance(when, datetime) else when, UTC)
        moment.astimezone()  # The index holds the local date, so there must be one.
    except (TypeError, ValueError, OverflowError, OSError):
        raise UsageError(f"{field} is a datetime or seconds since 1970, not {_shown(when)}.") from None
    return moment


def checked_share(field: str, value: Any) -> float:
    if not (isinstance(value, Real) and 0 <= float(value) <= 1):
        raise UsageError(f"{field} is a number from 0 to 1, not {_shown(value)}.")
    return float(value)


def checked_count(field: str, value: object) -> int:
    if not (isinstance(value, int) and value >= 0):
        raise UsageError(f"{field} is a whole number, zero or more, not {_shown(value)}.")
    return min(value, 2**60)


def _check_names(holder: Entry | Scope, *fields: str) -> None:
    for each in fields:
        if (name := getattr(holder, each)) is not None:
            checked_name(each, name)


def _names(field: str, names: Iterable[str]) -> tuple[str, ...]:
    several = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return tuple(dict.fromkeys(checked_name(f"A {field}", name) for name in several))


def _shown(value: object) -> str:
    return shorten(repr(value), 80)
