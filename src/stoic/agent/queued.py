"""Puts an agent's goal in its session's queue, and runs the goal whose turn has come.

`Agent.start` and a server's workers both come through here. `runtime/queue.py` explains the queue.
"""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from typing import Literal, cast, get_args

from msgspec import convert, to_builtins

from stoic._util.wording import describe, unknown
from stoic.agent.arguments import Prompt, RunOptions
from stoic.agent.builder import RunBuilder
from stoic.agent.internals import internals
from stoic.agent.memory import ConversationContext
from stoic.kernel import events as ev
from stoic.kernel.errors import SessionBusy, StoicError, StoreError, UsageError
from stoic.kernel.inbox import storable
from stoic.kernel.result import Result
from stoic.kernel.state import State
from stoic.runtime.deps import DepsFailed
from stoic.runtime.files import with_bytes
from stoic.runtime.queue import Standing, claiming, drop, log_queue_news, post_goal
from stoic.runtime.redaction import redacted
from stoic.runtime.stream import EventSink
from stoic.skills.library import find_project

IfBusy = Literal["queue", "reject"]

_SECONDS_TO_BE_LISTED = 0.02
_NOT_AS_JSON = (
    *("session", "deps", "history", "criteria", "require_tool", "model", "settings", "limits"),
    *("client_tools", "output_schema", "tenant", "replaces"),
)
"""A queued goal cannot hold these options, or has them in its `RunStarted`."""


class Lacking(SessionBusy):
    """The next goal was given something that a log cannot hold, and this process does not have it."""


def check_if_busy(if_busy: object) -> None:
    """Refuse anything but the two choices."""
    if if_busy not in get_args(IfBusy):
        raise UsageError(unknown("if_busy", str(if_busy), get_args(IfBusy)))


async def make_goal(builder: RunBuilder, prompt: Prompt, key: str) -> ev.QueuedGoal | Result:
    """Make a goal that can wait in the store, or give the result of one that a guardrail blocks."""
    if isinstance(goal := await builder.screen(prompt, key), Result):
        return goal
    own, given = internals(builder.agent), builder.options
    if goal.started.model:
        own.provider(goal.started.model)  # A wrong name is refused now, and not when its turn comes.
    options = {name: value for name, value in given.items() if name not in _NOT_AS_JSON}
    if options.get("metadata") is not None:
        options["metadata"] = dict(given.get("metadata") or {})
    if (project := given.get("project")) is not None:
        options["project"] = os.fspath(find_project(own.library.projects_folder, project).path)
    goal.started = cast(ev.RunStarted, redacted(goal.started, State()))
    goal.options, goal.has_deps = storable(options, "A run's options"), given.get("deps") is not None
    for plugin in builder.plugins:
        if isinstance(plugin, ConversationContext):
            goal.conversation = to_builtins(plugin)
    return goal


async def submit(
    builder: RunBuilder,
    goal: ev.QueuedGoal,
    standing: Standing,
    start_now: Callable[[], Awaitable[object]],
    claims: AsyncExitStack | None = None,
) -> None:
    """Call `start_now` if the session has nothing else to do, or else queue the goal.

    The claim on a queued goal is put in `claims`. With none, whoever comes first runs it.
    """
    store, session = builder.store, builder.session
    if builder.options.get("pending") is None:
        # Its sender cannot know what the runs ahead of it will come to wait for.
        builder.options["pending"] = goal.options["pending"] = "keep"
    while not standing.has(goal.started.key):
        if not (standing.state.unfinished or standing.goals):
            with suppress(SessionBusy):
                await start_now()
                return
        # A restart finds only listed sessions, so the goal waits until the holder of a new one has written.
        for info in await store.sessions(id=session):
            builder.check_owns(info)
            if builder.options.get("history"):
                raise UsageError(f"Session {session!r} has a history already, so history= cannot start it.")
            if claims is not None:
                with suppress(SessionBusy):  # The same request has reached another process too.
                    await claims.enter_async_context(claiming(store, session, goal))
            await post_goal(store, session, standing, goal)
            return
        await asyncio.sleep(_SECONDS_TO_BE_LISTED)
        standing = await Standing.read(store, session, standing.state)


async def take_turn(builder: RunBuilder, standing: Standing, sink: EventSink, own: str = "") -> bool:
    """Take one step with the queue of a session whose run is at rest, and say whether there was one.

    The goal with the id `own` runs with the builder as it is. Any other borrows its deps, and raises
    `SessionBusy` while the process that queued it lives. An error that ends the run is raised too.
    """
    store, session, state = builder.store, builder.session, standing.state
    if standing.has_queue_news:
        await log_queue_news(store, await store.info(session))
    elif not state.queue or (state.run.status == "error" and state.run.wake_at):
        return False
    elif (goal := state.queue[0]).id == own:
        await _run(builder, goal, sink)
    else:
        async with claiming(store, session, goal):
            await _run(_builder_for(goal, builder), goal, sink)
    return True


async def _run(builder: RunBuilder, goal: ev.QueuedGoal, sink: EventSink) -> None:
    goal = await with_bytes(builder.store, builder.session, goal)
    try:
        if (result := await builder.run(goal, sink)).status == "blocked" and not result.messages:
            await drop(builder.store, builder.session, goal, result.error, is_blocked=True)
    except StoreError:
        raise
    except Exception as error:
        if isinstance(error, DepsFailed) and error.session != builder.session:
            raise Lacking(f"The next goal of session {builder.session!r} stays queued. {error}") from error
        state = (await Standing.read(builder.store, builder.session)).state
        is_of_the_last_run = isinstance(error, StoicError) and error.session == builder.session
        if goal.started.key not in state.run_keys and not is_of_the_last_run:
            reason = str(error) if isinstance(error, StoicError) else describe(error)
            await drop(builder.store, builder.session, goal, reason)
        if isinstance(error, StoicError):
            raise
        raise StoicError(describe(error)) from error


def _builder_for(goal: ev.QueuedGoal, lender: RunBuilder) -> RunBuilder:
    """Put together the builder of a goal whose own process has gone, or that never had one."""
    lent, options = lender.options, cast(RunOptions, {**goal.options, "session": lender.session})
    has_own_model = goal.started.provider not in ("", lender.agent.model.name)
    has_factory = internals(lender.agent).deps_factory is not None
    for name, is_needed in (("deps", goal.has_deps and not has_factory), ("model", has_own_model)):
        if is_needed and lent.get(name) is None:
            raise Lacking(
                f"The next goal of session {lender.session!r} was given {name}=, which is not logged. "
                f"It waits for resume({lender.session!r}, {name}=...)."
            )
    options["deps"] = lent.get("deps") if goal.has_deps or not has_factory else None
    options["settings"] = lent.get("settings")
    if has_own_model:
        options["model"] = lent.get("model")
    context = [convert(goal.conversation, ConversationContext)] if goal.conversation else []
    return replace(lender, options=options, plugins=[*lender.plugins, *context], reuse_if=None)
