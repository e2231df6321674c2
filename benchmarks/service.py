"""500 streaming runs at once through `stoic serve`, and listing a large store. See docs/benchmarks.md."""

import asyncio
import sqlite3
import sys
import tempfile
import time
from contextlib import asynccontextmanager, closing
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from stoic.testing import call
from tests.support.command_line import write_config
from tests.support.model_server import ModelServer
from tests.support.serving import Client, free_port, start_process

RUNS = 500
COLUMNS = "id, agent, status, title, created, updated, turns, usage, sender"
ROW = "?, 'helper', 'completed', 'Go', ?, ?, 1, '{}', ?"
LISTINGS = ["", "?status=completed", "?agent=helper", "?status=suspended", "?sender=u7"]


async def reply(request: dict) -> object:
    await asyncio.sleep(0.2)
    return call("add", x=1, y=1) if len(request["messages"]) < 10 else "That is all done."


async def streamed(api: Client) -> bool:
    async with api.http.post("/v1/agents/helper/runs", json={"goal": "Go", "stream": True}) as response:
        text = await response.text()
    return text.count('"call_finished"') == 5 and '"status":"completed"' in text


def fill(file: Path, sessions: int) -> None:
    with closing(sqlite3.connect(file)) as db, db:
        (have,) = db.execute("SELECT count(*) FROM sessions").fetchone()
        rows = [(f"old{n}", n, n, f"u{n % 10}") for n in range(have, sessions)]
        db.executemany(f"INSERT INTO sessions ({COLUMNS}) VALUES ({ROW})", rows)


async def milliseconds(api: Client, query: str) -> float:
    start = time.perf_counter()
    await api(f"GET /sessions{query}")
    return (time.perf_counter() - start) * 1000


@asynccontextmanager
async def server(model: ModelServer):
    with tempfile.TemporaryDirectory() as name:
        folder, port = Path(name), free_port()
        (folder / "mytools.py").write_text("async def add(x: int, y: int):\n    return x + y\n")
        write_config(folder, model, 'tools = ["mytools:add"]', 'store = "log.db"')
        with start_process("serve", "--port", port, cwd=folder) as process:
            try:
                async with Client(f"http://127.0.0.1:{port}") as api:
                    yield api, folder / "log.db"
            finally:
                process.terminate()


async def measure(model: ModelServer) -> bool:
    async with server(model) as (api, _):
        start = time.perf_counter()
        finished = sum(await asyncio.gather(*(streamed(api) for _ in range(RUNS))))
        print(f"{finished} of {RUNS} streaming runs finished in {time.perf_counter() - start:.1f} s")
    ratios = []
    async with server(model) as (small, small_file), server(model) as (large, large_file):
        fill(small_file, 1000)
        fill(large_file, 100_000)
        for query in LISTINGS:
            pairs = [(await milliseconds(small, query), await milliseconds(large, query)) for _ in range(60)]
            few, many = map(median, zip(*pairs, strict=True))
            ratios.append(many / few)
            print(f"GET /sessions{query}: {few:.1f} ms at 1,000 and {many:.1f} ms at 100,000")
    return finished == RUNS and max(ratios) < 1.5


if __name__ == "__main__":
    with ModelServer(then=reply, keep=False) as model:
        sys.exit(not asyncio.run(measure(model)))
