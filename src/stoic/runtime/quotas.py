"""Budgets in dollars and rates of requests, for each tenant and each sender.

A service has its store's quotas enforced. A request that would start a run is checked at once, and each model
call is checked again, since one run may spend any amount. As in `budget.py`, a call first sets aside what the
dearest of its kind has cost. Here that is done in the store, so it holds across processes.
"""

import asyncio
import logging
import os
import random
import time
from collections.abc import AsyncIterator, Hashable, Iterator
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from math import ceil, inf
from typing import Annotated

from msgspec import Meta, Struct, structs

from stoic._util.aio import is_cancelling
from stoic.kernel.errors import StoicError, StoreError, UsageError
from stoic.storage import Store
from stoic.storage.balances import HOLD_SECONDS, Balances, Cap, Payer
from stoic.storage.queues import full_window
from stoic.storage.store import unscoped

_LONGEST_PAUSE_SECONDS = 1
_UNPRICED_SECONDS = 60
_MOST_KINDS = 1000

_is_in_a_call: ContextVar[bool] = ContextVar("is_in_a_call", default=False)
_enforced: dict[int, "Enforcer"] = {}
_logger = logging.getLogger("stoic")

Amount = Annotated[float, Meta(ge=0)]


class Allowance(Struct, frozen=True):
    """One tenant or sender may use this much. None leaves a figure to the default, and `inf` lifts it."""

    usd_per_day: Amount | None = None
    usd_per_month: Amount | None = None
    requests_per_minute: Annotated[float, Meta(ge=1)] | None = None

    def __or__(self, other: "Allowance | None") -> "Allowance":
        given = structs.asdict(other or self)
        return structs.replace(self, **{name: value for name, value in given.items() if value is not None})


class Quotas(Struct, frozen=True):
    """These are the allowances of every tenant and sender, with exceptions by name."""

    tenant: Allowance = Allowance()
    sender: Allowance = Allowance()
    tenants: dict[str, "Quotas"] = {}
    """Each overrides the other three fields, for one tenant."""
    senders: dict[str, Allowance] = {}
    """At the top, these are senders who have no tenant."""

    def of(self, tenant: str | None, sender: str | None) -> dict[Payer, Allowance]:
        """Give all who pay for this sender's runs, each with its allowance."""
        own = self if tenant is None else self.tenants.get(tenant, Quotas())
        found = {} if tenant is None else {Payer(tenant, None): self.tenant | own.tenant}
        if sender is not None:
            found[Payer(tenant, sender)] = self.sender | own.sender | own.senders.get(sender)
        return found


class OverQuota(StoicError):
    """A budget or a rate is used up until `ends_at`, in seconds since 1970."""

    def __init__(self, what: str, ends_at: float) -> None:
        when = datetime.fromtimestamp(ceil(ends_at), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        super().__init__(f"{what} is used up until {when}.")
        self.ends_at = ends_at

    @property
    def retry_after(self) -> int:
        """Give the whole seconds that are left."""
        return max(1, ceil(self.ends_at - time.time()))


class BudgetSpent(OverQuota):
    """A day's or a month's dollars have been spent."""

    def __init__(self, cap: Cap) -> None:
        super().__init__(f"The budget of {cap.payer}, ${cap.usd:g} a {cap.period},", cap.ends_at)


def is_budget_refusal(text: str) -> bool:
    """Say whether a run's error is the text of a `BudgetSpent`, which its sender may read."""
    return text.startswith("The budget of the ")


class Unpriced(UsageError):
    """A model did not say what it cost, so no budget can hold."""

    def __init__(self, model: str) -> None:
        super().__init__(
            f"{model} reported no cost, so a tenant's or sender's budget cannot hold. Give the model a price."
        )


class Enforcer:
    """Applies quotas to this process's runs on one store, from `start` to `stop`."""

    def __init__(self, store: Store) -> None:
        self.store, self.quotas = unscoped(store), Quotas()
        self.dearest: dict[Hashable, tuple[int, float]] = {}
        """No call of a kind has had a larger prompt than this, or has cost more."""
        self.unpriced: dict[str, float] = {}
        """These models last reported no cost at this time."""

    def start(self, quotas: Quotas) -> None:
        self.quotas = quotas
        if quotas != Quotas():
            _enforced[id(self.store)] = self

    def stop(self) -> None:
        if _enforced.get(id(self.store)) is self:
            del _enforced[id(self.store)]


async def check_budget(store: Store, tenant: str | None, sender: str | None) -> None:
    """Raise `BudgetSpent` if a run of this sender could not ask its model."""
    if (account := account_of(store, tenant, sender)) and (cap := await account.balances().catch_up()):
        raise BudgetSpent(cap)


async def count_request(store: Store, tenant: str | None, sender: str | None) -> None:
    """Count a request against the rates of its tenant and its sender, or raise `OverQuota`."""
    if not (enforcer := _enforced.get(id(unscoped(store)))):
        return
    rates = {
        f"requests/{payer.key}": (payer, int(rate))
        for payer, allowance in enforcer.quotas.of(tenant, sender).items()
        if (rate := allowance.requests_per_minute or inf) < inf
    }
    windows = {bucket: (rate, 60.0) for bucket, (_, rate) in rates.items()}
    if windows and (full := await full_window(enforcer.store, windows, os.urandom(8).hex())):
        payer, rate = rates[full[0]]
        raise OverQuota(f"The rate of {payer}, {rate} requests a minute,", time.time() + full[1])


def account_of(store: Store, tenant: str | None, sender: str | None) -> "Account | None":
    """Give the account that pays for this sender's runs, if any budget applies to them."""
    if not (_enforced and (enforcer := _enforced.get(id(unscoped(store))))):
        return None
    account = Account(enforcer, enforcer.quotas.of(tenant, sender))
    return account if any(account.caps()) else None


class Bill(Struct):
    """A model call notes here what it has cost."""

    usd: float = 0
    unpriced: str = ""
    """This model did not say."""


class Account:
    """Pays for the model calls of one run, and of all that it causes."""

    def __init__(self, enforcer: Enforcer, allowances: dict[Payer, Allowance]) -> None:
        self._enforcer, self._allowances = enforcer, allowances
        self._has_caught_up = False

    def caps(self) -> Iterator[Cap]:
        """Yield the budgets as they stand today."""
        today = datetime.fromtimestamp(time.time(), UTC).date()
        for payer, allowance in self._allowances.items():
            if allowance.usd_per_day is not None and allowance.usd_per_day < inf:
                yield Cap(payer, "day", allowance.usd_per_day, today)
            if allowance.usd_per_month is not None and allowance.usd_per_month < inf:
                yield Cap(payer, "month", allowance.usd_per_month, today)

    def balances(self) -> Balances:
        return Balances(self._enforcer.store, list(self.caps()))

    @asynccontextmanager
    async def paying(
        self, model: str, kind: Hashable, prompt: int, *, is_approved: bool, is_runner: bool
    ) -> AsyncIterator[Bill]:
        """Wait until there is room for a model call, or raise `BudgetSpent`. Then charge the block's bill.

        A runner's turn sets nothing aside, since the calls that it causes would wait for it.
        """
        enforcer, id, bill = self._enforcer, os.urandom(8).hex(), Bill()
        if _is_in_a_call.get():  # An agent works inside a provider, which reports the cost as its own.
            yield bill
            return
        if time.monotonic() - enforcer.unpriced.get(model, -inf) < _UNPRICED_SECONDS:
            raise Unpriced(model)
        if not self._has_caught_up:
            self._has_caught_up = True
            await self.balances().catch_up()
        token, renewing = _is_in_a_call.set(not is_runner), None
        try:
            balances = await self._hold(id, None if is_runner else kind, prompt, is_approved)
            renewing = asyncio.create_task(_renew(balances, id))
            yield bill
            self._learn(kind, prompt, bill)
        finally:
            with suppress(ValueError):  # The collector closes an abandoned coroutine in any context.
                _is_in_a_call.reset(token)
            if renewing:
                renewing.cancel()
            if renewing or is_cancelling():  # A hold may have been written just as its wait was cancelled.
                await asyncio.shield(self.balances().settle(id, bill.usd))
        if bill.unpriced:
            enforcer.unpriced[model] = time.monotonic()
            raise Unpriced(bill.unpriced)

    async def _hold(self, id: str, kind: Hashable | None, prompt: int, is_approved: bool) -> Balances:
        pause = 0.02
        while True:
            size, usd = self._enforcer.dearest.get(kind, (1, inf)) if kind else (1, 0)
            balances = self.balances()
            held = await balances.hold(id, usd * max(1, prompt / size), is_approved=is_approved)
            if isinstance(held, Cap):
                raise BudgetSpent(held)
            if held:
                return balances
            await asyncio.sleep(pause * random.uniform(0.5, 1))
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    def _learn(self, kind: Hashable, prompt: int, bill: Bill) -> None:
        dearest = self._enforcer.dearest
        if not bill.unpriced and (kind in dearest or len(dearest) < _MOST_KINDS):
            size, usd = dearest.get(kind, (1, 0))
            dearest[kind] = max(size, prompt), max(usd, bill.usd)


async def _renew(balances: Balances, id: str) -> None:
    while True:
        await asyncio.sleep(HOLD_SECONDS / 3)
        try:
            await balances.renew(id)
        except StoreError as error:
            _logger.warning("A model call's part of a budget could not be kept: %s", error)
