"""The conversation, in a form that belongs to no provider."""

import re
from base64 import b64encode
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from stoic.kernel.errors import UsageError
from stoic.kernel.hosted import Citation, HostedCall
from stoic.kernel.media import count_pages, count_seconds
from stoic.kernel.stream import ToolCall

LARGEST_FILE = 50_000_000
"""A `Document` or an `Audio` holds at most this many bytes."""

_MEDIA_TYPE = re.compile(r"[a-z0-9][\w.+-]{0,126}/[a-z0-9][\w.+-]{0,126}", re.ASCII)


class _Described(Struct, frozen=True, omit_defaults=True, kw_only=True):
    name: str = ""
    pages: int = 0
    """Stoic counts a document's pages, and a recording's `seconds`, for the context window."""
    seconds: int = 0
    sha256: str = ""
    """In a log, this and `size` stand for the bytes, which the store keeps apart. Else they are empty."""
    size: int = 0


class File(_Described, frozen=True, omit_defaults=True):
    """A file is a part of a message that is not text. Each is an `Image`, a `Document` or an `Audio`."""

    data: bytes = b""
    media_type: str = ""
    url: str = ""
    """Only an image may have this in place of its bytes."""

    def __post_init__(self) -> None:
        # Images were stored with no tag, so a decoder cannot choose among the classes. The media type does.
        kind = _class_for(self.media_type, self.url)
        vars(object)["__class__"].__set__(self, kind)
        kind.__post_init__(self)

    def __repr__(self) -> str:
        name = f", name={self.name!r}" if self.name else ""
        held = f"url={self.url!r}" if self.url else f"{len(self.data) or self.size} bytes, {self.media_type}"
        return f"{type(self).__name__}({held}{name})"

    @property
    def label(self) -> str:
        """The label stands for the file in text, as in "[document: brief.pdf]"."""
        kind = _class_for(self.media_type, self.url).__name__.lower()
        return f"[{kind}: {self.name}]" if self.name else f"[{kind}]"

    def as_url(self) -> str:
        """Give its URL, or a `data:` URL of its bytes."""
        return self.url or f"data:{self.media_type};base64,{b64encode(self.data).decode()}"


class Image(File, frozen=True):
    """An image is a picture in a goal or a tool's result.

    Image(Path("chart.png").read_bytes(), "image/png")
    Image(url="https://example.com/chart.png")
    """

    def __post_init__(self) -> None:
        has_bytes = isinstance(self.data, bytes) and (self.data or self.sha256)
        if not ((has_bytes and self.media_type.startswith("image/")) or (self.url and not self.data)):
            raise UsageError('An Image needs bytes and their type, as in Image(data, "image/png"), or url=.')


class Document(File, frozen=True):
    """A document is a PDF or another file of at most 50 MB, in a goal or a tool's result.

    Document(Path("brief.pdf").read_bytes(), "application/pdf", name="brief.pdf")
    """

    def __post_init__(self) -> None:
        _check(self, Document, 'Document(data, "application/pdf", name="brief.pdf")')
        if self.data:
            force_setattr(self, "pages", count_pages(self.data, self.media_type))


class Audio(File, frozen=True):
    """Audio is a recording of at most 50 MB, in a goal or a tool's result.

    Audio(Path("call.wav").read_bytes(), "audio/wav")
    """

    def __post_init__(self) -> None:
        _check(self, Audio, 'Audio(data, "audio/wav")')
        if self.data:
            force_setattr(self, "seconds", count_seconds(self.data))


def _class_for(media_type: str, url: str = "") -> type[File]:
    family = media_type.partition("/")[0].strip().lower()
    return Image if url or family == "image" else Audio if family == "audio" else Document


def _check(file: File, kind: type[File], example: str) -> None:
    """Refuse a document or a recording that is not one, and write its media type in the one usual way."""
    what = kind.__name__
    if file.url or not isinstance(file.data, bytes) or not isinstance(file.media_type, str):
        raise UsageError(f"{what} takes bytes and their type, as in {example}.")
    if not (file.data or file.sha256):
        raise UsageError(f"{what} was given no bytes. Is the file empty?")
    if len(file.data) > LARGEST_FILE:
        raise UsageError(f"{what} holds at most {LARGEST_FILE:,} bytes, and this has {len(file.data):,}.")
    media_type = file.media_type.partition(";")[0].strip().lower()
    if not _MEDIA_TYPE.fullmatch(media_type):
        raise UsageError(f"{what} needs a media type, as in {example}, not {file.media_type!r:.80}.")
    if (fitting := _class_for(media_type)) is not kind:
        raise UsageError(f"{media_type} is a type for {fitting.__name__}, not for {what}.")
    if not (isinstance(file.name, str) and len(file.name) <= 255):
        raise UsageError(f"A file's name is text of at most 255 characters, not {file.name!r:.80}.")
    force_setattr(file, "media_type", media_type)
    force_setattr(file, "name", "".join(each if each.isprintable() else " " for each in file.name))


Content = str | tuple[str | File, ...]


class Native(Struct, frozen=True, omit_defaults=True):
    """A provider wants this back with one of its replies. It holds signed reasoning, for instance."""

    source: str
    """This names the provider that made it. No other provider may send it."""
    data: Any = None
    bound: bool = False
    """If bound, it is valid only after the exact prefix that it was made for, so a reset drops it."""
    inline: str = ""
    """This is reasoning that opened the reply's text, with its tags, as the model wrote it."""
    container: str = ""
    """The vendor ran the reply's code in this container, which later code should share."""


class Message(Struct, frozen=True, omit_defaults=True):
    """A message is one entry of a conversation, as in `Message("user", "Hello.")`."""

    role: Literal["user", "assistant", "tool"]
    content: Content = ""
    calls: tuple[ToolCall, ...] = ()
    call_id: str = ""
    """A tool's result names the call that it answers, by its `id`."""
    is_error: bool = False
    thinking: str = ""
    native: Native | None = None
    hosted: tuple[HostedCall, ...] = ()
    """The vendor made these calls while its model wrote the reply."""
    citations: tuple[Citation, ...] = ()

    @property
    def text(self) -> str:
        """The text is the content with a label, such as "[image]", in place of each file."""
        return text_of(self.content)


class ToolSpec(Struct, frozen=True, omit_defaults=True):
    """A spec describes a tool to the model and the kernel. `parameters` is a JSON Schema."""

    name: str
    description: str
    parameters: dict[str, Any]
    idempotent: bool = False
    sequential: bool = False
    hands_to: str = ""
    """A call that succeeds hands the session to the agent of this name."""
    ends_run: bool = False
    background: bool = False
    hosted: dict[str, Any] | None = None
    """If it is set, the model's vendor runs the tool, with these options."""
    for_client: bool = False
    """If so, the client runs the tool, and a call waits for its result."""


def parts_of(content: Content) -> tuple[str | File, ...]:
    return (content,) if isinstance(content, str) else content


def files_of(content: Content) -> list[File]:
    return [] if isinstance(content, str) else [part for part in content if isinstance(part, File)]


def text_of(content: Content) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part if isinstance(part, str) else part.label for part in content)


def is_blank(content: Content) -> bool:
    if isinstance(content, str):
        return not content.strip()
    return all(isinstance(part, str) and not part.strip() for part in content)


def without_reasoning(message: Message) -> Message:
    return replace(message, thinking="", native=None)


def encodable(text: str) -> str:
    """Replace lone surrogates, which file names can hold and UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def as_content(value: object) -> Content:
    """Make content of text, a file or a list of both, without the blank parts that providers refuse."""
    if isinstance(value, str):
        return encodable(value)
    parts: list[str | File] = []
    for part in value if isinstance(value, list | tuple) else [value]:
        if not isinstance(part, str | File):
            raise UsageError(
                f"Expected text, an Image, a Document, Audio or a list, but got {type(part).__name__}."
            )
        if isinstance(part, File):
            parts.append(part)
        elif part.strip():
            parts.append(encodable(part))
    has_file = any(isinstance(part, File) for part in parts)
    return tuple(parts) if has_file else text_of(tuple(parts))


def as_name(kind: str, name: str) -> str:
    """Check a name that will be stored. `kind` opens the error, as in "A session's id"."""
    if not (isinstance(name, str) and name.strip() and name.isprintable() and len(name) <= 200):
        raise UsageError(f"{kind} must be 1 to 200 printable characters, not {name!r:.80}.")
    return name


def as_sender(name: str) -> str:
    """Check a sender's name, and trim it, so that a stray space does not make one person two."""
    return as_name("A sender", name.strip() if isinstance(name, str) and name.strip() else name)
