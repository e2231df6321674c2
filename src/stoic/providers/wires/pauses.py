"""Pairs Claude's hosted calls with their results, across the replies of a paused turn.

A reply may end on a call whose result opens the next one. Claude takes that call back only if nothing but
tools' results comes between the two. So a call is left out if someone spoke meanwhile, or if its result is
no longer there in Claude's own form. A reply whose first result has lost its call goes back as text.
"""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from stoic.kernel.messages import Message
from stoic.providers.wires.hosted_calls import is_claudes_use
from stoic.providers.wires.reader import Json

_THINKING = ("thinking", "redacted_thinking")


def paired(messages: Sequence[Message], source: str) -> tuple[list[Message], bool]:
    """Give the messages with no call or result that is alone, and say whether the last call is still open.

    `source` names the provider whose own form of a reply can go back.
    """
    kept = list(messages)
    waiting: set[str] = set()
    holder = 0
    for index, message in enumerate(messages):
        if message.role == "tool":
            continue
        blocks = _blocks_of(message, source)
        uses = {block["id"] for block in blocks if is_claudes_use(block)}
        results = {block["tool_use_id"] for block in blocks if block.get("tool_use_id")}
        if not results <= uses | waiting:
            kept[index], uses, results = replace(message, native=None), set(), set()
        if waiting - results:
            kept[holder] = _without_calls(kept[holder], waiting - results)
        waiting, holder = uses - results, index
    return kept, bool(waiting)


def _blocks_of(message: Message, source: str) -> list[Json]:
    native = message.native
    is_own = native and native.source == source and isinstance(native.data, list)
    return native.data if native and is_own and message.hosted else []


def _without_calls(message: Message, ids: Collection[str]) -> Message:
    assert message.native
    blocks = [block for block in message.native.data if not (is_claudes_use(block) and block["id"] in ids)]
    while blocks and blocks[-1]["type"] in _THINKING:  # A reply may not end on these.
        blocks.pop()
    has_more = any(block["type"] not in (*_THINKING, "text") for block in blocks)
    return replace(message, native=replace(message.native, data=blocks) if has_more else None)
