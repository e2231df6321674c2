"""The methods by which a program acts on a workflow's sessions from outside their runs."""

from collections.abc import Mapping
from typing import Any

from stoic.kernel import events as ev
from stoic.kernel.inbox import Interrupt, Pending, Signal, checked_signal
from stoic.kernel.messages import as_name
from stoic.runtime import approvals
from stoic.runtime.tenants import scope
from stoic.runtime.views import check_hears
from stoic.storage import Store


class Steering:
    """`Workflow` has these methods. In each, `tenant` says whose session is meant."""

    store: Store

    async def signal(self, session: str, signal: Signal, *, tenant: str | None = None) -> None:
        """Send a signal for `flow.wait`. It is kept until a wait takes it, even before the session starts."""
        signal = checked_signal(signal)
        store = scope(self.store, tenant or signal.tenant)
        for info in await store.sessions(id=as_name("A session id", session)):
            await check_hears(store, info)
        await store.post(session, ev.encode(signal))

    async def interrupt(self, session: str, *, tenant: str | None = None) -> None:
        """Raise `CancelledError` in its code, which may then run steps to clean up. A second one ends it."""
        store = scope(self.store, tenant)
        await check_hears(store, await store.info(session))
        await store.post(session, ev.encode(Interrupt()))

    async def pending(self, session: str, *, tenant: str | None = None) -> list[Pending]:
        """List the questions and the calls that wait for a person, its children's too."""
        store = scope(self.store, tenant)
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
        """Let a pending call run at the next `wake`, or say yes to `flow.ask`."""
        await approvals.settle(scope(self.store, tenant), session, id, "approve", arguments, by)

    async def deny(
        self, session: str, id: str, reason: str = "", *, by: str | None = None, tenant: str | None = None
    ) -> None:
        """Refuse a pending call, whose step then raises `Blocked`, or say no to `flow.ask`."""
        await approvals.settle(scope(self.store, tenant), session, id, "deny", reason or None, by)

    async def answer(
        self, session: str, id: str, value: Any, *, by: str | None = None, tenant: str | None = None
    ) -> None:
        """Answer a pending question."""
        await approvals.settle(scope(self.store, tenant), session, id, "answer", value, by)
