"""Ollama's native chat. Unlike its /v1, it can set the window, and so does not silently drop history."""

import re
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from msgspec import json

from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.limits import UNKNOWN_WINDOW
from stoic.kernel.messages import Message, ToolSpec
from stoic.kernel.stream import Emit, TextDelta, ThinkingDelta, ToolCall
from stoic.kernel.usage import Usage
from stoic.providers.failures import Failure, reported
from stoic.providers.reading import Json, Reader, call_from, stop_from
from stoic.providers.remote import RemoteModel
from stoic.providers.vendors import VENDORS
from stoic.providers.writing import Transcript, images_in, result_text

# Every other setting is one of the model's `options`.
_OF_THE_REQUEST = ("format", "keep_alive", "think", "truncate", "shift", "logprobs", "top_logprobs")


class OllamaTranscript(Transcript):
    def opening(self, system: str) -> list[Json]:
        return [{"role": "system", "content": system}] if system else []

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
    def __init__(self, source: str, emit: Emit, *, forced: bool) -> None:
        super().__init__(source, emit)
        self._forced = forced
        self._text: list[str] = []
        self._thinking: list[str] = []
        self._calls: list[ToolCall] = []
        self._last: Json = {}

    def take(self, payload: Json) -> None:
        if error := payload.get("error"):
            raise reported(error)
        message = payload.get("message") or {}
        self._thinking.append(message.get("thinking") or "")
        self._text.append(message.get("content") or "")
        self.show(ThinkingDelta, self._thinking[-1])
        self.show(TextDelta, "" if self._forced else self._text[-1])
        for call in message.get("tool_calls") or ():
            function = call["function"]
            self._calls.append(call_from(call.get("id"), function["name"], function.get("arguments")))
        self._last, self.finished = payload, bool(payload.get("done"))

    def reply(self) -> Reply:
        if not self.finished:
            raise Failure("the connection closed in the middle of the reply", "connection")
        text, calls = "".join(self._text), self._calls
        written = call_from("", "", text).arguments if self._forced and not calls else None
        if isinstance(written, dict) and "name" in written:
            text, calls = "", [call_from("", written["name"], written.get("arguments"))]
        usage = Usage(self._last.get("prompt_eval_count", 0), self._last.get("eval_count", 0), usd=0.0)
        return Reply(text, calls, "".join(self._thinking), stop_from(self._last.get("done_reason")), usage)


class Ollama(RemoteModel):
    """A model on an Ollama server, with a window of `window` tokens, or else the run's `context` limit.

    Ollama("qwen3:8b", window=64_000)
    """

    _home = VENDORS["ollama"]
    _path = "/api/chat"
    _transcript = OllamaTranscript
    _json_lines = True

    async def window(self) -> int | None:
        shown: list[Json] = []
        with suppress(Failure):
            await self._endpoint.post("/api/show", json.encode({"model": self.model}), shown.append)
        facts = (shown[0].get("model_info") or {}) if shown else {}
        trained = [size for key, size in facts.items() if key.endswith(".context_length")]
        return min([self._window or UNKNOWN_WINDOW, *trained])

    def _checked_url(self, url: str) -> str:
        if "://" not in url:  # OLLAMA_HOST is usually a bare host, with or without a port.
            host, slash, path = url.partition("/")
            host += "" if re.search(r":\d+$", host) else ":11434"
            url = f"http://{'127.0.0.1' if host.startswith(':') else ''}{host}{slash}{path}"
        url = super()._checked_url(url).removesuffix("/v1")
        return url.replace("0.0.0.0", "127.0.0.1", 1) if urlsplit(url).hostname == "0.0.0.0" else url

    def _body(self, request: Request, transcript: Transcript) -> Json:
        options = {"num_ctx": request.window or self._window or UNKNOWN_WINDOW}
        for key, value in request.settings.items():
            if key == "options":
                options |= value
            elif key not in _OF_THE_REQUEST and value is not None:
                options["num_predict" if key == "max_tokens" else key] = value
        return {
            "model": self.model,
            "stream": self._stream,
            "truncate": False,
            "shift": False,
            "tools": transcript.tools if request.tools and request.tool_choice != "none" else None,
            **{key: value for key, value in request.settings.items() if key in _OF_THE_REQUEST},
            **({"format": _one_call(request)} if _is_forced(request) else {}),
            "options": options,
            "messages": transcript.extend_to(request.messages),
        }

    def _reader(self, request: Request, emit: Emit) -> Reader:
        return OllamaReader(self.name, emit, forced=_is_forced(request))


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
    if any(image.url for image in images):
        raise UsageError("Ollama cannot fetch an image by its URL. Give the image's bytes.")
    return {"images": [image.data for image in images]} if images else {}
