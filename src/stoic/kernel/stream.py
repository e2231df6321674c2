"""What a caller sees while a run goes on. `Done`, which is always last, is in `result.py`."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct


class StreamEvent(Struct, frozen=True, kw_only=True, omit_defaults=True):
    origin: str | None = None
    """The sub-agent that this event comes from, or None."""


Emit = Callable[[StreamEvent], None]


class TextDelta(StreamEvent, frozen=True):
    text: str


class ThinkingDelta(StreamEvent, frozen=True):
    text: str


class ToolCall(StreamEvent, frozen=True):
    """One whole call that the model made."""

    id: str
    """Stoic's own id, unique in the store."""
    name: str
    arguments: dict[str, Any] | str
    """The text as it was sent if that is cut off or is no JSON object. Such a call never runs."""
    wire_id: str = ""
    """The provider's id, which may be empty or repeat."""


class ToolProgress(StreamEvent, frozen=True):
    call_id: str
    message: str


class ToolResult(StreamEvent, frozen=True):
    call_id: str
    content: str
    is_error: bool = False


class Discard(StreamEvent, frozen=True):
    """Drop this turn's deltas so far: others will replace them."""


class Error(StreamEvent, frozen=True):
    """Something went wrong that does not end the run, such as a request that will be retried."""

    message: str
