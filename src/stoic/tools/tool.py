"""A tool: what the model is told about it, how its arguments are checked, and how it is run."""

import re
from collections.abc import Callable, Iterable
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from msgspec import json
from msgspec.structs import replace

from stoic._util.aio import call_off_loop
from stoic._util.wording import shorten, unknown
from stoic.kernel.errors import StoicError, UsageError
from stoic.kernel.messages import ToolSpec
from stoic.tools.context import ToolContext
from stoic.tools.repairs import Forms, Problem, Reading, repair

if TYPE_CHECKING:
    from jsonschema.protocols import Validator

_LEGAL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")

GOAL_PARAMETERS = {
    "type": "object",
    "properties": {"goal": {"type": "string", "description": "The whole task. It sees nothing else."}},
    "required": ["goal"],
}
"""Those of any agent that is offered as a tool."""


class ToolError(StoicError):
    """Raise it in a tool to give the model exactly this text as an error result."""


class ToolOptions(TypedDict, total=False):
    idempotent: bool
    """Running it twice does no harm, so a call that a crash cut short is run again."""
    sequential: bool
    """It runs alone, after the calls before it in its turn."""
    timeout: float | None
    """The seconds that one call may take."""
    needs: str | Iterable[str | tuple[str, str]] | None
    """The permissions that it needs, each a "resource:action" such as "fs:read"."""


class Tool:
    """A tool given by a JSON Schema and a handler, sync or async. For a function, see `tool`.

    schema = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
    Tool("weather", "Today's weather.", schema, lambda ctx, arguments: forecast(arguments["city"]))
    """

    _is_harmless = False
    """Whether it is one of Stoic's own that pass the gate unless a rule names them."""
    _is_foreign = False
    """Whether it stands for another agent's own tool, so that running it only grants permission."""
    _is_never_cut = False
    """Whether its result enters the history whole, however long it is."""
    _root: Path | None = None
    """What its `path` is relative to, if not the working folder."""

    def __init__(
        self,
        name: str,
        description: str,
        parameters: dict[str, Any],
        handler: Callable[[ToolContext, dict[str, Any]], Any],
        **options: Unpack[ToolOptions],
    ) -> None:
        self._configure(name, options)
        self._description, self._parameters, self._handler = description, parameters, handler

    def _configure(self, name: str, options: ToolOptions) -> None:
        if not _LEGAL_NAME.fullmatch(name):
            raise UsageError(
                f"{name!r} cannot name a tool. Give it a name of 1 to 64 letters, digits, _ or -."
            )
        for option in options.keys() - ToolOptions.__annotations__.keys():
            raise UsageError(unknown("tool option", option, ToolOptions.__annotations__))
        self.name = name
        self.idempotent = bool(options.get("idempotent"))
        self.sequential = bool(options.get("sequential"))
        self.needs = _as_needs(options.get("needs"))
        self.timeout = options.get("timeout")
        if self.timeout is not None and not (isinstance(self.timeout, int | float) and self.timeout > 0):
            raise UsageError(f"The timeout of {name} must be seconds above zero, not {self.timeout!r}.")

    def _alone(self) -> "Tool":
        """A copy that is sequential."""
        twin = copy(self)
        twin.sequential, twin.spec = True, replace(self.spec, sequential=True)
        return twin

    def __repr__(self) -> str:
        return f"<tool {self.name}>"

    @cached_property
    def spec(self) -> ToolSpec:
        description, parameters = self._describe()
        # As the log will give it back, or every wake would look like a change of tools.
        parameters = json.decode(json.encode({"type": "object", "properties": {}} | parameters))
        return ToolSpec(self.name, description, parameters, self.idempotent, self.sequential)

    def _describe(self) -> tuple[str, dict[str, Any]]:
        from jsonschema import SchemaError

        try:
            self._validator.check_schema(self._parameters)
        except SchemaError as error:
            raise UsageError(f"The parameters of {self.name} are no JSON Schema: {error.message}") from error
        return self._description, self._parameters

    @cached_property
    def _validator(self) -> "Validator":
        from jsonschema.validators import validator_for
        from referencing import Registry

        # An empty registry, so that a $ref is never fetched from the network.
        return validator_for(self._parameters)(self._parameters, registry=Registry())

    @cached_property
    def _forms(self) -> Forms:
        return Forms(self.spec.parameters)

    def _repair(self, arguments: dict[str, Any]) -> Reading:
        """The arguments as they are meant, and what `_check` would overlook in them."""
        if self._is_foreign:  # Its agent runs it with what it has, whatever is made of that here.
            return Reading(arguments)
        try:
            return repair(arguments, self.spec.parameters, self._forms, is_typed=False)
        except (AttributeError, TypeError, RecursionError):  # A server's schema may be malformed.
            return Reading(arguments)

    def _accept(self, arguments: dict[str, Any]) -> tuple[dict[str, Any], Any]:
        """Give the arguments repaired, and as `_run` takes them, or raise `ToolError`."""
        try:
            reading = self._repair(arguments)
            if problems := self._problems(reading):
                raise self._bad_arguments(problems)
            return reading.value, self._check(reading.value)
        except ToolError:
            raise
        except Exception as error:  # A validator of the user's own.
            raise self._bad_arguments([((), repr(error))]) from error

    def _problems(self, reading: Reading) -> list[Problem]:
        return reading.problems

    def _check(self, arguments: dict[str, Any]) -> Any:
        """Give the arguments as `_run` takes them, or raise `ToolError`."""
        if errors := list(self._validator.iter_errors(arguments)):
            raise self._bad_arguments((error.absolute_path, error.message) for error in errors)
        return json.decode(json.encode(arguments))  # A copy, since the history holds the original.

    def _values(self, checked: Any) -> dict[str, Any]:
        """The arguments as the tool will really get them, as JSON and with their defaults."""
        properties = self.spec.parameters["properties"].items()
        defaults = {
            key: each["default"] for key, each in properties if isinstance(each, dict) and "default" in each
        }
        return {**defaults, **checked}

    def _bad_arguments(self, problems: Iterable[tuple[Iterable[str | int], str]]) -> ToolError:
        lines = [
            f"- {'.'.join(map(str, path)) or 'arguments'}: {shorten(why, 300)}" for path, why in problems
        ]
        return ToolError(
            "\n".join([f"{self.name} did not run, because its arguments are wrong:", *lines[:20]])
        )

    async def _run(self, ctx: ToolContext, checked: Any) -> Any:
        return await call_off_loop(self._handler, ctx, checked)


def _as_needs(given: str | Iterable[str | tuple[str, str]] | None) -> tuple[tuple[str, str], ...] | None:
    if given is None:
        return None
    needs = []
    for each in [given] if isinstance(given, str) else given:
        match each.rsplit(":", 1) if isinstance(each, str) else each:
            case [str(resource), str(action)] if resource and action:
                needs.append((resource, action))
            case _:
                raise UsageError(
                    f'needs= takes a list of "resource:action", such as "fs:read", not {each!r}.'
                )
    return tuple(needs)
