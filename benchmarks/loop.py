"""What the loop costs beside a hand-written floor. See docs/benchmarks.md.

    python benchmarks/loop.py

This process is the model server. Each sample runs one file of runtimes/ in a process of its own.
"""

import argparse
import json
import platform
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from stoic.testing import call  # noqa: E402
from tests.support.model_server import ModelServer  # noqa: E402

# By the name of its file in runtimes/, the Python that has a runtime installed.
RUNTIMES = {"floor": sys.executable, "stoic": sys.executable}


@dataclass(frozen=True)
class Job:
    """A run of `turns` replies, of which all but the last call the tool."""

    turns: int


@dataclass(frozen=True)
class Sample:
    cpu_seconds: float
    disk_bytes: int


@dataclass(frozen=True)
class Row:
    title: str
    job: Job
    value: Callable[[Sample], float]
    most: float | None = None
    """The highest ratio of Stoic to the floor that passes."""


ROWS = [
    Row("CPU ms a turn, 20 turns", Job(20), lambda sample: sample.cpu_seconds * 1000 / 20, most=3),
    Row("CPU ms a turn, 200 turns", Job(200), lambda sample: sample.cpu_seconds * 1000 / 200, most=3),
    Row("Disk kB, 200 turns", Job(200), lambda sample: sample.disk_bytes / 1000),
]


def reply(request: dict) -> object:
    """Count up to the goal's number with the tool, so that a lost or wrong result shows in the answer."""
    messages = request["messages"]
    turns = int(next(message["content"] for message in messages if message["role"] == "user"))
    results = [int(message["content"]) for message in messages if message["role"] == "tool"]
    if len(results) < turns - 1:
        return call("add", x=len(results), y=1)
    return f"The results add up to {sum(results)}."


def measure(runtime: str, job: Job, url: str) -> Sample:
    with tempfile.TemporaryDirectory() as folder:
        command = [RUNTIMES[runtime], "-m", f"benchmarks.runtimes.{runtime}", url, folder, str(job.turns)]
        output = subprocess.run(command, cwd=HERE.parent, stdout=subprocess.PIPE, check=True).stdout
        disk = sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file())
    report = json.loads(output)
    expected = (f"The results add up to {sum(range(job.turns))}.", job.turns - 1)
    if (got := (report["text"], report["calls"])) != expected:
        sys.exit(f"{runtime} gave the answer and number of calls {got}, not {expected}.")
    return Sample(report["cpu_seconds"], disk)


def collect(repeats: int) -> dict[tuple[str, Job], list[Sample]]:
    samples = {(runtime, row.job): [] for row in ROWS for runtime in RUNTIMES}
    with ModelServer(then=reply, keep=False) as server:
        # The runtimes take turns, so that a change in the machine's load falls on them all.
        for _ in range(repeats):
            for (runtime, job), taken in samples.items():
                taken.append(measure(runtime, job, server.url))
    return samples


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the loop beside a hand-written floor.")
    parser.add_argument("--repeats", type=int, default=7, help="samples for each median")
    if (repeats := parser.parse_args().repeats) < 1:
        parser.error("--repeats must be at least 1")
    samples, failures = collect(repeats), []
    print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, medians of {repeats}\n")
    print(f"| | {' | '.join(RUNTIMES)} | stoic / floor | At most |\n|{' --- |' * (len(RUNTIMES) + 3)}")
    for row in ROWS:
        values = {runtime: median(map(row.value, samples[runtime, row.job])) for runtime in RUNTIMES}
        ratio = values["stoic"] / values["floor"]
        cells = " | ".join(f"{value:.2f}" if value < 10 else f"{value:.0f}" for value in values.values())
        print(f"| {row.title} | {cells} | {ratio:.2f} | {row.most or ''} |")
        if row.most and ratio > row.most:
            failures.append(f"{row.title}: {ratio:.2f} times the floor, above {row.most}.")
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
