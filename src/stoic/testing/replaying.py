"""Any session as a regression test."""

import os
from pathlib import Path
from typing import Any

from stoic.agent import replay as replaying
from stoic.agent.agent import Agent
from stoic.runtime.transfer import import_session, lines_of
from stoic.storage import open_store


async def replay(agent: Agent, session: str | os.PathLike[str], *, deps: Any = None) -> int:
    """Raise `ReplayMismatch` where today's agent would send another request than the session recorded.

    `session` is an id in the agent's store, or the path of a `.jsonl` export. No model is called and no tool
    is run. It gives the number of requests.
    """
    if isinstance(session, str) and not session.endswith(".jsonl"):
        return await replaying.replay(agent, agent.store, session, deps)
    async with open_store(":memory:") as store:
        return await replaying.replay(
            agent, store, await import_session(store, lines_of(Path(session))), deps
        )
