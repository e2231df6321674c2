"""The two ways into the loop: a new goal, or an unfinished run."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from stoic._util.aio import resolved
from stoic._util.wording import describe
from stoic.kernel import events as ev
from stoic.kernel.decide import Suspend, decide
from stoic.kernel.errors import SessionBusy, StoicError, UsageError
from stoic.kernel.messages import encodable
from stoic.kernel.result import Done, Result, result_of
from stoic.kernel.runs import Run
from stoic.runtime.config import RunConfig
from stoic.runtime.driver import Driver
from stoic.runtime.log import Writer
from stoic.runtime.run import Parent, RunContext, Runner
from stoic.runtime.stream import EventSink, let_go
from stoic.storage import SessionInfo, Store

_logger = logging.getLogger("stoic")


@dataclass(frozen=True)
class Goal:
    started: ev.RunStarted
    instructed: ev.Instructed
    imported: ev.Imported | None = None
    notes: Sequence[ev.Told | ev.Pinned] = ()
    """What follows the goal, such as a skill that its words call for."""
    more_notes: Callable[[RunContext], Awaitable[Sequence[ev.Told | ev.Pinned]]] | None = None
    """Gives the notes that depend on the started run, such as on the room in its window."""
    reuse_if: Callable[[Run], bool] | None = None
    """Says whether the session's last run stands in for this goal."""
    is_deferred: bool = False
    """Whether the goal is only logged, for a `wake` to work on."""


class Queued(NamedTuple):
    """Where in the store a run is that has been logged for a worker."""

    session: str
    after: int
    """This many of the session's events precede the run."""


async def run_session(
    store: Store,
    info: SessionInfo,
    goal: Goal | None,
    parts_for: Callable[[ev.RunStarted], RunConfig],
    sink: EventSink,
    furnish: Callable[[Writer, Goal | None, RunConfig], Awaitable[tuple[Goal | None, RunConfig]]]
    | None = None,
    parent: Parent | None = None,
    runner: Runner | None = None,
) -> Result:
    """Work toward the goal or, without one, go on with the last run. `info` lists a new session.

    `furnish` adds what depends on the stored session, such as its project's instructions and tools.
    """
    await let_go(info.id)
    async with Writer.open(store, info) as writer:
        state = writer.state
        if goal is None and state.last_run is None:
            await store.info(info.id)
        check_owner(writer.info, info)
        if goal and goal.is_deferred:
            if goal.started.key in state.run_keys:
                return result_of(state, info.id)
            check_is_free(writer)
        goal = None if goal and goal.reuse_if and state.last_run and goal.reuse_if(state.run) else goal
        sink.release, sink.state = writer.release, state
        # A finished run needs none of what it was given.
        parts = parts_for(
            goal.started if goal else state.run.started if state.unfinished else ev.RunStarted("")
        )
        if furnish and (goal or state.unfinished):
            goal, parts = await furnish(writer, goal, parts)
        host = RunContext(writer, parts, sink, parent, runner)
        has_work = await _take_up(host, goal, info)
        if goal and goal.is_deferred:
            await writer.flush()
            await _leave(parts)
            return result_of(state, info.id)
        if has_work:
            result, error = await _drive(host)
        else:
            result, error = result_of(state, info.id), None
        host.meter.report()
    if parts.output and result.status == "completed" and state.run.answer.is_accepted:
        result = replace(result, output=parts.output.parse(result.output))
    # After the release, so that whoever hears of the end finds the session free.
    return await conclude(result, error, parts if has_work else None, sink)


async def conclude(
    result: Result, error: StoicError | None, parts: RunConfig | None, sink: EventSink
) -> Result:
    for hook in parts.on_stop if parts else ():
        try:
            await resolved(hook(result))
        except Exception as failure:
            _logger.error("An on_stop hook failed: %s", describe(failure))
    sink.emit(Done(result.status, result.turns, result.usage, result))
    if error:
        raise error
    return result


def check_is_free(writer: Writer) -> None:
    if writer.state.running:
        raise SessionBusy(f"Session {writer.info.id!r} has a run under way. Wait for it, or interrupt it.")


def check_owner(stored: SessionInfo, asking: SessionInfo) -> None:
    """Under other rules, the session's calls could get round their gate."""
    if stored.parent != asking.parent:
        raise UsageError(f"Session {stored.id!r} is a sub-agent's. Wake its parent, {stored.parent!r}.")
    if asking.sender not in (None, stored.sender):
        raise UsageError(f"Session {stored.id!r} is another sender's.")
    if stored.agent != asking.agent:
        raise UsageError(
            f"Session {stored.id!r} belongs to the agent {stored.agent!r}, not to {asking.agent!r}. "
            "Use that agent, or another session id."
        )


async def _drive(host: RunContext) -> tuple[Result, StoicError | None]:
    try:
        return await Driver(host).drive()
    except asyncio.CancelledError:
        if any(each.state.run.stopping for each in host.lineage() if each is not host):
            close_run(host.writer)  # Its parent is ending, so nobody will wake it.
        raise
    finally:
        await _leave(host.config)


async def _leave(parts: RunConfig) -> None:
    for leave in parts.on_leaving:
        await leave()


async def _take_up(host: RunContext, goal: Goal | None, info: SessionInfo) -> bool:
    """Say whether there is anything to do."""
    writer, state, parent = host.writer, host.state, host.parent
    if goal and goal.imported and state.last_run:
        raise UsageError(f"Session {writer.info.id!r} has a history already, so history= cannot start it.")
    if not (goal or state.unfinished):
        return False
    letters = await writer.store.inbox(info.id, state.received)
    has_news = goal or letters or parent or host.config.on_suspend
    if not has_news and state.run.status == "suspended" and isinstance(decide(state), Suspend):
        return False
    writer.info = replace(
        writer.info, source=info.source or writer.info.source, project=info.project or writer.info.project
    )
    if state.unfinished:
        writer.record(ev.Woken())
    writer.record_inbox(letters)
    for decision in parent.decisions if parent else ():
        if any(map(decision.settles, state.pending)):
            writer.record(ev.Heard(decision))
    if goal:
        _start(writer, goal)
        for note in await goal.more_notes(host) if goal.more_notes else ():
            writer.record(note)
    return True


def _start(writer: Writer, goal: Goal) -> None:
    state = writer.state
    pinned = set(state.pins.values())
    close_run(writer)
    if goal.imported:
        writer.record(goal.imported)
    # The system text of an imported history stays with the session.
    kept = {key: text for key, text in state.knowledge.items() if key == "history"}
    instructions, knowledge = goal.instructed.instructions, kept | goal.instructed.knowledge
    if (instructions, knowledge) != (state.instructions, state.knowledge):
        writer.record(ev.Instructed(instructions, knowledge))
    writer.record(goal.started)
    for note in goal.notes:
        if not (isinstance(note, ev.Told) and note.about == "skill" and note.text in pinned):
            writer.record(note)


async def abandon(store: Store, info: SessionInfo, reason: str) -> None:
    """End as an error a run that a crash left unfinished."""
    with suppress(SessionBusy):
        async with Writer.open(store, info) as writer:
            if writer.state.running:
                writer.record(ev.RunEnded("error", encodable(reason)))
                await writer.flush()


def close_run(writer: Writer) -> None:
    if writer.state.running:
        writer.record(ev.Stopping("user_abort"))
    while writer.state.running:
        event = decide(writer.state)
        assert isinstance(event, ev.CallFinished | ev.RunEnded)
        writer.record(event)
