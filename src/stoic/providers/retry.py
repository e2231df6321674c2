"""Decides whether a failed request is sent again, and when."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar

from stoic.kernel.errors import ProviderError
from stoic.providers.failures import Failure

T = TypeVar("T")

BUSY = ("rate_limit", "overloaded")

_PATIENCE = 120
"""A busy provider is waited for this many seconds in all. No single wait is longer."""
_SHORT_WAIT = 8
_LONG_WAIT = 30


class GaveWay(ProviderError):
    """A busy model was not waited for, because there was another to fall back on."""


class _Default(int):
    """The user did not choose this number of retries."""


DEFAULT_RETRIES = _Default(2)


class Backoff:
    """A backoff paces the retries of one provider. When it says that it is busy, all of its requests wait."""

    def __init__(self, retries: int) -> None:
        self._retries = retries
        self.is_patient = isinstance(retries, _Default)
        """If true, it outwaits a busy provider, which it does unless the user chose the retries."""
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
        is_patient = self.is_patient and not has_fallback
        longest = _SHORT_WAIT if self.is_patient and has_fallback else _PATIENCE
        failures, busy_failures, waited = 0, 0, 0.0
        sat_out = 0.0  # The end of the last pause that this request has taken part in.
        while True:
            if self._busy_until > max(sat_out, now := clock()) and waited < _PATIENCE:
                if self._busy_until - now > longest:
                    raise Failure("it has asked for a pause", "rate_limit")
                sat_out = self._busy_until
                on_wait(None, wait := _spread(sat_out - now))
            else:
                try:
                    return await attempt()
                except Failure as failure:
                    is_busy = failure.kind in BUSY
                    if is_busy and is_patient:
                        busy_failures += 1
                        is_over, wait = waited >= _PATIENCE, _patient_wait(failure.wait, busy_failures)
                    else:
                        failures += 1
                        is_over, wait = failures > self._retries, _counted_wait(failure.wait, failures)
                    if is_over or not failure.transient or (failure.wait or 0) > longest:
                        raise
                    if is_busy:
                        sat_out = clock() + (wait if failure.wait is None else failure.wait)
                        self._busy_until = max(self._busy_until, sat_out)
                    on_wait(failure, wait)
            await asyncio.sleep(wait)
            waited += wait


def _counted_wait(asked: float | None, failures: int) -> float:
    return _growing(failures, _SHORT_WAIT) if asked is None else _spread(asked)


def _patient_wait(asked: float | None, failures: int) -> float:
    """A server that keeps asking for a very short wait gets a growing one after all."""
    if asked is not None and failures <= 2:
        return _spread(asked)
    return max(_spread(asked or 0), _growing(failures, _LONG_WAIT))


def _growing(failures: int, longest: float) -> float:
    return min(0.5 * 2.0 ** min(failures - 1, 10), longest) * random.uniform(0.75, 1)


def _spread(seconds: float) -> float:
    """Lengthen a wait a little, so that those who were given the same one do not all return at once."""
    return seconds * random.uniform(1, 1.2)
