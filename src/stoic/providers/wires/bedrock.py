"""Amazon Bedrock's Converse, with its binary event stream."""

import re
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any
from urllib.parse import quote

from stoic.kernel.documents import ending_of
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.hosted import Citation, HostedCall
from stoic.kernel.messages import Content, Document, File, Message, Native, ToolSpec, parts_of
from stoic.kernel.stream import Emit, ToolCall
from stoic.kernel.usage import Usage
from stoic.providers.failures import Failure, reported
from stoic.providers.framing import AwsFramer, Framer, JsonFramer
from stoic.providers.wires.anthropic import claude_settings, may_force
from stoic.providers.wires.hosted_calls import cited_by_bedrock, of_bedrock
from stoic.providers.wires.reader import Json, Reader, call_from, stop_from
from stoic.providers.wires.wire import Wire, bytes_of, result_text, share_out, without_none

_INFERENCE = {"max_tokens": "maxTokens", "temperature": "temperature", "top_p": "topP"}
_INFERENCE |= {"stop": "stopSequences", "stop_sequences": "stopSequences"}
_STREAMED_ARGUMENTS = "fine-grained-tool-streaming-2025-05-14"
# Every other setting goes to the model itself, in `additionalModelRequestFields`.
_OF_THE_REQUEST = (
    *("guardrailConfig", "additionalModelResponseFieldPaths", "requestMetadata", "performanceConfig"),
    *("serviceTier", "outputConfig", "promptVariables", "projectIdentifier"),
)


class BedrockWire(Wire):
    alternates = True
    _documents = 0

    @property
    def call_id(self) -> str:  # type: ignore[override]
        """Converse takes dots and colons, as in Kimi's ids, but Claude behind it does not."""
        return r"[A-Za-z0-9_-]{1,64}" if self.family.is_claude else r"[A-Za-z0-9_.:-]{1,64}"

    def path(self) -> str:
        return f"/model/{quote(self.target.model, safe='')}/converse{'-stream' if self.target.stream else ''}"

    def framer(self) -> Framer:
        return AwsFramer() if self.target.stream else JsonFramer()

    def body(self, request: Request) -> Json:
        settings, level = self.settings(request)
        is_forced = self.choice(request) == "required"
        if self.family.is_claude:
            is_forced = is_forced and may_force(self, request, settings, level)
            settings = claude_settings(self.family, settings, level)
            if self.asks_for_pieces(request):
                settings["anthropic_beta"] = [*settings.get("anthropic_beta", ()), _STREAMED_ARGUMENTS]
        elif level:
            settings = self._thinking(level) | settings
        marks = self._cache_marks(settings.pop("cache_control", {"type": "ephemeral"}))
        inference = {name: settings.pop(key) for key, name in _INFERENCE.items() if key in settings}
        if isinstance(stop := inference.get("stopSequences"), str):
            inference["stopSequences"] = [stop]
        inference |= settings.pop("inferenceConfig", None) or {}
        top = {key: settings.pop(key) for key in _OF_THE_REQUEST if key in settings}
        messages = self.transcript(request.messages, partial(_marked, marks) if marks else None)
        tools = self.tools(settings.pop("tools", None)) or self._past_tools()
        nested = settings.pop("additionalModelRequestFields", None) or {}
        return {
            "system": [{"text": request.system}, *marks] if request.system else None,
            "inferenceConfig": without_none(inference) or None,
            "toolConfig": tools and {"tools": tools, **({"toolChoice": {"any": {}}} if is_forced else {})},
            "additionalModelRequestFields": without_none(settings | nested) or None,
            **top,
            "messages": messages,
        }

    def _thinking(self, level: str) -> Json:
        if "nova" in self.target.model:
            config = (
                {"type": "disabled"} if level == "off" else {"type": "enabled", "maxReasoningEffort": level}
            )
            return {"reasoningConfig": config}
        effort = self.family.off if level == "off" else level
        return (
            {"reasoning": {"effort": effort}} if self.family.needs_responses else {"reasoning_effort": effort}
        )

    def _cache_marks(self, control: Json | None) -> list[Json]:
        if not (control and self.family.has_cache_marks) or "cache_control" in self.vendor.refuses:
            return []
        return [{"cachePoint": without_none({"type": "default", "ttl": control.get("ttl")})}]

    def _past_tools(self) -> list[Json] | None:
        """Bedrock refuses calls in the history unless the request has tools."""
        names = dict.fromkeys(call.name for call in self.calls.values())
        return [
            self.tool(ToolSpec(name, "No longer available.", {"type": "object"})) for name in names
        ] or None

    def reader(self, request: Request, emit: Emit) -> Reader:
        return BedrockReader(self.source, request, emit)

    def results_hold(self, file: File) -> bool:
        return self.family.is_claude if isinstance(file, Document) else self.family.has_rich_results

    def tool(self, spec: ToolSpec) -> Json:
        fields = {"name": spec.name, "description": spec.description or None}
        return {"toolSpec": without_none(fields) | {"inputSchema": {"json": spec.parameters}}}

    def user(self, message: Message) -> Json:
        blocks = self._blocks(message.content)
        if any("document" in each for each in blocks) and not any("text" in each for each in blocks):
            blocks.append({"text": "See the document."})  # One with no text beside it is refused.
        return {"role": "user", "content": blocks}

    def _blocks(self, content: Content) -> list[Json]:
        return [
            self._document(part) if isinstance(part, Document) else _part(part) for part in parts_of(content)
        ]

    def _document(self, document: Document) -> Json:
        """Each needs a name of its own, with no dot or other punctuation."""
        self._documents += 1
        words = " ".join(re.findall(r"[A-Za-z0-9-]+", document.name))[:150].strip()
        name = f"{words or 'Document'} ({self._documents})"
        return {"document": {"name": name, "format": ending_of(document), "source": {"bytes": document.data}}}

    def assistant(self, message: Message, calls: list[ToolCall], native: Any) -> list[Json]:
        plain: list[Json] = [{"length": 0}, *({"call": True} for _ in calls)]
        blocks: list[Json] = []
        remaining = iter(calls)
        for block, text in share_out(message.text, native or plain):
            if "call" in block:
                call = next(remaining)
                blocks.append({"toolUse": {"toolUseId": call.id, "name": call.name, "input": call.arguments}})
            elif block or text.strip():
                blocks.append(block or {"text": text})
        return [{"role": "assistant", "content": blocks}]

    def results(self, messages: list[Message]) -> list[Json]:
        blocks = []
        for each in messages:
            result: Json = {"toolUseId": self.calls[each.call_id].id}
            if self.family.has_rich_results:
                result["content"] = self._blocks(each.content)
                result["status"] = "error" if each.is_error else "success"
            else:
                result["content"] = [{"text": result_text(each)}]
            blocks.append({"toolResult": result})
        return [{"role": "user", "content": blocks}]


class BedrockReader(Reader):
    def __init__(self, source: str, request: Request, emit: Emit) -> None:
        super().__init__(source, request, emit)
        self._blocks: dict[int, Json] = {}
        self._pieces: defaultdict[int, defaultdict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
        self._counts: Json = {}
        self._reason: str | None = None

    def take(self, payload: Json) -> bool:
        match payload:
            case {"contentBlockDelta": event}:
                self._take_delta(event["contentBlockIndex"], event["delta"])
            case {"contentBlockStart": event}:
                self._blocks[event["contentBlockIndex"]] = event["start"]
            case {"contentBlockStop": event} if "toolResult" in self._blocks.get(
                event["contentBlockIndex"], ()
            ):
                self.show_hosted()
            case {"messageStop": event}:
                self._reason, self.finished = event["stopReason"], True
            case {"metadata": event}:
                self._counts = event.get("usage") or {}
            case {"output": {"message": message}}:
                self._blocks, self._counts = dict(enumerate(message["content"])), payload.get("usage") or {}
                self._reason, self.finished = payload.get("stopReason"), True
            case {"error": error}:
                raise reported(error)
            case _:
                for kind, event in payload.items():
                    if kind.endswith("Exception"):
                        raise reported({"code": kind, "message": event.get("message") or kind})
                return False
        return True

    def _take_delta(self, index: int, delta: Json) -> None:
        pieces = self._pieces[index]
        self._blocks.setdefault(index, {})  # Text and reasoning have no start of their own.
        match delta:
            case {"text": text}:
                pieces["text"].append(text)
                self.show_text(text)
            case {"toolUse": use}:
                pieces["input"].append(use["input"])
                if (start := self._blocks[index].get("toolUse", {})).get("type") != "server_tool_use":
                    self.show_call(index, start.get("name"), use["input"])
            case {"toolResult": content}:
                pieces["content"] += content
            case {"citation": citation}:
                pieces["citations"].append(citation)
            case {"reasoningContent": reasoning}:
                for key, value in reasoning.items():
                    pieces["thinking" if key == "text" else key].append(value)
                self.show_thinking(reasoning.get("text"))

    def _whole_blocks(self) -> Iterator[Json]:
        """Give the blocks as an unstreamed reply has them. One index may have held several kinds."""
        for index, block in self._blocks.items():
            pieces = self._pieces[index]
            if "redactedContent" in pieces:
                data = b"".join(map(b64decode, pieces["redactedContent"]))
                yield {"reasoningContent": {"redactedContent": b64encode(data).decode()}}
            if "thinking" in pieces or "signature" in pieces:
                said = {"text": "".join(pieces["thinking"]), "signature": "".join(pieces["signature"])}
                yield {"reasoningContent": {"reasoningText": said}}
            if "citations" in pieces:
                content = [{"text": "".join(pieces.get("text", ()))}]
                yield {"citationsContent": {"content": content, "citations": pieces["citations"]}}
            elif "text" in pieces:
                yield {"text": "".join(pieces["text"])}
            if "input" in pieces:
                yield {"toolUse": block["toolUse"] | {"input": "".join(pieces["input"])}}
            elif "content" in pieces:
                yield {"toolResult": block["toolResult"] | {"content": pieces["content"]}}
            elif block:
                yield block

    def usage(self) -> Usage | None:
        if not (counts := self._counts):
            return None
        details = counts.get("cacheDetails") or ()
        self.hour_writes = sum(each["inputTokens"] for each in details if each["ttl"] == "1h")
        read, written = counts.get("cacheReadInputTokens") or 0, counts.get("cacheWriteInputTokens") or 0
        return Usage(
            counts.get("inputTokens", 0) + read + written, counts.get("outputTokens", 0), read, written
        )

    def hosted_calls(self) -> Sequence[HostedCall]:
        return of_bedrock(self._whole_blocks())

    def citations(self) -> Iterator[Citation]:
        for cited in filter(None, (block.get("citationsContent") for block in self._whole_blocks())):
            said = "".join(each.get("text", "") for each in cited.get("content") or ())
            yield from (cited_by_bedrock(each, said) for each in cited.get("citations") or ())

    def reply(self) -> Reply:
        if not self.finished:
            raise Failure("its reply has no message", "server_error")
        blocks = list(self._whole_blocks())
        stop = stop_from(self._reason, has_calls=any("toolUse" in block for block in blocks))
        text, thinking, calls = "", "", []
        layout: list[Json] = []
        for block in blocks:
            match block:
                case {"text": _} | {"citationsContent": _}:
                    cited = block.get("citationsContent", {}).get("content", [block])
                    text += (said := "".join(each.get("text", "") for each in cited))
                    layout.append({"length": len(said)})
                case {"toolUse": {"type": "server_tool_use"} as use}:  # Bedrock has run it.
                    layout.append({"toolUse": use | {"input": call_from("", "", use.get("input")).arguments}})
                case {"toolUse": use}:
                    cut_off = stop == "length" and block is blocks[-1]
                    sent = "" if cut_off and not isinstance(use.get("input"), str) else use.get("input")
                    calls.append(call_from(use.get("toolUseId"), use.get("name"), sent, cut_off=cut_off))
                    layout.append({"call": True})
                case {"reasoningContent": {"reasoningText": reasoning}}:
                    thinking += reasoning.get("text") or ""
                    layout += [block] if reasoning.get("signature") else []
                case {"reasoningContent": _} | {"toolResult": _}:
                    layout.append(block)
        is_plain = all(entry.keys() <= {"length", "call"} for entry in layout)
        return Reply(
            text, calls, thinking, stop, native=None if is_plain else Native(self.source, layout, True)
        )


def _marked(marks: list[Json], item: Json) -> Json:
    return item | {"content": [*item["content"], *marks]}


def _part(part: str | File) -> Json:
    if isinstance(part, str):
        return {"text": part}
    source = {"s3Location": {"uri": part.url}} if part.url.startswith("s3://") else {"bytes": bytes_of(part)}
    kind = part.media_type.removeprefix("image/") or part.url.rpartition(".")[2].lower()
    return {"image": {"format": kind.replace("jpg", "jpeg"), "source": source}}
