"""What 100 rules add to a turn's CPU. See docs/benchmarks.md.

Short runs with and without them take turns in one process, since the difference is smaller than the noise
between processes. The model server is another process.
"""

import asyncio
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.loop import reply
from benchmarks.runtimes.stoic import open_stoic
from stoic.governance import Governance
from tests.support.model_server import ModelServer

TURNS, PAIRS = 20, 150
# The rule that allows the call is the last, so every rule about its tool is tried.
RULES = Governance(
    deny=[f"danger_{n}_*" for n in range(30)] + [f"shell(tool{n} *)" for n in range(30)],
    ask=[f"add(x=-{n}*)" for n in range(20)],
    allow=[f"read_file(folder{n}/*)" for n in range(19)] + ["add"],
    default="deny",
)


async def cpu_of(run) -> float:
    start = time.process_time()
    assert await run(str(TURNS)) == f"The results add up to {sum(range(TURNS))}."
    return (time.process_time() - start) * 1000 / TURNS


async def measure(url: str) -> None:
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as two:
        async with open_stoic(url, one) as plain, open_stoic(url, two, governance=RULES) as governed:
            pairs = [(await cpu_of(plain), await cpu_of(governed)) for _ in range(PAIRS)]
    added = median(ruled / free for free, ruled in pairs) - 1
    print(f"CPU a turn: {median(free for free, _ in pairs):.2f} ms. 100 rules add {added:.1%}.")
    sys.exit("That is above 10%." if added >= 0.1 else None)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        asyncio.run(measure(sys.argv[1]))
    with ModelServer(then=reply, keep=False) as server:
        sys.exit(subprocess.run([sys.executable, __file__, server.url]).returncode)
