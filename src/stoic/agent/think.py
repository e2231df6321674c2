"""One typed judgement from a model, in the middle of ordinary Python."""

import asyncio
import dataclasses
import re
import warnings
from collections.abc import Callable, Coroutine, Generator
from hashlib import sha256
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, cast, overload
from weakref import WeakValueDictionary

from msgspec import json

from stoic._util.aio import block_on
from stoic.agent.arguments import Deps, RunOptions
from stoic.agent.builder import RunBuilder
from stoic.agent.internals import AgentLike, ThinkParts, internals
from stoic.kernel.errors import OutputError, UsageError
from stoic.kernel.messages import Content, File, ToolSpec, as_content, as_name
from stoic.kernel.result import Done, Result
from stoic.kernel.runs import Run
from stoic.kernel.stream import StreamEvent
from stoic.runtime.run import adopting, current_run
from stoic.runtime.stream import EventSink, Stream
from stoic.storage.store import stored_name
from stoic.tools import Tool, ToolError, tool
from stoic.tools.builtin import Output, Validator
from stoic.tools.tool import as_sequential, invoker_of, released_spec
from stoic.tools.toolset import OverridingToolset, registered

if TYPE_CHECKING:
    from stoic.agent import signatures as typed

_OPENERS, _CLOSERS = "([{", ".,;:!?)]}"


def joined(before: str, piece: str) -> str:
    """Join two pieces with a space between them, unless a writer would leave it out."""
    if not (before and piece) or before[-1].isspace() or piece[0].isspace():
        return before + piece
    closes = piece[0] in _CLOSERS and not piece[1:2].isalnum()
    return before + piece if before[-1] in _OPENERS or closes else f"{before} {piece}"


def fenced(value: Any) -> str:
    """Show a value as data. The fence is longer than any inside, so the value cannot close it."""
    from pydantic_core import to_json

    text = (
        value
        if isinstance(value, str)
        else to_json(_in_order(value), indent=2, fallback=_described, bytes_mode="base64").decode()
    )
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall(r"`+", text))])
    return f"{fence}data\n{text.removesuffix(chr(10))}\n{fence}\n"


def _described(value: Any) -> Any:
    """A plain object's own text is only its address."""
    is_plain = str(value) == object.__repr__(value)
    fields = getattr(value, "__dict__", {}).items()
    return {name: each for name, each in fields if not name.startswith("_")} if is_plain else str(value)


def _in_order(value: Any) -> Any:
    """A set's order changes between processes, and a job's prompts must not."""
    match value:
        case set() | frozenset():
            return sorted(map(_in_order, value), key=repr)
        case dict():
            return {key: _in_order(each) for key, each in value.items()}
        case list() | tuple():
            return list(map(_in_order, value))
    return value


T = TypeVar("T")

# Equal thinks of one job are one session, so the second waits for the first and shares its answer.
_under_way: WeakValueDictionary[tuple[int, str], asyncio.Lock] = WeakValueDictionary()


class Think(Coroutine[Any, Any, T], Generic[T, Deps]):
    """A think is a prompt that is built piece by piece, and then awaited. Get one from `Agent.think`.

    label = await agent.think(Label).text("Classify this ticket:").display(ticket)
    """

    _is_forgotten = False
    _begun: Coroutine[Any, Any, T] | None = None

    def __init__(self, agent: AgentLike, kind: Any, job: str | None, tries: int, options: RunOptions) -> None:
        if type(tries) is not int or tries < 1:
            raise UsageError(f"tries= takes a whole number above zero, not {tries!r}.")
        if job is not None and options.get("session"):
            raise UsageError("A job chooses its own sessions. Give job= or session=, not both.")
        self._agent, self._kind, self._tries, self._options = agent, kind, tries, options
        if isinstance(kind, str):
            raise UsageError("think() takes the type of the answer. Give the prompt as think(str).text(...).")
        self._job = None if job is None else as_name("A job's name", job)
        self._prompt = ""
        self._files: list[File] = []
        self._tools = OverridingToolset()
        self._validators: list[Validator] = []

    def text(self, text: str) -> Self:
        """Add text to the prompt, after a space where a writer would put one."""
        self._prompt, self._is_forgotten = joined(self._prompt, str(text)), True
        return self

    def textln(self, text: str = "") -> Self:
        """Add text to the prompt, and end the line."""
        return self.text(f"{text}\n")

    def display(self, value: Any) -> Self:
        """Show any value as data, fenced off from the instructions."""
        if isinstance(value, File):
            self._files.append(value)
            return self
        return self.text(("\n" if self._prompt[-1:] not in ("", "\n") else "") + fenced(value))

    @overload
    def tool(
        self,
        function: "typed.AnyTool[Deps, typed.Unmatched]",
        *,
        name: str | None = None,
        description: str | None = None,
    ) -> Self: ...

    @overload
    def tool(
        self: "Think[T, None]",
        function: Callable[..., Any],
        *,
        name: str | None = None,
        description: str | None = None,
    ) -> "Think[T, Any]": ...

    def tool(self, function: Any, *, name: str | None = None, description: str | None = None) -> Any:
        """Offer a tool, and mention it at this point of the prompt."""
        return self.text(f"`{self._register(function, name, description).name}`")

    @overload
    def define_tool(
        self,
        function: "typed.AnyTool[Deps, typed.Unmatched]",
        *,
        name: str | None = None,
        description: str | None = None,
    ) -> Self: ...

    @overload
    def define_tool(
        self: "Think[T, None]",
        function: Callable[..., Any],
        *,
        name: str | None = None,
        description: str | None = None,
    ) -> "Think[T, Any]": ...

    def define_tool(self, function: Any, *, name: str | None = None, description: str | None = None) -> Any:
        """Offer a tool without mentioning it."""
        self._register(function, name, description)
        return self

    def validate(self, validator: Callable[[T], Any]) -> Self:
        """Have an answer sent back if this raises `ValueError`, or gives False or a reason."""
        self._validators.append(validator)
        return self

    def sync(self) -> T:
        """Give the answer, in a script or a notebook that cannot await."""
        return block_on(self._value())

    def stream(self, *, partial: bool = False, hosted: bool = False) -> Stream[T]:
        """Yield its events, the last of which is `Done`. With `partial`, the answer comes as it forms."""
        self._is_forgotten = False
        return Stream("", self._result, partial=partial, hosted=hosted)

    def __await__(self) -> Generator[Any, None, T]:
        return self._value().__await__()

    # These make it a coroutine, which `create_task` needs.

    def send(self, value: Any, /) -> Any:
        return self._resume(lambda coroutine: coroutine.send(value))

    def throw(self, *error: Any) -> Any:
        return self._resume(lambda coroutine: coroutine.throw(*error))

    def close(self) -> None:
        self._resume(lambda coroutine: coroutine.close())
        self._begun = None

    def _resume(self, step: Callable[[Coroutine[Any, Any, T]], Any]) -> Any:
        """Once it has ended, it can be awaited anew."""
        coroutine, self._begun, self._is_forgotten = self._begun or self._value(), None, False
        awaited = step(coroutine)
        self._begun = coroutine
        return awaited

    def __del__(self) -> None:
        if self._is_forgotten:
            warnings.warn("A think was never awaited. Use await, or .sync().", RuntimeWarning, stacklevel=2)

    def _register(self, function: Any, name: str | None, description: str | None) -> Tool:
        # Closures share their caller's locals, so they run one at a time.
        if callable(function):
            made: Tool = tool(function, name=name, description=description, sequential=True)
        else:
            made = as_sequential(function)
        same = registered(self._tools).get(made.name)
        is_repeat = same and invoker_of(same).function == invoker_of(made).function
        return same if same and is_repeat else self._tools.register(made)

    async def _value(self) -> T:
        result = await self._result(EventSink())
        if result.status != "completed":
            error = OutputError(
                f"The think ended as {result.status}. {result.error}".strip(), result.text, result.status
            )
            error.session = result.session
            raise error
        return cast(T, result.output)

    async def _result(self, sink: EventSink) -> Result:
        self._is_forgotten = False
        output = Output(self._kind, self._validators, self._tries)
        prompt = as_content([self._prompt.strip(), *self._files])
        think = ThinkParts(
            output, self._tools, has_own_code=bool(self._validators or registered(self._tools))
        )
        options, run = self._options.copy(), current_run.get()
        is_for_same = run and options.get("tenant") in (None, run.writer.info.tenant)
        if run and is_for_same and run.writer.info.metadata and options.get("metadata") is None:
            options["metadata"] = run.writer.info.metadata
        builder = RunBuilder(self._agent, options, think=think)
        if (
            run
            and is_for_same
            and run.writer.info.sender
            and builder.sender in (None, run.writer.info.sender)
        ):
            # Inside a sender's tool it concerns that sender, and is forgotten with them.
            builder.sender, builder.channel = run.writer.info.sender, run.writer.info.channel
            builder.options.setdefault("project", run.config.project)
        if self._job is None or adopting.get():  # A workflow answers from its own log.
            sink.session = builder.session
            return await builder.run(prompt, sink)
        sink.session = builder.session = await self._session(self._job, builder, prompt, output)
        key = id(asyncio.get_running_loop()), stored_name(builder.store, builder.session)
        async with _under_way.setdefault(key, asyncio.Lock()):
            return await _once(builder, prompt, output, sink)

    async def _session(self, job: str, builder: RunBuilder, prompt: Content, output: Output) -> str:
        """Name the session by a hash of all that makes this think what it is. Stored jobs depend on it."""
        own, options, tools = internals(self._agent), builder.options, await self._tools.tools()
        options["history"] = list(options.get("history") or ())
        personal = ""
        if callable(own.instructions):  # A copy, since the run's deps are to be made of the final id.
            personal = await dataclasses.replace(builder).instructions(self._agent)
        setting = [
            options.get("criteria"),
            options["history"],
            options.get("project"),
            builder.sender,
            personal,
        ]

        def named(spec_of: Callable[[Tool], ToolSpec]) -> str:
            asked = [self._agent.name, prompt, spec_of(output.tool), list(map(spec_of, tools)), setting]
            return f"{job[:160]}-{sha256(json.encode(asked, order='sorted', enc_hook=str)).hexdigest()[:24]}"

        released, current = named(released_spec), named(lambda each: each.spec)
        return released if released == current or await builder.store.read(released, limit=1) else current


class _WithoutDone(EventSink):
    """Passes events on, and keeps `Done` back until it is known to be the last."""

    def __init__(self, sink: EventSink) -> None:
        self._sink, self.takes_partial = sink, sink.takes_partial
        self.done: Done | None = None

    def emit(self, event: StreamEvent) -> None:
        if isinstance(event, Done):
            self.done = event
        else:
            self._sink.emit(event)

    async def caught_up(self) -> None:
        await self._sink.caught_up()


async def _once(builder: RunBuilder, prompt: Content, output: Output, sink: EventSink) -> Result:
    """Give the job's logged answer, if it still holds. Otherwise resume the think, or ask anew."""
    was_answered = False

    def stands(run: Run) -> bool:
        nonlocal was_answered
        was_answered = run.status == "completed"
        return was_answered or run.unfinished

    builder.reuse_if, first = stands, _WithoutDone(sink)
    try:
        result = await builder.run(prompt, first)
        if not (was_answered and await output.objection_to(result.output)):  # A validator may have changed.
            return result
        first.done = None
    except ToolError:  # The logged answer does not fit the type, whose own checks may have changed.
        if not was_answered:
            raise
        first.done = None
    finally:
        if first.done:
            sink.emit(first.done)
    builder.reuse_if = None
    return await builder.run(prompt, sink)


async def think_result(think: Think[Any]) -> Result:
    """Run a think, and give its whole result in place of its value."""
    return await think._result(EventSink())
