"""A store keeps each session's log, lease and inbox. This module says what Stoic needs of one."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Collection, Iterator, Sequence
from contextlib import (
    AbstractContextManager,
    AsyncExitStack,
    asynccontextmanager,
    closing,
    contextmanager,
    nullcontext,
    suppress,
)
from contextvars import ContextVar
from datetime import date, timedelta
from typing import Any, Self

from msgspec import Struct, field
from msgspec.structs import replace

from stoic.kernel.errors import SessionBusy, SessionNotFound, UsageError
from stoic.kernel.usage import Usage
from stoic.storage.snapshots import Snapshots
from stoic.storage.spending import Owner, Report, UsageRow, count_log, empty_table
from stoic.storage.tables import Feature, RecordTables, Tables

RECORD_METHODS = ("read_record", "write_record")
SERVER_METHODS = (*RECORD_METHODS, "unacknowledged", "acknowledge")
UNFINISHED = ("suspended", "running", "unfinished", "error")
"""A session with one of these statuses has a run that may yet go on."""

_to_scrub: ContextVar["set[Store] | None"] = ContextVar("to_scrub", default=None)
_PARTING = "\x1f"
"""This separates a tenant from a name. A tenant is printable, so none has it."""


class SessionInfo(Struct, frozen=True, kw_only=True):
    """A listing sums up a session, so that its log need not be read."""

    id: str
    agent: str = ""
    status: str = "unfinished"
    """The status is the last run's, or "unfinished", which is listed as "running" while it has a writer."""
    title: str = ""
    created: float = 0
    updated: float = 0
    """A run last started or ended at this time, in seconds since 1970."""
    turns: int = 0
    usage: Usage = field(default_factory=Usage)
    parent: str | None = None
    sender: str | None = None
    project: str | None = None
    source: str | None = None
    """The command line notes here where it found the agent."""
    wake_at: float | None = None
    """A run that is suspended or has failed is to be woken at this time, in seconds since 1970."""
    waits_for: str | None = None
    """This is "person" if a call waits for one. It may stay so until the run next comes to rest."""
    channel: str | None = None
    """The session is a conversation on this channel, or works for one."""
    tenant: str | None = None
    """The id is this tenant's own, and another tenant may have a session with the same."""
    metadata: dict[str, Any] = field(default_factory=dict)
    """The program gave this to the last run that had any."""
    forked_from: str | None = None
    """The session began as a copy of this one, of the same tenant."""

    def __hash__(self) -> int:
        return hash((self.tenant, self.id))


def joined(tenant: str | None, name: str) -> str:
    """Give the name under which a store keeps what a tenant calls `name`. No two pairs give the same."""
    return name if tenant is None and _PARTING not in name else f"{tenant or ''}{_PARTING}{name}"


def parted(stored: str) -> tuple[str | None, str]:
    """Give the tenant and the name that `joined` was given."""
    tenant, is_parted, name = stored.partition(_PARTING)
    return (tenant or None, name) if is_parted else (None, stored)


def as_listed(info: SessionInfo) -> SessionInfo:
    """Give a listing with its tenant's own ids, if it has the stored ones."""
    if _PARTING not in info.id:
        return info
    tenant, id = parted(info.id)
    return replace(info, id=id, tenant=tenant, parent=info.parent and parted(info.parent)[1])


def stored_id(store: "Store", info: SessionInfo) -> str:
    """Give the name by which the store that gave this listing knows its session."""
    info = as_listed(info)
    return joined(info.tenant, info.id) if store is unscoped(store) else info.id


class Store(ABC):
    """A store keeps sessions. Subclass it to use your own database, and test that with `check_store`.

    The eight abstract methods are enough to run agents. Rate limits, schedules, mail and memory also need
    `read_record` and `write_record`. A server needs those, `unacknowledged` and `acknowledge`.

    Events and letters are UTF-8 JSON, which a store keeps and never needs to read. Failures are raised
    as `StoreError`. A store need know nothing of tenants: `ScopedStore` puts the tenant into each id.
    """

    @abstractmethod
    async def acquire(self, session: str) -> int:
        """Take the session's lease, or raise `SessionBusy`. Give an epoch that the session never had.

        The session need not exist. The store keeps the lease alive until it is released or its holder dies.
        """

    @abstractmethod
    async def release(self, session: str, epoch: int) -> None:
        """Give up the lease, if `epoch` still holds it."""

    @abstractmethod
    async def append(
        self, session: str, epoch: int, events: Sequence[bytes], info: SessionInfo | None
    ) -> None:
        """Durably add all the events or none, or raise `LeaseLost` unless `epoch` holds the lease.

        `info` replaces the session's listing in the same step. The first append always has one.
        """

    @abstractmethod
    async def read(self, session: str, after: int = 0, limit: int | None = None) -> list[bytes]:
        """Return the session's events in order, without the first `after`."""

    @abstractmethod
    async def post(self, session: str, letter: bytes) -> None:
        """Durably add a letter to the inbox. Neither the lease nor the session is needed."""

    @abstractmethod
    async def inbox(self, session: str, after: int = 0) -> list[bytes]:
        """Return the session's letters in order, without the first `after`. Reading removes none."""

    @abstractmethod
    async def sessions(
        self, *, before: float | None = None, limit: int | None = None, **fields: str | None
    ) -> list[SessionInfo]:
        """List the sessions last updated before `before` whose `fields` have these values, newest first.

            await store.sessions(agent="helper", status="suspended", limit=20)

        An "unfinished" session whose lease is held is shown, and matched, as "running". Only a store without
        the optional methods may leave it as "unfinished".
        """

    @abstractmethod
    async def erase(self, session: str, epoch: int) -> None:
        """Remove the events, inbox and listing, or raise `LeaseLost` unless `epoch` holds the lease."""

    async def receive(self, session: str, after: int) -> list[bytes]:
        """Read as `inbox` does, but wait for a letter. Override this if you can do better than to poll."""
        while not (letters := await self.inbox(session, after)):
            await asyncio.sleep(0.2)
        return letters

    async def due(self, status: str, agents: Collection[str], by: float, limit: int) -> list[SessionInfo]:
        """List these agents' sessions of that status whose `wake_at` is `by` or earlier, the earliest first.

        Sub-agents' sessions are left out. A server asks twice a second, and this default reads every listing
        of that status, so override it if you have an index.
        """
        listed = await self.sessions(status=status, parent=None)
        found = [info for info in listed if info.wake_at and info.wake_at <= by and info.agent in agents]
        return sorted(found, key=lambda info: info.wake_at or 0)[:limit]

    async def read_record(self, name: str) -> tuple[int, bytes]:
        """Return a record's version and its bytes, or `(0, b"")` if it has never been written."""
        raise _lacking(self, "keep records", ["read_record"])

    async def write_record(self, name: str, version: int, data: bytes) -> bool:
        """Durably replace a record and add one to its version, if that is still `version`. Say if it was.

        The comparison and the write are one atomic step, for all the processes that share the store.
        """
        raise _lacking(self, "keep records", ["write_record"])

    async def unacknowledged(self) -> list[str]:
        """Return the ids of the sessions that have a letter which `acknowledge` has not covered."""
        raise _lacking(self, "run a server", ["unacknowledged"])

    async def acknowledge(self, session: str, count: int) -> None:
        """Note that a server has acted on the session's first `count` letters, which stay in the inbox.

        A lower count than before changes nothing. `erase` sets the count back to zero.
        """
        raise _lacking(self, "run a server", ["acknowledge"])

    async def aclose(self) -> None:  # noqa: B027
        """Let go of connections and files."""

    async def info(self, session: str) -> SessionInfo:
        """Return one session's listing, or raise `SessionNotFound`."""
        for found in await self.sessions(id=session):
            return found
        raise SessionNotFound(f"There is no session {session!r} in {self}.")

    async def delete(self, session: str) -> None:
        """Delete a session with those of its sub-agents, or raise `SessionBusy` if any of them is running."""
        async with _hold_family(self, session) as family:
            await _erase_family(self, family)

    async def prune(self, older_than: timedelta, *, unfinished: bool = False) -> list[str]:
        """Delete the sessions that have been idle that long, and give their ids.

        Those that `wake` could continue are kept unless `unfinished` is set. Running ones always are.
        """
        if not isinstance(older_than, timedelta) or older_than < timedelta(0):
            raise UsageError(f"prune takes an age, such as timedelta(days=30), not {older_than!r}.")
        deleted, cutoff = [], time.time() - older_than.total_seconds()
        for old in await self.sessions(before=cutoff, parent=None):
            if unfinished or old.status not in UNFINISHED:
                with suppress(SessionBusy):
                    async with _hold_family(self, id := stored_id(self, old)) as family:
                        # It may have been used since it was listed.
                        if await self.sessions(id=id, before=cutoff):
                            await _erase_family(self, family)
                            deleted.append(as_listed(old).id)
        return deleted

    async def usage(
        self,
        by: str | Sequence[str] = "agent",
        *,
        since: date | str | None = None,
        until: date | str | None = None,
        agent: str | None = None,
        model: str | None = None,
        sender: str | None = None,
        tenant: str | None = None,
    ) -> list[UsageRow]:
        """Sum up model calls by "agent", "model", "tenant", "sender" or "day", or several. Each counts once.

            await store.usage(["day", "model"], since="2026-12-01")

        `since` and `until` are days in UTC, and both are included. In a store of your own, this reads every
        log, and so it misses dreams and deleted sessions.
        """
        only = {"agent": agent, "model": model, "sender": sender, "tenant": tenant}
        return await self._report(Report(by, since, until, **only))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    # Stoic's own stores override these. The rest of Stoic calls the functions below.

    def _unscoped(self) -> "Store":
        return self

    def _stored_name(self, name: str) -> str:
        return name

    def _stored_listing(self, info: SessionInfo) -> SessionInfo:
        return info

    async def _shows(self, session: str) -> bool:
        return True

    def _tables(self, feature: Feature) -> Tables:
        require(self, RECORD_METHODS, f"hold {feature.name}")
        return RecordTables(feature, self)

    def _snapshots(self) -> Snapshots | None:
        return None

    async def _count_letters(self, session: str) -> int:
        return len(await self.inbox(session))

    async def _report(self, report: Report) -> list[UsageRow]:
        with closing(empty_table()) as db:
            for info in await self.sessions():
                owner = Owner(info.created, info.agent, info.sender, as_listed(info).tenant)
                count_log(db, id := stored_id(self, info), owner, await self.read(id))
            return report.ask(db)

    def _watch(self, session: str) -> AbstractContextManager[asyncio.Event]:
        return nullcontext(asyncio.Event())

    async def _read_part(self, session: str, after: int, limit: int, skip: int, size: int) -> list[bytes]:
        return [event[skip : skip + size] for event in await self.read(session, after, limit)]

    async def _scrub(self) -> None:  # noqa: B027
        pass


def unscoped(store: Store) -> Store:
    """Give the store beneath a `ScopedStore`, or any other store itself."""
    return store._unscoped()


def stored_name(store: Store, name: str) -> str:
    """Give the name that the tables have for a session, an agent or the like of the store's tenant."""
    return store._stored_name(name)


def stored_listing(store: Store, info: SessionInfo) -> SessionInfo:
    """Give the listing as the store beneath a view takes it."""
    return store._stored_listing(info)


async def shows(store: Store, session: str) -> bool:
    """Say whether the session may be read. Only a view that is one sender's hides any."""
    return await store._shows(session)


def tables_of(store: Store, feature: Feature) -> Tables:
    """Return a feature's tables in the store, or raise `UsageError` if it cannot hold any."""
    return store._tables(feature)


def holds_tables(store: Store) -> bool:
    """Say whether features can keep their tables in the store."""
    return not missing_methods(store, RECORD_METHODS)


def snapshots_of(store: Store) -> Snapshots | None:
    """Give the store's snapshots, if it keeps any."""
    return store._snapshots()


async def count_letters(store: Store, session: str) -> int:
    """Give the number of letters in the session's inbox."""
    return await store._count_letters(session)


def watch_log(store: Store, session: str) -> AbstractContextManager[asyncio.Event]:
    """Give an event that is set when the session's log grows. It may miss some, so readers poll as well."""
    return store._watch(session)


async def read_part(store: Store, session: str, after: int, limit: int, skip: int, size: int) -> list[bytes]:
    """Read as `Store.read` does, but only `size` bytes of each event, after its first `skip`.

    The list may end early, once it holds `size` bytes in all.
    """
    return await store._read_part(session, after, limit, skip, size)


async def scrub(store: Store) -> None:
    """Remove from the store's files what deleting has left in them."""
    if (later := _to_scrub.get()) is None:
        await store._scrub()
    else:
        later.add(unscoped(store))


@contextmanager
def scrubs_put_off(stores: set[Store]) -> Iterator[None]:
    """Inside this block, `scrub` only adds its store to the set, for the caller to scrub later."""
    before = _to_scrub.set(stores)
    try:
        yield
    finally:
        _to_scrub.reset(before)


def missing_methods(store: Store, names: Sequence[str]) -> list[str]:
    """Return those of the optional methods that the store's class has not written."""
    return [name for name in names if getattr(type(unscoped(store)), name) is getattr(Store, name)]


def require(store: Store, names: Sequence[str], purpose: str) -> None:
    """Raise `UsageError` unless the store has these optional methods."""
    if missing := missing_methods(store, names):
        raise _lacking(store, purpose, missing)


def _lacking(store: Store, purpose: str, methods: Sequence[str]) -> UsageError:
    return UsageError(
        f"{type(unscoped(store)).__name__} cannot {purpose}, since it has no {' or '.join(methods)}. "
        "Write what it lacks, as `stoic.storage.Store` describes, or use one of Stoic's own stores."
    )


@asynccontextmanager
async def _hold_family(store: Store, session: str) -> AsyncIterator[dict[str, int]]:
    """Hold the leases of a session and its descendants. Give their epochs, parents first."""
    async with AsyncExitStack() as leases:
        family, waiting = {}, [session]
        while waiting:
            member = waiting.pop()
            family[member] = await store.acquire(member)
            leases.push_async_callback(store.release, member, family[member])
            waiting += [stored_id(store, child) for child in await store.sessions(parent=member)]
        yield family


async def _erase_family(store: Store, family: dict[str, int]) -> None:
    # Children first, so that a crash leaves no orphan.
    for member, epoch in reversed(family.items()):
        await store.erase(member, epoch)
