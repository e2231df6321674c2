"""Lets a server's runs outlast a model's outage: a run whose error can pass rests in the log, and is woken.

Only runs that a server drives do so. A program that calls `agent.run` gets the error, and decides for itself.
"""

import random
import time
from contextlib import suppress
from dataclasses import dataclass

from stoic.kernel import events as ev
from stoic.kernel.errors import ProviderError, StoicError, StoreError
from stoic.kernel.runs import Run
from stoic.runtime.log import Writer, when_free
from stoic.runtime.run import Goal, Plugin, RunContext
from stoic.storage import Store

FIRST_WAIT_SECONDS = 5.0

_LONGEST_WAIT_SECONDS = 60
_CAN_PASS = ("rate_limit", "overloaded", "server_error", "connection")


@dataclass
class RetryLater(Plugin):
    """Gives a failed run a wake time, until it has had no reply for `seconds`."""

    seconds: float

    async def prepare(self, run: RunContext, goal: Goal | None) -> None:
        run.config.wake_after_error = self._wake_time

    def _wake_time(self, run: Run, error: StoicError) -> int:
        if not (isinstance(error, ProviderError) and error.kind in _CAN_PASS):
            return 0
        now = time.time()
        left = self.seconds - (now - run.failing_since / 1000 if run.retries else 0)
        if left <= 0:
            return 0
        wait = min(FIRST_WAIT_SECONDS * 2.0 ** min(run.retries, 20), _LONGEST_WAIT_SECONDS)
        # Runs that failed together must not all come back together.
        wait = (error.retry_after or 0) + wait * random.uniform(0.5, 1)
        return int((now + min(wait, left)) * 1000) + 1


async def give_up(store: Store, session: str) -> bool:
    """Take the wake time from a failed run, so that it stays failed. Say whether that was in time."""

    async def attempt() -> bool:
        async with Writer.open(store, await store.info(session)) as writer:
            run = writer.state.run
            if run.status == "error" and run.wake_at:
                failed = ev.RunEnded("error", run.error)
                writer.record(ev.Woken())
                writer.record(failed)
                await writer.flush()
            return run.status == "error"

    with suppress(StoreError):
        return await when_free(store, session, attempt, seconds=2)  # Its worker may not have let go yet.
    return False
