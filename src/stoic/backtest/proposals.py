"""Finds what approved calls have in common, and writes that as allow rules.

Calls are grouped by what they act on: a command, a path, a URL or an address. Each joins one group for that
very thing, and one for its like, such as the same folder. Their other arguments become a range, a few values,
or are left open. A model wrote these values, so each is escaped, and the rule is read back before it is used.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import json

from stoic._util.secrets import redact
from stoic.governance.matching import PATH_PARAMETERS, items_of, number_of
from stoic.governance.rules import Rule, Rules, Subject
from stoic.governance.schemas import kinds_of
from stoic.governance.shell import Unreadable, commands_in
from stoic.kernel.errors import UsageError

_MOST_GROUPS = 10_000
_MOST_VALUES = 3
_LONGEST_VALUE = 120
_SITE = re.compile(r"https?://[\w.-]+(:\d+)?/")
_ADDRESS = re.compile(r"[\w.+-]+(@[\w.-]+)")
_ID = re.compile(r"(^|_)(id|pid|port|number)$|[a-z]Id$")
# To leave one of these open is to allow the whole tool.
_NEVER_OPEN = re.compile(
    r"(?i)(^|_)(command|cmd|args|argv|code|script|sql|query|statement|expression|url|uri|host|path|file"
    r"|filename|folder|dir|directory|to|cc|bcc|recipient)s?$"
)
# What follows these words is a program, or what gets destroyed.
_TAKES_ANYTHING = re.compile(
    r"(ba|da|z|k|fi|a)?sh|python[\d.]*|node|deno|perl|ruby|php|awk|sed|find|eval|exec|run|x|env|xargs|sudo|doas"
    r"|su|ssh|nohup|nice|time|timeout|watch|command|npx|uvx|config|install|add|rm|mv|cp|dd|chmod|chown|kill|curl"
    r"|wget"
)

Target = tuple[tuple[str, str], ...]
"""This has a glob for each of the parameters that say what a call acts on."""


class Proposal(NamedTuple):
    """This is an allow rule for one party, with the number of approvals that it was made from."""

    party: str
    tool: str
    rule: str
    open: tuple[str, ...]
    """It says nothing of these parameters."""
    approvals: int
    matcher: Rules
    key: object
    wider: object
    """The proposal with this key covers all that it does."""
    is_wide: bool
    """It also covers things like those that were approved."""

    def covers(self, subject: Subject) -> bool:
        """Say whether the rule by itself would allow the call."""
        return allows(self.matcher, subject)

    def has_part_in(self, subject: Subject) -> bool:
        """Say whether it covers the call or, with other rules, could: as one command of a line."""
        if self.covers(subject):
            return True
        try:
            only, *others = self.matcher.all[0].reader(subject.parameters, None).conditions()
            pieces = only.pieces(subject.values[only.parameter], subject.root)
        except (ValueError, KeyError, UsageError):
            return False
        return not others and only.operator == "=" and any(map(only.is_surely, pieces))


def allows(rules: Rules, subject: Subject) -> bool:
    """Say whether some allow rules cover a call. One that cannot be read for its tool does not."""
    try:
        return rules.judge(subject, subject.call.name) is not None
    except (UsageError, ValueError):  # A path may hold a NUL.
        return False


@dataclass(slots=True)
class _Seen:
    """These are the values that one parameter has had."""

    count: int = 0
    globs: set[str] | None = field(default_factory=set)
    """This is None once there are too many, or one that no rule could hold."""
    numbers: tuple[Decimal, Decimal] | None = None
    has_others: bool = False
    """If so, not all were numbers."""
    has_text: bool = False

    def add(self, value: Any, schema: Any) -> None:
        self.count += 1
        if (number := number_of(value, kinds_of(schema, {}))) is None:
            self.has_others, self.has_text = True, self.has_text or isinstance(value, str)
        else:
            low, high = self.numbers or (number, number)
            self.numbers = min(low, number), max(high, number)
        if self.globs is not None:
            is_scalar = not isinstance(value, str | list | dict)
            glob = json.encode(value).decode() if is_scalar else _literal(value)
            self.globs = self.globs | {glob} if glob and len(self.globs | {glob}) <= _MOST_VALUES else None

    def conditions(self, name: str) -> list[tuple[str, str, str]]:
        if self.numbers and not (self.has_others or _ID.search(name)) and self.numbers[0] < self.numbers[1]:
            return [(name, ">=", f"{self.numbers[0]:f}"), (name, "<=", f"{self.numbers[1]:f}")]
        if self.globs and (len(self.globs) == 1 or self.count >= 2 * len(self.globs) or not self.has_text):
            return [(name, "=", "|".join(sorted(self.globs)))]
        return []


@dataclass(slots=True)
class _Group:
    """These approved calls act on the same thing, or on like things."""

    parameters: dict[str, Any]
    root: Path | None
    wider: object
    count: int = 0
    seen: dict[str, _Seen] = field(default_factory=dict)
    different: set[Target] = field(default_factory=set)
    """A group of like things keeps a few of them."""
    words: list[str] | None = None
    """All its commands begin with these."""


class Evidence:
    """Give it each approved call. Its size is bounded, at the cost of what was approved only rarely."""

    def __init__(self, least: int) -> None:
        """A proposal takes at least this many approvals, and a wildcard this many different values."""
        self._least = least
        self._groups: dict[tuple[str, str, Target, bool], _Group] = {}

    def add(self, party: str, subject: Subject) -> None:
        """Note that a person approved a call about which this party's rules ask."""
        for exact, like, words in _targets(subject):
            wider = None if like is None else (party, subject.call.name, like, True)
            self._count((party, subject.call.name, exact, False), subject, wider)
            if wider:
                group = self._count(wider, subject, None)
                if len(group.different) < max(2, self._least):
                    group.different.add(exact)
                group.words = words and list(os.path.commonprefix([group.words or words, words]))  # noqa: RUF071
        if len(self._groups) > _MOST_GROUPS:
            ranked = sorted(self._groups.items(), key=lambda each: -each[1].count)
            self._groups = dict(ranked[: _MOST_GROUPS // 2])

    def proposals(self) -> list[Proposal]:
        """Write a rule for each group that is large enough, the largest first."""
        found: dict[tuple[str, str], Proposal] = {}
        for key, group in sorted(self._groups.items(), key=lambda each: -each[1].count):
            party, tool, target, is_wide = key
            if group.count < self._least or (is_wide and len(group.different) < max(2, self._least)):
                continue
            if written := _written(tool, target, group):
                rule, left_open = written
                made = Proposal(
                    party,
                    tool,
                    rule.written,
                    left_open,
                    group.count,
                    Rules([rule]),
                    key,
                    group.wider,
                    is_wide,
                )
                found.setdefault((party, rule.written), made)
        return list(found.values())

    def _count(self, key: tuple[str, str, Target, bool], subject: Subject, wider: object) -> _Group:
        if not (group := self._groups.get(key)):
            group = self._groups[key] = _Group(subject.parameters, subject.root, wider)
        group.count += 1
        # A shell's other arguments only say how a command is run, and one condition can cover part of a line.
        if ("shell", "execute") not in (subject.needs or ()) or "command" not in dict(key[2]):
            for name in subject.values.keys() - dict(key[2]).keys():
                group.seen.setdefault(name, _Seen()).add(subject.values[name], subject.parameters.get(name))
        return group


def _targets(subject: Subject) -> Iterator[tuple[Target, Target | None, list[str] | None]]:
    """Give what a call acts on, and its like if it has one. For a line, give each command, with its words."""
    values = subject.values
    if "command" in values and "command" in subject.parameters:
        for words in _commands(values["command"]):
            like = (("command", " ".join(words[:2])),) if len(words) > 1 else None
            yield (("command", " ".join(words)),), like, words
        return
    exact, alike = [], []
    for name, value in values.items():
        items = items_of(value)
        if items and all(isinstance(each, str) for each in items):
            wide = {_like(name, each) for each in items}
            if wide != {None}:
                own = {_literal(each) for each in items}
                if "" in own or "" in wide or None in wide or len(own) > _MOST_VALUES:
                    return
                exact.append((name, "|".join(sorted(own))))
                alike.append((name, "|".join(sorted(map(str, wide)))))
    if exact:
        yield tuple(exact), tuple(alike) if alike != exact else None, None
    else:
        texts = [(name, _literal(each)) for name, each in values.items() if isinstance(each, str)]
        # Text that cannot be written still tells one call from another.
        pinned = tuple((name, text or f"\0{hash(values[name])}") for name, text in texts)
        yield pinned, () if pinned else None, None


def _commands(line: Any) -> list[list[str]]:
    """Give the escaped words of each command of a line, less those commands that the shell would change."""
    try:
        commands = commands_in(line) if isinstance(line, str) else []
    except Unreadable:
        return []
    found = {}
    for command in commands:
        is_fixed = all(
            word.known is None and not re.search(r"""['"]|^\s|\s\s|\s$""", word.text) for word in command
        )
        words = [word.text if word.text in ("<", ">", ">>") else _literal(word.text) for word in command]
        if is_fixed and all(words) and len(text := " ".join(words)) <= _LONGEST_VALUE:
            found[text] = words
    return list(found.values())


def _like(name: str, value: str) -> str | None:
    """Give a glob for the like of a path, URL or address, "" if none is safe, and None for other text."""
    if name in PATH_PARAMETERS:
        folder = os.path.dirname(os.path.normpath(value))
        if ".." in value.split("/"):
            return ""
        is_narrow = folder.strip("/~") and not any(part.startswith(".") for part in folder.split("/"))
        return f"{_literal(folder)}/*" if is_narrow and _literal(folder) else _literal(value)
    if site := _SITE.match(value):
        return f"{site[0]}*"
    return f"*{address[1]}" if (address := _ADDRESS.fullmatch(value)) else None


def _literal(text: Any) -> str:
    """Write a glob that matches only this text, or give "" if it should not stand in a rule."""
    if not (isinstance(text, str) and text == text.strip() and len(text) <= _LONGEST_VALUE):
        return ""
    if not text.isprintable() or redact(text) != text or "[redacted" in text:
        return ""
    return re.sub(r"[^\w ./:@+~!-]", r"[\g<0>]", text)


def _written(tool: str, target: Target, group: _Group) -> tuple[Rule, tuple[str, ...]] | None:
    """Give the group's rule and the parameters that it leaves open, or None if it would not be narrow."""
    conditions = [(name, "=", glob) for name, glob in target]
    if group.words:
        if not _may_go_on(group.words):
            return None
        conditions = [("command", "=", f"{' '.join(group.words)} *")]
    # Or one text could hold a second address before the one that matches.
    conditions += [(name, "!=", "*@*@*") for name, glob in target if glob.startswith("*@")]
    is_bounded, left_open = bool(target), []
    for name in (each for each in group.parameters if each in group.seen):
        seen = group.seen[name]
        own = seen.conditions(name) if seen.count == group.count else []
        conditions += own
        left_open += [] if own else [name]
        is_bounded |= len(own) > 1 or bool(own and seen.has_text)
    if left_open and (not is_bounded or any(map(_NEVER_OPEN.search, left_open))):
        return None
    if group.seen.keys() - group.parameters.keys():  # No rule could bound these.
        return None
    rule = _read_back(tool, conditions, group, quote="") or _read_back(tool, conditions, group, quote='"')
    return (rule, tuple(left_open)) if rule else None


def _may_go_on(words: list[str]) -> bool:
    """Say whether a command that begins so still does one kind of thing, whatever follows."""
    program, *rest = words
    names = [each for each in rest if re.fullmatch(r"[a-z][a-z\d_-]*", each)]
    if not (names and re.fullmatch(r"[\w./+-]+", program)) or _TAKES_ANYTHING.fullmatch(names[-1]):
        return False
    is_module = rest[:1] == ["-m"] and len(rest) > 1  # As in `python -m pytest`.
    return is_module or (rest[0] == names[0] and not _TAKES_ANYTHING.fullmatch(os.path.basename(program)))


def _read_back(tool: str, conditions: list[tuple[str, str, str]], group: _Group, quote: str) -> Rule | None:
    """Write the rule, and give it only if the gate's reader finds these very conditions, with no doubt."""
    parts = [f"{name}{sign}{quote}{glob}{quote}" for name, sign, glob in conditions]
    if [each[:2] for each in conditions] == [("command", "=")] and "=" not in conditions[0][2]:
        parts = [parts[0].removeprefix("command=")]
    text = f"{tool}({', '.join(parts)})" if parts else tool
    try:
        rule = Rule.parse(text, "allow")
        reader = rule.reader(group.parameters, group.root)
        found = [(each.parameter, each.operator) for each in reader.conditions()]
    except UsageError:
        return None
    is_as_meant = found == [each[:2] for each in conditions] and rule.tool == tool and rule.names_one_tool
    return rule if is_as_meant and text.isprintable() and not reader.doubts else None
