"""What the readers of all wire formats share."""

from abc import ABC, abstractmethod
from typing import Any

from msgspec import DecodeError, json

from stoic.kernel.exchange import Reply, Stop
from stoic.kernel.stream import Emit, TextDelta, ThinkingDelta, ToolCall
from stoic.kernel.wording import describe
from stoic.providers.failures import Failure

Json = dict[str, Any]

_decode_reply = json.Decoder(Reply, strict=False).decode  # A count may come as 9.0 or "9".


class Reader(ABC):
    """Builds one reply from its payloads: the events of a stream, or one whole document."""

    def __init__(self, source: str, emit: Emit) -> None:
        self.source = source
        self.finished = False
        """Whether the provider has said why the reply ended. Until then it may be cut short."""
        self.has_emitted = False
        self.uncounted_tokens = 0
        """Thinking that is billed although the provider leaves it out of its output count."""
        self._emit = emit

    @abstractmethod
    def take(self, payload: Json) -> None:
        """Raises `Failure` if the payload reports one."""

    @abstractmethod
    def reply(self) -> Reply: ...

    def checked_reply(self) -> Reply:
        """A field of the wrong type must not reach the log, which could then never be read again."""
        try:
            return _decode_reply(json.encode(self.reply()))
        except (ValueError, LookupError, TypeError, AttributeError, DecodeError) as error:
            raise Failure(f"its reply cannot be read ({describe(error)})", "server_error") from error

    def show(self, kind: type[TextDelta | ThinkingDelta], text: str | None) -> None:
        if text:
            if not isinstance(text, str):
                raise TypeError("its text is not a string")
            self.has_emitted = True
            self._emit(kind(text))


def call_from(wire_id: object, name: object, arguments: object, *, cut_off: bool = False) -> ToolCall:
    return ToolCall(str(wire_id or ""), str(name or "unnamed"), _arguments(arguments, cut_off))


def _arguments(sent: object, cut_off: bool) -> Json | str:
    if isinstance(sent, dict):
        return sent
    text = sent if isinstance(sent, str) else "" if sent is None else json.encode(sent).decode()
    if text.strip() in ("", "null"):
        # No arguments at all, unless the output limit came before the first of them.
        return text if cut_off else {}
    try:
        return json.decode(text, type=dict)
    except (DecodeError, RecursionError):
        return text


def stop_from(reason: str | None) -> Stop:
    match reason:
        case (
            "length" | "max_tokens" | "max_output_tokens" | "model_context_window_exceeded" | "server_timeout"
        ):
            return "length"
        case "refusal" | "content_filter":
            return "refusal"
        case "pause_turn":
            return "pause"
    return "end"
