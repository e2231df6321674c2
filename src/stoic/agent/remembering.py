"""Gives a run its memory, once it is known whose session it is."""

import logging
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from msgspec import structs

from stoic.agent.internals import internals, memory_access
from stoic.agent.memory_tools import memory, remember
from stoic.kernel import events as ev
from stoic.kernel.errors import StoicError
from stoic.kernel.messages import text_of
from stoic.kernel.state import State
from stoic.memory.conversations import Access, ContextNeeds, recalled, standing_blocks
from stoic.memory.entries import Entry
from stoic.runtime.config import RunConfig
from stoic.runtime.log import Writer
from stoic.runtime.session import Goal
from stoic.storage.schedules import Schedules
from stoic.tools import LocalToolset

if TYPE_CHECKING:
    from stoic.agent.agent import Agent

_LONGEST_MESSAGE = 8000


@dataclass(frozen=True)
class Chat:
    """What makes a run one exchange of a conversation."""

    sender: str
    needs: ContextNeeds = field(default_factory=ContextNeeds)
    most_messages: int | None = None
    auto_compact: bool = True


async def add_memory(
    agent: "Agent", chat: Chat | None, writer: Writer, goal: Goal | None, parts: RunConfig
) -> tuple[Goal | None, RunConfig]:
    info = writer.info
    is_conversation = (
        info.sender is not None and info.parent is None and parts.output is internals(agent).output
    )
    if not (agent.memory or is_conversation):
        return goal, parts
    access = memory_access(agent, info.sender, parts.project)
    toolsets = [*parts.toolsets, LocalToolset([memory, remember])] if agent.memory else parts.toolsets
    parts = replace(parts, memory=access, toolsets=toolsets)
    if is_conversation:
        parts = replace(
            parts,
            keeps_partial_reply=True,
            on_leaving=[lambda: _save(access, writer, is_new=goal is not None)],
        )
    if chat and goal:
        goal = await _with_context(access, chat, goal, writer)
    return goal, parts


async def _with_context(access: Access, chat: Chat, goal: Goal, writer: Writer) -> Goal:
    needs = chat.needs
    scheduled = await _scheduled(access, writer) if needs.pending_tasks else []
    shown = "\n".join(each.text for each in writer.state.messages) if needs.recall else ""
    standing = await standing_blocks(access, needs, scheduled)
    recall = await recalled(access, needs, text_of(goal.started.goal), writer.info.id, standing + shown)
    knowledge = goal.instructed.knowledge | ({"memory": standing} if standing else {})
    instructed = ev.Instructed(goal.instructed.instructions, knowledge)
    return replace(
        goal,
        instructed=instructed,
        started=structs.replace(
            goal.started, recalled=recall, most_messages=chat.most_messages, auto_compact=chat.auto_compact
        ),
    )


async def _scheduled(access: Access, writer: Writer) -> list[Entry]:
    schedules = await Schedules(writer.store).all(agent=access.scope.agent, sender=access.scope.sender)
    return [
        Entry(text=f"Scheduled: {each.prompt}", kind="task", at=datetime.fromtimestamp(each.next_at, UTC))
        for each in schedules
    ]


async def _save(access: Access, writer: Writer, *, is_new: bool) -> None:
    """The log has the exchange already, so a failure here must not fail the reply."""
    session = writer.info.id
    entries = [
        Entry(
            text=text[:_LONGEST_MESSAGE],
            kind="message",
            at=at,
            thread=session,
            session=session,
            tags=(speaker,),
        )
        for speaker, text, at in _said(writer.state, is_new)
        if text.strip()
    ]
    try:
        if entries:
            await access.add(*entries)
    except StoicError as error:
        logging.getLogger("stoic").error("An exchange of %s cannot be recalled later: %s", session, error)


def _said(state: State, is_new: bool) -> list[tuple[str, str, datetime]]:
    run = state.run
    asked = [("sender", text_of(run.started.goal), datetime.fromtimestamp(run.started.at / 1000, UTC))]
    return [*(asked if is_new else ()), ("agent", run.text if run.answered else "", datetime.now(UTC))]
