"""The one workflow. It holds a job's three short strings, and never a prompt."""

from contextlib import suppress
from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError

ACTIVITY = "stoic.perform"
HEARTBEAT = timedelta(seconds=1)

_ROUNDS_IN_ONE_HISTORY = 50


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
                    ACTIVITY,
                    job,
                    start_to_close_timeout=timedelta(days=365),
                    heartbeat_timeout=4 * HEARTBEAT,
                    retry_policy=RetryPolicy(backoff_coefficient=1, maximum_attempts=10),
                )
            if not self._is_wanted:
                return
        workflow.continue_as_new(job)
