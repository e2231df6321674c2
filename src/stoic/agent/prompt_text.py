"""Builds a prompt from pieces of text and data."""

import re
from typing import Any

_OPENERS, _CLOSERS = "([{", ".,;:!?)]}"


def joined(before: str, piece: str) -> str:
    """With a space between them, unless a writer would leave it out."""
    if not (before and piece) or before[-1].isspace() or piece[0].isspace():
        return before + piece
    closes = piece[0] in _CLOSERS and not piece[1:2].isalnum()
    return before + piece if before[-1] in _OPENERS or closes else f"{before} {piece}"


def fenced(value: Any) -> str:
    """The fence is longer than any inside, so the value cannot close it and pass for instructions."""
    from pydantic_core import to_json

    text = (
        value
        if isinstance(value, str)
        else to_json(_in_order(value), indent=2, fallback=_described, bytes_mode="base64").decode()
    )
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall(r"`+", text))])
    return f"{fence}data\n{text.removesuffix(chr(10))}\n{fence}\n"


def _described(value: Any) -> Any:
    """A plain object's own text is only its address."""
    is_plain = str(value) == object.__repr__(value)
    fields = getattr(value, "__dict__", {}).items()
    return {name: each for name, each in fields if not name.startswith("_")} if is_plain else str(value)


def _in_order(value: Any) -> Any:
    """A set's order changes between processes, and a job's prompts must not."""
    match value:
        case set() | frozenset():
            return sorted(map(_in_order, value), key=repr)
        case dict():
            return {key: _in_order(each) for key, each in value.items()}
        case list() | tuple():
            return list(map(_in_order, value))
    return value
