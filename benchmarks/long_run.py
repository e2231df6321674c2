"""A run of 10,000 turns in an 8,000-token window, and then its wake. See docs/benchmarks.md."""

import asyncio
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from stoic import Agent, Limits, tool
from stoic.providers import OpenAI
from tests.support.model_server import ModelServer
from tests.support.strict_window import FACT, GOAL, StrictWindow, page

TURNS = 10_000


async def measure(url: str) -> None:
    marks = {}

    @tool(name="page")
    async def marked(number: int) -> str:
        """Read one page."""
        if number % 1000 == 0:
            marks[number] = time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        return page(number)

    with tempfile.TemporaryDirectory() as folder:
        options = {"tools": [marked], "limits": Limits(turns=None, context=8000), "data_dir": folder}
        async with Agent(OpenAI("m", base_url=url), **options) as agent:
            assert FACT in (await agent.run(GOAL, session="s")).text
        async with Agent(OpenAI("m", base_url=url), **options) as agent:
            start = time.perf_counter()
            assert FACT in (await agent.wake("s")).text
            waking = time.perf_counter() - start
    for end in (2000, TURNS):
        cpu = marks[end][0] - marks[end - 1000][0]
        print(
            f"Turns {end - 1000:,} to {end:,}: {cpu:.2f} ms of CPU a turn, peak memory {marks[end][1]:.0f} MB"
        )
    print(f"Waking: {waking:.2f} s")
    sys.exit("That is above a second." if waking >= 1 else None)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        asyncio.run(measure(sys.argv[1]))
    script = StrictWindow(8000, TURNS)
    with ModelServer(then=script, keep=False) as server:
        code = subprocess.run([sys.executable, __file__, server.url]).returncode
    print(f"{script.requests:,} requests, {script.summaries} for summaries, {script.overflows} overflowed")
    print(f"{script.repeated / script.sent:.1%} of the bytes repeat the previous request's prefix")
    sys.exit(code)
