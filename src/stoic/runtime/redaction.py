"""The one place where secrets are taken out of events.

The writer passes each event through here before it folds and stores it. Requests are built from the fold, so
what is kept out of the log is kept from the model too. A reply that streams is shown before it is logged, so
it passes through `LiveRedactor`.
"""

import os
import re
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from stoic._util.secrets import holds_secret, redact, redact_all, settled_length
from stoic.kernel import events as ev
from stoic.kernel.hosted import HostedCall
from stoic.kernel.messages import Message
from stoic.kernel.state import State
from stoic.kernel.stream import Discard, Emit, StreamEvent, TextDelta, ThinkingDelta

_VERBATIM = frozenset(
    {
        # These are looked up or compared later.
        *("at", "id", "call_id", "wire_id", "within", "key", "session", "name", "model", "provider"),
        *("status", "stage", "agent", "giver", "hands_to"),
        *("sha256", "media_type", "size", "pages", "seconds"),
        # A call runs as the model wrote it, and a provider gets its reasoning as it is.
        *("arguments", "native"),
        # A provider needs the keys in these, so they get stand-ins.
        "settings",
    }
)
_STAND_IN = r"\[redacted [0-9a-f]{16}\]"
# Many words end as some secret begins, and holding those back would make all text stutter.
_HARMLESS_LETTERS = 3

_stand_ins: dict[str, str] = {}
"""These are by the text that each stands for. They are random, so they say nothing of it."""
_stood_for: dict[str, str] = {}


def redacted(event: ev.Event, state: State) -> ev.Event | None:
    """Give the event without its secrets, or None if it then tells `state` nothing new."""
    match event:
        case ev.Replied():
            event = replace(event, message=_without_tainted_signature(event.message))
        case ev.RunStarted():
            event = replace(event, settings=withheld(event.settings))
        case ev.Amended(messages=tuple(parts)):
            clean = (
                _without_tainted_signature(each) if isinstance(each, Message) else each for each in parts
            )
            event = replace(event, messages=tuple(clean))
        case ev.Imported():
            event = replace(event, messages=tuple(map(_without_tainted_signature, event.messages)))
    event = redact_all(event, _VERBATIM)
    return None if _is_known(event, state) else event


class LiveRedactor:
    """Passes on a reply's events as they come, without their secrets, also one that is split between two."""

    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._kind: type[TextDelta | ThinkingDelta] = TextDelta
        self._tail = ""
        """The text ends in this, which may be the start of a secret."""
        self._shown = ""
        """This much of the tail has been passed on."""

    def emit(self, event: StreamEvent) -> None:
        if event.origin is not None:  # It is another run's, and no part of this reply.
            self._emit(redact_all(event))
        elif isinstance(event, TextDelta | ThinkingDelta):
            if type(event) is not self._kind:
                self.flush()
                self._kind = type(event)
            whole = self._tail + event.text
            cut = settled_length(whole)
            self._tail = whole[cut:]
            early = self._tail if len(self._tail) <= _HARMLESS_LETTERS else self._shown[cut:]
            self._show(redact(whole[:cut]) + early)
            self._shown = early
        elif isinstance(event, HostedCall):
            self.flush()
            self._emit(redact_all(event))
        else:
            if isinstance(event, Discard):
                self._tail = self._shown = ""
            self._emit(event)

    def flush(self) -> None:
        """Pass on what was held back, since the text has ended."""
        self._show(redact(self._tail))
        self._tail = self._shown = ""

    def _show(self, text: str) -> None:
        if new := text[len(os.path.commonprefix([text, self._shown])) :]:  # noqa: RUF071  These are no paths.
            self._emit(self._kind(new))


def withheld(value: Any) -> Any:
    """Copy a JSON value with a stand-in for each text that holds a secret. Only this process can undo it."""

    def stand_in(text: str) -> str:
        if redact(text) == text:
            return text
        made = _stand_ins.setdefault(text, f"[redacted {os.urandom(8).hex()}]")
        _stood_for[made] = text
        return made

    return _with_texts(value, stand_in)


def restored(value: Any) -> Any:
    """Undo `withheld`, or raise `KeyError` if another process did it."""
    return _with_texts(value, lambda text: _stood_for[text] if re.fullmatch(_STAND_IN, text) else text)


def _with_texts(value: Any, change: Callable[[str], str]) -> Any:
    match value:
        case str():
            return change(value)
        case dict():
            return {key: _with_texts(each, change) for key, each in value.items()}
        case list():
            return [_with_texts(each, change) for each in value]
    return value


def _without_tainted_signature(message: Message) -> Message:
    """Drop signed reasoning that holds a secret, since a provider refuses reasoning that was altered."""
    is_tainted = holds_secret(ev.encode([message.thinking, message.native]))
    return replace(message, native=None) if is_tainted else message


def _is_known(event: ev.Event, state: State) -> bool:
    """Say whether only its secret made the event look like a change, which would cause a needless reset."""
    match event:
        case ev.Instructed(instructions=instructions, knowledge=knowledge):
            return (instructions, knowledge) == (state.instructions, state.knowledge)
        case ev.Equipped(model=model, tools=tools, guidance=guidance):
            return (model, tools, guidance) == (state.model, tuple(state.tools.values()), state.guidance)
        case ev.Pinned(key=key, text=text):
            return state.pins.get(key) == text
    return False
