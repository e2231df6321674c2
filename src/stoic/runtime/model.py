"""The model's turn: build the request, stream the reply, pass it through the guardrails, and log it."""

import asyncio
from contextlib import suppress
from typing import Any, Literal

from msgspec import DecodeError, json
from msgspec.structs import asdict, replace

from stoic._util.secrets import redact, redact_all
from stoic.kernel import events as ev
from stoic.kernel.arguments import DEEPEST, is_too_deep
from stoic.kernel.context import build_request
from stoic.kernel.errors import Blocked, GarbledCall, StoicError
from stoic.kernel.exchange import Reply, Request, Stop
from stoic.kernel.hosted import Citation, HostedCall, finished
from stoic.kernel.messages import Message, encodable
from stoic.kernel.stream import (
    Discard,
    Emit,
    Error,
    StreamEvent,
    TextDelta,
    ThinkingDelta,
    ToolCall,
    ToolCallDelta,
    ToolProgress,
)
from stoic.kernel.usage import Usage
from stoic.runtime.causes import note_hosted
from stoic.runtime.config import new_call_id
from stoic.runtime.model_hooks import log_change
from stoic.runtime.offers import Offers
from stoic.runtime.partial import Drafts
from stoic.runtime.redaction import LiveRedactor
from stoic.runtime.run import RunContext, Runner

_TOO_DEEP = f"(They are nested more than {DEEPEST} levels deep.)"
_MOST_GARBLED = 3
# Under an output guardrail, every other kind of event is held back, as a new kind of delta must be.
_NEEDS_NO_SCREENING = (Error, ToolProgress)
_DELTAS = {TextDelta, ThinkingDelta, ToolCallDelta}


class TurnTaker:
    """Takes the turns of one run, each with one call of `ask`."""

    def __init__(self, run: RunContext) -> None:
        self._run, self.offers = run, Offers(run)
        self._model = _RunnerAsModel(run, run.runner) if run.runner else run.config.provider
        self._is_screened = any(each.config.guardrails.hold_output for each in run.lineage())
        self._memo: dict[Any, Any] = {}
        self._memo_resets = -1
        self._hooked_options: tuple[Any, ...] = ()
        self._garbled = 0
        self._streamed: set[type] = set()
        """The caller has been shown these kinds of event in this turn."""
        self._partial_text: list[str] = []
        self._drafts: Drafts | None = None
        """The calls that the model is writing are here, if they may be shown before the reply is whole."""
        self._is_watched = False

    async def ask(self) -> None:
        """Ask the model for its next reply, and log it."""
        run, state = self._run, self._run.state
        self._streamed, self._partial_text, self._drafts = set(), [], None
        request = build_request(state, run.config.settings_for(state.run), self._current_memo())
        if run.config.model_hooks.before or state.amendment:
            if not (amended := await self._before_model(request)):
                return None
            request = amended
        request = await self.offers.screened(request)
        request = await run.writer.files.load_only(request)  # The meter makes the others durable.
        if run.sink.takes_partial and not (self._is_screened or run.config.model_hooks.after):
            await run.writer.flush()  # A follower of a run that has just started may ask meanwhile.
            self._drafts, self._is_watched = self._new_drafts(), self._is_watched or run.sink.wants_partial
            request = request.replace(partial=True, is_watched=self._is_watched)
        live = LiveRedactor(self._stream)
        try:
            reply = await run.meter.call(
                self._model,
                request,
                live.emit,
                is_held=True,
                is_screened=self._is_screened,
                is_runner=bool(run.runner),
            )
        except GarbledCall as garbled:
            return self._ask_to_mend(garbled)
        except asyncio.CancelledError:
            self._cut_short()
            raise
        live.flush()
        self._garbled = 0
        if not state.running or state.turn:  # A runner has ended it, or was stopped with calls open.
            return None
        if reply.hosted and run.parent and note_hosted(run, reply.hosted):
            await run.top.flush()
        await self._record(reply, request)
        if reply.hosted and not run.parent:  # It follows the reply, so a fork from before that lacks it.
            note_hosted(run, reply.hosted)
        if state.turn:
            run.meter.budget.check_priced()
        return None

    async def conclude(self, result: str) -> None:
        """Give a tool's result as the run's answer. It is checked as the model's own answer would be."""
        state, self._streamed, self._drafts = self._run.state, set(), None
        reply = Reply(result, usage=Usage())
        if state.run.started.is_typed:
            value: Any = result
            if state.tools[ev.ANSWER].parameters["properties"]["result"].get("type") != "string":
                with suppress(DecodeError, RecursionError):
                    value = json.decode(result)
            reply = Reply(calls=[ToolCall("", ev.ANSWER, {"result": value})], usage=Usage())
        await self._record(reply, author="tool")

    def _current_memo(self) -> dict[Any, Any]:
        if self._memo_resets != self._run.state.resets:
            self._memo, self._memo_resets = {}, self._run.state.resets
        return self._memo

    async def _before_model(self, own: Request) -> Request | None:
        """Give the request as the hooks leave it, or None if one has stopped it or answered it."""
        run, files = self._run, self._run.writer.files
        shown = await files.load(own)
        try:
            outcome = await run.config.model_hooks.on_request(shown, run.hook_context())
        except StoicError as error:
            self._stop_for(error)
            return None
        if isinstance(outcome, Reply):
            await self._record(outcome, shown, "hook")
            return None
        outcome = files.unload(outcome)
        request, options = log_change(run.writer, own, outcome), (outcome.settings, outcome.tool_choice)
        if options != self._hooked_options:  # A provider may have cached what it made of these.
            self._memo, self._hooked_options = {}, options
        return request.replace(memo=self._current_memo())

    async def _after_model(self, request: Request, own: Reply) -> Reply:
        """Give the reply as the hooks leave it. Take back what was streamed unless that stands."""
        run, reply = self._run, None
        try:
            reply = await run.config.model_hooks.on_reply(request, own, run.hook_context())
            return reply
        finally:
            stands = reply and (reply.text, reply.thinking) == (own.text, own.thinking)
            if not stands and self._streamed & {TextDelta, ThinkingDelta}:
                self._stream(Discard())

    def _stop_for(self, error: StoicError) -> None:
        """Have the run end because a hook or a guardrail blocked it, or raise the hook's failure."""
        # One that asks a model fails if the budget is spent. That says nothing of what it was shown.
        refused = self._run.meter.budget.refused
        if not (refused or isinstance(error, Blocked)):
            raise error
        self._run.writer.record(ev.Stopping(refused or "blocked", encodable(str(error))))

    def _stream(self, event: StreamEvent) -> None:
        if self._is_screened and not isinstance(event, _NEEDS_NO_SCREENING):
            return
        if type(event) is ToolCallDelta:
            self._stream_call(event)
            return
        if type(event) is Discard:
            has_shown, self._streamed, self._partial_text = self._streamed & _DELTAS, set(), []
            if self._drafts:
                self._drafts.clear()
                if not has_shown:  # It takes back only deltas that nobody had asked for.
                    return
        elif self._run.config.keeps_partial_reply and type(event) is TextDelta:
            self._partial_text.append(event.text)
        self._streamed.add(type(event))
        self._run.emit(event)

    def _stream_call(self, delta: ToolCallDelta) -> None:
        if self._drafts:
            self._drafts.keep(delta)
            if self._run.sink.wants_partial:
                self._streamed.add(ToolCallDelta)
                for event in self._drafts.news():
                    self._run.emit(event)

    def _new_drafts(self) -> Drafts:
        return Drafts(self._run.state.tools, is_typed=self._run.state.run.started.is_typed)

    def _show_calls(self, message: Message) -> tuple[ToolCall, ...]:
        """Make the deltas add up to the checked reply, and give its calls with the ids that they had."""
        drafts = self._drafts or self._new_drafts()
        for event in drafts.news():
            self._streamed.add(ToolCallDelta)
            self._run.emit(event)
        if (calls := drafts.settle(message.calls)) is None:
            self._stream(Discard())
            calls = message.calls
        self._show_words(message)
        for event in drafts.rest(calls):
            self._run.emit(event)
        return calls

    async def _record(
        self, reply: Reply, request: Request | None = None, author: Literal["model", "hook", "tool"] = "model"
    ) -> None:
        run = self._run
        try:
            if request and run.config.model_hooks.after:
                reply = await self._after_model(request, reply)
            said = encodable("\n".join(part for part in (reply.text, reply.refusal) if part))
            text = await run.config.guardrails.check_output(said)
            calls = tuple([await self._screened(call) for call in reply.calls])
        except StoicError as error:
            self._stop_for(error)
            stop: Stop = "pause" if run.meter.budget.refused else "end"
            emptied = Message("assistant", hosted=tuple(reply.hosted))  # Those calls have run all the same.
            return run.meter.record(ev.Replied(emptied, reply.usage, stop, author=author))
        message = Message("assistant", text, calls, thinking=encodable(reply.thinking), native=reply.native)
        if reply.hosted or reply.citations:
            cited = [await self._cited(each, is_changed=text != said) for each in reply.citations]
            message = replace(message, hosted=tuple(reply.hosted), citations=tuple(filter(None, cited)))
            for done in () if HostedCall in self._streamed else finished(reply.hosted):
                run.emit(redact_all(done))
        # Deltas precede their reply in the log, or a follower would take them for the start of the next.
        is_wanted = run.sink.wants_partial or ToolCallDelta in self._streamed
        if is_wanted and not (self._is_screened and run.parent):
            message = replace(message, calls=self._show_calls(message))
        else:
            self._show_words(message)
        run.meter.record(ev.Replied(message, reply.usage, reply.stop, author=author))
        for call in message.calls:
            run.emit(call)
        return None

    def _show_words(self, message: Message) -> None:
        run, text = self._run, message.text
        if message.thinking and ThinkingDelta not in self._streamed:
            self._stream(ThinkingDelta(redact(message.thinking)))
        # A sub-agent's text has not passed its parent's guardrails.
        if text and TextDelta not in self._streamed and not (self._is_screened and run.parent):
            run.emit(TextDelta(redact(text)))

    async def _screened(self, call: ToolCall) -> ToolCall:
        """Give the call an id of Stoic's own. A typed answer comes as a call, but is checked as output."""
        arguments = _TOO_DEEP if is_too_deep(call.arguments) else call.arguments
        if call.name == ev.ANSWER:
            arguments = await self._run.config.guardrails.check_answer(arguments)
        return ToolCall(new_call_id(), call.name, arguments, call.id)

    async def _cited(self, citation: Citation, *, is_changed: bool) -> Citation | None:
        """Check a citation's text as output, and all of it if the guardrails have changed its reply."""
        check, fields = self._run.config.guardrails.check_output, asdict(citation)
        try:
            checked = {
                key: await check(encodable(fields[key])) for key in (fields if is_changed else ["text"])
            }
        except Blocked:
            return None
        return replace(citation, **checked)

    def _ask_to_mend(self, garbled: GarbledCall) -> None:
        run = self._run
        if not run.state.running:
            return
        if ToolCallDelta in self._streamed:
            self._stream(Discard())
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
        if run.state.has_urgent_signal:
            if self._streamed & _DELTAS:
                run.emit(Discard())
        elif not run.config.model_hooks.after and (text := encodable("".join(self._partial_text)).strip()):
            # The meter logs what it cost.
            run.writer.record(ev.Replied(Message("assistant", text), Usage(), "length"))


class _RunnerAsModel:
    """Lets a runner's turn be traced and counted like a model's."""

    def __init__(self, run: RunContext, runner: Runner) -> None:
        self.name, self._run, self._runner = runner.name, run, runner

    async def complete(self, request: Request, emit: Emit) -> Reply:
        return await self._runner.take_turn(self._run, request, emit)
