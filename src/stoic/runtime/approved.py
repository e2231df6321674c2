"""Holds a call to the arguments that a person was shown, whatever has become of its tool since.

A pending call shows its arguments as the tool will get them: converted, and with their defaults. Those are
not simply passed to the tool later, since converting twice can change a value, and a nested model would take
its defaults for fields that were set. The call keeps its own arguments, and only what would now come out
differently is filled in from what was shown.
"""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec import json

from stoic._util.wording import unknown
from stoic.kernel.calls import CallState
from stoic.kernel.errors import UsageError
from stoic.kernel.inbox import storable
from stoic.kernel.state import State
from stoic.tools import Tool, ToolError
from stoic.tools.tool import SchemaInvoker, bad_arguments, invoker_of

# These only stand for a value: a secret, or an object that has no form in JSON.
_PLACEHOLDER = re.compile(r"\[redacted\]| at 0x[0-9a-fA-F]+>")


class Accepted(NamedTuple):
    """A tool has taken a call's arguments."""

    arguments: dict[str, Any]
    checked: Any
    """This is what the tool's invoker runs."""
    converted: dict[str, Any]
    """This is what a person is shown."""


def accept(tool: Tool, arguments: dict[str, Any]) -> Accepted:
    """Check and convert the arguments, or raise `ToolError`."""
    arguments, checked = invoker_of(tool).accept(arguments)
    return Accepted(arguments, checked, converted(tool, checked))


def converted(tool: Tool, checked: Any) -> dict[str, Any]:
    """Give checked arguments as a person is shown them. A default that is a known secret is hidden."""
    return dict(storable(invoker_of(tool).values(checked), "A call's arguments"))


def accept_as_shown(
    tool: Tool, arguments: dict[str, Any], shown: Mapping[str, Any]
) -> tuple[Accepted, list[str]]:
    """Accept the arguments so that they come out as `shown`, or raise `ToolError`.

    Also name the arguments that the tool now reads differently, whatever it is given.
    """
    try:
        today = accept(tool, arguments)
    except ToolError:  # A default may have been taken away.
        today = accept(tool, _restored(arguments, arguments, {**shown, **arguments}))
    if not _differing(shown, today):
        return today, []
    restored = accept(tool, _restored(today.arguments, today.converted, shown))
    if not _differing(shown, restored):
        return restored, []
    # What differs on every conversion, such as a salted hash, could never be approved.
    unsteady = _differing(restored.converted, accept(tool, restored.arguments))
    steady = {name: value for name, value in shown.items() if name not in unsteady}
    restored = accept(tool, _restored(today.arguments, today.converted, steady))
    return (today, changed) if (changed := _differing(steady, restored)) else (restored, [])


def why_unfit(step: CallState, tools: Mapping[str, Tool]) -> str | None:
    """Say why these tools could not run the call as it was shown, or give None if they could."""
    call = step.call
    assert isinstance(call.arguments, dict)
    if call.name not in tools:
        return tool_is_gone(call.name, tools)
    try:
        _, changed = accept_as_shown(tools[call.name], call.arguments, step.shown)
    except ToolError as error:
        return no_longer_taken(error)
    return read_differently(changed) if changed else None


def tool_is_gone(name: str, tools: Mapping[str, Tool]) -> str:
    return f"its tool has been renamed or removed, or the deps hide it. {unknown('tool', name, tools)}"


def no_longer_taken(error: ToolError) -> str:
    return f"its tool no longer takes these arguments. {error}"


def read_differently(names: list[str]) -> str:
    return f"its tool now reads {' and '.join(names)} differently than when it was shown."


def check_edit(state: State, call_id: str, edit: dict[str, Any], tool: Tool | None) -> None:
    """Raise `UsageError` if the call's tool would refuse the edit. With no `tool`, its logged schema decides.

    What only the tool's own code can see is then found at the wake, and the call waits again.
    """
    if not (step := state.step(call_id)):
        return
    given = step.call.arguments
    assert isinstance(given, dict)
    made = (call for message in reversed(state.messages) for call in message.calls)
    written = next((each.arguments for each in made if each.id == call_id), given)
    from_hooks = {name: value for name, value in given.items() if name not in written}  # They run again.
    arguments = from_hooks | step.edited(edit)
    spec = state.spec_of(step) or step.spec
    if tool:
        invoker = invoker_of(tool)
    elif spec and step.within is None:
        invoker = SchemaInvoker(spec.name, spec.description, spec.parameters, print)
    else:
        return
    try:
        if isinstance(invoker, SchemaInvoker):
            _refuse_new_keys(invoker, arguments, given)
        invoker.accept(arguments)
    except ToolError as error:
        raise UsageError(f"The edit is refused, and the call still waits. {error}") from None


def _refuse_new_keys(invoker: SchemaInvoker, arguments: dict[str, Any], given: dict[str, Any]) -> None:
    """Most schemas let an unlisted key pass, so a misspelt one would be dropped in silence."""
    known = {at for at, _ in invoker.repair(given).unlisted}
    unlisted = [(at, form) for at, form in invoker.repair(arguments).unlisted if at not in known]
    if invoker.parameters.get("additionalProperties") is False:
        unlisted += [
            ((name,), invoker.parameters)
            for name in arguments
            if name not in invoker.parameters["properties"]
        ]
    if problems := [(at, unknown("key", str(at[-1]), form["properties"])) for at, form in unlisted]:
        raise bad_arguments(invoker.name, problems)


def _differing(shown: Mapping[str, Any], today: Accepted) -> list[str]:
    return [name for name, value in shown.items() if not _agrees({name: value}, today.converted)]


def _agrees(shown: Any, today: Any) -> bool:
    """A key that is new today is no difference, and neither is the order of a list, which may be a set's."""
    if isinstance(shown, dict) and isinstance(today, dict):
        return all(key in today and _agrees(value, today[key]) for key, value in shown.items())
    if isinstance(shown, list) and isinstance(today, list) and len(shown) == len(today):
        return all(map(_agrees, shown, today)) or sorted(map(json.encode, shown)) == sorted(
            map(json.encode, today)
        )
    return bool(shown == today or (isinstance(shown, str) and _PLACEHOLDER.search(shown)))


def _restored(given: Any, today: Any, shown: Any) -> Any:
    """Give `given`, with the parts of `shown` put in wherever `today` does not agree with it."""
    if _agrees(shown, today):
        return given
    if all(isinstance(each, dict) for each in (given, today, shown)):
        return given | {
            key: _restored(given[key], today[key], value) if key in given and key in today else value
            for key, value in shown.items()
            if not _agrees({key: value}, today)
        }
    if all(isinstance(each, list) and len(each) == len(shown) for each in (shown, given, today)):
        return list(map(_restored, given, today, shown))
    return shown
