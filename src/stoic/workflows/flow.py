"""`Flow`, through which a workflow's code does all that must not happen twice or differently."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from copy import deepcopy
from datetime import UTC, datetime, timedelta
from functools import partial
from json import loads
from math import isfinite
from random import Random
from typing import TYPE_CHECKING, Any, Generic, overload
from uuid import UUID

from typing_extensions import TypeVar

from stoic._util.wording import shorten
from stoic.kernel import events as ev
from stoic.kernel.errors import UsageError
from stoic.kernel.inbox import Signal
from stoic.kernel.stream import Error
from stoic.tools import Tool, ToolContext
from stoic.tools.results import as_json
from stoic.tools.tool import invoker_of
from stoic.workflows.engine import Engine
from stoic.workflows.failures import error_of
from stoic.workflows.replay import Step, Wait
from stoic.workflows.steps import Callee
from stoic.workflows.values import check_readable, key_for, loggable, read_as

if TYPE_CHECKING:
    from typing_extensions import TypeForm

T = TypeVar("T")
Deps = TypeVar("Deps", default=Any)
Duration = timedelta | float | datetime

_LONGEST_WAIT = timedelta(days=25 * 366).total_seconds()
_NO = ("no", "n", "false")
"""These would be true to `if await flow.ask(...)`."""
_QUESTION = {"type": "object", "properties": {"question": {"type": "string"}}}


class Flow(Generic[Deps]):
    """A workflow's first argument. Its methods are logged, so on a wake they give what they gave before.

    receipt = await flow.step(charge, order, key=order.id)
    await flow.sleep(timedelta(days=1))
    """

    def __init__(self, engine: Engine) -> None:
        self.session = engine.run.session
        """The id of the workflow's session."""
        info = engine.run.writer.info
        self.tenant, self.sender, self.metadata = info.tenant, info.sender, deepcopy(info.metadata)
        """Whom the session is for, as `run` was told."""
        self.deps: Deps = engine.run.config.deps
        """What the run was given as `deps=`, or what `deps_factory` made. It is not logged."""
        self._engine = engine
        self._random = Random(engine.run.state.run.started.seed)
        self._callees: dict[Any, Callee] = {}
        self._by_key: dict[str, Callee] = {}
        self._met: set[str] = set()

    @overload
    async def step(
        self, function: Callable[..., Awaitable[T]], /, *args: Any, key: object = ..., **kwargs: Any
    ) -> T: ...

    @overload
    async def step(
        self, function: Callable[..., T], /, *args: Any, key: object = ..., **kwargs: Any
    ) -> T: ...

    @overload
    async def step(self, function: Tool, /, *args: Any, key: object = ..., **kwargs: Any) -> Any: ...

    async def step(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Call a function or a tool, sync or async, through the gate and at most once. Give its result.

        A step is known by its name and `key`, or else by its arguments and how often they have come. One
        that a crash cut short raises `OutcomeUnknown`, unless its tool is idempotent or reconciles. `retries`
        has an idempotent tool tried again after an error.
        """
        engine = self._own_engine()
        if isinstance(function, partial) and isinstance(function.func, Tool):
            # Rules know the tool by its own name, and its options hold.
            function, args, kwargs = function.func, (*function.args, *args), function.keywords | kwargs
        callee = self._callee(function)
        key, retries = (
            kwargs.pop(option) if option in kwargs and not callee.claims(option, args) else None
            for option in ("key", "retries")
        )
        given = callee.bind(args, kwargs)
        logged = loggable(given, f"In the step {callee.name}, the argument")
        tool = callee.tool_for(given, logged, retries)
        if key is None:
            name = engine.numbered(key_for(callee.name, logged, *callee.bound))
        else:
            name = self._keyed(callee, key)
        if callee.name not in self._met:  # A rule that nearly names it is a slip.
            self._met.add(callee.name)
            engine.run.config.gate.meet([tool])
        return callee.value_of(await engine.request(Step(key=name, tool=tool, arguments=logged)))

    async def sleep(self, duration: Duration) -> None:
        """Wait for a `timedelta` or some seconds, or until a `datetime`. A long wait holds no process."""
        engine = self._own_engine()
        await engine.request(Wait(key=engine.numbered("sleep"), **_deadline(duration)))

    @overload
    async def wait(self, kind: str, /, *, timeout: Duration | None = None) -> Any: ...

    @overload
    async def wait(self, kind: str, payload: "TypeForm[T]", /, *, timeout: Duration | None = None) -> T: ...

    async def wait(self, kind: str, payload: Any = Any, /, *, timeout: Duration | None = None) -> Any:
        """Wait for a signal of this kind, and give its payload. Raise `TimeoutError` if none comes in time.

        A signal that came earlier counts. One whose payload is not of the type is reported and passed over.
        """
        engine, refused = self._own_engine(), list[Signal]()
        if not (isinstance(kind, str) and kind.strip()) or kind == "interrupt":
            raise UsageError(f'wait() takes the kind of a signal, such as "paid", not {kind!r}.')

        check_readable(payload, "A signal's type")

        def accepts(signal: Signal) -> bool:
            if signal in refused:
                return False
            try:
                read_as(payload, signal.payload)
            except ValueError as error:
                refused.append(signal)
                text = f"A signal {kind!r} to {self.session!r} is passed over: {shorten(str(error), 300)}"
                logging.getLogger("stoic").warning("%s", text)
                engine.run.emit(Error(text))
                return False
            return True

        deadline = {} if timeout is None else _deadline(timeout)
        key = engine.numbered(f"wait({kind})")
        ending = await engine.request(Wait(key=key, signal=kind, accepts=accepts, **deadline))
        if ending.signal is None:
            raise TimeoutError(f"No signal {kind!r} came in time.")
        return read_as(payload, ending.signal.payload)

    @overload
    async def ask(self, question: str, /, *, key: object = None) -> Any: ...

    @overload
    async def ask(self, question: str, answer: "TypeForm[T]", /, *, key: object = None) -> T: ...

    async def ask(self, question: str, answer: Any = Any, /, *, key: object = None) -> Any:
        """Ask a person, and give what they `answer`. To `approve` gives True, and to `deny` gives False.

        With no type, the answer "no" gives False too. An answer that is not of the given type has the
        question asked again.
        """
        engine, question = self._own_engine(), str(question)
        check_readable(answer, "An answer's type")

        async def ask(ctx: ToolContext, arguments: dict[str, Any]) -> str:
            said = ctx.ask(question)
            while True:
                try:
                    read_as(answer, said)
                except ValueError as error:
                    said = ctx.ask(f"{question}\nThe last answer does not fit: {shorten(str(error), 300)}")
                else:
                    return as_json(said)

        tool = Tool(ev.QUESTION, "", _QUESTION, ask, idempotent=True, needs=())
        invoker_of(tool).is_harmless = invoker_of(tool).is_never_cut = True
        name = f"ask(key={as_json(loggable(key, 'A key'))})"
        name = engine.numbered(key_for("ask", {"question": question})) if key is None else name
        ending = await engine.request(Step(key=name, tool=tool, arguments={"question": question}))
        if ending.kind == "denial" and answer in (Any, bool):
            return False
        if ending.kind != "value":
            raise error_of(ending, "ask")
        said = loads(ending.text)
        is_no = answer is Any and isinstance(said, str) and said.strip(" .!").lower() in _NO
        return False if is_no else read_as(answer, said)

    def patched(self, name: str) -> bool:
        """Say whether to take the new path of a change. A session that is past this point keeps the old one.

        if flow.patched("check-stock"):
            await flow.step(check_stock, order)
        """
        return self._own_engine().patched(str(name))

    def now(self) -> datetime:
        """Give the time, in UTC, at which the workflow started or last got an outcome."""
        return datetime.fromtimestamp(self._own_engine().loop.now, UTC)

    def random(self) -> float:
        """Give a number from 0 up to 1, which is the same on a wake."""
        self._own_engine()
        return self._random.random()

    def uuid(self) -> UUID:
        """Give a random UUID, which is the same on a wake."""
        self._own_engine()
        return UUID(int=self._random.getrandbits(128), version=4)

    def _own_engine(self) -> Engine:
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            loop = None
        if loop is not self._engine.loop:
            raise UsageError(
                "A flow works only in its workflow's own code, and not inside a step or a thread."
            )
        return self._engine

    def _keyed(self, callee: Callee, key: object) -> str:
        """Name a step by its key. A second step of that name gets the first one's result, and never runs."""
        name = f"{callee.name}(key={as_json(loggable(key, 'A key', is_read_back=True))})"
        if not self._by_key.setdefault(name, callee).is_like(callee):
            raise UsageError(
                f"The step {name} has been asked for with another function or object, so this one would "
                "not run. Give it a key of its own."
            )
        return name

    def _callee(self, function: Any) -> Callee:
        try:
            return self._callees.get(function) or self._callees.setdefault(function, Callee(function))
        except TypeError:  # It cannot be hashed.
            return Callee(function)


def _deadline(duration: Duration) -> dict[str, Any]:
    if isinstance(duration, datetime):
        if duration.tzinfo is None:
            raise UsageError(f"{duration} has no time zone, so it could mean several times. Give it tzinfo=.")
        return {"until": max(1, int(duration.timestamp() * 1000))}
    seconds = duration.total_seconds() if isinstance(duration, timedelta) else duration
    if type(seconds) not in (int, float) or not isfinite(seconds) or seconds > _LONGEST_WAIT:
        raise UsageError(f"A wait is a timedelta, a datetime or up to 25 years in seconds, not {duration!r}.")
    return {"seconds": max(0, seconds)}
