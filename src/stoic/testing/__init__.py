"""Your own tests can use a scripted model, replay, a host for guests, and a store's checks."""

import os
from pathlib import Path
from typing import Any

from stoic.agent.agent import Agent
from stoic.agent.replay import ReplayMismatch
from stoic.agent.replay import replay as replay_session
from stoic.runtime.tenants import scope
from stoic.runtime.transfer import import_session, lines_of
from stoic.storage import Store, open_store
from stoic.storage.scoped import store_for
from stoic.testing.fake_host import FakeHost
from stoic.testing.scripted import ScriptedModel, call
from stoic.testing.store_contract import check_store
from stoic.testing.workflows import crashes, skip_time
from stoic.workflows.checking import replay as replay_workflow
from stoic.workflows.workflow import Workflow

__all__ = [
    "FakeHost",
    "ReplayMismatch",
    "ScriptedModel",
    "call",
    "check_store",
    "crashes",
    "replay",
    "skip_time",
]


async def replay(
    agent: Agent | Workflow[..., Any],
    session: str | os.PathLike[str],
    *,
    deps: Any = None,
    tenant: str | None = None,
) -> int:
    """Raise `ReplayMismatch` where today's agent would send another request than the session recorded.

        await replay(agent, "tests/sessions/refund.jsonl")

    `session` is an id in the agent's store, of `tenant` if given, or the path of a `.jsonl` export. No model
    is called and no tool is run. It returns the number of requests. For a workflow it raises where the code
    no longer asks for a logged step, its children's too, and returns the number of steps.
    """

    async def check(store: Store, id: str) -> int:
        if isinstance(agent, Workflow):
            return await replay_workflow(agent, store, id, deps)
        return await replay_session(agent, store, id, deps)

    if isinstance(session, str) and not session.endswith(".jsonl"):
        return await check(scope(agent.store, tenant), session)
    async with open_store(":memory:") as store:
        await import_session(store, lines_of(Path(session)))
        (root,) = await store.sessions(parent=None)
        return await check(store_for(store, root), root.id)
