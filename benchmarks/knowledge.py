"""New processes search a folder of 5,000 files, without an index and with one. See docs/knowledge.md."""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from notes import NOTES

AT_LEAST = 10
SEARCH = """
import asyncio, sys, time
from stoic import KnowledgeFolder

async def main():
    embedder = None if sys.argv[1] == "none" else sys.argv[1]
    folder = KnowledgeFolder("docs", store="index.db", embedder=embedder)
    for _ in range(2):
        start = time.perf_counter()
        assert await folder.retrieve("How long do customers have to send something back?")
    print(time.perf_counter() - start)

asyncio.run(main())
"""


def search(folder, embedder):
    """Return the seconds of the whole process, and of its second search."""
    start = time.perf_counter()
    later = subprocess.check_output([sys.executable, "-c", SEARCH, embedder], cwd=folder)
    return time.perf_counter() - start, float(later)


def main(folder, files):
    chance, texts = random.Random(0), [each["text"] for each in NOTES["notes"]]
    for number in range(files):
        (file := folder / f"docs/{number % 50}/{number}.md").parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"# Page {number}\n\n" + "\n".join(chance.sample(texts, 8)))
    ratios = []
    for embedder in ("local", "none"):
        (first, _), (second, later) = search(folder, embedder), search(folder, embedder)
        size = (folder / "index.db").stat().st_size / 1e6
        (folder / "index.db").unlink()
        ratios.append(first / second)
        print(
            f"{embedder:6} first process {first:.1f} s, second {second:.2f} s ({ratios[-1]:.0f}x), "
            f"a later search {1000 * later:.0f} ms, the index {size:.0f} MB"
        )
    return ratios[0] < AT_LEAST


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=5000)
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(Path(temporary), parser.parse_args().files))
