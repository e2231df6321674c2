"""A function's parameters as a pydantic model."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from inspect import Parameter
from typing import Annotated, Any

import pydantic
from msgspec import json
from pydantic import BaseModel, ConfigDict, PydanticUserError, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from stoic.tools.signature import BadArguments, Field, no_schema

# Fields get neutral names, since a parameter may be called `schema`, `json` or `_private`.
_PREFIX = "field_"


class _UntitledSchema(GenerateJsonSchema):
    """A field's title only repeats its name, in tokens that every request pays for."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class ArgumentsModel:
    def __init__(self, tool: str, fields: Iterable[Field], *, is_open_ended: bool) -> None:
        try:
            definitions: dict[str, Any] = {_PREFIX + each.name: _definition(each) for each in fields}
            config = ConfigDict(extra="allow" if is_open_ended else "forbid")
            with _any_typed_dict():
                self._model: type[BaseModel] = create_model(tool, __config__=config, **definitions)
            self.schema = self._model.model_json_schema(schema_generator=_UntitledSchema)
        except (NameError, PydanticUserError) as error:
            raise no_schema(tool, error) from error
        self.schema.pop("title", None)

    def validate(self, arguments: dict[str, Any]) -> BaseModel:
        try:
            return self._model.model_validate_json(json.encode(arguments))
        except ValidationError as error:
            raise BadArguments([(each["loc"], each["msg"]) for each in error.errors()]) from None

    def values(self, checked: BaseModel) -> dict[str, Any]:
        return checked.model_dump(mode="json", by_alias=True, warnings=False, fallback=str)

    def unpack(self, checked: BaseModel) -> tuple[dict[str, Any], dict[str, Any]]:
        """The parameters' values, and those for `**kwargs`."""
        given = {name.removeprefix(_PREFIX): value for name, value in checked.__dict__.items()}
        return given, checked.model_extra or {}


@contextmanager
def _any_typed_dict() -> Iterator[None]:
    """Before Python 3.12 pydantic refuses `typing.TypedDict`, only as it cannot inherit a config."""
    schemas: Any = import_module("pydantic._internal._generate_schema")
    before, schemas._SUPPORTS_TYPEDDICT = getattr(schemas, "_SUPPORTS_TYPEDDICT", True), True
    try:
        yield
    finally:
        schemas._SUPPORTS_TYPEDDICT = before


def _definition(field: Field) -> tuple[Any, Any]:
    described: dict[str, Any] = {"description": field.description} if field.description else {}
    hint = Annotated[field.hint, pydantic.Field(alias=field.name, **described)]  # type: ignore[name-defined]
    return hint, ... if field.default is Parameter.empty else field.default
