"""What a session, a turn and a second of running cost a cluster of two workers and a server.

See docs/cluster.md. It needs Linux, with PostgreSQL and Temporal on PATH.
"""

import asyncio
import os
import re
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import urlopen

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.takeover import two_workers
from tests.support.cluster import Cluster, stepping
from tests.support.model_server import ModelServer
from tests.support.postgres import sql
from tests.support.serving import Client, free_port
from tests.support.temporal import Temporal

SESSIONS, AT_ONCE, MORE_TURNS = 100, 5, 10
SLOW_SESSIONS, PAUSE_SECONDS, IDLE_SECONDS = 20, 30, 20
Costs = dict[str, float]


class CountingTemporal(Temporal):
    def __init__(self, folder: Path) -> None:
        self._metrics_port = free_port()
        super().__init__(folder, "--metrics-port", str(self._metrics_port))

    def actions(self) -> Costs:
        """By the server's own count of what Temporal Cloud bills."""
        with urlopen(f"http://127.0.0.1:{self._metrics_port}/metrics") as response:
            counts = re.findall(r'^action\{(.*namespace="default".*)\} (\S+)', response.read().decode(), re.M)
        beats = sum(float(count) for labels, count in counts if "heartbeat" in labels.lower())
        return {"Temporal heartbeats": beats, "Other actions": sum(float(n) for _, n in counts) - beats}


def cpu_ms(*pids: int) -> float:
    """Of these processes and their children, living or not."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = path.read_text().rpartition(")")[2].split()
            if int(path.parent.name) in pids or int(fields[1]) in pids:
                ticks += sum(map(int, fields[11:15]))
    return 1000 * ticks / os.sysconf("SC_CLK_TCK")


class Meter:
    def __init__(self, cluster: Cluster, url: str, temporal: CountingTemporal) -> None:
        self._cluster, self._url, self._temporal = cluster, url, temporal
        self._postmaster = int(sql(url, "SELECT pg_read_file('postmaster.pid')")[0][0].split()[0])

    def read(self) -> Costs:
        *workers, server = (each.pid for each in self._cluster.processes)
        ((commits, wal, tables),) = sql(
            self._url,
            "SELECT pg_snapshot_xmax(pg_current_snapshot())::TEXT::BIGINT, pg_current_wal_lsn() - '0/0', "
            "pg_total_relation_size('stoic.events') + pg_total_relation_size('stoic.sessions')",
        )
        return {
            "Seconds": time.monotonic(),
            "Workers' CPU, ms": cpu_ms(*workers),
            "Server's CPU, ms": cpu_ms(server),
            "PostgreSQL's CPU, ms": cpu_ms(self._postmaster),
            "Temporal's CPU, ms": cpu_ms(self._temporal._process.pid),
            "Commits that write": commits,
            "Tables and indexes, kB": tables / 1000,
            "Write-ahead log, kB": float(wal) / 1000,
        } | self._temporal.actions()

    async def during(self, work) -> Costs:
        before = self.read()
        await work
        await asyncio.sleep(2)  # A workflow ends after its run does.
        return {name: value - before[name] for name, value in self.read().items()}


async def run_sessions(api: Client, count: int, at_once: int) -> None:
    async def one_after_another() -> None:
        for _ in range(count // at_once):
            result = await api("POST /agents/helper/runs", {"goal": "g", "wait": True})
            assert result["status"] == "completed", result

    await asyncio.gather(*(one_after_another() for _ in range(at_once)))


async def measure(model: ModelServer) -> None:
    async with two_workers(model, CountingTemporal) as (api, cluster, url, temporal):
        await run_sessions(api, 30, 10)  # Imports and connections are paid for once.
        meter = Meter(cluster, url, temporal)
        await asyncio.sleep(5)
        idle = await meter.during(asyncio.sleep(IDLE_SECONDS))
        # Only CPU is spent steadily. What is written meanwhile is a stray vacuum.
        idle = {name: value / idle["Seconds"] if "CPU" in name else 0 for name, value in idle.items()}

        async def a_session(turns: int, pause: float, count: int, at_once: int) -> Costs:
            model.then = stepping(turns - 1, pause)
            spent = await meter.during(run_sessions(api, count, at_once))
            return {name: (spent[name] - idle[name] * spent["Seconds"]) / count for name in spent}

        short = await a_session(2, 0, SESSIONS, AT_ONCE)
        long = await a_session(2 + MORE_TURNS, 0, SESSIONS, AT_ONCE)
        slow = await a_session(2, PAUSE_SECONDS, SLOW_SESSIONS, SLOW_SESSIONS)
    print(f"{'':24}{'a session':>12}{'a turn':>12}{'a second':>12}{'idle, a second':>16}")
    for name in list(idle)[1:]:
        turn, second = (long[name] - short[name]) / MORE_TURNS, (slow[name] - short[name]) / PAUSE_SECONDS
        resting = f"{idle[name]:.2f}" if "CPU" in name else ""
        print(f"{name:24}{short[name] - 2 * turn:12.2f}{turn:12.2f}{second:12.2f}{resting:>16}")


if __name__ == "__main__":
    with ModelServer(then=stepping(1, 0), keep=False) as model:
        asyncio.run(measure(model))
