"""The one scheduler: it finds what is due, and fires it.

A timer that must outlive the process is stored by its owner, as schedules and conversations are. The owner
gives `watch` a source that lists what is due, and firing a timer takes it off that list. So a timer that a
crash or an error cut short is simply listed again, and any number of processes may watch one source, as long
as firing twice does no harm. A timer that is given straight to `add` lives only in this process.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextvars import Context
from datetime import datetime
from typing import Any, NamedTuple

from stoic._util.wording import describe
from stoic.kernel.errors import UsageError

_RETRY_SECONDS = 3
_LONGEST_SLEEP_SECONDS = 10
_LATEST = 1e11
"""As seconds this is in the year 5138, and as milliseconds in 1973."""

_logger = logging.getLogger("stoic.scheduler")


def seconds_of(argument: str, when: object) -> float:
    """Give a time that a user wrote as seconds since 1970. Refuse one that would never come."""
    if isinstance(when, datetime):
        return when.timestamp()
    hint = ""
    if isinstance(when, int | float) and not isinstance(when, bool):
        if when < _LATEST:
            return when
        hint = " Is that in milliseconds?"
    raise UsageError(f"{argument} takes a datetime, or seconds since 1970, not {when!r:.80}.{hint}")


class Timer(NamedTuple):
    """A timer calls `fire` once the time `at`, in seconds since 1970, has come."""

    name: str
    """Only one timer of a name is set at a time. The name also stands in the message of a failure."""
    at: float
    fire: Callable[[], Awaitable[object]]


Source = Callable[[float], Awaitable[Iterable[Timer]]]
"""A source is given the present time, and lists its timers that are due."""


class Scheduler:
    """Fires each timer in a task of its own, so that a slow one holds up no other. Use it on one loop."""

    def __init__(self) -> None:
        self.failures: dict[str, str] = {}
        """This holds the error of each repeated task whose last round failed."""
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def add(self, timer: Timer) -> None:
        """Set the timer, unless one of its name is set or is firing."""
        if timer.name not in self._tasks:
            self._start(timer.name, self._fire(timer))

    def cancel(self, name: str) -> None:
        """Cancel the timer of that name, if there is one."""
        if task := self._tasks.get(name):
            task.cancel()

    def watch(self, name: str, source: Source, *, every: float, delay: float = 0) -> None:
        """Ask the source what is due every so many seconds, and fire that."""

        async def add_due() -> None:
            for timer in await source(time.time()):
                self.add(timer)

        self.repeat(name, add_due, every=every, delay=delay)

    def repeat(
        self, name: str, work: Callable[[], Awaitable[None]], *, every: float, delay: float = 0
    ) -> None:
        """Do the work after `delay` seconds, and then again and again. `name` says what it looks for."""
        self._start(name, self._repeat(name, work, every, delay))

    async def aclose(self) -> None:
        """Cancel everything, and wait until it has stopped."""
        tasks = list(self._tasks.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _start(self, name: str, work: Coroutine[Any, Any, None]) -> None:
        # In an empty context, so that it does not join the trace of whoever set it.
        self._tasks[name] = task = asyncio.create_task(work, context=Context())
        task.add_done_callback(lambda _: self._tasks.pop(name))

    async def _fire(self, timer: Timer) -> None:
        # In steps, since the loop's clock stands still while the machine sleeps.
        while (left := timer.at - time.time()) > 0:
            await asyncio.sleep(min(left, _LONGEST_SLEEP_SECONDS))
        try:
            await timer.fire()
        except Exception as error:
            _logger.warning("The timer for %s failed: %s", timer.name, describe(error))
            await asyncio.sleep(_RETRY_SECONDS)  # Its name stays taken, so its source cannot repeat it yet.

    async def _repeat(
        self, name: str, work: Callable[[], Awaitable[None]], every: float, delay: float
    ) -> None:
        await asyncio.sleep(delay)
        while True:
            started = time.monotonic()
            try:
                await work()
                self.failures.pop(name, None)
            except Exception as error:
                if self.failures.get(name) != (failure := describe(error)):
                    _logger.error("Cannot look for %s: %s", name, failure)
                self.failures[name] = failure
            # A long list takes long to read, and must not take the time of the runs.
            await asyncio.sleep(every + min(5 * (time.monotonic() - started), _LONGEST_SLEEP_SECONDS))
