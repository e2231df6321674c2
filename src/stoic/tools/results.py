"""This module turns a tool's return value into text, pictures, or JSON that is true to it."""

import dataclasses
import inspect
import json
import re
from collections import UserString
from collections.abc import AsyncIterable, Collection, Iterable, Iterator, Mapping, Sequence, Set, ValuesView
from enum import Enum
from itertools import islice
from math import isfinite
from types import SimpleNamespace
from typing import Any

from stoic._util.aio import call_off_loop
from stoic._util.secrets import redact, redact_all
from stoic._util.wording import describe, shorten
from stoic.kernel.arguments import DEEPEST
from stoic.kernel.messages import Content, Image, as_content
from stoic.tools.tool import ToolError

_MOST_ITEMS = 1_000_000
"""An iterator may never end, so no more of it than this is read."""
_AS_THEY_ARE = frozenset({str, int, bool, type(None)})
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


class _NoJson(Exception):
    def __init__(self, why: str) -> None:
        self.why = why
        self.path: list[str] = []


async def read_result(value: Any) -> Content:
    """Do as `as_result`, but read a generator off the event loop, since that runs the tool's code."""
    content: Content = (
        await call_off_loop(as_result, value) if isinstance(value, Iterator) else as_result(value)
    )
    return content


def as_result(value: Any) -> Content:
    """Return what the model is shown of a value, or raise `ToolError` if it has no faithful JSON."""
    if isinstance(value, str | Image):
        return as_content(value)
    if isinstance(value, list | tuple) and any(isinstance(part, Image) for part in value):
        return as_content([part if isinstance(part, Image) else as_result(part) for part in value])
    try:
        text = _dumps(plain := _plain(value, set()))
        if redact(text) != text:  # Redacting the values, and not their text, leaves valid JSON.
            text = _dumps(redact_all(plain))
    except _NoJson as error:
        why = f"{shorten('.'.join(['result', *reversed(error.path)]), 100)} {error.why}"
    except Exception as error:
        why = f"reading it raised {_ADDRESS.sub('', describe(error))}"
    else:
        return text.encode(errors="backslashreplace").decode()  # A lone surrogate becomes its JSON escape.
    raise ToolError(f"The tool ran, and what it did stands, but its result cannot be shown: {why}.")


def _dumps(plain: Any) -> str:
    return json.dumps(plain, ensure_ascii=False, separators=(",", ":"))


def _plain(value: Any, holders: set[int]) -> Any:
    """Return the value in JSON's own types. `holders` has the ids of the values that it is inside."""
    if type(value) in _AS_THEY_ARE:
        return value
    if isinstance(value, float) and not isinstance(value, Enum):
        if not isfinite(value):
            raise _NoJson(f"is {float(value)}, which JSON cannot hold")
        return value
    if id(value) in holders:
        raise _NoJson("contains itself")
    if len(holders) > DEEPEST:
        raise _NoJson(f"is nested over {DEEPEST} levels deep")
    holders.add(id(value))
    try:
        if (members := _members(value)) is not None:
            return _object(members, holders)
        if (items := _items(value)) is not None:
            return list(_object(enumerate(items), holders).values())
        return _plain(_simpler(value), holders)
    finally:
        holders.remove(id(value))


def _object(members: Iterable[tuple[Any, Any]], holders: set[int]) -> dict[str, Any]:
    plain = {}
    for key, item in members:
        name = _name(key)
        if name in plain:
            raise _NoJson(f"has two keys that are both {shorten(name, 50)!r} in JSON")
        try:
            plain[name] = _plain(item, holders)
        except _NoJson as error:
            error.path.append(name)
            raise
    return plain


def _name(key: Any) -> str:
    if type(key) in (str, int) or key is None:
        return str(key)
    if isinstance(key, tuple):
        return ",".join(map(_name, key))
    try:
        plain = _plain(key, set())
    except _NoJson as error:
        raise _NoJson(f"has a key that {error.why}") from None
    return plain if isinstance(plain, str) else json.dumps(plain)


def _members(value: Any) -> Iterable[tuple[Any, Any]] | None:
    """Return the value's keys and values, if it is a mapping or a record."""
    kind = type(value)
    if isinstance(value, Mapping):
        return value.items()
    if kind is list or isinstance(value, Image | Enum) or hasattr(kind, "__pydantic_serializer__"):
        return None
    if isinstance(value, SimpleNamespace):
        return vars(value).items()
    if isinstance(value, Sequence) and hasattr(kind, "keys"):  # A database's row, whose names may repeat.
        return zip(value.keys(), value, strict=True)  # type: ignore[attr-defined]
    if dataclasses.is_dataclass(kind):
        names = [each.name for each in dataclasses.fields(kind)]
    elif hasattr(kind, "__attrs_attrs__"):
        names = [each.name for each in kind.__attrs_attrs__ if each.repr]
    elif hasattr(kind, "__struct_fields__"):
        names = kind.__struct_fields__
    else:
        return None
    return [(name, getattr(value, name)) for name in names]


def _items(value: Any) -> Collection[Any] | None:
    if isinstance(value, list | tuple | Set | ValuesView) and not isinstance(value, Enum):
        return value
    if isinstance(value, Iterator | Sequence) and not isinstance(
        value, str | bytes | bytearray | memoryview | UserString
    ):
        items = list(islice(value, _MOST_ITEMS + 1))
        if len(items) > _MOST_ITEMS:
            raise _NoJson(f"yields over {_MOST_ITEMS:,} items")
        return items
    return None


def _simpler(value: Any) -> Any:
    """Return another value that says the same, and is nearer to JSON."""
    kind = type(value)
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, bytes | bytearray | memoryview):
        try:
            return bytes(value).decode()
        except UnicodeDecodeError:
            raise _NoJson("is bytes that are not UTF-8 text") from None
    if isinstance(value, Image):
        raise _NoJson("is an Image, which can be returned only alone or in a list")
    if inspect.isawaitable(value) or isinstance(value, AsyncIterable):
        if inspect.iscoroutine(value) and inspect.getcoroutinestate(value) == inspect.CORO_CREATED:
            value.close()
        raise _NoJson(f"is of type {kind.__name__}, and the tool did not await it")
    if hasattr(kind, "__pydantic_serializer__"):
        _check_model(value)
    elif hasattr(kind, "__array__") and hasattr(kind, "to_dict"):  # Pandas, whose labels a list would lose.
        if any(not getattr(axis, "is_unique", True) for axis in getattr(value, "axes", ())):
            raise _NoJson("has labels that repeat")
        return value.to_dict()
    elif hasattr(kind, "tolist"):  # NumPy and its like, which would give fine times as bare numbers.
        is_time = getattr(getattr(value, "dtype", None), "kind", None) in ("m", "M")
        return (value.astype(str) if is_time else value).tolist()
    from pydantic_core import to_jsonable_python

    refusals: list[_NoJson] = []

    def convert(unknown: Any) -> Any:
        try:
            return _text(value) if unknown is value else _plain(unknown, set())
        except _NoJson as error:  # Pydantic would wrap it in an error of its own.
            refusals.append(error)
            return None

    simpler = to_jsonable_python(value, fallback=convert)
    if refusals:
        raise refusals[0]
    return simpler


def _check_model(model: Any) -> None:
    """Pydantic writes NaN as null, and merges keys that are the same in JSON, without a word."""
    has_own_nan = "ser_json_inf_nan" in getattr(model, "model_config", ())

    def outline(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: outline(each) for key, each in value.items()}
        if isinstance(value, list | tuple | set | frozenset):
            return [outline(each) for each in value]
        return value if isinstance(value, float) and not has_own_nan else None

    try:
        fields = model.__pydantic_serializer__.to_python(model, warnings=False)
    except TypeError:  # A set of models has a form in JSON, but none as Python's plain values.
        return
    _plain(outline(fields), set())


def _text(value: Any) -> str:
    """Return an object's own words for itself. By custom, a repr in angle brackets only names it."""
    text = str(value)
    if _ADDRESS.search(text) or (text.startswith("<") and text == repr(value)):
        raise _NoJson(f"is of type {type(value).__name__}, which has no form in JSON")
    return text
