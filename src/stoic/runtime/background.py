"""Runs the calls of background tools beside a run's turns, and lets its model list, await and cancel them.

Each has a task here for as long as it can get further. All that matters of it is in the log (see
`kernel/background.py`), so `tend` starts the same tasks again after a crash.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from contextvars import copy_context
from functools import cache, cached_property, partial
from typing import Any

from stoic.kernel import events as ev
from stoic.kernel.background import CANCEL, LIST, WAIT, overview
from stoic.kernel.calls import CallState, Phase
from stoic.kernel.decide import Perform, Reconcile, next_in_background
from stoic.kernel.errors import StoreError
from stoic.kernel.stream import ToolCall
from stoic.runtime.calls import GRACE_SECONDS, RunPaused, ToolExecutor
from stoic.runtime.run import RunContext
from stoic.runtime.stopping import end_sub_agents, with_childs_outcome
from stoic.tools import Tool, ToolContext, ToolError
from stoic.tools.tool import invoker_of, with_run
from stoic.tools.toolset import tools_by_name


class BackgroundCalls:
    """Holds the tasks of one run's background calls, across its turns and its handoffs."""

    def __init__(self, run: RunContext) -> None:
        self._run, self._writer, self._state = run, run.writer, run.state
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._cancelled: set[str] = set()
        self._context = copy_context()  # A task is in the run's trace, whatever happens to start it.
        self._changed = asyncio.Event()
        self._failure: BaseException | None = None
        self.may_start = False
        """It is set once the run's tools are known, and until the run winds down."""

    def take(self, call_id: str, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Go on with a call that has just been detached."""
        self._tasks[call_id] = task = asyncio.create_task(work(), context=self._context.copy())
        task.add_done_callback(lambda _: self._on_done(call_id, task))

    def tend(self) -> None:
        """Start each call that can get further, and cut short each that the model has cancelled."""
        self._changed.set()
        for id, step in list(self._state.detached.items()):
            if task := self._tasks.get(id):
                if step.is_cancelled and id not in self._cancelled:
                    self._cancelled.add(id)
                    task.cancel()
            elif self.may_start and not self._failure and next_in_background(self._state, step):
                if step.is_cancelled:
                    self._cancelled.add(id)
                self.take(id, partial(self._advance, step))

    def check(self) -> None:
        """Raise the error, if there is one, with which a call has failed the run."""
        if self._failure:
            raise self._failure

    def check_store(self) -> None:
        """Raise a call's failed write, if there is one. It must stop the runs above, whatever else failed."""
        if isinstance(self._failure, StoreError):
            raise self._failure

    async def change(self) -> None:
        """Wait until a call has come to rest, or anything else has been logged."""
        self._changed.clear()
        await self._changed.wait()

    async def finish(self) -> None:
        """Start no more calls, and wait for those under way."""
        self.may_start = False
        while self._tasks:
            await self.change()

    async def stop(self) -> None:
        """Cut every call short. Each is left in the log as a crash leaves it."""
        self.may_start = False
        if tasks := [task for task in self._tasks.values() if task.cancel()]:
            await asyncio.wait(tasks, timeout=2 * GRACE_SECONDS)

    @property
    def is_busy(self) -> bool:
        """Say whether any call has a task."""
        return bool(self._tasks)

    @cached_property
    def controls(self) -> dict[str, Tool]:
        """These are the tools with which the model follows its calls."""
        handlers: dict[str, Callable[[ToolContext, Any], Awaitable[str]]]
        handlers = {LIST: self._list, WAIT: self._wait, CANCEL: self._cancel}
        return {each.name: with_run(each, handlers[each.name]) for each in _controls()}

    def _on_done(self, call_id: str, task: asyncio.Task[None]) -> None:
        del self._tasks[call_id]
        if not task.cancelled():
            failure = task.exception()  # Unless it is retrieved, asyncio logs it.
            self._failure = failure if isinstance(failure, StoreError) else self._failure or failure
        elif call_id not in self._cancelled and self.may_start:  # Its sub-agent has been paused.
            self._failure = self._failure or RunPaused()
        self.tend()

    async def _advance(self, step: CallState) -> None:
        run, call = self._run.latest, step.call
        match next_in_background(self._state, step):
            case Perform(calls):
                await (await executor_for(run, step.agent)).perform(calls)
            case Reconcile(calls):
                await (await executor_for(run, step.agent, needs_tools=False)).close(calls)
            case ev.CallFinished() as finished:
                if step.is_cancelled:
                    await self._writer.flush()  # Or a wake could go on, and find its sub-agent ended.
                    finished = await with_childs_outcome(run, finished)
                    await end_sub_agents(self._writer, lambda made_by: made_by == call.id)
                self._writer.record(finished)
                await self._writer.flush()

    def _find(self, id: str) -> CallState:
        state = self._state
        found = state.detached.get(id) or next((each for each in state.unheard if each.call.id == id), None)
        if found is None:
            raise ToolError(f"No background call {id!r:.80} is open.\n{self._overview()}")
        return found

    def _overview(self) -> str:
        return overview([*self._state.unheard, *self._state.detached.values()]) or "There are none."

    async def _list(self, ctx: ToolContext, arguments: dict[str, Any]) -> str:
        return self._overview()

    async def _wait(self, ctx: ToolContext, arguments: dict[str, Any]) -> str:
        ids = arguments.get("ids") or [*(each.call.id for each in self._state.unheard), *self._state.detached]
        if not (steps := list(map(self._find, ids))):
            return "There are none."
        with suppress(TimeoutError):
            async with asyncio.timeout(arguments.get("seconds")):
                await self._until_at_rest(steps)
        if any(step.result for step in steps):
            return f"{overview(steps)}\nThe results follow."
        is_stalled = all(step.phase is Phase.PARKED for step in steps)
        return overview(steps) + ("\nEnd your turn. You will be told of each result." if is_stalled else "")

    async def _cancel(self, ctx: ToolContext, arguments: dict[str, Any]) -> str:
        if (step := self._find(arguments["id"])).result:
            return "That call had finished already. Its result follows."
        self._writer.record(ev.Cancelled(step.call.id))
        await self._until_at_rest([step])
        return "That call is over. What became of it follows."

    async def _until_at_rest(self, steps: list[CallState]) -> None:
        self.tend()
        while any(step.call.id in self._tasks for step in steps):
            await self.change()


async def executor_for(run: RunContext, agent: str, *, needs_tools: bool = True) -> ToolExecutor:
    """Give an executor with the tools and rules of the agent that made a call, which may have handed over."""
    own = await run.context_of(agent)
    if needs_tools and not own.tools:
        own.tools = await tools_by_name(own.config.toolsets, own.state.scratch, own.config.deps)
        own.config.gate.meet(own.tools.values())
    return ToolExecutor(own, own.tools)


async def reconcile_all(run: RunContext, calls: list[ToolCall]) -> None:
    """Give results to calls that were cut short and will not run again, each through its own agent's tool."""
    steps = [step for call in calls if (step := run.state.step(call.id))]
    for agent in dict.fromkeys(step.agent for step in steps):
        executor = await executor_for(run, agent, needs_tools=False)
        await executor.close([step.call for step in steps if step.agent == agent])


@cache
def _controls() -> list[Tool]:
    ids = {"type": "array", "items": {"type": "string"}, "description": "By default, all of them."}
    seconds = {"type": "number", "minimum": 0, "maximum": 10**6, "description": "Wait at most this long."}
    described: list[tuple[str, str, dict[str, Any]]] = [
        (LIST, "List your calls that go on in the background, with their ids.", {}),
        (
            WAIT,
            "Wait until background calls have finished, and get their results.",
            {"properties": {"ids": ids, "seconds": seconds}},
        ),
        (
            CANCEL,
            "Stop a background call whose result you no longer need.",
            {"properties": {"id": {"type": "string"}}, "required": ["id"]},
        ),
    ]
    tools = [Tool(*each, lambda *_: None, idempotent=True) for each in described]
    for each in tools:
        invoker_of(each).is_harmless = True
        assert each.spec  # It is made now, so that each run's copy has it.
    return tools
