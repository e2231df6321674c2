"""Gemini streams a call's arguments as values at JSON paths. This builds them, and writes them as JSON."""

import json
import re
from itertools import pairwise
from typing import Any

_STEP = r"""\.([^.\[]+)|\[(\d+)\]|\[(["'])((?:\\.|[^\\])*?)\3\]"""
_ESCAPE = r"""(?:\\u[0-9a-fA-F]{4})+|\\[bfnrt/\\"']"""

Path = list[str | int]


class StreamedArguments:
    """Fills one call's arguments. The texts that `take` and `close` give add up to them, in JSON."""

    def __init__(self, arguments: dict[str, Any]) -> None:
        self._arguments = arguments
        self._path: Path = []
        self._string: list[str] | None = None
        """These are the pieces of a string at that path, which has more to come."""

    def take(self, piece: dict[str, Any]) -> str:
        """Take a value, or a piece of a string."""
        steps = re.findall(_STEP, piece["jsonPath"])
        path: Path = [int(index) if index else name or _unescaped(key) for name, index, _, key in steps]
        value = piece.get("stringValue", piece.get("numberValue", piece.get("boolValue")))
        text = ""
        if self._string is None or path != self._path:
            text = self.end_string() + self._move_to(path)
            if not isinstance(value, str):
                self._put(value)
                return text + json.dumps(value)
            text, self._string = f'{text}"', []
        self._string.append(value or "")
        text += json.dumps(value or "", ensure_ascii=False)[1:-1]
        return text if piece.get("willContinue") else text + self.end_string()

    def end_string(self) -> str:
        """Put a string that is still open into the arguments."""
        if self._string is None:
            return ""
        self._put("".join(self._string))
        self._string = None
        return '"'

    def close(self) -> str:
        """End the arguments."""
        return self.end_string() + _closers(self._path)

    def _move_to(self, path: Path) -> str:
        old, self._path = self._path, path
        if not old:
            return _openers(path)
        shared, most = 0, min(len(old), len(path)) - 1
        while shared < most and old[shared] == path[shared]:
            shared += 1
        return f"{_closers(old[shared + 1 :])},{_key(path[shared])}{_openers(path[shared + 1 :])}"

    def _put(self, value: Any) -> None:
        holder: Any = self._arguments
        for step, following in pairwise(self._path):
            holder = _child(holder, step, [] if isinstance(following, int) else {})
        _child(holder, self._path[-1], None)
        holder[self._path[-1]] = value


def _unescaped(key: str) -> str:
    """Read a quoted key, which has JSON's escapes and one for a single quote (RFC 9535)."""
    return re.sub(_ESCAPE, lambda found: "'" if found[0] == "\\'" else json.loads(f'"{found[0]}"'), key)


def _child(holder: Any, step: str | int, default: Any) -> Any:
    """Give an object's field or a list's item, which is added if it is new."""
    if isinstance(step, str):
        return holder.setdefault(step, default)
    if step == len(holder):
        holder.append(default)
    return holder[step]


def _key(step: str | int) -> str:
    return "" if isinstance(step, int) else f"{json.dumps(step, ensure_ascii=False)}:"


def _openers(path: Path) -> str:
    return "".join("[" if isinstance(step, int) else "{" + _key(step) for step in path)


def _closers(path: Path) -> str:
    return "".join("]" if isinstance(step, int) else "}" for step in reversed(path))
