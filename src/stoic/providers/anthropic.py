"""Anthropic's Messages."""

import re
from collections import defaultdict
from typing import Any

from stoic.kernel.exchange import Reply, Request
from stoic.kernel.messages import Content, Image, Message, Native, ToolSpec
from stoic.kernel.stream import Emit, TextDelta, ThinkingDelta, ToolCall
from stoic.kernel.usage import Usage
from stoic.providers.failures import Failure, reported
from stoic.providers.reading import Json, Reader, call_from, stop_from
from stoic.providers.remote import RemoteModel
from stoic.providers.vendors import VENDORS
from stoic.providers.writing import Transcript, share_out

_ROOM_FOR_AN_ANSWER = 8192
_FIELD_OF_DELTA = {
    "text_delta": "text",
    "thinking_delta": "thinking",
    "signature_delta": "signature",
    "input_json_delta": "partial_json",
}


class AnthropicTranscript(Transcript):
    legal_id = re.compile(r"[\w-]+", re.ASCII)

    def tool(self, spec: ToolSpec) -> Json:
        return {"name": spec.name, "description": spec.description, "input_schema": spec.parameters}

    def user(self, message: Message) -> Json:
        return {"role": "user", "content": _content(message.content)}

    def assistant(self, message: Message, calls: list[ToolCall], native: Any) -> list[Json]:
        plain: list[Json] = [{"type": "text", "length": 0}, *({"type": "tool_use"} for _ in calls)]
        blocks, remaining = [], iter(calls)
        for block, text in share_out(message.text, native or plain):
            if block["type"] == "tool_use":
                call = next(remaining)
                blocks.append(block | {"id": call.id, "name": call.name, "input": call.arguments})
            elif block["type"] != "text":
                blocks.append(block)
            elif text.strip():
                blocks.append(block | {"text": text})
        return [{"role": "assistant", "content": blocks}]

    def results(self, messages: list[Message]) -> list[Json]:
        blocks = [
            {
                "type": "tool_result",
                "tool_use_id": self.calls[each.call_id].id,
                "content": _content(each.content),
            }
            | ({"is_error": True} if each.is_error else {})
            for each in messages
        ]
        return [{"role": "user", "content": blocks}]


class AnthropicReader(Reader):
    def __init__(self, source: str, emit: Emit) -> None:
        super().__init__(source, emit)
        self._blocks: dict[int, Json] = {}
        self._pieces: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
        self._counts: Json = {}
        self._ending: Json = {}

    def take(self, payload: Json) -> None:
        match payload.get("type"):
            case "content_block_delta":
                self._take_delta(payload["index"], payload["delta"])
            case "content_block_start":
                block = self._blocks[payload["index"]] = payload["content_block"]
                self.show(TextDelta, block.get("text"))
                self.show(ThinkingDelta, block.get("thinking"))
            case "message_start":
                self._count(payload["message"])
            case "message_delta":
                self._count(payload)
                self._ending = payload["delta"]
                self.finished = bool(self._ending.get("stop_reason"))
            case "message_stop":
                self.finished = True
            case "error" | None if payload.get("error"):
                raise reported(payload["error"])
            case "message" | None:
                self._count(payload)
                self._blocks, self._ending = dict(enumerate(payload["content"])), payload

    def _take_delta(self, index: int, delta: Json) -> None:
        if key := _FIELD_OF_DELTA.get(delta["type"]):
            self._blocks[index].setdefault(key, "")
            self._pieces[index, key].append(delta[key])
            self.show(TextDelta, delta.get("text"))
            self.show(ThinkingDelta, delta.get("thinking"))

    def _count(self, holder: Json) -> None:
        self._counts |= {key: value for key, value in (holder.get("usage") or {}).items() if value}

    def reply(self) -> Reply:
        if self._ending.get("stop_reason") == "schema_enforcement_failed":  # Its calls must not run.
            raise Failure("its output did not match the schema that was asked for", "server_error")
        for (index, key), pieces in self._pieces.items():
            self._blocks[index][key] = (self._blocks[index][key] or "") + "".join(pieces)
        stop = stop_from(self._ending.get("stop_reason"))
        blocks = list(self._blocks.values())
        calls = [
            _call(block, cut_off=stop == "length" and block is blocks[-1])
            for block in blocks
            if block["type"] == "tool_use"
        ]
        refusal = (self._ending.get("stop_details") or {}).get("explanation") if stop == "refusal" else ""
        text, thinking = ("".join(block.get(key) or "" for block in blocks) for key in ("text", "thinking"))
        usage = _usage(self._counts) if self._counts else None
        return Reply(text, calls, thinking, stop, usage, refusal or "", self._native(blocks))

    def _native(self, blocks: list[Json]) -> Native | None:
        layout: list[Json] = []
        for block in blocks:
            if block["type"] == "text":
                layout.append({"type": "text", "length": len(block["text"])})
            elif block["type"] == "tool_use":
                layout.append({"type": "tool_use"})
            elif block["type"] != "thinking" or block.get("signature"):  # Cut off, it has none.
                if "partial_json" in block:
                    block["input"] = call_from("", "", block.pop("partial_json")).arguments
                layout.append(block)
        is_plain = all(entry["type"] in ("text", "tool_use") for entry in layout)
        return None if is_plain else Native(self.source, layout, bound=True)


class Anthropic(RemoteModel):
    """A model that speaks Messages. Its `base_url` has no /v1.

    Anthropic("claude-sonnet-4-5")
    """

    _home = VENDORS["anthropic"]
    _path = "/v1/messages"
    _transcript = AnthropicTranscript

    def _credentials(self, key: str) -> dict[str, str]:
        return {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})

    def _body(self, request: Request, transcript: Transcript) -> Json:
        thinking = request.settings.get("thinking") or {}
        # A thinking model cannot be made to call.
        may_force = thinking.get("type", "disabled") == "disabled"
        choice = {"required": "any" if may_force else None, "none": "none"}.get(request.tool_choice)
        return {
            "model": self.model,
            "stream": self._stream,
            "max_tokens": _ROOM_FOR_AN_ANSWER + thinking.get("budget_tokens", 0),
            "cache_control": {"type": "ephemeral"},
            "system": request.system or None,
            "tools": transcript.tools if request.tools else None,
            **request.settings,
            **({"tool_choice": {"type": choice}} if request.tools and choice else {}),
            "messages": transcript.extend_to(request.messages),
        }

    def _reader(self, request: Request, emit: Emit) -> Reader:
        return AnthropicReader(self.name, emit)


def _call(block: Json, *, cut_off: bool) -> ToolCall:
    # The block of a call that was cut off holds an empty input, or a part of one that still parses.
    sent = block.get("partial_json") or ("" if cut_off else block.get("input"))
    return call_from(block.get("id"), block.get("name"), sent, cut_off=cut_off)


def _content(content: Content) -> str | list[Json]:
    return content if isinstance(content, str) else list(map(_part, content))


def _part(part: str | Image) -> Json:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    inline = {"type": "base64", "media_type": part.media_type, "data": part.data}
    return {"type": "image", "source": {"type": "url", "url": part.url} if part.url else inline}


def _usage(counts: Json) -> Usage:
    read, written = counts.get("cache_read_input_tokens", 0), counts.get("cache_creation_input_tokens", 0)
    thinking = counts.get("output_tokens_details", {}).get("thinking_tokens") or 0
    return Usage(
        counts.get("input_tokens", 0) + read + written,
        counts.get("output_tokens", 0),
        read,
        written,
        thinking,
    )
