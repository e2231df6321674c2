"""Compares what a `Governance` names with the tools that it meets, so that no slip goes unnoticed.

A rule that nearly names a tool, or that cannot apply to the tools that it does name, is a mistake at once.
One that resembles nothing may be for a tool that arrives late, so it waits until all the tools are known.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from stoic._util.wording import unknown
from stoic.governance.after import AfterRule, Pattern, Side, needs_in_effect, rules_in
from stoic.governance.conditions import Inapplicable
from stoic.governance.names import covers, is_glob, is_near, nearest, warn
from stoic.governance.rules import Rule
from stoic.kernel.errors import UsageError

# Stoic offers these only in the runs that need them.
_OCCASIONAL_TOOLS = (
    "skill",
    "skill_file",
    "memory",
    "remember",
    "read_history",
    "return_result",
    "list_background_calls",
    "wait_for_background_calls",
    "cancel_background_call",
    # Settings may hold these in a vendor's own form.
    "web_search",
    "code_execution",
)
_OCCASIONAL_NEEDS = (("fs", "read"), ("memory", "read"), ("memory", "write"))


class KnownTool(NamedTuple):
    """This is as much of a tool as rules can refer to."""

    name: str
    alias: str
    schema: dict[str, Any]
    needs: tuple[tuple[str, str], ...] | None
    root: Path | None
    function: Callable[..., Any] | None
    is_handoff: bool = False

    @property
    def names(self) -> list[str]:
        return [self.name, self.alias] if self.alias else [self.name]


class Survey:
    """A survey keeps the tools that some rules have met, and the warnings that it has given."""

    def __init__(
        self,
        rules: Sequence[Rule],
        *,
        after: Sequence[AfterRule],
        functions: Sequence[Callable[..., Any]],
        limited: Sequence[str],
        constrained: Mapping[str, Collection[str]],
    ) -> None:
        """`limited` are the tools that vetoes and rate limits name. `constrained` has parameters by tool."""
        self._after, self._patterns = after, [each for rule in after for each in rule.patterns]
        self._rules = [*rules, *rules_in(self._patterns)]
        self._functions, self._constrained = functions, constrained
        self._restricted = [*(rule.tool for rule in rules if rule.verdict != "allow"), *limited, *constrained]
        self._allowed = [rule.tool for rule in rules if rule.verdict == "allow"]
        self._tools: dict[str, KnownTool] = {}
        self._permissions: set[str] = set()
        self._said: set[str] = set()
        self._is_complete = False

    def check(
        self, own: Sequence[KnownTool], below: Iterable[KnownTool], permissions: set[str], is_complete: bool
    ) -> None:
        """Raise `UsageError` for what could never judge a new agent's own tools, and warn of the rest.

        `is_complete` says that the agent will get no others.
        """
        for tool in own:
            self._refuse_for(tool)
        self._said.clear()
        self._is_complete = is_complete
        self._tools = self._tools | {tool.name: tool for tool in (*below, *own)}
        self._warn(permissions)

    def meet(self, tools: Sequence[KnownTool], permissions: set[str], is_complete: bool) -> None:
        """Warn of what new tools or permissions show. A rule that cannot work denies its tool's calls."""
        is_news = is_complete > self._is_complete or permissions != self._permissions
        if is_news or any(tool.name not in self._tools for tool in tools):
            self._is_complete |= is_complete
            self._tools = self._tools | {tool.name: tool for tool in tools}
            self._warn(permissions)

    def check_causes(self, tools: Sequence[KnownTool], met: Collection[str]) -> None:
        """Warn of what follows an `after` and matches none of a session's tools, nor is among those `met`.

        It may be for a tool of the agent that hands over or delegates to this one, so only a run can tell.
        If this one hands over, the same goes for what precedes the `after`.
        """
        known = [*self._tools.values(), *tools]
        for rule in self._after:
            for side in (rule.target, *rule.causes) if self._hands_over else rule.causes:
                if not any(each.written in met or _is_of_any(each, known) for each in side):
                    self._say(self._of_side(rule, side, "session's"))

    @property
    def _hands_over(self) -> bool:
        return any(tool.is_handoff for tool in self._tools.values())

    def _refuse_for(self, tool: KnownTool) -> None:
        parameters = tool.schema["properties"]
        if tool.function in self._functions:
            raise UsageError(f"{tool.name} is a tool, not a rule. To name it, write {tool.name!r}.")
        for name in (*self._restricted, *self._allowed, *(each.tool for each in rules_in(self._patterns))):
            if name != tool.name and name.lower() == tool.name.lower():
                raise UsageError(f"Unknown tool {name!r}. Did you mean {tool.name!r}?")
        for rule in (each for each in self._rules if each.is_about(tool.name)):
            try:
                rule.reader(parameters, tool.root, tool.schema.get("$defs")).conditions()
            except Inapplicable:
                if rule.names_one_tool:
                    raise
        for name in self._constrained.get(tool.name, ()):
            if name not in parameters:
                raise UsageError(_idle_constraint(tool.name, name, parameters))

    def _warn(self, permissions: set[str]) -> None:
        self._permissions = permissions
        self._say([*self._of_names(), *self._of_rules(), *self._of_constraints(), *self._of_permissions()])
        self._say(self._of_after_rules())

    def _say(self, slips: Iterable[str]) -> None:
        for slip in slips:
            if slip not in self._said:
                self._said.add(slip)
                warn(slip)

    def _of_names(self) -> Iterator[str]:
        known = {name for tool in self._tools.values() for name in tool.names}
        for written, forbids in (
            *((each, True) for each in self._restricted),
            *((each, False) for each in self._allowed),
        ):
            if any(covers(written, name, forbids=forbids) for name in known):
                continue
            if near := nearest(written, known):
                yield f"The rules name {written!r}, which matches no tool. Did you mean {near!r}?"
            elif self._is_complete and not any(covers(written, name) for name in _OCCASIONAL_TOOLS):
                yield f"The rules name {written!r}, which matches none of this agent's tools."

    def _of_after_rules(self) -> Iterator[str]:
        yield from filter(None, map(self._near_miss, self._patterns))
        for rule in self._after if self._is_complete and not self._hands_over else ():
            if not any(_is_of_any(each, self._tools.values()) for each in rule.target):
                yield from self._of_side(rule, rule.target, "agent's")

    def _of_side(self, rule: AfterRule, side: Side, whose: str) -> Iterator[str]:
        """Say that a side matches no tool, unless Stoic may offer one or a near miss has been named."""
        is_occasional = any(
            _is_needed(*each.need, _OCCASIONAL_NEEDS)
            if each.need
            else any(each.rule and each.rule.is_about(name) for name in _OCCASIONAL_TOOLS)
            for each in side
        )
        if not (is_occasional or any(map(self._near_miss, side))):
            written = "|".join(each.written for each in side)
            yield f"The rule {rule.written!r} names {written!r}, which matches none of this {whose} tools."

    def _near_miss(self, pattern: Pattern) -> str | None:
        tools = self._tools.values()
        if _is_of_any(pattern, tools):
            return None
        if pattern.need:
            needs = sorted({need for tool in tools for need in needs_in_effect(tool.name, tool.needs)})
            near = self._nearest_need(*pattern.need, needs)
            return near and f"No tool needs the permission {pattern.written!r}. Did you mean {near!r}?"
        assert pattern.rule
        near = nearest(pattern.rule.tool, {name for tool in tools for name in tool.names})
        return near and f"The rules name {pattern.rule.tool!r}, which matches no tool. Did you mean {near!r}?"

    def _of_rules(self) -> Iterator[str]:
        # A rule's second reading is Stoic's own, so only the first is the user's to mend.
        first = {(each.written, each.verdict): each for each in reversed(self._rules) if each.brackets}
        for rule in first.values():
            tools = [tool for tool in self._tools.values() if any(map(rule.is_about, tool.names))]
            problems = [_problem(rule, tool) for tool in tools]
            # A rule for many tools need only suit one of them.
            if rule.names_one_tool or all(problems):
                found = sorted(filter(None, problems), key=lambda each: "Did you mean" not in each)
                yield from found[:1]

    def _of_constraints(self) -> Iterator[str]:
        for written, names in self._constrained.items():
            tools = [
                tool for tool in self._tools.values() if any(covers(written, each) for each in tool.names)
            ]
            known = {name for tool in tools for name in tool.schema["properties"]}
            yield from (
                _idle_constraint(written, name, known) for name in names if tools and name not in known
            )

    def _of_permissions(self) -> Iterator[str]:
        tools = self._tools.values()
        needs = sorted(
            {
                need
                for tool in tools
                for need in (((tool.name, "call"),) if tool.needs is None else tool.needs)
            }
        )
        for written in sorted(self._permissions):
            resource, _, action = written.rpartition(":")
            if _is_needed(resource, action, needs):
                continue
            if near := self._nearest_need(resource, action, needs):
                yield f"No tool needs the permission {written!r}. Did you mean {near!r}?"
            elif self._is_complete and not _is_needed(resource, action, _OCCASIONAL_NEEDS):
                yield f"None of this agent's tools needs the permission {written!r}."

    def _nearest_need(self, resource: str, action: str, needs: Iterable[tuple[str, str]]) -> str | None:
        near = [need for need in needs if _resembles(resource, need[0]) and _resembles(action, need[1])]
        if action in ("call", "*") and resource in self._tools:  # Its own needs stand in place of this.
            near += self._tools[resource].needs or ()
        return ":".join(near[0]) if near else None


def _is_of_any(pattern: Pattern, tools: Iterable[KnownTool]) -> bool:
    return any(
        any(map(pattern.rule.is_about, tool.names))
        if pattern.rule
        else pattern.is_needed_by(tool.name, tool.needs)
        for tool in tools
    )


def _is_needed(resource: str, action: str, needs: Iterable[tuple[str, str]]) -> bool:
    return any(fnmatchcase(need[0], resource) and fnmatchcase(need[1], action) for need in needs)


def _problem(rule: Rule, tool: KnownTool) -> str | None:
    reader = rule.reader(tool.schema["properties"], tool.root, tool.schema.get("$defs"))
    try:
        reader.conditions()
    except UsageError as error:
        return str(error)
    return reader.doubts[0] if reader.doubts else None


def _idle_constraint(tool: str, parameter: str, known: Iterable[str]) -> str:
    return f"A constraint on {tool} cannot work. {unknown('parameter', parameter, known)}"


def _resembles(written: str, name: str) -> bool:
    return fnmatchcase(name, written) or (
        bool(nearest(written, [name])) if is_glob(written) else is_near(written, name)
    )
