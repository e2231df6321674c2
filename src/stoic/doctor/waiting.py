"""Finds what waits in a store and could not go on: calls whose tools have changed, and workflows."""

from collections.abc import AsyncIterator
from typing import Any

from stoic.agent.builder import RunBuilder
from stoic.agent.handoffs import member
from stoic.agent.internals import AgentLike
from stoic.agent.subagent import SubAgent
from stoic.config.build import config_of
from stoic.config.schema import Config, is_default_store
from stoic.doctor.findings import Diagnosis
from stoic.kernel.calls import CallState, Phase
from stoic.kernel.errors import UsageError
from stoic.runtime.approvals import with_inbox
from stoic.runtime.approved import why_unfit
from stoic.runtime.log import read_state
from stoic.storage import SessionInfo, Store
from stoic.storage.scoped import session_label, store_for
from stoic.storage.store import UNFINISHED, as_listed
from stoic.workflows.checking import check, unfinished
from stoic.workflows.workflow import Workflow


async def unfit_calls(agent: AgentLike, store: Store) -> list[Diagnosis]:
    """Give a failure for each such call of the agent's sessions. An approved one counts until it runs."""
    return [
        Diagnosis.of(f"{agent.name}, session {session_label(info)}", "fail", fault)
        for status in UNFINISHED
        for info in map(as_listed, await store.sessions(agent=agent.name, status=status, parent=None))
        async for fault in _faults(agent, store_for(store, info), info, None)
    ]


async def unfit_workflows(
    config: Config | None, name: str, flow: Workflow[..., Any] | None, store: Store
) -> list[Diagnosis]:
    """Give a failure for each unfinished workflow, at or below this entry, that today's code does not fit."""
    is_shared = is_default_store(store)
    return [
        Diagnosis.of(f"{name}, session {session_label(found.session)}", "fail", found.fault)
        for info in await unfinished(store, agent=name)
        if not is_shared or config_of(info) == (str(config.path) if config else "")
        async for found in check(store, info, flow)
        if found.fault
    ]


async def _faults(
    agent: AgentLike, store: Store, info: SessionInfo, above: CallState | None
) -> AsyncIterator[str]:
    """`above` is the call that a sub-agent's session works for."""
    state = await with_inbox(store, info.id, await read_state(store, info.id))
    if not state.unfinished or state.run.stopping:
        return
    try:
        for name in (state.agent, state.receiver, *(step.agent for step in state.calls)):
            member(agent, name, info.id)
    except UsageError as error:
        yield str(error)
        return
    for decision in above.forwarded if above else ():
        for step in state.calls:
            step.settle(decision)
    if not (steps := list(filter(_may_yet_run, state.calls))):
        return
    builder = RunBuilder(agent, {"session": info.id, "model": agent.model, "tenant": info.tenant})
    try:
        # A call that was kept across a handoff has the tools of the agent that made it.
        owners = {step.agent for step in steps}
        tools_of = {each: await builder.tools_at_wake(info, state, each) for each in owners}
    except UsageError:
        if state.run.started.kind != "think":
            raise
        return  # Its tools are its program's, which is not here.
    for step in steps:
        tools = tools_of[step.agent]
        tool = tools.get(step.call.name)
        if reason := why_unfit(step, tools):
            id = step.last_wait.id if step.last_wait else step.call.id
            yield f"the waiting call {id} of {step.call.name} could not run, since {reason}"
        elif isinstance(tool, SubAgent):
            for child in await store.sessions(id=SubAgent.session_of(step.call.id)):
                async for fault in _faults(tool.agent, store, child, step):
                    yield fault


def _may_yet_run(step: CallState) -> bool:
    has_begun = step.phase in (Phase.RUNNING, Phase.LOST) and not (step.pending or step.forwarded)
    return step.times_parked > 0 and not (step.denial or step.result or has_begun)
