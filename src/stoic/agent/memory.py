"""The plugins that give a run its long-term memory, and the tools through which a model uses it."""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from stoic.agent.internals import AgentLike, memory_access
from stoic.kernel import events as ev
from stoic.kernel.errors import StoicError, UsageError
from stoic.kernel.messages import text_of
from stoic.memory.conversations import Access, ContextNeeds, recalled, standing_blocks, written
from stoic.memory.dreams import is_supported
from stoic.memory.entries import Entry
from stoic.runtime.run import Goal, Plugin, RunContext
from stoic.storage.schedules import Schedules
from stoic.tools import LocalToolset, ToolContext, ToolError, tool

_LONGEST_MESSAGE = 8000
_LONGEST_MEMORY = 2000
_FOUND, _FOUND_TOKENS = 8, 1500
_OF_THE_PROFILE = ("fact", "preference")


class LongTermMemory(Plugin):
    """Offers the tools of memory, if the agent has `memory=`, and saves each exchange of a conversation."""

    access: Access

    def __init__(self, agent: AgentLike, is_message: bool, owner: AgentLike) -> None:
        """A conversation is with `owner`, which may have handed it to `agent`. Both remember it."""
        self._agent, self._is_message, self._owner = agent, is_message, owner
        self._is_new = False
        self._earlier_turns = 0

    async def prepare(self, run: RunContext, goal: Goal | None) -> None:
        self.access = memory_access(self._agent, run.writer.info.sender, run.config.project, run.writer.store)
        self._is_new, self._earlier_turns = goal is not None, 0 if goal else run.state.run.turns
        run.config.keeps_partial_reply = self._is_message
        if self._agent.memory:
            run.config.toolsets.append(LocalToolset([memory, remember]))

    async def leave(self, run: RunContext) -> None:
        if not self._is_message:
            return
        exchange, session = run.state.run, run.session
        asked_at = datetime.fromtimestamp(exchange.started.at / 1000, UTC)
        # A run with calls that wait beside its answer may be woken, and say nothing new.
        has_replied = exchange.answered and (exchange.turns > self._earlier_turns or exchange.is_concluded)
        said = [
            ("sender", text_of(exchange.started.goal) if self._is_new else "", asked_at),
            ("agent", exchange.text if has_replied else "", datetime.now(UTC)),
        ]
        entries = [
            Entry(
                text=text[:_LONGEST_MESSAGE],
                kind="message",
                at=at,
                thread=session,
                session=session,
                tags=(who,),
            )
            for who, text, at in said
            if text.strip()
        ]
        try:
            if entries:
                await self.access.add(*entries)
            if entries and self._owner is not self._agent:
                owners = memory_access(
                    self._owner, run.writer.info.sender, run.config.project, run.writer.store
                )
                if owners.scope != self.access.scope:
                    await owners.add(*entries)
        except StoicError as error:  # The log has the exchange already, so this must not fail the reply.
            logging.getLogger("stoic").error("An exchange of %s cannot be recalled later: %s", session, error)


@dataclass(frozen=True)
class ConversationContext(Plugin):
    """Puts what is remembered of a sender before their message, and bounds the history that is shown."""

    needs: ContextNeeds
    most_messages: int | None
    auto_compact: bool

    @classmethod
    def of(cls, started: ev.RunStarted) -> "ConversationContext":
        """Give the context that a logged message was sent with."""
        return cls(ContextNeeds(**started.needs), started.most_messages, started.auto_compact)

    async def prepare(self, run: RunContext, goal: Goal | None) -> None:
        if goal is None:
            return
        access, needs, started = _access_of(run), self.needs, goal.started
        scheduled = await _scheduled(run, access) if needs.pending_tasks else []
        shown = "\n".join(each.text for each in run.state.messages) if needs.recall else ""
        if standing := await standing_blocks(access, needs, scheduled):
            goal.knowledge["memory"] = standing
        started.recalled = await recalled(access, needs, text_of(started.goal), run.session, standing + shown)
        usual = vars(ContextNeeds())
        given = vars(needs) | {"tokens": dict(needs.tokens)}
        started.needs = {name: value for name, value in given.items() if value != usual[name]}
        started.most_messages, started.auto_compact = self.most_messages, self.auto_compact


async def _scheduled(run: RunContext, access: Access) -> list[Entry]:
    schedules = await Schedules(run.writer.store).all(agent=access.scope.agent, sender=access.scope.sender)
    return [
        Entry(text=f"Scheduled: {each.prompt}", kind="task", at=datetime.fromtimestamp(each.next_at, UTC))
        for each in schedules
    ]


def _access_of(run: RunContext) -> Access:
    return next(each.access for each in run.plugins if isinstance(each, LongTermMemory))


@tool(idempotent=True, needs="memory:read")
async def memory(ctx: ToolContext, query: str) -> str:
    """Search your long-term memory."""
    found = await _access_of(RunContext.of(ctx)).search(query, _FOUND)
    return written("From your memory", found, _FOUND_TOKENS) or "Nothing matches."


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
    run = RunContext.of(ctx)
    access = _access_of(run)
    if not 0 < len(text.strip()) <= _LONGEST_MEMORY:
        raise ToolError(f"A memory has 1 to {_LONGEST_MEMORY} characters.")
    *_, root = run.lineage()  # A sub-agent's goal was written by a model.
    is_said = is_supported(text, quote or text, [root.state.run.goal.text, *root.state.goals])
    is_hearsay = kind in _OF_THE_PROFILE and not is_said
    await run.spend_a_memory_write(ctx.key)
    entry = Entry(
        text=text, kind="note" if is_hearsay else kind, session=run.session, quote="" if is_hearsay else quote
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
