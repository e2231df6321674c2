"""A caller's own tools and form of answer, in Chat Completions.

The protocol has no sessions, so the id of each call that a caller gets names the session that waits for it.
A request that ends in results goes on with that session, whose log counts, and not the history that was sent.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from msgspec import json

from stoic.agent.arguments import RunOptions
from stoic.agent.client_tools import give_result
from stoic.kernel import events as ev
from stoic.kernel.errors import NotPending, UsageError
from stoic.kernel.history_import import import_history
from stoic.kernel.inbox import Pending
from stoic.kernel.messages import text_of
from stoic.kernel.state import State
from stoic.kernel.usage import Usage
from stoic.runtime.approvals import pending_calls
from stoic.runtime.config import new_call_id
from stoic.runtime.log import read_events
from stoic.server.backend import Backend

_CALL_ID = re.compile(r"(call_[0-9a-f]+)_([0-9a-f]+)")


class Place(NamedTuple):
    """A response tells of the run that starts `after` that many of the session's events."""

    session: str
    after: int
    since: int = 0
    """An earlier response has told of this many of its events."""
    spent: Usage = Usage()
    """And that one has reported this much."""


class Paused(NamedTuple):
    """A run has stopped here for its caller's results."""

    place: Place
    started: ev.RunStarted
    results: dict[str, str]
    """The request has these, by the ids that their calls have in the log."""

    def goes_on_with(self, options: RunOptions, declared: set[str]) -> bool:
        """Say whether the request asks for what the run was given. If not, it needs a run of its own.

        Every run has the client's tools that its agent has `declared`, so its start does not list those.
        """
        names = {each["name"] for each in options.get("client_tools") or () if isinstance(each, dict)}
        has_same_tools = names - declared == {each.name for each in self.started.client_tools}
        has_same_form = options.get("output_schema") == self.started.output_schema
        return has_same_tools and has_same_form and not options.get("require_tool")


def tool_options(tools: Sequence[Any], choice: Any) -> RunOptions:
    """Give the options of a run for a request's `tools` and `tool_choice`."""
    functions = [_function(each, "tools") for each in tools]
    match choice:
        case None | "auto" | "required":
            return {"client_tools": functions, "require_tool": choice == "required"}
        case "none":
            return {"client_tools": []}
    name = _function(choice, "tool_choice")["name"]
    if not (chosen := [each for each in functions if each["name"] == name]):
        raise UsageError(f"'tool_choice' names {name!r:.80}, which is not among the 'tools'.")
    return {"client_tools": chosen, "require_tool": True}


def schema_of(response_format: dict[str, Any]) -> dict[str, Any] | None:
    """Give the JSON Schema that a `response_format` asks for, or None for text."""
    match response_format:
        case {"type": "text"}:
            return None
        case {"type": "json_object"}:
            return {"type": "object"}
        case {"type": "json_schema", "json_schema": {"schema": dict(schema), **rest}}:
            return {"description": rest["description"]} | schema if rest.get("description") else schema
    raise UsageError("'response_format' is text, json_object, or json_schema with a schema.")


def as_tool_call(call: Pending, session: str) -> dict[str, Any]:
    """Write a call that waits for the caller, with its arguments as the gate has left them."""
    function = {"name": call.name, "arguments": json.encode(call.arguments).decode()}
    return {"id": f"{call.call_id}_{session}", "type": "function", "function": function}


async def find_paused(backend: Backend, agent: str, messages: list[dict[str, Any]]) -> Paused | None:
    """Find the run that the closing `tool` messages are for, if the calls were this agent's."""
    given = _closing_results(messages)
    ids = [_CALL_ID.fullmatch(id) for id in given]
    if not all(ids) or len(sessions := {each[2] for each in ids if each}) != 1:
        return None
    if not await backend.store.sessions(id=(session := sessions.pop()), agent=agent):
        return None
    results = {each[1]: given[each[0]] for each in ids if each}
    state, unseen = State(), set(results)
    async for page in read_events(backend.store, session, 0):
        for event in page:
            state.apply(event)
            if isinstance(event, ev.Parked):
                unseen -= {each.call_id for each in event.pending if each.for_client}
            if isinstance(event, ev.RunEnded) and not unseen:
                place = Place(session, state.run.goal_handle - 1, state.position, state.run.usage)
                return Paused(place, state.run.started, results)
    raise UsageError(f"Session {session} has not asked for the result of {min(unseen or results)}.")


async def hand_in(backend: Backend, agent: str, paused: Paused) -> bool:
    """Settle the calls that still wait, and say whether others wait on. A repeat changes nothing."""
    store, session, others = backend.store, paused.place.session, False
    for call in await pending_calls(store, session):
        if not (call.for_client and call.call_id in paused.results):
            others = True
            continue
        with suppress(NotPending):
            result = paused.results[call.call_id]
            await give_result(
                backend.fleet.agent(agent),
                store,
                session,
                call.id,
                result,
                is_error=False,
                by=backend.decider(),
            )
    return others


def _function(given: Any, field: str) -> dict[str, Any]:
    match given:
        case {"type": "function", "function": {"name": str()} as function}:
            return dict(function)
    raise UsageError(f"'{field}' takes functions, each with a name, not {given!r:.80}.")


def _closing_results(messages: list[dict[str, Any]]) -> dict[str, str]:
    """Give the results that end the messages by their calls' ids, or raise `UsageError` if one is missing."""
    closing = list(takewhile(lambda each: each.get("role") == "tool", reversed(messages)))
    _, read = import_history(messages[-len(closing) - 1 :], new_call_id)
    calls = [call for message in read for call in message.calls]
    answered = [each.get("tool_call_id") for each in closing]
    if len(calls) != len(closing) or not all(call.wire_id in answered for call in calls):
        raise UsageError("Each of the last reply's 'tool_calls' needs one message with the role 'tool'.")
    texts = {each.call_id: text_of(each.content) for each in read if each.role == "tool"}
    return {call.wire_id: texts[call.id] for call in calls}
