"""OpenAI's Responses, with nothing stored at the vendor."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import json
from msgspec.structs import replace

from stoic.kernel.exchange import Reply, Request, Stop
from stoic.kernel.hosted import CODE_EXECUTION, WEB_SEARCH, Citation, HostedCall
from stoic.kernel.messages import Content, Document, File, Message, Native, ToolSpec, files_of
from stoic.kernel.stream import Emit, ToolCall
from stoic.kernel.usage import Usage
from stoic.providers.failures import Failure, reported
from stoic.providers.hosted_tools import CONTAINER_FEE, containers_in
from stoic.providers.wires.hosted_calls import cited_by_openai, of_responses
from stoic.providers.wires.reader import Json, Reader, call_from
from stoic.providers.wires.wire import Wire, file_name, result_text, share_out, without_none

_ONLY_ON_CHAT = ("seed", "n", "stream_options", "logprobs", "presence_penalty", "frequency_penalty")
_OWN_ITEMS = ("message", "function_call")
_RESULTS = {WEB_SEARCH: "web_search_call.action.sources", CODE_EXECUTION: "code_interpreter_call.outputs"}
_KEEP_ALIVES = ("keepalive", "ping", "response.in_progress", "response.queued")


class ResponsesWire(Wire):
    def path(self) -> str:
        return "/responses"

    def body(self, request: Request) -> Json:
        settings, level = self.settings(request)
        if settings or level:
            settings = self._translated(settings, level)
        if choice := self.choice(request):
            settings["tool_choice"] = choice
        texts = (request.system if self.family.caches_instructions else "", settings.pop("instructions", ""))
        # A model with no reasoning refuses a request for it.
        included = [] if self.family.thinking == "none" else ["reasoning.encrypted_content"]
        included += [_RESULTS[name] for name in self.hosted]
        if "include" in settings:
            asked = settings.pop("include")
            included = [] if asked is None else list(dict.fromkeys([*included, *asked]))
        return {
            "model": self.target.model,
            "stream": self.target.stream,
            "store": False,
            "include": None if "include" in self.vendor.refuses else included or None,
            "instructions": "\n\n".join(filter(None, texts)) or None,
            "tools": self.tools([_flat(each, "function") for each in settings.pop("tools", None) or ()]),
            **settings,
            "input": self.transcript(request.messages),
        }

    def _translated(self, given: Json, level: str | None) -> Json:
        """Give Chat Completions' settings the names that they have here."""
        settings = {key: value for key, value in given.items() if key not in _ONLY_ON_CHAT}
        for key in ("max_tokens", "max_completion_tokens"):
            if key in settings:
                settings["max_output_tokens"] = settings.pop(key)
        if "tool_choice" in settings:
            settings["tool_choice"] = _flat(settings["tool_choice"], "function")
        wants_summary = level not in (None, "off") and "summary" not in self.vendor.refuses
        nested = {
            "reasoning": {
                "effort": settings.pop("reasoning_effort", self.family.off if level == "off" else level),
                "summary": "auto" if wants_summary else None,
            },
            "text": {
                "verbosity": settings.pop("verbosity", None),
                "format": _flat(settings.pop("response_format", None), "json_schema"),
            },
        }
        for key, fields in nested.items():
            if fields := without_none(fields):
                settings[key] = fields | (settings.get(key) or {})
        return settings

    def settled(self, messages: Sequence[Message]) -> Sequence[Message]:
        gone = self.omissions.containers
        return [
            replace(each, native=None) if each.native and each.native.container in gone else each
            for each in messages
        ]

    def reader(self, request: Request, emit: Emit) -> Reader:
        return ResponsesReader(self.source, request, emit)

    def opening(self, request: Request) -> list[Json]:
        is_message = request.system and not self.family.caches_instructions
        return [{"role": "system", "content": request.system}] if is_message else []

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
            elif "id" in item:  # Even an empty one, since the reasoning before it needs it.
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
                "output": _content(each.content) if files_of(each.content) else result_text(each),
            }
            for each in messages
        ]


class ResponsesReader(Reader):
    def __init__(self, source: str, request: Request, emit: Emit) -> None:
        super().__init__(source, request, emit)
        self._done: list[Json] = []
        self._said: list[str] = []
        self._names: dict[int | None, str | None] = {}
        """Each call's name is here by its place in the output."""
        self._response: Json = {}

    def take(self, payload: Json) -> bool:
        match kind := payload.get("type"):
            case "response.output_text.delta":
                self._said.append(payload["delta"] or "")
                self.show_text(payload["delta"])
            case "response.reasoning_summary_text.delta" | "response.reasoning_text.delta":
                self.show_thinking(payload["delta"])
            case "response.function_call_arguments.delta":
                place = payload.get("output_index")
                self.show_call(place, self._names.get(place), payload.get("delta"))
            case "response.output_item.added":
                self._names[payload.get("output_index")] = (payload.get("item") or {}).get("name")
            case "response.output_item.done":
                self._done.append(payload["item"])
                self.show_hosted()
            case "response.completed":
                self._finish(payload["response"])
            case "response.incomplete" | "response.failed":
                self._finish(payload["response"] | {"status": kind.removeprefix("response.")})
            case "error" | "response.error":
                raise reported(payload.get("error") or payload)
            case None if payload.keys() & {"output", "status", "error"}:
                self._finish(payload)
        return kind not in _KEEP_ALIVES

    def _finish(self, response: Json) -> None:
        self._response, self.finished = response, True
        status = response.get("status") or "completed"
        if response.get("error") or status not in ("completed", "incomplete"):
            raise reported(response.get("error") or f"the response ended as {status}")

    def _items(self) -> list[Json]:
        """Servers leave items out of the events, or out of the final response, or out of both."""
        items = max(self._done, self._response.get("output") or [], key=len)
        if any(self._said) and not any(item["type"] == "message" for item in items):
            return [*items, {"type": "message", "content": "".join(self._said)}]
        return items

    def usage(self) -> Usage | None:
        if not (counts := self._response.get("usage")):
            return None
        cache = counts.get("input_tokens_details") or {}
        return Usage(
            counts.get("input_tokens") or 0,
            counts.get("output_tokens") or 0,
            cache.get("cached_tokens") or 0,
            cache.get("cache_write_tokens") or 0,
            (counts.get("output_tokens_details") or {}).get("reasoning_tokens") or 0,
        )

    def hosted_calls(self) -> Sequence[HostedCall]:
        return list(of_responses(self._items()))

    def citations(self) -> Iterator[Citation]:
        for item in self._items():
            for part in item["content"] if isinstance(item.get("content"), list) else ():
                yield from cited_by_openai(part.get("annotations"), part.get("text") or "")

    def fees(self, per_search: float) -> float:
        """Opening a page that was found, or looking through one, is no further search."""
        searches = (call for call in self.hosted if call.name == WEB_SEARCH and not call.is_error)
        count = sum(call.arguments.get("type", "search") == "search" for call in searches)
        started = set(self._containers()) - set(containers_in(self.request))
        return per_search * count + CONTAINER_FEE * len(started)

    def _containers(self) -> list[str]:
        return [item["container_id"] for item in self._items() if item.get("container_id")]

    def reply(self) -> Reply:
        if not self.finished:
            raise Failure("the stream ended before the response did", "connection")
        stop = _stop(self._response)
        text, thinking, refusal, calls, layout = "", "", "", [], []
        has_lost_reasoning = False
        for item in self._items():
            kept = {key: item[key] for key in ("type", "id", "phase", "namespace") if item.get(key)}
            if item["type"] == "message":
                said = _joined(item.get("content"), "output_text", "text")
                text += said
                thinking += _joined(item.get("content"), "reasoning_text")
                refusal += _joined(item.get("content"), "refusal")
                layout.append(kept | {"length": len(said)})
            elif item["type"] == "function_call":
                cut_off = stop == "length" and item.get("status") != "completed"
                calls.append(
                    call_from(item.get("call_id"), item["name"], item.get("arguments"), cut_off=cut_off)
                )
                layout.append(kept)
            elif item["type"] == "reasoning":
                thinking += _joined(item.get("summary")) + _joined(item.get("content"))
                if item.get("encrypted_content") or item.get("content"):
                    layout.append(without_none(item))
                else:
                    has_lost_reasoning = True
            else:  # A hosted tool's call or output, which the reasoning before it cannot go without.
                layout.append(_returnable(item))
        if has_lost_reasoning:  # An id ties an item to its reasoning, and is refused without it.
            layout = [entry for entry in layout if entry["type"] != "reasoning"]
            for entry in layout:
                if entry["type"] in _OWN_ITEMS:
                    entry.pop("id", None)
        is_plain = all(entry["type"] in _OWN_ITEMS and entry.keys() <= {"type", "length"} for entry in layout)
        native = None if is_plain else Native(self.source, layout, container="".join(self._containers()[-1:]))
        return Reply(text, calls, thinking, "refusal" if refusal else stop, None, refusal, native)


def _returnable(item: Json) -> Json:
    """Give a hosted tool's item as a request may hold it."""
    match item:
        case {"type": "code_interpreter_call"}:  # These are required, even if null.
            return {"code": None, "outputs": None} | without_none(item)
        case {"type": "web_search_call", "action": dict(action)}:  # Not every kind of source is taken back.
            return without_none(item) | {"action": without_none(action | {"sources": None})}
    return without_none(item)


def _flat(value: Any, key: str) -> Any:
    """Lift the fields that Chat Completions nests under `key`."""
    if isinstance(value, dict) and isinstance(value.get(key), dict):
        return {name: each for name, each in value.items() if name != key} | value[key]
    return value


def _stop(response: Json) -> Stop:
    reason = (response.get("incomplete_details") or {}).get("reason")
    if reason or response.get("status") == "incomplete":
        return "refusal" if "filter" in str(reason) else "length"
    return "end"


def _content(content: Content) -> str | list[Json]:
    return content if isinstance(content, str) else list(map(_part, content))


def _part(part: str | File) -> Json:
    if isinstance(part, str):
        return {"type": "input_text", "text": part}
    if isinstance(part, Document):
        return {"type": "input_file", "filename": file_name(part), "file_data": part.as_url()}
    return {"type": "input_image", "image_url": part.as_url(), "detail": "auto"}


def _joined(parts: str | list[Json] | None, *kinds: str) -> str:
    """Join the text of the parts of these kinds, or of all parts."""
    parts = [{"text": parts}] if isinstance(parts, str) else parts or []
    chosen = (part for part in parts if not kinds or part.get("type", "text") in kinds)
    return "".join(part.get("text") or part.get("refusal") or "" for part in chosen)
