"""OpenAI's Responses, with nothing stored at the vendor."""

import re
from typing import Any

from msgspec import json

from stoic.kernel.exchange import Reply, Request
from stoic.kernel.messages import Content, Image, Message, Native, ToolSpec
from stoic.kernel.stream import Emit, TextDelta, ThinkingDelta, ToolCall
from stoic.kernel.usage import Usage
from stoic.providers.failures import Failure, reported
from stoic.providers.reading import Json, Reader, call_from, stop_from
from stoic.providers.remote import RemoteModel
from stoic.providers.vendors import VENDORS
from stoic.providers.writing import Transcript, images_in, result_text, share_out

# These refuse a request for reasoning that they do not have.
_NEVER_REASONS = re.compile(r"(ft:)?(gpt-[34]|chatgpt)")


class ResponsesTranscript(Transcript):
    legal_id = re.compile(r"[\w-]{1,64}", re.ASCII)

    def tool(self, spec: ToolSpec) -> Json:
        # Strict is the default here, and would make every optional parameter required.
        described = {"name": spec.name, "description": spec.description, "parameters": spec.parameters}
        return {"type": "function", **described, "strict": False}

    def user(self, message: Message) -> Json:
        return {"role": "user", "content": _content(message.content)}

    def assistant(self, message: Message, calls: list[ToolCall], native: Any) -> list[Json]:
        plain: list[Json] = [{"type": "message", "length": 0}, *({"type": "function_call"} for _ in calls)]
        items, remaining = [], iter(calls)
        for item, text in share_out(message.text, native or plain):
            if item["type"] == "function_call":
                call = next(remaining)
                arguments = json.encode(call.arguments).decode()
                items.append(item | {"call_id": call.id, "name": call.name, "arguments": arguments})
            elif item["type"] != "message":
                items.append(item)
            elif text and "id" in item:
                content = [{"type": "output_text", "text": text, "annotations": []}]
                items.append(item | {"role": "assistant", "status": "completed", "content": content})
            elif text:
                items.append(item | {"role": "assistant", "content": text})
        while items and items[-1]["type"] == "reasoning":  # It is refused without what it led to.
            items.pop()
        return items

    def results(self, messages: list[Message]) -> list[Json]:
        return [
            {
                "type": "function_call_output",
                "call_id": self.calls[each.call_id].id,
                "output": _content(each.content) if images_in([each]) else result_text(each),
            }
            for each in messages
        ]


class ResponsesReader(Reader):
    def __init__(self, source: str, emit: Emit) -> None:
        super().__init__(source, emit)
        self._done: list[Json] = []
        self._response: Json | None = None

    def take(self, payload: Json) -> None:
        match payload.get("type"):
            case "response.output_text.delta":
                self.show(TextDelta, payload["delta"])
            case "response.reasoning_summary_text.delta" | "response.reasoning_text.delta":
                self.show(ThinkingDelta, payload["delta"])
            case "response.output_item.done":
                self._done.append(payload["item"])
            case "response.completed" | "response.incomplete" | "response.failed":
                self._finish(payload["response"])
            case "error":
                raise reported(payload.get("error") or payload)
            case None:
                self._finish(payload)

    def _finish(self, response: Json) -> None:
        if response.get("error") or response.get("status") == "failed":
            raise reported(response.get("error") or "the response failed")
        output = response["output"] or []
        self._done = self._done if len(self._done) >= len(output) else output
        self._response, self.finished = response, True

    def reply(self) -> Reply:
        if self._response is None:
            raise Failure("the stream ended before the response did", "connection")
        stop = stop_from((self._response.get("incomplete_details") or {}).get("reason"))
        if stop == "end" and self._response.get("status") == "incomplete":
            stop = "length"
        text, thinking, refusal, calls, layout = "", "", "", [], []
        for item in self._done:
            kept = {key: item[key] for key in ("type", "id", "phase") if item.get(key)}
            if item["type"] == "message":
                said, declined = (_joined(item.get("content"), key) for key in ("text", "refusal"))
                text, refusal = text + said, refusal + declined
                layout.append(kept | {"length": len(said)})
            elif item["type"] == "function_call":
                cut_off = stop == "length" and item.get("status") != "completed"
                calls.append(
                    call_from(item.get("call_id"), item["name"], item.get("arguments"), cut_off=cut_off)
                )
                layout.append(kept)
            elif item["type"] == "reasoning":
                thinking += _joined(item.get("summary"), "text") + _joined(item.get("content"), "text")
                if item.get("encrypted_content") or item.get("content"):
                    layout.append({key: value for key, value in item.items() if value is not None})
        if not any(entry["type"] == "reasoning" for entry in layout):
            # An id ties an item to its reasoning, and is refused without it.
            layout = [{key: value for key, value in entry.items() if key != "id"} for entry in layout]
        is_plain = not any(entry["type"] == "reasoning" or "phase" in entry for entry in layout)
        native = None if is_plain else Native(self.source, layout)
        usage = _usage(counts) if (counts := self._response.get("usage")) else None
        return Reply(text, calls, thinking, "refusal" if refusal else stop, usage, refusal, native)


class OpenAIResponses(RemoteModel):
    """A model that speaks Responses, which keeps a reasoning model's thoughts between its calls.

    OpenAIResponses("gpt-5-mini")
    """

    _home = VENDORS["openai-responses"]
    _path = "/responses"
    _transcript = ResponsesTranscript

    def _body(self, request: Request, transcript: Transcript) -> Json:
        return {
            "model": self.model,
            "stream": self._stream,
            "store": False,
            "include": None if _NEVER_REASONS.match(self.model) else ["reasoning.encrypted_content"],
            "instructions": request.system or None,
            "tools": transcript.tools if request.tools else None,
            **{"max_output_tokens" if key == "max_tokens" else key: v for key, v in request.settings.items()},
            **(
                {"tool_choice": request.tool_choice}
                if request.tools and request.tool_choice != "auto"
                else {}
            ),
            "input": transcript.extend_to(request.messages),
        }

    def _reader(self, request: Request, emit: Emit) -> Reader:
        return ResponsesReader(self.name, emit)


def _content(content: Content) -> str | list[Json]:
    return content if isinstance(content, str) else list(map(_part, content))


def _part(part: str | Image) -> Json:
    if isinstance(part, str):
        return {"type": "input_text", "text": part}
    return {"type": "input_image", "image_url": part.as_url(), "detail": "auto"}


def _joined(parts: list[Json] | None, key: str) -> str:
    return "".join(part.get(key) or "" for part in parts or ())


def _usage(counts: Json) -> Usage:
    cache = counts.get("input_tokens_details") or {}
    return Usage(
        counts.get("input_tokens") or 0,
        counts.get("output_tokens") or 0,
        cache.get("cached_tokens") or 0,
        cache.get("cache_write_tokens") or 0,
        (counts.get("output_tokens_details") or {}).get("reasoning_tokens") or 0,
    )
