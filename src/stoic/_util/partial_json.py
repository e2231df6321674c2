"""Reads JSON as it arrives, and gives the value so far at any point.

Each character is read once. A snapshot copies only the arrays and objects that are still open, and shares
the closed ones, which never change again.
"""

import json
import re
from collections.abc import Callable
from math import isfinite
from typing import Any, Literal

_SPACE = re.compile(r"[ \t\r\n]*")
_WORD = re.compile(r"[\w.+-]*")
_STRING_BODY = re.compile(r'(?:[^"\\]++|\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])*+')
_START_OF_AN_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{0,3})?")
_decode = json.JSONDecoder(strict=False).decode  # Models leave line breaks in strings.

_Expected = Literal["value", "key", "colon", "comma", "nothing"]


class PartialJson:
    """This parser takes JSON in pieces of any size.

        parser = PartialJson()
        parser.feed('{"days": [1, 2], "city": "Os')
        parser.snapshot()       # {"days": [1, 2], "city": "Os"}

    A string shows as it grows. A number or a word shows once it is whole, since 1 may become 100, and a key
    once its value shows. At the first thing that is not JSON it stops, and keeps what it had.
    """

    def __init__(self, deepest: int = 200, clean: Callable[[Any], Any] = lambda value: value) -> None:
        """Each whole key, string and number passes through `clean`."""
        self._deepest, self._clean = deepest, clean
        self._open: list[Any] = [[]]
        """The open arrays and objects, outermost first, inside a list that takes the root."""
        self._keys: list[str] = [""]
        """Each open object's next value goes under its key here."""
        self._expected: _Expected = "value"
        self._string: list[str] | None = None
        self._is_value = False
        """If so, the open string is no key."""
        self._word: list[str] = []
        self._unread = ""

    def feed(self, text: str) -> None:
        """Read the next piece."""
        text, self._unread, at = self._unread + text, "", 0
        try:
            while at < len(text) and self._expected != "nothing":
                if self._string is not None:
                    at = self._read_string(self._string, text, at)
                elif self._word:
                    at = self._read_word(text, at)
                elif (at := _end_of(_SPACE, text, at)) < len(text):
                    at = self._read_mark(text, at)
        except ValueError:
            self._expected = "nothing"

    def snapshot(self, trim: Callable[[str], str] = str) -> Any:
        """Give the value so far, or None. A string that is still open passes through `trim`."""
        inner: list[Any] = []
        if self._string is not None and self._is_value:
            self._string[:] = ["".join(self._string)]
            inner = [trim(whole_characters(self._string[0])[0])]
        for holder, key in zip(reversed(self._open), reversed(self._keys), strict=True):
            if isinstance(holder, list):
                inner = [holder + inner]
            else:
                inner = [holder | {key: inner[0]} if inner else holder.copy()]
        return inner[0][0] if inner[0] else None

    def _read_mark(self, text: str, at: int) -> int:
        mark, holder, is_nested = text[at], self._open[-1], len(self._open) > 1
        in_object = isinstance(holder, dict)
        match self._expected, mark:
            case "value" | "key", '"':
                self._string, self._is_value = [], self._expected == "value"
            case "value", "{" | "[" if len(self._open) <= self._deepest:
                self._open.append({} if mark == "{" else [])
                self._keys.append("")
                self._expected = "key" if mark == "{" else "value"
            case "colon", ":":
                self._expected = "value"
            case "comma", ",":
                self._expected = "key" if in_object else "value"
            case "comma" | "key", "}" if in_object:
                self._close()
            case "comma" | "value", "]" if is_nested and not in_object:
                self._close()
            case "value", _ if mark in "-0123456789tfn":
                self._word.append(mark)
            case _:
                raise ValueError(mark)
        return at + 1

    def _read_string(self, pieces: list[str], text: str, at: int) -> int:
        end = _end_of(_STRING_BODY, text, at)
        body = text[at:end]
        pieces.append(_decode(f'"{body}"') if "\\" in body else body)
        if end == len(text):
            return end
        if text[end] != '"':
            if not _START_OF_AN_ESCAPE.fullmatch(text, end):
                raise ValueError("a bad escape")
            self._unread = text[end:]
            return len(text)
        string, half = whole_characters("".join(pieces))
        string, self._string = self._clean(string + "\ufffd" * len(half)), None
        if self._is_value:
            self._add(string)
        else:
            self._keys[-1], self._expected = string, "colon"
        return end + 1

    def _read_word(self, text: str, at: int) -> int:
        end = _end_of(_WORD, text, at)
        self._word.append(text[at:end])
        if end < len(text):
            value, self._word = _decode("".join(self._word)), []
            if isinstance(value, float) and not isfinite(value):
                raise ValueError(value)
            self._add(self._clean(value))
        return end

    def _close(self) -> None:
        self._keys.pop()
        self._add(self._open.pop())

    def _add(self, value: Any) -> None:
        if isinstance(holder := self._open[-1], list):
            holder.append(value)
        else:
            holder[self._keys[-1]] = value
        self._expected = "comma" if len(self._open) > 1 else "nothing"


def whole_characters(text: str) -> tuple[str, str]:
    """Join the halves of surrogate pairs. Give apart a last half, whose other may yet come."""
    if text.isascii():
        return text, ""
    half = text[-1] if "\ud800" <= text[-1] <= "\udbff" else ""
    return text.removesuffix(half).encode("utf-16", "surrogatepass").decode("utf-16", "replace"), half


def _end_of(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at
