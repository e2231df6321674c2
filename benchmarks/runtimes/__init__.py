"""What every runtime is given, and how it is timed.

A runtime is a module here that passes `report` an async context manager. That takes the server's URL
and a folder for its store, and gives an async function from a goal to the answer.
"""

import asyncio
import json
import sys
import tempfile
import time
from pathlib import Path

MODEL = "gpt-5-mini"
INSTRUCTIONS = "Count with the tool."
KEY = "not-a-real-key"

_calls = []


async def add(x: int, y: int) -> int:
    """Add two numbers."""
    _calls.append(x)
    return x + y


def report(open_runtime) -> None:
    url, folder, turns = sys.argv[1:]
    print(json.dumps(asyncio.run(_measure(open_runtime, url, Path(folder), turns))))


async def _measure(open_runtime, url: str, folder: Path, goal: str) -> dict:
    # Imports on first use belong to the cost of starting, not to that of a turn.
    with tempfile.TemporaryDirectory() as scratch:
        async with open_runtime(url, Path(scratch)) as run:
            await run("3")
    _calls.clear()
    async with open_runtime(url, folder) as run:
        start = time.process_time()
        text = await run(goal)
        seconds = time.process_time() - start
    return {"text": text, "calls": len(_calls), "cpu_seconds": seconds}
