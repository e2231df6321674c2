"""How a rule's glob reads an argument: as a shell line, a path, or plain text.

An argument is cut into pieces. Allowing needs every piece to match for certain. Denying and asking need
only one piece that could match.
"""

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase, translate
from functools import cached_property
from glob import escape
from pathlib import Path
from typing import Any

from msgspec import json

from stoic.governance.shell_lines import Command, Unreadable, commands_in

_PATH_PARAMETERS = ("path", "paths", "file_path")
_ASSIGNMENT = re.compile(r"\w+\+?=")
_ARRAY_ITEM = re.compile(r"\w+\[")
# Programs that run their arguments as a command, and those that run them as a line.
_WRAPPER = re.compile(
    r"sudo|doas|env|xargs|nohup|nice|ionice|time|timeout|command|builtin|exec|find|setsid|stdbuf|busybox"
    r"|chroot|watch"
)
_SHELL = re.compile(r"(ba|da|z|k|fi|a)?sh|eval|su|watch|trap|source|\.")
_MOST_WRAPPED_WORDS = 200


class Glob:
    def __init__(self, text: str) -> None:
        self.text = text
        self.literal = re.split(r"[*?\[]", text, maxsplit=1)[0]
        self.matches = re.compile(translate(text)).match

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
            pattern = os.path.join(escape(os.path.realpath(_absolute(folder, root))), rest).rstrip("/") or "/"
        # `*` crosses folders, so `**/` adds only the case of no folder. `docs/*` covers `docs` too.
        patterns = {pattern, pattern.replace("**/", ""), re.sub(r"/\*+$", "", pattern)}
        return any(fnmatchcase(path, each) for each in patterns)


@dataclass(slots=True)
class Text:
    text: str

    def is_surely(self, glob: Glob) -> bool:
        return bool(glob.matches(self.text))

    could_be = is_surely


@dataclass(slots=True)
class FilePath:
    written: str
    root: Path | None

    def is_surely(self, glob: Glob) -> bool:
        return glob.fits_path(os.path.realpath(_absolute(self.written, self.root)), self.root)

    def could_be(self, glob: Glob) -> bool:
        # The name of a link counts as well as where it leads.
        return self.is_surely(glob) or glob.fits_path(
            os.path.normpath(_absolute(self.written, self.root)), self.root
        )


class ShellCommand:
    def __init__(self, words: Command, line: str) -> None:
        self._words, self._line = words, line

    def is_surely(self, glob: Glob) -> bool:
        name = self._words[0]
        is_plain_name = name.known is None and name.text.split() == [name.text]
        fits = is_plain_name and glob.for_commands.match(_joined(self._words))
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
        return set(_readings(self._words, 0))


@dataclass(slots=True)
class Unknown:
    """A shell line that could be anything."""

    why: str

    def is_surely(self, glob: Glob) -> bool:
        return glob.text == "*"

    def could_be(self, glob: Glob) -> bool:
        return True


Piece = Text | FilePath | ShellCommand | Unknown


def pieces_of(parameter: str, value: Any, root: Path | None) -> list[Piece]:
    texts = [
        each if isinstance(each, str) else json.encode(each).decode()
        for each in (value if isinstance(value, list) else [value])
    ]
    if parameter in _PATH_PARAMETERS:
        return [FilePath(text, root) for text in texts]
    if parameter != "command":
        return [Text(text) for text in texts]
    line = shlex.join(texts) if isinstance(value, list) else texts[0]
    try:
        return [ShellCommand(words, line.strip()) for words in commands_in(line)]
    except Unreadable as error:
        return [Unknown(str(error))]


def _absolute(path: str, root: Path | None) -> str:
    return os.path.join(root or os.getcwd(), os.path.expanduser(path))


def _joined(words: Command) -> str:
    return " ".join(word.text for word in words)


def _readings(words: Command, depth: int) -> Iterator[tuple[str, bool]]:
    """What a command might run: each as its known text, and whether that is all of it."""
    while len(words) > 1 and _ASSIGNMENT.match(words[0].text):
        words = words[1:]
    wraps = bool(_WRAPPER.fullmatch(os.path.basename(words[0].text)))
    if depth > 3 or _ARRAY_ITEM.match(words[0].text) or (wraps and len(words) > _MOST_WRAPPED_WORDS):
        yield "", False
        return
    gains_arguments = False
    for start in range(len(words) if wraps else 1):
        command = words[start:]
        text, is_whole = _known_start(command)
        program = os.path.basename(command[0].text)
        gains_arguments |= program == "xargs"
        is_whole &= not gains_arguments
        yield text, is_whole
        if "/" in command[0].text:
            yield (
                (program + text[len(command[0].text) :], is_whole)
                if command[0].known is None
                else ("", False)
            )
        if _SHELL.fullmatch(program):
            yield from _readings_of_script(command[1:], depth)


def _known_start(words: Command) -> tuple[str, bool]:
    for index, word in enumerate(words):
        if word.known is not None:
            return " ".join([*(each.text for each in words[:index]), word.text[: word.known]]), False
    return _joined(words), True


def _readings_of_script(arguments: Command, depth: int) -> Iterator[tuple[str, bool]]:
    script = [word for word in arguments if not word.text.startswith("-")]
    try:
        reads_a_pipe = not script or any(
            re.fullmatch(r"-[a-z]*s[a-z]*|/dev/.*|/proc/.*", w.text) for w in arguments
        )
        if _joined(arguments) in ("--version", "--help"):
            return
        if reads_a_pipe or any(word.known is not None for word in script):
            raise Unreadable
        for line in {_joined(arguments), *(word.text for word in script)}:
            for words in commands_in(line):
                yield from _readings(words, depth + 1)
    except Unreadable:
        yield "", False
