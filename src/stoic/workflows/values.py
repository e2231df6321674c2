"""Turns a workflow's values into what its log holds, and back into their declared types."""

import inspect
import json
from collections.abc import Callable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import lru_cache, partial
from hashlib import sha256
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from stoic._util.secrets import redact
from stoic._util.wording import shorten
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import Content, File, encodable
from stoic.tools.results import NoJson, as_json

_SCALARS = frozenset({str, int, float, bool, type(None)})
_sorted_json = json.JSONEncoder(sort_keys=True).encode


def is_plain(value: Any) -> bool:
    """Say whether the value is made only of JSON's own types, so that the log gives back its equal."""
    if type(value) is dict:
        return all(type(key) is str and is_plain(each) for key, each in value.items())
    return all(map(is_plain, value)) if type(value) is list else type(value) in _SCALARS


def has_lone_surrogate(text: str) -> bool:
    """Say whether this JSON stands for text that UTF-8, and so the log, cannot hold."""
    return "\\ud" in text and encodable(whole := json.dumps(json.loads(text), ensure_ascii=False)) != whole


def loggable(value: Any, what: str, *, is_read_back: bool = False) -> Any:
    """Give the value as JSON's own types, the same in every process, or raise `UsageError`.

    If it `is_read_back` from the log, it may hold nothing that hides its content, as a `SecretStr` does.
    """
    try:
        text = as_json(value, name=what)
    except NoJson as error:
        raise UsageError(f"{error}, so it cannot be logged. Pass other objects through deps.") from None
    logged = json.loads(text)
    if has_lone_surrogate(text):
        raise UsageError(f"{what} holds text that is not valid Unicode, so it cannot be logged.")
    masked: list[Any] = []
    logged = logged if is_plain(value) else _in_order(value, logged, masked)
    if (masked and is_read_back) or ("[redacted]" in text and "[redacted]" not in repr(value)):
        raise UsageError(f"{what} holds a secret, which cannot be logged. Pass that through deps.")
    return logged


def as_logged(value: Any, kind: Any) -> str:
    """Give a result as JSON, or raise `NoJson` if it would not be read back whole."""
    text = as_json(value)
    if "**********" in text:
        _in_order(value, json.loads(text), masked := list[Any]())
        if masked:
            raise NoJson("it holds a secret. Pass that through deps")
    if kind is Any or is_plain(value) or _reads_back(text, kind, value):
        return text
    with suppress(ValueError):  # A model's usual JSON may have computed fields, or keys that it cannot read.
        own = _adapter(kind).dump_json(value, round_trip=True, by_alias=False, warnings="error")
        redacted = as_json(json.loads(own))
        text = redacted if _reads_back(redacted, kind, value) else text
    return text


def with_files_as_logged(value: Any) -> Content | None:
    """Give a file, or a list that holds some, as a call's result. Give None for any other value."""
    if isinstance(value, File):
        return (value,)
    items = value if isinstance(value, list | tuple) else ()
    if not (places := [place for place, each in enumerate(items) if isinstance(each, File)]):
        return None
    others = [each for each in items if not isinstance(each, File)]
    return as_logged({"files_at": places, "others": others}, Any), *(items[place] for place in places)


def read_with_files(parts: Sequence[str | File], *, is_list: bool) -> Any:
    """Undo `with_files_as_logged`. What a hook or a reconciler gave instead comes as its parts."""
    first, *files = parts
    if not files:
        return [first] if is_list else first
    with suppress(ValueError):
        match json.loads(first) if isinstance(first, str) else None:
            case {"files_at": list(places), "others": list(items)}:
                for place, file in zip(places, files, strict=True):
                    items.insert(place, file)
                return items
    return list(parts)


def is_of_files(kind: Any) -> bool:
    """Say whether a type is a file, or a union or a list of files and text. Pydantic cannot read those."""

    def leaves(hint: Any) -> list[Any]:
        is_made_of_others = get_origin(hint) in (Union, UnionType, list, Sequence)
        return [leaf for each in get_args(hint) for leaf in leaves(each)] if is_made_of_others else [hint]

    rest = [each for each in leaves(kind) if each not in (str, NoneType)]
    return bool(rest) and all(inspect.isclass(each) and issubclass(each, File) for each in rest)


def _reads_back(text: str, kind: Any, value: Any) -> bool:
    try:
        return bool(read_as(kind, json.loads(text)) == value)
    except ValueError:
        return False


def _in_order(value: Any, logged: Any, masked: list[Any]) -> Any:
    """Sort what was logged of each set, whose order differs by process. Collect the secrets in `masked`."""
    if hasattr(value, "get_secret_value") and logged == "**********":
        masked.append(value)
    if getattr(type(value), "__pydantic_root_model__", False):
        return _in_order(value.root, logged, masked)
    if isinstance(logged, list) and isinstance(value, list | tuple | Set):
        items = [_in_order(*pair, masked) for pair in zip(value, logged, strict=False)]
        if len(items) == len(logged):
            return sorted(items, key=_sorted_json) if isinstance(value, Set) else items
    if isinstance(logged, dict):
        members = _members(value, logged)
        return {key: _in_order(members.get(key), each, masked) for key, each in logged.items()}
    return logged


def _members(value: Any, logged: dict[str, Any]) -> dict[str, Any]:
    """Give the members of a mapping or a record, under the keys that they were logged with."""
    if isinstance(value, Mapping):
        return dict(zip(logged, value.values(), strict=False))
    if declared := getattr(type(value), "__pydantic_fields__", None):
        return {each.serialization_alias or name: getattr(value, name) for name, each in declared.items()}
    names = [each.name for each in fields(value)] if is_dataclass(value) else logged
    return {name: getattr(value, name, None) for name in names}


def key_for(name: str, arguments: dict[str, Any], *hidden: Any) -> str:
    """Make a key that a person can read, and that a hash of all the values makes exact."""
    shown = ", ".join(f"{parameter}={value!r:.40}" for parameter, value in arguments.items())
    exact = sha256(_sorted_json([arguments, *hidden]).encode()).hexdigest()[:12]
    return f"{name}({shorten(redact(shown), 60)})@{exact}"


def read_as(kind: Any, value: Any) -> Any:
    """Turn JSON's types into a declared type, or raise `ValueError`."""
    if kind is Any or (type(value) is kind and kind in _SCALARS):
        return value
    return _adapter(kind).validate_json(json.dumps(value), by_name=True)


def check_readable(kind: Any, what: str) -> None:
    """Raise `UsageError` unless JSON can be read as this type."""
    if kind is not Any and not any(kind is each for each in _SCALARS):
        try:
            _adapter(kind)
        except ValueError:
            raise UsageError(
                f"{what} is {inspect.formatannotation(kind)}, which cannot be read back from the log. "
                "Use a type that pydantic reads from JSON, such as a list or a dataclass."
            ) from None


def return_type(function: Callable[..., Any]) -> Any:
    """Give the type that a function declares for its result, or `Any`."""
    inner = inspect.unwrap(function.func if isinstance(function, partial) else function)
    if inspect.isclass(inner):
        return inner
    inner = inner if inspect.isroutine(inner) else type(inner).__call__
    try:
        hint = getattr(inner, "__annotations__", {}).get("return", Any)
        holder = type("Holder", (), {"__annotations__": {"result": hint}})
        names = getattr(inner, "__globals__", {})
        return get_type_hints(holder, names, _enclosed(inner), include_extras=True)["result"]
    except NameError as error:
        raise UsageError(
            f"The return type of {inner.__name__} cannot be found: {error}. Define it at a module's top."
        ) from None


def _enclosed(function: Any) -> dict[str, Any]:
    """Give the classes that a function uses from those around it, since its hints may name them."""
    found = {}
    if cells := getattr(function, "__closure__", None):
        for name, cell in zip(function.__code__.co_freevars, cells, strict=True):
            with suppress(ValueError):  # It has no value yet.
                found[name] = cell.cell_contents
    return {name: each for name, each in found.items() if isinstance(each, type)}


def _adapter(kind: Any) -> Any:
    try:
        return _cached_adapter(kind)
    except TypeError:  # The type cannot be hashed.
        return _cached_adapter.__wrapped__(kind)


@lru_cache(maxsize=256)
def _cached_adapter(kind: Any) -> Any:
    from pydantic import PydanticUserError, TypeAdapter

    from stoic.tools.typed_dicts import Twins

    try:
        try:
            return TypeAdapter(kind)
        except PydanticUserError as error:
            if error.code != "typed-dict-version":
                raise
            return TypeAdapter(Twins().of(kind))
    except PydanticUserError as error:
        raise ValueError(f"pydantic cannot read {kind!r} from JSON") from error
