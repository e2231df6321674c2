"""What every runtime is given, and how it is timed.

A runtime is a module here that passes `report` an async context manager. That takes the server's URL and
a folder for its store, or None for no store. It gives an async function that runs a goal in a new session,
and returns the streamed text through `joined`. This runs in the peers' environments, so it needs only Python.
"""

import asyncio
import json
import resource
import sys
import time
from collections import Counter
from pathlib import Path

MODEL = "gpt-5.5"
INSTRUCTIONS = "Count with the tool."
KEY = "not-a-real-key"
MOST_TURNS = 10_000
# The peers' client gives a connection five seconds, which a loop busy with 500 sessions can miss.
TIMEOUT = 600

_counts = Counter()


async def add(x: int, y: int) -> int:
    """Add two numbers."""
    _counts["calls"] += 1
    return x + y


def joined(deltas: list[str]) -> str:
    _counts["deltas"] += sum(map(bool, deltas))
    return "".join(deltas)


def report(open_runtime) -> None:
    print(json.dumps(asyncio.run(_measure(open_runtime, **json.loads(sys.argv[1])))))


async def _measure(open_runtime, first: dict, job: dict) -> dict:
    """The first run is the cold start. It also keeps imports on first use out of the job's figures."""
    return {"first": await _time(open_runtime, **first), "job": await _time(open_runtime, **job)}


async def _time(open_runtime, url: str, folder: str | None, goal: str, sessions: int) -> dict:
    _counts.clear()
    async with open_runtime(url, folder and Path(folder)) as run:
        began, cpu = time.monotonic(), time.process_time()
        texts = await asyncio.gather(*(run(goal) for _ in range(sessions)))
        ended, cpu = time.monotonic(), time.process_time() - cpu
    figures = {"began": began, "ended": ended, "cpu_seconds": cpu, "peak_bytes": _peak_bytes()}
    return {"texts": Counter(texts), "calls": _counts["calls"], "deltas": _counts["deltas"], **figures}


def _peak_bytes() -> int:
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # On Linux, ru_maxrss starts at the size of the parent process.
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024
