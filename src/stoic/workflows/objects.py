"""Hands a step's function the objects that the code gave it, while the gate and the log see their JSON.

JSON loses things, such as a subclass, a `SecretStr` or a dict's integer keys. So an argument is made from
its JSON only if a hook or a person has changed it, or if it is not of its parameter's type.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from inspect import Parameter
from types import UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin

from stoic._util.aio import call_off_loop
from stoic.tools import ToolContext, ToolError
from stoic.tools.function import FunctionInvoker
from stoic.tools.repairs import Reading, is_same
from stoic.tools.tool import Invoker, bad_arguments
from stoic.workflows.values import is_plain


class _Checked(NamedTuple):
    shown: dict[str, Any]
    """This is the JSON that rules and people judge."""
    objects: dict[str, Any]


class ObjectsInvoker(Invoker):
    """Checks and runs one step. `typed` is its function's own invoker, if the hints make a schema."""

    def __init__(
        self,
        name: str,
        function: Callable[..., Any],
        signature: inspect.Signature,
        typed: FunctionInvoker | None,
        given: dict[str, Any],
        logged: dict[str, Any],
    ) -> None:
        super().__init__(name, function)
        self._signature, self._typed, self._logged = signature, typed, logged
        self._objects = {key: _copied(each, logged[key]) for key, each in given.items() if not is_plain(each)}
        self.root = typed.root if typed else None

    @property
    def description(self) -> str:
        return self._typed.description if self._typed else ""

    def schema(self) -> dict[str, Any]:
        if self._typed:
            return self._typed.parameters
        return {"properties": {name: {} for name in [*self._defaults(), *self._logged]}}

    def repair(self, arguments: dict[str, Any]) -> Reading:
        return Reading(arguments)

    def check(self, arguments: dict[str, Any]) -> _Checked:
        kept = {
            name: each
            for name, each in self._objects.items()
            if name in arguments and is_same(arguments[name], self._logged[name])
        }
        if not self._typed:
            self._check_edits(arguments, kept)
            return self._unconverted(arguments, kept)
        try:
            _, checked = self._typed.accept(arguments)
        except ToolError:
            # An object of the right class may not read back, as when it has computed fields.
            given = self._defaults() | arguments | kept
            is_right = all(self._takes(name, each) for name, each in given.items())
            if kept and is_right and is_same(arguments, self._logged):
                return self._unconverted(arguments, kept)
            raise
        fitting = {name: each for name, each in kept.items() if self._takes(name, each)}
        return _Checked(self._typed.values(checked), self._typed.by_name(checked) | fitting)

    def values(self, checked: _Checked) -> dict[str, Any]:
        return checked.shown

    async def run(self, ctx: ToolContext, checked: _Checked) -> Any:
        if self._typed:
            return await self._typed.run(ctx, checked.objects)
        rest, named = dict(checked.objects), {}
        for name, each in self._signature.parameters.items():
            if each.kind is Parameter.VAR_KEYWORD:
                named[name] = rest
            elif name in rest or is_context(each):
                named[name] = rest.pop(name, ctx)
        call = inspect.BoundArguments(self._signature, named)
        return await call_off_loop(self.function, *call.args, **call.kwargs)

    async def look_up(self, ctx: ToolContext, checked: _Checked) -> Any:
        assert self._typed
        return await self._typed.look_up(ctx, checked.objects)

    def _check_edits(self, arguments: dict[str, Any], kept: dict[str, Any]) -> None:
        """With no types to go by, JSON can take the place only of other JSON."""
        problems = [
            ((name,), "It has no type that can be read from JSON, so it cannot be changed.")
            for name in self._objects.keys() - kept.keys()
        ]
        problems += [((name,), "It is missing.") for name in self._logged.keys() - arguments.keys()]
        problems += [((name,), "It is unknown.") for name in arguments.keys() - self.schema()["properties"]]
        if problems:
            raise bad_arguments(self.name, problems)

    def _takes(self, name: str, value: Any) -> bool:
        """Say whether the parameter takes the value as it is. A `Path` for a `str` it does not."""
        return self._typed is not None and _is_of(self._typed.hint_of(name), value)

    def _unconverted(self, arguments: dict[str, Any], kept: dict[str, Any]) -> _Checked:
        defaults = self._defaults()
        shown = {name: each for name, each in defaults.items() if is_plain(each)}
        return _Checked(shown | arguments, defaults | deepcopy(arguments) | kept)

    def _defaults(self) -> dict[str, Any]:
        bound = getattr(self.function, "keywords", {})  # What a partial has bound stays out of the log.
        return {
            name: each.default
            for name, each in self._signature.parameters.items()
            if each.default is not Parameter.empty and name not in bound and not is_context(each)
        }


def is_context(parameter: Parameter) -> bool:
    """Say whether Stoic fills in this parameter, without resolving its hint."""
    return "ToolContext" in str(parameter.annotation)


def _is_of(hint: Any, value: Any) -> bool:
    """Say whether the value is of the type. It is not, if Python cannot test that."""
    origin, inner = get_origin(hint), get_args(hint)
    if hint is Any or (hint is float and type(value) is int):
        return True
    if origin in (Union, UnionType):
        return any(_is_of(each, value) for each in inner)
    if origin is Literal:
        return value in inner
    if origin is dict and inner:
        return isinstance(value, dict) and _is_of(list[inner[1]], [*value.values()])  # type: ignore[valid-type]
    if origin in (list, set, Sequence, Iterable) and inner:
        is_collection = isinstance(value, origin) and not isinstance(value, Iterator)
        return is_collection and all(_is_of(inner[0], each) for each in value)
    try:
        return not origin and isinstance(value, hint)
    except TypeError:
        return False


def _copied(value: Any, logged: Any) -> Any:
    """A wake does not run the step, so the code must never see what a step does to its arguments."""
    if isinstance(value, Iterator):
        return iter(logged)  # Logging has used it up.
    if isinstance(logged, list | dict):
        with suppress(TypeError):  # It holds something that cannot be copied, such as a lock.
            return deepcopy(value)
    return value
