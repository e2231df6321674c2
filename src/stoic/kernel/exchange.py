"""One exchange with a model: the request, the reply, and whoever turns one into the other."""

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, Literal, Protocol, Self

from msgspec import Struct, field, structs

from stoic.kernel.errors import UsageError
from stoic.kernel.hosted import Citation, HostedCall
from stoic.kernel.limits import UNKNOWN_WINDOW
from stoic.kernel.messages import File, Message, Native, ToolSpec
from stoic.kernel.stream import Emit, ToolCall
from stoic.kernel.usage import Usage

Stop = Literal["end", "length", "refusal", "pause"]
"""A stop says why a reply ended. After "pause" the model wants to be asked again, to go on."""

on_lost_reply: ContextVar[Callable[[str, Usage], None] | None] = ContextVar("on_lost_reply", default=None)
"""A provider calls this with its name and the cost of a try that was paid for, but gave no reply."""


class Request(Struct, frozen=True, kw_only=True):
    """A request is what a provider answers. No message is empty, and each call is followed by its result."""

    system: str = ""
    messages: Sequence[Message]
    tools: Sequence[ToolSpec] = ()
    tool_choice: Literal["auto", "required", "none"] = "auto"
    settings: Mapping[str, Any] = field(default_factory=dict)
    window: int | None = None
    """The user asked for a window of this many tokens, which some providers can set."""
    needs_cost: bool = False
    """If true, a dollar limit depends on this reply's `usage.usd`."""
    has_fallback: bool = False
    """If true, another model can take this request, so a busy one is not worth waiting for."""
    needs_files: bool = True
    """If true, the goal has documents or audio, and a model that cannot take them must not answer."""
    partial: bool = False
    """If true, the provider may emit a `ToolCallDelta` for each piece of a call's arguments."""
    is_watched: bool = False
    """If true, a caller is waiting for those pieces, so it is worth asking the vendor for them."""
    container: Native | None = None
    """This names the last container that ran hosted code, even if no message does any longer."""
    memo: dict[Any, Any] = field(default_factory=dict)
    """The provider may cache in this. While the same dict comes back, `system` and `tools` are unchanged
    and `messages` has only grown at its end, so whatever was encoded for the last request still holds."""

    def replace(self, **changes: Any) -> Self:
        """Give a copy with these fields changed, as a `before_model` hook may return."""
        return structs.replace(self, **changes)


class Reply(Struct, frozen=True):
    """A reply is one turn of the model, as in `Reply("Hello.", usage=Usage(12, 3))`."""

    text: str = ""
    calls: Sequence[ToolCall] = ()
    """Each has the provider's own id in `id`, which Stoic moves to `wire_id`."""
    thinking: str = ""
    stop: Stop = "end"
    usage: Usage | None = None
    """The usage is None if the provider reported none."""
    refusal: str = ""
    native: Native | None = None
    model: str = ""
    """A provider that chooses among several models names the one that answered."""
    hosted: Sequence[HostedCall] = ()
    citations: Sequence[Citation] = ()

    def replace(self, **changes: Any) -> Self:
        """Give a copy with these fields changed, as an `after_model` hook may return."""
        return structs.replace(self, **changes)


class Provider(Protocol):
    """A provider lets Stoic call a model. Any object with a name and `complete` is one.

        class Echo:
            name = "echo"

            async def complete(self, request, emit):
                return Reply(request.messages[-1].text)

    It may also have `async def window() -> int | None`, its context size in tokens, and
    `async def aclose()`, after which it must still be usable. If its attribute `has_slow_window` is true,
    `window` is called only once a request may be too large. With `async def form_of(file)` it says before
    a run whether it takes a `Document` or an `Audio`: it gives the file or its text, or raises `UsageError`.
    """

    @property
    def name(self) -> str:
        """The name tells models apart in the log, as in "openai:gpt-6.1-terra"."""

    async def complete(self, request: Request, emit: Emit) -> Reply:
        """Answer, or raise `ProviderError`. Passing deltas to `emit` on the way is optional."""


async def window_of(provider: Provider) -> int:
    """Give a model's context size in tokens, or a cautious guess if it does not say."""
    return (hasattr(provider, "window") and await provider.window()) or UNKNOWN_WINDOW


async def form_for(provider: Provider, file: File) -> str | File:
    """Give the file or its text, whichever the model takes. One that does not say takes every file."""
    form: str | File = await provider.form_of(file) if hasattr(provider, "form_of") else file
    return form


def has_slow_window(provider: Provider) -> bool:
    """Say whether asking for the model's window costs so much that it should wait until it is needed."""
    return getattr(provider, "has_slow_window", False)


def check_tools(provider: Provider, tools: Sequence[ToolSpec]) -> None:
    """Raise `UsageError` unless the model has the hosted ones among these. Its own `check_tools` says."""
    if hasattr(provider, "check_tools"):
        provider.check_tools(tools)
    elif hosted := next((each for each in tools if each.hosted is not None), None):
        raise UsageError(
            f"{provider.name} has no hosted {hosted.name}. Choose a model that has it, or leave it out."
        )
