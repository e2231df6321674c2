"""This module turns a request into an ACP prompt, and the agent's updates into text, events and usage."""

from base64 import b64encode
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from acp.schema import AudioContentBlock, ImageContentBlock, TextContentBlock
from msgspec import json

from stoic._util.secrets import redact
from stoic.acp.connection import Json
from stoic.governance.foreign import Announcements, foreign_subject
from stoic.kernel import events as ev
from stoic.kernel.exchange import Request
from stoic.kernel.messages import Audio, File, Message, encodable, files_of, parts_of
from stoic.kernel.stream import Emit, TextDelta, ThinkingDelta
from stoic.kernel.usage import Usage
from stoic.runtime.causes import note_call
from stoic.runtime.run import RunContext

PromptParts = list[str | File]

_LONGEST_TEXT = 10_000
_LARGEST_COST = 2**53
_NOT_LOGGED = ("available_commands_update", "user_message_chunk")


def first_prompt(request: Request, server: str, tools: Collection[str]) -> PromptParts:
    """Put the instructions and the history in one prompt, since ACP has no roles that all agents honour."""
    messages = request.messages
    new = max((index + 1 for index, each in enumerate(messages) if each.role != "user"), default=0)
    parts: PromptParts = [request.system] if request.system else []
    if new:
        parts += ["The conversation so far, one JSON object a message:", *_transcript(messages[:new]), "Now:"]
    parts += later_prompt(messages[new:])
    if tools:
        parts.append(f"The MCP server {server} has these tools for this task: {', '.join(tools)}.")
    if ev.ANSWER in tools:
        parts.append(f"Give your answer by calling its {ev.ANSWER} tool, not in prose. Then stop.")
    elif tools and request.tool_choice == "required":
        parts.append("Call one of them before you answer.")
    return parts


def later_prompt(messages: Sequence[Message]) -> PromptParts:
    """Give only the user's messages, since the agent already knows its own replies."""
    return [part for each in messages if each.role == "user" for part in parts_of(each.content)] or ["Go on."]


def _transcript(messages: Sequence[Message]) -> Iterator[str | File]:
    """Write the history as JSON, so that a tool's result cannot pass for a message from the user."""
    for message in messages:
        line: dict[str, Any] = {"role": message.role, "text": message.text}
        if message.calls:
            line["calls"] = [{"name": call.name, "arguments": call.arguments} for call in message.calls]
        if message.is_error:
            line["is_error"] = True
        yield json.encode(line).decode()
        yield from files_of(message.content)


def content_blocks(parts: PromptParts) -> list[Any]:
    blocks: list[Any] = []
    for is_text, group in groupby(parts, lambda part: isinstance(part, str)):
        if not is_text:
            blocks += [_file(part) for part in group if isinstance(part, File)]
            continue
        text = "\n\n".join(map(str, group))
        # An agent would run it as one of its own commands, such as /logout.
        is_like_a_command = text.lstrip("\ufeff").lstrip().startswith(("/", "$", "!"))
        blocks.append(TextContentBlock(text=f"Message:\n{text}" if is_like_a_command else text))
    return blocks


def _file(file: File) -> Any:
    if file.url:
        return TextContentBlock(text=f"(An image, at {file.url})")
    block = AudioContentBlock if isinstance(file, Audio) else ImageContentBlock
    return block(data=b64encode(file.data).decode(), mime_type=file.media_type)


class Updates:
    """This collects what an agent reports in one turn. Text is streamed, and the rest is logged."""

    def __init__(self, run: RunContext | None, emit: Emit, agent: str, cwd: Path) -> None:
        self.session_usd: float | None = None
        self._run, self._emit = run, emit
        self.text: list[str] = []
        self.thinking: list[str] = []
        self._gap = ""
        self._message_id: object = None
        self._calls, self._agent, self._cwd = Announcements(), agent, cwd

    def add(self, update: Any) -> None:
        match update:
            case {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": str(text)}}:
                key = update.get("messageId") or self._message_id
                if self._message_id not in (None, key):
                    self._gap = "\n\n"
                self._message_id = key
                self.text.append(self._gap + encodable(text))
                self._gap = ""
                self._emit(TextDelta(self.text[-1]))
            case {"sessionUpdate": "agent_thought_chunk", "content": {"type": "text", "text": str(text)}}:
                self.thinking.append(encodable(text))
                self._emit(ThinkingDelta(self.thinking[-1]))
            case {"sessionUpdate": str(kind)} if kind not in _NOT_LOGGED:
                data = {key: value for key, value in update.items() if key != "sessionUpdate"}
                self._note(kind, data)
                unasked = self._calls.add(kind, data)
                if (run := self._run) and run.state.running:
                    run.writer.record(ev.Reported(encodable(kind), loggable(data, _LONGEST_TEXT)))
                    if unasked and run.top.state.traces:
                        note_call(run, foreign_subject(loggable(unasked), self._agent, self._cwd))
                        run.top.flush_soon()

    def call_in(self, request: Json) -> Json:
        """Give the call that a permission request is about, with what was announced of it before."""
        call = given if isinstance(given := request.get("toolCall"), dict) else {}
        return self._calls.asked_about(call)

    def _note(self, kind: str, data: Json) -> None:
        match kind, data:
            case "usage_update", {"cost": {"amount": int(usd) | float(usd), "currency": "USD"}}:
                if 0 <= usd < _LARGEST_COST:  # NaN fails this too.
                    self.session_usd = usd
        if kind == "tool_call" and self.text:
            self._gap = "\n\n"


def loggable(value: Any, longest: int | None = None) -> Any:
    """Make JSON fit for the log. It is redacted before it is cut, or half a secret could remain."""
    match value:
        case str():
            text = encodable(redact(value))
            return text if longest is None or len(text) <= longest else f"{text[:longest]}…"
        case dict():
            return {loggable(key): loggable(each, longest) for key, each in value.items()}
        case list():
            return [loggable(each, longest) for each in value]
    return value


def usage_of(reported: Any, usd: float | None) -> Usage | None:
    if reported is None:
        return None if usd is None else Usage(usd=usd)
    read, written = reported.cached_read_tokens or 0, reported.cached_write_tokens or 0
    cached, thought = read + written, reported.thought_tokens or 0
    # Agents differ on whether input counts what was cached, and output what was thought. The total shows.
    extra = reported.total_tokens - reported.input_tokens - reported.output_tokens
    extra_thought = thought if extra != cached and extra in (thought, thought + cached) else 0
    input_tokens = reported.input_tokens + (cached if extra - extra_thought >= cached else 0)
    return Usage(input_tokens, reported.output_tokens + extra_thought, read, written, thought, usd)
