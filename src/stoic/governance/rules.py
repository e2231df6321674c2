"""Allow, ask and deny rules: `name`, `name(glob)` and `name(parameter=glob)`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Any

from stoic._util.wording import unknown
from stoic.governance.matching import Glob, Piece, Unknown, pieces_of
from stoic.governance.subject import Ruling, Subject
from stoic.kernel.errors import UsageError
from stoic.kernel.events import Verdict

NAME_GLOB = r"[\w*?\[\]!.-]+"
_RULE = re.compile(rf"({NAME_GLOB})\s*(?:\(\s*(?:([A-Za-z_][\w-]*)\s*=\s*)?(.*?)\s*\))?", re.DOTALL)
_NOT_TEXT = re.compile(r"[\0\ud800-\udfff]")
_UNSET = object()


@dataclass(frozen=True)
class Rule:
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
        """Which of a tool's parameters it reads. A rule for many tools passes over those that lack it."""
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
    def __init__(self, rules: Iterable[Rule]) -> None:
        self.all = [reading for rule in rules for reading in rule.readings()]
        """Deny first, then ask, then allow."""
        self._by_tool: dict[str, list[Rule]] = {}

    def about(self, tool: str) -> list[Rule]:
        if tool not in self._by_tool:
            self._by_tool[tool] = [rule for rule in self.all if fnmatchcase(tool, rule.tool)]
        return self._by_tool[tool]

    def judge(self, subject: Subject, tool: str, *, may_allow: bool = True) -> Ruling | None:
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
