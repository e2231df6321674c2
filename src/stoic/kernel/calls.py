"""One call's way to its result.

                 ┌── Parked ──▶ PARKED ◀── Parked ──┐
                 │                │ Decision        │
    Judged ⟲  WAITING ◀───────────┘                 │
                 └──────────── CallStarted ──▶ RUNNING ── Woken ──▶ LOST
                                                  ▲                  │
                                                  └── CallStarted, if idempotent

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
