"""Turns a function and its arguments into a logged step, and the step's ending back into a value or an error.

The code gets what the log holds even the first time, so it cannot tell a first run from a wake.
"""

import asyncio
import inspect
import json
import random
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache, partial, reduce
from hashlib import sha256
from typing import Any, get_type_hints

from stoic._util.aio import call_off_loop
from stoic._util.secrets import redact
from stoic._util.wording import describe, shorten
from stoic.kernel import events as ev
from stoic.kernel.errors import Blocked, StoicError, UsageError
from stoic.kernel.journal import Ending
from stoic.kernel.stream import Error
from stoic.runtime.reconcile import is_broken_connection
from stoic.runtime.run import RunContext
from stoic.tools import Tool, ToolContext, ToolError, tool
from stoic.tools.function import FunctionInvoker
from stoic.tools.results import NoJson, as_json
from stoic.tools.tool import invoker_of, with_run

Arguments = tuple[tuple[Any, ...], dict[str, Any]]

_DEFAULT_RETRIES = 2
_PLAIN = (Any, str, int, float, bool, type(None))


class OutcomeUnknown(StoicError):
    """A step was cut short, so it may or may not have taken effect.

    Catch it to check or to make up for the step, or give its tool `reconcile=` or `idempotent=True`.
    """


class Callee:
    """A function or a tool, as a step calls it."""

    def __init__(self, given: Callable[..., Any] | Tool) -> None:
        if not (callable(given) or isinstance(given, Tool)):
            if inspect.iscoroutine(given):
                given.close()
            raise UsageError(
                f"A step takes a function and its arguments, as in step(post, x), not {given!r}."
            )
        self._tool = given if isinstance(given, Tool) else None
        invoker = invoker_of(given) if isinstance(given, Tool) else None
        self._function = invoker.function if isinstance(invoker, FunctionInvoker) else given
        self.name = given.name if isinstance(given, Tool) else _name_of(given)
        self._signature = _ANY_ARGUMENTS
        self.returns: Any = Any
        if callable(self._function):
            self._signature, self.returns = _signature_of(self._function), return_type(self._function)
            with suppress(UsageError, TypeError, ValueError, KeyError, AttributeError):
                if not any(each.kind is each.VAR_POSITIONAL for each in self._signature.parameters.values()):
                    self._tool = self._tool or _with_schema(tool(self._function, name=self.name))

    def bind(self, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> dict[str, Any]:
        """Give the arguments by their parameters' names."""
        if self._tool and not callable(self._function):
            names = list(self._tool.spec.parameters["properties"])
            if len(args) > len(names):
                raise TypeError(f"{self.name} takes at most {len(names)} arguments.")
            return {**dict(zip(names, args, strict=False)), **kwargs}
        signature = self._signature
        if self._tool:  # Stoic fills in the others, such as the context.
            named = self._tool.spec.parameters["properties"]
            kept = [p for p in signature.parameters.values() if p.name in named or p.kind is p.VAR_KEYWORD]
            signature = (
                signature.replace(parameters=kept) if len(kept) < len(signature.parameters) else signature
            )
        try:
            bound = dict(signature.bind(*args, **kwargs).arguments)
        except TypeError as error:
            raise TypeError(f"{self.name}: {error}") from None
        for parameter in signature.parameters.values():
            if parameter.kind is parameter.VAR_KEYWORD:
                bound |= bound.pop(parameter.name, {})
        return bound

    def tool_for(
        self, call: Arguments, given: dict[str, Any], logged: dict[str, Any], retries: int | None
    ) -> Tool:
        """Make the tool for one step. `given` has its arguments as objects, and `logged` as JSON."""
        base = self._tool or self._untyped_tool(call, logged)
        if retries is not None and not (type(retries) is int and retries >= 0):
            raise UsageError(f"retries= takes a whole number, zero or more, not {retries!r}.")
        if retries and not base.idempotent:
            raise UsageError(
                f"{self.name} may not be safe to repeat, so it takes no retries=. If it is safe, make it "
                "@tool(idempotent=True). If the other side can be asked what happened, give it reconcile=."
            )
        invoker = invoker_of(base)

        async def once(ctx: ToolContext, checked: Any) -> Any:
            if not isinstance(invoker, FunctionInvoker):
                return await invoker.run(ctx, checked)
            args, kwargs = invoker.arrange(checked, ctx)
            # A parameter with no type gets the object itself, unless a hook or a person has changed it.
            for name in given.keys() & kwargs.keys():
                is_untyped = not base.spec.parameters["properties"].get(name, {}).keys() - {"default"}
                if is_untyped and kwargs[name] == logged[name]:
                    kwargs[name] = given[name]
            return await call_off_loop(invoker.function, *args, **kwargs)

        async def run(ctx: ToolContext, checked: Any) -> str:
            attempt = partial(once, ctx, checked)
            try:
                value = await (_retried(attempt, base, ctx, retries) if base.idempotent else attempt())
            except Exception as error:
                if not (base.reconcile and is_broken_connection(error)):
                    note_raised(ctx, error)
                raise
            return self._as_text(value)

        made = with_run(base, run)
        invoker_of(made).is_never_cut = True
        made.timeout = None if base.idempotent else base.timeout  # Each try has its own.
        return made

    def _untyped_tool(self, call: Arguments, logged: dict[str, Any]) -> Tool:
        """Wrap a function whose signature makes no schema."""

        async def handler(ctx: ToolContext, arguments: dict[str, Any]) -> Any:
            if arguments != logged:
                raise ToolError(f"{self.name} did not run: its arguments have no types, so cannot be edited.")
            return await call_off_loop(self._function, *call[0], **call[1])  # type: ignore[arg-type]

        return Tool(self.name, "", {"type": "object", "properties": {name: {} for name in logged}}, handler)

    def _as_text(self, value: Any) -> str:
        """Text is logged as it is, as any tool's is, unless it would be read back as JSON."""
        if isinstance(value, str) and (self.returns is str or _parsed(value) is value):
            return value
        try:
            return as_json(value)
        except NoJson as error:
            raise ToolError(f"The step {self.name} ran, but its result cannot be logged: {error}.") from None

    def value_of(self, ending: Ending) -> Any:
        """Give the step's result in its declared type, or raise what it failed with."""
        if ending.kind != "value":
            raise error_of(ending, self.name)
        if self.returns is str:
            return ending.text
        try:
            try:
                return read_as(self.returns, _parsed(ending.text))
            except ValueError:  # A hook or a reconciler gave text that only looks like JSON.
                return read_as(self.returns, ending.text)
        except ValueError as error:
            raise UsageError(
                f"The step {self.name} ran, but its result {shorten(ending.text, 80)} is not of its "
                f"declared type: {shorten(str(error), 300)}"
            ) from None


def loggable(value: Any, what: str) -> Any:
    """Give the value as JSON's own types, or raise `UsageError`."""
    try:
        text = as_json(value, name=what)
    except NoJson as error:
        raise UsageError(f"{error}, so it cannot be logged. Pass other objects through deps.") from None
    if "[redacted]" in text and "[redacted]" not in repr(value):
        raise UsageError(f"{what} holds a secret, which cannot be logged. Pass that through deps.")
    return json.loads(text)


def key_for(name: str, arguments: dict[str, Any], *hidden: Any) -> str:
    """Make a key that a person can read, and that a hash of all the values makes exact."""
    shown = ", ".join(f"{parameter}={value!r:.40}" for parameter, value in arguments.items())
    exact = sha256(json.dumps([arguments, *hidden], sort_keys=True).encode()).hexdigest()[:12]
    return f"{name}({shorten(redact(shown), 60)})@{exact}"


def read_as(kind: Any, value: Any) -> Any:
    """Turn JSON's types into a declared type, or raise `ValueError`."""
    if kind is Any or (kind in _PLAIN and type(value) is kind):
        return value
    try:
        adapter = _adapter(kind)
    except TypeError:  # The type cannot be hashed.
        adapter = _adapter.__wrapped__(kind)
    return adapter.validate_json(json.dumps(value))


def return_type(function: Callable[..., Any]) -> Any:
    """Give the type that a function declares for its result, or `Any`."""
    inner = inspect.unwrap(function.func if isinstance(function, partial) else function)
    if inspect.isclass(inner):
        return inner
    inner = inner if inspect.isroutine(inner) else type(inner).__call__
    hint = getattr(inner, "__annotations__", {}).get("return", Any)
    holder = type("Holder", (), {"__annotations__": {"result": hint}})
    try:
        return get_type_hints(holder, None, getattr(inner, "__globals__", {}), include_extras=True)["result"]
    except NameError as error:
        raise UsageError(
            f"The return type of {_name_of(function)} cannot be found: {error}. Define it at a module's top."
        ) from None


def note_raised(ctx: ToolContext, error: BaseException) -> None:
    """Log what it takes to raise this error again."""
    run, kind = RunContext.of(ctx), type(error)
    if ctx.key not in run.state.turn or not run.state.running:
        return
    fields = {"args": list(error.args), **vars(error)}
    fields |= (
        {"errno": error.errno, "strerror": error.strerror, "filename": error.filename}
        if isinstance(error, OSError)
        else {}
    )
    kept = {}
    for name, value in fields.items():
        with suppress(NoJson):
            if value is not None and len(text := as_json(value)) < 10_000:
                kept[name] = json.loads(text)
    bases = [f"{each.__module__}:{each.__qualname__}" for each in kind.__mro__[:-2]]
    run.writer.record(ev.Raised(ctx.key, tuple(bases), shorten(str(error), 2000), kept))


def error_of(ending: Ending, name: str) -> Exception:
    """Make the error that a step's ending stands for."""
    if ending.kind == "unknown":
        return OutcomeUnknown(f"{name}: {ending.text}")
    if ending.kind == "denial":
        return Blocked(f"{name}: {ending.text}")
    if not (raised := ending.raised):
        return ToolError(ending.text)
    for kind in filter(None, map(_loaded_error, raised.types)):
        with suppress(Exception):  # Some classes cannot be made without their constructor. A base stands in.
            error = kind.__new__(kind)
            error.args = tuple(raised.fields.get("args", [raised.message]))
            for field, value in raised.fields.items():
                if field != "args":
                    setattr(error, field, value)
            str(error)
            return error
    return ToolError(ending.text)


def _loaded_error(path: str) -> type[Exception] | None:
    """Find a class among those that exist. A log never chooses code to import."""
    module, _, name = path.partition(":")
    with suppress(KeyError):
        found = reduce(lambda holder, part: vars(holder)[part], name.split("."), sys.modules[module])
        return found if isinstance(found, type) and issubclass(found, Exception) else None
    kinds = [Exception]
    for kind in kinds:  # It may be defined inside a function.
        kinds += kind.__subclasses__()
    return next(
        (each for each in reversed(kinds) if (each.__module__, each.__qualname__) == (module, name)), None
    )


async def _retried(attempt: Callable[[], Any], base: Tool, ctx: ToolContext, retries: int | None) -> Any:
    """By default only a lost connection or a timeout is tried again. With `retries`, any error is."""
    failures = 0
    while True:
        try:
            async with asyncio.timeout(base.timeout):
                return await attempt()
        except Exception as error:
            may_pass = is_broken_connection(error) if retries is None else not isinstance(error, ToolError)
            if not may_pass or failures >= (_DEFAULT_RETRIES if retries is None else retries):
                raise
            wait = min(0.25 * 2**failures, 30) * random.uniform(0.75, 1)
            RunContext.of(ctx).emit(
                Error(f"{base.name} failed: {describe(error)}. Trying again in {wait:.1f} s.")
            )
        failures += 1
        await asyncio.sleep(wait)


@lru_cache(maxsize=256)
def _adapter(kind: Any) -> Any:
    from pydantic import PydanticUserError, TypeAdapter

    try:
        return TypeAdapter(kind)
    except PydanticUserError as error:
        raise ValueError(f"pydantic cannot read {kind!r} from JSON") from error


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _with_schema(made: Tool) -> Tool:
    assert made.spec  # It raises if the hints make no schema.
    return made


def _name_of(function: Callable[..., Any]) -> str:
    named = function.func if isinstance(function, partial) else function
    return legal_name(getattr(named, "__name__", type(named).__name__))


def legal_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name.strip("<>"))[:64]


def _signature_of(function: Callable[..., Any]) -> inspect.Signature:
    try:
        return inspect.signature(function)
    except ValueError:  # Some built-in functions have none.
        return _ANY_ARGUMENTS


_ANY_ARGUMENTS = inspect.signature(lambda *args, **kwargs: None)
