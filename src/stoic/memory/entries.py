"""One memory, and who may see it."""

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


class Provenance(Struct, frozen=True, omit_defaults=True):
    source_url: str = ""
    fetcher_id: str = ""
    source_hash: str = ""


class Entry(Struct, frozen=True, kw_only=True):
    text: str
    id: int = 0
    """Given by the store. In a `DreamResult`, a new entry has a negative one that others may refer to."""
    kind: Kind = "note"
    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    thread: str | None = None
    importance: float = 0.5
    tags: tuple[str, ...] = ()
    sender: str | None = None
    project: str | None = None
    session: str | None = None
    """The session that it came from."""
    quote: str = ""
    """The words in that session that it rests on."""
    provenance: Provenance = Provenance()
    superseded_by: int | None = None
    """The entry that replaced it. It is kept as history, and no search finds it."""
    score: float = 0
    """From a search: higher is better."""
    distance: float | None = None
    """From a search by vector or meaning: the cosine distance."""


class Scope(Struct, frozen=True):
    """What one run may see: its sender's and its project's entries, and those that belong to neither."""

    agent: str
    sender: str | None = None
    project: str | None = None
    is_whole: bool = False
    """All of the agent's, whoever they concern, as in a dream."""

    def covers(self, entry: Entry) -> bool:
        return self.is_whole or (
            entry.sender in (None, self.sender) and entry.project in (None, self.project)
        )


class SessionRecord(Struct, frozen=True, kw_only=True):
    """What has been said in a session since the last dream."""

    id: str
    messages: Sequence[Message]
    """Those with the role "user" hold only what the sender wrote."""
    at: datetime
    sender: str | None = None
    project: str | None = None
    start: int = 0
    end: int = 0
    """The positions in its log between which they lie."""


class DreamResult(Struct, kw_only=True):
    added: list[Entry] = field(default_factory=list)
    changed: list[Entry] = field(default_factory=list)
    """As they should now be, superseded ones included."""
    removed: list[Entry] = field(default_factory=list)
    sessions: list[SessionRecord] = field(default_factory=list)
    """Those that have been dreamt of, and that `load_sessions` should not give again."""
    error: str = ""
    """Why the model could not be used, if it could not."""


@runtime_checkable
class DreamStore(Protocol):
    """`Journal` is one. The methods of your own may be sync or async."""

    async def load_sessions(self, scope: Scope) -> Sequence[SessionRecord]:
        """What no committed dream has read, oldest first."""

    async def load_memories(self, scope: Scope) -> Sequence[Entry]:
        """The entries that the scope covers, but for superseded ones."""

    async def commit(self, scope: Scope, result: DreamResult, existing: Sequence[Entry]) -> object:
        """Store all of the result or none. `existing` are the memories that it was worked out from."""

    async def search(self, query: str, *, top_k: int, scope: Scope | None = None) -> Sequence[Entry]:
        """The best matches that the scope covers."""


KINDS: tuple[str, ...] = get_args(Kind)
_LONGEST_TEXT = 1_000_000
_MOST_TAGS = 100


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
    for name in ("thread", "sender", "project", "session"):
        if (value := getattr(entry, name)) is not None:
            checked_name(name, value)
    checked_kinds([entry.kind])
    return replace(
        entry,
        text=encodable(entry.text),
        quote=encodable(entry.quote),
        at=checked_time("at", entry.at),
        importance=checked_share("importance", entry.importance),
        tags=checked_tags(entry.tags),
        provenance=Provenance(*map(encodable, parts)),
        score=0,
        distance=None,
    )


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


def _names(field: str, names: Iterable[str]) -> tuple[str, ...]:
    several = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return tuple(dict.fromkeys(checked_name(f"A {field}", name) for name in several))


def _shown(value: object) -> str:
    return shorten(repr(value), 80)
