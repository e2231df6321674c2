"""Decides whether a service takes one more run: the queue needs room, and its payers a budget and a rate."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from stoic.config.schema import Capacity
from stoic.runtime import metrics
from stoic.runtime.quotas import BudgetSpent, OverQuota, check_budget, count_request
from stoic.service.dispatch import QueueFull
from stoic.storage import Store
from stoic.storage.overview import Overview

_MOST_OVERFLOW = 2
"""With those who are let into a full queue, there are at most this many times as many runs as it is for."""


class Admission:
    """Admits the runs of every tenant of a store."""

    def __init__(self, store: Store) -> None:
        self._store, self._overview = store, Overview(store)
        self._entering: Counter[str | None] = Counter()
        """These runs are being admitted or logged, so the store does not count them yet."""

    @asynccontextmanager
    async def entry(self, capacity: Capacity, tenant: str | None, sender: str | None) -> AsyncIterator[None]:
        """Keep a place for a run that the block will log, or raise `QueueFull` or `OverQuota`."""
        ahead = self._entering.copy()
        self._entering[tenant] += 1
        try:
            await self._check_room(capacity, tenant, ahead)
            await self.check_quotas(tenant, sender)
            yield
        finally:
            self._entering -= Counter([tenant])

    async def check_quotas(self, tenant: str | None, sender: str | None, *, is_a_goal: bool = True) -> None:
        """Count a request for work, or raise `OverQuota`. A signal, which may be news, needs no budget."""
        try:
            if is_a_goal:
                await check_budget(self._store, tenant, sender)
            await count_request(self._store, tenant, sender)
        except OverQuota as over:
            metrics.record("refusals", reason="budget" if isinstance(over, BudgetSpent) else "rate")
            raise

    async def measure(self) -> None:
        """Set the metrics of the queue, if anyone collects them."""
        if metrics.is_on():
            running = len(await self._store.sessions(status="running", parent=None))
            metrics.record("running", running)
            metrics.record("queued", max(0, await self._overview.unfinished_count() - running))

    async def _check_room(self, capacity: Capacity, tenant: str | None, ahead: Counter[str | None]) -> None:
        """A full queue still takes a tenant who has less than an equal share of it."""
        room = capacity.concurrency + capacity.queue
        if (taken := await self._overview.unfinished_count() + ahead.total()) < room:
            return
        if taken < _MOST_OVERFLOW * room:
            counts = await self._overview.unfinished_by_tenant() + ahead
            if counts[tenant] < room / len({tenant, *counts}):
                return
        metrics.record("refusals", reason="queue")
        raise QueueFull(
            f"{capacity.concurrency} runs are under way and {capacity.queue} wait. Try again later."
        )
