"""What the loop costs beside five peers and a hand-written floor. See docs/benchmarks.md.

    python benchmarks/loop.py
    python benchmarks/loop.py --runtimes stoic floor agno --rows turns-20 cold

This process is the model server. Each sample runs one file of runtimes/ in a process of its own.
"""

import argparse
import asyncio
import os
import platform
import re
import resource
import sqlite3
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.chart import draw, figure
from benchmarks.environments import PEERS, ROOT, python_of
from benchmarks.sampling import ONE_TOOL, Job, Sample, answer, measure
from benchmarks.scripted import serve
from stoic.testing import call

OURS = ["stoic", "floor"]
RUNTIMES = [*OURS, *PEERS]
CLOSEST = "agno"
"""The peer that decides the row of 500 sessions. The others take twice as long, and get one sample."""
CHART = ROOT / "docs" / "benchmarks.svg"

Samples = dict[tuple[str, Job], list[Sample]]


@dataclass(frozen=True)
class Lead:
    """Stoic costs at least so many times less than the best peer."""

    times: float

    def holds(self, stoic: float, best: float | None) -> bool | None:
        return None if best is None else best / stoic >= self.times

    def __str__(self) -> str:
        return f"{self.times}×"


@dataclass(frozen=True)
class Under:
    limit: float

    def holds(self, stoic: float, best: float | None) -> bool:
        return stoic < self.limit

    def __str__(self) -> str:
        return f"under {self.limit}"


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    job: Job
    value: Callable[[Sample, Job], float]
    must: Lead | Under | None = None
    aim: Lead | Under | None = None
    most_floors: float | None = None
    """The highest ratio of Stoic to the floor that passes."""

    @property
    def has_peers(self) -> bool:
        """They would take many minutes over the rows of growth."""
        return self.must is not None or not self.job.has_cache


def ms_a_turn(sample: Sample, job: Job) -> float:
    return sample.cpu_seconds * 1e3 / job.turns


def us_a_delta(sample: Sample, job: Job) -> float:
    return sample.cpu_seconds * 1e6 / job.deltas


def wall(sample: Sample, job: Job) -> float:
    return sample.wall_seconds


def cold(sample: Sample, job: Job) -> float:
    return sample.cold_seconds


def memory(sample: Sample, job: Job) -> float:
    return sample.peak_bytes / 1e6


def disk(sample: Sample, job: Job) -> float:
    return sample.disk_bytes / 1e3


CROWD, BIG_CROWD = Job(6, sessions=500, pause=0.2), Job(6, sessions=5000, pause=0.2)
STREAM = Job(1, deltas=5000, has_store=False)
ROWS = [
    Row("turns-200", "CPU ms a turn, 200 turns", Job(200), ms_a_turn, Lead(8), Lead(12), most_floors=3),
    Row("turns-20", "CPU ms a turn, 20 turns", Job(20), ms_a_turn, Lead(3), Lead(5), most_floors=3),
    Row("sessions-500", "500 sessions at once, seconds", CROWD, wall, Lead(6), Lead(15)),
    Row("sessions-500", "500 sessions at once, peak MB", CROWD, memory, Under(100)),
    Row("cold", "Cold start to the end of a one-tool run, seconds", ONE_TOOL, cold, Lead(3), Lead(4)),
    Row("cold", "Cold start with an empty cache folder, seconds", Job(2, has_cache=False), cold),
    Row("deltas", "CPU µs a streamed delta, no store", STREAM, us_a_delta, Lead(3), Lead(5)),
    Row("disk", "Disk kB after 200 turns", Job(200), disk, Under(250), Under(111)),
    Row("turns-2000", "CPU ms a turn, 2,000 turns", Job(2000), ms_a_turn),
    Row("turns-2000", "Disk kB after 2,000 turns", Job(2000), disk),
    Row("sessions-5000", "5,000 sessions at once, seconds", BIG_CROWD, wall),
    Row("sessions-5000", "5,000 sessions at once, peak MB", BIG_CROWD, memory),
]


def reply(request: dict) -> object:
    """Count up to the goal's number with the tool, so that a lost or wrong result shows in the answer."""
    messages = request["messages"]
    # A peer may wrap the goal in words and messages of its own.
    numbers = (re.search(r"\d+", str(each["content"])) for each in messages if each["role"] == "user")
    turns = int(next(filter(None, numbers))[0])
    results = [int(message["content"]) for message in messages if message["role"] == "tool"]
    return call("add", x=len(results), y=1) if len(results) < turns - 1 else answer(sum(results))


def plan(runtimes: list[str], rows: list[Row], repeats: int) -> list[tuple[str, Job]]:
    """The runtimes take turns, so that a change in the machine's load falls on them all."""
    jobs = list(dict.fromkeys(row.job for row in rows))
    ours_only = {row.job for row in rows if not row.has_peers}
    if ONE_TOOL in jobs and any(not job.is_long for job in {*jobs} - ours_only - {ONE_TOOL}):
        jobs.remove(ONE_TOOL)  # Every sample begins with a cold start.

    def laps(runtime: str, job: Job) -> int:
        if job in ours_only:
            return 0 if runtime in PEERS else 1 if job.is_long else repeats
        return 1 if runtime in PEERS and runtime != CLOSEST and job.is_long else repeats

    def lap_of(job: Job, lap: int) -> list[str]:
        """A sample of ours is over in a moment, so a moment's disturbance would decide it."""
        due = [each for each in runtimes if lap < laps(each, job)]
        is_growth = job.is_long and job in ours_only
        return due + [each for each in due if each not in PEERS and not is_growth] * 2

    return [(each, job) for lap in range(repeats) for job in jobs for each in lap_of(job, lap)]


async def collect(steps: list[tuple[str, Job]], home: Path) -> Samples:
    pythons = {runtime: python_of(runtime) for runtime in dict(steps)}
    samples = defaultdict(list)
    async with serve(reply) as url_for:
        for runtime, python in pythons.items():  # Not counted: it fills the system's caches and its own.
            await measure(runtime, python, ONE_TOOL, url_for, home)
        for number, (runtime, job) in enumerate(steps, 1):
            sample = await measure(runtime, pythons[runtime], job, url_for, home)
            for each in {job, ONE_TOOL} if job.has_cache else {job}:
                samples[runtime, each].append(sample)
            print(
                f"{number}/{len(steps)} {runtime}, {job.sessions} × {job.turns} turns: "
                f"{sample.wall_seconds:.2f} s, with {sample.cpu_seconds:.2f} s of its CPU "
                f"and {sample.server_seconds:.2f} s of the server's",
                file=sys.stderr,
            )
    return dict(samples)


def medians(row: Row, samples: Samples) -> dict[str, float]:
    taken = {runtime: samples[runtime, row.job] for runtime in RUNTIMES if (runtime, row.job) in samples}
    return {runtime: median(row.value(each, row.job) for each in taken[runtime]) for runtime in taken}


def judge(row: Row, values: dict[str, float]) -> tuple[list[str], list[str]]:
    """The last cells of the row, and its failures."""
    if (stoic := values.get("stoic")) is None:
        return [""] * 4, []
    best = min((values[peer] for peer in PEERS if peer in values), default=None)
    floors = stoic / values["floor"] if "floor" in values else None
    cells, failures = [f"{floors:.2f}×" if floors else "", f"{best / stoic:.2f}×" if best else ""], []
    for bound in (row.must, row.aim):
        holds = bound and bound.holds(stoic, best)
        cells.append("" if holds is None else f"{bound}: {'met' if holds else 'missed'}")
    if row.must and row.must.holds(stoic, best) is False:
        failures.append(f"{row.title}: the Must of {row.must} is missed.")
    if floors and row.most_floors and floors > row.most_floors:
        failures.append(f"{row.title}: {floors:.2f} times the floor, above {row.most_floors}.")
    return cells, failures


def label(runtime: str) -> str:
    return runtime.replace("_", "-")


def print_table(runtimes: list[str], results: dict[Row, dict[str, float]]) -> list[str]:
    """Give the failures."""
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}")
    print(", ".join(PEERS[runtime][0] for runtime in runtimes if runtime in PEERS), end="\n\n")
    heads = ["", *map(label, runtimes), "stoic / floor", "best peer / stoic", "Must", "Aim"]
    lines, failures = [heads, ["---"] * len(heads)], []
    for row, values in results.items():
        verdicts, missed = judge(row, values)
        lines.append([row.title, *(figure(values[each]) if each in values else "" for each in runtimes)])
        lines[-1] += verdicts
        failures += missed
    print("\n".join(f"| {' | '.join(cells)} |" for cells in lines))
    return failures


def allow_many_sockets() -> None:
    """Each session holds a socket at both ends."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 10_240)), hard))


def main() -> None:
    names = list(dict.fromkeys(row.name for row in ROWS))
    parser = argparse.ArgumentParser(
        description="Measure the loop beside its peers and a hand-written floor."
    )
    parser.add_argument("--runtimes", nargs="+", choices=RUNTIMES, default=RUNTIMES)
    parser.add_argument("--rows", nargs="+", choices=names, default=names)
    parser.add_argument("--repeats", type=int, default=3, help="samples a median; the slowest jobs have one")
    parser.add_argument(
        "--chart", type=Path, help="where to draw it; a whole run's goes to docs/benchmarks.svg"
    )
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    runtimes = [runtime for runtime in RUNTIMES if runtime in options.runtimes]
    rows = [row for row in ROWS if row.name in options.rows]
    if not (steps := plan(runtimes, rows, options.repeats)):
        parser.error("those rows are only for stoic and floor")
    allow_many_sockets()
    with tempfile.TemporaryDirectory() as home:
        samples = asyncio.run(collect(steps, Path(home)))
    results = {row: medians(row, samples) for row in rows}
    failures = print_table(runtimes, results)
    chart = options.chart or (CHART if (runtimes, rows) == (RUNTIMES, ROWS) else None)
    panels = {
        row.title: {label(runtime): value for runtime, value in values.items()}
        for row, values in results.items()
        if row.has_peers
    }
    if chart and panels:
        chart.write_text(draw(panels, "stoic"), encoding="utf-8")
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
