"""This module turns a tool's return value into text, files, or JSON that is true to it."""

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
from stoic.kernel.messages import Content, Document, File, as_content
from stoic.tools.tool import ToolError

_LARGEST = 20 * 2**20
"""A result may have this many characters, with each byte of a file counted as one."""
_MOST_ITEMS = 1_000_000
"""An iterator may never end, so no more of it than this is read."""
_AS_THEY_ARE = frozenset({str, int, bool, type(None)})
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")

_dumps = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class NoJson(Exception):
    """A value has no faithful form in JSON, or is too large."""


class _Unfit(Exception):
    def __init__(self, why: str) -> None:
        self.why = why
        self.path: list[str] = []


class _TooLarge(Exception):
    pass


class _Walk:
    """A walk through a value gives up as soon as its JSON is sure to be too large."""

    def __init__(self) -> None:
        self.holders: set[int] = set()
        """These are the ids of the values that it is inside."""
        self.size = 0

    def count(self, characters: int) -> None:
        self.size += characters
        _check_size(self.size)


def _check_size(size: int) -> None:
    if size > _LARGEST:
        raise _TooLarge


async def read_result(value: Any) -> Content:
    """Do as `as_result`, but read a generator off the event loop, since that runs the tool's code."""
    content: Content = (
        await call_off_loop(as_result, value) if isinstance(value, Iterator) else as_result(value)
    )
    return content


def as_result(value: Any) -> Content:
    """Return what the model is shown of a value, or raise `ToolError` if it is too large or has no JSON."""
    try:
        if isinstance(value, list | tuple):
            _check_size(2 * len(value))
        has_files = isinstance(value, list | tuple) and any(isinstance(part, File) for part in value)
        parts, walk = [], _Walk()
        for each in value if has_files else [value]:
            parts.append(part := each if isinstance(each, str | File) else _as_json(each))
            walk.count(len(part) if isinstance(part, str) else len(part.data) + len(part.url))
    except _TooLarge:
        raise _unshown(f"it is over the limit of {_LARGEST // 2**20} MB") from None
    return as_content(parts if has_files else parts[0])


def _unshown(why: str) -> ToolError:
    return ToolError(f"The tool ran, and what it did stands, but its result cannot be shown: {why}.")


def _as_json(value: Any) -> str:
    try:
        return as_json(value)
    except NoJson as error:
        raise _unshown(str(error)) from None


def as_json(value: Any, name: str = "result") -> str:
    """Return the value as JSON that is true to it, or raise `NoJson`, whose message calls it `name`."""
    try:
        text = _dumps(plain := _plain(value, _Walk()))
        if redact(text) != text:  # Redacting the values, and not their text, leaves valid JSON.
            text = _dumps(redact_all(plain))
    except _TooLarge:
        why = f"it is over the limit of {_LARGEST // 2**20} MB"
    except _Unfit as error:
        why = f"{shorten('.'.join([name, *reversed(error.path)]), 100)} {error.why}"
    except Exception as error:
        why = f"reading it raised {_ADDRESS.sub('', describe(error))}"
    else:
        return text.encode(errors="backslashreplace").decode()  # A lone surrogate becomes its JSON escape.
    raise NoJson(why)


def _plain(value: Any, walk: _Walk) -> Any:
    """Return the value in JSON's own types."""
    if type(value) in _AS_THEY_ARE:
        walk.count(len(value) + 2 if type(value) is str else 1)
        return value
    holders = walk.holders
    if isinstance(value, float) and not isinstance(value, Enum):
        if not isfinite(value):
            raise _Unfit(f"is {float(value)}, which JSON cannot hold")
        return value
    if id(value) in holders:
        raise _Unfit("contains itself")
    if len(holders) > DEEPEST:
        raise _Unfit(f"is nested over {DEEPEST} levels deep")
    holders.add(id(value))
    try:
        if (members := _members(value)) is not None:
            return _object(members, walk, has_keys=True)
        if (items := _items(value)) is not None:
            return list(_object(enumerate(items), walk, has_keys=False).values())
        return _plain(_simpler(value), walk)
    finally:
        holders.remove(id(value))


def _object(members: Iterable[tuple[Any, Any]], walk: _Walk, *, has_keys: bool) -> dict[str, Any]:
    plain = {}
    for key, item in members:
        name = _name(key)
        walk.count(len(name) + 4 if has_keys else 1)
        if name in plain:
            raise _Unfit(f"has two keys that are both {shorten(name, 50)!r} in JSON")
        try:
            plain[name] = _plain(item, walk)
        except _Unfit as error:
            error.path.append(name)
            raise
    return plain


def _name(key: Any) -> str:
    if type(key) in (str, int) or key is None:
        return str(key)
    if isinstance(key, tuple):
        return ",".join(map(_name, key))
    try:
        plain = _plain(key, _Walk())
    except _Unfit as error:
        raise _Unfit(f"has a key that {error.why}") from None
    return plain if isinstance(plain, str) else json.dumps(plain)


def _members(value: Any) -> Iterable[tuple[Any, Any]] | None:
    """Return the value's keys and values, if it is a mapping or a record."""
    kind = type(value)
    if isinstance(value, Mapping):
        return value.items()
    if kind is list or isinstance(value, File | Enum) or hasattr(kind, "__pydantic_serializer__"):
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
        _check_size(2 * len(value))
        return value
    if isinstance(value, Iterator | Sequence) and not isinstance(
        value, str | bytes | bytearray | memoryview | UserString
    ):
        items, size = [], 0
        for item in islice(value, _MOST_ITEMS + 1):
            items.append(item)
            _check_size(size := size + (len(item) if isinstance(item, str | bytes) else 0))
        if len(items) > _MOST_ITEMS:
            raise _Unfit(f"yields over {_MOST_ITEMS:,} items")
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
            raise _Unfit("is bytes that are not UTF-8 text") from None
    if isinstance(value, File):
        kind_of_file = "a Document" if isinstance(value, Document) else f"an {kind.__name__}"
        raise _Unfit(f"is {kind_of_file}, which can be returned only alone or in a list")
    if inspect.isawaitable(value) or isinstance(value, AsyncIterable):
        if inspect.iscoroutine(value) and inspect.getcoroutinestate(value) == inspect.CORO_CREATED:
            value.close()
        raise _Unfit(f"is of type {kind.__name__}, and the tool did not await it")
    if hasattr(kind, "__pydantic_serializer__"):
        _check_model(value)
    elif hasattr(kind, "__array__") and hasattr(kind, "to_dict"):  # Pandas, whose labels a list would lose.
        if any(not getattr(axis, "is_unique", True) for axis in getattr(value, "axes", ())):
            raise _Unfit("has labels that repeat")
        return value.to_dict()
    elif hasattr(kind, "tolist"):  # NumPy and its like, which would give fine times as bare numbers.
        if isinstance(size := getattr(value, "size", None), int):
            _check_size(2 * size)
        is_time = getattr(getattr(value, "dtype", None), "kind", None) in ("m", "M")
        return (value.astype(str) if is_time else value).tolist()
    from pydantic_core import to_jsonable_python

    refusals: list[_Unfit] = []

    def convert(unknown: Any) -> Any:
        try:
            return _text(value) if unknown is value else _plain(unknown, _Walk())
        except _Unfit as error:  # Pydantic would wrap it in an error of its own.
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
    _plain(outline(fields), _Walk())


def _text(value: Any) -> str:
    """Return an object's own words for itself. By custom, a repr in angle brackets only names it."""
    text = str(value)
    if _ADDRESS.search(text) or (text.startswith("<") and text == repr(value)):
        raise _Unfit(f"is of type {type(value).__name__}, which has no form in JSON")
    return text
