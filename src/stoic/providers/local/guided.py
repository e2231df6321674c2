"""This module gives tool use to a model that has none of its own.

A turn is split into steps that a small model can manage: name a tool, write its arguments, or answer.
A grammar holds the first two to what is valid. The answer is free text, with no tool in sight.
"""

import json
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from jsonschema import Draft202012Validator

from stoic.kernel.exchange import Provider, Reply, Request
from stoic.kernel.messages import Message, ToolSpec
from stoic.kernel.stream import Discard, Emit, Error, StreamEvent, TextDelta, ToolCall, ToolCallDelta
from stoic.kernel.usage import Usage
from stoic.providers.local import grammar
from stoic.providers.local.grammar import ValueBounds

Prompt = tuple[str, list[Message]]
"""A prompt is plain chat with the two sides taking turns, which any chat template accepts."""

_EVER_TIGHTER_BOUNDS = (None, ValueBounds(characters=200, items=6, recursion=2), ValueBounds(40, 1, 0))
_AGAINST_REPETITION = {"temperature": 0.4, "repeat_penalty": 1.2}
# The user's settings shape the answer. In a name or in JSON, these would break the grammar.
_FOR_ANSWERS_ONLY = ("stop", "response_format", "json_schema")
_NOTES = ("description", "format", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")

NO_TOOL = "no tool"

_CHOOSE = (
    "You choose the next tool for an assistant. The assistant has no facts and can do nothing by itself, so "
    f'it uses a tool whenever one fits the request. Reply with the name of that tool. Reply "{NO_TOOL}" if '
    "none fits, or if the results so far complete the request."
)

# Only the choice sees examples. Its reply is one name, so their words cannot reach a call or an answer.
_TRAVEL = "Tools:\n- train_times(station): List departures.\n- book_seat(train): Reserve a seat.\n\n"
_GARDEN = "Tools:\n- plant_notes(plant): Read the notes on a plant.\n\n"
_BOOKING = "Request: Get me a seat on the next train from Leeds.\n"
_TIMES = 'train_times(station="Leeds") returned: T41 at 9:05'
_EXAMPLES = (
    (f"{_GARDEN}Request: How tall does the fig grow?", "plant_notes"),
    (f"{_GARDEN}Request: Good morning, how are you?", NO_TOOL),
    (f'{_GARDEN}Request: When is mint sown?\nplant_notes(plant="mint") returned: April', NO_TOOL),
    (f"{_TRAVEL}{_BOOKING}".strip(), "train_times"),
    (f"{_TRAVEL}{_BOOKING}{_TIMES}", "book_seat"),
    (f'{_TRAVEL}{_BOOKING}{_TIMES}\nbook_seat(train="T41") returned: done', NO_TOOL),
    (f"{_TRAVEL}Request: When can I leave Leeds?\n{_TIMES}", NO_TOOL),
    (f"{_TRAVEL}Request: Write a line about the sea.", NO_TOOL),
)


class GuidedTurn:
    """This asks the model one question for each step, and makes one reply of its answers."""

    def __init__(self, model: Provider, request: Request, emit: Emit, *, most_calls: int) -> None:
        self._model = model
        self._request = request
        self._emit = emit
        self._most_calls = most_calls
        self._usage = Usage()
        self._has_shown_call = False
        since_asked = takewhile(lambda message: message.role != "user", reversed(request.messages))
        self._made = [call for message in since_asked for call in message.calls]

    async def reply(self) -> Reply:
        if call := await self._next_call():
            is_cut_off = isinstance(call.arguments, str)
            return Reply(calls=[call], stop="length" if is_cut_off else "end", usage=self._usage)
        self._take_back()
        answer = await self._ask(answer_prompt(self._request), self._request.settings, self._emit)
        return Reply(answer.text, thinking=answer.thinking, stop=answer.stop, usage=self._usage)

    async def _next_call(self) -> ToolCall | None:
        tools = list(self._request.tools)
        if self._request.tool_choice == "required" and tools:
            return await self._forced_call(tools)
        if self._request.tool_choice == "none" or not tools or len(self._made) >= self._most_calls:
            return None
        tool = await self._choose(tools, may_decline=True)
        call = await self._write_call(tool, [None]) if tool else None
        return None if call is None or self._is_repeat(call) else call

    async def _forced_call(self, tools: list[ToolSpec]) -> ToolCall:
        while True:
            tool = tools[0] if len(tools) == 1 else await self._choose(tools, may_decline=False)
            assert tool
            call = await self._write_call(tool, _EVER_TIGHTER_BOUNDS)
            tools.remove(tool)
            if not (tools and self._is_repeat(call)):
                return call

    async def _choose(self, tools: Sequence[ToolSpec], *, may_decline: bool) -> ToolSpec | None:
        by_name = {tool.name: tool for tool in tools}
        names = [*by_name, NO_TOOL] if may_decline else [*by_name]
        settings = {"grammar": grammar.one_of(names), "temperature": 0}
        return by_name.get((await self._ask(choice_prompt(self._request, tools), settings)).text)

    async def _write_call(self, tool: ToolSpec, tries: Sequence[ValueBounds | None]) -> ToolCall:
        """Give the first valid call, or else the last, whose fault the runtime will tell the model."""
        prompt = arguments_prompt(self._request, tool)
        settings = {
            key: value for key, value in self._request.settings.items() if key not in _FOR_ANSWERS_ONLY
        }

        def show(event: StreamEvent) -> None:
            if isinstance(event, TextDelta) and self._request.partial:
                self._has_shown_call = True
                self._emit(ToolCallDelta("", tool.name, event.text))
            elif isinstance(event, Discard):
                self._take_back()

        for bounds in tries:
            self._take_back()
            if bounds:
                self._emit(
                    Error(f"The call of {tool.name} was invalid or endless. Asking for a shorter one.")
                )
                settings |= _AGAINST_REPETITION
            reply = await self._ask(
                prompt, settings | {"grammar": grammar.arguments(tool.parameters, bounds)}, show
            )
            arguments = _parsed(reply.text)
            if isinstance(arguments, dict) and Draft202012Validator(tool.parameters).is_valid(arguments):
                break
        return ToolCall("", tool.name, arguments)

    def _take_back(self) -> None:
        if self._has_shown_call:
            self._has_shown_call = False
            self._emit(Discard())

    def _is_repeat(self, call: ToolCall) -> bool:
        return any((made.name, made.arguments) == (call.name, call.arguments) for made in self._made)

    async def _ask(self, prompt: Prompt, settings: Any, emit: Emit = lambda event: None) -> Reply:
        system, messages = prompt
        reply = await self._model.complete(Request(system=system, messages=messages, settings=settings), emit)
        step = reply.usage or Usage()
        # The steps reread one conversation. Their sum would make it look several times as long as it is.
        longest = max(self._usage, step, key=lambda usage: usage.input_tokens)
        self._usage = Usage(
            longest.input_tokens, self._usage.output_tokens + step.output_tokens, longest.cached_tokens
        )
        return reply


def _parsed(text: str) -> dict[str, Any] | str:
    try:
        value = json.loads(text)
    except ValueError:
        return text
    return value if isinstance(value, dict) else text


def choice_prompt(request: Request, tools: Sequence[ToolSpec]) -> Prompt:
    *earlier, latest = _exchanges(request.messages)
    lines = ["Tools:", *(f"- {_signature(tool)}: {tool.description}" for tool in tools), ""]
    if request.system:
        lines.append(f"Instructions: {request.system}")
    lines += (f"Earlier, {message.role}: {message.text}" for message in earlier)
    lines.append(f"Request: {latest.text}")
    examples = [
        message for case, name in _EXAMPLES for message in (Message("user", case), Message("assistant", name))
    ]
    return _CHOOSE, [*examples, Message("user", "\n".join(lines))]


def arguments_prompt(request: Request, tool: ToolSpec) -> Prompt:
    system = (
        f"{request.system}\n\nYou handle the user's request by calling the function {tool.name}. "
        f"{tool.description}\nIts parameters: {sketch(tool.parameters)}\n"
        "Reply with only the arguments, as JSON. Take their values from the request."
    )
    return system.strip(), _exchanges(request.messages)


def answer_prompt(request: Request) -> Prompt:
    *earlier, latest = _exchanges(request.messages)
    if request.messages[-1].role == "tool":
        latest = Message(
            "user", f"{latest.text}\n\nUsing what was returned, reply to my request in plain words."
        )
    return request.system, [*earlier, latest]


def _exchanges(messages: Sequence[Message]) -> list[Message]:
    """Fold calls and results into the user's side. A model that sees itself call a tool does it again."""
    calls = {call.id: call for message in messages for call in message.calls}
    folded: list[Message] = []
    for message in messages:
        if message.calls:
            continue
        text = message.text
        if message.role == "tool":
            outcome = "failed" if message.is_error else "returned"
            text = f"{_written(calls[message.call_id])} {outcome}: {text}"
        side = Message("assistant" if message.role == "assistant" else "user", text)
        if folded and folded[-1].role == side.role:
            side = Message(side.role, f"{folded.pop().text}\n{text}")
        folded.append(side)
    return folded


def _written(call: ToolCall) -> str:
    if isinstance(call.arguments, str):
        return f"{call.name}(...)"
    return f"{call.name}({', '.join(f'{name}={_json(value)}' for name, value in call.arguments.items())})"


def _signature(tool: ToolSpec) -> str:
    return f"{tool.name}({', '.join(tool.parameters.get('properties', ()))})"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def sketch(parameters: dict[str, Any]) -> str:
    """Write a JSON Schema as the outline of a value, since a small model would copy a schema's keywords.

    An example is `{"to": string, "copies": [Person, ...]}`, followed by a line for each named type.
    """
    named = parameters.get("$defs", {}) | parameters.get("definitions", {})
    return "\n".join([_shape(parameters), *(f"{name} is {_outline(kind)}" for name, kind in named.items())])


def _outline(schema: Any) -> str:
    if not isinstance(schema, dict):
        return "any"
    notes = [
        str(schema[key]) if key == "description" else f"{key} {schema[key]}"
        for key in _NOTES
        if key in schema
    ]
    return f"{_shape(schema)} ({', '.join(notes)})" if notes else _shape(schema)


def _shape(schema: dict[str, Any]) -> str:
    match schema:
        case {"$ref": str(reference)}:
            return reference.rpartition("/")[2]
        case {"const": value}:
            return _json(value)
        case {"enum": values}:
            return " or ".join(map(_json, values))
        case {"anyOf": options} | {"oneOf": options}:
            return " or ".join(map(_outline, options))
        case {"properties": properties}:
            return "{" + ", ".join(f'"{name}": {_outline(kind)}' for name, kind in properties.items()) + "}"
        case {"type": "object"}:
            keys = _outline(schema.get("propertyNames", {"type": "string"}))
            return f"{{{keys}: {_outline(schema.get('additionalProperties'))}, ...}}"
        case {"prefixItems": items}:
            return f"[{', '.join(map(_outline, items))}]"
        case {"type": "array"}:
            return f"[{_outline(schema.get('items'))}, ...]"
        case {"type": list(kinds)}:
            return " or ".join(kinds)
    return str(schema.get("type", "any"))
