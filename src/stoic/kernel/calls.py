"""One call's way to its result.

                 ┌── Parked ──▶ PARKED ◀── Parked ──┐
                 │                │ Decision        │
    Judged ⟲  WAITING ◀───────────┘                 │
                 └──────────── CallStarted ──▶ RUNNING ── Woken ──▶ LOST
                                                  ▲                  │
                                                  └── CallStarted, if idempotent

A call whose tool reconciles has two more ways out of RUNNING and LOST. `Reconciled` takes it to WAITING if it
did not happen. `Parked` puts the question to a person, whose `Decision` takes it to LOST, to be reconciled.

`CallFinished` takes a call from any of these to DONE. A call that was denied can go nowhere else.
"""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from stoic.kernel import events as ev
from stoic.kernel.inbox import Decision, Pending
from stoic.kernel.messages import Message
from stoic.kernel.stream import ToolCall
from stoic.kernel.usage import Usage


class Phase(Enum):
    """This says where a call is in the diagram above."""

    WAITING = auto()
    PARKED = auto()
    RUNNING = auto()
    LOST = auto()
    DONE = auto()


@dataclass(slots=True)
class CallState:
    """This holds what the log has said so far about one call."""

    call: ToolCall
    """It has the arguments that it will run with, which a hook or an approver may have changed."""
    within: str | None = None
    """For a relayed call, this is the call whose code made it, or "" if a runner did."""
    phase: Phase = Phase.WAITING
    has_started: bool = False
    was_idempotent: bool = False
    """Its tool said this when the call started."""
    reconciles: bool = False
    """Its tool could be asked, when the call started, whether a call took effect."""
    testimony: Decision | None = None
    """A person said this of whether its last try took effect."""
    is_orphaned: bool = False
    """It was relayed, and the code that made it has been lost."""
    is_hooked: bool = False
    """If so, the hooks have seen these arguments."""
    is_approved: bool = False
    is_edited: bool = False
    denial: str | None = None
    pending: tuple[Pending, ...] = ()
    """It waits for these: itself, or the calls of its sub-agent."""
    times_parked: int = 0
    answers: tuple[Any, ...] = ()
    forwarded: tuple[Decision, ...] = ()
    """These decisions are for its sub-agent."""
    spent: Usage = field(default_factory=Usage)
    result: Message | None = None
    result_handle: int = 0

    @property
    def is_in_doubt(self) -> bool:
        """Say whether it has started, and nothing has yet said whether it took effect."""
        return self.phase in (Phase.RUNNING, Phase.LOST) or self._awaits_testimony

    @property
    def must_reconcile(self) -> bool:
        """Say whether it is in doubt, and there is someone to ask."""
        return self.reconciles and self.is_in_doubt

    @property
    def _awaits_testimony(self) -> bool:
        return any(each.kind == "outcome" and each.id == self.call.id for each in self.pending)

    def reconcile(self, outcome: ev.Outcome) -> None:
        self.pending, self.testimony = (), None
        self.phase = Phase.WAITING if outcome == "did_not_happen" else Phase.LOST

    def judge(self, event: ev.Judged) -> None:
        self.is_hooked = True
        if event.arguments is not None:
            self._use(event.arguments)
        if event.verdict == "deny":
            self.denial = f"This call was denied: {event.reason}"

    def park(self, pending: tuple[Pending, ...]) -> None:
        self.times_parked += 1
        # A decision can arrive while the sub-agent is busy with another.
        self.pending = tuple(each for each in pending if not any(d.settles(each) for d in self.forwarded))
        self.phase = Phase.PARKED if self.pending == pending else Phase.WAITING

    def settle(self, decision: Decision) -> None:
        """A decision for another call, or one that comes second, changes nothing."""
        if not any(map(decision.settles, self.pending)):
            return
        if self._awaits_testimony:
            self.phase, self.pending, self.testimony = Phase.LOST, (), decision
            return
        self.pending = tuple(each for each in self.pending if not decision.settles(each))
        if self.phase is Phase.PARKED:
            self.phase = Phase.WAITING
        if decision.call_id != self.call.id:
            self.forwarded += (decision,)
        elif decision.verdict == "deny":
            self.denial = f"This call was denied: {decision.value or 'it was not approved.'}"
        elif decision.verdict == "answer":
            self.answers += (decision.value,)
        else:
            self.is_approved = True
            if decision.value not in (None, self.call.arguments):
                self._use(decision.value)
                self.is_edited, self.is_hooked = True, False

    def _use(self, arguments: dict[str, Any]) -> None:
        self.call = ToolCall(self.call.id, self.call.name, arguments)
