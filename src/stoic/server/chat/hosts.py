"""Serves a chat from the server's routes, where its supervisor does the runs."""

from typing import Any

from stoic.agent.arguments import RunOptions
from stoic.kernel.inbox import Pending
from stoic.kernel.keys import run_key
from stoic.kernel.messages import Content
from stoic.runtime.approvals import Choice as Verdict
from stoic.server.backend import Backend
from stoic.server.chat.thread import Thread
from stoic.storage import SessionInfo


class ServedThread(Thread):
    """This thread is reached through a request's `Backend`, which knows who is asking."""

    def __init__(self, backend: Backend, agent: str, id: str) -> None:
        super().__init__(backend.fleet.agent(agent), backend.follower, id, by=backend.decider())
        self._backend = backend

    async def _info(self) -> SessionInfo:
        await self._backend.own_root(self.id)
        return await super()._info()

    async def _start(self, content: Content, run: str, options: RunOptions) -> None:
        options["session"] = self.id
        await self._backend.queue_run(self._agent.name, content, options, key=run_key(run, content))

    async def _settle(self, pending: Pending, verdict: Verdict, value: Any) -> None:
        await self._backend.settle(self.id, pending.id, verdict, value)

    def _may_settle(self, info: SessionInfo, pending: Pending) -> bool:
        return self._backend.may_settle(pending, info)

    async def _advance(self) -> None:
        await self._backend.advance(self.id)
