"""One exchange with a model: the request, the reply, and whoever turns one into the other."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Protocol

from msgspec import Struct, field

from stoic.kernel.messages import Message, Native, ToolSpec
from stoic.kernel.stream import Emit, ToolCall
from stoic.kernel.usage import Usage

Stop = Literal["end", "length", "refusal", "pause"]
"""Why a reply ended. After "pause" the model wants to be asked again, to go on."""


class Request(Struct, frozen=True, kw_only=True):
    """A well-formed request: nothing is empty, and each call is followed by its one result."""

    system: str = ""
    messages: Sequence[Message]
    tools: Sequence[ToolSpec] = ()
    tool_choice: Literal["auto", "required", "none"] = "auto"
    settings: Mapping[str, Any] = field(default_factory=dict)
    window: int | None = None
    """The window that the user asked for, for providers that can set one."""
    needs_cost: bool = False
    """Whether a dollar limit depends on this reply's `usage.usd`."""
    has_fallback: bool = False
    """Whether another model can take this request, so that a busy one is not worth waiting for."""
    memo: dict[Any, Any] = field(default_factory=dict)
    """The provider's to use. While the same dict comes back, `system` and `tools` are unchanged and
    `messages` has only grown at its end, so whatever was encoded for the last request still holds."""


class Reply(Struct, frozen=True):
    text: str = ""
    calls: Sequence[ToolCall] = ()
    """With the provider's own ids in `id`. Stoic moves those to `wire_id`."""
    thinking: str = ""
    stop: Stop = "end"
    usage: Usage | None = None
    """None if the provider reported none."""
    refusal: str = ""
    native: Native | None = None
    model: str = ""
    """The model that answered, if the provider chooses among several."""


class Provider(Protocol):
    """A model.

        class Echo:
            name = "echo"

            async def complete(self, request, emit):
                return Reply(request.messages[-1].text)

    It may also have `async def window() -> int | None`, its context size in tokens, and
    `async def aclose()`, after which it must still be usable.
    """

    @property
    def name(self) -> str:
        """Tells models apart in the log, as in "openai:gpt-6.1-terra". A change of name is a reset."""

    async def complete(self, request: Request, emit: Emit) -> Reply:
        """Answer, or raise `ProviderError`. Passing deltas to `emit` on the way is optional."""
