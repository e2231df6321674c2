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

A call that its tool cannot run now, as after a change to it, is parked as stuck. `Woken` makes it WAITING.

`Detached` changes where a call is kept, and not its phase (see `background.py`). `Cancelled` denies it.

    in its turn ── Detached ──▶ beside later turns ── CallFinished ──▶ DONE ── Delivered ──▶ in the history
"""

from copy import copy
from enum import Enum, auto
from typing import Any

from msgspec import Struct, field

from stoic.kernel import events as ev
from stoic.kernel.inbox import Decision, Pending, PendingKind, Signal
from stoic.kernel.messages import Message, ToolSpec
from stoic.kernel.stream import ToolCall
from stoic.kernel.usage import Usage

CUT_SHORT = "This call was cut short after it had started."
UNKNOWN_OUTCOME = (
    "Its outcome is unknown: it may have taken effect, or still be running. Check before you try it again."
)
EDITED = "(Its approver changed the arguments to "


class Phase(Enum):
    """This says where a call is in the diagram above."""

    WAITING = auto()
    PARKED = auto()
    RUNNING = auto()
    LOST = auto()
    DONE = auto()


class CallState(Struct):
    """This holds what the log has said so far about one call."""

    call: ToolCall
    """It has the arguments that it will run with, which a hook or an approver may have changed."""
    within: str | None = None
    """For a relayed call, this is the call whose code made it, or "" if a runner did."""
    key: str = ""
    """For a workflow's step, this is what its code knows it by."""
    agent: str = ""
    """It is a call of this agent, whose tools and rules apply. That is empty until a handoff."""
    phase: Phase = Phase.WAITING
    has_started: bool = False
    failures: int = 0
    """This many of its tries have failed and been followed by another."""
    was_idempotent: bool = False
    """Its tool said this when the call started."""
    reconciles: bool = False
    """Its tool could be asked, when the call started, whether a call took effect."""
    testimony: Decision | None = None
    """A person said this of whether its last try took effect."""
    testified_to: str = ""
    """This is what that person had been asked."""
    is_orphaned: bool = False
    """It was relayed, and the code that made it has been lost."""
    is_background: bool = False
    """It is detached, and goes on beside the model's turns rather than between them."""
    is_kept: bool = False
    """It is detached, and a later goal has left it open."""
    is_cancelled: bool = False
    is_hooked: bool = False
    """If so, the hooks have seen these arguments."""
    is_approved: bool = False
    is_confirm: bool = False
    """The last approval that it waited for was only a confirmation."""
    is_edited: bool = False
    denial: str | None = None
    pending: tuple[Pending, ...] = ()
    """It waits for these: itself, or the calls of its sub-agent."""
    times_parked: int = 0
    last_wait: Pending | None = None
    """This is the last thing that a person was asked about this call itself."""
    shown: dict[str, Any] = field(default_factory=dict)
    """A person saw these arguments, or could count on them as defaults, so the tool must get them."""
    spec: ToolSpec | None = None
    """Its tool was like this when the call was last parked, or detached."""
    before_edit: "CallState | None" = None
    """The call was like this before an edit that its tool has yet to accept."""
    answers: tuple[Any, ...] = ()
    forwarded: tuple[Decision, ...] = ()
    """These decisions are for its sub-agent."""
    wake_at: int = 0
    """It runs a workflow that sleeps until this time."""
    awaited_signals: tuple[str, ...] = ()
    signals: tuple[Signal, ...] = ()
    """These have come for the workflow that it runs, which waited for their kinds."""
    raised: ev.Raised | None = None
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
        return any(each.kind == "outcome" and each.call_id == self.call.id for each in self.pending)

    @property
    def waits_for_child(self) -> bool:
        """Say whether it is parked only because a run that it started is waiting."""
        return self.phase is Phase.PARKED and all(each.call_id != self.call.id for each in self.pending)

    @property
    def is_stuck(self) -> bool:
        """Say whether it waits, or its sub-agent does, for a tool that can run what was approved."""
        return any(each.is_stuck for each in self.pending)

    @property
    def is_owed(self) -> bool:
        """Say whether someone has let it go on, or a call of its sub-agent, and it has yet to finish."""
        if self.phase is Phase.DONE or self.denial:
            return False
        forwarded = [each for each in self.forwarded if each.verdict != "deny"]
        is_let_go = self.is_approved or self.answers or self.testimony or forwarded
        return self.is_stuck or (self.phase is not Phase.PARKED and bool(is_let_go))

    def next_wait(
        self,
        session: str,
        kind: PendingKind,
        arguments: dict[str, Any],
        reason: str,
        *,
        is_stuck: bool = False,
        is_confirm: bool = False,
        schema: dict[str, Any] | None = None,
        for_client: bool = False,
    ) -> Pending:
        """Make the call's next `Pending`. Its id is new, unless it asks for the same approval again."""
        last, call, number = self.last_wait, self.call, self.times_parked
        id = f"{call.id}.{number + 1}" if number else call.id
        is_confirm = self.is_confirm if is_stuck else is_confirm
        asked = ("approval", arguments, is_confirm)
        if last and kind == "approval" and (last.kind, last.arguments, last.is_confirm) == asked:
            # A decision on a wait that is still open may be on its way.
            id, number = last.id, last.number if last in self.pending else number
        return Pending(
            id, call.name, arguments, reason, kind, session, number, is_stuck, schema, for_client, is_confirm
        )

    def edited(self, edit: dict[str, Any]) -> dict[str, Any]:
        """Give the arguments after an edit. One that is left as it was shown stays as the call had it."""
        own, kept = self.call.arguments, self._unchanged_by(edit)
        assert isinstance(own, dict)
        return {key: (own if key in kept else edit)[key] for key in edit if key in own or key not in kept}

    def reconcile(self, outcome: ev.Outcome) -> None:
        self.pending, self.testimony = (), None
        self.phase = Phase.WAITING if outcome == "did_not_happen" else Phase.LOST

    def judge(self, event: ev.Judged) -> None:
        self.is_hooked = True
        if event.arguments is not None:
            self._use(event.arguments)
        if event.verdict == "deny":
            self.denial = f"This call was denied: {event.reason}"

    def park(self, event: ev.Parked, spec: ToolSpec | None) -> None:
        self.times_parked, self.spec, pending = self.times_parked + 1, spec or self.spec, event.pending
        # A decision can arrive while the sub-agent is busy with another.
        self.pending = tuple(each for each in pending if not any(d.settles(each) for d in self.forwarded))
        if not event.is_running:
            self.phase = Phase.PARKED if self.pending == pending else Phase.WAITING
        self.wake_at, self.awaited_signals = event.wake_at, event.signals
        if pending and pending[0].call_id == self.call.id:
            self._note_wait(pending[0], event.is_converted)

    def start(self, event: ev.CallStarted) -> None:
        self.phase, self.has_started, self.before_edit = Phase.RUNNING, True, None
        self.reconciles, self.raised, self.wake_at, self.awaited_signals = event.reconciles, None, 0, ()
        self.pending = tuple(each for each in self.pending if not each.is_stuck or each != self.last_wait)

    def cancel(self) -> None:
        if self.phase is Phase.PARKED:
            self.phase = Phase.LOST if self.is_in_doubt else Phase.WAITING
        self.denial, self.is_cancelled, self.is_background = "This call was cancelled.", True, True
        self.pending, self.wake_at, self.awaited_signals = (), 0, ()

    def take_signal(self, signal: Signal) -> bool:
        """Take the signal if the workflow that it runs is waiting for one of that kind."""
        if signal.kind not in self.awaited_signals:
            return False
        self.phase, self.signals, self.awaited_signals = Phase.WAITING, (*self.signals, signal), ()
        return True

    def settle(self, decision: Decision) -> None:
        """A decision for another call, or one that comes second, changes nothing."""
        if not (settled := next(filter(decision.settles, self.pending), None)):
            return
        if self._awaits_testimony:
            self.testimony, self.testified_to = decision, self.pending[0].reason
            self.phase, self.pending = Phase.LOST, ()
            return
        self.pending = tuple(each for each in self.pending if each is not settled)
        if self.phase is Phase.PARKED:
            self.phase = Phase.WAITING
        if settled.call_id != self.call.id:
            self.forwarded += (decision,)
        elif decision.verdict == "deny":
            self.denial = f"This call was denied: {decision.value or 'it was not approved.'}"
        elif decision.verdict == "answer":
            self.answers += (decision.value,)
        elif decision.value is not None:
            self._take_edit(decision.value)
        else:
            self.is_approved |= not settled.is_stuck  # That only asks for another try.

    def _note_wait(self, wait: Pending, is_converted: bool) -> None:
        before, self.before_edit, self.last_wait = self.before_edit, None, wait
        if wait.is_stuck:
            return
        if wait.kind == "approval":
            self.is_approved, self.is_confirm = False, wait.is_confirm
            if before and before.call == self.call:  # The edit was refused.
                self.is_edited, self.shown = before.is_edited, before.shown
                return
        self.shown = wait.arguments if is_converted else self._defaults_beside(wait.arguments)

    def _take_edit(self, edit: dict[str, Any]) -> None:
        arguments, before = self.edited(edit), copy(self)
        kept = {key: self.shown[key] for key in self._unchanged_by(edit) & self.shown.keys()}
        self.is_approved, self.shown = True, self._defaults_beside(edit) | kept
        if arguments != self.call.arguments:
            self._use(arguments)
            self.is_edited, self.is_hooked, self.before_edit = True, False, before

    def _unchanged_by(self, edit: dict[str, Any]) -> set[str]:
        listed = self.last_wait.arguments if self.last_wait else {}
        return {key for key, value in edit.items() if key in listed and listed[key] == value}

    def _defaults_beside(self, arguments: dict[str, Any]) -> dict[str, Any]:
        properties = self.spec.parameters.get("properties", {}) if self.spec else {}
        return {
            key: each["default"]
            for key, each in properties.items()
            if key not in arguments and isinstance(each, dict) and "default" in each
        }

    def _use(self, arguments: dict[str, Any]) -> None:
        self.call = ToolCall(self.call.id, self.call.name, arguments)
