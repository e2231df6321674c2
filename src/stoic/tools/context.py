"""A running tool gets a `ToolContext` beside its arguments."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AsyncExitStack
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol

from typing_extensions import TypeVar

from stoic._util.aio import ControlFlow
from stoic.kernel.errors import UsageError
from stoic.kernel.events import Noted, Verdict
from stoic.kernel.inbox import storable
from stoic.kernel.state import State

Deps = TypeVar("Deps", default=Any, covariant=True)


class Waiting(ControlFlow):
    """This parks the running call. It is no `Exception`, so that a tool's own handlers let it pass."""

    def __init__(
        self, reason: str | State, *, schema: dict[str, Any] | None = None, is_stuck: bool = False
    ) -> None:
        self.reason = reason
        """A question, or the state of the suspended run that the call has started."""
        self.schema = schema
        """The answer must fit this."""
        self.is_stuck = is_stuck
        """If so, `reason` says why the call could not be made at all, and each wake tries it again."""


class Held(Protocol):
    """A parked call keeps this open in its process, such as a request to a server."""

    def close(self, *, was_denied: bool) -> None:
        """Give it up, without blocking, since the call will not go on."""


_held: dict[str, Held] = {}


def hold(call_id: str, held: Held) -> None:
    """Keep something until the call runs again in this process, or ends without running."""
    _held[call_id] = held


def take_held(call_id: str) -> Held | None:
    """Take back what the call held when it was parked, if this process has it."""
    return _held.pop(call_id, None)


def release(call_id: str, *, was_denied: bool = False) -> None:
    """Close what the call holds, if anything."""
    if held := take_held(call_id):
        held.close(was_denied=was_denied)


class WorkingMemory:
    """Working memory, `ctx.scratch`, holds notes that a session's tools share and the model does not see.

        ctx.scratch.set("page", ctx.scratch.get("page", 0) + 1)

    Values are kept as JSON. A change is logged with the next call that finishes, so it survives a wake.
    """

    def __init__(self, values: Mapping[str, Any] | None = None) -> None:
        self._values = dict(values or {})
        self._changed: set[str] = set()
        self._lock = threading.Lock()

    def get(self, key: str, default: Any = None) -> Any:
        """Return a copy of the key's value, or `default`. Changing the copy changes nothing here."""
        with self._lock:
            return deepcopy(self._values[key]) if key in self._values else default

    def set(self, key: str, value: Any) -> None:
        """Store a value, which must have a form in JSON."""
        if not isinstance(key, str):
            raise UsageError(f"A key of the working memory is a string, not {key!r}.")
        _, stored = storable([key, value], f"The working memory's {key!r}")
        with self._lock:
            self._values[key] = stored
            self._changed.add(key)

    def clear(self, key: str | None = None) -> None:
        """Forget one key, or all."""
        with self._lock:
            for each in self._values.keys() & (self._values if key is None else {key}):
                del self._values[each]
                self._changed.add(each)


def take_changes(memory: WorkingMemory) -> Noted | None:
    """Return the event that logs what has changed since the last time, or None if nothing has."""
    with memory._lock:
        changed, memory._changed = sorted(memory._changed), set()
        values = {key: memory._values[key] for key in changed if key in memory._values}
    return Noted(values, tuple(key for key in changed if key not in values)) if changed else None


class ToolRun(Protocol):
    """Stoic's own tools see this much of the run that a call belongs to. They get it from `run_of`."""

    @property
    def state(self) -> State:
        """Only the run may change the session's state."""

    @property
    def token_budget(self) -> int:
        """A request to the model may have this many tokens."""

    @property
    def tools(self) -> Mapping[str, Any]:
        """These `Tool`s are on offer in the current turn."""

    @property
    def runner(self) -> object | None:
        """This takes the turns, if no model does."""

    @property
    def cleanup(self) -> AsyncExitStack:
        """This is closed when the process stops working on the run, however it does."""

    async def verdict_on(self, tool: Any, arguments: dict[str, Any]) -> Verdict:
        """Say what the rules would make of a call, for something that takes the place of one."""

    def pin(self, key: str, text: str) -> None:
        """Have the text outlive every compaction, or raise `ToolError`. Empty text removes the pin."""


@dataclass(frozen=True, kw_only=True)
class ToolContext(Generic[Deps]):
    """Annotate a tool's parameter with this, and it is filled in and hidden from the model.

    async def charge(ctx: ToolContext[Bank], cents: int) -> str:
        return await ctx.deps.charge(cents, idempotency_key=ctx.key)
    """

    deps: Deps
    session: str = ""
    key: str = ""
    """The key is the call's id, which is the same on every try of one call."""
    sender: str | None = None
    """The session is this sender's. It comes from the program, and never from the model."""
    channel: str | None = None
    """The conversation is on this channel."""
    tenant: str | None = None
    """The session is this tenant's. Another tenant may have a session or a sender of the same name."""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """The program gave this to the run, as `metadata=`."""
    scratch: WorkingMemory = field(default_factory=WorkingMemory)
    _report: Callable[[str], None] | None = field(default=None, repr=False)
    _answers: Iterator[Any] = field(default=iter(()), repr=False)
    _run: ToolRun | None = field(default=None, repr=False)

    def ask(self, question: str) -> Any:
        """Suspend the run until someone answers.

        The tool then runs again from its start, and this gives the answer. So ask before you act.
        """
        for answer in self._answers:
            return deepcopy(answer)
        raise Waiting(str(question))

    def progress(self, message: object) -> None:
        """Send a `ToolProgress` to whoever streams the run. It works from sync tools too."""
        if self._report:
            self._report(str(message))


def answers_of(ctx: ToolContext[Any]) -> list[Any]:
    """Take all the answers that the call has had, for a tool that keeps track of its questions itself."""
    return deepcopy(list(ctx._answers))


def run_with_a_model(ctx: ToolContext[Any]) -> ToolRun | None:
    """Give the run that is making this call, if there is one and a model takes its turns."""
    return ctx._run if ctx._run and not ctx._run.runner else None


def run_of(ctx: ToolContext[Any]) -> ToolRun:
    """Give the run that is making this call."""
    if ctx._run is None:
        raise UsageError("This tool works only when an agent calls it.")
    return ctx._run
