"""The conversation, in a form that belongs to no provider."""

from base64 import b64encode
from typing import Any, Literal

from msgspec import Struct

from stoic.kernel.errors import UsageError
from stoic.kernel.stream import ToolCall


class Image(Struct, frozen=True, omit_defaults=True):
    """An image is a picture in a goal or a tool's result.

    Image(Path("chart.png").read_bytes(), "image/png")
    Image(url="https://example.com/chart.png")
    """

    data: bytes = b""
    media_type: str = ""
    url: str = ""

    def __post_init__(self) -> None:
        has_bytes = isinstance(self.data, bytes) and self.data and self.media_type.startswith("image/")
        if not (has_bytes or (self.url and not self.data)):
            raise UsageError('An Image needs bytes and their type, as in Image(data, "image/png"), or url=.')

    def __repr__(self) -> str:
        return f"Image(url={self.url!r})" if self.url else f"Image({len(self.data)} bytes, {self.media_type})"

    def as_url(self) -> str:
        """Give its URL, or a `data:` URL of its bytes."""
        return self.url or f"data:{self.media_type};base64,{b64encode(self.data).decode()}"


Content = str | tuple[str | Image, ...]


class Native(Struct, frozen=True, omit_defaults=True):
    """A provider wants this back with one of its replies. It holds signed reasoning, for instance."""

    source: str
    """This names the provider that made it. No other provider may send it."""
    data: Any = None
    bound: bool = False
    """If bound, it is valid only after the exact prefix that it was made for, so a reset drops it."""
    inline: str = ""
    """This is reasoning that opened the reply's text, with its tags, as the model wrote it."""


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

    @property
    def text(self) -> str:
        """The text is the content with "[image]" in place of each picture."""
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


def parts_of(content: Content) -> tuple[str | Image, ...]:
    return (content,) if isinstance(content, str) else content


def text_of(content: Content) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part if isinstance(part, str) else "[image]" for part in content)


def is_blank(content: Content) -> bool:
    if isinstance(content, str):
        return not content.strip()
    return all(isinstance(part, str) and not part.strip() for part in content)


def encodable(text: str) -> str:
    """Replace lone surrogates, which file names can hold and UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def as_content(value: object) -> Content:
    """Make content of text, an image or a list of both, without the blank parts that providers refuse."""
    if isinstance(value, str):
        return encodable(value)
    parts: list[str | Image] = []
    for part in value if isinstance(value, list | tuple) else [value]:
        if not isinstance(part, str | Image):
            raise UsageError(f"Expected text, an Image or a list of them, but got {type(part).__name__}.")
        if isinstance(part, Image):
            parts.append(part)
        elif part.strip():
            parts.append(encodable(part))
    has_image = any(isinstance(part, Image) for part in parts)
    return tuple(parts) if has_image else text_of(tuple(parts))


def as_name(kind: str, name: str) -> str:
    """Check a name that will be stored. `kind` opens the error, as in "A session's id"."""
    if not (isinstance(name, str) and name.strip() and name.isprintable() and len(name) <= 200):
        raise UsageError(f"{kind} must be 1 to 200 printable characters, not {name!r:.80}.")
    return name
