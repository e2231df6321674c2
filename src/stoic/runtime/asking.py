"""One model call: from the state's request to the logged reply."""

from typing import Any

from stoic.kernel import events as ev
from stoic.kernel.context import build_request
from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.messages import Message, encodable
from stoic.kernel.stream import Discard, Emit, StreamEvent, TextDelta, ThinkingDelta, ToolCall
from stoic.runtime.parts import Parts, new_call_id
from stoic.runtime.writer import Writer


class Asker:
    def __init__(self, writer: Writer, parts: Parts, emit: Emit) -> None:
        self._writer, self._parts, self._emit = writer, parts, emit
        self._memo: dict[Any, Any] = {}
        self._memo_resets = -1

    async def ask(self) -> None:
        state = self._writer.state
        if self._memo_resets != state.resets:
            self._memo, self._memo_resets = {}, state.resets
        request = build_request(state, self._parts.settings, self._memo)
        await self._writer.flush()
        reply = await self._complete(request)
        calls = tuple(ToolCall(new_call_id(), call.name, call.arguments, call.id) for call in reply.calls)
        text = encodable("\n".join(part for part in (reply.text, reply.refusal) if part))
        message = Message("assistant", text, calls, thinking=encodable(reply.thinking), native=reply.native)
        self._writer.record(ev.Replied(message, reply.usage, reply.stop))
        for call in calls:
            self._emit(call)
        if request.needs_cost and calls and (reply.usage is None or reply.usage.usd is None):
            raise UsageError(f"{state.model} reported no cost, so a dollar limit cannot hold. Limit tokens.")

    async def _complete(self, request: Request) -> Reply:
        streamed: set[type] = set()

        def emit(event: StreamEvent) -> None:
            if type(event) is Discard:
                streamed.clear()
            streamed.add(type(event))
            self._emit(event)

        reply = await self._parts.provider.complete(request, emit)
        if reply.thinking and ThinkingDelta not in streamed:
            emit(ThinkingDelta(reply.thinking))
        if TextDelta not in streamed and (text := reply.text or reply.refusal):
            emit(TextDelta(text))
        return reply
