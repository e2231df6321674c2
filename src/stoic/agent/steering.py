"""The methods by which a program acts on an agent's sessions from outside their runs."""

from collections.abc import Mapping
from functools import partial
from typing import Any, cast
from weakref import ref

from stoic._util.aio import in_background
from stoic.agent.handoffs import guardrails_of
from stoic.agent.internals import AgentLike
from stoic.agent.team import local_tool
from stoic.kernel import events as ev
from stoic.kernel.inbox import Interrupt, Pending, Signal
from stoic.kernel.messages import as_name, as_sender
from stoic.runtime import approvals
from stoic.runtime.inbox import screened
from stoic.runtime.tenants import for_tenant


class Steering:
    """`Agent` has these methods. In each, `tenant` says whose session or sender is meant."""

    async def interrupt(self, session: str, *, tenant: str | None = None) -> None:
        """End the session's run as `user_abort`, whichever process has it."""
        store = self._of(tenant).store
        await store.info(session)
        await store.post(session, ev.encode(Interrupt()))

    async def signal(self, session: str, signal: Signal, *, tenant: str | None = None) -> None:
        """Tell the session's run something. If there is none under way, the next run hears it."""
        agent = self._of(tenant or getattr(signal, "tenant", None))
        guardrails = await guardrails_of(agent, as_name("A session id", session))
        await agent.store.post(session, ev.encode(await screened(signal, guardrails)))

    async def pending(self, session: str, *, tenant: str | None = None) -> list[Pending]:
        """List the session's calls that wait for an approval or an answer."""
        store = self._of(tenant).store
        await store.info(session)
        return await approvals.pending_calls(store, session)

    async def approve(
        self,
        session: str,
        id: str,
        *,
        arguments: Mapping[str, Any] | None = None,
        by: str | None = None,
        tenant: str | None = None,
    ) -> None:
        """Let a pending call run at the next `wake` or goal. Valid `arguments` replace its own."""
        agent = self._of(tenant)
        await approvals.settle(agent.store, session, id, "approve", arguments, by, partial(local_tool, agent))

    async def deny(
        self, session: str, id: str, reason: str = "", *, by: str | None = None, tenant: str | None = None
    ) -> None:
        """Refuse a pending call. The model is told the reason."""
        await approvals.settle(self._of(tenant).store, session, id, "deny", reason or None, by)

    async def answer(
        self, session: str, id: str, value: Any, *, by: str | None = None, tenant: str | None = None
    ) -> None:
        """Answer the question that a pending call asked."""
        agent = self._of(tenant)
        value = await (await guardrails_of(agent, session)).check_value(value)
        await approvals.settle(agent.store, session, id, "answer", value, by)

    async def forget(self, sender: str, *, tenant: str | None = None) -> int:
        """Delete a sender's sessions and all that was derived from them. Give the number of sessions."""
        from stoic.agent import housekeeping

        return await housekeeping.forget(self._of(tenant), as_sender(sender))

    def _of(self, tenant: str | None) -> AgentLike:
        return for_tenant(cast(AgentLike, self), tenant)


def deliver_soon(owner: "ref[Any]", signal: Signal) -> None:
    """Put a gateway's signal in the inbox of its session, if that session is this agent's."""

    async def deliver(agent: Any, session: str) -> None:
        if await agent.store.sessions(id=session, agent=agent.name):
            await agent.signal(session, signal)

    if signal.session and (agent := owner()):
        in_background(deliver(for_tenant(agent, signal.tenant), signal.session))
