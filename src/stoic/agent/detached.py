"""Drives an agent's started runs in tasks of their own, so that they outlive whoever asked for them.

Each start or resume is one task. It makes its goal durable, waits for the session, runs what is ahead of it
if that has been orphaned, and then runs its own goal. All that it must do is in the store, so a task that is
lost leaves work for `resume`, and nothing else.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack
from contextvars import Context, copy_context
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self
from weakref import WeakValueDictionary

from stoic.agent.arguments import Prompt
from stoic.agent.builder import RunBuilder
from stoic.agent.internals import AgentLike, internals
from stoic.agent.queued import IfBusy, Lacking, make_goal, submit, take_turn
from stoic.kernel import events as ev
from stoic.kernel.errors import SessionBusy, SessionNotFound, StoicError, StoreError, UsageError
from stoic.kernel.result import Result
from stoic.kernel.state import State
from stoic.runtime.budget import cause
from stoic.runtime.calls import RunPaused
from stoic.runtime.follow import Broadcast, Follower, Live
from stoic.runtime.log import wait_for_change
from stoic.runtime.queue import Standing
from stoic.runtime.run import adopting, current_run
from stoic.runtime.session import abandon_if_hopeless
from stoic.storage.scoped import tenant_of
from stoic.storage.store import SERVER_METHODS, missing_methods, watch_log

_POLL_SECONDS = 0.2
_SECONDS_AFTER_A_FAULT = 1
_SECONDS_TO_DRAIN = 30

_logger = logging.getLogger("stoic")
_alive: set[asyncio.Task[None]] = set()
"""The event loop holds its tasks weakly, and a program may drop its agent."""


@dataclass(eq=False)
class _Job:
    """This is what one task has to see to in a session."""

    lent: RunBuilder
    """It wakes the session's run, and lends its deps to orphaned goals."""
    builder: RunBuilder | None = None
    own: str = ""
    """The goal with this id is the task's own, and runs with `builder`."""
    retry: bool = False
    """If so, a run that has failed is still to be woken."""
    watches_queue: bool = True
    watches_run: bool = False
    """These say what it stays for while the session is another's, so as to take over if that one stops."""
    state: State | None = None


@dataclass(eq=False)
class Line:
    """This process's tasks for one session line up here. Handles keep it, to hear what the log lacks."""

    entering: asyncio.Lock = field(default_factory=asyncio.Lock)
    tending: asyncio.Lock = field(default_factory=asyncio.Lock)
    tasks: set[asyncio.Task[None]] = field(default_factory=set)
    steps: dict[Broadcast, asyncio.Event] = field(default_factory=dict)
    """Each event is set once its run has let go of the session, and its hooks have been told."""
    jobs: list[_Job] = field(default_factory=list)
    errors: dict[str, StoicError] = field(default_factory=dict)
    """These ended runs here, by the run's id."""
    obstacle: StoicError | None = None
    """The last task could not go on with the queue, for this reason."""

    async def let_go(self, id: str | None = None) -> None:
        """Wait until this process has finished with that run, or with any."""
        for sink, ended in list(self.steps.items()):
            if id in (None, _run_of(sink)):
                await ended.wait()


class Detached:
    """Holds one agent's tasks for one tenant, on one event loop."""

    def __init__(self, agent: AgentLike) -> None:
        self.follower = Follower(agent.store, Live(tenant=tenant_of(agent.store)))
        self._lines: WeakValueDictionary[str, Line] = WeakValueDictionary()
        self._tasks: dict[asyncio.Task[None], Line] = {}

    @classmethod
    def of(cls, agent: AgentLike) -> Self:
        """Give the agent's for the running loop."""
        every, tenant = internals(agent).detached, tenant_of(agent.store)
        for closed in [each for each in every if each.is_closed()]:
            del every[closed]
        here = every.setdefault(asyncio.get_running_loop(), {})
        if tenant not in here or here[tenant].follower.live.is_closed:
            here[tenant] = cls(agent)
        found: Self = here[tenant]
        return found

    def line(self, session: str) -> Line:
        return self._lines.setdefault(session, Line())

    async def start(self, builder: RunBuilder, prompt: Prompt, key: str, if_busy: IfBusy) -> Result | None:
        """Return once the goal is durable, or with the result of one that a guardrail has blocked."""
        _check_may_outlive()
        accepted: asyncio.Future[Result | None] = asyncio.get_running_loop().create_future()
        context = copy_context()  # Tools see the caller's variables, as they do under `run`.
        for variable in (cause, current_run):
            context.run(variable.set, None)
        task = self._spawn(builder.session, self._start(builder, prompt, key, if_busy, accepted), context)
        either: list[asyncio.Future[Any]] = [accepted, task]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not accepted.done():
            raise StoicError("The agent was closed before this goal was stored.")
        return accepted.result()

    def take_up(self, builder: RunBuilder, *, retry: bool = False, watch: bool = False) -> None:
        """Have the session's run and its queue go on. With `retry`, a run that failed does too.

        With `watch`, a run that another process has is taken over if that process stops.
        """
        self._spawn(builder.session, self._tend(_Job(builder, retry=retry, watches_run=watch)), Context())

    def keep_going(self, builder: RunBuilder) -> None:
        """Take up the session with the builder's deps, unless a task has it in hand already."""
        if not (self.line(builder.session).tasks or self.follower.live.is_draining):
            self.take_up(lending(builder))

    async def tend(self, builder: RunBuilder) -> None:
        """Do as `take_up` does, in the caller's own task, and wait for no other process."""
        await self._tend(_Job(builder, watches_queue=False))

    async def aclose(self) -> None:
        """Let each run finish its present step, leave the rest for `resume`, and end every reader."""
        live = self.follower.live
        live.is_draining = True
        if tasks := self._tasks.keys() - {asyncio.current_task()}:
            try:
                await asyncio.wait(tasks, timeout=_SECONDS_TO_DRAIN)
            finally:
                for task in tasks:
                    task.cancel()
            await asyncio.wait(tasks)
        live.close()

    def _spawn(self, session: str, work: Coroutine[Any, Any, None], context: Context) -> asyncio.Task[None]:
        task = asyncio.create_task(work, name=f"stoic session {session}", context=context)
        self._tasks[task] = line = self.line(session)
        line.tasks.add(task)
        line.obstacle = None
        _alive.add(task)
        task.add_done_callback(_alive.discard)
        task.add_done_callback(lambda task: self._tasks.pop(task).tasks.remove(task))
        return task

    async def _start(
        self,
        builder: RunBuilder,
        prompt: Prompt,
        key: str,
        if_busy: IfBusy,
        accepted: asyncio.Future[Result | None],
    ) -> None:
        line, own = self.line(builder.session), ""
        async with AsyncExitStack() as claims:
            try:
                async with line.entering:  # So that goals keep the order of the calls.
                    standing = await Standing.read(builder.store, builder.session)
                    for info in await builder.store.sessions(id=builder.session):
                        builder.check_owns(info)
                    if not standing.has(key):
                        if isinstance(goal := await make_goal(builder, prompt, key), Result):
                            accepted.set_result(goal)
                            return
                        own, start_now = goal.id, partial(self._start_now, builder, goal)
                        await (
                            submit(builder, goal, standing, start_now, claims)
                            if if_busy == "queue"
                            else start_now()
                        )
            except Exception as error:
                accepted.set_exception(error)
                return
            accepted.set_result(None)
            await self._tend(_Job(lending(builder), builder, own))

    async def _start_now(self, builder: RunBuilder, goal: ev.QueuedGoal) -> None:
        """Start the run, and return once that is durable. It keeps the lease, so nothing comes between."""

        async def run() -> None:
            try:
                await self._step(sink, partial(builder.run, goal))
            except Exception as error:
                if not sink.is_durable.done():
                    sink.is_durable.set_exception(error)

        sink = _Starting(self.follower.live, builder.session, goal.id)
        task = self._spawn(builder.session, run(), copy_context())
        await asyncio.wait([sink.is_durable, task], return_when=asyncio.FIRST_COMPLETED)
        if not sink.is_durable.done():
            raise RunPaused
        sink.is_durable.result()

    def _tend(self, job: _Job) -> Coroutine[Any, Any, None]:
        """Put the job in line at once, so that a handle knows of it before its task has begun."""
        (line := self.line(job.lent.session)).jobs.append(job)
        return self._work(job, line)

    async def _work(self, job: _Job, line: Line) -> None:
        """Go on with the session, once the tasks ahead have, until it has nothing left for this process."""
        store, session = job.lent.store, job.lent.session
        try:
            async with line.tending:
                while not self.follower.live.is_draining:
                    await line.let_go()
                    with watch_log(store, session) as news:
                        if (pause := await self._attempt(job, line)) is None:
                            return
                        if pause:
                            await wait_for_change(news, pause)
        finally:
            line.jobs.remove(job)

    async def _attempt(self, job: _Job, line: Line) -> float | None:
        """Take a step if there is one. Give the seconds to wait for the next, or None if the job is done."""
        store, session = job.lent.store, job.lent.session
        try:
            standing = await Standing.read(store, session, job.state)
            job.state, is_own_waiting = standing.state, any(each.id == job.own for each in standing.goals)
            if await self._advance(job, standing):
                job.retry = False
                return 0
            if is_own_waiting:
                return _POLL_SECONDS
            await _acknowledge(job.lent, standing.state.received)
        except SessionNotFound:
            pass
        except Lacking as error:
            line.obstacle = UsageError(str(error))
            _logger.warning("%s", error)
        except SessionBusy:
            # Whoever has the session, or the claim on its next goal, may stop before it has done the rest.
            watches = line.jobs[-1] is job and (job.watches_run or (job.watches_queue and standing.goals))
            if is_own_waiting or standing.has_news or standing.has_queue_news or watches:
                return _POLL_SECONDS
        except StoreError as error:
            _logger.warning("Session %s waits for its store: %s", session, error)
            return _SECONDS_AFTER_A_FAULT
        return None

    async def _advance(self, job: _Job, standing: Standing) -> bool:
        """Wake the run or take a step with the queue, and say whether there was anything to do."""
        store, state = job.lent.store, standing.state
        if (info := await store.info(job.lent.session)).status == "running":
            raise SessionBusy
        sink = Broadcast(self.follower.live, info.id)
        is_asked = standing.has_news or (job.retry and state.unfinished)
        must_wake = state.running or is_asked or state.run.is_due(time.time())
        try:
            if not must_wake:
                is_own_next = bool(state.queue) and state.queue[0].id == job.own
                builder = job.builder if job.builder and is_own_next else job.lent
                return bool(await self._step(sink, partial(take_turn, builder, standing, own=job.own)))
            if not await abandon_if_hopeless(store, info, state):
                await self._step(sink, job.lent.wake)
        except StoreError:
            raise
        except StoicError as error:
            if must_wake and error.session != info.id:  # It could not even be woken.
                raise Lacking(str(error)) from error
        return True

    async def _step(self, sink: Broadcast, work: Callable[[Broadcast], Awaitable[object]]) -> object:
        line = self.line(sink.session)
        line.steps[sink] = asyncio.Event()
        try:
            return await work(sink)
        except StoicError as error:
            if error.session == sink.session:
                line.errors[_run_of(sink)] = error
            if error.session == sink.session or not isinstance(error, StoreError | UsageError):
                _logger.warning("Session %s failed: %s", sink.session, error)
            raise
        finally:
            line.steps.pop(sink).set()


class _Starting(Broadcast):
    """The loop first waits for its sink when the run's start has been stored."""

    def __init__(self, live: Live, session: str, id: str) -> None:
        super().__init__(live, session)
        self.is_durable: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._id = id

    async def caught_up(self) -> None:
        if not self.is_durable.done() and _run_of(self) == self._id:
            self.is_durable.set_result(None)
        await super().caught_up()


def lending(builder: RunBuilder) -> RunBuilder:
    """Give a builder for the session's other runs. They borrow a goal's deps, and none of its options."""
    return RunBuilder(builder.agent, {"session": builder.session, "deps": builder.options.get("deps")})


def _run_of(sink: Broadcast) -> str:
    return sink.state.run.id if sink.state and sink.state.last_run else ""


async def _acknowledge(builder: RunBuilder, count: int) -> None:
    """Spare the next restart from looking at a session whose messages have all been acted on."""
    if count and not missing_methods(builder.store, SERVER_METHODS):
        await builder.store.acknowledge(builder.session, count)


def _check_may_outlive() -> None:
    if adopting.get():
        raise UsageError("A workflow's own code cannot start() a run. Await run(), or start it in a step.")
    above = cause.get()
    if above and any(each.limits.usd or each.limits.tokens or each.account for each in above[0].lineage()):
        raise UsageError(
            "A started run would outlive the run that is calling, and escape its budget. "
            "Await run(), or use a tool with background=True."
        )
