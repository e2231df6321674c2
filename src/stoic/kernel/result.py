"""How a run turned out."""

from msgspec import Struct, field

from stoic.kernel.events import Status
from stoic.kernel.letters import Pending
from stoic.kernel.messages import Message
from stoic.kernel.state import State
from stoic.kernel.stream import StreamEvent
from stoic.kernel.usage import Usage


class Result(Struct, frozen=True, kw_only=True):
    text: str
    """What the model said last."""
    status: Status
    session: str
    turns: int
    usage: Usage
    messages: list[Message]
    """The session's history as the model sees it, which `history=` can start another session from."""
    error: str = ""
    """What failed, or why a guardrail blocked the run."""
    pending: list[Pending] = field(default_factory=list)
    """The calls that a suspended run waits on."""

    def __repr__(self) -> str:
        shown = ("status", "text", "session", "turns")
        return f"Result({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"


class Done(StreamEvent, frozen=True):
    status: Status
    turns: int
    usage: Usage
    result: Result


def result_of(state: State, session: str) -> Result:
    run = state.run
    return Result(
        text=run.text,
        status=run.status or "error",
        session=session,
        turns=run.turns,
        usage=run.usage,
        messages=state.messages,
        error=run.error,
        pending=state.pending,
    )
