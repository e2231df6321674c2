"""An agent's rules, and the stages in which they judge a call."""

import re
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from fnmatch import fnmatchcase
from typing import Any

from stoic._util.aio import resolved
from stoic._util.wording import unknown
from stoic.governance.constraints import Constraint
from stoic.governance.permissions import Permissions
from stoic.governance.quota import Rate, as_rate
from stoic.governance.rules import NAME_GLOB, Rule, Rules
from stoic.governance.subject import STRICTNESS, Ruling, Subject, strictest
from stoic.kernel.errors import UsageError
from stoic.kernel.events import Verdict
from stoic.kernel.messages import ToolSpec
from stoic.kernel.stream import ToolCall

UNLISTED = Ruling("ask", "it is the agent's own tool, and no rule allows it.")
_HARMLESS = Ruling("allow", "it is one of Stoic's own harmless tools.")

Veto = str | Callable[[ToolCall], Any]


class Governance:
    """What an agent's calls must pass.

        Governance(deny=["shell(rm *)"], ask=["send_email"], rate_limits={"send_email": (5, 60)})

    Deny beats ask, ask beats allow, and `default` comes last. A veto is a tool's name, or a function of the
    call that gives a reason to block it; no approval overrides one. Tools' names may be globs throughout.
    """

    def __init__(
        self,
        *,
        allow: Iterable[str] = (),
        ask: Iterable[str] = (),
        deny: Iterable[str] = (),
        default: Verdict = "allow",
        permissions: Permissions | None = None,
        veto: Iterable[Veto] | Veto = (),
        rate_limits: Mapping[str, Rate] | None = None,
        constraints: Mapping[str, Mapping[str, Constraint]] | None = None,
    ) -> None:
        if default not in STRICTNESS:
            raise UsageError(unknown("default", str(default), STRICTNESS))
        if not isinstance(permissions, Permissions | None):
            raise UsageError(f"permissions= takes a Permissions, not {permissions!r}.")
        by_verdict: dict[Verdict, Iterable[str]] = {"deny": deny, "ask": ask, "allow": allow}
        self.permissions = permissions
        self._default = Ruling(default, f"no rule covers it, and the default is to {default}.")
        self._rules = Rules(
            Rule.parse(text, key) for key, texts in by_verdict.items() for text in _listed(texts)
        )
        self._vetoes = [each if callable(each) else _name(each) for each in _listed(veto)]
        self._rates = {_name(tool): as_rate(tool, rate) for tool, rate in (rate_limits or {}).items()}
        self._constraints = {_name(tool): _by_parameter(each) for tool, each in (constraints or {}).items()}

    def _check_against(self, tool: ToolSpec) -> None:
        """Raise for a rule that could never judge this tool's calls."""
        parameters = tool.parameters["properties"]
        for name in self._named_tools() - {tool.name}:
            if name.lower() == tool.name.lower():
                raise UsageError(f"Unknown tool {name!r}. Did you mean {tool.name!r}?")
        for rule in self._rules.about(tool.name):
            if rule.glob:
                rule.parameter_in(parameters)
        for name in self._constraints.get(tool.name, {}).keys() - parameters.keys():
            raise UsageError(
                f"A constraint on {tool.name} cannot work. {unknown('parameter', name, parameters)}"
            )

    def _named_tools(self) -> set[str]:
        vetoed = (each for each in self._vetoes if isinstance(each, str))
        return {*(rule.tool for rule in self._rules.all), *vetoed, *self._rates, *self._constraints}

    def _permission(self, subject: Subject) -> Ruling:
        by_rule = self._rules.judge(subject, subject.call.name)
        by_alias = self._rules.judge(subject, subject.alias, may_allow=False) if subject.alias else None
        if subject.is_harmless:
            return strictest(by_rule, by_alias) or _HARMLESS
        has_rule = bool(by_rule or by_alias)
        by_need = self.permissions._judge(subject, has_rule=has_rule) if self.permissions else None
        default = UNLISTED if subject.is_foreign and self._default.verdict == "allow" else self._default
        # An alias only ever tightens: to ask by it does not lift a default of deny.
        return strictest(by_alias, strictest(by_rule, by_need) or default) or default

    async def _veto(self, subject: Subject) -> str | None:
        call = subject.call
        for veto in self._vetoes:
            if isinstance(veto, str):
                objection = _covers(veto, subject)
            else:
                objection = await resolved(veto(ToolCall(call.id, call.name, deepcopy(subject.values))))
            if objection:
                return objection if isinstance(objection, str) else f"{call.name} is vetoed."
        return None

    def _rates_of(self, subject: Subject) -> dict[str, Rate]:
        return {tools: rate for tools, rate in self._rates.items() if _covers(tools, subject)}

    async def _constraint(self, subject: Subject) -> str | None:
        for tools, constraints in self._constraints.items():
            for name, constraint in constraints.items() if _covers(tools, subject) else ():
                if name in subject.parameters or tools == subject.call.name:
                    was_given = name in subject.call.arguments
                    if fault := await constraint._fault(subject.values.get(name), was_given=was_given):
                        return f"the argument '{name}' {fault}."
        return None


def _covers(tools: str, subject: Subject) -> bool:
    if subject.is_harmless and tools == "*":
        return False
    return fnmatchcase(subject.call.name, tools) or bool(subject.alias and fnmatchcase(subject.alias, tools))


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
