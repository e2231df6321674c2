"""Checks workflows' sessions against today's code. The code is replayed, and no step runs or is logged."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any, NamedTuple

from stoic._util.wording import describe
from stoic.agent.replay import ReplayMismatch
from stoic.agent.subagent import SubAgent
from stoic.kernel.errors import StoicError, StoreError, UsageError
from stoic.kernel.messages import text_of
from stoic.kernel.state import State
from stoic.runtime.log import read_state
from stoic.runtime.views import is_workflow
from stoic.storage import SessionInfo, Store
from stoic.storage.scoped import session_label, store_for
from stoic.storage.store import UNFINISHED, as_listed
from stoic.workflows.replay import CodeChanged
from stoic.workflows.workflow import Awaited, Workflow, WorkflowRun, offered, with_options

_SECONDS = 60


class Checked(NamedTuple):
    """What was found of one workflow's session."""

    session: SessionInfo
    steps: int
    fault: str = ""
    """If it is not empty, a wake would stop, or whether it would is not known."""

    def __str__(self) -> str:
        return f"Session {session_label(self.session)} of {self.session.agent}: {self.fault}"


class WorkflowMismatch(ReplayMismatch):
    """Today's code does not fit the log of a workflow's session."""

    def __init__(self, faults: list[Checked]) -> None:
        self.turn, self.part, self.difference = 0, "the steps", "\n".join(map(str, faults))
        AssertionError.__init__(self, self.difference)


async def replay(flow: Workflow[..., Any], store: Store, session: str, deps: Any = None) -> int:
    """Give the number of steps in the session and its child workflows, or raise `WorkflowMismatch`."""
    info = await store.info(session)
    if not await is_workflow(store, session):
        raise UsageError(f"Session {session!r} is an agent's, and not a workflow's.")
    found = [each async for each in check(store, info, flow, deps, is_whole=True)]
    if faults := [each for each in found if each.fault]:
        raise WorkflowMismatch(faults)
    return sum(each.steps for each in found)


async def unfinished(store: Store, **fields: str) -> list[SessionInfo]:
    """List the topmost sessions that are workflows which could be woken, or that have one below them."""
    listed = [
        info
        for status in UNFINISHED
        for info in await store.sessions(before=None, limit=None, status=status, parent=None, **fields)
    ]
    return [info for info in map(as_listed, listed) if await _holds_a_workflow(store_for(store, info), info)]


async def _holds_a_workflow(store: Store, info: SessionInfo) -> bool:
    if await is_workflow(store, info.id):
        return True
    below = [each for each in await store.sessions(parent=info.id) if each.status in UNFINISHED]
    return any([await _holds_a_workflow(store, each) for each in below])


async def check(
    store: Store,
    info: SessionInfo,
    flow: Workflow[..., Any] | None,
    deps: Any = None,
    *,
    is_whole: bool = False,
) -> AsyncIterator[Checked]:
    """Check the session, unless it is an agent's, and the workflows below it that could be woken.

    With `is_whole`, those that have ended are checked too. A child's code is the workflow that its parent's
    code awaits, or else the one of its name that has been made a tool.
    """
    store = store_for(store, info)
    state, awaited, fault = await read_state(store, info.id), Awaited(), ""
    if journal := state.run.journal:
        if flow:
            run = WorkflowRun(with_options(flow, store=store), info.id, deps)
            fault = await _fault_of(run, state, awaited)
        else:
            fault = "its code was not found, so it cannot be checked."
        yield Checked(info, len(journal.steps), fault)
    for child in await store.sessions(parent=info.id):
        if is_whole or _may_be_woken(child, state):
            start = (await read_state(store, child.id, 1)).last_run  # An agent's log may begin otherwise.
            key = child.agent, text_of(start.started.goal) if start else ""
            code, its_deps = awaited.get(key) or (offered.get(child.agent), deps)
            if code or not fault:  # Otherwise the replay stopped before it came to this child.
                async for each in check(store, child, code, its_deps, is_whole=is_whole):
                    yield each


def _may_be_woken(child: SessionInfo, parent: State) -> bool:
    """A child that failed stays as it is once its call has had that result."""
    call = child.id.removeprefix(SubAgent.session_of(""))
    return child.status in UNFINISHED and (call == child.id or parent.step(call) is not None)


async def _fault_of(run: WorkflowRun, state: State, awaited: Awaited) -> str:
    try:
        async with asyncio.timeout(_SECONDS) as limit:
            await run.check(awaited)
    except CodeChanged as changed:
        return "\n  ".join(["the code no longer asks for these steps:", *changed.steps])
    except StoreError:
        raise
    except Exception as error:
        if limit.expired():
            return f"its code did not get through the log in {_SECONDS} seconds."
        message = str(error) if isinstance(error, StoicError) else describe(error)
        # A run that has failed in just this way has not been changed.
        return "" if message == state.run.error else f"its code now fails. {message}"
    return ""
