"""Follows one log, and gives each call with what became of it. Only the open calls are in memory."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from stoic.governance.rules import Earlier
from stoic.kernel import events as ev
from stoic.kernel.calls import CallState
from stoic.kernel.hosted import HostedCall, finished
from stoic.kernel.inbox import Decision
from stoic.kernel.messages import ToolSpec
from stoic.kernel.open_calls import CallFold
from stoic.kernel.stream import ToolCall

Outcome = Literal["ran", "approved", "edited", "refused", "unanswered", "denied"]
"""A call ran or was denied with nobody asked, or else this is what the person who was asked did."""
Maker = Literal["model", "vendor", "code", "runner", "workflow"]
"""A runner is a guest or an ACP agent, and code is what `run_python` runs."""
GateEvent = ev.Judged | ev.CallStarted


class Attempt(NamedTuple):
    """A call came to the gate with these arguments, after those earlier calls."""

    arguments: dict[str, Any]
    earlier: Earlier | None


@dataclass(slots=True)
class LoggedCall:
    """This is what a log says of one call."""

    call: ToolCall
    """It has the arguments as they were written."""
    maker: Maker
    agent: str
    """This is empty until a handoff."""
    at: int
    received: int
    """This many of the inbox's messages had been logged when it was made."""
    spec: ToolSpec | None = None
    may_be_thinks_own: bool = False
    is_format_1: bool = False
    first: Attempt | None = None
    """This is None if it never came to the gate, as when its arguments were wrong."""
    last: Attempt | None = None
    """It came to the gate again in this form, after it had waited."""
    started: ev.CallStarted | None = None
    was_asked: bool = False
    was_confirm: bool = False
    decision: Literal["approved", "edited", "refused", "unanswered"] = "unanswered"
    denied_at: ev.Stage | None = None
    is_copy: bool = False
    """If so, it was made in the session that this one is a fork of."""

    @property
    def as_written(self) -> Attempt:
        """Give its first attempt as it was before any hook changed it."""
        assert self.first and isinstance(self.call.arguments, dict)
        return Attempt(self.call.arguments, self.first.earlier)

    @property
    def outcome(self) -> Outcome:
        """Say what became of it in one word."""
        if self.was_asked and not (self.denied_at and self.decision == "unanswered"):
            return self.decision
        return "denied" if self.denied_at else "ran"

    @property
    def was_stopped(self) -> bool:
        """Say whether the gate or a person kept it from running as it was written."""
        return bool(self.denied_at) or self.decision in ("refused", "edited")


class CallReader:
    """Give it each event of a log in order."""

    def __init__(self, copied: int, earlier: Callable[[CallFold, GateEvent], Earlier] | None) -> None:
        """The first `copied` events are another session's. `earlier` is for rules with `after`."""
        self.open: dict[str, LoggedCall] = {}
        self.received = 0
        self._fold, self._copied, self._earlier = CallFold(), copied, earlier

    @property
    def has_pending(self) -> bool:
        """Say whether a call waits for someone."""
        return any(step.pending for step in self._fold.steps)

    def take(self, event: ev.Event) -> list[LoggedCall]:
        """Give the calls of which nothing more will be heard."""
        fold, ended = self._fold, []
        match event:
            case ev.Replied(message):
                ended = [self._hosted(each, event.at) for each in finished(message.hosted)]
                self.open.update((each.id, self._new(each, "model", event.at)) for each in message.calls)
            case ev.Relayed(call, within):
                self.open[call.id] = self._new(call, "code" if within else "runner", event.at)
            case ev.StepCalled(call):
                self.open[call.id] = self._new(call, "workflow", event.at)
            case ev.Judged(id) | ev.CallStarted(id) if id in self.open and (step := fold.step(id)):
                self._at_the_gate(self.open[id], step, event)
            case ev.Parked(id, [wait, *_]) if (made := self.open.get(id)) and wait.call_id == id:
                made.was_confirm |= wait.is_confirm and made.last is None
            case ev.CallFinished(id) if id in self.open:
                ended = [self.open.pop(id)]
            case ev.Received(letter) | ev.Heard(letter):
                self.received += isinstance(event, ev.Received)
                if isinstance(letter, Decision):
                    self._note_decision(letter)
            case ev.RunEnded():  # Nothing takes up a call whose code has gone.
                ended = [self.open.pop(id) for id in fold.relayed]
        fold.apply(event)
        return ended

    def _new(self, call: ToolCall, maker: Maker, at: int) -> LoggedCall:
        fold = self._fold
        return LoggedCall(
            call,
            maker,
            fold.agent,
            at,
            self.received,
            fold.tools.get(call.name),
            may_be_thinks_own=fold.started.has_own_code,
            is_format_1=not fold.started.kind,
            is_copy=fold.position < self._copied,
        )

    def _hosted(self, call: HostedCall, at: int) -> LoggedCall:
        made = self._new(ToolCall(call.id, call.name, call.arguments), "vendor", at)
        made.started = ev.CallStarted("", at=at - 1)  # It was judged when it was offered, before this reply.
        made.first = self._attempt(call.arguments, made.started)
        return made

    def _at_the_gate(self, made: LoggedCall, step: CallState, event: GateEvent) -> None:
        arguments = step.call.arguments
        if isinstance(event, ev.Judged):
            arguments = arguments if event.arguments is None else event.arguments
            made.was_asked |= event.verdict == "ask"
            made.denied_at = event.stage if event.verdict == "deny" else made.denied_at
        if isinstance(arguments, dict) and made.first is None:
            made.first = self._attempt(arguments, event)
        elif isinstance(arguments, dict) and isinstance(event, ev.Judged) and not made.started:
            made.last = self._attempt(arguments, event)
        if isinstance(event, ev.CallStarted):
            made.started = event

    def _attempt(self, arguments: dict[str, Any], event: GateEvent) -> Attempt:
        if not self._earlier:
            return Attempt(arguments, None)
        # The call is judged once it has ended, and by then the others of its turn have moved on.
        fold = self._fold
        is_in_turn = (step := fold.turn.get(event.call_id)) and not step.key
        turn = {id: copy(step) for id, step in fold.turn.items()} if is_in_turn else {}
        then = CallFold(fold.agent, fold.tools, turn, position=fold.position)
        return Attempt(arguments, self._earlier(then, event))

    def _note_decision(self, decision: Decision) -> None:
        """Note a decision, if it is the first on an approval that a call of this log waits for."""
        id = decision.call_id.partition(".")[0]
        made, step = self.open.get(id), self._fold.step(id)
        wait = next(filter(decision.settles, step.pending), None) if step else None
        if not (made and step and wait and wait.kind == "approval"):
            return
        is_by_person = decision.by != "Stoic"
        if decision.verdict == "deny" and is_by_person:
            made.decision = "refused"
        elif decision.verdict == "deny":  # Nobody could be asked.
            made.denied_at = "permission"
        elif is_by_person and not wait.is_stuck and made.decision != "edited":
            is_edit = decision.value is not None and step.edited(decision.value) != step.call.arguments
            made.decision = "edited" if is_edit else "approved"
