"""Tool use for a model that has none of its own.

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
from stoic.kernel.stream import Emit, Error, ToolCall
from stoic.kernel.usage import Usage
from stoic.providers.local import grammar, prompts
from stoic.providers.local.grammar import Bounds

_TIGHTER_AND_TIGHTER = (None, Bounds(characters=200, items=6, recursion=2), Bounds(40, 1, 0))
_OUT_OF_A_RUT = {"temperature": 0.4, "repeat_penalty": 1.2}
# The user's settings shape the answer. In a name or in JSON, these would break the grammar.
_FOR_ANSWERS_ONLY = ("stop", "response_format", "json_schema")


class GuidedTurn:
    def __init__(self, model: Provider, request: Request, emit: Emit, *, most_calls: int) -> None:
        self._model = model
        self._request = request
        self._emit = emit
        self._most_calls = most_calls
        self._usage = Usage()
        since_asked = takewhile(lambda message: message.role != "user", reversed(request.messages))
        self._made = [call for message in since_asked for call in message.calls]

    async def reply(self) -> Reply:
        if call := await self._next_call():
            return Reply(
                calls=[call], stop="length" if isinstance(call.arguments, str) else "end", usage=self._usage
            )
        answer = await self._ask(prompts.answer(self._request), self._request.settings, self._emit)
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
            call = await self._write_call(tool, _TIGHTER_AND_TIGHTER)
            tools.remove(tool)
            if not (tools and self._is_repeat(call)):
                return call

    async def _choose(self, tools: Sequence[ToolSpec], *, may_decline: bool) -> ToolSpec | None:
        by_name = {tool.name: tool for tool in tools}
        names = [*by_name, prompts.NO_TOOL] if may_decline else [*by_name]
        settings = {"grammar": grammar.one_of(names), "temperature": 0}
        return by_name.get((await self._ask(prompts.choice(self._request, tools), settings)).text)

    async def _write_call(self, tool: ToolSpec, tries: Sequence[Bounds | None]) -> ToolCall:
        """The first valid call. Failing that the last one, whose fault the runtime tells the model."""
        prompt = prompts.arguments(self._request, tool)
        settings = {
            key: value for key, value in self._request.settings.items() if key not in _FOR_ANSWERS_ONLY
        }
        for bounds in tries:
            if bounds:
                self._emit(
                    Error(f"The call of {tool.name} was invalid or endless. Asking for a shorter one.")
                )
                settings |= _OUT_OF_A_RUT
            reply = await self._ask(
                prompt, settings | {"grammar": grammar.arguments(tool.parameters, bounds)}
            )
            arguments = _parsed(reply.text)
            if isinstance(arguments, dict) and Draft202012Validator(tool.parameters).is_valid(arguments):
                break
        return ToolCall("", tool.name, arguments)

    def _is_repeat(self, call: ToolCall) -> bool:
        return any((made.name, made.arguments) == (call.name, call.arguments) for made in self._made)

    async def _ask(
        self, prompt: tuple[str, list[Message]], settings: Any, emit: Emit = lambda event: None
    ) -> Reply:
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
