"""How long an isolated command takes, against a bare bwrap. See docs/benchmarks.md.

Each runs `true` in /bin/sh, in a git repository, from its start to its end. They take turns in one process.
"""

import asyncio
import subprocess
import sys
import tempfile
import time
from functools import partial
from statistics import median

from stoic.tools import Workspace

ROUNDS, MOST = 300, 1.5


async def bare(folder: str) -> None:
    process = await asyncio.create_subprocess_exec(
        *("bwrap", "--unshare-all", "--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev"),
        *("--proc", "/proc", "--tmpfs", "/tmp", "--bind", folder, folder, "/bin/sh", "-c", "true"),
        stdout=subprocess.PIPE,
    )
    await process.communicate()
    assert process.returncode == 0


async def measure(folder: str) -> None:
    ways = {
        "a bare bwrap": partial(bare, folder),
        "isolate=True": partial(Workspace(folder, isolate=True).shell, "true"),
        "with network=": partial(Workspace(folder, isolate=True, network=["example.com"]).shell, "true"),
    }
    times: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(ROUNDS):
        for name, run in ways.items():
            await asyncio.sleep(0.02)  # The kernel takes the last one's namespaces apart meanwhile.
            start = time.perf_counter()
            await run()
            times[name].append(time.perf_counter() - start)
    ratios = {name: median(each) / median(times["a bare bwrap"]) for name, each in times.items()}
    for name, ratio in ratios.items():
        print(f"{name:14} {median(times[name]) * 1000:5.1f} ms  {ratio:.2f} times")
    sys.exit(f"That is above {MOST} times." if max(ratios.values()) > MOST else None)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as workspace:
        subprocess.run(["git", "init", "--quiet", workspace], check=True)
        asyncio.run(measure(workspace))
