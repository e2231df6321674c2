"""Shows a run as it goes: its text on standard output, and all else on standard error."""

import asyncio
from collections.abc import Callable
from typing import Any, get_args

from msgspec import structs

from stoic._util.wording import shorten
from stoic.cli.prompting import can_prompt, describe_pending, prompt
from stoic.cli.terminal import command_for, note, print_json, say, spent, written_call
from stoic.kernel.events import Status
from stoic.kernel.inbox import Pending
from stoic.kernel.result import Done, Result
from stoic.kernel.stream import Discard, Error, StreamEvent, TextDelta, ToolCall, ToolProgress, ToolResult
from stoic.runtime.stream import EventSink, Stream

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


class Watcher(EventSink):
    def __init__(self, *, as_json: bool, is_chat: bool = False) -> None:
        self._as_json, self._is_chat = as_json, is_chat
        self._in_a_line = False
        self._has_said = False

    async def watch(self, stream: Stream) -> int:
        """Give the exit code."""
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
        """Asks the person at the terminal, if there is one."""
        return self._prompt if can_prompt() and not self._as_json else None

    async def _prompt(self, call: Pending) -> Any:
        self._end_line()
        return await prompt(call)

    def emit(self, event: StreamEvent) -> None:
        if self._as_json:
            return
        indent = f"  [{event.origin}] " if event.origin else ""
        match event:
            case TextDelta(text) if not event.origin:
                say(text, end="")
                self._in_a_line, self._has_said = not text.endswith("\n"), True
            case ToolCall(_, name, arguments):
                self._note(f"{indent}→ {shorten(written_call(name, arguments), 200)}")
            case ToolProgress(_, message):
                self._note(f"{indent}… {shorten(message, 200)}")
            case ToolResult(_, content, is_error):
                self._note(f"{indent}{'✗' if is_error else '←'} {shorten(content, 200)}")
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
        for call in result.pending:
            verb = "approve" if call.kind == "approval" else "answer"
            self._note(f"{describe_pending(call)}\n  {command_for(verb, result.session, call.id)}")
        if result.status == "blocked":
            self._note(result.error)
        if self._is_chat and result.status == "completed":
            return self._end_line()
        return self._note(f"{result.status}: {spent(result.turns, result.usage)}, session {result.session}")

    def _note(self, text: str) -> None:
        self._end_line()
        note(text)

    def _end_line(self) -> None:
        if self._in_a_line:
            self._in_a_line = False
            say("")
