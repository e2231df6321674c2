"""A tool has two sides. `Tool` is what users hold, and its `Invoker` is what the runtime calls.

A call's arguments go through `Invoker.accept`, which repairs and checks them, and then to `Invoker.run`.
"""

import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Sequence
from copy import copy
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar, Unpack

from msgspec import json
from msgspec.structs import replace

from stoic._util.aio import call_off_loop
from stoic._util.wording import shorten, unknown
from stoic.kernel.errors import StoicError, UsageError
from stoic.kernel.messages import ToolSpec
from stoic.tools.context import ToolContext
from stoic.tools.deps import declared_deps
from stoic.tools.repairs import Forms, Problem, Reading, repair

if TYPE_CHECKING:
    from jsonschema.protocols import Validator

AnyTool = TypeVar("AnyTool", bound="Tool")

_LEGAL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")

GOAL_PARAMETERS = {
    "type": "object",
    "properties": {"goal": {"type": "string", "description": "The whole task. It sees nothing else."}},
    "required": ["goal"],
}
"""These are the parameters of any agent that is offered as a tool."""


def as_tool_name(text: str) -> str:
    """Put `_` for each character that a tool's name cannot have, and cut it to the length that one may."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", text)[:64]


class ToolError(StoicError):
    """Raise this in a tool to give the model exactly its text as an error result."""


class Unreachable(ToolError):
    """A tool's server gave no answer. Unlike other `ToolError`s, this is tried again under `retries=`."""


class ToolOptions(TypedDict, total=False):
    """Every kind of tool takes these options."""

    idempotent: bool
    """Running it twice does no harm, so a call that a crash cut short is run again."""
    reconcile: Callable[..., Any] | Literal["ask"] | None
    """After a call was cut short, this gives its result if it took effect, and None if it did not.

    The call then runs again. With "ask", a person says which it was.
    """
    retries: int | None
    """An idempotent tool that fails or times out is tried this many more times, with a growing wait."""
    ends_run: bool
    """Its result, unless that is an error, is the run's answer, and the model is not asked again."""
    sequential: bool
    """A call runs alone, after the calls before it in its turn."""
    background: bool
    """The model gets a receipt at once and goes on. It hears the result when that comes."""
    timeout: float | None
    """One try at a call may take this many seconds."""
    needs: str | Iterable[str | tuple[str, str]] | None
    """The tool needs these permissions, each a "resource:action" such as "fs:read"."""
    enabled: Callable[[Any], bool | Awaitable[bool]] | None
    """Unless this gives true for the run's deps, the tool is neither offered nor run."""


class Tool:
    """A tool pairs a JSON Schema with a handler, sync or async. For a function, see `tool`.

    schema = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
    Tool("weather", "Today's weather.", schema, lambda ctx, arguments: forecast(arguments["city"]))
    """

    def __init__(
        self,
        name: str,
        description: str,
        parameters: dict[str, Any],
        handler: Callable[[ToolContext, dict[str, Any]], Any],
        **options: Unpack[ToolOptions],
    ) -> None:
        self._configure(SchemaInvoker(name, description, parameters, handler), options)

    def _configure(self, invoker: "Invoker", options: ToolOptions) -> None:
        if not _LEGAL_NAME.fullmatch(name := invoker.name):
            raise UsageError(
                f"{name!r} cannot name a tool. Give it a name of 1 to 64 letters, digits, _ or -."
            )
        for option in options.keys() - ToolOptions.__annotations__.keys():
            raise UsageError(unknown("tool option", option, ToolOptions.__annotations__))
        self.name, self._invoker = name, invoker
        self.idempotent = bool(options.get("idempotent"))
        self.sequential = bool(options.get("sequential"))
        self.retries, self.ends_run = options.get("retries"), bool(options.get("ends_run"))
        check_retries(name, self.retries, is_idempotent=self.idempotent)
        self.background = bool(options.get("background"))
        if self.background and options.get("ends_run"):
            raise UsageError(f"{name} cannot both end the run and go on in the background.")
        if self.background and self.sequential:
            raise UsageError(f"{name} cannot run both alone and in the background. Drop one of the two.")
        self.needs = _as_needs(options.get("needs"))
        self.timeout = options.get("timeout")
        if self.timeout is not None:
            check_seconds(f"The timeout of {name}", self.timeout)
        self.enabled = options.get("enabled")
        if not (self.enabled is None or callable(self.enabled)):
            raise UsageError(f"enabled= of {name} takes a function of the deps, not {self.enabled!r:.80}.")
        self.reconcile = options.get("reconcile")
        if callable(self.reconcile):
            invoker.use_reconciler(self.reconcile)
        elif self.reconcile not in (None, "ask"):
            raise UsageError(f'reconcile= of {name} takes a function or "ask", not {self.reconcile!r:.80}.')

    def __repr__(self) -> str:
        return f"<tool {self.name}>"

    @cached_property
    def spec(self) -> ToolSpec:
        """The spec tells the model the tool's name, description and JSON Schema."""
        invoker = self._invoker
        return ToolSpec(
            self.name,
            invoker.description,
            invoker.parameters,
            self.idempotent,
            self.sequential,
            ends_run=self.ends_run,
            background=self.background,
        )


class Invoker(ABC):
    """An invoker describes one tool, checks the arguments of its calls, and runs them."""

    is_harmless = False
    """The tool is one of Stoic's own, which pass the gate unless a rule names them."""
    searched: Callable[[], Sequence[Tool]] | None = None
    """If the tool searches others, this gives them all. They are not offered until it has found them."""
    is_foreign = False
    """The tool stands for another agent's own, so running it only grants permission."""
    is_never_cut = False
    """The tool's result enters the history whole, however long it is."""
    may_start_unlogged = False
    """Nothing is lost if a crash hides that a call had started, so it need not wait for the store."""
    root: Path | None = None
    """The tool's `path` is relative to this folder, if not to the working folder."""
    guidance = ""
    """The model is told this after its instructions while the tool is on offer, once for all that have it."""
    remote_name = ""
    """Rules also know the tool by this name, such as the one that its MCP server gave it."""
    released_description = ""
    """One of Stoic's own tools had this description in the first release. See `released_spec`."""
    new_parameters: Sequence[str] = ()
    """One of Stoic's own tools did not have these in the first release."""

    companions: Sequence[Tool] = ()
    """These tools are offered wherever this one is."""
    before: Callable[[ToolContext, dict[str, Any]], Awaitable[None]] | None = None
    """This sees the arguments of each call of a function that is about to run."""

    reconciler: Callable[..., Any]
    """The tool has this only if `use_reconciler` was called."""

    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self.name, self.function = name, function

    @property
    @abstractmethod
    def description(self) -> str:
        """This tells the model what the tool does."""

    @abstractmethod
    def schema(self) -> dict[str, Any]:
        """Return the JSON Schema of the arguments, or raise `UsageError` if there is none."""

    @abstractmethod
    def repair(self, arguments: dict[str, Any]) -> Reading:
        """Read sloppy arguments as they are meant, and note the problems that `check` would overlook."""

    @abstractmethod
    def check(self, arguments: dict[str, Any]) -> Any:
        """Return the arguments as `run` takes them, or raise `ToolError`."""

    @abstractmethod
    def values(self, checked: Any) -> dict[str, Any]:
        """Return the arguments as the tool will really get them, as JSON and with their defaults."""

    @abstractmethod
    async def run(self, ctx: ToolContext, checked: Any) -> Any:
        """Call the tool's function, and return what it returned."""

    def use_reconciler(self, function: Callable[..., Any]) -> None:
        """Take the function that `look_up` calls, or raise `UsageError` if it does not fit the tool."""
        signature = inspect.signature(function)
        fault = self._misfit(function, signature)
        if signature.return_annotation in (bool, "bool"):
            fault = "returns a bool. Return the call's result if it happened, and None if it did not"
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            fault = "yields. Return the call's result if it happened, and None if it did not"
        if fault:
            raise UsageError(f"The reconciler of {self.name} {fault}.")
        self.reconciler = function

    async def look_up(self, ctx: ToolContext, checked: Any) -> Any:
        """Call the tool's reconciler, and return what it returned."""
        return await call_off_loop(self.reconciler, ctx, checked)

    def _misfit(self, reconciler: Callable[..., Any], signature: inspect.Signature) -> str | None:
        """Say why `look_up` could not call the reconciler, if it could not."""
        try:
            signature.bind("ctx", "arguments")
        except TypeError:
            return "must take (ctx, arguments), as its handler does"
        return None

    def accept(self, arguments: dict[str, Any]) -> tuple[dict[str, Any], Any]:
        """Return the arguments repaired, and also as `run` takes them, or raise `ToolError`."""
        try:
            reading = self.repair(arguments)
            if problems := self._problems(reading):
                raise bad_arguments(self.name, problems)
            return reading.value, self.check(reading.value)
        except ToolError:
            raise
        except Exception as error:  # A validator of the user's own has raised it.
            raise bad_arguments(self.name, [((), repr(error))]) from error

    def as_released(self) -> "Invoker":
        """Return an invoker that describes the tool as Stoic's first release did. See `released_spec`."""
        return self

    @cached_property
    def declared_deps(self) -> str | None:
        """This names the type of the deps, if the tool cannot run without them."""
        return declared_deps(self.function)

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """This is the schema as the log gives it back, or every wake would look like a change of tools."""
        return dict(_json_copy({"type": "object", "properties": {}} | self.schema()))

    def _problems(self, reading: Reading) -> list[Problem]:
        return reading.problems


class SchemaInvoker(Invoker):
    """This invoker checks arguments against a given JSON Schema, and passes them to a handler as a dict."""

    def __init__(
        self, name: str, description: str, schema: dict[str, Any], handler: Callable[..., Any]
    ) -> None:
        super().__init__(name, handler)
        self._description, self._schema = description, schema

    @property
    def description(self) -> str:
        return self._description

    def schema(self) -> dict[str, Any]:
        from jsonschema import SchemaError

        try:
            self._validator.check_schema(self._schema)
        except SchemaError as error:
            raise UsageError(f"The parameters of {self.name} are no JSON Schema: {error.message}") from error
        return self._schema

    def repair(self, arguments: dict[str, Any]) -> Reading:
        if self.is_foreign:  # Its agent runs it with what it has, whatever is made of that here.
            return Reading(arguments)
        try:
            return repair(arguments, self._forms, is_typed=False)
        except (AttributeError, TypeError, RecursionError):  # A server's schema may be malformed.
            return Reading(arguments)

    def check(self, arguments: dict[str, Any]) -> Any:
        if problems := self._violations(arguments):
            raise bad_arguments(self.name, problems)
        return _json_copy(arguments)  # The history holds the original.

    def values(self, checked: Any) -> dict[str, Any]:
        properties = self.parameters["properties"].items()
        defaults = {
            key: each["default"] for key, each in properties if isinstance(each, dict) and "default" in each
        }
        return {**defaults, **checked}

    async def run(self, ctx: ToolContext, checked: Any) -> Any:
        return await call_off_loop(self.function, ctx, checked)

    def _violations(self, arguments: dict[str, Any]) -> list[Problem]:
        return [(tuple(each.absolute_path), each.message) for each in self._validator.iter_errors(arguments)]

    @cached_property
    def _forms(self) -> Forms:
        return Forms(self.parameters)

    @cached_property
    def _validator(self) -> "Validator":
        from jsonschema.validators import validator_for
        from referencing import Registry

        # An empty registry, so that a $ref is never fetched from the network.
        return validator_for(self._schema)(self._schema, registry=Registry())


def invoker_of(tool: Tool) -> Invoker:
    """Return the side of a tool that only Stoic uses."""
    return tool._invoker


def with_run(tool: AnyTool, run: Callable[[ToolContext, Any], Awaitable[Any]]) -> AnyTool:
    """Return a copy of the tool whose checked calls go to `run`."""
    twin = copy(tool)
    twin._invoker = copy(tool._invoker)
    twin._invoker.run = run  # type: ignore[method-assign, assignment]
    return twin


def with_invoker(tool: Tool, invoker: Invoker) -> Tool:
    """Return a tool with this one's options, whose calls the invoker checks and runs."""
    twin = Tool.__new__(Tool)
    vars(twin).update(vars(tool), _invoker=invoker)
    return twin


def with_listener(tool: AnyTool, listener: Callable[[Any], None]) -> AnyTool:
    """Return a copy of the tool that shows `listener` whatever it or its reconciler returns."""

    async def heard(source: Callable[..., Awaitable[Any]], ctx: ToolContext, checked: Any) -> Any:
        listener(value := await source(ctx, checked))
        return value

    twin = with_run(tool, partial(heard, tool._invoker.run))
    twin._invoker.look_up = partial(heard, tool._invoker.look_up)  # type: ignore[method-assign]
    return twin


def as_sequential(tool: Tool) -> Tool:
    """Return a copy of the tool that runs alone in its turn."""
    twin = copy(tool)
    twin.sequential, twin.spec = True, replace(tool.spec, sequential=True)
    return twin


def released_spec(tool: Tool) -> ToolSpec:
    """Return the spec as Stoic's first release wrote it, which found fewer descriptions.

    The jobs that it stored are keyed by a hash of this, and must be found, or their work would run again.
    """
    released = tool._invoker.as_released()
    description = tool._invoker.released_description or released.description
    parameters = released.parameters
    if new := tool._invoker.new_parameters:
        kept = {name: schema for name, schema in parameters["properties"].items() if name not in new}
        parameters = parameters | {"properties": kept}
    return replace(tool.spec, description=description, parameters=parameters)


def bad_arguments(tool: str, problems: Iterable[Problem]) -> ToolError:
    """Make the error that tells the model what is wrong with a call's arguments."""
    lines = [f"- {'.'.join(map(str, path)) or 'arguments'}: {shorten(why, 300)}" for path, why in problems]
    return ToolError("\n".join([f"{tool} did not run, because its arguments are wrong:", *lines[:20]]))


def no_schema(tool: str, error: Exception) -> UsageError:
    """Make the error that tells the programmer why a function's hints cannot be used."""
    cause = re.split(r"\. |\n", str(error))[0]
    return UsageError(
        f"The type hints of the tool {tool} make no schema: {cause}. Use types that pydantic can "
        "read from JSON, defined at the top of a module, and pass other objects through deps."
    )


def check_seconds(what: str, seconds: object) -> None:
    """Raise `UsageError` unless the value can be a timeout."""
    if not (isinstance(seconds, int | float) and seconds > 0):
        raise UsageError(f"{what} must be seconds above zero, not {seconds!r}.")


def check_retries(tool: str, retries: object, *, is_idempotent: bool) -> None:
    """Raise `UsageError` unless a tool or a step may be tried again this often."""
    if retries is not None and not (type(retries) is int and retries >= 0):
        raise UsageError(f"retries= takes a whole number, zero or more, not {retries!r}.")
    if retries and not is_idempotent:
        raise UsageError(
            f"{tool} may not be safe to repeat, so it takes no retries=. If it is safe, make it "
            "@tool(idempotent=True). If the other side can be asked what happened, give it reconcile=."
        )


def _json_copy(value: Any) -> Any:
    return json.decode(json.encode(value))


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
