"""Closing conversations, dreaming and forgetting."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any

from stoic._util.aio import resolved
from stoic._util.wording import shorten
from stoic.agent.agent import Agent
from stoic.agent.internals import internals, memory_access, memory_store
from stoic.kernel import events as ev
from stoic.kernel.context import as_line
from stoic.kernel.errors import ProviderError, SessionBusy
from stoic.kernel.exchange import Request
from stoic.kernel.inbox import Interrupt
from stoic.kernel.messages import Message
from stoic.kernel.usage import Usage
from stoic.memory import dreams as dreaming
from stoic.memory.conversations import Conversations
from stoic.memory.entries import DreamResult, Entry, Scope
from stoic.memory.journal import Journal
from stoic.runtime.log import Writer
from stoic.runtime.meter import Meter
from stoic.storage import Store
from stoic.storage.schedules import Schedules

_SUMMARISE = (
    "Summarise this conversation in a few sentences: what was asked, what was settled, and what is open."
)
_LONGEST_TRANSCRIPT = 12_000
_SECONDS_TO_STOP = 30


async def close_conversation(agent: Agent, session: str, *, unless_busy: bool = False) -> None:
    """With `unless_busy`, one that is running or waits for an approval stays open."""
    conversations = Conversations(agent.store)
    if not (listed := await agent.store.sessions(id=session)):
        return await conversations.close(agent.name, session)
    try:
        # The lease keeps two processes from both writing the summary.
        async with Writer.open(agent.store, listed[0]) as writer:
            if not (unless_busy and writer.state.pending):
                await _keep_summary(agent, writer)
                await conversations.close(agent.name, session)
    except SessionBusy:
        if not unless_busy:
            raise


async def close_idle_conversations(agent: Agent, now: datetime) -> None:
    for session in await Conversations(agent.store).idle(agent.name, now.timestamp()):
        await close_conversation(agent, session, unless_busy=True)


async def _keep_summary(agent: Agent, writer: Writer) -> None:
    info = writer.info
    access = memory_access(agent, info.sender, info.project)
    if not any(each.session == info.id for each in await access.latest(["summary"], 20)):
        text, at = await _summary(agent, writer), datetime.fromtimestamp(info.updated, UTC)
        await access.add(Entry(text=text, kind="summary", session=info.id, at=at))


async def _summary(agent: Agent, writer: Writer) -> str:
    state, meter = writer.state, Meter(writer)
    spoken = [each for each in state.history.messages if each.role != "tool"]
    lines = "\n".join(shorten(as_line(each), 1000) for each in spoken)[-_LONGEST_TRANSCRIPT:]
    request = Request(
        messages=[Message("user", f"{state.summary[:3000]}\n{lines}\n\n{_SUMMARISE}".strip())],
        settings=internals(agent).settings,
    )
    with suppress(ProviderError):
        reply = await meter.call(internals(agent).compaction_model or agent.model, request)
        await meter.charge_after_run(reply.usage or Usage())
        if reply.text.strip():
            return shorten(reply.text, 2000)
    return shorten(f"The user wrote: {' / '.join(state.goals)}", 1000)


async def dream(agent: Agent, now: datetime | None) -> DreamResult:
    now = (now or datetime.now()).astimezone()
    memory = memory_store(agent)
    memory = memory._dreaming_of(agent.store) if isinstance(memory, Journal) else memory
    result = await dreaming.dream(memory, memory_access(agent).scope.agent, partial(_ask, agent), now)
    if agent.store._has_tables:
        await close_idle_conversations(agent, now)
    return result


async def _ask(agent: Agent, kind: Any, instruction: str, data: dict[str, Any]) -> Any:
    # In a store of its own, so that the sender's words are not logged a second time.
    dreamer = Agent(agent.model, settings=internals(agent).settings, store=":memory:")
    try:
        return await dreamer.think(kind, tries=2).text(instruction).display(data)
    finally:
        await dreamer.store.aclose()


async def forget(agent: Agent, sender: str) -> int:
    sessions = await agent.store.sessions(agent=agent.name, sender=sender, parent=None)
    names = {agent.name}
    for info in sessions:
        names |= await _agents_below(agent.store, info.id)
        await _delete_even_if_running(agent.store, info.id)
    memory, stores = memory_store(agent), {agent.store}
    if isinstance(memory, Journal):
        stores.add(memory.store)
        await memory.forget(sender)
    else:
        scope = Scope(agent.name, is_whole=True)
        existing = await resolved(memory.load_memories(scope))
        theirs = [each for each in existing if each.sender == sender]
        await resolved(memory.commit(scope, DreamResult(removed=theirs), existing))
    if agent.store._has_tables:
        await Conversations(agent.store).forget(agent.name, sender)
        await Schedules(agent.store).forget(agent.name, sender)
        for name in names:  # What its sub-agents noted is derived from the sender too.
            await Journal(agent.store, name, embedder=None).forget(sender)
    for store in stores:
        await store._scrub()
    return len(sessions)


async def _agents_below(store: Store, session: str) -> set[str]:
    children = await store.sessions(parent=session)
    return {name for child in children for name in (child.agent, *await _agents_below(store, child.id))}


async def _delete_even_if_running(store: Store, session: str) -> None:
    for _ in range(_SECONDS_TO_STOP * 5):
        with suppress(SessionBusy):
            return await store.delete(session)
        await store.post(session, ev.encode(Interrupt()))
        await asyncio.sleep(0.2)
    return await store.delete(session)
