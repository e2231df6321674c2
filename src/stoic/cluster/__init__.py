"""Many machines. Temporal decides which worker does a job, and the log stays the source of truth."""

from functools import partial
from importlib.util import find_spec

from stoic.kernel.errors import UsageError, missing_extra
from stoic.service.config import Config
from stoic.service.fleet import Fleet
from stoic.service.supervisor import Supervisor


def supervisor_for(config: Config, store: str | None = None, *, is_worker: bool = False) -> Supervisor:
    """With `[temporal]`, only a worker's does jobs, and a server's hands them over."""
    if config.temporal is None:
        if is_worker:
            raise UsageError(
                f"A worker needs a [temporal] table in {config.path}. On one machine, use `stoic serve`."
            )
        return Supervisor(Fleet.configured(config, store))
    if not find_spec("temporalio"):
        raise missing_extra("cluster", "Temporal")
    from stoic.cluster.dispatch import TemporalDispatch

    fleet = Fleet.configured(config, store)
    if str(fleet.store) == ":memory:":
        raise UsageError("Workers cannot share a store in memory. Give a postgresql:// URL.")
    return Supervisor(fleet, partial(TemporalDispatch, config, is_worker=is_worker))
