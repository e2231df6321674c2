"""Logs the error that a step raised, and makes it again from the log."""

import json
import sys
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from types import MemberDescriptorType, SimpleNamespace
from typing import Any

from stoic._util.secrets import redact
from stoic._util.wording import describe
from stoic.kernel import events as ev
from stoic.kernel.errors import Blocked, StoicError
from stoic.kernel.journal import Ending
from stoic.kernel.messages import encodable
from stoic.kernel.stream import ToolCall, ToolResult
from stoic.runtime.gate import Gate
from stoic.runtime.run import RunContext
from stoic.tools import ToolContext, ToolError
from stoic.tools.results import NoJson, as_json
from stoic.workflows.values import has_lone_surrogate

_LONGEST = 10_000
_MOST_PARTS = 50
_OUTLINES = "__outlines__"
"""Among an error's fields, this holds the numbers of those that have no form in JSON."""
_PARTS = "__parts__"
"""This holds the errors that a group, or a `ValidationError` of pydantic's, is made of."""


class OutcomeUnknown(StoicError):
    """A step was cut short, so it may or may not have taken effect.

    Catch it to check or to make up for the step, or give its tool `reconcile=` or `idempotent=True`.
    """


class _Outline(SimpleNamespace):
    """Stands for an object that an error held, such as a response with its `status_code`."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(
            f"{name!r} was not logged with the step's error. Catch the error inside the step to read it."
        )


class _AfterHooks:
    """The last `after_tool` hook. What the others took out of an error's text must not reach the log."""

    def __init__(self) -> None:
        self.held: dict[str, tuple[RunContext, BaseException]] = {}

    def __call__(self, call: ToolCall, result: ToolResult) -> None:
        if call.id in self.held:
            run, error = self.held.pop(call.id)
            own = redact(str(error)) if isinstance(error, ToolError) else describe(error)
            message = result.content.removeprefix(f"{type(error).__name__}: ")
            _record(run, call.id, error, None if result.content == own else message)


def noting_errors(gate: Gate) -> Gate:
    """Give a workflow's gate, which logs an error only as its hooks have left it."""
    return replace(gate, after_tool=(*gate.after_tool, _AfterHooks())) if gate.after_tool else gate


def note_raised(ctx: ToolContext, error: BaseException) -> None:
    """Log what it takes to raise this error again."""
    run = RunContext.of(ctx)
    if (hooks := run.config.gate.after_tool) and isinstance(hooks[-1], _AfterHooks):
        hooks[-1].held[ctx.key] = run, error
    else:
        _record(run, ctx.key, error, None)


def _record(run: RunContext, call_id: str, error: BaseException, rewritten: str | None) -> None:
    if call_id in run.state.turn and run.state.running:
        types, message, fields = _logged(error) if rewritten is None else (_types_of(error), rewritten, {})
        run.writer.record(ev.Raised(call_id, tuple(types), message, fields))


def _types_of(error: BaseException) -> list[str]:
    return [f"{each.__module__}:{each.__qualname__}" for each in type(error).__mro__[:-2]]


def _logged(error: BaseException) -> tuple[list[str], str, dict[str, Any]]:
    fields: dict[str, Any] = {}
    for name, value in _fields_of(error).items():
        try:
            if len(text := as_json(value)) < _LONGEST and not has_lone_surrogate(text):
                fields[name] = json.loads(text)
        except NoJson:  # Its texts are left out, since a connection's may be passwords.
            members = getattr(value, "__dict__", {}).items()
            if numbers := {key: each for key, each in members if isinstance(each, int) and key[0] != "_"}:
                fields.setdefault(_OUTLINES, {})[name] = json.loads(as_json(numbers))
    if isinstance(error, ExceptionGroup):
        fields[_PARTS] = [list(_logged(each)) for each in error.exceptions[:_MOST_PARTS]]
    return _types_of(error), encodable(redact(str(error))[:_LONGEST]), fields


def _fields_of(error: Any) -> dict[str, Any]:
    if isinstance(error, ExceptionGroup):
        return {"message": error.message}
    if _is_pydantics(type(error)):
        parts = error.errors(include_url=False, include_context=False, include_input=False)
        return {"title": error.title, _PARTS: parts[:_MOST_PARTS]}
    # Built-in errors keep their fields in slots. The `obj` of an AttributeError could be anything.
    slots = {
        name: value
        for kind in type(error).__mro__[:-2]
        for name, each in vars(kind).items()
        if isinstance(each, MemberDescriptorType) and name != "obj"
        if (value := getattr(error, name, None)) is not None
    }
    return {"args": list(error.args), **slots, **vars(error)}


def error_of(ending: Ending, name: str) -> Exception:
    """Make the error that a step's ending stands for."""
    if ending.kind == "unknown":
        return OutcomeUnknown(f"{name}: {ending.text}")
    if ending.kind == "denial":
        return Blocked(f"{name}: {ending.text}")
    if not (raised := ending.raised):
        return ToolError(ending.text)
    return _rebuilt(raised.types, raised.message, raised.fields)


def _rebuilt(types: tuple[str, ...], message: str, fields: dict[str, Any]) -> Exception:
    for kind in filter(None, map(_loaded_error, types)):
        with suppress(Exception):  # Some classes cannot be made without their constructor. A base stands in.
            with suppress(Exception):
                if str(error := _instance(kind, message, fields)) == message or _is_pydantics(kind):
                    return error
            # Its text comes from fields that could not be logged.
            members = {"__str__": lambda _: message, "__module__": kind.__module__}
            return _instance(type(kind.__name__, (kind,), members), message, fields)
    return ToolError(message)


def _instance(kind: Any, message: str, fields: dict[str, Any]) -> Exception:
    error: Any
    if issubclass(kind, ExceptionGroup):
        members = [_rebuilt(*each) for each in fields[_PARTS]]
        error = ExceptionGroup.__new__(kind, fields.get("message", message), members)
    elif _is_pydantics(kind):
        from pydantic_core import PydanticCustomError

        parts = fields.get(_PARTS) or [{"type": "value_error", "msg": message, "loc": ()}]
        lines = [
            {"type": PydanticCustomError(each["type"], each["msg"]), "loc": tuple(each["loc"]), "input": None}
            for each in parts
        ]
        error = kind.from_exception_data(fields.get("title", "the step"), lines, hide_input=True)
    else:
        error = kind.__new__(kind)
        outlines = {name: _Outline(**each) for name, each in fields.get(_OUTLINES, {}).items()}
        for name, value in ({"args": [message]} | fields | outlines).items():
            if name != _OUTLINES:
                with suppress(AttributeError, TypeError):  # It cannot be set.
                    setattr(error, name, value)
    assert isinstance(error, Exception)
    return error


def _is_pydantics(kind: type) -> bool:
    return hasattr(kind, "from_exception_data")


def _loaded_error(path: str) -> type[Exception] | None:
    """Find a class among those that exist. A log never chooses code to import."""
    module, _, name = path.partition(":")
    with suppress(KeyError):
        found = reduce(lambda holder, part: vars(holder)[part], name.split("."), sys.modules[module])
        return found if isinstance(found, type) and issubclass(found, Exception) else None
    kinds = [Exception]
    for kind in kinds:  # It may be defined inside a function.
        kinds += kind.__subclasses__()
    return next(
        (each for each in reversed(kinds) if (each.__module__, each.__qualname__) == (module, name)), None
    )
