"""This module lets pydantic read `typing.TypedDict` on Python 3.11, where it takes only the backport.

pydantic is shown a twin of each such class, made with the backport. A dataclass or a named tuple may hold
one, so it gets a twin too, which differs in its hints and still validates to the user's own class.
"""

import dataclasses
from copy import copy
from types import GenericAlias, UnionType, new_class
from typing import (
    Annotated,
    Any,
    Literal,
    NewType,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from pydantic import GetCoreSchemaHandler, GetPydanticSchema
from pydantic.dataclasses import is_pydantic_dataclass
from typing_extensions import TypeAliasType, TypedDict


class Twins:
    """This rewrites hints, and makes one twin of each class however often it occurs."""

    def __init__(self) -> None:
        self._made: dict[Any, Any] = {}

    def of(self, hint: Any) -> Any:
        """Return a hint that pydantic can read, and that validates as the given one would."""
        return Annotated[self._within(hint), GetPydanticSchema(self._schema_of_originals)]

    def _within(self, hint: Any) -> Any:
        """Return the hint with twins in place of its classes, at any depth."""
        origin, members = get_origin(hint), get_args(hint)
        if origin is Annotated:
            return Annotated[self._within(members[0]), *members[1:]]
        if origin is not Literal and members:
            members = tuple(map(self._within, members))
            if origin in (Union, UnionType):
                return Union[members]  # noqa: UP007
            is_qualifier = not isinstance(origin, type | TypeAliasType)  # Such as Required.
            return origin[members[0]] if is_qualifier else GenericAlias(self._within(origin), members)
        if isinstance(hint, NewType):
            return self._within(hint.__supertype__)
        if isinstance(hint, dataclasses.InitVar):
            return dataclasses.InitVar(self._within(hint.type))
        if isinstance(hint, TypeAliasType) and (value := self._within(hint.__value__)) != hint.__value__:
            make: Any = TypeAliasType
            return self._made.setdefault(hint, make(hint.__name__, value, type_params=hint.__type_params__))
        return self._made.get(hint) or self._twin(hint) if _has_fields(hint) else hint

    def _twin(self, cls: Any) -> Any:
        twin: Any = new_class(cls.__name__, (TypedDict if is_typeddict(cls) else cls,))
        self._made[cls] = twin  # First, for a class that refers to itself.
        for name, value in vars(cls).items():
            if is_typeddict(cls) and name not in ("__dict__", "__weakref__"):
                setattr(twin, name, value)
        twin.__module__, twin.__qualname__, twin.__doc__ = cls.__module__, cls.__qualname__, cls.__doc__
        twin.__parameters__ = getattr(cls, "__parameters__", ())
        hints = get_type_hints(cls, localns=_names_within(cls), include_extras=True)
        twin.__annotations__ = {name: self._within(hint) for name, hint in hints.items()}
        if dataclasses.is_dataclass(cls):
            twin.__dataclass_fields__ = {name: copy(each) for name, each in cls.__dataclass_fields__.items()}
            for name, field in twin.__dataclass_fields__.items():
                field.type = twin.__annotations__[name]
        return twin

    def _schema_of_originals(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        """Put the user's classes back into the finished schema, so that values are made of those."""
        originals = {id(twin): cls for cls, twin in self._made.items()}
        schema, seen = handler(source), set()

        def restore(part: Any) -> None:
            if isinstance(part, dict) and id(part) not in seen:
                seen.add(id(part))
                part.update({key: originals[id(each)] for key, each in part.items() if id(each) in originals})
                is_reference = part.get("type") == "definition-ref"
                restore(handler.resolve_ref_schema(cast(Any, part)) if is_reference else [*part.values()])
            elif isinstance(part, list | tuple):
                for each in part:
                    restore(each)

        restore(schema)
        return schema


def _names_within(cls: type) -> dict[str, Any]:
    """A field's hint may name its own class, or one that is defined inside it."""
    return {name: each for name, each in [*vars(cls).items(), (cls.__name__, cls)] if isinstance(each, type)}


def _has_fields(hint: Any) -> bool:
    """Tell whether pydantic would read this hint by the annotations of its fields."""
    if not isinstance(hint, type) or hasattr(hint, "__get_pydantic_core_schema__"):
        return False
    is_record = dataclasses.is_dataclass(hint) and not is_pydantic_dataclass(hint)
    return is_record or is_typeddict(hint) or (issubclass(hint, tuple) and hasattr(hint, "_fields"))
