"""Carries signals from the rest of a program to its runs."""

import asyncio
import os
import threading
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import TypeVar
from weakref import WeakSet

from msgspec.structs import replace

from stoic._util.aio import connection_loop
from stoic.kernel.errors import UsageError
from stoic.kernel.inbox import Signal, checked_signal, is_for
from stoic.runtime.scheduler import Scheduler, Timer, seconds_of

T = TypeVar("T")

_MOST_HELD = 10_000


class SignalGateway:
    """A gateway lets a program send signals to its runs without knowing them.

    Any thread may call its methods.

        gateway = SignalGateway()
        agent = Agent(model, signals=gateway)
        gateway.ingest(Signal("deploy", "Version 12 is out."))

    A signal goes to every run that is under way, or else to the next. One that names a session goes to that
    session alone, through its inbox if it is not running. One that names a tenant stays within that tenant.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._subscriptions: set[_Subscription] = set()
        self._held: deque[Signal] = deque(maxlen=_MOST_HELD)
        self._timers: set[str] = set()
        self._couriers: WeakSet[Callable[[Signal], None]] = WeakSet()
        self._is_closed = False

    def subscribe(self, *, session: str | None = None, tenant: str | None = None) -> AsyncIterator[Signal]:
        """Give the signals from now on. With `session`, leave out those for other sessions."""
        subscription = _Subscription(self, session, tenant)
        with self._lock:
            self._subscriptions.add(subscription)
            for signal in [each for each in self._held if subscription.wants(each)]:
                self._held.remove(signal)
                subscription.put(signal)
            if self._is_closed:
                subscription.put(None)
        return subscription

    def ingest(self, signal: Signal) -> None:
        """Send the signal now. Raises `UsageError` once the gateway is closed."""
        signal = checked_signal(signal)
        with self._lock:
            if self._is_closed:
                raise UsageError("This gateway is closed.")
            if signal.session and signal.key is None:
                # It may reach its session both from here and from the inbox, and must count once.
                signal = replace(signal, key=os.urandom(8).hex())
            takers = [each for each in self._subscriptions if each.wants(signal)]
            for subscription in takers:
                subscription.put(signal)
            if not takers:
                self._held.append(signal)
        if signal.session and not any(each.session for each in takers):
            with self._lock:
                couriers = list(self._couriers)
            for courier in couriers:
                courier(signal)

    def schedule(
        self,
        prompt: str,
        *,
        at: datetime | float,
        session: str | None = None,
        priority: int = 0,
        tenant: str | None = None,
    ) -> None:
        """Send the prompt as a signal of the kind "scheduled" at that time, if this process still lives."""
        due = seconds_of("at=", at)
        signal = checked_signal(Signal("scheduled", prompt, priority, session=session, tenant=tenant))
        name = f"the signal {os.urandom(8).hex()}"

        async def fire() -> None:
            self._timers.discard(name)
            with suppress(UsageError):  # It closed just now.
                self.ingest(signal)

        if due <= time.time() or self._is_closed:
            self.ingest(signal)
        else:
            self._timers.add(name)
            _tell_scheduler(Scheduler.add, Timer(name, due, fire))

    def close(self) -> None:
        """End the subscriptions and cancel what is scheduled. Runs go on."""
        with self._lock:
            self._is_closed = True
            for subscription in self._subscriptions:
                subscription.put(None)
        for name in self._timers.copy():
            _tell_scheduler(Scheduler.cancel, name)


def _tell_scheduler(method: Callable[[Scheduler, T], None], argument: T) -> None:
    """All gateways share one scheduler, on the background loop that no tool can block."""
    loop = connection_loop().loop
    loop.call_soon_threadsafe(lambda: method(_scheduler_on(loop), argument))


@cache
def _scheduler_on(loop: asyncio.AbstractEventLoop) -> Scheduler:
    """A forked process has a new loop, and so none of its parent's timers."""
    return Scheduler()


def add_courier(gateway: SignalGateway, courier: Callable[[Signal], None]) -> None:
    """Pass the courier each signal for a session that is not running. It is held only weakly."""
    with gateway._lock:
        gateway._couriers.add(courier)


class _Subscription(AsyncIterator[Signal]):
    def __init__(self, gateway: SignalGateway, session: str | None, tenant: str | None) -> None:
        self.session, self._tenant = session, tenant
        self._gateway = gateway
        self._unread: deque[Signal | None] = deque()
        self._news = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None

    def wants(self, signal: Signal) -> bool:
        if self.session is None:
            return self._tenant is None or is_for(signal, signal.session or "", self._tenant)
        return is_for(signal, self.session, self._tenant)

    def put(self, signal: Signal | None) -> None:
        self._unread.append(signal)
        if self._loop:
            with suppress(RuntimeError):  # Its loop has closed.
                self._loop.call_soon_threadsafe(self._news.set)

    async def __anext__(self) -> Signal:
        self._loop = asyncio.get_running_loop()
        while not self._unread:
            self._news.clear()
            await self._news.wait()
        if (signal := self._unread[0]) is None:
            raise StopAsyncIteration
        self._unread.popleft()
        return signal

    async def aclose(self) -> None:
        gateway = self._gateway
        with gateway._lock:
            gateway._subscriptions.discard(self)
            gateway._held += (
                each
                for each in self._unread
                if each and (each.session or not any(other.wants(each) for other in gateway._subscriptions))
            )
            self._unread = deque([None])
