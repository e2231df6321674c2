"""One memory, and who may see it."""

from datetime import UTC, datetime
from typing import Literal

from msgspec import Struct, field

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
