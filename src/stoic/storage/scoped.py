"""One tenant's part of a store, as a `Store` of its own. All that works on a store works on this unchanged.

The store beneath keeps a tenant's session under a *stored name*, which has the tenant in it. The view
translates on the way in and out, so nothing above it can name another tenant's session, or see a stored name.
Features do the same with the names in their own tables, through `stored_name`.
"""

import asyncio
from collections.abc import Awaitable, Sequence
from contextlib import AbstractContextManager
from typing import TypeVar

from msgspec.structs import replace

from stoic.kernel.errors import StoicError, UsageError
from stoic.kernel.messages import as_name, as_sender
from stoic.storage.snapshots import Snapshots
from stoic.storage.spending import Report, UsageRow
from stoic.storage.sql_store import SqlStore
from stoic.storage.store import SessionInfo, Store, as_listed, joined, parted, stored_name, unscoped
from stoic.storage.tables import Feature, Tables

T = TypeVar("T")


class ScopedStore(Store):
    """This view of a store has one tenant's sessions, under the ids that the tenant chose.

        acme = ScopedStore(agent.store, "acme")
        latest = await acme.sessions(limit=20)

    With the tenant None, it has the sessions that have no tenant. With `sender`, it has only that sender's.
    What is outside the view seems not to exist. Closing the view leaves the store open.
    """

    def __init__(self, store: Store, tenant: str | None, sender: str | None = None) -> None:
        self.tenant = None if tenant is None else as_name("A tenant", tenant)
        self.sender = sender_of(store) if sender is None else as_sender(sender)
        if isinstance(store, ScopedStore) and (
            store.tenant != tenant or store.sender not in (None, self.sender)
        ):
            raise UsageError("This is scoped to another tenant or sender already, and cannot reach that one.")
        self._base = unscoped(store)

    def __str__(self) -> str:
        return str(self._base)

    async def acquire(self, session: str) -> int:
        if self.sender is not None and await self._base.sessions(id=self._stored_name(session)):
            await self.info(session)
        return await self._plainly(session, self._base.acquire(self._stored_name(session)))

    async def release(self, session: str, epoch: int) -> None:
        await self._plainly(session, self._base.release(self._stored_name(session), epoch))

    async def append(
        self, session: str, epoch: int, events: Sequence[bytes], info: SessionInfo | None
    ) -> None:
        stored = info and self._stored_listing(info)
        await self._plainly(session, self._base.append(self._stored_name(session), epoch, events, stored))

    async def read(self, session: str, after: int = 0, limit: int | None = None) -> list[bytes]:
        if self.sender is not None and isinstance(self._base, SqlStore):
            own = self._base._read(self._stored_name(session), after, limit, self.sender)
            return await self._plainly(session, own)
        if not await self._shows(session):
            return []
        return await self._plainly(session, self._base.read(self._stored_name(session), after, limit))

    async def post(self, session: str, letter: bytes) -> None:
        if self.sender is not None:  # Or a letter could wait for a session that another sender will start.
            await self.info(session)
        await self._plainly(session, self._base.post(self._stored_name(session), letter))

    async def inbox(self, session: str, after: int = 0) -> list[bytes]:
        if not await self._shows(session):
            return []
        return await self._plainly(session, self._base.inbox(self._stored_name(session), after))

    async def receive(self, session: str, after: int) -> list[bytes]:
        if self.sender is not None:
            return await super().receive(session, after)
        return await self._plainly(session, self._base.receive(self._stored_name(session), after))

    async def sessions(
        self, *, before: float | None = None, limit: int | None = None, **fields: str | None
    ) -> list[SessionInfo]:
        if (filters := self.narrowed(fields)) is None:
            return []
        if isinstance(self._base, SqlStore):
            return await self._base.sessions(before=before, limit=limit, **filters)
        # Another store need not know of tenants, so the stored names tell whose its sessions are.
        del filters["tenant"]
        for name in ("id", "parent"):
            if (id := filters.get(name)) is not None:
                filters[name] = self._stored_name(id)
        size = limit
        while True:
            listed = await self._base.sessions(before=before, limit=size, **filters)
            found = [as_listed(info) for info in listed if parted(info.id)[0] == self.tenant]
            if size is None or len(listed) < size or len(found) >= (limit or 0):
                return found[:limit]
            size *= 8

    async def erase(self, session: str, epoch: int) -> None:
        await self._plainly(session, self._base.erase(self._stored_name(session), epoch))

    async def read_record(self, name: str) -> tuple[int, bytes]:
        return await self._base.read_record(self._stored_name(name))

    async def write_record(self, name: str, version: int, data: bytes) -> bool:
        return await self._base.write_record(self._stored_name(name), version, data)

    async def unacknowledged(self) -> list[str]:
        every = map(parted, await self._base.unacknowledged())
        return [id for tenant, id in every if tenant == self.tenant and await self._shows(id)]

    async def acknowledge(self, session: str, count: int) -> None:
        if await self._shows(session):
            await self._base.acknowledge(self._stored_name(session), count)

    def narrowed(self, fields: dict[str, str | None]) -> dict[str, str | None] | None:
        """Give a listing's filters with the view's own added, or None if they ask for what is outside it."""
        own = {"tenant": self.tenant} | ({} if self.sender is None else {"sender": self.sender})
        return None if any(fields.get(name, value) != value for name, value in own.items()) else fields | own

    def _unscoped(self) -> Store:
        return self._base

    def _stored_name(self, name: str) -> str:
        return joined(self.tenant, name)

    def _stored_listing(self, info: SessionInfo) -> SessionInfo:
        return replace(
            info,
            id=self._stored_name(info.id),
            parent=info.parent and self._stored_name(info.parent),
            tenant=self.tenant,
            sender=self.sender or info.sender,
        )

    async def _shows(self, session: str) -> bool:
        return self.sender is None or bool(await self.sessions(id=session))

    def _tables(self, feature: Feature) -> Tables:
        return self._base._tables(feature)

    def _snapshots(self) -> Snapshots | None:
        saved = self._base._snapshots()
        return saved and saved.under(self._stored_name)

    async def _count_letters(self, session: str) -> int:
        return (
            await self._base._count_letters(self._stored_name(session)) if await self._shows(session) else 0
        )

    async def _report(self, report: Report) -> list[UsageRow]:
        return await self._base._report(report.within(self.tenant, self.sender))

    def _watch(self, session: str) -> AbstractContextManager[asyncio.Event]:
        return self._base._watch(self._stored_name(session))

    async def _read_part(self, session: str, after: int, limit: int, skip: int, size: int) -> list[bytes]:
        if self.sender is not None and isinstance(self._base, SqlStore):
            return await self._base._read_part(
                self._stored_name(session), after, limit, skip, size, self.sender
            )
        if not await self._shows(session):
            return []
        return await self._base._read_part(self._stored_name(session), after, limit, skip, size)

    async def _scrub(self) -> None:
        await self._base._scrub()

    async def _plainly(self, session: str, work: Awaitable[T]) -> T:
        """Await the work of the store beneath, and take the stored name out of any error that it raises."""
        try:
            return await work
        except StoicError as error:
            stored = self._stored_name(session)
            error.args = tuple(
                each.replace(repr(stored), repr(session)).replace(stored, session)
                if isinstance(each, str)
                else each
                for each in error.args
            )
            raise


def tenant_of(store: Store) -> str | None:
    """Give the tenant that the store is scoped to, if any."""
    return store.tenant if isinstance(store, ScopedStore) else None


def sender_of(store: Store) -> str | None:
    """Give the sender that the store is scoped to, if any."""
    return store.sender if isinstance(store, ScopedStore) else None


def own_name(store: Store, name: str) -> str:
    """Give the stored name of what each sender has apart, such as a mailbox. `whose_name` takes it apart."""
    sender = sender_of(store)
    return stored_name(store, name if sender is None else f"{name}\n{sender}")


def whose_name(stored: str) -> tuple[str | None, str | None, str]:
    """Give the tenant, the sender and the name that `own_name` put together."""
    tenant, rest = parted(stored)
    name, _, sender = rest.partition("\n")
    return tenant, sender or None, name


def tenant_store(store: Store, tenant: str | None = None) -> Store:
    """Give a whole tenant's part of the store, by default of the tenant that it is scoped to.

    With neither, that is the store itself, in which an id means the session that has no tenant.
    """
    if not isinstance(store, ScopedStore):
        return store if tenant is None else ScopedStore(store, tenant)
    if tenant not in (None, store.tenant):
        return ScopedStore(store, tenant)  # It raises.
    return store if store.sender is None else ScopedStore(unscoped(store), store.tenant)


def without_others(store: Store) -> Store:
    """Give a store that lists only the sessions which its ids mean. An unscoped one lists every tenant's."""
    return store if isinstance(store, ScopedStore) else ScopedStore(store, None)


def session_label(info: SessionInfo) -> str:
    """Name a session for an operator, who may be shown several tenants' that have one id."""
    return f"{info.id} (tenant {info.tenant})" if info.tenant else info.id


def store_for(store: Store, info: SessionInfo) -> Store:
    """Give the store in which a listing's id means that session."""
    tenant = as_listed(info).tenant
    return store if tenant == tenant_of(store) else ScopedStore(store, tenant)
