"""A session's log, for people."""

from textwrap import indent
from typing import Any

from stoic.cli.terminal import say, spent, when, written_call
from stoic.kernel import events as ev
from stoic.kernel.inbox import Decision
from stoic.kernel.messages import Message, text_of
from stoic.kernel.state import State

_LONGEST_RESULT = 600


class Transcript:
    def __init__(self, *, full: bool) -> None:
        self._full = full
        self._state = State()
        self._answering = ""
        self._names: dict[str, str] = {}

    def show(self, event: ev.Event) -> None:
        model = self._state.model
        self._state.apply(event)
        match event:
            case ev.RunStarted():
                say("")
                self._block(
                    f"Goal, {when(event.at / 1000)}", self._state.history.messages[-1].text, fg="cyan"
                )
            case ev.Imported():
                for message in event.messages:
                    self._message(message)
            case ev.Replied():
                if event.model and event.model != self._answering:
                    self._answering = event.model
                    say(f"Model: {event.model}", dim=True)
                self._message(event.message)
            case ev.CallFinished():
                self._result(event.call_id, text_of(event.content), event.is_error)
            case ev.Instructed() if self._full:
                self._block("Instructions", "\n\n".join([event.instructions, *event.knowledge.values()]))
            case ev.Equipped() if event.model != model:
                say(f"Model: {event.model}", dim=True)
            case ev.Judged() if event.verdict == "ask" or self._full:
                say(f"Gate, {event.verdict}: {event.reason}", dim=True)
            case ev.Received(letter=Decision() as made) | ev.Heard(letter=Decision() as made):
                say(
                    f"Decided by {made.by}: {made.verdict} {self._names.get(made.call_id, made.call_id)}",
                    dim=True,
                )
            case ev.Compacted():
                heading = f"Compacted at {event.tokens:,} tokens: {event.method} of {event.count} messages"
                self._block(heading, event.summary if self._full else "", dim=True)
            case ev.Relayed():
                self._message(Message("assistant", calls=(event.call,)))
            case ev.Reported():
                self._block(
                    event.kind.title(),
                    self._cut(event.data if isinstance(event.data, str) else ev.encode(event.data).decode()),
                    dim=True,
                )
            case ev.Forked():
                say(f"Forked from {event.session}", dim=True)
            case ev.Told():
                self._block("Stoic", event.text, fg="cyan")
            case ev.Woken():
                say(f"Woken, {when(event.at / 1000)}", dim=True)
            case ev.RunEnded():
                run = self._state.run
                self._block(f"{event.status}: {spent(run.turns, run.usage)}", event.error, dim=True)

    def _message(self, message: Message) -> None:
        if message.role == "tool":
            return self._result(message.call_id, message.text, message.is_error)
        if message.thinking and self._full:
            self._block("Thinking", message.thinking, dim=True)
        if message.text.strip():
            self._block(message.role.title(), message.text, fg="green")
        for call in message.calls:
            self._names[call.id] = call.name
            say(f"→ {self._cut(written_call(call.name, call.arguments))}", fg="yellow")
        return None

    def _result(self, call_id: str, text: str, is_error: bool) -> None:
        name = self._names.pop(call_id, call_id)
        self._block(f"{'✗' if is_error else '←'} {name}", self._cut(text), fg="red" if is_error else "yellow")

    def _cut(self, text: str) -> str:
        if self._full or len(text) <= _LONGEST_RESULT:
            return text
        return f"{text[:_LONGEST_RESULT]}… ({len(text) - _LONGEST_RESULT:,} more characters; see --full)"

    def _block(self, heading: str, text: str, **style: Any) -> None:
        say(heading, **style)
        if text.strip():
            say(indent(text.strip("\n"), "  "))  # Indented, so that it cannot pass for a heading.
