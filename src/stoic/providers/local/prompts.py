"""The three questions that a guided model is asked: which tool, with what arguments, and the answer.

Each is plain chat, with user and assistant taking turns, which any chat template accepts.
"""

import json
from collections.abc import Sequence

from stoic.kernel.exchange import Request
from stoic.kernel.messages import Message, ToolSpec
from stoic.kernel.stream import ToolCall
from stoic.providers.local.sketch import sketch

NO_TOOL = "no tool"

_CHOOSE = (
    "You choose the next tool for an assistant. The assistant has no facts and can do nothing by itself, so "
    f'it uses a tool whenever one fits the request. Reply with the name of that tool. Reply "{NO_TOOL}" if '
    "none fits, or if the results so far complete the request."
)

# Only the choice sees examples. Its reply is one name, so their words cannot reach a call or an answer.
_TRAVEL = "Tools:\n- train_times(station): List departures.\n- book_seat(train): Reserve a seat.\n\n"
_GARDEN = "Tools:\n- plant_notes(plant): Read the notes on a plant.\n\n"
_BOOKING = "Request: Get me a seat on the next train from Leeds.\n"
_TIMES = 'train_times(station="Leeds") returned: T41 at 9:05'
_EXAMPLES = (
    (f"{_GARDEN}Request: How tall does the fig grow?", "plant_notes"),
    (f"{_GARDEN}Request: Good morning, how are you?", NO_TOOL),
    (f'{_GARDEN}Request: When is mint sown?\nplant_notes(plant="mint") returned: April', NO_TOOL),
    (f"{_TRAVEL}{_BOOKING}".strip(), "train_times"),
    (f"{_TRAVEL}{_BOOKING}{_TIMES}", "book_seat"),
    (f'{_TRAVEL}{_BOOKING}{_TIMES}\nbook_seat(train="T41") returned: done', NO_TOOL),
    (f"{_TRAVEL}Request: When can I leave Leeds?\n{_TIMES}", NO_TOOL),
    (f"{_TRAVEL}Request: Write a line about the sea.", NO_TOOL),
)


def choice(request: Request, tools: Sequence[ToolSpec]) -> tuple[str, list[Message]]:
    *earlier, latest = _exchanges(request.messages)
    lines = ["Tools:", *(f"- {_signature(tool)}: {tool.description}" for tool in tools), ""]
    if request.system:
        lines.append(f"Instructions: {request.system}")
    lines += (f"Earlier, {message.role}: {message.text}" for message in earlier)
    lines.append(f"Request: {latest.text}")
    examples = [
        message for case, name in _EXAMPLES for message in (Message("user", case), Message("assistant", name))
    ]
    return _CHOOSE, [*examples, Message("user", "\n".join(lines))]


def arguments(request: Request, tool: ToolSpec) -> tuple[str, list[Message]]:
    system = (
        f"{request.system}\n\nYou handle the user's request by calling the function {tool.name}. "
        f"{tool.description}\nIts parameters: {sketch(tool.parameters)}\n"
        "Reply with only the arguments, as JSON. Take their values from the request."
    )
    return system.strip(), _exchanges(request.messages)


def answer(request: Request) -> tuple[str, list[Message]]:
    *earlier, latest = _exchanges(request.messages)
    if request.messages[-1].role == "tool":
        latest = Message(
            "user", f"{latest.text}\n\nUsing what was returned, reply to my request in plain words."
        )
    return request.system, [*earlier, latest]


def _exchanges(messages: Sequence[Message]) -> list[Message]:
    """Folds calls and results into the user's side. A model that sees itself call a tool does it again."""
    calls = {call.id: call for message in messages for call in message.calls}
    folded: list[Message] = []
    for message in messages:
        if message.calls:
            continue
        text = message.text
        if message.role == "tool":
            text = (
                f"{_written(calls[message.call_id])} {'failed' if message.is_error else 'returned'}: {text}"
            )
        side = Message("assistant" if message.role == "assistant" else "user", text)
        if folded and folded[-1].role == side.role:
            side = Message(side.role, f"{folded.pop().text}\n{text}")
        folded.append(side)
    return folded


def _written(call: ToolCall) -> str:
    if isinstance(call.arguments, str):
        return f"{call.name}(...)"
    return f"{call.name}({', '.join(f'{name}={_json(value)}' for name, value in call.arguments.items())})"


def _signature(tool: ToolSpec) -> str:
    return f"{tool.name}({', '.join(tool.parameters.get('properties', ()))})"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
