"""Says whether a service can do its work, for load balancers and monitors."""

import asyncio
import math
import os
import shutil
import time
from contextlib import suppress
from typing import Literal

from stoic.kernel.errors import StoreError
from stoic.service.dispatch import logger
from stoic.service.supervisor import Supervisor
from stoic.storage import SQLiteStore

HealthStatus = Literal["ok", "degraded", "failing", "draining"]

_READ_SECONDS = 3
_WRITE_SECONDS = 2
_PROBE_EVERY_SECONDS = 1
_REMEMBERED_SECONDS = 10
_LEAST_FREE_BYTES = 2**20


class Health:
    """Checks a supervisor when it is asked. Anyone may ask, so the reasons go to the log, and not to them."""

    def __init__(self, supervisor: Supervisor) -> None:
        self._supervisor, self._store = supervisor, supervisor.store
        self._probe: asyncio.Task[str] | None = None
        self._probed_at = 0.0
        self._logged = ""

    async def status(self) -> HealthStatus:
        """Give `failing` if the store cannot be read, and `degraded` if it can but work is held up."""
        if self._supervisor.worker.is_draining:
            return "draining"
        try:
            async with asyncio.timeout(_READ_SECONDS):
                await self._store.sessions(limit=1)
                trouble = await self._trouble_with_runs()
        except (StoreError, TimeoutError):
            return "failing"
        trouble = await self._trouble_with_writes() or trouble
        if trouble and trouble != self._logged:
            logger.warning("Health is degraded. %s", trouble)
        self._logged = trouble
        return "degraded" if trouble else "ok"

    async def _trouble_with_runs(self) -> str:
        supervisor, fleet = self._supervisor, self._supervisor.fleet
        for name in supervisor.scheduler.failures:
            return f"The server cannot look for {name}."
        with suppress(StoreError):  # A store that cannot be written may lack its indexes. The probe says so.
            resting = await self._store.due("error", fleet.wakeable, math.inf, 100)
            if supervisor.worker.is_retrying or any(map(fleet.owns, resting)):
                return "Runs wait for a model that has failed."
        return ""

    async def _trouble_with_writes(self) -> str:
        now = time.monotonic()
        # A nearly full disk still takes the probe's small write.
        if now - self._supervisor.worker.store_failed_at < _REMEMBERED_SECONDS:
            return "The store has just failed a request or a run."
        if not self._probe or (self._probe.done() and now - self._probed_at >= _PROBE_EVERY_SECONDS):
            self._probe, self._probed_at = asyncio.create_task(self._try_to_write()), now
        await asyncio.wait([probe := self._probe], timeout=max(0, self._probed_at + _WRITE_SECONDS - now))
        return (
            probe.result() if probe.done() else f"A write to the store takes over {_WRITE_SECONDS} seconds."
        )

    async def _try_to_write(self) -> str:
        store = self._store
        try:
            version, _ = await store.read_record("health")
            await store.write_record("health", version, os.urandom(8192))
            # SQLite writes over its own log for a while after the disk has filled.
            if isinstance(store, SQLiteStore) and store.path:
                disk = await asyncio.to_thread(shutil.disk_usage, store.path.parent)
                if disk.free < _LEAST_FREE_BYTES:
                    return f"The disk of {store} is full."
        except (StoreError, OSError) as error:
            return str(error)
        return ""
