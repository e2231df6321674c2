"""What a run may still spend, shared with every run that it causes.

A run that starts inside another, as from a tool, a hook or a guardrail, finds that one's budget in a context
variable, and its own budget goes below it. A model call must have room in each budget above it, and counts in
each. Those runs may be on other threads and event loops, so one lock guards all of this.

A call's cost is known only afterwards. So that twenty at once do not all pass the limit, each sets aside what
the dearest call of its kind has cost, and waits while the rest of the budget is set aside. The first of a
kind sets aside everything.
"""

import asyncio
import threading
from collections import deque
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import pairwise
from math import inf
from typing import NamedTuple, Protocol

from msgspec import Struct
from msgspec.structs import replace

from stoic._util.aio import is_blocked
from stoic.kernel import events as ev
from stoic.kernel.decide import exceeded
from stoic.kernel.errors import StoicError, UsageError
from stoic.kernel.limits import Limits
from stoic.kernel.usage import Usage
from stoic.runtime.quotas import Account, account_of
from stoic.storage import Store

_lock = threading.RLock()
_NO_LIMITS = Limits()

cause: ContextVar["tuple[Budget, str] | None"] = ContextVar("cause", default=None)
"""This holds the budget of the run whose code is running, and the id of its call, if it is in one."""


class OverBudget(StoicError):
    """A model was not called, since the run's budget or one above it is spent."""

    def __init__(self, status: ev.Status, reason: str = "") -> None:
        """A `reason` is given for a budget that is not a run's own."""
        super().__init__(reason or "The run's budget is spent.")
        self.status, self.reason = status, reason


class Log(Protocol):
    """This is a run's log, as the runs below it use it from any event loop."""

    def log_soon(self) -> None:
        """Start to log the budget's `unlogged` charges."""

    async def logged(self) -> None:
        """Wait until they are durable."""

    def is_approved(self, call_id: str) -> bool:
        """Say whether a person has let this call of the run go on."""


class _Dearest(NamedTuple):
    """No call of some kind has had a larger prompt, used more tokens or cost more than this."""

    prompt: int = 1
    tokens: int = 0
    usd: float = 0


class Claim(Struct, eq=False):
    """A model call makes this on the budgets above its run, from its start until it has been counted."""

    kind: Hashable
    """Calls of one kind are expected to cost about the same for the same size of prompt."""
    prompt: int
    loop: asyncio.AbstractEventLoop


class Budget:
    """Counts what one run and those below it have spent, ahead of its log, and admits their model calls."""

    def __init__(self, limits: Limits = _NO_LIMITS) -> None:
        above, call_id = cause.get() or (None, "")
        self.above: Budget | None = above
        self.call_id: str = call_id
        self.limits = limits
        self.account: Account | None = above.account if above else None
        """It holds the budgets of the tenant and the sender for whom the topmost run works."""
        self.usage = Usage()
        self.refused: ev.Status | None = None
        """It is set once a call has been refused here, or in a run below."""
        self.unlogged: deque[ev.Charged] = deque()
        """Runs below have spent this, and the run's log does not have it yet."""
        self.log: Log | None = None
        """It is set while the run goes on in this process."""
        self._is_overdrawn = False
        self._unreported = 0
        self._unpriced = ""
        self._dearest: dict[Hashable, _Dearest] = {}
        self._claims: dict[Claim, tuple[float, float]] = {}
        self._waiting: list[asyncio.Future[None]] = []

    def charge_to(self, store: Store, tenant: str | None, sender: str | None) -> None:
        """Say whom the run is for. If a run above is for someone, that one pays all the same."""
        if tenant or sender:
            self.account = (self.above and self.above.account) or account_of(store, tenant, sender)

    @contextmanager
    def paying(self, call_id: str = "") -> Iterator[None]:
        """Have the runs that start inside this block, or in its tasks, count in this budget."""
        token = cause.set((self, call_id))
        try:
            yield
        finally:
            with suppress(ValueError):  # The collector closes an abandoned coroutine in any context.
                cause.reset(token)

    def lineage(self) -> Iterator["Budget"]:
        """Yield this budget, and then each one above it."""
        each: Budget | None = self
        while each:
            yield each
            each = each.above

    @property
    def needs_cost(self) -> bool:
        """It is true if this budget, or one above it, is in dollars."""
        return bool(self.account) or any(each.limits.usd for each in self.lineage())

    @property
    def is_limited_above(self) -> bool:
        """It is true if a run above has a limit on which this run's calls must make a claim."""
        return self.above is not None and bool(self._limited_above())

    @property
    def is_for_an_approved_call(self) -> bool:
        """It is true if this run works, however far down, for a call that a person has let go on."""
        return any(
            each.log and each.log.is_approved(below.call_id) for below, each in pairwise(self.lineage())
        )

    def spent(self, unlogged_usd: float = 0) -> ev.Status | None:
        """Say which limit is used up, here or above, if any is."""
        return self._over_a_limit(unlogged_usd) or ("cost_budget" if self._is_overdrawn else None)

    def note_overdrawn(self) -> None:
        """Let this run and those above know that the account has refused a call."""
        for each in self.lineage():
            if each.account:
                each._is_overdrawn, each.refused = True, each.refused or "cost_budget"

    def add(self, usage: Usage, unreported: int = 0) -> None:
        """Count spending in this budget alone."""
        with _lock:
            self.usage += usage
            self._unreported += unreported

    def pass_up(self, charge: ev.Charged) -> None:
        """Count a call of this run in each budget above, and have their runs log it."""
        for below, each in pairwise(self.lineage()):
            each.add(charge.usage, charge.unreported)
            each.unlogged.append(replace(charge, call_id=below.call_id))
            if log := each.log:
                log.log_soon()

    async def logged_above(self) -> None:
        """Wait until what was passed up is durable in each run above that still goes on."""
        for _, each in pairwise(self.lineage()):
            if log := each.log:
                await log.logged()

    def note_unpriced(self, model: str) -> None:
        """Refuse all further calls under a limit in dollars, since one has cost an unknown amount."""
        for each in self.lineage():
            if each.limits.usd or each.account:
                each._unpriced = model

    def check_priced(self) -> None:
        """Raise `UsageError` if a limit in dollars, here or above, can no longer hold."""
        for each in self.lineage():
            if each._unpriced:
                raise UsageError(
                    f"{each._unpriced} reported no cost, so a dollar limit cannot hold. "
                    "Give the model a price=, or limit tokens."
                )

    async def admit(self, claim: Claim | None) -> None:
        """Wait until there is room for a call, or raise `OverBudget`. Pass the claim to `settle` later.

        A refusal also waits for the calls under way, so that they are counted before their run ends.
        """
        while True:
            with _lock:
                self.check_priced()
                full = next((each for each in self._limited_above() if claim and each._is_claimed()), None)
                if not (claim and full):
                    return self._grant(claim)
                full._waiting.append(news := claim.loop.create_future())
            await news

    def settle(self, claim: Claim, paid: ev.Charged | None) -> None:
        """Give back what a call set aside, learn from what it cost, and wake those who wait for room."""
        with _lock:
            for each in self._limited_above():
                each._claims.pop(claim, None)
                if paid:
                    seen = claim.prompt, paid.usage.total_tokens + paid.unreported, paid.usage.usd or 0
                    known = each._dearest.get(claim.kind, _Dearest())
                    each._dearest[claim.kind] = _Dearest._make(map(max, known, seen))
                waiting, each._waiting = each._waiting, []
                for news in waiting:
                    with suppress(RuntimeError):  # Its loop has closed.
                        news.get_loop().call_soon_threadsafe(_wake, news)

    def _over_a_limit(self, unlogged_usd: float = 0) -> ev.Status | None:
        for each in self.lineage():
            if status := each._exceeded(0, unlogged_usd):
                return status
        return None

    def _limited_above(self) -> list["Budget"]:
        above = self.above.lineage() if self.above else ()
        return [each for each in above if each.limits.usd or each.limits.tokens]

    def _exceeded(self, more_tokens: float, more_usd: float) -> ev.Status | None:
        tokens = self.usage.total_tokens + self._unreported
        return exceeded(self.limits, tokens + more_tokens, (self.usage.usd or 0) + more_usd)

    def _is_claimed(self) -> bool:
        # A call on a loop that is blocked may itself be waiting for the one who asks.
        held = [amounts for claim, amounts in self._claims.items() if not is_blocked(claim.loop)]
        return bool(held and self._exceeded(*map(sum, zip(*held, strict=True))))

    def _grant(self, claim: Claim | None) -> None:
        if status := self._over_a_limit():
            for each in self.lineage():
                each.refused = each.refused or each.spent()
            raise OverBudget(status)
        if claim:
            for each in self._limited_above():
                each._claims[claim] = each._expected(claim)

    def _expected(self, claim: Claim) -> tuple[float, float]:
        if not (known := self._dearest.get(claim.kind)):
            return inf, inf
        scale = max(1, claim.prompt / known.prompt)
        return known.tokens * scale, known.usd * scale


def _wake(news: asyncio.Future[None]) -> None:
    if not news.done():
        news.set_result(None)
