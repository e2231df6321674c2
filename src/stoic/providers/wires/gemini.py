"""Gemini's own API, at Google AI and on Vertex."""

import json
import re
from collections.abc import Iterator, Sequence
from mimetypes import guess_type
from typing import Any
from urllib.parse import quote

from msgspec.structs import replace

from stoic.kernel.documents import usual_type
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.hosted import WEB_SEARCH, Citation, HostedCall
from stoic.kernel.messages import Audio, File, Message, Native, ToolSpec, files_of, parts_of
from stoic.kernel.stream import Emit, ToolCall
from stoic.kernel.usage import Usage
from stoic.providers.failures import Failure, reported
from stoic.providers.hosted_tools import mixes_tools
from stoic.providers.wires.hosted_calls import cited_by_gemini, of_gemini, queries_in
from stoic.providers.wires.json_paths import StreamedArguments
from stoic.providers.wires.reader import Json, Reader, call_from, is_reason, stop_from
from stoic.providers.wires.wire import BUDGETS, Wire, share_out, without_none

# Google's stand-in for the signature of a call that another model made.
_UNSIGNED = "Y29udGV4dF9lbmdpbmVlcmluZ19pc190aGVfd2F5X3RvX2dv"
# Every other setting belongs in `generationConfig`.
_OF_THE_REQUEST = ("safetySettings", "cachedContent", "labels", "modelArmorConfig", "serviceTier", "store")
_RENAMED = {"max_tokens": "maxOutputTokens", "stop": "stopSequences", "thinking": "thinkingConfig"}


class GeminiWire(Wire):
    call_id = r".+"
    alternates = True

    def path(self) -> str:
        model = quote(self.target.model.removeprefix("models/"), safe="/@")
        if "/" not in model:
            model = f"publishers/google/models/{model}" if self.vendor.name == "vertex" else f"models/{model}"
        method = "streamGenerateContent?alt=sse" if self.target.stream else "generateContent"
        return f"{'' if self.vendor.name == 'vertex' else '/v1beta'}/{model}:{method}"

    def body(self, request: Request) -> Json:
        given, level = self.settings(request)
        settings = {_RENAMED.get(key) or _camel_case(key): value for key, value in given.items()}
        if isinstance(stop := settings.get("stopSequences"), str):
            settings["stopSequences"] = [stop]
        choice, hosted = self.choice(request), [*self.hosted.values(), *(settings.pop("tools", None) or ())]
        hosted = [] if choice == "none" else hosted  # That mode stops only functions.
        is_mixed = bool(hosted and self.functions and mixes_tools(self.target.model))
        has_functions = self.functions and (is_mixed or not self.hosted)
        functions = self.functions if self.hosted else self.tools()
        tools = [{"functionDeclarations": functions}, *hosted] if has_functions else hosted
        tool_config = dict(settings.pop("toolConfig", None) or {})
        if is_mixed and self.vendor.name != "vertex":
            tool_config.setdefault("includeServerSideToolInvocations", True)
        if choice and has_functions:
            tool_config["functionCallingConfig"] = {"mode": "ANY" if choice == "required" else "NONE"}
        if self.vendor.name == "vertex" and self.asks_for_pieces(request):
            calling = tool_config.get("functionCallingConfig", {})
            tool_config["functionCallingConfig"] = calling | {"streamFunctionCallArguments": True}
        top = {key: settings.pop(key) for key in _OF_THE_REQUEST if key in settings}
        nested = settings.pop("generationConfig", None) or {}
        return {
            "systemInstruction": {"parts": [{"text": request.system}]} if request.system else None,
            "tools": tools or None,
            "toolConfig": tool_config or None,
            "generationConfig": without_none({"thinkingConfig": self._thinking(level), **settings, **nested})
            or None,
            **top,
            "contents": self.transcript(request.messages),
        }

    def _thinking(self, level: str | None) -> Json | None:
        if level is None:
            return {"includeThoughts": True} if self.family.thinks_by_default else None
        shown = {"includeThoughts": level != "off"}
        if self.family.thinking == "budget":
            return shown | {"thinkingBudget": BUDGETS.get(level, 0)}
        return shown | {"thinkingLevel": "MINIMAL" if level == "off" else level.upper()}

    def reader(self, request: Request, emit: Emit) -> Reader:
        return GeminiReader(self.source, request, emit)

    def name_for(self, tool: str) -> str:
        return _legal_start(super().name_for(tool))

    def results_hold(self, file: File) -> bool:
        return self.family.has_rich_results and not isinstance(file, Audio)

    def tool(self, spec: ToolSpec) -> Json:
        return {"name": spec.name, "description": spec.description, "parametersJsonSchema": spec.parameters}

    def user(self, message: Message) -> Json:
        return {"role": "user", "parts": list(map(_part, parts_of(message.content)))}

    def assistant(self, message: Message, calls: list[ToolCall], native: Any) -> list[Json]:
        plain: list[Json] = [{"length": 0}, *({"functionCall": {}} for _ in calls)]
        if calls:
            plain[1]["thoughtSignature"] = _UNSIGNED
        parts, remaining, layout = [], iter(calls), native or plain
        for entry, (part, text) in zip(layout, share_out(message.text, layout), strict=True):
            if "functionCall" in part:
                call = next(remaining)
                parts.append(
                    part | {"functionCall": {"id": call.id, "name": call.name, "args": call.arguments}}
                )
            elif "length" not in entry:
                parts.append(part)
            elif text or part:
                parts.append(part | {"text": text})
        return [{"role": "model", "parts": parts}]

    def results(self, messages: list[Message]) -> list[Json]:
        parts = []
        for each in messages:
            call = self.calls[each.call_id]
            result: Json = {"id": call.id, "name": call.name}
            result["response"] = {"error" if each.is_error else "output": each.text}
            if files := files_of(each.content):
                result["parts"] = list(map(_part, files))
            parts.append({"functionResponse": result})
        return [{"role": "user", "parts": parts}]


class GeminiReader(Reader):
    def __init__(self, source: str, request: Request, emit: Emit) -> None:
        super().__init__(source, request, emit)
        self._parts: list[Json] = []
        """A part's text is a list of pieces here."""
        self._open_call: Json | None = None
        self._arguments = StreamedArguments({})
        self._counts: Json = {}
        self._ending: Json = {}
        self._feedback: Json = {}
        self._grounding: Json = {}

    def take(self, payload: Json | list[Json]) -> bool:
        if isinstance(payload, list):  # A stream that came as one array.
            return sum(map(self.take, payload)) > 0
        self._counts |= payload.get("usageMetadata") or {}
        if error := payload.get("error"):
            raise reported(error)
        if (feedback := payload.get("promptFeedback") or {}).get("blockReason"):
            self._feedback, self.finished = feedback, True
        has_moved = False
        for candidate in payload.get("candidates") or ():
            if not candidate.get("index"):
                for part in (candidate.get("content") or {}).get("parts") or ():
                    has_moved |= any(part.values())
                    self._take_part(part)
                for key, found in (candidate.get("groundingMetadata") or {}).items():
                    if isinstance(found, list):  # Each chunk of a stream adds to these.
                        self._grounding.setdefault(key, []).extend(found)
                if is_reason(candidate.get("finishReason")):
                    self._ending, self.finished = candidate, True
        return has_moved or self.finished

    def _take_part(self, part: Json) -> None:
        if part.get("functionCall") is not None:
            self._take_call(part)
        elif (text := part.get("text")) is not None:
            (self.show_thinking if part.get("thought") else self.show_text)(text)
            last = self._parts[-1] if self._parts else {}
            # A signature belongs to its own part, so a signed part is joined to no other.
            is_signed = "thoughtSignature" in last or "thoughtSignature" in part
            if "text" in last and not is_signed and bool(last.get("thought")) == bool(part.get("thought")):
                last["text"].append(text)
            elif text or "thoughtSignature" in part:
                self._parts.append(part | {"text": [text]})
        elif part:
            self._parts.append(part)
            self.show_hosted(of_gemini(self._parts, {}, ()))

    def _take_call(self, part: Json) -> None:
        piece = part["functionCall"]
        if piece.get("name") or self._open_call is None:
            if not piece:
                return
            whole: Json = part | {"functionCall": {"args": {}, **without_none(piece)}}
            self._parts.append(whole)
            self._arguments.end_string()
            self._arguments = StreamedArguments(whole["functionCall"]["args"])
        else:
            whole = self._open_call
            whole |= {key: value for key, value in part.items() if key != "functionCall"}
        self._open_call = whole if piece.get("willContinue") else None
        text = "".join(map(self._arguments.take, piece.get("partialArgs") or ()))
        if text := text if self._open_call else text + self._arguments.close():
            self.show_call(id(whole), self._name_of(whole["functionCall"].get("name") or ""), text)

    def usage(self) -> Usage | None:
        count = self._counts.get
        if "promptTokenCount" not in self._counts:
            return None
        thinking = count("thoughtsTokenCount") or 0
        prompt = count("promptTokenCount", 0) + (count("toolUsePromptTokenCount") or 0)
        output = (count("candidatesTokenCount") or 0) + thinking
        return Usage(prompt, output, count("cachedContentTokenCount") or 0, 0, thinking)

    def hosted_calls(self) -> Sequence[HostedCall]:
        return of_gemini(self._parts, self._grounding, self.request.messages)

    def citations(self) -> Iterator[Citation]:
        said = (part for part in self._parts if "text" in part and not part.get("thought"))
        if self._grounding:
            yield from cited_by_gemini(self._grounding, "".join("".join(part["text"]) for part in said))

    def fees(self, per_search: float) -> float:
        """Gemini 2 bills a reply that searched, and later ones bill each query."""
        has_searched = any(call.name == WEB_SEARCH for call in self.hosted)
        return per_search * max(has_searched, len(queries_in(self.hosted)) if mixes_tools(self.source) else 0)

    def reply(self) -> Reply:
        if feedback := self._feedback:
            reason = (
                feedback.get("blockReasonMessage") or f"The prompt was blocked: {feedback['blockReason']}."
            )
            return Reply(stop="refusal", refusal=reason)
        if not (self._parts or self._ending):
            raise Failure("its reply has no candidates", "server_error")
        self._arguments.end_string()
        has_calls = any("functionCall" in part for part in self._parts)
        detail = self._ending.get("finishMessage")
        stop = stop_from(self._ending.get("finishReason"), has_calls=has_calls, detail=detail)
        text, thinking, calls = "", "", []
        layout: list[Json] = []
        for part in self._parts:
            rest = {key: value for key, value in part.items() if key != "text"}
            if "functionCall" in part:
                calls.append(self._call(part))
                layout.append(rest | {"functionCall": {}})
            elif "text" not in part:
                layout.append(part)
            elif part.get("thought"):
                thinking += (said := "".join(part["text"]))
                layout += [part | {"text": said}] if "thoughtSignature" in part else []
            else:
                text += (said := "".join(part["text"]))
                layout.append(rest | {"length": len(said)})
        is_plain = all(entry.keys() <= {"length", "functionCall"} for entry in layout)
        refusal = detail or "" if stop == "refusal" else ""
        # A hosted call's own parts are refused once its tool is no longer offered.
        native = Native(self.source, layout, bound=any("toolCall" in entry for entry in layout))
        return Reply(text, calls, thinking, stop, None, refusal, None if is_plain else native)

    def _call(self, part: Json) -> ToolCall:
        sent = part["functionCall"]
        call = call_from(sent.get("id"), sent.get("name"), sent["args"])
        if part is self._open_call:  # Its arguments were cut off.
            call = replace(call, arguments=json.dumps(sent["args"])[:-1])
        return replace(call, name=self._name_of(call.name))

    def _name_of(self, sent: str) -> str:
        names = {_legal_start(tool.name): tool.name for tool in self.request.tools}
        return names.get(re.sub(r"^default_api[.:]", "", sent), sent)


def _legal_start(name: str) -> str:
    return name if name[0].isalpha() or name[0] == "_" else f"_{name}"[:64]


def _camel_case(name: str) -> str:
    return re.sub(r"_([a-z])", lambda found: found[1].upper(), name)


def _part(part: str | File) -> Json:
    if isinstance(part, str):
        return {"text": part}
    if part.url.startswith("data:"):
        kind, _, data = part.url.removeprefix("data:").partition(";base64,")
        return {"inlineData": {"mimeType": kind, "data": data}}
    if part.url:
        kind = part.media_type or guess_type(part.url)[0] or "image/jpeg"
        return {"fileData": {"mimeType": kind, "fileUri": part.url}}
    return {"inlineData": {"mimeType": usual_type(part), "data": part.data}}
