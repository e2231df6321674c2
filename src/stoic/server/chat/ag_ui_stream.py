"""Writes a reply as AG-UI's events, and keeps the messages that those events build at the client.

A client runs any call of its own tools that has no result. So such a call is held back until it has passed
the gate, and is then sent with the arguments that the gate has left.
"""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, assert_never

from ag_ui import core as ag
from msgspec import json, to_builtins

from stoic._util.wording import shorten
from stoic.kernel.hosted import Citation
from stoic.server.chat.ag_ui_messages import snapshots, user_message
from stoic.server.chat.items import (
    Arguments,
    Call,
    End,
    Exchange,
    Handoff,
    Item,
    Outcome,
    Output,
    Reasoning,
    Retract,
    Settled,
    Step,
    StepEnd,
    Text,
    Wait,
)

Events = Iterator[ag.BaseEvent]

_LONGEST_RESULT = 2**20
_APPROVAL = {
    "type": "object",
    "properties": {
        "approved": {"type": "boolean"},
        "editedArgs": {"type": "object"},
        "reason": {"type": "string"},
    },
    "required": ["approved"],
}


class Encoder:
    """Turns a thread's items into events, for a client that `has` these messages and runs these tools."""

    def __init__(self, has: Sequence[ag.Message], client_tools: Collection[str]) -> None:
        self.output: Any = None
        """This is the last reply's typed answer."""
        self.may_differ = False
        """If so, the client may have kept reasoning, which only a snapshot with some of its own removes."""
        self._client_tools = client_tools
        self._given = {each.tool_call_id: each for each in has if isinstance(each, ag.ToolMessage)}
        replies = (each for each in has if isinstance(each, ag.AssistantMessage))
        self._known = {call.id for reply in replies for call in reply.tool_calls or ()}
        self._messages: dict[str, ag.Message] = {}
        self._results: dict[str, ag.ToolMessage] = {}
        self._calls: dict[str, tuple[str, Call]] = {}
        """Each has the id of its step, whether or not it has been sent."""
        self._step, self._speaker = "", ""
        self._open: dict[str, list[str]] = {}
        """The step has sent these pieces of its "text", its "reasoning" and its calls, and not ended them."""

    @property
    def messages(self) -> list[ag.Message]:
        """List the messages so far, with each result after its call."""
        listed: list[ag.Message] = []
        for message in self._messages.values():
            calls = message.tool_calls or () if isinstance(message, ag.AssistantMessage) else ()
            listed += [message, *(self._results[each.id] for each in calls if each.id in self._results)]
        return listed

    def recall(self, history: Sequence[Exchange], waits: Iterable[Wait]) -> None:
        """Take a history as sent, with those of the waiting calls that the client has been given."""
        for exchange in history:
            self.output = None
            if exchange.said:
                self.add(user_message(exchange.id, exchange.said))
            finished = {each.call_id for each in exchange.items if isinstance(each, Outcome)}
            for item in exchange.items:
                deque(self.encode(item), 0)
                if isinstance(item, Call) and item.name in self._client_tools and item.id in finished:
                    deque(self._send_call(item, self._step), 0)
        for wait in waits:
            if wait.kind == "client" and (id := wait.own_call_id) in self._known:
                deque(self._hand_over(wait), 0)
                if id in self._given:
                    self._results[id] = self._given[id]

    def add(self, message: ag.UserMessage) -> None:
        """Take a user's message as sent."""
        self._messages[message.id] = message

    def encode(self, item: Item) -> Events:
        """Yield the item's events. For an `End`, that is all but the last event, which `ending` gives."""
        match item:
            case Text(text):
                yield from self._end_reasoning()
                yield from self._say(text)
            case Reasoning(text):
                yield from self._reason(text)
            case Step(id):
                self._step = id
            case StepEnd():
                yield from self._end_all()
            case Arguments(id, name, text):
                if name not in self._client_tools:
                    yield from self._end_reasoning()
                    yield from self._write_call(id, name, text, self._step)
            case Call(id, name):
                self._calls[id] = self._step, item
                if name not in self._client_tools:
                    yield from self._end_reasoning()
                    yield from self._send_call(item, self._step)
            case Outcome():
                yield from self._conclude(item)
            case Retract():
                yield from self._retract()
            case Output(value, is_final):
                self.output = value if is_final else None
                yield ag.CustomEvent(name="stoic.output", value={"value": value, "isFinal": is_final})
            case Citation():
                yield from self._cite(item)
            case Handoff(agent, giver):
                self._speaker = agent
                yield ag.CustomEvent(name="stoic.handoff", value={"agent": agent, "giver": giver})
            case End():
                yield from self._end_all()
            case Settled():
                pass  # The call's result follows.
            case _:
                assert_never(item)

    def offer(self, waits: Iterable[Wait]) -> Events:
        """Send the calls that the client is to run now."""
        for wait in waits:
            if wait.kind == "client":
                yield from self._hand_over(wait)

    def ending(self, end: End, thread: str, run: str) -> ag.BaseEvent:
        """Give the stream's last event."""
        if end.failure:
            return ag.RunErrorEvent(message=end.failure, code=end.status)
        outcome: Any
        if interrupts := [_interrupt(each) for each in end.waits if each.kind in ("approval", "question")]:
            outcome = ag.RunFinishedInterruptOutcome(interrupts=interrupts)
        elif end.status == "user_abort":
            outcome = ag.RunFinishedCancelledOutcome()
        else:
            owed = [each.own_call_id for each in end.waits if each.kind == "client"]
            outcome = ag.RunFinishedSuccessOutcome(pending_tool_call_ids=owed or None)
        about = {
            "status": end.status,
            "waitingForOthers": [w.call_id for w in end.waits if w.kind == "other"],
        }
        return ag.RunFinishedEvent(
            thread_id=thread, run_id=run, outcome=outcome, result=self.output, metadata={"stoic": about}
        )

    def _reply(self, step: str) -> ag.AssistantMessage:
        reply = self._messages.setdefault(step, ag.AssistantMessage(id=step, name=self._speaker or None))
        if not isinstance(reply, ag.AssistantMessage):  # A user's message has been given the same id.
            reply = self._messages[step] = ag.AssistantMessage(id=step)
        return reply

    def _say(self, text: str) -> Events:
        if "text" not in self._open:
            name = self._reply(self._step).name
            yield ag.TextMessageStartEvent(message_id=self._step, role="assistant", name=name)
        self._open.setdefault("text", []).append(text)
        if text:
            yield ag.TextMessageContentEvent(message_id=self._step, delta=text)

    def _reason(self, text: str) -> Events:
        id = self._reasoning_id
        if "reasoning" not in self._open:
            self._messages.setdefault(id, ag.ReasoningMessage(id=id, content=""))
            yield ag.ReasoningStartEvent(message_id=id)
            yield ag.ReasoningMessageStartEvent(message_id=id, role="reasoning")
        self._open.setdefault("reasoning", []).append(text)
        if text:
            yield ag.ReasoningMessageContentEvent(message_id=id, delta=text)

    @property
    def _reasoning_id(self) -> str:
        return f"{self._step}-reasoning"

    def _end_reasoning(self) -> Events:
        if (pieces := self._open.pop("reasoning", None)) is not None:
            if isinstance(message := self._messages[self._reasoning_id], ag.ReasoningMessage):
                message.content += "".join(pieces)
            yield ag.ReasoningMessageEndEvent(message_id=message.id)
            yield ag.ReasoningEndEvent(message_id=message.id)

    def _end_all(self) -> Events:
        yield from self._end_reasoning()
        if (pieces := self._open.pop("text", None)) is not None:
            reply = self._reply(self._step)
            reply.content = (reply.content or "") + "".join(pieces)
            yield ag.TextMessageEndEvent(message_id=reply.id, metadata=reply.metadata)
        unfinished, self._open = self._open, {}
        yield from (ag.ToolCallEndEvent(tool_call_id=id) for id in unfinished)

    def _retract(self) -> Events:
        """The protocol cannot take words back, so a snapshot without them follows."""
        yield from self._end_all()
        self._reply(self._step)
        has, self.may_differ = self.messages, True
        for id in (self._step, self._reasoning_id):
            self._messages.pop(id, None)
        yield from snapshots(has, self.messages)

    def _cite(self, cited: Citation) -> Events:
        fields = to_builtins(cited)
        if not cited.url.startswith(("https://", "http://")):  # A page makes a link of it.
            del fields["url"]
        reply = self._reply(self._step)
        reply.metadata = {"citations": [*(reply.metadata or {}).get("citations", ()), fields]}
        yield ag.CustomEvent(name="stoic.citation", value={"messageId": reply.id, **fields})

    def _write_call(self, id: str, name: str, text: str, step: str) -> Events:
        if id not in self._open:
            self._reply(step)
            yield ag.ToolCallStartEvent(tool_call_id=id, tool_call_name=name, parent_message_id=step)
        self._open.setdefault(id, []).append(text)
        if text:
            yield ag.ToolCallArgsEvent(tool_call_id=id, delta=text)

    def _send_call(self, call: Call, step: str) -> Events:
        text = call.arguments if isinstance(call.arguments, str) else json.encode(call.arguments).decode()
        if not any(self._open.get(call.id, ())):
            yield from self._write_call(call.id, call.name, text, step)
        del self._open[call.id]
        reply, function = self._reply(step), ag.FunctionCall(name=call.name, arguments=text)
        others = (each for each in reply.tool_calls or () if each.id != call.id)
        reply.tool_calls = [*others, ag.ToolCall(id=call.id, function=function)]
        yield ag.ToolCallEndEvent(tool_call_id=call.id)

    def _is_sent(self, id: str, step: str) -> bool:
        reply = self._messages.get(step)
        return isinstance(reply, ag.AssistantMessage) and any(
            each.id == id for each in reply.tool_calls or ()
        )

    def _hand_over(self, wait: Wait) -> Events:
        call = Call(wait.own_call_id, wait.name, wait.arguments)
        step, _ = self._calls.get(wait.call_id) or (self._step or call.id, None)
        if not (self._is_sent(call.id, step) and self._calls.get(call.id) == (step, call)):
            self._calls[call.id] = step, call
            yield from self._send_call(call, step)

    def _conclude(self, outcome: Outcome) -> Events:
        if (id := outcome.call_id) not in self._calls:
            return
        step, call = self._calls[id]
        if call.name in self._client_tools and not self._is_sent(id, step):
            return  # It must not look like one to run, so only a snapshot shows it, with its result.
        text = (
            outcome.text if len(outcome.text) <= _LONGEST_RESULT else shorten(outcome.text, _LONGEST_RESULT)
        )
        earlier = self._results.get(id)
        if not earlier or earlier.content != text:
            own_id = self._given[id].id if id in self._given else f"{id}-result"
            self._results[id] = ag.ToolMessage(id=own_id, tool_call_id=id, content=text)
            about = {"status": outcome.status}
            self._results[id].metadata = about
            yield ag.ToolCallResultEvent(
                message_id=own_id, tool_call_id=id, content=text, role="tool", metadata=about
            )


def _interrupt(wait: Wait) -> ag.Interrupt:
    if wait.kind == "question":
        return ag.Interrupt(
            id=wait.id,
            reason="input_required",
            message=wait.question,
            tool_call_id=wait.call_id,
            response_schema=wait.schema,
        )
    return ag.Interrupt(
        id=wait.id,
        reason="tool_call",
        message=f"May {wait.name} run?",
        tool_call_id=wait.call_id,
        response_schema=_APPROVAL,
        metadata={"name": wait.name, "arguments": wait.arguments},
    )
