"""The calls of a session that are not yet history, and what each of them may do next."""

from dataclasses import dataclass, field

from stoic.kernel import events as ev
from stoic.kernel.calls import CallState, Phase
from stoic.kernel.history import result_message
from stoic.kernel.inbox import Decision
from stoic.kernel.messages import ToolSpec


@dataclass(slots=True)
class OpenCalls:
    """This is the part of a `State` that holds its calls and their tools. Only `State.apply` changes it."""

    agent: str = ""
    """The session has been handed to this agent. Until then it is empty, and the session's own speaks."""
    tools: dict[str, ToolSpec] = field(default_factory=dict)
    turn: dict[str, CallState] = field(default_factory=dict)
    """These are the open turn's calls, by id."""
    relayed: dict[str, CallState] = field(default_factory=dict)
    """These calls are under way for a runner or for sandboxed code."""
    detached: dict[str, CallState] = field(default_factory=dict)
    """These calls have outlived their turns (see `background.py`)."""
    unheard: list[CallState] = field(default_factory=list)
    """These were detached, and have results that the history lacks."""
    just_delivered: list[int] = field(default_factory=list)
    """These are the handles of such results that have entered the history since the last reply."""

    @property
    def calls(self) -> list[CallState]:
        """List the calls that can wait in the log: those that are detached, and those of the open turn."""
        return [*self.detached.values(), *self.turn.values()]

    @property
    def steps(self) -> list[CallState]:
        return [*self.calls, *self.relayed.values()]

    def step(self, call_id: str) -> CallState | None:
        return self.detached.get(call_id) or self.turn.get(call_id) or self.relayed.get(call_id)

    def spec_of(self, step: CallState) -> ToolSpec | None:
        """Give the call's tool. That of a detached call may be another agent's, or no longer on offer."""
        offered = self.tools.get(step.call.name) if step.agent == self.agent else None
        return offered or (step.spec if step.call.id in self.detached else None)

    def may_start(self, step: CallState) -> bool:
        """Say whether the call may go to the gate now. One that a crash cut short may only if idempotent."""
        if step.within is not None:
            return step.phase is Phase.WAITING and not step.denial
        if step.key:
            may_repeat = step.phase is Phase.LOST and step.was_idempotent and not step.reconciles
            return not step.denial and (step.phase is Phase.WAITING or may_repeat or step.waits_for_child)
        tool = self.spec_of(step)
        if tool is None or step.denial or isinstance(step.call.arguments, str):
            return False
        repeatable = step.was_idempotent and tool.idempotent and not step.reconciles
        return step.phase is Phase.WAITING or (step.phase is Phase.LOST and repeatable)

    def has_lost_its_tool(self, step: CallState) -> bool:
        """Say whether the call has waited for someone, and its tool has gone meanwhile. It waits on."""
        is_open = step.phase in (Phase.WAITING, Phase.PARKED) and not step.denial
        return is_open and step.times_parked > 0 and not step.key and not self.spec_of(step)


@dataclass(slots=True)
class CallFold(OpenCalls):
    """This folds only the calls of a stored log, and checks nothing. Unlike a `State`, it never grows."""

    started: ev.RunStarted = field(default_factory=lambda: ev.RunStarted(""))
    """This began the last run."""
    position: int = 0

    def apply(self, event: ev.Event) -> None:
        """Fold the next event of the log."""
        match event:
            case ev.Replied(message):
                self.turn = {call.id: CallState(call, agent=self.agent) for call in message.calls}
            case ev.Relayed(call, within):
                self.relayed[call.id] = CallState(call, within, agent=self.agent)
            case ev.StepCalled(call, key):
                self.turn[call.id] = CallState(call, key=key)
            case ev.Judged(id) if step := self.step(id):
                step.judge(event)
            case ev.CallStarted(id) if step := self.step(id):
                step.start(event)
            case ev.CallFinished(id) if step := self.step(id):
                step.phase, step.pending, step.result = Phase.DONE, (), result_message(id, "", event.is_error)
                for calls in (self.relayed, self.detached, self.turn if step.key else {}):
                    calls.pop(id, None)
            case ev.Parked(id) if step := self.step(id):
                step.park(event, self.spec_of(step))
            case ev.Detached(id) if step := self.turn.pop(id, None):
                step.spec, self.detached[id] = self.spec_of(step) or step.spec, step
            case ev.Cancelled(id) if step := self.step(id):
                step.cancel()
            case ev.Received(Decision() as made) | ev.Heard(Decision() as made):
                if step := self.step(made.call_id.partition(".")[0]):
                    step.settle(made)
            case ev.RunStarted():
                self.started = event
            case ev.RunEnded():
                self.relayed = {}
            case ev.Forked():
                self.detached = {}
            case ev.Equipped():
                self.tools = {spec.name: spec for spec in event.tools}
            case ev.HandedOff():
                self.agent = event.agent
        self.position += 1
