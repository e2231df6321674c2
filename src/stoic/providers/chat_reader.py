"""Reads a Chat Completions reply, in every vendor's dialect."""

from dataclasses import dataclass, field

from msgspec import json

from stoic.kernel.exchange import Reply
from stoic.kernel.messages import Native
from stoic.kernel.stream import Emit, TextDelta, ThinkingDelta
from stoic.kernel.usage import Usage
from stoic.providers.failures import Failure, reported
from stoic.providers.reading import Json, Reader, call_from, stop_from

_OPAQUE_FIELDS = ("extra_content", "thought_signature")
_RARE_FIELDS = {"reasoning", "reasoning_content", "reasoning_details", "refusal", *_OPAQUE_FIELDS}
_PLAIN_CALL_FIELDS = {"index", "id", "type", "function"}


@dataclass(slots=True)
class _Call:
    index: int | None
    id: str
    name: str = ""
    arguments: list[str] = field(default_factory=list)
    opaque: Json = field(default_factory=dict)

    def is_whole(self) -> bool:
        return bool(self.arguments) and isinstance(call_from("", "", "".join(self.arguments)).arguments, dict)


class ChatReader(Reader):
    def __init__(self, source: str, emit: Emit) -> None:
        super().__init__(source, emit)
        self._text: list[str] = []
        self._thinking: list[str] = []
        self._refusal: list[str] = []
        self._calls: list[_Call] = []
        self._details: list[Json] = []
        self._opaque: Json = {}
        self._thinking_in: str | None = None
        self._reason: str | None = None
        self._usage: Json | None = None
        self._has_choice = False

    def take(self, payload: Json) -> None:
        if error := payload.get("error"):
            raise reported(error)
        if "base_resp" in payload and (payload["base_resp"] or {}).get("status_code"):
            raise reported(payload["base_resp"])
        # Some vendors put running totals on every chunk, so the last one counts.
        self._usage = payload.get("usage") or self._usage
        for choice in payload.get("choices") or ():
            if not choice.get("index"):
                self._take_choice(choice)

    def _take_choice(self, choice: Json) -> None:
        self._has_choice = True
        if choice.get("error") or choice.get("finish_reason") in ("error", "insufficient_system_resource"):
            raise reported(choice.get("error") or "the model stopped with an error")
        self._usage = choice.get("usage") or self._usage
        if reason := choice.get("finish_reason"):
            self._reason, self.finished = reason, True
        is_whole = "delta" not in choice
        delta = choice.get("message" if is_whole else "delta") or {}
        content = delta.get("content")
        if len(delta) > 1 or (delta and content is None):
            self._take_extras(delta, is_whole)
        if content:
            if not isinstance(content, str):
                content = "".join(part["text"] for part in content if part["type"] == "text")
            self._text.append(content)
            self.show(TextDelta, content)

    def _take_extras(self, delta: Json, is_whole: bool) -> None:
        if not _RARE_FIELDS.isdisjoint(delta):
            self._take_thinking(delta, is_whole)
            if refusal := delta.get("refusal"):
                self._refusal.append(refusal)
            self._opaque.update({key: delta[key] for key in _OPAQUE_FIELDS if delta.get(key)})
        for piece in delta.get("tool_calls") or ():
            self._take_call(piece, is_whole)

    def _take_thinking(self, delta: Json, is_whole: bool) -> None:
        thinking = ""
        for key in ("reasoning", "reasoning_content"):
            if isinstance(delta.get(key), str):
                thinking, self._thinking_in = delta[key] or thinking, key
        details = delta.get("reasoning_details") or ()
        thinking = thinking or "".join(each.get("text") or each.get("summary") or "" for each in details)
        self._thinking.append(thinking)
        self.show(ThinkingDelta, thinking)
        for detail in details:
            self._take_detail(detail, is_whole)

    def _take_detail(self, detail: Json, is_whole: bool) -> None:
        last = self._details[-1] if self._details and not is_whole else {}
        same_block = all(last.get(key) == detail.get(key) for key in ("type", "index"))
        if not last or not same_block or "data" in detail:
            return self._details.append(dict(detail))
        for key, value in detail.items():
            if value:
                last[key] = (last.get(key) or "") + value if key in ("text", "summary") else value
        return None

    def _take_call(self, piece: Json, is_whole: bool) -> None:
        function = piece.get("function") or {}
        index, wire_id, name = piece.get("index"), piece.get("id") or "", function.get("name")
        call = None if is_whole else self._call_continued(index, wire_id, name)
        if call is None:
            self._calls.append(call := _Call(index, wire_id))
        call.id, call.name = call.id or wire_id, call.name or name or ""
        if arguments := function.get("arguments"):
            call.arguments.append(
                arguments if isinstance(arguments, str) else json.encode(arguments).decode()
            )
        if not _PLAIN_CALL_FIELDS.issuperset(piece):
            call.opaque |= {
                key: value for key, value in piece.items() if key not in _PLAIN_CALL_FIELDS and value
            }

    def _call_continued(self, index: int | None, wire_id: str, name: str | None) -> _Call | None:
        """Neither indexes nor ids are reliable: each can be missing, or the same for every call."""
        at_index = [call for call in self._calls if index is None or call.index == index]
        if not at_index:
            return None
        call = next((call for call in reversed(at_index) if wire_id and call.id == wire_id), at_index[-1])
        if not name:
            return call
        if (wire_id and call.id and wire_id != call.id) or (call.name and call.name != name):
            return None
        return None if not wire_id and call.is_whole() else call

    def reply(self) -> Reply:
        if not self._has_choice:
            raise Failure("its reply has no choices", "server_error")
        if counts := self._usage:
            self.uncounted_tokens = _uncounted(counts)
        stop = "refusal" if self._refusal else stop_from(self._reason)
        calls = [
            call_from(call.id, call.name, "".join(call.arguments), cut_off=stop == "length")
            for call in self._calls
        ]
        return Reply(
            "".join(self._text),
            calls,
            "".join(self._thinking),
            stop,
            _usage(self._usage) if self._usage else None,
            "".join(self._refusal),
            self._native(),
        )

    def _native(self) -> Native | None:
        data: Json = {}
        if fields := self._opaque | ({"reasoning_details": self._details} if self._details else {}):
            data["fields"] = fields
        if self._thinking_in == "reasoning_content" or (self._thinking_in and not self._details):
            data["thinking_in"] = self._thinking_in
        if any(call.opaque for call in self._calls):
            data["calls"] = [call.opaque for call in self._calls]
        # Claude signs its reasoning for one prefix, whichever gateway it is behind.
        bound = any(str(detail.get("format")).startswith("anthropic") for detail in self._details)
        return Native(self.source, data, bound) if data else None


def _uncounted(counts: Json) -> int:
    """Gemini shows its thinking only in the total."""
    counted = (counts.get("prompt_tokens") or 0) + (counts.get("completion_tokens") or 0)
    return max(0, (counts.get("total_tokens") or 0) - counted)


def _usage(counts: Json) -> Usage:
    prompt, completion = counts.get("prompt_tokens") or 0, counts.get("completion_tokens") or 0
    cache = counts.get("prompt_tokens_details") or {}
    cached = (
        cache.get("cached_tokens") or counts.get("cached_tokens") or counts.get("prompt_cache_hit_tokens")
    )
    reasoning = (counts.get("completion_tokens_details") or {}).get("reasoning_tokens") or 0
    cost = counts.get("cost")
    return Usage(
        prompt,
        completion,
        cached or 0,
        cache.get("cache_write_tokens") or cache.get("cache_creation_input_tokens") or 0,
        reasoning or _uncounted(counts),
        float(cost) if isinstance(cost, int | float) else None,
    )
