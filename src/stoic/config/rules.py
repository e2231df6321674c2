"""An agent's `governance` in `stoic.toml`."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Any

from msgspec import Struct, field, structs

from stoic.config.values import fill, within
from stoic.governance import Constraint, Governance, Permissions
from stoic.governance.governance import Policy
from stoic.kernel.errors import UsageError
from stoic.tools import Tool


class _Permissions(Struct):
    mode: Any = "default"
    grant: list[str] = field(default_factory=list)
    grant_with_approval: list[str] | dict[str, str] = field(default_factory=list)
    revoke: list[str] = field(default_factory=list)


class _Constraint(Struct):
    required: bool = False
    min: int | float | None = None
    max: int | float | None = None
    one_of: list[Any] | None = None
    pattern: str | None = None
    check: str | None = None


class _Governance(Struct):
    allow: list[str] = field(default_factory=list)
    ask: list[str] = field(default_factory=list)
    deny: list[str] = field(default_factory=list)
    default: Any = "allow"
    permissions: dict[str, Any] | None = None
    veto: list[str] = field(default_factory=list)
    rate_limits: dict[str, Any] = field(default_factory=dict)
    constraints: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)


def build_governance(table: dict[str, Any], load: Callable[[str], Any]) -> Governance:
    with within("governance"):
        given = fill(_Governance, table)
        return Governance(
            allow=given.allow,
            ask=given.ask,
            deny=given.deny,
            default=given.default,
            permissions=None if given.permissions is None else _permissions(given.permissions),
            veto=[load(each) if ":" in each else each for each in given.veto],
            rate_limits=given.rate_limits,
            constraints={
                tool: {name: _constraint(each, load) for name, each in parameters.items()}
                for tool, parameters in given.constraints.items()
            },
        )


def check_names(governance: Governance, tools: Iterable[Tool]) -> None:
    """A rule may name what the agent lacks, but one that nearly names something of its own is a slip."""
    own = list(tools)
    _check("tool", Policy(governance).named_tools(), {tool.name for tool in own})
    _check(
        "permission",
        Policy(governance).named_permissions(),
        {":".join(need) for tool in own for need in tool.needs or ()},
    )
    for rule in Policy(governance).rules:
        matched = [tool for tool in own if fnmatchcase(tool.name, rule.tool)]
        _check(
            "parameter",
            [rule.parameter or ""],
            {p for tool in matched for p in tool.spec.parameters["properties"]},
        )


def _check(kind: str, names: Iterable[str], known: set[str]) -> None:
    for name in sorted(set(names) - known):
        if "*" not in name and (near := get_close_matches(name.lower(), known, cutoff=0.8)):
            raise UsageError(f"governance: Unknown {kind} {name!r}. Did you mean {near[0]!r}?")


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
