"""Reads a Chat Completions reply, in every vendor's dialect."""

import json
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from typing import Any

from msgspec import Struct, field

from stoic.kernel.arguments import read_objects
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.hosted import Citation
from stoic.kernel.messages import Native
from stoic.kernel.stream import Emit, ToolCall
from stoic.kernel.usage import Usage
from stoic.providers.failures import Failure, reported
from stoic.providers.wires.hosted_calls import cited_by_openai
from stoic.providers.wires.reader import Json, Reader, call_from, is_early_end, is_reason, stop_from

_THINKING_FIELDS = ("thinking", "reasoning_text", "reasoning", "reasoning_content")
_OPAQUE_FIELDS = ("extra_content", "thought_signature", "reasoning_opaque", "encrypted_content")
_BLOCK_FIELDS = ("reasoning_details", "thinking_blocks")
_RARE_FIELDS = {"refusal", "function_call", "audio", *_THINKING_FIELDS, *_OPAQUE_FIELDS, *_BLOCK_FIELDS}
_PLAIN_CHOICE_FIELDS = {"index", "delta", "finish_reason", "logprobs"}
_PLAIN_CALL_FIELDS = {"index", "id", "type", "function"}
_TICKS_IN_A_DOLLAR = 10**10


class _PartialCall(Struct):
    index: int | None
    id: str
    name: str = ""
    times_named: int = 0
    arguments: list[str] = field(default_factory=list)
    opaque: Json = field(default_factory=dict)

    def is_whole(self) -> bool:
        if not (self.arguments and self.arguments[-1].rstrip().endswith("}")):
            return False
        return isinstance(call_from("", "", "".join(self.arguments)).arguments, dict)

    def finished(self, *, cut_off: bool) -> list[ToolCall]:
        """Give the call, or the several calls that came under one id and index."""
        pieces = self.arguments
        call = call_from(self.id, self.name, "".join(pieces), cut_off=cut_off)
        if cut_off and call.arguments == {}:  # It may be the placeholder for arguments that never came.
            return [ToolCall(call.id, call.name, "".join(pieces))]
        if isinstance(call.arguments, dict) or len(pieces) < 2:
            return [call]
        # Some servers send all that they have so far in each piece.
        if not cut_off and all(later.startswith(earlier) for earlier, later in pairwise(pieces)):
            return [call_from(self.id, self.name, pieces[-1])]
        with suppress(ValueError):
            if len(objects := read_objects(call.arguments)) <= self.times_named:
                return [ToolCall(call.id, call.name, each) for each in objects]
        return [call]


class ChatReader(Reader):
    def __init__(self, source: str, request: Request, emit: Emit) -> None:
        super().__init__(source, request, emit)
        self._text: list[str] = []
        self._thinking: list[str] = []
        self._refusal: list[str] = []
        self._calls: list[_PartialCall] = []
        self._blocks: dict[str, list[Json]] = {}
        self._opaque: Json = {}
        self._annotations: list[Json] = []
        self._thinking_in: str | None = None
        self._reason = ""
        self._counts: Json | None = None
        self._messages: list[Json] = []
        """The server sent these messages whole.

        They count only if no delta held anything, since some servers send both.
        """
        self._has_choice = self._has_deltas = self._is_whole = False

    def take(self, payload: Json) -> bool:
        # Some vendors put running totals on every chunk, so the last one counts.
        self._counts = payload.get("usage") or self._counts
        if error := payload.get("error") or (payload.get("object") == "error" and payload):
            raise reported(error)
        if "base_resp" in payload and (payload["base_resp"] or {}).get("status_code"):
            raise reported(payload["base_resp"])
        if "x_groq" in payload:
            self.take(payload["x_groq"] or {})
        if not (choices := payload.get("choices")) and isinstance(payload.get("provider"), dict):
            return self.take(payload["provider"])  # OpenRouter sometimes nests its upstream's reply.
        has_moved = False
        for choice in choices or ():
            if not choice.get("index"):
                has_moved = self._take_choice(choice)
        return has_moved

    def citations(self) -> Iterable[Citation]:
        return cited_by_openai(self._annotations, "".join(self._text))

    def _take_choice(self, choice: Json) -> bool:
        self._has_choice = True
        if text := _only_text_in(choice):
            self._has_deltas = True
            self._text.append(text)
            self.show_text(text)
            return True
        self._counts = choice.get("usage") or self._counts
        if error := choice.get("error"):
            raise reported(error)
        if is_reason(reason := choice.get("finish_reason")):
            self._take_reason(str(reason), str(choice.get("native_finish_reason") or ""))
        if message := choice.get("message"):
            self._messages.append(message)
        has_moved = self._take_delta(choice.get("delta") or {})
        self._has_deltas |= has_moved
        return has_moved or self.finished or bool(message)

    def _take_reason(self, reason: str, upstream_reason: str) -> None:
        # A gateway may call an early end a stop, and give the model's own reason beside it or before it.
        if not self.finished or reason != "stop":
            self._reason = upstream_reason if upstream_reason and is_early_end(upstream_reason) else reason
        self.finished = True

    def _take_delta(self, delta: Json) -> bool:
        """Take a piece of the message, or all of it, and say whether it held anything."""
        self._annotations += delta.get("annotations") or ()
        has_rare_fields = not _RARE_FIELDS.isdisjoint(delta) and self._take_rare_fields(delta)
        if content := delta.get("content"):
            for part in content if isinstance(content, list) else (content,):
                self._take_part(part)
        for piece in (pieces := delta.get("tool_calls") or ()):
            self._take_call(piece)
        return bool(content or pieces or has_rare_fields)

    def _take_part(self, part: str | Json) -> None:
        if isinstance(part, str):
            return self._say(part)
        kind = part.get("type") or "text"
        if part.get("thought") or kind.startswith(("thinking", "reasoning")):
            self._think(_text_in(part))
            if isinstance(part.get("thinking"), list):  # Mistral's form, in which it must go back.
                self._thinking_in = "content"
        elif kind in ("text", "output_text"):
            self._say(_text_in(part))
        elif kind == "refusal":
            self._refusal.append(part["refusal"])
        return None

    def _take_rare_fields(self, delta: Json) -> bool:
        self._take_thinking(delta)
        if refusal := delta.get("refusal"):
            self._refusal.append(refusal)
        if transcript := (delta.get("audio") or {}).get("transcript"):
            self._say(transcript)
        self._opaque |= {key: delta[key] for key in _OPAQUE_FIELDS if delta.get(key)}
        if (function := delta.get("function_call")) and not delta.get("tool_calls"):
            self._take_call({"function": function})
        return any(map(delta.get, _RARE_FIELDS))

    def _take_thinking(self, delta: Json) -> None:
        """Servers give the same reasoning in several fields at once, so only one is shown."""
        thinking = ""
        for key in _THINKING_FIELDS:
            if delta.get(key) is not None:
                thinking = _text_in(delta[key]) or thinking
                self._thinking_in = key if isinstance(delta[key], str) else self._thinking_in
        for key in _BLOCK_FIELDS:
            for block in delta.get(key) or ():
                _merge_block(self._blocks.setdefault(key, []), block, self._is_whole)
            thinking = thinking or _text_in(delta.get(key))
        self._think(thinking)

    def _say(self, text: str) -> None:
        self._text.append(text)
        if not self._is_whole:
            self.show_text(text)

    def _think(self, thinking: str) -> None:
        self._thinking.append(thinking)
        if not self._is_whole:
            self.show_thinking(thinking)

    def _take_call(self, piece: Json) -> None:
        function = piece.get("function") or {}
        index, wire_id, name = piece.get("index"), piece.get("id") or "", function.get("name") or ""
        call = None if self._is_whole else self._call_continued(index, wire_id, name)
        if call is None:
            self._calls.append(call := _PartialCall(index, wire_id))
        call.id = call.id or wire_id
        call.name += "" if name == call.name else name
        call.times_named += bool(name)
        if arguments := function.get("arguments"):
            call.arguments.append(arguments if isinstance(arguments, str) else json.dumps(arguments))
            if not self._is_whole:
                self.show_call(id(call), call.name, call.arguments[-1])
        if not _PLAIN_CALL_FIELDS.issuperset(piece):
            call.opaque |= {
                key: value for key, value in piece.items() if key not in _PLAIN_CALL_FIELDS and value
            }

    def _call_continued(self, index: int | None, wire_id: str, name: str) -> _PartialCall | None:
        """Neither indexes nor ids are reliable: each can be missing, or the same for every call."""
        at_index = [call for call in self._calls if index is None or call.index == index]
        if not at_index:  # A new call, unless the server numbers the pieces and not the calls.
            last = self._calls[-1] if self._calls else None
            return last if last and not name and wire_id in ("", last.id) and not last.is_whole() else None
        call = next((call for call in reversed(at_index) if wire_id and call.id == wire_id), at_index[-1])
        if not name:
            return call
        if wire_id and call.id and wire_id != call.id:
            return None
        if call.name and call.name != name:  # Another call, unless the name itself comes in pieces.
            names = [tool.name for tool in self.request.tools]
            is_piece = call.name not in names and any(each.startswith(call.name + name) for each in names)
            return call if is_piece else None
        return None if not (wire_id or call.id) and call.is_whole() else call

    def usage(self) -> Usage | None:
        if not (counts := self._counts):
            return None
        prompt, completion = counts.get("prompt_tokens") or 0, counts.get("completion_tokens") or 0
        # Gemini and Grok show their thinking only in the total.
        hidden = max(0, int(counts.get("total_tokens") or 0) - int(prompt) - int(completion))
        cache = counts.get("prompt_tokens_details") or {}
        cached = cache.get("cached_tokens") or counts.get("cached_tokens")
        reasoning = (counts.get("completion_tokens_details") or {}).get("reasoning_tokens")
        ticks = counts.get("cost_in_usd_ticks")
        cost = ticks / _TICKS_IN_A_DOLLAR if ticks else counts.get("cost")
        if counts.get("is_byok"):  # With the user's own key, OpenRouter's cost is only its fee.
            upstream = (counts.get("cost_details") or {}).get("upstream_inference_cost")
            cost = upstream and upstream + (cost or 0)
        return Usage(
            prompt,
            completion,
            cached or counts.get("prompt_cache_hit_tokens") or 0,
            cache.get("cache_write_tokens") or cache.get("cache_creation_input_tokens") or 0,
            reasoning or hidden,
            float(cost) if isinstance(cost, int | float) else None,
            hidden,
        )

    def reply(self) -> Reply:
        if not self._has_choice:
            raise Failure("its reply has no choices", "server_error")
        if not self._has_deltas:
            self._is_whole = True
            for message in self._messages:
                self._take_delta(message)
        self._calls = [call for call in self._calls if call.name or call.arguments]
        stop = "refusal" if self._refusal else stop_from(self._reason, has_calls=bool(self._calls))
        finished = [
            (call, each.opaque)
            for each in self._calls
            for call in each.finished(cut_off=stop == "length" and each is self._calls[-1])
        ]
        calls, native = [call for call, _ in finished], self._native([opaque for _, opaque in finished])
        text, thinking, refusal = ("".join(each) for each in (self._text, self._thinking, self._refusal))
        return Reply(text, calls, thinking, stop, None, refusal, native)

    def _native(self, of_calls: list[Json]) -> Native | None:
        data: Json = {}
        if fields := self._opaque | self._blocks:
            data["fields"] = fields
        if self._thinking_in == "reasoning_content" or (self._thinking_in and not self._blocks):
            data["thinking_in"] = self._thinking_in
        if any(of_calls):
            data["calls"] = of_calls
        # Claude signs its reasoning for one prefix, whichever gateway it is behind.
        formats = [str(each.get("format")) for each in self._blocks.get("reasoning_details", ())]
        bound = "thinking_blocks" in self._blocks or any(each.startswith("anthropic") for each in formats)
        return Native(self.source, data, bound) if data else None


def _only_text_in(choice: Json) -> str:
    """Give the text of a choice that holds nothing else, as nearly all of a long reply's do."""
    if _PLAIN_CHOICE_FIELDS.issuperset(choice) and not choice.get("finish_reason"):
        delta = choice.get("delta")
        if delta and len(delta) == 1 and type(text := delta.get("content")) is str:
            return text
    return ""


def _text_in(value: Any) -> str:
    """Give the readable text of a string, a block or a list of blocks."""
    if isinstance(value, list):
        return "".join(map(_text_in, value))
    if isinstance(value, dict):
        keys = ("text", "thinking", "summary", "reasoning", "content")
        return _text_in(next(filter(None, map(value.get, keys)), ""))
    return value if isinstance(value, str) else ""


def _merge_block(blocks: list[Json], piece: Json, is_whole: bool) -> None:
    """Add a piece of reasoning to the block that it continues. A signature closes a block."""
    last = blocks[-1] if blocks and not is_whole else {}
    is_same = all(last.get(key) == piece.get(key) for key in ("type", "index"))
    if not last or not is_same or "data" in piece or (last.get("signature") and _text_in(piece)):
        blocks.append(dict(piece))
        return
    for key, value in piece.items():
        if value:
            last[key] = (last.get(key) or "") + value if key in ("text", "summary", "thinking") else value
