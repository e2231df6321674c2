"""Allow, confirm, ask and deny rules. A rule is `name`, `name(conditions)` or a function of the call.

What stands between the brackets can be read only once the tool is known, which `conditions.py` does.
"""

import inspect
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from stoic._util.aio import resolved
from stoic.governance.conditions import Condition, Inapplicable, Reader
from stoic.governance.lookalikes import QUOTED
from stoic.governance.matching import Piece, Unknown
from stoic.governance.names import NAME_GLOB, covers, is_glob
from stoic.kernel.causes import PastCall
from stoic.kernel.errors import UsageError
from stoic.kernel.events import Stage, Verdict
from stoic.kernel.stream import ToolCall

STRICTNESS: dict[Verdict, int] = {"allow": 0, "ask": 1, "deny": 2}
_RULE = re.compile(rf"({NAME_GLOB})\s*(?:\((.*)\))?", re.DOTALL)
_NOT_TEXT = re.compile(r"[\0\ud800-\udfff]")
# The rule's own bracket has closed, and another rule follows, as in `send(a) or fetch(b)`.
_SECOND_RULE = re.compile(rf"(?:[^()]|\([^()]*\))*\)[\s,;|&]+(?:\w+\s+)*{NAME_GLOB}\s*\(")
_LITERAL = re.compile(rf"(?<!\w){QUOTED}(?!\w)|\[[()]+\]")

Earlier = Callable[[Any, Any], PastCall | None]
"""Given two sides of a rule with `after`, a cause and the target, this finds an earlier call of the cause."""
CallFunction = Callable[[ToolCall], Any]
RuleKind = Verdict | Literal["confirm"]
"""A confirm rule gives the verdict "ask", and lets the session's own sender settle the call."""


class Subject(Struct):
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
    overlooks_unreadable: bool = False
    """If so, rules that forbid pass over a line that cannot be read, unless it looks like a match."""
    earlier: Earlier | None = None
    """Without this, a rule with `after` denies each call that it is about."""

    def converted_call(self) -> ToolCall:
        """Give a copy of the call, with its `values`, for a function of the user's."""
        return ToolCall(self.call.id, self.call.name, deepcopy(self.values))


class Ruling(NamedTuple):
    """A stage of the gate gives this verdict on a call."""

    verdict: Verdict
    reason: str
    stage: Stage = "permission"
    is_confirm: bool = False
    """If so, it asks, and the say-so of the session's own sender is enough."""
    rule: str = ""
    """This rule gave the verdict, if one did. It is as it was written, or a function's name."""


def ruling_of(kind: RuleKind, reason: str, rule: str = "") -> Ruling:
    return Ruling("ask" if kind == "confirm" else kind, reason, is_confirm=kind == "confirm", rule=rule)


def without_literals(text: str) -> str:
    """Blank out what is quoted, and each bracket that is written as `[(]`, so that the others pair up."""
    return _LITERAL.sub(lambda found: "_" * len(found[0]), text)


def strictest(*rulings: Ruling | None) -> Ruling | None:
    return max(
        filter(None, rulings), key=lambda each: (STRICTNESS[each.verdict], not each.is_confirm), default=None
    )


class Rule(Struct, frozen=True):
    """A rule gives its verdict on the calls of some tools, or on those that meet its conditions."""

    written: str
    verdict: RuleKind
    tool: str
    brackets: str
    """This is the text between its brackets, if it has any."""

    @classmethod
    def parse(cls, written: str, verdict: RuleKind) -> "Rule":
        found = _RULE.fullmatch(written.strip()) if isinstance(written, str) else None
        brackets = (found[2] or "").strip() if found else ""
        is_empty = found and found[2] is not None and re.fullmatch(r"([\w-]+\s*=)?", brackets)
        is_two = _SECOND_RULE.match(without_literals(brackets))
        if not found or is_empty or is_two or _NOT_TEXT.search(written):
            raise UsageError(
                f'{written!r} is not a rule. Write "name", "name(glob)", "name(parameter=glob)" or '
                '"name(parameter>number)", as in "shell(git *)", with one rule to a string.'
            )
        return cls(written.strip(), verdict, found[1], brackets)

    def readings(self) -> "list[Rule]":
        """Claude Code writes `git push *` as `git push:*`. A rule that forbids is read both ways."""
        if self.verdict == "allow" or not self.brackets.endswith(":*"):
            return [self]
        return [self, replace(self, brackets=self.brackets.removesuffix(":*") + " *")]

    @property
    def names_one_tool(self) -> bool:
        return not is_glob(self.tool)

    def is_about(self, tool: str) -> bool:
        return covers(self.tool, tool, forbids=self.verdict != "allow")

    def reader(
        self, parameters: dict[str, Any], root: Path | None, definitions: dict[str, Any] | None = None
    ) -> Reader:
        """Give what reads its conditions for a tool with these parameters."""
        return Reader(
            self.written,
            self.brackets,
            parameters,
            definitions or {},
            root,
            forbids=self.verdict != "allow",
            is_for_one_tool=self.names_one_tool,
        )


class FunctionRule(NamedTuple):
    """This rule gives its verdict on the calls for which its function, sync or async, gives a true value."""

    function: CallFunction
    verdict: RuleKind

    @classmethod
    def of(cls, function: CallFunction, verdict: RuleKind) -> "FunctionRule":
        rule = cls(function, verdict)
        try:
            with suppress(ValueError):  # Some built-in functions have no signature.
                inspect.signature(function).bind(None)
            # A tool would be run, and what a class or a generator gives is always true.
            is_rule = not (hasattr(function, "spec") or inspect.isclass(function))
        except TypeError:
            is_rule = False
        if not is_rule or inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise UsageError(
                f"{rule.name} is not a rule. A function that is one takes the call, and returns whether it "
                "matches. To name a tool, write its name as a string."
            )
        return rule

    @property
    def name(self) -> str:
        return str(getattr(self.function, "__name__", None) or type(self.function).__name__)

    async def judge(self, subject: Subject) -> Ruling | None:
        if not (outcome := await resolved(self.function(subject.converted_call()))):
            return None
        usual = f"it matches the {self.verdict} rule {self.name}."
        return ruling_of(self.verdict, outcome if isinstance(outcome, str) else usual, self.name)


_Reading = tuple[Rule, list[Condition] | str]
"""This is a rule with its conditions for one tool, or with the reason why it cannot work."""


class Rules:
    """These are an agent's written rules, with the strictest first."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.all = [reading for rule in rules for reading in rule.readings()]
        self._by_tool: dict[str, tuple[dict[str, Any], list[_Reading]]] = {}

    def judge(self, subject: Subject, tool: str, *, may_allow: bool = True) -> Ruling | None:
        """Give the verdict of the first rule about `tool` that covers the call, if one does."""
        pieces: dict[str, list[Piece]] = {}
        uncovered: dict[str, list[Piece]] = {}

        def pieces_for(condition: Condition) -> list[Piece]:
            if (name := condition.parameter) not in pieces:
                pieces[name] = uncovered[name] = condition.pieces(subject.values[name], subject.root)
            return pieces[name]

        for rule, conditions in self._about(tool, subject.parameters):
            if (subject.is_harmless and rule.tool == "*") or (rule.verdict == "allow" and not may_allow):
                continue
            if isinstance(conditions, str):
                raise UsageError(conditions)
            if rule.verdict != "allow":
                if ruling := _forbidden(rule, conditions, subject, pieces_for):
                    return ruling
            elif any(each.parameter not in subject.values for each in conditions):
                continue
            elif len(conditions) == 1 and (only := conditions[0]).operator == "=":
                # Several rules may each cover some of a line's commands.
                if pieces_for(only):
                    name = only.parameter
                    uncovered[name] = [piece for piece in uncovered[name] if not only.is_surely(piece)]
                    if not uncovered[name]:
                        return _by(rule)
            elif all(each.holds(subject.values[each.parameter], pieces_for(each)) for each in conditions):
                return _by(rule)
        return None

    def _about(self, tool: str, parameters: dict[str, Any]) -> list[_Reading]:
        """Read the rules about a tool. A rule for many passes over the tools that it cannot apply to."""
        known = self._by_tool.get(tool)
        if known is None or known[0] != parameters:
            found: list[_Reading] = []
            for rule in (each for each in self.all if each.is_about(tool)):
                try:
                    found.append((rule, rule.reader(parameters, None).conditions()))
                except UsageError as error:
                    if rule.names_one_tool or not isinstance(error, Inapplicable):
                        found.append((rule, str(error)))
            known = self._by_tool[tool] = parameters, found
        return known[1]


def _forbidden(
    rule: Rule, conditions: list[Condition], subject: Subject, pieces_for: Callable[[Condition], list[Piece]]
) -> Ruling | None:
    """Judge by any but an allow rule, which covers a call unless one of its conditions surely fails."""
    missing, doubt = None, None
    for each in conditions:
        if each.parameter not in subject.values:
            missing = each.parameter
            continue
        found = each.could_hold(subject.values[each.parameter], pieces_for(each))
        if found is None or (subject.overlooks_unreadable and _is_only_unreadable(found, each)):
            return None
        if found != "surely":
            doubt = found
    if missing:
        reason = f"the rule {rule.written} needs the argument '{missing}', which is missing."
        return ruling_of("deny", reason, rule.written)
    if doubt is None:
        return _by(rule)
    if doubt == "perhaps":
        return ruling_of(
            rule.verdict, f"it could match the {rule.verdict} rule {rule.written}.", rule.written
        )
    reason = f"it cannot be checked against the rule {rule.written}, as {doubt.why}."
    return ruling_of(rule.verdict, reason, rule.written)


def _is_only_unreadable(found: object, condition: Condition) -> bool:
    if not (isinstance(found, Unknown) and found.line and condition.operator == "="):
        return False
    return not any(map(found.looks_like, condition.globs))


def _by(rule: Rule) -> Ruling:
    return ruling_of(rule.verdict, f"it matches the {rule.verdict} rule {rule.written}.", rule.written)
