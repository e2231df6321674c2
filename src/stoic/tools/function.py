"""This module makes tools of Python functions, with schemas from their hints and docstrings.

pydantic takes a tenth of a second to load, so it is left out while hints and arguments are plain.
"""

import inspect
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import deepcopy
from functools import cached_property, partial
from inspect import Parameter
from types import GenericAlias
from typing import (
    TYPE_CHECKING,
    Any,
    Generic,
    ParamSpec,
    TypeVar,
    Unpack,
    get_args,
    get_origin,
    overload,
)

from msgspec import ValidationError, convert

from stoic._util.aio import call_off_loop
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import ToolSpec
from stoic.tools.context import ToolContext
from stoic.tools.descriptions import (
    Docstring,
    Field,
    inherited_docstring,
    read_docstring,
    read_docstring_as_released,
    resolved_hint,
    without_partial,
)
from stoic.tools.repairs import Forms, Problem, Reading, repair
from stoic.tools.tool import Invoker, Tool, ToolOptions, no_schema

if TYPE_CHECKING:
    from stoic.tools.arguments_model import ArgumentsModel

P = ParamSpec("P")
R = TypeVar("R")

_STARRED = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean"}
_REQUIRED_PLAIN: list[tuple[Any, dict[str, Any]]] = [
    *((kind, {"type": name}) for kind, name in _SCALARS.items()),
    *(
        (GenericAlias(list, kind), {"items": {"type": name}, "type": "array"})
        for kind, name in _SCALARS.items()
    ),
]
# These are the hints of most tools, with the schemas that pydantic gives them.
PLAIN_HINTS = [
    *_REQUIRED_PLAIN,
    *((hint | None, {"anyOf": [schema, {"type": "null"}]}) for hint, schema in _REQUIRED_PLAIN),
]


class FunctionTool(Tool, Generic[P, R]):
    """`tool` makes this from a function, and it can still be called as that function."""

    _invoker: "FunctionInvoker"

    def __init__(
        self, function: Callable[P, R], name: str | None, description: str | None, options: ToolOptions
    ) -> None:
        named = without_partial(function)
        name = name or str(getattr(named, "__name__", type(named).__name__))
        self._configure(FunctionInvoker(name, function, description), options)
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise UsageError(f"The tool {name} yields. Return its result, and use ctx.progress.")
        self._function, self._description = function, description
        self._options = options | ToolOptions(needs=self.needs)  # What was given may be a spent iterator.
        self.__doc__ = named.__doc__

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._function(*args, **kwargs)

    def __get__(self, instance: object, owner: type | None = None) -> "FunctionTool[..., R]":
        """Let `@tool` decorate a method."""
        if instance is None or inspect.ismethod(self._function):
            return self
        options, reconciler = self._options, self.reconcile
        if inspect.isfunction(reconciler) and _first_name(reconciler) == _first_name(self._function):
            options = options | ToolOptions(reconcile=reconciler.__get__(instance))  # It is a method too.
        return FunctionTool(self._function.__get__(instance), self.name, self._description, options)

    @cached_property
    def spec(self) -> ToolSpec:
        """The spec tells the model the tool's name, description and JSON Schema."""
        self._invoker.doc = self.__doc__  # A program may have set it since.
        return super().spec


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
        name, description = name or function.name, description or function._description
        remade = FunctionTool(function._function, name, description, function._options | options)
        for kept in ("root", "new_parameters", "companions", "before"):
            setattr(remade._invoker, kept, getattr(function._invoker, kept))
        if not description:
            remade._invoker.released_description = function._invoker.released_description
        return remade
    if not callable(function):
        raise UsageError(f"A tool is a function, a Tool or a toolset, not {function!r}.")
    return FunctionTool(function, name, description, options)


class FunctionInvoker(Invoker):
    """This invoker turns a call's JSON into a function's arguments.

    It reads the hints on first use, since they may name types that are defined after the function.
    """

    def __init__(self, name: str, function: Callable[..., Any], description: str | None) -> None:
        super().__init__(name, function)
        self._description = description
        self.doc = without_partial(function).__doc__

    @property
    def description(self) -> str:
        return self._description or self._docstring.description

    def schema(self) -> dict[str, Any]:
        return self.plain_schema or self.model.schema

    def repair(self, arguments: dict[str, Any]) -> Reading:
        return repair(arguments, self._forms, is_typed=True)

    def check(self, arguments: dict[str, Any]) -> Any:
        if self.plain_schema and arguments.keys() <= self._fields.keys():
            with suppress(ValidationError):
                return {
                    name: convert(arguments.get(name, field.default), field.hint)
                    for name, field in self._fields.items()
                }
        return self.model.validate(arguments)  # pydantic converts, or explains, what is not exactly right.

    def values(self, checked: Any) -> dict[str, Any]:
        return deepcopy(checked) if isinstance(checked, dict) else self.model.values(checked)

    async def run(self, ctx: ToolContext, checked: Any) -> Any:
        if self.before:
            await self.before(ctx, self.by_name(checked))
        args, kwargs = self.arrange(checked, ctx)
        return await call_off_loop(self.function, *args, **kwargs)

    async def look_up(self, ctx: ToolContext, checked: Any) -> Any:
        """Give the reconciler, by name, whichever of the tool's arguments it takes."""
        args, kwargs = self.arrange(checked, ctx)
        offered = self._bound | dict(zip(self._named, args, strict=False)) | kwargs
        wanted = inspect.signature(self.reconciler).parameters.values()
        takes_all = any(each.kind is Parameter.VAR_KEYWORD for each in wanted)
        args, kwargs = [], {key: each for key, each in offered.items() if takes_all and each is not ctx}
        for each in wanted:
            if each.kind not in _STARRED:
                value = (
                    ctx
                    if self._wants_context(self.reconciler, each)
                    else offered.get(each.name, each.default)
                )
                kwargs[each.name] = value
                if each.kind is Parameter.POSITIONAL_ONLY:
                    args.append(kwargs.pop(each.name))
        return await call_off_loop(self.reconciler, *args, **kwargs)

    def _misfit(self, reconciler: Callable[..., Any], signature: inspect.Signature) -> str | None:
        for name, each in signature.parameters.items():
            is_needed = each.kind not in _STARRED and each.default is Parameter.empty
            if is_needed and not (self._is_reserved(name) or self._wants_context(reconciler, each)):
                offered = ", ".join(self._named) or "none"
                return f"takes {name!r}. It may take a ToolContext, and the tool's own parameters ({offered})"
        return None

    def _wants_context(self, reconciler: Callable[..., Any], parameter: Parameter) -> bool:
        if parameter.annotation is Parameter.empty:  # A lambda can say so only by the name.
            return parameter.name == "ctx" and not self._is_reserved("ctx")
        with suppress(NameError):
            return _is_context(_hint(reconciler, parameter))
        return False

    def arrange(self, checked: Any, ctx: ToolContext) -> tuple[list[Any], dict[str, Any]]:
        """Return the positional and keyword arguments that the function is called with."""
        given, args = self.by_name(checked), []
        kwargs = {key: value for key, value in given.items() if not self._is_reserved(key)}
        for name, parameter in self._named.items():
            if parameter.kind is Parameter.POSITIONAL_ONLY:
                args.append(given.get(name, ctx))
            else:
                kwargs[name] = given.get(name, ctx)
        return args, kwargs

    def by_name(self, checked: Any) -> dict[str, Any]:
        """Return the arguments as objects. `run` and `look_up` also take this in place of `checked`."""
        if isinstance(checked, dict):
            return checked
        given, extra = self.model.unpack(checked)
        return {key: value for key, value in extra.items() if not self._is_reserved(key)} | given

    def hint_of(self, name: str) -> Any:
        """Return a parameter's type, or `Any`."""
        return self._fields[name].hint if name in self._fields else Any

    def as_released(self) -> Invoker:
        released = _ReleasedInvoker(self.name, self.function, self._description)
        released.doc = self.doc
        return released

    @cached_property
    def plain_schema(self) -> dict[str, Any] | None:
        """This is the schema if it can be written without pydantic, and otherwise None."""
        return None if self._is_open_ended else _plain_schema(self._fields.values())

    @cached_property
    def model(self) -> "ArgumentsModel":
        """This is the pydantic model of the arguments."""
        from stoic.tools.arguments_model import ArgumentsModel

        return ArgumentsModel(self.name, list(self._fields.values()), is_open_ended=self._is_open_ended)

    def _problems(self, reading: Reading) -> list[Problem]:
        """Also object to the keys that would pass `check` and yet not reach the function."""
        extra = sorted(reading.value.keys() - self._fields.keys()) if self._is_open_ended else []
        taken = [((key,), "This cannot be set. Leave it out.") for key in extra if self._is_reserved(key)]
        return [*reading.problems, *taken, *(self.model.ignored(reading) if reading.unlisted else [])]

    @cached_property
    def _forms(self) -> Forms:
        return Forms(self.plain_schema or self.model.schema_for_repair())

    def _is_reserved(self, key: str) -> bool:
        return key in self._named or key in self._bound

    @property
    def _bound(self) -> dict[str, Any]:
        """What a partial has bound is the program's choice, and not the model's to override."""
        return self.function.keywords if isinstance(self.function, partial) else {}

    @cached_property
    def _signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @cached_property
    def _is_open_ended(self) -> bool:
        return any(each.kind is Parameter.VAR_KEYWORD for each in self._signature.parameters.values())

    @cached_property
    def _named(self) -> dict[str, Parameter]:
        """Stoic fills in these parameters, from the call or with the context."""
        every = self._signature.parameters.items()
        return {name: each for name, each in every if name not in self._bound and each.kind not in _STARRED}

    @cached_property
    def _fields(self) -> dict[str, Field]:
        """The model fills in these parameters."""
        try:
            return {
                name: Field(name, hint, each.default, self._docstring.parameters.get(name))
                for name, each in self._named.items()
                if not _is_context(hint := _hint(self.function, each))
            }
        except NameError as error:
            raise no_schema(self.name, error) from error

    @cached_property
    def _docstring(self) -> Docstring:
        return read_docstring(self.doc or inherited_docstring(self.function))


class _ReleasedInvoker(FunctionInvoker):
    """The first release read neither inherited docstrings nor the words in `Annotated`."""

    def schema(self) -> dict[str, Any]:
        return self.plain_schema or self.model.schema_as_released()

    @cached_property
    def _docstring(self) -> Docstring:
        return read_docstring_as_released(self.doc)


def _plain_schema(fields: Iterable[Field]) -> dict[str, Any] | None:
    properties, required = {}, []
    for name, hint, default, description in fields:
        schema = next((dict(schema) for plain, schema in PLAIN_HINTS if plain == hint), None)
        if schema is None:
            return None
        if default is Parameter.empty:
            required.append(name)
        elif default is None or (type(default) in _SCALARS and type(default) in (hint, *get_args(hint))):
            schema["default"] = default
        else:
            return None
        if description:
            schema["description"] = description
        properties[name] = dict(sorted(schema.items()))
    listed = {"required": required} if required else {}
    return {"additionalProperties": False, "properties": properties, **listed, "type": "object"}


def _hint(function: Callable[..., Any], parameter: Parameter) -> Any:
    """Return a parameter's type. A context is known without resolving the type of its deps."""
    annotation = parameter.annotation
    if annotation is Parameter.empty:
        return Any
    if isinstance(annotation, str) and re.match(r"['\"]?(\w+\.)*ToolContext\b", annotation):
        return ToolContext
    if _is_context(annotation):
        return ToolContext
    return resolved_hint(annotation, function)


def _first_name(function: Callable[..., Any]) -> str | None:
    return next(iter(inspect.signature(function).parameters), None)


def _is_context(hint: Any) -> bool:
    return any(ToolContext in (each, get_origin(each)) for each in (hint, *get_args(hint)))
