"""Proposes allow rules from what people always approved, and checks each against the past.

    approved calls ─▶ proposals ─▶ less those that cover a denied call ─▶ what the gate does with the rest

Approvals come from the scope that was asked for. Denials come from every log, since a rule holds for all.
"""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct, field

from stoic.backtest.cases import Case, Logs, Scope
from stoic.backtest.changes import Example, decider_of, example_of
from stoic.backtest.parties import Party
from stoic.backtest.proposals import Evidence, Proposal, allows
from stoic.backtest.verdicts import Amendment, Judge, Redacted, first_subject, stopped_subjects
from stoic.governance.governance import Policy
from stoic.governance.rules import Rules, Subject

_MOST_PROPOSALS = 200
_MOST_OBSTACLES = 10


class Suggestion(Struct):
    """This allow rule for an agent covers some approved calls, and would spare `spares` of them."""

    agent: str
    rule: str
    open: tuple[str, ...]
    """It says nothing of these parameters."""
    approved: int = 0
    spares: int = 0
    held_by: dict[str, int] = field(default_factory=dict)
    """These would still ask about that many."""


class Rejected(Struct):
    """This rule is not suggested, since it covers that call."""

    agent: str
    rule: str
    covers: Example


class Plan(Struct):
    """A plan lets suggestions count where an ask rule would beat them. It allows no denied call."""

    agent: str
    without: list[str]
    allow: list[str]
    """The default becomes "ask", so these include the tools that it used to allow."""
    spares: int = 0
    stops: int = 0
    """This many calls that pass today would wait or be denied."""


class Suggestions(Struct):
    """This is all that was made of `approvals` approved calls about which today's rules still ask."""

    approvals: int
    unjudged: int
    """This many further approved calls cannot be judged from their logs."""
    suggestions: list[Suggestion]
    plans: list[Plan]
    rejected: list[Rejected]


async def suggest_rules(logs: Logs, scope: Scope, least: int = 3) -> Suggestions:
    """Propose the rules that at least that many approvals speak for, and no denial against."""
    today, evidence, found = Judge(), Evidence(least), Suggestions(0, 0, [], [], [])
    async for case in logs.cases(scope, today.causes_of):
        if _is_approved(case):
            ruling = (await today.judge(case)).ruling
            found.unjudged += ruling is None
            if ruling and ruling.verdict == "ask" and (subject := first_subject(case)):
                found.approvals += 1
                for party in case.parties:
                    own = await today.gate_of(party).judge(subject, None, is_approved=False)
                    if own.verdict == "ask" and party.is_known:
                        evidence.add(party.name, subject)
    proposals, found.rejected = await _never_denied(logs, evidence.proposals()[:_MOST_PROPOSALS])
    keys = {each.key for each in proposals}
    proposals = [each for each in proposals if each.wider not in keys]
    if proposals:
        found.suggestions = await _measured(logs, scope, proposals)
        found.plans = await _plans(logs, scope, found.suggestions)
    return found


def _is_approved(case: Case) -> bool:
    logged = case.logged
    return bool(logged.first) and logged.outcome == "approved" and not (logged.was_stopped or logged.is_copy)


def _by_tool(proposals: Iterable[Proposal]) -> dict[str, list[Proposal]]:
    found = defaultdict(list)
    for each in proposals:
        found[each.tool].append(each)
    return dict(found)


async def _never_denied(logs: Logs, proposals: list[Proposal]) -> tuple[list[Proposal], list[Rejected]]:
    """Part the proposals that cover a call which was denied or edited, whichever agent made it."""
    alive, rejected = _by_tool(proposals), []
    if not alive:
        return [], []
    async for case in logs.cases(Scope()):
        if not (case.logged.first and case.logged.was_stopped and (own := alive.get(case.logged.call.name))):
            continue
        for subject in stopped_subjects(case):
            while culprit := _culprit(own, subject, case.parties):
                own.remove(culprit)
                rejected.append(Rejected(culprit.party, culprit.rule, example_of(case)))
    return [each for each in proposals if each in alive[each.tool]], rejected


def _culprit(proposals: list[Proposal], subject: Subject, parties: Iterable[Party]) -> Proposal | None:
    """Find a proposal that would allow the call, alone or with other rules, or a wildcard for part of it."""
    for each in proposals:
        if isinstance(values := subject.values, Redacted):
            values.read.clear()
        if each.covers(subject) or (isinstance(values, Redacted) and values.read):
            return each
    if not (involved := [each for each in proposals if each.has_part_in(subject)]):
        return None
    # A log does not say which command of a line was the reason, and it may be one that nobody ever approved.
    if wide := next((each for each in involved if each.is_wide), None):
        return wide
    policies = (Policy(rules) for party in parties for _, rules in party.gate.rules)
    todays = [rule for policy in policies for rule in policy.rules if rule.verdict == "allow"]
    together = Rules([*todays, *(each.matcher.all[0] for each in involved)])
    if allows(together, subject) and not allows(Rules(todays), subject):
        return min(involved, key=lambda each: each.approvals)
    return None


async def _measured(logs: Logs, scope: Scope, proposals: list[Proposal]) -> list[Suggestion]:
    """Add all the proposals to today's rules, and count what the gate then makes of the approved calls."""

    def amendment_of(name: str) -> Amendment:
        return Amendment(tuple(("allow", each.rule) for each in proposals if each.party == name))

    today, amended, by_tool = Judge(), Judge(amendment_of), _by_tool(proposals)
    found = {each.key: Suggestion(each.party, each.rule, each.open) for each in proposals}
    async for case in logs.cases(scope, today.causes_of):
        if not (_is_approved(case) and case.logged.call.name in by_tool):
            continue
        before, after = (await today.judge(case)).ruling, (await amended.judge(case)).ruling
        if not (before and after and before.verdict == "ask" and (subject := first_subject(case))):
            continue
        names = {party.name for party in case.parties}
        own = [
            each for each in by_tool[subject.call.name] if each.party in names and each.has_part_in(subject)
        ]
        if after.verdict != "allow" and not allows(Rules(each.matcher.all[0] for each in own), subject):
            continue
        for suggestion in (found[each.key] for each in own):
            suggestion.approved += 1
            if after.verdict == "allow":
                suggestion.spares += 1
            elif (by := decider_of(after)) in suggestion.held_by or len(suggestion.held_by) < _MOST_OBSTACLES:
                suggestion.held_by[by] = suggestion.held_by.get(by, 0) + 1
    return sorted((each for each in found.values() if each.approved), key=lambda each: -each.approved)


async def _plans(logs: Logs, scope: Scope, suggestions: list[Suggestion]) -> list[Plan]:
    """Give the plans that spare some approvals, and let through nothing that was denied."""
    parties = {each.name: each for each in logs.everyone()}
    drafts = (_plan(parties[name], suggestions) for name in dict.fromkeys(each.agent for each in suggestions))
    plans = list(filter(None, drafts))
    return [each for each in plans if await _is_sound(logs, scope, each)]


def _plan(party: Party, suggestions: list[Suggestion]) -> Plan | None:
    """Replace the ask rules that name whole tools with a default of "ask", which allow rules do beat."""
    own = [each for each in suggestions if each.agent == party.name]
    policies = [Policy(rules) for _, rules in party.gate.rules]
    whole = [rule for policy in policies for rule in policy.rules if not rule.brackets]
    obstacles = {by for each in own for by in each.held_by}
    without = [rule for rule in whole if rule.verdict == "ask" and f"rule {rule.written}" in obstacles]
    defaults = {policy.default for policy in policies}
    if not without or "deny" in defaults:
        return None
    others = {name for each in party.reach() for name in each.tools} if defaults == {"allow"} else set()
    others = {name for name in others if not any(rule.is_about(name) for rule in whole)}
    return Plan(
        party.name, [rule.written for rule in without], [*(each.rule for each in own), *sorted(others)]
    )


async def _is_sound(logs: Logs, scope: Scope, plan: Plan) -> bool:
    """Count what the plan changes in the scope, and look in every log for a denied call that it allows."""
    amendment = Amendment(tuple(("allow", each) for each in plan.allow), tuple(plan.without), "ask")
    today, planned = Judge(), Judge(lambda name: amendment if name == plan.agent else Amendment())
    for each in dict.fromkeys([scope, Scope()]):
        async for case in logs.cases(each, today.causes_of):
            logged, is_counted = case.logged, each == scope and not case.logged.is_copy
            if not (logged.first and (is_counted or logged.was_stopped)):
                continue
            before, after = (await today.judge(case)).ruling, (await planned.judge(case)).ruling
            if not (before and after) or (before.verdict == "allow") == (after.verdict == "allow"):
                continue
            if after.verdict == "allow" and logged.was_stopped:
                return False
            plan.spares += is_counted and after.verdict == "allow" and _is_approved(case)
            plan.stops += is_counted and after.verdict != "allow"
    return plan.spares > 0
