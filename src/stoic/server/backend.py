"""What stands behind the routes. Each request gets a `Backend`, and reads the store only through it."""

from typing import Annotated, Any

from fastapi import Depends, Request

from stoic.agent.agent import Agent
from stoic.runtime.approvals import root_of
from stoic.runtime.follow import Follower
from stoic.server.principal import Principal
from stoic.service.supervisor import Supervisor
from stoic.storage import SessionInfo, Store
from stoic.storage.overview import Overview
from stoic.storage.queues import Schedules
from stoic.workflows.workflow import Workflow


class Backend:
    """Gives one request the fleet, and every view of `store`. The supervisor starts and steers its runs."""

    def __init__(self, supervisor: Supervisor, store: Store, principal: Principal) -> None:
        self.principal = principal
        self.supervisor, self.fleet, self.store = supervisor, supervisor.fleet, store

    @property
    def overview(self) -> Overview:
        return Overview(self.store)

    @property
    def schedules(self) -> Schedules:
        return Schedules(self.store)

    @property
    def follower(self) -> Follower:
        return Follower(self.store, self.supervisor.worker.live)

    async def own_root(self, session: str) -> SessionInfo:
        """Give the topmost session above this one. Refuse one that is missing or is another project's."""
        root = await root_of(self.store, session)
        await self.fleet.check_is_no_others(root.id)
        return root

    async def owner_of(self, session: str) -> Agent | Workflow[..., Any]:
        """Give the agent or the workflow whose rules govern the session, which is the topmost one."""
        name = (await self.own_root(session)).agent
        return self.fleet.workflows.get(name) or self.fleet.agent(name)

    async def advance(self, session: str) -> str:
        """Have a worker look at the session's topmost session, and give that one's id."""
        root = await root_of(self.store, session)
        await self.supervisor.nudge(root.id)
        return root.id


async def _backend(request: Request) -> Backend:
    supervisor: Supervisor = request.app.state.supervisor
    return Backend(supervisor, supervisor.store, request.scope["stoic.principal"])


Serving = Annotated[Backend, Depends(_backend)]
"""A route's parameter of this type is given the request's backend."""
