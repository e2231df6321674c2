"""What the writers of all wire formats share. Between resets, each message is encoded once."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, ClassVar

from msgspec import Raw, json

from stoic.kernel.messages import Image, Message, ToolSpec, parts_of
from stoic.kernel.stream import ToolCall
from stoic.providers.reading import Json
from stoic.providers.vendors import Vendor

_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_-]")


class Transcript(ABC):
    """A conversation's messages and tools in one wire format."""

    legal_id: ClassVar = re.compile(r".+")

    def __init__(self, source: str, vendor: Vendor, system: str, tools: Sequence[ToolSpec]) -> None:
        self.source, self.vendor = source, vendor
        self.tools = Raw(json.encode([self.tool(spec) for spec in tools]))
        self.calls: dict[str, ToolCall] = {}
        """By Stoic's id, each call with the id that it has on this wire."""
        self._used_ids: set[str] = set()
        self._encoded = bytearray(json.encode(self.opening(system))[:-1])
        self._count = 0

    def extend_to(self, messages: Sequence[Message]) -> Raw:
        """The JSON array of `messages`, of which those given last time must be the start."""
        for is_result, group in groupby(messages[self._count :], lambda message: message.role == "tool"):
            batch = list(group)
            items = (
                self.results(batch) if is_result else (item for each in batch for item in self._turn(each))
            )
            for item in items:
                if len(self._encoded) > 1:
                    self._encoded += b","
                self._encoded += json.encode(item)
        self._count = len(messages)
        return Raw(self._encoded + b"]")

    def opening(self, system: str) -> list[Json]:
        return []

    @abstractmethod
    def tool(self, spec: ToolSpec) -> Json: ...

    @abstractmethod
    def user(self, message: Message) -> Json: ...

    @abstractmethod
    def assistant(self, message: Message, calls: list[ToolCall], native: Any) -> list[Json]:
        """`native` is what this provider left with the message, if it made it."""

    @abstractmethod
    def results(self, messages: list[Message]) -> list[Json]:
        """All the results of one turn."""

    def _turn(self, message: Message) -> list[Json]:
        if message.role == "user":
            return [self.user(message)]
        native = message.native.data if message.native and message.native.source == self.source else None
        return self.assistant(message, [self._for_wire(call) for call in message.calls], native)

    def _for_wire(self, call: ToolCall) -> ToolCall:
        own = call.wire_id
        usable = self.legal_id.fullmatch(own) and len(own) <= self.vendor.longest_call_id
        wire_id = own if usable and own not in self._used_ids else call.id
        self._used_ids.add(wire_id)
        # Servers parse past calls, and refuse the whole request for a name or arguments that a model garbled.
        name = _NOT_IN_A_NAME.sub("_", call.name)[:64] or "unnamed"
        self.calls[call.id] = ToolCall(
            wire_id, name, {} if isinstance(call.arguments, str) else call.arguments
        )
        return self.calls[call.id]


def images_in(messages: Sequence[Message]) -> list[Image]:
    return [part for message in messages for part in parts_of(message.content) if isinstance(part, Image)]


def result_text(message: Message) -> str:
    """For formats with no flag for a failed call."""
    return f"Error: {message.text}" if message.is_error else message.text


def share_out(text: str, layout: Sequence[Json]) -> Iterator[tuple[Json, str]]:
    """Pair each entry of a reply's layout with its part of the text, so that the text is stored once.

    An entry that held text has its "length" in place of it. The last of them gets all that is left.
    """
    last = max((index for index, entry in enumerate(layout) if "length" in entry), default=None)
    for index, entry in enumerate(layout):
        cut = len(text) if index == last else entry.get("length", 0)
        yield {key: value for key, value in entry.items() if key != "length"}, text[:cut]
        text = text[cut:]
