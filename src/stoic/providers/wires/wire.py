"""What the writers of all wire formats share. Between resets, each message is encoded once."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import groupby
from typing import Any, ClassVar

from msgspec import Raw, Struct, field, json
from msgspec.structs import replace

from stoic._util.wording import unknown
from stoic.kernel.documents import ending_of
from stoic.kernel.errors import UsageError
from stoic.kernel.events import ANSWER
from stoic.kernel.exchange import Request
from stoic.kernel.hosted import retold, stand_in
from stoic.kernel.messages import File, Image, Message, ToolSpec, as_content, files_of, parts_of
from stoic.kernel.stream import Emit, ToolCall
from stoic.providers.failures import Failure
from stoic.providers.families import Family
from stoic.providers.framing import Framer, JsonFramer
from stoic.providers.hosted_tools import hosted_in, on_the_wire
from stoic.providers.vendors import Vendor, WireName
from stoic.providers.wires.reader import Json, Reader
from stoic.providers.wires.schemas import plain_schema

LEVELS = ("off", "low", "medium", "high")
BUDGETS = {"low": 2048, "medium": 8192, "high": 24_576}
"""A model that counts its thinking gets this many tokens at each level."""
SAMPLING = ("temperature", "top_p", "top_k", "presence_penalty", "frequency_penalty", "logit_bias")

_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_-]")
_GO_ON = Message("user", "Go on.")
# What goes between two roles, for a server that will not have one follow the other.
_FILLERS = {
    ("tool", "user"): Message("assistant", "OK"),
    ("", "assistant"): _GO_ON,
    ("assistant",) * 2: _GO_ON,
}
_WITHHELD = "[An image is left out here, because this model's server refused it.]"


class Target(Struct, frozen=True):
    """A request is written for this model, with all that is known of what it takes."""

    model: str
    wire: WireName
    vendor: Vendor
    family: Family
    stream: bool
    levels: Mapping[str | None, str | None] = field(default_factory=dict)
    """A thinking level that the server has refused maps to the one that takes its place."""


class Omissions(Struct, frozen=True):
    """A server has refused these parts of one conversation, so they are no longer sent."""

    signed_from: int = 0
    """Messages before this one go without their signatures."""
    images: frozenset[Image] = frozenset()
    thinking: bool = False
    containers: frozenset[str] = frozenset()
    """These containers of hosted code have expired."""
    schema: bool = False
    """If true, the vendor is not asked to hold a typed answer to its schema."""


class Wire(ABC):
    """A wire writes one conversation in one format. A subclass says how each of its parts is written."""

    native_type: ClassVar[type] = list
    """The data in a reply's `Native` has this type, if this format's reader made it.

    One provider can speak two formats, and each sends back only its own.
    """
    call_id: ClassVar = r"[A-Za-z0-9_-]{1,64}"
    alternates: ClassVar = False
    resumes: ClassVar = False
    """If true, a reply that was paused between hosted calls goes back with no message after it."""

    def __init__(self, source: str, target: Target, omissions: Omissions, request: Request) -> None:
        self.source, self.target, self.omissions = source, target, omissions
        self.vendor, self.family = target.vendor, target.family
        self.calls: dict[str, ToolCall] = {}
        """Stoic's id of each call maps to the id and the name that it has on this wire."""
        self.functions = [
            self.tool(replace(spec, name=self.name_for(spec.name), parameters=plain_schema(spec.parameters)))
            for spec in request.tools
            if spec.hosted is None
        ]
        self.hosted = {
            each.name: on_the_wire(each, target.wire, target.model) for each in hosted_in(request.tools)
        }
        self.is_provisional = False
        """If true, how a message was written depends on what follows it, so the next request starts anew."""
        self._is_resumable = False
        self._encoded_functions = Raw(json.encode(self.functions))
        self._used_ids: set[str] = set()
        self._encoded = bytearray(b"[")
        self._last: Json | None = None
        """The last item stays open to a merge or a cache mark."""
        self._previous: Message | None = None
        self._count = 0
        self._push(self.opening(request))

    @abstractmethod
    def path(self) -> str:
        """Give where the request goes, below the base URL."""

    @abstractmethod
    def body(self, request: Request) -> Json:
        """Give the request as JSON. A key whose value is None is left out."""

    @abstractmethod
    def reader(self, request: Request, emit: Emit) -> Reader: ...

    @abstractmethod
    def tool(self, spec: ToolSpec) -> Json: ...

    @abstractmethod
    def user(self, message: Message) -> Json: ...

    @abstractmethod
    def assistant(self, message: Message, calls: list[ToolCall], native: Any) -> list[Json]:
        """Write a reply. `native` is what this provider left with it, if it made it."""

    @abstractmethod
    def results(self, messages: list[Message]) -> list[Json]:
        """Write all the results of one turn."""

    def opening(self, request: Request) -> list[Json]:
        return []

    def settled(self, messages: Sequence[Message]) -> Sequence[Message]:
        """Give these messages, some with hosted calls, without what the vendor would refuse of those."""
        return messages

    def framer(self) -> Framer:
        return JsonFramer()

    def name_for(self, tool: str) -> str:
        # Servers parse past calls too, and refuse the whole request for a name that a model garbled.
        return _NOT_IN_A_NAME.sub("_", tool)[:64] or "unnamed"

    def results_hold(self, file: File) -> bool:
        """Say whether the file may be in a tool's result. If not, a user's message follows with it."""
        return True

    def tools(self, extra: Sequence[Any] | None = None) -> Raw | list[Any] | None:
        """Give the agent's functions and hosted tools, followed by any that the settings add."""
        if extra or self.hosted:
            return [*self.functions, *self.hosted.values(), *(extra or ())]
        return self._encoded_functions if self.functions else None

    def amend_tools(self, change: Callable[[list[Json]], list[Json]]) -> None:
        """Change the agent's tools, as this wire has written them, for all of its requests."""
        self.functions = change(self.functions)
        self._encoded_functions = Raw(json.encode(self.functions))

    def asks_for_pieces(self, request: Request) -> bool:
        """Say whether to ask the model to stream its calls' arguments."""
        can = self.family.streams_arguments and "streamed_arguments" not in self.vendor.refuses
        return request.is_watched and can and self.target.stream and bool(self.functions)

    def settings(self, request: Request) -> tuple[Json, str | None]:
        """Give the settings that this model takes, and apart from them any thinking level."""
        settings, level = dict(request.settings), None
        if isinstance(settings.get("thinking"), str):
            level = settings.pop("thinking")
            if level not in LEVELS:
                raise UsageError(unknown("thinking level", level, LEVELS))
        level = self.target.levels.get(level, level)
        if self.omissions.thinking:
            settings.pop("thinking", None)
            level = "off"
        if self.family.thinking == "none":
            level = None
        elif level == "off" and self.family.off in LEVELS:
            level = "low" if self.hosted and self.family.off == "minimal" else self.family.off
        if not settings:
            return settings, level
        fixed = self.family.fixed_sampling
        is_fixed = fixed == "always" or (fixed == "while thinking" and self.thinks(settings, level))
        refused = (*self.vendor.refuses, *(SAMPLING if is_fixed else ()))
        return {key: value for key, value in settings.items() if key not in refused}, level

    def thinks(self, settings: Json, level: str | None) -> bool:
        match settings:
            case {"thinking": {"type": mode}} | {"reasoning": {"effort": mode}} | {"reasoning_effort": mode}:
                return mode not in ("disabled", "between_tools", "none")
        return self.family.thinks_by_default if level is None else level != "off"

    def choice(self, request: Request) -> str | None:
        """Give "required" or "none", if the request asks for it and this model can be told so."""
        is_impossible = request.tool_choice == "required" and not self.family.can_force
        return (
            None
            if is_impossible or request.tool_choice == "auto" or not (self.functions or self.hosted)
            else request.tool_choice
        )

    def transcript(self, messages: Sequence[Message], mark: Callable[[Json], Json] | None = None) -> Raw:
        """Give the JSON array of `messages`, of which those given last time must be the start.

        `mark` changes the last item, for this request only.
        """
        new = messages[self._count :]
        if self.omissions.images or self._count < self.omissions.signed_from:
            new = [self._as_sent(each, index) for index, each in enumerate(new, self._count)]
        if any(message.hosted for message in new):
            new = self.settled(new)
        for is_result, group in groupby(new, lambda message: message.role == "tool"):
            if is_result:
                self._add_results(list(group))
            else:
                for message in group:
                    self._add(message)
        self._count = len(messages)
        tail = [self._last] if self._last else []
        last = None if self._is_resumable else self._previous
        if last and last.role == "assistant" and (last.hosted or self._must_alternate()):
            tail.append(self.user(_GO_ON))
        if mark and tail:
            tail[-1] = mark(tail[-1])
        return Raw(self._encoded + json.encode(tail)[1:])

    def _must_alternate(self) -> bool:
        return self.alternates or self.vendor.alternates

    def _as_sent(self, message: Message, index: int) -> Message:
        if index < self.omissions.signed_from:
            message = replace(message, native=None)
        return withhold(message, self.omissions.images)

    def _add(self, message: Message) -> None:
        goes_on, self._is_resumable = self._is_resumable and message.role == "assistant", False
        if self._must_alternate() and not goes_on:
            previous = self._previous
            if filler := _FILLERS.get((previous.role if previous else "", message.role)):
                self._add(filler)
            elif previous and previous.role == message.role == "user":
                parts = [*parts_of(previous.content), *parts_of(message.content)]
                message, self._last = Message("user", as_content(parts)), None
        self._push([self.user(message)] if message.role == "user" else self._reply(message))
        self._previous = message

    def _add_results(self, messages: list[Message]) -> None:
        files = [file for each in messages for file in files_of(each.content)]
        is_apart = bool(files) and not all(map(self.results_hold, files))
        self._push(
            self.results([replace(each, content=each.text) for each in messages] if is_apart else messages)
        )
        self._previous, self._is_resumable = messages[-1], False
        if is_apart:
            kind = "images" if all(isinstance(file, Image) for file in files) else "files"
            self._add(Message("user", (f"The {kind} in those results:", *files)))

    def _push(self, items: list[Json]) -> None:
        for item in items:
            if self._last:
                self._encoded += json.encode(self._last) + b","
            self._last = item

    def _reply(self, message: Message) -> list[Json]:
        native = message.native if message.native and message.native.source == self.source else None
        data = native.data if native and isinstance(native.data, self.native_type) else None
        if native and native.inline:
            thinking = message.thinking if data else ""  # It goes back once, in the form that it came in.
            message = replace(message, content=native.inline + message.text, thinking=thinking)
        if message.hosted:
            message = self._with_hosted(message, is_native=bool(data))
        elif isinstance(data, list) and not message.calls and not any("length" in entry for entry in data):
            data = None  # The text is not the model's, as after a refusal, so the layout has no place for it.
        return self.assistant(message, [self._for_wire(call) for call in message.calls], data)

    def _with_hosted(self, message: Message, *, is_native: bool) -> Message:
        """Tell of the calls in the reply's text, unless they go back in the vendor's own form."""
        self._is_resumable = self.resumes and is_native
        if not is_native:
            return replace(message, content=retold(message.hosted, message.text))
        return replace(message, content="") if message.content == stand_in(message.hosted) else message

    def _for_wire(self, call: ToolCall) -> ToolCall:
        wire_id = call.wire_id
        if wire_id in self._used_ids or not self._is_legal(wire_id):
            wire_id = call.id if self._is_legal(call.id) else sha256(call.id.encode()).hexdigest()[:9]
        self._used_ids.add(wire_id)
        arguments = {} if isinstance(call.arguments, str) else call.arguments
        self.calls[call.id] = ToolCall(wire_id, self.name_for(call.name), arguments)
        return self.calls[call.id]

    def _is_legal(self, call_id: str) -> bool:
        return bool(re.fullmatch(self.call_id, call_id) and re.fullmatch(self.vendor.call_id, call_id))


def is_typed(request: Request) -> bool:
    """Say whether the request belongs to a run that must give a typed answer."""
    return any(tool.name == ANSWER for tool in request.tools)


def images_in(messages: Sequence[Message]) -> list[Image]:
    return [part for message in messages for part in parts_of(message.content) if isinstance(part, Image)]


def withhold(message: Message, images: frozenset[Image]) -> Message:
    """Put a note in place of each of these images."""
    if isinstance(message.content, str):
        return message
    parts = [_WITHHELD if part in images else part for part in message.content]
    texts = [part for part in parts if isinstance(part, str)]
    # A server that takes no images may take no list of parts either.
    return replace(message, content="\n".join(texts) if texts == parts else as_content(parts))


def bytes_of(image: File) -> bytes:
    """Give an image's bytes, for a server that cannot fetch a URL."""
    if image.url:
        raise Failure("it cannot fetch an image by its URL. Give the image's bytes", "invalid_request")
    return image.data


def file_name(document: File) -> str:
    """Give a name with the ending of the document's type, by which OpenAI tells how to read it."""
    ending = f".{ending_of(document)}"
    return document.name if document.name.lower().endswith(ending) else (document.name or "document") + ending


def result_text(message: Message) -> str:
    """Give a result's text for a format that has no flag for a failed call."""
    return f"Error: {message.text}" if message.is_error else message.text


def without_none(fields: Mapping[str, Any]) -> Json:
    return {key: value for key, value in fields.items() if value is not None}


def share_out(text: str, layout: Sequence[Json]) -> Iterator[tuple[Json, str]]:
    """Pair each entry of a reply's layout with its part of the text, so that the text is stored once.

    An entry that held text has its "length" in place of it. The last of them gets all that is left.
    """
    last = max((index for index, entry in enumerate(layout) if "length" in entry), default=None)
    for index, entry in enumerate(layout):
        cut = len(text) if index == last else entry.get("length", 0)
        yield {key: value for key, value in entry.items() if key != "length"}, text[:cut]
        text = text[cut:]
