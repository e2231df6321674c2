"""Reads a function's hints and docstring as a JSON Schema, and a call's JSON as its arguments."""

import inspect
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from inspect import Parameter
from types import SimpleNamespace
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from msgspec import json
from pydantic import BaseModel, ConfigDict, Field, PydanticUserError, create_model
from pydantic.json_schema import GenerateJsonSchema

from stoic.kernel.errors import UsageError
from stoic.tools.context import ToolContext


class UntitledSchema(GenerateJsonSchema):
    """A field's title only repeats its name, in tokens that every request pays for."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class Signature:
    def __init__(self, function: Callable[..., Any], name: str, docstring: str | None) -> None:
        self.description, documented = _read_docstring(docstring)
        parameters = inspect.signature(function).parameters.values()
        # What a partial has bound is the program's choice, and not the model's to override.
        bound = function.keywords if isinstance(function, partial) else {}
        self._parameters = [each for each in parameters if each.name not in bound]
        open_ended = any(each.kind is Parameter.VAR_KEYWORD for each in self._parameters)
        self._parameters = [
            each for each in self._parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        ]
        self._reserved = {*bound, *(each.name for each in self._parameters)}
        try:
            # Fields get neutral names, since a parameter may be called `schema`, `json` or `_private`.
            fields: dict[str, Any] = {
                f"field_{each.name}": _field(each, hint, documented.get(each.name))
                for each in self._parameters
                if not _is_context(hint := _hint(function, each))
            }
            config = ConfigDict(extra="allow" if open_ended else "forbid")
            with _any_typed_dict():
                self._model: type[BaseModel] = create_model(name, __config__=config, **fields)
            self.schema = self._model.model_json_schema(schema_generator=UntitledSchema)
        except (NameError, PydanticUserError) as error:
            cause = re.split(r"\. |\n", str(error))[0]
            raise UsageError(
                f"The type hints of the tool {name} make no schema: {cause}. Use types that pydantic can "
                "read from JSON, defined at the top of a module, and pass other objects through deps."
            ) from error
        self.schema.pop("title", None)

    def validate(self, arguments: dict[str, Any]) -> BaseModel:
        return self._model.model_validate_json(json.encode(arguments))

    def arrange(self, checked: BaseModel, ctx: ToolContext) -> tuple[list[Any], dict[str, Any]]:
        args = []
        kwargs = {
            key: value for key, value in (checked.model_extra or {}).items() if key not in self._reserved
        }
        for parameter in self._parameters:
            value = checked.__dict__.get(f"field_{parameter.name}", ctx)
            if parameter.kind is Parameter.POSITIONAL_ONLY:
                args.append(value)
            else:
                kwargs[parameter.name] = value
        return args, kwargs


@contextmanager
def _any_typed_dict() -> Iterator[None]:
    """Before Python 3.12 pydantic refuses `typing.TypedDict`, only as it cannot inherit a config."""
    schemas: Any = import_module("pydantic._internal._generate_schema")
    before, schemas._SUPPORTS_TYPEDDICT = getattr(schemas, "_SUPPORTS_TYPEDDICT", True), True
    try:
        yield
    finally:
        schemas._SUPPORTS_TYPEDDICT = before


def _field(parameter: Parameter, hint: Any, description: str | None) -> tuple[Any, Any]:
    details = (
        Field(alias=parameter.name, description=description) if description else Field(alias=parameter.name)
    )
    return Annotated[hint, details], ... if parameter.default is Parameter.empty else parameter.default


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


def _read_docstring(docstring: str | None) -> tuple[str, dict[str, str]]:
    """The description, and that of each parameter, in the Google, NumPy or Sphinx style."""
    text = inspect.cleandoc(docstring or "")
    if "\n" not in text:
        return text, {}
    from docstring_parser import parse

    parsed = parse(text)
    if not parsed.params:
        return text, {}
    returns = (
        f"Returns: {parsed.returns.description}" if parsed.returns and parsed.returns.description else ""
    )
    description = "\n\n".join(part for part in ((parsed.description or "").strip(), returns) if part)
    return description, {each.arg_name: each.description for each in parsed.params if each.description}
