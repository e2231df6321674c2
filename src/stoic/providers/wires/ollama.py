"""Ollama's native chat. Unlike its /v1, it can set the window, and so does not silently drop history."""

import re
from typing import Any

from stoic.kernel.exchange import Reply, Request
from stoic.kernel.limits import UNKNOWN_WINDOW
from stoic.kernel.messages import Message, ToolSpec
from stoic.kernel.stream import Emit, ToolCall
from stoic.kernel.usage import Usage
from stoic.providers.failures import Failure, reported
from stoic.providers.framing import Framer, JsonFramer
from stoic.providers.wires.reader import Json, Reader, call_from, stop_from
from stoic.providers.wires.wire import Wire, bytes_of, images_in, result_text

# Every other setting is one of the model's `options`.
_OF_THE_REQUEST = ("format", "keep_alive", "think", "truncate", "shift", "logprobs", "top_logprobs")
_START_OF_A_CALL = r'\s*\{\s*"name"\s*:\s*"([\w-]+)"\s*,\s*"arguments"\s*:\s*'
_LONGEST_START = 200


class OllamaWire(Wire):
    def path(self) -> str:
        return "/api/chat"

    def framer(self) -> Framer:
        return JsonFramer(json_lines=True)

    def body(self, request: Request) -> Json:
        settings, level = self.settings(request)
        tools = self.tools(settings.pop("tools", None))
        if "thinking" in settings:
            settings["think"] = settings.pop("thinking")
        elif level:  # Only a model that cannot stop thinking takes a level.
            settings.setdefault("think", level if self.family.off == "low" else level != "off")
        options = {"num_ctx": request.window or UNKNOWN_WINDOW}
        for key, value in settings.items():
            if key == "options":
                options |= value
            elif key not in _OF_THE_REQUEST and value is not None:
                options["num_predict" if key == "max_tokens" else key] = value
        return {
            "model": self.target.model,
            "stream": self.target.stream,
            "truncate": False,
            "shift": False,
            "tools": tools if request.tool_choice != "none" else None,
            **{key: value for key, value in settings.items() if key in _OF_THE_REQUEST},
            **({"format": _one_call(request)} if _is_forced(request) else {}),
            "options": options,
            "messages": self.transcript(request.messages),
        }

    def reader(self, request: Request, emit: Emit) -> Reader:
        return OllamaReader(self.source, request, emit)

    def opening(self, request: Request) -> list[Json]:
        return [{"role": "system", "content": request.system}] if request.system else []

    def tool(self, spec: ToolSpec) -> Json:
        function = {"name": spec.name, "description": spec.description, "parameters": spec.parameters}
        return {"type": "function", "function": function}

    def user(self, message: Message) -> Json:
        return {"role": "user", "content": message.text, **_images(message)}

    def assistant(self, message: Message, calls: list[ToolCall], native: Any) -> list[Json]:
        item: Json = {"role": "assistant", "content": message.text}
        if message.thinking:
            item["thinking"] = message.thinking
        if calls:
            item["tool_calls"] = [{"function": {"name": c.name, "arguments": c.arguments}} for c in calls]
        return [item]

    def results(self, messages: list[Message]) -> list[Json]:
        return [
            {"role": "tool", "tool_name": self.calls[each.call_id].name, "content": result_text(each)}
            | _images(each)
            for each in messages
        ]


class OllamaReader(Reader):
    def __init__(self, source: str, request: Request, emit: Emit) -> None:
        super().__init__(source, request, emit)
        self._forced = _is_forced(request)
        self._text: list[str] = []
        self._thinking: list[str] = []
        self._calls: list[ToolCall] = []
        self._last: Json = {}
        self._name = self._unshown = ""

    def take(self, payload: Json) -> bool:
        if error := payload.get("error"):
            raise reported(error)
        message = payload.get("message") or {}
        self._thinking.append(message.get("thinking") or "")
        self._text.append(message.get("content") or "")
        self.show_thinking(self._thinking[-1])
        self.show_text("" if self._forced else self._text[-1])
        if self._forced and self.request.partial:
            self._show_forced_call(self._text[-1])
        for call in message.get("tool_calls") or ():
            function = call["function"]
            self._calls.append(call_from(call.get("id"), function["name"], function.get("arguments")))
        self._last, self.finished = payload, bool(payload.get("done"))
        return bool(self._thinking[-1] or self._text[-1] or message.get("tool_calls") or self.finished)

    def _show_forced_call(self, text: str) -> None:
        """Show the arguments inside the reply. A brace at the end may be the reply's own, so it waits."""
        if not self._name and len(self._unshown) > _LONGEST_START:
            return
        text = self._unshown + text
        if not self._name and (start := re.match(_START_OF_A_CALL, text)):
            self._name, text = start[1], text[start.end() :]
        shown = text.rstrip().removesuffix("}") if self._name else ""
        self._unshown = text[len(shown) :]
        self.show_call(0, self._name, shown)

    def usage(self) -> Usage:
        return Usage(self._last.get("prompt_eval_count") or 0, self._last.get("eval_count") or 0, usd=0.0)

    def reply(self) -> Reply:
        if not self.finished:
            raise Failure("the connection closed in the middle of the reply", "connection")
        text, calls = "".join(self._text), self._calls
        written = call_from("", "", text).arguments if self._forced and not calls else None
        if isinstance(written, dict) and "name" in written:
            text, calls = "", [call_from("", written["name"], written.get("arguments"))]
        stop = stop_from(self._last.get("done_reason"), has_calls=bool(calls))
        return Reply(text, calls, "".join(self._thinking), stop)


def _is_forced(request: Request) -> bool:
    return request.tool_choice == "required" and bool(request.tools)


def _one_call(request: Request) -> Json:
    """Ollama has no `tool_choice`, so a call is forced by a schema for the whole reply."""
    calls = [
        {
            "type": "object",
            "properties": {"name": {"const": tool.name}, "arguments": tool.parameters},
            "required": ["name", "arguments"],
        }
        for tool in request.tools
    ]
    named = {name: kind for tool in request.tools for name, kind in tool.parameters.get("$defs", {}).items()}
    return {"anyOf": calls, "$defs": named}


def _images(message: Message) -> Json:
    images = images_in([message])
    return {"images": list(map(bytes_of, images))} if images else {}
