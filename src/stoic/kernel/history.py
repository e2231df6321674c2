"""The history slot: the conversation as the model will see it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec import json
from msgspec.structs import replace

from stoic.kernel.messages import Content, Image, Message, as_content, is_blank, parts_of

# Providers charge a typical picture some 1,500 tokens, however large its file is.
_IMAGE_SIZE = 6000


@dataclass(slots=True)
class History:
    messages: list[Message] = field(default_factory=list)
    size: int = 0
    """About how many bytes of text the messages make."""

    def add(self, *messages: Message) -> None:
        self.messages += messages
        self.size += sum(map(size_of, messages))

    def drop_bound_reasoning(self) -> None:
        messages, self.messages, self.size = self.messages, [], 0
        self.add(
            *(replace(m, thinking="", native=None) if m.native and m.native.bound else m for m in messages)
        )


def size_of(message: Message) -> int:
    parts = parts_of(message.content)
    texts = [part for part in parts if not isinstance(part, Image)]
    return len(json.encode((texts, message.thinking, message.calls))) + _IMAGE_SIZE * (
        len(parts) - len(texts)
    )


def goal_message(goal: Content, criteria: Sequence[str]) -> Message:
    if not criteria:
        return Message("user", goal)
    checklist = "\n".join(["", "The result must meet these criteria:", *(f"- {each}" for each in criteria)])
    return Message("user", as_content([*parts_of(goal), checklist]))


def result_message(call_id: str, content: Content, is_error: bool) -> Message:
    return Message(
        "tool", "(no output)" if is_blank(content) else content, call_id=call_id, is_error=is_error
    )
