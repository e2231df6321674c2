"""What Stoic needs of a memory."""

from collections.abc import Sequence
from datetime import datetime
from typing import Protocol, runtime_checkable

from msgspec import Struct, field

from stoic.kernel.messages import Message
from stoic.memory.entries import Entry, Scope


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
