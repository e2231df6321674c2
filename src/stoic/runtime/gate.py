"""The gate that every tool call passes.

    before_tool hooks ─▶ rules and permissions ─▶ vetoes ─▶ constraints ─▶ rate limits ─▶ tool ─▶ after_tool
    └─── rewrite ───┘    └─────────────────────────── judge ───────────────────────────┘          └ review ┘

A check that raises denies the call. A sub-agent's gate has its own rules and hooks, and then its parent's.
"""

import inspect
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil
from typing import Any

from stoic._util.aio import resolved
from stoic._util.wording import describe
from stoic.governance import Governance
from stoic.governance.after import AfterRule, causes_of
from stoic.governance.governance import UNLISTED, Policy
from stoic.governance.rules import Ruling, Subject, strictest
from stoic.governance.survey import KnownTool
from stoic.kernel.errors import Blocked, StoreError, UsageError
from stoic.kernel.events import Stage
from stoic.kernel.inbox import storable
from stoic.kernel.messages import Content, text_of
from stoic.kernel.stream import ToolCall, ToolResult
from stoic.storage import Store
from stoic.storage.queues import full_window
from stoic.tools import ToolContext
from stoic.tools.results import as_result
from stoic.tools.tool import Tool, ToolError, invoker_of

ContextFor = Callable[[str], ToolContext]
"""This makes the context for the hooks of the call with that id."""

_UNCOVERED = Ruling("allow", "no rule covers it.")
_BY_HOOKS = Ruling("allow", "the hooks let it pass.", "hook")


@dataclass(frozen=True)
class Gate:
    """A gate holds the rules and hooks that apply to one run's calls."""

    rules: Sequence[tuple[str, Governance]] = ()
    """Each comes with the name of the agent whose rate limits it counts."""
    before_tool: Sequence[Callable[..., Any]] = ()
    after_tool: Sequence[Callable[..., Any]] = ()
    surveyed: Governance | None = None
    """These rules, the agent's own, have met all their tools once they have met those of a run."""

    @cached_property
    def after_rules(self) -> list[AfterRule]:
        return [rule for _, rules in self.rules for rule in Policy(rules).after_rules]

    @cached_property
    def causes(self) -> tuple[str, ...]:
        """These are the patterns that its rules with `after` wait for."""
        return causes_of(self.after_rules)

    def inside(self, outer: "Gate") -> "Gate":
        """Give the gate of a sub-agent whose parent's gate is `outer`."""
        return Gate(
            (*self.rules, *outer.rules),
            (*self.before_tool, *outer.before_tool),
            (*self.after_tool, *outer.after_tool),
            self.surveyed,
        )

    def handed_by(self, givers: Iterable["Gate"]) -> "Gate":
        """Add the rules with `after` of those who can hand over a session, as what it has read goes along."""
        policies = ((name, Policy(rules)) for giver in givers for name, rules in giver.rules)
        handed = [(name, policy.handed_on()) for name, policy in policies if policy.after_rules]
        return replace(self, rules=(*self.rules, *handed)) if handed else self

    def check(self, tools: Sequence[Tool], below: Sequence[Tool] = (), *, is_complete: bool = False) -> None:
        """Refuse the rules that cannot work on a new agent's tools, and warn of those that look mistyped.

        `below` are the tools of its sub-agents, about which it only warns. `is_complete` says that no others
        will come.
        """
        for _, rules in self.rules:
            policy = Policy(rules)
            for tool in (each for each in tools if each.spec.hosted is not None):
                if what := policy.needs_calls([tool.name], tool.spec.parameters["properties"]):
                    raise cannot_hold(what, tool.name)
            own, permissions = list(map(_known, tools)), policy.named_permissions()
            policy.survey.check(own, map(_known, below), permissions, is_complete)

    def meet(self, tools: Collection[Tool]) -> None:
        """Warn, once, of the rules that look mistyped beside tools that have arrived in a run."""
        if self.rules:
            searches = filter(None, (invoker_of(each).searched for each in tools))
            hidden = (each for searched in searches for each in searched())
            own = (each for each in tools if not each.spec.for_client)  # Clients may bring any number.
            self._meet(list(map(_known, (*own, *hidden))), are_all=True)

    def check_causes(self, tools: Sequence[Tool], met: Collection[str]) -> None:
        """Warn of a cause that matches none of a session's tools, and is not among those `met`."""
        if self.surveyed:
            Policy(self.surveyed).survey.check_causes(list(map(_known, tools)), met)

    async def rewrite(self, call: ToolCall, context: ContextFor) -> dict[str, Any]:
        """Give the arguments as the hooks leave them, or raise `Blocked`."""
        arguments = call.arguments
        for hook in self.before_tool:
            shown = ToolCall(call.id, call.name, deepcopy(arguments))
            try:
                arguments = _arguments_from(shown, await call_hook(hook, context(call.id), shown))
            except Exception as error:
                raise Blocked(_why(error, "a hook")) from error
        assert isinstance(arguments, dict)
        return arguments

    async def judge(
        self, subject: Subject, store: Store | None, *, is_approved: bool, is_confirm: bool = False
    ) -> Ruling:
        """Say whether the call may run. A replay gives no `store`, and so meets no rate limit.

        A call that a later stage denies is not asked about, and uses up no rate. With `is_confirm`, what
        was approved was only a confirmation, which does not satisfy an ask rule.
        """
        if subject.is_foreign:  # Such a tool is not known before it is called.
            name, schema = subject.call.name, {"properties": subject.parameters}
            self._meet([KnownTool(name, subject.alias, schema, subject.needs, subject.root, None)])
        ruling = strictest(*[await _permission(rules, subject) for _, rules in self.rules])
        ruling = ruling or (UNLISTED if subject.is_foreign else _UNCOVERED if self.rules else _BY_HOOKS)
        if ruling.verdict == "deny":
            return ruling
        if ruling.verdict == "ask" and is_approved and (ruling.is_confirm or not is_confirm):
            ruling = Ruling("allow", "it was approved.")
        if veto := await self._denial("veto", Policy.veto, subject):
            return veto
        constraint = await self._denial("constraint", Policy.constraint, subject)
        will_run = ruling.verdict == "allow" and not constraint
        over_rate = await self._rate_limit(subject, store, take=will_run) if store else None
        return over_rate or constraint or ruling

    async def review(
        self, call: ToolCall, content: Content, is_error: bool, context: ContextFor
    ) -> tuple[Content, bool]:
        """Give the result as the hooks leave it, and whether it is an error."""
        for hook in self.after_tool:
            shown = ToolResult(call.id, text_of(content), is_error)
            try:
                outcome = await call_hook(hook, context(call.id), deepcopy(call), shown)
            except Exception as error:
                return f"The call ran, but its result is withheld: {_why(error, 'a hook')}", True
            try:
                if isinstance(outcome, ToolResult) and outcome is not shown:
                    content, is_error = as_result(outcome.content), outcome.is_error
                elif outcome is not None and outcome is not shown:
                    content = as_result(outcome)
            except ToolError as error:
                content, is_error = str(error), True
        return content, is_error

    def _meet(self, tools: list[KnownTool], *, are_all: bool = False) -> None:
        for _, rules in self.rules:
            policy = Policy(rules)
            policy.survey.meet(tools, policy.named_permissions(), are_all and rules is self.surveyed)

    async def _denial(
        self, stage: Stage, check: Callable[[Policy, Subject], Awaitable[str | None]], subject: Subject
    ) -> Ruling | None:
        for _, rules in self.rules:
            try:
                reason = await check(Policy(rules), subject)
            except Exception as error:
                reason = _why(error, f"a {stage}")
            if reason:
                return Ruling("deny", reason, stage)
        return None

    async def _rate_limit(self, subject: Subject, store: Store, *, take: bool) -> Ruling | None:
        windows = {
            f"{agent}/{tools}/{rate[1]:g}": rate
            for agent, rules in self.rules
            for tools, rate in Policy(rules).rates_of(subject).items()
        }
        try:
            full = await full_window(store, windows, subject.call.id, take=take) if windows else None
        except StoreError:
            raise
        except Exception as error:
            return Ruling("deny", _why(error, "a rate limit"), "rate_limit")
        if full is None:
            return None
        count, seconds = windows[full[0]]
        reason = (
            f"the limit is {count} calls in {seconds:g} seconds. The next is free in {ceil(full[1])} seconds."
        )
        return Ruling("deny", reason, "rate_limit")


def cannot_hold(what: str, tool: str) -> UsageError:
    """Make the error for a check that would have to see each call of a hosted tool."""
    return UsageError(
        f"{what} cannot hold for {tool}, which runs at the model's vendor, where Stoic does not see its "
        f"calls. Allow or deny {tool} as a whole, or use a tool of your own."
    )


async def call_hook(hook: Callable[..., Any], ctx: ToolContext, *shown: Any) -> Any:
    """Call a hook, sync or async. It gets the context if it has a further parameter called `ctx`."""
    try:
        takes_context = "ctx" in list(inspect.signature(hook).parameters)[len(shown) :]
    except ValueError:  # Some built-in functions have no signature.
        takes_context = False
    return await resolved(hook(*shown, ctx=ctx) if takes_context else hook(*shown))


def _known(tool: Tool) -> KnownTool:
    invoker = invoker_of(tool)
    return KnownTool(
        tool.name,
        invoker.remote_name,
        tool.spec.parameters,
        tool.needs,
        invoker.root,
        invoker.function,
        bool(tool.spec.hands_to),
    )


async def _permission(rules: Governance, subject: Subject) -> Ruling | None:
    policy = Policy(rules)
    try:
        return policy.permission(subject, await policy.by_functions(subject))
    except Exception as error:
        return Ruling("deny", _why(error, "a rule"))


def _arguments_from(shown: ToolCall, outcome: Any) -> Any:
    if outcome is False:
        raise Blocked
    call = shown if outcome is None or outcome is True else outcome
    arguments = call.arguments if isinstance(call, ToolCall) and call.name == shown.name else call
    if not isinstance(arguments, Mapping):
        raise TypeError("before_tool gives None or the call's new arguments, or raises Blocked")
    return storable(dict(arguments), "The arguments")


def _why(error: Exception, who: str) -> str:
    if isinstance(error, Blocked):
        return str(error) or f"{who} blocked it."
    return f"{who} failed: {describe(error)}"
