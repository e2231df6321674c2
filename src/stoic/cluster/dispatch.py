"""Jobs as Temporal workflows."""

import asyncio
from contextlib import suppress
from datetime import timedelta
from hashlib import sha256
from typing import Any

from temporalio import activity, worker
from temporalio.client import Client
from temporalio.common import WorkflowIDConflictPolicy
from temporalio.service import RPCError

from stoic.cluster.connecting import connect, unreachable
from stoic.cluster.workflow import ACTIVITY, HEARTBEAT, JobWorkflow
from stoic.service.config import Config
from stoic.service.dispatch import Job, logged_if_it_fails
from stoic.service.worker import Worker

_TIMEOUT = timedelta(seconds=4)
_LONGEST_ID_BYTES = 255  # Temporal's limit is 1,000, or this where it is set for a SQL database.


class TemporalDispatch:
    def __init__(self, config: Config, local: Worker, *, is_worker: bool) -> None:
        assert config.temporal
        self._config, self._temporal = config, config.temporal
        self._local, self._is_worker = local, is_worker
        self._jobs: set[asyncio.Task[None]] = set()
        self._client: Client
        self._worker: worker.Worker | None = None
        self.polling: asyncio.Task[None] | None = None

    async def start(self) -> None:
        self._client = await connect(self._config)
        if self._is_worker:
            self._worker = worker.Worker(
                self._client,
                task_queue=self._temporal.task_queue,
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
        try:
            await self._client.start_workflow(
                JobWorkflow.run,
                list(job),
                id=_workflow_id(self._temporal.task_queue, job),
                task_queue=self._temporal.task_queue,
                task_timeout=_TIMEOUT,
                rpc_timeout=_TIMEOUT,
                id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
                # A reminder adds nothing to the history of a job that waits already.
                start_signal=None if is_reminder else "wake",
            )
        except RPCError as error:
            raise unreachable(self._temporal, error) from None

    async def drain(self, seconds: float) -> None:
        if self._worker and self.polling and not self.polling.done():
            shutdown = asyncio.create_task(self._worker.shutdown())
            if self._jobs:
                await asyncio.wait(self._jobs, timeout=seconds)
            for task in self._jobs:
                task.cancel()
            # Shutting down waits for Temporal, which may be what is down.
            await asyncio.wait([shutdown], timeout=5)

    @activity.defn(name=ACTIVITY)
    async def _perform(self, fields: list[Any]) -> None:
        job, info = Job(*fields), activity.info()
        if job.kind == "guest" and not job.session:  # So that a second try finds the first one's run.
            job = job._replace(session=_digest(f"{info.workflow_run_id}/{info.activity_id}")[:16])
        # An error is only logged, since its text could quote a prompt.
        task = asyncio.create_task(logged_if_it_fails(self._local.perform, job))
        self._jobs.add(task)
        task.add_done_callback(self._jobs.discard)
        while not task.done():
            # Temporal cancels an activity whose heartbeat is late, even if the fault is its own. That must
            # not cut a call short: the lease says who may go on, and `drain` when to stop.
            with suppress(asyncio.CancelledError):
                await asyncio.wait([task], timeout=HEARTBEAT.total_seconds())
            if not task.done():
                activity.heartbeat()


def _workflow_id(queue: str, job: Job) -> str:
    name = "/".join(filter(None, [queue, *job]))
    return name if len(name.encode()) <= _LONGEST_ID_BYTES else f"stoic/{job.kind}/{_digest(name)}"


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()
