"""Shows a reply's calls, and a typed answer, as they are written.

    provider ─▶ ToolCallDelta ─▶ Stoic's id, redaction ─▶ ToolCallDelta
                      └────────▶ PartialJson, redaction ─▶ PartialOutput

A provider's deltas are a preview, and its reply is the truth. `Drafts.settle` checks one against the other,
so no provider has to be exact, or to stream at all.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec import DecodeError, json
from msgspec.structs import replace

from stoic._util.partial_json import PartialJson, whole_characters
from stoic._util.secrets import redact, redact_all, settled_length
from stoic.kernel.arguments import DEEPEST, read_arguments
from stoic.kernel.events import ANSWER
from stoic.kernel.messages import ToolSpec
from stoic.kernel.stream import PartialOutput, StreamEvent, ToolCall, ToolCallDelta
from stoic.runtime.config import new_call_id

# A value for every piece would cost the square of the answer's length, here and for whoever reads it.
_GROWTH = 100
"""A value is given when the answer has grown by one part in this many."""
_SHAPES: dict[type, str] = {dict: "object", list: "array", str: "string"}
_NOTHING: Any = object()


class Drafts:
    """Holds the calls of one reply while they are written."""

    def __init__(self, tools: Mapping[str, ToolSpec], *, is_typed: bool) -> None:
        self._answer = tools.get(ANSWER) if is_typed else None
        self._unread: list[ToolCallDelta] = []
        self._by_key: dict[str, _Draft] = {}

    def keep(self, delta: ToolCallDelta) -> None:
        """Take a provider's delta. Nothing more is spent on it unless `news` is called."""
        self._unread.append(delta)

    def news(self) -> Iterator[StreamEvent]:
        """Yield the events for the deltas that were kept."""
        unread, self._unread = self._unread, []
        for delta in unread:
            if not (draft := self._by_key.get(delta.id)):
                draft = self._by_key[delta.id] = _Draft(new_call_id(), delta.name, self._answer)
            yield from draft.add(delta.text)

    def clear(self) -> None:
        """Forget the deltas so far, as a caller does at `Discard`."""
        self._unread, self._by_key = [], {}

    def settle(self, calls: Sequence[ToolCall]) -> tuple[ToolCall, ...] | None:
        """Give the calls with the ids that their deltas had, or None if some deltas are of no such call."""
        drafts, settled = [(each, each.arguments()) for each in self._by_key.values()], []
        for call in calls:
            same = (each for each in drafts if each[0].name == call.name and call.arguments in each[1])
            if found := next(same, None):
                drafts.remove(found)
            settled.append(replace(call, id=found[0].id) if found else call)
        return None if drafts else tuple(settled)

    def rest(self, calls: Sequence[ToolCall]) -> Iterator[StreamEvent]:
        """Yield what has not been shown of the settled calls, which may be all of them."""
        by_id = {each.id: each for each in self._by_key.values()}
        for call in calls:
            yield from (by_id.get(call.id) or _Draft(call.id, call.name, self._answer)).end(call)


def adds_up(text: str, call: ToolCall) -> bool:
    """Say whether the text, joined from the deltas that `Drafts` gave, is the whole of this call."""
    return any(each in _meanings(text) for each in (call.arguments, redact_all(call.arguments)))


class _Draft:
    """This is one call, as far as it has been written."""

    def __init__(self, id: str, name: str, answer: ToolSpec | None) -> None:
        self.id, self.name = id, name
        self._pieces: list[str] = []
        self._held = ""
        """This may be the start of a secret, or half a character."""
        self._parser = PartialJson(DEEPEST, redact_all) if answer and name == ANSWER else None
        self._shapes = _shapes(answer.parameters, answer.parameters["properties"]["result"]) if answer else ()
        self._length = self._length_shown = 0
        self._shown = _NOTHING

    def arguments(self) -> list[Any]:
        return _meanings("".join(self._pieces))

    def add(self, text: str) -> Iterator[StreamEvent]:
        self._pieces.append(text)
        whole, half = whole_characters(self._held + text)
        cut = settled_length(whole)
        self._held = whole[cut:] + half
        if cut:
            yield ToolCallDelta(self.id, self.name, redact(whole[:cut]))
        if self._parser:
            self._parser.feed(text)
            self._length += len(text)
            if (self._length - self._length_shown) * _GROWTH >= self._length:
                self._length_shown = self._length
                yield from self._show(self._parser.snapshot(_without_secrets))

    def end(self, call: ToolCall) -> Iterator[StreamEvent]:
        arguments = redact_all(call.arguments)
        if not self._pieces:
            text = arguments if isinstance(arguments, str) else json.encode(arguments).decode()
            yield ToolCallDelta(self.id, self.name, text)
        elif text := whole_characters(self._held)[0]:
            yield ToolCallDelta(self.id, self.name, redact(text))
        if self._parser and isinstance(arguments, dict):
            yield from self._show(self._tidied(arguments))

    def _tidied(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """Models leave the wrapper out, or encode the answer a second time."""
        value = arguments.get("result", arguments)
        if isinstance(value, str) and not self._fits(value):
            with suppress(DecodeError, RecursionError):
                value = json.decode(value)
        return {"result": value}

    def _show(self, arguments: Any) -> Iterator[PartialOutput]:
        value = arguments.get("result", _NOTHING) if isinstance(arguments, dict) else _NOTHING
        if value is not _NOTHING and self._fits(value) and value != self._shown:
            self._shown = value
            yield PartialOutput(value)

    def _fits(self, value: Any) -> bool:
        """A caller who expects a list must not be given text."""
        return None in self._shapes or _SHAPES.get(type(value), "scalar") in self._shapes


def _shapes(root: dict[str, Any], schema: Any, depth: int = 0) -> set[str | None]:
    """Give the kinds of value that a schema allows. None stands for any."""
    match schema:
        case {"$ref": str(reference)} if depth < 8:
            return _shapes(root, root.get("$defs", {}).get(reference.rpartition("/")[2]), depth + 1)
        case {"anyOf": options} | {"oneOf": options}:
            return {shape for each in options for shape in _shapes(root, each, depth + 1)}
        case {"type": str(kind)}:
            return {kind if kind in _SHAPES.values() else "scalar"}
    return {None}


def _meanings(text: str) -> list[Any]:
    """Arguments that cannot be read stay text."""
    try:
        return [read_arguments(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")), text]
    except ValueError:
        return [text]


def _without_secrets(text: str) -> str:
    return redact(text[: settled_length(text)])
