"""An agent as another agent's tool."""

from typing import Any, Unpack

from msgspec import json
from msgspec.structs import replace

from stoic._util.wording import shorten
from stoic.agent.builder import RunBuilder
from stoic.agent.internals import AgentLike, internals
from stoic.kernel.errors import StoicError, StoreError
from stoic.kernel.result import Done, Result, result_of
from stoic.kernel.stream import StreamEvent
from stoic.runtime.calls import RunFailed, RunMustRest, RunPaused
from stoic.runtime.deps import handed_down
from stoic.runtime.log import read_state, when_free
from stoic.runtime.run import Parent, RunContext
from stoic.runtime.session import open_session
from stoic.runtime.stopping import SECONDS_TO_STOP, SUB_AGENT
from stoic.runtime.stream import EventSink
from stoic.storage import Store
from stoic.tools import Tool, ToolContext, ToolError
from stoic.tools.context import Waiting
from stoic.tools.deps import UnfitDeps
from stoic.tools.tool import GOAL_PARAMETERS, ToolOptions, as_tool_name

CHILD_LEASE_SECONDS = 60
"""A parent waits this long for its child's session. A dead worker's lease on that can outlast its own."""


class RelaySink(EventSink):
    """Passes a sub-agent's events to its parent's stream, with the sub-agent as their origin."""

    def __init__(self, sink: EventSink, name: str) -> None:
        self._sink, self._name = sink, name
        self.takes_partial = sink.takes_partial

    @property
    def wants_partial(self) -> bool:
        return self._sink.wants_partial

    def emit(self, event: StreamEvent) -> None:
        if not isinstance(event, Done):  # A stream has one, which is its last event.
            self._sink.emit(
                replace(event, origin=f"{self._name}/{event.origin}" if event.origin else self._name)
            )

    async def caught_up(self) -> None:
        await self._sink.caught_up()


class SubAgent(Tool):
    """This tool runs an agent. It is idempotent, since a repeated call resumes the same session."""

    def __init__(
        self, agent: AgentLike, name: str | None, description: str | None, **options: Unpack[ToolOptions]
    ) -> None:
        self.agent = agent
        name = name or as_tool_name(agent.name)
        description = description or f"Give a task to the agent {agent.name}, and get its answer."
        # It needs no permission of its own, since its calls pass this gate too.
        options |= {"idempotent": True, "needs": ()}
        super().__init__(name, description, GOAL_PARAMETERS, self._delegate, **options)

    @staticmethod
    def session_of(call_id: str) -> str:
        """Give the id of the session in which a call's sub-agent works."""
        return SUB_AGENT + call_id

    async def stop_child(self, run: RunContext, call_id: str) -> list[str]:
        """Wake a stopping run's sub-agent if it has calls to reconcile, and say how they went."""
        store, session = run.writer.store, self.session_of(call_id)
        child = RunBuilder(
            self.agent, {"session": session, "deps": self._deps(run)}, Parent(run, call_id, ())
        )

        async def attempt() -> list[str]:
            for info in await store.sessions(id=session, status="unfinished"):
                async with open_session(store, info):  # It may still be cleaning up.
                    pass
                if await _has_calls_to_reconcile(store, session):
                    return _last_calls(await child.wake(RelaySink(run.sink, self.agent.name)))
            return []

        try:
            return await when_free(store, session, attempt, SECONDS_TO_STOP)
        except StoreError:
            raise
        except StoicError:  # The stop goes on, and the outcome stays unknown.
            return []

    def _deps(self, run: RunContext) -> Any:
        return handed_down(run.config.deps, internals(self.agent).deps_factory)

    async def _delegate(self, ctx: ToolContext, arguments: dict[str, Any]) -> Any:
        run = RunContext.of(ctx)
        if not run.may_delegate:
            raise ToolError("The quota allows no sub-agent here. Do the work yourself.")
        if not arguments["goal"].strip():
            raise ToolError("The goal is empty. Say what the agent should do.")
        async with run.subagent_slots:
            parent = Parent(run, ctx.key, call.forwarded if (call := run.state.step(ctx.key)) else ())
            child = RunBuilder(
                self.agent,
                {"session": self.session_of(ctx.key), "deps": self._deps(run)},
                parent,
                reuse_if=lambda last: True,
                patience=CHILD_LEASE_SECONDS,
            )
            sink = RelaySink(run.sink, self.agent.name)
            try:
                result = await child.run(arguments["goal"], sink)
            except RunPaused as paused:
                raise (RunMustRest(paused) if _is_of_a_model(run, ctx.key) else paused) from None
            except StoicError as error:
                if isinstance(error, StoreError):  # A failed write stops every run.
                    raise RunFailed(error) from None
                if _will_be_woken(run, ctx.key, error):
                    raise RunMustRest(error) from None
                # The model can try another way.
                has_run = sink.state and sink.state.last_run
                done = _last_calls(result_of(sink.state, child.session)) if sink.state and has_run else []
                raise ToolError("\n".join([f"{self.agent.name} failed: {error}", *done])) from error
        if result.status == "suspended" and sink.state:
            raise Waiting(sink.state)
        if result.status != "completed":
            said = f"{self.agent.name} stopped as {result.status}. {result.error or result.text}".strip()
            raise ToolError("\n".join([said, *_last_calls(result)] if run.state.run.is_replaced else [said]))
        return result.text


async def _has_calls_to_reconcile(store: Store, session: str) -> bool:
    if any(step.must_reconcile for step in (await read_state(store, session)).steps):
        return True
    below = await store.sessions(parent=session, status="unfinished")
    return any([await _has_calls_to_reconcile(store, each.id) for each in below])


def _will_be_woken(run: RunContext, call_id: str, error: StoicError) -> bool:
    """Say whether the topmost run would be woken after this error, and so repeat a model's call."""
    if isinstance(error, UnfitDeps):  # A program wakes it, with other deps.
        return call_id not in run.state.relayed
    *_, top = run.lineage()
    return _is_of_a_model(run, call_id) and bool(top.config.wake_after_error(top.state.run, error))


def _is_of_a_model(run: RunContext, call_id: str) -> bool:
    return (call_id in run.state.turn or call_id in run.state.detached) and not run.state.run.journal


def _last_calls(result: Result) -> list[str]:
    """Say what became of a sub-agent's last calls, or its parent would take an approved one for undone."""
    calls = next((each.calls for each in reversed(result.messages) if each.calls), ())
    results = {each.call_id: shorten(each.text, 300) for each in result.messages if each.role == "tool"}
    return [
        f"- {call.name} {shorten(json.encode(call.arguments).decode(), 300)}: {results[call.id]}"
        for call in calls
        if call.id in results
    ]
