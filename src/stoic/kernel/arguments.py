"""Reads a call's arguments from the text that a model wrote.

Sloppy text with one clear meaning is taken: a code fence, a second encoding, Python's quotes and words, bare
keys, comments, a comma or a brace too many. Text that might have been cut off, or that could mean two things,
is not.
"""

import json
import re
from contextlib import suppress
from itertools import groupby
from math import isfinite
from typing import Any

import msgspec

_TOKEN = r"""(?sx)
      (?P<double>   " (?: [^"\\] | \\. )*+ " )
    | (?P<single>   ' (?: [^'\\] | \\. )*+ ' )
    | (?P<division> \d [ ]*+ // [ ]*+ [-\d(] )                         # Python's, so not a comment
    | (?P<comment>  // [^\n]*+ | /\* .*? \*/ )
    | (?P<comma>    , (?= \s*+ (?: // [^\n]*+ \s*+ )*+ [}\]] ) )      # after the last item
    | (?P<key>      (?<! [\w.] ) [A-Za-z_] \w*+ (?= \s*+ : ) )
    | (?P<word>     \b (?: True | False | None ) \b )
    | (?P<unclosed> ["'] | /\* )
"""
_END_OF_CALL = r"(</tool_call>|<\|\w{1,30}\|>)$"  # A model's own marker, which its server has left in.
_WORDS = {"True": "true", "False": "false", "None": "null"}


def read_arguments(text: str) -> dict[str, Any]:
    """Give the one object that the text means, or raise `ValueError` with the reason."""
    objects = read_objects(text)
    if len(objects) > 1:
        raise ValueError("it holds several objects. Make one call for each")
    return objects[0]


def read_objects(text: str) -> list[dict[str, Any]]:
    """Give the objects that stand in a row, less any placeholder `{}` and any echo of the one before."""
    try:
        objects = [_as_object(value) for value in _sloppy_values(text)]
        # As text, in which 1, 1.0 and true differ.
        distinct = groupby(filter(None, objects), msgspec.json.encode)
        return [next(same) for _, same in distinct] or [{}]
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except UnicodeEncodeError:
        raise ValueError("it holds half of a surrogate pair") from None


def fault_in(text: str) -> str:
    """Say, as a sentence to follow the text, why it cannot be read."""
    try:
        read_arguments(text)
    except ValueError as error:
        return f"\nThe fault: {error}."
    return ""


def _sloppy_values(text: str) -> list[Any]:
    try:
        return _values(text)
    except json.JSONDecodeError as error:
        with suppress(json.JSONDecodeError):
            return _values(_as_json(text))
        near = text[max(0, error.pos - 20) : error.pos + 20]
        raise ValueError(f"{error.msg.removesuffix(' at')}, near {near!a}") from None


def _values(text: str) -> list[Any]:
    values: list[Any] = []
    at, end = len(text) - len(text.lstrip()), len(text.rstrip("}] \t\r\n"))
    while not values or at < end:
        value, at = _decoder.raw_decode(text, at)
        values.append(value)
        while text[at : at + 1].isspace():
            at += 1
    return values


def _as_object(value: Any) -> dict[str, Any]:
    match value:
        case dict():
            return value
        case None | "" | []:
            return {}
        case [dict() as only]:
            return only
        case str() if value.lstrip().startswith(("{", '"', "`")):
            return read_arguments(value)
    raise ValueError("it must be an object, with each parameter's name as a key")


def _as_json(text: str) -> str:
    text = re.sub(_END_OF_CALL, "", text.strip()).rstrip()
    if text.startswith("`") and text.endswith("`"):
        text = re.sub(r"^[A-Za-z]*", "", text.strip("`"))
    return re.sub(_TOKEN, _translated, text)


def _translated(token: re.Match[str]) -> str:
    match token.lastgroup:
        case "double" | "single":
            quotes = {"\\'": "'", '"': '\\"'}
            inside = re.sub(r'(?s)\\.|"', lambda part: quotes.get(part[0], part[0]), token[0][1:-1])
            return f'"{inside}"'
        case "key":
            return f'"{token[0]}"'
        case "word":
            return _WORDS[token[0]]
        case "unclosed" | "division":
            raise json.JSONDecodeError("Unreadable", token.string, token.start())
    return " "


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value = dict(pairs)
    if len(value) < len(pairs):
        for key, each in pairs:
            if repr(value[key]) != repr(each):
                raise ValueError(f"it gives {key!a} two different values")
    return value


def _finite(text: str) -> float:
    if not isfinite(number := float(text)):
        raise ValueError(f"{text[:30]} is not a number that JSON can hold")
    return number


_decoder = json.JSONDecoder(
    strict=False, object_pairs_hook=_without_conflicts, parse_float=_finite, parse_constant=_finite
)


DEEPEST = 200
"""A stored value has at most this many levels, so that code which recurses can still walk it."""


def is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(DEEPEST + 1):
        holders = [each for each in level if isinstance(each, (dict, list))]
        if not holders:
            return False
        level = [item for each in holders for item in (each.values() if isinstance(each, dict) else each)]
    return True
