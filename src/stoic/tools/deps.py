"""What a run's deps mean for a tool: whether it is offered, and whether it can run at all."""

import inspect
import re
from collections.abc import Callable
from functools import partial
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from stoic._util.aio import resolved
from stoic._util.wording import describe
from stoic.kernel.errors import UsageError
from stoic.tools.context import ToolContext
from stoic.tools.descriptions import resolved_hint

_CONTEXT_AS_TEXT = re.compile(r"\bToolContext\[(.+)\]")
_ADMITS_NONE = re.compile(r"^\W*(\w+\.)*(Any|Optional|object)\b|\bNone(Type)?\b")


class UnfitDeps(UsageError):
    """A call cannot start with the run's deps. The run stops, and may be woken with others."""


def declared_deps(function: Callable[..., Any]) -> str | None:
    """Name the type of deps that the function's context declares, unless None would do for it."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # Some built-in functions have no signature.
        return None
    bound = function.keywords if isinstance(function, partial) else {}
    hints = (each.annotation for each in parameters if each.name not in bound)
    return next(filter(None, (_deps_in(hint, function) for hint in hints)), None)


def missing_deps(tool: str, declared: str) -> UnfitDeps:
    """Make the error for a call whose tool declares deps, in a run that has none."""
    return UnfitDeps(
        f"The tool {tool} takes a ToolContext[{declared}], but this run has no deps, so it stopped before "
        "the call. Continue it with wake(session, deps=...)."
    )


async def is_enabled(tool: str, enabled: Callable[[Any], Any], deps: Any) -> bool:
    """Ask a tool's `enabled=` function about the deps, or raise `UnfitDeps` if it cannot tell."""
    try:
        return bool(await resolved(enabled(deps)))
    except Exception as error:
        advice = " This run has no deps. Continue it with wake(session, deps=...)." if deps is None else ""
        why = describe(error).rstrip(".")
        raise UnfitDeps(f"The enabled= function of the tool {tool} failed: {why}.{advice}") from error


def _deps_in(annotation: Any, function: Callable[..., Any]) -> str | None:
    if isinstance(annotation, type):  # Most are, and a bare context declares nothing.
        return None
    try:
        hint = resolved_hint(annotation, function)
    except Exception:  # It names a type that only a type checker imports, so its text must do.
        found = _CONTEXT_AS_TEXT.search(re.sub(r"ForwardRef\(|['\")]", "", str(annotation)))
        return found[1] if found and not _ADMITS_NONE.search(found[1]) else None
    for context in _members(hint):
        if get_origin(context) is ToolContext:
            kinds = _members(get_args(context)[0])
            if not any(each in (Any, object, None, NoneType) or isinstance(each, TypeVar) for each in kinds):
                return " | ".join(getattr(each, "__name__", str(each)) for each in kinds)
    return None


def _members(hint: Any) -> list[Any]:
    """List the types of a union, or the one type, behind any aliases."""
    if type(hint).__name__ == "TypeAliasType":
        return _members(hint.__value__)
    if get_origin(hint) is Annotated:
        return _members(get_args(hint)[0])
    if get_origin(hint) in (Union, UnionType):
        return [member for each in get_args(hint) for member in _members(each)]
    return [hint]
