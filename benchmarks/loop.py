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
Figures = dict[str, float]
"""One row's figure for each runtime."""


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
    bound: Lead | Under | None = None
    most_floors: float | None = None
    """The highest ratio of Stoic to the floor that passes."""

    @property
    def has_peers(self) -> bool:
        """They would take many minutes over the rows of growth."""
        return self.bound is not None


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
    Row("turns-200", "CPU ms a turn, 200 turns", Job(200), ms_a_turn, Lead(10), most_floors=3),
    Row("turns-20", "CPU ms a turn, 20 turns", Job(20), ms_a_turn, Lead(4.5), most_floors=3),
    Row("sessions-500", "500 sessions at once, seconds", CROWD, wall, Lead(6)),
    Row("sessions-500", "500 sessions at once, peak MB", CROWD, memory, Under(100)),
    Row("cold", "Cold start to the end of a one-tool run, seconds", ONE_TOOL, cold, Lead(4)),
    Row("cold", "Cold start with an empty cache folder, seconds", Job(2, has_cache=False), cold, Lead(3.5)),
    Row("deltas", "CPU µs a streamed delta, no store", STREAM, us_a_delta, Lead(3)),
    Row("disk", "Disk kB after 200 turns", Job(200), disk, Lead(1)),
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


def medians(row: Row, samples: Samples) -> Figures:
    taken = {runtime: samples[runtime, row.job] for runtime in RUNTIMES if (runtime, row.job) in samples}
    return {runtime: median(row.value(each, row.job) for each in taken[runtime]) for runtime in taken}


def middle(runs: list[Figures]) -> Figures:
    return {runtime: median(run[runtime] for run in runs) for runtime in runs[0]}


def best_peer(run: Figures) -> float | None:
    return min((run[peer] for peer in PEERS if peer in run), default=None)


def spread(ratios: list[float]) -> str:
    ends = dict.fromkeys(f"{end(ratios):.2f}" for end in (min, max) if ratios)
    return f"{' to '.join(ends)}×" if ends else ""


def judge(row: Row, runs: list[Figures]) -> tuple[list[str], list[str]]:
    """The last cells of the row, and its failures. A bound must hold in every run."""
    runs = [run for run in runs if "stoic" in run]
    floors = [run["stoic"] / run["floor"] for run in runs if "floor" in run]
    leads = [best / run["stoic"] for run in runs if (best := best_peer(run))]
    failures = []
    if row.bound and any(row.bound.holds(run["stoic"], best_peer(run)) is False for run in runs):
        failures.append(f"{row.title}: the bound of {row.bound} is missed.")
    if floors and row.most_floors and max(floors) > row.most_floors:
        failures.append(f"{row.title}: {max(floors):.2f} times the floor, above {row.most_floors}.")
    return [spread(floors), spread(leads)], failures


def label(runtime: str) -> str:
    return runtime.replace("_", "-")


def print_table(runtimes: list[str], results: dict[Row, list[Figures]]) -> list[str]:
    """Give the failures."""
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}")
    print(", ".join(PEERS[runtime][0] for runtime in runtimes if runtime in PEERS), end="\n\n")
    heads = ["", *map(label, runtimes), "stoic / floor", "best peer / stoic"]
    lines, failures = [heads, ["---"] * len(heads)], []
    for row, runs in results.items():
        values = middle(runs)
        ratios, missed = judge(row, runs)
        lines.append([row.title, *(figure(values[each]) if each in values else "" for each in runtimes)])
        lines[-1] += ratios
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
    parser.add_argument("--runs", type=int, default=1, help="whole runs, for the range of each ratio")
    parser.add_argument(
        "--chart", type=Path, help="where to draw it; a whole run's goes to docs/benchmarks.svg"
    )
    options = parser.parse_args()
    if min(options.repeats, options.runs) < 1:
        parser.error("--repeats and --runs must be at least 1")
    runtimes = [runtime for runtime in RUNTIMES if runtime in options.runtimes]
    rows = [row for row in ROWS if row.name in options.rows]
    if not (steps := plan(runtimes, rows, options.repeats)):
        parser.error("those rows are only for stoic and floor")
    allow_many_sockets()
    with tempfile.TemporaryDirectory() as home:
        runs = [asyncio.run(collect(steps, Path(home))) for _ in range(options.runs)]
    results = {row: [medians(row, samples) for samples in runs] for row in rows}
    failures = print_table(runtimes, results)
    chart = options.chart or (CHART if (runtimes, rows) == (RUNTIMES, ROWS) else None)
    panels = {
        row.title: {label(runtime): value for runtime, value in middle(figures).items()}
        for row, figures in results.items()
        if row.has_peers
    }
    if chart and panels:
        chart.write_text(draw(panels, "stoic"), encoding="utf-8")
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
