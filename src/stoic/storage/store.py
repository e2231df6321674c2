"""What Stoic needs of a store: the log, the lease and the inbox."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AbstractContextManager, AsyncExitStack, asynccontextmanager, nullcontext, suppress
from datetime import timedelta
from typing import Self

from msgspec import Struct, field

from stoic._util.wording import unknown
from stoic.kernel.errors import SessionBusy, SessionNotFound, UsageError
from stoic.kernel.usage import Usage
from stoic.storage.tables import Feature, Tables


class SessionInfo(Struct, frozen=True, kw_only=True):
    """What a listing shows of a session."""

    id: str
    agent: str = ""
    status: str = "unfinished"
    """Its last run's status, or "unfinished". A store that knows the writer is alive says "running"."""
    title: str = ""
    created: float = 0
    updated: float = 0
    """When a run last started or ended, in seconds since 1970."""
    turns: int = 0
    usage: Usage = field(default_factory=Usage)
    parent: str | None = None
    sender: str | None = None
    project: str | None = None
    source: str | None = None
    """Where the command line found the agent."""


class Store(ABC):
    """Where sessions live. Subclass it to use your own database, and run `stoic.testing.check_store` on it.

    Events and letters are UTF-8 JSON, which a store keeps and never needs to read. Failures are raised
    as `StoreError`.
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
        """The session's events in order, without the first `after`."""

    @abstractmethod
    async def post(self, session: str, letter: bytes) -> None:
        """Durably add a letter to the inbox. Neither the lease nor the session is needed."""

    @abstractmethod
    async def inbox(self, session: str, after: int = 0) -> list[bytes]:
        """The session's letters in order, without the first `after`. Reading removes none."""

    @abstractmethod
    async def sessions(
        self, *, before: float | None = None, limit: int | None = None, **fields: str | None
    ) -> list[SessionInfo]:
        """The sessions last updated before `before` whose `fields` have these values, newest first."""

    @abstractmethod
    async def erase(self, session: str, epoch: int) -> None:
        """Remove the events, inbox and listing, or raise `LeaseLost` unless `epoch` holds the lease."""

    async def receive(self, session: str, after: int) -> list[bytes]:
        """Like `inbox`, but wait until there is a letter. Override it if you can do better than to poll."""
        while not (letters := await self.inbox(session, after)):
            await asyncio.sleep(0.2)
        return letters

    @property
    def _has_tables(self) -> bool:
        return type(self)._tables is not Store._tables

    def _watch(self, session: str) -> AbstractContextManager[asyncio.Event]:
        """An event that is set when the session's log grows. It may miss some, so readers poll as well."""
        return nullcontext(asyncio.Event())

    async def _scrub(self) -> None:  # noqa: B027
        """Remove from the store's files what deleting has left in them."""

    def _tables(self, feature: Feature) -> Tables:
        """The tables of one of Stoic's features. This is private, so only Stoic's own stores have them."""
        raise UsageError(
            f"{type(self).__name__} cannot hold {feature.name}. That needs one of Stoic's own stores."
        )

    async def aclose(self) -> None:  # noqa: B027
        """Let go of connections and files."""

    async def info(self, session: str) -> SessionInfo:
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
            if unfinished or old.status not in ("unfinished", "running", "suspended", "error"):
                with suppress(SessionBusy):
                    async with _hold_family(self, old.id) as family:
                        # It may have been used since it was listed.
                        if await self.sessions(id=old.id, before=cutoff):
                            await _erase_family(self, family)
                            deleted.append(old.id)
        return deleted

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


def check_listing(fields: Iterable[str], limit: int | None) -> None:
    for name in set(fields).difference(SessionInfo.__struct_fields__):
        raise UsageError(unknown("session field", name, SessionInfo.__struct_fields__))
    if limit is not None and limit < 0:
        raise UsageError(f"The limit of a listing must be zero or more, not {limit}.")


@asynccontextmanager
async def _hold_family(store: Store, session: str) -> AsyncIterator[dict[str, int]]:
    """Hold the leases of a session and its descendants. Gives their epochs, parents first."""
    async with AsyncExitStack() as leases:
        family, waiting = {}, [session]
        while waiting:
            member = waiting.pop()
            family[member] = await store.acquire(member)
            leases.push_async_callback(store.release, member, family[member])
            waiting += [child.id for child in await store.sessions(parent=member)]
        yield family


async def _erase_family(store: Store, family: dict[str, int]) -> None:
    # Children first, so that a crash leaves no orphan.
    for member, epoch in reversed(family.items()):
        await store.erase(member, epoch)
