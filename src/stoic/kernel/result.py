"""How a run turned out."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Generic, TypeVar

from msgspec import Struct, field, json

from stoic.kernel.events import Status
from stoic.kernel.hosted import Citation
from stoic.kernel.inbox import Pending
from stoic.kernel.messages import Message
from stoic.kernel.state import State
from stoic.kernel.stream import StreamEvent
from stoic.kernel.usage import Usage

if TYPE_CHECKING:  # A default needs Python 3.13 or an import that would slow every start.
    from typing import Any

    import typing_extensions

    Output = typing_extensions.TypeVar("Output", default=Any, covariant=True)
else:
    Output = TypeVar("Output", covariant=True)


class Result(Struct, Generic[Output], frozen=True, kw_only=True):
    """A result says how a run ended, or that it waits. Check `status` before you use `text`.

    result = await agent.run("Refund order 7.")
    if result.status == "suspended":
        print(result.pending)
    """

    text: str
    """The text is what the model said last, or its typed answer as JSON."""
    status: Status
    session: str
    turns: int
    usage: Usage
    messages: list[Message]
    """The model sees this history of the session. `history=` can start another session from it."""
    output: Output = None  # type: ignore[assignment]
    """An agent that has `output=` gives its typed answer here, and a workflow what it returned."""
    error: str = ""
    """The error says what failed, or why a guardrail blocked the run."""
    pending: list[Pending] = field(default_factory=list)
    """A suspended run waits on these calls. One that sleeps may have none."""
    wake_at: datetime | None = None
    """If it is set, the run rests in the log, and a server wakes it at this time."""
    agent: str = ""
    """This names the agent that has the session now, which after a handoff is the receiver."""
    citations: list[Citation] = field(default_factory=list)
    """The run's replies have cited these pages and documents."""

    def __repr__(self) -> str:
        shown = ("status", "text", "session", "turns")
        return f"Result({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"


class Done(StreamEvent, Generic[Output], frozen=True):
    """Every stream ends with `Done`, which holds the run's result."""

    status: Status
    turns: int
    usage: Usage
    result: Result[Output]


def done_with(result: Result) -> Done:
    """Make the last event of a stream."""
    return Done(result.status, result.turns, result.usage, result)


def result_of(state: State, session: str) -> Result:
    """Give the result of the session's last run. A typed answer is still in its JSON form."""
    run = state.run
    output = json.decode(run.text) if run.journal and run.status == "completed" else run.answer.value
    # Calls that wait beside the answer do not keep it from the caller.
    has_answer = run.status == "completed" or (run.status == "suspended" and run.answer.is_accepted)
    return Result(
        text=json.encode(run.answer.value).decode() if run.answer.is_accepted else run.text,
        output=output if (run.answer.is_accepted or run.journal) and has_answer else None,
        status=run.status or "error",
        session=session,
        turns=run.turns,
        usage=run.usage,
        messages=list(state.messages),
        error=run.error,
        pending=state.pending,
        agent=state.next_agent,
        citations=list(run.citations),
        wake_at=datetime.fromtimestamp(run.wake_at / 1000, UTC) if run.wake_at else None,
    )
