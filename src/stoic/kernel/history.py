"""The conversation as the model will see it, and the estimate of its size in tokens."""

from collections.abc import Iterable, Sequence
from math import ceil
from typing import NamedTuple

from msgspec import Struct, field, json
from msgspec.structs import replace

from stoic._util.wording import shorten
from stoic.kernel import events as ev
from stoic.kernel.hosted import stand_in
from stoic.kernel.messages import (
    Content,
    File,
    Image,
    Message,
    Native,
    as_content,
    files_of,
    is_blank,
    parts_of,
    text_of,
    without_reasoning,
)

READER = "read_history"
"""This tool fetches what was cut or compacted."""

# Providers charge a typical picture some 1,500 tokens, however large its file is.
_IMAGE_SIZE = 6000
# A page costs from 260 tokens to 3,000, as a picture and its text, and a second of audio from 10 to 32.
_PAGE_SIZE = 6000
_SECOND_SIZE = 120
_LEAST_SHARE = 1 / 6
"""Pages and seconds may cost as little as this share of their estimate."""
_FRAMING_SIZE = 50
_WORTH_A_STUB = 300


class HistoryEntry(NamedTuple):
    """An entry is a message of the history, with its size and its place in the log."""

    message: Message
    size: int
    """It makes about this many bytes in a request."""
    handle: int
    """The event at this position in the log holds it whole."""

    def stubbed(self) -> "HistoryEntry":
        """Replace a long tool result with a note of where to read it."""
        if self.message.role != "tool" or self.size <= _WORTH_A_STUB:
            return self
        named = [file.label for file in files_of(self.message.content) if not isinstance(file, Image)]
        held = f", with {shorten(' '.join(named), 150)}" if named else ""
        stub = f"[Removed{held}. See {READER}(handle={self.handle}).]"
        return entry(replace(self.message, content=stub), self.handle)


def entry(message: Message, handle: int) -> HistoryEntry:
    return HistoryEntry(message, size_of(message), handle)


class History(Struct):
    """The history holds the messages that have not been compacted away."""

    entries: list[HistoryEntry] = field(default_factory=list)
    size: int = 0
    guessed: int = 0
    """This much of the size is for pages and seconds."""
    messages: list[Message] = field(default_factory=list)
    """These repeat the entries' messages, so that a request need not walk them all."""
    container: Native | None = None
    """The last container that ran hosted code outlasts the message that named it."""

    def add(self, message: Message, handle: int) -> None:
        self.entries.append(entry(message, handle))
        self.messages.append(message)
        self.size += self.entries[-1].size
        if message.native and message.native.container:
            self.container = Native(message.native.source, container=message.native.container)
        self.guessed += guessed_size(message)

    def can_split_at(self, count: int) -> bool:
        """Say whether the first `count` entries can go without parting a call from its result."""
        return 0 < count <= len(self.entries) and all(
            e.message.role != "tool" for e in self.entries[count : count + 1]
        )

    def stub(self, count: int) -> None:
        self._become([each.stubbed() for each in self.entries[:count]] + self.entries[count:])

    def drop(self, count: int) -> None:
        self._become(self.entries[count:])

    def keep(self, count: int) -> None:
        self._become(self.entries[:count])

    def drop_reasoning(self) -> None:
        """Drop all reasoning, which another agent's model neither wrote nor could check."""
        self._become([entry(without_reasoning(each.message), each.handle) for each in self.entries])

    def drop_bound_reasoning(self) -> None:
        """Drop the reasoning that was signed for a prefix which has now changed."""
        self._become(
            [
                entry(without_reasoning(each.message), each.handle)
                if each.message.native and each.message.native.bound
                else each
                for each in self.entries
            ]
        )

    def _become(self, entries: list[HistoryEntry]) -> None:
        self.entries, self.size = entries, sum(each.size for each in entries)
        self.messages = [each.message for each in entries]
        self.guessed = sum(map(guessed_size, self.messages))


def size_of(message: Message) -> int:
    """Estimate the bytes that a message makes in a request."""
    if message.hosted:  # What a search found is only in the vendor's own form.
        work = json.encode(message.native.data if message.native else message.hosted)
        return len(work) + size_of(replace(message, hosted=()))
    if isinstance(message.content, str):
        return len(json.encode(([message.content], message.thinking, message.calls))) + _FRAMING_SIZE
    texts = [part for part in message.content if isinstance(part, str)]
    files = sum(map(size_of_file, files_of(message.content)))
    return len(json.encode((texts, message.thinking, message.calls))) + files + _FRAMING_SIZE


def size_of_file(file: File) -> int:
    """Give the bytes of text that would make as many tokens as the file does."""
    if isinstance(file, Image):
        return _IMAGE_SIZE
    return file.pages * _PAGE_SIZE or file.seconds * _SECOND_SIZE or file.size or len(file.data)


def guessed_size(message: Message) -> int:
    """Give the part of a message's size that is for pages and seconds, whose cost depends on the model."""
    if isinstance(message.content, str):
        return 0
    return sum(size_of_file(file) for file in files_of(message.content) if file.pages or file.seconds)


def doubtful_size(message: Message) -> int:
    """Give the bytes by which a message may be smaller than its estimate. No file is refused for these."""
    return int(guessed_size(message) * (1 - _LEAST_SHARE))


def reply_message(reply: Message) -> Message | None:
    """Give a reply as the history keeps it, or None if it holds nothing."""
    if is_blank(reply.content):
        reply = replace(reply, content=stand_in(reply.hosted) if reply.hosted else "")
    return reply if reply.content or reply.calls else None


def goal_message(goal: Content, criteria: Sequence[str]) -> Message:
    if not criteria:
        return Message("user", goal)
    checklist = "\n".join(["", "The result must meet these criteria:", *(f"- {each}" for each in criteria)])
    return Message("user", as_content([*parts_of(goal), checklist]))


def result_message(call_id: str, content: Content, is_error: bool) -> Message:
    return Message(
        "tool", "(no output)" if is_blank(content) else content, call_id=call_id, is_error=is_error
    )


def head_and_tail(content: Content, length: int, handle: int) -> Content:
    """Cut out the middle of a result, leaving `length` characters and a note of where the rest is."""
    text, head, tail = text_of(content), length * 2 // 3, length // 3
    gap = f"[{len(text) - head - tail:,} characters are cut. See {READER}(handle={handle}, offset={head}).]"
    return as_content([f"{text[:head]}\n{gap}\n{text[len(text) - tail :]}", *files_of(content)])


# In a smaller request, the provider's own preamble would distort the rate.
_TELLING_SIZE = 4000
_LARGEST_PREAMBLE = 2000


class Gauge(Struct):
    """The gauge converts between bytes and tokens, and learns the rate from what providers report."""

    rate: float = 0.27
    """A byte makes this many tokens."""
    overhead: int = 0
    """The last request counted this many tokens more than the rate gives."""

    file_share: float = 1
    """Pages and seconds cost this share of their estimate."""

    def tokens(self, size: int, guessed: int = 0) -> int:
        """Convert a size, of which `guessed` is for pages and seconds."""
        return ceil((size + guessed * (self.file_share - 1)) * self.rate)

    def size(self, tokens: float) -> int:
        return int(tokens / self.rate)

    def calibrate(self, size: int, reported: int, guessed: int = 0) -> None:
        if guessed > size / 4:  # Files dominate, so the report says little of what text costs.
            if reported >= (size - guessed) / 12:
                self.file_share = min(max((reported / self.rate - size) / guessed + 1, 0.01), 4)
                self.overhead = 0
            return
        size += int(guessed * (self.file_share - 1))
        if not size / 12 <= reported <= size + _LARGEST_PREAMBLE:
            return  # No tokenizer gives that, so it counts something else.
        if size >= _TELLING_SIZE:
            self.rate = reported / size
        self.overhead = max(0, reported - self.tokens(size))


SHOWN_COMPACTIONS = 3


def briefing(
    compactions: Sequence[ev.Compacted],
    summary: str,
    pins: Iterable[str],
    signals: Sequence[str],
    goal: Content,
) -> Message:
    """Write the message that stands in for all that was compacted."""
    log = "; ".join(f"{each.method} of {each.count} messages" for each in compactions)
    sections = [
        f"[Earlier messages were compacted ({log}). {READER} can search and read them.]",
        summary and f"What happened in them:\n{summary}",
        *pins,
        "\n".join(["Signals received:", *signals]) if signals else "",
        goal and "The goal:",
    ]
    text = "\n\n".join(section for section in sections if isinstance(section, str) and section)
    return Message("user", as_content([text, *parts_of(goal)]))
