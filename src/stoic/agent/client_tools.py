"""What a client brings to one run: tools that it runs itself, and a JSON Schema for the answer.

Both are logged with the run's start, so any process can wake it. See `tools/client.py` for a call's way.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from msgspec import DecodeError, json

from stoic.agent.arguments import local_tools
from stoic.agent.handoffs import guardrails_of
from stoic.agent.internals import AgentLike, internals
from stoic.agent.transfers import PREFIX, team_of
from stoic.governance.guardrails import Guardrails
from stoic.kernel import events as ev
from stoic.kernel.background import CONTROLS
from stoic.kernel.errors import Blocked, UsageError
from stoic.kernel.exchange import Request
from stoic.kernel.history import READER
from stoic.kernel.messages import ToolSpec
from stoic.kernel.state import State
from stoic.runtime.approvals import settle
from stoic.runtime.model_hooks import Hook
from stoic.runtime.run import Goal, Plugin, RunContext
from stoic.runtime.tenants import on_store
from stoic.storage import Store
from stoic.tools import LocalToolset, Tool, ToolError
from stoic.tools.client import ForeignSchema, as_specs, checked_schema, tool_of
from stoic.tools.results import as_result
from stoic.tools.tool import invoker_of, with_invoker
from stoic.tools.toolset import SessionToolset

_RESERVED = (ev.ANSWER, ev.QUESTION, READER, *CONTROLS)
_TRIES = 3
_HOLD_VALUES = ("const", "enum", "default", "examples")
_HOLD_SCHEMAS_BY_NAME = ("properties", "patternProperties", "dependentSchemas", "$defs", "definitions")


async def checked_tools(first: AgentLike, given: Any, guardrails: Guardrails) -> tuple[ToolSpec, ...]:
    """Check a run's `client_tools`. The model reads their words, so those are input like the goal."""
    described = [
        {"name": each.name, "description": each.description, "parameters": each.parameters}
        for each in as_specs(given)
    ]
    screened = await _screened(described, guardrails, "the client's tools")
    specs = as_specs(given if screened is described else screened)
    own, declared = _tools_of(first), declared_for_client(first)
    taken = {*map(str.lower, _RESERVED), *(tool.name.lower() for tool in own if not tool.spec.for_client)}
    for name in (each.name for each in specs):
        if name.lower() in taken or name.lower().startswith(PREFIX) or name.endswith("search_tools"):
            raise UsageError(
                f"The agent has a use of its own for the name {name!r}. Rename the client's tool."
            )
    # What the agent declares for its client holds, whatever the client says of that tool.
    return tuple(each for each in specs if each.name not in declared)


def declared_for_client(first: AgentLike) -> set[str]:
    """Name the tools that the agent, and those that it hands over to, leave to their client."""
    return {tool.name for tool in _tools_of(first) if tool.spec.for_client}


def _tools_of(first: AgentLike) -> list[Tool]:
    return [tool for agent in team_of(first).values() for tool in local_tools(internals(agent).toolsets)]


async def checked_output(first: AgentLike, given: Any, guardrails: Guardrails) -> dict[str, Any]:
    """Check a run's `output_schema`."""
    if any(internals(each).output for each in team_of(first).values()):
        raise UsageError(
            "The form of this agent's answer is its own `output`, so a run cannot choose another."
        )
    what = "The schema of the answer"
    return checked_schema(what, await _screened(checked_schema(what, given), guardrails, what.lower()))


async def give_result(
    first: AgentLike, store: Store, session: str, id: str, result: Any, *, is_error: bool, by: str | None
) -> None:
    """Settle a call that waits for the client, or raise `NotPending`.

    The client has nothing else to give, so a result that a guardrail blocks becomes the call's error.
    """
    guardrails = await guardrails_of(on_store(first, store), session)
    try:
        text = as_result(result)
        assert isinstance(text, str)
        text = await guardrails.check_input(text)
    except Blocked as blocked:
        text, is_error = f"The call ran, but its result is withheld: {blocked}", True
    except ToolError as error:
        text, is_error = str(error), True
    await settle(store, session, id, "answer", ToolError(text) if is_error else text, by)


class FromClient(Plugin):
    """Offers the model what the run's start says that its client has brought."""

    async def prepare(self, run: RunContext, goal: Goal | None) -> None:
        started = goal.started if goal else run.state.run.started
        if started.output_schema is not None:
            run.config.toolsets.append(LocalToolset([_answer_tool(started.output_schema)]))
            if goal:
                started.tries = _TRIES
        toolset: Any = _ClientTools(started.client_tools, run.state)
        run.config.toolsets.append(toolset)
        if started.require_tool and started.client_tools:

            def narrow(request: Request) -> Request | None:
                wanted = [each for each in request.tools if each in started.client_tools]
                last = run.state.last_run  # A replay has none.
                has_spoken = last.has_spoken if last else request.messages[-1].role != "user"
                return request.replace(tools=wanted) if wanted and not has_spoken else None

            hooks = run.config.model_hooks
            before = [Hook(narrow, "before_model", "request"), *hooks.before]
            run.config.model_hooks = replace(hooks, before=before)


class _ClientTools(SessionToolset):
    """It comes last, and gives way to any tool of the agent's, such as one that a server has just listed."""

    def __init__(self, specs: Sequence[ToolSpec], state: State) -> None:
        self._tools, self._state = [tool_of(each) for each in specs], state

    async def _tools_for(self, scratch: Mapping[str, Any], offered: Mapping[str, Tool]) -> Sequence[Tool]:
        # A call that waits for one of the agent's tools is never the client's, even if that tool has gone.
        waiting = (step.spec for step in self._state.calls if step.spec and not step.spec.for_client)
        taken = {*map(str.lower, offered), *(each.name.lower() for each in waiting)}
        return [each for each in self._tools if each.name.lower() not in taken]


async def _screened(value: Any, guardrails: Guardrails, what: str) -> Any:
    """Check a JSON value as one text, since its keys are the client's words too."""
    if (checked := await guardrails.check_input(text := json.encode(value).decode())) == text:
        return value
    try:
        return json.decode(checked)
    except DecodeError:
        raise Blocked(f"A guardrail has changed {what} beyond use.") from None


def _answer_tool(schema: dict[str, Any]) -> Tool:
    """Make `return_result`, whose one argument has this schema."""
    moved = _rebased(schema)
    definitions = {key: moved.pop(key) for key in ("$defs", "definitions") if key in moved}
    parameters = {"type": "object", "properties": {"result": moved}, "required": ["result"], **definitions}
    described = (ev.ANSWER, "Give your final answer. This ends the task.", parameters, lambda *_: "Accepted.")
    tool = with_invoker(Tool(*described, idempotent=True, sequential=True), ForeignSchema(*described))
    invoker_of(tool).is_harmless = True
    return tool


def _rebased(node: Any) -> Any:
    """Copy a schema so that its references hold once it is that of the argument `result`."""
    if isinstance(node, list):
        return [_rebased(each) for each in node]
    if not isinstance(node, dict):
        return node
    copied = dict(node)
    for key in node.keys() - _HOLD_VALUES:
        if key in _HOLD_SCHEMAS_BY_NAME and isinstance(node[key], dict):
            copied[key] = {name: _rebased(each) for name, each in node[key].items()}
        else:
            copied[key] = _rebased(node[key])
    if isinstance(ref := node.get("$ref"), str) and not ref.startswith(("#/$defs/", "#/definitions/")):
        copied["$ref"] = f"#/properties/result{ref[1:]}"
    return copied
