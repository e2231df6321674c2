"""What a user is shown of a session, in terms that belong to no protocol.

A reply is a list of items. Each of the model's turns is a `Step`, its words and calls, and a `StepEnd`.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct

from stoic.kernel.hosted import Citation
from stoic.kernel.messages import Content
from stoic.server.disclosure import BLOCKED, FAILED

REPLY = "-reply"
"""A reply's id is its run's, and then this."""


class Step(Struct, frozen=True):
    """A turn of the model begins. Its id is the same live and in the history."""

    id: str


class StepEnd(Struct, frozen=True):
    """The turn is in the log, at this position, and can no longer be retracted."""

    position: int


class Text(Struct, frozen=True):
    text: str


class Reasoning(Struct, frozen=True):
    text: str


class Arguments(Struct, frozen=True):
    """This is the next piece of a call's arguments. Only a live reply has these."""

    call_id: str
    name: str
    text: str


class Output(Struct, frozen=True):
    """This is the typed answer. One that is not final is as much as has been written."""

    value: Any
    is_final: bool


class Retract(Struct, frozen=True):
    """What the open step has said is withdrawn. The step stays open."""


class Call(Struct, frozen=True):
    """The model has made a call. A client must not run it before a `Wait` says so."""

    id: str
    name: str
    arguments: dict[str, Any] | str


class Outcome(Struct, frozen=True):
    """A call has finished. One that a person refused is "denied". A failure's text says nothing of why."""

    call_id: str
    status: Literal["done", "failed", "denied"]
    text: str


class Handoff(Struct, frozen=True):
    agent: str
    giver: str


class Wait(Struct, frozen=True):
    """A call waits: for this user's approval or answer, for their client to run it, or for someone else."""

    id: str
    kind: Literal["approval", "question", "client", "other"]
    call_id: str
    """The user has been shown this call. It is the one that waits, or that of the sub-agent which made it."""
    nested_id: str = ""
    """If a sub-agent made the call that waits, this is its id. No `Call` shows it."""
    name: str = ""
    arguments: dict[str, Any] = {}
    question: str = ""
    schema: dict[str, Any] | None = None

    @property
    def own_call_id(self) -> str:
        """Give the id of the call that waits, whoever made it."""
        return self.nested_id or self.call_id


class Settled(Struct, frozen=True):
    """A wait is over."""

    wait: Wait
    verdict: Literal["approve", "deny", "answer"]
    answer: Any = None


class End(Struct, frozen=True):
    """This is the last item. The status is the run's, or "running", "queued" or "cut_off"."""

    status: str
    position: int
    waits: tuple[Wait, ...] = ()
    """These are all of the session's, including those that earlier replies have left."""

    @property
    def failure(self) -> str:
        """Give what to tell the user if the run has failed. The cause is for the operator."""
        return _FAILURES.get(self.status, "")


Item = (
    Step
    | StepEnd
    | Text
    | Reasoning
    | Arguments
    | Output
    | Retract
    | Call
    | Outcome
    | Citation
    | Handoff
    | Settled
    | End
)

_FAILURES = {
    "error": FAILED,
    "blocked": BLOCKED,
    "cost_budget": "The budget is spent, so the answer stops here.",
    "cut_off": "The answer was cut off, and goes on at the server. Reload to see it.",
}


@dataclass
class Exchange:
    """An exchange is a user's message and the reply to it."""

    id: str
    """This is the id that the client gave the message."""
    said: Content
    """It is empty if something other than a message started the run."""
    run: str
    """This run wrote the reply. It has the message's id, unless it took the place of an earlier one."""
    key: str = ""
    handle: int = 0
    """The message's first run started at this position of the log."""
    items: list[Item] = field(default_factory=list)
    status: str = "running"

    @property
    def reply_id(self) -> str:
        return self.run + REPLY
