"""Shows a run to a person, live or from its log, and asks them about the calls that wait."""

import asyncio
import logging
import os
import sys
from collections.abc import Callable, Iterable
from textwrap import indent
from typing import Any, get_args

from msgspec import DecodeError, json, structs

from stoic._util.wording import shorten
from stoic.cli.terminal import (
    command_for,
    escape_controls,
    format_call,
    format_time,
    format_usage,
    note,
    print_json,
    say,
)
from stoic.kernel import events as ev
from stoic.kernel.events import Status
from stoic.kernel.hosted import Citation, HostedCall, finished
from stoic.kernel.inbox import Decision, Pending, Signal
from stoic.kernel.messages import Message, text_of
from stoic.kernel.result import Done, Result
from stoic.kernel.state import State
from stoic.kernel.stream import (
    Discard,
    Error,
    Speaker,
    StreamEvent,
    TextDelta,
    ToolCall,
    ToolProgress,
    ToolResult,
)
from stoic.runtime.stream import EventSink, Stream
from stoic.tools.forms import answer_in

_CHOICES = "[y]es, [n]o, [e]dit the arguments, or [l]ater? "
_OUTCOMES = "[a]nswer with its result, [r]un it again, [d]eny, or [l]ater? "
_VERBS = {"approval": ["approve"], "question": ["answer"], "outcome": ["answer", "approve", "deny"]}


def can_prompt() -> bool:
    """Say whether a person is at the terminal."""
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def describe_pending(call: Pending) -> str:
    """Describe a waiting call with every argument in full, since that is what gets approved."""
    asker = "The workflow" if call.name == ev.QUESTION else call.name
    lines = [f"{asker} asks: {call.reason}" if call.kind == "question" else f"{call.name}: {call.reason}"]
    for name, value in () if call.kind == "question" else call.arguments.items():
        text = value if isinstance(value, str) else json.encode(value).decode()
        lines.append(f"  {name} = " + text.replace("\r", "\\r").replace("\n", "\n    │ "))
    return "\n".join(lines)


async def _ask_about(call: Pending) -> Any:
    """Ask the person to settle a waiting call, and give the answer in the form that `on_suspend` takes."""
    note(describe_pending(call), fg="yellow")
    if call.kind == "question":
        text = await _input("Your answer, or nothing for later: ")
        return answer_in(text, call) if text else None
    if call.kind == "outcome":
        return await _ask_about_outcome()
    while True:
        match (await _input(_CHOICES) or "").lower():
            case "y" | "yes":
                return True
            case "n" | "no":
                return await _input("A reason for the model, if any: ") or False
            case "e" | "edit":
                try:
                    return call.arguments | json.decode(
                        await _input("The changes, as JSON: ") or "", type=dict
                    )
                except DecodeError:
                    note('That is no JSON object. Write it as in {"path": "other.txt"}.')
            case "l" | "later" | "":
                return None


async def _ask_about_outcome() -> Any:
    while True:
        match (await _input(_OUTCOMES) or "").lower():
            case "a" | "answer":
                if result := await _input("Its result, for the model: "):
                    return {"happened": True, "result": result}
            case "r" | "run":
                return {"happened": False}
            case "d" | "deny":
                return False
            case "l" | "later" | "":
                return None


async def _input(question: str) -> str | None:
    """Read a line while the event loop runs on, so that an interrupt or a deadline still ends the run."""
    import termios

    loop, ready, terminal = asyncio.get_running_loop(), asyncio.Event(), sys.stdin.fileno()
    termios.tcflush(terminal, termios.TCIFLUSH)  # What was typed ahead did not see the question.
    print(escape_controls(question), end="", file=sys.stderr, flush=True)
    loop.add_reader(terminal, ready.set)
    try:
        await ready.wait()
    finally:
        loop.remove_reader(terminal)
    return os.read(terminal, 65536).decode(errors="replace").strip() or None


EXIT_CODES: dict[Status, int] = {
    "completed": 0,
    "error": 1,
    "suspended": 3,
    "max_turns": 4,
    "token_budget": 5,
    "cost_budget": 6,
    "timeout": 7,
    "refused": 8,
    "truncated": 9,
    "blocked": 10,
    "looping": 11,
    "user_abort": 12,
}
assert EXIT_CODES.keys() == set(get_args(Status))


def _readable(content: str) -> str:
    """Give a call's result, but only the answer of a workflow's child, whose whole `Result` is logged."""
    try:
        child = json.decode(content, type=Result)
    except (DecodeError, RecursionError):
        return content
    return child.text if child.status == "completed" else f"{child.status}: {child.error or child.text}"


class RunPrinter(EventSink):
    """This prints a run as it goes: its text on standard output, and all else on standard error."""

    def __init__(self, *, as_json: bool, is_chat: bool = False, is_workflow: bool = False) -> None:
        self._as_json, self._is_chat, self._is_workflow = as_json, is_chat, is_workflow
        if logging.lastResort:  # The stream or the result shows these, and once is enough.
            logging.lastResort.addFilter(lambda record: not getattr(record, "is_streamed", False))
        self._in_a_line = False
        self._has_said = False

    async def watch(self, stream: Stream) -> int:
        """Print the stream to its end, and give the exit code."""
        code, self._has_said = EXIT_CODES["error"], False
        try:
            async for event in stream:
                if isinstance(event, Done):
                    self._finish(event.result)
                    code = EXIT_CODES[event.status]
                else:
                    self.emit(event)
        except asyncio.CancelledError:
            self._end_line()
            if not self._is_chat:
                note(f"Paused. Go on with: {command_for('wake', stream.session)}")
            raise
        return code

    @property
    def on_suspend(self) -> Callable[[Pending], Any] | None:
        """Give a function that asks the person at the terminal, or None if nobody is there."""
        return self._prompt if can_prompt() and not self._as_json else None

    async def _prompt(self, call: Pending) -> Any:
        self._end_line()
        return await _ask_about(call)

    def emit(self, event: StreamEvent) -> None:
        if self._as_json:
            return
        indent = f"  [{event.origin}] " if event.origin else ""
        match event:
            case TextDelta(text) if not (event.origin or self._is_workflow):
                say(text, end="")
                self._in_a_line, self._has_said = not text.endswith("\n"), True
            case ToolCall(_, name, arguments):
                self._note(f"{indent}→ {shorten(format_call(name, arguments), 200)}")
            case HostedCall(_, name, arguments, _, is_error):
                ending = "failed at the vendor" if is_error else "ran at the vendor"
                self._note(f"{indent}→ {shorten(format_call(name, arguments), 200)} {ending}")
            case ToolProgress(_, message):
                self._note(f"{indent}… {shorten(message, 200)}")
            case ToolResult(_, content, is_error):
                self._note(f"{indent}{'✗' if is_error else '←'} {shorten(_readable(content), 200)}")
            case Speaker(agent, giver):
                self._note(f"{indent}{giver} hands over to {agent}." if giver else f"{indent}{agent} speaks.")
                self._has_said &= bool(event.origin)
            case Discard() if not event.origin:
                self._note("That reply was cut off, and the next one replaces it.")
            case Error(message):
                self._note(f"{indent}{message}")

    def _finish(self, result: Result) -> None:
        if self._as_json:
            return print_json(
                {key: value for key, value in structs.asdict(result).items() if key != "messages"}
            )
        was_streamed = self._has_said and result.output is None  # A typed answer comes as a call.
        if result.text and not was_streamed and result.status != "error":
            say(result.text)
        for source in _sources(result.citations):
            self._note(f"Source: {source}")
        for call in result.pending:
            commands = [command_for(verb, result.session, call.id) for verb in _VERBS[call.kind]]
            self._note("\n  ".join([describe_pending(call), *commands]))
        if result.wake_at:
            self._note(f"`stoic serve` wakes it at {result.wake_at.astimezone():%F %T %Z}.")
        if result.status in ("blocked", "cost_budget") and result.error:
            self._note(result.error)
        if self._is_chat and result.status == "completed":
            return self._end_line()
        usage = format_usage(None if self._is_workflow else result.turns, result.usage)
        return self._note(f"{result.status}: {usage}, session {result.session}")

    def _note(self, text: str) -> None:
        self._end_line()
        note(text)

    def _end_line(self) -> None:
        if self._in_a_line:
            self._in_a_line = False
            say("")


def _sources(citations: Iterable[Citation]) -> list[str]:
    return list(dict.fromkeys(" ".join(f"{each.title} {each.url}".split()) for each in citations))


_LONGEST_RESULT = 600


class Transcript:
    """This prints a session's log, one event at a time. With `full` it leaves nothing out."""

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
                heading = (
                    f"{'Arguments' if event.kind == 'workflow' else 'Goal'}, {format_time(event.at / 1000)}"
                )
                self._block(heading, self._state.history.messages[-1].text, fg="cyan")
            case ev.Imported():
                for message in event.messages:
                    self._message(message)
            case ev.Replied() if self._state.run.journal:
                if event.message.text:  # One that was interrupted has none.
                    self._block("Result", event.message.text, fg="green")
            case ev.Replied():
                if event.model and event.model != (self._answering or model):
                    self._answering = event.model
                    say(f"Model: {event.model}", dim=True)
                self._message(event.message)
            case ev.CallFinished():
                self._result(event.call_id, text_of(event.content), event.is_error)
            case ev.Detached():
                self._block(f"Receipt for {self._names.get(event.call_id)}", event.receipt, dim=True)
            case ev.Cancelled():
                say(f"The model cancels {self._names.get(event.call_id)}", dim=True)
            case ev.Instructed() if self._full:
                self._block("Instructions", "\n\n".join([event.instructions, *event.knowledge.values()]))
            case ev.Equipped():
                if event.model not in (model, ev.WORKFLOW, ev.DREAM):
                    say(f"Model: {event.model}", dim=True)
                for tool, reason in event.withheld.items():
                    say(f"Gate, {tool} is not offered: {reason}", dim=True)
            case ev.Judged() if event.verdict == "ask" or self._full:
                say(f"Gate, {event.verdict}: {event.reason}", dim=True)
            case ev.Amended() if self._full and event != ev.Amended(at=event.at):
                self._block("A hook changed the request", ev.encode(event).decode(), dim=True)
            case ev.Retried():
                self._block(f"Tried {self._names.get(event.call_id)} again", event.reason, dim=True)
            case ev.Reconciled():
                name, outcome = self._names.get(event.call_id), event.outcome.replace("_", " ")
                self._block(f"Reconciled {name}: {outcome}", event.reason, dim=True)
            case ev.Received(letter=Decision() as made) | ev.Heard(letter=Decision() as made):
                name = self._names.get(made.call_id.partition(".")[0], made.call_id)
                say(
                    f"Decided by {made.by}: {made.verdict} {name}",
                    dim=True,
                )
            case ev.Compacted():
                heading = f"Compacted at {event.tokens:,} tokens: {event.method} of {event.count} messages"
                self._block(heading, event.summary if self._full else "", dim=True)
            case ev.WaitStarted():
                until = f" until {format_time(event.until / 1000)}" if event.until else ""
                say(
                    f"Waits for the signal {event.signal}{until}" if event.signal else f"Sleeps{until}",
                    dim=True,
                )
            case ev.WaitEnded(signal=Signal() as taken):
                self._block(f"Signal {taken.kind}", self._cut(json.encode(taken.payload).decode()), fg="cyan")
            case ev.WaitEnded():
                say(f"The time of {event.key} came", dim=True)
            case ev.Patched():
                say(f"Takes the new path of {event.name}", dim=True)
            case ev.Relayed() | ev.StepCalled():
                self._message(Message("assistant", calls=(event.call,)))
            case ev.Reported():
                self._block(
                    event.kind.title(),
                    self._cut(event.data if isinstance(event.data, str) else ev.encode(event.data).decode()),
                    dim=True,
                )
            case ev.HandedOff():
                seen = "" if event.messages is None else f", with {len(event.messages)} messages"
                told = "\n\n".join([event.instructions, *event.knowledge.values()]) if self._full else ""
                self._block(f"Handed from {event.giver} to {event.agent}{seen}", told, fg="cyan")
            case ev.Forked():
                say(f"Forked from {event.session}", dim=True)
            case ev.Told():
                self._block("Stoic", event.text, fg="cyan")
            case ev.Woken():
                say(f"Woken, {format_time(event.at / 1000)}", dim=True)
            case ev.RunEnded():
                run = self._state.run
                usage = format_usage(None if run.journal else run.turns, run.usage)
                wake = f", to be woken at {format_time(event.wake_at / 1000)}" if event.wake_at else ""
                self._block(f"{event.status}: {usage}{wake}", event.error, dim=True)

    def _message(self, message: Message) -> None:
        if message.role == "tool":
            return self._result(message.call_id, message.text, message.is_error)
        if message.thinking and self._full:
            self._block("Thinking", message.thinking, dim=True)
        for ran in finished(message.hosted):
            say(f"→ {self._cut(format_call(ran.name, ran.arguments))} at the vendor", fg="yellow")
            self._result(ran.name, ran.result or "", ran.is_error)
        if message.text.strip():
            speaker = f" ({self._state.agent})" if self._state.agent else ""
            self._block(message.role.title() + speaker, message.text, fg="green")
        if message.citations:
            self._block("Sources", "\n".join(_sources(message.citations)), dim=True)
        for call in message.calls:
            self._names[call.id] = call.name
            say(f"→ {self._cut(format_call(call.name, call.arguments))}", fg="yellow")
        return None

    def _result(self, call_id: str, text: str, is_error: bool) -> None:
        name = self._names.pop(call_id, call_id)
        self._block(
            f"{'✗' if is_error else '←'} {name}",
            self._cut(_readable(text)),
            fg="red" if is_error else "yellow",
        )

    def _cut(self, text: str) -> str:
        if self._full or len(text) <= _LONGEST_RESULT:
            return text
        return f"{text[:_LONGEST_RESULT]}… ({len(text) - _LONGEST_RESULT:,} more characters; see --full)"

    def _block(self, heading: str, text: str, **style: Any) -> None:
        say(heading, **style)
        if text.strip():
            say(indent(text.strip("\n"), "  "))  # Indented, so that it cannot pass for a heading.
