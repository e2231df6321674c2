"""The `governance` table of an agent in `stoic.toml`."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Any, cast

from msgspec import Struct, structs

from stoic.config.values import fill, within
from stoic.governance import Constraint, Governance, Permissions
from stoic.governance.after import needs_in_effect
from stoic.governance.governance import Policy
from stoic.kernel.errors import UsageError
from stoic.tools import Tool

_FIRST_PARAMETER = re.compile(r"^([A-Za-z_][\w-]*)\s*(?:!?=|[<>]=?\s*\d)")


class _Permissions(Struct):
    mode: Any = "default"
    grant: list[str] = []
    grant_with_approval: list[str] | dict[str, str] = []
    revoke: list[str] = []


class _Constraint(Struct):
    required: bool = False
    min: int | float | None = None
    max: int | float | None = None
    one_of: list[Any] | None = None
    pattern: str | None = None
    check: str | None = None


class _Governance(Struct):
    allow: list[str] = []
    ask: list[str] = []
    confirm: list[str] = []
    deny: list[str] = []
    default: str = "allow"
    unreadable: str = "deny"
    permissions: dict[str, Any] | None = None
    veto: list[str] = []
    rate_limits: dict[str, Any] = {}
    constraints: dict[str, dict[str, dict[str, Any]]] = {}


def build_governance(table: dict[str, Any], load: Callable[[str], Any]) -> Governance:
    """Make the rules that the table describes. `load` imports each "module:attribute" in it."""
    with within("governance"):
        given = fill(_Governance, table)
        return Governance(
            allow=_rules(given.allow, load),
            ask=_rules(given.ask, load),
            confirm=_rules(given.confirm, load),
            deny=_rules(given.deny, load),
            default=cast(Any, given.default),
            unreadable=cast(Any, given.unreadable),
            permissions=None if given.permissions is None else _permissions(given.permissions),
            veto=[load(each) if ":" in each else each for each in given.veto],
            rate_limits=given.rate_limits,
            constraints={
                tool: {name: _constraint(each, load) for name, each in parameters.items()}
                for tool, parameters in given.constraints.items()
            },
        )


def check_names(governance: Governance, tools: Iterable[Tool]) -> None:
    """Raise for a likely typo: a name in a rule that nearly matches a tool, permission or parameter."""
    own, policy = list(tools), Policy(governance)
    needs = {":".join(need) for tool in own for need in tool.needs or ()}
    _check_spelling("tool", policy.named_tools(), {tool.name for tool in own})
    _check_spelling("permission", policy.named_permissions(), needs)
    in_effect = {":".join(need) for tool in own for need in needs_in_effect(tool.name, tool.needs)}
    remembered = [each.written for rule in policy.after_rules for each in rule.patterns if each.need]
    _check_spelling("permission", remembered, in_effect)
    for rule in policy.named_rules:
        matched = [tool for tool in own if fnmatchcase(tool.name, rule.tool)]
        parameters = {name for tool in matched for name in tool.spec.parameters["properties"]}
        _check_spelling("parameter", _FIRST_PARAMETER.findall(rule.brackets), parameters)


def _check_spelling(kind: str, names: Iterable[str], known: set[str]) -> None:
    for name in sorted(set(names) - known):
        if "*" not in name and (near := get_close_matches(name.lower(), known, cutoff=0.8)):
            raise UsageError(f"governance: Unknown {kind} {name!r}. Did you mean {near[0]!r}?")


def _rules(written: list[str], load: Callable[[str], Any]) -> list[Any]:
    """Import the rules that are a "module:function"."""
    rules = []
    for each in written:
        is_reference = re.fullmatch(r"[^()]+:[\w.]+", each.strip()) and not re.search(r"(?i)\safter\s", each)
        if is_reference and not callable(function := load(each.strip())):
            raise UsageError(f"{each!r} is not a function, so it cannot be a rule.")
        rules.append(function if is_reference else each)
    return rules


def _permissions(table: dict[str, Any]) -> Permissions:
    with within("permissions"):
        given = fill(_Permissions, table)
        permissions, asked = Permissions(given.mode), given.grant_with_approval
        for each in given.grant:
            permissions.grant(*_need(each))
        for each, note in (asked if isinstance(asked, dict) else dict.fromkeys(asked, "")).items():
            permissions.grant_with_approval(*_need(each), note)
        for each in given.revoke:
            permissions.revoke(*_need(each))
    return permissions


def _need(text: str) -> tuple[str, str]:
    resource, _, action = text.rpartition(":")
    if not (resource and action):
        raise UsageError(f'{text!r} is not a "resource:action", such as "fs:read".')
    return resource.strip(), action.strip()


def _constraint(table: dict[str, Any], load: Callable[[str], Any]) -> Constraint:
    with within("constraints"):
        given = fill(_Constraint, table)
        fields: dict[str, Any] = structs.asdict(given) | {"check": given.check and load(given.check)}
        return Constraint(**fields)
