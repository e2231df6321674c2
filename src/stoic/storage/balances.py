"""What each tenant and sender has spent of its budget, and what its model calls under way have set aside.

`spending` has every call too, but a month of it is too much to sum before each call, and it loses a sender
who is forgotten. So a balance is a running total, which `catch_up` raises to that sum. It names its payer
only by a hash, and nothing lowers it.
"""

import time
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from hashlib import blake2b
from typing import Literal, NamedTuple

from msgspec import json

from stoic.storage.scoped import ScopedStore
from stoic.storage.store import Store, tables_of, unscoped
from stoic.storage.tables import Feature, Sql

HOLD_SECONDS = 30
"""A hold that is not renewed for this long is dropped, since its process has died."""
CALLS_PAST_A_BUDGET = 50
"""In each period, approved tool calls may make this many model calls after the budget is spent."""

BALANCES = Feature(
    "budgets",
    [
        """CREATE TABLE balances (
            payer TEXT NOT NULL, period TEXT NOT NULL, usd {real} NOT NULL DEFAULT 0,
            calls_past INTEGER NOT NULL DEFAULT 0, next_sum_at {real} NOT NULL DEFAULT 0,
            PRIMARY KEY (payer, period)
        );
        CREATE TABLE holds (
            payer TEXT NOT NULL, id TEXT NOT NULL, usd {real} NOT NULL, expires {real} NOT NULL,
            PRIMARY KEY (payer, id)
        )"""
    ],
)

_ROUNDING = 1 + 1e-9
_SLOW_SUM_SECONDS = 0.05
_OF_A_BALANCE = "WHERE payer = ? AND period = ?"


class Payer(NamedTuple):
    """A payer is a whole tenant if `sender` is None, and otherwise one sender."""

    tenant: str | None
    sender: str | None

    @property
    def key(self) -> str:
        return blake2b(json.encode(self), digest_size=16).hexdigest()

    def __str__(self) -> str:
        return f"the tenant {self.tenant!r}" if self.sender is None else f"the sender {self.sender!r}"


class Cap(NamedTuple):
    """A payer may spend this many dollars in the day or the month, in UTC, that includes `today`."""

    payer: Payer
    period: Literal["day", "month"]
    usd: float
    today: date

    @property
    def first_day(self) -> date:
        return self.today if self.period == "day" else self.today.replace(day=1)

    @property
    def ends_at(self) -> float:
        later = self.first_day + timedelta(days=1 if self.period == "day" else 31)
        day = later if self.period == "day" else later.replace(day=1)
        return datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()

    @property
    def row(self) -> tuple[str, str]:
        return self.payer.key, f"{self.period} {self.first_day}"


class _Balance(NamedTuple):
    usd: float = 0
    calls_past: int = 0
    next_sum_at: float = 0


class Balances:
    """These are the balances under some caps of one tenant. Every process on the store shares them."""

    def __init__(self, store: Store, caps: Sequence[Cap]) -> None:
        self._store, self._caps = unscoped(store), caps
        self._tables = tables_of(self._store, BALANCES)
        self._payers = sorted({cap.payer.key for cap in caps})
        tenant, _ = payer = caps[0].payer
        self._lock = (Payer(tenant, None) if tenant else payer).key

    async def catch_up(self) -> Cap | None:
        """Add what was spent where no budget was set, as by the command line. Give a cap that is reached."""
        balances = await self._tables.read(self._read)
        for cap, balance in balances.items():
            if (began := time.time()) >= balance.next_sum_at:
                rows = await ScopedStore(self._store, cap.payer.tenant).usage(
                    (), since=cap.first_day, sender=cap.payer.sender
                )
                logged, took = sum(row.usage.usd or 0 for row in rows), time.time() - began
                if logged > balance.usd * _ROUNDING or took > _SLOW_SUM_SECONDS:
                    # So that a busy payer's sums take a small part of the store's time.
                    pause = 20 * took if took > _SLOW_SUM_SECONDS else 0
                    balances[cap] = await self._raise_to(cap, logged, time.time() + pause)
        return _last_to_end(_reached(balances))

    async def hold(self, id: str, usd: float, *, is_approved: bool) -> Cap | bool:
        """Set dollars aside for a call. Give the cap that refuses it, or False if it has to wait."""

        def attempt(db: Sql) -> Cap | bool:
            now, balances = time.time(), self._read(db)
            reached = _reached(balances)
            if refusing := [
                cap for cap in reached if not is_approved or balances[cap].calls_past >= CALLS_PAST_A_BUDGET
            ]:
                return _last_to_end(refusing) or False
            for cap, balance in balances.items():
                if cap not in reached and (balance.usd + _held(db, cap, now)) * _ROUNDING >= cap.usd:
                    return False
            for cap in reached:
                db.execute(f"UPDATE balances SET calls_past = calls_past + 1 {_OF_A_BALANCE}", cap.row)
            amount = min(usd, max(cap.usd for cap in self._caps))
            for payer in self._payers:
                db.execute("DELETE FROM holds WHERE payer = ? AND (expires < ? OR id = ?)", (payer, now, id))
                db.execute("INSERT INTO holds VALUES (?, ?, ?, ?)", (payer, id, amount, now + HOLD_SECONDS))
            return True

        return await self._tables.write(attempt, lock=self._lock)

    async def renew(self, id: str) -> None:
        """Keep a hold from expiring."""
        rows = [(time.time() + HOLD_SECONDS, payer, id) for payer in self._payers]
        query = "UPDATE holds SET expires = ? WHERE payer = ? AND id = ?"
        await self._tables.write(lambda db: db.executemany(query, rows) and None, lock=self._lock)

    async def settle(self, id: str, usd: float) -> None:
        """Replace a hold with what its call has cost."""

        def change(db: Sql) -> None:
            db.executemany("DELETE FROM holds WHERE payer = ? AND id = ?", [(p, id) for p in self._payers])
            for cap in self._caps if usd else ():
                _open(db, cap)
                db.execute(f"UPDATE balances SET usd = usd + ? {_OF_A_BALANCE}", (usd, *cap.row))

        await self._tables.write(change, lock=self._lock)

    def _read(self, db: Sql) -> dict[Cap, _Balance]:
        query = f"SELECT usd, calls_past, next_sum_at FROM balances {_OF_A_BALANCE}"
        return {cap: _Balance(*db.execute(query, cap.row).fetchone() or ()) for cap in self._caps}

    async def _raise_to(self, cap: Cap, logged: float, next_sum_at: float) -> _Balance:
        def change(db: Sql) -> _Balance:
            _open(db, cap)
            # A call may be logged a moment before it is settled, and must not count twice.
            usd = max(self._read(db)[cap].usd, logged - _held(db, cap, time.time()))
            query = f"UPDATE balances SET usd = ?, next_sum_at = ? {_OF_A_BALANCE}"
            db.execute(query, (usd, next_sum_at, *cap.row))
            return _Balance(usd)

        return await self._tables.write(change, lock=self._lock)


def _open(db: Sql, cap: Cap) -> None:
    """Make the balance of a new period, in place of those before it."""
    payer, period = cap.row
    query = "INSERT INTO balances (payer, period) VALUES (?, ?) ON CONFLICT DO NOTHING"
    if db.execute(query, cap.row).rowcount:
        query = "DELETE FROM balances WHERE payer = ? AND substr(period, 1, 3) = ? AND period < ?"
        db.execute(query, (payer, period[:3], period))


def _held(db: Sql, cap: Cap, now: float) -> float:
    query = "SELECT sum(usd) FROM holds WHERE payer = ? AND expires >= ?"
    return db.execute(query, (cap.payer.key, now)).fetchone()[0] or 0.0


def _reached(balances: dict[Cap, _Balance]) -> list[Cap]:
    return [cap for cap, balance in balances.items() if balance.usd * _ROUNDING >= cap.usd]


def _last_to_end(caps: Sequence[Cap]) -> Cap | None:
    return max(caps, key=lambda cap: cap.ends_at, default=None)
