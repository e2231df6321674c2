"""Tools that the client runs, such as a browser or a caller of Chat Completions.

A call passes the gate like any other. It then waits in the log as a question does, and the client's result is
its answer. A request's schemas come from a stranger, so their size is bounded, as is the work of a check.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from msgspec import json
from msgspec.structs import replace

from stoic.kernel.calls import CallState
from stoic.kernel.errors import UsageError
from stoic.kernel.inbox import storable
from stoic.kernel.messages import ToolSpec
from stoic.tools.context import ToolContext, Waiting, answers_of
from stoic.tools.repairs import Problem, Reading
from stoic.tools.tool import SchemaInvoker, Tool, ToolError, with_invoker

MOST_TOOLS = 128
MOST_BYTES = 2**18
"""A run's client tools may have this size together, as JSON. So may the schema of its answer."""

_MOST_STEPS = 20_000
_DEEPEST = 100


class ClientTool(Tool):
    """The client runs this tool. A call waits, in `result.pending`, until `agent.answer` gives its result.

    locate = ClientTool("locate", "Where the user is.", {"type": "object", "properties": {}})
    """

    def __init__(self, name: str, description: str = "", parameters: dict[str, Any] | None = None) -> None:
        # All that happens here is the wait, so a call that a crash cut short can simply begin it again.
        super().__init__(name, description, parameters or {}, _result_from_client, idempotent=True)

    @cached_property
    def spec(self) -> ToolSpec:
        """The spec tells the model the tool's name, description and JSON Schema."""
        return replace(super().spec, for_client=True)


def as_answer(result: Any) -> dict[str, Any]:
    """Give a client's result as the log holds it. A `ToolError` says that the call failed."""
    return {"error": str(result)} if isinstance(result, ToolError) else {"result": result}


async def _result_from_client(ctx: ToolContext, arguments: dict[str, Any]) -> Any:
    for answer in answers_of(ctx):
        if "error" in answer:
            raise ToolError(answer["error"] or "The call failed.")
        return answer["result"]
    raise Waiting("The client runs this call. What is its result?")


class ForeignSchema(SchemaInvoker):
    """This invoker has a schema that came with a request. A check of arguments always ends soon."""

    def schema(self) -> dict[str, Any]:
        return self._schema  # `checked_schema` has seen it.

    def repair(self, arguments: dict[str, Any]) -> Reading:
        return Reading(arguments)

    def _violations(self, arguments: dict[str, Any]) -> list[Problem]:
        from jsonschema import Draft202012Validator, validators
        from referencing import Registry

        steps = iter(range(_MOST_STEPS))

        def follow(*given: Any) -> Any:
            if next(steps, None) is None:
                raise ToolError(f"{self.name} did not run, because its schema takes too long to check.")
            return Draft202012Validator.VALIDATORS["$ref"](*given)

        counted = {"$ref": follow, "$dynamicRef": follow}
        bounded = validators.extend(Draft202012Validator, counted)  # type: ignore[no-untyped-call]
        errors = bounded(_safe_part(self._schema), registry=Registry()).iter_errors(arguments)
        return [(tuple(each.absolute_path), each.message) for each in errors]


def tool_of(spec: ToolSpec) -> Tool:
    """Make the client's tool that the log describes."""
    invoker = ForeignSchema(spec.name, spec.description, spec.parameters, _result_from_client)
    tool = with_invoker(ClientTool(spec.name), invoker)
    tool.spec = spec
    return tool


def tools_for(step: CallState, offered: Mapping[str, Tool]) -> Mapping[str, Tool]:
    """Give the tools for a call. One that waited as the client's stays so, whatever is on offer by now."""
    spec, present = step.spec, offered.get(step.call.name)
    if spec and spec.for_client and not (present and present.spec.for_client):
        return {**offered, spec.name: tool_of(spec)}
    return offered


def as_specs(given: Iterable[Any]) -> tuple[ToolSpec, ...]:
    """Check a run's `client_tools`, and give them as the log holds them."""
    if not isinstance(given, list | tuple):
        raise UsageError("client_tools= takes a list.")
    if len(given) > MOST_TOOLS:
        raise UsageError(f"A client may offer {MOST_TOOLS} tools at most, not {len(given)}.")
    described = [_described(each) for each in given]
    if len(json.encode(described)) > MOST_BYTES:
        raise UsageError(f"A client's tools may take {MOST_BYTES // 1024} KB at most, as JSON.")
    specs: dict[str, ToolSpec] = {}
    for name, description, parameters in described:
        schema = {"type": "object", "properties": {}} | checked_schema(
            f"The parameters of {name}", parameters
        )
        if name in specs:
            raise UsageError(f"Two of the client's tools are called {name!r}.")
        if schema["type"] != "object":
            raise UsageError(f'The parameters of {name} must have the type "object".')
        specs[name] = replace(ClientTool(name).spec, description=description, parameters=schema)
    return tuple(specs.values())


def checked_schema(what: str, given: Any) -> dict[str, Any]:
    """Give a request's JSON Schema as the log holds it, or raise `UsageError`."""
    from jsonschema import Draft202012Validator, SchemaError

    if not isinstance(schema := storable(given, what), dict):
        raise UsageError(f"{what} must be a JSON Schema, not {given!r:.80}.")
    # A provider may need its references written out.
    written_out = zip(range(_MOST_STEPS + 1), _parts(what, schema, schema, ()), strict=False)
    if len(json.encode(schema)) > MOST_BYTES or sum(1 for _ in written_out) > _MOST_STEPS:
        raise UsageError(
            f"{what} may take {MOST_BYTES // 1024} KB, and {_MOST_STEPS:,} parts with each $ref followed."
        )
    try:
        Draft202012Validator.check_schema(_safe_part(schema))
    except SchemaError as error:
        raise UsageError(f"{what} must be a JSON Schema: {error.message:.300}") from error
    return schema


def _described(tool: Any) -> tuple[str, str, Any]:
    if isinstance(tool, ClientTool):
        return tool.name, tool.spec.description, tool.spec.parameters
    match storable(dict(tool), "A client's tool") if isinstance(tool, Mapping) else None:
        case {"name": str(name), **rest} if isinstance(description := rest.get("description") or "", str):
            return name, description, rest.get("parameters") or {}
    raise UsageError(
        f"A client's tool is a ClientTool, or a dict with name, description and parameters, not {tool!r:.80}."
    )


def _parts(what: str, node: Any, root: dict[str, Any], path: tuple[str, ...]) -> Iterator[None]:
    """Yield once for each object and list. `path` has the references that led here, and "" for each level."""
    if not isinstance(node, dict | list):
        return
    if len(path) > _DEEPEST:
        raise UsageError(f"{what} may be nested at most {_DEEPEST} levels deep, with every $ref followed.")
    yield None
    if isinstance(node, dict) and isinstance(ref := node.get("$ref"), str) and ref not in path:
        yield from _parts(what, _target(what, ref, root), root, (*path, ref))
    for key, each in node.items() if isinstance(node, dict) else enumerate(node):
        if not (path and key in ("$defs", "definitions") and node is root):
            yield from _parts(what, each, root, (*path, ""))


def _target(what: str, ref: str, root: dict[str, Any]) -> Any:
    from referencing import Registry
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012

    try:
        if ref == "#" or ref.startswith("#/"):
            return (
                Registry()
                .with_resource("", DRAFT202012.create_resource(root))
                .resolver()
                .lookup(ref)
                .contents
            )
    except (Unresolvable, TypeError, ValueError, AttributeError):
        pass
    raise UsageError(f"{what} must hold whatever a $ref points to, and {ref!r:.80} is not there.")


def _safe_part(node: Any) -> Any:
    """Copy a schema without its regular expressions, which can take for ever, and without its dialect."""
    if isinstance(node, list):
        return [_safe_part(each) for each in node]
    if not isinstance(node, dict):
        return node
    left_out = {key for key in ("pattern", "$schema") if isinstance(node.get(key), str)}
    if "patternProperties" in node:
        left_out |= {"patternProperties", "additionalProperties"}
    if isinstance(node.get("items"), list):  # An older dialect writes a tuple so.
        left_out.add("items")
    left_out |= {"unevaluatedProperties", "unevaluatedItems"}  # These follow references without a bound.
    return {key: _safe_part(each) for key, each in node.items() if key not in left_out}
