"""Puts a logged call before today's gate, and says what a log leaves in doubt about the verdict."""

from collections.abc import Callable, Collection
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from msgspec import json

from stoic.agent.memory import memory, remember
from stoic.backtest.calls import Attempt
from stoic.backtest.cases import Case
from stoic.backtest.parties import Party
from stoic.governance import Governance
from stoic.governance.governance import Policy
from stoic.governance.rules import RuleKind, Ruling, Subject
from stoic.kernel import events as ev
from stoic.kernel.messages import ToolSpec
from stoic.kernel.stream import ToolCall
from stoic.runtime.admission import subject_of
from stoic.runtime.gate import Gate
from stoic.runtime.lookback import HOUSEKEEPING
from stoic.tools import Tool, ToolError
from stoic.tools.repairs import Forms, repair
from stoic.tools.tool import invoker_of

_TYPES = {str: "string", bool: "boolean", int: "number", float: "number"}

_NO_AGENT = "today's code has no agent {!r}, so its rules are unknown"
_UNFIT = "today's {} does not take the logged arguments"
_NO_NEEDS = "the log does not say which permissions {} needs, and today's code does not have it"
_NO_SCHEMA = "a rule needs a parameter of {} that the log does not have"
_REDACTED = "a rule reads an argument that was redacted"
_HOSTED = "{} runs at the model's vendor, and a run would fail on a rule that reads its calls or asks"
_BY_HOOK = "a hook denied it, and hooks are not run"
_BY_RATE = "a rate limit denied it, and rate limits are not counted"

_HOOKS = "before_tool hooks are not run, so the arguments are as the hooks of the day left them"
_RATES = "rate limits are not counted, and one covers {}"
_SERVED = "{} is known only from the log, as no server is asked for its tools"
_GONE = "{} is known only from the log, as it is not among today's tools"


@dataclass(frozen=True)
class Amendment:
    """An amendment is a change to rules that is only being tried."""

    added: tuple[tuple[RuleKind, str], ...] = ()
    dropped: tuple[str, ...] = ()
    default: ev.Verdict | None = None

    def applied_to(self, party: Party) -> Gate:
        """Give the party's gate with this change to each of its sets of rules."""
        if self == Amendment():
            return party.gate
        rules = party.gate.rules or [(party.name, Governance())]
        amended = [
            (name, Policy(each).amended(self.added, self.dropped, self.default)) for name, each in rules
        ]
        return replace(party.gate, rules=amended)


class Finding(NamedTuple):
    """This is today's verdict on a call, or else the reason why a log cannot give one."""

    ruling: Ruling | None
    doubt: str = ""
    caveats: tuple[str, ...] = ()
    """The verdict rests on the rules alone, and these could still change it."""


class Judge:
    """A judge gives today's verdicts, under the amendment that it is given for each party's name."""

    def __init__(self, amendment_of: Callable[[str], Amendment] = lambda name: Amendment()) -> None:
        self._amendment_of = amendment_of
        self._gates: dict[Party, Gate] = {}

    def gate_of(self, party: Party) -> Gate:
        """Give the party's own gate."""
        if not party.is_known:
            return party.gate
        if party not in self._gates:
            self._gates[party] = self._amendment_of(party.name).applied_to(party)
        return self._gates[party]

    def causes_of(self, party: Party) -> Collection[str]:
        """Give what the party's rules with `after` wait for."""
        return self.gate_of(party).causes

    async def judge(self, case: Case) -> Finding:
        """Judge a call that came to the gate, as on its first arrival and then as it was approved."""
        logged, name, gate = case.logged, case.logged.call.name, self.gate_of(case.parties[0])
        for party in case.parties[1:]:
            gate = gate.inside(self.gate_of(party))
        gate = gate.handed_by(map(self.gate_of, case.givers))
        if not (subject := first_subject(case)):
            return Finding(None, _UNFIT.format(name))
        ruling = await gate.judge(subject, None, is_approved=False)
        if ruling.verdict == "ask" and logged.last and (again := _subject(case, logged.last)):
            later = await gate.judge(again, None, is_approved=True)
            ruling = later if later.verdict == "deny" and logged.started else ruling
        policies = [Policy(rules) for _, rules in gate.rules]
        is_limited = any(policy.rates_of(subject) for policy in policies)
        if doubt := _doubt(case, gate, subject, ruling, is_limited=is_limited):
            return Finding(None, doubt)
        caveats = [_HOOKS] if gate.before_tool else []
        if is_limited and ruling.verdict != "deny":
            caveats.append(_RATES.format(name))
        if _is_guessed(case, subject):
            caveats.append((_SERVED if case.parties[0].has_servers else _GONE).format(name))
        return Finding(ruling, "", tuple(caveats))


def _doubt(case: Case, gate: Gate, subject: Subject, ruling: Ruling, *, is_limited: bool) -> str:
    """Say why the ruling may not be the one that the call would get."""
    logged, name = case.logged, case.logged.call.name
    if isinstance(subject.values, Redacted) and subject.values.read:
        return _REDACTED
    if logged.maker == "vendor":
        needs_calls = any(Policy(rules).needs_calls([name], None) for _, rules in gate.rules)
        if ruling.verdict == "ask" or (needs_calls and ruling.reason.startswith("a rule failed")):
            return _HOSTED.format(name)
    is_guessed = _is_guessed(case, subject)
    if is_guessed and not logged.spec and ruling.reason.startswith("a rule failed"):
        return _NO_SCHEMA.format(name)
    if ruling.verdict == "deny" and (ruling.rule or ruling.stage != "permission"):
        return ""  # Nothing that is unknown could lift this.
    says_needs = (logged.started and not logged.is_format_1) or case.parties[0].has_servers
    if is_guessed and not says_needs and any(rules.permissions for _, rules in gate.rules):
        return _NO_NEEDS.format(name)
    if ruling.verdict == "deny":
        return ""
    if unknown := next((party for party in case.parties if not party.is_known), None):
        return _NO_AGENT.format(unknown.name)
    if logged.denied_at == "hook" and gate.before_tool:
        return _BY_HOOK
    return _BY_RATE if logged.denied_at == "rate_limit" and is_limited else ""


class Redacted(dict[str, Any]):
    """Some of these arguments had a secret taken out. `read` notes which of those a rule has read."""

    def __init__(self, values: dict[str, Any], read: set[str] | None = None) -> None:
        super().__init__(values)
        self.read = set() if read is None else read
        self.hidden = {key for key, value in values.items() if _is_redacted(value)}

    def __getitem__(self, key: str) -> Any:
        self.read |= self.hidden & {key}
        return super().__getitem__(key)

    def get(self, key: str, default: Any = None, /) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def values(self) -> Any:
        self.read |= self.hidden
        return super().values()

    def items(self) -> Any:
        self.read |= self.hidden
        return super().items()

    def __repr__(self) -> str:
        return repr(dict(self.items()))

    def __deepcopy__(self, memo: object) -> "Redacted":
        return Redacted(deepcopy(dict(super().items())), self.read)


def first_subject(case: Case) -> Subject | None:
    """Give the call as the gate would first see it, or None if today's tool would refuse its arguments."""
    logged = case.logged
    assert logged.first
    has_hooks = any(party.gate.before_tool or not party.is_known for party in case.parties)
    return _subject(case, logged.first if has_hooks else logged.as_written)


def stopped_subjects(case: Case) -> list[Subject]:
    """Give each form in which a call was kept from running: as it was written, hooked or edited."""
    logged = case.logged
    assert logged.first
    attempts = [logged.first, logged.as_written]
    attempts += [logged.last] if logged.last and not logged.started else []
    return [_subject(case, each) or _from_the_log(case, each.arguments) for each in attempts]


def _subject(case: Case, attempt: Attempt) -> Subject | None:
    call, subject = case.logged.call, None
    if tool := _tool_of(case):
        try:
            arguments, checked = invoker_of(tool).accept(attempt.arguments)
            subject = subject_of(tool, ToolCall(call.id, call.name, arguments), checked)
        except ToolError:
            if case.logged.maker != "workflow":  # A step's arguments may be objects, or bound by a partial.
                return None
    subject = subject or _from_the_log(case, attempt.arguments)
    subject.earlier = attempt.earlier
    if _is_redacted(attempt.arguments):
        subject.values = Redacted(subject.values)
    return subject


def _tool_of(case: Case) -> Tool | None:
    """Find today's tool for the call."""
    logged, party = case.logged, case.parties[0]
    name, spec, given = logged.call.name, logged.spec, logged.call.arguments
    own, foreign = party.tools.get(name), party.foreign_tools.get(name)
    if spec and not own:  # A conversation has these, although its agent may have no memory.
        own = next((each for each in (memory, remember) if each.spec == spec), None)
    if foreign and logged.maker == "runner" and (not own or {"title", "input"} & set(given)):
        return foreign
    is_another = own and spec and logged.may_be_thinks_own and spec.parameters != own.spec.parameters
    return None if logged.maker == "vendor" or is_another else own


def _from_the_log(case: Case, arguments: dict[str, Any]) -> Subject:
    logged, party = case.logged, case.parties[0]
    name, spec, started = logged.call.name, logged.spec, logged.started
    call = ToolCall(logged.call.id, name, arguments)
    if logged.maker == "vendor":
        own = party.tools.get(name)
        return Subject(call, arguments, {}, own.needs if own else None)
    if logged.maker == "workflow" and name not in party.tools:
        if name == ev.QUESTION:
            return Subject(call, arguments, {"question": {"type": "string"}}, (), is_harmless=True)
        if case.has_child or name in party.delegates:
            return Subject(call, arguments, {}, (), is_harmless=True)
    subject = Subject(call, *_read_by(spec, arguments))
    subject.is_harmless = bool(spec) and (name in HOUSEKEEPING or name.endswith("search_tools"))
    if name == "skill_file":
        subject.needs = (("fs", "read"),)
    elif case.has_child:
        subject.needs = ()
    elif started:
        subject.needs = started.permissions or None
        subject.alias = started.alias
    return subject


def _read_by(spec: ToolSpec | None, arguments: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Give the arguments with their defaults, and the schema of each, as far as a logged spec tells."""
    if spec is None:
        kinds = {name: _TYPES.get(type(value)) for name, value in arguments.items()}
        return arguments, {name: {"type": kind} if kind else {} for name, kind in kinds.items()}
    parameters = spec.parameters.get("properties", {})
    with suppress(AttributeError, TypeError, RecursionError):  # A server's schema may be malformed.
        arguments = repair(arguments, Forms(spec.parameters), is_typed=False).value
    schemas = ((name, each) for name, each in parameters.items() if isinstance(each, dict))
    return {name: each["default"] for name, each in schemas if "default" in each} | arguments, parameters


def _is_guessed(case: Case, subject: Subject) -> bool:
    """Say whether the call's tool is known only from the log, and may have been other than that says."""
    logged, tool = case.logged, _tool_of(case)
    if tool:
        return subject.parameters is not tool.spec.parameters["properties"]
    is_stoics = subject.is_harmless or logged.call.name == "skill_file"
    return not (is_stoics or logged.maker == "vendor" or (logged.spec and logged.spec.for_client))


def _is_redacted(value: Any) -> bool:
    return b"[redacted]" in json.encode(value)
