"""One model call: from the state's request to the logged reply."""

import asyncio
from typing import Any

from msgspec.structs import replace

from stoic.kernel import events as ev
from stoic.kernel.arguments import DEEPEST, is_too_deep
from stoic.kernel.context import build_request
from stoic.kernel.errors import Blocked, GarbledCall, UsageError
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.inbox import URGENT
from stoic.kernel.messages import Message, encodable
from stoic.kernel.stream import Discard, Error, StreamEvent, TextDelta, ThinkingDelta, ToolCall
from stoic.runtime import tracing
from stoic.runtime.config import new_call_id
from stoic.runtime.run import RunContext

_TOO_DEEP = f"(They are nested more than {DEEPEST} levels deep.)"
_MOST_GARBLED = 3
_DELTAS = (TextDelta, ThinkingDelta, Discard)


class Asker:
    def __init__(self, host: RunContext) -> None:
        self._host = host
        self._needs_cost = any(each.state.run.limits.usd for each in host.lineage())
        self._holds_text = any(each.config.guardrails.hold_output for each in host.lineage())
        self._memo: dict[Any, Any] = {}
        self._memo_resets = -1
        self._streamed: set[type] = set()
        self._said: list[str] = []
        self._garbled = 0

    async def ask(self) -> None:
        host, state = self._host, self._host.state
        if self._memo_resets != state.resets:
            self._memo, self._memo_resets = {}, state.resets
        request = replace(build_request(state, host.config.settings, self._memo), needs_cost=self._needs_cost)
        await host.writer.flush()
        try:
            reply = await tracing.of_model(
                host.model_name, request, self._complete(request), is_screened=self._holds_text
            )
        except GarbledCall as garbled:
            return self._ask_to_mend(garbled)
        self._garbled = 0
        if not state.running:  # A guest's deadline has ended it.
            return None
        await self._record(reply)
        host.report_spending()
        if self._needs_cost and reply.calls and (reply.usage is None or reply.usage.usd is None):
            raise UsageError(f"{state.model} reported no cost, so a dollar limit cannot hold. Limit tokens.")
        return None

    def _ask_to_mend(self, garbled: GarbledCall) -> None:
        host = self._host
        if not host.state.running:
            return
        host.writer.record(ev.Replied(Message("assistant"), garbled.usage, "pause"))
        host.report_spending()
        self._garbled += 1
        if self._garbled > _MOST_GARBLED:
            raise garbled
        host.emit(Error(f"{garbled} Asking the model to try again."))
        text = f"Your last reply held a tool call that could not be read, so nothing ran: {garbled.fault}"
        host.writer.record(ev.Told(f"{encodable(text)}\nMake the call again, with valid JSON.", "result"))

    async def _complete(self, request: Request) -> Reply:
        self._streamed, self._said = set(), []
        try:
            if runner := self._host.runner:
                return await runner.take_turn(self._host, request, self._relay)
            return await self._host.config.provider.complete(request, self._relay)
        except asyncio.CancelledError:
            self._cut_short()
            raise

    def _cut_short(self) -> None:
        host = self._host
        if any(signal.priority >= URGENT for signal in host.state.signals):
            if self._streamed & {TextDelta, ThinkingDelta}:
                host.emit(Discard())
        elif text := encodable("".join(self._said)).strip():
            host.writer.record(ev.Replied(Message("assistant", text), stop="length"))

    def _relay(self, event: StreamEvent) -> None:
        if self._holds_text and isinstance(event, _DELTAS):
            return
        if type(event) is Discard:
            self._streamed, self._said = set(), []
        elif self._host.config.keeps_partial_reply and type(event) is TextDelta:
            self._said.append(event.text)
        self._streamed.add(type(event))
        self._host.emit(event)

    async def _screened(self, call: ToolCall) -> ToolCall:
        """A typed answer is output, although it comes as a call."""
        arguments = _TOO_DEEP if is_too_deep(call.arguments) else call.arguments
        if call.name == ev.ANSWER:
            arguments = await self._host.config.guardrails.check_answer(arguments)
        return ToolCall(new_call_id(), call.name, arguments, call.id)

    async def _record(self, reply: Reply) -> None:
        host = self._host
        text = encodable("\n".join(part for part in (reply.text, reply.refusal) if part))
        try:
            text = await host.config.guardrails.check_output(text)
            calls = tuple([await self._screened(call) for call in reply.calls])
        except Blocked as blocked:
            host.writer.record(ev.Stopping("blocked", str(blocked)))
            return host.writer.record(ev.Replied(Message("assistant"), reply.usage))
        message = Message("assistant", text, calls, thinking=encodable(reply.thinking), native=reply.native)
        host.writer.record(ev.Replied(message, reply.usage, reply.stop, reply.model))
        if message.thinking and ThinkingDelta not in self._streamed:
            self._relay(ThinkingDelta(message.thinking))
        # A sub-agent's text has not passed its parent's guardrails.
        if text and TextDelta not in self._streamed and not (self._holds_text and host.parent):
            host.emit(TextDelta(text))
        for call in calls:
            host.emit(call)
        return None
