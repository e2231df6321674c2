"""How an argument is matched against a glob.

An argument is read as a shell line, a path, a number or plain text, and cut into pieces. To allow a call,
every piece must match for certain (`is_surely`). To deny it or ask, one that `could_be` a match is enough.
"""

import os
import re
import shlex
from collections.abc import Collection
from decimal import Decimal
from fnmatch import fnmatchcase, translate
from functools import cached_property
from glob import escape
from pathlib import Path
from typing import Any

from msgspec import Struct, json

from stoic.governance.shell import Command, Unreadable, commands_in, joined, readings_of

PATH_PARAMETERS = ("path", "paths", "file_path")
CONSTANTS = {"true": "true", "false": "false", "null": "null", "none": "null"}
"""These are the words of Python and JSON, in lower case, each with its JSON."""
_MOST_STARTS = 20
_NUMBER = re.compile(r"[+-]?(\d+(_\d+)*(\.\d*)?|\.\d+)([eE][+-]?\d{1,4})?", re.ASCII)


class Glob:
    """A glob is a pattern for one argument, in which `*` stands for any text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.literal = re.split(r"[*?\[]", text, maxsplit=1)[0]
        self.matches = re.compile(translate(text)).match
        self.number = number_in(text)

    @cached_property
    def unquoted(self) -> "Glob":
        """Commands are matched without their quotes."""
        return Glob(" ".join(re.sub(r"['\"]", "", self.text).split()))

    @cached_property
    def for_commands(self) -> re.Pattern[str]:
        text = self.unquoted.text  # `git *` covers a bare `git` too.
        return re.compile(f"{translate(text)}|{translate(text.removesuffix(' *'))}")

    def fits_path(self, path: str, root: Path | None) -> bool:
        folder = os.path.dirname(self.literal) if self.literal != self.text else self.text
        rest = self.text.removeprefix(folder).lstrip("/")
        if self.text.startswith("*"):
            pattern = self.text
        else:
            pattern = os.path.join(escape(os.path.realpath(absolute(folder, root))), rest).rstrip("/") or "/"
        # `*` crosses folders, so `**/` adds only the case of no folder. `docs/*` covers `docs` too.
        patterns = {pattern, pattern.replace("**/", ""), re.sub(r"/\*+$", "", pattern)}
        return any(fnmatchcase(path, each) for each in patterns)


class Text(Struct):
    text: str

    def is_surely(self, glob: Glob) -> bool:
        return bool(glob.matches(self.text))

    could_be = is_surely


class Scalar(Struct):
    """A number, a boolean or null matches however it is spelt: 5000 is 5000.0, and True is true."""

    text: str
    number: Decimal | None

    def is_surely(self, glob: Glob) -> bool:
        if glob.matches(self.text):
            return True
        if self.number is None:
            return CONSTANTS.get(glob.text.lower()) == self.text
        return self.number == glob.number or bool(glob.matches(self.text.removesuffix(".0")))

    could_be = is_surely


class FilePath(Struct):
    written: str
    root: Path | None

    def is_surely(self, glob: Glob) -> bool:
        return glob.fits_path(os.path.realpath(absolute(self.written, self.root)), self.root)

    def could_be(self, glob: Glob) -> bool:
        # The name of a link counts as well as where it leads.
        return self.is_surely(glob) or glob.fits_path(
            os.path.normpath(absolute(self.written, self.root)), self.root
        )


class ShellCommand:
    def __init__(self, words: Command, line: str) -> None:
        self._words, self._line = words, line

    def is_surely(self, glob: Glob) -> bool:
        name = self._words[0]
        is_plain_name = name.known is None and name.text.split() == [name.text]
        fits = is_plain_name and glob.for_commands.match(joined(self._words))
        return bool(fits) or glob.text == "*" or (glob.text == self._line == glob.literal)

    def could_be(self, glob: Glob) -> bool:
        if glob.matches(self._line) or self.is_surely(glob):
            return True
        literal = glob.unquoted.literal
        return any(
            glob.for_commands.match(text)
            if is_whole
            else literal.startswith(text) or text.startswith(literal.rstrip())
            for text, is_whole in self._readings
        )

    @cached_property
    def _readings(self) -> set[tuple[str, bool]]:
        return set(readings_of(self._words))


class Unknown(Struct):
    """This shell line cannot be read, so it could be anything."""

    why: str
    line: str = ""

    def looks_like(self, glob: Glob) -> bool:
        """Say whether the line, or a stretch of it that might be a command, matches as plain text."""
        for stretch in set(re.split(r"[;&|()`\n]", re.sub(r"['\"\\]", "", self.line))):
            words = stretch.split()
            for start, word in enumerate(words[:_MOST_STARTS]):
                rest = words[start + 1 :]
                if any(
                    glob.for_commands.match(" ".join([name, *rest]))
                    for name in {word, os.path.basename(word)}
                ):
                    return True
        return bool(glob.matches(self.line.strip()))

    def is_surely(self, glob: Glob) -> bool:
        return glob.text == "*"

    def could_be(self, glob: Glob) -> bool:
        return True


Piece = Text | Scalar | FilePath | ShellCommand | Unknown


def number_in(text: str) -> Decimal | None:
    """Read a number as Python or JSON writes it."""
    return Decimal(text) if _NUMBER.fullmatch(text) else None


def number_of(value: Any, kinds: Collection[str]) -> Decimal | None:
    """Give an argument's number, if it is one. A `Decimal` is text, so its JSON types, `kinds`, count."""
    if isinstance(value, str):
        return number_in(value) if "number" in kinds else None
    if type(value) not in (int, float) or value != value:
        return None
    return Decimal(value if isinstance(value, int) else repr(value))


def items_of(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def pieces_of(parameter: str, value: Any, root: Path | None, kinds: Collection[str]) -> list[Piece]:
    """Cut an argument into the pieces that a glob is matched against."""
    items = items_of(value)
    texts = [each if isinstance(each, str) else json.encode(each).decode() for each in items]
    if parameter in PATH_PARAMETERS:
        return [FilePath(text, root) for text in texts]
    if parameter != "command":
        numbers = [number_of(item, kinds) for item in items]
        return [
            Text(text) if isinstance(item, str) and number is None else Scalar(text, number)
            for item, text, number in zip(items, texts, numbers, strict=True)
        ]
    line = shlex.join(texts) if isinstance(value, list) else texts[0]
    try:
        return [ShellCommand(words, line.strip()) for words in commands_in(line)]
    except Unreadable as error:
        return [Unknown(str(error), line)]


def absolute(path: str, root: Path | None) -> str:
    return os.path.join(root or os.getcwd(), os.path.expanduser(path))
