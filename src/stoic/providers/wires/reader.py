"""What the readers of all wire formats share."""

import json as lenient_json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import DecodeError, json, to_builtins
from msgspec.structs import astuple, replace

from stoic._util.partial_json import whole_characters
from stoic._util.wording import describe, shorten
from stoic.kernel.arguments import read_arguments
from stoic.kernel.exchange import Reply, Request, Stop
from stoic.kernel.hosted import WEB_SEARCH, Citation, HostedCall, finished
from stoic.kernel.messages import Native
from stoic.kernel.stream import Discard, Emit, TextDelta, ThinkingDelta, ToolCall, ToolCallDelta
from stoic.kernel.usage import Usage
from stoic.providers.failures import UNREADABLE, Failure, Garbled
from stoic.providers.wires.tags import TagSplitter, call_written_in, split_reasoning

Json = dict[str, Any]

_NO_REASONS = {"", "null", "none", "finish_reason_unspecified"}
_ENDS = {
    *("stop", "stopped", "stop_sequence", "stop_word", "end", "end_turn", "end_of_turn", "eos", "eos_token"),
    *("complete", "completed", "done", "finished", "normal", *_NO_REASONS),
}
_ENDS_TO_CALL = {"tool_calls", "tool_call", "tool_use", "function_call"}
_GARBLED = r"malformed|unexpected_tool_call|too_many_tool_calls|invalid_tool|schema_enforcement_failed"
_CUT_OFF = r"length|max_\w*tokens|token_limit|context_window|server_timeout|continuation|compaction"
_FILTERED = (
    r"refus|filter|safety|recitation|block|prohibited|spii|guardrail|sensitive|armor|policy|moderation"
    r"|escalation|language|pup_limited|toxic"
)
_LARGEST_COUNT = 2**53

_decode_reply = json.Decoder(Reply, strict=False).decode  # A count may come as 9.0 or "9".


class Reader(ABC):
    """Builds one reply from its payloads: the events of a stream, or one whole document."""

    def __init__(self, source: str, request: Request, emit: Emit) -> None:
        self.source, self.request = source, request
        self.finished = False
        """If true, the provider has said why the reply ended. Until then it may be cut short."""
        self.hour_writes = 0
        """This many tokens were written to a cache that lasts an hour."""
        self.hosted: list[HostedCall] = []
        """The vendor has finished these calls so far, and they have been shown."""
        self._emit = emit
        self._splitter = TagSplitter()
        self._half_character = ""
        self._shown_thinking: list[str] = []
        self._shown_text: list[str] = []
        self._has_shown_call = False

    @property
    def has_emitted(self) -> bool:
        return bool(self._shown_thinking or self._shown_text or self._has_shown_call or self.hosted)

    @property
    def shown_size(self) -> int:
        """It has shown this many bytes of text and thinking."""
        return len("".join(self._shown_thinking + self._shown_text).encode(errors="replace"))

    @abstractmethod
    def take(self, payload: Json) -> bool:
        """Take a payload, and say whether it was more than a keep-alive. An error raises `Failure`."""

    @abstractmethod
    def usage(self) -> Usage | None: ...

    @abstractmethod
    def reply(self) -> Reply:
        """Give the reply, without its usage."""

    def hosted_calls(self) -> Sequence[HostedCall]:
        """Give the calls that the vendor has made so far, in order."""
        return ()

    def citations(self) -> Iterable[Citation]:
        return ()

    def fees(self, per_search: float) -> float:
        """Give what the finished hosted calls cost beside their tokens, in dollars."""
        return per_search * sum(call.name == WEB_SEARCH and not call.is_error for call in self.hosted)

    def checked_fees(self, per_search: float) -> float:
        """Give the fees, or those of the searches that were shown if the reply is too damaged to say."""
        try:
            return self.fees(per_search)
        except UNREADABLE:
            return Reader.fees(self, per_search)

    def show_hosted(self, calls: Sequence[HostedCall] | None = None) -> None:
        """Show the hosted calls that have finished since the last were shown."""
        for call in finished(self.hosted_calls() if calls is None else calls)[len(self.hosted) :]:
            self.hosted.append(call)
            self._emit(call)

    def checked_reply(self) -> Reply:
        """Give the whole reply, with its reasoning apart from its text. Its deltas then add up to it."""
        reply = _checked(self._whole_reply)
        self.show_hosted(reply.hosted)
        if reply.text:
            reply = self._without_inline_reasoning(reply)
        self._check_for_call_in_text(reply)
        self._show_the_rest(reply)
        return reply

    def _whole_reply(self) -> Reply:
        reply, cited = self.reply(), tuple(dict.fromkeys(self.citations()))
        return replace(reply, usage=self.usage(), hosted=self.hosted_calls(), citations=cited)

    def checked_usage(self) -> Usage | None:
        """Give what a reply that failed has cost."""
        return _checked(lambda: Reply(usage=self.usage())).usage

    def show_text(self, text: str | None) -> None:
        if text:
            if self._splitter.is_in_answer and text.isascii() and not self._half_character:
                self._shown_text.append(text)
                self._emit(TextDelta(text))
            else:
                self._show(*self._splitter.feed(self._whole_characters(text)))

    def show_thinking(self, text: str | None) -> None:
        if text:
            self._show(self._whole_characters(text), "")

    def show_call(self, key: object, name: str | None, text: str | None) -> None:
        """Show a piece of a call's arguments, if that is wanted. `key` tells the reply's calls apart."""
        if self.request.partial and name and text:
            self._has_shown_call = True
            self._emit(ToolCallDelta(str(key), name.strip(), text))

    def _show(self, thinking: str, text: str) -> None:
        if thinking:
            self._shown_thinking.append(thinking)
            self._emit(ThinkingDelta(thinking))
        if text:
            self._shown_text.append(text)
            self._emit(TextDelta(text))

    def _show_the_rest(self, reply: Reply) -> None:
        thinking, text = "".join(self._shown_thinking), "".join(self._shown_text)
        if not (reply.thinking.startswith(thinking) and reply.text.startswith(text)):
            self._emit(Discard())  # As when a closing tag shows that the text before it was reasoning.
            thinking, text, self.hosted = "", "", []
            self.show_hosted(reply.hosted)
        self._show(reply.thinking[len(thinking) :], reply.text[len(text) :])

    def _whole_characters(self, text: str) -> str:
        """Hold back the first half of a surrogate pair until the second comes."""
        text, self._half_character = whole_characters(self._half_character + text)
        return text

    def _without_inline_reasoning(self, reply: Reply) -> Reply:
        thinking, text = split_reasoning(reply.text)
        if len(text) == len(reply.text):
            return reply
        inline = reply.text[: len(reply.text) - len(text)]
        # Some servers give the same reasoning in its own field too.
        thinking = reply.thinking if thinking.strip() in reply.thinking else reply.thinking + thinking
        native = replace(reply.native or Native(self.source), inline=inline)
        return replace(reply, text=text, thinking=thinking, native=native)

    def _check_for_call_in_text(self, reply: Reply) -> None:
        """A server that cannot parse a call may pass its markup on as the answer, or as the reasoning."""
        if reply.calls or reply.stop != "end" or self.request.tool_choice == "none":
            return
        call = call_written_in(reply.text.strip() or reply.thinking) if self.request.tools else ""
        if call and any(tool.name in call for tool in self.request.tools):
            raise Garbled(f"the model wrote a call as text: {shorten(call, 300)}")


def call_from(wire_id: object, name: object, arguments: object, *, cut_off: bool = False) -> ToolCall:
    """Make a call. Its arguments stay text, so that it never runs, unless they have one clear meaning."""
    return ToolCall(str(wire_id or ""), str(name or "unnamed").strip(), _arguments(arguments, cut_off))


def is_reason(value: object) -> bool:
    """Say whether this ends a reply. Some servers fill the field of every chunk with a word for nothing."""
    return bool(value) and str(value).lower() not in _NO_REASONS


def is_early_end(reason: str) -> bool:
    """Say whether the reason is known to mean a garbled, cut or filtered reply."""
    return bool(re.search(f"{_GARBLED}|{_CUT_OFF}|{_FILTERED}", reason.lower()))


def stop_from(reason: str | None, *, has_calls: bool, detail: str | None = None) -> Stop:
    """Read why a reply ended. A reason that Stoic does not know is a failure, never a success."""
    word = str(reason or "").lower()
    if word in _ENDS or (word in _ENDS_TO_CALL and has_calls):
        return "end"
    said = f"the model stopped with {reason}" + (f" ({detail})" if detail else "")
    if word in _ENDS_TO_CALL:
        raise Garbled(f"{said}, but no call came")
    if re.search(_GARBLED, word):
        raise Garbled(said)
    if re.search(_CUT_OFF, word):
        return "length"
    if re.search(_FILTERED, word):
        return "refusal"
    if word == "pause_turn":
        return "pause"
    raise Failure(said, "invalid_request" if "signature" in word else "server_error")


def _arguments(sent: object, cut_off: bool) -> Json | str:
    text = sent if isinstance(sent, str) else "" if sent is None else lenient_json.dumps(sent)
    if text.strip() in ("", "null"):
        # No arguments at all, unless the output limit came before the first of them.
        return text if cut_off else {}
    text = _joined_halves(text, "surrogatepass")
    try:
        return read_arguments(text)
    except ValueError:
        return text.encode(errors="backslashreplace").decode()


def _joined_halves(text: str, errors: str) -> str:
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", errors)


def _checked(build: Callable[[], Reply]) -> Reply:
    """A field of the wrong type must not reach the log, which could then never be read again."""
    try:
        reply = build()
        try:
            reply = _decode_reply(json.encode(reply))
        except UnicodeEncodeError:
            text = lenient_json.dumps(to_builtins(reply), ensure_ascii=False)
            reply = _decode_reply(_joined_halves(text, "replace"))
        return _with_sound_counts(reply)
    except (DecodeError, *UNREADABLE) as error:
        raise Failure(f"its reply cannot be read ({describe(error)})", "server_error") from error


def _with_sound_counts(reply: Reply) -> Reply:
    """Refuse a count that is too large to price. One below zero would add to a budget, so it is zero."""
    counts = astuple(reply.usage) if reply.usage else ()
    if all(0 <= count < _LARGEST_COUNT for count in counts if count):
        return reply
    if max(filter(None, counts)) >= _LARGEST_COUNT:
        raise ValueError("a count of its usage is too large")
    return replace(reply, usage=Usage(*(count and max(count, 0) for count in counts)))
