"""The model's turn: build the request, stream the reply, pass it through the guardrails, and log it."""

import asyncio
from typing import Any

from stoic.kernel import events as ev
from stoic.kernel.arguments import DEEPEST, is_too_deep
from stoic.kernel.context import build_request
from stoic.kernel.errors import Blocked, GarbledCall
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.inbox import URGENT
from stoic.kernel.messages import Message, encodable
from stoic.kernel.stream import (
    Discard,
    Emit,
    Error,
    StreamEvent,
    TextDelta,
    ThinkingDelta,
    ToolCall,
    ToolProgress,
)
from stoic.kernel.usage import Usage
from stoic.runtime.config import new_call_id
from stoic.runtime.run import RunContext, Runner

_TOO_DEEP = f"(They are nested more than {DEEPEST} levels deep.)"
_MOST_GARBLED = 3
# Under an output guardrail, every other kind of event is held back, as a new kind of delta must be.
_NEEDS_NO_SCREENING = (Error, ToolProgress)


class TurnTaker:
    """Takes the turns of one run, each with one call of `ask`."""

    def __init__(self, run: RunContext) -> None:
        self._run = run
        self._model = _RunnerAsModel(run, run.runner) if run.runner else run.config.provider
        self._is_screened = any(each.config.guardrails.hold_output for each in run.lineage())
        self._memo: dict[Any, Any] = {}
        self._memo_resets = -1
        self._garbled = 0
        self._streamed: set[type] = set()
        """The caller has been shown these kinds of event in this turn."""
        self._partial_text: list[str] = []

    async def ask(self) -> None:
        """Ask the model for its next reply, and log it."""
        run, state = self._run, self._run.state
        if self._memo_resets != state.resets:
            self._memo, self._memo_resets = {}, state.resets
        self._streamed, self._partial_text = set(), []
        request = build_request(state, run.config.settings_for(state.run), self._memo)
        try:
            reply = await run.meter.call(
                self._model,
                request,
                self._stream,
                is_held=True,
                is_screened=self._is_screened,
                is_runner=bool(run.runner),
            )
        except GarbledCall as garbled:
            return self._ask_to_mend(garbled)
        except asyncio.CancelledError:
            self._cut_short()
            raise
        self._garbled = 0
        if not state.running or state.turn:  # A runner has ended it, or was stopped with calls open.
            return None
        await self._record(reply)
        if reply.calls:
            run.meter.budget.check_priced()
        return None

    def _stream(self, event: StreamEvent) -> None:
        if self._is_screened and not isinstance(event, _NEEDS_NO_SCREENING):
            return
        if type(event) is Discard:
            self._streamed, self._partial_text = set(), []
        elif self._run.config.keeps_partial_reply and type(event) is TextDelta:
            self._partial_text.append(event.text)
        self._streamed.add(type(event))
        self._run.emit(event)

    async def _record(self, reply: Reply) -> None:
        run = self._run
        text = encodable("\n".join(part for part in (reply.text, reply.refusal) if part))
        try:
            text = await run.config.guardrails.check_output(text)
            calls = tuple([await self._screened(call) for call in reply.calls])
        except Blocked as blocked:
            # A guardrail that asks a model fails if the budget is spent. That says nothing of the reply.
            refused = run.meter.budget.refused
            run.writer.record(ev.Stopping(refused or "blocked", str(blocked)))
            return run.meter.record(
                ev.Replied(Message("assistant"), reply.usage, "pause" if refused else "end")
            )
        message = Message("assistant", text, calls, thinking=encodable(reply.thinking), native=reply.native)
        run.meter.record(ev.Replied(message, reply.usage, reply.stop))
        if message.thinking and ThinkingDelta not in self._streamed:
            self._stream(ThinkingDelta(message.thinking))
        # A sub-agent's text has not passed its parent's guardrails.
        if text and TextDelta not in self._streamed and not (self._is_screened and run.parent):
            run.emit(TextDelta(text))
        for call in calls:
            run.emit(call)
        return None

    async def _screened(self, call: ToolCall) -> ToolCall:
        """Give the call an id of Stoic's own. A typed answer comes as a call, but is checked as output."""
        arguments = _TOO_DEEP if is_too_deep(call.arguments) else call.arguments
        if call.name == ev.ANSWER:
            arguments = await self._run.config.guardrails.check_answer(arguments)
        return ToolCall(new_call_id(), call.name, arguments, call.id)

    def _ask_to_mend(self, garbled: GarbledCall) -> None:
        run = self._run
        if not run.state.running:
            return
        run.meter.record(ev.Replied(Message("assistant"), garbled.usage, "pause"))
        self._garbled += 1
        if self._garbled > _MOST_GARBLED:
            raise garbled
        run.emit(Error(f"{garbled} Asking the model to try again."))
        text = f"Your last reply held a tool call that could not be read, so nothing ran: {garbled.fault}"
        run.writer.record(ev.Told(f"{encodable(text)}\nMake the call again, with valid JSON.", "result"))

    def _cut_short(self) -> None:
        """Take back what was streamed if the model will be asked again, or else keep it if that is wanted."""
        run = self._run
        if any(signal.priority >= URGENT for signal in run.state.signals):
            if self._streamed & {TextDelta, ThinkingDelta}:
                run.emit(Discard())
        elif text := encodable("".join(self._partial_text)).strip():
            # The meter logs what it cost.
            run.writer.record(ev.Replied(Message("assistant", text), Usage(), "length"))


class _RunnerAsModel:
    """Lets a runner's turn be traced and counted like a model's."""

    def __init__(self, run: RunContext, runner: Runner) -> None:
        self.name, self._run, self._runner = runner.name, run, runner

    async def complete(self, request: Request, emit: Emit) -> Reply:
        return await self._runner.take_turn(self._run, request, emit)
