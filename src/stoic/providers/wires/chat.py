"""OpenAI's Chat Completions, which most other vendors and servers speak too."""

from typing import Any

from msgspec import json

from stoic.kernel.documents import ending_of
from stoic.kernel.exchange import Request
from stoic.kernel.messages import Audio, Document, File, Message, ToolSpec
from stoic.kernel.stream import Emit, ToolCall
from stoic.providers.wires.chat_reader import ChatReader
from stoic.providers.wires.reader import Json, Reader
from stoic.providers.wires.schemas import with_types
from stoic.providers.wires.wire import BUDGETS, Wire, file_name, result_text

_UNSIGNED = {"extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}}


class ChatWire(Wire):
    native_type = dict
    call_id = r".+"

    def path(self) -> str:
        return "/chat/completions"

    def body(self, request: Request) -> Json:
        vendor, stream = self.vendor, self.target.stream
        settings, level = self.settings(request)
        if "max_tokens" in settings:
            settings[vendor.output_limit] = settings.pop("max_tokens")
        may_force = vendor.forces_while_thinking or not self.thinks(settings, level)
        if (choice := self.choice(request)) and (may_force or choice != "required"):
            settings["tool_choice"] = choice
        counts_stream = stream and "stream_options" not in vendor.refuses
        return {
            "model": self.target.model,
            "stream": stream,
            "stream_options": {"include_usage": True} if counts_stream else None,
            "tools": self.tools(settings.pop("tools", None)),
            **vendor.defaults,
            **(self._thinking(level) if level else {}),
            **settings,
            "messages": self.transcript(request.messages),
        }

    def _thinking(self, level: str) -> Json:
        effort = (
            self.family.off if level == "off" and not self.family.is_claude else level.replace("off", "none")
        )
        if effort == "none" and self.family.off == "between_tools":  # Only Anthropic's own wire can say that.
            effort = "low"
        match self.vendor.thinking:
            case "reasoning_effort":
                return {"reasoning_effort": effort}
            case "reasoning":
                return {"reasoning": {"effort": effort}}
            case "enable_thinking":
                return {"enable_thinking": level != "off", "thinking_budget": BUDGETS.get(level)}
            case "enabled" if level != "off" and self.vendor.also_takes_effort:
                return {"thinking": {"type": "enabled"}, "reasoning_effort": effort}
            case mode:
                return {"thinking": {"type": "disabled" if level == "off" else mode}}

    def reader(self, request: Request, emit: Emit) -> Reader:
        return ChatReader(self.source, request, emit)

    def results_hold(self, file: File) -> bool:
        return False

    def opening(self, request: Request) -> list[Json]:
        if not request.system:
            return []
        if "system" in self.vendor.refuses:
            return [{"role": "user", "content": request.system}, {"role": "assistant", "content": "OK"}]
        mark = {**self.vendor.defaults, **request.settings}.get("cache_control")
        if mark and self.family.has_cache_marks:  # Its own mark lets sessions share the start.
            return [{"role": "system", "content": [_part(request.system) | {"cache_control": mark}]}]
        return [{"role": "system", "content": request.system}]

    def tool(self, spec: ToolSpec) -> Json:
        parameters = with_types(spec.parameters) if self.vendor.needs_types else spec.parameters
        function = {"name": spec.name, "description": spec.description, "parameters": parameters}
        return {"type": "function", "function": function}

    def user(self, message: Message) -> Json:
        content = message.content
        return {"role": "user", "content": content if isinstance(content, str) else list(map(_part, content))}

    def assistant(self, message: Message, calls: list[ToolCall], native: Any) -> list[Json]:
        native, vendor = native or {}, self.vendor
        item: Json = {"role": "assistant", **native.get("fields", {})}
        if message.text or vendor.empty_content != "absent":
            item["content"] = message.text or ("" if vendor.empty_content == "text" else None)
        field = native.get("thinking_in", "reasoning_content" if vendor.always_reasons else None)
        if field == "content":
            thinking = {"type": "thinking", "thinking": [_part(message.thinking)]}
            item["content"] = [thinking, *([_part(message.text)] if message.text else [])]
        elif field and "past_reasoning" not in vendor.refuses:
            item[field] = message.thinking
        if calls:
            unsigned = _UNSIGNED if vendor.signs_calls and not native else {}
            extras = native.get("calls") or [unsigned] * len(calls)
            item["tool_calls"] = [_call(call) | extra for call, extra in zip(calls, extras, strict=True)]
        return [item]

    def results(self, messages: list[Message]) -> list[Json]:
        return [
            {"role": "tool", "tool_call_id": self.calls[each.call_id].id, "content": result_text(each)}
            for each in messages
        ]


def _part(part: str | File) -> Json:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    if isinstance(part, Document):
        return {"type": "file", "file": {"filename": file_name(part), "file_data": part.as_url()}}
    if isinstance(part, Audio):
        return {"type": "input_audio", "input_audio": {"data": part.data, "format": ending_of(part)}}
    return {"type": "image_url", "image_url": {"url": part.as_url()}}


def _call(call: ToolCall) -> Json:
    function = {"name": call.name, "arguments": json.encode(call.arguments).decode()}
    return {"id": call.id, "type": "function", "function": function}
