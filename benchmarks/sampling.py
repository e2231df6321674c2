"""Runs one job on one runtime, in a process of its own, and checks what it did."""

import asyncio
import json
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.environments import SOURCE, variables
from benchmarks.scripted import deltas_of


@dataclass(frozen=True)
class Job:
    """Sessions, all at once, of `turns` replies each. All but the last reply call the tool."""

    turns: int
    sessions: int = 1
    pause: float = 0
    """Seconds that the model takes over a reply."""
    deltas: int = 1
    """In the last reply."""
    has_store: bool = True
    has_cache: bool = True
    """Whether the runtime has run in this home folder before."""

    @property
    def is_long(self) -> bool:
        return self.turns * self.sessions > 1000


ONE_TOOL = Job(turns=2)


@dataclass(frozen=True)
class Sample:
    cold_seconds: float
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: int
    disk_bytes: int
    server_seconds: float


def answer(total: int) -> str:
    return f"The results add up to {total}."


async def measure(
    runtime: str,
    python: str,
    job: Job,
    url_for: Callable[[float, int], str],
    home: Path,
    source: Path = SOURCE,
) -> Sample:
    """Take one sample. Stoic is imported from `source`, whichever copy of it is installed."""
    with tempfile.TemporaryDirectory() as name:
        folder, jobs, orders = Path(name), {"first": ONE_TOOL, "job": job}, {}
        for key, each in jobs.items():
            (folder / key).mkdir()
            orders[key] = {
                "url": url_for(each.pause, each.deltas - 1),
                "folder": str(folder / key) if each.has_store else None,
                "goal": str(each.turns),
                "sessions": each.sessions,
            }
        command = [python, "-Wignore", "-m", f"benchmarks.runtimes.{runtime}", json.dumps(orders)]
        started, server_cpu = time.monotonic(), time.process_time()
        process = await asyncio.create_subprocess_exec(
            *command,
            cwd=folder,
            env=variables(home if job.has_cache else folder, source),
            stdout=asyncio.subprocess.PIPE,
        )
        output, _ = await process.communicate()
        server_cpu = time.process_time() - server_cpu
        disk = sum(file.stat().st_size for file in (folder / "job").rglob("*") if file.is_file())
    if process.returncode:
        sys.exit(f"{runtime} exited with {process.returncode} on {job}.")
    reports = json.loads(output.splitlines()[-1])
    for key, each in jobs.items():
        _check(runtime, each, reports[key])
    if job.has_store and not disk:
        sys.exit(f"{runtime} stored nothing on {job}.")
    report = reports["job"]
    return Sample(
        cold_seconds=reports["first"]["ended"] - started,
        wall_seconds=report["ended"] - report["began"],
        cpu_seconds=report["cpu_seconds"],
        peak_bytes=report["peak_bytes"],
        disk_bytes=disk,
        server_seconds=server_cpu,
    )


def _check(runtime: str, job: Job, report: dict) -> None:
    text = "".join(deltas_of(answer(sum(range(job.turns))), job.deltas - 1))
    expected = {
        "texts": {text: job.sessions},
        "calls": (job.turns - 1) * job.sessions,
        "deltas": job.deltas * job.sessions,
    }
    for key, value in expected.items():
        if report[key] != value:
            sys.exit(f"On {job}, {runtime} gave the {key} {report[key]!s:.300}, not {value!s:.300}.")
