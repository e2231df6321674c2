"""Jobs as Temporal workflows."""

import asyncio
from datetime import timedelta
from hashlib import sha256
from typing import Any

from temporalio import activity, worker
from temporalio.client import Client
from temporalio.common import WorkflowIDConflictPolicy

from stoic.cluster.connecting import connect
from stoic.cluster.workflow import ACTIVITY, HEARTBEAT, JobWorkflow
from stoic.service.config import Config
from stoic.service.dispatch import Job, logged_if_it_fails
from stoic.service.worker import Worker

_TIMEOUT = timedelta(seconds=4)


class TemporalDispatch:
    def __init__(self, config: Config, local: Worker, *, is_worker: bool) -> None:
        assert config.temporal
        self._config, self._queue, self._local, self._is_worker = (
            config,
            config.temporal.task_queue,
            local,
            is_worker,
        )
        self._client: Client
        self._worker: worker.Worker | None = None
        self.polling: asyncio.Task[None] | None = None

    async def start(self) -> None:
        self._client = await connect(self._config)
        if self._is_worker:
            self._worker = worker.Worker(
                self._client,
                task_queue=self._queue,
                workflows=[JobWorkflow],
                activities=[self._perform],
                max_concurrent_activities=self._config.capacity.concurrency,
                # A wake-up for a workflow that a dead worker has cached would wait ten seconds.
                max_cached_workflows=0,
                max_heartbeat_throttle_interval=HEARTBEAT,
                graceful_shutdown_timeout=timedelta(seconds=self._config.capacity.drain_seconds),
            )
            self.polling = asyncio.create_task(self._worker.run())

    async def submit(self, job: Job, *, is_reminder: bool = False) -> None:
        await self._client.start_workflow(
            JobWorkflow.run,
            list(job),
            id="/".join(filter(None, [self._queue, *job])),
            task_queue=self._queue,
            task_timeout=_TIMEOUT,
            rpc_timeout=_TIMEOUT,
            id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
            # A reminder adds nothing to the history of a job that waits already.
            start_signal=None if is_reminder else "wake",
        )

    async def drain(self, seconds: float) -> None:
        if self._worker and self.polling and not self.polling.done():
            # Shutting down waits for Temporal, which may be what is down.
            await asyncio.wait([asyncio.create_task(self._worker.shutdown())], timeout=seconds + 5)

    @activity.defn(name=ACTIVITY)
    async def _perform(self, fields: list[Any]) -> None:
        job, info = Job(*fields), activity.info()
        if job.kind == "guest" and not job.session:  # So that a second try finds the first one's run.
            job = job._replace(
                session=sha256(f"{info.workflow_run_id}/{info.activity_id}".encode()).hexdigest()[:16]
            )
        beating = asyncio.create_task(_keep_beating())
        try:
            await logged_if_it_fails(self._local.perform, job)  # An error's text could quote a prompt.
        finally:
            beating.cancel()


async def _keep_beating() -> None:
    while True:
        activity.heartbeat()
        await asyncio.sleep(HEARTBEAT.total_seconds())
