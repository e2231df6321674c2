"""A `RunHandle` stands for a run that goes on by itself. `Agent.start`, `attach` and `resume` give one."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Generic, cast

from msgspec.structs import replace

from stoic.agent.arguments import Prompt, RunOptions
from stoic.agent.builder import RunBuilder
from stoic.agent.detached import Detached, lending
from stoic.agent.internals import AgentLike, internals
from stoic.agent.queued import IfBusy, check_if_busy
from stoic.agent.transfers import team_of
from stoic.kernel import events as ev
from stoic.kernel.errors import StoicError, UsageError
from stoic.kernel.hosted import HostedCall
from stoic.kernel.inbox import Interrupt
from stoic.kernel.keys import digest_of, run_key
from stoic.kernel.messages import as_content, as_name, as_sender
from stoic.kernel.result import Done, Output, Result, done_with, result_of
from stoic.kernel.stream import Speaker, StreamEvent
from stoic.runtime.config import new_session_id
from stoic.runtime.files import result_with_bytes
from stoic.runtime.follow import Interest
from stoic.runtime.queue import Standing, place_of
from stoic.runtime.run_events import Cursor, read_run
from stoic.runtime.session import kind_of
from stoic.runtime.stream import Progress
from stoic.runtime.tenants import on_store
from stoic.storage.scoped import sender_of, tenant_store
from stoic.storage.store import SERVER_METHODS, as_listed, missing_methods


class RunEvents(AsyncIterator[Progress | Done[Output]], Generic[Output]):
    """This yields a run's events, the last of which is `Done`. Leaving it does nothing to the run."""

    def __init__(self, events: AsyncGenerator[StreamEvent, None], cursor: Cursor) -> None:
        self._events, self._cursor = events, cursor

    @property
    def cursor(self) -> str:
        """Give the place after the last event. `events(after=cursor)` reads on from it, in any process."""
        return str(self._cursor)

    async def __anext__(self) -> Progress | Done[Output]:
        return cast("Progress | Done[Output]", await anext(self._events))

    async def aclose(self) -> None:
        """Stop reading."""
        await self._events.aclose()


class RunHandle(Generic[Output]):
    """A handle reads and stops one run, which goes on whether or not anyone holds the handle.

    run = await agent.start("Where is my order?", session="c1")
    async for event in run.events():
        print(event)
    """

    def __init__(
        self, builder: RunBuilder, id: str, *, may_take_up: bool, blocked: Result | None = None
    ) -> None:
        self.session = builder.session
        self.id = id
        """With the session's id, this finds the run again through `Agent.attach`."""
        self._agent, self._builder = builder.agent, builder
        self._may_take_up, self._blocked = may_take_up, blocked
        self._line = Detached.of(self._agent).line(self.session)

    def __repr__(self) -> str:
        return f"RunHandle(session={self.session!r}, id={self.id!r})"

    def events(
        self,
        after: str | int | None = None,
        *,
        speakers: bool = False,
        partial: bool = False,
        hosted: bool = False,
    ) -> RunEvents[Output]:
        """Yield the run's events from its start, or after the `cursor` of an earlier call.

        `speakers` adds `Speaker` events, and `partial` adds `ToolCallDelta` and `PartialOutput`.
        `hosted` adds `HostedCall`.
        """
        cursor = Cursor.parse(after)
        interest = Detached.of(self._agent).follower.live.ask_for_partial(self.session) if partial else None
        return RunEvents(self._read(cursor, speakers, interest, hosted), cursor)

    async def result(self) -> Result[Output]:
        """Wait until the run ends or is suspended. Raise the error that ended it, as `Agent.run` does."""
        async with aclosing(self._read(Cursor())) as events:
            (result,) = [event.result async for event in events if isinstance(event, Done)]
        return _unless_failed(result, self._line.errors.get(self.id))

    async def interrupt(self) -> None:
        """End this run as `user_abort`, and no other. A goal that still waits for its turn never starts."""
        if not self._blocked:
            await self._agent.store.info(self.session)
            await self._agent.store.post(self.session, ev.encode(Interrupt(run=self.id)))
            Detached.of(self._agent).take_up(self._builder)

    async def _read(
        self, cursor: Cursor, speakers: bool = False, partial: Interest | None = None, hosted: bool = False
    ) -> AsyncGenerator[StreamEvent, None]:
        if self._blocked:
            yield done_with(self._blocked)
            return
        detached = Detached.of(self._agent)
        self._line = line = detached.line(self.session)

        async def goes_on() -> bool:
            if line.obstacle and not line.tasks:
                error, line.obstacle = line.obstacle, None
                raise error
            if self._may_take_up:
                detached.keep_going(self._builder)
            return any(job.retry for job in line.jobs)

        events = read_run(detached.follower, self.session, self.id, cursor, goes_on, partial)
        async with aclosing(events):
            async for event in events:
                if isinstance(event, Done):
                    await line.let_go(self.id)
                    yield replace(event, result=_typed(self._agent, event.result))
                elif not isinstance(event, Speaker):
                    if hosted or not isinstance(event, HostedCall):
                        yield event
                elif speakers:
                    yield replace(event, agent=event.agent or self._agent.name)


def _typed(agent: AgentLike, result: Result) -> Result:
    result = replace(result, agent=result.agent or agent.name)
    speaker = team_of(agent).get(result.agent, agent)
    output = internals(agent).output or internals(speaker).output
    is_null = result.status == "completed" and result.text == "null"
    has_answer = result.output is not None or is_null
    return replace(result, output=output.parse(result.output)) if output and has_answer else result


def _unless_failed(result: Result, error: StoicError | None) -> Result:
    if result.status != "error":
        return result
    error = error or StoicError(result.error)
    error.session = result.session
    raise error


def builder_for(agent: AgentLike, options: RunOptions, key: str | None) -> RunBuilder:
    """Give the builder of a start. If it has a key and no session, a repeat must come to the same one."""
    if options.get("session") is None and key is not None:
        sender = as_sender(given) if (given := options.get("sender")) else sender_of(agent.store)
        options["session"] = digest_of([agent.name, as_name("A key", key), *filter(None, [sender])])
    return RunBuilder(agent, options)


async def start(builder: RunBuilder, prompt: Prompt, if_busy: IfBusy, key: str | None) -> RunHandle:
    """Make the goal durable, have it worked on, and give its handle."""
    check_if_busy(if_busy)
    id = new_session_id() if key is None else as_name("A key", key)
    content, detached = as_content(prompt), Detached.of(builder.agent)
    blocked = await detached.start(builder, content, run_key(id, content), if_busy)
    return RunHandle(lending(builder), id, may_take_up=True, blocked=blocked)


async def attach(agent: AgentLike, session: str, id: str | None) -> RunHandle:
    """Give the handle of a run, by default the one under way, or else the next, or else the last."""
    builder = RunBuilder(agent, {"session": session})
    standing = await _standing(builder)
    state, waiting = standing.state, [each.id for each in standing.goals]
    if id is None:
        id = waiting[0] if waiting and not state.running else state.run.id
    elif as_name("A run's id", id) not in waiting and place_of(state, id) is None:
        raise UsageError(f"Session {session!r} has no run {id!r}.")
    return RunHandle(builder, id, may_take_up=False)


async def resume(builder: RunBuilder) -> RunHandle:
    """Have the session's last run go on, and then its queue. Give that run's handle."""
    state = (await _standing(builder)).state
    handle: RunHandle = RunHandle(builder, state.run.id, may_take_up=True)
    Detached.of(builder.agent).take_up(builder, retry=state.run.status == "error", watch=True)
    return handle


async def resume_all(agent: AgentLike) -> list[str]:
    """Take up each of the agent's sessions that has work, or watch whoever has it. Give their ids."""
    store, resumed = agent.store, []
    if missing_methods(store, SERVER_METHODS):
        found = await store.sessions(agent=agent.name, parent=None)
    else:
        found = await store.sessions(agent=agent.name, parent=None, status="running")
        found += await store.sessions(agent=agent.name, parent=None, status="unfinished")
        for session in await store.unacknowledged():
            found += await store.sessions(id=session, agent=agent.name, parent=None)
    for info in {(info.tenant, info.id): info for info in map(as_listed, reversed(found))}.values():
        owner = on_store(agent, tenant_store(store, info.tenant))
        if (detached := Detached.of(owner)).line(info.id).tasks:
            continue
        standing = await Standing.read(owner.store, info.id)
        has_work = standing.state.running or standing.has_news or standing.goals
        # Only its own program can give a think's answer to anyone.
        if has_work and (standing.goals or kind_of(standing.state.run.started, info) in ("goal", "message")):
            detached.take_up(RunBuilder(owner, {"session": info.id}), watch=True)
            resumed.append(info.id)
    return resumed


async def run_queue(builder: RunBuilder) -> Result | None:
    """Run the session's orphaned goals, and give the result of the last that ran."""
    store, session, detached = builder.store, builder.session, Detached.of(builder.agent)
    line = detached.line(session)
    if line.tasks:
        return None  # They are in good hands.
    before = (await Standing.read(store, session)).state
    await detached.tend(builder)
    if line.obstacle:
        raise line.obstacle
    after = (await Standing.read(store, session)).state
    if after.running or after.run.goal_handle == before.run.goal_handle:
        return None
    # A handle would wait for the wake that an unread message asks for, and nobody may be there to give it.
    result = await result_with_bytes(store, result_of(after, session))
    return _unless_failed(_typed(builder.agent, result), line.errors.get(after.run.id))


async def _standing(builder: RunBuilder) -> Standing:
    builder.check_owns(await builder.store.info(builder.session))
    return await Standing.read(builder.store, builder.session)
