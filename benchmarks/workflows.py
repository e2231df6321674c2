"""What workflows cost: beside DBOS, as they grow, and while they sleep. See docs/benchmarks.md."""

import argparse
import asyncio
import json
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.engines import add
from benchmarks.environments import python_of, variables
from stoic import Flow, Signal, workflow
from stoic.testing import skip_time
from tests.support.serving import Client, free_port, start_process

ENGINES = [("stoic", "once"), ("stoic", "idempotent"), ("dbos", "async"), ("dbos", "sync")]
LEAST_RATIO, MOST_MB, MOST_PERCENT = 5, 10, 2
# For ten times the size. A quadratic cost would near 100, and Python's collector alone takes a fan-out to 15.
MOST_WAKE_GROWTH, MOST_FAN_OUT_GROWTH = 15, 30

SLEEPER = """
from datetime import timedelta
from stoic import Flow, workflow

@workflow
async def sleeper(flow: Flow) -> None:
    await flow.step(abs, -1)
    await flow.sleep(timedelta(days=1))
"""


def beside_dbos(scale: float, repeats: int) -> bool:
    ratios = []
    for workflows, steps in [(1, round(1000 * scale)), (round(200 * scale), 10)]:
        rounds = [[sample(*each, workflows, steps) for each in ENGINES] for _ in range(repeats)]
        seconds = dict(zip(ENGINES, map(median, zip(*rounds, strict=True)), strict=True))
        print(f"CPU seconds for {workflows} × {steps:,} steps, and async DBOS's over each:")
        for (engine, variant), each in seconds.items():
            print(f"  {engine}, {variant}: {each:.2f}, {seconds['dbos', 'async'] / each:.1f}x")
        ratios.append(seconds["dbos", "async"] / seconds["stoic", "once"])
    return min(ratios) >= LEAST_RATIO


def sample(engine: str, variant: str, workflows: int, steps: int) -> float:
    """Give the CPU seconds of one job, in a new process with a new store."""
    job = json.dumps({"variant": variant, "workflows": workflows, "steps": steps})
    with tempfile.TemporaryDirectory() as folder:
        command = [python_of(engine), "-m", f"benchmarks.engines.{engine}", job]
        said = subprocess.check_output(command, cwd=folder, env=variables(Path(folder)))
    report = json.loads(said.splitlines()[-1])
    if (report["results"], report["calls"]) != ([sum(range(steps))] * workflows, workflows * steps):
        sys.exit(f"On {job}, {engine} gave {report!s:.300}.")
    return report["cpu_seconds"]


async def in_a_row(flow: Flow, size: int) -> int:
    total = 0
    for _ in range(size):
        total = await flow.step(add, total, 1)
    await flow.wait("go")
    return total


async def fanned_out(flow: Flow, kind: str, size: int) -> int:
    start = {
        "steps": lambda number: flow.step(add, number, 1),
        "sleeps": lambda number: flow.sleep(3600 + number * 7919 % size),
        "signals": lambda number: flow.wait(f"go-{number}"),
        "questions": lambda number: flow.ask(f"Is {number} right?"),
    }[kind]
    return len(await asyncio.gather(*map(start, range(size))))


async def timed(work, output: int) -> float:
    start = time.process_time()
    if (result := await work).output != output:
        sys.exit(f"A workflow gave {result!s:.300}, not {output}.")
    return time.process_time() - start


async def waking(path: Path, size: int, repeats: int) -> float:
    """Each wake runs a copy of the store as it was parked, and takes the workflow to its end."""
    async with workflow(in_a_row, store=path) as counter:
        await counter.run(size, session="s")
        await counter.signal("s", Signal("go"))
    samples = []
    for number in range(repeats):
        (copy := path.with_suffix(f".{number}")).write_bytes(path.read_bytes())
        async with workflow(in_a_row, store=copy) as counter:
            samples.append(await timed(counter.wake("s"), size))
    return median(samples)


async def fanning_out(path: Path, kind: str, size: int) -> float:
    async with workflow(fanned_out, store=path, on_suspend=lambda pending: True) as fan:
        if kind == "signals":
            await asyncio.gather(*(fan.signal("s", Signal(f"go-{n}")) for n in reversed(range(size))))
        with skip_time():
            return await timed(fan.run(kind, size, session="s"), size)


async def growth(folder: Path, scale: float, repeats: int) -> bool:
    def compare(title: str, size: int, few: float, many: float) -> float:
        print(f"{title}: {few:.3f} CPU seconds for {size:,}, {many:.3f} for {10 * size:,}: {many / few:.1f}x")
        return many / few

    size = round(1000 * scale)
    times = [await waking(folder / f"wake-{each}", each, 3 * repeats) for each in (size, 10 * size)]
    of_waking = compare("Waking after steps", size, *times)
    ratios, size = [], round(500 * scale)
    for kind in ("steps", "sleeps", "signals", "questions"):
        rounds = [
            [await fanning_out(folder / f"{kind}-{each}-{n}", kind, each) for each in (size, 10 * size)]
            for n in range(repeats)
        ]
        ratios.append(compare(f"A fan-out of {kind}", size, *map(median, zip(*rounds, strict=True))))
    return of_waking <= MOST_WAKE_GROWTH and max(ratios) <= MOST_FAN_OUT_GROWTH


@contextmanager
def server(folder: Path):
    folder.mkdir(exist_ok=True)
    (folder / "flows.py").write_text(SLEEPER)
    (folder / "stoic.toml").write_text('store = "log.db"\n[[agents]]\nworkflow = "flows:sleeper"')
    with start_process("serve", "--port", port := free_port(), cwd=folder) as process:
        try:
            yield process.pid, Client(f"http://127.0.0.1:{port}")
        finally:
            process.terminate()


def multiply(path: Path, sessions: int) -> None:
    """Copy the store's one session until it has so many, each due a second after the last."""
    with closing(sqlite3.connect(path)) as db, db:
        changed = {"key": "key + n", "id": "id || n", "wake_at": "wake_at + n"}
        columns = [changed.get(name, name) for _, name, *_ in db.execute("PRAGMA table_info(sessions)")]
        numbers = "WITH numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < ?)"
        for table, row in [("sessions", ", ".join(columns)), ("events", "session + n, position, data")]:
            db.execute(f"{numbers} INSERT INTO {table} SELECT {row} FROM numbers, {table}", (sessions,))


def cpu_seconds(process: int) -> float:
    threads = Path(f"/proc/{process}/task").glob("*/schedstat")
    return sum(int(each.read_text().split()[0]) for each in threads) / 1e9


def peak_megabytes(process: int) -> float:
    return int(Path(f"/proc/{process}/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


async def sleeping(folder: Path, scale: float, repeats: int) -> bool:
    sessions, seconds = round(100_000 * scale), 70 * scale
    with server(folder / "many") as (_, client):
        async with client as api:
            await api("POST /agents/sleeper/runs", {"arguments": {}, "session": "s", "wait": True})
    multiply(folder / "many" / "log.db", sessions)
    with ExitStack() as stack:
        (none, _), (many, client) = (stack.enter_context(server(folder / each)) for each in ("none", "many"))
        before = {each: cpu_seconds(each) for each in (none, many)}
        await asyncio.sleep(seconds)
        percents = [100 * (cpu_seconds(each) - before[each]) / seconds for each in (none, many)]
        sizes = [peak_megabytes(each) for each in (none, many)]
        async with client as api:  # The copies are live: the server can wake the last of them.
            await api.reaches(last := f"s{sessions - 1}", "suspended")
            await api(f"POST /sessions/{last}/interrupt")
            await api.reaches(last, "user_abort")
    for count, size, percent in zip((0, sessions), sizes, percents, strict=True):
        print(f"An idle server with {count:,} sleeping workflows: {size:.1f} MB, {percent:.2f}% of a core")
    return sizes[1] - sizes[0] <= MOST_MB and percents[1] - percents[0] <= MOST_PERCENT


def main() -> None:
    parts = {"growth": growth, "sleeping": sleeping}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=["dbos", *parts], default=["dbos", *parts])
    parser.add_argument("--scale", type=float, default=1, help="below 1, the bounds are not judged")
    parser.add_argument("--repeats", type=int, default=3)
    options, missed = parser.parse_args(), []
    for name in options.parts:
        with tempfile.TemporaryDirectory() as folder:
            if name == "dbos":
                is_met = beside_dbos(options.scale, options.repeats)
            else:
                is_met = asyncio.run(parts[name](Path(folder), options.scale, options.repeats))
        missed += [] if is_met or options.scale < 1 else [name]
    sys.exit(f"A bound is missed in: {', '.join(missed)}." if missed else None)


if __name__ == "__main__":
    main()
