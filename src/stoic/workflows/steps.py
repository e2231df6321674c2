"""Turns a function and its arguments into a logged step, and the step's ending back into a value or an error.

The code gets what the log holds even the first time, so it cannot tell a first run from a wake.
"""

import inspect
import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from inspect import Parameter
from traceback import format_exception
from typing import Any, get_origin

from stoic._util.secrets import redact
from stoic._util.wording import shorten
from stoic.kernel.errors import UsageError
from stoic.kernel.journal import Ending
from stoic.kernel.messages import Content, encodable
from stoic.runtime.reconcile import is_broken_connection
from stoic.runtime.retries import retried
from stoic.runtime.run import RunContext
from stoic.tools import Tool, ToolContext, ToolError, tool
from stoic.tools.function import FunctionInvoker
from stoic.tools.results import NoJson
from stoic.tools.tool import as_tool_name, check_retries, invoker_of, with_invoker, with_run
from stoic.workflows.failures import error_of, note_raised
from stoic.workflows.objects import ObjectsInvoker, is_context
from stoic.workflows.values import (
    as_logged,
    check_readable,
    is_of_files,
    is_plain,
    read_as,
    read_with_files,
    return_type,
    with_files_as_logged,
)

_ANY_ARGUMENTS = inspect.signature(lambda *args, **kwargs: None)


class InsideTheStep(Exception):
    """The cause of a step's error, in the process that ran the step. Its text is the traceback."""


class Callee:
    """A function or a tool, as a step calls it."""

    def __init__(self, given: Callable[..., Any] | Tool) -> None:
        if not (callable(given) or isinstance(given, Tool)):
            if inspect.iscoroutine(given):
                given.close()
            raise UsageError(
                f"A step takes a function and its arguments, as in step(post, x), not {given!r}."
            )
        self.name = given.name if isinstance(given, Tool) else _name_of(given)
        self._tool = given if isinstance(given, Tool) else _tool_of(given, self.name)
        """This is None for a function whose hints make no schema."""
        invoker = invoker_of(self._tool) if self._tool else None
        self._typed = invoker if isinstance(invoker, FunctionInvoker) else None
        function: Any = self._typed.function if self._typed else given
        self._function: Any = function if callable(function) else None
        """This is None for a tool that has only a schema, such as an MCP server's."""
        self._whole = _signature_of(self._function) if self._function else _ANY_ARGUMENTS
        self._signature = self._whole.replace(parameters=self._own_parameters())
        self._names = self._positional_names()
        declared = return_type(self._function) if self._function else Any
        self.returns = Any if is_of_files(declared) else declared
        self._gives_list = get_origin(declared) in (list, Sequence)
        check_readable(self.returns, f"The return type of {self.name}")
        self.bound = _bound_scalars(self._function)
        """These tell one partial's steps from another's, and are not logged."""
        self._shared: dict[int | None, Tool] = {}
        """These serve every step whose arguments are plain JSON, by its `retries`."""
        self._tracebacks: dict[str, str] = {}

    def _own_parameters(self) -> list[Parameter]:
        """Leave out those that the code does not give: the context, and what a tool's partial has bound."""
        every = self._whole.parameters.values()
        if not self._typed:
            return [each for each in every if not is_context(each)]
        named = self._typed.parameters["properties"]
        return [each for each in every if each.name in named or each.kind is each.VAR_KEYWORD]

    def _positional_names(self) -> list[str]:
        if self._tool and not self._function:
            return list(self._tool.spec.parameters["properties"])
        every = self._signature.parameters.values()
        return [each.name for each in every if each.kind <= each.POSITIONAL_OR_KEYWORD]

    def claims(self, option: str, args: tuple[Any, ...]) -> bool:
        """Say whether `key=` or `retries=` is this function's own argument. Raise if it could be either."""
        if option in self._names[: len(args)]:
            return False
        if self._tool and not self._function:
            required = self._tool.spec.parameters.get("required", ())
            is_open, is_needed = option in self._names, option in required
        elif option in getattr(self._function, "keywords", ()):  # A partial has bound it.
            return False
        elif (each := self._signature.parameters.get(option)) and each.kind is not each.VAR_KEYWORD:
            is_open, is_needed = each.kind is not each.POSITIONAL_ONLY, each.default is each.empty
        else:
            return False
        if is_open and not is_needed:
            raise UsageError(
                f"{option}= could be the step's or an argument of {self.name}. Give {self.name} its "
                f"{option} by position, or bind it with functools.partial."
            )
        return is_open

    def is_like(self, other: "Callee") -> bool:
        """Say whether the two are the same code, bound to the same things."""
        try:
            return self is other or bool(_identity(self._function) == _identity(other._function))
        except ValueError:  # Arrays do not compare.
            return False

    def bind(self, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> dict[str, Any]:
        """Give the arguments by their parameters' names."""
        parameters, by_position = self._signature.parameters, dict(zip(self._names, args, strict=False))
        if not self._function:
            if len(args) > len(self._names) or by_position.keys() & kwargs.keys():
                raise TypeError(f"{self.name} takes each of these once: {', '.join(self._names)}.")
            return {**by_position, **kwargs}
        if not kwargs and len(args) == len(self._names) == len(parameters):
            return by_position
        try:
            bound = dict(self._signature.bind(*args, **kwargs).arguments)
        except TypeError as error:
            raise TypeError(f"{self.name}: {error}") from None
        for each in parameters.values():
            if each.kind is each.VAR_KEYWORD:
                bound |= bound.pop(each.name, {})
        return bound

    def tool_for(self, given: dict[str, Any], logged: dict[str, Any], retries: int | None) -> Tool:
        """Give the tool for one step. `given` has its arguments as objects, and `logged` as JSON."""
        check_retries(self.name, retries, is_idempotent=bool(self._tool and self._tool.idempotent))
        if self._tool and (not self._function or is_plain(given)):
            if retries not in self._shared:
                self._shared[retries] = self._as_step(self._tool, retries)
            return self._shared[retries]
        invoker = ObjectsInvoker(self.name, self._function, self._whole, self._typed, given, logged)
        base = self._tool or Tool(self.name, "", {}, self._function)
        return self._as_step(with_invoker(base, invoker), retries)

    def _as_step(self, base: Tool, retries: int | None) -> Tool:
        retries = base.retries if retries is None else retries

        async def run(ctx: ToolContext, checked: Any) -> Content:
            def attempt(ctx: ToolContext) -> Awaitable[Any]:
                return invoker_of(base).run(ctx, checked)

            try:
                value = await (retried(attempt, base, ctx, retries) if base.idempotent else attempt(ctx))
            except Exception as error:
                if not (base.reconcile and is_broken_connection(error)):
                    self._note(ctx, error)
                raise
            return self._as_result(value)

        made = with_run(base, run)
        invoker_of(made).is_never_cut = True
        # With a context it may hand out its call's id, and a repeat must then have the same.
        is_repeatable = base.idempotent and not base.reconcile and self._function is not None
        invoker_of(made).may_start_unlogged = is_repeatable and self._signature == self._whole
        made.timeout = None if base.idempotent else base.timeout  # Each try has its own.
        made.retries = None
        return made

    def _note(self, ctx: ToolContext, error: Exception) -> None:
        note_raised(ctx, error)
        run = RunContext.of(ctx)
        if (call := run.state.step(ctx.key)) and not run.config.gate.after_tool:  # A hook may hide the text.
            self._tracebacks[call.key] = redact("".join(format_exception(error)))

    def _as_result(self, value: Any) -> Content:
        """Text is logged as it is, as any tool's is, unless it would be read back as JSON."""
        try:
            if isinstance(value, str) and encodable(value) != value:
                raise NoJson("it is not valid Unicode")
            if isinstance(value, str) and (self.returns is str or _parsed(value) is value):
                return value
            if self.returns is str:
                raise NoJson(f"it is of type {type(value).__name__}, and its declared type is str")
            return with_files_as_logged(value) or as_logged(value, self.returns)
        except NoJson as error:
            raise ToolError(f"The step {self.name} ran, but its result cannot be logged: {error}.") from None

    def value_of(self, ending: Ending) -> Any:
        """Give the step's result in its declared type, or raise what it failed with."""
        if ending.kind != "value":
            text = self._tracebacks.pop(ending.key, "")
            raise error_of(ending, self.name) from InsideTheStep(f"\n{text}") if text else None
        if self.returns is str:
            return ending.text
        if ending.parts:
            return read_with_files(ending.parts, is_list=self._gives_list)
        try:
            return read_as(self.returns, _parsed(ending.text))
        except ValueError as error:
            with suppress(ValueError):  # A hook or a reconciler may give text that only looks like JSON.
                return read_as(self.returns, ending.text)
            raise UsageError(
                f"The step {self.name} ran, but its result {shorten(ending.text, 80)} is not of its "
                f"declared type: {shorten(str(error), 300)}"
            ) from None


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _tool_of(function: Callable[..., Any], name: str) -> Tool | None:
    """Make a tool of the function, if its hints make a schema."""
    with suppress(UsageError, TypeError, ValueError, KeyError, AttributeError):
        every = _signature_of(function).parameters.values()
        if not any(each.kind is each.VAR_POSITIONAL for each in every):
            made = tool(function, name=name)
            return made if made.spec else None  # Reading the spec resolves the hints.
    return None


def _bound_scalars(function: Any) -> list[Any]:
    """Leave out what may differ on a wake: objects, which have state, and secrets, which are rotated."""
    bound = [*function.args, *function.keywords.values()] if isinstance(function, partial) else []
    return [
        each for each in bound if type(each) in (int, float) or (type(each) is str and redact(each) == each)
    ]


def _identity(function: Any) -> Any:
    """A lambda or an inner function is made anew each time, so it goes by its code."""
    if isinstance(function, partial):
        return _identity(function.func), function.args, function.keywords
    return getattr(function, "__code__", function), getattr(function, "__self__", None)


def _name_of(function: Callable[..., Any]) -> str:
    named = function.func if isinstance(function, partial) else function
    return legal_name(getattr(named, "__name__", type(named).__name__))


def legal_name(name: str) -> str:
    return as_tool_name(name.strip("<>"))


def _signature_of(function: Callable[..., Any]) -> inspect.Signature:
    try:
        return inspect.signature(function)
    except ValueError:  # Some built-in functions have none.
        return _ANY_ARGUMENTS
