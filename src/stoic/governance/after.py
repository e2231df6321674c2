"""Rules that remember, such as `send_email after fetch`.

    rule    = side " after " side (" and " side)*
    side    = pattern ("|" pattern)*
    pattern = an ordinary rule, or a permission such as net:read

A rule holds for a call that its first side covers, once each of its other sides has covered an earlier call.
Which calls came earlier is for the runtime to say, in `Subject.earlier`.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from msgspec import Struct

from stoic.governance.names import NAME_GLOB
from stoic.governance.rules import Rule, RuleKind, Rules, Ruling, Subject, ruling_of, without_literals
from stoic.kernel.errors import UsageError

Need = tuple[str, str]

_PERMISSION = re.compile(rf"((?:{NAME_GLOB}:)*{NAME_GLOB}):({NAME_GLOB})")
_READING_THE_WEB = (("net", "read"), ("net", "fetch"))
# Grants tell these apart, but a rule about one of them would be worthless if it missed the others.
_WEB_NEEDS = {
    *_READING_THE_WEB,
    ("net", "request"),
    *((hosted, "call") for hosted in ("web_search", "web_fetch", "url_context")),
}
_HOW = (
    'Write "RULE after RULE", as in "send_email after fetch". Either side may be a permission such as '
    'net:read, or several joined by |. For a rule that holds after both of two, write "a after b and c".'
)


def needs_in_effect(name: str, needs: Iterable[Need] | None) -> list[Need]:
    """List the permissions by which a rule with `after` knows a tool that declares these."""
    own = [(name, "call")] if needs is None else list(needs)
    return own if _WEB_NEEDS.isdisjoint(own) else [*own, *_READING_THE_WEB]


class Pattern:
    """A pattern covers calls as a deny rule does, or by a permission that their tool needs."""

    def __init__(self, written: str) -> None:
        self.written, found = written, _PERMISSION.fullmatch(written)
        self.need: Need | None = (found[1], found[2]) if found else None
        self.rule = None if found else Rule.parse(written, "ask")
        self._rules = Rules([self.rule] if self.rule else [])

    def is_needed_by(self, name: str, needs: Iterable[Need] | None) -> bool:
        """Say whether it is a permission that a tool needs."""
        return self.need is not None and any(
            fnmatchcase(resource, self.need[0]) and fnmatchcase(action, self.need[1])
            for resource, action in needs_in_effect(name, needs)
        )

    def judge(self, subject: Subject) -> Ruling | None:
        """Give "ask" if it could cover the call, or "deny" if the call lacks an argument that it needs."""
        name, alias = subject.call.name, subject.alias
        if self.need:
            is_covered = not subject.is_harmless and self.is_needed_by(name, subject.needs)
            return Ruling("ask", "") if is_covered else None
        return self._rules.judge(subject, name) or (self._rules.judge(subject, alias) if alias else None)

    def could_cover(self, subject: Subject) -> bool:
        """Say whether it covers the call, or cannot be checked against it."""
        try:
            return self.judge(subject) is not None
        except Exception:
            return True


Side = tuple[Pattern, ...]


@lru_cache(maxsize=1024)
def pattern_of(written: str) -> Pattern:
    """Read a pattern, such as a cause that a log names."""
    return Pattern(written)


class AfterRule(Struct, frozen=True):
    """This rule holds for the calls of `target`, once a session has had a call of each of the `causes`."""

    written: str
    verdict: RuleKind
    target: Side
    causes: tuple[Side, ...]

    @classmethod
    def parse(cls, written: object, verdict: RuleKind) -> "AfterRule | None":
        """Give None for a rule that has no `after` outside its brackets."""
        if not isinstance(written, str) or len(parts := _split(written, r"\s(?i:after)(?=\s|$)")) == 1:
            return None
        if len(parts) == 2 and not parts[0]:  # A tool may have that name.
            return None
        try:
            target, causes = parts
            sides = [_side(each) for each in (target, *_split(causes, r"\s(?i:and)\s"))]
        except (ValueError, UsageError):
            raise UsageError(f"{written!r} is not a rule. {_HOW}") from None
        if verdict == "allow":
            raise UsageError(
                f"{written!r} cannot be an allow rule, or a model could earn a right by making a call. "
                "Put it under deny, ask or confirm."
            )
        return cls(written.strip(), verdict, sides[0], tuple(sides[1:]))

    @property
    def patterns(self) -> Iterator[Pattern]:
        return (pattern for side in (self.target, *self.causes) for pattern in side)

    def judge(self, subject: Subject) -> Ruling | None:
        """Give its verdict if it holds for the call, with the calls that have made it hold."""
        if not any(pattern.could_cover(subject) for pattern in self.target):
            return None
        if subject.earlier is None:
            return Ruling("deny", f"the rule {self.written} needs the session's past, which is not at hand.")
        causes: dict[str, None] = {}
        for side in self.causes:
            if not (found := subject.earlier(side, self.target)):
                return None
            where = f" in session {found.session}" if found.session else ""
            causes[f"the call of {found.name} ({found.id}{where})"] = None
        for ruling in filter(None, [pattern.judge(subject) for pattern in self.target]):
            if ruling.verdict == "deny":
                return ruling_of("deny", ruling.reason, self.written)
        reason = f"it matches the {self.verdict} rule {self.written}, because of {' and '.join(causes)}."
        return ruling_of(self.verdict, reason, self.written)


def rules_in(patterns: Iterable[Pattern]) -> list[Rule]:
    """List the patterns that are ordinary rules."""
    return [each.rule for each in patterns if each.rule]


def causes_of(rules: Sequence[AfterRule]) -> tuple[str, ...]:
    """Give the text of each pattern that these rules wait for, once."""
    return tuple(dict.fromkeys(each.written for rule in rules for side in rule.causes for each in side))


def _side(text: str) -> Side:
    return tuple(map(Pattern, _split(text, r"\|")))


def _split(text: str, joint: str) -> list[str]:
    """Cut the text at each joint outside brackets. It stays whole if its brackets do not pair up."""
    depth, cuts = 0, [0]
    for found in re.finditer(rf"[()]|{joint}", without_literals(text)):
        if found[0] in "()":
            if (depth := depth + (1 if found[0] == "(" else -1)) < 0:
                return [text.strip()]
        elif not depth:
            cuts += found.span()
    return [text[start:end].strip() for start, end in zip(cuts[::2], [*cuts[1::2], None], strict=True)]
