"""The tools through which a model searches and writes its memory."""

from typing import Literal

from stoic.kernel.errors import UsageError
from stoic.memory.conversations import Access, written
from stoic.memory.dreams import is_supported
from stoic.memory.entries import Entry
from stoic.runtime.run import RunContext
from stoic.tools import ToolContext, ToolError, tool

_FOUND, _FOUND_TOKENS = 8, 1500
_LONGEST_MEMORY = 2000
_OF_THE_PROFILE = ("fact", "preference")


@tool(idempotent=True, needs="memory:read")
async def memory(ctx: ToolContext, query: str) -> str:
    """Search your long-term memory."""
    access: Access = RunContext.of(ctx).config.memory
    return (
        written("From your memory", await access.search(query, _FOUND), _FOUND_TOKENS) or "Nothing matches."
    )


@tool(needs="memory:write")
async def remember(
    ctx: ToolContext,
    text: str,
    kind: Literal["note", "fact", "preference", "task", "outcome", "lesson", "summary"] = "note",
    quote: str = "",
    replaces: int | None = None,
) -> str:
    """Keep something for later conversations, in one sentence that stands alone.

    Args:
        quote: For a fact or a preference, the user's own words that it rests on.
        replaces: The number of a memory that is no longer true, or of a task that is done.
    """
    host = RunContext.of(ctx)
    access: Access = host.config.memory
    if not 0 < len(text.strip()) <= _LONGEST_MEMORY:
        raise ToolError(f"A memory has 1 to {_LONGEST_MEMORY} characters.")
    # A sub-agent's goal was written by a model.
    *_, root = host.lineage()
    said = [root.state.run.goal.text, *root.state.goals]
    is_said = is_supported(text, quote or text, said)
    is_hearsay = kind in _OF_THE_PROFILE and not is_said
    await host.spend_a_memory_write(ctx.key)
    entry = Entry(
        text=text,
        kind="note" if is_hearsay else kind,
        session=host.session,
        quote="" if is_hearsay else quote,
    )
    try:
        if replaces is not None and not is_said and (await access.own(replaces)).kind in _OF_THE_PROFILE:
            raise ToolError(
                "Only the user's own words can replace a fact or a preference. Give them as quote."
            )
        await access.add(entry, replaces=replaces)
    except UsageError as error:
        raise ToolError(str(error)) from None
    return "Kept as a note, since the quote is not the user's own words." if is_hearsay else "Kept."
