"""Many machines. Temporal decides which worker does a job, and the log stays the source of truth."""

from functools import partial
from importlib.util import find_spec

from stoic.kernel.errors import UsageError, missing_extra
from stoic.service.config import Config
from stoic.service.dispatch import logger
from stoic.service.fleet import Fleet
from stoic.service.supervisor import Supervisor
from stoic.storage import SQLiteStore


def supervisor_for(config: Config, store: str | None = None, *, is_worker: bool = False) -> Supervisor:
    """With `[temporal]`, only a worker's does jobs, and a server's hands them over."""
    if config.temporal is None:
        if is_worker:
            raise UsageError(
                f"A worker needs a [temporal] table in {config.path}. On one machine, use `stoic serve`."
            )
        return Supervisor(Fleet.configured(config, store))
    _require_temporal()
    from stoic.cluster.dispatch import TemporalDispatch

    fleet = Fleet.configured(config, store)
    if str(fleet.store) == ":memory:":
        raise UsageError("Workers cannot share a store in memory. Give a postgresql:// URL.")
    if isinstance(fleet.store, SQLiteStore):
        logger.warning("The store is a SQLite file, so every worker and server must be on this machine.")
    return Supervisor(fleet, partial(TemporalDispatch, config, is_worker=is_worker))


async def check_temporal(config: Config) -> str:
    _require_temporal()
    from stoic.cluster.connecting import connect

    return f"it has the namespace {(await connect(config)).namespace!r}"


def _require_temporal() -> None:
    if not find_spec("temporalio"):
        raise missing_extra("cluster", "Temporal")
