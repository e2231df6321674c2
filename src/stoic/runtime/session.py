"""The two ways into the loop: a new goal, or an unfinished run."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from stoic.kernel import events as ev
from stoic.kernel.decide import Ask, Perform, decide
from stoic.kernel.errors import UsageError
from stoic.kernel.result import Done, Result, result_of
from stoic.runtime.driver import Driver
from stoic.runtime.feed import Audience, let_go
from stoic.runtime.parts import Parts
from stoic.runtime.writer import Writer
from stoic.storage import SessionInfo, Store


@dataclass(frozen=True)
class Goal:
    started: ev.RunStarted
    instructed: ev.Instructed
    imported: ev.Imported | None = None


async def run_session(
    store: Store,
    info: SessionInfo,
    goal: Goal | None,
    parts_for: Callable[[ev.RunStarted], Parts],
    audience: Audience,
) -> Result:
    """Work toward the goal or, without one, go on with the last run. `info` lists a new session."""
    await let_go(info.id)
    async with Writer.open(store, info) as writer:
        if goal is None and writer.state.last_run is None:
            await store.info(info.id)
        if writer.info.agent != info.agent:
            # Another agent has other rules, and must not inherit this one's pending calls.
            raise UsageError(
                f"Session {info.id!r} belongs to the agent {writer.info.agent!r}, not to {info.agent!r}. "
                "Use that agent, or another session id."
            )
        if goal or writer.state.unfinished:
            writer.info = replace(writer.info, source=info.source or writer.info.source)
            parts = parts_for(goal.started if goal else writer.state.run.started)
            await _take_up(writer, goal)
            result, error = await Driver(writer, parts, audience).drive()
        else:
            result, error = result_of(writer.state, info.id), None
    # After the release, so that whoever sees `Done` finds the session free.
    audience.emit(Done(result.status, result.turns, result.usage, result))
    if error:
        raise error
    return result


async def _take_up(writer: Writer, goal: Goal | None) -> None:
    state = writer.state
    if goal and goal.imported and state.last_run:
        raise UsageError(f"Session {writer.info.id!r} has a history already, so history= cannot start it.")
    letters = await writer.store.inbox(writer.info.id, state.letters)
    if state.unfinished:
        writer.record(ev.Woken())
    writer.take_letters(letters)
    if goal is None:
        return
    _close_run(writer)
    if goal.imported:
        writer.record(goal.imported)
    # The system text of an imported history stays with the session.
    knowledge = {
        key: text for key, text in state.knowledge.items() if key == "history"
    } | goal.instructed.knowledge
    if (goal.instructed.instructions, knowledge) != (state.instructions, state.knowledge):
        writer.record(ev.Instructed(goal.instructed.instructions, knowledge))
    writer.record(goal.started)


def _close_run(writer: Writer) -> None:
    if writer.state.running:
        writer.record(ev.Stopping("user_abort"))
    while writer.state.running:
        event = decide(writer.state)
        assert not isinstance(event, Ask | Perform)
        writer.record(event)
