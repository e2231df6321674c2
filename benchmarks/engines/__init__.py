"""What every workflow engine is given, and how it is timed.

An engine is a module here that passes `report` an async context manager. That takes a folder for its store
and the name of a variant. It gives an async function that runs so many workflows of so many steps, all at
once, and returns their results. This runs in DBOS's environment too, so it needs only Python.
"""

import asyncio
import json
import sys
import time
from pathlib import Path

_calls = []


def add_now(x: int, y: int) -> int:
    _calls.append(y)
    return x + y


async def add(x: int, y: int) -> int:
    return add_now(x, y)


def report(open_engine) -> None:
    print(json.dumps(asyncio.run(_measure(open_engine, **json.loads(sys.argv[1])))))


async def _measure(open_engine, variant: str, workflows: int, steps: int) -> dict:
    async with open_engine(Path.cwd(), variant) as run:
        await run(1, 2)  # This keeps imports, and making the tables, out of the figures.
        _calls.clear()
        began, cpu = time.monotonic(), time.process_time()
        results = await run(workflows, steps)
        figures = {"cpu_seconds": time.process_time() - cpu, "wall_seconds": time.monotonic() - began}
    return {"results": results, "calls": len(_calls), **figures}
