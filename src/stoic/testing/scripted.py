"""A scripted model says what the test tells it to."""

import json
import re
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from stoic._util.aio import resolved
from stoic.kernel.amendments import malformation
from stoic.kernel.errors import StoicError, UsageError
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.history import size_of
from stoic.kernel.messages import Message, ToolSpec
from stoic.kernel.stream import Emit, TextDelta, ThinkingDelta, ToolCall, ToolCallDelta
from stoic.kernel.usage import Usage

Line = str | ToolCall | Sequence[str | ToolCall] | Reply | Exception | Callable[[Request], Any]


def call(name: str, /, **arguments: Any) -> ToolCall:
    """Return a tool call for a `ScriptedModel` to make, such as `call("add", x=1, y=2)`."""
    return ToolCall("", name, arguments)


class ScriptedModel:
    """A scripted model answers each request with one line of its script, and keeps the requests.

        model = ScriptedModel(call("add", x=17, y=28), "It is 45.")
        result = await Agent(model, tools=[add], store=":memory:").run("What is 17 + 28?")
        assert model.requests[1].messages[-1].text == "45"

    A line is text, a call, a list of those, a whole `Reply`, an exception to raise, or a function of the
    request, sync or async, that gives any of these. `then` answers every request after the last line.
    Like a real provider, it refuses a request that is not well formed.
    """

    def __init__(self, *script: Line, then: Line | None = None, name: str = "scripted") -> None:
        self.name = name
        self.requests: list[Request] = []
        self._script = deque(script)
        self._then = then

    def check_tools(self, tools: Sequence[ToolSpec]) -> None:
        """Take any hosted tool. A line that is a `Reply` can say what it did."""

    async def complete(self, request: Request, emit: Emit) -> Reply:
        """Answer the request with the script's next line, and stream it word by word."""
        check_messages(request.messages)
        self.requests.append(request)
        line = self._script.popleft() if self._script else self._then
        if line is None:
            raise StoicError(f"The script has no line for request {len(self.requests)}.")
        reply = _as_reply(await resolved(line(request)) if callable(line) else line, request)
        if reply.thinking:
            emit(ThinkingDelta(reply.thinking))
        for word in re.findall(r"\s*\S+|\s+", reply.text):
            emit(TextDelta(word))
        for number, made in enumerate(reply.calls if request.partial else ()):
            arguments = made.arguments
            text = (
                arguments
                if isinstance(arguments, str)
                else json.dumps(arguments, ensure_ascii=False, default=str)
            )
            for word in re.findall(r"\s*\S+|\s+", text):
                emit(ToolCallDelta(str(number), made.name, word))
        return reply


def _as_reply(line: Any, request: Request) -> Reply:
    if isinstance(line, Exception):
        raise line
    if isinstance(line, Reply):
        return line
    parts = line if isinstance(line, list | tuple) else [line]
    if not all(isinstance(part, str | ToolCall) for part in parts):
        raise UsageError(f"A ScriptedModel cannot say {line!r}.")
    text = "".join(part for part in parts if isinstance(part, str))
    reply = Reply(text, tuple(part for part in parts if isinstance(part, ToolCall)))
    read = len(request.system) + sum(map(size_of, request.messages))
    written = size_of(Message("assistant", text, tuple(reply.calls)))
    return replace(reply, usage=Usage(read // 4, written // 4))


def check_messages(messages: Sequence[Message]) -> None:
    """Raise unless the user speaks first, nothing is empty, and each call is followed by its one result."""
    if fault := malformation(messages):
        raise AssertionError(fault)
