"""Runs a dream in a session of its own, whose log has its cost, its failure and what it changed."""

import os
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any

from stoic._util.wording import describe
from stoic.agent.internals import AgentLike, internals, memory_access, memory_store
from stoic.agent.think import Think
from stoic.governance.governance import Quota
from stoic.kernel import events as ev
from stoic.kernel.decide import exceeded
from stoic.kernel.errors import StoreError
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.messages import encodable
from stoic.kernel.stream import Emit
from stoic.kernel.usage import Usage
from stoic.memory import dreams
from stoic.memory.dream_rows import is_dream
from stoic.memory.entries import DreamResult, Entry
from stoic.memory.journal import Journal, with_sessions_from
from stoic.runtime.config import RunConfig
from stoic.runtime.gate import Gate
from stoic.runtime.log import read_events
from stoic.runtime.run import Goal, RunContext
from stoic.runtime.session import abandon, drive, open_session, prepare
from stoic.runtime.stream import EventSink
from stoic.storage import SessionInfo, Store
from stoic.storage.scoped import tenant_of, without_others
from stoic.storage.sql_store import take_over_spending

_TITLE = "Dream"
_SHOWN = ("id", "kind", "sender", "project", "session", "quote", "superseded_by")


async def run_dream(agent: AgentLike, new_dreamer: Callable[[], AgentLike], now: datetime) -> DreamResult:
    """Dream for the tenant that the agent's store is scoped to."""
    store, session = agent.store, f"dream-{os.urandom(8).hex()}"
    for info in await _dreams_of(store, agent.name, status="unfinished"):
        await abandon(store, info, "A crash cut this dream off. What it had not stored waits for the next.")
    listing = SessionInfo(
        id=session, agent=agent.name, title=_TITLE, tenant=tenant_of(store), source=internals(agent).source
    )
    dream = _Dream(agent, new_dreamer, now)
    async with open_session(store, listing) as writer:
        config = RunConfig(
            model=None,
            settings={},
            deps=None,
            gate=Gate([]),
            quota=Quota(),
            on_stop=(),
            on_suspend=None,
            hears_signals=False,
        )
        run = RunContext(writer, config, EventSink(), runner=dream)
        await prepare(run, Goal(ev.RunStarted(_TITLE, provider=ev.DREAM, kind="dream")))
        ended = await drive(run)
    if dream.failure:
        raise dream.failure
    result = dream.result or DreamResult(error=ended.error or f"The dream ended as {ended.status}.")
    result.logged_as = session
    return result


async def dreams_about(store: Store, agent: str, sender: str) -> list[str]:
    """Return the dreams whose logs may hold something of this sender's. An error may quote anyone."""
    found = []
    for info in await _dreams_of(store, agent):
        with suppress(StoreError):  # A log that cannot be read may be about anyone.
            if info.status == "completed" and sender not in await _senders_in(store, info.id):
                continue
        found.append(info.id)
    return found


class _Dream:
    """This runner's one turn is the whole dream."""

    name = ev.DREAM

    def __init__(self, agent: AgentLike, new_dreamer: Callable[[], AgentLike], now: datetime) -> None:
        self._agent, self._new_dreamer, self._now = agent, new_dreamer, now
        self.result: DreamResult | None = None
        self.failure: Exception | None = None

    async def take_turn(self, run: RunContext, request: Request, emit: Emit) -> Reply:
        agent = self._agent
        memory = memory_store(agent)
        memory = with_sessions_from(memory, agent.store) if isinstance(memory, Journal) else memory

        def is_over_budget() -> bool:
            used = run.meter.budget.usage
            return bool(exceeded(agent.limits, used.total_tokens, used.usd or 0))

        try:
            name = memory_access(agent).scope.agent
            result, dropped = await dreams.dream(memory, name, self._ask, self._now, is_over_budget)
        except Exception as failure:
            self.failure = failure
            run.writer.record(ev.RunEnded("error", encodable(describe(failure))))
            return Reply(usage=Usage())
        self.result = result
        for record in result.sessions:
            run.writer.record(ev.Reported("read", {"title": record.id, "sender": record.sender}))
        changes = {
            "added": result.added,
            "changed": result.changed,
            "removed": result.removed,
            "dropped": dropped,
        }
        for kind, entries in changes.items():
            for entry in entries:
                run.writer.record(ev.Reported(kind, _described(entry)))
        if result.error:
            run.writer.record(ev.RunEnded("error", encodable(result.error)))
        counts = ", ".join(f"{kind}: {len(entries)}" for kind, entries in changes.items())
        return Reply(f"Sessions read: {len(result.sessions)}. Memories {counts}.", usage=Usage())

    async def _ask(self, kind: Any, instruction: str, data: dict[str, Any]) -> Any:
        """The question goes to a store that is thrown away, so that deleting a session deletes its words."""
        dreamer = self._new_dreamer()
        async with dreamer.store:
            try:
                return await Think[Any](dreamer, kind, None, 2, {}).text(instruction).display(data)
            finally:
                await take_over_spending(self._agent.store, self._agent.name, dreamer.store)


def _described(entry: Entry) -> dict[str, Any]:
    shown = {"title": entry.text} | {name: getattr(entry, name) for name in _SHOWN}
    return {name: encodable(each) if isinstance(each, str) else each for name, each in shown.items() if each}


async def _dreams_of(store: Store, agent: str, **fields: str) -> list[SessionInfo]:
    listed = await without_others(store).sessions(before=None, limit=None, agent=agent, sender=None, **fields)
    return list(filter(is_dream, listed))


async def _senders_in(store: Store, session: str) -> set[str | None]:
    pages = read_events(store, session)
    return {each.data.get("sender") async for page in pages for each in page if isinstance(each, ev.Reported)}
