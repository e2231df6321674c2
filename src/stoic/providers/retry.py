"""Decides whether a failed request is sent again, and when."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar

from stoic.providers.failures import Failure

T = TypeVar("T")

_PATIENCE = 120
"""The seconds for which a busy provider is waited for, in all."""


class _Default(int):
    """A number of retries that the user did not choose."""


DEFAULT_RETRIES = _Default(2)


class Backoff:
    """The retries of one provider. When it says that it is busy, all of its requests wait."""

    def __init__(self, retries: int) -> None:
        self._retries = retries
        self._busy_until = 0.0

    async def run(
        self,
        attempt: Callable[[], Awaitable[T]],
        on_wait: Callable[[Failure | None, float], None] = lambda failure, seconds: None,
        *,
        has_fallback: bool = False,
    ) -> T:
        """Give the result of `attempt`, or raise its last `Failure`.

        `on_wait` hears of each wait, with no failure if it is for another request's sake. A request that
        has another model to fall back on does not outwait a busy one.
        """
        clock = asyncio.get_running_loop().time
        is_patient = self._retries is DEFAULT_RETRIES and not has_fallback
        failures, busy_failures, waited, waited_until = 0, 0, 0.0, 0.0
        while True:
            while self._busy_until > max(waited_until, now := clock()) and waited < _PATIENCE:
                if has_fallback:
                    raise Failure("it has asked for a pause", "rate_limit")
                waited_until = self._busy_until
                on_wait(None, wait := _spread(waited_until - now))
                await asyncio.sleep(wait)
                waited += wait
            try:
                return await attempt()
            except Failure as failure:
                is_busy = failure.kind in ("rate_limit", "overloaded")
                if is_busy and is_patient:
                    busy_failures += 1
                    is_over, wait = waited >= _PATIENCE, _wait(failure, busy_failures, longest=30)
                    # A server that asks for no wait, again and again, still gets a growing one.
                    wait = max(wait, _backoff(busy_failures, 30)) if busy_failures > 2 else wait
                else:
                    failures += 1
                    is_over, wait = failures > self._retries, _wait(failure, failures, longest=8)
                if is_over or not failure.transient or (failure.wait or 0) > _PATIENCE:
                    raise
                if is_busy:
                    waited_until = clock() + (wait if failure.wait is None else failure.wait)
                    self._busy_until = max(self._busy_until, waited_until)
                on_wait(failure, wait)
            await asyncio.sleep(wait)
            waited += wait


def _wait(failure: Failure, failures: int, *, longest: float) -> float:
    return _backoff(failures, longest) if failure.wait is None else _spread(failure.wait)


def _backoff(failures: int, longest: float) -> float:
    return min(0.5 * 2.0 ** min(failures - 1, 10), longest) * random.uniform(0.75, 1)


def _spread(seconds: float) -> float:
    """Lengthen a wait a little, so that those who were given the same one do not all return at once."""
    return seconds * random.uniform(1, 1.2)
