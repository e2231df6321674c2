"""This module reads a function's parameters with pydantic, which loads only when it is imported."""

from collections.abc import Collection, Iterable
from inspect import Parameter
from typing import Annotated, Any

import pydantic
from msgspec import json
from pydantic import BaseModel, ConfigDict, PydanticUserError, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import ErrorDetails

from stoic._util.wording import shorten, unknown
from stoic.tools.descriptions import Field, add_descriptions, hints_of
from stoic.tools.repairs import Problem, Reading
from stoic.tools.tool import bad_arguments, no_schema
from stoic.tools.typed_dicts import Twins

# Fields get neutral names, since a parameter may be called `schema`, `json` or `_private`.
_PREFIX = "field_"
_SCALARS = ("bool", "int", "float", "str")
_UNKNOWN_KEY = ("extra_forbidden", "unexpected_keyword_argument")


class _UntitledWriter(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        """A field's title only repeats its name, in tokens that every request pays for."""
        return False


class _SchemaWriter(_UntitledWriter):
    """This also writes the descriptions that pydantic passes over, such as plain text in `Annotated`."""

    def __init__(self) -> None:
        super().__init__()
        self.tolerant: set[frozenset[str]] = set()
        """These are the keys of each class whose author has chosen to ignore any others."""

    def model_schema(self, schema: Any) -> dict[str, Any]:
        return self._of_class(schema["cls"], super().model_schema(schema))

    def dataclass_schema(self, schema: Any) -> dict[str, Any]:
        return self._of_class(schema["cls"], super().dataclass_schema(schema))

    def typed_dict_schema(self, schema: Any) -> dict[str, Any]:
        return self._of_class(schema.get("cls"), super().typed_dict_schema(schema))

    def _of_class(self, cls: Any, written: dict[str, Any]) -> dict[str, Any]:
        properties = written.get("properties", {})
        for name, hint in hints_of(cls).items():
            add_descriptions(properties.get(name), hint)
        config = getattr(cls, "model_config", None) or getattr(cls, "__pydantic_config__", {})
        if config.get("extra") == "ignore":
            self.tolerant.add(frozenset(properties))
        return written


class _RepairWriter(_UntitledWriter):
    """This allows anything for a strict scalar, so that repair passes it to pydantic as it came."""

    def __init__(self) -> None:
        super().__init__()
        self._is_strict = False

    def generate_inner(self, schema: Any) -> dict[str, Any]:
        outer = self._is_strict
        if schema["type"] in ("model", "dataclass", "typed-dict"):
            self._is_strict = schema.get("config", {}).get("strict", False)
        written = super().generate_inner(schema)
        self._is_strict = outer
        return {} if schema["type"] in _SCALARS and schema.get("strict", outer) else written


class ArgumentsModel:
    """This gives the schema of a function's arguments, and converts a call's JSON to their types."""

    def __init__(self, tool: str, fields: Collection[Field], *, is_open_ended: bool) -> None:
        self._tool, writer = tool, _SchemaWriter()
        config = ConfigDict(extra="allow" if is_open_ended else "forbid")
        try:
            try:
                self._model = _model(tool, config, fields)
            except PydanticUserError as error:
                if error.code != "typed-dict-version":
                    raise
                twins = Twins()
                self._model = _model(
                    tool, config, [each._replace(hint=twins.of(each.hint)) for each in fields]
                )
            self.schema = self._written_by(writer)
        except (NameError, PydanticUserError) as error:
            raise no_schema(tool, error) from error
        self._tolerant = writer.tolerant

    def schema_as_released(self) -> dict[str, Any]:
        """Write the schema as Stoic's first release did. The keys of stored jobs depend on this."""
        return self._written_by(_UntitledWriter())

    def schema_for_repair(self) -> dict[str, Any]:
        """Write a schema by which no value is converted that its author has declared strict."""
        return self._written_by(_RepairWriter())

    def _written_by(self, writer: GenerateJsonSchema) -> dict[str, Any]:
        schema = writer.generate(self._model.__pydantic_core_schema__)
        schema.pop("title", None)
        return schema

    def validate(self, arguments: dict[str, Any]) -> BaseModel:
        """Return the arguments in their declared types, or raise `ToolError`."""
        try:
            return self._model.model_validate_json(json.encode(arguments))
        except ValidationError as error:
            problems = [(each["loc"], self._explain(each)) for each in error.errors()]
            raise bad_arguments(self._tool, problems) from None

    def _explain(self, error: ErrorDetails) -> str:
        if error["type"] in _UNKNOWN_KEY and len(error["loc"]) == 1:
            return unknown("argument", str(error["loc"][0]), self.schema["properties"])
        if error["type"].endswith(("_type", "_parsing", "_from_float")):
            return f"{error['msg']}, not {shorten(json.encode(error['input'], enc_hook=str).decode(), 80)}"
        return error["msg"]

    def ignored(self, reading: Reading) -> list[Problem]:
        """Object to the unlisted keys that pydantic would drop. An alias or a validator may read others."""
        try:
            self._model.model_validate_json(json.encode(reading.value), extra="forbid")
        except ValidationError as error:
            unread = {each["loc"][-1] for each in error.errors() if each["type"] in _UNKNOWN_KEY}
            return [
                (at, unknown("key", str(at[-1]), form["properties"]))
                for at, form in reading.unlisted
                if at[-1] in unread and frozenset(form["properties"]) not in self._tolerant
            ]
        return []

    def values(self, checked: BaseModel) -> dict[str, Any]:
        """Return validated arguments as JSON."""
        return checked.model_dump(mode="json", by_alias=True, warnings=False, fallback=str)

    def unpack(self, checked: BaseModel) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the parameters' values, and those for `**kwargs`."""
        given = {name.removeprefix(_PREFIX): value for name, value in checked.__dict__.items()}
        return given, checked.model_extra or {}


def _model(tool: str, config: ConfigDict, fields: Iterable[Field]) -> type[BaseModel]:
    definitions: dict[str, Any] = {_PREFIX + each.name: _definition(each) for each in fields}
    model: type[BaseModel] = create_model(tool, __config__=config, **definitions)
    model.model_rebuild()  # It raises for a name that pydantic could not resolve.
    return model


def _definition(field: Field) -> tuple[Any, Any]:
    described: dict[str, Any] = {"description": field.description} if field.description else {}
    hint = Annotated[field.hint, pydantic.Field(alias=field.name, **described)]  # type: ignore[name-defined]
    return hint, ... if field.default is Parameter.empty else field.default
