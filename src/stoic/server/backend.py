"""What stands behind the routes. Each request gets a `Backend`, which holds only what its caller may reach.

A route reads the store, starts runs and settles calls through this alone, so it cannot forget who is asking.
"""

from functools import cached_property
from typing import Annotated, Any, cast

from fastapi import Depends, HTTPException, Query, Request

from stoic.agent.agent import Agent
from stoic.agent.arguments import Prompt, RunOptions
from stoic.kernel.errors import NotPending
from stoic.kernel.inbox import Pending
from stoic.kernel.keys import digest_of
from stoic.runtime.approvals import Choice, decision_for, pending_calls, root_of, settle, too_late
from stoic.runtime.follow import Follower
from stoic.runtime.session import Queued
from stoic.runtime.tenants import Whom
from stoic.server import roles
from stoic.server.disclosure import Disclosure, ForUser, UsersFollower, word_error
from stoic.server.middleware import PRINCIPAL, restore_names
from stoic.server.principal import OPERATOR, Forbidden, Principal
from stoic.server.shapes import Name
from stoic.service.fleet import Fleet
from stoic.service.supervisor import Supervisor
from stoic.storage import ScopedStore, SessionInfo, Store
from stoic.storage.overview import Overview
from stoic.storage.schedules import Schedules
from stoic.workflows.workflow import Workflow


class Backend:
    """Gives one request its part of the fleet and the store. The supervisor starts and steers its runs."""

    def __init__(self, whole: Supervisor, principal: Principal, view: ScopedStore | None) -> None:
        self._whole, self._view = whole, view
        self.store: Store = view or whole.store
        self.principal, self.is_admin = principal, principal.role == "admin"
        self.disclosure = ForUser() if principal.role == "user" else Disclosure()

    @cached_property
    def supervisor(self) -> Supervisor:
        """It is made only if needed, since that copies every agent and most requests only read."""
        return self._whole.scoped(self._view.tenant, self._view.sender) if self._view else self._whole

    @property
    def fleet(self) -> Fleet:
        return self.supervisor.fleet

    @property
    def overview(self) -> Overview:
        return Overview(self.store)

    @property
    def schedules(self) -> Schedules:
        return Schedules(self.store)

    @property
    def follower(self) -> Follower:
        kind = UsersFollower if self.principal.role == "user" else Follower
        return kind(self.store, self._whole.follower.live)

    def describe(self, error: Exception) -> str:
        """Word an error as the caller may hear it."""
        return word_error(error, self.principal, self.store)

    def require_admin(self, to: str) -> None:
        """Refuse anyone but an admin. `to` says what they wanted to do."""
        if not self.is_admin:
            raise Forbidden(f"Only an admin can {to}.")

    def sender(self, claimed: str | None) -> str | None:
        """Give the sender whom a request is about. Only an admin can name another."""
        if claimed not in (None, self.principal.sender):
            self.require_admin("act for another sender")
        return claimed if self.is_admin else self.principal.sender

    def session_for(self, *parts: Any) -> str:
        """Derive a session's id from a client's key. Two senders who choose one key get two sessions."""
        return digest_of([*parts, self.principal.sender] if self.principal.sender else list(parts))

    async def whom(self, session: str | None) -> Whom:
        """Give the options that make a run the caller's. An admin's run in another's session stays theirs."""
        who = self.principal
        may_be_anothers = self.is_admin and (who.sender or who.metadata)
        listed = await self.store.sessions(id=session) if session and may_be_anothers else []
        if any(info.sender != who.sender for info in listed):
            return {}
        return {"sender": who.sender, "metadata": who.metadata or None}

    async def start_run(self, agent: str, goal: Prompt, options: RunOptions, *, key: str) -> Queued:
        """Start a run as the caller."""
        return await self.supervisor.start_run(agent, goal, await self._own(options), key=key)

    async def queue_run(self, agent: str, goal: Prompt, options: RunOptions, *, key: str) -> Queued:
        """Start a run as the caller, or queue it if its session is busy."""
        return await self.supervisor.queue_run(agent, goal, await self._own(options), key=key)

    async def _own(self, options: RunOptions) -> RunOptions:
        return cast(RunOptions, {**options, **await self.whom(options.get("session"))})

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

    def decider(self, claimed: str = "", via: str = "") -> str:
        """Name the caller for the audit. Only the server's own token has no name, and may claim a name."""
        if (who := self.principal) is OPERATOR:
            return claimed or via or "the API"
        return ", ".join(filter(None, (who.name or who.sender or "an admin", via)))

    def may_settle(self, pending: Pending, root: SessionInfo) -> bool:
        """Say whether the caller decides on a call that waits in or below the topmost session `root`."""
        return not roles.refusal_to_settle(self.principal, pending, root)

    async def settle(
        self, session: str, call: str, choice: Choice, value: Any = None, *, by: str = "", via: str = ""
    ) -> None:
        """Post the caller's decision on a waiting call, or raise `Forbidden` if it is not theirs to make."""
        root, by = await self.own_root(session), self.decider(by, via)
        if not self.is_admin:
            await self._check_may_settle(root, call, choice, value)
        if choice == "answer":
            await (await self.owner_of(session)).answer(session, call, value, by=by)
        elif choice == "approve" and (agent := self.fleet.agents.get(root.agent)):
            await agent.approve(session, call, arguments=value, by=by)  # Its tool checks an edit.
        else:
            await settle(self.store, session, call, choice, value, by)

    async def _check_may_settle(self, root: SessionInfo, call: str, choice: Choice, value: Any) -> None:
        """An id names one thing to decide, so what is checked here is what will be settled."""
        waiting = {each.id: each for each in await pending_calls(self.store, root.id)}
        if call not in waiting:
            if first := await decision_for(self.store, root.id, call):
                raise too_late(first)
            raise NotPending(f"The call {call!r} does not wait in session {root.id!r}, or is settled.")
        if refusal := roles.refusal_to_settle(self.principal, waiting[call], root):
            raise Forbidden(refusal)
        if choice == "approve" and value is not None and self.principal.role == "user":
            raise Forbidden(roles.NO_EDITS)


async def admit(
    request: Request,
    tenant: Annotated[Name | None, Query(description="An admin with no tenant acts in this one.")] = None,
) -> Backend:
    """Check the caller's role, and make their backend. Every route under /v1 depends on this."""
    await restore_names(request)
    who: Principal = request.scope[PRINCIPAL]
    route = f"{request.method} {request.scope['route'].path.removeprefix('/v1')}"
    if not who.is_operator and tenant not in (None, who.tenant):
        raise HTTPException(404, f"There is no tenant {tenant!r}.")
    supervisor: Supervisor = request.app.state.supervisor
    only = None if roles.sees_the_tenant(who, route) else who.sender
    is_whole = who.is_operator and not tenant
    view = None if is_whole else ScopedStore(supervisor.store, tenant or who.tenant, only)
    backend = Backend(supervisor, who, view)
    if refusal := roles.refusal_for(who, route):
        if session := request.path_params.get("session"):
            await backend.store.info(session)  # What is not theirs is not found, on any route.
        raise Forbidden(refusal)
    return backend


Serving = Annotated[Backend, Depends(admit)]
"""A route's parameter of this type is given the request's backend."""
