"""Anthropic's Messages, also as Vertex serves it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from msgspec import Struct, field

from stoic.kernel.exchange import Reply, Request
from stoic.kernel.hosted import CODE_EXECUTION, Citation, HostedCall
from stoic.kernel.messages import Content, Document, File, Message, Native, ToolSpec
from stoic.kernel.raw_tools import raw_tools
from stoic.kernel.stream import Emit, ToolCall
from stoic.kernel.usage import Usage
from stoic.providers.failures import Failure, reported
from stoic.providers.families import Family
from stoic.providers.hosted_tools import containers_in
from stoic.providers.wires.hosted_calls import cited_by_anthropic, of_anthropic
from stoic.providers.wires.pauses import paired
from stoic.providers.wires.reader import Json, Reader, call_from, stop_from
from stoic.providers.wires.wire import BUDGETS, Omissions, Target, Wire, is_typed, share_out

_ROOM_FOR_AN_ANSWER = 8192
_SMALLEST_BUDGET = 1024
_CACHE = {"type": "ephemeral"}
_EAGER = "eager_input_streaming"
_KIND_OF_DELTA = {"text_delta": "text", "thinking_delta": "thinking"}


class AnthropicWire(Wire):
    call_id = r"[A-Za-z0-9_-]+"
    resumes = True

    def __init__(self, source: str, target: Target, omissions: Omissions, request: Request) -> None:
        super().__init__(source, target, omissions, request)
        # Claude cites a document only if it is told to, and refuses that beside a format for its answer.
        self._cites = not (is_typed(request) or "format" in (request.settings.get("output_config") or ()))

    @property
    def _on_vertex(self) -> bool:
        return self.vendor.name == "vertex"

    def path(self) -> str:
        if self._on_vertex:
            method = "streamRawPredict" if self.target.stream else "rawPredict"
            return f"/publishers/anthropic/models/{self.target.model}:{method}"
        return "/v1/messages"

    def body(self, request: Request) -> Json:
        settings, level = self.settings(request)
        if self.asks_for_pieces(request) and _EAGER not in self.functions[0]:
            self.amend_tools(lambda tools: [each | {_EAGER: True} for each in tools])
        if "stop" in settings:
            stop = settings.pop("stop")
            settings["stop_sequences"] = [stop] if isinstance(stop, str) else stop
        choice = self.choice(request)
        if choice == "required" and request.messages[-1].hosted:  # It is in the middle of a paused reply.
            choice = None
        if choice == "none" or (choice and may_force(self, request, settings, level)):
            settings["tool_choice"] = {"type": "any" if choice == "required" else "none"}
        # The cache is written only at a mark. One after the instructions lets sessions share them.
        mark = settings.pop("cache_control", None if "cache_control" in self.vendor.refuses else _CACHE)
        system = [*_blocks(request.system), *_blocks(settings.pop("system", None) or "")]
        tools = self.tools(extra := settings.pop("tools", None))
        if mark and system:
            system[-1] = system[-1] | {"cache_control": mark}
        elif mark and self.functions:
            marked = self.functions[-1] | {"cache_control": mark}
            tools = [*self.functions[:-1], marked, *self.hosted.values(), *(extra or ())]
        marks_block = mark and self._on_vertex  # It has no mark for the whole request.
        return {
            **(
                {"anthropic_version": "vertex-2023-10-16"}
                if self._on_vertex
                else {"model": self.target.model}
            ),
            "stream": self.target.stream,
            "cache_control": None if marks_block else mark,
            "system": system or None,
            "tools": tools,
            "container": self._container(request) if self.hosted or extra else None,
            **claude_settings(self.family, settings, level),
            "messages": self.transcript(request.messages, partial(_marked, mark) if marks_block else None),
        }

    def _container(self, request: Request) -> str | None:
        """Give the container that ran the last code. It is refused unless a tool could run more."""
        if CODE_EXECUTION not in self.hosted and (CODE_EXECUTION,) not in raw_tools(request.settings):
            return None
        used = containers_in(request, self.source)
        return used[-1] if used and used[-1] not in self.omissions.containers else None

    def settled(self, messages: Sequence[Message]) -> Sequence[Message]:
        kept, self.is_provisional = paired(messages, self.source)
        return kept

    def reader(self, request: Request, emit: Emit) -> Reader:
        return AnthropicReader(self.source, request, emit)

    def tool(self, spec: ToolSpec) -> Json:
        return {"name": spec.name, "description": spec.description, "input_schema": spec.parameters}

    def user(self, message: Message) -> Json:
        return {"role": "user", "content": self._content(message.content)}

    def _content(self, content: Content) -> str | list[Json]:
        if isinstance(content, str):
            return content
        cited = {"citations": {"enabled": True}} if self._cites else {}
        return [_part(each) | (cited if isinstance(each, Document) else {}) for each in content]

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
                "content": self._content(each.content),
            }
            | ({"is_error": True} if each.is_error else {})
            for each in messages
        ]
        return [{"role": "user", "content": blocks}]


def claude_settings(family: Family, settings: Json, level: str | None) -> Json:
    """Add Claude's output limit and its thinking to the settings, on whichever wire it is reached."""
    limit = settings.get("max_tokens")
    added: Json = {}
    if level == "off":
        added["thinking"] = {"type": family.off if family.is_claude else "disabled"}
    elif family.thinking == "adaptive" and (level or family.thinks_by_default):
        # Left to itself, it returns only the signature of its thinking.
        added["thinking"] = {"type": "adaptive", "display": "summarized"}
        if level:
            settings = settings | {"output_config": {"effort": level} | (settings.get("output_config") or {})}
    elif level and (not limit or limit > _SMALLEST_BUDGET):
        budget = min(BUDGETS[level], max(_SMALLEST_BUDGET, limit // 2)) if limit else BUDGETS[level]
        added["thinking"] = {"type": "enabled", "budget_tokens": budget}
    thinking = (added | settings).get("thinking")
    budget = thinking.get("budget_tokens", 0) if isinstance(thinking, dict) else 0
    return {"max_tokens": family.max_output or budget + _ROOM_FOR_AN_ANSWER} | added | settings


def may_force(wire: Wire, request: Request, settings: Json, level: str | None) -> bool:
    """Say whether to make Claude call a tool. That turns its thinking off, or is refused while it thinks."""
    if not wire.thinks(settings, level):
        return True
    # A typed run asks for a call in every turn, so it would never think.
    return wire.family.thinking == "adaptive" and "thinking" not in settings and not is_typed(request)


class _Block(Struct):
    start: Json
    pieces: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Its deltas have added these to each of its fields."""
    citations: list[Json] = field(default_factory=list)
    is_withdrawn: bool = False

    def whole(self) -> Json:
        added = {key: (self.start.get(key) or "") + "".join(each) for key, each in self.pieces.items()}
        if self.start["type"] != "tool_use" and (written := added.pop("partial_json", "")):
            return self.start | added | {"input": call_from("", "", written).arguments}
        return self.start | added


class AnthropicReader(Reader):
    def __init__(self, source: str, request: Request, emit: Emit) -> None:
        super().__init__(source, request, emit)
        self._blocks: list[_Block] = []
        self._at_index: dict[int, _Block] = {}
        """Each index maps to its latest block. A fallback model, or a gateway, may use an index again."""
        self._counts: Json = {}
        self._ending: Json = {}

    def take(self, payload: Json) -> bool:
        match payload.get("type"):
            case "content_block_delta":
                self._take_delta(payload["index"], payload["delta"])
            case "content_block_start":
                self._open(payload["index"], payload["content_block"])
            case "content_block_stop":
                if payload.get("incomplete"):
                    block = self._at_index[payload["index"]]
                    block.is_withdrawn = block.start["type"] not in ("text", "thinking")
            case "message_start":
                self._take_message(payload["message"])
            case "message_delta":
                self._count(payload)
                self._ending |= {key: value for key, value in payload["delta"].items() if value}
                self.finished = bool(self._ending.get("stop_reason"))
            case "message_stop":
                self.finished = True
            case "error":
                raise reported(payload.get("error") or payload)
            case None if payload.get("error"):
                raise reported(payload["error"])
            case "message" | None if "content" in payload:
                self._take_message(payload)
                self.finished = True
            case _:
                return False
        return True

    def _take_message(self, message: Json) -> None:
        self._count(message)
        self._blocks = list(map(_Block, message.get("content") or ()))
        self._at_index, self._ending = dict(enumerate(self._blocks)), message

    def _open(self, index: int, start: Json) -> _Block:
        self._blocks.append(block := _Block(start))
        self._at_index[index] = block
        self._show_from(start["type"], start)
        if "tool_use_id" in start:
            self.show_hosted()
        return block

    def _take_delta(self, index: int, delta: Json) -> None:
        block, kind = self._at_index.get(index), _KIND_OF_DELTA.get(delta["type"])
        # Gateways leave out a block's start, or put thinking and text into one block.
        if block is None or (kind and kind != block.start["type"]):
            block = self._open(index, {"type": _KIND_OF_DELTA[delta["type"]]})
        for key, piece in delta.items():
            if key != "type" and isinstance(piece, str):
                block.pieces[key].append(piece)
        if block.start["type"] == "tool_use":
            self.show_call(id(block), block.start.get("name"), delta.get("partial_json"))
        if "citation" in delta:
            block.citations.append(delta["citation"])
        self._show_from(kind, delta)

    def _show_from(self, kind: str | None, holder: Json) -> None:
        if kind == "text":
            self.show_text(holder.get("text"))
        elif kind == "thinking":
            self.show_thinking(holder.get("thinking"))

    def _count(self, holder: Json) -> None:
        self._counts |= {key: value for key, value in (holder.get("usage") or {}).items() if value}

    def usage(self) -> Usage | None:
        if not (counts := self._counts):
            return None
        self.hour_writes = int(counts.get("cache_creation", {}).get("ephemeral_1h_input_tokens") or 0)
        read, written = counts.get("cache_read_input_tokens", 0), counts.get("cache_creation_input_tokens", 0)
        thinking = counts.get("output_tokens_details", {}).get("thinking_tokens") or 0
        prompt = counts.get("input_tokens", 0) + read + written
        return Usage(prompt, counts.get("output_tokens", 0), read, written, thinking)

    def hosted_calls(self) -> Sequence[HostedCall]:
        others = (each for each in self._blocks if each.start["type"] not in ("text", "thinking", "tool_use"))
        return of_anthropic((each.whole() for each in others if not each.is_withdrawn), self.request.messages)

    def citations(self) -> Iterator[Citation]:
        for block in self._blocks:
            yield from map(cited_by_anthropic, [*(block.start.get("citations") or ()), *block.citations])

    def fees(self, per_search: float) -> float:
        billed = self._counts.get("server_tool_use", {}).get("web_search_requests")
        is_final = isinstance(billed, int) and billed >= 0 and self.finished
        return per_search * billed if is_final else super().fees(per_search)

    def reply(self) -> Reply:
        if not self.finished:
            raise Failure("its reply has no message", "server_error")
        blocks = [block.whole() for block in self._blocks if not block.is_withdrawn]
        uses = [block for block in blocks if block["type"] == "tool_use"]
        stop = stop_from(self._ending.get("stop_reason"), has_calls=bool(uses))
        calls = [_call(block, cut_off=stop == "length" and block is blocks[-1]) for block in uses]
        refusal = (self._ending.get("stop_details") or {}).get("explanation") if stop == "refusal" else ""
        text, thinking = (
            "".join(block.get(kind) or "" for block in blocks if block["type"] == kind)
            for kind in ("text", "thinking")
        )
        return Reply(text, calls, thinking, stop, None, refusal or "", self._native(blocks))

    def _native(self, blocks: list[Json]) -> Native | None:
        # Claude's thinking lacks a signature only if it was cut off, and is then refused. Other makers'
        # models sign none, and need it back with the calls that it led to.
        keeps_unsigned = self._ending.get("stop_reason") == "tool_use" and not any(
            block.get("signature") for block in blocks
        )
        layout: list[Json] = []
        for block in blocks:
            if block["type"] == "text":
                layout.append({"type": "text", "length": len(block.get("text") or "")})
            elif block["type"] == "tool_use":
                layout.append({"type": "tool_use"})
            elif block["type"] != "thinking" or block.get("signature") or keeps_unsigned:
                layout.append(block)
        is_plain = all(entry["type"] in ("text", "tool_use") for entry in layout)
        container = (self._ending.get("container") or {}).get("id") or ""
        return None if is_plain and not container else Native(self.source, layout, True, container=container)


def _call(block: Json, *, cut_off: bool) -> ToolCall:
    # The block of a call that was cut off holds an empty input, or a part of one that still parses.
    sent = block.get("partial_json") or ("" if cut_off else block.get("input"))
    return call_from(block.get("id"), block.get("name"), sent, cut_off=cut_off)


def _marked(mark: Json, item: Json) -> Json:
    *earlier, last = _blocks(item["content"])
    return item | {"content": [*earlier, last | {"cache_control": mark}]}


def _blocks(content: str | list[Json]) -> list[Json]:
    if isinstance(content, str):
        return [_part(content)] if content else []
    return content


def _part(part: str | File) -> Json:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    inline = {"type": "base64", "media_type": part.media_type, "data": part.data}
    if isinstance(part, Document):
        return {"type": "document", "source": inline} | ({"title": part.name} if part.name else {})
    return {"type": "image", "source": {"type": "url", "url": part.url} if part.url else inline}
