"""A session's state, which is nothing but its events folded in order.

The rules of this folder:

- Nothing here does I/O, reads a clock or makes an id. Those arrive inside events.
- `State.apply` is the only way to change a state, and `decide` the only place that says what happens
  next. Running, waking and replaying differ only in where the events come from.
- `apply` refuses an event that would break an invariant, and then leaves the state as it was. The writer
  applies an event before it stores it, so no log can hold one.

A run is a series of turns. A turn is one reply, and a `CallState` for each call in it (see `calls.py`).
Results join the history together and in call order, when the turn's last call is done. No other message can
join it while a turn is open, which is why every request is well formed. A call that outlives its turn leaves
a receipt there in place of its result (see `background.py`).
"""

from dataclasses import dataclass, field
from typing import Any, assert_never

from msgspec.structs import replace

from stoic._util.wording import shorten
from stoic.kernel import events as ev
from stoic.kernel.amendments import NOT_OFFERED
from stoic.kernel.background import delivery
from stoic.kernel.calls import CallState, Phase
from stoic.kernel.causes import Trace
from stoic.kernel.errors import StoicError
from stoic.kernel.history import (
    entry,
    goal_message,
    head_and_tail,
    reply_message,
    result_message,
)
from stoic.kernel.hosted import finished
from stoic.kernel.inbox import URGENT, Decision, Interrupt, Pending, Signal
from stoic.kernel.journal import Journal
from stoic.kernel.keys import Keys
from stoic.kernel.limits import Limits
from stoic.kernel.messages import Message, is_blank, text_of
from stoic.kernel.model_view import ModelView
from stoic.kernel.runs import BUDGET_STATUSES, Run
from stoic.kernel.usage import Usage

_AFTER_A_PAUSE = (ev.Woken, ev.Forked)
_STAYS_BEHIND = "This session is a copy, and the call stayed with the original. Its outcome is unknown here."


class OutOfOrder(StoicError):
    """An event cannot follow the ones before it."""


@dataclass(slots=True)
class State(ModelView):
    """This is all that the runtime knows of a session. Change it only through `apply`."""

    receiver: str = ""
    """A call has handed the session to this agent, which has yet to take over."""
    goals: list[str] = field(default_factory=list)
    """These are the last few, which are all of the history that the user really wrote."""
    last_run: Run | None = None
    hosted_results: set[str] = field(default_factory=set)
    """The session has had a result of these hosted tools, whether or not its history still has."""
    traces: dict[str, Trace] = field(default_factory=dict)
    """This has the calls that rules with `after` wait for, by cause. Only a topmost session has any."""
    scratch: dict[str, Any] = field(default_factory=dict)
    signals: list[Signal] = field(default_factory=list)
    """The model has not been shown these yet."""
    just_told: list[int] = field(default_factory=list)
    """These are the handles of the signals that have entered the history since the last reply."""
    queue: tuple[ev.QueuedGoal, ...] = ()
    """These goals wait for their turn, in order."""
    run_keys: Keys = field(default_factory=Keys)
    """This gives, for each run that has a key, the number of events before it started or was dropped."""
    signal_keys: Keys = field(default_factory=Keys)
    usage: Usage = field(default_factory=Usage)
    turns: int = 0
    received: int = 0
    """It has folded this many of the inbox's messages."""
    position: int = 0
    """It has folded this many events."""
    snapshot_position: int = field(default=0, compare=False)
    """This many of them came folded, in a snapshot."""
    at: int = 0

    @property
    def run(self) -> Run:
        """Give the last run, in code that knows there is one."""
        if self.last_run is None:
            raise OutOfOrder("The session has no run.")
        return self.last_run

    @property
    def running(self) -> bool:
        """Say whether a run has started and not come to rest. That stays so after a crash."""
        return self.last_run is not None and self.last_run.status is None

    @property
    def unfinished(self) -> bool:
        """Say whether there is a run that a wake would continue."""
        return self.last_run is not None and (self.last_run.unfinished or bool(self.detached))

    @property
    def pending(self) -> list[Pending]:
        """List what waits for a person. A workflow that is out of budget asks again when it goes on."""
        if self.last_run and self.last_run.is_out_of_budget:
            return []
        return [each for step in self.steps for each in step.pending]

    @property
    def next_agent(self) -> str:
        """Name the agent that would take a new goal, as `agent` does."""
        return self.receiver or self.agent

    @property
    def takes_decisions(self) -> bool:
        """Say whether settling a pending call could still have an effect."""
        return self.unfinished and not (self.run.stopping or self.run.is_replaced)

    @property
    def has_urgent_signal(self) -> bool:
        """Say whether a signal waits for which a model call is cut short."""
        return any(signal.priority >= URGENT for signal in self.signals)

    def outlasts_run(self, step: CallState) -> bool:
        """Say whether the call goes on waiting if a limit, a refusal or a guardrail ends the run."""
        waits = step.is_kept and step.phase in (Phase.PARKED, Phase.WAITING) and not step.denial
        return waits and not (self.run.is_aborted or self.run.is_replaced)

    def apply(self, event: ev.Event) -> None:
        """Fold the next event of the log, or raise `OutOfOrder`."""
        timed = self.last_run if self.running and type(event) not in _AFTER_A_PAUSE else None
        match event:
            case ev.Replied():
                self._take_reply(event)
            case ev.CallStarted():
                self._start_call(event)
            case ev.CallFinished():
                self._finish_call(event)
            case ev.Detached():
                self._detach(event)
            case ev.Cancelled():
                _require(event.call_id in self.detached, event)
                self._open_step(event).cancel()
            case ev.Delivered():
                _require(self.running and not self.turn and bool(self.unheard), event)
                self._deliver()
                self.run.reopen()
            case ev.Reconciled():
                _require((step := self._open_step(event)).must_reconcile, event)
                step.reconcile(event.outcome)
            case ev.Retried():
                _require((step := self._open_step(event)).phase is Phase.RUNNING, event)
                step.failures += 1
            case ev.Amended():
                _require(self.running and not self.turn, event)
                self.amend(event)
            case ev.Judged():
                self._open_step(event).judge(event)
            case ev.Parked():
                self._park(event)
            case ev.Spent():
                step = self._open_step(event)
                self._spend(event.usage + -step.spent)
                step.spent = event.usage
            case ev.Charged() if self.running:
                self._spend(event.usage)
                self.run.unreported_tokens += event.unreported
            case ev.Charged():
                self.usage += event.usage
            case ev.Told():
                self._tell(event)
            case ev.RunStarted():
                self._start_run(event)
            case ev.Relayed():
                _require(self.running and not self.step(event.call.id), event)
                self.relayed[event.call.id] = CallState(event.call, event.within, agent=self.agent)
            case ev.StepCalled() | ev.WaitStarted() | ev.WaitEnded() | ev.Patched():
                self._add_to_journal(event)
            case ev.Raised():
                self._open_step(event).raised = event
            case ev.Reported():
                _require(self.running, event)
            case ev.Forked():
                self._fork(event)
            case ev.HandedOff():
                self._hand_over(event)
            case ev.Compacted():
                self._compact(event)
            case ev.Pinned():
                self.pins = {key: text for key, text in (self.pins | {event.key: event.text}).items() if text}
            case ev.Woken():
                self._wake(event)
            case ev.Stopping():
                _require(self.running, event)
                self.run.stop(event.status)
                self.run.error = self.run.error or event.reason
            case ev.RunEnded():
                self._end_run(event)
            case ev.Received() | ev.Heard():
                self.received += isinstance(event, ev.Received)
                self._take_message(event.letter)
            case ev.Instructed():
                _require(not self.running, event)
                self.instructions, self.knowledge = event.instructions, event.knowledge
                self.reset()
            case ev.Equipped():
                self.model, self.tools = event.model, {tool.name: tool for tool in event.tools}
                self.guidance = event.guidance
                self.reset()
            case ev.Imported():
                _require(self.last_run is None and not self.history.entries, event)
                for message in event.messages:
                    self._add(message)
            case ev.Noted():
                kept = {key: value for key, value in self.scratch.items() if key not in event.cleared}
                self.scratch = kept | event.values
            case ev.Traced():
                for cause, calls in event.calls.items():
                    trace = self.traces.setdefault(cause, Trace())
                    trace.add(calls)
                    trace.is_whole |= event.is_whole
            case _:
                assert_never(event)
        if timed:
            timed.milliseconds += max(0, event.at - self.at)
        self.at, self.position = event.at, self.position + 1

    def _add(self, message: Message) -> None:
        self.history.add(message, self.position + 1)
        for call in finished(message.hosted) if message.hosted else ():
            self.hosted_results.add(call.name)

    def _start_run(self, event: ev.RunStarted) -> None:
        _require(not self.running and not self.turn and not is_blank(event.goal), event)
        goal = goal_message(event.goal, event.criteria)
        has_goal = bool(event.replaces) and self.take_back(event.replaces) == goal
        self._deliver()
        for step in self.detached.values():
            step.is_kept = True
        if not has_goal:
            if event.recalled:
                self._add(Message("user", event.recalled))
            self._add(goal)
        if event.key:
            self._take_key(event.key)
        self.goals = [*self.goals, text_of(event.goal)][-20:]
        sized = entry(goal, self.position + 1) if has_goal else self.history.entries[-1]
        self.last_run = Run(event, Limits(**event.limits), *sized)
        if event.kind == "workflow":
            self.run.journal = Journal()

    def _end_run(self, event: ev.RunEnded) -> None:
        is_out_of_budget = self.run.journal and event.status in BUDGET_STATUSES and not self.run.stopping
        can_be_woken = event.status in ("suspended", "error") or bool(is_out_of_budget)
        is_closed = not (self.turn or event.wake_at) and all(map(self.outlasts_run, self.detached.values()))
        _require(self.running and (can_be_woken or is_closed), event)
        self.run.end(event)
        if self.detached and not can_be_woken:
            self.run.halted, self.run.stopping = event.status, None
            if any(step.phase is Phase.WAITING for step in self.detached.values()):
                self.run.wake_at = event.at  # One has been settled, and no later message will wake the run.
        self._lose_relayed()

    def _compact(self, event: ev.Compacted) -> None:
        _require(self.running and not self.turn and self.history.can_split_at(event.count), event)
        self.compact(event, self.run)
        if event.usage:
            self._spend(event.usage)

    def _take_reply(self, event: ev.Replied) -> None:
        message = event.message
        steps = {call.id: CallState(call, agent=self.agent) for call in message.calls}
        _require(self.running and not self.turn and len(steps) == len(message.calls), event)
        if event.usage and not message.hosted:  # The vendor counts the request again after each such call.
            self.gauge.calibrate(self.size, event.usage.input_tokens, self.guessed)
        if kept := reply_message(message):
            self._add(kept)
        self.turn, self.just_delivered, self.just_told = steps, [], []
        self.run.note_reply(event)
        self.turns += event.author != "tool"
        if self.amendment and event.author == "model":
            for step in steps.values():
                if step.call.name in self.tools and self.amendment.hides(step.call.name):
                    step.denial = NOT_OFFERED
        if event.usage:
            self._spend(event.usage)
        else:
            self.run.unreported_tokens += self.tokens

    def _spend(self, usage: Usage) -> None:
        self.run.usage += usage
        self.usage += usage

    def _tell(self, event: ev.Told) -> None:
        _require(self.running and not self.turn and not is_blank(event.text), event)
        self._add(Message("user", event.text))
        self.run.answered, self.run.relayed = False, []
        if event.about == "signals":
            # After a handoff, only the event has them as the speaker's guardrails left them.
            told = event.text.split("\n") if self.agent else [each.text for each in self.signals]
            self.run.signals = [*self.run.signals, *(shorten(each, 300) for each in told)][-5:]
            self.signals = []
            self.just_told.append(self.position + 1)
        self.run.repeats.is_warned |= event.about == "repeats"

    def _park(self, event: ev.Parked) -> None:
        step = self._open_step(event)
        is_under_way = step.phase is Phase.RUNNING or step.must_reconcile
        may_park = is_under_way or self.may_start(step) or self.has_lost_its_tool(step)
        _require(bool(event.pending or event.wake_at or event.signals) and may_park, event)
        step.park(event, self.spec_of(step))
        if event.signals:
            self.signals = [each for each in self.signals if not step.take_signal(each)]

    def _add_to_journal(self, event: ev.StepCalled | ev.WaitStarted | ev.WaitEnded | ev.Patched) -> None:
        journal = self.run.journal
        _require(self.running and journal is not None, event)
        assert journal
        match event:
            case ev.StepCalled(call, key):
                _require(key not in journal.steps and call.id not in self.turn, event)
                journal.steps[key] = call.id
                self.turn[call.id] = CallState(call, key=key, was_idempotent=event.idempotent)
            case ev.WaitStarted(key):
                _require(key not in journal.waits, event)
                journal.waits[key] = event
            case ev.WaitEnded(key, signal):
                _require(key in journal.waits and (signal is None or signal in self.signals), event)
                journal.end_wait(event)
                if signal:
                    self.signals.remove(signal)
            case ev.Patched(name):
                journal.patches.add(name)

    def _start_call(self, event: ev.CallStarted) -> None:
        step = self._open_step(event)
        _require(self.may_start(step), event)
        step.start(event)
        if not step.key:
            tool = self.spec_of(step) if step.within is None else None
            step.was_idempotent = bool(tool and tool.idempotent)

    def _finish_call(self, event: ev.CallFinished) -> None:
        step = self._open_step(event)
        content, step.result_handle = event.content, self.position + 1
        if event.shown is not None:
            content, self.is_cut = head_and_tail(content, event.shown, step.result_handle), True
        step.result = result_message(event.call_id, content, event.is_error)
        step.phase, step.pending = Phase.DONE, ()
        self.run.note_finished(step)
        if (tool := self.spec_of(step)) and tool.hands_to and not event.is_error:
            self.receiver = self.receiver or tool.hands_to
        if self.relayed.pop(event.call_id, None):
            return
        self.run.idle_wakes = 0
        if self.run.journal:
            self.run.journal.end_step(self.turn.pop(event.call_id), event)
            self.run.retries = 0
            return
        spec = None if event.call_id in self.detached else self.tools.get(step.call.name)
        if not event.is_error and spec and spec.ends_run:
            self.run.note_closing(step, list(self.turn).index(event.call_id), text_of(event.content))
        for inner in self.relayed.values():
            inner.is_orphaned |= inner.within == event.call_id and inner.must_reconcile
        if self.detached.pop(event.call_id, None):
            self.unheard.append(step)
        else:
            self._close_turn_if_done()

    def _detach(self, event: ev.Detached) -> None:
        step = self._open_step(event)
        _require(self.turn.get(event.call_id) is step and not step.key, event)
        tool = self.spec_of(step) or step.spec
        step.spec, step.is_background = step.spec or tool, bool(tool and tool.background)
        receipt = result_message(event.call_id, event.receipt, is_error=False)
        self.detached[event.call_id] = step
        self.turn[event.call_id] = CallState(
            step.call, phase=Phase.DONE, result=receipt, result_handle=self.position + 1
        )
        self._close_turn_if_done()

    def _deliver(self) -> None:
        for step in self.unheard:
            self.history.add(delivery(step), step.result_handle)
            self.just_delivered.append(step.result_handle)
        self.unheard = []

    def _close_turn_if_done(self) -> None:
        results = [(step.result, step.result_handle) for step in self.turn.values() if step.result]
        if len(results) == len(self.turn):
            for result, handle in results:
                self.history.add(result, handle)
            self.run.repeats.count(self.turn.values())
            self.turn = {}

    def _open_step(self, event: ev.OfCall) -> CallState:
        step = self.step(event.call_id)
        _require(self.running and step is not None and step.phase is not Phase.DONE, event)
        assert step
        return step

    def _wake(self, event: ev.Woken) -> None:
        _require(self.unfinished or (event.limits is not None and self.run.is_out_of_budget), event)
        self.run.wake(event)
        self._lose_relayed()
        for step in self.calls:
            if step.phase is Phase.RUNNING:
                step.phase = Phase.LOST
            elif step.phase is Phase.PARKED and (step.is_stuck or (step.wake_at and not step.key)):
                step.phase = Phase.WAITING

    def _lose_relayed(self) -> None:
        """Drop the relayed calls, other than those that a wake can still reconcile."""
        for step in self.relayed.values():
            if step.must_reconcile and self.unfinished:
                step.phase, step.pending, step.is_orphaned = Phase.LOST, (), True
            elif step.has_started and step.within == "":
                self.run.note_relayed(step)
        self.relayed = {id: step for id, step in self.relayed.items() if step.is_orphaned and self.unfinished}

    def _fork(self, event: ev.Forked) -> None:
        _require(self.last_run is not None and not self.turn, event)
        self.run.started = replace(self.run.started, model="", provider="")
        for step in self.detached.values():  # Or both sessions would run them.
            step.result = result_message(step.call.id, _STAYS_BEHIND, is_error=True)
            step.phase, step.pending, step.result_handle = Phase.DONE, (), self.position + 1
        self.unheard, self.detached = [*self.unheard, *self.detached.values()], {}
        self.instructions = event.instructions
        self.queue = ()  # Or both sessions would run these goals.
        self.reset()

    def _hand_over(self, event: ev.HandedOff) -> None:
        _require(event.agent == self.receiver != "" and not self.turn, event)
        for step in self.detached.values():  # The first agent goes by its name from here on.
            step.agent = step.agent or event.giver
        self.agent, self.receiver = event.agent, ""
        self.instructions, self.knowledge = event.instructions, event.knowledge
        if event.messages is not None:
            news = [each for each in self.history.entries if each.handle in self.just_delivered]
            self.hide(self.position)
            for message in event.messages:
                self._add(message)
            for each in news:
                self.history.add(each.message, each.handle)
        if self.running:
            self.run.hand_over(event)
        self.history.drop_reasoning()
        self.reset()

    def _take_message(self, message: ev.InboxMessage) -> None:
        if isinstance(message, Signal) and message.key is not None:
            if message.key in self.signal_keys:
                if self.last_run and self.run.journal:  # It may correct one that no wait could take.
                    self.signals = [message if each.key == message.key else each for each in self.signals]
                return
            self.signal_keys[message.key] = self.position
        match message:
            case ev.QueuedGoal(id=id):
                if self.run_keys.of_client(id) is None and all(each.id != id for each in self.queue):
                    self.queue += (message,)
            case Interrupt(run=id) if id:
                self._interrupt_only(id)
            case Interrupt(replaces=handle) if handle:
                if self.unfinished and self.run.goal_handle == handle:
                    self.run.is_replaced = True
            case Interrupt() | Signal(kind="interrupt"):
                self._withdraw_messages()
                if self.unfinished:
                    self.run.interrupt(self.at)
            case Signal():
                if taker := next((step for step in self.calls if step.take_signal(message)), None):
                    self._note_reached(taker)
                else:
                    self.signals.append(message)
            case Decision():
                for step in self._deciding(message):
                    if any(map(message.settles, step.pending)):
                        step.settle(message)
                        self._note_reached(step)

    def _interrupt_only(self, id: str) -> None:
        if self.unfinished and self.run.id == id:
            self._withdraw_messages()
            self.run.interrupt(self.at, spares_kept_calls=True)
        if goal := next((each for each in self.queue if each.id == id), None):
            self._take_key(goal.started.key)

    def _withdraw_messages(self) -> None:
        """What was said to a run before it is stopped must not steer the next. Other signals are news."""
        if not (self.last_run and self.run.journal):  # A workflow's code may wait for one as it cleans up.
            self.signals = [each for each in self.signals if each.kind != "message"]

    def _take_key(self, key: str) -> None:
        self.run_keys[key] = self.position
        self.queue = tuple(each for each in self.queue if each.started.key != key)

    def _deciding(self, decision: Decision) -> list[CallState]:
        """List the calls that the decision may be for. Unless it is for a sub-agent's, its id says which."""
        if not self.takes_decisions:
            return [*self.relayed.values(), *filter(self.outlasts_run, self.detached.values())]
        own = self.turn.get(decision.call_id.partition(".")[0])
        return [own] if own and own.key else self.steps

    def _note_reached(self, step: CallState) -> None:
        if step.key and self.run.journal:
            self.run.journal.reached.append(step.key)


def _require(possible: bool, event: ev.Event) -> None:
    if not possible:
        raise OutOfOrder(f"A {type(event).__name__} event cannot come at this point of the log.")
