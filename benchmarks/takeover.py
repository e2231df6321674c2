"""How soon another worker goes on with a killed one's run. It exits with 1 above 10 seconds.

See docs/cluster.md. It needs PostgreSQL and Temporal on PATH.
"""

import asyncio
import sys
import tempfile
import time
from contextlib import ExitStack, asynccontextmanager
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.support.cluster import Cluster, stepping
from tests.support.model_server import ModelServer
from tests.support.postgres import Postgres
from tests.support.serving import Client, eventually
from tests.support.temporal import Temporal

KILLS, AT_MOST_SECONDS = 5, 10


@asynccontextmanager
async def two_workers(model: ModelServer, start_temporal=Temporal):
    """With a server, on a new PostgreSQL and a new Temporal."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(Postgres(durable=True)).fresh()
        temporal = start_temporal(folder)
        stack.callback(temporal.stop)
        cluster = stack.enter_context(Cluster(folder, url, temporal, model))
        cluster.worker(), cluster.worker()
        async with cluster.server() as api:
            yield api, cluster, url, temporal


async def takeover(cluster: Cluster, api: Client, session: str) -> float:
    count = len(cluster.ran())
    await api("POST /agents/helper/runs", {"goal": session, "session": session})
    await eventually(partial(cluster.has_run, count + 1))
    _, killed = cluster.ran()[-1]
    next(each for each in cluster.processes if each.pid == killed).kill()
    start = time.perf_counter()
    await eventually(partial(cluster.has_run, count + 2))
    seconds = time.perf_counter() - start
    assert cluster.ran()[-1][1] != killed, "The run got further before the kill."
    await api.reaches(session, "completed")
    cluster.worker()
    return seconds


async def measure(model: ModelServer) -> bool:
    async with two_workers(model) as (api, cluster, _, _):
        times = [await takeover(cluster, api, f"t{n}") for n in range(KILLS)]
    print(f"From the kill to the run's next call: {', '.join(f'{each:.1f}' for each in times)} s")
    return max(times) <= AT_MOST_SECONDS


if __name__ == "__main__":
    with ModelServer(then=stepping(2, 2), keep=False) as model:
        sys.exit(not asyncio.run(measure(model)))
