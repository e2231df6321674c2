"""How soon another worker goes on with a killed one's run, and what a turn costs on PostgreSQL.

See docs/cluster.md. It needs postgres and temporal on PATH.
"""

import asyncio
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.support.cluster import Cluster, stepping
from tests.support.model_server import ModelServer
from tests.support.postgres import Postgres, sql
from tests.support.serving import Client, eventually
from tests.support.temporal import Temporal

SESSIONS, TURNS = 200, 10


def cpu_seconds() -> dict[str, float]:
    """By program, on the whole machine. A process that has ended counts for its parent."""
    totals = dict.fromkeys(["worker", "serve", "postgres", "temporal"], 0.0)
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            line, fields = (
                (folder / "cmdline").read_text(),
                (folder / "stat").read_text().rpartition(")")[2].split(),
            )
        except OSError:
            continue
        for name in totals:
            if f"stoic\0{name}" in line or os.path.basename(line.split("\0")[0]).split(":")[0] == name:
                totals[name] += sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    return totals


async def takeover(cluster: Cluster, api: Client, session: str) -> float:
    count = len(cluster.ran())
    await api("POST /agents/helper/runs", {"goal": session, "session": session})
    await eventually(partial(cluster.has_run, count + 1))
    next(each for each in cluster.processes if each.pid == cluster.ran()[-1][1]).kill()
    start = time.perf_counter()
    await eventually(partial(cluster.has_run, count + 2))
    seconds = time.perf_counter() - start
    await api.reaches(session, "completed")
    cluster.worker()
    return seconds


async def measure(folder: Path, url: str, temporal: Temporal) -> bool:
    with (
        ModelServer(then=stepping(2, 2), keep=False) as model,
        Cluster(folder, url, temporal, model) as cluster,
    ):
        cluster.worker(), cluster.worker()
        async with cluster.server() as api:
            times = [await takeover(cluster, api, f"t{n}") for n in range(3)]
            print(f"Takeover: {', '.join(f'{each:.1f}' for each in times)} s")
            model.then = stepping(TURNS - 1, 0)
            size = "SELECT pg_database_size(current_database())"
            before, size_before = cpu_seconds(), sql(url, size)[0][0]
            await asyncio.gather(
                *(api("POST /agents/helper/runs", {"goal": "c", "wait": True}) for _ in range(SESSIONS))
            )
            spent = {
                name: (seconds - before[name]) * 1000 / SESSIONS for name, seconds in cpu_seconds().items()
            }
    print(f"CPU ms for a session of {TURNS} turns:", *(f"{name} {ms:.0f}" for name, ms in spent.items()))
    print(f"Disk: {(sql(url, size)[0][0] - size_before) / SESSIONS / 1000:.1f} kB a session")
    return max(times) < 10


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, Postgres(durable=True) as postgres:
        temporal = Temporal(Path(name))
        try:
            sys.exit(not asyncio.run(measure(Path(name), postgres.fresh(), temporal)))
        finally:
            temporal.stop()
