"""Stoic's rows of loop.py, for this checkout beside an earlier commit. See docs/benchmarks.md.

python benchmarks/compare.py main
python benchmarks/compare.py main --rows turns-20 cold --pairs 30
"""

import argparse
import asyncio
import compileall
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.chart import figure
from benchmarks.environments import ROOT, SOURCE
from benchmarks.loop import ROWS, Row, allow_many_sockets, reply
from benchmarks.sampling import ONE_TOOL, Job, Sample, measure
from benchmarks.scripted import serve

MOST = 1.1
"""The highest ratio of this checkout to the commit that passes."""


def export(commit: str, folder: Path) -> Path:
    archive = subprocess.run(["git", "archive", commit, "src"], cwd=ROOT, stdout=subprocess.PIPE)
    if archive.returncode:
        sys.exit(f"Cannot read the source of {commit}.")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return folder / "src"


async def collect(
    sources: list[Path], jobs: list[Job], pairs: int, home: Path
) -> dict[tuple[Path, Job], list[Sample]]:
    """The two take turns to go first, and each has a cache folder of its own."""
    homes = {source: home / str(number) for number, source in enumerate(sources)}
    samples = {(source, job): [] for source in sources for job in jobs}
    async with serve(reply) as url_for:

        async def sample(source: Path, job: Job) -> Sample:
            return await measure("stoic", sys.executable, job, url_for, homes[source], source)

        for source in sources:
            compileall.compile_dir(source, quiet=1)
            await sample(source, ONE_TOOL)
        for lap in range(pairs):
            print(f"Pair {lap + 1} of {pairs}", file=sys.stderr)
            for job in jobs:
                for source in reversed(sources) if lap % 2 else sources:
                    samples[source, job].append(await sample(source, job))
    return samples


def print_row(row: Row, before: list[Sample], now: list[Sample]) -> bool:
    """Say whether the row passes."""
    old, new = ([row.value(each, row.job) for each in samples] for samples in (before, now))
    low, ratio, high = quantiles([b / a for a, b in zip(old, new, strict=True)], method="inclusive")
    figures = f"{figure(median(old))} | {figure(median(new))}"
    print(f"| {row.title} | {figures} | {ratio:.2f} | {low:.2f} to {high:.2f} |")
    return ratio <= MOST


def main() -> None:
    names = list(dict.fromkeys(row.name for row in ROWS))
    parser = argparse.ArgumentParser(description="Measure Stoic's loop beside that of an earlier commit.")
    parser.add_argument("commit")
    parser.add_argument("--rows", nargs="+", choices=names, default=[r.name for r in ROWS if r.has_peers])
    parser.add_argument("--pairs", type=int, default=9)
    options = parser.parse_args()
    if options.pairs < 2:
        parser.error("--pairs must be at least 2")
    rows = [row for row in ROWS if row.name in options.rows]
    jobs = list(dict.fromkeys(row.job for row in rows))
    allow_many_sockets()
    with tempfile.TemporaryDirectory() as name:
        before = export(options.commit, Path(name))
        samples = asyncio.run(collect([before, SOURCE], jobs, options.pairs, Path(name)))
    print(f"|  | {options.commit} | now | median ratio | quartiles |\n{'| --- ' * 5}|")
    worse = [row for row in rows if not print_row(row, samples[before, row.job], samples[SOURCE, row.job])]
    sys.exit("\n".join(f"{row.title}: more than {MOST} times {options.commit}." for row in worse) or None)


if __name__ == "__main__":
    main()
