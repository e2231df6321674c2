"""OpenAI's Chat Completions, which most other vendors and servers speak too."""

from typing import Any

from msgspec import json

from stoic.kernel.exchange import Request
from stoic.kernel.messages import Image, Message, ToolSpec
from stoic.kernel.stream import Emit, ToolCall
from stoic.providers.chat_reader import ChatReader
from stoic.providers.reading import Json, Reader
from stoic.providers.remote import RemoteModel
from stoic.providers.vendors import VENDORS
from stoic.providers.writing import Transcript, images_in, result_text

_UNSIGNED = {"extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}}


class ChatTranscript(Transcript):
    def opening(self, system: str) -> list[Json]:
        return [{"role": "system", "content": system}] if system else []

    def tool(self, spec: ToolSpec) -> Json:
        parameters = _with_types(spec.parameters) if self.vendor.needs_types else spec.parameters
        function = {"name": spec.name, "description": spec.description, "parameters": parameters}
        return {"type": "function", "function": function}

    def user(self, message: Message) -> Json:
        content = message.content
        return {"role": "user", "content": content if isinstance(content, str) else list(map(_part, content))}

    def assistant(self, message: Message, calls: list[ToolCall], native: Any) -> list[Json]:
        native = native or {}
        item: Json = {"role": "assistant", **native.get("fields", {})}
        if message.text:
            item["content"] = message.text
        if self.vendor.always_reasons or "thinking_in" in native:
            item[native.get("thinking_in", "reasoning_content")] = message.thinking
        if calls:
            unsigned = _UNSIGNED if self.vendor.signs_calls and not native else {}
            extras = native.get("calls") or [unsigned] * len(calls)
            item["tool_calls"] = [_call(call) | extra for call, extra in zip(calls, extras, strict=True)]
        return [item]

    def results(self, messages: list[Message]) -> list[Json]:
        items = [
            {"role": "tool", "tool_call_id": self.calls[each.call_id].id, "content": result_text(each)}
            for each in messages
        ]
        if images := images_in(messages):  # A tool's message can hold only text.
            return [*items, self.user(Message("user", ("The images in those results:", *images)))]
        return items


class OpenAI(RemoteModel):
    """A model that speaks Chat Completions.

    OpenAI("llama-3.3-70b", base_url="http://localhost:8000/v1")
    """

    _home = VENDORS["openai"]
    _path = "/chat/completions"
    _transcript = ChatTranscript

    def _body(self, request: Request, transcript: Transcript) -> Json:
        vendor = self._vendor
        settings = {
            vendor.output_limit if key == "max_tokens" else key: value
            for key, value in request.settings.items()
            if key not in vendor.refuses
        }
        return {
            "model": self.model,
            "stream": self._stream,
            "stream_options": {"include_usage": True} if self._stream else None,
            "tools": transcript.tools if request.tools else None,
            **vendor.defaults,
            **settings,
            **(
                {"tool_choice": request.tool_choice}
                if request.tools and request.tool_choice != "auto"
                else {}
            ),
            "messages": transcript.extend_to(request.messages),
        }

    def _reader(self, request: Request, emit: Emit) -> Reader:
        return ChatReader(self.name, emit)


def _part(part: str | Image) -> Json:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    return {"type": "image_url", "image_url": {"url": part.as_url()}}


def _call(call: ToolCall) -> Json:
    function = {"name": call.name, "arguments": json.encode(call.arguments).decode()}
    return {"id": call.id, "type": "function", "function": function}


def _with_types(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    typed = dict(schema)
    for key, value in schema.items():
        if key in ("properties", "$defs", "definitions"):
            typed[key] = {name: _with_types(child) for name, child in value.items()}
        elif key in ("anyOf", "oneOf", "allOf"):
            typed[key] = list(map(_with_types, value))
        elif key in ("items", "additionalProperties"):
            typed[key] = _with_types(value)
    if not schema.keys() & {"type", "$ref", "anyOf", "oneOf", "allOf"}:
        example = schema.get("const", (schema.get("enum") or [""])[0])
        by_example = {bool: "boolean", int: "integer", float: "number"}.get(type(example), "string")
        typed["type"] = "object" if "properties" in schema else "array" if "items" in schema else by_example
    return typed
