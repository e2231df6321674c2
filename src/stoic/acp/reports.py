"""What an agent tells of its turn: text for the stream and the reply, and the rest for the log."""

from typing import Any

from stoic._util.secrets import redact
from stoic.acp.link import Json
from stoic.kernel import events as ev
from stoic.kernel.messages import encodable
from stoic.kernel.stream import Emit, TextDelta, ThinkingDelta
from stoic.kernel.usage import Usage
from stoic.runtime.run import RunContext

_LONGEST_TEXT = 10_000
_NOT_LOGGED = ("available_commands_update", "user_message_chunk")


class Reports:
    def __init__(self, host: RunContext | None, emit: Emit) -> None:
        self.session_usd: float | None = None
        self._host, self._emit = host, emit
        self._text: list[str] = []
        self._thinking: list[str] = []
        self._gap = ""
        self._message_id: object = None
        self._calls: dict[str, Json] = {}

    @property
    def text(self) -> str:
        return "".join(self._text)

    @property
    def thinking(self) -> str:
        return "".join(self._thinking)

    def take(self, update: Any) -> None:
        match update:
            case {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": str(text)}}:
                key = update.get("messageId") or self._message_id
                if self._message_id not in (None, key):
                    self._gap = "\n\n"
                self._message_id = key
                self._text.append(self._gap + encodable(text))
                self._gap = ""
                self._emit(TextDelta(self._text[-1]))
            case {"sessionUpdate": "agent_thought_chunk", "content": {"type": "text", "text": str(text)}}:
                self._thinking.append(encodable(text))
                self._emit(ThinkingDelta(self._thinking[-1]))
            case {"sessionUpdate": str(kind)} if kind not in _NOT_LOGGED:
                data = {key: value for key, value in update.items() if key != "sessionUpdate"}
                self._note(kind, data)
                if self._host and self._host.state.running:
                    self._host.writer.record(ev.Reported(encodable(kind), loggable(data, _LONGEST_TEXT)))

    def call_in(self, request: Json) -> Json:
        """The call that a permission request is about. The request need not repeat what was announced."""
        call = given if isinstance(given := request.get("toolCall"), dict) else {}
        return _merged(self._calls.pop(str(call.get("toolCallId")), {}), call)

    def _note(self, kind: str, data: Json) -> None:
        key = str(data.get("toolCallId"))
        match kind, data:
            case "usage_update", {"cost": {"amount": int(usd) | float(usd), "currency": "USD"}}:
                self.session_usd = usd
            case "tool_call" | "tool_call_update", {"status": "completed" | "failed"}:
                self._calls.pop(key, None)
            case "tool_call", _:
                self._calls[key] = data  # Not merged, because a model may choose an id that it has used.
            case "tool_call_update", _:
                self._calls[key] = _merged(self._calls.get(key, {}), data)
        if kind == "tool_call" and self._text:
            self._gap = "\n\n"


def _merged(call: Json, update: Json) -> Json:
    merged = call | {key: value for key, value in update.items() if value is not None}
    if isinstance(call.get("_meta"), dict) and isinstance(update.get("_meta"), dict):
        merged["_meta"] = call["_meta"] | update["_meta"]
    return merged


def loggable(value: Any, longest: int | None = None) -> Any:
    match value:
        case str():
            text = encodable(redact(value))
            return text if longest is None or len(text) <= longest else f"{text[:longest]}…"
        case dict():
            return {loggable(key): loggable(each, longest) for key, each in value.items()}
        case list():
            return [loggable(each, longest) for each in value]
    return value


def usage_of(told: Any, usd: float | None) -> Usage | None:
    if told is None:
        return None if usd is None else Usage(usd=usd)
    read, written = told.cached_read_tokens or 0, told.cached_write_tokens or 0
    cached, thought = read + written, told.thought_tokens or 0
    # Agents differ on whether input counts what was cached, and output what was thought. The total shows.
    extra = told.total_tokens - told.input_tokens - told.output_tokens
    extra_thought = thought if extra != cached and extra in (thought, thought + cached) else 0
    input_tokens = told.input_tokens + (cached if extra - extra_thought >= cached else 0)
    return Usage(input_tokens, told.output_tokens + extra_thought, read, written, thought, usd)
