"""Dispatches jobs to many machines. Temporal decides which worker does a job, and the log stays the truth.

There is one workflow. It holds a job's few short strings, and never a prompt.
"""

import asyncio
import time
from contextlib import suppress
from datetime import timedelta
from hashlib import sha256
from typing import Any

from temporalio import activity, worker, workflow
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client, TLSConfig
from temporalio.common import Priority, RetryPolicy, WorkflowIDConflictPolicy
from temporalio.exceptions import ActivityError
from temporalio.service import RPCError, RPCStatusCode

from stoic._util.wording import shorten
from stoic.config.schema import Config, Temporal
from stoic.config.values import secret_from
from stoic.kernel.errors import StoicError, UsageError
from stoic.service.dispatch import Job, logged_if_it_fails
from stoic.service.worker import Worker

_ACTIVITY = "stoic.perform"  # Temporal stores this name and the workflow's, so they cannot change.
_HEARTBEAT = timedelta(seconds=1)
_ROUNDS_IN_ONE_HISTORY = 50
_TIMEOUT = timedelta(seconds=4)
_LONGEST_ID_BYTES = 255  # Temporal's limit is 1,000, or this where it is set for a SQL database.
_CONNECT_SECONDS = 30
_FEW_JOBS = 10
_RECENT_SECONDS = 10
_REFUSALS = (RPCStatusCode.NOT_FOUND, RPCStatusCode.UNAUTHENTICATED, RPCStatusCode.PERMISSION_DENIED)


async def connect(config: Config) -> Client:
    """Connect to Temporal as `[temporal]` says, and check that the namespace may be used."""
    temporal = config.temporal
    assert temporal
    if "://" in temporal.address:  # The SDK would ignore `tls`, and could send the key in the clear.
        raise UsageError("The address in [temporal] is host:port, with no scheme. For TLS, set tls = true.")
    key = secret_from(temporal.api_key_env) if temporal.api_key_env else None
    tls = _tls(config, temporal)
    try:
        async with asyncio.timeout(_CONNECT_SECONDS):
            client = await Client.connect(
                temporal.address, namespace=temporal.namespace, api_key=key, tls=tls
            )
            # Connecting checks neither the namespace nor the right to it.
            await client.workflow_service.describe_namespace(
                DescribeNamespaceRequest(namespace=temporal.namespace)
            )
    except TimeoutError:
        raise _unreachable(temporal, f"no answer in {_CONNECT_SECONDS} seconds") from None
    except (RuntimeError, ValueError, RPCError) as error:
        if isinstance(error, RPCError) and error.status in _REFUSALS:
            cause = error.message.rstrip(".")
            raise UsageError(
                f"Temporal refuses the namespace {temporal.namespace!r}: {cause}. "
                "Check that it exists, and that the key or certificate may use it."
            ) from None
        raise _unreachable(temporal, error) from None
    return client


def _unreachable(temporal: Temporal, cause: object) -> StoicError:
    return StoicError(
        f"Cannot use Temporal at {temporal.address}: {shorten(str(cause), 300)}. "
        "Check that it runs, and [temporal]."
    )


def _tls(config: Config, temporal: Temporal) -> bool | TLSConfig:
    files = [temporal.tls_ca, temporal.tls_cert, temporal.tls_key]
    if not (any(files) or temporal.tls_server_name):
        return bool(temporal.api_key_env) if temporal.tls is None else temporal.tls
    if temporal.tls is False:
        raise UsageError("[temporal] has tls = false beside other tls_ keys. Remove one or the other.")
    if bool(temporal.tls_cert) != bool(temporal.tls_key):
        raise UsageError("[temporal] needs both tls_cert and tls_key, or neither.")
    try:
        ca, cert, key = (config.locate(file).read_bytes() if file else None for file in files)
    except OSError as error:
        raise UsageError(f"{error.filename} cannot be read: {error.strerror}.") from None
    return TLSConfig(
        server_root_ca_cert=ca, client_cert=cert, client_private_key=key, domain=temporal.tls_server_name
    )


@workflow.defn(name="stoic.job", sandboxed=False)
class JobWorkflow:
    """Does its job, and again for as long as wake-ups arrive meanwhile. Then it ends, and holds nothing."""

    def __init__(self) -> None:
        self._is_wanted = False

    @workflow.signal
    def wake(self) -> None:
        self._is_wanted = True

    @workflow.run
    async def run(self, job: list[str]) -> None:
        for _ in range(_ROUNDS_IN_ONE_HISTORY):
            self._is_wanted = False
            with suppress(ActivityError):  # The work is still in the store, where a sweep finds it.
                await workflow.execute_activity(
                    _ACTIVITY,
                    job,
                    start_to_close_timeout=timedelta(days=365),
                    heartbeat_timeout=4 * _HEARTBEAT,
                    retry_policy=RetryPolicy(backoff_coefficient=1, maximum_attempts=10),
                )
            if not self._is_wanted:
                return
        workflow.continue_as_new(job)


class _Priorities:
    """Keeps one tenant's backlog from holding up the others. A workflow's activity inherits its priority.

    Temporal takes turns between fairness keys, but only where its operator has turned that on. So a tenant
    with few jobs also goes first. Sweeps submit a waiting job again and again, so a backlog stays recent.
    """

    def __init__(self) -> None:
        self._recent: dict[str, set[Job]] = {}
        self._earlier: dict[str, set[Job]] = {}
        self._since = time.monotonic()

    def of(self, job: Job) -> Priority:
        if (now := time.monotonic()) - self._since > _RECENT_SECONDS:
            self._recent, self._earlier, self._since = {}, self._recent, now
        if len(jobs := self._recent.setdefault(job.tenant, set())) <= _FEW_JOBS:
            jobs.add(job)
        has_few = len(jobs | self._earlier.get(job.tenant, set())) <= _FEW_JOBS
        # The default is 3, and a key has at most 64 bytes.
        return Priority(2 if has_few else None, _digest(job.tenant)[:32] if job.tenant else None)


class TemporalDispatch:
    """Submits each job as a workflow. With `is_worker`, it also takes jobs, and `local` does them."""

    def __init__(self, config: Config, local: Worker, *, is_worker: bool) -> None:
        assert config.temporal
        self._config, self._temporal = config, config.temporal
        self._local, self._is_worker = local, is_worker
        self._priorities = _Priorities()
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
                max_heartbeat_throttle_interval=_HEARTBEAT,
                graceful_shutdown_timeout=timedelta(seconds=self._config.capacity.drain_seconds),
            )
            self.polling = asyncio.create_task(self._worker.run())

    async def submit(self, job: Job, *, is_reminder: bool = False) -> None:
        try:
            await self._client.start_workflow(
                JobWorkflow.run,
                list(job if job.tenant or job.sender else job[:3]),
                id=_workflow_id(self._temporal.task_queue, job),
                task_queue=self._temporal.task_queue,
                priority=self._priorities.of(job),
                task_timeout=_TIMEOUT,
                rpc_timeout=_TIMEOUT,
                id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
                # A reminder adds nothing to the history of a job that waits already.
                start_signal=None if is_reminder else "wake",
            )
        except RPCError as error:
            raise _unreachable(self._temporal, error) from None

    async def drain(self, seconds: float) -> None:
        if self._worker and self.polling and not self.polling.done():
            shutdown = asyncio.create_task(self._worker.shutdown())
            if self._jobs:
                await asyncio.wait(self._jobs, timeout=seconds)
            for task in self._jobs:
                task.cancel()
            # Shutting down waits for Temporal, which may be what is down.
            await asyncio.wait([shutdown], timeout=5)

    @activity.defn(name=_ACTIVITY)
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
                await asyncio.wait([task], timeout=_HEARTBEAT.total_seconds())
            if not task.done():
                activity.heartbeat()


def _workflow_id(queue: str, job: Job) -> str:
    if job.tenant or job.sender:  # Joined by slashes, two tenants' jobs could have one name.
        return f"stoic/{job.kind}/{_digest(repr([queue, *job]))}"
    name = "/".join(filter(None, [queue, *job]))
    return name if len(name.encode()) <= _LONGEST_ID_BYTES else f"stoic/{job.kind}/{_digest(name)}"


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()
