"""What a guest costs in time and memory. See docs/guest-interface.md. It reads /proc, so it needs Linux."""

import asyncio
import gc
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from stoic.sandbox import Sandbox

ROUNDS, AT_ONCE, RUNS = 100, 100, 1000
MOST_MB, MOST_GROWTH_MB = 1500, 5
# Every way of ending has its own clean-up.
ENDINGS = [("print(1)", "completed"), ("1 / 0", "error"), ("import os; os.abort()", "error")]


def memory_mb(kind: str = "Rss") -> float:
    """Rss counts a page that guests share once for each of them. Pss counts it once."""
    lines = Path("/proc/self/smaps_rollup").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(f"{kind}:")) * 1024 / 1e6


async def held() -> dict[str, float]:
    await asyncio.sleep(0.2)
    gc.collect()
    return {
        "MB": memory_mb(),
        "files": len(os.listdir("/proc/self/fd")),
        "threads": len(os.listdir("/proc/self/task")),
    }


def seconds_to_start(*options: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *options, "-c", "pass"], check=True)
    return time.perf_counter() - start


async def warm_run(box: Sandbox) -> bool:
    samples = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        assert (await box.run("pass")).status == "completed"
        samples.append((time.perf_counter() - start, seconds_to_start(), seconds_to_start("-S")))
    run, process, bare = (median(each) * 1000 for each in zip(*samples, strict=True))
    print(f"A warm run: {run:.1f} ms. python -c pass: {process:.1f} ms, or {bare:.1f} ms with -S.")
    print(f"Ratio: {run / process:.2f}, or {run / bare:.2f} with -S.")
    return run < process


async def many_at_once(box: Sandbox) -> bool:
    code = "import time\nprint(time.time())\ntime.sleep(5)\nprint(time.time())"
    runs = asyncio.gather(*(box.run(code) for _ in range(AT_ONCE)))
    rss = pss = 0.0
    while not runs.done():
        rss, pss = max(rss, memory_mb()), max(pss, memory_mb("Pss"))
        await asyncio.sleep(0.5)
    spans = [[float(line) for line in outcome.logs] for outcome in runs.result()]
    assert max(start for start, _ in spans) < min(end for _, end in spans), "They were not all alive at once."
    print(f"{AT_ONCE} guests at once: {rss:.0f} MB RSS, {pss:.0f} MB PSS.")
    return rss <= MOST_MB


async def no_leak(box: Sandbox) -> bool:
    async def repeat() -> dict[str, float]:
        for number in range(RUNS):
            code, status = ENDINGS[number % len(ENDINGS)]
            assert (await box.run(code)).status == status
        return await held()

    # The first round fills the store's page cache and the allocator's pools.
    before, after = await repeat(), await repeat()
    growth = {name: after[name] - before[name] for name in before}
    print(f"{RUNS:,} more runs:", ", ".join(f"{round(by, 1):+} {name}" for name, by in growth.items()))
    return growth["MB"] <= MOST_GROWTH_MB and growth["files"] <= 0 and growth["threads"] <= 0


async def main() -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        async with Sandbox(name="bench", store=Path(folder, "agent.db"), seconds=60, memory_mb=64) as box:
            await box.run("pass")
            missed = [each.__name__ for each in (warm_run, no_leak, many_at_once) if not await each(box)]
    return f"Out of bounds: {', '.join(missed)}." if missed else None


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
