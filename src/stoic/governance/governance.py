"""What users write to bound an agent, and `Policy`, which is how the rest of Stoic consults it."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fnmatch import fnmatchcase
from typing import Any, Literal, Self, get_args

from msgspec.structs import replace

from stoic._util.aio import resolved
from stoic._util.wording import unknown
from stoic.governance.after import AfterRule, rules_in
from stoic.governance.conditions import Inapplicable
from stoic.governance.matching import items_of, number_of
from stoic.governance.names import NAME_GLOB, covers, is_glob
from stoic.governance.rules import (
    STRICTNESS,
    CallFunction,
    FunctionRule,
    Rule,
    RuleKind,
    Rules,
    Ruling,
    Subject,
    strictest,
)
from stoic.governance.schemas import kinds_of
from stoic.governance.survey import Survey
from stoic.kernel.errors import UsageError
from stoic.kernel.events import Verdict

UNLISTED = Ruling("ask", "it is the agent's own tool, and no rule allows it.")
_HARMLESS = Ruling("allow", "it needs no permission of its own, and no rule names it.")

Veto = str | CallFunction
RuleList = Iterable[str | CallFunction] | CallFunction
Rate = tuple[int, float]
Mode = Literal["default", "auto", "plan"]


@dataclass(frozen=True, kw_only=True)
class Constraint:
    """A constraint bounds one argument of a tool. A call that breaks it is denied, even if approved.

        Governance(constraints={"refund": {"cents": Constraint(min=1, max=10_000)}})

    For a list, all but `check` apply to each item.
    """

    required: bool = False
    """The model must give it, even if it has a default."""
    min: float | None = None
    max: float | None = None
    one_of: Collection[Any] | None = None
    pattern: str | None = None
    """The whole text must match this regular expression."""
    check: Callable[[Any], Any] | None = None
    """A check takes the value, is sync or async, and gives True if it is acceptable."""

    def __post_init__(self) -> None:
        if not all(
            isinstance(bound, int | float | None) and bound == bound for bound in (self.min, self.max)
        ):
            raise UsageError("A constraint's min and max are numbers.")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise UsageError(f"A constraint's min, {self.min}, is above its max, {self.max}.")
        if isinstance(self.one_of, str):
            raise UsageError("A constraint's one_of is a list.")
        if not (self.check is None or callable(self.check)):
            raise UsageError("A constraint's check is a function of the value.")
        try:
            re.compile(self.pattern or "")
        except re.error as error:
            raise UsageError(f"The pattern {self.pattern!r} is no regular expression: {error}.") from None

    async def _fault(self, value: Any, schema: Any, *, was_given: bool) -> str | None:
        bounds = (self.min, self.max, self.one_of, self.pattern, self.check)
        if value is None or (self.required and not was_given):
            accepts_none = self.one_of is not None and any(each is None for each in self.one_of)
            is_needed = self.required or (any(each is not None for each in bounds) and not accepts_none)
            return "is required" if is_needed else None
        for item in items_of(value):
            if fault := self._fault_of_item(item, schema):
                return fault
        if self.check:
            outcome = await resolved(self.check(value))
            if isinstance(outcome, str) or not outcome:
                return f"failed its check: {outcome}" if outcome else "failed its check"
        return None

    def _fault_of_item(self, item: Any, schema: Any) -> str | None:
        number = number_of(item, kinds_of(schema, {}))
        if self.min is not None and not (number is not None and number >= Decimal(str(+self.min))):
            return f"must be a number of at least {self.min:,}"
        if self.max is not None and not (number is not None and number <= Decimal(str(+self.max))):
            return f"must be a number of at most {self.max:,}"
        if self.one_of is not None and item not in list(self.one_of):
            return f"must be one of {', '.join(map(repr, self.one_of))}"
        if self.pattern is not None and not (isinstance(item, str) and re.fullmatch(self.pattern, item)):
            return f"must match {self.pattern}"
        return None


class Permissions:
    """Permissions say what tools may touch. A tool declares its need, as in `@tool(needs="fs:write")`.

        Permissions().grant("fs", "read").grant_with_approval("fs", "write", "It changes files.")

    The mode `default` denies what was not granted, `auto` allows what was not revoked, and `plan` allows
    only the action `read`. Resources and actions may be globs. Changes hold from the next call on.
    """

    def __init__(self, mode: Mode = "default") -> None:
        self.mode = mode
        self._entries: dict[tuple[str, str], Ruling] = {}

    @property
    def mode(self) -> Mode:
        """The mode is "default", "auto" or "plan". Set it to switch while an agent runs."""
        return self._mode

    @mode.setter
    def mode(self, mode: Mode) -> None:
        if mode not in get_args(Mode):
            raise UsageError(unknown("mode", str(mode), get_args(Mode)))
        self._mode = mode

    def grant(self, resource: str, action: str) -> Self:
        """Allow the calls that need this."""
        return self._set(resource, action, "allow", f"{resource}:{action} is granted.")

    def grant_with_approval(self, resource: str, action: str, note: str = "") -> Self:
        """Have the calls that need this wait for approval. The approver is shown `note`."""
        return self._set(resource, action, "ask", note or f"{resource}:{action} needs approval.")

    def revoke(self, resource: str, action: str) -> Self:
        """Deny the calls that need this, whatever else grants it."""
        return self._set(resource, action, "deny", f"{resource}:{action} is revoked.")

    def _set(self, resource: str, action: str, verdict: Verdict, reason: str) -> Self:
        if not all(isinstance(each, str) and each.strip() for each in (resource, action)):
            raise UsageError('A permission is a resource and an action, as in grant("fs", "read").')
        self._entries[resource, action] = Ruling(verdict, reason)
        return self

    def _judge(self, subject: Subject, *, has_rule: bool) -> Ruling | None:
        if subject.needs is None:
            # A tool that declares nothing is its own resource, and a rule for it is as good as a grant.
            return self._judge_need(subject.call.name, "call", is_excused=has_rule)
        return strictest(*(self._judge_need(*need, is_excused=False) for need in subject.needs))

    def _judge_need(self, resource: str, action: str, *, is_excused: bool) -> Ruling | None:
        if self.mode == "plan" and action != "read":
            return Ruling("deny", f"plan mode allows only reading, and this needs {resource}:{action}.")
        entry = strictest(
            *(
                ruling
                for (resources, actions), ruling in self._entries.items()
                if fnmatchcase(resource, resources) and fnmatchcase(action, actions)
            )
        )
        if entry is None and self.mode == "default" and not is_excused:
            return Ruling("deny", f"it needs {resource}:{action}, which was not granted.")
        return entry


@dataclass(frozen=True, kw_only=True)
class Quota:
    """A quota bounds the sub-agents that an agent starts and the memories that it writes.

    Agent(model, quota=Quota(subagents=2, depth=1))
    """

    subagents: int = 4
    """A run has at most this many sub-agents at work. The others wait their turn."""
    depth: int = 2
    """There may be this many levels of sub-agents below the agent."""
    memory_writes: Rate = (20, 60)
    """The model may write this many memories in this many seconds."""

    def __post_init__(self) -> None:
        for name in ("subagents", "depth"):
            if type(value := getattr(self, name)) is not int or value < 0:
                raise UsageError(f"The quota '{name}' must be a whole number, zero or more, not {value!r}.")
        object.__setattr__(self, "memory_writes", _as_rate("memory_writes", self.memory_writes))


class Governance:
    """Governance holds the rules that each of an agent's tool calls must pass.

        Governance(deny=["shell(rm *)"], ask=["refund(usd>100)"], rate_limits={"send_email": (5, 60)})

    A rule is text, or a function that says whether it covers a call. Deny beats ask, which beats confirm,
    which beats allow, and `default` comes last. `confirm` is as `ask`, but on a server the session's own
    sender may settle the call. A veto is a tool's name, or a function of the call that gives a reason to
    block it; no approval overrides one. Tools' names may be globs throughout.

    A shell line that cannot be read could match any deny rule. With `unreadable="ask"`, a person decides.

    A rule such as `send_email after fetch` holds once the session has called `fetch`.
    """

    def __init__(
        self,
        *,
        allow: RuleList = (),
        ask: RuleList = (),
        confirm: RuleList = (),
        deny: RuleList = (),
        default: Verdict = "allow",
        unreadable: Literal["deny", "ask"] = "deny",
        permissions: Permissions | None = None,
        veto: Iterable[Veto] | Veto = (),
        rate_limits: Mapping[str, Rate] | None = None,
        constraints: Mapping[str, Mapping[str, Constraint]] | None = None,
    ) -> None:
        if default not in STRICTNESS:
            raise UsageError(unknown("default", str(default), STRICTNESS))
        if unreadable not in ("deny", "ask"):
            raise UsageError(f'unreadable= takes "deny" or "ask", not {unreadable!r:.80}.')
        self._unreadable = unreadable
        if not isinstance(permissions, Permissions | None):
            raise UsageError(f"permissions= takes a Permissions, not {permissions!r}.")
        by_verdict: dict[RuleKind, RuleList] = {"deny": deny, "ask": ask, "confirm": confirm, "allow": allow}
        rules = [(each, verdict) for verdict, given in by_verdict.items() for each in _listed(given)]
        self.permissions, self._as_given = permissions, rules
        remembering = [AfterRule.parse(*each) for each in rules]
        rules = [each for each, after in zip(rules, remembering, strict=True) if not after]
        self._after = list(filter(None, remembering))
        self._is_handed_on = False
        self._default = Ruling(default, f"no rule covers it, and the default is to {default}.")
        self._rules = Rules(Rule.parse(each, verdict) for each, verdict in rules if not callable(each))
        self._confirmable = Rules(
            Rule.parse(each, "allow")
            for each, kind in rules
            if kind in ("confirm", "allow") and not callable(each)
        )
        self._functions = [FunctionRule.of(each, verdict) for each, verdict in rules if callable(each)]
        self._vetoes = [each if callable(each) else _name(each) for each in _listed(veto)]
        self._rates = {_name(tool): _as_rate(tool, rate) for tool, rate in (rate_limits or {}).items()}
        self._constraints = {_name(tool): _by_parameter(each) for tool, each in (constraints or {}).items()}
        self._survey = Survey(
            self._rules.all,
            after=self._after,
            functions=[*(each.function for each in self._functions), *filter(callable, self._vetoes)],
            limited=[*(each for each in self._vetoes if isinstance(each, str)), *self._rates],
            constrained=self._constraints,
        )


class Policy:
    """A policy is the gate's view of a `Governance`, with a method for each stage that judges a call."""

    def __init__(self, governance: Governance) -> None:
        self._governance = governance

    @property
    def rules(self) -> list[Rule]:
        """These are its deny, ask, confirm and allow rules, in that order, other than those with `after`."""
        return self._governance._rules.all

    @property
    def after_rules(self) -> list[AfterRule]:
        return self._governance._after

    @property
    def named_rules(self) -> list[Rule]:
        """These are its `rules`, and those on either side of an `after`."""
        return [*self.rules, *rules_in(each for rule in self.after_rules for each in rule.patterns)]

    @property
    def default(self) -> Verdict:
        """This is its verdict on a call that nothing covers."""
        return self._governance._default.verdict

    @property
    def survey(self) -> Survey:
        """This compares what it names with the tools that it has met."""
        return self._governance._survey

    def listed(self) -> list[tuple[RuleKind, str]]:
        """Give the kind of each rule, with its text or its function's name."""
        return [(kind, _label(each, kind)) for each, kind in self._governance._as_given]

    def amended(
        self, added: Iterable[tuple[RuleKind, str]], dropped: Collection[str], default: Verdict | None
    ) -> Governance:
        """Give a copy without the rules that are listed as `dropped`, and with these and that default."""
        given = self._governance
        kept = [(kind, each) for each, kind in given._as_given if _label(each, kind) not in dropped]
        lists: dict[str, Any] = {}
        for kind, rule in (*kept, *added):
            lists.setdefault(kind, []).append(rule)
        return Governance(
            **lists,
            default=default or given._default.verdict,
            unreadable=given._unreadable,
            permissions=given.permissions,
            veto=given._vetoes,
            rate_limits=given._rates,
            constraints=given._constraints,
        )

    def handed_on(self) -> Governance:
        """Give the part that goes with a handoff: the rules with `after`, and no default."""
        part = Governance()
        part._after, part._is_handed_on = self.after_rules, True
        return part

    def named_tools(self) -> set[str]:
        """Give every tool's name, or glob of names, that it mentions."""
        given = self._governance
        vetoed = (each for each in given._vetoes if isinstance(each, str))
        return {*(rule.tool for rule in self.named_rules), *vetoed, *given._rates, *given._constraints}

    def named_permissions(self) -> set[str]:
        """Give every "resource:action" that it grants or revokes."""
        permissions = self._governance.permissions
        return set(map(":".join, permissions._entries)) if permissions else set()

    def needs_calls(self, names: Collection[str], parameters: Collection[str] | None) -> str | None:
        """Name what would have to see each call of the tool that has these names, if anything would.

        Its `parameters` are None if they are unknown.
        """
        given = self._governance
        rules = [*self.rules, *rules_in(each for rule in self.after_rules for each in rule.target)]
        for rule in (each for each in rules if each.brackets and any(map(each.is_about, names))):
            if rule.names_one_tool or (rule.verdict != "allow" and _could_apply(rule, parameters)):
                return f"The rule {rule.written}"
        for tools in given._rates:
            if any(covers(tools, name) for name in names):
                return f"The rate limit of {tools}"
        for tools, constraints in given._constraints.items():
            is_idle = is_glob(tools) and parameters is not None and constraints.keys().isdisjoint(parameters)
            if constraints and not is_idle and any(covers(tools, name) for name in names):
                return f"The constraint on {tools}"
        return None

    async def by_functions(self, subject: Subject) -> Ruling | None:
        """Give the strictest verdict of the rules that are functions. Each is asked, as any may raise."""
        found = None
        for rule in self._governance._functions:
            if not (subject.is_harmless and rule.verdict == "allow"):
                found = strictest(found, await rule.judge(subject))
            if found and found.verdict == "deny":
                break
        return found

    def permission(self, subject: Subject, by_functions: Ruling | None = None) -> Ruling | None:
        """Give the strictest of what the rules and the permissions say, or else the default if it has one."""
        if self._governance._is_handed_on:
            return strictest(*(rule.judge(subject) for rule in self.after_rules))
        ruling = self._permission(subject, by_functions)
        if ruling.verdict == "deny" and self._governance._unreadable == "ask":
            otherwise = self._permission(replace(subject, overlooks_unreadable=True), by_functions)
            if otherwise.verdict == "deny":
                return otherwise
            return Ruling("ask", ruling.reason, rule=ruling.rule)
        return ruling

    def _permission(self, subject: Subject, by_functions: Ruling | None) -> Ruling:
        ruling = self._permission_at_first(subject, by_functions)
        if ruling.verdict == "deny" or not self._governance._after:
            return ruling
        # These only ever tighten: to ask after something does not lift a default of deny.
        return strictest(*(rule.judge(subject) for rule in self.after_rules), ruling) or ruling

    def _permission_at_first(self, subject: Subject, by_functions: Ruling | None) -> Ruling:
        given = self._governance
        by_rule = strictest(given._rules.judge(subject, subject.call.name), by_functions)
        by_alias = given._rules.judge(subject, subject.alias, may_allow=False) if subject.alias else None
        if subject.is_harmless:
            return strictest(by_rule, by_alias) or _HARMLESS
        if by_rule and by_rule.is_confirm and not (by_functions or self._may_confirm(subject)):
            by_rule = Ruling("ask", "a confirm rule covers only a part of it.")
        has_rule = bool(by_rule or by_alias)
        by_need = given.permissions._judge(subject, has_rule=has_rule) if given.permissions else None
        default = UNLISTED if subject.is_foreign and given._default.verdict == "allow" else given._default
        # An alias only ever tightens: to ask by it does not lift a default of deny.
        return strictest(by_alias, strictest(by_rule, by_need) or default) or default

    def _may_confirm(self, subject: Subject) -> bool:
        """A rule that matches one command of a line must not let its sender confirm the others too."""
        given = self._governance
        is_open = given._default.verdict == "allow" and not (given.permissions or subject.is_foreign)
        return is_open or bool(given._confirmable.judge(subject, subject.call.name))

    async def veto(self, subject: Subject) -> str | None:
        """Say why a veto blocks the call, if one does."""
        call = subject.call
        for veto in self._governance._vetoes:
            if isinstance(veto, str):
                objection = _covers(veto, subject)
            else:
                objection = await resolved(veto(subject.converted_call()))
            if objection:
                return objection if isinstance(objection, str) else f"{call.name} is vetoed."
        return None

    def rates_of(self, subject: Subject) -> dict[str, Rate]:
        """Give the rate limits that cover the call, by the glob that each was set for."""
        return {tools: rate for tools, rate in self._governance._rates.items() if _covers(tools, subject)}

    async def constraint(self, subject: Subject) -> str | None:
        """Say which constraint the call's arguments break, if any."""
        for tools, constraints in self._governance._constraints.items():
            for name, constraint in constraints.items() if _covers(tools, subject) else ():
                if name in subject.parameters or not is_glob(tools):
                    value, schema = subject.values.get(name), subject.parameters.get(name)
                    was_given = name in subject.call.arguments
                    if fault := await constraint._fault(value, schema, was_given=was_given):
                        return f"the argument '{name}' {fault}."
        return None


def _could_apply(rule: Rule, parameters: Collection[str] | None) -> bool:
    """Say whether a rule for many tools suits one that has all of these parameters, or any one of them."""
    if parameters is None:
        return True
    for names in (parameters, *([each] for each in parameters)):
        with suppress(Inapplicable):
            return bool(rule.reader({name: {"type": "string"} for name in names}, None).conditions())
    return False


def _as_rate(name: str, rate: Any) -> Rate:
    match rate:
        case [int(count), int(seconds) | float(seconds)] if count >= 0 and seconds > 0:
            return count, seconds
    raise UsageError(f"The rate of {name} is a count and its seconds, as in (5, 60), not {rate!r}.")


def _covers(tools: str, subject: Subject) -> bool:
    if subject.is_harmless and tools == "*":
        return False
    return covers(tools, subject.call.name) or bool(subject.alias and covers(tools, subject.alias))


def _label(rule: str | CallFunction, kind: RuleKind) -> str:
    return FunctionRule(rule, kind).name if callable(rule) else rule.strip()


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str) or callable(given) else list(given)


def _name(tool: Any) -> str:
    if not (isinstance(tool, str) and re.fullmatch(NAME_GLOB, tool)):
        raise UsageError(f"{tool!r} is not a tool's name, or a glob of names.")
    return tool


def _by_parameter(given: Any) -> dict[str, Constraint]:
    if not (isinstance(given, Mapping) and all(isinstance(each, Constraint) for each in given.values())):
        raise UsageError('constraints= is written as {"tool": {"parameter": Constraint(max=100)}}.')
    return dict(given)
