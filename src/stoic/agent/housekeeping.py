"""An agent's work between runs: it closes conversations, dreams, and forgets a sender."""

import dataclasses
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime

from msgspec.structs import replace

from stoic._util.aio import resolved
from stoic._util.wording import shorten
from stoic.agent.dreaming import dreams_about, run_dream
from stoic.agent.internals import AgentLike, internals, memory_access, memory_store
from stoic.agent.transfers import team_of
from stoic.kernel import events as ev
from stoic.kernel.context import as_line
from stoic.kernel.errors import ProviderError, SessionBusy, StoicError, StoreError
from stoic.kernel.exchange import Request
from stoic.kernel.inbox import Interrupt
from stoic.kernel.messages import Message
from stoic.memory.conversations import Conversations, is_busy
from stoic.memory.entries import DreamResult, DreamStore, Entry, Scope, checked_time
from stoic.memory.journal import Journal
from stoic.runtime.budget import OverBudget
from stoic.runtime.deps import RunDeps
from stoic.runtime.log import Writer, read_events, when_free
from stoic.runtime.meter import Meter
from stoic.runtime.quotas import Unpriced
from stoic.runtime.run import whose
from stoic.runtime.tenants import on_store
from stoic.runtime.window import summary_settings
from stoic.storage import ScopedStore, SessionInfo, Store
from stoic.storage.schedules import Schedules
from stoic.storage.scoped import sender_of, tenant_store, without_others
from stoic.storage.sql_store import forget_spender
from stoic.storage.store import as_listed, holds_tables, scrub, unscoped
from stoic.tools import ToolContext

_SUMMARISE = (
    "Summarise this conversation in a few sentences: what was asked, what was settled, and what is open."
)
_LONGEST_TRANSCRIPT = 12_000
_SECONDS_TO_STOP = 30

_logger = logging.getLogger("stoic")


async def close_conversation(agent: AgentLike, session: str, *, unless_busy: bool = False) -> None:
    """Keep a conversation's summary and close it. With `unless_busy`, one that runs or waits stays open."""
    conversations = Conversations(agent.store)
    if not (listed := await agent.store.sessions(id=session)):
        return await conversations.close(agent.name, session)
    if unless_busy and is_busy(listed[0]):
        return None
    try:
        # The lease keeps two processes from both writing the summary.
        async with Writer.open(agent.store, listed[0]) as writer:
            if not (unless_busy and (writer.state.pending or is_busy(writer.info))):
                await _keep_summary(agent, writer)
                await conversations.close(agent.name, session)
    except SessionBusy:
        if not unless_busy:
            raise


async def close_idle_conversations(agent: AgentLike, now: datetime) -> None:
    """Close the conversations that have been quiet for longer than their `idle_seconds`."""
    for session in await Conversations(agent.store).idle(agent.name, now.timestamp()):
        await close_conversation(agent, session, unless_busy=True)


async def _keep_summary(agent: AgentLike, writer: Writer) -> None:
    info = writer.info
    access = memory_access(agent, info.sender, info.project)
    if not any(each.session == info.id for each in await access.latest(["summary"], 20)):
        text, at = await _summary(agent, writer), datetime.fromtimestamp(info.updated, UTC)
        await access.add(Entry(text=text, kind="summary", session=info.id, at=at))


async def _summary(agent: AgentLike, writer: Writer) -> str:
    state, meter, own = writer.state, Meter(writer), internals(agent)
    spoken = [each for each in state.history.messages if each.role != "tool"]
    lines = "\n".join(shorten(as_line(each), 1000) for each in spoken)[-_LONGEST_TRANSCRIPT:]
    request = Request(
        messages=[Message("user", f"{state.summary[:3000]}\n{lines}\n\n{_SUMMARISE}".strip())],
        settings={} if own.compaction_model else summary_settings(own.settings),
    )
    text = ""
    with suppress(ProviderError, OverBudget, Unpriced):
        ctx = ToolContext(deps=None, **whose(writer.info))
        try:
            if own.model_hooks.before:
                deps = await RunDeps().make(agent.name, own.deps_factory, writer.info)
                ctx = dataclasses.replace(ctx, deps=deps)
            request = await own.model_hooks.on_summary(request, ctx)
        except StoicError as error:
            _logger.warning("Session %s gets no summary from a model. %s", ctx.session, error)
        else:
            text = (await meter.call(own.compaction_model or agent.model, request)).text
    await writer.flush()
    await writer.update_listing(replace(writer.info, usage=writer.info.usage + meter.budget.usage))
    if text.strip():
        return shorten(text, 2000)
    return shorten(f"The user wrote: {' / '.join(state.goals)}", 1000)


async def dream(agent: AgentLike, new_dreamer: Callable[[], AgentLike], now: datetime | None) -> DreamResult:
    """Consolidate the memory of the agent's tenant or, if it is scoped to none, of each tenant apart."""
    now = checked_time("now", now or datetime.now()).astimezone()
    stores, results = [tenant_store(agent.store)], []
    if not isinstance(agent.store, ScopedStore):
        tenants = {as_listed(info).tenant for info in await agent.store.sessions(agent=agent.name)}
        stores += [ScopedStore(agent.store, tenant) for tenant in sorted(filter(None, tenants))]
    for store in stores:
        results.append(await run_dream(own := on_store(agent, store), new_dreamer, now))
        if holds_tables(store):
            await close_idle_conversations(own, now)
    return DreamResult(
        added=[entry for each in results for entry in each.added],
        changed=[entry for each in results for entry in each.changed],
        removed=[entry for each in results for entry in each.removed],
        sessions=[record for each in results for record in each.sessions],
        error=next((each.error for each in results if each.error), ""),
        logged_as=results[0].logged_as,
    )


async def forget(agent: AgentLike, sender: str) -> int:
    """Delete a sender's sessions, memories and schedules, and give the number of sessions."""
    if sender_of(agent.store) not in (None, sender):
        return 0
    agent = on_store(agent, tenant_store(agent.store))
    memories = {name: memory_store(each, agent.store) for name, each in team_of(agent).items()}
    return await forget_in(agent.store, agent.name, sender, memories)


async def forget_in(store: Store, agent: str, sender: str, memories: Mapping[str, DreamStore]) -> int:
    """Do as `forget` does, for an agent, a workflow or a guest. `memories` are by their agents' names."""
    sessions = await without_others(store).sessions(agent=agent, sender=sender, parent=None)
    names = {agent}
    for info in sessions:
        names |= await _agents_in(store, info)
        await _delete_even_if_running(store, info.id)
    for name in names | memories.keys():  # First, so that none stores something of theirs afterwards.
        for session in await dreams_about(store, name, sender):
            await _delete_even_if_running(store, session)
    stores = {store}
    for name, memory in memories.items():
        if isinstance(memory, Journal):
            stores.add(memory.store)
            await memory.forget(sender)
        else:
            scope = Scope(name, is_whole=True)
            existing = await resolved(memory.load_memories(scope))
            theirs = [entry for entry in existing if entry.sender == sender]
            await resolved(memory.commit(scope, DreamResult(removed=theirs), existing))
    if holds_tables(store):
        await Conversations(store).forget(agent, sender)
        await Schedules(store).forget(agent, sender)
        for name in names:  # What its sub-agents noted is derived from the sender too.
            await Journal(store, name, embedder=None).forget(sender)
    await forget_spender(store, sender)
    for each in set(map(unscoped, stores)):
        await scrub(each)
    return len(sessions)


async def _agents_in(store: Store, info: SessionInfo) -> set[str]:
    """Name all who worked on a session or below it, although today's code may no longer have them."""
    names = {info.agent}
    with suppress(StoreError):  # A damaged log must not keep a sender from being forgotten.
        async for page in read_events(store, info.id):
            names |= {event.agent for event in page if isinstance(event, ev.HandedOff)}
    for child in await store.sessions(parent=info.id):
        names |= await _agents_in(store, child)
    return names


async def _delete_even_if_running(store: Store, session: str) -> None:
    async def attempt() -> None:
        try:
            await store.delete(session)
        except SessionBusy:
            await store.post(session, ev.encode(Interrupt()))
            raise

    await when_free(store, session, attempt, _SECONDS_TO_STOP)
