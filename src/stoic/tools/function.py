"""Tools made from Python functions."""

import inspect
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, Generic, ParamSpec, TypeVar, Unpack, overload

from stoic._util.aio import call_off_loop
from stoic.kernel.errors import UsageError
from stoic.tools.context import ToolContext
from stoic.tools.repairs import Problem, Reading, repair
from stoic.tools.signature import BadArguments, Signature
from stoic.tools.tool import Tool, ToolOptions

P = ParamSpec("P")
R = TypeVar("R")


class FunctionTool(Tool, Generic[P, R]):
    """It can still be called as the function that it was."""

    def __init__(
        self, function: Callable[P, R], name: str | None, description: str | None, options: ToolOptions
    ) -> None:
        named = function.func if isinstance(function, partial) else function
        self._configure(name or getattr(named, "__name__", type(named).__name__), options)
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise UsageError(f"The tool {self.name} yields. Return its result, and use ctx.progress.")
        self._function, self._given_description = function, description
        self._options = options | ToolOptions(needs=self.needs)  # What was given may be a spent iterator.
        self.__doc__ = named.__doc__

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._function(*args, **kwargs)

    def __get__(self, instance: object, owner: type | None = None) -> "FunctionTool[..., R]":
        """Let `@tool` decorate a method."""
        if instance is None or inspect.ismethod(self._function):
            return self
        return FunctionTool(
            self._function.__get__(instance), self.name, self._given_description, self._options
        )

    @cached_property
    def _signature(self) -> Signature:
        return Signature(self._function, self.name, self.__doc__ or _inherited_docstring(self._function))

    def _describe(self) -> tuple[str, dict[str, Any]]:
        return self._given_description or self._signature.description, self._signature.schema

    def _repair(self, arguments: dict[str, Any]) -> Reading:
        return repair(arguments, self.spec.parameters, self._forms, is_typed=True)

    def _problems(self, reading: Reading) -> list[Problem]:
        return [*reading.problems, *self._signature.dropped(reading)]

    def _check(self, arguments: dict[str, Any]) -> Any:
        try:
            return self._signature.validate(arguments)
        except BadArguments as bad:
            raise self._bad_arguments(bad.problems) from None

    def _values(self, checked: Any) -> dict[str, Any]:
        return self._signature.values(checked)

    async def _run(self, ctx: ToolContext, checked: Any) -> Any:
        args, kwargs = self._signature.arrange(checked, ctx)
        return await call_off_loop(self._function, *args, **kwargs)


def _inherited_docstring(function: Callable[..., Any]) -> str | None:
    """That of the method which it overrides, or of an object's `__call__`."""
    function = function.func if isinstance(function, partial) else function
    method = function if inspect.isroutine(function) else type(function).__call__
    if inspect.ismethod(method):
        return inspect.getdoc(method)
    return method.__doc__ if inspect.isfunction(method) else None


@overload
def tool(
    function: Callable[P, R],
    /,
    *,
    name: str | None = None,
    description: str | None = None,
    **options: Unpack[ToolOptions],
) -> FunctionTool[P, R]: ...


@overload
def tool(
    *, name: str | None = None, description: str | None = None, **options: Unpack[ToolOptions]
) -> Callable[[Callable[P, R]], FunctionTool[P, R]]: ...


def tool(
    function: Callable[..., Any] | None = None,
    /,
    *,
    name: str | None = None,
    description: str | None = None,
    **options: Unpack[ToolOptions],
) -> Any:
    """Make a tool of a function, with its schema from the type hints and the docstring.

    @tool(idempotent=True, timeout=10)
    def add(x: int, y: int) -> int:
        '''Add two numbers.'''
        return x + y
    """
    if function is None:
        return partial(tool, name=name, description=description, **options)
    if isinstance(function, FunctionTool):
        name, description = name or function.name, description or function._given_description
        remade = FunctionTool(function._function, name, description, function._options | options)
        remade._root = function._root
        return remade
    if not callable(function):
        raise UsageError(f"A tool is a function, a Tool or a toolset, not {function!r}.")
    return FunctionTool(function, name, description, options)
