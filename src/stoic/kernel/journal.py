"""What a workflow's log says of its steps and waits.

A workflow is woken by running its code again from the start. The journal gives that code the outcomes that it
had before, in the order that it had them, so it takes the same path to the point where it stopped.
"""

from typing import Literal

from msgspec import Struct, field

from stoic.kernel import events as ev
from stoic.kernel.calls import UNKNOWN_OUTCOME, CallState
from stoic.kernel.inbox import Signal
from stoic.kernel.messages import File, text_of

INTERRUPT = "interrupt"
"""An interrupt has this key among the outcomes."""


class Ending(Struct):
    """How one step or wait ended."""

    key: str
    at: int
    kind: Literal["value", "failure", "denial", "unknown", "timer", "signal", "interrupt"]
    text: str = ""
    """A step's result, or what went wrong with it."""
    raised: ev.Raised | None = None
    signal: Signal | None = None
    parts: tuple[str | File, ...] = ()
    """A step's whole result is here if it holds files."""


class Journal(Struct):
    """The steps and waits of one workflow, each by its key."""

    steps: dict[str, str] = field(default_factory=dict)
    """The id of each step's call."""
    waits: dict[str, ev.WaitStarted] = field(default_factory=dict)
    endings: list[Ending] = field(default_factory=list)
    reached: list[str] = field(default_factory=list)
    """The keys of the parked steps that a decision or a signal has reached, in order."""
    patches: set[str] = field(default_factory=set)
    is_interrupted: bool = False

    def end_step(self, step: CallState, event: ev.CallFinished) -> None:
        ending = Ending(step.key, event.at, "value", text_of(event.content))
        if isinstance(event.content, tuple):
            ending.parts = event.content
        if step.denial:
            ending.kind = "denial"
        elif event.is_error and step.raised:
            ending.kind, ending.raised = "failure", step.raised
        elif event.is_error:
            ending.kind = "unknown" if UNKNOWN_OUTCOME in ending.text else "failure"
        self.endings.append(ending)

    def end_wait(self, event: ev.WaitEnded) -> None:
        if event.signal:
            self.endings.append(Ending(event.key, event.at, "signal", signal=event.signal))
        else:  # A test may skip ahead, and the workflow's time must then skip too.
            self.endings.append(Ending(event.key, max(event.at, self.waits[event.key].until), "timer"))

    def interrupt(self, at: int) -> None:
        self.is_interrupted = True
        self.endings.append(Ending(INTERRUPT, at, "interrupt"))
