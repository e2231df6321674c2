"""Allow, ask and deny rules, which are written `name`, `name(glob)` or `name(parameter=glob)`.

A glob reads its argument as a shell line, a path or plain text, and cuts it into pieces. To allow a call,
every piece must match for certain (`is_surely`). To deny it or ask, one that `could_be` a match is enough.
"""

import os
import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase, translate
from functools import cached_property
from glob import escape
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import json

from stoic._util.wording import unknown
from stoic.governance.shell import Command, Unreadable, commands_in, joined, readings_of
from stoic.kernel.errors import UsageError
from stoic.kernel.events import Stage, Verdict
from stoic.kernel.stream import ToolCall

STRICTNESS: dict[Verdict, int] = {"allow": 0, "ask": 1, "deny": 2}
_PATH_PARAMETERS = ("path", "paths", "file_path")
NAME_GLOB = r"[\w*?\[\]!.-]+"
_RULE = re.compile(rf"({NAME_GLOB})\s*(?:\(\s*(?:([A-Za-z_][\w-]*)\s*=\s*)?(.*?)\s*\))?", re.DOTALL)
_NOT_TEXT = re.compile(r"[\0\ud800-\udfff]")
_UNSET = object()


@dataclass(slots=True)
class Subject:
    """The gate judges this: a call, with what is known of its tool."""

    call: ToolCall
    values: dict[str, Any]
    """These are its arguments as the tool will get them: converted, and with their defaults."""
    parameters: dict[str, Any]
    """This has the schema of each argument."""
    needs: tuple[tuple[str, str], ...] | None = None
    root: Path | None = None
    is_harmless: bool = False
    alias: str = ""
    """A rule on this, a server's own name for the tool, can deny the call but not allow it."""
    is_foreign: bool = False
    """Another agent's own tool is foreign, and nothing but a rule or a person can allow it."""


class Ruling(NamedTuple):
    """A stage of the gate gives this verdict on a call."""

    verdict: Verdict
    reason: str
    stage: Stage = "permission"


def strictest(*rulings: Ruling | None) -> Ruling | None:
    return max(filter(None, rulings), key=lambda ruling: STRICTNESS[ruling.verdict], default=None)


class Glob:
    """A glob is the part of a rule between its brackets."""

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


@dataclass(slots=True)
class Unknown:
    """This shell line cannot be read, so it could be anything."""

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


@dataclass(frozen=True)
class Rule:
    """A rule gives its verdict on the calls of some tools, or on those whose argument matches a glob."""

    written: str
    verdict: Verdict
    tool: str
    parameter: str | None
    glob: Glob | None

    @classmethod
    def parse(cls, written: str, verdict: Verdict) -> "Rule":
        found = _RULE.fullmatch(written.strip()) if isinstance(written, str) else None
        if not found or found[3] == "" or _NOT_TEXT.search(written):
            raise UsageError(
                f'{written!r} is not a rule. Write "name", "name(glob)" or "name(parameter=glob)", '
                'as in "shell(git *)".'
            )
        return cls(written.strip(), verdict, found[1], found[2], Glob(found[3]) if found[3] else None)

    def readings(self) -> "list[Rule]":
        """Claude Code writes `git push *` as `git push:*`. A rule that forbids is read both ways."""
        spaced = re.sub(r":\*\s*\)$", " *)", self.written)
        if self.verdict == "allow" or spaced == self.written:
            return [self]
        return [self, replace(Rule.parse(spaced, self.verdict), written=self.written)]

    @property
    def names_one_tool(self) -> bool:
        return not re.search(r"[*?\[]", self.tool)

    def parameter_in(self, parameters: Mapping[str, Any]) -> str | None:
        """Say which parameter it reads. A rule for many tools passes over those that lack it."""
        if self.parameter:
            choices = [self.parameter] if self.parameter in parameters else []
        else:
            choices = [name for name in ("command", "path") if name in parameters][:1]
            choices = choices or [name for name, schema in parameters.items() if _takes_text(schema)]
        if len(choices) == 1:
            return choices[0]
        if not self.names_one_tool:
            return None
        problem = (
            unknown("parameter", self.parameter, parameters)
            if self.parameter
            else f"It has no command, path or only string parameter, so write {self.tool}(parameter=glob)."
        )
        raise UsageError(f"The rule {self.written!r} cannot work. {problem}")


class Rules:
    """These are an agent's rules, with the strictest first."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.all = [reading for rule in rules for reading in rule.readings()]
        self._by_tool: dict[str, list[Rule]] = {}

    def about(self, tool: str) -> list[Rule]:
        if tool not in self._by_tool:
            self._by_tool[tool] = [rule for rule in self.all if fnmatchcase(tool, rule.tool)]
        return self._by_tool[tool]

    def judge(self, subject: Subject, tool: str, *, may_allow: bool = True) -> Ruling | None:
        """Give the verdict of the first rule about `tool` that covers the call, if one does."""
        pieces: dict[str, list[Piece]] = {}
        uncovered: dict[str, list[Piece]] = {}
        for rule in self.about(tool):
            if (subject.is_harmless and rule.tool == "*") or (rule.verdict == "allow" and not may_allow):
                continue
            if rule.glob is None:
                return _by(rule)
            if (name := rule.parameter_in(subject.parameters)) is None:
                continue
            if (value := subject.values.get(name, _UNSET)) is _UNSET:
                if rule.verdict == "allow":
                    continue
                return Ruling(
                    "deny", f"the rule {rule.written} needs the argument '{name}', which is missing."
                )
            if name not in pieces:
                pieces[name] = uncovered[name] = pieces_of(name, value, subject.root)
            if rule.verdict == "allow":
                # Several rules may each cover some of a line's commands.
                uncovered[name] = [piece for piece in uncovered[name] if not piece.is_surely(rule.glob)]
                if pieces[name] and not uncovered[name]:
                    return _by(rule)
                continue
            for piece in pieces[name]:
                if piece.could_be(rule.glob):
                    return _by(rule, piece)
        return None


def _by(rule: Rule, piece: Piece | None = None) -> Ruling:
    if isinstance(piece, Unknown):
        return Ruling(rule.verdict, f"it cannot be checked against the rule {rule.written}, as {piece.why}.")
    is_sure = piece is None or rule.glob is None or piece.is_surely(rule.glob)
    return Ruling(
        rule.verdict, f"it {'matches' if is_sure else 'could match'} the {rule.verdict} rule {rule.written}."
    )


def _takes_text(schema: Any) -> bool:
    return isinstance(schema, dict) and (
        "string" in schema.get("type", "") or any(map(_takes_text, schema.get("anyOf", ())))
    )
