"""Chooses how one model gives a typed answer, and hides the choice from the log.

A run always offers `return_result`, and always logs a call of it. On the wire that is one of:

    a tool                  forced where the model allows
    a strict tool           the vendor holds its arguments to the schema
    the native format       there is no such tool, and the vendor holds the reply's text to the schema

So a session can change its model, or be woken, whichever way an answer came.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec import json
from msgspec.structs import replace

from stoic._util.wording import unknown
from stoic.kernel.arguments import read_arguments
from stoic.kernel.errors import UsageError
from stoic.kernel.events import ANSWER
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.messages import Message
from stoic.kernel.raw_tools import raw_tools
from stoic.kernel.stream import Discard, Emit, StreamEvent, TextDelta, ToolCall, ToolCallDelta
from stoic.providers.wires.reader import Json, call_from
from stoic.providers.wires.schemas import plain_schema
from stoic.providers.wires.strict import strict_schema
from stoic.providers.wires.wire import Wire

_SETTING = "structured_output"
_WAYS = ("auto", "native", "tool")
_AS_TEXT = "answer_as_text"
"""This is the wire id of an answer that came as the reply's text."""
_WRAPPER = '{"result":'
_WIRES = {
    "claude": ("anthropic", "bedrock-converse"),
    "openai": ("openai-chat", "openai-responses"),
    "gemini": ("gemini",),
}
_OWN_FORMATS = {"response_format", "outputConfig", "responseMimeType", "response_mime_type"}
_NAME = "final_answer"


class Answering:
    """Translates one conversation's requests for a wire, and its replies back. It lasts as the wire does."""

    def __init__(self, wire: Wire, request: Request) -> None:
        self.is_watched = request.is_watched
        self._source, self._wire_name = wire.source, wire.target.wire
        self._messages: list[Message] = []
        self._as_text: set[str] = set()
        """These calls go back as text, so their results go as the user's."""
        self._format: Json | None = None
        self._is_wrapped = False
        """The native format needs an object, so any other type keeps the tool's wrapper."""
        self._schema: Json | None = None
        self.sends_schema = False
        """If true, the vendor is asked to hold its model to a schema, which it may refuse."""
        if (way := request.settings.get(_SETTING, "auto")) not in _WAYS:
            raise UsageError(unknown(_SETTING, str(way), _WAYS))
        answer = next((tool for tool in request.tools if tool.name == ANSWER), None)
        if (
            answer
            and request.tool_choice == "required"
            and "result" in answer.parameters.get("properties", ())
        ):
            self._schema = plain_schema(answer.parameters)
            if way != "tool":
                self._choose(wire, request, self._schema, way)

    def _choose(self, wire: Wire, request: Request, schema: Json, way: str) -> None:
        dialect, (settings, level) = wire.family.structured, wire.settings(request)
        if not dialect or wire.target.wire not in _WIRES[dialect] or wire.omissions.schema:
            return
        if _sets_a_format(settings) or not (strict := strict_schema(schema, dialect)):
            return
        self.sends_schema = True
        # Forcing a call turns Claude's thinking off, and Google's own API sends a call only when it is whole.
        is_better = (dialect == "claude" and wire.thinks(settings, level)) or (
            dialect == "gemini" and request.is_watched and wire.vendor.name != "vertex"
        )
        # Text comes between hosted calls, and Claude cannot both cite and keep to a format.
        has_hosted = wire.hosted or raw_tools(settings)
        if way == "native" or ((is_better or not wire.family.can_force) and not has_hosted):
            result = strict["properties"]["result"]
            self._is_wrapped = result.get("type") != "object"
            self._format = strict if self._is_wrapped else result
            wire.amend_tools(lambda tools: [each for each in tools if _function(each).get("name") != ANSWER])
        elif dialect == "openai":
            wire.amend_tools(lambda tools: [_strict(each, strict) for each in tools])
        else:
            self.sends_schema = False

    def request(self, own: Request) -> Request:
        """Give the request as the wire should write it."""
        self._messages += map(self._as_sent, own.messages[len(self._messages) :])
        if not (self._format or self._as_text or _SETTING in own.settings):
            return own
        settings = {key: value for key, value in own.settings.items() if key != _SETTING}
        if not self._format:
            return replace(own, messages=self._messages, settings=settings)
        return replace(
            own,
            messages=self._messages,
            tools=[each for each in own.tools if each.name != ANSWER],
            tool_choice="auto",
            settings=settings | _asking_for(self._format, self._wire_name, settings),
        )

    def _as_sent(self, message: Message) -> Message:
        if message.role == "tool" and message.call_id in self._as_text:
            return Message("user", message.content)
        if len(message.calls) != 1 or (call := message.calls[0]).name != ANSWER:
            return message
        # What a provider left with its reply describes that reply, which must go back in the same form.
        is_own = message.native and message.native.source == self._source and message.native.data
        if not (call.wire_id == _AS_TEXT if is_own else self._format):
            return message
        self._as_text.add(call.id)
        if isinstance(call.arguments, str):
            text = call.arguments if self._is_wrapped else call.arguments.removeprefix(_WRAPPER)
        else:
            value = call.arguments if self._is_wrapped else call.arguments.get("result", call.arguments)
            text = json.encode(value).decode()
        return replace(message, content=text.strip() or "{}", calls=())

    def relay(self, request: Request, emit: Emit) -> Emit:
        """Give what the wire's reader should emit to. An answer is no text for a caller to show."""
        if not self._format:
            return emit
        is_answer: bool | None = None

        def take(event: StreamEvent) -> None:
            nonlocal is_answer
            if type(event) is not TextDelta:
                is_answer = None if type(event) is Discard else is_answer
                return emit(event)
            text = event.text
            if is_answer is None:
                if not text.strip():
                    return None
                is_answer = text.lstrip().startswith("{")  # Prose may come before a call.
                text = text if self._is_wrapped else _WRAPPER + text
            if not is_answer:
                emit(event)
            elif request.partial:
                emit(ToolCallDelta(_AS_TEXT, ANSWER, text))
            return None

        return take

    def reply(self, reply: Reply, request: Request, emit: Emit) -> Reply:
        """Give the reply with an answer that came as text in the form of a call."""
        if not self._schema or reply.calls or not reply.text.lstrip().startswith("{"):
            return reply
        if self._format and reply.stop in ("end", "length"):
            closer = "" if self._is_wrapped or reply.stop == "length" else "}"
            text = reply.text if self._is_wrapped else _WRAPPER + reply.text + closer
            if request.partial and closer:
                emit(ToolCallDelta(_AS_TEXT, ANSWER, closer))
            return replace(reply, text="", calls=[call_from(_AS_TEXT, ANSWER, text)])
        if reply.stop == "end" and (arguments := _answer_in(reply.text, self._schema)):
            emit(Discard())
            return replace(reply, text="", calls=[ToolCall(_AS_TEXT, ANSWER, arguments)])
        return reply


def _answer_in(text: str, schema: Json) -> Json | None:
    """A model that was not made to call the tool may write its answer out, which needs no second try."""
    with suppress(ValueError):
        value, result = read_arguments(text), schema["properties"]["result"]
        fields = result.get("properties", {}) if isinstance(result, dict) else {}
        if value and set(result.get("required", ()) if fields else ()) <= value.keys() <= fields.keys():
            return {"result": value}
        if value.keys() == {"result"}:
            return value
    return None


def _sets_a_format(settings: Json) -> bool:
    nested: Sequence[Any] = [settings.get(key) for key in ("output_config", "text", "generationConfig")]
    return bool(_OWN_FORMATS & settings.keys()) or any(
        isinstance(each, dict) and each.keys() & {"format", *_OWN_FORMATS} for each in nested
    )


def _asking_for(schema: Json, wire: str, settings: Json) -> Json:
    """Give the settings that hold a reply's text to the schema."""
    match wire:
        case "anthropic":
            added = {"format": {"type": "json_schema", "schema": schema}}
            return {"output_config": (settings.get("output_config") or {}) | added}
        case "bedrock-converse":
            structure = {"jsonSchema": {"name": _NAME, "schema": json.encode(schema).decode()}}
            return {"outputConfig": {"textFormat": {"type": "json_schema", "structure": structure}}}
        case "gemini":
            return {"responseMimeType": "application/json", "responseJsonSchema": schema}
    described = {"name": _NAME, "schema": schema, "strict": True}
    return {"response_format": {"type": "json_schema", "json_schema": described}}


def _function(tool: Json) -> Json:
    """Give the part of a wire's tool that has its name."""
    found: Json = tool.get("function") or tool.get("toolSpec") or tool
    return found


def _strict(tool: Json, schema: Json) -> Json:
    if _function(tool).get("name") != ANSWER:
        return tool
    strict = _function(tool) | {"parameters": schema, "strict": True}
    return tool | {"function": strict} if "function" in tool else strict
