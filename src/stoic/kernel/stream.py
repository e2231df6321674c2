"""What a caller sees while a run goes on. `Done`, which is always last, is in `result.py`."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct


class StreamEvent(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Everything that `agent.stream` yields is one of these."""

    origin: str | None = None
    """If the event comes from a sub-agent, this is its name."""


Emit = Callable[[StreamEvent], None]


class TextDelta(StreamEvent, frozen=True):
    """The model has written the next piece of its reply."""

    text: str


class ThinkingDelta(StreamEvent, frozen=True):
    """The model has written the next piece of its reasoning."""

    text: str


class ToolCall(StreamEvent, frozen=True):
    """The model has asked for a tool to be called."""

    id: str
    """Stoic gives each call an id that is unique in the store."""
    name: str
    arguments: dict[str, Any] | str
    """Arguments that are cut off or are no JSON object stay as text, and such a call never runs."""
    wire_id: str = ""
    """The provider's own id for the call may be empty or repeat."""


class ToolCallDelta(StreamEvent, frozen=True):
    """The model has written the next piece of a call's arguments. It needs `partial=True`."""

    id: str
    """The `ToolCall` will have this id. A provider gives any that tells its reply's calls apart."""
    name: str
    text: str


class PartialOutput(StreamEvent, frozen=True):
    """This is the typed answer so far, as plain JSON values, and not validated. It needs `partial=True`."""

    value: Any


PARTIAL = (ToolCallDelta, PartialOutput)


class ToolProgress(StreamEvent, frozen=True):
    """A running tool has said how it is getting on."""

    call_id: str
    message: str


class ToolResult(StreamEvent, frozen=True):
    """A call has finished, and its result is in the log."""

    call_id: str
    content: str
    is_error: bool = False


class Speaker(StreamEvent, frozen=True):
    """This agent speaks from here on. Only a stream with `speakers=True` has these."""

    agent: str
    giver: str = ""
    """This agent has just handed the conversation over. At the start of a stream there is none."""


class Discard(StreamEvent, frozen=True):
    """Drop this turn's deltas so far: others will replace them."""


class Error(StreamEvent, frozen=True):
    """Something went wrong that does not end the run, such as a request that will be retried."""

    message: str
