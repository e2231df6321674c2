"""Reads a function's hints and docstring as a JSON Schema, and a call's JSON as its arguments."""

import inspect
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import deepcopy
from functools import cached_property, partial
from inspect import Parameter
from types import GenericAlias, SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple, get_args, get_origin, get_type_hints

from msgspec import ValidationError, convert

from stoic.kernel.errors import UsageError
from stoic.tools.context import ToolContext
from stoic.tools.descriptions import read_docstring
from stoic.tools.repairs import Problem, Reading

if TYPE_CHECKING:
    from stoic.tools.arguments_model import ArgumentsModel

_STARRED = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean"}
_REQUIRED_PLAIN: list[tuple[Any, dict[str, Any]]] = [
    *((kind, {"type": name}) for kind, name in _SCALARS.items()),
    *(
        (GenericAlias(list, kind), {"items": {"type": name}, "type": "array"})
        for kind, name in _SCALARS.items()
    ),
]
# The hints of most tools, with the schemas that pydantic gives them.
_PLAIN = [
    *_REQUIRED_PLAIN,
    *((hint | None, {"anyOf": [schema, {"type": "null"}]}) for hint, schema in _REQUIRED_PLAIN),
]


class Field(NamedTuple):
    name: str
    hint: Any
    default: Any
    description: str | None


class Signature:
    """pydantic takes a tenth of a second to load, so it is left out while hints and arguments are plain."""

    def __init__(self, function: Callable[..., Any], name: str, docstring: str | None) -> None:
        self.description, documented = read_docstring(docstring)
        parameters = inspect.signature(function).parameters.values()
        # What a partial has bound is the program's choice, and not the model's to override.
        bound = function.keywords if isinstance(function, partial) else {}
        self._name = name
        self._is_open_ended = any(each.kind is Parameter.VAR_KEYWORD for each in parameters)
        self._parameters = [
            each for each in parameters if each.name not in bound and each.kind not in _STARRED
        ]
        self._reserved = {*bound, *(each.name for each in self._parameters)}
        try:
            self._fields = {
                each.name: Field(each.name, hint, each.default, documented.get(each.name))
                for each in self._parameters
                if not _is_context(hint := _hint(function, each))
            }
        except NameError as error:
            raise no_schema(name, error) from error
        plain = None if self._is_open_ended else _plain_schema(self._fields.values())
        self._is_plain = plain is not None
        self.schema = plain or self._model.schema

    @cached_property
    def _model(self) -> "ArgumentsModel":
        from stoic.tools.arguments_model import ArgumentsModel

        return ArgumentsModel(self._name, self._fields.values(), is_open_ended=self._is_open_ended)

    def validate(self, arguments: dict[str, Any]) -> Any:
        """Raises `BadArguments`. pydantic converts, or explains, whatever is not exactly right."""
        if self._is_plain and arguments.keys() <= self._fields.keys():
            values = {name: arguments.get(name, each.default) for name, each in self._fields.items()}
            with suppress(ValidationError):
                return {name: convert(value, self._fields[name].hint) for name, value in values.items()}
        return self._model.validate(arguments)

    def dropped(self, reading: Reading) -> list[Problem]:
        """The keys that would pass `validate` and yet not reach the function."""
        taken = (reading.value.keys() & self._reserved) - self._fields.keys() if self._is_open_ended else ()
        problems: list[Problem] = [((key,), "This cannot be set. Leave it out.") for key in sorted(taken)]
        return problems + (self._model.ignored(reading) if reading.unlisted else [])

    def values(self, checked: Any) -> dict[str, Any]:
        """As JSON, with the defaults."""
        return deepcopy(checked) if isinstance(checked, dict) else self._model.values(checked)

    def arrange(self, checked: Any, ctx: ToolContext) -> tuple[list[Any], dict[str, Any]]:
        given, extra = (checked, {}) if isinstance(checked, dict) else self._model.unpack(checked)
        args = []
        kwargs = {key: value for key, value in extra.items() if key not in self._reserved}
        for parameter in self._parameters:
            value = given.get(parameter.name, ctx)
            if parameter.kind is Parameter.POSITIONAL_ONLY:
                args.append(value)
            else:
                kwargs[parameter.name] = value
        return args, kwargs


class BadArguments(Exception):
    def __init__(self, problems: list[Problem]) -> None:
        self.problems = problems


def no_schema(tool: str, error: Exception) -> UsageError:
    cause = re.split(r"\. |\n", str(error))[0]
    return UsageError(
        f"The type hints of the tool {tool} make no schema: {cause}. Use types that pydantic can "
        "read from JSON, defined at the top of a module, and pass other objects through deps."
    )


def _plain_schema(fields: Iterable[Field]) -> dict[str, Any] | None:
    properties, required = {}, []
    for name, hint, default, description in fields:
        schema = next((dict(schema) for plain, schema in _PLAIN if plain == hint), None)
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
    """One parameter's type. The others, and the deps, may be names that only a type checker knows."""
    annotation = parameter.annotation
    if annotation is Parameter.empty:
        return Any
    if isinstance(annotation, str) and re.match(r"['\"]?(\w+\.)*ToolContext\b", annotation):
        return ToolContext
    if _is_context(annotation):
        return ToolContext
    original = inspect.unwrap(function.func if isinstance(function, partial) else function)
    names = getattr(original, "__globals__", None) or vars(sys.modules[original.__module__])
    holder = SimpleNamespace(__annotations__={"hint": annotation})
    return get_type_hints(holder, names, include_extras=True)["hint"]


def _is_context(hint: Any) -> bool:
    return any(ToolContext in (each, get_origin(each)) for each in (hint, *get_args(hint)))
