"""The one path into a run. Agents, thinks, sub-agents, conversations and guests all take it.

    async with open_session(store, listing) as writer:      # take the lease, and fold the log
        run = RunContext(writer, config, sink)
        await prepare(run, goal)                            # start a run or, with no goal, wake the last
        return await drive(run)                             # take it to its end, or to a wait

To leave the work to another process, `enqueue(run, goal)` stands in place of the last two lines. A worker
later takes the same path with no goal.
"""

import asyncio
import logging
import re
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from stoic._util.wording import describe
from stoic.kernel import events as ev
from stoic.kernel.decide import Reconcile, Suspend, decide
from stoic.kernel.errors import SessionBusy, StoicError, StoreError, UsageError
from stoic.kernel.inbox import Interrupt
from stoic.kernel.messages import encodable
from stoic.kernel.result import Result, done_with, result_of
from stoic.kernel.state import State
from stoic.runtime.background import reconcile_all
from stoic.runtime.driver import Driver
from stoic.runtime.gate import call_hook
from stoic.runtime.log import Writer, save_snapshot
from stoic.runtime.queue import check_turn
from stoic.runtime.run import Goal, RunContext
from stoic.runtime.stopping import (
    abort_run,
    calls_to_keep,
    end_sub_agents,
    has_waited,
    is_left_to_parent,
    make_way,
    set_run_aside,
    with_childs_outcome,
)
from stoic.runtime.stream import EventSink, wait_for_release
from stoic.storage import SessionInfo, Store
from stoic.tools import ToolContext

MOST_IDLE_WAKES = 8

_SESSION_OF_A_JOB = re.compile(r".+-[0-9a-f]{24}")

_logger = logging.getLogger("stoic")


class OwesCalls(SessionBusy):
    """A goal cannot be queued until a worker has run the calls that were approved before it came."""


class Queued(NamedTuple):
    """A run has been logged for a worker, at this place in the store."""

    session: str
    after: int
    """This many of the session's events precede the run."""


@asynccontextmanager
async def open_session(
    store: Store, listing: SessionInfo, known: State | None = None
) -> AsyncIterator[Writer]:
    """Hold the session `listing.id`, or raise `SessionBusy`. If it is new, `listing` describes it.

    A caller that has just folded the log gives that state as `known`, and only later events are read.
    """
    await wait_for_release(listing.id, listing.tenant)
    async with Writer.open(store, listing, known) as writer:
        check_owner(writer.info, listing)
        if listing.source:
            writer.info = replace(writer.info, source=listing.source)
        if listing.metadata:
            writer.info = replace(writer.info, metadata=listing.metadata)
        if listing.channel and not writer.info.channel:  # Format 1 did not list it.
            writer.info = replace(writer.info, channel=listing.channel)
        yield writer


async def prepare(run: RunContext, goal: Goal | None, new_limits: ev.Woken | None = None) -> None:
    """Start a run toward the goal or, with none, wake the session's unfinished run.

    Afterwards `run.state.running` says whether there is anything to do. Nothing is durable yet.
    """
    writer, state = run.writer, run.state
    run.sink.release, run.sink.state, run.sink.tenant = writer.release, state, writer.info.tenant
    if not (goal or state.unfinished or new_limits):
        return
    if goal and goal.imported and state.last_run:
        raise UsageError(f"Session {run.session!r} has a history already, so history= cannot start it.")
    for plugin in run.plugins:
        await plugin.prepare(run, goal)

    unread = await writer.store.inbox(run.session, state.received)
    is_stuck = any(each.is_stuck for each in state.pending)
    may_be_settled = unread or is_stuck or run.parent or run.config.on_suspend
    if (
        not (goal or may_be_settled or new_limits)
        and state.run.status == "suspended"
        and not state.run.is_due(time.time())
        and isinstance(decide(state), Suspend)
    ):
        return
    if state.unfinished or new_limits:
        writer.record(new_limits or ev.Woken())
    writer.record_inbox(unread)
    if goal and goal.is_patient and goal.started.key in state.run_keys:
        raise SessionBusy(f"This goal of session {run.session!r} has been started or withdrawn meanwhile.")
    for decision in run.parent.decisions if run.parent else ():
        if any(map(decision.settles, state.pending)):
            writer.record(ev.Heard(decision))

    call = run.parent.run.state.step(run.parent.call_id) if run.parent else None
    for number, signal in enumerate(call.signals if call and not goal else ()):
        # The key keeps a signal that is handed down twice from counting twice.
        writer.record(ev.Heard(replace(signal, key=f"{run.session}/{number}")))
    if run.parent and (run.parent.run.state.run.stopping or (call and call.is_cancelled)) and not goal:
        writer.record(ev.Stopping("user_abort"))
    if run.parent and run.parent.run.state.run.is_replaced and not goal:
        writer.record(ev.Heard(Interrupt(replaces=state.run.goal_handle)))

    if goal:
        if goal.keeps_pending:
            await _keep_waiting_calls(run)
        await _reconcile_last_run(run)
        if state.running:
            await end_sub_agents(writer)
        abort_run(writer)
        if state.receiver and run.team:
            await run.team.take_over(run, goal)
        _record_goal(writer, goal)
        for plugin in run.plugins:
            await plugin.start(run)


async def run_owed_calls(writer: Writer, goal: Goal, last_run: Callable[[], RunContext]) -> None:
    """Before a new goal, run the calls that were approved or answered. `last_run` makes their context.

    Their run then ends, without asking its model again.
    """
    if not (has_waited(writer.state) and await make_way(writer, keeps=goal.keeps_pending)):
        return
    await prepare(run := last_run(), None)
    _, error = await _run_loop(run)
    if error:
        raise error


async def enqueue(run: RunContext, goal: Goal) -> Queued:
    """Log the goal for a worker. A goal with the key of an earlier one gives that one's place.

    Unlike a goal that is driven at once, it raises `SessionBusy` if the last run has not come to rest.
    """
    state, key = run.state, goal.started.key
    if key not in state.run_keys:
        await check_turn(run.writer, key, is_patient=True)
        if has_waited(state) and await make_way(run.writer, keeps=goal.keeps_pending):
            raise OwesCalls(
                f"Session {run.session!r} has an approved call that must run first. Send the goal again."
            )
        await prepare(run, goal)
        with run.meter.running():  # Checking the goal may have cost something.
            await run.writer.flush()
        await _leave(run)
    return Queued(run.session, state.run_keys[key] if key in state.run_keys else state.run.goal_handle - 1)


async def drive(run: RunContext) -> Result:
    """Take a prepared run to its end or to a wait, and give up the session. Raise the error that ends it."""
    has_work = run.state.running
    result, error = await _run_loop(run) if has_work else (result_of(run.state, run.session), None)
    with suppress(StoreError):
        result = await run.writer.files.load(result)
    # The session is released first, so that whoever hears of the end finds it free.
    with suppress(StoreError):
        await run.writer.release()
    if not isinstance(error, StoreError):
        await save_snapshot(run.writer.store, run.session, run.state)
    run = run.latest
    result = replace(result, agent=result.agent or run.agent)
    for plugin in run.plugins:
        result = plugin.finish(run, result)
    await announce(result, run.config.on_stop if has_work else (), run.sink, run.hook_context())
    if error:
        raise error
    return result


async def announce(
    result: Result, hooks: Sequence[Callable[..., Any]], sink: EventSink, ctx: ToolContext
) -> None:
    """Tell the `on_stop` hooks, and then whoever streams the run, how it ended."""
    for hook in hooks:
        try:
            await call_hook(hook, ctx, result)
        except Exception as failure:
            _logger.error("An on_stop hook failed: %s", describe(failure))
    sink.emit(done_with(result))


async def abandon(store: Store, info: SessionInfo, reason: str, *, was_asked: bool = False) -> None:
    """End as an error a run that a crash cut off, that is due or that `was_asked` to go on.

    Nothing happens if someone has taken it up.
    """
    with suppress(SessionBusy):
        async with Writer.open(store, info) as writer:
            is_at_rest = writer.state.unfinished and not writer.state.running
            if is_at_rest and (was_asked or writer.state.run.is_due(time.time())):
                writer.record(ev.Woken())
            if writer.state.running:
                writer.record(ev.RunEnded("error", encodable(reason)))
                await writer.flush()


async def abandon_if_hopeless(store: Store, info: SessionInfo, state: State) -> bool:
    """End a run that keeps being cut off, since it may be what kills its process. Say whether it was one."""
    if is_hopeless := state.running and state.run.idle_wakes >= MOST_IDLE_WAKES:
        await abandon(store, info, f"It was cut off {MOST_IDLE_WAKES} times without getting further.")
    return is_hopeless


def kind_of(started: ev.RunStarted, listing: SessionInfo) -> ev.RunKind:
    """Give the kind that a run declares, or infer it for a log from before runs declared one.

    In such a log, a think with no job cannot be told from the run of an agent that has `output=`.
    """
    if started.kind:
        return started.kind
    if started.provider == ev.GUEST:
        return "guest"
    if started.is_typed and _SESSION_OF_A_JOB.fullmatch(listing.id):
        return "think"
    return "message" if listing.sender is not None and listing.parent is None else "goal"


def is_conversation(listing: SessionInfo, state: State) -> bool:
    """Say whether this is a conversation's session. A sub-agent's has a channel too, but a model speaks."""
    if listing.parent is not None or listing.sender is None:
        return False
    # Format 1 did not list the channel.
    return bool(listing.channel or (state.last_run and kind_of(state.run.started, listing) == "message"))


def check_owner(stored: SessionInfo, asking: SessionInfo) -> None:
    """Refuse a session that is someone else's. Under other rules, its calls could get round their gate."""
    if asking.parent and not stored.parent:
        raise UsageError(f"Session {stored.id!r} is not this workflow's. Continue it inside a step.")
    if stored.parent != asking.parent:
        raise UsageError(f"Session {stored.id!r} is a sub-agent's. Wake its parent, {stored.parent!r}.")
    if asking.sender not in (None, stored.sender):
        raise UsageError(f"Session {stored.id!r} is another sender's.")
    if stored.agent != asking.agent:
        raise UsageError(
            f"Session {stored.id!r} belongs to the agent {stored.agent!r}, not to {asking.agent!r}. "
            "Use that agent, or another session id."
        )


async def _run_loop(run: RunContext) -> tuple[Result, StoicError | None]:
    try:
        with run.meter.running():
            return await Driver(run).drive()
    except asyncio.CancelledError:
        is_stopped = any(each.state.run.stopping for each in run.lineage() if each is not run)
        if is_stopped and not is_left_to_parent(run):
            abort_run(run.writer)  # Its parent is ending, so nobody will wake it.
        raise
    finally:
        await _leave(run)


async def _leave(run: RunContext) -> None:
    for plugin in run.plugins:
        await plugin.leave(run)


async def _keep_waiting_calls(run: RunContext) -> None:
    """Bring the last run to rest with its waiting calls detached, if it has any."""
    if not (kept := calls_to_keep(run.state)):
        return
    ids = {step.call.id for step in kept}
    in_doubt = [step.call for step in run.state.steps if step.must_reconcile and step.call.id not in ids]
    await reconcile_all(run, in_doubt)
    await end_sub_agents(run.writer, lambda call_id: call_id not in ids)
    set_run_aside(run.writer, kept)


async def _reconcile_last_run(run: RunContext) -> None:
    """Find out what became of the calls that were cut short, before a new goal ends their run."""
    if run.state.running and any(step.is_in_doubt for step in run.state.steps):
        run.writer.record(ev.Stopping("user_abort"))
        if isinstance(effect := decide(run.state), Reconcile):
            await reconcile_all(run, effect.calls)
        while isinstance(effect := decide(run.state), ev.CallFinished):
            run.writer.record(await with_childs_outcome(run, effect))


def _record_goal(writer: Writer, goal: Goal) -> None:
    state = writer.state
    if goal.imported:
        writer.record(goal.imported)
    # The system text of an imported history stays with the session.
    knowledge = {key: text for key, text in state.knowledge.items() if key == "history"} | goal.knowledge
    if (goal.instructions, knowledge) != (state.instructions, state.knowledge):
        writer.record(ev.Instructed(goal.instructions, knowledge))
    writer.record(goal.started)
