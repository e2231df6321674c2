"""What `before_model` hooks changed in a request.

A change never touches the history. It is logged as an `Amended` event, and the request that is sent is built
from the fold of that event, so the log still says what the model was asked.
"""

from collections import deque
from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from stoic.kernel import events as ev
from stoic.kernel.exchange import Request
from stoic.kernel.messages import Message, ToolSpec, is_blank, without_reasoning

NOT_OFFERED = "This call was denied: its tool was not on offer in this turn."


class Amendment(Struct, frozen=True):
    """Each part that is not None takes the place of the request's own."""

    system: str | None = None
    messages: tuple[Message, ...] | None = None
    tools: tuple[ToolSpec, ...] | None = None

    def applied_to(self, request: Request) -> Request:
        parts = {"system": self.system, "messages": self.messages, "tools": self.tools}
        return replace(request, **{name: part for name, part in parts.items() if part is not None})

    def hides(self, tool: str) -> bool:
        return self.tools is not None and all(each.name != tool for each in self.tools)

    def only_extends(self, last: "Amendment") -> bool:
        """Say whether a request with this amendment starts with the one that had the last."""
        if (self.system, self.tools) != (last.system, last.tools):
            return False
        if self.messages is None or last.messages is None:
            return self.messages is last.messages
        return self.messages[: len(last.messages)] == last.messages

    def without_bound_reasoning(self) -> "Amendment":
        messages = self.messages and tuple(
            without_reasoning(each) if each.native and each.native.bound else each for each in self.messages
        )
        return Amendment(self.system, messages, self.tools)


def amendment_of(event: ev.Amended, last: Amendment | None, history: Sequence[Message]) -> Amendment | None:
    """Fold the event. One that changes nothing ends the last amendment."""
    messages: list[Message] = []
    known = _known(last, history)
    for each in event.messages or ():
        messages += [each] if isinstance(each, Message) else known[each[0] : each[1]]
    if event == ev.Amended(at=event.at):
        return None
    return Amendment(event.system, None if event.messages is None else tuple(messages), event.tools)


def event_for(own: Request, changed: Request, last: Amendment | None, settings: dict[str, Any]) -> ev.Amended:
    """Describe how the hooks changed the run's own request. `settings` are theirs, as they may be logged."""
    messages, tools = tuple(changed.messages), tuple(changed.tools)
    return ev.Amended(
        system=None if changed.system == own.system else changed.system,
        messages=None if messages == own.messages else _by_reference(messages, _known(last, own.messages)),
        tools=None if tools == own.tools else tools,
        tool_choice=None if changed.tool_choice == own.tool_choice else changed.tool_choice,
        settings=None if changed.settings == own.settings else settings,
    )


def _known(last: Amendment | None, history: Sequence[Message]) -> list[Message]:
    return [*((last and last.messages) or ()), *history]


def _by_reference(messages: Sequence[Message], known: list[Message]) -> tuple[ev.Span | Message, ...]:
    """Write only the messages that the log lacks, or it would grow with the square of the turns."""
    places = {ev.encode(each): place for place, each in reversed(list(enumerate(known)))}
    written: list[ev.Span | Message] = []
    for message in messages:
        span = written[-1] if written and isinstance(written[-1], tuple) else None
        if span and known[span[1] : span[1] + 1] == [message]:
            written[-1] = span[0], span[1] + 1
        elif (place := places.get(ev.encode(message))) is not None:
            written.append((place, place + 1))
        else:
            written.append(message)
    return tuple(written)


def malformation(messages: Sequence[Message]) -> str | None:
    """Say what is wrong, unless the user speaks first, nothing is empty, and each call has its one result."""
    if not messages or messages[0].role != "user":
        return "The request does not open with the user's message."
    expected: deque[str] = deque()
    for index, message in enumerate(messages):
        if is_blank(message.content) and not message.calls:
            return f"Message {index} is empty."
        is_expected = message.call_id == (expected.popleft() if expected else "")
        if not is_expected or (message.role == "tool") != bool(message.call_id):
            return f"Message {index} breaks the pairing of calls and results."
        expected += [each.id for each in message.calls]
    return "The request ends with a call that has no result." if expected else None
