"""Compares today's verdicts with what became of the logged calls."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct, field

from stoic._util.secrets import redact_all
from stoic._util.wording import unknown
from stoic.backtest.calls import LoggedCall, Outcome
from stoic.backtest.cases import Case, Logs, Scope
from stoic.backtest.parties import Party
from stoic.backtest.verdicts import Amendment, Judge
from stoic.governance.governance import Policy
from stoic.governance.rules import Ruling
from stoic.kernel.errors import UsageError

Kind = Literal[
    "allows_refused",
    "allows_denied",
    "denies_ran",
    "denies_asked",
    "asks_ran",
    "asks_denied",
    "needs_approver",
    "needs_only_sender",
    "spares",
]
_PHRASES: dict[Kind, str] = {
    "allows_refused": "allows {n} that a person denied or edited",
    "allows_denied": "allows {n} that {were} denied",
    "denies_ran": "denies {n} that ran",
    "denies_asked": "denies {n} that a person was asked about",
    "asks_ran": "asks about {n} that ran unasked",
    "asks_denied": "asks about {n} that {were} denied",
    "needs_approver": "needs an approver for {n} that the sender could confirm",
    "needs_only_sender": "lets the sender confirm {n} that needed an approver",
    "spares": "spares {n} approval{s}",
}
# A function may give each call a reason of its own.
_MOST_GROUPS = 100
_OTHERS = "(other reasons)"


class Example(Struct):
    """An example is one logged call, with what became of it and the reason for today's verdict."""

    session: str
    tenant: str | None
    agent: str
    call_id: str
    at: float
    tool: str
    arguments: dict[str, Any] | str
    was: Outcome
    reason: str


class Group(Struct):
    """A group counts the calls that one rule decides, or that have one reason."""

    by: str
    calls: int = 0
    examples: list[Example] = field(default_factory=list)


class Change(Struct):
    """A change counts the calls that would go another way, all in the same direction."""

    kind: Kind
    summary: str
    calls: int
    groups: list[Group]


class Report(Struct):
    """A report accounts for every call that came to the gate: as unchanged, changed or unjudged."""

    summary: str
    calls: int
    unchanged: int
    changes: list[Change]
    unjudged: list[Group]
    caveats: list[Group]
    """These calls were judged, but not by all that decides their fate."""
    idle_rules: list[str]
    """These rules were being tried, and decide no call."""
    unreached: int
    """This many further calls never came to the gate, as when their arguments were wrong."""

    def count(self, *kinds: Kind) -> int:
        """Give the number of calls with these kinds of change."""
        return sum(each.calls for each in self.changes if each.kind in kinds)


class Tally:
    """A tally counts calls by a text, and keeps the first few of each."""

    def __init__(self, examples: int) -> None:
        self._groups: dict[str, Group] = {}
        self._examples = examples

    def add(self, by: str, case: Case, reason: str = "") -> None:
        """Count one call."""
        by = by if by in self._groups or len(self._groups) < _MOST_GROUPS else _OTHERS
        group = self._groups.setdefault(by, Group(by))
        group.calls += 1
        if len(group.examples) < self._examples:
            group.examples.append(example_of(case, reason))

    def groups(self) -> list[Group]:
        """List them, the largest first."""
        return sorted(self._groups.values(), key=lambda each: -each.calls)


def example_of(case: Case, reason: str = "") -> Example:
    """Describe a call. A log has a model's arguments as they were written, so known secrets are taken out."""
    logged, info, call = case.logged, case.session, case.logged.call
    arguments = redact_all(logged.first.arguments if logged.first else call.arguments)
    agent, at = case.parties[0].name, logged.at / 1000
    return Example(info.id, info.tenant, agent, call.id, at, call.name, arguments, logged.outcome, reason)


async def try_rules(logs: Logs, scope: Scope, amendment: Amendment, examples: int = 3) -> Report:
    """Judge the calls in the scope. The amendment is to the rules of its agent, or else to everyone's."""
    _check(amendment, [each for each in logs.everyone() if scope.agent in (None, each.name)])
    judge = Judge(lambda name: amendment if scope.agent in (None, name) else Amendment())
    changes = {kind: Tally(examples) for kind in _PHRASES}
    unjudged, caveats = Tally(examples), Tally(0)
    idle = dict.fromkeys(rule.strip() for _, rule in amendment.added)
    calls = unchanged = unreached = 0
    async for case in logs.cases(scope, judge.causes_of):
        if case.logged.is_copy:
            continue
        if not case.logged.first:
            unreached += 1
            continue
        calls += 1
        ruling, doubt, notes = await judge.judge(case)
        if not ruling:
            unjudged.add(doubt, case)
            continue
        idle.pop(ruling.rule, None)
        for note in notes:
            caveats.add(note, case)
        if kind := change_of(case.logged, ruling):
            changes[kind].add(decider_of(ruling), case, ruling.reason)
        else:
            unchanged += 1
    found = [_change(kind, groups) for kind, tally in changes.items() if (groups := tally.groups())]
    phrases = [each.summary for each in found] or ["changes nothing"]
    if count := calls - unchanged - sum(each.calls for each in found):
        phrases.append(f"cannot judge {count:,}")
    summary = ", ".join(phrases)
    return Report(
        summary, calls, unchanged, found, unjudged.groups(), caveats.groups(), list(idle), unreached
    )


def change_of(logged: LoggedCall, ruling: Ruling) -> Kind | None:
    """Say how today's ruling differs from what became of the call, if it does."""
    was = logged.outcome
    if ruling.verdict == "allow":
        if was in ("refused", "edited"):
            return "allows_refused"
        return "allows_denied" if logged.denied_at else None if was == "ran" else "spares"
    if ruling.verdict == "deny":
        if was == "ran" or logged.started:
            return "denies_ran"
        return "denies_asked" if logged.was_asked else None
    if not logged.was_asked:
        return "asks_ran" if was == "ran" else "asks_denied"
    if logged.was_confirm == ruling.is_confirm:
        return None
    return "needs_approver" if logged.was_confirm else "needs_only_sender"


def decider_of(ruling: Ruling) -> str:
    """Name the rule that gave a ruling, or else give its reason."""
    if ruling.rule:
        return f"rule {ruling.rule}"
    if ruling.stage == "hook":
        return "no rule covers it"
    return ("" if ruling.stage == "permission" else f"{ruling.stage}: ") + ruling.reason.removesuffix(".")


def _change(kind: Kind, groups: list[Group]) -> Change:
    calls = sum(each.calls for each in groups)
    summary = _PHRASES[kind].format(
        n=f"{calls:,}", s="s" * (calls != 1), were="was" if calls == 1 else "were"
    )
    return Change(kind, summary, calls, groups)


def _check(amendment: Amendment, parties: Iterable[Party]) -> None:
    """Refuse an amendment that no agent could be given, and warn of a rule that looks mistyped."""
    parties = list(parties)
    own = {text for party in parties for _, rules in party.gate.rules for _, text in Policy(rules).listed()}
    for rule in amendment.dropped:
        if rule not in own:
            raise UsageError(unknown("rule", rule, own))
    alone = Amendment(amendment.added).applied_to(Party(""))
    alone.check([tool for party in parties for tool in party.tools.values()])
